//! The kernel's loops, which keep a tile of sums in registers. They are the same for every instruction set.

use super::{OUTPUTS, POSITIONS, Packing, Product, Row, Scaling};

/// One register of words.
///
/// # Safety
/// The processor must have the register's instructions, and pointers must reach `WIDTH` words.
pub(super) trait Lanes: Copy {
    const WIDTH: usize;

    unsafe fn splat(word: i32) -> Self;

    unsafe fn add(self, other: Self) -> Self;

    /// Adds the two products in each lane.
    unsafe fn add_pairs(self, inputs: Self, weights: Self) -> Self;

    /// Adds the four products in each lane.
    unsafe fn add_quads(self, inputs: Self, weights: Self) -> Self;

    /// Each integer as a float, times a scale, plus a bias. Those two and the result are the bits of floats.
    unsafe fn scaled(self, scales: Self, biases: Self) -> Self;

    #[inline(always)]
    unsafe fn load(from: *const i32) -> Self {
        unsafe { from.cast::<Self>().read_unaligned() }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut i32) {
        unsafe { to.cast::<Self>().write_unaligned(self) }
    }
}

/// The whole product, in tiles of `HEIGHT` positions by `VECTORS` registers of outputs.
///
/// # Safety
/// The processor must have the instructions of `L`. All lengths are checked here.
#[inline(always)]
pub(super) unsafe fn multiply<L: Lanes, const HEIGHT: usize, const VECTORS: usize>(
    product: Product,
    values: &mut [f32],
) {
    let outputs = product.scalings.len() * OUTPUTS;
    let positions = values.len() / outputs;
    assert_eq!(product.weights.len(), product.scalings.len() * product.offsets.len());
    assert!(positions.is_multiple_of(POSITIONS) && POSITIONS.is_multiple_of(HEIGHT));
    assert!(
        product.offsets.iter().fold(0, |most, &offset| offset.max(most)) + positions <= product.inputs.len()
    );
    let mut output = 0;
    while output < outputs {
        let is_whole = output + VECTORS * L::WIDTH <= outputs;
        for position in (0..positions).step_by(HEIGHT) {
            let corner = Corner { position, output, outputs };
            unsafe {
                match (product.packing, is_whole) {
                    (Packing::Pairs, true) => tile::<L, HEIGHT, VECTORS, false>(product, corner, values),
                    (Packing::Pairs, false) => tile::<L, HEIGHT, 1, false>(product, corner, values),
                    (Packing::Quads, true) => tile::<L, HEIGHT, VECTORS, true>(product, corner, values),
                    (Packing::Quads, false) => tile::<L, HEIGHT, 1, true>(product, corner, values),
                }
            }
        }
        output += if is_whole { VECTORS * L::WIDTH } else { L::WIDTH };
    }
}

/// Where a tile starts, among values that have `outputs` for each position.
#[derive(Clone, Copy)]
struct Corner {
    position: usize,
    output: usize,
    outputs: usize,
}

#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "loops over constant ranges unroll into registers")]
unsafe fn tile<L: Lanes, const HEIGHT: usize, const VECTORS: usize, const QUADS: bool>(
    Product { inputs, offsets, weights, scalings, .. }: Product,
    Corner { position, output, outputs }: Corner,
    values: &mut [f32],
) {
    unsafe {
        // A tile starts at a multiple of its width, so its registers lie at constant distances within a row.
        let row = |output: usize| output / OUTPUTS * offsets.len() * OUTPUTS + output % OUTPUTS;
        let mut weights = weights.as_ptr().cast::<i32>().add(row(output));
        let inputs = inputs.as_ptr().add(position);
        // These loads are volatile so that they stay in the loop over tiles. Outside it they would hold registers.
        let scaling = |vector: usize, part: fn(&Scaling) -> *const i32| {
            let output = output + vector * L::WIDTH;
            part(scalings.get_unchecked(output / OUTPUTS)).add(output % OUTPUTS).cast::<L>().read_volatile()
        };
        let mut starts = [L::splat(0); VECTORS];
        for vector in 0..VECTORS {
            starts[vector] = scaling(vector, |scaling| scaling.starts.as_ptr());
        }
        let mut tile = [starts; HEIGHT];
        for &offset in offsets {
            let mut loaded = [L::splat(0); VECTORS];
            for vector in 0..VECTORS {
                loaded[vector] = L::load(weights.add(row(vector * L::WIDTH)));
            }
            let inputs = inputs.add(offset);
            for down in 0..HEIGHT {
                let input = L::splat(*inputs.add(down));
                for vector in 0..VECTORS {
                    let sum = &mut tile[down][vector];
                    *sum = if QUADS {
                        sum.add_quads(input, loaded[vector])
                    } else {
                        sum.add_pairs(input, loaded[vector])
                    };
                }
            }
            weights = weights.wrapping_add(OUTPUTS);
        }
        for vector in 0..VECTORS {
            let scales = scaling(vector, |scaling| scaling.scales.as_ptr().cast());
            let biases = scaling(vector, |scaling| scaling.biases.as_ptr().cast());
            for down in 0..HEIGHT {
                let place = (position + down) * outputs + output + vector * L::WIDTH;
                tile[down][vector].scaled(scales, biases).store(values.as_mut_ptr().add(place).cast());
            }
        }
    }
}

/// Sixteen outputs fill `VECTORS` registers. Each is summed in `CHAINS` parts, which do not wait for one another.
///
/// # Safety
/// The processor must have the instructions of `L`.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "loops over constant ranges unroll into registers")]
pub(super) unsafe fn times_vector<L: Lanes, const VECTORS: usize, const CHAINS: usize, const WORDS: usize>(
    weights: &[Row; WORDS],
    pairs: &[i32; WORDS],
) -> Row {
    const { assert!(VECTORS * L::WIDTH == OUTPUTS && WORDS.is_multiple_of(CHAINS)) };
    unsafe {
        let mut sums = [[L::splat(0); VECTORS]; CHAINS];
        for (weights, pairs) in weights.as_chunks::<CHAINS>().0.iter().zip(pairs.as_chunks::<CHAINS>().0) {
            for chain in 0..CHAINS {
                let pair = L::splat(pairs[chain]);
                for vector in 0..VECTORS {
                    let weights = L::load(weights[chain].0.as_ptr().add(vector * L::WIDTH));
                    sums[chain][vector] = sums[chain][vector].add_pairs(pair, weights);
                }
            }
        }
        let mut result = Row::default();
        for vector in 0..VECTORS {
            let mut sum = sums[0][vector];
            for chain in 1..CHAINS {
                sum = sum.add(sums[chain][vector]);
            }
            sum.store(result.0.as_mut_ptr().add(vector * L::WIDTH));
        }
        result
    }
}
