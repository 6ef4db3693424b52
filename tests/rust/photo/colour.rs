//! Profiles steer the preview and convert CMYK, but never touch the values that are denoised.

use image::{DynamicImage, GrayImage, ImageDecoder, Luma, Rgb, RgbImage};
use moxcms::{
    ColorProfile, DataColorSpace, LutDataType, LutStore, LutType, LutWarehouse, Matrix3d, ProfileClass,
    ToneReprCurve,
};
use patchprior::photo::{Layer, Notice, OutputFormat, View};

use super::fixtures::*;
use super::tags::{Value, page, tagged};

const FIRST_PIXEL: View = View { x: 0.0, y: 0.0, scale: 1.0, width: 1, height: 1 };

fn shown(file: &[u8]) -> Vec<u8> {
    open(file).render(FIRST_PIXEL, Layer::Before).unwrap()
}

#[track_caller]
fn assert_near(actual: &[u8], expected: &[u8]) {
    let near = actual.iter().zip(expected).all(|(actual, expected)| actual.abs_diff(*expected) <= 2);
    assert!(near, "{actual:?} is not {expected:?}");
}

fn swatch(colour: [u8; 3]) -> DynamicImage {
    RgbImage::from_pixel(8, 8, Rgb(colour)).into()
}

#[test]
fn the_preview_goes_through_the_profile_and_the_result_does_not() {
    let profile = ColorProfile::new_display_p3().encode().unwrap();
    let source = tagged(&[page((1, 1), &[8; 3], 2, &[200, 100, 50], vec![(34675, Value::Bytes(profile))])]);
    // By the matrices of CSS Color 4.
    assert_near(&shown(&source), &[215, 93, 31, 255]);
    assert_eq!(decoded(&resaved(&source, None)).as_bytes(), [200, 100, 50]);
}

#[test]
fn every_form_of_tone_curve_is_followed() {
    let squares = (0..=16).map(|step| (step * step * 65535 / 256) as u16).collect();
    // The level 100 in sRGB, when it stands for linear light and when its square does.
    let curves = [
        (ToneReprCurve::Lut(vec![]), 168),
        (ToneReprCurve::Lut(vec![2 << 8]), 109),
        (ToneReprCurve::Lut(squares), 109),
        (ToneReprCurve::Parametric(vec![2.0]), 109),
        (ToneReprCurve::Parametric(vec![2.0, 1.0, 0.0, 1.0, 0.5]), 168),
    ];
    for (curve, expected) in curves {
        let mut profile = ColorProfile::new_gray_with_gamma(1.0);
        profile.gray_trc = Some(curve);
        let tags = vec![(34675, Value::Bytes(profile.encode().unwrap()))];
        assert_near(&shown(&tagged(&[page((1, 1), &[8], 1, &[100], tags)])), &[expected; 3]);
    }
}

#[test]
fn a_damaged_profile_is_shown_as_srgb_and_carried_as_it_is() {
    let source = tagged(&[page((1, 1), &[8; 3], 2, &[1, 2, 3], vec![(34675, Value::Bytes(vec![7; 200]))])]);
    assert_eq!(shown(&source), [1, 2, 3, 255]);
    assert_eq!(decoder(&resaved(&source, OutputFormat::Png)).icc_profile().unwrap(), Some(vec![7; 200]));
}

#[test]
fn a_png_s_own_colour_chunks_are_shown_and_become_a_profile_in_a_jpeg() {
    let (linear, usual) = (100_000_u32.to_be_bytes(), 45_455_u32.to_be_bytes());
    let p3 = [31270_u32, 32900, 68000, 32000, 26500, 69000, 15000, 6000].map(u32::to_be_bytes).concat();
    let (colour, grey) = (swatch([200, 100, 50]), GrayImage::from_pixel(8, 8, Luma([100])).into());
    let cases = [
        (png_with(&colour, &[(b"gAMA", &linear)]), [229, 168, 122]),
        (png_with(&grey, &[(b"gAMA", &linear)]), [168; 3]),
        (png_with(&colour, &[(b"gAMA", &usual)]), [200, 100, 50]),
        (png_with(&colour, &[(b"sRGB", &[0]), (b"gAMA", &linear)]), [200, 100, 50]),
        (png_with(&colour, &[(b"cHRM", &p3)]), [215, 93, 31]),
        (png_with(&colour, &[(b"cICP", &[12, 13, 0, 1]), (b"gAMA", &linear)]), [215, 93, 31]),
    ];
    for (source, expected) in cases {
        assert_near(&shown(&source), &expected);
        assert_near(&shown(&resaved(&source, OutputFormat::Jpeg)), &expected);
    }
}

/// A device on which only the first channel has any effect: it takes white to a grey of lightness 50.
fn strange_device(space: DataColorSpace, channels: u8) -> Vec<u8> {
    let ramps = |count: u8| LutStore::Store16([0, 65535].repeat(count.into()));
    let corners = 1 << channels;
    let lightness = |corner| if corner < corners / 2 { 0xFF00 } else { 0x7F80 };
    let mut profile = ColorProfile::default();
    profile.profile_class = ProfileClass::OutputDevice;
    (profile.color_space, profile.pcs) = (space, DataColorSpace::Lab);
    profile.lut_a_to_b_perceptual = Some(LutWarehouse::Lut(LutDataType {
        num_input_channels: channels,
        num_output_channels: 3,
        num_clut_grid_points: 2,
        matrix: Matrix3d::IDENTITY,
        num_input_table_entries: 2,
        num_output_table_entries: 2,
        input_table: ramps(channels),
        clut_table: LutStore::Store16(
            (0..corners).flat_map(|corner| [lightness(corner), 0x8000, 0x8000]).collect(),
        ),
        output_table: ramps(3),
        lut_type: LutType::Lut16,
    }));
    profile.encode().unwrap()
}

#[test]
fn the_preview_goes_through_a_profile_made_of_tables() {
    let profile = Value::Bytes(strange_device(DataColorSpace::Rgb, 3));
    let source = tagged(&[page((1, 1), &[8; 3], 2, &[255, 0, 40], vec![(34675, profile)])]);
    assert_near(&shown(&source), &[119, 119, 119, 255]);
}

#[test]
fn cmyk_becomes_srgb_through_its_profile_or_else_by_formula() {
    let cyan = [255, 0, 0, 0];
    let cases = [
        (Some(strange_device(DataColorSpace::Cmyk, 4)), [119; 3], Notice::CmykConverted),
        (None, [0, 255, 255], Notice::CmykGuessed),
    ];
    for (profile, expected, notice) in cases {
        let jpegs = [jpeg_encoder::ColorType::Cmyk, jpeg_encoder::ColorType::CmykAsYcck].map(|kind| {
            let mut file = Vec::new();
            let mut encoder = jpeg_encoder::Encoder::new(&mut file, 100);
            profile.iter().for_each(|profile| encoder.add_icc_profile(profile).unwrap());
            encoder.encode(&cyan.repeat(64), 8, 8, kind).unwrap();
            file
        });
        let tags = profile.iter().map(|profile| (34675, Value::Bytes(profile.clone()))).collect();
        for source in jpegs.iter().chain([&tagged(&[page((1, 1), &[8; 4], 5, &cyan, tags)])]) {
            assert_eq!(open(source).info().notices, [notice]);
            let result = resaved(source, None);
            assert_near(decoded(&result).as_bytes(), &expected);
            assert_near(&shown(&result), &expected);
            assert_eq!(&decoder(&result).icc_profile().unwrap().unwrap()[16..20], b"RGB ");
        }
    }
}

#[test]
fn the_narrow_range_of_video_is_expanded_except_in_a_png_that_says_so() {
    for (narrow, full) in [(16, 0), (89, 85), (235, 255)] {
        let grey = |level| swatch([level; 3]);
        let source = png_with(&grey(narrow), &[(b"cICP", &[1, 13, 0, 0])]);
        for format in OUTPUTS {
            let expected = if format == OutputFormat::Png { narrow } else { full };
            assert_eq!(difference(&decoded(&resaved(&source, format)), &grey(expected)), 0, "{format}");
        }
        assert!((open(&source).crop(FIRST_PIXEL, 1).unwrap().data[0] * 255.0 - f32::from(full)).abs() < 1.0);
    }
}
