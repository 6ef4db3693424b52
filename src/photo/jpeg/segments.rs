//! Cutting a JPEG into its segments, and writing one.

use std::io::{self, Write};

use super::frame::Frame;
use super::huffman::Stop;
use super::scan::Coding;
use super::*;
use crate::photo::bytes::{Reader, is_padding};
use crate::photo::{Error, Format};

/// Encoders write about ten scans. Each can cost a pass over the whole picture for a few bytes.
const MOST_SCANS: usize = 100;
/// Faulty encoders leave up to about this many bytes between a scan and the next marker.
const STRAY_BYTES: usize = 64;

/// A kind of segment. Application segments share their markers, and are told apart by the bytes that they begin with.
#[derive(Clone, Copy)]
pub struct Kind {
    pub marker: u8,
    pub signature: &'static [u8],
}

pub struct Segment<'a> {
    pub marker: u8,
    pub data: &'a [u8],
    /// Where the data lies in the file.
    pub position: usize,
    /// The entropy-coded data that follows the header of a scan.
    pub scan: &'a [u8],
}

/// A picture with all of its scans.
pub struct Segments<'a> {
    pub frame: Frame,
    pub list: Vec<Segment<'a>>,
    /// What follows the end of the picture.
    pub trailer: &'a [u8],
}

impl Kind {
    pub fn bare(marker: u8) -> Self {
        Self { marker, signature: b"" }
    }

    /// The most bytes that can follow the signature. A segment's length has 16 bits, and counts itself.
    pub const fn capacity(self) -> usize {
        u16::MAX as usize - 2 - self.signature.len()
    }
}

impl<'a> Segment<'a> {
    /// What follows the signature, if this is that kind of segment.
    pub fn payload(&self, kind: Kind) -> Option<&'a [u8]> {
        self.data.strip_prefix(kind.signature).filter(|_| self.marker == kind.marker)
    }

    /// Whether this is a start of frame, which gives the size and the coding process.
    pub fn is_frame(&self) -> bool {
        matches!(self.marker, 0xC0..=0xCF) && !matches!(self.marker, 0xC4 | 0xC8 | 0xCC)
    }

    pub fn is_application(&self) -> bool {
        matches!(self.marker, 0xE0..=0xEF)
    }

    /// Whether this is a note of some kind, and not part of the coded picture.
    pub fn is_metadata(&self) -> bool {
        self.is_application() || self.marker == COMMENT
    }

    /// Whether this is one of the kinds that make up the coded picture. The reserved kinds do not count.
    pub fn is_coding(&self) -> bool {
        self.is_frame() || matches!(self.marker, HUFFMAN_TABLES | START_OF_SCAN..=RESTART_INTERVAL)
    }

    /// Reads the rest of a segment of `file`, after its marker.
    fn read(marker: u8, reader: &mut Reader<'a>, file: &[u8]) -> Option<Self> {
        let length = reader.number(2)?.saturating_sub(2);
        let position = file.len() - reader.rest.len();
        Some(Self { marker, data: reader.take(length)?, position, scan: &[] })
    }
}

impl<'a> Segments<'a> {
    /// Skips stray bytes between segments, as viewers do.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        const TRUNCATED: Error = Error::Truncated(Format::Jpeg);
        let damaged = |problem| Error::damaged(Format::Jpeg, problem);
        let mut reader = Reader::big_endian(file);
        let mut list = Vec::new();
        let mut coding = Coding::default();
        let mut frame = None::<Frame>;
        let mut scans = 0;
        while !frame.as_ref().is_some_and(Frame::is_complete) {
            until_marker(&mut reader);
            let marker = reader.take(2).ok_or(TRUNCATED)?[1];
            if marker == START_OF_IMAGE {
                continue;
            } else if marker == END_OF_IMAGE {
                let frame = frame.ok_or_else(|| damaged("it has no frame header"))?;
                let trailer = reader.rest;
                return frame.is_presentable().then_some(Self { frame, list, trailer }).ok_or(TRUNCATED);
            }
            let mut segment = Segment::read(marker, &mut reader, file).ok_or(TRUNCATED)?;
            match (marker, &mut frame) {
                (_, None) if segment.is_frame() => frame = Some(Frame::parse(marker, segment.data)?),
                (_, Some(_)) if segment.is_frame() => return Err(damaged("it has two frames")),
                (HUFFMAN_TABLES, _) => coding.define(segment.data),
                (RESTART_INTERVAL, _) => {
                    coding.restart_interval = Reader::big_endian(segment.data).number(2).unwrap_or(0);
                }
                (START_OF_SCAN, Some(_)) if scans == MOST_SCANS => {
                    return Err(damaged("it has too many scans"));
                }
                (START_OF_SCAN, Some(frame)) => {
                    let data = scan_data(reader);
                    let length = match coding.follow(frame, segment.data, data) {
                        Ok(length) => length,
                        Err(Stop::Invalid) if data.len() < reader.rest.len() => data.len(),
                        Err(_) => return Err(TRUNCATED),
                    };
                    segment.scan = reader.take(length).unwrap_or_default();
                    scans += 1;
                }
                _ => {}
            }
            list.push(segment);
        }
        // Samsung's panoramas have no end marker: their trailer follows the last block.
        let (more, trailer) = ending(reader, file).unwrap_or((Vec::new(), reader.rest));
        list.extend(more);
        Ok(Self { frame: frame.ok_or(TRUNCATED)?, list, trailer })
    }

    /// Every segment with this marker.
    pub fn marked(&self, marker: u8) -> impl Iterator<Item = &Segment<'a>> {
        self.list.iter().filter(move |segment| segment.marker == marker)
    }

    /// The payloads of every segment of one kind.
    pub fn payloads(&self, kind: Kind) -> impl Iterator<Item = &'a [u8]> {
        self.list.iter().filter_map(move |segment| segment.payload(kind))
    }
}

pub fn write_segment(
    out: &mut dyn Write,
    Kind { marker, signature }: Kind,
    payload: &[u8],
) -> io::Result<()> {
    let length = (2 + signature.len() + payload.len()) as u16;
    out.write_all(&[&[0xFF, marker], &length.to_be_bytes(), signature, payload].concat())
}

/// Reads up to the next marker. Stuffed zeros, padding and restart markers belong to a scan.
fn until_marker<'a>(reader: &mut Reader<'a>) -> &'a [u8] {
    let is_marker = |pair: &[u8]| pair[0] == 0xFF && matches!(pair[1], 0xC0..=0xCF | 0xD8..=0xFE);
    let length = reader.rest.windows(2).position(is_marker).unwrap_or(reader.rest.len());
    reader.take(length).unwrap_or_default()
}

/// All that can belong to the scan that `reader` is at.
fn scan_data(mut reader: Reader<'_>) -> &[u8] {
    let data = until_marker(&mut reader);
    // A download that stopped can leave zeros to the file's full length, and zeros are valid codes.
    let zeros = data.iter().rev().take_while(|&&byte| byte == 0).count();
    if reader.rest.is_empty() && zeros > 16 { &data[..data.len() - zeros + 1] } else { data }
}

/// The metadata between the last scan and the end marker, and what follows that. `None` if there is no
/// such marker, or only a pair of bytes like it in the middle of other data.
fn ending<'a>(mut reader: Reader<'a>, file: &[u8]) -> Option<(Vec<Segment<'a>>, &'a [u8])> {
    let mut list = Vec::new();
    loop {
        let stray = until_marker(&mut reader);
        let is_near = stray.len() <= STRAY_BYTES || is_padding(stray);
        match reader.take(2)?[1] {
            END_OF_IMAGE => {
                let ends =
                    is_near || is_padding(reader.rest) || reader.rest.starts_with(&[0xFF, START_OF_IMAGE]);
                return ends.then_some((list, reader.rest));
            }
            marker @ (0xE0..=0xEF | COMMENT | HUFFMAN_TABLES | QUANTISATION | LINE_COUNT) if is_near => {
                list.extend(Some(Segment::read(marker, &mut reader, file)?).filter(Segment::is_metadata));
            }
            _ => return None,
        }
    }
}
