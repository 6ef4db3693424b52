//! Restoring a picture, a pass at a time.

use js_sys::{Float32Array, Uint8Array};
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::boundary::read;
use crate::Image;
use crate::denoise::{Denoiser, Quality};
use crate::restore::{self, Blur, Options, Prior};

/// Everything about a job but its arrays.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RestoreJob {
    width: usize,
    height: usize,
    channels: usize,
    kernel_width: usize,
    kernel_height: usize,
    sigma: Option<f32>,
    #[tsify(type = "RestorePrior")]
    prior: Prior,
    seed: Option<f64>,
}

#[wasm_bindgen]
pub struct Restorer(restore::Restorer);

#[wasm_bindgen]
impl Restorer {
    /// With no `corrections`, the quality is fast.
    #[wasm_bindgen(constructor)]
    pub fn new(prior: &[u8], estimator: &[u8], corrections: Vec<Uint8Array>) -> Result<Restorer, JsError> {
        let mut denoiser = Denoiser::new(prior, estimator)?;
        let quality = if corrections.is_empty() { Quality::Fast } else { Quality::Best };
        corrections.iter().try_for_each(|correction| denoiser.add_correction(&correction.to_vec()))?;
        Ok(Self(restore::Restorer::new(denoiser, quality)))
    }

    pub fn start(
        &self,
        job: Ts<RestoreJob>,
        data: Vec<f32>,
        hidden: Option<Vec<u8>>,
        kernel: Option<Vec<f32>>,
    ) -> Result<Restoration, JsError> {
        let RestoreJob { width, height, channels, kernel_width, kernel_height, sigma, prior, seed } =
            read(job)?;
        let blur = kernel.map(|weights| Blur::new(&weights, kernel_width, kernel_height)).transpose()?;
        let seed = seed.map(|seed| seed as u64);
        let options = Options {
            hidden: hidden.as_deref(),
            blur: blur.as_ref(),
            sigma,
            quantisation: None,
            prior,
            seed,
        };
        Ok(Restoration(self.0.start(Image { data, width, height, channels }, &options)?))
    }
}

#[wasm_bindgen]
pub struct Restoration(restore::Restoration);

#[wasm_bindgen]
impl Restoration {
    /// Makes one pass, and returns the share of the work that is done.
    pub fn step(&mut self) -> f32 {
        self.0.step()
    }

    pub fn pixels(&self) -> Float32Array {
        self.0.image().data.as_slice().into()
    }
}

/// Refuses a picture that is too large to deblur, before its pixels are copied.
#[wasm_bindgen(js_name = checkRestorable)]
pub fn check_restorable(width: usize, height: usize) -> Result<(), JsError> {
    Ok(restore::check_size(width, height, None)?)
}

#[wasm_bindgen(js_name = addBlur)]
pub fn add_blur(
    data: Vec<f32>,
    width: usize,
    height: usize,
    kernel: &[f32],
    kernel_width: usize,
    kernel_height: usize,
) -> Result<Vec<f32>, JsError> {
    let image = Image { channels: data.len() / (width * height), data, width, height };
    Ok(Blur::new(kernel, kernel_width, kernel_height)?.apply(&image).data)
}
