//! The experiments on the Component Scale Mixture.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::boundary::{read, write, write_all};
use super::csm::Csm;
use crate::csm::experiments::{
    self, Completion, Contour, Contours, CorrelationReport, OnsetReport, OnsetSetup, Portrait, Rebuilt,
    Tuning, Variability,
};
use crate::csm::{History, Method};

/// One measurement of one cell.
#[derive(Deserialize, Tsify)]
pub struct Trial {
    /// An index into the cells.
    cell: usize,
    contrast: f32,
    seed: u64,
    /// Whether it is made on the control, a Gaussian scale mixture.
    control: bool,
}

#[wasm_bindgen]
impl Csm {
    pub fn tuning(&self, trial: Ts<Trial>) -> Result<Ts<Tuning>, JsError> {
        let Trial { cell, contrast, seed, control } = read(trial)?;
        Ok(write(&Tuning::measure(self.subject(control), cell, contrast, seed)?)?)
    }

    pub fn variability(&self, trial: Ts<Trial>) -> Result<Ts<Variability>, JsError> {
        let Trial { cell, contrast, seed, control } = read(trial)?;
        Ok(write(&Variability::measure(self.subject(control), cell, contrast, seed)?)?)
    }

    pub fn correlations(&self, first: &[f32], second: &[f32], seed: f64) -> Result<Correlations, JsError> {
        Ok(Correlations(experiments::Correlations::new(&self.0, [first, second], seed as u64)?))
    }

    pub fn completion(
        &self,
        method: Ts<Method>,
        contrast: f32,
        seed: f64,
        control: bool,
    ) -> Result<Ts<Completion>, JsError> {
        Ok(write(&Completion::measure(self.subject(control), read(method)?, contrast, seed as u64)?)?)
    }

    pub fn contours(&self, cell: usize, contrast: f32) -> Result<Ts<Contours>, JsError> {
        Ok(write(&Contours::new(&self.0.model, cell, contrast)?)?)
    }

    pub fn contour(&self, trial: Ts<Trial>, hand_built: bool) -> Result<Ts<Contour>, JsError> {
        let Trial { cell, contrast, seed, control } = read(trial)?;
        let contours = Contours::new(&self.0.model, cell, contrast)?;
        let model = self.subject(control);
        let model = if hand_built { &contours.with_hand_built_component(model) } else { model };
        Ok(write(&contours.measure(model, seed)?)?)
    }

    pub fn onset(&self, setup: Ts<OnsetSetup>, control: bool) -> Result<Onset, JsError> {
        Ok(Onset(experiments::Onset::new(self.subject(control), read(setup)?)))
    }

    pub fn rebuilt(&self, component: usize, control: bool) -> Result<Ts<Rebuilt>, JsError> {
        Ok(write(&Rebuilt::measure(self.subject(control), component)?)?)
    }

    /// One for each component, then one for the control.
    pub fn portraits(&self, seed: f64) -> Result<Vec<Ts<Portrait>>, JsError> {
        Ok(write_all(&Portrait::all(&self.0.model, &self.0.control, seed as u64))?)
    }

    pub fn history(&self) -> Result<Ts<History>, JsError> {
        Ok(write(&self.0.history)?)
    }
}

#[wasm_bindgen]
pub struct Onset(experiments::Onset);

#[wasm_bindgen]
impl Onset {
    pub fn step(&mut self) -> Result<Ts<OnsetReport>, JsError> {
        Ok(write(&self.0.step()?)?)
    }
}

#[wasm_bindgen]
pub struct Correlations(experiments::Correlations);

#[derive(Serialize, Tsify)]
pub struct CorrelationResults {
    /// The results for the model, and then for the control.
    reports: [CorrelationReport; 2],
    /// The example pair.
    cells: [usize; 2],
}

#[wasm_bindgen]
impl Correlations {
    pub fn step(&mut self, sweeps: usize) -> Result<Ts<CorrelationResults>, JsError> {
        let reports = self.0.step(sweeps);
        Ok(write(&CorrelationResults { reports, cells: self.0.cells })?)
    }
}
