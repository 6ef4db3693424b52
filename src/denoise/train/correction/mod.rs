//! Learning the correction, by descent on the squared error that the other passes leave.

mod example;
mod gradients;
mod lesson;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::camera::Fields;
use super::pair::Pair;
use crate::denoise::correction::network::{HIDDEN, LAYERS, Network, shape};
use crate::denoise::{Denoiser, correction, layers};
use crate::linalg::{Matrix, Soap, add_scaled, dot};
use crate::model_file::{ModelFile, Provenance};
use crate::random::{Generator, choose, normal, seeded, stream};
use crate::{Image, parallel};
use example::{Example, Noise, SIDE, Studio};
use lesson::Lesson;

const BATCH: usize = 8;
const LESSON_SIDE: usize = 92;
const RATE: f32 = 2e-3;

/// The kinds of example, each with whether it is grey and its share.
const KINDS: [(&str, Noise, bool, f32); 5] = [
    ("grey white noise", Noise::White, true, 0.3),
    ("colour white noise", Noise::White, false, 0.18),
    ("grey cameras", Noise::Simulated, true, 0.05),
    ("colour cameras", Noise::Simulated, false, 0.32),
    ("real pairs", Noise::Real, false, 0.15),
];

/// Simulate photos first, then step.
pub struct CorrectionTraining<'a> {
    denoiser: &'a Denoiser,
    fields: Fields,
    /// Each with one over its error, so that every photo's dB count alike.
    examples: Vec<(Example, f32)>,
    held_out: Vec<(&'static str, Vec<Example>)>,
    network: Network,
    optimisers: Vec<Soap>,
    generator: Generator,
}

impl<'a> CorrectionTraining<'a> {
    /// The least width and height of a training image.
    pub const LEAST_SIDE: usize = SIDE * 3 / 2;

    /// Learns to correct the prior and the noise estimator of `denoiser`.
    pub fn new(denoiser: &'a Denoiser, seed: u64) -> Self {
        let mut generator = seeded(seed);
        let start = |layer: usize| {
            let (rows, columns) = shape(layer);
            // The last layer starts at zero, which is no correction.
            let gain = if HIDDEN.contains(&layer) { 0.5 } else { f32::from(layer == 0) };
            Matrix::from_fn(rows, columns, |_, _| gain * normal(&mut generator) / (rows as f32).sqrt())
        };
        let network = Network { layers: (0..LAYERS).map(start).collect() };
        let optimisers =
            network.layers.iter().map(|layer| Soap::new(layer.rows(), layer.columns())).collect();
        let fields = Fields::new(&mut generator);
        Self { denoiser, fields, examples: Vec::new(), held_out: Vec::new(), network, optimisers, generator }
    }

    /// Adds `count` photos to learn from. All the images are in colour. `pairs` may be empty, but `clean` may not.
    pub fn simulate(&mut self, clean: &[Image], pairs: &[Pair], count: usize) {
        let (studio, seed) =
            (Studio { denoiser: self.denoiser, clean, pairs, fields: &self.fields }, self.generator.random());
        let shares = KINDS
            .map(|(_, noise, _, share)| if noise == Noise::Real && pairs.is_empty() { 0.0 } else { share });
        self.examples.extend(parallel::map(count, |index| {
            let generator = &mut stream(seed, index as u64);
            let (_, noise, is_grey, _) = KINDS[choose(&shares, generator)];
            let example = studio.example(noise, is_grey, generator);
            let weight = example.error().recip();
            (example, weight)
        }));
    }

    /// Simulates `count` photos of each kind from other images, for [`Self::held_out_gains`].
    pub fn hold_out(&mut self, clean: &[Image], count: usize) {
        let studio = Studio { denoiser: self.denoiser, clean, pairs: &[], fields: &self.fields };
        let simulate = |(name, noise, is_grey, _)| {
            (name, parallel::map(count, |index| studio.example(noise, is_grey, &mut stream(0, index as u64))))
        };
        self.held_out = KINDS.into_iter().filter(|kind| kind.1 != Noise::Real).map(simulate).collect();
    }

    /// One update, at a rate that warms up and then falls as `progress` goes from 0 to 1.
    pub fn step(&mut self, progress: f32) {
        let seed = self.generator.random();
        let batch = parallel::map(BATCH, |index| {
            let generator = &mut stream(seed, index as u64);
            let (example, weight) = self.examples.choose(generator).expect("photos were simulated");
            let lesson = Lesson::new(example, LESSON_SIDE, generator);
            let (inputs, stride) = (&lesson.cells.inputs, lesson.cells.area.width());
            gradients::gradients(&self.network, inputs, stride, |outputs| lesson.slopes(outputs, *weight))
        });
        let rate = RATE * (1.0 - progress).min(50.0 * progress);
        for (index, (layer, optimiser)) in
            self.network.layers.iter_mut().zip(&mut self.optimisers).enumerate()
        {
            let mut sum = Matrix::zeros(layer.rows(), layer.columns());
            batch.iter().for_each(|gradients| add_scaled(sum.data_mut(), 1.0, gradients[index].data()));
            // At unit length, a batch with one wild photo moves the network no further than any other.
            let length = dot(sum.data(), sum.data()).sqrt().max(1e-12);
            optimiser.descend(layer, &sum.map(|slope| slope / length), rate);
        }
    }

    /// The mean gain in dB on each kind of held-out photo.
    pub fn held_out_gains(&self) -> Vec<(&'static str, f32)> {
        let gain = |example: &Example| {
            let lesson = Lesson::new(example, SIDE, &mut seeded(0));
            lesson.gain(&self.network.predict(&lesson.cells.inputs, lesson.cells.area.width()))
        };
        let mean = |examples: &[Example]| examples.iter().map(gain).sum::<f32>() / examples.len() as f32;
        self.held_out.iter().map(|(name, examples)| (*name, mean(examples))).collect()
    }

    pub fn to_file(&self, provenance: &Provenance) -> ModelFile {
        let mut file = ModelFile::new(correction::KIND, provenance);
        layers::write(&mut file, &self.network.layers);
        file
    }
}
