//! A photo stands the same way up before and after, and its metadata turns with its pixels.

use image::ImageDecoder;
use patchprior::photo::{Notice, OutputFormat};

use super::fixtures::*;
use super::tags::{Value, oriented, short, tagged};

#[test]
fn an_orientation_that_browsers_ignore_stays_ignored() {
    let mut late = png(ramp());
    late.splice(late.len() - 12..late.len() - 12, chunk(b"eXIf", &oriented(6)));
    let digits = hexadecimal(&[EXIF_HEADER, &oriented(6)].concat());
    let text =
        png_with(&ramp(), &[(b"tEXt", format!("Raw profile type exif\0\nexif\n32\n{digits}\n").as_bytes())]);
    let webp = webp_with(&oriented(6), &[]);
    for source in [&late, &text, &webp] {
        assert_eq!(open(source).info().display_width, 48);
        for format in OUTPUTS {
            assert!(difference(&upright(&resaved(source, format)), &ramp()) <= 3, "{format}");
        }
    }
    assert_eq!(open(&webp).info().notices, [Notice::IgnoredOrientation]);
    assert_eq!(losses(&late, OutputFormat::Jpeg, false), [Notice::IgnoredOrientation]);
    // Other viewers do turn these two, and will again.
    assert!(resaved(&late, None).ends_with(&late[late.len() - 24 - oriented(6).len()..]));
    let result = resaved(&text, None);
    assert!(holds(&result, oriented(6)) && !holds(&result, "eXIf"));
}

#[test]
fn regions_and_sizes_turn_with_the_pixels_and_the_thumbnail_goes() {
    let regions = |[x, y, w, h]: [f32; 4], (width, height)| {
        let size = format!("<mwg-rs:AppliedToDimensions stDim:w='{width}' stDim:h='{height}'/>");
        let area = format!(
            "<stArea:h>{h}</stArea:h><stArea:w>{w}</stArea:w><stArea:x>{x}</stArea:x><stArea:y>{y}</stArea:y>"
        );
        xmp("", &format!("<mwg-rs:Regions>{size}<mwg-rs:Area>{area}</mwg-rs:Area></mwg-rs:Regions>"))
    };
    let fields = |orientation, (width, height), subject: [u16; 4]| {
        let details = Value::Directory(vec![(37396, Value::Shorts(subject.into())), (40962, short(width))]);
        vec![(256, short(width)), (257, short(height)), (274, short(orientation)), (34665, details)]
    };
    let thumbnail = vec![(513, Value::Pointer(b"\xFF\xD8thumbnail".into())), (514, short(11))];
    // A face near the stored top left, and where a viewer shows it.
    let turns = [
        (2, [0.8, 0.1, 0.3, 0.05], [38, 3, 14, 2]),
        (3, [0.8, 0.9, 0.3, 0.05], [38, 28, 14, 2]),
        (4, [0.2, 0.9, 0.3, 0.05], [9, 28, 14, 2]),
        (5, [0.1, 0.2, 0.05, 0.3], [3, 9, 2, 14]),
        (6, [0.9, 0.2, 0.05, 0.3], [28, 9, 2, 14]),
        (7, [0.9, 0.8, 0.05, 0.3], [28, 38, 2, 14]),
        (8, [0.1, 0.8, 0.05, 0.3], [3, 38, 2, 14]),
    ];
    for (tag, area, subject) in turns {
        let exif = tagged(&[fields(tag, (48, 32), [9, 3, 14, 2]), thumbnail.clone()]);
        let source = jpeg_with(&[
            (0xE1, &[EXIF_HEADER, &exif]),
            (0xE1, &[XMP_HEADER, &regions([0.2, 0.1, 0.3, 0.05], (48, 32))]),
        ]);
        let result = resaved(&source, OutputFormat::Png);
        let size = if tag < 5 { (48, 32) } else { (32, 48) };
        let at_subject = decoded(&result).to_rgb8()[(subject[0].into(), subject[1].into())];
        assert_eq!(at_subject, decoded(&source).to_rgb8()[(9, 3)]);
        assert_eq!(decoder(&result).xmp_metadata().unwrap(), Some(regions(area, size)), "{tag}");
        let exif = decoder(&result).exif_metadata().unwrap().unwrap();
        assert!(exif.starts_with(&tagged(&[fields(1, size, subject)])), "{tag}");
        assert!(!holds(&exif, "thumbnail"), "{tag}");
        assert_eq!(losses(&source, OutputFormat::Png, false), [Notice::UnturnedMetadata]);
    }
}
