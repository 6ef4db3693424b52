//! The two factors of a product, rounded to integers and packed for the kernel.

use wide::bytemuck::cast;
use wide::{f32x4, i16x8, u8x16};

use super::Precision;
use crate::kernel::{Kernel, OUTPUTS, Packing, Product, Row, Scaling, at_full_width, round, round_eight};

/// Inputs that are packed in quads may not be negative, so this is added to them.
const QUAD_OFFSET: i32 = 64;

/// The integers in a word.
pub fn parts(packing: Packing) -> usize {
    match packing {
        Packing::Pairs => 2,
        Packing::Quads => 4,
    }
}

/// How the inputs of a product become integers: they are clipped at `limit`, which becomes `levels`.
#[derive(Clone, Copy)]
pub struct Rounding {
    pub limit: f32,
    pub levels: f32,
    pub packing: Packing,
}

impl Rounding {
    /// The value of one level.
    pub fn step(self) -> f32 {
        self.limit / self.levels
    }

    /// The integer for an input, with any offset that its packing needs.
    #[inline(always)]
    pub fn integer(self, value: f32) -> i32 {
        // Comparisons vectorise in wasm, and `clamp` does not.
        let value = if value < self.limit { value } else { self.limit };
        let value = if value > -self.limit { value } else { -self.limit };
        let offset = if self.packing == Packing::Quads { QUAD_OFFSET } else { 0 };
        round(value * (self.levels / self.limit)).wrapping_add(offset)
    }

    /// The same for four words of pairs, with no offset.
    #[inline(always)]
    pub fn pack_pairs(self, pairs: [[f32; 2]; 4]) -> [i32; 4] {
        cast(self.eight_integers(cast(pairs)))
    }

    /// The same for four words of quads.
    #[inline(always)]
    pub fn pack_quads(self, quads: [[f32; 4]; 4]) -> [i32; 4] {
        let [low, high] = cast(quads);
        let offset = i16x8::splat(QUAD_OFFSET as i16);
        cast(u8x16::narrow_i16x8(self.eight_integers(low) + offset, self.eight_integers(high) + offset))
    }

    #[inline(always)]
    fn eight_integers(self, [low, high]: [f32x4; 2]) -> i16x8 {
        let gain = self.levels / self.limit;
        let most = i16x8::splat(self.levels as i16);
        round_eight(low * gain, high * gain).min(most).max(-most)
    }

    /// A word of inputs that are all zero.
    pub fn zeros(self) -> i32 {
        self.integer(0.0) * 0x0101_0101
    }
}

/// Puts the low bits of an integer into part number `part` of a word.
#[inline(always)]
pub fn place(packing: Packing, part: usize, integer: i32) -> i32 {
    let bits = 32 / parts(packing);
    (integer & ((1 << bits) - 1)) << (bits * part)
}

/// The largest size in each column of a matrix. It is never zero.
#[inline(always)]
pub fn largest_in_columns(matrix: &[f32], columns: usize) -> Vec<f32> {
    let mut largest = vec![1e-20_f32; columns];
    for row in matrix.chunks_exact(columns) {
        for (largest, value) in largest.iter_mut().zip(row) {
            *largest = if value.abs() > *largest { value.abs() } else { *largest };
        }
    }
    largest
}

/// A matrix of weights as integers, with a scale for each column.
pub struct Weights {
    packing: Packing,
    rows: Vec<Row>,
    scales: Vec<f32>,
    /// What the offset of the inputs adds to each column's sum.
    excess: Vec<i32>,
}

impl Weights {
    /// `matrix` has a multiple of 16 `columns`. Each of `words` holds the rows `row_of(word, part)`, and a row
    /// past the end is zero.
    pub fn new(
        matrix: &[f32],
        columns: usize,
        precision: Precision,
        words: usize,
        row_of: impl Fn(usize, usize) -> usize,
    ) -> Self {
        let packing = precision.rounding().packing;
        let levels = precision.weight_levels();
        at_full_width(
            #[inline(always)]
            |_| {
                let largest = largest_in_columns(matrix, columns);
                let gains: Vec<f32> = largest.iter().map(|largest| levels / largest).collect();
                let mut rows = vec![Row::default(); columns / OUTPUTS * words];
                let mut totals = vec![0_i32; columns];
                let mut packed = vec![0; columns];
                for word in 0..words {
                    packed.fill(0);
                    for part in 0..parts(packing) {
                        let start = row_of(word, part) * columns;
                        let values = matrix.get(start..start + columns).unwrap_or_default();
                        for ((packed, total), (value, gain)) in
                            packed.iter_mut().zip(&mut totals).zip(values.iter().zip(&gains))
                        {
                            let integer = round(value * gain);
                            *total = total.wrapping_add(integer);
                            *packed |= place(packing, part, integer);
                        }
                    }
                    for (panel, &packed) in packed.as_chunks().0.iter().enumerate() {
                        rows[panel * words + word] = Row(packed);
                    }
                }
                let offset = if packing == Packing::Quads { QUAD_OFFSET } else { 0 };
                Self {
                    packing,
                    rows,
                    scales: largest.iter().map(|largest| largest / levels).collect(),
                    excess: totals.iter().map(|total: &i32| offset * total).collect(),
                }
            },
        )
    }

    pub fn columns(&self) -> usize {
        self.scales.len()
    }

    /// What turns the kernel's sums into values plus `biases`, where one level of the inputs stands for `step`.
    pub fn scalings(&self, step: f32, biases: &[f32]) -> Vec<Scaling> {
        let scaling = |panel: usize| Scaling {
            starts: self.excess.as_chunks().0[panel].map(i32::wrapping_neg),
            scales: self.scales.as_chunks().0[panel].map(|scale| step * scale),
            biases: biases.as_chunks().0[panel],
        };
        (0..self.columns() / OUTPUTS).map(scaling).collect()
    }

    /// Fills `values` with a [`Product`].
    pub fn multiply(&self, inputs: &[i32], offsets: &[usize], scalings: &[Scaling], values: &mut [f32]) {
        let product = Product { packing: self.packing, inputs, offsets, weights: &self.rows, scalings };
        Kernel::fastest().multiply(product, values);
    }
}
