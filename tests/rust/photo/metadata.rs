//! Metadata survives in every format, orientation is applied once, and what cannot be kept is named.

use image::metadata::Orientation;
use image::{ImageDecoder, ImageFormat};
use moxcms::ColorProfile;
use patchprior::photo::{Notice, OutputFormat};

use super::fixtures::*;
use super::tags::{Value, camera, oriented, page, short, tagged};

#[test]
fn the_profile_exif_xmp_and_iptc_survive_any_two_conversions() {
    // Long enough to need two segments of a JPEG.
    let profile = [ColorProfile::new_display_p3().encode().unwrap(), vec![7; 70_000]].concat();
    let (exif, packet) = (tagged(&[camera()]), xmp("", ""));
    let source = jpeg(|encoder| {
        encoder.set_density(jpeg_encoder::PixelDensity::dpi(300));
        encoder.add_exif_metadata(&exif).unwrap();
        encoder.add_app_segment(1, [XMP_HEADER, &packet].concat()).unwrap();
        encoder.add_icc_profile(&profile).unwrap();
        encoder.add_app_segment(13, iptc(&[(120, "A caption")])).unwrap();
    });
    for (first, second) in OUTPUTS.iter().flat_map(|&first| OUTPUTS.map(|second| (first, second))) {
        assert_eq!(losses(&source, first, false), []);
        let result = resaved(&resaved(&source, first), second);
        assert_eq!(decoder(&result).icc_profile().unwrap().as_ref(), Some(&profile), "{first} {second}");
        assert_eq!(decoder(&result).xmp_metadata().unwrap().as_ref(), Some(&packet), "{first} {second}");
        for text in ["Lumière", "2020:02:29 23:59:01", "Maker's note", "A caption"] {
            assert!(holds(&result, text), "{text} in {first} {second}");
        }
        // A TIFF's EXIF shares a directory with its pixels, and so has to be laid out again.
        if ![first, second].contains(&OutputFormat::Tiff) {
            assert_eq!(decoder(&result).exif_metadata().unwrap().as_ref(), Some(&exif));
        }
        let at_300_dpi = b"JFIF\0\x01\x02\x01\x01\x2C\x01\x2C";
        assert!(holds(&resaved(&result, OutputFormat::Jpeg), at_300_dpi), "{first} {second}");
    }
}

#[test]
fn the_metadata_of_webp_and_bmp_moves_to_the_png() {
    let (profile, exif) = (ColorProfile::new_adobe_rgb().encode().unwrap(), tagged(&[camera()]));
    let result = resaved(&webp_with(&[EXIF_HEADER, &exif].concat(), &profile), None);
    assert_eq!(decoder(&result).icc_profile().unwrap().as_ref(), Some(&profile));
    assert_eq!(decoder(&result).exif_metadata().unwrap(), Some(exif));

    let mut bmp = file(&ramp(), ImageFormat::Bmp);
    bmp.splice(54..54, [0; 84]);
    let fields = [(10, 138), (14, 124), (70, 0x4D42_4544), (126, bmp.len() - 14), (130, profile.len())];
    for (at, number) in fields {
        bmp[at..at + 4].copy_from_slice(&(number as u32).to_le_bytes());
    }
    bmp.extend(&profile);
    assert_eq!(decoder(&resaved(&bmp, None)).icc_profile().unwrap(), Some(profile));
}

#[test]
fn each_orientation_is_applied_exactly_once() {
    for tag in 1..=8 {
        let packet = xmp(&format!("tiff:Orientation='{tag}'"), "");
        let source = jpeg_with(&[(0xE1, &[EXIF_HEADER, &oriented(tag)]), (0xE1, &[XMP_HEADER, &packet])]);
        let (expected, info) = (upright(&source), open(&source).info());
        assert_eq!((info.orientation, info.width, info.display_width as u32), (tag, 48, expected.width()));
        for format in OUTPUTS {
            let result = resaved(&source, format);
            assert!(difference(&upright(&result), &expected) <= 3, "{tag} {format}");
            assert!(difference(&upright(&resaved(&result, None)), &expected) <= 4, "{tag} {format} again");
        }
        let png = resaved(&source, OutputFormat::Png);
        assert_eq!(decoder(&png).orientation().unwrap(), Orientation::NoTransforms, "a new PNG is upright");
        assert_eq!(holds(&png, "tiff:Orientation"), tag == 1);

        let tagged_png = png_with(&ramp(), &[(b"eXIf", &oriented(tag))]);
        for format in OUTPUTS {
            assert!(difference(&upright(&resaved(&tagged_png, format)), &upright(&tagged_png)) <= 3);
        }
    }
}

#[test]
fn a_png_keeps_its_own_chunks() {
    let kept: [(&[u8; 4], &[u8]); 7] = [
        (b"gAMA", &[0, 1, 0x86, 0xA0]),
        (b"cICP", &[12, 13, 0, 1]),
        (b"pHYs", &[0, 0, 0x0B, 0x13, 0, 0, 0x17, 0x11, 1]),
        (b"bKGD", &[0, 1, 0, 2, 0, 3]),
        (b"tEXt", b"Author\0Ada"),
        (b"iTXt", "Title\0\0\0fr\0Titre\0Été".as_bytes()),
        (b"prVt", b"safe to copy"),
    ];
    let source = png_with(&ramp(), &[&kept[..], &[(b"prVT", b"about the old pixels")]].concat());
    let result = resaved(&source, None);
    for (name, data) in kept {
        assert!(holds(&result, chunk(name, data)), "{}", name.escape_ascii());
    }
    assert!(!holds(&result, "about the old pixels"));
    assert_eq!(open(&source).info().notices, [Notice::PrivateData]);
    assert_eq!(losses(&source, OutputFormat::Jpeg, false), [Notice::ForeignMetadata(OutputFormat::Jpeg)]);
}

#[test]
fn a_jpeg_keeps_its_own_segments() {
    let extension: &[&[u8]] = &[b"http://ns.adobe.com/xmp/extension/\0", &[b'0'; 40], b"<more/>"];
    let packet = xmp("xmpNote:HasExtendedXMP='0'", "");
    let source = jpeg_with(&[
        (0xFE, &[b"A comment"]),
        (0xE6, &[b"Vendor"]),
        (0xE1, &[XMP_HEADER, &packet]),
        (0xE1, extension),
    ]);
    let (jpeg, png) = (resaved(&source, None), resaved(&source, OutputFormat::Png));
    for text in ["A comment", "Vendor", "<more/>", "HasExtendedXMP"] {
        assert!(holds(&jpeg, text), "{text}");
        assert_eq!(holds(&png, text), text == "A comment", "{text}");
    }
    assert_eq!(losses(&source, OutputFormat::Png, false), [Notice::ForeignMetadata(OutputFormat::Png)]);
}

#[test]
fn metadata_too_large_for_a_jpeg_is_named_and_the_orientation_stays() {
    let large = Value::Bytes(vec![1; 70_000]);
    let exif = tagged(&[vec![(274, short(6)), (271, Value::Text("Lumière")), (50000, large)]]);
    let source = png_with(&ramp(), &[(b"eXIf", &exif)]);
    assert_eq!(losses(&source, OutputFormat::Jpeg, false), [Notice::LargeMetadata]);
    let result = resaved(&source, OutputFormat::Jpeg);
    assert!(holds(&result, "Lumière") && difference(&upright(&result), &upright(&source)) <= 3);
}

#[test]
fn a_resolution_stated_only_in_exif_or_by_photoshop_reaches_every_format() {
    let dots = || Value::Ratios(vec![(300, 1)]);
    let exif = tagged(&[vec![(282, dots()), (283, dots()), (296, short(2))]]);
    let resource =
        [&b"Photoshop 3.0\08BIM\x03\xED\0\0\0\0\0\x10"[..], &b"\x01\x2C\0\0\0\x01\0\x01".repeat(2)].concat();
    for source in [jpeg_with(&[(0xE1, &[EXIF_HEADER, &exif])]), jpeg_with(&[(0xED, &[&resource])])] {
        for via in OUTPUTS {
            // 11,811 dots to the metre.
            let png = resaved(&resaved(&source, via), OutputFormat::Png);
            assert!(holds(&png, b"pHYs\0\0\x2E\x23\0\0\x2E\x23\x01"), "{via}");
        }
    }
}

#[test]
fn text_of_exif_3_and_iptc_after_a_foreign_resource_are_kept() {
    let mut exif = tagged(&[vec![(315, Value::Text("Zoë Åberg"))]]);
    let kind = exif.len() - 13;
    exif[kind] = 129;
    let resources = iptc(&[(116, "Jane Doe")]);
    let (signature, own) = resources.split_at(14);
    let source = jpeg_with(&[
        (0xE1, &[EXIF_HEADER, &exif]),
        (0xED, &[signature, b"AgHg\x04\x04\0\0\0\0\0\x04mine", own]),
    ]);
    for (format, remove_location) in OUTPUTS.into_iter().flat_map(|format| [(format, false), (format, true)])
    {
        let result = saved(&open(&source), Some(format), remove_location);
        assert!(holds(&result, "Zoë Åberg") && holds(&result, "Jane Doe"), "{format}");
        assert_eq!(holds(&result, "AgHg\x04\x04"), !remove_location);
    }
}

#[test]
fn a_thumbnail_is_not_a_page_of_a_tiff() {
    let thumbnail = |kind| page((1, 1), &[8], 1, &[99], vec![kind]);
    let layered = page((2, 1), &[8], 1, &[1, 2], vec![(37724, Value::Bytes(vec![0; 9]))]);
    for chain in [[layered.clone(), thumbnail((255, short(2)))], [thumbnail((254, short(1))), layered]] {
        assert_eq!(open(&tagged(&chain)).info().notices, [Notice::ExtraPictures, Notice::Layers]);
        assert_eq!(decoded(&resaved(&tagged(&chain), None)).as_bytes(), [1, 2]);
    }
}
