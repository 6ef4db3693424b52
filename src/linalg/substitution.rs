//! Forward substitution on many vectors at once, one in each SIMD lane: the kernel of every Gaussian density.

use wide::{f32x4, f32x8};

use super::lanes::Lanes;

/// The number of vectors in a [`Tile`].
pub const TILE: usize = 32;

/// Factors and tiles are padded with zeros to a multiple of this many rows.
pub(super) const ROW_BLOCK: usize = 8;

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Row([f32; TILE]);

/// Up to [`TILE`] vectors, stored as columns.
#[derive(Clone, Debug)]
pub struct Tile {
    rows: Vec<Row>,
    count: usize,
}

impl Tile {
    /// Panics if there are more than [`TILE`] vectors. Entries past `dimension` are left out.
    pub fn new<'a>(dimension: usize, vectors: impl IntoIterator<Item = &'a [f32]>) -> Self {
        let mut tile = Self { rows: vec![Row([0.0; TILE]); dimension.next_multiple_of(ROW_BLOCK)], count: 0 };
        for vector in vectors {
            for (row, &value) in tile.rows.iter_mut().zip(&vector[..dimension]) {
                row.0[tile.count] = value;
            }
            tile.count += 1;
        }
        tile
    }

    /// A tile with no vectors, into which a solution can be written.
    pub fn empty(dimension: usize) -> Self {
        Self::new(dimension, [])
    }

    /// The number of vectors.
    pub fn count(&self) -> usize {
        self.count
    }

    /// One entry of every vector.
    pub fn row(&self, index: usize) -> &[f32; TILE] {
        &self.rows[index].0
    }
}

/// A loop over a block's rows, unrolled by hand. Otherwise the compiler spills the block's triangle out of the registers.
macro_rules! unrolled {
    ($index:ident in $count:ident => $body:expr) => {
        unrolled!($index in $count => $body; 0 1 2 3 4 5 6 7)
    };
    ($index:ident in $count:ident => $body:expr; $($value:literal)*) => {
        $(if $value < $count {
            let $index = $value;
            $body
        })*
    };
}

/// Whether any norm is at most its limit. The number of norms is a multiple of eight.
#[inline(always)]
fn any_within(norms: &[f32], limits: &[f32]) -> bool {
    let mut within = f32x8::ZERO;
    for (&norms, &limits) in norms.as_chunks().0.iter().zip(limits.as_chunks().0) {
        within |= f32x8::from_array(norms).simd_le(f32x8::from_array(limits));
    }
    within.any()
}

#[inline(always)]
unsafe fn add_products<L: Lanes>(sums: &mut [L; 2], left: [L; 2], right: [L; 2]) {
    *sums = unsafe { [sums[0].add_product(left[0], right[0]), sums[1].add_product(left[1], right[1])] }
}

/// `L z = x`, for the leading rows of `L` that `right` has.
pub(super) struct Substitution<'a> {
    /// The rows of `L` up to the diagonal, one after another.
    pub packed: &'a [f32],
    /// `-1 / L[i, i]`.
    pub gains: &'a [f32],
    pub right: &'a Tile,
    pub solution: &'a mut Tile,
    /// Work on a vector may stop once `|z|²` has passed its limit.
    pub limits: &'a [f32; TILE],
}

impl Substitution<'_> {
    /// `|z|²` for each vector, or a lower bound on it that is above the vector's limit.
    pub fn run(self) -> [f32; TILE] {
        let rows = self.right.rows.len();
        assert!(rows * (rows + 1) / 2 <= self.packed.len() && rows <= self.solution.rows.len());
        // SAFETY: each kernel runs only where its instructions were detected.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            if is_x86_feature_detected!("avx512f") {
                return self.avx512();
            } else if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
                return self.avx2();
            }
            self.portable()
        }
    }

    unsafe fn portable(self) -> [f32; TILE] {
        unsafe { self.blocked::<f32x4, 4>() }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,fma")]
    unsafe fn avx2(self) -> [f32; TILE] {
        unsafe { self.blocked::<std::arch::x86_64::__m256, 4>() }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f")]
    unsafe fn avx512(self) -> [f32; TILE] {
        unsafe { self.blocked::<std::arch::x86_64::__m512, 8>() }
    }

    /// # Safety
    /// The processor supports `L`, and the factor and the solution have the rows of `right`.
    #[inline(always)]
    unsafe fn blocked<L: Lanes, const ROWS: usize>(mut self) -> [f32; TILE] {
        let mut norms = [0.0; TILE];
        for column in (0..self.right.count).step_by(2 * L::WIDTH) {
            let (norms, limits) =
                (&mut norms[column..][..2 * L::WIDTH], &self.limits[column..][..2 * L::WIDTH]);
            for first in (0..self.right.rows.len()).step_by(ROWS) {
                if !any_within(norms, limits) {
                    break;
                }
                unsafe { self.solve_block::<L, ROWS>(first, column, norms.as_mut_ptr()) };
            }
        }
        norms
    }

    /// Solves `ROWS` rows by two registers of columns, and adds their squares to `norms`.
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "indices into a register tile")]
    unsafe fn solve_block<L: Lanes, const ROWS: usize>(
        &mut self,
        first: usize,
        column: usize,
        norms: *mut f32,
    ) {
        unsafe {
            let right = self.right.rows.as_ptr().cast::<f32>().add(column);
            let solution = self.solution.rows.as_mut_ptr().cast::<f32>().add(column);
            let zero = L::splat(0.0);
            let mut factor = [self.packed.as_ptr(); ROWS];
            // The sums hold `L z - x`, over the part of `z` found so far.
            let mut sums = [[zero; 2]; ROWS];
            for row in 0..ROWS {
                factor[row] = factor[row].add((first + row) * (first + row + 1) / 2);
                for half in 0..2 {
                    let x = L::load(right.add((first + row) * TILE + half * L::WIDTH));
                    sums[row][half] = zero.add_product(x, L::splat(-1.0));
                }
            }
            for inner in 0..first {
                let z = [L::load(solution.add(inner * TILE)), L::load(solution.add(inner * TILE + L::WIDTH))];
                for row in 0..ROWS {
                    add_products(&mut sums[row], [L::splat(*factor[row].add(inner)); 2], z);
                }
            }
            let gains = &self.gains[first..][..ROWS];
            let mut squares = [L::load(norms), L::load(norms.add(L::WIDTH))];
            unrolled!(row in ROWS => {
                let gain = L::splat(gains[row]);
                let z = [zero.add_product(sums[row][0], gain), zero.add_product(sums[row][1], gain)];
                z[0].store(solution.add((first + row) * TILE));
                z[1].store(solution.add((first + row) * TILE + L::WIDTH));
                add_products(&mut squares, z, z);
                unrolled!(later in ROWS => if later > row {
                    add_products(&mut sums[later], [L::splat(*factor[later].add(first + row)); 2], z);
                });
            });
            squares[0].store(norms);
            squares[1].store(norms.add(L::WIDTH));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linalg::{Cholesky, dot};
    use crate::random::{normal_matrix, seeded};

    #[test]
    fn every_kernel_matches_scalar_substitution() {
        let mut kernels: Vec<fn(Substitution) -> [f32; TILE]> =
            vec![|job| job.run(), |job| unsafe { job.portable() }];
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            kernels.push(|job| unsafe { job.avx2() });
        }
        let generator = &mut seeded(1);
        for (size, count) in [(1, 1), (3, 32), (8, 9), (63, 21)] {
            let root = normal_matrix(size, 3 * size, generator);
            let factor = Cholesky::new(&root.times(root.transposed()));
            let mut vectors = normal_matrix(count, size, generator);
            let (right, mut solution) = (Tile::new(size, vectors.iter_rows()), Tile::empty(size));
            vectors.iter_rows_mut().for_each(|vector| factor.whiten(vector));
            for kernel in &kernels {
                let norms = kernel(factor.substitution(&right, &mut solution, &[f32::INFINITY; TILE]));
                for (column, z) in vectors.iter_rows().enumerate() {
                    assert!((norms[column] / dot(z, z) - 1.0).abs() < 1e-4);
                    assert!((0..size).all(|row| (solution.row(row)[column] - z[row]).abs() < 1e-4));
                }
            }
        }
    }
}
