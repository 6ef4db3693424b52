//! Noise, scores and real patches: what a figure needs of pixels, whichever the prior.

use rand::seq::SliceRandom;

use crate::linalg::{Matrix, ascending_order};
use crate::{Image, patches, random};

/// Adds white Gaussian noise of standard deviation `sigma` on the 0-255 scale, without clipping.
pub fn add_noise(pixels: &[f32], sigma: f32, seed: u64) -> Vec<f32> {
    let generator = &mut random::seeded(seed);
    pixels.iter().map(|pixel| pixel + sigma / 255.0 * random::normal(generator)).collect()
}

/// The peak signal-to-noise ratio in decibels, for pixels in [0, 1].
pub fn psnr(clean: &[f32], estimate: &[f32]) -> f64 {
    let squares: f64 = clean.iter().zip(estimate).map(|(a, b)| f64::from(a - b).powi(2)).sum();
    10.0 * (clean.len() as f64 / squares).log10()
}

/// The patches of a grey image whose corners lie `stride` apart. The image holds at least one.
pub struct Grid<'a> {
    /// The grey image to cut.
    pub image: &'a Image,
    /// The side of a patch.
    pub side: usize,
    /// The distance between neighbouring patches.
    pub stride: usize,
}

impl Grid<'_> {
    fn along(&self, length: usize) -> usize {
        (length - self.side) / self.stride + 1
    }

    /// The number of patches.
    pub fn count(&self) -> usize {
        self.along(self.image.width) * self.along(self.image.height)
    }

    /// Every patch, row by row.
    pub fn all(&self) -> Matrix {
        self.cut(0..self.count())
    }

    /// At most `count` patches in a random order, none of them twice.
    pub fn draw(&self, count: usize, seed: u64) -> Matrix {
        let mut places = Vec::from_iter(0..self.count());
        places.shuffle(&mut random::seeded(seed));
        self.cut(places.into_iter().take(count))
    }

    fn cut(&self, places: impl Iterator<Item = usize>) -> Matrix {
        let across = self.along(self.image.width);
        let corner = |place| (place % across * self.stride, place / across * self.stride);
        patches::at(self.image, self.side, places.map(corner))
    }
}

/// The patches from the flattest to the strongest, whatever their means.
pub fn sort_by_contrast(patches: &Matrix) -> Matrix {
    patches.select(ascending_order(&without_means(patches).row_energies()))
}

/// Subtracts its own mean from each patch.
pub fn without_means(patches: &Matrix) -> Matrix {
    let mut centred = patches.clone();
    for patch in centred.iter_rows_mut() {
        let mean = patch.iter().sum::<f32>() / patch.len() as f32;
        patch.iter_mut().for_each(|pixel| *pixel -= mean);
    }
    centred
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_of_a_tenth_scores_twenty_decibels() {
        let clean = vec![0.5; 100_000];
        assert!((psnr(&clean, &add_noise(&clean, 25.5, 1)) - 20.0).abs() < 0.06);
        assert!((psnr(&[0.0, 1.0], &[0.01, 0.99]) - 40.0).abs() < 1e-4);
    }

    #[test]
    fn every_patch_of_a_grid_is_drawn_once() {
        // The four quarters are stripes of height 2, 4, 6 and 8.
        let level = |pixel: usize| (pixel % 2 * 2 * (1 + pixel % 16 / 8 + 2 * (pixel / 128))) as f32;
        let image = &Image { data: (0..256).map(level).collect(), width: 16, height: 16, channels: 1 };
        let grid = Grid { image, side: 8, stride: 8 };
        assert_eq!(sort_by_contrast(&grid.draw(9, 1)), grid.all());
        let amplitudes: Vec<_> = without_means(&grid.all()).iter_rows().map(|patch| patch[1]).collect();
        assert_eq!(amplitudes, [1.0, 2.0, 3.0, 4.0]);
    }
}
