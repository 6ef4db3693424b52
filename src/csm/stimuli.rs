//! Gratings, plaids, contours and pictures, as 24 x 24 whitened pixels.

use std::f32::consts::TAU;

use rand::RngExt;
use serde::Deserialize;

use super::cells::Offset;
use super::evidence::{only_hidden, only_visible};
use super::whitener::take_logarithm;
use super::{Cell, Csm, CsmError, PIXELS, SIDE};
use crate::linalg::Matrix;
use crate::random::seeded;

/// A stimulus takes its place, angle, frequency and phase from a [`Cell`], its `aim`. The ready-made ones are aimed at
/// the middle of the patch, at a frequency that many cells prefer.
const MIDDLE: Cell =
    Cell { x: 11.5, y: 11.5, orientation: 0.0, frequency: 0.2, phase: 0.0, radius: 0.0, selectivity: 1.0 };
/// The length of the gap in a contour, in pixels.
const GAP: f32 = 8.0;
/// How far the middle of each crossed piece lies from the middle of the gap, in pixels.
const FLANK_DISTANCE: f32 = 8.0;
const FLANK_LENGTH: f32 = 8.0;
/// The standard deviation of a line's envelope, in cycles of its grating.
const LINE_WIDTH: f32 = 0.4;
/// The exponent that takes a display's grey values to intensities.
const DISPLAY_GAMMA: f32 = 2.2;

/// What a stimulus shows.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Pattern {
    /// Parallel stripes.
    Grating,
    /// Two gratings at right angles.
    Plaid,
    /// A line through the middle.
    Line,
    /// A line with a gap in the middle.
    Contour,
    /// The two pieces of that line, each turned by a right angle.
    Crossed,
    /// A square of display grey values, 0 to 1. Its middle is whitened; a margin lets it turn cleanly.
    Picture(#[cfg_attr(target_arch = "wasm32", tsify(type = "Float32Array"))] Vec<f32>),
}

/// A pattern at one angle and contrast.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Stimulus {
    /// What it shows.
    pub pattern: Pattern,
    /// In degrees, anticlockwise. At 0 stripes are horizontal and a picture is upright.
    pub orientation: f32,
    /// The RMS of the pixels. A flat picture stays blank.
    pub contrast: f32,
}

impl Stimulus {
    /// Its pixels. The model supplies the whitening of a picture.
    pub fn render(&self, csm: &Csm) -> Result<Vec<f32>, CsmError> {
        let aim = Cell { orientation: self.orientation, ..MIDDLE };
        let pixels = match &self.pattern {
            Pattern::Grating => grating(&aim),
            Pattern::Plaid => plaid(&aim),
            Pattern::Line => line(&aim),
            Pattern::Contour => with_gap(line(&aim), &aim),
            Pattern::Crossed => crossing_flanks(&aim),
            Pattern::Picture(grey) => {
                let mut patch = turned(grey, &aim)?;
                patch.iter_mut().for_each(|value| *value = value.powf(DISPLAY_GAMMA));
                take_logarithm(&mut patch);
                csm.whitener.whiten(Matrix::new(1, PIXELS, patch)).into_data()
            }
        };
        Ok(with_contrast(pixels, self.contrast))
    }
}

/// The RMS of the pixels.
pub fn contrast(stimulus: &[f32]) -> f32 {
    (stimulus.iter().map(|&pixel| f64::from(pixel).powi(2)).sum::<f64>() / stimulus.len() as f64).sqrt()
        as f32
}

/// Scales a pattern to a contrast, unless it is blank but for rounding.
pub(super) fn with_contrast(mut pixels: Vec<f32>, wanted: f32) -> Vec<f32> {
    let found = contrast(&pixels);
    let gain = if found < 1e-4 { 0.0 } else { wanted / found };
    pixels.iter_mut().for_each(|pixel| *pixel *= gain);
    pixels
}

/// A line of a given contrast, and the variations on it that the experiments on contours show.
pub(super) struct TestLine {
    pub whole: Vec<f32>,
    /// The two pieces beside the gap, each turned by a right angle. They have the amplitude of the whole line.
    pub crossed: Vec<f32>,
    /// 1 for the pixels of a bar across the middle of the line, and 0 for the others.
    pub gap: Vec<u8>,
}

impl TestLine {
    pub fn new(aim: &Cell, wanted_contrast: f32) -> Self {
        let line = line(aim);
        let gain = wanted_contrast / contrast(&line);
        let [whole, crossed] =
            [line, crossing_flanks(aim)].map(|pixels| pixels.iter().map(|pixel| gain * pixel).collect());
        let gap = (0..PIXELS).map(|pixel| u8::from(aim.offset(pixel).along.abs() < GAP / 2.0)).collect();
        Self { whole, crossed, gap }
    }

    /// The part of the line that lies outside the gap.
    pub fn pieces(&self) -> Vec<f32> {
        only_visible(&self.whole, &self.gap)
    }

    /// The part of the line that lies in the gap.
    pub fn middle(&self) -> Vec<f32> {
        only_hidden(&self.whole, &self.gap)
    }
}

/// The aim of a line near the middle, with a random place, angle, frequency and phase.
pub(super) fn random_aim(seed: u64) -> Cell {
    let generator = &mut seeded(!seed);
    Cell {
        x: MIDDLE.x + generator.random_range(-3.0..3.0),
        y: MIDDLE.y + generator.random_range(-3.0..3.0),
        orientation: generator.random_range(0.0..180.0),
        frequency: generator.random_range(0.15..0.25),
        phase: generator.random_range(0.0..TAU),
        ..MIDDLE
    }
}

/// The grating with a cell's orientation, frequency and phase.
pub(super) fn grating(aim: &Cell) -> Vec<f32> {
    (0..PIXELS).map(|pixel| (TAU * aim.frequency * aim.offset(pixel).across - aim.phase).cos()).collect()
}

fn plaid(aim: &Cell) -> Vec<f32> {
    let crossing = grating(&Cell { orientation: aim.orientation + 90.0, ..*aim });
    grating(aim).iter().zip(crossing).map(|(first, second)| first + second).collect()
}

/// A strip of that grating through the cell: a line as it looks once whitened.
fn line(aim: &Cell) -> Vec<f32> {
    let envelope = |pixel| (-0.5 * (aim.offset(pixel).across * aim.frequency / LINE_WIDTH).powi(2)).exp();
    grating(aim).into_iter().enumerate().map(|(pixel, value)| value * envelope(pixel)).collect()
}

/// The line with a gap in its middle, whose ends are anti-aliased.
pub(super) fn with_gap(mut line: Vec<f32>, aim: &Cell) -> Vec<f32> {
    for (pixel, value) in line.iter_mut().enumerate() {
        *value *= (aim.offset(pixel).along.abs() - GAP / 2.0 + 0.5).clamp(0.0, 1.0);
    }
    line
}

/// The pieces beside the gap, each turned by a right angle.
fn crossing_flanks(aim: &Cell) -> Vec<f32> {
    let (sine, cosine) = aim.orientation.to_radians().sin_cos();
    let mut pixels = vec![0.0; PIXELS];
    for along in [-FLANK_DISTANCE, FLANK_DISTANCE] {
        let flank = Cell {
            x: aim.x + along * cosine,
            y: aim.y - along * sine,
            orientation: aim.orientation + 90.0,
            ..*aim
        };
        for (pixel, value) in line(&flank).into_iter().enumerate() {
            pixels[pixel] +=
                value * (FLANK_LENGTH / 2.0 + 0.5 - flank.offset(pixel).along.abs()).clamp(0.0, 1.0);
        }
    }
    pixels
}

/// The middle of a square picture, turned by bilinear interpolation. Its edges are repeated as needed.
fn turned(picture: &[f32], aim: &Cell) -> Result<Vec<f32>, CsmError> {
    let side = picture.len().isqrt();
    if side < SIDE || side * side != picture.len() || !picture.iter().all(|grey| (0.0..=1.0).contains(grey)) {
        return Err(CsmError::Picture);
    }
    let neighbours = |offset: f32| {
        let place = (offset + (side - 1) as f32 / 2.0).clamp(0.0, (side - 1) as f32);
        [(place as usize, 1.0 - place.fract()), (place.ceil() as usize, place.fract())]
    };
    let pixels = (0..PIXELS).map(|pixel| {
        let Offset { along: right, across: down } = aim.offset(pixel);
        let row =
            |y: usize| neighbours(right).map(|(x, share)| share * picture[y * side + x]).iter().sum::<f32>();
        neighbours(down).map(|(y, share)| share * row(y)).iter().sum()
    });
    Ok(pixels.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orientation_is_anticlockwise_for_stripes_and_pictures_alike() {
        let rising = grating(&Cell { orientation: 45.0, ..MIDDLE });
        assert!((rising[10 * SIDE + 3] - rising[9 * SIDE + 4]).abs() < 1e-5);
        let bright_on_the_right: Vec<f32> = (0..PIXELS).map(|pixel| f32::from(pixel % SIDE >= 12)).collect();
        assert_eq!(turned(&bright_on_the_right, &MIDDLE).unwrap(), bright_on_the_right);
        let quarter = turned(&bright_on_the_right, &Cell { orientation: 90.0, ..MIDDLE }).unwrap();
        assert!(quarter[5] > 0.99 && quarter[PIXELS - 5] < 0.01);
        assert_eq!(turned(&[0.5; 600], &MIDDLE), Err(CsmError::Picture));
    }

    #[test]
    fn a_contour_is_blank_in_its_gap_and_has_the_contrast_asked_for() {
        let contour = with_contrast(with_gap(line(&MIDDLE), &MIDDLE), 0.7);
        assert!((contrast(&contour) - 0.7).abs() < 1e-5);
        assert!(contour[11 * SIDE + 8..][..8].iter().all(|&pixel| pixel == 0.0) && contour[11 * SIDE] > 1.0);
    }
}
