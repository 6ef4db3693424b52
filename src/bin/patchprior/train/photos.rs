//! What the denoiser's networks train on: clean photos, and real shots with their truth.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use patchprior::Image;
use patchprior::denoise::train::Pair;

use super::Common;
use crate::images::{self, Channels};

#[derive(Args)]
pub struct Photos {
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
}

impl Photos {
    pub fn load(&self, least_side: usize) -> Result<(Vec<Image>, Vec<Pair>)> {
        self.common.check_output()?;
        let mut clean = Vec::new();
        for folder in [&self.common.images].into_iter().chain(&self.also) {
            clean.extend(images::load_folder(folder, Channels::Colour, least_side)?);
        }
        let pairs = self.pairs.as_ref().map(|folder| load_pairs(folder, &self.camera, least_side));
        Ok((clean, pairs.transpose()?.unwrap_or_default()))
    }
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
