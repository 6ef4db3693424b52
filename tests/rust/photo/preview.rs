//! The preview is the result's own pixels, upright, and their true mean when zoomed out.

use image::{ColorType, DynamicImage, GrayImage, Luma, Rgba, RgbaImage, imageops};
use patchprior::Rect;
use patchprior::photo::{Layer, Photo, View};

use super::fixtures::*;
use super::tags::oriented;

fn view(x: f64, y: f64, scale: f64, width: usize, height: usize) -> View {
    View { x, y, scale, width, height }
}

fn render(photo: &mut Photo, view: View, layer: Layer) -> DynamicImage {
    let pixels = photo.render(view, layer).unwrap();
    RgbaImage::from_raw(view.width as u32, view.height as u32, pixels).unwrap().into()
}

#[test]
fn every_orientation_is_shown_upright_at_every_zoom() {
    for tag in 1..=8 {
        let source = png_with(&speckle(54, 36, ColorType::Rgb8, 1), &[(b"eXIf", &oriented(tag))]);
        let (mut photo, expected) = (open(&source), upright(&source));
        let piece = expected.crop_imm(3, 5, 20, 10);
        assert_eq!(difference(&render(&mut photo, view(3.2, 4.9, 1.0, 20, 10), Layer::After), &piece), 0);
        let doubled = piece.resize_exact(40, 20, imageops::Nearest);
        assert_eq!(difference(&render(&mut photo, view(3.0, 5.0, 2.0, 40, 20), Layer::Before), &doubled), 0);
        for factor in [2, 3, 6, 9, 18] {
            let means = expected.thumbnail_exact(expected.width() / factor, expected.height() / factor);
            let whole =
                view(0.0, 0.0, 1.0 / f64::from(factor), means.width() as usize, means.height() as usize);
            let shown = render(&mut photo, whole, Layer::Before);
            assert!(difference(&shown, &means) <= 1, "{tag} at 1/{factor}");
        }
    }
}

#[test]
fn an_upright_rectangle_maps_to_the_stored_pixels_that_it_shows() {
    for tag in 1..=8 {
        let black = GrayImage::new(12, 9).into();
        let mut photo = open(&png_with(&black, &[(b"eXIf", &oriented(tag))]));
        let stored = photo.to_stored(-4.0, 2.5, 7.2, 3.0);
        photo.write(stored, &vec![1.0; stored.width * stored.height]).unwrap();
        for (x, y, pixel) in upright(&saved(&photo, None, false)).to_luma8().enumerate_pixels() {
            assert_eq!(pixel[0] == 255, x < 4 && (2..6).contains(&y), "{tag}");
        }
        let outside = photo.to_stored(50.0, 50.0, 5.0, 5.0);
        assert_eq!(outside.width * outside.height, 0);
    }
}

#[test]
fn a_zoomed_out_view_follows_the_tiles_as_they_are_written() {
    let source = png(speckle(100, 70, ColorType::Rgba8, 2));
    let (mut watched, whole) = (open(&source), view(0.0, 0.0, 0.1, 10, 7));
    let before = render(&mut watched, whole, Layer::Before);
    assert_eq!(render(&mut watched, whole, Layer::After), before);
    watched.write(Rect { x: 13, y: 7, width: 40, height: 31 }, &[0.9; 40 * 31 * 3]).unwrap();
    let mut reopened = open(&saved(&watched, None, false));
    assert_eq!(render(&mut watched, whole, Layer::After), render(&mut reopened, whole, Layer::Before));
    assert_ne!(render(&mut watched, whole, Layer::After), before);
    assert_eq!(render(&mut watched, whole, Layer::Before), before);
}

#[test]
fn hidden_colours_do_not_show_and_the_outside_is_transparent() {
    let stripes =
        RgbaImage::from_fn(18, 18, |x, _| Rgba(if x % 2 == 0 { [255, 0, 0, 0] } else { [0, 0, 200, 255] }));
    let mut photo = open(&png(stripes));
    for scale in [0.5, 1.0 / 6.0, 1.0 / 18.0] {
        let pixels = photo.render(view(-1.0 / scale, 0.0, scale, 2, 1), Layer::Before).unwrap();
        assert_eq!(pixels[..7], [0, 0, 0, 0, 0, 0, 200]);
        assert!(matches!(pixels[7], 127 | 128));
    }
    let crop = photo.crop(view(0.0, 0.0, 1.0, 2, 1), 3).unwrap();
    assert_eq!(crop.data, [0.5, 0.5, 0.5, 0.0, 0.0, 200.0 / 255.0]);
    assert!((photo.crop(view(1.0, 0.0, 1.0, 1, 1), 1).unwrap().data[0] - 0.114 * 200.0 / 255.0).abs() < 1e-6);
}

#[test]
fn what_was_removed_is_amplified_about_mid_grey() {
    let mut photo = open(&png(GrayImage::from_pixel(2, 1, Luma([100]))));
    photo.write(Rect { x: 0, y: 0, width: 1, height: 1 }, &[90.0 / 255.0]).unwrap();
    let removed = photo.render(view(0.0, 0.0, 1.0, 2, 1), Layer::Removed).unwrap();
    assert!(matches!(removed[..], [167 | 168, _, _, 255, 128, 128, 128, 255]), "{removed:?}");
}

#[test]
fn a_senseless_view_is_refused_and_an_extreme_one_is_drawn() {
    let mut photo = open(&jpeg(|_| {}));
    let usual = view(0.0, 0.0, 1.0, 4, 4);
    let senseless =
        [View { scale: 0.0, ..usual }, View { x: f64::NAN, ..usual }, View { width: usize::MAX, ..usual }];
    assert!(senseless.iter().all(|&view| photo.render(view, Layer::After).is_err()));
    for extreme in [View { scale: 1e-8, ..usual }, View { scale: 1e8, ..usual }, View { y: -1e300, ..usual }]
    {
        assert_eq!(photo.render(extreme, Layer::After).unwrap().len(), 64);
    }
}
