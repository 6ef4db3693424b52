//! The denoiser. Pixels cross as typed arrays; everything else as plain objects.

use js_sys::Float32Array;
use serde::Serialize;
use serde_wasm_bindgen::from_value;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::boundary::{read, write, write_all};
use crate::denoise::{self, NoiseModel, Settings, Speciality, Tile};
use crate::{Image, Rect};

#[derive(Serialize, Tsify)]
pub struct Noise {
    sigma: f32,
    level: f32,
    span: f32,
    slight: bool,
    #[serde(rename = "evenGrain")]
    even_grain: bool,
    speciality: Speciality,
    #[tsify(type = "unknown")]
    model: NoiseModel,
}

impl From<NoiseModel> for Noise {
    fn from(model: NoiseModel) -> Self {
        Self {
            sigma: model.sigma(),
            level: model.level(),
            span: model.span(),
            slight: model.is_slight(),
            even_grain: model.has_even_grain(),
            speciality: model.speciality(),
            model,
        }
    }
}

/// Only for the copy of this module that still has its relaxed SIMD instructions, and before any model is opened.
#[wasm_bindgen(js_name = allowRelaxedSimd)]
pub fn allow_relaxed_simd() {
    crate::kernel::allow_relaxed_simd();
}

#[wasm_bindgen]
pub struct Denoiser(pub(super) denoise::Denoiser);

#[wasm_bindgen]
impl Denoiser {
    #[wasm_bindgen(constructor)]
    pub fn new(prior: &[u8], estimator: &[u8], model: Option<Vec<u8>>) -> Result<Denoiser, JsError> {
        let bundled = denoise::Denoiser::new(prior, estimator)?;
        Ok(Self(match model {
            Some(model) => bundled.with_model(&model)?,
            None => bundled,
        }))
    }

    /// The best quality needs the one that the noise's `speciality` names.
    #[wasm_bindgen(js_name = addCorrection)]
    pub fn add_correction(&mut self, correction: &[u8]) -> Result<(), JsError> {
        Ok(self.0.add_correction(correction)?)
    }

    /// The windows that `estimate` wants to see.
    pub fn survey(&self, width: usize, height: usize) -> Result<Vec<Ts<Rect>>, JsError> {
        Ok(write_all(&denoise::survey(width, height))?)
    }

    /// The tiles of a run. Settings that are out of range are refused here, before any work.
    pub fn tiles(
        &self,
        width: usize,
        height: usize,
        settings: Ts<Settings>,
        view: Ts<Rect>,
        side: Option<usize>,
    ) -> Result<Vec<Ts<Tile>>, JsError> {
        let settings: Settings = read(settings)?;
        settings.check()?;
        let bounds = Rect { x: 0, y: 0, width, height };
        Ok(write_all(&self.0.tiles(bounds, read(view)?, settings.quality, side))?)
    }

    pub fn estimate(
        &self,
        rects: Vec<Ts<Rect>>,
        windows: Vec<Float32Array>,
        channels: usize,
        sigma: Option<f32>,
    ) -> Result<Ts<Noise>, JsError> {
        Ok(write(&Noise::from(self.0.estimate(&surveyed(rects, windows, channels)?, sigma)?))?)
    }

    /// As `estimate`, but with the noise of the plain `area`, which holds `pixels`.
    pub fn measure(
        &self,
        rects: Vec<Ts<Rect>>,
        windows: Vec<Float32Array>,
        channels: usize,
        area: Ts<Rect>,
        pixels: Vec<f32>,
    ) -> Result<Ts<Noise>, JsError> {
        let plain = window(read(area)?, pixels, channels);
        Ok(write(&Noise::from(self.0.measure(&surveyed(rects, windows, channels)?, &plain)?))?)
    }

    /// As `estimate`, but all of the picture's noise floor is taken for noise.
    #[wasm_bindgen(js_name = measureWhole)]
    pub fn measure_whole(
        &self,
        rects: Vec<Ts<Rect>>,
        windows: Vec<Float32Array>,
        channels: usize,
    ) -> Result<Ts<Noise>, JsError> {
        Ok(write(&Noise::from(self.0.measure_whole(&surveyed(rects, windows, channels)?)?))?)
    }

    /// The `model` of an estimate, together with what a photo's `quantisation` says of its compression.
    pub fn compressed(&self, noise: JsValue, quantisation: JsValue) -> Result<Ts<Noise>, JsError> {
        let noise: NoiseModel = from_value(noise)?;
        Ok(write(&Noise::from(noise.compressed(from_value(quantisation)?)))?)
    }

    /// The level in each 16x16 macroblock that touches the tile's target. The arguments are those of `denoiseTile`.
    #[wasm_bindgen(js_name = noiseLevels)]
    pub fn noise_levels(
        &self,
        pixels: Vec<f32>,
        channels: usize,
        tile: Ts<Tile>,
        noise: JsValue,
    ) -> Result<Vec<f32>, JsError> {
        let tile: Tile = read(tile)?;
        Ok(self.0.noise_levels(&window(tile.source, pixels, channels), tile, &from_value(noise)?)?.data)
    }

    /// `noise` is the `model` of an estimate. The result is written over the start of `pixels`.
    #[wasm_bindgen(js_name = denoiseTile)]
    pub fn denoise_tile(
        &self,
        pixels: Float32Array,
        channels: usize,
        tile: Ts<Tile>,
        noise: JsValue,
        settings: Ts<Settings>,
    ) -> Result<Float32Array, JsError> {
        let tile: Tile = read(tile)?;
        let source = window(tile.source, pixels.to_vec(), channels);
        let clean = self.0.denoise_tile(&source, tile, &from_value(noise)?, &read(settings)?)?.data;
        let result = pixels.subarray(0, clean.len() as u32);
        result.copy_from(&clean);
        Ok(result)
    }
}

fn window(rect: Rect, data: Vec<f32>, channels: usize) -> Image {
    Image { data, width: rect.width, height: rect.height, channels }
}

fn surveyed(
    rects: Vec<Ts<Rect>>,
    windows: Vec<Float32Array>,
    channels: usize,
) -> Result<Vec<Image>, JsError> {
    let images = rects.into_iter().zip(windows);
    images.map(|(rect, pixels)| Ok(window(read(rect)?, pixels.to_vec(), channels))).collect()
}
