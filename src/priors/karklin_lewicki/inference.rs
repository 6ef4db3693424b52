//! The posterior of the latent variables `y` of whitened patches: its energy, its mode and its spread.

use std::f64::consts::TAU;

use super::floor::AtomFloor;
use super::krylov::Krylov;
use crate::linalg::{Eigen, Matrix, dot};
use crate::priors::hais::Energy;
use crate::priors::laplace;

/// How far the corner of the Laplace prior is rounded in the search for the mode.
const ROUNDING: f32 = 0.25;

/// The precision of the Gaussian that stands in for the Laplace prior near the mode.
const PRIOR_PRECISION: f32 = 1.5;

/// Fisher scoring's first step size, and its factors after a step that lowers the energy and after one that does not.
const FIRST_RATE: f32 = 0.5;
const RATE_GROWTH: f32 = 1.2;
const RATE_SHRINKAGE: f32 = 0.4;
/// The furthest that one latent variable moves in a step.
const LARGEST_MOVE: f32 = 2.0;

pub struct Inference {
    atoms: Matrix,
    filters: Matrix,
    /// `W`, with a row for each latent variable.
    pub weights: Matrix,
    /// The dimension of the Krylov space.
    order: usize,
    /// `None` during learning, which leaves the floor out.
    floor: Option<AtomFloor>,
    /// The square root of the posterior's covariance, as the Fisher information at `y = 0` predicts it.
    spread: Matrix,
    /// The log determinant of `spread`.
    pub log_spread: f64,
}

impl Inference {
    pub fn new(atoms: Matrix, weights: Matrix, order: usize, floor: Option<AtomFloor>) -> Self {
        let filters = atoms.transposed().to_matrix();
        let overlaps = atoms.times(&filters).map(|overlap| 0.5 * overlap * overlap);
        let fisher = Eigen::new(&weights.times(&overlaps).times(weights.transposed()));
        let width = |information: f32| (information.max(0.0) + PRIOR_PRECISION).sqrt().recip();
        let log_spread = fisher.values.iter().map(|&information| f64::from(width(information)).ln()).sum();
        Self { atoms, filters, weights, order, floor, spread: fisher.map(width), log_spread }
    }

    /// `A`, for one patch's strengths.
    pub fn log_covariance(&self, strengths: &[f32]) -> Matrix {
        self.filters.clone().scale_columns(strengths).times(&self.atoms)
    }

    pub fn krylov(&self, patches: &Matrix, strengths: &Matrix) -> Krylov {
        Krylov::new(&self.atoms, &self.filters, patches, strengths, self.order)
    }

    /// The latent variables at these offsets from their centres, in units of the spread.
    pub fn around(&self, centres: &Matrix, offsets: &Matrix) -> Matrix {
        offsets.times(&self.spread).plus(centres)
    }

    /// `-log p(x | y)` and its gradient with respect to `y`. With unit atoms, `log |exp(A)|` is the sum of the strengths.
    pub fn energy(&self, patches: &Matrix, latents: &Matrix) -> Energy {
        let mut strengths = latents.times(&self.weights);
        let floor = self.floor.as_ref().map(|floor| (floor, floor.raise(&mut strengths, latents)));
        let krylov = self.krylov(patches, &strengths);
        let constant = patches.columns() as f64 * TAU.ln();
        let value = |(patch, strengths): (usize, &[f32])| {
            0.5 * (constant + f64::from(strengths.iter().sum::<f32>()) + krylov.distance(patch))
        };
        let by_strengths = krylov.strength_gradients(&krylov.sensitivities());
        let mut gradients = by_strengths.times(self.weights.transposed());
        if let Some((floor, slopes)) = floor {
            gradients = gradients.plus(&floor.gradients(&by_strengths, &slopes));
        }
        Energy {
            values: strengths.iter_rows().enumerate().map(value).collect(),
            gradients: gradients.map(|g| 0.5 * g),
        }
    }

    /// `-log p(x, y)` and its gradient with respect to `y`.
    pub fn joint_energy(&self, patches: &Matrix, latents: &Matrix) -> Energy {
        let Energy { mut values, gradients } = self.energy(patches, latents);
        values.iter_mut().zip(latents.iter_rows()).for_each(|(value, y)| *value -= laplace::log_density(y));
        Energy { values, gradients: gradients.zip_map(latents, |gradient, y| gradient + laplace::slope(y)) }
    }

    /// `-log p(x, y)` at these offsets from some centres, and its gradient with respect to the offsets.
    pub fn joint_energy_around(&self, patches: &Matrix, centres: &Matrix, offsets: &Matrix) -> Energy {
        let Energy { values, gradients } = self.joint_energy(patches, &self.around(centres, offsets));
        Energy { values, gradients: gradients.times(&self.spread) }
    }

    /// The MAP estimate of `y`, by Fisher scoring. Each patch has its own step size.
    pub fn most_probable(&self, patches: &Matrix, steps: usize) -> Matrix {
        let covariance = self.spread.times(&self.spread);
        let evaluate = |latents: &Matrix| {
            let Energy { mut values, gradients } = self.energy(patches, latents);
            for (value, latents) in values.iter_mut().zip(latents.iter_rows()) {
                *value +=
                    f64::from(latents.iter().map(|&y| laplace::rounded_energy(y, ROUNDING)).sum::<f32>());
            }
            let gradients =
                gradients.zip_map(latents, |gradient, y| gradient + laplace::rounded_slope(y, ROUNDING));
            Energy { values, gradients: gradients.times(&covariance) }
        };
        let mut latents = self.matching_contrast(patches, &covariance);
        let mut current = evaluate(&latents);
        let mut rates = vec![FIRST_RATE; patches.rows()];
        for _ in 0..steps {
            let trial = Matrix::from_fn(latents.rows(), latents.columns(), |row, latent| {
                latents[(row, latent)]
                    - (rates[row] * current.gradients[(row, latent)]).clamp(-LARGEST_MOVE, LARGEST_MOVE)
            });
            let proposed = evaluate(&trial);
            for (row, rate) in rates.iter_mut().enumerate() {
                let helps = proposed.values[row] < current.values[row];
                *rate *= if helps { RATE_GROWTH } else { RATE_SHRINKAGE };
                if helps {
                    latents.row_mut(row).copy_from_slice(trial.row(row));
                    current.copy_row(&proposed, row);
                }
            }
        }
        latents
    }

    /// A first guess at `y`, which brings `exp(A)` close to the patch's variance times the identity.
    fn matching_contrast(&self, patches: &Matrix, covariance: &Matrix) -> Matrix {
        let traces = self.weights.iter_rows().map(|weights| 0.5 * weights.iter().sum::<f32>()).collect();
        let direction = Matrix::new(1, self.weights.rows(), traces).times(covariance);
        let log_variance = |patch: &[f32]| (dot(patch, patch) / patch.len() as f32).max(1e-6).ln();
        Matrix::new(patches.rows(), 1, patches.iter_rows().map(log_variance).collect()).times(&direction)
    }
}

#[cfg(test)]
mod tests {
    use super::super::ORDER;
    use super::*;
    use crate::patches::Whitening;
    use crate::priors::REGULARISER;
    use crate::priors::dictionary::Dictionary;
    use crate::random::{normal_matrix, seeded};

    /// `-log p(x | y)` through the full matrix exponential.
    fn exact_energy(inference: &Inference, patch: &Matrix, latents: &Matrix) -> f64 {
        let mut strengths = latents.times(&inference.weights);
        inference.floor.as_ref().unwrap().raise(&mut strengths, latents);
        let eigen = inference.log_covariance(strengths.data()).to_f64().symmetric_eigen();
        let coordinates = patch.to_f64() * eigen.eigenvectors;
        let terms = coordinates.iter().zip(&eigen.eigenvalues);
        terms.map(|(u, value)| 0.5 * (TAU.ln() + value + u * u * (-value).exp())).sum()
    }

    #[test]
    fn the_energy_and_its_gradient_match_the_matrix_exponential() {
        let generator = &mut seeded(1);
        for dimension in [3, 63] {
            let atoms = normal_matrix(160, dimension, generator).with_unit_rows();
            let scale = 0.025 * (dimension as f32).sqrt();
            let weights = normal_matrix(25, 160, generator).map(|w| scale * w);
            let axes = Eigen { values: vec![REGULARISER; dimension], vectors: Matrix::identity(dimension) };
            let dictionary = Dictionary { whitening: Whitening { axes }, atoms };
            let floor = AtomFloor::new(&dictionary, &weights);
            let inference = Inference::new(dictionary.atoms, weights, ORDER, Some(floor));
            let (patch, latents) = (normal_matrix(1, dimension, generator), normal_matrix(1, 25, generator));
            let energy = inference.energy(&patch, &latents);
            assert!((energy.values[0] - exact_energy(&inference, &patch, &latents)).abs() < 0.01);
            for latent in 0..25 {
                let moved = |step| {
                    let mut latents = latents.clone();
                    latents[(0, latent)] += step;
                    exact_energy(&inference, &patch, &latents)
                };
                let expected = (moved(0.01) - moved(-0.01)) / 0.02;
                let error = f64::from(energy.gradients[(0, latent)]) - expected;
                assert!(error.abs() < 0.05 + 0.01 * expected.abs());
            }
        }
    }
}
