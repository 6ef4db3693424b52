//! The blind estimate: a network from the features of macroblocks to the noise in them.
//!
//! A macroblock of texture cannot tell its own noise, but flatter macroblocks can. So in each round a macroblock attends to
//! its neighbours, and to a summary of the whole picture at its own brightness. The summary is made once,
//! from the survey; everything else is local, and is worked out for each tile.

use serde::{Deserialize, Serialize};

use super::features::{FEATURE_REACH, FEATURES, Features, MACROBLOCK};
use super::field::{Grid, NoiseField, Shapes};
use super::spectrum::{BANDS, Bands, CHROMA, LUMA, bands};
use crate::linalg::Matrix;
use crate::model_file::{ModelError, ModelFile};
use crate::network::{
    Evaluator, HEAD, Linear, Neighbours, Network, Normalise, Outline, Precision, Product, Weigh,
};
use crate::picture::plane::Area;
use crate::picture::scales::SCALES;

pub const KIND: &str = "noise";

/// The channels that describe a macroblock, and those of the hidden layer of each round.
const WIDTH: usize = 64;
const HIDDEN: usize = 96;
/// What is pooled over a macroblock's neighbours, and over the picture.
const NEARBY: usize = 2 * HEAD;
const POOLED: usize = 6 * HEAD;
const SUMMARISER: usize = 160;
/// The equal ranges of brightness that each have their own summary.
const TONES: usize = 8;

/// In the first round a macroblock works alone.
const ROUNDS: usize = 3;
/// How far from a macroblock lie the pixels on which its noise depends.
pub const ESTIMATE_REACH: i32 = (ROUNDS as i32 - 1) * MACROBLOCK + FEATURE_REACH;

/// The logarithms of a spectrum; of a gain for luma and chroma in each block; of the deviation of noise that
/// was clipped at black and at white; and of a gain for all of the spectrum.
pub const BLOCK_GAINS: usize = SCALES * 2 * BANDS;
pub const CLIPPED: usize = BLOCK_GAINS + 2 * 4;
pub const LEVEL: usize = CLIPPED + 2;
const OUTPUTS: usize = 48;
/// The noise's share of a macroblock's energy spans several orders of magnitude, so this output is scaled up.
pub const LEVEL_GAIN: f32 = 3.0;

/// The names of the layers that give the outputs.
pub const LAST_LAYERS: [&str; 2] = ["answer", "shortcut"];

pub fn outline() -> Outline {
    let mut outline = Outline::default();
    let area = Area::square(0, 0, 1);
    let window =
        Features { area, rows: Matrix::zeros(1, FEATURES), levels: vec![0.0], brightness: vec![0.0] };
    network(&mut outline, &[window], &Context::Survey(&[1.0]));
    outline
}

/// A dense layer, named after its round.
fn dense<E: Evaluator>(run: &mut E, round: usize, name: &str, outputs: usize, map: &E::Value) -> E::Value {
    run.linear(Linear::dense(format!("round.{round}.{name}"), outputs, Precision::Fine), map)
}

/// What each round tells the macroblocks of each tone about the whole picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary(Vec<Vec<f32>>);

/// Where the macroblocks learn about the whole picture.
pub enum Context<'a> {
    /// From one another. Each counts by this weight, which is 0 for a hidden macroblock.
    Survey(&'a [f32]),
    Known(&'a Summary),
}

/// The outputs for the macroblocks of all the windows, and the summary for each round.
pub fn network<E: Evaluator>(
    run: &mut E,
    windows: &[Features],
    context: &Context,
) -> (E::Value, Vec<E::Value>) {
    let features = run.input(Matrix::stack(FEATURES, windows.iter().map(|window| &window.rows)));
    let tones: Vec<f32> =
        windows.iter().flat_map(|window| &window.brightness).map(|&value| tone(value)).collect();
    let triangle = |macroblock: usize, tone: usize| (1.0 - (tones[macroblock] - tone as f32).abs()).max(0.0);
    let tone_weights = run.input(Matrix::from_fn(tones.len(), TONES, triangle));
    let grids: Vec<_> = windows.iter().map(|window| (window.area.width(), window.area.height())).collect();

    let refine = |run: &mut E, macroblocks: &E::Value, hidden: &E::Value, round: usize| {
        let hidden = run.rectify(hidden);
        let change = dense(run, round, "shrink", WIDTH, &hidden);
        run.add(macroblocks, &change)
    };
    let macroblocks = dense(run, 0, "embed", WIDTH, &features);
    let hidden = dense(run, 0, "expand", HIDDEN, &macroblocks);
    let mut macroblocks = refine(run, &macroblocks, &hidden, 0);
    let mut summaries = Vec::new();
    for round in 1..ROUNDS {
        let summary = match context {
            Context::Survey(weights) => summarise(run, round, &macroblocks, &tones, weights),
            Context::Known(summary) => run.input(Matrix::new(TONES, HIDDEN, summary.0[round - 1].clone())),
        };
        let nearby = dense(run, round, "nearby", NEARBY, &macroblocks);
        let nearby = run.apply(Weigh, [&nearby]);
        let nearby = run.apply(Neighbours { grids: grids.clone() }, [&nearby]);
        let nearby = run.apply(Normalise, [&nearby]);

        let own = dense(run, round, "expand", HIDDEN, &macroblocks);
        let nearby = dense(run, round, "from_nearby", HIDDEN, &nearby);
        let local = run.add(&own, &nearby);
        let global = run.apply(Product, [&tone_weights, &summary]);
        let hidden = run.add(&local, &global);
        macroblocks = refine(run, &macroblocks, &hidden, round);
        summaries.push(summary);
    }
    let answer = run.linear(Linear::dense(LAST_LAYERS[0], OUTPUTS, Precision::Fine), &macroblocks);
    let shortcut = run.linear(Linear::dense(LAST_LAYERS[1], OUTPUTS, Precision::Fine), &features);
    (run.add(&answer, &shortcut), summaries)
}

/// Where a brightness lies among the tones.
fn tone(brightness: f32) -> f32 {
    (brightness * (TONES - 1) as f32).clamp(0.0, (TONES - 1) as f32)
}

fn summarise<E: Evaluator>(
    run: &mut E,
    round: usize,
    macroblocks: &E::Value,
    tones: &[f32],
    weights: &[f32],
) -> E::Value {
    let pooled = dense(run, round, "pooled", POOLED, macroblocks);
    let weighed = run.apply(Weigh, [&pooled]);
    let total = weights.iter().sum::<f32>().max(1.0);
    let mut pool = |name: &str, share: fn(f32) -> f32| {
        let shares = Matrix::from_fn(TONES, tones.len(), |tone, macroblock| {
            share(tones[macroblock] - tone as f32) * weights[macroblock] / total
        });
        let shares = run.input(shares);
        let sums = run.apply(Product, [&shares, &weighed]);
        let means = run.apply(Normalise, [&sums]);
        dense(run, round, name, SUMMARISER, &means)
    };
    // The heavy tails fill in for tones that the picture lacks.
    let from_tone = pool("from_tone", |distance| (0.7 + distance * distance).powi(-3));
    let from_picture = pool("from_picture", |_| 1.0);
    let hidden = run.add(&from_tone, &from_picture);
    let hidden = run.rectify(&hidden);
    dense(run, round, "context", HIDDEN, &hidden)
}

/// The field that one window's rows of the outputs describe.
pub fn field(window: &Features, outputs: &[f32]) -> NoiseField {
    let outputs = outputs.as_chunks::<OUTPUTS>().0;
    let spectrum = |macroblock: usize, scale: usize, kind: usize, gain: f32| -> Bands {
        let level = window.levels[macroblock] + LEVEL_GAIN * outputs[macroblock][LEVEL] + gain - scale as f32;
        let logs = bands(|band| outputs[macroblock][(2 * scale + kind) * BANDS + band] + level);
        logs.fast_max(Bands::splat(-40.0)).fast_min(Bands::ONE).exp() * bands(|_| 1.0)
    };
    let macroblock_at = |x: i32, y: i32| window.area.offset(x, y);
    let blocks = Grid::from_fn(window.area.doubled(), |x, y| {
        let macroblock = macroblock_at(x >> 1, y >> 1);
        let block = (2 * (y & 1) + (x & 1)) as usize;
        [LUMA, CHROMA]
            .map(|kind| spectrum(macroblock, 0, kind, outputs[macroblock][BLOCK_GAINS + 2 * block + kind]))
    });
    let [half, quarter] = [1, 2].map(|scale| {
        Grid::from_fn(window.area, |x, y| {
            [LUMA, CHROMA].map(|kind| spectrum(macroblock_at(x, y), scale, kind, 0.0))
        })
    });
    let clipped = Grid::from_fn(window.area, |x, y| {
        let macroblock = macroblock_at(x, y);
        let level = 0.5 * (window.levels[macroblock] + LEVEL_GAIN * outputs[macroblock][LEVEL]);
        [0, 1].map(|end| libm::expf((level + outputs[macroblock][CLIPPED + end]).min(0.0)))
    });
    NoiseField { spectra: [blocks, half, quarter], shapes: Shapes::default(), clipped, compression: None }
}

/// Finds the noise in a picture.
pub struct NoiseEstimator(Network);

impl NoiseEstimator {
    pub fn from_file(file: &ModelFile) -> Result<Self, ModelError> {
        file.expect_kind(KIND)?;
        Network::read(file, &outline()).map(Self)
    }

    /// The summary of the windows, and the field in each. `weights` is as for [`Context::Survey`].
    pub fn survey(&self, windows: &[Features], weights: &[f32]) -> (Summary, Vec<NoiseField>) {
        let (outputs, summary) = network(&mut &self.0, windows, &Context::Survey(weights));
        let mut rest = outputs.data();
        let fields = windows.iter().map(|window| {
            let own =
                rest.split_off(..window.levels.len() * OUTPUTS).expect("each macroblock has its outputs");
            field(window, own)
        });
        (Summary(summary.iter().map(|round| round.data().to_vec()).collect()), fields.collect())
    }

    pub fn field(&self, window: Features, summary: &Summary) -> NoiseField {
        let windows = [window];
        field(&windows[0], network(&mut &self.0, &windows, &Context::Known(summary)).0.data())
    }
}
