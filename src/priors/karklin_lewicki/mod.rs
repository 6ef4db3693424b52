//! Karklin and Lewicki's hierarchical model of covariance (section 1.8).
//!
//! A whitened patch is `x | y ~ N(0, exp(A))`, where `A = Σ_k v_k b_k b_kᵀ`. The atoms `b_k` have unit length, their
//! strengths are `v = y W`, and the latent variables `y` are Laplace. The covariance has the same floor as the mixtures'.

mod floor;
mod inference;
mod krylov;
mod learning;

use std::f64::consts::TAU;

use floor::{AtomFloor, floored_covariance};
use inference::Inference;

use super::dictionary::Dictionary;
use super::{Annealing, Prior, hais, laplace, stored};
use crate::linalg::{Cholesky, Matrix};
use crate::model_file::{ModelError, ModelFile, Precision};
use crate::parallel;
use crate::random::{self, Generator};

/// The dimension of the Krylov space in which `exp(A)` is applied.
const ORDER: usize = 8;
/// The steps of Fisher scoring that find the most probable `y`.
const MAP_STEPS: usize = 30;
/// The patches in one parallel job.
const CHUNK: usize = 32;

/// The leapfrog step when annealing from the prior. At 8x8, the posterior of `y` is about this wide along its narrowest axis.
const STEP_FROM_PRIOR: f32 = 0.05;

/// Karklin and Lewicki's model, in which sparse latent variables set the logarithm of a patch's covariance.
pub struct KarklinLewicki {
    dictionary: Dictionary,
    inference: Inference,
}

impl KarklinLewicki {
    fn new(mut dictionary: Dictionary, weights: Matrix) -> Self {
        dictionary.atoms = dictionary.atoms.with_unit_rows();
        let floor = AtomFloor::new(&dictionary, &weights);
        Self { inference: Inference::new(dictionary.atoms.clone(), weights, ORDER, Some(floor)), dictionary }
    }

    /// Reads the prior from a model file whose patches have `dimension` coefficients.
    pub fn load(file: &ModelFile, dimension: usize) -> Result<Self, ModelError> {
        let dictionary = Dictionary::load(file, dimension)?;
        let weights = stored::matrix(file, "weights", dictionary.atoms.rows())?;
        Ok(Self::new(dictionary, weights))
    }

    fn most_probable_latents(&self, whitened: &Matrix) -> Matrix {
        let infer = |rows| self.inference.most_probable(&whitened.select(rows), MAP_STEPS);
        Matrix::stack(self.inference.weights.rows(), parallel::map_chunks(whitened.rows(), CHUNK, infer))
    }

    /// The covariance of whitened patches, given one `y`.
    fn covariance(&self, latents: &[f32]) -> Matrix {
        let strengths = Matrix::stack(latents.len(), [latents]).times(&self.inference.weights);
        let variances = &self.dictionary.whitening.axes.values;
        floored_covariance(&self.inference.log_covariance(strengths.data()), variances)
    }

    /// `-log p(x, y)` for one whitened patch, with no approximation.
    fn exact_energy(&self, whitened: &[f32], latents: &[f32]) -> f64 {
        let factor = Cholesky::new(&self.covariance(latents));
        let mut patch = whitened.to_vec();
        factor.whiten(&mut patch);
        let distance: f64 = patch.iter().map(|&value| f64::from(value).powi(2)).sum();
        0.5 * (patch.len() as f64 * TAU.ln() + factor.log_determinant() + distance)
            - laplace::log_density(latents)
    }

    /// The log densities by annealing from a Gaussian with the prior's mean and variance, as the paper does.
    /// That start ignores the patch, so it needs far more steps than [`Prior::log_density`].
    pub fn log_density_from_prior(&self, patches: &Matrix, annealing: Annealing) -> Vec<f64> {
        let Self { dictionary: Dictionary { whitening, .. }, inference } = self;
        let whitened = whitening.whiten(patches);
        let energies = |rows: &[usize]| {
            let whitened = whitened.select(rows.iter().copied());
            move |latents: &Matrix| inference.joint_energy(&whitened, latents)
        };
        let exact = |patch, latents: &[f32], _| self.exact_energy(whitened.row(patch), latents);
        let latents = inference.weights.rows();
        let integrals = hais::corrected_log_integrals(
            patches.rows(),
            latents,
            annealing,
            STEP_FROM_PRIOR,
            energies,
            exact,
        );
        integrals.into_iter().map(|integral| integral + whitening.log_determinant()).collect()
    }

    /// The Wiener estimate of the noise in whitened patches, under the covariances inferred from `guides`.
    fn estimate_noise(&self, noisy: &Matrix, guides: &Matrix, noise: &[f32]) -> Matrix {
        let latents = self.most_probable_latents(guides);
        let solved = parallel::map(noisy.rows(), |row| {
            let mut covariance = self.covariance(latents.row(row));
            noise.iter().enumerate().for_each(|(axis, noise)| covariance[(axis, axis)] += noise);
            let mut patch = noisy.row(row).to_vec();
            Cholesky::new(&covariance).solve(&mut patch);
            patch
        });
        Matrix::stack(noisy.columns(), solved).scale_columns(noise)
    }
}

/// `exp`, kept finite and positive for the most extreme patch.
fn bounded_exp(value: f32) -> f32 {
    value.clamp(-40.0, 40.0).exp()
}

impl Prior for KarklinLewicki {
    /// Anneals from a Gaussian around the most probable `y` to the posterior.
    fn log_density(&self, patches: &Matrix, annealing: Annealing) -> Vec<f64> {
        let Self { dictionary: Dictionary { whitening, .. }, inference } = self;
        let whitened = whitening.whiten(patches);
        let centres = self.most_probable_latents(&whitened);
        let energies = |rows: &[usize]| {
            let whitened = whitened.select(rows.iter().copied());
            let centres = centres.select(rows.iter().copied());
            move |offsets: &Matrix| inference.joint_energy_around(&whitened, &centres, offsets)
        };
        let exact = |patch, offsets: &[f32], _| {
            let latents =
                inference.around(&centres.select([patch]), &Matrix::stack(offsets.len(), [offsets]));
            self.exact_energy(whitened.row(patch), latents.data())
        };
        let dimension = centres.columns();
        let integrals =
            hais::corrected_log_integrals(patches.rows(), dimension, annealing, hais::STEP, energies, exact);
        let jacobians = whitening.log_determinant() + inference.log_spread;
        integrals.into_iter().map(|integral| integral + jacobians).collect()
    }

    /// Two rounds of Wiener filtering, the second with the covariance inferred from the first's result.
    fn denoise(&self, noisy: &Matrix, sigma: f32) -> Matrix {
        let whitening = &self.dictionary.whitening;
        let noise = self.dictionary.whitened_noise(sigma);
        let whitened = whitening.whiten(noisy);
        let first = whitened.minus(&self.estimate_noise(&whitened, &whitened, &noise));
        noisy.minus(&whitening.colour(&self.estimate_noise(&whitened, &first, &noise)))
    }

    fn sample(&self, count: usize, generator: &mut Generator) -> Matrix {
        let dimension = self.dictionary.atoms.columns();
        let latents = laplace::sample(count, self.inference.weights.rows(), generator);
        let noise = random::normal_matrix(count, dimension, generator);
        let whitened = parallel::map(count, |row| {
            let mut patch = noise.row(row).to_vec();
            Cholesky::new(&self.covariance(latents.row(row))).colour(&mut patch);
            patch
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::priors::regulariser::regularised_variance;
    use crate::priors::{Model, bits_per_pixel};
    use crate::random::{normal_matrix, seeded};

    fn bundled(side: usize, count: usize) -> (KarklinLewicki, Matrix) {
        let bytes = |name: &str| std::fs::read(format!("www/models/{name}-{side}.safetensors")).unwrap();
        let file = ModelFile::from_bytes(&bytes("karklin-lewicki")).unwrap();
        let patches = Model::from_bytes(&bytes("gsm")).unwrap().prior().sample(count, &mut seeded(1));
        (KarklinLewicki::load(&file, side * side - 1).unwrap(), patches)
    }

    /// The reference takes both the exponential and the floor through eigenvalues, in double precision.
    #[test]
    fn the_bundled_energy_is_exact_where_the_posterior_lies() {
        for (side, count) in [(8, 40), (16, 6)] {
            let (model, patches) = bundled(side, count);
            let (whitening, inference) = (&model.dictionary.whitening, &model.inference);
            let whitened = whitening.whiten(&patches);
            let offsets = normal_matrix(count, inference.weights.rows(), &mut seeded(2));
            let latents = inference.around(&model.most_probable_latents(&whitened), &offsets);
            let strengths = latents.times(&inference.weights);
            let colouring = whitening.axes.scaled_vectors(f32::sqrt).to_f64();
            for row in 0..count {
                let mut eigen = inference.log_covariance(strengths.row(row)).to_f64().symmetric_eigen();
                eigen.eigenvalues.apply(|value| *value = value.exp());
                let eigen = (colouring.transpose() * eigen.recompose() * &colouring).symmetric_eigen();
                let coordinates = patches.select([row]).to_f64() * eigen.eigenvectors;
                let variances =
                    eigen.eigenvalues.iter().map(|&value| f64::from(regularised_variance(value as f32)));
                let energy: f64 = coordinates
                    .iter()
                    .zip(variances)
                    .map(|(u, variance)| 0.5 * ((TAU * variance).ln() + u * u / variance))
                    .sum();
                let expected = energy + whitening.log_determinant() - laplace::log_density(latents.row(row));
                let error = model.exact_energy(whitened.row(row), latents.row(row)) - expected;
                assert!(bits_per_pixel(error, patches.columns()).abs() < 0.001, "{error} at {side}");
            }
        }
    }

    #[test]
    fn annealing_from_the_prior_rises_to_the_same_estimate() {
        let (model, patches) = bundled(8, 4);
        let annealing = |steps| Annealing { steps, particles: 2, seed: 1 };
        let bits = |nats: Vec<f64>| bits_per_pixel(nats.iter().sum::<f64>() / 4.0, 63);
        let settled = bits(model.log_density(&patches, annealing(500)));
        let [hurried, slow] =
            [3, 3000].map(|steps| bits(model.log_density_from_prior(&patches, annealing(steps))));
        assert!(hurried < settled - 0.2 && (slow - settled).abs() < 0.04, "{hurried}, {slow}, {settled}");
    }
}
