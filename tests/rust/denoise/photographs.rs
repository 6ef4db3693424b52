//! The quality on the sample photos, pinned by score and by picture.
//!
//! After a change that is meant to move them, `UPDATE_CROPS=1 cargo test photographs` writes new crops.

use std::path::Path;

use super::*;

const CROP: Rect = Rect { x: 160, y: 80, width: 96, height: 96 };

/// Checks both qualities against their PSNR and their reference crops.
fn check(
    name: &str,
    noisy: &Image,
    sigma: Option<f32>,
    truth: &Image,
    pinned: [f32; 2],
) -> Result<(), String> {
    let scores = [(Quality::Fast, "fast"), (Quality::Best, "best")].map(|(quality, label)| {
        let result = denoise(noisy, sigma, with(quality));
        check_crop(&format!("{name}-{label}.png"), &result.crop(CROP));
        psnr(&if truth.channels < result.channels { grey(&result) } else { result }, truth)
    });
    let holds = scores.iter().zip(pinned).all(|(score, pinned)| (score - pinned).abs() <= 0.05);
    if holds { Ok(()) } else { Err(format!("{name} scores {scores:.2?}, not {pinned:?}")) }
}

fn check_crop(name: &str, crop: &Image) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/crops").join(name);
    let bytes: Vec<u8> = crop.data.iter().map(|value| (value * 255.0).round() as u8).collect();
    if std::env::var_os("UPDATE_CROPS").is_some() {
        let colour = if crop.channels == 1 { ::image::ColorType::L8 } else { ::image::ColorType::Rgb8 };
        ::image::save_buffer(&path, &bytes, crop.width as u32, crop.height as u32, colour).unwrap();
    }
    let reference = ::image::open(&path).unwrap().into_bytes();
    let furthest = bytes.iter().zip(&reference).map(|(ours, theirs)| ours.abs_diff(*theirs)).max().unwrap();
    // Processors round differently, which can tip a patch from one component to another.
    assert!(bytes.len() == reference.len() && furthest <= 4, "{name} differs by up to {furthest} levels");
}

/// As the clean samples were made grey.
fn grey(photo: &Image) -> Image {
    let pixels = photo.data.as_chunks().0.iter();
    let data = pixels.map(|[red, green, blue]| 0.2126 * red + 0.7152 * green + 0.0722 * blue).collect();
    Image { data, channels: 1, ..*photo }
}

/// A sample under `added` white noise, or else its noisy JPEG. The shipped wasm is held to the same scores.
#[derive(serde::Deserialize)]
struct Pin {
    name: String,
    added: Option<f32>,
    sigma: Option<f32>,
    fast: f32,
    best: f32,
}

#[test]
fn the_samples_keep_their_scores_and_their_looks() {
    let pins: Vec<Pin> = serde_json::from_str(include_str!("../../fixtures/pins.json")).unwrap();
    let faults = pins.into_iter().filter_map(|Pin { name, added, sigma, fast, best }| {
        let truth = sample(&format!("{name}.png"));
        let photo = added.map_or_else(|| sample(&format!("{name}-noisy.jpg")), |added| noisy(&truth, added));
        check(&name, &photo, sigma, &truth, [fast, best]).err()
    });
    assert_eq!(faults.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn colour_with_known_white_noise() {
    let truth = colour_photo();
    check("dandelion", &noisy(&truth, 25.0), Some(25.0), &truth, [30.60, 30.89]).unwrap();
}
