//! The lines of a map that a layer is reading, rounded to integers and laid out for the kernel.

use super::Linear;
use super::quantised::{Rounding, parts};
use crate::kernel::{POSITIONS, Packing};
use crate::linalg::Matrix;

/// A dense layer takes this many positions for a line, so that their inputs stay in the cache.
const DENSE_LINE: usize = 64;

/// The last `side` lines of a map: by line, then by word of channels, then by position.
pub(super) struct Window {
    pub words: Vec<i32>,
    /// Where the first position finds each word of its inputs, in the order of the rows of the weights.
    pub offsets: Vec<usize>,
    pub rounding: Rounding,
    pub side: usize,
    /// The positions in a line of the map.
    pub width: usize,
    /// The same in `words`, with the zeros at both ends.
    length: usize,
    /// The words at a position.
    depth: usize,
    /// The lines take turns in `words`. This one is replaced next.
    oldest: usize,
}

impl Window {
    /// A window that is one [push](Self::push) short of the first line of `map`.
    pub fn above(layer: &Linear, map: &Matrix, rounding: Rounding) -> Self {
        let side = layer.side();
        let width = layer.width.unwrap_or(DENSE_LINE);
        let length = width.next_multiple_of(POSITIONS) + side - 1;
        let depth = map.columns() / parts(rounding.packing);
        let words = vec![rounding.zeros(); side * depth * length];
        let mut window = Self { words, offsets: Vec::new(), rounding, side, width, length, depth, oldest: 0 };
        if side > 1 {
            window.push(&map.data()[..width * map.columns()]);
        }
        window
    }

    /// Moves down by one line. An empty `line` stands for the zeros below the map.
    pub fn push(&mut self, line: &[f32]) {
        let Self { side, length, depth, rounding, .. } = *self;
        let words = &mut self.words[self.oldest * depth * length..][..depth * length];
        if line.is_empty() {
            words.fill(rounding.zeros());
        }
        let four_positions = 4 * depth * parts(rounding.packing);
        let mut ragged_end = Vec::new();
        for (index, mut values) in line.chunks(four_positions).enumerate() {
            if values.len() < four_positions {
                ragged_end.extend(values);
                ragged_end.resize(four_positions, 0.0);
                values = &ragged_end;
            }
            let words = &mut words[side / 2 + 4 * index..];
            match rounding.packing {
                Packing::Pairs => transpose(values, words, length, |pairs| rounding.pack_pairs(pairs)),
                Packing::Quads => transpose(values, words, length, |quads| rounding.pack_quads(quads)),
            }
        }

        self.oldest = (self.oldest + 1) % side;
        self.offsets.clear();
        for down in 0..side {
            let first = (self.oldest + down) % side * depth;
            for across in 0..side {
                self.offsets.extend((first..first + depth).map(|word| word * length + across));
            }
        }
    }
}

/// Packs the `values` of four positions into words. Those of the same channels go side by side, and each such
/// four goes `stride` further along than the last.
#[inline(always)]
fn transpose<const PARTS: usize>(
    values: &[f32],
    words: &mut [i32],
    stride: usize,
    pack: impl Fn([[f32; PARTS]; 4]) -> [i32; 4],
) {
    let parts = values.as_chunks::<PARTS>().0;
    let depth = parts.len() / 4;
    let [a, b, c, d] = [0, 1, 2, 3].map(|position| &parts[position * depth..][..depth]);
    for word in 0..depth {
        words[word * stride..][..4].copy_from_slice(&pack([a[word], b[word], c[word], d[word]]));
    }
}
