//! The prior over brightness patches, and the filter that it implies.

mod filter;
mod level;
mod mixture;

pub use filter::{Search, filter};
pub use level::Level;
pub use mixture::{Family, LumaMixture};
#[cfg(not(target_arch = "wasm32"))]
pub use {filter::PatchFilter, mixture::mirror};
