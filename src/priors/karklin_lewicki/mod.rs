//! Karklin and Lewicki's hierarchical model of covariance (section 1.8).
//!
//! A whitened patch is `x | y ~ N(0, exp(A))`, where `A = Σ_k v_k b_k b_kᵀ` and `v = y W`. The atoms `b_k`
//! have unit length and the latent variables `y` are Laplace.

mod inference;
mod krylov;
mod learning;

use inference::Inference;

use super::dictionary::Dictionary;
use super::{Annealing, Prior, hais, laplace, stored};
use crate::linalg::{Cholesky, Eigen, Matrix, dot};
use crate::model_file::{ModelError, ModelFile, Precision};
use crate::parallel;
use crate::random::{self, Generator};

/// The dimension of the Krylov space in which `exp(A)` is applied.
const ORDER: usize = 8;
const MAP_STEPS: usize = 30;
const CHUNK: usize = 32;

pub struct KarklinLewicki {
    dictionary: Dictionary,
    inference: Inference,
}

impl KarklinLewicki {
    fn new(mut dictionary: Dictionary, weights: Matrix) -> Self {
        dictionary.atoms = unit_rows(dictionary.atoms);
        Self { inference: Inference::new(dictionary.atoms.clone(), weights, ORDER), dictionary }
    }

    pub fn load(file: &ModelFile, dimension: usize) -> Result<Self, ModelError> {
        let dictionary = Dictionary::load(file, dimension)?;
        let weights = stored::matrix(file, "weights", dictionary.atoms.rows())?;
        Ok(Self::new(dictionary, weights))
    }

    fn most_probable_latents(&self, whitened: &Matrix) -> Matrix {
        let infer = |rows| self.inference.most_probable(&whitened.select(rows), MAP_STEPS);
        Matrix::stack(self.inference.weights.rows(), parallel::map_chunks(whitened.rows(), CHUNK, infer))
    }

    /// The Wiener estimate of the noise in whitened patches, under the covariances that `guides` suggest.
    fn estimate_noise(&self, noisy: &Matrix, guides: &Matrix, noise: &[f32]) -> Matrix {
        let strengths = self.most_probable_latents(guides).times(&self.inference.weights);
        let solved = parallel::map(noisy.rows(), |row| {
            let mut covariance =
                Eigen::new(&self.inference.log_covariance(strengths.row(row))).map(bounded_exp);
            noise.iter().enumerate().for_each(|(axis, noise)| covariance[(axis, axis)] += noise);
            let mut patch = noisy.row(row).to_vec();
            Cholesky::new(&covariance).solve(&mut patch);
            patch
        });
        Matrix::stack(noisy.columns(), solved).scale_columns(noise)
    }
}

/// `exp`, kept finite and positive even for a blank patch, whose most probable variance is zero.
fn bounded_exp(value: f32) -> f32 {
    value.clamp(-40.0, 40.0).exp()
}

fn unit_rows(mut matrix: Matrix) -> Matrix {
    for row in matrix.iter_rows_mut() {
        let length = dot(row, row).sqrt().max(f32::MIN_POSITIVE);
        row.iter_mut().for_each(|entry| *entry /= length);
    }
    matrix
}

impl Prior for KarklinLewicki {
    /// Anneals from a Gaussian around the most probable `y` to the posterior.
    fn log_density(&self, patches: &Matrix, annealing: Annealing) -> Vec<f64> {
        let (whitening, inference) = (&self.dictionary.whitening, &self.inference);
        let whitened = whitening.whiten(patches);
        let centres = self.most_probable_latents(&whitened);
        let integrals = hais::log_integrals(patches.rows(), centres.columns(), annealing, |owners| {
            let (whitened, centres) =
                (whitened.select(owners.iter().copied()), centres.select(owners.iter().copied()));
            move |offsets: &Matrix| inference.joint_energy(&whitened, &centres, offsets)
        });
        let jacobians = whitening.log_determinant() + inference.log_spread;
        integrals.into_iter().map(|integral| integral + jacobians).collect()
    }

    /// Two rounds of Wiener filtering, the second with the covariance inferred from the first's result.
    fn denoise(&self, noisy: &Matrix, sigma: f32) -> Matrix {
        let (whitening, noise) = (&self.dictionary.whitening, self.dictionary.whitened_noise(sigma));
        let whitened = whitening.whiten(noisy);
        let first = whitened.minus(&self.estimate_noise(&whitened, &whitened, &noise));
        noisy.minus(&whitening.colour(&self.estimate_noise(&whitened, &first, &noise)))
    }

    fn sample(&self, count: usize, generator: &mut Generator) -> Matrix {
        let (weights, dimension) = (&self.inference.weights, self.dictionary.atoms.columns());
        let latents = laplace::sample(count, weights.rows(), generator);
        let noise = random::normal_matrix(count, dimension, generator);
        let whitened = parallel::map_chunks(count, CHUNK, |rows| {
            let strengths = latents.select(rows.clone()).times(weights);
            // `exp(A/2)` in four factors, since the prior reaches wider spectra than a posterior does.
            (0..4).fold(noise.select(rows), |x, _| self.inference.krylov(&x, &strengths).exponential(0.125))
        });
        self.dictionary.whitening.colour(&Matrix::stack(dimension, whitened))
    }

    fn filters(&self, count: usize) -> Matrix {
        self.dictionary.gallery(count)
    }

    fn store(&self, file: &mut ModelFile) {
        self.dictionary.store(file, Precision::Half);
        file.insert_matrix("weights", &self.inference.weights, Precision::Half);
    }
}
