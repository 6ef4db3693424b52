//! What the network sees of part of an example, and what it should answer.

use rand::RngExt;

use super::example::{Example, SIDE};
use super::orientation::Orientation;
use crate::denoise::passes::Input;
use crate::denoise::passes::correction::LARGEST_OUTPUT;
use crate::denoise::passes::correction::inputs::{INPUTS, PIXEL_INPUTS, View, output_for};
use crate::denoise::passes::correction::network::{ALIGNMENT, OUTPUTS};
use crate::linalg::{Matrix, dot};
use crate::picture::plane::Area;
use crate::random::Generator;

/// In positions of the half-size map.
pub const WIDTH: i32 = 48;
const HEIGHT: i32 = 32;

/// The loss is the logarithm of the squared error plus two floors: this share of the noise that was removed,
/// and this square for each value. Without them a plain crop, whose error is a few chance blotches, would
/// drown the rest.
const NOISE_FLOOR: f32 = 0.025;
const UNSEEN: f32 = (1.0 / 255.0) * (1.0 / 255.0);

/// A crop that the correction makes worse counts this many times. Otherwise, where noise and texture are hard to tell
/// apart, it would spoil some pictures for the sake of a large gain on others.
const HARM_WEIGHT: f32 = 3.0;

/// Both lists have an entry for each of the network's outputs. Those of spare outputs are zero.
pub struct Crop {
    units: Vec<f32>,
    /// What the mixture left for the output to undo.
    errors: Vec<f32>,
    floor: f32,
}

impl Crop {
    /// A random part in a random orientation, and the network's inputs for it.
    pub fn new(example: &Example, generator: &mut Generator) -> (Self, Matrix) {
        let orientation = Orientation::random(generator);
        let [width, height] = if orientation.is_transposed { [HEIGHT, WIDTH] } else { [WIDTH, HEIGHT] };
        let [left, top] = [width, height]
            .map(|length| ALIGNMENT * generator.random_range(0..=(SIDE as i32 / 2 - length) / ALIGNMENT));
        let positions = Area { left, top, right: left + width, bottom: top + height };
        let Example { noisy, filtered, truth, field, limits } = example;
        let view = View::new(Input { noisy, field, scale: 0, limits: *limits }, filtered, positions);
        let inputs = view.inputs(positions);

        let zeros = vec![0.0; inputs.rows() * OUTPUTS];
        let mut crop = Self { units: zeros.clone(), errors: zeros, floor: 0.0 };
        let pixels = positions.doubled();
        for (channel, (filtered, truth)) in filtered.planes().zip(truth.planes()).enumerate() {
            for y in pixels.top..pixels.bottom {
                for (x, (filtered, truth)) in
                    (pixels.left..).zip(filtered.row(y, pixels).iter().zip(truth.row(y, pixels)))
                {
                    let output = output_for(positions, x, y, channel);
                    crop.units[output] = view.unit(x, y, channel);
                    crop.errors[output] = filtered - truth;
                }
            }
        }
        crop.floor =
            NOISE_FLOOR * dot(&crop.units, &crop.units) + UNSEEN * (pixels.width() * pixels.height()) as f32;
        crop.units = orientation.apply(&crop.units, OUTPUTS, OUTPUTS, positions);
        crop.errors = orientation.apply(&crop.errors, OUTPUTS, OUTPUTS, positions);
        let mut turned = orientation.apply(inputs.data(), INPUTS, PIXEL_INPUTS, positions);
        for row in turned.as_chunks_mut::<INPUTS>().0 {
            let [.., across, down] = row;
            [*across, *down] = orientation.apply_to_direction([*across, *down]);
        }
        (crop, Matrix::new(inputs.rows(), INPUTS, turned))
    }

    /// The change in the error in dB, and the gradient of the loss by the outputs.
    pub fn loss(&self, outputs: &Matrix) -> (f32, Matrix) {
        let clipped = |at: usize| outputs.data()[at].clamp(-LARGEST_OUTPUT, LARGEST_OUTPUT);
        let left: Vec<f32> =
            (0..self.errors.len()).map(|at| self.errors[at] + self.units[at] * clipped(at)).collect();
        let (before, after) = (dot(&self.errors, &self.errors), dot(&left, &left));
        let weight = if after > before { HARM_WEIGHT } else { 1.0 } / (after + self.floor);
        let gradient = left.iter().zip(&self.units).zip(outputs.data()).map(|((left, unit), output)| {
            // A clipped output is still drawn back towards the range, but is never pushed further out.
            let is_stuck = output.abs() > LARGEST_OUTPUT && left * output < 0.0;
            if is_stuck { 0.0 } else { weight * unit * left }
        });
        let slack = 0.1 * self.floor;
        (
            10.0 * f32::log10((after + slack) / (before + slack)),
            Matrix::new(outputs.rows(), OUTPUTS, gradient.collect()),
        )
    }
}
