//! The Gaussian scale mixture, and the mixture of several (sections 1.6 and 1.7).
//!
//! `p(x) = Σ π_cs N(x; 0, z²_cs Σ_c)`: a few shapes `Σ_c`, each at several scales `z`. Only the
//! learning is special, and the rest is a GMM's.

use super::gmm::{Gmm, leading_eigenvectors};
use super::mixture::scatter;
use super::regulariser::regularised;
use super::{Annealing, Mixture, Prior, REGULARISER, Source, stored};
use crate::linalg::{Cholesky, Matrix, TILE, Tile};
use crate::model_file::{ModelError, ModelFile};
use crate::random::Generator;
use crate::{parallel, patches};

/// EM roams on small batches, and takes its last steps on large ones.
const BATCH: usize = 30_000;
const LAST_BATCH: usize = 200_000;
const LAST_STEPS: usize = 2;

/// Keeps scales and weights that explain only blank patches, or none, above zero.
const FLOOR: f32 = 1e-7;

pub(super) const MOST_SCALES: usize = 32;

/// Where the shapes come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shapes {
    /// The covariance of all patches, which stays fixed.
    Covariance,
    /// This many, learned by EM.
    Learned(usize),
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

    pub fn train(source: &mut Source, shapes: Shapes, scales: usize, steps: impl ExactSizeIterator) -> Self {
        let overall = source.whitening().axes.map(|variance| variance);
        let factors = match shapes {
            Shapes::Covariance => vec![Cholesky::new(&overall)],
            // The chance leanings of a few patches set the shapes apart.
            Shapes::Learned(count) => (0..count)
                .map(|_| patches::covariance(&source.draw(overall.rows())))
                .map(|leaning| Cholesky::new(&overall.zip_map(&leaning, |a, b| 0.5 * (a + b))))
                .collect(),
        };
        let ladder = |_, rung| 10_f32.powf(-3.0 + 4.0 * rung as f32 / (scales - 1) as f32);
        let (ladders, weights) =
            (Matrix::from_fn(factors.len(), scales, ladder), vec![1.0; factors.len() * scales]);
        let mut model = Self::new(factors, ladders, &weights);
        let total = steps.len();
        for (step, _) in steps.enumerate() {
            let batch = source.draw(if step + LAST_STEPS < total { BATCH } else { LAST_BATCH });
            model = model.em_step(&batch, shapes != Shapes::Covariance);
        }
        model
    }

    /// Updates the weights and scales, and then the shapes given those.
    fn em_step(&self, batch: &Matrix, learns_shapes: bool) -> Self {
        let (rungs, dimension) = (self.scales.columns(), batch.columns());
        let posteriors = self.gmm.mixture().posteriors(batch);
        let distances: Vec<_> = self.shapes.iter().map(|shape| distances(shape, batch)).collect();
        let mut weights = vec![FLOOR; self.scales.data().len()];
        let mut scales = self.scales.map(|scale| FLOOR * scale);
        for (row, posterior) in posteriors.iter().enumerate() {
            for &(k, responsibility) in &posterior.responsibilities {
                weights[k] += responsibility;
                scales.data_mut()[k] += responsibility * distances[k / rungs][row] / dimension as f32;
            }
        }
        scales
            .data_mut()
            .iter_mut()
            .zip(&weights)
            .for_each(|(scale, weight)| *scale = (*scale / weight).max(FLOOR));
        if !learns_shapes {
            return Self::new(self.shapes.clone(), scales, &weights);
        }
        let shapes = parallel::map(self.shapes.len(), |shape| {
            let members = posteriors.iter().enumerate().filter_map(|(row, posterior)| {
                let own = posterior.responsibilities.iter().filter(|(k, _)| k / rungs == shape);
                let weight: f32 = own.map(|&(k, responsibility)| responsibility / scales.data()[k]).sum();
                (weight > 0.0).then_some((row, weight))
            });
            // The old shape counts as one patch, which keeps an unpopular one invertible.
            let total = 1.0 + weights[shape * rungs..][..rungs].iter().sum::<f32>();
            let sum = scatter(batch, &members.collect::<Vec<_>>());
            Cholesky::new(&sum.zip_map(&self.shapes[shape].covariance(), |sum, old| (sum + old) / total))
        });
        Self::new(shapes, scales, &weights)
    }

    pub(super) fn weights(&self) -> &[f32] {
        self.gmm.mixture().weights()
    }

    pub fn load(file: &ModelFile, dimension: usize) -> Result<Self, ModelError> {
        let (weights, scales) = (stored::positive(file, "weights")?, stored::positive(file, "scales")?);
        let shapes = stored::factors(file, dimension)?;
        let rungs = scales.len() / shapes.len();
        let fits =
            rungs <= MOST_SCALES && rungs * shapes.len() == scales.len() && scales.len() == weights.len();
        ModelError::unless(fits, "its weights and scales do not fit its factors")?;
        let scales = Matrix::new(shapes.len(), rungs, scales);
        Ok(Self::new(shapes, scales, &weights))
    }
}

/// `xᵀ Σ⁻¹ x` for each row.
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
        leading_eigenvectors(
            self.shapes.iter().take(count).map(Cholesky::covariance),
            self.shapes[0].size(),
            count,
        )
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
