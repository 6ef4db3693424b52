//! `patchprior train`: one module for each family of models, and the options that they share.

mod correction;
mod csm;
mod gmm;
mod grey;
mod network;
mod noise;
mod photo;
mod prior;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use clap::{Args, Subcommand};
use patchprior::model_file::{ModelFile, Provenance};
use patchprior::priors::Kind;

use crate::output;

#[derive(Subcommand)]
pub enum Model {
    /// A Gaussian mixture over grey patches, by mini-batch EM
    Gmm(gmm::Options),
    /// Independent Gaussian pixels
    White(prior::Options),
    /// Principal components with Gaussian marginals
    PcaGaussian(prior::Options),
    /// Principal components with Laplace marginals
    PcaLaplace(prior::Options),
    /// Independent component analysis
    Ica(prior::Options),
    /// Twice-overcomplete sparse coding
    SparseCoding(prior::Options),
    /// A Gaussian scale mixture with 16 scales
    Gsm(prior::Options),
    /// A mixture of 5 Gaussian scale mixtures with 8 scales each
    Mogsm(prior::Options),
    /// Karklin and Lewicki's hierarchical model of covariance
    KarklinLewicki(prior::Options),
    /// The mini dead leaves model
    DeadLeaves(prior::Options),
    /// The colour prior with which photos are denoised
    Photo(photo::Options),
    /// The denoiser's noise estimator, from clean photos
    Noise(noise::Options),
    /// The last pass of the denoiser's best quality, from clean photos
    Correction(correction::Options),
    /// The Component Scale Mixture, from ordinary images or van Hateren's .iml and .imc files
    Csm(csm::Options),
}

pub fn run(model: Model) -> Result<()> {
    match model {
        Model::Gmm(options) => gmm::run(options),
        Model::White(options) => prior::run(Kind::White, options),
        Model::PcaGaussian(options) => prior::run(Kind::PcaGaussian, options),
        Model::PcaLaplace(options) => prior::run(Kind::PcaLaplace, options),
        Model::Ica(options) => prior::run(Kind::Ica, options),
        Model::SparseCoding(options) => prior::run(Kind::SparseCoding, options),
        Model::Gsm(options) => prior::run(Kind::Gsm, options),
        Model::Mogsm(options) => prior::run(Kind::Mogsm, options),
        Model::KarklinLewicki(options) => prior::run(Kind::KarklinLewicki, options),
        Model::DeadLeaves(options) => prior::run(Kind::DeadLeaves, options),
        Model::Photo(options) => photo::run(options),
        Model::Noise(options) => noise::run(options),
        Model::Correction(options) => correction::run(options),
        Model::Csm(options) => csm::run(options),
    }
}

/// The parser of a whole number in this range.
fn within(range: RangeInclusive<usize>) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(*range.start() as u64..=*range.end() as u64)
}

/// The options of every kind of training.
#[derive(Args)]
pub struct Common {
    /// The folder of training images
    pub images: PathBuf,
    /// The model file to write
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Replace the model file if it exists
    #[arg(long)]
    pub overwrite: bool,
    /// The same seed, images and options give the same model
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// A description of the images, to record in the model [default: their folder]
    #[arg(long, value_name = "TEXT")]
    pub data: Option<String>,
    /// The terms of use of the images, to record in the model
    #[arg(long, value_name = "TEXT", default_value = "Not stated")]
    pub terms: String,
}

impl Common {
    /// The images, and those in further folders.
    fn colour_photos(&self, also: &[PathBuf], least_side: usize) -> Result<Vec<patchprior::Image>> {
        let mut photos = Vec::new();
        for folder in [&self.images].into_iter().chain(also) {
            photos.extend(crate::images::load_folder(folder, crate::images::Channels::Colour, least_side)?);
        }
        Ok(photos)
    }

    /// Call before training, so that a result is never lost for want of a place to put it.
    pub fn check_output(&self) -> Result<()> {
        output::check(&self.output, self.overwrite)
    }

    pub fn provenance(&self) -> Provenance {
        Provenance {
            data: self.data.clone().unwrap_or_else(|| self.images.display().to_string()),
            terms: self.terms.clone(),
            command: crate::command_line(),
            seed: self.seed,
        }
    }

    pub fn save(&self, model: &ModelFile) -> Result<()> {
        output::write(&self.output, &model.to_bytes(), self.overwrite)?;
        eprintln!("Wrote {}", self.output.display());
        Ok(())
    }
}
