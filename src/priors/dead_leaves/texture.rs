//! The stationary Gaussian texture of every leaf.

use std::f32::consts::PI;

use crate::linalg::{Cholesky, Matrix, dot};
use crate::patches::Basis;

const FITTING_STEPS: usize = 100;

/// The covariance of two pixels, which depends only on the lag from one to the other.
pub struct Texture {
    side: usize,
    /// A square of side `2 × side - 1`, with the lag of zero at its centre.
    autocovariance: Vec<f32>,
}

/// The cosine waves on a torus of twice the patch's side. A spectrum gives each of them a power.
pub struct CosineBasis {
    side: usize,
    /// The autocovariance that each wave has at unit power.
    autocovariances: Matrix,
}

/// Where the lag between two pixels lies in an autocovariance.
fn lag(side: usize, from: usize, to: usize) -> usize {
    (side - 1 + to / side - from / side) * (2 * side - 1) + (side - 1 + to % side - from % side)
}

impl Texture {
    /// The covariance of these pixels, in this order.
    pub fn covariance(&self, pixels: &[usize]) -> Matrix {
        let places: Vec<_> = pixels.iter().map(|&pixel| lag(self.side, 0, pixel)).collect();
        let centre = lag(self.side, 0, 0);
        Matrix::from_fn(pixels.len(), pixels.len(), |i, j| {
            self.autocovariance[centre + places[j] - places[i]]
        })
    }
}

impl CosineBasis {
    pub fn new(side: usize) -> Self {
        let period = 2 * side;
        let lags = 2 * side - 1;
        let cosine = |phase| (PI * phase as f32 / side as f32).cos() / (period * period) as f32;
        let cosines: Vec<_> = (0..period).map(cosine).collect();
        let autocovariances = Matrix::from_fn(period * period, lags * lags, |wave, lag| {
            // Adding `side + 1` subtracts the centre, `side - 1`, around the torus.
            let [down, across] = [lag / lags, lag % lags].map(|place| place + side + 1);
            cosines[(wave / period * down + wave % period * across) % period]
        });
        Self { side, autocovariances }
    }

    /// The texture with this spectrum. Equal powers give white noise of that variance.
    pub fn texture(&self, spectrum: &Matrix) -> Texture {
        let powers = Matrix::new(1, self.autocovariances.rows(), spectrum.data().to_vec());
        Texture { side: self.side, autocovariance: powers.times(&self.autocovariances).into_data() }
    }

    /// The most likely spectrum of patches whose coefficients have the covariance `target`.
    pub fn fit(&self, basis: &Basis, target: &Matrix) -> Matrix {
        let period = 2 * self.side;
        let pixels = Vec::from_iter(0..self.side * self.side);
        // The inner product of a matrix with the covariance of each wave.
        let along_waves = |matrix: &Matrix| {
            let mut sums = vec![0.0; self.autocovariances.columns()];
            for (from, row) in basis.covariance_to_pixels(matrix).iter_rows().enumerate() {
                row.iter().enumerate().for_each(|(to, entry)| sums[lag(self.side, from, to)] += entry);
            }
            let products = self.autocovariances.iter_rows().map(|wave| dot(wave, &sums).max(1e-9));
            Matrix::new(period, period, products.collect())
        };
        // The constant wave is a leaf's brightness, so it starts and stays at zero.
        let mut spectrum =
            Matrix::from_fn(period, period, |y, x| if y + x == 0 { 0.0 } else { target[(0, 0)] });
        for _ in 0..FITTING_STEPS {
            let covariance = basis.project_covariance(&self.texture(&spectrum).covariance(&pixels));
            let precision = Cholesky::new(&covariance).inverse();
            let seen = along_waves(&precision.times(target).times(&precision));
            let expected = along_waves(&precision);
            // A multiplicative update, which keeps every power positive.
            let gains = seen.zip_map(&expected, |seen, expected| (seen / expected).sqrt());
            spectrum = spectrum.zip_map(&gains, |power, gain| power * gain);
        }
        spectrum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flat_spectrum_is_white_noise() {
        let covariance =
            CosineBasis::new(3).texture(&Matrix::from_fn(6, 6, |_, _| 2.0)).covariance(&Vec::from_iter(0..9));
        assert!(covariance.plus_diagonal(-2.0).to_f64().amax() < 1e-5);
    }

    #[test]
    fn a_stationary_covariance_is_recovered() {
        let (basis, waves) = (Basis::new(4), CosineBasis::new(4));
        let decay = |rate: f32, from: usize, to: usize| rate.powi(from.abs_diff(to) as i32);
        let target = Matrix::from_fn(16, 16, |i, j| decay(0.6, i / 4, j / 4) * decay(0.3, i % 4, j % 4));
        let target = basis.project_covariance(&target);
        let fitted = waves.texture(&waves.fit(&basis, &target)).covariance(&Vec::from_iter(0..16));
        assert!(basis.project_covariance(&fitted).minus(&target).to_f64().amax() < 0.02);
    }
}
