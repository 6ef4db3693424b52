//! Finding and cutting out XMP properties, while every other byte of the packet stays as it was.

use std::ops::Range;

use xmlparser::{ElementEnd, Token, Tokenizer};

/// The name of a property, as in `exif:GPSLatitude`.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub prefix: &'a str,
    pub local: &'a str,
}

/// Whether a packet has a property that is `wanted`. `None` if it is not well-formed UTF-8 XML.
pub fn has(packet: &[u8], wanted: impl Fn(Name) -> bool) -> Option<bool> {
    Some(!find(packet, wanted)?.is_empty())
}

/// A packet without its `unwanted` properties. `None` if it is not well-formed UTF-8 XML.
pub fn without(packet: &[u8], unwanted: impl Fn(Name) -> bool) -> Option<Vec<u8>> {
    let (mut kept, mut from) = (Vec::new(), 0);
    for range in find(packet, unwanted)? {
        kept.extend_from_slice(&packet[from..range.start]);
        from = range.end;
    }
    kept.extend_from_slice(&packet[from..]);
    Some(kept)
}

/// The bytes of each matching property, which RDF may write as an attribute or as an element.
fn find(packet: &[u8], matches: impl Fn(Name) -> bool) -> Option<Vec<Range<usize>>> {
    let text = str::from_utf8(packet).ok()?.trim_end_matches('\0');
    let (mut ranges, mut depth) = (Vec::new(), 0_usize);
    // The start and depth of the matching element that is being passed over.
    let mut inside = None;
    for token in Tokenizer::from_fragment(text, 0..text.len()) {
        match token.ok()? {
            Token::ElementStart { prefix, local, span } => {
                depth += 1;
                if inside.is_none() && matches(Name { prefix: &prefix, local: &local }) {
                    inside = Some((span.start(), depth));
                }
            }
            Token::Attribute { prefix, local, span, .. }
                if inside.is_none()
                    && prefix != "xmlns"
                    && matches(Name { prefix: &prefix, local: &local }) =>
            {
                ranges.push(span.range());
            }
            Token::ElementEnd { end: ElementEnd::Close(..) | ElementEnd::Empty, span } => {
                if let Some((start, _)) = inside.take_if(|(_, start_depth)| *start_depth == depth) {
                    ranges.push(start..span.end());
                }
                depth = depth.checked_sub(1)?;
            }
            _ => {}
        }
    }
    (depth == 0).then_some(ranges)
}
