//! The Component Scale Mixture and its chains.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::boundary::{read, write, write_all};
use super::values::{Float32Array, seed_or_fresh};
use crate::csm::{self, Cell, Conditional, Expectation, Method, Observation, Start, Stimulus};
use crate::random::seeded;

#[derive(Serialize, Tsify)]
pub struct ChainState {
    /// The membrane potential of each cell.
    v: Float32Array,
    /// The strength of each component.
    g: Float32Array,
    /// The contrast.
    z: f32,
    /// What the latest step drew: "v", "g1" to "g10" (`g[0]` to `g[9]`) or "z" for Gibbs, and "all" for HMC.
    /// With thin components, Gibbs draws every strength in one step, "g".
    updated: String,
    /// The steps taken so far.
    steps: u32,
}

#[derive(Deserialize, Tsify)]
pub struct ChainSetup {
    method: Method,
    start: Start,
    /// Components and the strengths that they are held at.
    clamps: Vec<(usize, f32)>,
    /// Whether the chain samples the control, a Gaussian scale mixture.
    control: bool,
}

#[derive(Deserialize, Tsify)]
#[serde(transparent)]
pub struct Clamps(Vec<(usize, f32)>);

#[wasm_bindgen]
pub struct Csm(pub(super) csm::Csm);

impl Csm {
    pub(super) fn subject(&self, control: bool) -> &csm::Model {
        if control { &self.0.control } else { &self.0.model }
    }
}

#[wasm_bindgen]
impl Csm {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Result<Csm, JsError> {
        Ok(Self(csm::Csm::from_bytes(bytes)?))
    }

    pub fn cells(&self) -> Result<Vec<Ts<Cell>>, JsError> {
        Ok(write_all(&self.0.cells())?)
    }

    /// Each cell's filter as pixels, one after another.
    pub fn filters(&self) -> Vec<f32> {
        self.0.model.filters.pixels.data().to_vec()
    }

    /// `C_k`, row by row.
    pub fn covariance(&self, component: usize) -> Result<Vec<f32>, JsError> {
        Ok(self.0.model.component(component)?.into_data())
    }

    /// `A v`.
    pub fn picture(&self, v: &[f32]) -> Result<Vec<f32>, JsError> {
        let (found, expected) = (v.len(), self.0.model.cell_count());
        if found != expected {
            return Err(JsError::new(&format!("v has {found} values, but the model has {expected} cells.")));
        }
        Ok(self.0.model.filters.percept(v, 1.0))
    }

    pub fn stimulus(&self, stimulus: Ts<Stimulus>, noise: f32, seed: f64) -> Result<Vec<f32>, JsError> {
        let mut pixels = read(stimulus)?.render(&self.0)?;
        if noise > 0.0 {
            // The seed is inverted so that the noise is independent of a chain that has the same seed.
            csm::add_noise(&mut pixels, noise, &mut seeded(!(seed as u64)));
        }
        Ok(pixels)
    }

    pub fn chain(
        &self,
        stimulus: &[f32],
        hidden: Option<Vec<u8>>,
        noise: Option<f32>,
        setup: Ts<ChainSetup>,
        seed: Option<f64>,
    ) -> Result<Chain, JsError> {
        let ChainSetup { method, start, clamps, control } = read(setup)?;
        let options = csm::Options { method, seed: seed_or_fresh(seed), start, clamps };
        let observation = Observation { stimulus, hidden: hidden.as_deref(), noise };
        Ok(Chain(csm::Chain::start(self.subject(control), observation, &options)?))
    }

    #[wasm_bindgen(js_name = effectiveSampleSize)]
    pub fn effective_sample_size(&self, trace: &[f32]) -> f32 {
        csm::effective_sample_size(trace)
    }
}

#[wasm_bindgen]
pub struct Chain(csm::Chain);

#[wasm_bindgen]
impl Chain {
    pub fn state(&self) -> Result<Ts<ChainState>, JsError> {
        let csm::State { v, g, z, steps } = self.0.checked_state()?;
        let updated = self.0.updated().to_string();
        Ok(write(&ChainState { v: v.clone().into(), g: g.clone().into(), z: *z, updated, steps: *steps })?)
    }

    pub fn step(&mut self) -> Result<Ts<ChainState>, JsError> {
        self.0.step();
        self.state()
    }

    pub fn sweep(&mut self) -> Result<Ts<ChainState>, JsError> {
        self.0.sweep();
        self.state()
    }

    pub fn show(
        &mut self,
        stimulus: &[f32],
        hidden: Option<Vec<u8>>,
        noise: Option<f32>,
        jump: bool,
    ) -> Result<Ts<ChainState>, JsError> {
        let observation = Observation { stimulus, hidden: hidden.as_deref(), noise };
        if jump { self.0.observe(observation) } else { self.0.observe_without_jump(observation) }?;
        self.state()
    }

    pub fn clamp(&mut self, clamps: Ts<Clamps>) -> Result<Ts<ChainState>, JsError> {
        self.0.clamp(&read(clamps)?.0)?;
        self.state()
    }

    pub fn restore(&mut self, state: Ts<ChainState>) -> Result<(), JsError> {
        let state = serde_wasm_bindgen::from_value(state.into()).map_err(|_| csm::CsmError::ForeignState)?;
        Ok(self.0.restore(state)?)
    }

    pub fn percept(&self) -> Result<Vec<f32>, JsError> {
        let csm::State { v, z, .. } = self.0.checked_state()?;
        Ok(self.0.model().filters.percept(v, *z))
    }

    pub fn expectation(&self) -> Result<Ts<Expectation>, JsError> {
        self.0.checked_state()?;
        Ok(write(&self.0.expectation())?)
    }

    pub fn conditional(&self, cell: usize) -> Result<Ts<Conditional>, JsError> {
        self.0.model().cell(cell)?;
        Ok(write(&self.0.conditional(cell))?)
    }
}
