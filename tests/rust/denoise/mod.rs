//! The denoiser, and the pictures that its tests share.

mod awkward;
mod compression;
mod floor;
mod impulses;
mod photographs;
mod synthetic;
mod tiling;
mod training;

use std::sync::LazyLock;

use patchprior::denoise::{Denoiser, Quality, Settings};
use patchprior::random::{normal, seeded};
use patchprior::{Image, Quantisation, Rect};

static DENOISER: LazyLock<Denoiser> = LazyLock::new(Denoiser::bundled);

pub fn image(
    width: usize,
    height: usize,
    channels: usize,
    mut value: impl FnMut(f32, f32, f32) -> f32,
) -> Image {
    let at = |index: usize| {
        [index / channels % width, index / channels / width, index % channels].map(|at| at as f32)
    };
    let data = (0..width * height * channels).map(at).map(|[x, y, channel]| value(x, y, channel)).collect();
    Image { data, width, height, channels }
}

/// Shading, discs and a patch of stripes.
pub fn scene(width: usize, height: usize, channels: usize) -> Image {
    image(width, height, channels, |x, y, channel| {
        let disc = (x % 61.0 - 30.0).hypot(y % 53.0 - 25.0) < 15.0;
        let stripes = if x > 64.0 && y > 64.0 { 0.1 * (0.7 * x + 0.4 * y).sin() } else { 0.0 };
        0.4 + 0.1 * (0.02 * (x + y) + channel).sin() + stripes + if disc { 0.25 - 0.1 * channel } else { 0.0 }
    })
}

pub fn mapped(image: &Image, change: impl FnMut(f32) -> f32) -> Image {
    Image { data: image.data.iter().copied().map(change).collect(), ..*image }
}

pub fn noisy(clean: &Image, sigma: f32) -> Image {
    let generator = &mut seeded(7);
    mapped(clean, |value| value + sigma / 255.0 * normal(generator))
}

/// The root mean square difference, on the 0-255 scale.
pub fn distance(first: &Image, second: &Image) -> f32 {
    let squares = first.data.iter().zip(&second.data).map(|(a, b)| (a - b).powi(2));
    255.0 * (squares.sum::<f32>() / first.data.len() as f32).sqrt()
}

fn with(quality: Quality) -> Settings {
    Settings { quality, ..Settings::default() }
}

fn denoise(image: &Image, sigma: Option<f32>, settings: Settings) -> Image {
    DENOISER.denoise(image, sigma, &settings).unwrap()
}

const QUALITIES: [Quality; 2] = [Quality::Fast, Quality::Best];
const SQUARE: Rect = Rect { x: 100, y: 30, width: 192, height: 192 };

/// Clipped and rounded, as in an 8-bit file.
fn saved(image: &Image) -> Image {
    mapped(image, |value| (value.clamp(0.0, 1.0) * 255.0).round() / 255.0)
}

fn estimate(image: &Image) -> patchprior::denoise::NoiseModel {
    DENOISER.estimate(std::slice::from_ref(image), None).unwrap()
}

fn tiled(image: &Image, quality: Quality, side: usize) -> Image {
    let noise = DENOISER.estimate(std::slice::from_ref(image), None).unwrap();
    let mut clean = mapped(image, |_| f32::NAN);
    for tile in DENOISER.tiles(image.bounds(), image.bounds(), quality, Some(side)) {
        clean.paste(
            tile.target,
            &DENOISER.denoise_tile(&image.crop(tile.source), tile, &noise, &with(quality)).unwrap(),
        );
    }
    clean
}

/// The pixels of a JPEG of this quality, and its tables.
fn through_jpeg(shot: &Image, quality: u8) -> (Image, Option<Quantisation>) {
    let bytes: Vec<u8> = shot.data.iter().map(|value| (value * 255.0).round() as u8).collect();
    let colour =
        if shot.channels == 1 { jpeg_encoder::ColorType::Luma } else { jpeg_encoder::ColorType::Rgb };
    let mut file = Vec::new();
    let encoder = jpeg_encoder::Encoder::new(&mut file, quality);
    encoder.encode(&bytes, shot.width as u16, shot.height as u16, colour).unwrap();
    let photo = patchprior::photo::Photo::open(&file).unwrap();
    (photo.read(photo.bounds()).unwrap(), photo.quantisation())
}

/// One of the site's sample photos.
pub fn sample(name: &str) -> Image {
    let path = format!("{}/www/samples/{name}", env!("CARGO_MANIFEST_DIR"));
    let photo = patchprior::photo::Photo::open(&std::fs::read(path).unwrap()).unwrap();
    photo.read(photo.bounds()).unwrap()
}

pub fn psnr(result: &Image, truth: &Image) -> f32 {
    20.0 * (255.0 / distance(&mapped(result, |value| value.clamp(0.0, 1.0)), truth)).log10()
}

/// The dandelion at a quarter of its size, where next to none of its noise is left.
fn colour_photo() -> Image {
    let large = sample("dandelion-noisy.jpg");
    image(320, 256, 3, |x, y, channel| {
        let corner = (4 * y as usize + 64) * large.width + 4 * x as usize + 320;
        (0..16)
            .map(|at| large.data[(corner + at / 4 * large.width + at % 4) * 3 + channel as usize])
            .sum::<f32>()
            / 16.0
    })
}
