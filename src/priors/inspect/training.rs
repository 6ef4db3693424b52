//! A small mixture learning from one photo, with a record of how well it does after each step.

use super::{Axes, Grid};
use crate::linalg::{Matrix, dot};
use crate::model_file::Provenance;
use crate::patches::{self, Basis};
use crate::priors::{MiniBatchEm, Mixture, Model, REGULARISER, bits_per_pixel};
use crate::{Image, random};

/// The patches in one step of EM, and in the set that the steps are scored on.
const BATCH: usize = 4000;

/// Mini-batch EM on one photo. Its state depends only on the photo, the settings, the seed and the number of steps.
pub struct Training {
    batches: Batches,
    /// The patches that every step is scored on. They come from the same photo as the batches.
    test: Matrix,
    em: MiniBatchEm,
    bits: Vec<f64>,
}

struct Batches {
    photo: [Image; 1],
    basis: Basis,
    seed: u64,
}

impl Batches {
    fn draw(&self, stream: u64) -> Matrix {
        let generator = &mut random::stream(self.seed, stream);
        self.basis.project(&patches::draw(&self.photo, self.basis.side(), BATCH, generator))
    }

    /// Components start as white noise at the photo's contrasts, so that all structure is seen being learned.
    fn start(&self, components: usize) -> MiniBatchEm {
        let mut patches = self.draw(0);
        let generator = &mut random::seeded(!self.seed);
        for patch in patches.iter_rows_mut() {
            let deviation = (dot(patch, patch) / patch.len() as f32).sqrt();
            patch.fill_with(|| deviation * random::normal(generator));
        }
        MiniBatchEm::new(&patches, components, REGULARISER)
    }
}

impl Training {
    /// Starts a mixture on `photo`, which is grey and holds at least one patch.
    pub fn new(photo: Image, side: usize, components: usize, seed: u64) -> Self {
        let batches = Batches { photo: [photo], basis: Basis::new(side), seed };
        // Step `n` draws from stream `n`, so the test patches take a stream that no step reaches.
        let test = batches.draw(u64::MAX);
        let em = batches.start(components);
        Self { bits: vec![score(em.mixture(), &test)], batches, test, em }
    }

    /// One step of EM on a fresh batch.
    pub fn step(&mut self) {
        self.em.step(&self.batches.draw(self.steps() as u64 + 1));
        self.bits.push(score(self.em.mixture(), &self.test));
    }

    /// Goes back to the start, from which the same steps follow again.
    pub fn restart(&mut self) {
        self.em = self.batches.start(self.weights().len());
        self.bits.truncate(1);
    }

    /// The number of steps taken.
    pub fn steps(&self) -> usize {
        self.em.steps()
    }

    /// The log likelihood in bits/pixel, at the start and after each step.
    pub fn bits(&self) -> &[f64] {
        &self.bits
    }

    /// The same score for a single Gaussian.
    pub fn gaussian_bits(&self) -> f64 {
        score(MiniBatchEm::new(&self.batches.draw(0), 1, REGULARISER).mixture(), &self.test)
    }

    /// The components' weights. Their order stays the same from step to step.
    pub fn weights(&self) -> &[f32] {
        self.em.mixture().weights()
    }

    /// A component's axes, with `count` eigenvectors.
    pub fn axes(&self, component: usize, count: usize) -> Axes {
        Axes::new(&self.em.mixture().covariance(component), &self.batches.basis, count)
    }

    /// Patches from one component. The random draws never change, so they morph as it learns.
    pub fn samples(&self, component: usize, count: usize) -> Matrix {
        let generator = &mut random::seeded(component as u64);
        self.batches.basis.to_pixels(&self.em.mixture().sample_component(component, count, generator))
    }

    /// The likeliest component of each patch of the photo, row by row. The patches lie side by side.
    pub fn assignments(&self) -> Vec<usize> {
        let Batches { photo: [image], basis, .. } = &self.batches;
        let patches = basis.project(&Grid { image, side: basis.side(), stride: basis.side() }.all());
        self.em.mixture().posteriors(&patches).iter().map(|posterior| posterior.most_probable()).collect()
    }

    /// The model file. It does not name the photo, whose name may be private.
    pub fn to_bytes(&self) -> Vec<u8> {
        let provenance = Provenance {
            data: "One photo, in grey".into(),
            terms: "Those of the photo".into(),
            command: format!(
                r#"<patchprior-mixture view="train" count="{}" steps="{}">"#,
                self.weights().len(),
                self.steps()
            ),
            seed: self.batches.seed,
        };
        let mixture = self.em.mixture().clone().sorted_by_weight();
        Model::from_mixture(self.batches.basis.clone(), mixture).to_file(&provenance).to_bytes()
    }
}

fn score(mixture: &Mixture, patches: &Matrix) -> f64 {
    let nats = mixture.log_density(patches).iter().sum::<f64>() / patches.rows() as f64;
    bits_per_pixel(nats, patches.columns())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// White noise, whose standard deviation is 0.02 in the top quarter and 0.2 below.
    fn training() -> Training {
        let generator = &mut random::seeded(1);
        let pixel = |index| random::normal(generator) * if index < 100 * 100 { 0.02 } else { 0.2 };
        let photo = Image { data: (0..100 * 400).map(pixel).collect(), width: 100, height: 400, channels: 1 };
        Training::new(photo, 3, 2, 7)
    }

    #[test]
    fn two_kinds_of_noise_are_told_apart() {
        let mut training = training();
        (0..25).for_each(|_| training.step());
        assert_eq!((training.steps(), training.bits().len()), (25, 26));
        assert!((training.weights()[0] - 0.25).abs() < 0.02);
        let axes = [0, 1].map(|component| training.axes(component, 1));
        assert!((axes[0].variances[4].sqrt() - 0.02).abs() < 0.002);
        assert!((axes[1].variances[4].sqrt() - 0.2).abs() < 0.01);
        let strong = |patches: &[usize]| patches.iter().sum::<usize>() as f32 / patches.len() as f32;
        let assignments = training.assignments();
        assert!(strong(&assignments[..33 * 33]) < 0.01 && strong(&assignments[34 * 33..]) > 0.99);
        assert!(training.bits()[25] > training.gaussian_bits() + 0.4);
    }

    #[test]
    fn going_back_repeats_the_same_steps() {
        let (mut direct, mut roundabout) = (training(), training());
        direct.step();
        (0..2).for_each(|_| roundabout.step());
        roundabout.restart();
        roundabout.step();
        assert_eq!((direct.bits(), direct.to_bytes()), (roundabout.bits(), roundabout.to_bytes()));
        assert_eq!(Model::from_bytes(&direct.to_bytes()).unwrap().side(), 3);
    }
}
