//! Varied clean scenes, cut from a few hundred photos.

use rand::RngExt;

use crate::denoise::channels::Channels;
use crate::random::Generator;
use crate::{Image, Rect};

/// A number between `low` and `high` whose logarithm is uniform.
pub fn log_uniform(low: f32, high: f32, generator: &mut Generator) -> f32 {
    generator.random_range(low.ln()..high.ln()).exp()
}

/// A random square of a colour photo, enlarged by `zoom`, often with other exposure and colour.
pub fn scene(photo: &Image, zoom: f32, generator: &mut Generator) -> Image {
    let smallest = if generator.random_bool(0.2) { 32.0 } else { 128.0 };
    let side = ((log_uniform(smallest, 440.0, generator) as usize).min(room(photo, zoom)) / 16 * 16).max(16);
    square(photo, side, zoom, generator)
}

/// A [`scene`] of a given side, which the enlarged photo has room for.
pub fn square(photo: &Image, side: usize, zoom: f32, generator: &mut Generator) -> Image {
    let [left, top] = [photo.width, photo.height]
        .map(|length| generator.random_range(0..=length - 2 - (side as f32 / zoom) as usize));

    let mut varied = |low: f32, high: f32| {
        if generator.random_bool(0.5) { log_uniform(low, high, generator) } else { 1.0 }
    };
    let (gain, saturation, bend) = (varied(0.3, 2.2), varied(0.4, 1.6), varied(0.6, 1.6) - 1.0);
    let first = generator.random_range(0..3);

    let mut data = Vec::with_capacity(side * side * 3);
    for (y, x) in (0..side).flat_map(|y| (0..side).map(move |x| (y, x))) {
        let pixel = bilinear(photo, left as f32 + x as f32 / zoom, top as f32 + y as f32 / zoom);
        let grey = pixel.iter().sum::<f32>() / 3.0;
        data.extend([0, 1, 2].map(|channel| {
            let value = gain * (grey + saturation * (pixel[(first + channel) % 3] - grey));
            let value = value.clamp(0.0, 1.0);
            value + bend * value * (1.0 - value)
        }));
    }
    Image { data, width: side, height: side, channels: 3 }
}

/// Covers part of a scene with another, as far-apart parts of a large photo meet in its survey.
pub fn overlay(scene: &mut Image, photo: &Image, zoom: f32, generator: &mut Generator) {
    let other = square(photo, scene.width.min(room(photo, zoom)), zoom, generator);
    let [width, height] = [(); 2].map(|()| generator.random_range(other.width / 3..=other.width));
    let [x, y] = [width, height].map(|length| generator.random_range(0..=scene.width - length));
    scene.paste(Rect { x, y, width, height }, &other.crop(Rect { x: 0, y: 0, width, height }));
}

/// The side of the largest square that a photo can give at this zoom.
fn room(photo: &Image, zoom: f32) -> usize {
    ((photo.width.min(photo.height) - 2) as f32 * zoom) as usize
}

pub fn grey(photo: &Image) -> Image {
    Channels { chroma: None, ..Channels::split(photo, photo.bounds().into()) }.join()
}

fn bilinear(photo: &Image, x: f32, y: f32) -> [f32; 3] {
    let (column, row) = (x as usize, y as usize);
    let (across, down) = (x - column as f32, y - row as f32);
    let [upper, lower] = [row, row + 1].map(|row| &photo.data[(row * photo.width + column) * 3..][..6]);
    let mix = |a: f32, b: f32, share: f32| a + share * (b - a);
    [0, 1, 2]
        .map(|at| mix(mix(upper[at], upper[at + 3], across), mix(lower[at], lower[at + 3], across), down))
}
