//! Which way a Gaussian's edges and stripes run, and where they lie, from its expected structure tensor.

use std::f32::consts::FRAC_PI_4;

use serde::Serialize;

use crate::linalg::{Matrix, dot};
use crate::patches::Basis;

/// Below this `(λ₁ - λ₂) / (λ₁ + λ₂)` of the structure tensor, no direction stands out.
const LEAST_COHERENCE: f32 = 0.3;

/// Gradients whose centroid is this share of the side from the centre lie on one side of an edge.
const LEAST_OFFSET: f32 = 0.17;

/// The direction of a component's edges and stripes, as seen on a screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Orientation {
    /// No direction stands out.
    None,
    /// From left to right.
    Horizontal,
    /// From the bottom left to the top right.
    Rising,
    /// From top to bottom.
    Vertical,
    /// From the top left to the bottom right.
    Falling,
}

/// Quadratic forms in a patch's coefficients, which sum over its gradients.
pub(super) struct StructureTensor {
    /// The sums of `horizontal²`, `vertical²` and `horizontal × vertical`, from the two parts of the gradient.
    products: [Matrix; 3],
    /// The sums of the squared gradient times its distance right of the centre and below it, as a fraction of the side.
    moments: [Matrix; 2],
}

impl StructureTensor {
    pub fn new(basis: &Basis) -> Self {
        let side = basis.side();
        let functions = basis.functions();
        // A gradient is taken over each block of 2x2 pixels.
        let gradient = |stencil: [f32; 4]| {
            Matrix::from_fn(basis.dimension(), (side - 1).pow(2), |function, block| {
                let corner = block / (side - 1) * side + block % (side - 1);
                dot(&[0, 1, side, side + 1].map(|offset| functions[(function, corner + offset)]), &stencil)
            })
        };
        let (horizontal, vertical) = (gradient([-1.0, 1.0, -1.0, 1.0]), gradient([-1.0, -1.0, 1.0, 1.0]));
        let moment = |position: &dyn Fn(usize) -> usize| {
            let distance = |block| (position(block) + 1) as f32 / side as f32 - 0.5;
            let [horizontal, vertical] = [&horizontal, &vertical].map(|gradient| {
                let weighted = |function, block| gradient[(function, block)] * distance(block);
                Matrix::from_fn(gradient.rows(), gradient.columns(), weighted).times(gradient.transposed())
            });
            horizontal.plus(&vertical)
        };
        Self {
            products: [(&horizontal, &horizontal), (&vertical, &vertical), (&horizontal, &vertical)]
                .map(|(a, b)| a.times(b.transposed())),
            moments: [moment(&|block| block % (side - 1)), moment(&|block| block / (side - 1))],
        }
    }

    /// Whether it is busy on one side and quiet on the other, as where one object hides another.
    pub fn is_edge(&self, covariance: &Matrix) -> bool {
        let expected = |form: &Matrix| dot(form.data(), covariance.data());
        let [right, below] = self.moments.each_ref().map(expected);
        right.hypot(below) > LEAST_OFFSET * (expected(&self.products[0]) + expected(&self.products[1]))
    }

    pub fn orientation(&self, covariance: &Matrix) -> Orientation {
        let [horizontal, vertical, both] =
            self.products.each_ref().map(|form| dot(form.data(), covariance.data()));
        // These point along twice the angle of the stripes, which is the same for opposite directions.
        let (cosine, sine) = (vertical - horizontal, 2.0 * both);
        if cosine.hypot(sine) <= LEAST_COHERENCE * (horizontal + vertical) {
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
        let stripes = |horizontal: f32, vertical: f32| {
            let wave = Matrix::from_fn(1, 64, |_, i| {
                (horizontal * (i % 8) as f32 + vertical * (i / 8) as f32).sin()
            });
            tensor.orientation(&crate::patches::covariance(&basis.project(&wave)))
        };
        assert_eq!(stripes(0.0, 1.0), Orientation::Horizontal);
        assert_eq!(stripes(1.0, 1.0), Orientation::Rising);
        assert_eq!(stripes(1.0, 0.0), Orientation::Vertical);
        assert_eq!(stripes(1.0, -1.0), Orientation::Falling);
        assert_eq!(tensor.orientation(&Matrix::identity(63)), Orientation::None);
    }

    #[test]
    fn noise_on_one_side_is_an_edge() {
        let basis = Basis::new(8);
        let noise_in = |columns: std::ops::Range<usize>| {
            let pixels = Matrix::from_fn(64, 64, |i, j| f32::from(i == j && columns.contains(&(i % 8))));
            StructureTensor::new(&basis).is_edge(&basis.project_covariance(&pixels))
        };
        assert_eq!([0..4, 5..8, 0..8, 3..5].map(noise_in), [true, true, false, false]);
    }
}
