//! Removing the copies of the picture that metadata holds. After a repair they would still show what was erased.

use super::directory::Directory;
use super::xmp::Node;
use super::{Content, Metadata, photoshop, tag};
use crate::photo::Notice;
use crate::photo::bytes::{contains, holds_jpeg};

/// How a JPEG and a PNG begin in Base64.
const ENCODED_PICTURES: [&str; 2] = ["/9j/", "iVBORw0KGgo"];

impl Metadata {
    /// Removes thumbnails, and the blocks that may hold one. Everything else stays.
    pub fn remove_previews(&mut self) -> Option<Notice> {
        let before = (self.extras.len(), self.resources.len());
        self.drop_extras(|content| matches!(content, Content::Opaque { .. }));
        self.resources.retain(|resource| {
            !resource.id.is_some_and(|id| photoshop::THUMBNAILS.contains(&id))
                && !holds_picture(&resource.data)
        });
        let mut lost = before != (self.extras.len(), self.resources.len());

        let has_thumbnail = |exif| Directory::chain(exif).nth(1).is_some();
        if self.exif.as_deref().is_some_and(|exif| has_thumbnail(exif) || holds_picture(exif)) {
            // Writing EXIF afresh leaves out the thumbnail's directory, and any bytes that no tag points to.
            self.exif = self.directory().map(|mut root| {
                drop_pictures(&mut root);
                root.to_file()
            });
            lost = true;
        }

        lost |= self.packet().is_some_and(|packet| packet.has(is_picture));
        self.remove_xmp(is_picture);
        // A packet that does not parse cannot be edited.
        lost |= self.xmp.take_if(|xmp| holds_picture(xmp)).is_some();
        lost.then_some(Notice::Previews)
    }
}

fn holds_picture(bytes: &[u8]) -> bool {
    holds_jpeg(bytes)
        || contains(bytes, "PNG\r\n\x1A\n")
        || ENCODED_PICTURES.iter().any(|start| contains(bytes, start))
}

/// A maker note goes in any case: it can point to a preview, and its offsets are false once it has moved.
fn drop_pictures(directory: &mut Directory) {
    directory
        .fields
        .retain(|&tag, field| tag != tag::MAKER_NOTE && (field.is_numeric() || !holds_picture(&field.bytes)));
    directory.children.values_mut().for_each(drop_pictures);
}

/// Adobe's thumbnails, the original and depth map of Google's portraits, or any other encoded picture.
fn is_picture(node: &Node) -> bool {
    node.is("xmp", "Thumbnails")
        || (matches!(node.prefix, "GImage" | "GDepth") && !node.local.is_empty())
        || holds_picture(node.value.as_bytes())
}
