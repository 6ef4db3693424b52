//! A file that cannot come back whole gets a message that names the cause.

use image::{ColorType, GrayImage, ImageFormat};
use patchprior::photo::{Error, OutputFormat, PIXEL_LIMIT, Photo, SaveOptions};

use super::fixtures::*;
use super::tags::{Value, one_pixel, page, short, tagged};

#[track_caller]
fn assert_refused(file: &[u8], code: &str, words: &str) {
    let error = Photo::open(file).err().expect("the file was accepted");
    assert!(error.code() == code && error.to_string().contains(words), "{}: {error}", error.code());
}

#[track_caller]
fn assert_truncated(parts: &[&[u8]]) {
    assert_refused(&parts.concat(), "truncated", "truncated");
}

fn last_marker(file: &[u8], marker: u8) -> usize {
    file.windows(2).rposition(|pair| pair == [0xFF, marker]).unwrap()
}

#[test]
fn files_that_are_not_photos_are_named() {
    assert_refused(b"", "empty", "empty");
    assert_refused(b"BMW service history, 2019 to 2024", "unrecognised", "not an image");
    assert_refused(b"%PDF-1.7", "unsupported", "PDF");
    assert_refused(b"\0\0\0\x14ftypisom\0\0\0\0mp41", "unsupported", "video");
    let tiff = |tag| tagged(&[one_pixel(vec![tag])]);
    assert_refused(&tiff((50706, Value::Bytes(vec![1, 4, 0, 0]))), "unsupported", "camera raw");
    assert_refused(&tiff((339, short(3))), "unsupported", "floating-point");
    let mut arithmetic = jpeg(|_| {});
    let frame = last_marker(&arithmetic, 0xC0);
    arithmetic[frame + 1] = 0xC9;
    assert_refused(&arithmetic, "unsupported", "arithmetic");
}

#[test]
fn a_file_cut_anywhere_in_its_pixels_is_truncated() {
    let image = speckle(24, 24, ColorType::Rgb8, 1);
    let formats =
        [ImageFormat::Png, ImageFormat::Tiff, ImageFormat::WebP, ImageFormat::Bmp, ImageFormat::Gif];
    let jpegs = [
        jpeg(|_| {}),
        jpeg(|encoder| encoder.set_progressive(true)),
        jpeg(|encoder| encoder.set_restart_interval(2)),
        jpeg(|encoder| encoder.set_optimized_huffman_tables(true)),
    ];
    // Our own TIFF has its directory first, where most have it last.
    let sources = formats.map(|format| file(&image, format));
    for source in sources.iter().chain(&jpegs).chain([&resaved(&sources[1], None)]) {
        for length in 16..source.len() - 12 {
            let outcome = Photo::open(&source[..length]).map(|photo| photo.info());
            assert!(matches!(outcome, Err(Error::Truncated(_))), "{length} of {}: {outcome:?}", source.len());
        }
    }
}

#[test]
fn a_jpeg_with_a_gap_is_never_filled_with_grey() {
    for restarts in [0, 2] {
        let whole = jpeg(|encoder| encoder.set_restart_interval(restarts));
        for cut in (last_marker(&whole, 0xDA) + 14..whole.len() - 12).step_by(7) {
            assert_truncated(&[&whole[..cut], &[0xFF, 0xD9]]);
            assert_refused(&[&whole[..cut], &[0; 9000]].concat(), "truncated", "truncated");
        }
    }
    let progressive = jpeg(|encoder| encoder.set_progressive(true));
    for cut in last_marker(&progressive, 0xDA) + 10..progressive.len() - 2 {
        assert_truncated(&[&progressive[..cut], &[0xFF, 0xD9]]);
    }
    let whole = jpeg(|encoder| encoder.set_restart_interval(2));
    let missing_interval =
        [&whole[..last_marker(&whole, 0xD1)], &whole[last_marker(&whole, 0xD2)..]].concat();
    assert!(Photo::open(&missing_interval).is_err());
    // This encoder gives each component a scan of its own.
    let separate = jpeg(|encoder| encoder.set_optimized_huffman_tables(true));
    assert_truncated(&[&separate[..last_marker(&separate, 0xDA)], &[0xFF, 0xD9]]);
}

#[test]
fn animations_and_pages_are_refused() {
    let mut gif = gif::Encoder::new(Vec::new(), 1, 1, &[0; 6]).unwrap();
    for index in 0..2 {
        gif.write_frame(&gif::Frame::from_indexed_pixels(1, 1, [index], None)).unwrap();
    }
    assert_refused(&gif.into_inner().unwrap(), "several-pictures", "GIF file is an animation");
    let apng = png_with(&ramp(), &[(b"acTL", &[0, 0, 0, 2, 0, 0, 0, 0])]);
    assert_refused(&apng, "several-pictures", "PNG file is an animation");
    let webp = b"RIFF\x14\0\0\0WEBPANMF\0\0\0\0ANMF\0\0\0\0";
    assert_refused(webp, "several-pictures", "WebP file is an animation");
    assert_refused(&tagged(&vec![one_pixel(vec![]); 3]), "several-pictures", "3 pictures");
    let eye = [&[0, 2, 0, 2][..], &[0; 12]].concat();
    let index = tagged(&[vec![(0xB002, Value::Bytes(eye.repeat(2)))]]);
    let stereo = [jpeg_with(&[(0xE2, &[b"MPF\0", &index])]), jpeg(|_| {})].concat();
    assert_refused(&stereo, "several-pictures", "2 pictures");
}

#[test]
fn a_picture_over_the_limit_is_refused_from_its_header() {
    const SIDE: u16 = 16_000;
    const { assert!(PIXEL_LIMIT >= 128_000_000) };
    let patched = |mut file: Vec<u8>, at: usize, bytes: &[u8]| {
        file[at..][..bytes.len()].copy_from_slice(bytes);
        file
    };
    let small = |format| file(&ramp(), format);
    let wide = u32::from(SIDE);
    let header = [&wide.to_be_bytes().repeat(2)[..], &[8, 2, 0, 0, 0]].concat();
    let sources = [
        patched(jpeg(|_| {}), last_marker(&jpeg(|_| {}), 0xC0) + 5, &SIDE.to_be_bytes().repeat(2)),
        patched(small(ImageFormat::Png), 8, &chunk(b"IHDR", &header)),
        patched(small(ImageFormat::Bmp), 18, &wide.to_le_bytes().repeat(2)),
        patched(small(ImageFormat::Gif), 6, &SIDE.to_le_bytes().repeat(2)),
        patched(small(ImageFormat::WebP), 21, &((wide - 1) << 14 | (wide - 1)).to_le_bytes()),
        tagged(&[page((SIDE, SIDE), &[8], 1, &[0], vec![])]),
    ];
    for source in sources {
        assert_refused(&source, "too-large", "16000 x 16000 pixels is over the limit of 134 megapixels");
    }
}

#[test]
fn a_panorama_too_long_for_jpeg_is_told_to_use_png() {
    let photo = open(&png(GrayImage::new(70_000, 1)));
    let error =
        photo.encode(SaveOptions { format: Some(OutputFormat::Jpeg), ..SaveOptions::default() }, Vec::new());
    assert!(error.unwrap_err().to_string().contains("as a PNG"));
}
