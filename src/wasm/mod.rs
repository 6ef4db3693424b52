//! The bindings to JavaScript. Each converts, calls the library once, and converts back.

#[cfg(feature = "engine")]
mod csm;
#[cfg(feature = "engine")]
mod csm_experiments;
#[cfg(feature = "engine")]
mod denoise;
#[cfg(feature = "engine")]
mod inspect;
mod memory;
#[cfg(feature = "photo")]
mod photo;
#[cfg(feature = "engine")]
mod priors;

use wasm_bindgen::prelude::*;

/// Makes a panic say what went wrong. As a trap, it also tells the page to replace the worker.
#[wasm_bindgen(start)]
fn explain_panics() {
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_val(js_sys::WebAssembly::RuntimeError::new(&panic.to_string()).into())
    }));
}
