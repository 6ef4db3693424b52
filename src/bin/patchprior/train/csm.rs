//! `patchprior train csm`: the Component Scale Mixture, with its filters and its control.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use image::ImageFormat;
use indicatif::ProgressBar;
use patchprior::csm::learning::{self, Progress, Settings, ThinSettings};
use patchprior::csm::{Advantage, Cell, Csm, SIDE};
use patchprior::{Image, Rect};
use rayon::prelude::*;

use super::{Common, within};
use crate::images::{self, Channels};
use crate::{progress, van_hateren};

/// One scene in this many is held out, starting with the first.
const HELD_OUT_EVERY: usize = 6;
/// Cut from each side of every image: van Hateren's have two blank columns there.
const MARGIN: usize = 2;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    common: Common,
    /// The number of filters
    #[arg(long, default_value_t = Settings::default().cells, value_parser = within(1..=512))]
    cells: usize,
    /// The number of covariance components
    #[arg(long, default_value_t = Settings::default().components, value_parser = within(1..=32))]
    components: usize,
    /// Rounds of sparse coding
    #[arg(long, default_value_t = Settings::default().rounds, value_parser = within(1..=100_000))]
    rounds: usize,
    /// Steps of generalised EM
    #[arg(long, default_value_t = Settings::default().steps, value_parser = within(1..=100_000))]
    steps: usize,
    /// Patches in a step of EM. Sparse coding takes 16 times as many, and the final test 4 times
    #[arg(long, default_value_t = Settings::default().batch, value_parser = within(8..=1024))]
    batch: usize,
    /// Go on to learn this many thin components and one broad one, and save those in place of the first model's
    #[arg(long, value_name = "COUNT", value_parser = within(1..=1024))]
    thin: Option<usize>,
    /// The rank of each thin component
    #[arg(long, default_value_t = 4, requires = "thin", value_parser = within(1..=16))]
    rank: usize,
    /// Take the whitening, the filters and the control from this model, in place of learning a first one
    #[arg(long, value_name = "FILE", requires = "thin", conflicts_with_all = ["cells", "components"])]
    from: Option<PathBuf>,
}

pub fn run(options: Options) -> Result<()> {
    let Options { common, cells, components, rounds, steps, batch, thin, rank, from } = options;
    common.check_output()?;
    let base = from.as_deref().map(open).transpose()?;
    let cells = base.as_ref().map_or(cells, |base| base.model.cell_count());
    ensure!(thin.is_none() || rank <= cells, "The rank cannot exceed the number of cells, {cells}");
    let (training, held_out) = load(&common.images)?;
    eprintln!("Training on {} images, with {} held out", training.len(), held_out.len());
    let settings = Settings { cells, components, rounds, steps, batch, seed: common.seed };
    let mut bar = ProgressBar::hidden();
    let mut report = |Progress { stage, step, steps, summary }| {
        if bar.prefix() != stage {
            bar = progress::bar(stage, steps);
        }
        bar.set_position(step as u64);
        if !summary.is_empty() && (step % 20 == 0 || step == steps) {
            progress::log(&bar, &format!("{stage} {step}/{steps}: {summary}"));
        }
    };
    let csm = if let Some(components) = thin {
        let first = || learning::train(training.clone(), held_out.clone(), settings, &mut report);
        let base = base.map_or_else(first, Ok)?;
        let settings = ThinSettings { components, rank, rounds, steps, batch, seed: common.seed };
        learning::train_thin(&base, training, held_out, settings, report)?
    } else {
        learning::train(training, held_out, settings, report)?
    };
    drop(bar);
    let file = csm.to_file(&common.provenance());
    ensure!(
        Csm::from_bytes(&file.to_bytes()).is_ok(),
        "The images in {} have too little variety to fit this model. Use more or larger photographs",
        common.images.display()
    );
    summarise(&csm);
    common.save(&file)
}

fn open(path: &Path) -> Result<Csm> {
    let context = || format!("Cannot open {}", path.display());
    Csm::from_bytes(&std::fs::read(path).with_context(context)?).with_context(context)
}

/// The training images and the held-out ones. Files of one name show one scene, so they stay together.
fn load(folder: &Path) -> Result<(Vec<Image>, Vec<Image>)> {
    let mut paths = images::files(folder)?;
    paths.retain(|path| van_hateren::has_extension(path) || ImageFormat::from_path(path).is_ok());
    let load = |path: &PathBuf| match van_hateren::has_extension(path) {
        true => van_hateren::load(path),
        false => images::load(path, Channels::Grey),
    };
    let loaded: Vec<_> = paths.par_iter().map(load).collect();
    let mut named = Vec::new();
    for (path, image) in paths.iter().zip(loaded) {
        let image = image?;
        let [width, height] = [image.width, image.height].map(|length| length.saturating_sub(2 * MARGIN));
        if width.min(height) >= SIDE {
            named.push((path.file_stem(), image.crop(Rect { x: MARGIN, y: MARGIN, width, height })));
        }
    }
    let scenes: BTreeSet<_> = named.iter().map(|&(scene, _)| scene).collect();
    let least = SIDE + 2 * MARGIN;
    ensure!(
        scenes.len() >= 2,
        "{} needs two differently named images of at least {least}x{least} pixels: one is held out",
        folder.display()
    );
    let held_out_scenes: BTreeSet<_> = scenes.into_iter().step_by(HELD_OUT_EVERY).collect();
    let (mut training, mut held_out) = (Vec::new(), Vec::new());
    for (scene, image) in named {
        if held_out_scenes.contains(&scene) { &mut held_out } else { &mut training }.push(image);
    }
    Ok((training, held_out))
}

fn summarise(csm: &Csm) {
    let cells = csm.cells();
    let median = |measure: fn(&Cell) -> f32| {
        let mut values: Vec<f32> = cells.iter().map(measure).collect();
        *values.select_nth_unstable_by(cells.len() / 2, f32::total_cmp).1
    };
    println!(
        "Filters: median radius {:.1} pixels, median orientation selectivity {:.2}, condition number {:.1}",
        median(|cell| cell.radius),
        median(|cell| cell.selectivity),
        csm.model.filters.condition_number()
    );
    let Advantage { mean, error, wins, patches } = csm.history.advantage;
    println!(
        "Held-out likelihood less a Gaussian scale mixture's: {mean:.1} ± {error:.1} nats per patch, \
         and higher on {wins} of {patches} patches"
    );
    if let Some(Advantage { mean, error, .. }) = csm.history.base_advantage {
        println!("The same for the first model, on the same patches: {mean:.1} ± {error:.1}");
    }
}
