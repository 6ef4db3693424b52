//! A TIFF's metadata, without the tags that would be false of the file that is written.

use std::collections::BTreeMap;

use super::SEPARATE_PLANES;
use crate::photo::Notice;
use crate::photo::bytes::is_padding;
use crate::photo::metadata::directory::{Directory, Kind};
use crate::photo::metadata::photoshop::{self, Resource};
use crate::photo::metadata::{Density, Metadata, tag};

/// The least and greatest value, as integers and in the samples' own type, and the optical density of each value.
const VALUE_TAGS: [u16; 6] = [tag::LEAST_VALUE, tag::GREATEST_VALUE, 340, 341, 290, 291];
/// Private tags that are or hold offsets: Olympus's two, MetaMorph's two, FluoView's, Zeiss's and TVIPS's.
const POINTERS: [u16; 7] = [33471, 33560, 33628, 33631, 34361, 34412, 37706];
const FIRST_PRIVATE_TAG: u16 = 32768;
/// A block is taken for padding if this many of its bytes are.
const PADDING_CHECKED: usize = 256;

/// What became of a page's samples.
pub struct Outcome {
    /// How many a pixel now has.
    pub samples: usize,
    /// Whether each still has the value that was stored, within any limits that the page states.
    pub keeps_values: bool,
}

/// The shape of the array, as the Python library tifffile describes it in JSON.
pub struct Shape<'a> {
    pub sides: Vec<usize>,
    /// The rest of the description.
    pub rest: &'a str,
}

impl<'a> Shape<'a> {
    const START: &'static str = "{\"shape\": [";

    pub fn parse(description: &'a str) -> Option<Self> {
        let (sides, rest) = description.strip_prefix(Self::START)?.split_once(']')?;
        Some(Self { sides: sides.split(", ").map(|side| side.parse().ok()).collect::<Option<_>>()?, rest })
    }
}

/// Lifts the blocks that other formats keep apart out of the page. What remains is its EXIF.
pub fn metadata(file: &[u8], mut page: Directory, outcome: Outcome, notices: &mut Vec<Notice>) -> Metadata {
    notices.extend(drop_pointers(file, &mut page).then_some(Notice::PrivateData));
    let stored_samples = page.number(tag::SAMPLES_PER_PIXEL).unwrap_or(1);
    let was_planar = stored_samples > 1 && page.number(tag::PLANAR_CONFIGURATION) == Some(SEPARATE_PLANES);
    if was_planar || stored_samples != outcome.samples {
        describe_as_interleaved(&mut page, outcome.samples);
    }
    let mut value_tags = Directory { big_endian: page.big_endian, ..Directory::default() };
    if outcome.keeps_values && stored_samples == outcome.samples {
        let fields = VALUE_TAGS.iter().filter_map(|tag| page.fields.remove_entry(tag));
        value_tags.fields.extend(fields.map(|(tag, field)| (tag, field.into_owned())));
    }

    for (tag, notice) in [(tag::PHOTOSHOP_LAYERS, Notice::Layers), (tag::CREDENTIALS, Notice::Credentials)] {
        notices.extend(page.fields.remove(&tag).map(|_| notice));
    }
    let mut resources = Resource::parse_all(&page.take(tag::PHOTOSHOP).unwrap_or_default());
    if let Some(iptc) = page.take(tag::IPTC) {
        resources.retain(|resource| resource.id != Some(photoshop::IPTC));
        resources.push(Resource::iptc(iptc));
    }
    let (profile, xmp) = (page.take(tag::ICC_PROFILE), page.take(tag::XMP));
    page.fields.retain(|&tag, _| !tag::is_layout(tag));
    Metadata {
        profile,
        xmp,
        resources,
        value_tags,
        density: Density::in_directory(&page),
        exif: Some(page.to_file()),
        ..Metadata::default()
    }
}

/// The least and the greatest level of each of a pixel's `samples`, if the page states either.
pub fn stated_limits(page: &Directory, samples: usize) -> Option<Vec<[usize; 2]>> {
    page.number(tag::LEAST_VALUE).or(page.number(tag::GREATEST_VALUE))?;
    let limit = |tag, sample| page.numbers(tag).take(sample + 1).last();
    let least = |sample| limit(tag::LEAST_VALUE, sample).unwrap_or(0);
    let greatest = |sample| limit(tag::GREATEST_VALUE, sample).unwrap_or(usize::MAX);
    Some((0..samples).map(|sample| [least(sample), greatest(sample)]).collect())
}

/// Drops the private tags that point to blocks elsewhere in the file, and says whether there were any. Such a block
/// cannot be carried, as its length is unknown and it may hold offsets of its own.
fn drop_pointers(file: &[u8], page: &mut Directory) -> bool {
    // The end of each part of the file that is accounted for, by its start.
    let mut parts = BTreeMap::from([(0, 8), (page.position, page.link.end)]);
    let values = page.fields.values().map(|field| (field.position, field.position + field.bytes.len()));
    parts.extend(values.filter(|(start, _)| !(page.position..page.link.end).contains(start)));
    let strips = page.numbers(tag::STRIP_OFFSETS).zip(page.numbers(tag::STRIP_LENGTHS));
    let tiles = page.numbers(tag::TILE_OFFSETS).zip(page.numbers(tag::TILE_LENGTHS));
    parts.extend(strips.chain(tiles).map(|(start, length)| (start, start.saturating_add(length))));
    let is_block = |offset: usize| {
        let is_free = parts.range(..=offset).next_back().is_some_and(|(_, &end)| end <= offset);
        let end = parts.range(offset..).next().map_or(file.len(), |(&start, _)| start);
        let checked = file.get(offset..end.min(offset.saturating_add(PADDING_CHECKED)));
        is_free && checked.is_some_and(|block| !is_padding(block))
    };
    let private = page.fields.range(FIRST_PRIVATE_TAG..).filter(|&(&tag, _)| !tag::is_layout(tag));
    let pointers = private.filter(|&(tag, field)| {
        let may_point = field.is(Kind::Long) && ![tag::IPTC, tag::IMAGEJ_LENGTHS].contains(tag);
        POINTERS.contains(tag)
            || !field.can_be_written()
            || (may_point && page.number(*tag).is_some_and(is_block))
    });
    let pointers: Vec<u16> = pointers.map(|(&tag, _)| tag).collect();
    pointers.iter().for_each(|tag| drop(page.fields.remove(tag)));
    !pointers.is_empty()
}

/// Corrects the descriptions that tifffile and OME write, for pixels of `samples` interleaved samples.
fn describe_as_interleaved(page: &mut Directory, samples: usize) -> Option<()> {
    const AXES: &str = "\"axes\": \"";
    let description = str::from_utf8(page.bytes(tag::DESCRIPTION)?).ok()?;
    let corrected = match Shape::parse(description) {
        Some(Shape { rest, .. }) => {
            let sides =
                [page.number(tag::HEIGHT)?, page.number(tag::WIDTH)?, samples].map(|side| side.to_string());
            let count = if samples > 1 { 3 } else { 2 };
            let rest = match rest.split_once(AXES) {
                Some((before, axes)) => [before, AXES, &"YXS"[..count], &axes[axes.find('"')?..]].concat(),
                None => rest.into(),
            };
            format!("{}{}]{rest}", Shape::START, sides[..count].join(", "))
        }
        None if description.contains("<OME") => {
            description.replace("Interleaved=\"false\"", "Interleaved=\"true\"")
        }
        None => return None,
    };
    page.set_bytes(tag::DESCRIPTION, Kind::Ascii, corrected.into_bytes());
    Some(())
}
