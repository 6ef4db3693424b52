//! The bundled Component Scale Mixture, and the command that trains one.

mod bundled;
mod contours;
mod experiments;
mod training;

use std::sync::LazyLock;

use patchprior::csm::{Csm, Pattern, Stimulus};
use patchprior::model_file::ModelFile;

const BYTES: &[u8] = include_bytes!("../../../www/models/csm.safetensors");

static CSM: LazyLock<Csm> = LazyLock::new(|| Csm::from_bytes(BYTES).unwrap());

fn stimulus(pattern: Pattern, orientation: f32, contrast: f32) -> Vec<f32> {
    Stimulus { pattern, orientation, contrast }.render(&CSM).unwrap()
}

/// The message with which a model file is refused after this change to it.
fn refusal(bytes: &[u8], change: impl FnOnce(&mut ModelFile)) -> String {
    let mut file = ModelFile::from_bytes(bytes).unwrap();
    change(&mut file);
    Csm::from_bytes(&file.to_bytes()).unwrap_err().to_string()
}

fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let values: Vec<f32> = values.into_iter().collect();
    values.iter().sum::<f32>() / values.len() as f32
}
