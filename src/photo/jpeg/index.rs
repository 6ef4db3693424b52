//! The index of the pictures that follow the main one (CIPA DC-007, the Multi-Picture Format).

use std::ops::Range;

use super::segments::Segments;
use super::{MULTI_PICTURE, START_OF_IMAGE};
use crate::photo::bytes::{Reader, holds_jpeg};
use crate::photo::metadata::directory::{Directory, Kind};

const VERSION: u16 = 0xB000;
const COUNT: u16 = 0xB001;
const ENTRIES: u16 = 0xB002;
/// An entry holds attributes, a length and an offset of four bytes each, then two dependent entries.
const ENTRY_SIZE: usize = 16;
/// The attributes of a baseline primary picture.
const PRIMARY: usize = 0x03_0000;
/// The class of a camera's previews, which the standard calls large thumbnails.
const PREVIEW_CLASS: usize = 1;
/// The class of the frames of a stereo pair or a panorama (table 4).
const FRAME_CLASS: usize = 2;
const PICTURE_START: [u8; 3] = [0xFF, START_OF_IMAGE, 0xFF];

#[derive(Clone)]
pub struct Index {
    /// The segment after its signature. Its entries are those of the main picture and of `pictures`.
    payload: Vec<u8>,
    pub pictures: Vec<Entry>,
}

#[derive(Clone)]
pub struct Entry {
    pub attributes: usize,
    /// Where the picture lies in the trailer.
    pub range: Range<usize>,
}

/// The kind of picture that an entry with these attributes lists.
fn class(attributes: usize) -> usize {
    (attributes >> 16) & 0xFF
}

impl Entry {
    pub fn is_preview(&self) -> bool {
        class(self.attributes) == PREVIEW_CLASS
    }
}

impl Index {
    /// The index of a file, without the pictures that the file no longer has. `None` if that is all of them.
    pub fn read(file: &[u8], segments: &Segments) -> Option<Self> {
        let (payload, origin) = segments.list.iter().find_map(|segment| {
            Some((segment.payload(MULTI_PICTURE)?, segment.position + MULTI_PICTURE.signature.len()))
        })?;
        let directory = Directory::parse(payload)?;
        let trailer = segments.trailer;
        let entries = directory.bytes(ENTRIES)?.chunks_exact(ENTRY_SIZE).skip(1);
        let count = entries.len();
        let mut pictures = Vec::new();
        let mut searched = 0;
        for entry in entries {
            let mut reader = Reader::new(entry, directory.big_endian);
            let (attributes, length, offset) = (reader.number(4)?, reader.number(4)?, reader.number(4)?);
            let stated = origin.saturating_add(offset).checked_sub(file.len() - trailer.len());
            let stated = stated
                .filter(|&start| trailer.get(start..).is_some_and(|rest| rest.starts_with(&PICTURE_START)));
            // An editor that added metadata may have left the offsets stale, but the pictures are still in order.
            let start = stated.or_else(|| {
                searched +=
                    trailer[searched..].windows(3).take_while(|&bytes| bytes != PICTURE_START).count();
                trailer[searched..].starts_with(&PICTURE_START).then_some(searched)
            });
            let range = start.map(|start| start..start.saturating_add(length));
            if let Some(range) = range.filter(|range| !range.is_empty() && range.end <= trailer.len()) {
                searched = searched.max(range.end);
                pictures.push(Entry { attributes, range });
            }
        }
        let is_whole = count > 0 && pictures.len() == count;
        if is_whole { Some(Self { payload: payload.to_vec(), pictures }) } else { Self::new(pictures) }
    }

    /// An index that says nothing but where these pictures are, if there are any.
    pub fn new(pictures: Vec<Entry>) -> Option<Self> {
        let mut directory = Directory { big_endian: true, ..Directory::default() };
        let attributes = std::iter::once(PRIMARY).chain(pictures.iter().map(|picture| picture.attributes));
        // The top two bits announce dependent entries, and none is listed.
        let entries = attributes.flat_map(|attributes| [attributes & 0x3FFF_FFFF, 0, 0, 0]);
        let entries: Vec<_> = entries.flat_map(|number| directory.encode(number, 4)).collect();
        directory.set_bytes(VERSION, Kind::Undefined, &b"0100"[..]);
        directory.set(COUNT, Kind::Long, &[1 + pictures.len()]);
        directory.set_bytes(ENTRIES, Kind::Undefined, entries);
        (!pictures.is_empty()).then(|| Self { payload: directory.to_file(), pictures })
    }

    /// How many pictures of equal standing a file has, whether or not their offsets are right.
    pub fn frames(segments: &Segments) -> usize {
        let index = segments.payloads(MULTI_PICTURE).find_map(Directory::parse).unwrap_or_default();
        let entries = index.bytes(ENTRIES).unwrap_or_default().chunks_exact(ENTRY_SIZE);
        let attributes = entries.filter_map(|entry| Reader::new(entry, index.big_endian).number(4));
        if holds_jpeg(segments.trailer) {
            attributes.filter(|&own| class(own) == FRAME_CLASS).count()
        } else {
            1
        }
    }

    /// The payload with true offsets, for a main picture that has `before` bytes before this segment and `after` after it.
    pub fn placed(&self, before: usize, after: usize) -> Vec<u8> {
        let directory = Directory::parse(&self.payload).expect("it was parsed or written before");
        // Offsets count from the start of the payload.
        let trailer = self.payload.len() + after;
        let main = (before + 4 + MULTI_PICTURE.signature.len() + trailer, 0);
        let others = self.pictures.iter().map(|picture| (picture.range.len(), trailer + picture.range.start));
        let mut payload = self.payload.clone();
        let entries = payload[directory.fields[&ENTRIES].position..].chunks_exact_mut(ENTRY_SIZE);
        for (entry, (length, offset)) in entries.zip(std::iter::once(main).chain(others)) {
            entry[4..12]
                .copy_from_slice(&[directory.encode(length, 4), directory.encode(offset, 4)].concat());
        }
        payload
    }
}
