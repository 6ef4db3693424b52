//! Gathering a TIFF's samples from its strips or tiles, without regard to what they mean. A "piece" is either.

use super::compression::Compression;
use super::*;
use crate::photo::measurements::{SampleFormat, SampleType};
use crate::photo::metadata::directory::Directory;
use crate::photo::metadata::tag;
use crate::photo::plane::{Depth, Plane, check_size, zeroed};
use crate::photo::{Error, Format};

/// Colour, alpha and a few saved selections.
const MOST_SAMPLES: usize = 8;
/// The most pixels by which tiles may overhang the right edge, beyond the picture's own area. All are decoded.
const MOST_OVERHANG: usize = 1 << 25;

/// How the samples of one row of a strip or tile are stored.
struct Packing {
    bits: usize,
    /// How many of a pixel's samples lie side by side: all, or one if each has its own plane.
    interleaved: usize,
    big_endian: bool,
    predictor: usize,
}

/// The type of a page's samples, unless they are unsigned integers of up to 16 bits.
pub fn sample_type(page: &Directory) -> Result<Option<SampleType>, Error> {
    let bits = page.number(tag::BITS_PER_SAMPLE).unwrap_or(1);
    let format = match (page.number(tag::SAMPLE_FORMAT).unwrap_or(UNSIGNED), bits) {
        (UNSIGNED | UNDEFINED, 1..=16) => return Ok(None),
        (UNSIGNED | UNDEFINED, 32) => SampleFormat::Unsigned,
        (SIGNED, 8 | 16 | 32) => SampleFormat::Signed,
        (FLOAT, 16 | 32 | 64) => SampleFormat::Float,
        (format, _) => {
            let name = match format {
                UNSIGNED | SIGNED | UNDEFINED => "integer",
                FLOAT => "floating-point",
                _ => "complex",
            };
            return Err(Error::Unsupported(format!("a TIFF with {name} samples of {bits} bits")));
        }
    };
    Ok(Some(SampleType { format, size: bits / 8 }))
}

/// Every sample of a page, stretched to the range of 8 bits or, if it has more, of 16. With a `sample_type`, each
/// sample keeps its bits, and each of its big-endian bytes is a channel.
pub fn read_samples(file: &[u8], page: &Directory, sample_type: Option<SampleType>) -> Result<Plane, Error> {
    let number = |tag, default| page.number(tag).unwrap_or(default);
    let damaged = |problem| Error::damaged(Format::Tiff, problem);
    let bits = number(tag::BITS_PER_SAMPLE, 1);
    let samples = number(tag::SAMPLES_PER_PIXEL, 1);
    let planes = if number(tag::PLANAR_CONFIGURATION, 1) == SEPARATE_PLANES { samples } else { 1 };
    let mut compression = Compression::of(page)?;
    let predictor =
        if compression.takes_predictor() { number(tag::PREDICTOR, NO_PREDICTOR) } else { NO_PREDICTOR };
    let unsupported = |what: &str| Err(Error::Unsupported(format!("a TIFF with {what}")));
    if samples > MOST_SAMPLES {
        return unsupported(&format!("{samples} channels"));
    } else if predictor > if sample_type.is_some() { FLOAT_PREDICTOR } else { HORIZONTAL_PREDICTOR } {
        return unsupported("a rare predictor");
    } else if page.numbers(tag::BITS_PER_SAMPLE).take(samples).any(|other| other != bits) {
        return unsupported("channels of different depths");
    } else if planes > 1 && number(tag::PHOTOMETRIC, 0) == YCBCR {
        return unsupported("YCbCr in separate planes");
    }
    let packing = Packing { bits, interleaved: samples / planes, big_endian: page.big_endian, predictor };

    let size = page.number(tag::WIDTH).zip(page.number(tag::HEIGHT));
    let (width, height) = size.ok_or_else(|| damaged("it states no size"))?;
    check_size(width, height)?;
    let (piece_width, piece_height) = match page.number(tag::TILE_WIDTH) {
        Some(tile_width) => (tile_width, number(tag::TILE_HEIGHT, 0)),
        None => (width, page.number(tag::ROWS_PER_STRIP).filter(|&rows| rows > 0).unwrap_or(height)),
    };
    if piece_width.min(piece_height) == 0
        || piece_width.saturating_mul(height) > 2 * width * height + MOST_OVERHANG
    {
        return Err(damaged("its tiles have an impossible size"));
    }
    let (across, down) = (width.div_ceil(piece_width), height.div_ceil(piece_height));
    let pieces = pieces(file, page, across * down * planes).ok_or(Error::Truncated(Format::Tiff))?;

    let mut plane = match sample_type {
        Some(SampleType { size, .. }) => Plane::new(width, height, samples * size, Depth::Eight)?,
        None => Plane::new(width, height, samples, if bits > 8 { Depth::Sixteen } else { Depth::Eight })?,
    };
    let row_length = usize::try_from((piece_width as u64 * (packing.interleaved * bits) as u64).div_ceil(8))
        .map_err(|_| Error::Memory)?;
    // One strip can be the whole picture, and most need no more than to be expanded where they belong.
    let is_in_place = bits.is_multiple_of(8) && planes == 1 && piece_width == width;
    let mut packed =
        zeroed(if is_in_place { 0 } else { row_length.saturating_mul(piece_height.min(height)) })?;
    let pixel_size = plane.pixel_size();
    let size = pixel_size / samples;
    let mut values = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        let (left, top) = (index % across * piece_width, index / across % down * piece_height);
        let first_sample = index / (across * down);
        let (columns, rows) = (piece_width.min(width - left), piece_height.min(height - top));
        let target = &mut plane.data[top * width * pixel_size..][..rows * width * pixel_size];
        let expanded = if is_in_place { &mut *target } else { &mut packed[..rows * row_length] };
        compression.expand(piece, piece_width, row_length, expanded)?;
        for (y, row) in target.chunks_exact_mut(width * pixel_size).enumerate() {
            let stored = if is_in_place { &mut *row } else { &mut packed[y * row_length..][..row_length] };
            packing.unpack(stored, columns, &mut values);
            let samples = row[left * pixel_size..].chunks_exact_mut(size).skip(first_sample).step_by(planes);
            for (sample, &value) in samples.zip(&values) {
                match sample {
                    [byte] => *byte = value as u8,
                    [high, low] => [*high, *low] = (value as u16).to_be_bytes(),
                    _ => sample.copy_from_slice(&value.to_be_bytes()[8 - size..]),
                }
            }
        }
    }
    Ok(plane)
}

/// The bytes of the first `count` strips or tiles, if the file has them all.
fn pieces<'a>(file: &'a [u8], page: &Directory, count: usize) -> Option<Vec<&'a [u8]>> {
    let offsets = page.numbers(tag::TILE_OFFSETS).chain(page.numbers(tag::STRIP_OFFSETS));
    let offsets: Vec<_> = offsets.take(count).collect();
    let mut lengths = page.numbers(tag::TILE_LENGTHS).chain(page.numbers(tag::STRIP_LENGTHS));
    let piece = |index: usize| match (*offsets.get(index)?, lengths.next()) {
        (0, _) => None,
        // Some cameras state no length. As in libtiff, the piece then runs up to the next.
        (offset, None | Some(0)) => file.get(offset..offsets.get(index + 1).copied().unwrap_or(file.len())),
        (offset, Some(length)) => file.get(offset..)?.get(..length),
    };
    (0..count).map(piece).collect()
}

impl Packing {
    /// Sets `values` to the samples of the first `columns` pixels of a row, which it may overwrite.
    fn unpack(&self, row: &mut [u8], columns: usize, values: &mut Vec<u64>) {
        let bits = self.bits;
        let count = columns * self.interleaved;
        let most = u64::MAX >> (64 - bits);
        let push = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        values.clear();
        match bits {
            // The row has every sample's highest byte, then every sample's next byte, and so on, and each byte is
            // stored less that of the pixel before (Adobe's technical note 3).
            _ if self.predictor == FLOAT_PREDICTOR => {
                (self.interleaved..row.len())
                    .for_each(|at| row[at] = row[at].wrapping_add(row[at - self.interleaved]));
                let samples = row.len() / (bits / 8);
                values.extend((0..count).map(|index| row[index..].iter().step_by(samples).fold(0, push)));
            }
            8 => values.extend(row[..count].iter().map(|&byte| u64::from(byte))),
            16 => {
                let from_bytes = if self.big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
                values.extend(row.as_chunks().0[..count].iter().map(|&pair| u64::from(from_bytes(pair))));
            }
            32 | 64 => values.extend(row.chunks_exact(bits / 8).take(count).map(|bytes| {
                if self.big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
            })),
            // Other depths run on from the top bit of each byte, in either byte order.
            _ => values.extend((0..count).map(|index| {
                let start = index / 8 * bits + index % 8 * bits / 8;
                let window = [0, 1, 2, 3].map(|byte| row.get(start + byte).copied().unwrap_or(0));
                u64::from(u32::from_be_bytes(window) >> (32 - bits - index % 8 * bits % 8)) & most
            })),
        }
        if self.predictor == HORIZONTAL_PREDICTOR {
            for index in self.interleaved..count {
                values[index] = values[index].wrapping_add(values[index - self.interleaved]) & most;
            }
        }
        if !bits.is_multiple_of(8) {
            let full = if bits > 8 { 65535 } else { 255 };
            values.iter_mut().for_each(|value| *value = (*value * full + most / 2) / most);
        }
    }
}
