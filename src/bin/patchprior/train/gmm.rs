//! `patchprior train gmm`: mini-batch EM, with checkpoints.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Args;
use patchprior::model_file::ModelFile;
use patchprior::priors::{MiniBatchEm, Model, REGULARISER, Source, bits_per_pixel};

use super::grey::{Data, Grey};
use crate::{output, progress};

const CHECKPOINT_KIND: &str = "gmm-checkpoint";
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(30);
/// The most values in a batch and the covariances together. Training holds several copies of each.
const MOST_FLOATS: f64 = 2.5e8;
const HELD_OUT_PATCHES: usize = 10_000;
/// How many times the held-out score is printed during a run.
const REPORTS: usize = 20;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    grey: Grey,
    /// The number of Gaussians
    #[arg(long, default_value = "200", value_name = "COUNT")]
    components: NonZeroUsize,
    /// The number of mini-batches
    #[arg(long, default_value = "4000", value_name = "COUNT")]
    steps: NonZeroUsize,
    /// The number of patches in a mini-batch
    #[arg(long, default_value = "20000", value_name = "COUNT")]
    batch: NonZeroUsize,
    /// Go on from FILE.checkpoint, which is kept beside the model file until training ends
    #[arg(long)]
    resume: bool,
}

pub fn run(options: Options) -> Result<()> {
    let Options { grey, components, steps, batch, resume } = options;
    let [components, steps, batch] = [components, steps, batch].map(NonZeroUsize::get);
    ensure!(
        components <= batch,
        "A batch of {batch} is too small for {components} components. Raise --batch"
    );
    let pixels = (grey.side as f64).powi(2);
    let floats = (batch as f64 + components as f64 * pixels) * pixels;
    ensure!(
        floats < MOST_FLOATS,
        "This would take over 4 GB of memory. Lower --batch, --components or --side"
    );
    let path = grey.common.output.with_added_extension("checkpoint");
    ensure!(
        resume || grey.common.overwrite || !path.exists(),
        "{} holds an unfinished run. Add --resume to go on with it, or --overwrite to start again",
        path.display()
    );
    let Data { images, held_out } = grey.load(HELD_OUT_PATCHES)?;
    let seed = grey.common.seed;
    let mut source = Source::new(&images, grey.side, seed);
    let basis = source.basis().clone();
    let mut draw = |step, count| {
        source.seek(step);
        source.draw(count)
    };
    let settings = format!(
        "--side {} --components {components} --batch {batch} --seed {seed} and {} images",
        grey.side,
        images.len()
    );
    let mut em = match resume {
        true => load_checkpoint(&path, &settings)?,
        false => MiniBatchEm::new(&draw(0, 4 * batch), components, REGULARISER),
    };

    let bar = progress::bar("Training", steps);
    bar.set_position(em.steps() as u64);
    bar.reset_eta();
    let mut saved = Instant::now();
    while em.steps() < steps {
        let nats = em.step(&draw(em.steps() + 1, batch));
        bar.set_message(format!("{:.3} bits/pixel on the batch", bits_per_pixel(nats, basis.dimension())));
        bar.inc(1);
        if em.steps().is_multiple_of(steps.div_ceil(REPORTS)) || em.steps() == steps {
            let score = held_out.describe(|patches| em.mixture().log_density(patches));
            progress::log(&bar, &format!("Step {} of {steps}: {score}", em.steps()));
        }
        if saved.elapsed() > CHECKPOINT_INTERVAL || em.steps() == 1 {
            let mut checkpoint = ModelFile::new(CHECKPOINT_KIND, &grey.common.provenance());
            checkpoint.set("settings", &settings);
            em.store(&mut checkpoint);
            output::write(&path, &checkpoint.to_bytes(), true)?;
            saved = Instant::now();
        }
    }
    drop(bar);
    let model = Model::from_mixture(basis, em.mixture().clone().sorted_by_weight());
    grey.save(&model, em.steps())?;
    Ok(std::fs::remove_file(path)?)
}

fn load_checkpoint(path: &Path, settings: &str) -> Result<MiniBatchEm> {
    let load = || {
        let file = ModelFile::from_bytes(&std::fs::read(path)?)?;
        file.expect_kind(CHECKPOINT_KIND)?;
        let original: String = file.get("settings")?;
        ensure!(original == settings, "it was trained with {original}, not {settings}");
        Ok(MiniBatchEm::load(&file)?)
    };
    load().with_context(|| format!("Cannot resume from {}", path.display()))
}
