//! `patchprior restore`, run as a user runs it.

use image::{ColorType, GrayImage, Luma, LumaA, Rgb};
use patchprior::photo::SaveOptions;

use super::fixtures::*;
use super::tags::{Value, oriented, short, tagged};
use crate::folder::Folder;

fn grey(width: u32, height: u32, level: impl Fn(u32, u32) -> u8) -> Vec<u8> {
    png(GrayImage::from_fn(width, height, |x, y| Luma([level(x, y)])))
}

#[test]
fn a_mask_lies_on_the_upright_photo_and_no_thumbnail_shows_what_was_erased() {
    let mut blotted = ramp().into_rgb8();
    (0..36).for_each(|at| blotted.put_pixel(8 + at % 6, 4 + at / 6, Rgb([255, 0, 0])));
    let exif = tagged(&[vec![(274, short(6))], vec![(513, Value::Pointer(b"The thumbnail".into()))]]);
    let photo = png_with(&blotted.into(), &[(b"eXIf", &exif)]);
    let is_blot = |x: u32, y: u32| (22..28).contains(&x) && (8..14).contains(&y);
    // A mask saved from a layer of its own: opaque strokes, and transparent elsewhere but for what an eraser missed.
    let alpha = |x: u32, y: u32| if is_blot(x, y) { 255 } else { 2 * u8::from(y > 20) };
    let layer = image::GrayAlphaImage::from_fn(32, 48, |x, y| LumaA([255, alpha(x, y)]));
    let folder = Folder::new(&[
        ("a.png", &photo),
        ("mask.png", &grey(32, 48, |x, y| 255 * u8::from(is_blot(x, y)))),
        ("layer.png", &png(layer)),
    ]);
    folder.run("restore a.png --mask mask.png").unwrap();
    let result = folder.read("a-restored.png");
    assert!(difference(&upright(&photo), &ramp().rotate90()) > 100);
    assert!(difference(&upright(&result), &ramp().rotate90()) <= 6);
    assert!(holds(&photo, "The thumbnail") && !holds(&result, "The thumbnail"));

    folder.run("restore a.png --mask layer.png --threads 1 -o b.png").unwrap();
    assert_eq!(folder.read("b.png"), result);
    assert!(folder.run("restore a.png --mask mask.png").unwrap_err().contains("--overwrite"));

    folder.run("denoise a.png --repair 10:25,10:25,12 --strength 0").unwrap();
    let result = folder.read("a-denoised.png");
    assert!(difference(&upright(&result), &ramp().rotate90()) <= 20 && !holds(&result, "The thumbnail"));
}

#[test]
fn a_kernel_is_an_image_of_any_size_brightness_and_background() {
    let sharp = |x: u32, y: u32| if (x / 11 + y / 9).is_multiple_of(2) { 40 } else { 200 };
    let blurred = |x: u32, y: u32| ((0..4).map(|step| sharp(x + 10 - step, y)).sum::<u32>() / 4) as u8;
    let folder = Folder::new(&[
        ("a.png", &grey(64, 48, blurred)),
        ("kernel.png", &grey(8, 2, |x, y| 90 * u8::from(x >= 4 && y == 1))),
        ("on-grey.png", &grey(13, 7, |x, y| 7 + 90 * u8::from((6..10).contains(&x) && y == 3))),
    ]);
    folder.run("restore a.png --kernel kernel.png --sigma 0.5 --quality fast").unwrap();
    let error = |name: &str| {
        let pixels = decoded(&folder.read(name)).into_luma8();
        pixels.enumerate_pixels().map(|(x, y, level)| sharp(x + 10, y).abs_diff(level[0].into())).sum::<u32>()
    };
    assert!(error("a-restored.png") < error("a.png") / 5);
    folder.run("restore a.png --kernel on-grey.png --sigma 0.5 --quality fast -o b.png").unwrap();
    assert!(error("b.png") < error("a.png") / 5);
}

#[test]
fn a_wrong_mask_or_kernel_is_named_and_nothing_is_written() {
    let folder = Folder::new(&[
        ("a.png", &png(ramp())),
        ("black.png", &grey(48, 32, |_, _| 0)),
        ("ink.png", &grey(5, 5, |x, _| 255 * u8::from(x != 2))),
        ("inverted.png", &grey(48, 32, |x, _| 255 * u8::from(x != 20))),
        ("white.png", &grey(48, 32, |_, _| 255)),
    ]);
    for (options, cause) in [
        ("--sigma 0", "--mask"),
        ("--mask black.png", "marks nothing"),
        ("--mask white.png", "Every pixel is hidden"),
        ("--mask inverted.png", "looks inverted"),
        ("--mask ink.png", "The mask is 5x5"),
        ("--kernel black.png", "empty"),
        ("--kernel ink.png", "Invert it"),
        ("--kernel absent.png", "absent.png"),
    ] {
        let printed = folder.run(&format!("restore a.png {options}")).unwrap_err();
        assert!(printed.contains(cause), "{printed}");
    }
    assert_eq!(folder.names().len(), 5);
}

#[test]
fn a_repaired_photo_keeps_its_description_and_no_copy_of_its_picture() {
    let blot = b"\xFF\xD8\xFF blot";
    let adobe_rgb = (40965, Value::Directory(vec![(1, Value::Text("R03"))]));
    let details = |more| (34665, Value::Directory(vec![adobe_rgb.clone(), more]));
    let date = (36867, Value::Text("2020:02:29 23:59:01"));
    let described = vec![(33432, Value::Text("Jane Doe")), details(date)];
    let thumbnail = vec![(273, Value::Pointer(b"An uncompressed blot".into()))];
    let sources = [
        (jpeg_with_exif(&[described.clone(), thumbnail]), &["Jane Doe", "2020:02:29", "R03"][..]),
        (jpeg_with_exif(&[vec![details((37500, Value::Bytes(blot.into())))]]), &["R03"]),
        (jpeg_with_xmp(&xmp("", "<xmp:Thumbnails><rdf:li>blot</rdf:li></xmp:Thumbnails>")), &["Dusk"]),
        (jpeg_with_xmp(&xmp("new:Copy='/9j/blot'", "")), &["Dusk"]),
        (
            jpeg_with(&[(0xED, &[&iptc(&[(120, "Caption!!")]), b"8BIM\x04\x0C\0\0\0\0\0\x04blot"])]),
            &["Caption!!"],
        ),
        (jpeg_with(&[(0xE0, &[b"JFXX\0blot"]), (0xFE, &[b"A comment"])]), &["A comment"]),
        ([&jpeg(|_| {})[..], blot].concat(), &[]),
        (png_with(&ramp(), &[(b"mkBt", b"blot"), (b"tEXt", b"Caption\0Dusk")]), &["Dusk"]),
    ];
    let options = SaveOptions { repaired: true, ..SaveOptions::default() };
    for (index, (source, kept)) in sources.iter().enumerate() {
        let photo = open(source);
        let mut result = Vec::new();
        photo.encode(options, &mut result).unwrap();
        assert!(holds(&saved(&photo, None, false), "blot") && !holds(&result, "blot"), "{index}");
        assert!(kept.iter().all(|text| holds(&result, text)), "{index}");
        assert_eq!(photo.losses(options).len(), 1, "{index}");
    }
    assert_eq!(open(&jpeg_with_exif(&[described])).losses(options), []);
}

#[test]
fn a_tall_photo_is_read_and_replaced_upright_in_every_orientation() {
    for tag in 1..=8 {
        let source = png_with(&speckle(70, 131, ColorType::Rgb8, 1), &[(b"eXIf", &oriented(tag))]);
        let mut photo = open(&source);
        let mut image = photo.read_upright().unwrap();
        assert_eq!(image.data, upright(&source).into_rgb32f().into_raw(), "{tag}");
        image.data.iter_mut().for_each(|value| *value = 1.0 - *value);
        photo.replace_upright(&image).unwrap();
        let mut expected = decoded(&source);
        expected.invert();
        assert_eq!(decoded(&saved(&photo, None, false)), expected, "{tag}");
    }
}
