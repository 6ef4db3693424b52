//! The Wiener filter of one group, whose covariance is that of its pilot patches P plus a diagonal.
//!
//! With the noise and the diagonal whitened, the Woodbury identity gives the noise in the patches Y as
//! Y - Y Pᵀ (P Pᵀ + n I)⁻¹ P, so the only inverse is as small as the group.

use wide::bytemuck::{cast_slice, cast_slice_mut};
use wide::f32x4;

use super::GROUP;
use crate::denoise::dct::{self, Block, SIZE};
use crate::linalg::{View, multiply_add};

type Group = [Block; GROUP];
type Square = [[f32x4; GROUP / 4]; GROUP];

/// The diagonal, as a share of the noise. It stands for the detail that the pilot has lost.
pub(super) const LOST_DETAIL: f32 = 0.1;
/// And as a share of the pilot's energy, which keeps the inverse within single precision.
pub(super) const CONDITIONING: f32 = 1e-3;
/// What all the members differ from their pilots by is believed once it is this many times its variance.
pub(super) const EVIDENCE: f32 = 8.0;

/// Replaces each patch with the noise in it, and returns the filter's degrees of freedom.
pub fn keep_noise(patches: &mut Group, guides: &mut Group, noise: &Block) -> f32 {
    let per_member = 1.0 / GROUP as f32;
    let mut whitening = *noise;
    for (at, &noise) in noise.iter().enumerate() {
        let missed = patches.iter().zip(&*guides).map(|(patch, guide)| patch[at] - guide[at]).sum::<f32x4>()
            * per_member;
        let missed = missed * missed * missed / (missed * missed + noise * (EVIDENCE * per_member));
        guides.iter_mut().for_each(|guide| guide[at] += missed);

        let energy = guides.iter().map(|guide| guide[at] * guide[at]).sum::<f32x4>() * per_member;
        let diagonal = noise * LOST_DETAIL * (energy / (energy + noise)).sqrt() + energy * CONDITIONING;
        whitening[at] = 1.0 / (noise + diagonal).sqrt();
    }
    scale(guides, &whitening);
    scale(patches, &whitening);

    let guides = view(guides);
    let mut inverse = square(guides, guides.transposed());
    invert(&mut inverse, GROUP as f32);
    let mut mix = square(view(&square(view(patches), guides.transposed())), view(&inverse));
    mix.as_flattened_mut().iter_mut().for_each(|entries| *entries = -*entries);
    multiply_add(cast_slice_mut(patches), SIZE, view(&mix), guides);
    scale(patches, &dct::product(&whitening, noise));

    (0..GROUP).map(|member| (1.0 - GROUP as f32 * view(&inverse).at(member, member)).max(0.0)).sum()
}

fn scale(group: &mut Group, factors: &Block) {
    for member in group {
        *member = dct::product(member, factors);
    }
}

fn view<const VECTORS: usize>(rows: &[[f32x4; VECTORS]; GROUP]) -> View<'_> {
    View::new(cast_slice(rows.as_flattened()), GROUP, 4 * VECTORS)
}

fn square(left: View, right: View) -> Square {
    let mut product = Square::default();
    multiply_add(cast_slice_mut(&mut product), GROUP, left, right);
    product
}

/// Replaces a positive semi-definite matrix with the inverse of itself plus `ridge` I, by Gauss-Jordan.
fn invert(matrix: &mut Square, ridge: f32) {
    for pivot in 0..GROUP {
        let entries: &mut [f32] = cast_slice_mut(matrix);
        let column: [f32; GROUP] =
            std::array::from_fn(|row| std::mem::take(&mut entries[row * GROUP + pivot]));
        entries[pivot * (GROUP + 1)] = 1.0;
        let scaled = matrix[pivot].map(|entry| entry * (1.0 / (column[pivot] + ridge)));
        for (row, factor) in matrix.iter_mut().zip(column) {
            row.iter_mut().zip(&scaled).for_each(|(entry, &scaled)| *entry -= scaled * factor);
        }
        matrix[pivot] = scaled;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{normal_matrix, seeded};

    #[test]
    fn the_inverse_matches_nalgebra() {
        let guides = normal_matrix(GROUP, SIZE, &mut seeded(3));
        let mut matrix = square(guides.view(), guides.transposed());
        let mut expected =
            view(&matrix).to_matrix().to_f64() + nalgebra::DMatrix::identity(GROUP, GROUP) * 5.0;
        assert!(expected.try_inverse_mut());
        invert(&mut matrix, 5.0);
        assert!((view(&matrix).to_matrix().to_f64() - expected).amax() < 1e-6);
    }
}
