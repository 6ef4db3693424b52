//! The direction in which a Gaussian's edges and stripes run, from its expected structure tensor.

use std::f32::consts::FRAC_PI_4;

use crate::linalg::{Matrix, dot};
use crate::patches::Basis;

/// Below this `(λ₁ - λ₂) / (λ₁ + λ₂)` of the structure tensor, no direction stands out.
const LEAST_COHERENCE: f32 = 0.3;

/// Anticlockwise from the horizontal, as seen on a screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientation {
    None,
    Horizontal,
    Rising,
    Vertical,
    Falling,
}

/// The quadratic forms that sum `across²`, `down²` and `across × down` over a patch's gradients.
pub(super) struct StructureTensor([Matrix; 3]);

impl StructureTensor {
    pub fn new(basis: &Basis) -> Self {
        let (side, functions) = (basis.side(), basis.functions());
        let gradient = |stencil: [f32; 4]| {
            Matrix::from_fn(basis.dimension(), (side - 1).pow(2), |function, cell| {
                let corner = cell / (side - 1) * side + cell % (side - 1);
                dot(&[0, 1, side, side + 1].map(|offset| functions[(function, corner + offset)]), &stencil)
            })
        };
        let (across, down) = (gradient([-1.0, 1.0, -1.0, 1.0]), gradient([-1.0, -1.0, 1.0, 1.0]));
        Self([(&across, &across), (&down, &down), (&across, &down)].map(|(a, b)| a.times(b.transposed())))
    }

    pub fn orientation(&self, covariance: &Matrix) -> Orientation {
        let [across, down, both] = self.0.each_ref().map(|form| dot(form.data(), covariance.data()));
        let (cosine, sine) = (down - across, 2.0 * both);
        if cosine.hypot(sine) <= LEAST_COHERENCE * (across + down) {
            return Orientation::None;
        }
        let eighths = (sine.atan2(cosine) / 2.0 / FRAC_PI_4).round() as i32;
        let directions =
            [Orientation::Horizontal, Orientation::Rising, Orientation::Vertical, Orientation::Falling];
        directions[eighths.rem_euclid(4) as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stripes_run_the_way_they_look() {
        let basis = Basis::new(8);
        let tensor = StructureTensor::new(&basis);
        let stripes = |across: f32, down: f32| {
            let wave = Matrix::from_fn(1, 64, |_, i| (across * (i % 8) as f32 + down * (i / 8) as f32).sin());
            tensor.orientation(&crate::patches::covariance(&basis.project(&wave)))
        };
        assert_eq!(stripes(0.0, 1.0), Orientation::Horizontal);
        assert_eq!(stripes(1.0, 1.0), Orientation::Rising);
        assert_eq!(stripes(1.0, 0.0), Orientation::Vertical);
        assert_eq!(stripes(1.0, -1.0), Orientation::Falling);
        assert_eq!(tensor.orientation(&Matrix::identity(63)), Orientation::None);
    }
}
