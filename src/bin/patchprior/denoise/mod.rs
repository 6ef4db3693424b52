//! `patchprior denoise`: photos one after another, each on every core.

mod area;
mod places;
mod plan;

use std::fs;
use std::path::PathBuf;
use std::sync::RwLock;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use patchprior::denoise::{Denoiser, NoiseModel, Quality, Settings, survey};
use patchprior::photo::{Buffer, Info, OutputFormat, Photo, SaveOptions};
use patchprior::restore::{Fill, GUESS_NOTICE, Mask, Stroke};
use rayon::prelude::*;

use crate::{output, progress};
use area::Measure;
pub use plan::named_format;
use plan::{Job, Plan};

/// The memory that must be free for a photo's tiles, in bytes. Running out among them would end the whole batch.
const WORKING_BYTES_PER_PIXEL: usize = 256;
const MOST_WORKING_BYTES: usize = 128 << 20;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// Photos, or folders to search for them
    #[arg(required = true, value_name = "PHOTO_OR_FOLDER")]
    inputs: Vec<PathBuf>,
    /// A folder for the results, or a file for one photo [default: NAME-denoised beside each photo]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long)]
    overwrite: bool,
    /// The format to save [default: JPEG, PNG and TIFF keep theirs; an 8-bit opaque HEIC becomes JPEG; the others become PNG]
    #[arg(long)]
    format: Option<OutputFormat>,
    /// The quality of a saved JPEG, from 1 to 100 [default: 95, or the photo's own if that is higher]
    #[arg(long, value_name = "QUALITY", value_parser = clap::value_parser!(u8).range(1..=100))]
    jpeg_quality: Option<u8>,
    /// Leave out where each photo was taken
    #[arg(long)]
    remove_location: bool,
    /// How much time to spend
    #[arg(long, value_enum, default_value_t = Settings::default().quality)]
    quality: Quality,
    /// Scales the noise's standard deviation, from 0 to 4
    #[arg(long, value_name = "FACTOR", default_value_t = Settings::default().strength)]
    strength: f32,
    /// Scales it again for colour alone, from 0 to 4
    #[arg(long, alias = "color-strength", value_name = "FACTOR")]
    #[arg(default_value_t = Settings::default().colour_strength)]
    colour_strength: f32,
    /// The share of the brightness noise to put back, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = Settings::default().grain)]
    grain: f32,
    /// How much to steepen the edges afterwards, from 0 to 1
    #[arg(long, value_name = "AMOUNT", default_value_t = Settings::default().sharpen)]
    sharpen: f32,
    /// Fill in a round stroke of this width through these points of the upright photo. May be repeated
    #[arg(long = "repair", value_name = "WIDTH:X,Y:X,Y...", value_parser = parse_stroke)]
    repairs: Vec<Stroke>,
    /// Known white noise, from 0 to 255 [default: the noise is estimated for each photo]
    #[arg(long, value_name = "LEVEL", value_parser = parse_sigma)]
    sigma: Option<f32>,
    /// A plain area of the upright photo, in pixels, whose noise is taken for all of it. Or "whole", which takes
    /// any even grain for noise
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT|whole", value_parser = area::parse, conflicts_with = "sigma")]
    measure: Option<Measure>,
    /// Leave pixels that are stuck at black or white as they are
    #[arg(long)]
    keep_impulses: bool,
    /// A Gaussian mixture to use instead of the built-in photo prior
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
}

impl Arguments {
    fn settings(&self) -> Settings {
        let &Self { quality, strength, colour_strength, grain, sharpen, .. } = self;
        Settings { quality, strength, colour_strength, grain, sharpen, impulses: !self.keep_impulses }
    }
}

pub fn parse_sigma(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|sigma| (0.0..=255.0).contains(sigma)).ok_or("it must be between 0 and 255")
}

fn parse_stroke(text: &str) -> Result<Stroke, String> {
    let number = |text: &str| text.trim().parse().ok();
    let point = |text: &str| text.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]));
    let stroke = text.split_once(':').and_then(|(width, points)| {
        Some(Stroke { width: number(width)?, points: points.split(':').map(point).collect::<Option<_>>()? })
    });
    let stroke = stroke.ok_or("give a width and then points, such as 6:120,80:300,95")?;
    stroke.check().map_err(|error| error.to_string())?;
    Ok(stroke)
}

/// A file that fails is reported, and the rest go on.
pub fn run(arguments: &Arguments) -> Result<()> {
    arguments.settings().check()?;
    let denoiser = match &arguments.model {
        Some(path) => {
            let open = || anyhow::Ok(Denoiser::bundled().with_model(&fs::read(path)?)?);
            open().with_context(|| format!("Cannot use the model {}", path.display()))?
        }
        None => Denoiser::bundled(),
    };
    let Plan { jobs, skipped } = Plan::new(arguments)?;
    for (path, reason) in skipped {
        eprintln!("{}: skipped, as {reason}", path.display());
    }
    ensure!(!jobs.is_empty(), "No photos were found");

    let count = jobs.len();
    let mut failures = 0;
    for (number, (input, job)) in (1..).zip(jobs) {
        let label = format!("[{number}/{count}] {}", input.display());
        match job.and_then(|job| denoise_file(&job, &denoiser, arguments, &label)) {
            Ok(report) => eprintln!("{label} -> {report}"),
            Err(error) => {
                eprintln!("{label} failed: {error:#}");
                failures += 1;
            }
        }
    }
    ensure!(failures == 0, "{failures} of {count} failed");
    Ok(())
}

/// Gives the result's name and the noise that was found, then a line for each notice.
fn denoise_file(job: &Job, denoiser: &Denoiser, arguments: &Arguments, label: &str) -> Result<String> {
    let bar = progress::bar(label, 1);
    let mut photo = Photo::open(&fs::read(&job.input)?)?;
    if let Some(folder) = job.output.parent() {
        fs::create_dir_all(folder).with_context(|| format!("Cannot make the folder {}", folder.display()))?;
    }
    output::check(&job.output, arguments.overwrite)?;
    let Info { width, height, orientation, .. } = photo.info();
    photo.check_room((width * height).saturating_mul(WORKING_BYTES_PER_PIXEL).min(MOST_WORKING_BYTES))?;
    let strokes: Vec<_> =
        arguments.repairs.iter().map(|stroke| stroke.to_stored(width, height, orientation)).collect();
    let mask = Mask::from_strokes(width, height, &strokes)?;
    let noise = denoise_photo(&mut photo, denoiser, arguments, &mask, &bar)?;

    bar.set_message("saving");
    let &Arguments { remove_location, jpeg_quality, .. } = arguments;
    let repaired = !strokes.is_empty();
    let options = SaveOptions { format: Some(job.format), remove_location, repaired, jpeg_quality };
    let mut file = Buffer::default();
    photo.encode(options, &mut file)?;
    output::write(&job.output, &file.0, arguments.overwrite)?;

    let slight = if noise.is_slight() && arguments.sigma.is_none() { ", very little" } else { "" };
    let mut report = format!("{} (noise {:.1}{slight})", job.output.display(), noise.level());
    let notices = photo.info().notices.into_iter().chain(photo.losses(options));
    report.extend(notices.map(|notice| format!("\n  {notice}")));
    if noise.has_even_grain() {
        report += "\n  It has an even grain that may be texture. To remove it, add --measure whole.";
    }
    report.extend(mask.has_wide_hole().then(|| format!("\n  {GUESS_NOTICE}")));
    Ok(report)
}

fn denoise_photo(
    photo: &mut Photo,
    denoiser: &Denoiser,
    arguments: &Arguments,
    mask: &Mask,
    bar: &ProgressBar,
) -> Result<NoiseModel> {
    let size = photo.bounds();
    let settings = arguments.settings();
    let windows = survey(size.width, size.height).into_iter().map(|rect| photo.read(rect));
    let windows = windows.collect::<Result<Vec<_>, _>>()?;
    let noise = match arguments.measure {
        Some(Measure::Area(rect)) => denoiser.measure(&windows, &area::read(photo, rect)?)?,
        Some(Measure::Whole) => denoiser.measure_whole(&windows)?,
        None => denoiser.estimate(&windows, arguments.sigma)?,
    };
    let noise = noise.compressed(photo.quantisation());
    let pieces = mask.pieces();
    let fills =
        pieces.par_iter().map(|piece| Ok(piece.fill(denoiser, &photo.read(piece.source)?, &noise)?));
    let fills = fills.collect::<Result<Vec<Fill>>>()?;
    let tiles = denoiser.tiles(size, size, settings.quality, None);
    let photo = RwLock::new(photo);
    bar.set_length(tiles.len() as u64);
    tiles.into_par_iter().try_for_each(|tile| {
        let mut source = photo.read().expect("no thread has panicked").read(tile.source)?;
        fills.iter().for_each(|fill| fill.apply(&mut source, tile.source));
        let clean = denoiser.denoise_tile(&source, tile, &noise, &settings)?;
        photo.write().expect("no thread has panicked").write(tile.target, &clean.data)?;
        bar.inc(1);
        anyhow::Ok(())
    })?;
    Ok(noise)
}
