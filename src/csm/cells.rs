//! Where each filter lies and which stripes it prefers, for drawing cells and for aiming stimuli at them.

use std::f32::consts::{PI, TAU};

use serde::Serialize;

use super::SIDE;
use crate::linalg::{Matrix, View};

/// The Gabor function that resembles a filter. Places are in pixels, right and down from the top left pixel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Cell {
    /// The column of its centre.
    pub x: f32,
    /// The row of its centre.
    pub y: f32,
    /// The angle of its stripes, in degrees anticlockwise from horizontal: 0 to 180.
    pub orientation: f32,
    /// The frequency of its stripes, in cycles per pixel.
    pub frequency: f32,
    /// The phase of its best grating at the cell's centre, in radians: 0 for a bright stripe.
    pub phase: f32,
    /// The RMS distance of its energy from the centre. A filter that fills the patch has 9.8.
    pub radius: f32,
    /// 1 if all its energy has one orientation, and 0 if none is preferred.
    pub selectivity: f32,
}

/// How far a pixel lies from a cell's centre, along its stripes and across them.
pub(super) struct Offset {
    pub along: f32,
    pub across: f32,
}

impl Cell {
    /// Measures a filter of 24 x 24 pixels.
    pub fn of(filter: &[f32]) -> Self {
        let pixels = || filter.iter().enumerate().map(|(pixel, &value)| (value, place(pixel)));
        // Weighting by squared energy favours the peak over the faint noise that learning leaves everywhere.
        let [x, y] = weighted_mean(pixels().map(|(value, place)| (value.powi(4), place)));
        let squared_distance = |[column, row]: [f32; 2]| (column - x).powi(2) + (row - y).powi(2);
        let [spread] =
            weighted_mean(pixels().map(|(value, place)| (value * value, [squared_distance(place)])));

        // Opposite frequencies are the same stripes, so angles are averaged doubled.
        let waves = power_spectrum(filter).into_iter().enumerate().map(|(wave, power)| {
            let [across, down] = [wave % SIDE, wave / SIDE].map(wave_frequency);
            let (sine, cosine) = (2.0 * across.atan2(down)).sin_cos();
            (power, [cosine, sine, across.hypot(down)])
        });
        let [cosine, sine, frequency] =
            weighted_mean(waves.clone().map(|(power, wave)| (power * power, wave)));
        let [all_cosine, all_sine, _] = weighted_mean(waves);
        let orientation = (0.5 * sine.atan2(cosine)).rem_euclid(PI).to_degrees();

        let radius = spread.sqrt();
        let selectivity = all_cosine.hypot(all_sine);
        let cell = Self { x, y, orientation, frequency, phase: 0.0, radius, selectivity };
        let [even, odd] = weighted_mean(filter.iter().enumerate().map(|(pixel, value)| {
            let (sine, cosine) = (TAU * frequency * cell.offset(pixel).across).sin_cos();
            (1.0, [value * cosine, value * sine])
        }));
        Self { phase: odd.atan2(even), ..cell }
    }

    pub(super) fn offset(&self, pixel: usize) -> Offset {
        let (sine, cosine) = self.orientation.to_radians().sin_cos();
        let [column, row] = place(pixel);
        let (right, down) = (column - self.x, row - self.y);
        Offset { along: right * cosine - down * sine, across: right * sine + down * cosine }
    }
}

/// The column and the row of a pixel.
fn place(pixel: usize) -> [f32; 2] {
    [(pixel % SIDE) as f32, (pixel / SIDE) as f32]
}

fn weighted_mean<const COUNT: usize>(weighted: impl Iterator<Item = (f32, [f32; COUNT])>) -> [f32; COUNT] {
    let (mut total, mut sums) = (f32::MIN_POSITIVE, [0.0; COUNT]);
    for (weight, values) in weighted {
        total += weight;
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
    }
    sums.map(|sum| sum / total)
}

/// The frequency of a row or a column of the [`power_spectrum`], in cycles per pixel.
fn wave_frequency(index: usize) -> f32 {
    index as f32 / SIDE as f32 - 0.5
}

/// The power of each wave in the discrete Fourier transform, row by row.
fn power_spectrum(filter: &[f32]) -> Vec<f32> {
    let wave =
        |shift: f32| Matrix::from_fn(SIDE, SIDE, |f, at| (TAU * wave_frequency(f) * at as f32 - shift).cos());
    let (cosines, sines) = (wave(0.0), wave(PI / 2.0));
    let transform =
        |down: &Matrix, across: &Matrix| down.times(View::new(filter, SIDE, SIDE)).times(across.transposed());
    let real = transform(&cosines, &cosines).minus(&transform(&sines, &sines));
    let imaginary = transform(&cosines, &sines).plus(&transform(&sines, &cosines));
    real.zip_map(&imaginary, |a, b| a * a + b * b).into_data()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::csm::PIXELS;

    #[test]
    fn a_gabor_function_gives_back_its_parameters() {
        for orientation in [10.0, 60.0, 90.0, 135.0] {
            let (radius, selectivity) = (3.0, 1.0);
            let truth =
                Cell { x: 9.0, y: 13.5, orientation, frequency: 0.25, phase: 1.0, radius, selectivity };
            let gabor = (0..PIXELS).map(|pixel| {
                let Offset { along, across } = truth.offset(pixel);
                (-(along * along + across * across) / 18.0).exp() * (TAU * 0.25 * across - 1.0).cos()
            });
            let cell = Cell::of(&gabor.collect::<Vec<_>>());
            assert!((cell.x - 9.0).hypot(cell.y - 13.5) < 0.25, "{cell:?}");
            assert!((cell.radius - 3.0).abs() < 0.1, "{cell:?}");
            assert!((cell.orientation - orientation).abs() < 1.0 && cell.selectivity > 0.9, "{cell:?}");
            assert!((cell.frequency - 0.25).abs() < 0.01 && (cell.phase - 1.0).abs() < 0.15, "{cell:?}");
        }
    }
}
