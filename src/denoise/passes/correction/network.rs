//! The correction's network: a bank of linear filters, each scaled by a gain that depends on its
//! surroundings, as in a Wiener filter. A U-shaped stack of residual blocks finds the gains.

use super::inputs::INPUTS;
use crate::linalg::Matrix;
use crate::network::Precision::{Coarse, Fine};
use crate::network::{Evaluator, Gate, Linear, Multiply, Outline, PixelShuffle, PixelUnshuffle};

/// Four pixels of three channels, and four spare to fill a row of the integer kernel.
pub const OUTPUTS: usize = 16;

/// The channels of the maps at half size, and at quarter size.
const HALF_CHANNELS: usize = 48;
const QUARTER_CHANNELS: usize = 96;

/// The edges of the input map lie at multiples of this many positions, so that it can be halved.
pub const ALIGNMENT: i32 = 2;

/// The name of the layer that gives the outputs.
pub const LAST_LAYER: &str = "output";

/// The outputs for a map of this `width`, which has a position for every 2x2 pixels.
pub fn network<E: Evaluator>(run: &mut E, inputs: Matrix, width: usize) -> E::Value {
    let mut responses = run.input(inputs);
    responses = run.linear(Linear::convolution("filters", HALF_CHANNELS, Fine, width), &responses);
    let mut half = block(run, "before", HALF_CHANNELS, width, &responses);

    let mut quarter = run.apply(PixelUnshuffle { width }, [&half]);
    quarter = run.linear(Linear::dense("down", QUARTER_CHANNELS, Coarse), &quarter);
    for index in 0..4 {
        quarter = block(run, &format!("middle.{index}"), QUARTER_CHANNELS, width / 2, &quarter);
    }
    quarter = run.linear(Linear::dense("up", 4 * HALF_CHANNELS, Coarse), &quarter);
    quarter = run.apply(PixelShuffle { width }, [&quarter]);
    half = run.add(&quarter, &half);
    drop(quarter);

    half = block(run, "after", HALF_CHANNELS, width, &half);
    half = run.apply(Multiply, [&half, &responses]);
    run.linear(Linear::convolution(LAST_LAYER, OUTPUTS, Coarse, width), &half)
}

/// A residual block: a convolution whose results gate one another.
fn block<E: Evaluator>(run: &mut E, name: &str, channels: usize, width: usize, map: &E::Value) -> E::Value {
    let mut change = run.linear(Linear::convolution(format!("{name}.values"), channels, Coarse, width), map);
    let controls = run.linear(Linear::dense(format!("{name}.gates"), channels, Coarse), &change);
    change = run.apply(Gate, [&change, &controls]);
    drop(controls);
    change = run.linear(Linear::dense(format!("{name}.change"), channels, Coarse), &change);
    run.add(&change, map)
}

pub fn outline() -> Outline {
    let mut outline = Outline::default();
    let side = ALIGNMENT as usize;
    network(&mut outline, Matrix::zeros(side * side, INPUTS), side);
    outline
}
