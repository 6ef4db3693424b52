//! Removing the location, by keeping only what is known to be something else.
//!
//! Whatever goes besides the fields that are meant for a place is named in a notice.

use super::find::{is_located_note, is_place_dataset, is_place_node, is_place_tag};
use super::schemas::*;
use super::text::{is_clear, is_clear_text, is_place, mentions_location};
use crate::photo::Notice;
use crate::photo::metadata::directory::{Directory, Field, Kind};
use crate::photo::metadata::photoshop::{self, Resource, datasets};
use crate::photo::metadata::xmp::{Edit, Packet, Role};
use crate::photo::metadata::{Content, Metadata, tag};

/// Photoshop's checksum of the IPTC.
const IPTC_DIGEST: usize = 0x0425;
/// How many translations of a note are searched together, so that the time stays linear. Any more are searched one by one.
const MOST_LANGUAGES: usize = 16;
const APPLE_NOTE: &[u8] = b"Apple iOS\0\0\x01MM";
/// The two numbers of that maker note from which viewers work out a gain map's headroom.
const APPLE_HEADROOM: [u16; 2] = [33, 48];

/// The losses that the user may not expect, each of which gets a notice.
#[derive(Default)]
struct Losses {
    /// Text that seems to give a place.
    text: bool,
    /// Fields that are unfamiliar, or cannot be searched.
    opaque: bool,
}

impl Losses {
    /// Gives back `keep`. If the field with this `value` goes, and that is not `expected`, its loss is noted.
    fn keep_if(&mut self, keep: bool, expected: bool, value: &[u8]) -> bool {
        if !keep && !expected {
            let is_located = is_located_note(value);
            self.text |= is_located;
            self.opaque |= !is_located;
        }
        keep
    }
}

impl Metadata {
    /// Removes the location, and with it whatever could hide one. `has_gain_map` says whether one is saved too.
    pub fn remove_location(&mut self, has_gain_map: bool) -> Vec<Notice> {
        let mut losses = Losses::default();
        for extra in &self.extras {
            losses.text |= extra.content == Content::Located;
            losses.opaque |= matches!(extra.content, Content::Opaque { .. } | Content::Unfamiliar);
        }
        self.drop_extras(|content| !matches!(content, Content::Rendering | Content::Clear));

        // Writing EXIF afresh leaves out the thumbnail, and any bytes that no tag points to.
        losses.opaque |= self.exif.is_some() && self.directory().is_none();
        self.exif = self.directory().map(|mut root| {
            let headroom = apple_headroom(&root).filter(|_| has_gain_map);
            scrub_directory(&mut root, is_harmless_tag, &mut losses);
            if let (Some(note), Some(details)) = (headroom, root.children.get_mut(&tag::EXIF)) {
                details.set_bytes(tag::MAKER_NOTE, Kind::Undefined, note);
            }
            root.to_file()
        });
        if let Some(bytes) = self.xmp.take() {
            self.xmp = Packet::parse(&bytes).map(|packet| scrub_packet(&packet, &mut losses));
            losses.opaque |= self.xmp.is_none();
        }
        self.resources =
            self.resources.iter().filter_map(|resource| scrub_resource(resource, &mut losses)).collect();
        self.comments.retain(|comment| losses.keep_if(is_clear(comment), false, comment));
        let notices =
            [losses.text.then_some(Notice::LocatedText), losses.opaque.then_some(Notice::OpaqueMetadata)];
        notices.into_iter().flatten().collect()
    }
}

/// A maker note with nothing but the headroom, for an iPhone's gain map. Chromium ignores the map
/// without it, even one that states its own.
fn apple_headroom(root: &Directory) -> Option<Vec<u8>> {
    let table = root.children.get(&tag::EXIF)?.bytes(tag::MAKER_NOTE)?.strip_prefix(APPLE_NOTE)?;
    // Its offsets count from its own start, so with this header it reads as a file.
    let file = [b"MM\0*\0\0\0\x0E\0\0\0\0\0\0", table].concat();
    let mut directory = Directory::parse(&file)?;
    directory.children.clear();
    directory.fields.retain(|tag, field| APPLE_HEADROOM.contains(tag) && field.bytes.len() <= 8);
    let mut note = APPLE_NOTE.to_vec();
    directory.append_to(&mut note);
    Some(note)
}

fn scrub_directory(directory: &mut Directory, is_harmless: fn(u16) -> bool, losses: &mut Losses) {
    directory.children.remove(&tag::GPS);
    directory.fields.retain(|&tag, field| {
        let keep = is_harmless(tag) && is_clear_field(tag, field);
        let searchable: &[u8] = if tag == tag::MAKER_NOTE { &[] } else { &field.bytes };
        losses.keep_if(keep, tag::is_layout(tag) || is_place_tag(tag), searchable)
    });
    for (&tag, child) in &mut directory.children {
        let is_harmless = if tag == tag::EXIF { is_harmless_tag } else { is_harmless_interoperability_tag };
        scrub_directory(child, is_harmless, losses);
    }
}

fn is_clear_field(tag: u16, field: &Field) -> bool {
    const WINDOWS_NOTES: std::ops::RangeInclusive<u16> = 40091..=40095;
    /// A version, or the layout of a sensor's colours.
    const LONGEST_CODE: usize = 8;
    match (tag, field.bytes.split_at_checked(8)) {
        (tag::USER_COMMENT, Some((b"UNICODE\0", text))) => is_clear_text(text),
        // Its bytes look like ASCII, and mean other characters.
        (tag::USER_COMMENT, Some((b"JIS\0\0\0\0\0", _))) => false,
        _ if WINDOWS_NOTES.contains(&tag) => is_clear_text(&field.bytes),
        _ if field.is_numeric() || field.bytes.len() <= LONGEST_CODE => !mentions_location(&field.bytes),
        _ => is_clear(&field.bytes),
    }
}

fn scrub_packet(packet: &Packet, losses: &mut Losses) -> Vec<u8> {
    packet.edited(&mut |index, node| {
        // A note in several languages goes whole, as an empty one would be invalid.
        let mut inside = packet.inside(index);
        let is_note = inside.next().is_some_and(|first| first.is("rdf", "Alt"));
        if is_note && inside.take(MOST_LANGUAGES).any(is_place_node) {
            losses.text |= !is_place(node.local);
            return Edit::Remove;
        }
        let is_known = match node.role {
            Role::Property => !node.is_foreign && is_harmless_property(node.prefix, node.local),
            Role::Namespace => return Edit::remove_if(node.is_foreign),
            Role::Wrapper => true,
            Role::Remark => false,
        };
        let value = node.value.as_bytes();
        Edit::remove_if(!losses.keep_if(is_known && is_clear(value), is_place(node.local), value))
    })
}

fn scrub_resource(resource: &Resource, losses: &mut Losses) -> Option<Resource> {
    if resource.id == Some(photoshop::IPTC) {
        let kept = datasets(&resource.data).filter(|dataset| {
            // Versions and the character set are codes of two or three bytes.
            let keep =
                is_harmless_dataset(dataset.number) && (dataset.value.len() <= 3 || is_clear(dataset.value));
            losses.keep_if(keep, is_place_dataset(dataset.number), dataset.value)
        });
        return Some(Resource::iptc(kept.flat_map(|dataset| dataset.whole).copied().collect()));
    }
    let keep = resource.id.is_some_and(is_harmless_resource) && !mentions_location(&resource.header);
    let is_derived = |id| id == IPTC_DIGEST || photoshop::THUMBNAILS.contains(&id);
    losses.keep_if(keep, resource.id.is_some_and(is_derived), &resource.header).then(|| resource.clone())
}
