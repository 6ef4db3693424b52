//! Learning the noise estimator from photos whose noise is known: simulated ones, and real pairs.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::camera::{Camera, Fields};
use super::pair::{Pair, difference, with_noise};
use super::regression::{Batch, Regression};
use super::scene::{grey, log_uniform, overlay, scene};
use crate::denoise::dct::SIZE;
use crate::denoise::noise::NoiseEstimator;
use crate::denoise::noise::estimator::{IS_WHITE, OUTPUTS, WHITE_VARIANCE};
use crate::denoise::noise::features::{FEATURES, Features, compress};
use crate::denoise::noise::samples::{RANGES, Sample, mean_energies, measure};
use crate::denoise::noise::spectrum::BANDS;
use crate::linalg::Matrix;
use crate::random::{Generator, choose, seeded, stream};
use crate::{Image, parallel};

const HIDDEN: usize = 160;
const BATCH: usize = 256;

/// The clean photos have some grain of their own. Removing that does little harm, and taking a noisy
/// photo for one of them does much. Where even the flatter patches are rough it is the other way round:
/// that is texture, which hides noise, and which denoising would smear.
fn clean_importance(samples: &[Sample]) -> f32 {
    let is_rough = |sample: &&Sample| sample.contrast > SIZE as f32 * (4.0_f32 / 255.0).powi(2);
    let rough = samples.iter().filter(is_rough).count() as f32 / samples.len() as f32;
    if rough > 0.85 { 3.0 } else { 0.3 }
}

/// One range of brightness of one photo.
struct Example {
    features: [f32; FEATURES],
    targets: [f32; OUTPUTS],
    weights: [f32; OUTPUTS],
}

/// Simulate photos first, then step.
pub struct EstimatorTraining<'a> {
    clean: &'a [Image],
    pairs: &'a [Pair],
    fields: Fields,
    examples: Vec<Example>,
    photos: usize,
    regression: Regression,
    seed: u64,
    generator: Generator,
}

impl<'a> EstimatorTraining<'a> {
    /// The least width and height of a training image.
    pub const LEAST_SIDE: usize = 128;

    /// All the images are in colour. `pairs` may be empty, but `clean` may not.
    pub fn new(clean: &'a [Image], pairs: &'a [Pair], seed: u64) -> Self {
        let mut generator = seeded(seed);
        let (fields, regression) = (
            Fields::new(&mut generator),
            Regression::new(&[FEATURES, HIDDEN, HIDDEN, OUTPUTS], &mut generator),
        );
        Self { clean, pairs, fields, examples: Vec::new(), photos: 0, regression, seed, generator }
    }

    /// Adds the examples of `count` more photos to learn from.
    pub fn simulate(&mut self, count: usize) {
        let examples = parallel::map(count, |index| {
            self.photo(&mut stream(self.seed, (1 + self.photos + index) as u64))
        });
        self.examples.extend(examples.into_iter().flatten());
        self.photos += count;
    }

    /// One update, at a rate that falls as `progress` goes from 0 to 1.
    pub fn step(&mut self, progress: f32) {
        let chosen: Vec<&Example> =
            self.examples.choose_iter(&mut self.generator).into_iter().flatten().take(BATCH).collect();
        let stack = |width: usize, part: fn(&Example) -> &[f32]| {
            Matrix::new(
                chosen.len(),
                width,
                chosen.iter().map(|example| part(example)).collect::<Vec<_>>().concat(),
            )
        };
        let batch = Batch {
            inputs: stack(FEATURES, |example| &example.features),
            targets: stack(OUTPUTS, |example| &example.targets),
            weights: stack(OUTPUTS, |example| &example.weights),
        };
        self.regression.step(&batch, 2e-3 * (1.0 - progress));
    }

    pub fn estimator(&self) -> NoiseEstimator {
        NoiseEstimator { network: self.regression.network.clone() }
    }

    fn photo(&self, generator: &mut Generator) -> Vec<Example> {
        let kind = choose(&[0.2, 0.24, 0.46, if self.pairs.is_empty() { 0.0 } else { 0.1 }], generator);
        let [is_clean, is_white, is_camera, is_real] = [0, 1, 2, 3].map(|other| kind == other);
        if is_real {
            let pair = self.pairs.choose(generator).expect("there are pairs");
            let (mean, noise) = pair.part(log_uniform(200.0, 500.0, generator) as usize, generator);
            return examples(with_noise(&mean, &noise, 1.0), noise, None, false);
        }
        // Photos straight from a camera are softer, pixel for pixel, than those scaled down to publish.
        let is_soft = generator.random_bool(if is_camera { 0.5 } else { 0.03 });
        let mean = self.pairs.choose(generator).filter(|_| is_soft && generator.random_bool(0.15));
        let zoom = match choose(&[0.04, 0.26, 0.7], generator) {
            // Skies and walls, with next to nothing in them.
            0 => log_uniform(4.0, 60.0, generator),
            _ if is_soft && mean.is_none() => log_uniform(1.2, 4.0, generator),
            1 => generator.random_range(0.35..1.0),
            _ => 1.0,
        };
        let photo =
            mean.map_or_else(|| self.clean.choose(generator).expect("there are photos"), |pair| &pair.mean);
        let mut scene = scene(photo, zoom, generator);
        for _ in 0..choose(&[0.6, 0.25, 0.15], generator) {
            let zoom = if generator.random_bool(0.3) { log_uniform(4.0, 60.0, generator) } else { zoom };
            overlay(&mut scene, self.clean.choose(generator).expect("there are photos"), zoom, generator);
        }
        if generator.random_bool(if is_white { 0.55 } else { 0.2 }) {
            scene = grey(&scene);
        }

        let white =
            is_white.then(|| log_uniform(2.5, 110.0, generator) / 255.0 / (scene.channels as f32).sqrt());
        let camera = match white {
            Some(deviation) => Camera::white(deviation, generator),
            None if is_clean => Camera::perfect(generator),
            None => Camera::random(generator),
        };
        // Noise is what differs from shot to shot, so JPEG's loss of detail does not count.
        let [shot, other] = [(); 2].map(|()| camera.shoot(&scene, &self.fields, generator));
        let noise = difference(&shot, &other, 0.5_f32.sqrt());
        examples(shot, noise, white, is_clean)
    }
}

/// `white` is the noise's standard deviation before clipping, if it is white.
fn examples(shot: Image, noise: Image, white: Option<f32>, is_clean: bool) -> Vec<Example> {
    let (samples, noise) = (measure(&[shot]), measure(&[noise]));
    let importance = if is_clean { clean_importance(&samples[0]) } else { 1.0 };
    let Features { rows, counts } = Features::new(&samples);
    let total = counts.iter().sum::<usize>() as f32;
    let examples = (0..RANGES).filter(|&range| counts[range] > 0).map(|range| {
        let importance = importance * (counts[range] as f32 / total).sqrt();
        let (mut targets, mut weights) = ([0.0; OUTPUTS], [0.0; OUTPUTS]);
        for (scale, (samples, noise)) in samples.iter().zip(&noise).enumerate() {
            let in_range = samples
                .iter()
                .zip(noise)
                .filter(|(sample, _)| sample.is_telling() && sample.range() == range);
            let own: Vec<_> = in_range.map(|(_, noise)| noise).collect();
            let outputs = scale * 2 * BANDS..(scale + 1) * 2 * BANDS;
            weights[outputs.clone()].fill(importance * (own.len() as f32 / 20.0).min(1.0));
            targets[outputs]
                .copy_from_slice(mean_energies(own).map(|bands| bands.map(compress)).as_flattened());
        }
        (targets[IS_WHITE], weights[IS_WHITE]) = (f32::from(white.is_some()), 3.0 * importance);
        if let Some(deviation) = white {
            (targets[WHITE_VARIANCE], weights[WHITE_VARIANCE]) =
                (compress(deviation * deviation), 20.0 * importance);
        }
        Example { features: rows.data().as_chunks().0[range], targets, weights }
    });
    examples.collect()
}
