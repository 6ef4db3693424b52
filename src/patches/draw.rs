//! Cutting square patches out of images.

use rand::RngExt;

use crate::image::{Image, luma};
use crate::linalg::Matrix;
use crate::random::Generator;

/// Zoran and Weiss leave patches with a smaller standard deviation out of their test set.
const FLAT_DEVIATION: f32 = 0.002;

/// The luma of a colour image (Rec. 601), or a copy of a grey one.
pub fn grey(image: &Image) -> Image {
    let brightness = |pixel: &[f32]| match *pixel {
        [red, green, blue] => luma([red, green, blue]),
        _ => pixel[0],
    };
    Image { data: image.data.chunks_exact(image.channels).map(brightness).collect(), channels: 1, ..*image }
}

/// The patches with these top left corners `(x, y)`, channels interleaved. They must lie in the image.
pub fn at(image: &Image, side: usize, corners: impl IntoIterator<Item = (usize, usize)>) -> Matrix {
    let mut data = Vec::new();
    corners.into_iter().for_each(|(x, y)| append(&mut data, image, side, x, y));
    let length = side * side * image.channels;
    Matrix::new(data.len() / length, length, data)
}

/// Patches from uniformly random places of uniformly random images, channels interleaved.
///
/// Panics unless there is an image, all have the same channels, and each holds a patch.
pub fn draw(images: &[Image], side: usize, count: usize, generator: &mut Generator) -> Matrix {
    let length = side * side * images[0].channels;
    let mut data = Vec::with_capacity(count * length);
    for _ in 0..count {
        let image = &images[generator.random_range(0..images.len())];
        let x = generator.random_range(0..image.width + 1 - side);
        let y = generator.random_range(0..image.height + 1 - side);
        append(&mut data, image, side, x, y);
    }
    Matrix::new(count, length, data)
}

/// The paper's test protocol: [`draw`] `count` patches, then drop the flat ones.
pub fn draw_textured(images: &[Image], side: usize, count: usize, generator: &mut Generator) -> Matrix {
    let patches = draw(images, side, count, generator);
    let length = patches.columns();
    let is_textured = |patch: &&[f32]| {
        let mean = patch.iter().sum::<f32>() / length as f32;
        let variance = patch.iter().map(|pixel| (pixel - mean).powi(2)).sum::<f32>() / (length - 1) as f32;
        variance.sqrt() >= FLAT_DEVIATION
    };
    Matrix::stack(length, patches.iter_rows().filter(is_textured))
}

fn append(data: &mut Vec<f32>, image: &Image, side: usize, x: usize, y: usize) {
    assert!(x + side <= image.width);
    for y in y..y + side {
        let start = (y * image.width + x) * image.channels;
        data.extend_from_slice(&image.data[start..][..side * image.channels]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::seeded;

    fn image(data: Vec<f32>) -> Image {
        Image { data, width: 4, height: 3, channels: 1 }
    }

    #[test]
    fn every_place_is_drawn() {
        let ramp = [image((0..12).map(|index| index as f32).collect())];
        assert_eq!(at(&ramp[0], 2, [(2, 1)]).data(), [6.0, 7.0, 10.0, 11.0]);
        let patches = draw(&ramp, 2, 100, &mut seeded(1));
        let corners: std::collections::BTreeSet<_> = patches.iter_rows().map(|row| row[0] as u8).collect();
        assert_eq!(Vec::from_iter(corners), [0, 1, 2, 4, 5, 6]);
    }

    #[test]
    fn flat_patches_are_dropped() {
        let step = [image([0.5, 0.5, 0.5, 0.6].repeat(3))];
        let patches = draw_textured(&step, 2, 60, &mut seeded(1));
        assert!(patches.rows() > 10 && patches.iter_rows().all(|patch| patch == [0.5, 0.6, 0.5, 0.6]));
    }
}
