//! Reading a PNG. Palettes, colour keys and depths under 8 bits are expanded, since a denoised picture needs
//! the levels in between.

use std::io::Cursor;

use ::png::{BitDepth, ColorType, Decoder, DecodingError, Info, Limits, Transformations};

use super::colour::implied_profile;
use super::text::{Inflater, Note, RAW_PROFILE, XMP_KEYWORD, parse_raw_profile};
use crate::photo::bytes::Reader;
use crate::photo::contents::Decoded;
use crate::photo::metadata::photoshop::{DATASET_MARKER, Resource};
use crate::photo::metadata::{Content, Density, ExifPlace, Metadata, classify_note, mentions_location};
use crate::photo::orientation::Orientation;
use crate::photo::plane::{Depth, Plane, check_size};
use crate::photo::{Error, Format, Notice};

/// A chunk's type and data.
type Chunk<'a> = (&'a [u8], &'a [u8]);

const OPAQUE: Content = Content::Opaque { has_location: false };

pub fn read(file: &[u8]) -> Result<Decoded, Error> {
    let mut decoder = Decoder::new_with_limits(Cursor::new(file), Limits { bytes: usize::MAX });
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(explain)?;
    let (width, height) = (header.width as usize, header.height as usize);
    check_size(width, height)?;
    let mut reader = decoder.read_info().map_err(explain)?;
    let info = reader.info();
    // Without a frame control before it, the still picture is not one of the frames.
    if info.animation_control.is_some_and(|control| control.num_frames > 1 || info.frame_control.is_none()) {
        return Err(Error::Animation(Format::Png));
    }
    let may_be_grey = info.color_type == ColorType::Indexed;
    let (mut metadata, notices) = metadata(file, info);
    metadata.implied_profile = implied_profile(info, metadata.profile.is_some())?;

    let (kind, bits) = reader.output_color_type();
    let depth = if bits == BitDepth::Sixteen { Depth::Sixteen } else { Depth::Eight };
    let mut colour = Plane::new(width, height, kind.samples(), depth)?;
    reader.next_frame(&mut colour.data).map_err(explain)?;
    let alpha = matches!(kind, ColorType::GrayscaleAlpha | ColorType::Rgba).then(|| colour.split_alpha());
    Ok(Decoded { may_be_grey, ..Decoded::new(colour, alpha.transpose()?, metadata, notices) })
}

fn explain(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) => Error::unreadable(Format::Png, &error),
        error => Error::damaged(Format::Png, error),
    }
}

fn metadata(file: &[u8], info: &Info) -> (Metadata, Vec<Notice>) {
    let mut metadata = Metadata::default();
    let mut notices = Vec::new();
    let mut inflater = Inflater::new();
    let mut reader = Reader::big_endian(&file[8..]);
    let mut place = ExifPlace::BeforePixels;
    let mut exif = None;
    while let Some((name, data)) = next_chunk(&mut reader) {
        match name {
            b"IEND" => {
                notices.extend(Notice::for_trailer(reader.rest));
                break;
            }
            b"IDAT" => place = ExifPlace::AfterPixels,
            b"iCCP" => {
                let compressed = data.splitn(2, |&byte| byte == 0).nth(1).and_then(|rest| rest.get(1..));
                metadata.profile = compressed.and_then(|compressed| inflater.inflate(compressed));
            }
            b"eXIf" => exif = exif.or(Some((data, place))),
            b"pHYs" => metadata.density = density(data),
            b"bKGD" => metadata.background = background(data, info),
            b"tEXt" | b"zTXt" | b"iTXt" => {
                let content =
                    inflater.text(name, data).map_or(Some(OPAQUE), |note| take_text(note, &mut metadata));
                content.into_iter().for_each(|content| metadata.add_extra(name, data, content));
            }
            b"gAMA" | b"cHRM" | b"sRGB" | b"cICP" | b"mDCV" | b"cLLI" | b"tIME" | b"oFFs" => {
                metadata.add_extra(name, data, Content::Rendering);
            }
            // A suggested palette has a name, which can be any text.
            b"sPLT" => metadata.add_extra(name, data, OPAQUE),
            // These describe how the old pixels were stored.
            b"IHDR" | b"PLTE" | b"tRNS" | b"sBIT" | b"hIST" | b"acTL" | b"fcTL" | b"iDOT" => {}
            b"gmAP" | b"gdAT" => notices.push(Notice::GainMap),
            b"caBX" => notices.push(Notice::Credentials),
            // The case of its letters marks a chunk as ancillary, and as safe to copy when the pixels change.
            [b'a'..=b'z', b'a'..=b'z' | b'A'..=b'Z', b'A'..=b'Z', b'a'..=b'z'] => {
                metadata.add_extra(name, data, OPAQUE)
            }
            _ => notices.push(Notice::PrivateData),
        }
    }
    // Without a chunk of its own, any EXIF came from a text chunk.
    exif.iter().for_each(|(data, _)| metadata.set_exif(data));
    if metadata.orientation() != Orientation::UPRIGHT {
        metadata.exif_place = exif.map_or(ExifPlace::InText, |(_, place)| place);
    }
    metadata.has_video_range =
        info.coding_independent_code_points.is_some_and(|points| !points.is_video_full_range_image);
    (metadata, notices)
}

fn next_chunk<'a>(reader: &mut Reader<'a>) -> Option<Chunk<'a>> {
    let length = reader.number(4)?;
    let (name, data, _checksum) = (reader.take(4)?, reader.take(length)?, reader.take(4)?);
    Some((name, data))
}

/// Moves a block of metadata out of a text chunk, or else says what the chunk holds.
fn take_text(Note { keyword, translation, text }: Note, metadata: &mut Metadata) -> Option<Content> {
    let raw = keyword.strip_prefix(RAW_PROFILE).and_then(|name| Some((name, parse_raw_profile(&text)?)));
    match raw {
        Some((b"exif" | b"APP1", exif)) if !exif.starts_with(b"http") => {
            if metadata.exif.is_none() {
                metadata.set_exif(&exif);
            }
        }
        Some((b"xmp", xmp)) => metadata.xmp = metadata.xmp.take().or(Some(xmp)),
        Some((b"iptc" | b"8bim", bytes)) => {
            let mut resources = Resource::parse_all(&bytes);
            if bytes.starts_with(&[DATASET_MARKER]) {
                resources.push(Resource::iptc(bytes));
            }
            // ImageMagick writes the same IPTC under both names.
            metadata.resources.retain(|old| resources.iter().all(|new| new.header != old.header));
            metadata.resources.extend(resources);
        }
        Some((_, bytes)) => return Some(Content::Opaque { has_location: mentions_location(&bytes) }),
        None if keyword == XMP_KEYWORD => metadata.xmp = Some(text),
        None => return Some(classify_note(keyword, &[translation, b" ", &text].concat())),
    }
    None
}

fn density(data: &[u8]) -> Option<Density> {
    let mut reader = Reader::big_endian(data);
    let (x, y, unit) = (reader.number(4)?, reader.number(4)?, reader.number(1)?);
    Density::new(x as f64, y as f64, (unit == 1).then_some(Density::INCHES_PER_METRE))
}

fn background(data: &[u8], info: &Info) -> Option<[f32; 3]> {
    let most = ((1_u32 << info.bit_depth as u32) - 1) as f32;
    let level = |pair| f32::from(u16::from_be_bytes(pair)) / most;
    match data.as_chunks() {
        ([], &[index]) => {
            let entry: &[u8; 3] = info.palette.as_ref()?.as_chunks().0.get(usize::from(index))?;
            Some(entry.map(|byte| f32::from(byte) / 255.0))
        }
        (&[grey], []) => Some([level(grey); 3]),
        (&[red, green, blue], []) => Some([red, green, blue].map(level)),
        _ => None,
    }
}
