//! The paper's generalised EM: sample each patch's posterior, then take one gradient step on every `U_k`.
//!
//! The paper's gradient, averaged exactly over `v`, is `h_k U_k G` for each sample of `g` and `z`.

use std::sync::Arc;

use rand::RngExt;

use crate::csm::laplace::Laplace;
use crate::csm::posterior::{Point, Posterior};
use crate::csm::sampling::Scales;
use crate::csm::{Component, Filters, Model, Thin};
use crate::linalg::{Matrix, Symmetric, add_scaled};
use crate::optimisers::Adam;
use crate::parallel;
use crate::random::{Generator, stream};

/// Added to each `U_kᵀ U_k`. Learning makes them singular, and the Gibbs sampler must invert their sum.
const FLOOR: f32 = 0.01;
/// Adam's largest rate. It rises over the first part of learning, then falls to zero.
const RATE: f32 = 0.004;
const WARM_UP: f32 = 0.05;
/// Collapsed sweeps before a patch's sample is taken, in a model with thin components.
const SWEEPS: usize = 4;
/// The patches in one parallel job.
const CHUNK: usize = 32;

/// The model whose components have these `U_k`.
pub(super) fn model(filters: &Arc<Filters>, roots: &[Matrix]) -> Model {
    let component =
        |root: &Matrix| Component::new(Symmetric::new(&root.transposed().times(root).plus_diagonal(FLOOR)));
    Model::new(filters.clone(), roots.iter().map(component).collect())
}

pub(super) struct GeneralisedEm {
    roots: Vec<Matrix>,
    optimisers: Vec<Adam>,
    thin_optimiser: Adam,
    model: Model,
}

impl GeneralisedEm {
    pub fn new(filters: &Arc<Filters>, roots: Vec<Matrix>, thin: Option<Thin>) -> Self {
        let optimisers = roots.iter().map(|root| Adam::new(root.data().len())).collect();
        let thin_optimiser = Adam::new(thin.as_ref().map_or(0, |thin| thin.roots().data().len()));
        Self { model: model(filters, &roots).with_thin(thin), roots, optimisers, thin_optimiser }
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// One step on a batch of stimuli, when the share `done` of learning is over.
    pub fn step(&mut self, stimuli: &Matrix, done: f32, generator: &mut Generator) {
        let seed = generator.random();
        let parts = parallel::map_chunks(stimuli.rows(), CHUNK, |rows| {
            let mut statistics = Statistics::new(&self.model);
            for row in rows {
                let posterior =
                    Posterior::new(&self.model, stimuli.row(row)).expect("it is a whitened patch");
                let generator = &mut stream(seed, row as u64);
                statistics.add(&match self.model.thin {
                    Some(_) => Scales::first(&posterior, SWEEPS, generator).point(&posterior),
                    None => Laplace::fit(&posterior).sample(&posterior, generator),
                });
            }
            statistics
        });
        let statistics = parts.into_iter().reduce(Statistics::merge).expect("the batch is not empty");
        let rate = RATE * (done / WARM_UP).min(1.0 - done);
        for (k, (root, optimiser)) in self.roots.iter_mut().zip(&mut self.optimisers).enumerate() {
            let gradient = statistics.gradient(k, root);
            optimiser.ascend(root.data_mut(), gradient.data(), rate);
        }
        let thin = self.model.thin.as_ref().map(|thin| {
            let mut roots = thin.roots().clone();
            self.thin_optimiser.ascend(roots.data_mut(), &statistics.thin, rate);
            thin.with_roots(roots)
        });
        self.model = model(&self.model.filters, &self.roots).with_thin(thin);
    }
}

/// The sums over a batch's samples from which the gradients follow.
struct Statistics {
    /// `Σ h_k G`, for each broad component.
    broad: Vec<Symmetric>,
    /// `Σ h_k U_k G` for the thin ones, laid out as their roots are.
    thin: Vec<f32>,
}

impl Statistics {
    fn new(model: &Model) -> Self {
        Self {
            broad: vec![Symmetric::zeros(model.cell_count()); model.components.len()],
            thin: vec![0.0; model.thin.as_ref().map_or(0, |thin| thin.roots().data().len())],
        }
    }

    fn add(&mut self, sample: &Point) {
        let sensitivity = sample.sensitivity();
        let (broad_weights, thin_weights) = sample.weights.split_at(self.broad.len());
        for (sum, &weight) in self.broad.iter_mut().zip(broad_weights) {
            sum.add_scaled(weight, &sensitivity);
        }
        if let Some(thin) = &sample.posterior.model().thin {
            let products = thin.roots().times(&sensitivity.to_matrix());
            let sums = self.thin.chunks_mut(products.columns()).zip(thin.by_row(thin_weights));
            sums.zip(products.iter_rows()).for_each(|((sum, weight), row)| add_scaled(sum, weight, row));
        }
    }

    fn merge(mut self, other: Self) -> Self {
        self.broad.iter_mut().zip(&other.broad).for_each(|(sum, other)| sum.add_scaled(1.0, other));
        add_scaled(&mut self.thin, 1.0, &other.thin);
        self
    }

    fn gradient(&self, k: usize, root: &Matrix) -> Matrix {
        root.times(&self.broad[k].to_matrix())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::csm::learning::{likelihoods, mean};
    use crate::csm::toy;
    use crate::random::{normal_matrix, seeded};

    #[test]
    fn the_gradient_matches_finite_differences() {
        let truth = toy::model(7, 2);
        let generator = &mut seeded(1);
        let stimulus = toy::stimulus(&truth, generator);
        let position = vec![-0.5, -1.5, 0.3];
        let roots = [normal_matrix(7, 7, generator), normal_matrix(7, 7, generator)];
        let posterior = |roots: &[Matrix]| Posterior::new(&model(&truth.filters, roots), &stimulus).unwrap();
        let mut statistics = Statistics::new(&truth);
        statistics.add(&posterior(&roots).at(position.clone()));
        for (k, entry) in (0..2).flat_map(|k| (0..49).map(move |entry| (k, entry))) {
            let moved = |by: f32| {
                let mut roots = roots.clone();
                roots[k].data_mut()[entry] += by;
                posterior(&roots).at(position.clone()).log_density
            };
            let expected = (moved(0.01) - moved(-0.01)) / 0.02;
            assert!((f64::from(statistics.gradient(k, &roots[k]).data()[entry]) - expected).abs() < 1e-3);
        }
    }

    #[test]
    fn the_thin_components_gradient_matches_finite_differences() {
        let model = toy::thin_model(7, 2);
        let thin = model.thin.as_ref().unwrap();
        let stimulus = toy::stimulus(&model, &mut seeded(1));
        let position = vec![-0.5, -1.5, -1.0, 0.3];
        let mut statistics = Statistics::new(&model);
        statistics.add(&Posterior::new(&model, &stimulus).unwrap().at(position.clone()));
        for (entry, &slope) in statistics.thin.iter().enumerate() {
            let moved = |by: f32| {
                let mut roots = thin.roots().clone();
                roots.data_mut()[entry] += by;
                let model = model.clone().with_thin(Some(thin.with_roots(roots)));
                Posterior::new(&model, &stimulus).unwrap().at(position.clone()).log_density
            };
            assert!((f64::from(slope) - (moved(0.01) - moved(-0.01)) / 0.02).abs() < 1e-3);
        }
    }

    #[test]
    fn it_separates_the_components_and_nears_the_likelihood_of_the_truth() {
        let truth = toy::model(20, 5);
        let generator = &mut seeded(1);
        let draw = |count, generator: &mut _| {
            Matrix::stack(22, (0..count).map(|_| toy::stimulus(&truth, generator)))
        };
        let held_out = draw(1000, generator);
        let shortfall = |model: &Model| {
            mean(&likelihoods(&truth, &held_out, 16, 1)) - mean(&likelihoods(model, &held_out, 16, 1))
        };
        // Identical components are a saddle point, so these start a little apart, as the diagonal steps would leave them.
        let root = |k| Matrix::from_fn(20, 20, |i, j| f32::from(i == j) * if i % 5 == k { 1.9 } else { 1.2 });
        let mut em = GeneralisedEm::new(&truth.filters, (0..5).map(root).collect(), None);
        let start = em.model().clone();
        for step in 0..1500 {
            em.step(&draw(32, generator), step as f32 / 1500.0, generator);
        }
        let distances = [&start, em.model()].map(Model::component_distance);
        let shortfalls = [&start, em.model()].map(shortfall);
        assert!(distances[1] > 2.0 * distances[0], "{distances:?}");
        assert!(shortfalls[1] < 0.4 * shortfalls[0], "{shortfalls:?}");
    }
}
