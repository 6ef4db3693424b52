//! Small models for tests, with filters that are far from orthogonal and components that differ.

use std::sync::Arc;

use super::{Component, Filters, Gamma, Model, State, Thin, add_noise};
use crate::linalg::{Matrix, Symmetric};
use crate::random::{Generator, normal, normal_matrix, seeded};

/// A stimulus has two more pixels than the model has cells.
pub fn model(cells: usize, components: usize) -> Model {
    let generator = &mut seeded(7);
    let spread = (cells as f32).sqrt().recip();
    let filters =
        Matrix::from_fn(cells, cells + 2, |i, j| f32::from(i == j) + 0.5 * spread * normal(generator));
    let components = (0..components).map(|k| {
        let gain = |cell| if cell % components == k { 3.0 } else { 0.3 };
        let root = Matrix::from_fn(cells, cells, |cell, _| gain(cell) * spread * normal(generator));
        Component::new(Symmetric::new(&root.times(root.transposed()).plus_diagonal(0.1)))
    });
    Model::new(Arc::new(Filters::new(filters, 0.5)), components.collect())
}

/// One broad component, and `components` of rank 2 that are mostly off.
pub fn thin_model(cells: usize, components: usize) -> Model {
    let roots = normal_matrix(2 * components, cells, &mut seeded(8));
    model(cells, 1).with_thin(Some(Thin::new(roots, 2, Gamma { shape: 0.3, scale: 1.0 })))
}

/// A draw of every hidden variable from the prior.
pub fn state(model: &Model, generator: &mut Generator) -> State {
    State::from_prior(model, model.sample_strengths(generator), generator)
}

/// A stimulus drawn from the model.
pub fn stimulus(model: &Model, generator: &mut Generator) -> Vec<f32> {
    let State { v, z, .. } = state(model, generator);
    let mut stimulus = model.filters.percept(&v, z);
    add_noise(&mut stimulus, model.filters.noise_variance, generator);
    stimulus
}
