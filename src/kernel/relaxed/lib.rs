//! The integer kernel's product of quads, in WebAssembly's relaxed SIMD.
//!
//! It is a crate of its own because LLVM allows a wasm feature in the whole of any crate that uses it once. It
//! would then turn comparisons of floats into relaxed minima, whose results differ between processors.

#![cfg(target_arch = "wasm32")]

use std::arch::wasm32::*;

/// One word for each of sixteen outputs.
type Row = [v128; 4];
const OUTPUTS: usize = 16;
/// The positions whose sums stay in registers. With more, x64 runs out of them.
const HEIGHT: usize = 2;

/// Fills `values` with the outputs of each position in turn. The arguments are those of the kernel's `Product`.
///
/// The build finds this function by its name, and empties it in the copy of the module for other browsers.
#[target_feature(enable = "relaxed-simd")]
#[inline(never)]
pub fn multiply_quads(
    inputs: &[i32],
    offsets: &[usize],
    weights: &[Row],
    scalings: &[[Row; 3]],
    values: &mut [f32],
) {
    let outputs = scalings.len() * OUTPUTS;
    let positions = values.len() / outputs;
    assert!(
        positions.is_multiple_of(HEIGHT) && offsets.iter().all(|offset| offset + positions <= inputs.len())
    );
    for (panel, (rows, [starts, scales, biases])) in
        weights.chunks_exact(offsets.len()).zip(scalings).enumerate()
    {
        for position in (0..positions).step_by(HEIGHT) {
            let mut tile = [starts.each_ref().map(load_again); HEIGHT];
            for (row, &offset) in rows.iter().zip(offsets) {
                for (down, sums) in tile.iter_mut().enumerate() {
                    // SAFETY: the length of the inputs was checked above.
                    let input = unsafe {
                        v128_load32_splat(inputs.as_ptr().add(position).add(offset).add(down).cast())
                    };
                    for (sum, &weights) in sums.iter_mut().zip(row) {
                        *sum = i32x4_relaxed_dot_i8x16_i7x16_add(weights, input, *sum);
                    }
                }
            }
            for (down, sums) in tile.iter().enumerate() {
                let first = (position + down) * outputs + panel * OUTPUTS;
                for (at, &sum) in sums.iter().enumerate() {
                    let four = f32x4_add(
                        f32x4_mul(f32x4_convert_i32x4(sum), load_again(&scales[at])),
                        load_again(&biases[at]),
                    );
                    // SAFETY: `values` has `outputs` for each of the `positions`.
                    unsafe { v128_store(values.as_mut_ptr().add(first).add(4 * at).cast(), four) };
                }
            }
        }
    }
}

/// A load that is not moved out of its loop. There it would hold a register, and the kernel would be a third slower.
#[inline(always)]
fn load_again(vector: &v128) -> v128 {
    // SAFETY: a reference can always be read.
    unsafe { std::ptr::read_volatile(vector) }
}
