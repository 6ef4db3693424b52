//! The Component Scale Mixture of Bányai and Orbán (Cosyne 2015), a model of V1 with a layer above it.
//!
//! ```text
//! g_k ~ Gamma    z ~ Gamma    v ~ N(0, Σ g_k C_k)    x ~ N(z A v, σ I)
//! ```
//!
//! A stimulus `x` is a contrast `z` times a sum of filters `A` with weights `v`, the cells' membrane
//! potentials. The strengths `g` mix the components `C_k` into the covariance that the cells expect.
//! `σ` is a variance, as in the paper. Its components are *broad*, of full rank; a model may also have many
//! [`Thin`] ones, which learn contours.
//!
//! ```
//! use patchprior::csm::{Chain, Csm, Method, Pattern, Stimulus};
//!
//! let csm = Csm::from_bytes(&std::fs::read("www/models/csm.safetensors")?)?;
//! let grating = Stimulus { pattern: Pattern::Grating, orientation: 30.0, contrast: 1.0 };
//! let mut chain = Chain::new(&csm.model, &grating.render(&csm)?, Method::Gibbs, 1)?;
//! let state = chain.sweep();
//! assert_eq!((state.v.len(), state.g.len()), (256, 10));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cells;
mod diagonal;
mod error;
mod evidence;
pub mod experiments;
mod filters;
mod laplace;
pub mod learning;
mod likelihood;
mod model;
mod posterior;
mod sampling;
mod stimuli;
mod thin;
#[cfg(test)]
mod toy;
mod trained;
mod whitener;

pub use cells::Cell;
pub use error::CsmError;
pub use evidence::Observation;
pub use filters::Filters;
pub use likelihood::log_likelihood;
use model::Component;
pub use model::{Gamma, Model, add_noise};
pub use sampling::{
    Chain, Conditional, Expectation, Method, Options, Start, State, Variable, effective_sample_size,
};
pub use stimuli::{Pattern, Stimulus, contrast};
pub use thin::Thin;
pub use trained::{Advantage, Csm, History};
pub use whitener::Whitener;

/// The side of a stimulus, in pixels.
pub const SIDE: usize = 24;
/// The number of pixels in a stimulus.
pub const PIXELS: usize = SIDE * SIDE;
