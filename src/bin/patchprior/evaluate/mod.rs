//! `patchprior evaluate`: the paper's experiments, as a table and as JSON.

mod comparison;
mod experiments;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use patchprior::Image;
use patchprior::priors::Annealing;
use patchprior::priors::evaluation::TestSet;
use serde_json::json;

use crate::images::{self, Channels};
use crate::{bundled, output};

#[derive(Args)]
pub struct Options {
    /// The folder of test images
    images: PathBuf,
    /// Bundled priors, such as gmm-8, or model files [default: every bundled prior]
    models: Vec<String>,
    /// Also write the results to this JSON file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    overwrite: bool,
    /// The number of patches to draw, before the flat ones are dropped
    #[arg(long, default_value_t = 1000, value_name = "COUNT", value_parser = value_parser!(u32).range(2..=1_000_000))]
    patches: u32,
    /// The standard deviation of the noise to remove, on the 0-255 scale
    #[arg(long, default_value_t = 25.0)]
    sigma: f32,
    /// Chooses the patches, the noise and the particles
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The number of intermediate distributions, where a likelihood is estimated by HAIS
    #[arg(long, default_value_t = 1000, value_name = "COUNT", value_parser = value_parser!(u32).range(1..))]
    steps: u32,
    /// The number of HAIS particles for each patch
    #[arg(long, default_value_t = 2, value_name = "COUNT", value_parser = value_parser!(u16).range(1..))]
    particles: u16,
    /// Add the paper's other experiments to the JSON, training mixtures of 1 to 200 components on this folder
    #[arg(long, value_name = "FOLDER", requires = "output")]
    training: Option<PathBuf>,
}

/// What every experiment shares.
struct Protocol {
    images: Vec<Image>,
    patches: usize,
    sigma: f32,
    annealing: Annealing,
}

impl Protocol {
    fn test_set(&self, side: usize, patches: usize) -> Result<TestSet> {
        let test = TestSet::draw(&self.images, side, patches, self.sigma, self.annealing.seed);
        ensure!(test.clean.rows() > 0, "Every {side}x{side} test patch is flat. Use images with more detail");
        Ok(test)
    }
}

pub fn run(options: Options) -> Result<()> {
    ensure!(options.sigma > 0.0 && options.sigma <= 255.0, "--sigma must be above 0 and at most 255");
    if let Some(path) = &options.output {
        output::check(path, options.overwrite)?;
    }
    let mut names: Vec<_> = options.models.iter().map(String::as_str).collect();
    if names.is_empty() {
        names = bundled::names();
    }
    let mut models =
        names.into_iter().map(|name| Ok((name, bundled::model(name)?))).collect::<Result<Vec<_>>>()?;
    models.sort_by_key(|(_, model)| model.side());
    let sides = models.iter().map(|(_, model)| model.side());
    let largest =
        sides.chain(options.training.as_ref().map(|_| experiments::LARGEST_SIDE)).fold(0, usize::max);
    let load = |folder| images::load_folder(folder, Channels::Grey, largest);
    let training = options.training.as_deref().map(load).transpose()?;
    let protocol = Protocol {
        images: load(&options.images)?,
        patches: options.patches as usize,
        sigma: options.sigma,
        annealing: Annealing {
            steps: options.steps as usize,
            particles: options.particles.into(),
            seed: options.seed,
        },
    };

    let comparison =
        models.chunk_by(|a, b| a.1.side() == b.1.side()).map(|models| comparison::run(&protocol, models));
    let mut results = json!({
        "command": crate::command_line(),
        "seed": options.seed,
        "sigma": options.sigma,
        "comparison": comparison.collect::<Result<Vec<_>>>()?,
    });
    if let Some(training) = training {
        results["largeSample"] = experiments::large_sample(&protocol)?;
        results["validation"] = experiments::validation(&protocol)?;
        results["convergence"] = experiments::convergence(&protocol)?;
        results["components"] = experiments::components(&protocol, &training)?;
    }
    if let Some(path) = &options.output {
        round(&mut results);
        output::write(path, format!("{results:#}\n").as_bytes(), options.overwrite)?;
        eprintln!("Wrote {}", path.display());
    }
    Ok(())
}

/// Keeps five decimals, which is more than any standard error here supports.
fn round(value: &mut serde_json::Value) {
    match value {
        serde_json::Value::Array(values) => values.iter_mut().for_each(round),
        serde_json::Value::Object(fields) => fields.values_mut().for_each(round),
        _ if value.is_f64() => *value = json!(value.as_f64().map(|number| (number * 1e5).round() / 1e5)),
        _ => {}
    }
}
