//! The parameters of a Component Scale Mixture, and draws from it.

use std::sync::Arc;

use rand::RngExt;

use super::{Cell, CsmError, Filters};
use crate::linalg::{Cholesky, Symmetric, add_scaled};
use crate::random::{Generator, normal};

/// The prior of a strength `g_k` or of the contrast `z`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gamma {
    pub shape: f32,
    pub scale: f32,
}

impl Gamma {
    /// The log density of `log value`, up to [`log_normaliser`](Self::log_normaliser).
    pub(super) fn log_density_of_log(self, log: f64) -> f64 {
        f64::from(self.shape) * log - log.exp() / f64::from(self.scale)
    }

    pub(super) fn log_normaliser(self) -> f64 {
        let shape = f64::from(self.shape);
        libm::lgamma(shape) + shape * f64::from(self.scale).ln()
    }

    pub fn sample(self, generator: &mut Generator) -> f32 {
        generator.sample(rand_distr::Gamma::new(self.shape, self.scale).expect("both are positive"))
    }
}

/// One covariance `C_k = U_kᵀ U_k`.
#[derive(Clone, Debug)]
pub struct Component {
    pub covariance: Symmetric,
    /// `U_kᵀ`.
    pub factor: Cholesky,
}

impl Component {
    pub fn new(covariance: Symmetric) -> Self {
        Self { factor: covariance.cholesky(), covariance }
    }

    pub fn from_factor(factor: Cholesky) -> Self {
        Self { covariance: Symmetric::new(&factor.covariance()), factor }
    }
}

/// A Component Scale Mixture. With one component it is a Gaussian scale mixture. Clones share memory.
#[derive(Clone, Debug)]
pub struct Model {
    pub filters: Arc<Filters>,
    pub components: Arc<[Component]>,
    /// The prior of each `g_k`.
    pub strength: Gamma,
    /// The prior of `z`.
    pub contrast: Gamma,
}

impl Model {
    /// Under these priors `z` has mean 1, and `Σ g_k` is Gamma(10, 0.1) however many components there are.
    pub fn new(filters: Arc<Filters>, components: Vec<Component>) -> Self {
        let strength = Gamma { shape: 10.0 / components.len() as f32, scale: 0.1 };
        Self { filters, components: components.into(), strength, contrast: Gamma { shape: 2.0, scale: 0.5 } }
    }

    pub fn cell_count(&self) -> usize {
        self.filters.count()
    }

    /// The geometry of one cell, for filters of 24 x 24 pixels.
    pub fn cell(&self, index: usize) -> Result<Cell, CsmError> {
        let filter = self.filters.pixels.iter_rows().nth(index);
        filter.map(Cell::of).ok_or(CsmError::NoSuchCell { found: index, last: self.cell_count() - 1 })
    }

    /// The priors of `g_1` to `g_K`, then that of `z`.
    pub(super) fn priors(&self) -> impl Iterator<Item = Gamma> {
        std::iter::repeat_n(self.strength, self.components.len()).chain([self.contrast])
    }

    /// `base + Σ weights_k C_k`.
    pub(super) fn mix_onto(&self, mut base: Symmetric, weights: &[f32]) -> Symmetric {
        base.add_weighted(weights, self.components.iter().map(|component| &component.covariance));
        base
    }

    /// `C_v = Σ g_k C_k`.
    pub fn covariance(&self, g: &[f32]) -> Symmetric {
        self.mix_onto(Symmetric::zeros(self.cell_count()), g)
    }

    /// A draw from `p(v | g)`, as a sum of one draw from each component.
    pub fn sample_cells(&self, g: &[f32], generator: &mut Generator) -> Vec<f32> {
        let mut v = vec![0.0; self.cell_count()];
        for (component, g) in self.components.iter().zip(g) {
            add_scaled(&mut v, g.sqrt(), &gaussian(&component.factor, generator));
        }
        v
    }

    /// Adds the model's pixel noise to a picture.
    pub fn add_noise(&self, picture: &mut [f32], generator: &mut Generator) {
        let deviation = self.filters.noise_variance.sqrt();
        picture.iter_mut().for_each(|pixel| *pixel += deviation * normal(generator));
    }

    /// The mean over pairs of components of one minus their cosine: 0 if all are alike, and at most 1.
    pub fn component_distance(&self) -> f32 {
        let all: Vec<_> = self.components.iter().map(|component| &component.covariance).collect();
        let norms: Vec<f32> = all.iter().map(|covariance| covariance.inner(covariance).sqrt()).collect();
        let pairs = (0..all.len()).flat_map(|k| (0..k).map(move |l| (k, l)));
        let distances = pairs.clone().map(|(k, l)| 1.0 - all[k].inner(all[l]) / (norms[k] * norms[l]));
        distances.sum::<f32>() / pairs.count().max(1) as f32
    }
}

/// A draw from the zero-mean Gaussian whose covariance has this factor.
pub(super) fn gaussian(factor: &Cholesky, generator: &mut Generator) -> Vec<f32> {
    let mut draw: Vec<f32> = (0..factor.size()).map(|_| normal(generator)).collect();
    factor.colour(&mut draw);
    draw
}
