//! The pretrained priors that are built into the program, so that it works in any folder.

use std::path::Path;

use anyhow::{Context, Result, bail};
use patchprior::model_file::ModelFile;
use patchprior::priors::Model;

macro_rules! bundle {
    ($($kind:literal)*) => {
        [$(bundle!($kind, 8),)* $(bundle!($kind, 16),)*]
    };
    ($kind:literal, $side:literal) => {
        (concat!($kind, "-", $side), include_bytes!(concat!("../../../www/models/", $kind, "-", $side, ".safetensors")))
    };
}

static MODELS: [(&str, &[u8]); 20] = bundle!(
    "white" "pca-gaussian" "pca-laplace" "ica" "sparse-coding" "gsm" "mogsm" "karklin-lewicki" "gmm" "dead-leaves"
);

pub fn names() -> Vec<&'static str> {
    MODELS.iter().map(|&(name, _)| name).collect()
}

/// The file of a bundled prior, by name, or else the file at that path.
pub fn file(name: &str) -> Result<ModelFile> {
    let file = match MODELS.iter().find(|&&(bundled, _)| bundled == name) {
        Some((_, bytes)) => ModelFile::from_bytes(bytes),
        None if Path::new(name).is_file() => {
            ModelFile::from_bytes(&std::fs::read(name).with_context(|| format!("Cannot read {name}"))?)
        }
        None => bail!("{name} is neither a model file nor a bundled prior. Those are {}", names().join(", ")),
    };
    file.with_context(|| format!("Cannot open {name}"))
}

pub fn model(name: &str) -> Result<Model> {
    Model::from_file(&file(name)?).with_context(|| format!("Cannot open {name}"))
}
