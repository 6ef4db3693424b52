//! Reading a HEIC: pictures coded with HEVC, in the container of [`heif`]. The crate heifer decodes them.

use heifer::heifer_hevc_dec::nal::NalUnit;
use heifer::heifer_hevc_dec::params::ParameterSets;
use heifer_isobmff::boxes::{ColorInfo, HevcConfig, Property};
use heifer_isobmff::{HeifFile, ItemId};

use super::colour::{from_code_points, profile_bytes};
use super::contents::Decoded;
use super::heif::{self, Container};
use super::metadata::Metadata;
use super::plane::{Depth, Plane, check_room, check_size};
use super::{Error, Format, OutputFormat, PIXEL_LIMIT};

/// How deep heifer follows pictures that are derived from others, such as a grid from its tiles.
const MOST_DERIVATIONS: usize = 5;
/// The most pixels that tiles may have outside the picture, beyond its own area. All are decoded.
const MOST_OVERHANG: u64 = 1 << 25;
/// The chroma format of a grey picture.
const MONOCHROME: u8 = 0;

/// The pixels come upright, since the container's turn overrules the EXIF orientation.
pub fn read(file: &[u8]) -> Result<Decoded, Error> {
    let container = Container::open(file, Format::Heic)?;
    let parsed = &container.parsed;
    let coding = coding(parsed)?;
    let (mut colour, has_alpha) = decode(&container, depth(coding))?;
    let mut alpha = has_alpha.then(|| colour.split_alpha()).transpose()?;
    alpha.take_if(|alpha| alpha.is_white());
    colour.keep_channels(3);
    let is_premultiplied = !parsed.referenced_items(parsed.primary_id, b"prem").is_empty();
    alpha.iter().filter(|_| is_premultiplied).for_each(|alpha| colour.straighten(alpha));

    let (mut metadata, notices) = container.metadata((colour.width, colour.height));
    describe_colours(parsed, coding, &mut metadata);
    // Bytes 16 to 20 of a profile name its colour space.
    let has_grey_profile =
        metadata.profile.as_ref().is_some_and(|profile| profile.get(16..20) == Some(b"GRAY"));
    if has_grey_profile && colour.is_neutral() {
        colour.keep_channels(1);
    }
    let may_be_grey = coding.chroma_format == MONOCHROME;
    Ok(Decoded { may_be_grey, ..Decoded::new(colour, alpha, metadata, notices) })
}

/// The format that it comes back in, unless that depends on whether an alpha is opaque throughout.
pub fn output_format(file: &[u8]) -> Result<Option<OutputFormat>, Error> {
    let Container { parsed, .. } = Container::open(file, Format::Heic)?;
    let is_overlay = parsed.items.iter().any(|item| item.item_type.0 == *b"iovl");
    let may_be_transparent = is_overlay || parsed.properties.iter().any(heif::is_alpha);
    Ok(match depth(coding(&parsed)?) {
        Depth::Sixteen => Some(OutputFormat::Png),
        Depth::Eight => (!may_be_transparent).then_some(OutputFormat::Jpeg),
    })
}

/// RGBA, and whether the file has an alpha. Depths over 8 bits are stretched to 16.
fn decode(Container { bytes: file, parsed, .. }: &Container, depth: Depth) -> Result<(Plane, bool), Error> {
    #[cfg(feature = "cli")]
    let max_threads = rayon::current_num_threads();
    #[cfg(not(feature = "cli"))]
    let max_threads = 1;
    let options = heifer::Options { max_threads, max_pixels: PIXEL_LIMIT as u64 };
    let area = |&item: &ItemId| {
        let (width, height) = parsed.image_size(item).ok().flatten().unwrap_or_default();
        u64::from(width) * u64::from(height)
    };
    let pixels = area(&parsed.primary_id);
    let tiles = parsed.referenced_items(parsed.primary_id, b"dimg");
    if tiles.iter().map(area).sum::<u64>() > 2 * pixels + MOST_OVERHANG {
        return Err(Error::damaged(Format::Heic, "its tiles have an impossible size"));
    }
    // The decoder holds two RGBA copies while it crops or turns the picture.
    check_room((pixels as usize).saturating_mul(2 * 4 * depth as usize))?;

    if depth == Depth::Eight {
        let heifer::Image { width, height, has_alpha, data, .. } =
            heifer::decode_rgba8(file, &options).map_err(explain)?;
        let (width, height) = (width as usize, height as usize);
        check_size(width, height)?;
        return Ok((Plane { width, height, channels: 4, depth, data }, has_alpha));
    }
    let image = heifer::decode_with_options(file, &options).map_err(explain)?;
    let mut plane = Plane::new(image.width as usize, image.height as usize, 4, depth)?;
    let most = u32::from(image.max_value());
    for (bytes, &value) in plane.data.as_chunks_mut().0.iter_mut().zip(&image.data) {
        *bytes = (((u32::from(value) * 65535 + most / 2) / most) as u16).to_be_bytes();
    }
    Ok((plane, image.has_alpha))
}

/// The properties of the primary picture, then those of the first picture that it is derived from, and so on.
fn properties<'a>(container: &'a HeifFile) -> impl Iterator<Item = &'a Property> {
    let source = |&item: &ItemId| container.referenced_items(item, b"dimg").first().copied();
    let items = std::iter::successors(Some(container.primary_id), source).take(MOST_DERIVATIONS);
    items.filter_map(|item| container.item_properties(item).ok()).flatten()
}

fn coding<'a>(container: &'a HeifFile) -> Result<&'a HevcConfig, Error> {
    let coding = properties(container).find_map(|property| match property {
        Property::HevcConfig(coding) => Some(coding),
        _ => None,
    });
    coding.ok_or_else(|| Error::Unsupported("a HEIF file with a codec other than HEVC".into()))
}

fn depth(coding: &HevcConfig) -> Depth {
    if coding.bit_depth_luma.max(coding.bit_depth_chroma) > 8 { Depth::Sixteen } else { Depth::Eight }
}

/// Takes the ICC profile. Without one, the colours are named by the numbers of ITU-T H.273, in the container or
/// else in the stream.
fn describe_colours(container: &HeifFile, coding: &HevcConfig, metadata: &mut Metadata) {
    const BT_709: u8 = 1;
    const UNSPECIFIED: u8 = 2;
    const SRGB_CURVE: u8 = 13;
    /// The curves of standard-range video. Viewers show a still picture that names one with sRGB's.
    const VIDEO_CURVES: [u8; 5] = [BT_709, UNSPECIFIED, 6, 14, 15];

    let mut in_container = None;
    for property in properties(container) {
        match property {
            Property::Color(ColorInfo::Icc(profile)) if !profile.is_empty() => {
                return metadata.profile = Some(profile.clone());
            }
            &Property::Color(ColorInfo::Nclx { primaries, transfer, .. }) => {
                in_container = in_container.or(Some([primaries as u8, transfer as u8]));
            }
            _ => {}
        }
    }
    let in_stream = || {
        let mut sets = ParameterSets::default();
        coding.nal_units.iter().try_for_each(|unit| sets.add(&NalUnit::parse(unit).ok()?).ok().map(drop))?;
        let usability = sets.sps.iter().flatten().find_map(|set| set.vui.as_ref())?;
        Some([usability.colour_primaries, usability.transfer_characteristics])
    };
    let Some([primaries, transfer]) = in_container.or_else(in_stream) else { return };
    let primaries = if primaries == UNSPECIFIED { BT_709 } else { primaries };
    let transfer = if VIDEO_CURVES.contains(&transfer) { SRGB_CURVE } else { transfer };
    if [primaries, transfer] != [BT_709, SRGB_CURVE] {
        metadata.implied_profile = from_code_points([primaries, transfer]).as_ref().and_then(profile_bytes);
        metadata.code_points = metadata.implied_profile.as_ref().and(Some([primaries, transfer]));
    }
}

fn explain(error: heifer::Error) -> Error {
    match error {
        heifer::Error::Container(error) => heif::explain(Format::Heic, error),
        heifer::Error::Unsupported(what) => Error::Unsupported(format!("a rare kind of HEIC ({what})")),
        error => Error::damaged(Format::Heic, error),
    }
}
