//! What the teaching figures see of a prior. Only those figures call it, with values that they have checked.

use std::rc::Rc;

use js_sys::{Array, Float32Array, Float64Array, Object, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::Image;
use crate::linalg::Matrix;
use crate::priors::inspect;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface Overview { side: number; weights: Float32Array; deviations: Float32Array; orientations: Uint8Array; edges: boolean[]; portraits: Float32Array }
export interface Axes { spectrum: Float32Array; eigenvectors: Float32Array }
export interface Explanation { responsibilities: Float32Array; component: number; gains: Float32Array; denoised: Float32Array }
export interface LessonProgress { steps: number; bits: Float64Array; weights: Float32Array; deviations: Float32Array; eigenvectors: Float32Array; samples: Float32Array }
"#;

#[wasm_bindgen]
pub struct Components(Rc<inspect::Components>);

impl From<inspect::Components> for Components {
    fn from(components: inspect::Components) -> Self {
        Self(Rc::new(components))
    }
}

#[wasm_bindgen]
impl Components {
    #[wasm_bindgen(unchecked_return_type = "Overview")]
    pub fn overview(&self) -> Result<Object, JsValue> {
        let portraits = self.0.portraits();
        let orientations: Vec<u8> = portraits.iter().map(|portrait| portrait.orientation as u8).collect();
        record([
            ("side", self.0.model().side().into()),
            ("weights", floats(portraits.iter().map(|portrait| portrait.weight))),
            ("deviations", floats(portraits.iter().map(|portrait| portrait.deviation))),
            ("orientations", Uint8Array::from(&orientations[..]).into()),
            (
                "edges",
                Array::from_iter(portraits.iter().map(|portrait| JsValue::from(portrait.is_edge))).into(),
            ),
            ("portraits", floats(portraits.into_iter().flat_map(|portrait| portrait.pattern))),
        ])
    }

    #[wasm_bindgen(unchecked_return_type = "Axes")]
    pub fn axes(&self, rank: usize, count: usize) -> Result<Object, JsValue> {
        let inspect::Axes { spectrum, eigenvectors } = self.0.axes(rank);
        record([
            ("spectrum", floats(spectrum.clone())),
            ("eigenvectors", floats(eigenvectors.iter_rows().take(count).flatten().copied())),
        ])
    }

    pub fn sample(&self, rank: usize, count: usize, seed: u32) -> Vec<f32> {
        self.0.sample(rank, count, seed.into()).into_data()
    }

    pub fn nearest(&self, rank: usize, other: &Components) -> usize {
        self.0.nearest(rank, &other.0)
    }

    #[wasm_bindgen(unchecked_return_type = "Explanation")]
    pub fn explain(&self, noisy: Vec<f32>, sigma: f32) -> Result<Object, JsValue> {
        let explanation = self.0.explain(&Matrix::new(1, noisy.len(), noisy), sigma);
        record([
            ("responsibilities", floats(explanation.responsibilities)),
            ("component", explanation.component.into()),
            ("gains", floats(explanation.gains)),
            ("denoised", floats(explanation.denoised)),
        ])
    }

    pub fn surprise(&self, patch: Vec<f32>) -> f32 {
        self.0.surprise(&Matrix::new(1, patch.len(), patch))[0]
    }

    #[wasm_bindgen(js_name = mapComponents)]
    pub fn map_components(&self, noisy: Vec<f32>, width: usize, sigma: f32) -> Sweep {
        inspect::Sweep::components(self.0.clone(), grey_image(noisy, width), sigma).into()
    }

    #[wasm_bindgen(js_name = mapSurprise)]
    pub fn map_surprise(&self, pixels: Vec<f32>, width: usize) -> Sweep {
        inspect::Sweep::surprise(self.0.clone(), grey_image(pixels, width)).into()
    }
}

#[wasm_bindgen]
pub struct Sweep(inspect::Sweep);

impl From<inspect::Sweep> for Sweep {
    fn from(sweep: inspect::Sweep) -> Self {
        Self(sweep)
    }
}

#[wasm_bindgen]
impl Sweep {
    pub fn step(&mut self) -> Result<f64, JsError> {
        Ok(self.0.step()?)
    }

    pub fn result(&self) -> Vec<f32> {
        self.0.result()
    }
}

#[wasm_bindgen]
pub struct Lesson(inspect::Lesson);

#[wasm_bindgen]
impl Lesson {
    #[wasm_bindgen(constructor)]
    pub fn new(photo: Vec<f32>, width: usize, side: usize, components: usize, seed: u32) -> Lesson {
        Self(inspect::Lesson::new(grey_image(photo, width), side, components, seed.into()))
    }

    #[wasm_bindgen(js_name = stepTowards)]
    pub fn step_towards(&mut self, steps: usize) {
        self.0.step_towards(steps);
    }

    /// With `count` eigenvectors and samples of each component.
    #[wasm_bindgen(unchecked_return_type = "LessonProgress")]
    pub fn progress(&self, count: usize) -> Result<Object, JsValue> {
        let axes = self.0.axes(count);
        record([
            ("steps", self.0.steps().into()),
            ("bits", Float64Array::from(self.0.bits()).into()),
            ("weights", floats(self.0.weights().to_vec())),
            ("deviations", floats(axes.iter().map(inspect::Axes::deviation))),
            ("eigenvectors", floats(axes.into_iter().flat_map(|axes| axes.eigenvectors.into_data()))),
            ("samples", floats(self.0.samples(count).into_data())),
        ])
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

#[wasm_bindgen(js_name = addNoise)]
pub fn add_noise(pixels: &[f32], sigma: f32, seed: u32) -> Vec<f32> {
    inspect::add_noise(pixels, sigma, seed.into())
}

#[wasm_bindgen]
pub fn psnr(clean: &[f32], estimate: &[f32]) -> f64 {
    inspect::psnr(clean, estimate)
}

#[wasm_bindgen(js_name = realPatches)]
pub fn real_patches(bank: &[u8], side: usize, count: usize, seed: u32) -> Vec<f32> {
    inspect::real_patches(bank, side, count, seed.into()).into_data()
}

#[wasm_bindgen(js_name = sortByContrast)]
pub fn sort_by_contrast(patches: &[f32], side: usize) -> Vec<f32> {
    inspect::sort_by_contrast(&Matrix::stack(side * side, [patches])).into_data()
}

pub(super) fn grey_image(data: Vec<f32>, width: usize) -> Image {
    Image { height: data.len() / width, data, width, channels: 1 }
}

/// A plain object. Unlike serde's, it keeps typed arrays, which a worker transfers without a copy.
fn record<const COUNT: usize>(entries: [(&str, JsValue); COUNT]) -> Result<Object, JsValue> {
    let object = Object::new();
    for (name, value) in entries {
        Reflect::set(&object, &name.into(), &value)?;
    }
    Ok(object)
}

fn floats(values: impl IntoIterator<Item = f32>) -> JsValue {
    Float32Array::from(&Vec::from_iter(values)[..]).into()
}
