//! The experiments on the Component Scale Mixture.

use serde::Serialize;
use serde_wasm_bindgen::to_value;
use wasm_bindgen::prelude::*;

use super::csm::Csm;
use crate::csm::Model;
use crate::csm::experiments::{self, Contours, Portrait, Tuning, Variability};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface Tuning { offsets: number[]; responses: number[]; halfWidth: number }
export interface Variability { all: number; driven: number; trace: number[] }
export interface Contours { whole: number[]; gapped: number[]; crossed: number[] }
export interface Contour { whole: number; gapped: number; crossed: number; percept: number[] }
export interface Portrait {
  deviations: number[]; links: { cells: [number, number]; correlations: number[] }[]; samples: number[];
}
export interface LearningHistory {
  likelihood: number[]; distance: number[]; diagonalSteps: number; controlLikelihood: number;
  advantage: { mean: number; error: number; wins: number; patches: number };
}
export interface CorrelationReport {
  total: { stimuli: number; repeats: number }; conditional: { stimuli: number; repeats: number };
  pairs: { first: number[]; second: number[]; correlation: number }[]; strengths: number[][];
}
export interface CorrelationResults {
  plaids: number[][]; cells: [number, number]; reports: [model: CorrelationReport, control: CorrelationReport];
}
"#;

impl Csm {
    fn subject(&self, control: bool) -> &Model {
        if control { &self.0.control } else { &self.0.model }
    }
}

/// With `control` set, an experiment runs on the Gaussian scale mixture.
#[wasm_bindgen]
impl Csm {
    #[wasm_bindgen(unchecked_return_type = "Tuning")]
    pub fn tuning(&self, control: bool, cell: usize, contrast: f32, seed: u32) -> Result<JsValue, JsError> {
        Ok(to_value(&Tuning::measure(self.subject(control), cell, contrast, seed.into())?)?)
    }

    #[wasm_bindgen(unchecked_return_type = "Variability")]
    pub fn variability(
        &self,
        control: bool,
        cell: usize,
        contrast: f32,
        seed: u32,
    ) -> Result<JsValue, JsError> {
        Ok(to_value(&Variability::measure(self.subject(control), cell, contrast, seed.into())?)?)
    }

    pub fn correlations(&self, contrast: f32, seed: u32) -> Result<Correlations, JsError> {
        Ok(Correlations(experiments::Correlations::new(&self.0, contrast, seed.into())?))
    }

    #[wasm_bindgen(unchecked_return_type = "Contours")]
    pub fn contours(&self, cell: usize, contrast: f32) -> Result<JsValue, JsError> {
        Ok(to_value(&Contours::new(&self.0.model, cell, contrast)?)?)
    }

    #[wasm_bindgen(unchecked_return_type = "Contour")]
    pub fn contour(
        &self,
        control: bool,
        hand_built: bool,
        cell: usize,
        contrast: f32,
        seed: u32,
    ) -> Result<JsValue, JsError> {
        let (contours, model) = (Contours::new(&self.0.model, cell, contrast)?, self.subject(control));
        let model = if hand_built { &contours.with_hand_built_component(model) } else { model };
        Ok(to_value(&contours.measure(model, seed.into())?)?)
    }

    /// One for each component, then one for the control.
    #[wasm_bindgen(unchecked_return_type = "Portrait[]")]
    pub fn portraits(&self, seed: u32) -> Result<JsValue, JsError> {
        Ok(to_value(&Portrait::all(&self.0.model, &self.0.control, seed.into()))?)
    }

    #[wasm_bindgen(unchecked_return_type = "LearningHistory")]
    pub fn history(&self) -> Result<JsValue, JsError> {
        Ok(to_value(&self.0.history)?)
    }
}

#[wasm_bindgen]
pub struct Correlations(experiments::Correlations);

#[derive(Serialize)]
struct CorrelationResults<'a> {
    reports: [experiments::CorrelationReport; 2],
    plaids: &'a [Vec<f32>; 2],
    cells: [usize; 2],
}

#[wasm_bindgen]
impl Correlations {
    #[wasm_bindgen(unchecked_return_type = "CorrelationResults")]
    pub fn step(&mut self, sweeps: usize) -> Result<JsValue, JsError> {
        let reports = self.0.step(sweeps);
        Ok(to_value(&CorrelationResults { reports, plaids: &self.0.plaids, cells: self.0.cells })?)
    }
}
