//! The percept averaged exactly over the cells, and which components it comes from.

use serde::Serialize;

use super::Chain;
use crate::csm::evidence::only_hidden;

/// The expected percept, given the chain's present strengths and contrast.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Expectation {
    /// `z A E[v | x, g, z]`. Its mean over a chain is that of the draws, with far less noise.
    pub percept: Vec<f32>,
    /// Each component's part of the percept's energy: in the hidden pixels, or in all if none is hidden.
    pub parts: Vec<f32>,
}

impl Chain {
    /// The expected percept, given the present strengths and contrast.
    pub fn expectation(&self) -> Expectation {
        let point = self.point();
        let evidence = &self.posterior.evidence;
        let model = self.model();
        let percept = model.filters.percept(&point.cell_mean(), point.z());
        let counted =
            evidence.hidden().map_or_else(|| percept.clone(), |hidden| only_hidden(&percept, hidden));
        // The percept is the sum over components of `h_k A C_k Rᵀ a`.
        let left = model.filters.pixels.times_vector(&counted);
        let forms = model.bilinear_forms(&left, &evidence.to_cells(&point.solved));
        let parts = forms.iter().zip(&point.weights).map(|(form, weight)| form * weight).collect();
        Expectation { percept, parts }
    }
}
