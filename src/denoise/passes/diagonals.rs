//! Sixteen Gaussians with independent cosine coefficients, weighed against a patch all at once.

use wide::bytemuck::{cast, cast_slice};
use wide::f32x4;

use super::odds::largest;
use crate::denoise::dct::{self, Block, SIZE};
use crate::kernel::{Kernel, Panel, UNIT, pack};

/// The precisions of any number of Gaussians, in sets of sixteen.
pub struct Diagonals {
    /// Taking this out of each coefficient's precision leaves a range that suits 16 bits.
    typical: Block,
    sets: Vec<Set>,
}

struct Set {
    /// Precisions over `typical` and over `scale`.
    panel: Panel<32>,
    scale: [f32x4; 4],
}

impl Diagonals {
    /// The last Gaussian is repeated to fill its set. The DC's precision is ignored.
    pub fn new(precisions: &[Block]) -> Self {
        let typical: Block = std::array::from_fn(|at| {
            let root = precisions.iter().map(|precision| precision[at].sqrt().sqrt()).sum::<f32x4>()
                / precisions.len() as f32;
            root * root * root * root
        });
        let per_typical = typical.map(|typical| 1.0 / typical);
        let sets = precisions.chunks(16).map(|set| {
            let mut rows = [dct::ZERO; 16];
            let mut scale = [0.0; 16];
            for (index, (row, scale)) in rows.iter_mut().zip(&mut scale).enumerate() {
                *row = dct::product(&set[index.min(set.len() - 1)], &per_typical);
                dct::take_mean(row);
                *scale = largest(row.iter().fold(f32x4::ZERO, |most, &values| most.fast_max(values)));
                *row = dct::scaled(row, scale.recip());
            }
            Set { panel: Panel::new(cast_slice(&rows), SIZE), scale: cast(scale) }
        });
        Self { typical, sets: sets.collect() }
    }

    /// Sets `sums` to the inner product of two patches under each Gaussian's precision.
    #[inline(always)]
    pub fn weigh(&self, kernel: Kernel, left: &Block, right: &Block, sums: &mut [[f32x4; 4]]) {
        let mut terms = dct::ZERO;
        let mut total = f32x4::splat(1e-20);
        for at in 0..terms.len() {
            terms[at] = left[at] * right[at] * self.typical[at];
            total += terms[at].abs();
        }
        let step = total.reduce_add() / UNIT;
        let per_step = f32x4::splat(1.0 / step);
        let packed = pack(|at| terms[at] * per_step);
        for (set, sums) in self.sets.iter().zip(sums) {
            let products = set.panel.times(kernel, &packed);
            for quarter in 0..4 {
                sums[quarter] = products[quarter].round_float() * set.scale[quarter] * (step / UNIT);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{normal, seeded};

    #[test]
    fn matches_the_scalar_sums() {
        let generator = &mut seeded(4);
        let mut block = || cast::<[f32; SIZE], Block>(std::array::from_fn(|_| normal(generator)));
        let precisions: Vec<Block> = (0..20).map(|_| block().map(f32x4::exp)).collect();
        let (patch, mut sums) = (block(), [[f32x4::ZERO; 4]; 2]);
        Diagonals::new(&precisions).weigh(Kernel::fastest(), &patch, &patch, &mut sums);
        for (precision, actual) in precisions.iter().zip(cast::<_, [f32; 32]>(sums)) {
            let expected: f32 =
                (1..SIZE).map(|at| dct::values(&patch)[at].powi(2) * dct::values(precision)[at]).sum();
            assert!((actual / expected - 1.0).abs() < 1e-3);
        }
    }
}
