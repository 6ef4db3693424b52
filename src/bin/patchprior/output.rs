//! Writing files whole or not at all.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// Fails now if [`write`] would fail later, before long work is spent.
pub fn check(path: &Path, overwrite: bool) -> Result<()> {
    ensure!(!path.is_dir(), "{} is a folder. Name a file to write", path.display());
    ensure!(overwrite || !path.exists(), "{} exists. Add --overwrite to replace it", path.display());
    temporary_beside(path).map(drop)
}

/// Writes beside `path` and then renames, so that an interruption leaves no partial file.
pub fn write(path: &Path, bytes: &[u8], overwrite: bool) -> Result<()> {
    check(path, overwrite)?;
    let mut file = temporary_beside(path)?;
    let finish = || {
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        if overwrite { file.persist(path) } else { file.persist_noclobber(path) }.map_err(|fault| fault.error)
    };
    finish().map(drop).with_context(|| format!("Cannot write {}", path.display()))
}

fn temporary_beside(path: &Path) -> Result<NamedTempFile> {
    // `File::create_new` gives the usual permissions, where a temporary file's would be private.
    tempfile::Builder::new()
        .make_in(path.parent().unwrap_or(path), |path| std::fs::File::create_new(path))
        .with_context(|| format!("Cannot write {}", path.display()))
}
