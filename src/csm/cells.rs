//! Where each filter lies and which stripes it prefers, for drawing cells and for aiming stimuli at them.

use std::f32::consts::{PI, TAU};

use serde::Serialize;

use super::SIDE;
use crate::linalg::{Matrix, View};

/// The Gabor function that resembles a filter. Places are in pixels, right and down from the top left pixel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Cell {
    /// The column of its centre.
    pub x: f32,
    /// The row of its centre.
    pub y: f32,
    /// Of its stripes, in degrees anticlockwise from horizontal: 0 to 180.
    pub orientation: f32,
    /// In cycles per pixel.
    pub frequency: f32,
    /// Of the best grating at the cell's centre, in radians: 0 for a bright stripe.
    pub phase: f32,
    /// The RMS distance of its energy from the centre. A filter that fills the patch has 9.8.
    pub radius: f32,
    /// 1 if all its energy has one orientation, and 0 if none is preferred.
    pub selectivity: f32,
}

impl Cell {
    /// Measures a filter of 24 x 24 pixels.
    pub fn of(filter: &[f32]) -> Self {
        let place = |pixel: usize| ((pixel % SIDE) as f32, (pixel / SIDE) as f32);
        // Squared energies weigh the peak above the faint noise that learning leaves everywhere.
        let [x, y] = average(filter.iter().enumerate().map(|(i, value)| (value.powi(4), place(i).into())));
        let distance = |pixel| (place(pixel).0 - x).powi(2) + (place(pixel).1 - y).powi(2);
        let [spread] = average(filter.iter().enumerate().map(|(i, value)| (value * value, [distance(i)])));

        // Opposite frequencies are the same stripes, so angles are averaged doubled.
        let waves = power_spectrum(filter).into_iter().map(|(across, down, power)| {
            let (sine, cosine) = (2.0 * across.atan2(down)).sin_cos();
            (power, [cosine, sine, across.hypot(down)])
        });
        let [cosine, sine, frequency] = average(waves.clone().map(|(power, wave)| (power * power, wave)));
        let [all_cosine, all_sine, _] = average(waves);
        let orientation = (0.5 * sine.atan2(cosine)).rem_euclid(PI).to_degrees();

        let radius = spread.sqrt();
        let selectivity = all_cosine.hypot(all_sine);
        let cell = Self { x, y, orientation, frequency, phase: 0.0, radius, selectivity };
        let [even, odd] = average(filter.iter().enumerate().map(|(pixel, value)| {
            let (sine, cosine) = (TAU * frequency * cell.offset(pixel).1).sin_cos();
            (1.0, [value * cosine, value * sine])
        }));
        Self { phase: odd.atan2(even), ..cell }
    }

    /// How far a pixel lies from the centre, along the stripes and across them.
    pub(super) fn offset(&self, pixel: usize) -> (f32, f32) {
        let (sine, cosine) = self.orientation.to_radians().sin_cos();
        let (right, down) = ((pixel % SIDE) as f32 - self.x, (pixel / SIDE) as f32 - self.y);
        (right * cosine - down * sine, right * sine + down * cosine)
    }
}

fn average<const COUNT: usize>(weighted: impl Iterator<Item = (f32, [f32; COUNT])>) -> [f32; COUNT] {
    let (mut total, mut sums) = (f32::MIN_POSITIVE, [0.0; COUNT]);
    for (weight, values) in weighted {
        total += weight;
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
    }
    sums.map(|sum| sum / total)
}

/// The frequency across, the frequency down and the power of each wave in the discrete Fourier transform.
fn power_spectrum(filter: &[f32]) -> Vec<(f32, f32, f32)> {
    let frequency = |index: usize| index as f32 / SIDE as f32 - 0.5;
    let wave =
        |shift: f32| Matrix::from_fn(SIDE, SIDE, |f, at| (TAU * frequency(f) * at as f32 - shift).cos());
    let (cosines, sines) = (wave(0.0), wave(PI / 2.0));
    let transform =
        |down: &Matrix, across: &Matrix| down.times(View::new(filter, SIDE, SIDE)).times(across.transposed());
    let real = transform(&cosines, &cosines).minus(&transform(&sines, &sines));
    let imaginary = transform(&cosines, &sines).plus(&transform(&sines, &cosines));
    let power = real.zip_map(&imaginary, |a, b| a * a + b * b).into_data();
    power
        .into_iter()
        .enumerate()
        .map(|(i, power)| (frequency(i % SIDE), frequency(i / SIDE), power))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::csm::PIXELS;

    #[test]
    fn a_gabor_function_gives_back_its_parameters() {
        for orientation in [10.0, 60.0, 90.0, 135.0] {
            let (radius, selectivity) = (3.0, 1.0);
            let truth =
                Cell { x: 9.0, y: 13.5, orientation, frequency: 0.25, phase: 1.0, radius, selectivity };
            let gabor = (0..PIXELS).map(|pixel| {
                let (along, across) = truth.offset(pixel);
                (-(along * along + across * across) / 18.0).exp() * (TAU * 0.25 * across - 1.0).cos()
            });
            let cell = Cell::of(&gabor.collect::<Vec<_>>());
            assert!(
                (cell.x - 9.0).hypot(cell.y - 13.5) < 0.25 && (cell.radius - 3.0).abs() < 0.1,
                "{cell:?}"
            );
            assert!((cell.orientation - orientation).abs() < 1.0 && cell.selectivity > 0.9, "{cell:?}");
            assert!((cell.frequency - 0.25).abs() < 0.01 && (cell.phase - 1.0).abs() < 0.15, "{cell:?}");
        }
    }
}
