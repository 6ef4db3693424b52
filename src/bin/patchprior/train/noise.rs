//! `patchprior train noise`: the estimator that finds a photo's noise.

use anyhow::Result;
use clap::Args;
use patchprior::denoise::train::EstimatorTraining;

use super::photos::Photos;
use crate::progress;

/// The photos that are simulated between two moves of the progress bar.
const ROUND: usize = 100;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    photos: Photos,
    /// Noisy photos to simulate, in hundreds
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u16).range(1..))]
    hundreds: u16,
    /// Updates of the network
    #[arg(long, default_value_t = 80_000)]
    steps: usize,
}

pub fn run(Options { photos, hundreds, steps }: Options) -> Result<()> {
    let ((clean, pairs), common) = (photos.load(EstimatorTraining::LEAST_SIDE)?, &photos.common);
    let mut training = EstimatorTraining::new(&clean, &pairs, common.seed);
    for _ in progress::bar("Simulating", hundreds.into()).wrap_iter(0..hundreds) {
        training.simulate(ROUND);
    }
    for step in progress::bar("Fitting", steps).wrap_iter(0..steps) {
        training.step(step as f32 / steps as f32);
    }
    common.save(&training.estimator().to_file(&common.provenance()))
}
