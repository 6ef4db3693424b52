//! Mini-batch EM (supplement, section 1.9), averaging sufficient statistics rather than parameters.

use super::Mixture;
use crate::linalg::{Matrix, ascending_order, multiply_add_lower};
use crate::model_file::{ModelError, ModelFile, Precision};
use crate::priors::regulariser::regularised;
use crate::priors::stored;
use crate::{parallel, patches};

/// Smaller responsibilities stay out of the M-step, which then visits each patch only a few times.
const SMALLEST_RESPONSIBILITY: f32 = 1e-3;

/// Keeps a component that explains nothing from underflowing.
const SMALLEST_WEIGHT: f32 = 1e-9;

/// Step `t` moves the share `(1 + t / RATE_DELAY)^-RATE_DECAY` of the way to its batch's statistics.
const RATE_DELAY: f32 = 2.0;
const RATE_DECAY: f32 = 0.6;

/// A mixture in training. It has no randomness of its own: the caller draws the batches.
#[derive(Clone, Debug, PartialEq)]
pub struct MiniBatchEm {
    steps: usize,
    regulariser: f32,
    weights: Vec<f32>,
    /// The running covariance of each component, without the regulariser.
    moments: Vec<Matrix>,
    mixture: Mixture,
}

impl MiniBatchEm {
    /// Starts from equal groups of `patches`, sorted by energy. Panics if there are more groups than patches.
    ///
    /// ```
    /// use patchprior::priors::{MiniBatchEm, REGULARISER};
    /// use patchprior::random::{normal_matrix, seeded};
    ///
    /// let generator = &mut seeded(1);
    /// let mut em = MiniBatchEm::new(&normal_matrix(1000, 3, generator), 2, REGULARISER);
    /// for _ in 0..10 {
    ///     em.step(&normal_matrix(1000, 3, generator));
    /// }
    /// assert_eq!(em.mixture().weights().len(), 2);
    /// ```
    pub fn new(patches: &Matrix, components: usize, regulariser: f32) -> Self {
        assert!((1..=patches.rows()).contains(&components));
        let order = ascending_order(&patches.row_energies());
        let overall = patches::covariance(patches);
        let moments = parallel::map(components, |k| {
            let group = &order[k * order.len() / components..(k + 1) * order.len() / components];
            let own = patches::covariance(&patches.select(group.iter().copied()));
            // A small group's covariance is shrunk towards the overall one, to have variance in every direction.
            let shrinkage = patches.columns() as f32 / (patches.columns() + group.len()) as f32;
            let scale = own.trace() / overall.trace().max(f32::MIN_POSITIVE);
            own.zip_map(&overall, |own, overall| (1.0 - shrinkage) * own + shrinkage * scale * overall)
        });
        Self::from_state(0, regulariser, vec![1.0 / components as f32; components], moments)
    }

    fn from_state(steps: usize, regulariser: f32, weights: Vec<f32>, moments: Vec<Matrix>) -> Self {
        let mixture = Mixture::new(&weights, |k| regularised(&moments[k], regulariser));
        Self { steps, regulariser, weights, moments, mixture }
    }

    /// The mixture after the steps so far.
    pub fn mixture(&self) -> &Mixture {
        &self.mixture
    }

    /// The number of steps taken.
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// One E-step on `batch`, and a move of `η = (1 + t/2)^-0.6` towards its M-step.
    ///
    /// Returns the batch's mean log density in nats, from before the mixture learned from it.
    pub fn step(&mut self, batch: &Matrix) -> f64 {
        let posteriors = self.mixture.posteriors(batch);
        let mut members = vec![Vec::new(); self.weights.len()];
        for (row, posterior) in posteriors.iter().enumerate() {
            let shares = posterior.responsibilities.iter().take_while(|(_, r)| *r >= SMALLEST_RESPONSIBILITY);
            shares.for_each(|&(k, responsibility)| members[k].push((row, responsibility)));
        }
        let steps = self.steps + 1;
        let rate = (1.0 + steps as f32 / RATE_DELAY).powf(-RATE_DECAY);
        let per_patch = rate / batch.rows() as f32;
        let updated = parallel::map(members.len(), |k| {
            let kept = (1.0 - rate) * self.weights[k];
            let weight = kept + per_patch * members[k].iter().map(|(_, r)| r).sum::<f32>();
            let (keep, gain) = (kept / weight, per_patch / weight);
            let moment =
                self.moments[k].zip_map(&scatter(batch, &members[k]), |old, new| keep * old + gain * new);
            (weight.max(SMALLEST_WEIGHT), moment)
        });
        let (weights, moments) = updated.into_iter().unzip();
        *self = Self::from_state(steps, self.regulariser, weights, moments);
        posteriors.iter().map(|posterior| posterior.log_density).sum::<f64>() / batch.rows() as f64
    }

    /// Stores a checkpoint, from which training goes on exactly as if it had not stopped.
    pub fn store(&self, file: &mut ModelFile) {
        file.set("steps", self.steps);
        file.set("regulariser", self.regulariser);
        file.insert_vector("weights", &self.weights);
        let dimension = self.mixture.dimension();
        let shape = [self.weights.len(), dimension, dimension];
        file.insert("moments", &shape, Matrix::stack(dimension, &self.moments).data(), Precision::Single);
    }

    /// Reads a checkpoint that [`store`](Self::store) wrote.
    pub fn load(file: &ModelFile) -> Result<Self, ModelError> {
        let weights = stored::positive(file, "weights")?;
        let ([count, rows, columns], values) = file.tensor("moments")?;
        ModelError::unless(count == weights.len() && rows == columns, "its moments have the wrong shape")?;
        let moments = values.chunks(rows * columns).map(|moment| Matrix::new(rows, columns, moment.to_vec()));
        Ok(Self::from_state(file.get("steps")?, file.get("regulariser")?, weights, moments.collect()))
    }
}

/// `Σ weight × x xᵀ` over some `(row, weight)` of `patches`.
pub(in crate::priors) fn scatter(patches: &Matrix, members: &[(usize, f32)]) -> Matrix {
    let size = patches.columns();
    let mut sum = Matrix::zeros(size, size);
    // Rows are gathered a block at a time, so that the product works within the cache.
    const BLOCK: usize = 128;
    for members in members.chunks(BLOCK) {
        let mut scaled = Matrix::zeros(members.len(), size);
        for (scaled, &(row, weight)) in scaled.iter_rows_mut().zip(members) {
            let root = weight.sqrt();
            scaled.iter_mut().zip(patches.row(row)).for_each(|(scaled, x)| *scaled = root * x);
        }
        multiply_add_lower(&mut sum, scaled.transposed(), scaled.view());
    }
    sum.mirror_lower();
    sum
}
