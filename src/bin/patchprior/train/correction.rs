//! `patchprior train correction`: the network that ends the denoiser's best quality.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use patchprior::denoise::Speciality;
use patchprior::training::CorrectionTask;

use super::network::{self, read_model};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    network: network::Options,
    /// The photo prior whose errors it learns [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    prior: Option<PathBuf>,
    /// The noise estimator whose errors it learns [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    estimator: Option<PathBuf>,
    /// Updates of the network, each on twelve crops
    #[arg(long, default_value_t = 30_000)]
    steps: usize,
    /// The pictures that it is for
    #[arg(long = "for", value_name = "PICTURES", default_value = "general")]
    speciality: Speciality,
}

pub fn run(Options { network, prior, estimator, steps, speciality }: Options) -> Result<()> {
    let [prior, estimator] = [prior, estimator].map(|path| path.as_deref().map(read_model).transpose());
    network.train(CorrectionTask::new(prior?, estimator?, speciality)?, steps)
}
