//! Decompressing a TIFF's samples, without regard to what they mean.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use ::tiff::TiffError;
use ::tiff::decoder::{Decoder, Limits};

use super::BLACK_IS_ZERO;
use crate::photo::metadata::directory::Directory;
use crate::photo::metadata::tag;
use crate::photo::plane::{Depth, Plane, check_size, zeroed};
use crate::photo::{Error, Format};

/// Colour, alpha and a few saved selections. More would be a scientific stack, not a photo.
const MOST_SAMPLES: usize = 8;

/// Every sample of the page with this `index` in the chain. Those under 8 bits are stretched to 8.
pub fn read_samples(file: &[u8], index: usize, page: &Directory) -> Result<Plane, Error> {
    let number = |tag, default| page.number(tag).unwrap_or(default);
    let (bits, samples) = (number(tag::BITS_PER_SAMPLE, 1), number(tag::SAMPLES_PER_PIXEL, 1));
    let unsupported = |what: &str| Err(Error::Unsupported(format!("a TIFF with {what}")));
    if number(tag::SAMPLE_FORMAT, 1) != 1 {
        return unsupported("floating-point or signed samples");
    } else if !matches!(bits, 1 | 2 | 4 | 8 | 16) || !(1..=MOST_SAMPLES).contains(&samples) {
        return unsupported(&format!("{samples} channels of {bits} bits"));
    } else if number(tag::FILL_ORDER, 1) != 1 {
        return unsupported("its bits in reverse order");
    }
    check_size(number(tag::WIDTH, 1), number(tag::HEIGHT, 1))?;
    let pieces = [(tag::STRIP_OFFSETS, tag::STRIP_LENGTHS), (tag::TILE_OFFSETS, tag::TILE_LENGTHS)];
    let mut pieces =
        pieces.iter().flat_map(|&(offsets, lengths)| page.numbers(offsets).zip(page.numbers(lengths)));
    if pieces.any(|(offset, length)| offset.saturating_add(length) > file.len()) {
        return Err(Error::Truncated(Format::Tiff));
    }

    let mut limits = Limits::default();
    limits.intermediate_buffer_size = file.len();
    let mut decoder = Decoder::new(AsGrey::new(file, page)).map_err(explain)?.with_limits(limits);
    decoder.seek_to_image(index).map_err(explain)?;
    let (width, height) = decoder.dimensions().map_err(explain)?;
    let depth = if bits == 16 { Depth::Sixteen } else { Depth::Eight };
    let mut plane = Plane::new(width as usize, height as usize, samples, depth)?;
    let layout = decoder.image_buffer_layout().map_err(explain)?;
    if layout.planes == 1 && bits >= 8 {
        decoder.read_image_bytes(&mut plane.data).map_err(explain)?;
    } else {
        let mut packed = zeroed(layout.complete_len)?;
        decoder.read_image_bytes(&mut packed).map_err(explain)?;
        unpack(&packed, layout.planes, bits, &mut plane);
    }
    if depth == Depth::Sixteen {
        plane
            .data
            .as_chunks_mut()
            .0
            .iter_mut()
            .for_each(|pair| *pair = u16::from_ne_bytes(*pair).to_be_bytes());
    }
    Ok(plane)
}

/// Interleaves separate planes, and gives small samples a byte each.
fn unpack(packed: &[u8], planes: usize, bits: usize, plane: &mut Plane) {
    let (size, row_length) = (plane.depth as usize, plane.width * plane.pixel_size());
    for (first, packed) in packed.chunks_exact(packed.len() / planes).enumerate() {
        let packed_rows = packed.chunks_exact(packed.len() / plane.height);
        for (row, packed) in plane.data.chunks_exact_mut(row_length).zip(packed_rows) {
            for (index, sample) in row.chunks_exact_mut(size).skip(first).step_by(planes).enumerate() {
                if bits >= 8 {
                    sample.copy_from_slice(&packed[index * size..][..size]);
                } else {
                    let (most, per_byte) = ((1 << bits) - 1, 8 / bits);
                    let shift = 8 - bits * (index % per_byte + 1);
                    sample[0] = (packed[index / per_byte] >> shift & most) * (255 / most);
                }
            }
        }
    }
}

fn explain(error: TiffError) -> Error {
    match error {
        TiffError::UnsupportedError(reason) => Error::Unsupported(format!("a rare kind of TIFF ({reason})")),
        TiffError::IoError(error) => Error::unreadable(Format::Tiff, &error),
        error => Error::damaged(Format::Tiff, error),
    }
}

/// A file whose page claims to be grey. The decoder then hands over every sample untouched, where it
/// would otherwise refuse a palette and drop extra channels.
struct AsGrey<'a> {
    file: Cursor<&'a [u8]>,
    position: usize,
    claim: Vec<u8>,
}

impl<'a> AsGrey<'a> {
    fn new(file: &'a [u8], page: &Directory) -> Self {
        let field = page.fields.get(&tag::PHOTOMETRIC);
        let (position, size) = field.map_or((0, 0), |field| (field.position, field.bytes.len().min(4)));
        Self { file: Cursor::new(file), position, claim: page.encode(BLACK_IS_ZERO, size) }
    }
}

impl Read for AsGrey<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.file.position() as usize;
        let count = self.file.read(buffer)?;
        for (position, &byte) in (self.position..).zip(&self.claim) {
            if (start..start + count).contains(&position) {
                buffer[position - start] = byte;
            }
        }
        Ok(count)
    }
}

impl Seek for AsGrey<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}
