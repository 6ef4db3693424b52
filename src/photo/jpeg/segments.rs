//! Cutting a JPEG into its segments.

use super::{Application, END_OF_IMAGE, START_OF_IMAGE, START_OF_SCAN};
use crate::photo::bytes::Reader;
use crate::photo::{Error, Format};

pub struct Segment<'a> {
    pub marker: u8,
    pub data: &'a [u8],
    /// The entropy-coded data that follows the header of a scan.
    pub scan: &'a [u8],
}

pub struct Segments<'a> {
    pub list: Vec<Segment<'a>>,
    /// What follows the end of the image, if the file gets that far.
    pub trailer: Option<&'a [u8]>,
}

impl<'a> Segment<'a> {
    /// What follows the signature, if this is that kind of segment.
    pub fn payload(&self, (marker, signature): Application) -> Option<&'a [u8]> {
        self.data.strip_prefix(signature).filter(|_| self.marker == marker)
    }

    /// Whether this is a start of frame, which gives the size and the coding process.
    pub fn is_frame(&self) -> bool {
        matches!(self.marker, 0xC0..=0xCF) && !matches!(self.marker, 0xC4 | 0xC8 | 0xCC)
    }

    pub fn is_application(&self) -> bool {
        matches!(self.marker, 0xE0..=0xEF)
    }
}

impl<'a> Segments<'a> {
    /// Skips stray bytes between segments, as viewers do.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let (mut reader, mut list) = (Reader::big_endian(file), Vec::new());
        loop {
            until_marker(&mut reader);
            match reader.take(2) {
                Some([_, START_OF_IMAGE]) => {}
                Some([_, END_OF_IMAGE]) => return Ok(Self { list, trailer: Some(reader.rest) }),
                Some(&[_, marker]) => {
                    let data = reader.number(2).and_then(|length| reader.take(length.saturating_sub(2)));
                    let data = data.ok_or(Error::Truncated(Format::Jpeg))?;
                    let scan = if marker == START_OF_SCAN { until_marker(&mut reader) } else { &[] };
                    list.push(Segment { marker, data, scan });
                }
                _ => return Ok(Self { list, trailer: None }),
            }
        }
    }

    /// The payloads of every segment of one kind.
    pub fn payloads(&self, kind: Application) -> impl Iterator<Item = &'a [u8]> {
        self.list.iter().filter_map(move |segment| segment.payload(kind))
    }
}

/// Reads up to the next marker. Stuffed zeros, padding and restart markers belong to a scan.
fn until_marker<'a>(reader: &mut Reader<'a>) -> &'a [u8] {
    let is_marker = |pair: &[u8]| pair[0] == 0xFF && matches!(pair[1], 0xC0..=0xCF | 0xD8..=0xFE);
    let length = reader.rest.windows(2).position(is_marker).unwrap_or(reader.rest.len());
    reader.take(length).unwrap_or_default()
}
