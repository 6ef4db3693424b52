//! The top-down effect: a cell with nothing in its receptive field responds to an illusory contour.

use std::sync::Arc;

use serde::Serialize;

use super::mean_response;
use crate::csm::evidence::only_visible;
use crate::csm::stimuli::{TestLine, with_contrast, with_gap};
use crate::csm::{CsmError, Gamma, Model, Thin};
use crate::linalg::{Matrix, add_scaled, dot};

const SWEEPS: usize = 16;
/// The prior of the hand-built component's strength. Like a learned thin one, it is off until its line appears.
const HAND_BUILT_STRENGTH: Gamma = Gamma { shape: 0.15, scale: 0.2 };
/// The trace of the hand-built component's covariance, at a strength of 1. Learned components have about as much.
const HAND_BUILT_VARIANCE: f32 = 256.0;

/// Three stimuli for one cell. The last two are blank in the gap, and its filter's response to them is zero.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Contours {
    /// An index into the model's cells.
    pub cell: usize,
    /// A line through the cell, at the contrast asked for.
    pub whole: Vec<f32>,
    /// The same with a gap over the cell.
    pub gapped: Vec<f32>,
    /// The two flanking pieces turned by a right angle, so that they imply no contour.
    pub crossed: Vec<f32>,
}

/// The cell's mean potential for each of the [`Contours`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Contour {
    /// For the whole line.
    pub whole: f32,
    /// For the line with a gap.
    pub gapped: f32,
    /// For the crossed pieces.
    pub crossed: f32,
    /// `A E[v]` for the gapped line, scaled to the stimulus's contrast.
    pub percept: Vec<f32>,
}

impl Contours {
    /// The lines for one cell, with its own orientation, frequency and phase.
    pub fn new(model: &Model, cell: usize, contrast: f32) -> Result<Self, CsmError> {
        let aim = model.cell(cell)?;
        let TestLine { whole, crossed, gap } = TestLine::new(&aim, contrast);
        let [gapped, crossed] = [with_gap(whole.clone(), &aim), crossed]
            .map(|pieces| without_input_to(model, cell, &gap, &pieces));
        Ok(Self { cell, whole, gapped, crossed })
    }

    /// The model with one more component, built by hand, in which the cells along the whole line vary as one.
    ///
    /// It is made from the test line itself, so it illustrates the effect and predicts nothing.
    pub fn with_hand_built_component(&self, model: &Model) -> Model {
        with_hand_built_component(model, &self.whole)
    }

    /// Shows the three stimuli to a model that has the same filters.
    pub fn measure(&self, model: &Model, seed: u64) -> Result<Contour, CsmError> {
        let respond = |stimulus: &[f32]| mean_response(model, stimulus, SWEEPS, seed);
        let gapped = respond(&self.gapped)?;
        Ok(Contour {
            whole: respond(&self.whole)?[self.cell],
            gapped: gapped[self.cell],
            crossed: respond(&self.crossed)?[self.cell],
            percept: with_contrast(model.filters.percept(&gapped, 1.0), crate::csm::contrast(&self.gapped)),
        })
    }
}

/// The model with one more thin component, whose only pattern is `line`.
pub(super) fn with_hand_built_component(model: &Model, line: &[f32]) -> Model {
    let template = model.filters.responses(line);
    let gain = (HAND_BUILT_VARIANCE / dot(&template, &template).max(f32::MIN_POSITIVE)).sqrt();
    let (learned_roots, rank, strength) = match &model.thin {
        Some(thin) => (thin.roots().data(), thin.rank(), thin.strength),
        None => (&[][..], 1, HAND_BUILT_STRENGTH),
    };
    let mut roots = learned_roots.to_vec();
    roots.extend(template.iter().map(|response| gain * response));
    // Thin components share one rank, so the new one's other rows are zeros.
    roots.resize(learned_roots.len() + rank * template.len(), 0.0);
    let thin = Thin::new(Matrix::new(roots.len() / template.len(), template.len(), roots), rank, strength);
    Model { thin: Some(Arc::new(thin)), ..model.clone() }
}

/// The stimulus with a blank gap, and without what reaches the cell through the tails of its filter: both
/// `(Aᵀx)_i` and `y_i` become zero. It is the smallest change outside the gap that does so.
fn without_input_to(model: &Model, cell: usize, gap: &[u8], stimulus: &[f32]) -> Vec<f32> {
    let remove =
        |from: &mut [f32], axis: &[f32]| add_scaled(from, -dot(from, axis) / dot(axis, axis).max(1e-8), axis);
    let mut stimulus = only_visible(stimulus, gap);
    let filter = only_visible(model.filters.pixels.row(cell), gap);
    let mut analysis = only_visible(model.filters.analysis.row(cell), gap);
    remove(&mut analysis, &filter);
    remove(&mut stimulus, &filter);
    remove(&mut stimulus, &analysis);
    stimulus
}
