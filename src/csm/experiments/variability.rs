//! The variance of responses falls with contrast (Churchland and others 2010).

use serde::Serialize;

use super::moments::Moments;
use crate::csm::stimuli::{grating, with_contrast};
use crate::csm::{Cell, CsmError, Model, add_noise};
use crate::linalg::ascending_order;
use crate::random::seeded;

const SWEEPS: usize = 40;
/// In the choice of a cell that is not driven, one parallel to the grating counts as this many pixels further away.
const PARALLEL_PENALTY: f32 = 20.0;

/// Responses to one cell's best grating, with the pixel noise that the model expects.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Variability {
    /// The variance of the potential, averaged over all cells.
    pub all: f32,
    /// The variance of the cell that the grating drives.
    pub driven: f32,
    /// The potential after each sweep of a cell that it does not drive: the nearest one at right angles.
    pub trace: Vec<f32>,
}

impl Variability {
    /// Runs one chain on the grating.
    pub fn measure(model: &Model, cell: usize, contrast: f32, seed: u64) -> Result<Self, CsmError> {
        let aim = model.cell(cell)?;
        let idle = crossing_cell(model, &aim);
        let mut stimulus = with_contrast(grating(&aim), contrast);
        add_noise(&mut stimulus, model.filters.noise_variance, &mut seeded(!seed));
        let mut moments = Moments::new(model, &stimulus, seed)?;
        let sweep = |_| {
            moments.sweep();
            moments.chain.state().v[idle]
        };
        let trace = (0..SWEEPS).map(sweep).collect();
        let covariance = moments.covariance();
        Ok(Self {
            all: covariance.trace() / covariance.rows() as f32,
            driven: covariance[(cell, cell)],
            trace,
        })
    }
}

/// The cell that is nearest to `aim` while lying at right angles to it.
fn crossing_cell(model: &Model, aim: &Cell) -> usize {
    let misfit = |cell: Cell| {
        let alignment = (cell.orientation - aim.orientation).to_radians().cos().abs();
        (cell.x - aim.x).hypot(cell.y - aim.y) + PARALLEL_PENALTY * alignment
    };
    let misfits = model.filters.pixels.iter_rows().map(|filter| misfit(Cell::of(filter)));
    ascending_order(&misfits.collect::<Vec<_>>())[0]
}
