//! What a phone puts after its picture: a gain map, a depth map, a motion clip, or data of its own.
//!
//! Denoising moves no pixel, so all of it stays true, and it is carried as one block. XMP and makers'
//! directories count from the end of the picture or of the file, so only the [`Index`] needs new offsets.

use std::sync::Arc;

use super::gain_map;
use super::index::{Entry, Index};
use super::segments::Segments;
use super::*;
use crate::photo::bytes::{contains, is_padding};
use crate::photo::metadata::Metadata;
use crate::photo::plane::check_room;
use crate::photo::{Error, Format, Notice};

/// No phone writes more pictures than this, and each costs a pass over its bytes.
const MOST_PICTURES: usize = 16;

#[derive(Clone)]
pub struct Trailer {
    pub(super) bytes: Arc<[u8]>,
    pub(super) index: Option<Index>,
    /// The main picture's ISO 21496-1 segment, which says that a gain map follows.
    pub(super) gain_map_declaration: Option<Vec<u8>>,
    pub(super) has_apple_mark: bool,
    gain_map: Option<Entry>,
    /// What it holds besides the gain map, as the notices for its loss. A camera's preview needs none.
    others: Vec<Notice>,
    pub has_location: bool,
}

impl Trailer {
    pub(super) fn read(file: &[u8], segments: &Segments) -> Result<Option<Self>, Error> {
        let bytes = segments.trailer;
        if is_padding(bytes) {
            return Ok(None);
        }
        if let frames @ 2.. = Index::frames(segments) {
            return Err(Error::Pages(Format::Jpeg, frames));
        }
        let index = Index::read(file, segments);
        let mut pictures =
            index.as_ref().map_or_else(|| unlisted_pictures(bytes), |index| index.pictures.clone());
        pictures.truncate(MOST_PICTURES);
        let mut gain_map = None;
        let mut others = Vec::new();
        let mut has_location = false;
        for picture in &pictures {
            let parsed = Segments::parse(&bytes[picture.range.clone()]).ok();
            has_location |= parsed.as_ref().is_some_and(|parsed| metadata::read(parsed).has_location());
            if gain_map.is_none() && parsed.is_some_and(|parsed| gain_map::is_gain_map(&parsed)) {
                gain_map = Some(picture.clone());
            } else if !picture.is_preview() {
                others.push(Notice::ExtraPictures);
            }
        }
        let rest = &bytes[pictures.iter().map(|picture| picture.range.end).max().unwrap_or(0)..];
        others.extend(Notice::for_trailer(rest));
        let skipped = &bytes[..pictures.iter().map(|picture| picture.range.start).min().unwrap_or(0)];
        others.extend(Notice::for_trailer(skipped));
        // The boxes in which a video names its place, and Samsung's record of the country.
        let has_place_box = |part: &[u8]| {
            part.windows(4).any(|name| matches!(name, b"\xA9xyz" | b"loci"))
                || contains(part, "location.ISO6709")
        };
        has_location |=
            (others.contains(&Notice::MotionClip) && has_place_box(rest)) || contains(rest, "MCC_Data");
        check_room(bytes.len())?;
        Ok(Some(Self {
            bytes: bytes.into(),
            has_apple_mark: index.is_some() && segments.payloads(JFIF).any(|jfif| jfif.ends_with(APPLE_MARK)),
            index,
            gain_map_declaration: segments.payloads(GAIN_MAP).next().map(Vec::from),
            gain_map,
            others,
            has_location,
        }))
    }

    /// Leaves the trailer out, with the pointers to it in the photo's `metadata`, and says what goes.
    pub fn discard(self, metadata: &mut Metadata) -> Vec<Notice> {
        let gain_map = self.gain_map.map(|_| Notice::GainMap);
        gain_map.into_iter().chain(self.others).chain(metadata.forget_trailer()).collect()
    }

    /// The gain map alone, with no location in it. Nothing else in a trailer can be searched.
    pub fn without_location(self, metadata: &mut Metadata, losses: &mut Vec<Notice>) -> Option<Self> {
        losses.extend(&self.others);
        let kept = self.gain_map.and_then(|Entry { attributes, range }| {
            let (bytes, lost_fields) = gain_map::without_location(&self.bytes[range])?;
            losses.extend(lost_fields.then_some(Notice::OpaqueMetadata));
            let entry = Entry { attributes, range: 0..bytes.len() };
            Some(Self {
                bytes: bytes.into(),
                index: Index::new(vec![entry.clone()]),
                gain_map_declaration: self
                    .gain_map_declaration
                    .map(|data| gain_map::declaration(&data).to_vec()),
                has_apple_mark: self.has_apple_mark,
                gain_map: Some(entry),
                others: Vec::new(),
                has_location: false,
            })
        });
        metadata.point_to_gain_map(kept.as_ref().map(|trailer| trailer.bytes.len()));
        kept
    }
}

/// The pictures that follow one another from the start of a trailer with no index.
fn unlisted_pictures(trailer: &[u8]) -> Vec<Entry> {
    let mut end = 0;
    let next = || {
        let start = end + trailer[end..].iter().take_while(|&&byte| byte == 0).count();
        let picture = Some(&trailer[start..]).filter(|rest| rest.starts_with(&[0xFF, START_OF_IMAGE]))?;
        end = trailer.len() - Segments::parse(picture).ok()?.trailer.len();
        Some(Entry { attributes: 0, range: start..end })
    };
    std::iter::from_fn(next).take(MOST_PICTURES).collect()
}
