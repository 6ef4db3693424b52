//! The matrix product: a register tile of outer products, at the widest SIMD the processor has.

use std::mem::MaybeUninit;

use super::lanes::Lanes;
use super::{Matrix, TILE, View};

/// Rows of `right` copied at a time, so that the copy stays in the first-level cache.
const PANEL_DEPTH: usize = 128;

/// `sum += left × right`, where the rows of `sum` start `stride` values apart. Allocates nothing.
///
/// `right` is copied as it is used, which pays from about eight rows of `left`. For a single vector
/// use [`dot`](super::dot) or [`add_scaled`](super::add_scaled).
pub fn multiply_add(sum: &mut [f32], stride: usize, left: View, right: View) {
    assert_eq!(left.columns, right.rows);
    assert!(right.columns <= stride);
    assert!(left.rows == 0 || (left.rows - 1) * stride + right.columns <= sum.len());
    // SAFETY: each kernel runs only where its instructions were detected.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx512f") {
            return avx512(sum, stride, left, right);
        } else if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            return avx2(sum, stride, left, right);
        }
        portable(sum, stride, left, right)
    }
}

/// `sum += left × right` for a symmetric product, in about half the time. Only the lower triangle of `sum` is complete.
pub fn multiply_add_lower(sum: &mut Matrix, left: View, right: View) {
    let size = sum.columns();
    for first in (0..size).step_by(TILE) {
        let rows = left.block(first..size, 0..left.columns);
        let columns = right.block(0..right.rows, first..size.min(first + TILE));
        multiply_add(&mut sum.data_mut()[first * size + first..], size, rows, columns);
    }
}

unsafe fn portable(sum: &mut [f32], stride: usize, left: View, right: View) {
    unsafe { tiled::<wide::f32x4, 4, 2>(sum, stride, left, right) }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma")]
unsafe fn avx2(sum: &mut [f32], stride: usize, left: View, right: View) {
    unsafe { tiled::<std::arch::x86_64::__m256, 6, 2>(sum, stride, left, right) }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f")]
unsafe fn avx512(sum: &mut [f32], stride: usize, left: View, right: View) {
    unsafe { tiled::<std::arch::x86_64::__m512, 8, 2>(sum, stride, left, right) }
}

/// # Safety
/// The processor supports `L`, and `left` has as many columns as `right` has rows.
#[inline(always)]
unsafe fn tiled<L: Lanes, const ROWS: usize, const VECTORS: usize>(
    sum: &mut [f32],
    stride: usize,
    left: View,
    right: View,
) {
    let tile_width = VECTORS * L::WIDTH;
    let mut panel = [const { MaybeUninit::<[L; VECTORS]>::uninit() }; PANEL_DEPTH];
    for inner in (0..left.columns).step_by(PANEL_DEPTH) {
        let depth = PANEL_DEPTH.min(left.columns - inner);
        for column in (0..right.columns).step_by(tile_width) {
            let width = tile_width.min(right.columns - column);
            for (step, packed) in panel[..depth].iter_mut().enumerate() {
                unsafe { pack(packed, right, inner + step, column, width) };
            }
            for row in (0..left.rows).step_by(ROWS) {
                // A ragged tile repeats the last row and drops the repeats below.
                let mut starts = [left.data.as_ptr(); ROWS];
                for (offset, start) in starts.iter_mut().enumerate() {
                    let row = (row + offset).min(left.rows - 1);
                    *start = unsafe { start.add(row * left.row_stride + inner * left.column_stride) };
                }
                let tile = unsafe { outer_products(starts, left.column_stride, &panel[..depth]) };
                for (offset, values) in tile.iter().enumerate().take(left.rows - row) {
                    unsafe { accumulate(&mut sum[(row + offset) * stride + column..][..width], values) };
                }
            }
        }
    }
}

/// Copies `width` entries of a row of `right`, and pads them with zeros.
#[inline(always)]
unsafe fn pack<L: Lanes, const VECTORS: usize>(
    packed: &mut MaybeUninit<[L; VECTORS]>,
    right: View,
    row: usize,
    column: usize,
    width: usize,
) {
    unsafe {
        if right.column_stride == 1 && width == VECTORS * L::WIDTH {
            let from = right.data[row * right.row_stride + column..][..width].as_ptr();
            packed.write(from.cast::<[L; VECTORS]>().read_unaligned());
        } else {
            let to = packed.write([L::splat(0.0); VECTORS]).as_mut_ptr().cast::<f32>();
            for offset in 0..width {
                *to.add(offset) = right.at(row, column + offset);
            }
        }
    }
}

#[inline(always)]
unsafe fn outer_products<L: Lanes, const ROWS: usize, const VECTORS: usize>(
    starts: [*const f32; ROWS],
    step: usize,
    panel: &[MaybeUninit<[L; VECTORS]>],
) -> [[L; VECTORS]; ROWS] {
    unsafe {
        let mut tile = [[L::splat(0.0); VECTORS]; ROWS];
        for (inner, right) in panel.iter().enumerate() {
            let right = right.assume_init_ref();
            for row in 0..ROWS {
                let left = L::splat(*starts[row].add(inner * step));
                for vector in 0..VECTORS {
                    tile[row][vector] = tile[row][vector].add_product(left, right[vector]);
                }
            }
        }
        tile
    }
}

#[inline(always)]
unsafe fn accumulate<L: Lanes, const VECTORS: usize>(sum: &mut [f32], values: &[L; VECTORS]) {
    unsafe {
        if sum.len() == VECTORS * L::WIDTH {
            for (vector, &value) in values.iter().enumerate() {
                let to = sum.as_mut_ptr().add(vector * L::WIDTH);
                L::load(to).add_product(value, L::splat(1.0)).store(to);
            }
        } else {
            for (offset, entry) in sum.iter_mut().enumerate() {
                *entry += *values.as_ptr().cast::<f32>().add(offset);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scalar(sum: &mut [f32], stride: usize, left: View, right: View) {
        for row in 0..left.rows {
            for column in 0..right.columns {
                for inner in 0..left.columns {
                    sum[row * stride + column] += left.at(row, inner) * right.at(inner, column);
                }
            }
        }
    }

    #[test]
    fn every_kernel_matches_the_scalar_product() {
        type Kernel = unsafe fn(&mut [f32], usize, View, View);
        let mut kernels: Vec<Kernel> = vec![multiply_add, portable];
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            kernels.push(avx2);
        }
        // Small integers, so that every order of summation is exact.
        let filled =
            |rows, columns| Matrix::from_fn(rows, columns, |i, j| ((i * 7 + j * j) % 11) as f32 - 5.0);
        for (rows, depth, columns) in [(1, 1, 1), (5, 3, 9), (8, 64, 32), (13, 131, 63), (33, 300, 70)] {
            let (left, right) = (filled(rows, depth), filled(depth, columns));
            let (left_flipped, right_flipped) = (filled(depth, rows), filled(columns, depth));
            for left in [left.view(), left_flipped.transposed()] {
                for right in [right.view(), right_flipped.transposed()] {
                    let stride = columns + 3;
                    let mut expected = vec![1.0; rows * stride];
                    scalar(&mut expected, stride, left, right);
                    for kernel in &kernels {
                        let mut sum = vec![1.0; rows * stride];
                        unsafe { kernel(&mut sum, stride, left, right) };
                        assert_eq!(sum, expected);
                    }
                }
            }
        }
    }
}
