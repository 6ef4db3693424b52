//! `patchprior train noise`: the estimator that finds a photo's noise.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use patchprior::denoise::train::{EstimatorTraining, Pair};

use super::Common;
use crate::images::{self, Channels};
use crate::progress;

/// The photos that are simulated between two moves of the progress bar.
const ROUND: usize = 100;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    common: Common,
    /// Another folder of clean photos; may be repeated
    #[arg(long, value_name = "FOLDER")]
    also: Vec<PathBuf>,
    /// A folder of real shots named `<scene>_real.<type>`, each beside the `<scene>_mean.<type>` of many
    #[arg(long, value_name = "FOLDER")]
    pairs: Option<PathBuf>,
    /// Use only the pairs whose names start with this
    #[arg(long, value_name = "TEXT", default_value = "")]
    camera: String,
    /// Noisy photos to simulate, in hundreds
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u16).range(1..))]
    hundreds: u16,
    /// Updates of the network
    #[arg(long, default_value_t = 80_000)]
    steps: usize,
}

pub fn run(Options { common, also, pairs, camera, hundreds, steps }: Options) -> Result<()> {
    common.check_output()?;
    let mut clean = Vec::new();
    for folder in [&common.images].into_iter().chain(&also) {
        clean.extend(images::load_folder(folder, Channels::Colour, EstimatorTraining::LEAST_SIDE)?);
    }
    let pairs = pairs.map(|folder| load_pairs(&folder, &camera)).transpose()?.unwrap_or_default();

    let mut training = EstimatorTraining::new(&clean, &pairs, common.seed);
    for _ in progress::bar("Simulating", hundreds.into()).wrap_iter(0..hundreds) {
        training.simulate(ROUND);
    }
    for step in progress::bar("Fitting", steps).wrap_iter(0..steps) {
        training.step(step as f32 / steps as f32);
    }
    common.save(&training.estimator().to_file(&common.provenance()))
}

fn load_pairs(folder: &Path, camera: &str) -> Result<Vec<Pair>> {
    let mut pairs = Vec::new();
    for path in images::files(folder)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with(camera) && name.contains("_real.") {
            let shot = images::load(&path, Channels::Colour)?;
            let mean =
                images::load(&path.with_file_name(name.replace("_real.", "_mean.")), Channels::Colour)?;
            ensure!(shot.bounds() == mean.bounds(), "{} and its mean differ in size", path.display());
            pairs.push(Pair { shot, mean });
        }
    }
    ensure!(!pairs.is_empty(), "{} holds no file named {camera}*_real.*", folder.display());
    Ok(pairs)
}
