//! What the training of the denoiser's two networks shares: its photos, and its loop.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use patchprior::model_file::ModelFile;
use patchprior::training::{NetworkTraining, Pair, Simulator, Task};

use super::Common;
use crate::images::{self, Channels};
use crate::{output, progress};

/// A run reports its scores and writes a checkpoint after every so many steps.
const REPORT_STEPS: usize = 2000;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    pub common: Common,
    /// Another folder of clean photos; may be repeated
    #[arg(long, value_name = "FOLDER")]
    also: Vec<PathBuf>,
    /// A folder of real shots named `<scene>_real.<type>`, each beside the `<scene>_mean.<type>` of many
    #[arg(long, value_name = "FOLDER")]
    pairs: Option<PathBuf>,
    /// Use only the pairs whose names start with this
    #[arg(long, value_name = "TEXT", default_value = "")]
    camera: String,
    /// A folder of other clean photos, on which the network is scored as it learns [default: the training photos]
    #[arg(long, value_name = "FOLDER")]
    held_out: Option<PathBuf>,
    /// Start from the weights of this model, or go on from this checkpoint to exactly the result of an unbroken run
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
}

impl Options {
    pub fn train<T: Task>(&self, task: T, steps: usize) -> Result<()> {
        self.common.check_output()?;
        let pairs = self.pairs.as_ref().map(|folder| load_pairs(folder, &self.camera, Simulator::LEAST_SIDE));
        let pairs = pairs.transpose()?.unwrap_or_default();
        let simulator =
            Simulator::new(&self.common.colour_photos(&self.also, Simulator::LEAST_SIDE)?, &pairs);
        let kinds = task.kinds();
        let mut training = NetworkTraining::new(task, &simulator, self.common.seed);
        if let Some(path) = &self.from {
            training
                .resume(&read_model(path)?)
                .with_context(|| format!("Cannot go on from {}", path.display()))?;
        }
        let held_out = match &self.held_out {
            Some(folder) => {
                let photos = images::load_folder(folder, Channels::Colour, Simulator::LEAST_SIDE)?;
                training.hold_out(&Simulator::new(&photos, &pairs))
            }
            None => training.hold_out(&simulator),
        };

        let provenance = self.common.provenance();
        let checkpoint = self.common.output.with_added_extension("checkpoint");
        let bar = progress::bar("Fitting", steps.saturating_sub(training.steps_done()));
        let mut losses = Vec::new();
        for step in bar.wrap_iter(training.steps_done() + 1..=steps) {
            losses.push(training.step(steps));
            if step.is_multiple_of(REPORT_STEPS) || step == steps {
                let loss = losses.iter().sum::<f32>() / losses.len() as f32;
                let scores = kinds.iter().zip(training.score(&held_out));
                let scores: Vec<_> = scores.map(|(kind, score)| format!("{kind} {score:.3}")).collect();
                progress::log(
                    &bar,
                    &format!("Step {step}: a loss of {loss:.3} dB. Held out: {}", scores.join(", ")),
                );
                output::write(&checkpoint, &training.checkpoint(&provenance).to_bytes(), true)?;
                losses.clear();
            }
        }
        self.common.save(&training.to_file(&provenance))?;
        fs::remove_file(checkpoint).ok();
        Ok(())
    }
}

pub fn read_model(path: &Path) -> Result<ModelFile> {
    let read = || anyhow::Ok(ModelFile::from_bytes(&fs::read(path)?)?);
    read().with_context(|| format!("Cannot use the model {}", path.display()))
}

fn load_pairs(folder: &Path, camera: &str, least_side: usize) -> Result<Vec<Pair>> {
    let mut pairs = Vec::new();
    for path in images::files(folder)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with(camera) && name.contains("_real.") {
            let shot = images::load(&path, Channels::Colour)?;
            let mean =
                images::load(&path.with_file_name(name.replace("_real.", "_mean.")), Channels::Colour)?;
            ensure!(shot.bounds() == mean.bounds(), "{} and its mean differ in size", path.display());
            ensure!(
                shot.width.min(shot.height) >= least_side,
                "{} is under {least_side} pixels wide or high",
                path.display()
            );
            pairs.push(Pair { shot, mean });
        }
    }
    ensure!(!pairs.is_empty(), "{} holds no file named {camera}*_real.*", folder.display());
    Ok(pairs)
}
