//! Expanding one strip or tile (TIFF 6.0, sections 9, 11 and 13, and Adobe's technical notes).

use std::borrow::Cow;
use std::io::Read;

use weezl::{BitOrder, LzwStatus};

use super::*;
use crate::photo::bytes::Reader;
use crate::photo::metadata::directory::Directory;
use crate::photo::metadata::tag;
use crate::photo::{Error, Format, jpeg};

const TRUNCATED: Error = Error::Truncated(Format::Tiff);

pub struct Compression<'a> {
    method: Method<'a>,
    /// Whether each byte is filled from its lowest bit.
    reversed: bool,
}

enum Method<'a> {
    None,
    Group4,
    Lzw(weezl::decode::Decoder),
    Jpeg { tables: &'a [u8], is_ycbcr: bool },
    Deflate,
    PackBits,
}

impl<'a> Compression<'a> {
    pub fn of(page: &'a Directory) -> Result<Self, Error> {
        let method = match page.number(tag::COMPRESSION).unwrap_or(NO_COMPRESSION) {
            NO_COMPRESSION => Method::None,
            GROUP_4_COMPRESSION => Method::Group4,
            LZW_COMPRESSION => Method::Lzw(
                weezl::decode::Configuration::with_tiff_size_switch(BitOrder::Msb, 8)
                    .with_yield_on_full_buffer(true)
                    .build(),
            ),
            JPEG_COMPRESSION => Method::Jpeg {
                tables: page.bytes(tag::JPEG_TABLES).unwrap_or_default(),
                is_ycbcr: page.number(tag::PHOTOMETRIC) == Some(YCBCR),
            },
            DEFLATE_COMPRESSION | OLD_DEFLATE_COMPRESSION => Method::Deflate,
            PACK_BITS_COMPRESSION => Method::PackBits,
            2 | 3 => return Err(Error::Unsupported("a TIFF with Group 3 compression".into())),
            other => {
                return Err(Error::Unsupported(format!("a TIFF with a rare compression (number {other})")));
            }
        };
        let reversed = page.number(tag::FILL_ORDER) == Some(2) && !matches!(method, Method::Jpeg { .. });
        Ok(Self { method, reversed })
    }

    /// Whether the method can follow a predictor. Readers ignore that tag with the others.
    pub fn takes_predictor(&self) -> bool {
        matches!(self.method, Method::Lzw(_) | Method::Deflate)
    }

    /// Fills `rows`, each of `row_length` bytes and `width` pixels, from the start of `piece`: a strip or a tile.
    pub fn expand(
        &mut self,
        piece: &[u8],
        width: usize,
        row_length: usize,
        rows: &mut [u8],
    ) -> Result<(), Error> {
        let piece: Cow<[u8]> =
            if self.reversed { piece.iter().map(|byte| byte.reverse_bits()).collect() } else { piece.into() };
        let unreadable = |error| Error::unreadable(Format::Tiff, &error);
        match &mut self.method {
            Method::None => (&piece[..]).read_exact(rows).map_err(unreadable),
            Method::Deflate => {
                flate2::bufread::ZlibDecoder::new(&piece[..]).read_exact(rows).map_err(unreadable)
            }
            Method::Lzw(decoder) => lzw(decoder, &piece, rows),
            Method::PackBits => pack_bits(&piece, rows).ok_or(TRUNCATED),
            Method::Group4 => group_4(&piece, width, row_length, rows),
            Method::Jpeg { tables, is_ycbcr } => {
                let tables = tables.strip_suffix(&[0xFF, 0xD9]).unwrap_or(tables);
                let plane = jpeg::decode_strip(&[tables, &piece].concat(), *is_ycbcr).map_err(blame_tiff)?;
                if plane.width != width
                    || width * plane.channels != row_length
                    || plane.data.len() < rows.len()
                {
                    return Err(Error::damaged(Format::Tiff, "a JPEG in it has the wrong size"));
                }
                rows.copy_from_slice(&plane.data[..rows.len()]);
                Ok(())
            }
        }
    }
}

/// The user knows of a TIFF, and not of the JPEG inside it.
fn blame_tiff(error: Error) -> Error {
    match error {
        Error::Truncated(_) => TRUNCATED,
        Error::Damaged(_, complaint) => Error::Damaged(Format::Tiff, complaint),
        other => other,
    }
}

fn lzw(decoder: &mut weezl::decode::Decoder, mut piece: &[u8], mut rows: &mut [u8]) -> Result<(), Error> {
    decoder.reset();
    loop {
        let step = decoder.decode_bytes(piece, rows);
        (piece, rows) = (&piece[step.consumed_in..], &mut rows[step.consumed_out..]);
        match step.status {
            _ if rows.is_empty() => return Ok(()),
            Ok(LzwStatus::Ok) => {}
            Ok(_) => return Err(TRUNCATED),
            Err(error) => return Err(Error::damaged(Format::Tiff, error)),
        }
    }
}

fn pack_bits(piece: &[u8], mut rows: &mut [u8]) -> Option<()> {
    let mut reader = Reader::big_endian(piece);
    while !rows.is_empty() {
        match reader.number(1)? {
            128 => {}
            count @ ..128 => {
                let run = rows.split_off_mut(..rows.len().min(count + 1))?;
                run.copy_from_slice(reader.take(run.len())?);
            }
            count => rows.split_off_mut(..rows.len().min(257 - count))?.fill(reader.take(1)?[0]),
        }
    }
    Some(())
}

fn group_4(piece: &[u8], width: usize, row_length: usize, rows: &mut [u8]) -> Result<(), Error> {
    // The decoder looks ahead of the last code, and no code is all zeros.
    let bytes = piece.iter().copied().chain([0; 4]).map(Ok::<_, std::convert::Infallible>);
    let Ok(mut decoder) = fax::decoder::Group4Decoder::new(bytes, width as u32);
    for row in rows.chunks_exact_mut(row_length) {
        if !matches!(decoder.advance(), Ok(fax::decoder::DecodeStatus::Incomplete)) {
            return Err(TRUNCATED);
        }
        row.fill(0);
        for (x, colour) in decoder.line().pels().enumerate() {
            row[x / 8] |= u8::from(colour == fax::Color::Black) << (7 - x % 8);
        }
    }
    Ok(())
}
