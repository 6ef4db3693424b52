//! `patchprior train correction`: the last pass of the denoiser's best quality.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};
use patchprior::denoise::Denoiser;
use patchprior::denoise::train::CorrectionTraining;

use super::photos::Photos;
use crate::images::{self, Channels};
use crate::progress;

const LEAST_SIDE: usize = CorrectionTraining::LEAST_SIDE;
const HELD_OUT: usize = 40;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    photos: Photos,
    /// A folder of other clean photos, on which to report the gain
    #[arg(long, value_name = "FOLDER")]
    validation: Option<PathBuf>,
    /// Noisy photos to simulate, in hundreds. Each hundred takes 110 MB
    #[arg(long, default_value_t = 30, value_parser = value_parser!(u16).range(1..))]
    hundreds: u16,
    /// Updates of the network
    #[arg(long, default_value_t = 24_000)]
    steps: usize,
}

pub fn run(Options { photos, validation, hundreds, steps }: Options) -> Result<()> {
    let ((clean, pairs), common) = (photos.load(LEAST_SIDE)?, &photos.common);
    let denoiser = Denoiser::bundled();
    let mut training = CorrectionTraining::new(&denoiser, common.seed);
    if let Some(folder) = &validation {
        training.hold_out(&images::load_folder(folder, Channels::Colour, LEAST_SIDE)?, HELD_OUT);
    }
    for _ in progress::bar("Simulating", hundreds.into()).wrap_iter(0..hundreds) {
        training.simulate(&clean, &pairs, 100);
    }
    let bar = progress::bar("Fitting", steps);
    for step in bar.wrap_iter(1..=steps) {
        training.step((step as f32 - 0.5) / steps as f32);
        if validation.is_some() && (step.is_multiple_of(steps.div_ceil(10)) || step == steps) {
            let gains =
                training.held_out_gains().into_iter().map(|(kind, gain)| format!("{gain:+.3} on {kind}"));
            progress::log(&bar, &format!("Step {step}, in dB: {}", gains.collect::<Vec<_>>().join(", ")));
        }
    }
    common.save(&training.to_file(&common.provenance()))
}
