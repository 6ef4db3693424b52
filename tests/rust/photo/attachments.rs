//! What follows a JPEG's picture comes back whole, and whatever points to it stays true.

use image::ImageDecoder;
use patchprior::photo::{Notice, OutputFormat};

use super::fixtures::*;
use super::tags::{SECONDS, Value, gps, tagged};

const CLIP: &[u8] = b"\0\0\0\x10ftypmp42\0\0\0\0\0\0\0\x14mdat\xA9xyzTimbuktu";
const ISO_GAIN_MAP: &[u8] = b"urn:iso:std:iso:ts:21496:-1\0\0\0\0\0";

pub fn gain_map(attributes: &str) -> Vec<u8> {
    let own = format!(
        "xmlns:hdrgm='http://ns.adobe.com/hdr-gain-map/1.0/' hdrgm:GainMapMax='2.656715' {attributes}"
    );
    jpeg_with_xmp(&xmp(&own, ""))
}

fn directory(items: &[(&str, usize)]) -> String {
    let item = |(semantic, length): &(&str, usize)| {
        format!("<rdf:li><Container:Item Item:Length='{length}' Item:Semantic='{semantic}'/></rdf:li>")
    };
    let items: String = items.iter().map(item).collect();
    format!("<Container:Directory><rdf:Seq>{items}</rdf:Seq></Container:Directory>")
}

/// A photo with these segments and then an index of `pictures`, whose offsets are wrong by `slip`.
pub fn indexed(segments: &[(u8, &[&[u8]])], pictures: &[&[u8]], slip: usize) -> Vec<u8> {
    let main = |length: usize, mut offset: usize| {
        let mut entries = vec![[0x03_0000, length, 0, 0]];
        for picture in pictures {
            entries.push([0, picture.len(), offset, 0]);
            offset += picture.len();
        }
        let bytes = entries.concat().into_iter().flat_map(|number| (number as u32).to_be_bytes()).collect();
        let index = tagged(&[vec![(0xB002, Value::Bytes(bytes))]]);
        jpeg_with(&[segments, &[(0xE2, &[b"MPF\0", &index])]].concat())
    };
    let draft = main(0, 0);
    [main(draft.len(), draft.len() - origin(&draft) - slip), pictures.concat()].concat()
}

/// Where the offsets of the index count from.
fn origin(file: &[u8]) -> usize {
    position(file, "MPF\0") + 4
}

/// Each picture, as the index says.
fn listed(file: &[u8]) -> Vec<&[u8]> {
    let index = &file[origin(file)..];
    let number = |at: usize| u32::from_be_bytes(index[at..][..4].try_into().unwrap()) as usize;
    let field = (number(4) + 2..).step_by(12).find(|&at| index[at..].starts_with(&[0xB0, 2])).unwrap();
    let entries = (number(field + 8)..).step_by(16).take(number(field + 4) / 16);
    let picture = |at| &(if number(at + 8) == 0 { file } else { &index[number(at + 8)..] })[..number(at + 4)];
    entries.map(picture).collect()
}

#[test]
fn a_jpeg_keeps_all_that_follows_it_with_true_offsets() {
    let (map, depth) = (gain_map(""), jpeg(|encoder| encoder.set_progressive(true)));
    let packet = |own| xmp("hdrgm:Version='1.0'", &directory(&[("Primary", own), ("GainMap", map.len())]));
    for slip in [0, 77] {
        let segments: [(u8, &[&[u8]]); 2] = [(0xE1, &[XMP_HEADER, &packet(1234)]), (0xE2, &[ISO_GAIN_MAP])];
        let source = [&indexed(&segments, &[&map, &depth], slip), CLIP, b"SEFT"].concat();
        assert_eq!(open(&source).info().notices, []);
        assert_eq!(losses(&source, OutputFormat::Jpeg, false), []);
        let result = resaved(&source, None);
        let pictures = listed(&result);
        assert_eq!(pictures[1..], [&map, &depth]);
        assert_eq!(result[pictures[0].len()..], [&map, &depth, CLIP, b"SEFT"].concat());
        assert_eq!(decoder(&result).xmp_metadata().unwrap(), Some(packet(0)));
        assert!(holds(pictures[0], ISO_GAIN_MAP));
    }
}

#[test]
fn an_index_forgets_pictures_that_an_editor_cut_off() {
    let (map, preview) = (gain_map(""), jpeg(|_| {}));
    let source = indexed(&[], &[&map, &preview], 0);
    assert_eq!(listed(&resaved(&source[..source.len() - preview.len()], None))[1..], [&map]);
    assert!(!holds(&resaved(&source[..source.len() - preview.len() - map.len()], None), "MPF\0"));
}

#[test]
fn another_format_names_the_attachments_and_nothing_still_points_to_them() {
    let cases = [
        ("hdrgm:Version='1.0'", gain_map(""), Notice::GainMap),
        ("GCamera:MotionPhoto='1'", CLIP.to_vec(), Notice::MotionClip),
        ("", jpeg(|_| {}), Notice::ExtraPictures),
        ("", b"SEFT".to_vec(), Notice::PrivateData),
    ];
    for (pointer, trailer, notice) in cases {
        let packet = xmp(pointer, &directory(&[("Other", 9)]));
        let with_declaration = [b"<?xml version='1.0'?>", &packet[..]].concat();
        for (packet, start) in [(packet.clone(), ""), (with_declaration, "<?xml version='1.0'?>")] {
            let source = [jpeg_with_xmp(&packet), trailer.clone()].concat();
            assert!(resaved(&source, None).ends_with(&trailer));
            for format in [OutputFormat::Png, OutputFormat::Tiff] {
                assert_eq!(losses(&source, format, false), [notice]);
                let expected = [start.as_bytes(), &xmp("", "")].concat();
                assert_eq!(decoder(&resaved(&source, format)).xmp_metadata().unwrap(), Some(expected));
            }
        }
    }
}

#[test]
fn without_the_location_only_a_searched_gain_map_stays() {
    let mut map = gain_map("new:Spot='Timbuktu'");
    let exif = [EXIF_HEADER, &tagged(&[vec![gps()]])].concat();
    map.splice(2..2, [&[0xFF, 0xE1, 0, exif.len() as u8 + 2][..], &exif, b"\xFF\xE7\0\x0ATimbuktu"].concat());
    let plain = map.clone();
    map.splice(2..2, *b"\xFF\xF3\0\x0ATimbuktu");
    let depth = jpeg_with(&[(0xFE, &[b"Timbuktu"])]);
    let items = [("Primary", 0), ("Depth", depth.len()), ("GainMap", map.len()), ("MotionPhoto", CLIP.len())];
    let packet = xmp("hdrgm:Version='1.0' GCamera:MotionPhoto='1'", &directory(&items));
    let source = [&indexed(&[(0xE1, &[XMP_HEADER, &packet])], &[&depth, &map], 0), CLIP].concat();
    assert!(open(&source).info().has_location);
    assert_eq!(
        losses(&source, OutputFormat::Jpeg, true),
        [Notice::ExtraPictures, Notice::MotionClip, Notice::OpaqueMetadata]
    );

    let result = saved(&open(&source), None, true);
    assert!(!holds(&result, "Timbuktu") && !holds(&result, SECONDS.to_be_bytes()));
    let [main, kept] = listed(&result)[..] else { panic!("there should be two pictures") };
    assert_eq!([main, kept].concat(), result);
    assert!(decoded(kept) == decoded(&plain) && holds(kept, "hdrgm:GainMapMax='2.656715'"));
    let expected = xmp("hdrgm:Version='1.0' ", &directory(&[("Primary", 0), ("GainMap", kept.len())]));
    assert_eq!(decoder(&result).xmp_metadata().unwrap(), Some(expected));

    let clean = indexed(&[], &[&gain_map("")], 0);
    assert_eq!(listed(&saved(&open(&clean), None, true))[1], gain_map(""));
}

#[test]
fn an_iphone_keeps_the_headroom_from_its_maker_note() {
    let mut note =
        tagged(&[vec![(1, Value::Text("--Timbuktu")), (33, Value::Ratios(vec![(0xABCD, 0x1234)]))]]);
    // Apple's table comes first, so this one moves over the header and the padding of the first value.
    let table = note.split_off(u32::from_be_bytes(note[4..8].try_into().unwrap()) as usize);
    let mut moved = [b"Apple iOS\0\0\x01MM", &table[..], &note[8..]].concat();
    [27, 39].into_iter().for_each(|offset| moved[offset] += 6 + table.len() as u8);
    let exif = tagged(&[vec![(34665, Value::Directory(vec![(37500, Value::Bytes(moved))]))]]);
    let map = jpeg_with_xmp(&xmp("HDRGainMap:HDRGainMapHeadroom='4.5'", ""));
    let result = saved(&open(&indexed(&[(0xE1, &[EXIF_HEADER, &exif])], &[&map], 0)), None, true);
    assert!(holds(&result, b"\0\0\xAB\xCD\0\0\x12\x34") && !holds(&result, "Timbuktu"));
}

#[test]
fn a_trailer_may_follow_a_scan_with_no_end_marker() {
    let filler = [b'x'; 100];
    for progressive in [false, true] {
        let whole = jpeg(|encoder| encoder.set_progressive(progressive));
        for marker in [0xC4, 0xD8, 0xD9, 0xDA, 0xE1] {
            let trailer = [&filler[..], &[0xFF, marker], b"\x7F\x00SEFT"].concat();
            let result = resaved(&[&whole[..whole.len() - 2], &trailer].concat(), None);
            assert_eq!(result, [resaved(&whole, None), trailer].concat());
        }
    }
}

#[test]
fn credentials_go_with_a_notice_and_other_boxes_stay() {
    let packet = xmp("dcterms:provenance='self#jumbf=c2pa'", "");
    let source = jpeg_with(&[
        (0xEB, &[b"JP\0\x01jumbc2pa"]),
        (0xEB, &[b"JP\0\x01signature"]),
        (0xEB, &[b"JP\0\x02jumb360"]),
        (0xE1, &[XMP_HEADER, &packet]),
    ]);
    assert_eq!(open(&source).info().notices, [Notice::Credentials]);
    let result = resaved(&source, None);
    assert_eq!(["c2pa", "signature", "jumb360"].map(|text| holds(&result, text)), [false, false, true]);
}

#[test]
fn what_other_formats_carry_besides_is_named() {
    use image::ImageFormat::{Bmp, Gif, Png, WebP};
    for format in [Png, WebP, Gif, Bmp] {
        let plain = file(&ramp(), format);
        let notices = |trailer: &[u8]| open(&[&plain[..], trailer].concat()).info().notices;
        assert_eq!(notices(&[0; 9]), [], "{format:?}");
        assert_eq!(notices(b"private"), [Notice::PrivateData], "{format:?}");
    }
    for (name, notice) in [(b"C2PA", Notice::Credentials), (b"PSAI", Notice::PrivateData)] {
        let mut webp = [&file(&ramp(), WebP)[..], name, b"\x02\0\0\0ab"].concat();
        let length = webp.len() as u32 - 8;
        webp[4..8].copy_from_slice(&length.to_le_bytes());
        assert_eq!(open(&webp).info().notices, [notice]);
    }
    let mut gif = file(&ramp(), Gif);
    gif.splice(gif.len() - 1.., *b"!\xFE\x09A comment\0!\xFF\x0BC2PA_GIF\x01\0\0\x01x\0;");
    assert_eq!(open(&gif).info().notices, [Notice::Credentials]);
    assert!(holds(&resaved(&gif, None), "A comment"));
}
