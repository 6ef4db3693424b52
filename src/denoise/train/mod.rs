//! Learning the denoiser's models: the photo prior, the noise estimator and the correction.

mod camera;
mod chroma;
mod correction;
mod estimator;
mod jpeg;
mod luma;
mod pair;
mod prior;
mod regression;
mod scene;

pub use correction::CorrectionTraining;
pub use estimator::EstimatorTraining;
pub use pair::Pair;
pub use prior::PriorTraining;
