//! Reading the formats that come back as PNG. All have 8-bit samples, and none can say that it is grey.

use std::io::Cursor;

use ::image::codecs::bmp::BmpDecoder;
use ::image::codecs::gif::GifDecoder;
use ::image::codecs::webp::WebPDecoder;
use ::image::{ImageDecoder, ImageError};

use super::bytes::Reader;
use super::contents::Decoded;
use super::metadata::{Density, Metadata};
use super::plane::{Depth, Plane, check_room, check_size};
use super::{Error, Format, Notice};

pub fn read_webp(file: &[u8]) -> Result<Decoded, Error> {
    let mut reader = Reader::new(&file[4..], false);
    let body = reader.number(4).and_then(|length| reader.take(length));
    let mut chunks = Reader::new(body.ok_or(Error::Truncated(Format::Webp))?, false);
    chunks.take(4);
    let mut metadata = Metadata::default();
    let mut frames = 0;
    let mut notices = Vec::from_iter(Notice::for_trailer(reader.rest));
    while let (Some(name), Some(length)) = (chunks.take(4), chunks.number(4)) {
        let Some(data) = chunks.take(length) else { break };
        chunks.take(length % 2);
        match name {
            b"ICCP" => metadata.profile = Some(data.to_vec()),
            b"EXIF" => metadata.set_exif(data),
            b"XMP " => metadata.xmp = Some(data.to_vec()),
            b"ANMF" => frames += 1,
            b"VP8X" | b"VP8 " | b"VP8L" | b"ALPH" | b"ANIM" => {}
            b"C2PA" => notices.push(Notice::Credentials),
            _ => notices.push(Notice::PrivateData),
        }
    }
    if frames > 1 {
        return Err(Error::Animation(Format::Webp));
    }
    // The format's canvas is shown as it is stored: EXIF is only metadata, and browsers do not turn by it.
    notices.extend(metadata.ignore_orientation());
    let decoder = WebPDecoder::new(Cursor::new(file)).map_err(|error| explain(Format::Webp, error))?;
    decode(Format::Webp, decoder, metadata, notices)
}

pub fn read_bmp(file: &[u8]) -> Result<Decoded, Error> {
    /// The info header follows a file header of this length.
    const INFO_START: usize = 14;
    let number = |at: usize| Reader::new(file.get(at..)?, false).number(4);
    let [file_length, pixels_offset, info_length] = [2, 10, INFO_START].map(number);
    // The oldest info header is 12 bytes long and has none of these fields.
    let [width, height, dots_across, dots_down] =
        [18, 22, 38, 42].map(|at| number(at).filter(|_| info_length >= Some(40)));
    if let (Some(width), Some(height)) = (width, height) {
        // Rows that run downwards have a negative height.
        check_size(width, (height as i32).unsigned_abs() as usize)?;
    }
    let density = || Density::new(dots_across? as f64, dots_down? as f64, Some(Density::INCHES_PER_METRE));
    // A version 5 header can point to a profile, counting from its own start.
    let has_profile = info_length == Some(124) && file.get(70..74) == Some(b"DEBM");
    let [profile_offset, profile_length] = [126, 130].map(|at| number(at).filter(|_| has_profile));
    let profile = || Some(file.get(INFO_START..)?.get(profile_offset?..)?.get(..profile_length?)?.to_vec());
    let metadata = Metadata { profile: profile(), density: density(), ..Metadata::default() };
    let decoder = BmpDecoder::new(Cursor::new(file)).map_err(|error| explain(Format::Bmp, error))?;
    // Some programs state no length for the file, or only that of its headers.
    let end = file_length.filter(|_| file_length > pixels_offset && !has_profile);
    let trailer = end.and_then(|end| Notice::for_trailer(file.get(end..)?));
    decode(Format::Bmp, decoder, metadata, Vec::from_iter(trailer))
}

pub fn read_gif(file: &[u8]) -> Result<Decoded, Error> {
    let explain_gif = |error| match error {
        gif::DecodingError::UnexpectedEof => Error::Truncated(Format::Gif),
        gif::DecodingError::Io(error) => Error::unreadable(Format::Gif, &error),
        error => Error::damaged(Format::Gif, error),
    };
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let mut frames = options.read_info(file).map_err(explain_gif)?;
    if let Some(frame) = frames.next_frame_info().map_err(explain_gif)? {
        check_size(frame.width.into(), frame.height.into())?;
    }
    // Many whole GIFs lack their last byte, so a failure after the first frame is left to the decoder.
    if let Ok(Some(_)) = frames.next_frame_info() {
        return Err(Error::Animation(Format::Gif));
    }
    let (profile, xmp) = (frames.icc_profile().map(Vec::from), frames.xmp_metadata().map(Vec::from));
    let decoder = GifDecoder::new(Cursor::new(file)).map_err(|error| explain(Format::Gif, error))?;
    let mut metadata = Metadata { profile, xmp, ..Metadata::default() };
    let mut notices = Vec::new();
    read_gif_extensions(file, &mut metadata.comments, &mut notices);
    let mut decoded = decode(Format::Gif, decoder, metadata, notices)?;
    // The decoder gives every GIF an alpha channel.
    decoded.alpha.take_if(|alpha| alpha.is_white());
    Ok(decoded)
}

/// Takes the comments, and names the rest of what the decoder passes over (GIF89a, sections 15 to 27).
fn read_gif_extensions(file: &[u8], comments: &mut Vec<Vec<u8>>, notices: &mut Vec<Notice>) -> Option<()> {
    const UNDERSTOOD: [&[u8]; 4] = [b"NETSCAPE", b"ANIMEXTS", b"ICCRGBG1", b"XMP Data"];
    const GRAPHIC_CONTROL: usize = 0xF9;
    const COMMENT: usize = 0xFE;
    let palette_size = |flags: u8| if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) };
    let mut reader = Reader::big_endian(file);
    let flags = reader.take(13)?[10];
    reader.take(palette_size(flags))?;
    loop {
        // An extension has a label, and an image has none.
        let label = match reader.take(1)? {
            b"!" => reader.number(1),
            b"," => {
                let flags = reader.take(9)?[8];
                reader.take(palette_size(flags) + 1).and(None)
            }
            _ => break,
        };
        let next = || reader.number(1).filter(|&length| length > 0).and_then(|length| reader.take(length));
        let blocks: Vec<_> = std::iter::from_fn(next).collect();
        match (label, blocks.first().and_then(|name| name.get(..8))) {
            (None | Some(GRAPHIC_CONTROL), _) => {}
            (Some(COMMENT), _) => comments.push(blocks.concat()),
            (_, Some(name)) if UNDERSTOOD.contains(&name) => {}
            (_, Some(b"C2PA_GIF")) => notices.push(Notice::Credentials),
            _ => notices.push(Notice::PrivateData),
        }
    }
    notices.extend(Notice::for_trailer(reader.rest));
    Some(())
}

fn decode(
    format: Format,
    decoder: impl ImageDecoder,
    metadata: Metadata,
    notices: Vec<Notice>,
) -> Result<Decoded, Error> {
    let (width, height) = decoder.dimensions();
    let kind = decoder.color_type();
    let mut colour = Plane::new(width as usize, height as usize, kind.channel_count().into(), Depth::Eight)?;
    // The decoders of WebP and GIF can take a little over four bytes a pixel of their own.
    check_room(if format == Format::Bmp { 0 } else { colour.width * colour.height * 9 / 2 })?;
    decoder.read_image(&mut colour.data).map_err(|error| explain(format, error))?;
    let alpha = kind.has_alpha().then(|| colour.split_alpha()).transpose()?;
    Ok(Decoded { may_be_grey: true, ..Decoded::new(colour, alpha, metadata, notices) })
}

fn explain(format: Format, error: ImageError) -> Error {
    let cause = std::error::Error::source(&error);
    if let Some(gif::DecodingError::UnexpectedEof) = cause.and_then(|cause| cause.downcast_ref()) {
        return Error::Truncated(format);
    }
    match &error {
        ImageError::IoError(error) => Error::unreadable(format, error),
        ImageError::Unsupported(reason) => Error::Unsupported(format!("a rare kind of {format} ({reason})")),
        _ => Error::damaged(format, cause.unwrap_or(&error)),
    }
}
