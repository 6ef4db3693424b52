//! A line continues behind an occluder, if the model has components that expect lines.
//!
//! This is not an illusory contour, whose gap is in plain sight and empty. The blank gap is measured beside it.

use serde::Serialize;

use crate::csm::stimuli::{TestLine, random_aim};
use crate::csm::{Chain, CsmError, Method, Model, Observation, Options};
use crate::linalg::dot;

/// How much of a line's middle 8 pixels appears in the mean percept, relative to how much does when they are shown.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Completion {
    /// With those pixels behind a bar.
    pub hidden: f32,
    /// With the same bar, between two pieces turned by a right angle, which imply no line.
    pub crossed: f32,
    /// With those pixels in sight, and blank.
    pub blank: f32,
}

impl Completion {
    /// The seed draws the line as well as the chains: its place, angle, width and phase.
    pub fn measure(model: &Model, method: Method, contrast: f32, seed: u64) -> Result<Self, CsmError> {
        let line = TestLine::new(&random_aim(seed), contrast);
        let middle = line.middle();
        // Gibbs mixes more slowly, so it needs more sweeps for the same precision.
        let sweeps = if method == Method::Gibbs { 24 } else { 10 };
        let perceived = |stimulus: &[f32], hidden: Option<&[u8]>| {
            let options = Options { method, seed, ..Options::default() };
            let mut chain = Chain::start(model, Observation { stimulus, hidden, noise: None }, &options)?;
            let sweep = |_| {
                chain.sweep();
                dot(&chain.expectation().percept, &middle)
            };
            Ok::<f32, CsmError>((0..sweeps).map(sweep).sum())
        };
        let shown = perceived(&line.whole, None)?.max(f32::MIN_POSITIVE);
        Ok(Self {
            hidden: perceived(&line.whole, Some(&line.gap))? / shown,
            crossed: perceived(&line.crossed, Some(&line.gap))? / shown,
            blank: perceived(&line.pieces(), None)? / shown,
        })
    }
}
