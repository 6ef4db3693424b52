//! TIFF files: strips or tiles of pixels, listed in the same kind of directory as EXIF has (TIFF 6.0).

mod compression;
mod pages;
mod read;
mod samples;
mod tags;
mod write;

pub use read::read;
pub use write::write;

/// Values of the photometric interpretation: what a pixel's samples mean.
const WHITE_IS_ZERO: usize = 0;
const BLACK_IS_ZERO: usize = 1;
const RGB: usize = 2;
const PALETTE: usize = 3;
const CMYK: usize = 5;
const YCBCR: usize = 6;
const MOSAIC: usize = 32803;

/// Values of an extra sample's meaning.
const PREMULTIPLIED_ALPHA: usize = 1;
const STRAIGHT_ALPHA: usize = 2;

/// Values of the sample format.
const UNSIGNED: usize = 1;
const SIGNED: usize = 2;
const FLOAT: usize = 3;
const UNDEFINED: usize = 4;

/// Values of the compression.
const NO_COMPRESSION: usize = 1;
const GROUP_4_COMPRESSION: usize = 4;
const LZW_COMPRESSION: usize = 5;
const JPEG_COMPRESSION: usize = 7;
const DEFLATE_COMPRESSION: usize = 8;
const PACK_BITS_COMPRESSION: usize = 32773;
const OLD_DEFLATE_COMPRESSION: usize = 32946;

/// Values of the predictor.
const NO_PREDICTOR: usize = 1;
const HORIZONTAL_PREDICTOR: usize = 2;
const FLOAT_PREDICTOR: usize = 3;

/// Values of the planar configuration.
const INTERLEAVED: usize = 1;
const SEPARATE_PLANES: usize = 2;
