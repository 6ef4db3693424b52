//! Bindings that take a whole image: cutting it into patches, maps made from those patches, and EM on them.
//!
//! Every image here has been checked by the caller, and holds at least one patch.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::boundary::write;
use super::values::{Float32Array, check_count, finite, seed_or_fresh};
use crate::linalg::Matrix;
use crate::priors::inspect;
use crate::{Image, patches};

#[wasm_bindgen]
pub struct PatchMap(pub(super) inspect::PatchMap);

#[wasm_bindgen]
impl PatchMap {
    pub fn step(&mut self) -> Result<f64, JsError> {
        Ok(self.0.step()?)
    }

    pub fn result(&self) -> Vec<f32> {
        self.0.result()
    }
}

/// Some patches at one level of reverse diffusion. Their means are zero.
#[derive(Serialize, Tsify)]
pub struct DiffusionLevel {
    /// The noise that is left, on the 0-255 scale.
    sigma: f32,
    noisy: Float32Array,
    /// The posterior mean of each.
    estimate: Float32Array,
    /// For each patch in turn, the probability of each component.
    responsibilities: Float32Array,
    /// For each patch, how many equally likely components would leave as much uncertainty.
    perplexities: Float32Array,
}

#[wasm_bindgen]
pub struct Diffusion(pub(super) inspect::Diffusion);

#[wasm_bindgen]
impl Diffusion {
    /// The last level has a `sigma` of zero.
    pub fn step(&mut self) -> Result<Ts<DiffusionLevel>, JsError> {
        let level = self.0.next().ok_or_else(|| JsError::new("This diffusion has ended."))?;
        Ok(write(&DiffusionLevel {
            sigma: level.sigma,
            perplexities: level.perplexities().into(),
            noisy: finite(level.noisy)?.into(),
            estimate: finite(level.estimate)?.into(),
            responsibilities: finite(level.responsibilities)?.into(),
        })?)
    }
}

/// A mixture in training.
#[derive(Serialize, Tsify)]
pub struct Snapshot {
    steps: usize,
    /// The log likelihood in bits per pixel, at the start and after each step.
    bits: Vec<f64>,
    /// Their order stays the same from step to step.
    components: Vec<TrainingComponent>,
}

/// One component of a mixture in training.
#[derive(Serialize, Tsify)]
pub struct TrainingComponent {
    weight: f32,
    /// The root mean square of a pixel.
    deviation: f32,
    /// Its first few eigenvectors, as patches.
    axes: Float32Array,
    /// The random draws behind them never change, so they morph as it learns.
    samples: Float32Array,
}

#[wasm_bindgen]
pub struct Training(inspect::Training);

#[wasm_bindgen]
impl Training {
    #[wasm_bindgen(constructor)]
    pub fn new(
        data: Vec<f32>,
        width: usize,
        channels: usize,
        side: usize,
        components: usize,
        seed: f64,
    ) -> Self {
        Self(inspect::Training::new(grey_image(data, width, channels), side, components, seed as u64))
    }

    pub fn step(&mut self) {
        self.0.step();
    }

    pub fn restart(&mut self) {
        self.0.restart();
    }

    pub fn bits(&self) -> Vec<f64> {
        self.0.bits().to_vec()
    }

    /// With `count` eigenvectors and samples of each component.
    pub fn snapshot(&self, count: usize) -> Result<Ts<Snapshot>, JsError> {
        let describe = |(component, &weight): (usize, &f32)| {
            let axes = self.0.axes(component, count);
            TrainingComponent {
                weight,
                deviation: axes.deviation(),
                axes: axes.eigenvectors.into_data().into(),
                samples: self.0.samples(component, count).into_data().into(),
            }
        };
        let components = self.0.weights().iter().enumerate().map(describe).collect();
        Ok(write(&Snapshot { steps: self.0.steps(), bits: self.bits(), components })?)
    }

    pub fn assignments(&self) -> Vec<u8> {
        self.0.assignments().into_iter().map(|component| component as u8).collect()
    }

    #[wasm_bindgen(js_name = gaussianBits)]
    pub fn gaussian_bits(&self) -> f64 {
        self.0.gaussian_bits()
    }

    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }
}

/// All the patches of a grid, or `count` of them at random.
#[wasm_bindgen(js_name = cutPatches)]
pub fn cut_patches(
    data: Vec<f32>,
    width: usize,
    channels: usize,
    side: usize,
    stride: usize,
    count: Option<f64>,
    seed: Option<f64>,
) -> Result<Vec<f32>, JsError> {
    let grid = inspect::Grid { image: &grey_image(data, width, channels), side, stride };
    let wanted = check_count(count.unwrap_or(f64::MAX).min(grid.count() as f64), side)?;
    Ok(if count.is_some() { grid.draw(wanted, seed_or_fresh(seed)) } else { grid.all() }.into_data())
}

#[wasm_bindgen(js_name = fallenLeaves)]
pub fn fallen_leaves(width: usize, height: usize, count: usize, seed: Option<f64>) -> Vec<f32> {
    inspect::fallen_leaves(width, height, count, seed_or_fresh(seed)).data
}

#[wasm_bindgen(js_name = removeMeans)]
pub fn remove_means(patches: &[f32], side: usize) -> Vec<f32> {
    inspect::without_means(&Matrix::stack(side * side, [patches])).into_data()
}

#[wasm_bindgen(js_name = sortByContrast)]
pub fn sort_by_contrast(patches: &[f32], side: usize) -> Vec<f32> {
    inspect::sort_by_contrast(&Matrix::stack(side * side, [patches])).into_data()
}

#[wasm_bindgen(js_name = addNoise)]
pub fn add_noise(pixels: &[f32], sigma: f32, seed: Option<f64>) -> Vec<f32> {
    inspect::add_noise(pixels, sigma, seed_or_fresh(seed))
}

#[wasm_bindgen]
pub fn psnr(clean: &[f32], estimate: &[f32]) -> f64 {
    inspect::psnr(clean, estimate)
}

pub(super) fn grey_image(data: Vec<f32>, width: usize, channels: usize) -> Image {
    patches::grey(&Image { height: data.len() / (width * channels), data, width, channels })
}
