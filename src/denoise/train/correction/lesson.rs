//! What the network sees of part of an example, and what it should answer.

use rand::RngExt;

use super::example::{Example, SIDE};
use crate::denoise::channels::Channels;
use crate::denoise::correction::cells::Cells;
use crate::denoise::correction::network::{LAYERS, OUTPUTS};
use crate::denoise::plane::Area;
use crate::linalg::Matrix;
use crate::random::Generator;
use crate::{Image, Rect};

pub struct Lesson {
    pub cells: Cells,
    /// An output, its unit, and the error that it should undo.
    errors: Vec<((usize, usize), f32, f32)>,
}

impl Lesson {
    /// A random square, turned or mirrored in any of the eight ways.
    pub fn new(example: &Example, side: usize, generator: &mut Generator) -> Self {
        let [x, y] = [(); 2].map(|()| generator.random_range(0..=SIDE - side));
        let (rect, symmetry) = (Rect { x, y, width: side, height: side }, generator.random());
        let area = Area::from(Rect { x: 0, y: 0, ..rect });
        let [noisy, filtered, truth] =
            example.images.each_ref().map(|image| Channels::split(&turned(image.crop(rect), symmetry), area));
        let cells = Cells::new(&example.tones, &noisy, &filtered, area.halved().grown(-1));
        let inside = cells.area.grown(-(LAYERS as i32)).doubled();
        let mut errors = Vec::new();
        for (channel, (filtered, truth)) in filtered.planes().zip(truth.planes()).enumerate() {
            for (x, y) in
                (inside.top..inside.bottom).flat_map(|y| (inside.left..inside.right).map(move |x| (x, y)))
            {
                let ((output, unit), at) = (cells.output_for(x, y, channel), truth.offset(x, y));
                errors.push((output, unit, filtered.data[at] - truth.data[at]));
            }
        }
        Self { cells, errors }
    }

    /// The gradient by the outputs of half the sum of squared errors, times `weight`.
    pub fn slopes(&self, outputs: &Matrix, weight: f32) -> Matrix {
        let mut slopes = Matrix::zeros(outputs.rows(), OUTPUTS);
        for &(output, unit, error) in &self.errors {
            slopes[output] = weight * unit * (error + unit * outputs[output]);
        }
        slopes
    }

    /// How many dB these outputs gain.
    pub fn gain(&self, outputs: &Matrix) -> f32 {
        let squares = |share: f32| -> f32 {
            let errors =
                self.errors.iter().map(|&(output, unit, error)| error + share * unit * outputs[output]);
            errors.map(|error| error * error).sum::<f32>() + f32::EPSILON
        };
        10.0 * (squares(0.0) / squares(1.0)).log10()
    }
}

fn turned(square: Image, [across, down, transposed]: [bool; 3]) -> Image {
    let (side, channels) = (square.width, square.channels);
    let mirrored = |is_mirrored: bool, at: usize| if is_mirrored { side - 1 - at } else { at };
    let pixels = (0..side * side).flat_map(|pixel| {
        let (x, y) = (mirrored(across, pixel % side), mirrored(down, pixel / side));
        &square.data[channels * if transposed { x * side + y } else { y * side + x }..][..channels]
    });
    Image { data: pixels.copied().collect(), ..square }
}
