//! Describing a photo's noise, and estimating it blind.

pub mod clipping;
mod drawing;
pub mod estimator;
pub mod features;
mod model;
pub mod network;
pub mod samples;
pub mod spectrum;
mod white;

pub use estimator::NoiseEstimator;
pub use model::NoiseModel;
