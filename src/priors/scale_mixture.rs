//! The Gaussian scale mixture, and the mixture of several (sections 1.6 and 1.7).
//!
//! `p(x) = Σ π_cs N(x; 0, z²_cs Σ_c)`: a few covariances `Σ_c`, called shapes, each at several scales `z`.
//! Only the learning differs from that of a GMM.

use super::gmm::{Gmm, leading_eigenvectors};
use super::mixture::scatter;
use super::regulariser::regularised;
use super::{Annealing, Mixture, Prior, REGULARISER, Source, stored};
use crate::linalg::{Cholesky, Matrix, TILE, Tile};
use crate::model_file::{ModelError, ModelFile};
use crate::random::Generator;
use crate::{parallel, patches};

/// EM takes most steps on small batches, which are quick, and its last on large ones, which are accurate.
const BATCH: usize = 30_000;
const LAST_BATCH: usize = 200_000;
const LAST_STEPS: usize = 2;

/// Keeps scales and weights that explain only blank patches, or none, above zero.
const FLOOR: f32 = 1e-7;

/// The most scales that a model file may give one shape, which bounds the work of loading it.
pub(super) const MOST_SCALES: usize = 32;

/// The numbers of shapes and scales to train.
#[derive(Clone, Copy)]
pub struct Layout {
    /// `None` gives one fixed shape: the covariance of all patches.
    pub learned_shapes: Option<usize>,
    pub scales: usize,
}

impl Layout {
    pub const GSM: Self = Self { learned_shapes: None, scales: 16 };
    pub const MOGSM: Self = Self { learned_shapes: Some(5), scales: 8 };
}

pub struct ScaleMixture {
    pub(super) shapes: Vec<Cholesky>,
    /// `z²`, with a row for each shape.
    pub(super) scales: Matrix,
    gmm: Gmm,
}

impl ScaleMixture {
    fn new(shapes: Vec<Cholesky>, scales: Matrix, weights: &[f32]) -> Self {
        let covariances: Vec<_> = shapes.iter().map(Cholesky::covariance).collect();
        let covariance = |k: usize| {
            regularised(&covariances[k / scales.columns()].map(|entry| scales.data()[k] * entry), REGULARISER)
        };
        Self { gmm: Gmm::new(Mixture::new(weights, covariance)), shapes, scales }
    }

    pub fn train(source: &mut Source, layout: Layout, steps: impl ExactSizeIterator) -> Self {
        let Layout { learned_shapes, scales } = layout;
        let overall = source.whitening().axes.map(|variance| variance);
        let factors = match learned_shapes {
            None => vec![Cholesky::new(&overall)],
            // Each shape starts halfway to the covariance of a few random patches, which breaks their symmetry.
            Some(count) => (0..count)
                .map(|_| patches::covariance(&source.draw(overall.rows())))
                .map(|sampled| Cholesky::new(&overall.zip_map(&sampled, |a, b| 0.5 * (a + b))))
                .collect(),
        };
        // `z²` starts evenly spaced in its logarithm, from 0.001 to 10.
        let starting_scale = |_, index| 10_f32.powf(-3.0 + 4.0 * index as f32 / (scales - 1) as f32);
        let starting_scales = Matrix::from_fn(factors.len(), scales, starting_scale);
        let weights = vec![1.0; factors.len() * scales];
        let mut model = Self::new(factors, starting_scales, &weights);
        let total = steps.len();
        for (step, _) in steps.enumerate() {
            let batch = source.draw(if step + LAST_STEPS < total { BATCH } else { LAST_BATCH });
            model = model.em_step(&batch, learned_shapes.is_some());
        }
        model
    }

    /// Updates the weights and scales, and then the shapes given those.
    fn em_step(&self, batch: &Matrix, learns_shapes: bool) -> Self {
        let per_shape = self.scales.columns();
        let dimension = batch.columns();
        let posteriors = self.gmm.mixture().posteriors(batch);
        let distances: Vec<_> = self.shapes.iter().map(|shape| distances(shape, batch)).collect();
        let mut weights = vec![FLOOR; self.scales.data().len()];
        let mut scales = self.scales.map(|scale| FLOOR * scale);
        for (row, posterior) in posteriors.iter().enumerate() {
            for &(k, responsibility) in &posterior.responsibilities {
                weights[k] += responsibility;
                scales.data_mut()[k] += responsibility * distances[k / per_shape][row] / dimension as f32;
            }
        }
        for (scale, weight) in scales.data_mut().iter_mut().zip(&weights) {
            *scale = (*scale / weight).max(FLOOR);
        }
        if !learns_shapes {
            return Self::new(self.shapes.clone(), scales, &weights);
        }
        let shapes = parallel::map(self.shapes.len(), |shape| {
            let members = posteriors.iter().enumerate().filter_map(|(row, posterior)| {
                let own = posterior.responsibilities.iter().filter(|(k, _)| k / per_shape == shape);
                let weight: f32 = own.map(|&(k, responsibility)| responsibility / scales.data()[k]).sum();
                (weight > 0.0).then_some((row, weight))
            });
            // The old shape counts as one patch, which keeps a rarely used one invertible.
            let total = 1.0 + weights[shape * per_shape..][..per_shape].iter().sum::<f32>();
            let sum = scatter(batch, &members.collect::<Vec<_>>());
            Cholesky::new(&sum.zip_map(&self.shapes[shape].covariance(), |sum, old| (sum + old) / total))
        });
        Self::new(shapes, scales, &weights)
    }

    pub(super) fn weights(&self) -> &[f32] {
        self.gmm.mixture().weights()
    }

    pub fn load(file: &ModelFile, dimension: usize) -> Result<Self, ModelError> {
        let weights = stored::positive(file, "weights")?;
        let scales = stored::positive(file, "scales")?;
        let shapes = stored::factors(file, dimension)?;
        let per_shape = scales.len() / shapes.len();
        let fits = per_shape <= MOST_SCALES
            && per_shape * shapes.len() == scales.len()
            && scales.len() == weights.len();
        ModelError::unless(fits, "its weights and scales do not fit its factors")?;
        let scales = Matrix::new(shapes.len(), per_shape, scales);
        Ok(Self::new(shapes, scales, &weights))
    }
}

/// The squared Mahalanobis distance `xᵀ Σ⁻¹ x` of each row.
fn distances(shape: &Cholesky, patches: &Matrix) -> Vec<f32> {
    let tiles = parallel::map_chunks(patches.rows(), TILE, |rows| {
        let tile = Tile::new(shape.size(), rows.map(|row| patches.row(row)));
        shape.whiten_tile(&tile, &mut Tile::empty(shape.size()), &[f32::INFINITY; TILE])
    });
    tiles.into_flattened()
}

impl Prior for ScaleMixture {
    fn log_density(&self, patches: &Matrix, annealing: Annealing) -> Vec<f64> {
        self.gmm.log_density(patches, annealing)
    }

    fn denoise(&self, noisy: &Matrix, sigma: f32) -> Matrix {
        self.gmm.denoise(noisy, sigma)
    }

    fn sample(&self, count: usize, generator: &mut Generator) -> Matrix {
        self.gmm.sample(count, generator)
    }

    /// The leading eigenvectors of each shape.
    fn filters(&self, count: usize) -> Matrix {
        let covariances = self.shapes.iter().take(count).map(Cholesky::covariance);
        leading_eigenvectors(covariances, self.shapes[0].size(), count)
    }

    fn components(&self) -> Option<&Mixture> {
        self.gmm.components()
    }

    fn store(&self, file: &mut ModelFile) {
        file.insert_vector("weights", self.weights());
        file.insert_vector("scales", self.scales.data());
        stored::store_factors(file, &self.shapes);
    }
}
