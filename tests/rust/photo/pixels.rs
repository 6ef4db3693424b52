//! Every layout of pixels comes back with its size, depth, channels and alpha.

use image::{ColorType, DynamicImage, GrayImage, ImageFormat, Luma, Rgb, RgbImage};
use jpeg_encoder::SamplingFactor;
use patchprior::Rect;
use patchprior::photo::{Format, Notice, OutputFormat, Photo, SaveOptions};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::fixtures::*;

const KINDS: [ColorType; 8] = {
    use ColorType::*;
    [L8, La8, Rgb8, Rgba8, L16, La16, Rgb16, Rgba16]
};

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(200)
    })]

    #[test]
    fn only_the_visible_pixels_that_are_written_change(
        (width, height) in (1_u32..40, 1_u32..40),
        kind in select(&KINDS[..]),
        via in select(&[OutputFormat::Png, OutputFormat::Tiff][..]),
        corner in (0.0..1.0, 0.0..1.0),
        seed: u64,
    ) {
        let source = speckle(width, height, kind, seed);
        let mut photo = open(&resaved(&file(&source, ImageFormat::Png), via));
        let (x, y) = ((corner.0 * f64::from(width)) as u32, (corner.1 * f64::from(height)) as u32);
        let rect = Rect { x: x as usize, y: y as usize, width: (width - x) as usize, height: (height - y) as usize };
        let negative: Vec<_> = photo.read(rect).unwrap().data.iter().map(|value| 1.0 - value).collect();
        photo.write(rect, &negative).unwrap();

        let result = decoded(&saved(&photo, Some(OutputFormat::Png), false));
        prop_assert_eq!(result.color(), kind);
        let mut expected = source.to_rgba16();
        for (_, _, pixel) in expected.enumerate_pixels_mut().filter(|at| at.0 >= x && at.1 >= y && at.2[3] > 0) {
            pixel.0[..3].iter_mut().for_each(|sample| *sample = !*sample);
        }
        prop_assert_eq!(result.to_rgba16(), expected);
    }

    #[test]
    fn lossless_formats_come_back_exactly(
        (width, height) in (1_u32..40, 2_u32..40),
        (format, kind) in select(lossless_layouts()),
        seed: u64,
    ) {
        let source = speckle(width, height, kind, seed);
        let result = resaved(&file(&source, format), None);
        let expected = if format == ImageFormat::Tiff { format } else { ImageFormat::Png };
        prop_assert_eq!(image::guess_format(&result).unwrap(), expected);
        prop_assert_eq!(decoded(&result), source);
    }

    #[test]
    fn any_layout_can_be_saved_as_jpeg((width, height) in (1_u32..40, 1_u32..40), kind in select(&KINDS[..])) {
        let source = speckle(width, height, kind, 1);
        let result = decoded(&resaved(&file(&source, ImageFormat::Png), OutputFormat::Jpeg));
        prop_assert_eq!(result.color().has_color(), kind.has_color());
        let mut on_white = DynamicImage::from(RgbImage::from_pixel(width, height, Rgb([255; 3])));
        image::imageops::overlay(&mut on_white, &source, 0, 0);
        // Speckle is JPEG's worst case, and a misplaced channel or alpha would differ by far more.
        prop_assert!(difference(&result, &on_white) < 32);
    }
}

fn lossless_layouts() -> Vec<(ImageFormat, ColorType)> {
    let png = KINDS.map(|kind| (ImageFormat::Png, kind));
    let tiff = KINDS.iter().filter(|kind| kind.channel_count() != 2).map(|&kind| (ImageFormat::Tiff, kind));
    let others = [ImageFormat::WebP, ImageFormat::Bmp]
        .map(|format| [ColorType::L8, ColorType::Rgb8, ColorType::Rgba8].map(|kind| (format, kind)));
    png.into_iter().chain(tiff).chain(others.concat()).collect()
}

#[test]
fn hidden_pixels_are_read_as_nan_and_the_others_exactly() {
    let source = speckle(9, 7, ColorType::Rgba16, 3);
    let photo = open(&file(&source, ImageFormat::Png));
    for (values, pixel) in photo.read(photo.bounds()).unwrap().data.chunks(3).zip(source.to_rgba16().pixels())
    {
        for (value, sample) in values.iter().zip(pixel.0) {
            assert!(if pixel[3] == 0 { value.is_nan() } else { *value == f32::from(sample) / 65535.0 });
        }
    }
}

#[test]
fn a_bad_write_changes_nothing_and_a_wild_one_is_clipped() {
    let source = DynamicImage::from(GrayImage::from_pixel(2, 1, Luma([9])));
    let mut photo = open(&file(&source, ImageFormat::Png));
    let whole = photo.bounds();
    assert!(photo.write(whole, &[0.5, f32::NAN]).unwrap_err().to_string().contains("NaN"));
    assert!(photo.write(whole, &[0.5]).is_err());
    assert!(photo.write(Rect { x: usize::MAX, ..whole }, &[0.5; 2]).is_err());
    assert!(photo.read(Rect { y: 1, ..whole }).is_err());
    assert_eq!(decoded(&saved(&photo, None, false)), source);
    photo.write(whole, &[-3.0, 7.0]).unwrap();
    assert_eq!(decoded(&saved(&photo, None, false)).as_bytes(), [0, 255]);
    photo.reset();
    assert_eq!(decoded(&saved(&photo, None, false)), source);
}

#[test]
fn a_grey_picture_stored_as_colour_is_denoised_as_grey() {
    let mut photo = open(&png(ramp().grayscale().to_rgb8()));
    assert_eq!(photo.info().channels, 1);
    photo.write(photo.bounds(), &[0.2; 48 * 32]).unwrap();
    assert_eq!(decoded(&saved(&photo, None, false)), RgbImage::from_pixel(48, 32, Rgb([51; 3])).into());
}

#[test]
fn every_subsampling_and_scan_order_of_jpeg_is_read() {
    use SamplingFactor::*;
    for sampling in [F_1_1, F_2_1, F_1_2, F_2_2, F_4_1, F_4_2, F_1_4, F_2_4] {
        for (progressive, restarts) in [(false, 0), (true, 0), (false, 3)] {
            let source = jpeg(|encoder| {
                encoder.set_sampling_factor(sampling);
                encoder.set_progressive(progressive);
                encoder.set_restart_interval(restarts);
            });
            assert!(difference(&decoded(&resaved(&source, OutputFormat::Png)), &ramp()) < 20, "{sampling:?}");
        }
    }
}

#[test]
fn a_jpeg_subsampled_in_thirds_is_read() {
    // No encoder here writes 3:1, so the scan is spelt out: three flat blocks of luma, and two of chroma.
    let mut source = Vec::new();
    let encoder = jpeg_encoder::Encoder::new(&mut source, 90);
    encoder.encode(&[128; 8 * 8 * 3], 8, 8, jpeg_encoder::ColorType::Rgb).unwrap();
    let frame = position(&source, [0xFF, 0xC0]);
    (source[frame + 8], source[frame + 11]) = (24, 0x31);
    let scan = position(&source, [0xFF, 0xDA]) + 14;
    source.splice(scan.., [0b0010_1000, 0b1010_0010, 0b1000_0000, 0b0011_1111, 0xFF, 0xD9]);
    assert_eq!(decoded(&resaved(&source, None)), RgbImage::from_pixel(24, 8, Rgb([128; 3])).into());
    source.remove(scan + 2);
    source.remove(scan + 2);
    assert_eq!(Photo::open(&source).err().unwrap().code(), "truncated");
}

#[test]
fn a_progressive_jpeg_that_refines_its_values_is_followed_to_its_last_bit() {
    // No encoder here refines, so two grey blocks are spelt out. Every code has three bits, which give its
    // rank: an end of band, one of two or three bands, or a value of one bit after no zeros or after one.
    let segment = |marker, data: &[u8]| [&[0xFF, marker, 0, data.len() as u8 + 2], data].concat();
    let table = |name, symbols: [u8; 4]| segment(0xC4, &[&[name, 0, 0, 4][..], &[0; 13], &symbols].concat());
    let scan = |band: [u8; 3], bits: &str| {
        let bits = bits.replace(' ', "");
        let bytes = bits
            .as_bytes()
            .chunks(8)
            .map(|byte| u8::from_str_radix(&format!("{:1<8}", byte.escape_ascii().to_string()), 2).unwrap());
        [segment(0xDA, &[&[1, 1, 0], &band[..]].concat()), bytes.collect()].concat()
    };
    let source = [
        vec![0xFF, 0xD8],
        segment(0xDB, &[&[0][..], &[16; 64]].concat()),
        segment(0xC2, &[8, 0, 8, 0, 16, 1, 1, 0x11, 0]),
        table(0x00, [0, 1, 2, 3]),
        table(0x10, [0x00, 0x10, 0x01, 0x11]),
        scan([0, 0, 0x01], "000 000"),
        scan([1, 63, 0x01], "010 1 010 1 011 1 000  010 0 010 0 000"),
        scan([0, 0, 0x10], "0 0"),
        // A new value passes two old ones. The end of both bands then passes one more, and two.
        scan([1, 63, 0x10], "010 1 00 001 0 1  10"),
    ]
    .concat();
    let whole = [&source[..], &[0xFF, 0xD9]].concat();
    assert_eq!(decoded(&resaved(&whole, OutputFormat::Png)), decoded(&whole));
    assert!(resaved(&[&source[..], b"SEFT"].concat(), None).ends_with(b"\xFF\xD9SEFT"));
    let cut = [&source[..source.len() - 1], &[0xFF, 0xD9]].concat();
    assert_eq!(Photo::open(&cut).err().unwrap().code(), "truncated");
}

#[test]
fn harmless_faults_in_a_jpeg_change_nothing() {
    let clean = jpeg(|_| {});
    let (body, end) = clean.split_at(clean.len() - 2);
    let mut zeroed_scan_header = clean.clone();
    zeroed_scan_header[position(&clean, [0xFF, 0xDA]) + 12] = 0;
    let faulty = [
        body.to_vec(),
        [&clean[..20], b"stray bytes", &clean[20..]].concat(),
        [body, &[0; 40], end].concat(),
        [&clean[..], &[0; 500]].concat(),
        zeroed_scan_header,
        jpeg_with(&[(0xEE, &[b"Adobe\0"])]),
        jpeg_with(&[(0xE0, &[b"JFIF\0\x01"])]),
    ];
    for (index, source) in faulty.iter().enumerate() {
        assert_eq!(resaved(source, None), resaved(&clean, None), "{index}");
        assert_eq!(open(source).info().notices, []);
    }
}

/// The first entry of a JPEG's first quantisation table.
fn first_step(file: &[u8]) -> u8 {
    file[position(file, [0xFF, 0xDB]) + 5]
}

#[test]
fn a_jpeg_is_saved_at_least_as_finely_as_it_came() {
    for (quality, step) in [(30, 2), (100, 1)] {
        let source = jpeg(|encoder| encoder.set_quality(quality));
        assert_eq!(first_step(&resaved(&source, None)), step);
    }
    assert!(difference(&decoded(&resaved(&jpeg(|_| {}), None)), &decoded(&jpeg(|_| {}))) <= 3);
}

#[test]
fn a_chosen_quality_overrules_the_source() {
    let photo = open(&jpeg(|encoder| encoder.set_quality(100)));
    let step_at = |quality| {
        let options = SaveOptions { jpeg_quality: Some(quality), ..SaveOptions::default() };
        let mut file = Vec::new();
        photo.encode(options, &mut file).ok().map(|_| first_step(&file))
    };
    // The standard table begins with 16, and quality 50 leaves it unscaled.
    assert_eq!([1, 50, 75, 100].map(step_at), [255, 16, 8, 1].map(Some));
    assert_eq!([0, 101].map(step_at), [None; 2]);
}

#[test]
fn palettes_colour_keys_and_small_depths_of_png_are_expanded() {
    let expand = |kind, palette: &[u8], transparency: &[u8]| {
        let mut source = Vec::new();
        let mut encoder = png::Encoder::new(&mut source, 3, 1);
        encoder.set_color(kind);
        encoder.set_depth(png::BitDepth::Two);
        if !palette.is_empty() {
            encoder.set_palette(palette);
        }
        encoder.set_trns(transparency);
        encoder.write_header().unwrap().write_image_data(&[0b0001_1000]).unwrap();
        decoded(&resaved(&source, None)).into_bytes()
    };
    assert_eq!(expand(png::ColorType::Grayscale, &[], &[0, 1]), [0, 255, 85, 0, 170, 255]);
    let colours = expand(png::ColorType::Indexed, &[1, 2, 3, 4, 5, 6, 7, 8, 9], &[0, 99]);
    assert_eq!(colours, [1, 2, 3, 0, 4, 5, 6, 99, 7, 8, 9, 255]);
    assert_eq!(expand(png::ColorType::Indexed, &[1, 1, 1, 4, 4, 4, 7, 7, 7], &[0]), [1, 0, 4, 255, 7, 255]);
}

#[test]
fn a_gif_has_alpha_only_if_it_is_transparent() {
    for (transparent, expected) in [(None, &[9, 8, 7, 1, 2, 3][..]), (Some(1), &[9, 8, 7, 255, 1, 2, 3, 0])] {
        let mut encoder = gif::Encoder::new(Vec::new(), 2, 1, &[9, 8, 7, 1, 2, 3]).unwrap();
        encoder.write_frame(&gif::Frame::from_indexed_pixels(2, 1, [0, 1], transparent)).unwrap();
        let source = encoder.into_inner().unwrap();
        assert_eq!(open(&source).info().format, Format::Gif);
        assert_eq!(decoded(&resaved(&source, None)).as_bytes(), expected);
    }
}

#[test]
fn saving_as_jpeg_names_what_it_costs() {
    let deep_with_alpha = (ColorType::Rgba16, &[Notice::Transparency, Notice::Depth][..]);
    for (kind, expected) in [(ColorType::Rgb8, &[][..]), deep_with_alpha] {
        let source = png(speckle(4, 4, kind, 1));
        assert_eq!(losses(&source, None, false), []);
        assert_eq!(losses(&source, OutputFormat::Jpeg, false), expected);
    }
}
