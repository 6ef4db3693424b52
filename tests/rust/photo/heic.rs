//! HEIC files, made by heifer's encoder.

use heifer::{EncodeOptions, Metadata};
use image::ImageDecoder;
use image::metadata::Orientation;
use moxcms::ColorProfile;
use patchprior::photo::{Error, Notice, OutputFormat, Photo};

use super::fixtures::*;
use super::tags::{SECONDS, camera, gps, short, tagged};
use crate::folder::Folder;

/// The ramp at 8 or 10 bits. With an `opacity`, its left half has that alpha and its right half is opaque.
pub fn heic(bit_depth: u8, opacity: Option<u8>, metadata: &Metadata) -> Vec<u8> {
    let mut pixels = ramp().into_rgba8();
    for (.., pixel) in pixels.enumerate_pixels_mut().filter(|(x, ..)| *x < 24) {
        pixel[3] = opacity.unwrap_or(255);
    }
    let data = pixels.iter().map(|&level| (u16::from(level) * 257) >> (16 - bit_depth)).collect();
    let image = heifer::Image { width: 48, height: 32, bit_depth, has_alpha: opacity.is_some(), data };
    heifer::encode_with_metadata(&image, metadata, &EncodeOptions { quality: 100, max_threads: 1 }).unwrap()
}

#[test]
fn it_comes_back_as_a_jpeg_only_if_that_can_hold_it() {
    let kinds = [
        (8, None, OutputFormat::Jpeg, "a-denoised.jpg"),
        (8, Some(255), OutputFormat::Jpeg, "a-denoised.jpg"),
        (8, Some(100), OutputFormat::Png, "a-denoised.png"),
        (10, None, OutputFormat::Png, "a-denoised.png"),
    ];
    for (bits, opacity, format, name) in kinds {
        let source = heic(bits, opacity, &Metadata::default());
        let info = open(&source).info();
        assert_eq!((info.output_format, info.depth), (format, if bits > 8 { 16 } else { 8 }));
        assert_eq!(info.notices, []);
        let folder = Folder::new(&[("a.HEIC", &source)]);
        folder.denoise(". --strength 0").unwrap();
        let result = decoded(&folder.read(name));
        assert!(difference(&result.to_rgb8().into(), &ramp()) <= 8, "{bits} {opacity:?}");
        assert!(result.to_rgba8()[(5, 5)][3].abs_diff(opacity.unwrap_or(255)) <= 1);
    }
}

#[test]
fn its_profile_exif_and_xmp_are_kept_and_its_location_can_go() {
    let profile = ColorProfile::new_display_p3().encode().unwrap();
    let metadata = Metadata {
        exif: Some(tagged(&[[camera(), vec![gps(), (274, short(1))]].concat()])),
        xmp: Some(xmp("photoshop:City='Timbuktu'", "")),
        icc_profile: Some(profile.clone()),
    };
    let mut source = heic(8, None, &metadata);
    // An iPhone states an orientation in EXIF too, which readers must ignore.
    let orientation = position(&source, "\x01\x12\0\x03\0\0\0\x01");
    source[orientation + 9] = 6;
    let photo = open(&source);
    assert!(photo.info().has_location);
    for remove_location in [false, true] {
        let result = saved(&photo, None, remove_location);
        assert_eq!(decoder(&result).icc_profile().unwrap().as_ref(), Some(&profile));
        assert_eq!(decoder(&result).orientation().unwrap(), Orientation::NoTransforms);
        assert!(holds(&result, "Lumière") && holds(&result, "Dusk"));
        assert_eq!(holds(&result, "Timbuktu"), !remove_location);
        assert_eq!(holds(&result, SECONDS.to_be_bytes()), !remove_location);
    }
}

#[test]
fn colours_that_are_named_by_number_reach_the_png() {
    let mut source = heic(10, None, &Metadata::default());
    assert!(!holds(&resaved(&source, None), "cICP"));
    // The primaries of BT.2020, and the curve of hybrid log-gamma.
    let numbers = position(&source, "nclx") + 4;
    source[numbers..numbers + 4].copy_from_slice(&[0, 9, 0, 18]);
    assert!(holds(&resaved(&source, None), chunk(b"cICP", &[9, 18, 0, 1])));
    assert!(decoder(&resaved(&source, OutputFormat::Tiff)).icc_profile().unwrap().is_some());
}

#[test]
fn one_that_is_cut_short_is_truncated_and_one_with_a_trailer_opens() {
    let source = heic(8, None, &Metadata::default());
    assert_eq!(open(&[&source[..], b"A maker's trailer"].concat()).info().notices, [Notice::PrivateData]);
    for length in 16..source.len() {
        assert!(matches!(Photo::open(&source[..length]), Err(Error::Truncated(_))), "{length}");
    }
}
