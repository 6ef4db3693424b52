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
    let planes = decoder.image_buffer_layout().map_err(explain)?.planes;
    if planes == 1 && bits >= 8 {
        decoder.read_image_bytes(&mut plane.data).map_err(explain)?;
    } else {
        unpack(&mut decoder, planes, bits, &mut plane)?;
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

/// Reads one strip or tile at a time, to interleave separate planes and give small samples a byte each.
fn unpack(decoder: &mut Decoder<AsGrey>, planes: usize, bits: usize, plane: &mut Plane) -> Result<(), Error> {
    let (size, pixel_size) = (plane.depth as usize, plane.pixel_size());
    let (step_x, step_y) = decoder.chunk_dimensions();
    let mut pieces = 0..;
    for first in 0..planes {
        for top in (0..plane.height).step_by(step_y as usize) {
            for (left, piece) in (0..plane.width).step_by(step_x as usize).zip(&mut pieces) {
                let (width, height) = decoder.chunk_data_dimensions(piece);
                let (width, height) = (width as usize, height as usize);
                check_size(width, height)?;
                let row_length = (width * plane.channels / planes * bits).div_ceil(8);
                let mut packed = zeroed(row_length * height)?;
                decoder.read_chunk_bytes(piece, &mut packed).map_err(explain)?;
                let rows = plane.data.chunks_exact_mut(plane.width * pixel_size).skip(top);
                for (row, packed) in rows.zip(packed.chunks_exact(row_length)) {
                    let samples = row[left * pixel_size..][..width * pixel_size].chunks_exact_mut(size);
                    for (index, sample) in samples.skip(first).step_by(planes).enumerate() {
                        unpack_sample(packed, index, bits, sample);
                    }
                }
            }
        }
    }
    Ok(())
}

fn unpack_sample(packed: &[u8], index: usize, bits: usize, sample: &mut [u8]) {
    if bits >= 8 {
        sample.copy_from_slice(&packed[index * sample.len()..][..sample.len()]);
    } else {
        let (most, per_byte) = ((1 << bits) - 1, 8 / bits);
        let shift = 8 - bits * (index % per_byte + 1);
        sample[0] = (packed[index / per_byte] >> shift & most) * (255 / most);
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
