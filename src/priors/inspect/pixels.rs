//! Noise, scores and real patches: what the figures need of pixels, whichever the prior.

use rand::seq::SliceRandom;

use crate::linalg::{Matrix, dot};
use crate::patches::{self, Basis};
use crate::{Image, random};

/// The side of the patches in a bank: a file of 8-bit grey patches, one after another.
pub const BANK_SIDE: usize = 16;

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

/// At most `count` patches of a bank with their means removed, none of which overlap. `side` divides the bank's.
pub fn real_patches(bank: &[u8], side: usize, count: usize, seed: u64) -> Matrix {
    let data = bank.iter().map(|&level| f32::from(level) / 255.0).collect();
    let strip = Image { data, width: BANK_SIDE, height: bank.len() / BANK_SIDE, channels: 1 };
    let row = |y| (0..strip.width).step_by(side).map(move |x| (x, y));
    let mut corners: Vec<_> = (0..strip.height).step_by(side).flat_map(row).collect();
    corners.shuffle(&mut random::seeded(seed));
    let basis = Basis::new(side);
    basis.to_pixels(&basis.project(&patches::at(&strip, side, corners.into_iter().take(count))))
}

/// Zero-mean patches, from the flattest to the strongest.
pub fn sort_by_contrast(patches: &Matrix) -> Matrix {
    let mut rows: Vec<_> = patches.iter_rows().collect();
    rows.sort_by(|a, b| dot(a, a).total_cmp(&dot(b, b)));
    Matrix::stack(patches.columns(), rows)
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
    fn every_part_of_a_bank_is_drawn_once() {
        // The four quarters are stripes of 2, 4, 6 and 8 grey levels.
        let level = |pixel: usize| (pixel % 2 * 2 * (1 + pixel % 16 / 8 + 2 * (pixel / 128))) as u8;
        let patches = sort_by_contrast(&real_patches(&Vec::from_iter((0..256).map(level)), 8, 9, 1));
        let amplitudes: Vec<_> = patches.iter_rows().map(|patch| (255.0 * patch[1]).round()).collect();
        assert_eq!(amplitudes, [1.0, 2.0, 3.0, 4.0]);
    }
}
