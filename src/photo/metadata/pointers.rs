//! Correcting the XMP that points to other parts of the file: a gain map, a motion clip or Content Credentials.

use super::Metadata;
use super::xmp::{Edit, Node, Packet};
use crate::photo::Notice;

impl Metadata {
    /// Removes the pointers to anything after the picture, which a viewer would follow into nothing.
    pub fn forget_trailer(&mut self) -> Option<Notice> {
        let promised = self.packet().is_some_and(|packet| packet.has(is_gain_map_pointer));
        self.point_to_gain_map(None);
        promised.then_some(Notice::GainMap)
    }

    /// Makes the pointers fit a trailer that is now only a gain map of this length, or nothing.
    pub fn point_to_gain_map(&mut self, gain_map: Option<usize>) {
        self.edit_xmp(&mut |packet, index, node| {
            let is_clip = ["MotionPhoto", "MicroVideo"].iter().any(|start| node.local.starts_with(start));
            let is_directory = node.prefix.ends_with("Container") && node.local == "Directory";
            let Some(length) = gain_map else {
                return Edit::remove_if(is_clip || is_directory || is_gain_map_pointer(node));
            };
            match (node.prefix, node.local) {
                ("rdf", "li") if is_listed(packet, node) => {
                    let meaning = packet.inside(index).find(|field| field.is("Item", "Semantic"));
                    Edit::remove_if(
                        !meaning.is_some_and(|meaning| matches!(meaning.value, "Primary" | "GainMap")),
                    )
                }
                ("Item", "Length") if semantic(packet, node) == Some("GainMap") => {
                    Edit::Set(length.to_string())
                }
                _ => Edit::remove_if(is_clip || node.is("Item", "Padding")),
            }
        });
    }

    /// The main picture's length will change. A container need not state it, and says so with a zero.
    pub fn forget_own_length(&mut self) {
        self.edit_xmp(&mut |packet, _, node| {
            let is_own = node.is("Item", "Length") && semantic(packet, node) == Some("Primary");
            if is_own { Edit::Set("0".into()) } else { Edit::Keep }
        });
    }

    /// Removes the address of Content Credentials, which a viewer would find broken.
    pub fn forget_credentials(&mut self) -> Option<Notice> {
        let is_address = |node: &Node| node.is("dcterms", "provenance");
        let had_address = self.packet()?.has(is_address);
        self.remove_xmp(is_address);
        had_address.then_some(Notice::Credentials)
    }
}

fn is_gain_map_pointer(node: &Node) -> bool {
    node.prefix == "hdrgm" && !node.local.is_empty()
}

/// Whether an item of a list is one of a container's directory.
fn is_listed(packet: &Packet, item: &Node) -> bool {
    let owner = item.parent.and_then(|list| packet.nodes[list].parent);
    owner.is_some_and(|owner| packet.nodes[owner].is("Container", "Directory"))
}

/// What the directory's item with this field is for.
fn semantic<'a>(packet: &Packet<'a>, field: &Node) -> Option<&'a str> {
    Some(packet.beside(field).find(|other| other.is("Item", "Semantic"))?.value)
}
