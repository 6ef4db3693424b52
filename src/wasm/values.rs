//! The values that the bindings of the priors and of the CSM share, and the limits on them.

use serde::{Serialize, Serializer};
use wasm_bindgen::JsError;

use crate::linalg::Matrix;
use crate::priors::check_finite;
use crate::random;

/// The most pixels that one call returns: 256 MB of them.
const MOST_PIXELS: usize = 1 << 26;

/// A field that reaches JavaScript as the typed array of this name, which a worker transfers without a copy.
pub struct Float32Array(Vec<f32>);

impl From<Vec<f32>> for Float32Array {
    fn from(values: Vec<f32>) -> Self {
        Self(values)
    }
}

impl Serialize for Float32Array {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_wasm_bindgen::preserve::serialize(&js_sys::Float32Array::from(&self.0[..]), serializer)
    }
}

/// A seed from JavaScript is a whole number, which may be too large for 32 bits.
pub fn seed_or_fresh(seed: Option<f64>) -> u64 {
    seed.map_or_else(random::fresh_seed, |seed| seed as u64)
}

/// The values of a result, unless one has overflowed.
pub fn finite(result: Matrix) -> Result<Vec<f32>, JsError> {
    check_finite(result.data())?;
    Ok(result.into_data())
}

/// Refuses a number of patches that would not fit in memory.
pub fn check_count(count: f64, side: usize) -> Result<usize, JsError> {
    let most = MOST_PIXELS / side.pow(2);
    if count > most as f64 {
        let message = format!("count is {count}, but one call draws at most {most} patches of this size.");
        return Err(JsError::new(&message));
    }
    Ok(count as usize)
}
