//! Twice-overcomplete sparse coding: whitened patches are `x = a Φ + noise`, with Laplace `a` (section 1.5).

use std::f64::consts::TAU;

use super::dictionary::Dictionary;
use super::hais::{self, Energy, Particles};
use super::lasso::Lasso;
use super::noise_cache::NoiseCache;
use super::{Annealing, Prior, Source, ica, laplace, source};
use crate::linalg::{Eigen, Matrix, dot};
use crate::model_file::{ModelError, ModelFile, Precision};
use crate::random::{self, Generator};

/// The standard deviation of the model's own noise, as in the paper on HAIS.
const NOISE: f32 = 0.1;

/// The numbers of patches in the training set, each of which keeps a particle, and in the batch that one step visits.
const PATCHES: usize = 100_000;
const BATCH: usize = 1000;
/// The leapfrog steps that a particle takes at each visit.
const LEAPFROGS: usize = 5;
/// The first learning rate, which falls linearly to zero.
const RATE: f32 = 0.1;

pub struct SparseCoding {
    dictionary: Dictionary,
    lasso: NoiseCache<Lasso>,
}

/// The posterior that `a` would have under a Gaussian prior: `a = x × gain + ξ × spread`, with normal `ξ`.
///
/// The true posterior is badly conditioned in `a`, but nearly isotropic in `ξ`, so the particles move in `ξ`.
struct GaussianPosterior {
    /// The eigendecomposition of `Φᵀ Φ`.
    gram: Eigen,
    gain: Matrix,
    spread: Matrix,
}

impl GaussianPosterior {
    fn new(atoms: &Matrix) -> Self {
        let gram = Eigen::new(&atoms.transposed().times(atoms));
        let deviation = |value: f32| (value.max(0.0) + NOISE * NOISE).sqrt();
        let through_atoms = |function: &dyn Fn(f32) -> f32| gram.map(function).times(atoms.transposed());
        let gain = through_atoms(&|value| deviation(value).powi(-2));
        // The symmetric square root of (I + Φ Φᵀ / noise²)⁻¹.
        let narrowing = through_atoms(&|value| -1.0 / (deviation(value) * (deviation(value) + NOISE)));
        Self { spread: atoms.times(&narrowing).plus_diagonal(1.0), gain, gram }
    }

    /// `log p(x)` under the Gaussian prior.
    fn log_density(&self, whitened: &Matrix) -> Vec<f64> {
        let variance = |value: f32| value.max(0.0) + NOISE * NOISE;
        let constant: f64 =
            self.gram.values.iter().map(|&value| (TAU * f64::from(variance(value))).ln()).sum();
        let z = whitened.times(self.gram.scaled_vectors(|value| variance(value).sqrt().recip()).transposed());
        z.iter_rows().map(|z| -0.5 * (constant + f64::from(dot(z, z)))).collect()
    }

    fn code(&self, means: &Matrix, positions: &Matrix) -> Matrix {
        positions.times(&self.spread).plus(means)
    }

    /// `-log (N(ξ) Laplace(a) / N(a))`, whose integral is the true `p(x)` over the Gaussian one.
    fn energy(&self, means: &Matrix, positions: &Matrix) -> Energy {
        let code = self.code(means, positions);
        let value =
            |(xi, a): (&[f32], &[f32])| 0.5 * f64::from(dot(xi, xi) - dot(a, a)) - laplace::log_density(a);
        let prior_gradient = code.map(|a| laplace::slope(a) - a).times(&self.spread);
        Energy {
            values: positions.iter_rows().zip(code.iter_rows()).map(value).collect(),
            gradients: prior_gradient.plus(positions),
        }
    }
}

impl SparseCoding {
    /// Monte Carlo EM. Each training patch keeps one particle, which moves a little at every visit.
    pub fn train(source: &mut Source, steps: impl ExactSizeIterator) -> Self {
        let count = 2 * source.basis.dimension();
        let Dictionary { whitening, atoms } = ica::overcomplete_start(source, count);
        // Two whole bases would give twice the variance of whitened patches, so the atoms start shorter.
        let mut atoms = atoms.map(|entry| 0.5 * entry);
        let start = |_| {
            let whitened = whitening.whiten(&source.draw(BATCH));
            (whitened, random::normal_matrix(BATCH, count, &mut source.generator))
        };
        let mut batches: Vec<_> = (0..steps.len().min(PATCHES / BATCH)).map(start).collect();
        for (step, remaining) in source::remaining(steps).enumerate() {
            let (whitened, positions) = &mut batches[step % (PATCHES / BATCH)];
            let approximation = GaussianPosterior::new(&atoms);
            let means = whitened.times(&approximation.gain);
            let energy = |positions: &Matrix| approximation.energy(&means, positions);
            let mut particles = Particles::new(positions.clone(), energy, &mut source.generator);
            (0..LEAPFROGS).for_each(|_| particles.step(1.0, &mut source.generator));
            *positions = particles.positions;
            // The natural gradient of Lewicki and Sejnowski, which the small noise does not slow down.
            let code = approximation.code(&means, positions);
            let target = code.transposed().times(&code.map(laplace::slope).times(&atoms));
            atoms = atoms
                .zip_map(&target, |atom, target| atom + RATE * remaining * (target / BATCH as f32 - atom));
        }
        Self { dictionary: Dictionary { whitening, atoms }, lasso: NoiseCache::new() }
    }

    pub fn load(file: &ModelFile, dimension: usize) -> Result<Self, ModelError> {
        Ok(Self { dictionary: Dictionary::load(file, dimension)?, lasso: NoiseCache::new() })
    }
}

impl Prior for SparseCoding {
    fn log_density(&self, patches: &Matrix, annealing: Annealing) -> Vec<f64> {
        let Dictionary { whitening, atoms } = &self.dictionary;
        let approximation = &GaussianPosterior::new(atoms);
        let whitened = whitening.whiten(patches);
        let ratios = hais::log_integrals(patches.rows(), atoms.rows(), annealing, |rows| {
            let means = whitened.select(rows.iter().copied()).times(&approximation.gain);
            move |positions: &Matrix| approximation.energy(&means, positions)
        });
        let jacobian = whitening.log_determinant();
        let gaussian = approximation.log_density(&whitened);
        gaussian.iter().zip(ratios).map(|(gaussian, ratio)| gaussian + ratio + jacobian).collect()
    }

    fn denoise(&self, noisy: &Matrix, sigma: f32) -> Matrix {
        self.lasso.get(sigma, || Lasso::new(&self.dictionary, NOISE, sigma)).denoise(noisy)
    }

    fn denoise_by_gradient_ascent(&self, noisy: &Matrix, sigma: f32) -> Option<Matrix> {
        Some(Lasso::new(&self.dictionary, NOISE, sigma).denoise_by_gradient_ascent(noisy))
    }

    fn sample(&self, count: usize, generator: &mut Generator) -> Matrix {
        let Dictionary { whitening, atoms } = &self.dictionary;
        let signal = laplace::sample(count, atoms.rows(), generator).times(atoms);
        let noise = random::normal_matrix(count, atoms.columns(), generator);
        whitening.colour(&signal.zip_map(&noise, |signal, noise| signal + NOISE * noise))
    }

    fn filters(&self, count: usize) -> Matrix {
        self.dictionary.gallery(count)
    }

    fn store(&self, file: &mut ModelFile) {
        self.dictionary.store(file, Precision::Half);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::patches::Whitening;

    /// With every axis given twice, each coordinate is the sum of two Laplace variables and the noise.
    #[test]
    fn annealing_matches_a_convolution() {
        let dimension = 20;
        let axes = Eigen { values: vec![1.0; dimension], vectors: Matrix::identity(dimension) };
        let atoms = Matrix::stack(dimension, vec![Matrix::identity(dimension); 2]);
        let dictionary = Dictionary { whitening: Whitening { axes }, atoms };
        let prior = SparseCoding { dictionary, lasso: NoiseCache::new() };
        let patches = prior.sample(3, &mut random::seeded(1));
        let two_laplace =
            |x: f64| (1.0 + 2f64.sqrt() * x.abs()) * (-2f64.sqrt() * x.abs()).exp() / 8f64.sqrt();
        let marginal = |&x: &f32| {
            let term =
                |t: f64| (-0.5 * t * t).exp() / TAU.sqrt() * two_laplace(f64::from(x) + f64::from(NOISE) * t);
            ((-60..=60).map(|step| term(f64::from(step) / 10.0)).sum::<f64>() / 10.0).ln()
        };
        let estimates = prior.log_density(&patches, Annealing { steps: 2000, particles: 20, seed: 1 });
        for (patch, estimate) in patches.iter_rows().zip(estimates) {
            assert!((patch.iter().map(marginal).sum::<f64>() - estimate).abs() < 0.1);
        }
    }
}
