//! The parameters of a Component Scale Mixture, and draws from it.

use std::sync::Arc;

use rand::RngExt;

use super::{Cell, CsmError, Filters, Thin};
use crate::linalg::{Cholesky, Matrix, Symmetric, add_scaled, dot};
use crate::random::{Generator, normal};

/// A sparse prior draws strengths that are too small for `f32`. They are raised to this, which is still as good as off.
pub(super) const WEAKEST: f32 = 1e-20;
/// The prior of a broad component's strength, where thin ones do most of the explaining.
pub(super) const BACKGROUND: Gamma = Gamma { shape: 2.0, scale: 0.125 };

/// The prior of a strength `g_k` or of the contrast `z`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gamma {
    /// Below 1, most draws are near zero.
    pub shape: f32,
    /// The mean divided by the shape.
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

    /// The shape times the scale.
    pub fn mean(self) -> f32 {
        self.shape * self.scale
    }

    /// One draw.
    pub fn sample(self, generator: &mut Generator) -> f32 {
        let gamma = rand_distr::Gamma::new(self.shape, self.scale).expect("both are positive");
        generator.sample::<f32, _>(gamma).max(WEAKEST)
    }
}

/// One covariance `C_k = U_kᵀ U_k` of full rank.
#[derive(Clone, Debug)]
pub(super) struct Component {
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
    /// `A` and `σ`.
    pub filters: Arc<Filters>,
    /// The broad components, whose strengths come first in `g`.
    pub(super) components: Arc<[Component]>,
    /// The prior of each broad component's strength.
    pub strength: Gamma,
    /// The components of low rank, whose strengths follow in `g`.
    pub thin: Option<Arc<Thin>>,
    /// The prior of `z`.
    pub contrast: Gamma,
}

impl Model {
    /// Under these priors `z` has mean 1, and `Σ g_k` is Gamma(10, 0.1) however many components there are.
    pub(super) fn new(filters: Arc<Filters>, components: Vec<Component>) -> Self {
        let strength = Gamma { shape: 10.0 / components.len() as f32, scale: 0.1 };
        let contrast = Gamma { shape: 2.0, scale: 0.5 };
        Self { filters, components: components.into(), strength, thin: None, contrast }
    }

    /// The same model with these thin components. If there are any, the broad ones take the prior of a background.
    pub(super) fn with_thin(self, thin: Option<Thin>) -> Self {
        let strength = if thin.is_some() { BACKGROUND } else { self.strength };
        Self { strength, thin: thin.map(Arc::new), ..self }
    }

    /// The length of `g`.
    pub fn component_count(&self) -> usize {
        self.components.len() + self.thin.as_ref().map_or(0, |thin| thin.count())
    }

    /// The covariance `C_k` of one component, broad or thin.
    pub fn component(&self, k: usize) -> Result<Matrix, CsmError> {
        Ok(self.packed_component(k)?.to_matrix())
    }

    pub(super) fn packed_component(&self, k: usize) -> Result<Symmetric, CsmError> {
        match (self.components.get(k), &self.thin) {
            (Some(broad), _) => Ok(broad.covariance.clone()),
            (None, Some(thin)) if k < self.component_count() => {
                let root = thin.root(k - self.components.len());
                Ok(Symmetric::new(&root.transposed().times(&root)))
            }
            _ => Err(CsmError::NoSuchComponent { found: k, last: self.component_count() - 1 }),
        }
    }

    /// The length of `v`.
    pub fn cell_count(&self) -> usize {
        self.filters.count()
    }

    /// The geometry of one cell, for filters of 24 x 24 pixels.
    pub fn cell(&self, index: usize) -> Result<Cell, CsmError> {
        let filter = self.filters.pixels.iter_rows().nth(index);
        filter.map(Cell::of).ok_or(CsmError::NoSuchCell { found: index, last: self.cell_count() - 1 })
    }

    /// The priors of `g_1` to `g_K`.
    pub(super) fn strength_priors(&self) -> impl Iterator<Item = Gamma> {
        let thin = self.thin.iter().flat_map(|thin| std::iter::repeat_n(thin.strength, thin.count()));
        std::iter::repeat_n(self.strength, self.components.len()).chain(thin)
    }

    /// The priors of `g_1` to `g_K`, and then that of `z`.
    pub(super) fn priors(&self) -> impl Iterator<Item = Gamma> {
        self.strength_priors().chain([self.contrast])
    }

    /// `C_v = Σ g_k C_k`.
    pub(super) fn covariance(&self, g: &[f32]) -> Symmetric {
        self.mix(g, self.thin.as_deref())
    }

    fn mix(&self, g: &[f32], thin: Option<&Thin>) -> Symmetric {
        let broad: Vec<_> = self.components.iter().map(|component| &component.covariance).collect();
        mix_onto(Symmetric::zeros(self.cell_count()), g, &broad, thin)
    }

    /// `C_v vector`, without forming the thin components' part of `C_v`.
    pub(super) fn covariance_times(&self, g: &[f32], vector: &[f32]) -> Vec<f32> {
        let mut product = self.mix(g, None).times(vector);
        if let Some(thin) = &self.thin {
            thin.add_product(&mut product, &g[self.components.len()..], vector);
        }
        product
    }

    /// `leftᵀ C_k right`, for each component.
    pub(super) fn bilinear_forms(&self, left: &[f32], right: &[f32]) -> Vec<f32> {
        let broad = self.components.iter().map(|component| dot(left, &component.covariance.times(right)));
        broad.chain(self.thin.iter().flat_map(|thin| thin.bilinear_forms(left, right))).collect()
    }

    /// A draw from `p(g)`.
    pub fn sample_strengths(&self, generator: &mut Generator) -> Vec<f32> {
        self.strength_priors().map(|prior| prior.sample(generator)).collect()
    }

    /// A draw from `p(v | g)`, as a sum of one draw from each component.
    pub fn sample_cells(&self, g: &[f32], generator: &mut Generator) -> Vec<f32> {
        let mut v = vec![0.0; self.cell_count()];
        for (component, g) in self.components.iter().zip(g) {
            add_scaled(&mut v, g.sqrt(), &gaussian(&component.factor, generator));
        }
        if let Some(thin) = &self.thin {
            thin.add_draw(&mut v, &g[self.components.len()..], generator);
        }
        v
    }

    /// The mean over pairs of components of one minus their cosine: 0 if all are alike, and at most 1.
    pub fn component_distance(&self) -> f32 {
        let all: Vec<_> = (0..self.component_count()).flat_map(|k| self.packed_component(k)).collect();
        let norms: Vec<f32> = all.iter().map(|covariance| covariance.inner(covariance).sqrt()).collect();
        let pairs = (0..all.len()).flat_map(|k| (0..k).map(move |l| (k, l)));
        let distances = pairs.clone().map(|(k, l)| 1.0 - all[k].inner(&all[l]) / (norms[k] * norms[l]));
        distances.sum::<f32>() / pairs.count().max(1) as f32
    }
}

/// `base + Σ weights_k C_k`, over the broad components and then any thin ones.
pub(super) fn mix_onto(
    mut base: Symmetric,
    weights: &[f32],
    broad: &[&Symmetric],
    thin: Option<&Thin>,
) -> Symmetric {
    base.add_weighted(weights, broad.iter().copied());
    if let Some(thin) = thin {
        base.add_scaled(1.0, &thin.mix(&weights[broad.len()..]));
    }
    base
}

/// Adds white noise of this variance to a picture.
pub fn add_noise(picture: &mut [f32], variance: f32, generator: &mut Generator) {
    picture.iter_mut().for_each(|pixel| *pixel += variance.sqrt() * normal(generator));
}

/// A draw from the zero-mean Gaussian whose covariance has this factor.
pub(super) fn gaussian(factor: &Cholesky, generator: &mut Generator) -> Vec<f32> {
    let mut draw: Vec<f32> = (0..factor.size()).map(|_| normal(generator)).collect();
    factor.colour(&mut draw);
    draw
}
