//! JPEG files: a series of marked segments (ITU T.81, annex B).

mod frame;
mod gain_map;
mod huffman;
mod index;
mod metadata;
mod pixels;
mod read;
mod scan;
mod segments;
mod tables;
mod trailer;
mod write;

pub use pixels::decode_strip;
pub use read::read;
use segments::Kind;
pub use trailer::Trailer;
pub use write::{fit, write};

const START_OF_IMAGE: u8 = 0xD8;
const END_OF_IMAGE: u8 = 0xD9;
const START_OF_SCAN: u8 = 0xDA;
const QUANTISATION: u8 = 0xDB;
const HUFFMAN_TABLES: u8 = 0xC4;
const LINE_COUNT: u8 = 0xDC;
const RESTART_INTERVAL: u8 = 0xDD;
const COMMENT: u8 = 0xFE;

const JFIF: Kind = Kind { marker: 0xE0, signature: b"JFIF\0" };
const EXIF: Kind = Kind { marker: 0xE1, signature: super::metadata::EXIF_HEADER };
const XMP: Kind = Kind { marker: 0xE1, signature: b"http://ns.adobe.com/xap/1.0/\0" };
const EXTENDED_XMP: Kind = Kind { marker: 0xE1, signature: b"http://ns.adobe.com/xmp/extension/\0" };
const ICC_PROFILE: Kind = Kind { marker: 0xE2, signature: b"ICC_PROFILE\0" };
const MULTI_PICTURE: Kind = Kind { marker: 0xE2, signature: b"MPF\0" };
const GAIN_MAP: Kind = Kind { marker: 0xE2, signature: b"urn:iso:std:iso:ts:21496" };
const JUMBF: Kind = Kind { marker: 0xEB, signature: b"JP" };
const PHOTOSHOP: Kind = Kind { marker: 0xED, signature: b"Photoshop 3.0\0" };
const ADOBE: Kind = Kind { marker: 0xEE, signature: b"Adobe" };

/// Apple ends the JFIF segment so when the file has further pictures.
const APPLE_MARK: &[u8] = b"AMPF";
/// The bytes of an Adobe segment after its signature: a version, two sets of flags and a colour transform.
const ADOBE_LENGTH: usize = 7;
