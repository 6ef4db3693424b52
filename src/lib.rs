//! Statistical models of natural image patches, and a photo denoiser built on them.

#[cfg(feature = "engine")]
pub mod csm;
#[cfg(feature = "engine")]
pub mod denoise;
mod image;
#[cfg(feature = "engine")]
pub mod linalg;
#[cfg(feature = "engine")]
pub mod model_file;
#[cfg(feature = "engine")]
pub mod parallel;
#[cfg(feature = "engine")]
pub mod patches;
#[cfg(feature = "photo")]
pub mod photo;
#[cfg(feature = "engine")]
pub mod priors;
#[cfg(feature = "engine")]
pub mod random;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use crate::image::{Image, Rect};
