//! How a chain is set up, and where it has got to.

use std::fmt;

use serde::Deserialize;

use crate::csm::Model;
use crate::random::Generator;

/// The strongest stimulus takes a state to about 1e7, and the samplers square its values in `f32`.
const LARGEST_VALUE: f32 = 1e9;

/// How a chain moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// The paper's sampler. A step draws one variable from its conditional: `v`, each `g_k`, then `z`.
    /// With thin components, one step draws every `g_k` in turn.
    #[default]
    Gibbs,
    /// A step moves `g` and `z` together with `v` integrated out, then draws `v`. It mixes far faster.
    /// With thin components it moves them by slice sampling, and not by Hamiltonian dynamics.
    Hmc,
}

/// Where a chain's first state comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Start {
    /// Nearly a draw of the posterior, so that the chain needs little burn-in.
    #[default]
    Posterior,
    /// A draw of the prior, which knows nothing of the stimulus.
    Prior,
}

/// How a chain is set up.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How it moves.
    pub method: Method,
    /// One seed always gives the same chain.
    pub seed: u64,
    /// Where its first state comes from.
    pub start: Start,
    /// Components, from 0, and the strengths that they are held at.
    pub clamps: Vec<(usize, f32)>,
}

/// What one step draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    /// The cells.
    V,
    /// One strength. It is counted from 0, and displayed from 1 as in the paper.
    G(usize),
    /// Every `g_k`.
    Strengths,
    /// The contrast.
    Z,
    /// Every variable.
    All,
}

impl fmt::Display for Variable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::V => write!(formatter, "v"),
            Self::G(k) => write!(formatter, "g{}", k + 1),
            Self::Strengths => write!(formatter, "g"),
            Self::Z => write!(formatter, "z"),
            Self::All => write!(formatter, "all"),
        }
    }
}

/// The value of every hidden variable. With the seed and the stimulus, it decides all later states.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct State {
    /// The cells' membrane potentials.
    pub v: Vec<f32>,
    /// The components' strengths.
    pub g: Vec<f32>,
    /// The contrast.
    pub z: f32,
    /// The steps taken so far.
    pub steps: u32,
}

impl State {
    /// A first state with these strengths, whose cells and contrast are drawn from the prior.
    pub(in crate::csm) fn from_prior(model: &Model, g: Vec<f32>, generator: &mut Generator) -> Self {
        let v = model.sample_cells(&g, generator);
        Self { v, g, z: model.contrast.sample(generator), steps: 0 }
    }

    /// Whether the strengths and the contrast are positive, and no product of the values overflows.
    pub(super) fn is_in_range(&self) -> bool {
        let scales = || self.g.iter().chain([&self.z]);
        scales().all(|&scale| scale > 0.0)
            && scales().chain(&self.v).all(|value| value.abs() <= LARGEST_VALUE)
    }
}
