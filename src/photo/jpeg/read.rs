//! Reading a JPEG: its pixels, its metadata, and what follows its picture.

use super::metadata::{self, credentials};
use super::pixels::pixels;
use super::segments::Segments;
use super::trailer::Trailer;
use crate::photo::colour::profile_bytes;
use crate::photo::contents::Decoded;
use crate::photo::format::require_rare_codecs;
use crate::photo::metadata::directory::Directory;
use crate::photo::metadata::tag;
use crate::photo::{Error, Notice};

pub fn read(file: &[u8]) -> Result<(Decoded, Option<Trailer>), Error> {
    let segments = Segments::parse(file)?;
    let trailer = Trailer::read(file, &segments)?;
    let mut metadata = metadata::read(&segments);
    if metadata.profile.is_none() && metadata.directory().is_some_and(|exif| is_adobe_rgb(&exif)) {
        require_rare_codecs()?;
        metadata.implied_profile = profile_bytes(&moxcms::ColorProfile::new_adobe_rgb());
    }
    if trailer.is_some() {
        metadata.forget_own_length();
    }
    let notices = credentials(&segments).first().map(|_| Notice::Credentials).into_iter().collect();
    Ok((Decoded::new(pixels(&segments)?, None, metadata, notices), trailer))
}

/// Cameras mark Adobe RGB with an interoperability index instead of a profile (DCF 2.0).
fn is_adobe_rgb(root: &Directory) -> bool {
    let interoperability =
        root.children.get(&tag::EXIF).and_then(|exif| exif.children.get(&tag::INTEROPERABILITY));
    let index = interoperability.and_then(|directory| directory.bytes(tag::INTEROPERABILITY_INDEX));
    index.is_some_and(|index| index.starts_with(b"R03"))
}
