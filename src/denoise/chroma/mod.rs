//! The prior over colour patches given their brightness, and the filter that it implies.

mod filter;
mod mixture;

#[cfg(not(target_arch = "wasm32"))]
pub use filter::Guide;
pub use filter::filter;
pub use mixture::{COMPONENTS, Component, Level};
