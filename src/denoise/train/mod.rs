//! Learning the denoiser's two models: the photo prior and the noise estimator.

mod camera;
mod chroma;
mod estimator;
mod jpeg;
mod luma;
mod prior;
mod regression;
mod scene;

pub use estimator::{EstimatorTraining, Pair};
pub use prior::PriorTraining;
