//! Telling drawings from photos. Text, pixel art and dither can have the spectrum of noise, but no noise
//! leaves a patch of high contrast with so few different values.

use super::samples::corners;
use crate::Image;
use crate::denoise::channels::Channels;
use crate::denoise::dct::{SIDE, SIZE};

/// A patch whose values span this much, and are noisy, has some twenty different ones.
const WIDE_RANGE: f32 = 40.0 / 255.0;
const FEW_VALUES: usize = 12;
/// Noise that is clipped at black or white puts only half of a patch on one value.
const BACKGROUND: usize = 2 * SIZE / 3;

/// Whether a third of the patches that are not blank look drawn.
pub fn is_drawing(windows: &[Image]) -> bool {
    let (mut drawn, mut marked) = (0, 0);
    for window in windows {
        let luma = Channels::split(window, window.bounds().into()).luma;
        for (x, y) in corners(luma.area, 0).step_by(1 + windows.len() / 4) {
            let mut values: [f32; SIZE] = std::array::from_fn(|at| {
                luma.data[luma.offset(x + (at % SIDE) as i32, y + (at / SIDE) as i32)]
            });
            values.sort_unstable_by(f32::total_cmp);
            // NaN for a hidden pixel, which makes the patch neither.
            let (range, runs) = (values[SIZE - 1] - values[0], values.chunk_by(|a, b| a == b));
            let is_plain =
                runs.clone().count() <= FEW_VALUES || runs.clone().any(|run| run.len() > BACKGROUND);
            drawn += usize::from(range > WIDE_RANGE && is_plain);
            marked += usize::from(range > 0.0);
        }
    }
    3 * drawn > marked
}
