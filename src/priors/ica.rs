//! Independent component analysis: a rotation `V` of whitened patches, with Laplace marginals (section 1.4).

use super::dictionary::Dictionary;
use super::hais::{self, Energy};
use super::lasso::Lasso;
use super::noise_cache::NoiseCache;
use super::{Annealing, Prior, Source, laplace, source};
use crate::linalg::Matrix;
use crate::model_file::{ModelError, ModelFile, Precision};
use crate::patches::Whitening;
use crate::random::{self, Generator};

/// The patches in a step of gradient ascent, its first learning rate, and its momentum.
const BATCH: usize = 4000;
const RATE: f32 = 0.15;
const MOMENTUM: f32 = 0.8;

/// The steps of each short run of ICA that initialises an overcomplete model.
const STARTING_STEPS: usize = 400;

/// Independent component analysis, whose exact likelihood serves as a check on annealed importance sampling.
pub struct Ica {
    dictionary: Dictionary,
    lasso: NoiseCache<Lasso>,
}

impl Ica {
    pub(super) fn train(source: &mut Source, steps: impl ExactSizeIterator) -> Self {
        let whitening = source.whitening();
        let atoms = learn_rotation(source, &whitening, steps);
        Self { dictionary: Dictionary { whitening, atoms }, lasso: NoiseCache::new() }
    }

    /// Reads the prior from a model file whose patches have `dimension` coefficients.
    pub fn load(file: &ModelFile, dimension: usize) -> Result<Self, ModelError> {
        let dictionary = Dictionary::load(file, dimension)?;
        ModelError::unless(dictionary.atoms.rows() == dimension, "its atoms are not a basis")?;
        Ok(Self { dictionary, lasso: NoiseCache::new() })
    }

    /// The log densities with the partition function estimated by HAIS, as a check on it.
    pub fn annealed_log_density(&self, patches: &Matrix, annealing: Annealing) -> Vec<f64> {
        let Dictionary { whitening, atoms } = &self.dictionary;
        let filters = atoms.transposed().to_matrix();
        let energy = |whitened: &Matrix| {
            let code = whitened.times(&filters);
            let values =
                code.iter_rows().map(|code| code.iter().map(|&a| f64::from(a * laplace::slope(a))).sum());
            Energy { values: values.collect(), gradients: code.map(laplace::slope).times(atoms) }
        };
        let offset =
            whitening.log_determinant() - hais::log_integrals(1, atoms.rows(), annealing, |_| energy)[0];
        energy(&whitening.whiten(patches)).values.iter().map(|energy| offset - energy).collect()
    }
}

/// Gradient ascent on the likelihood, within the rotations.
fn learn_rotation(source: &mut Source, whitening: &Whitening, steps: impl ExactSizeIterator) -> Matrix {
    let size = source.basis.dimension();
    let mut rotation = random::rotation(size, &mut source.generator);
    let mut velocity = Matrix::zeros(size, size);
    let filters = whitening.filters();
    for remaining in source::remaining(steps) {
        let code = source.draw(BATCH).times(rotation.times(&filters).transposed());
        let moments = code.map(laplace::slope).transposed().times(&code);
        let rate = RATE * remaining / BATCH as f32;
        velocity = Matrix::from_fn(size, size, |i, j| {
            MOMENTUM * velocity[(i, j)] + rate * (moments[(j, i)] - moments[(i, j)])
        });
        rotation = orthonormalised(velocity.clone().plus_diagonal(1.0).times(&rotation));
    }
    rotation
}

/// The nearest rotation, by the Newton-Schulz iteration.
fn orthonormalised(mut matrix: Matrix) -> Matrix {
    const MOST_ITERATIONS: usize = 50;
    // Convergence is quadratic, so one iteration from within this leaves an error near 1e-4.
    const TOLERANCE: f32 = 0.01;
    for _ in 0..MOST_ITERATIONS {
        let excess = matrix.times(matrix.transposed()).plus_diagonal(-1.0);
        // No eigenvalue of the excess is larger than this, and the iteration is safe below one.
        let bound =
            excess.iter_rows().map(|row| row.iter().map(|x| x.abs()).sum::<f32>()).fold(0.0, f32::max);
        let rate = 0.5 / bound.max(1.0);
        matrix = matrix.zip_map(&excess.times(&matrix), |entry, correction| entry - rate * correction);
        if bound < TOLERANCE {
            break;
        }
    }
    matrix
}

/// `count` unit atoms from several short, independent runs: a start for an overcomplete dictionary.
pub(super) fn overcomplete_start(source: &mut Source, count: usize) -> Dictionary {
    let whitening = source.whitening();
    let size = source.basis.dimension();
    let runs = (0..count.div_ceil(size)).map(|_| learn_rotation(source, &whitening, 0..STARTING_STEPS));
    Dictionary { atoms: Matrix::stack(size, runs).select(0..count), whitening }
}

impl Prior for Ica {
    fn log_density(&self, patches: &Matrix, _: Annealing) -> Vec<f64> {
        let Dictionary { whitening, atoms } = &self.dictionary;
        let code = whitening.whiten(patches).times(atoms.transposed());
        let jacobian = whitening.log_determinant();
        code.iter_rows().map(|code| laplace::log_density(code) + jacobian).collect()
    }

    fn denoise(&self, noisy: &Matrix, sigma: f32) -> Matrix {
        self.lasso.get(sigma, || Lasso::new(&self.dictionary, 0.0, sigma)).denoise(noisy)
    }

    fn denoise_by_gradient_ascent(&self, noisy: &Matrix, sigma: f32) -> Option<Matrix> {
        Some(Lasso::new(&self.dictionary, 0.0, sigma).denoise_by_gradient_ascent(noisy))
    }

    fn sample(&self, count: usize, generator: &mut Generator) -> Matrix {
        let Dictionary { whitening, atoms } = &self.dictionary;
        whitening.colour(&laplace::sample(count, atoms.rows(), generator).times(atoms))
    }

    fn filters(&self, count: usize) -> Matrix {
        self.dictionary.gallery(count)
    }

    fn store(&self, file: &mut ModelFile) {
        self.dictionary.store(file, Precision::Single);
    }
}
