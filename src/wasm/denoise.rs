//! The denoiser. Pixels cross as typed arrays; everything else as plain objects.

use js_sys::Float32Array;
use serde::Serialize;
use serde_wasm_bindgen::{from_value, to_value};
use wasm_bindgen::prelude::*;

use crate::denoise::{self, NoiseModel, Settings, Tile};
use crate::{Image, Rect};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface Rect { x: number; y: number; width: number; height: number }
export interface Tile { target: Rect; source: Rect }
export interface Settings { quality: "fast" | "best"; strength: number; colourStrength: number; grain: number }
export interface Noise { sigma: number; slight: boolean; model: unknown }
"#;

#[derive(Serialize)]
struct Noise {
    sigma: f32,
    slight: bool,
    model: NoiseModel,
}

#[wasm_bindgen]
pub struct Denoiser(denoise::Denoiser);

#[wasm_bindgen]
impl Denoiser {
    #[wasm_bindgen(constructor)]
    pub fn new(
        prior: &[u8],
        estimator: &[u8],
        correction: &[u8],
        model: Option<Vec<u8>>,
    ) -> Result<Denoiser, JsError> {
        let bundled = denoise::Denoiser::new(prior, estimator, correction)?;
        Ok(Self(match model {
            Some(model) => bundled.with_model(&model)?,
            None => bundled,
        }))
    }

    /// The windows that `estimate` wants to see.
    #[wasm_bindgen(unchecked_return_type = "Rect[]")]
    pub fn survey(&self, width: usize, height: usize) -> Result<JsValue, JsError> {
        Ok(to_value(&denoise::survey(width, height))?)
    }

    /// The tiles of a run. Settings that are out of range are refused here, before any work.
    #[wasm_bindgen(unchecked_return_type = "Tile[]")]
    pub fn tiles(
        &self,
        width: usize,
        height: usize,
        #[wasm_bindgen(unchecked_param_type = "Settings")] settings: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Rect")] view: JsValue,
        side: Option<usize>,
    ) -> Result<JsValue, JsError> {
        let settings: Settings = from_value(settings)?;
        settings.check()?;
        Ok(to_value(&denoise::tiles_around(from_value(view)?, width, height, settings.quality, side))?)
    }

    /// For the benchmark of the kernel.
    #[wasm_bindgen(js_name = productsPerPixel)]
    pub fn products_per_pixel(&self) -> f32 {
        self.0.products_per_pixel()
    }

    #[wasm_bindgen(unchecked_return_type = "Noise")]
    pub fn estimate(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Rect[]")] rects: JsValue,
        windows: Vec<Float32Array>,
        channels: usize,
        sigma: Option<f32>,
    ) -> Result<JsValue, JsError> {
        let rects: Vec<Rect> = from_value(rects)?;
        let windows: Vec<Image> = rects
            .into_iter()
            .zip(windows)
            .map(|(rect, pixels)| window(rect, pixels.to_vec(), channels))
            .collect();
        let model = self.0.estimate(&windows, sigma)?;
        Ok(to_value(&Noise { sigma: model.sigma(), slight: model.is_slight(), model })?)
    }

    /// `noise` is the `model` of an estimate. The result is written over the start of `pixels`.
    #[wasm_bindgen(js_name = denoiseTile)]
    pub fn denoise_tile(
        &self,
        pixels: Float32Array,
        channels: usize,
        #[wasm_bindgen(unchecked_param_type = "Tile")] tile: JsValue,
        noise: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Settings")] settings: JsValue,
    ) -> Result<Float32Array, JsError> {
        let tile: Tile = from_value(tile)?;
        let source = window(tile.source, pixels.to_vec(), channels);
        let clean = self.0.denoise_tile(&source, tile, &from_value(noise)?, &from_value(settings)?)?.data;
        let result = pixels.subarray(0, clean.len() as u32);
        result.copy_from(&clean);
        Ok(result)
    }
}

fn window(rect: Rect, data: Vec<f32>, channels: usize) -> Image {
    Image { data, width: rect.width, height: rect.height, channels }
}
