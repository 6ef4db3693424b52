//! The prior over colour patches given their brightness, and the filter that it implies.

mod filter;
mod mixture;

pub use filter::filter;
#[cfg(not(target_arch = "wasm32"))]
pub use filter::{Posterior, shading};
pub use mixture::{COMPONENTS, Component, Level};
