//! The `.iml` and `.imc` files of van Hateren and van der Schaaf's image set.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use patchprior::Image;

/// The files have no header: only this many big-endian 16-bit intensities.
const WIDTH: usize = 1536;
const HEIGHT: usize = 1024;

pub fn has_extension(path: &Path) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case("iml") || found.eq_ignore_ascii_case("imc"))
}

/// Linear intensities in [0, 1].
pub fn load(path: &Path) -> Result<Image> {
    let context = || format!("Cannot read {}", path.display());
    let (found, expected) = (path.metadata().with_context(context)?.len(), 2 * WIDTH * HEIGHT);
    ensure!(
        found == expected as u64,
        "{} has {found} bytes, but a van Hateren image has {expected}. Download it again",
        path.display()
    );
    let bytes = std::fs::read(path).with_context(context)?;
    let data =
        bytes.as_chunks().0.iter().map(|&pair| f32::from(u16::from_be_bytes(pair)) / 65535.0).collect();
    Ok(Image { data, width: WIDTH, height: HEIGHT, channels: 1 })
}
