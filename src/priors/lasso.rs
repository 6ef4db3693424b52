//! MAP denoising under a sparse code, in the paper's two ways (sections 1.4 and 1.5).
//!
//! In whitened space a noisy patch is `y = a Φ + e`, with Laplace `a`. The Gaussian `e` is the pixel
//! noise plus any noise of the model's own, and has a diagonal covariance `C`. Both solvers minimise
//! `½ (y - a Φ) C⁻¹ (y - a Φ)ᵀ + √2 |a|₁`, and subtract the pixel noise's share of the residual.

use std::f32::consts::SQRT_2;

use super::dictionary::Dictionary;
use super::laplace;
use crate::linalg::{Cholesky, Eigen, Matrix};
use crate::parallel;

/// The penalty `ρ` of the alternating direction method of multipliers.
const PENALTY: f32 = 2.0;
const LASSO_STEPS: usize = 150;
const ASCENT_STEPS: usize = 600;
/// The width over which gradient ascent rounds the corner of the Laplace prior.
const ASCENT_ROUNDING: f32 = 0.01;
/// The patches in one parallel job.
const CHUNK: usize = 64;

/// The lasso problem for one dictionary and one noise level.
pub struct Lasso {
    dictionary: Dictionary,
    /// The diagonal of the pixel noise's part of `C`.
    pixel_noise: Vec<f32>,
    /// The diagonal of `C`.
    noise: Vec<f32>,
    /// `(Φᵀ Φ + ρ C)⁻¹`.
    inverse: Matrix,
}

impl Lasso {
    pub fn new(dictionary: &Dictionary, model_noise: f32, sigma: f32) -> Self {
        let pixel_noise = dictionary.whitened_noise(sigma);
        let noise: Vec<_> = pixel_noise.iter().map(|pixel| pixel + model_noise * model_noise).collect();
        let mut system = dictionary.atoms.transposed().times(&dictionary.atoms);
        noise.iter().enumerate().for_each(|(axis, noise)| system[(axis, axis)] += PENALTY * noise);
        Self { dictionary: dictionary.clone(), pixel_noise, noise, inverse: Cholesky::new(&system).inverse() }
    }

    /// Solves the lasso by ADMM, which is as quick for faint noise as for strong.
    pub fn denoise(&self, noisy: &Matrix) -> Matrix {
        let atoms = &self.dictionary.atoms;
        let gain = self.inverse.times(atoms.transposed());
        self.subtract_noise(noisy, |y| {
            // In ADMM's scaled form, `target` is the thresholded code minus the dual variable.
            let mut target = Matrix::zeros(y.rows(), atoms.rows());
            let mut dual = target.clone();
            for _ in 0..LASSO_STEPS {
                let correction = y.minus(&target.times(atoms)).times(&gain);
                let entries = target.data_mut().iter_mut().zip(dual.data_mut()).zip(correction.data());
                for ((target, dual), correction) in entries {
                    // Soft thresholding keeps what lies beyond the threshold, and the dual keeps the rest.
                    let unshrunk = *target + correction + *dual;
                    *dual = unshrunk.clamp(-SQRT_2 / PENALTY, SQRT_2 / PENALTY);
                    *target = unshrunk - 2.0 * *dual;
                }
            }
            y.minus(&target.times(atoms)).times(&self.inverse).map(|entry| PENALTY * entry)
        })
    }

    /// Climbs the posterior by Nesterov's accelerated gradient steps.
    pub fn denoise_by_gradient_ascent(&self, noisy: &Matrix) -> Matrix {
        let atoms = &self.dictionary.atoms;
        let precisions: Vec<_> = self.noise.iter().map(|noise| noise.max(1e-6).recip()).collect();
        let roots: Vec<_> = precisions.iter().map(|precision| precision.sqrt()).collect();
        let weighted = atoms.clone().scale_columns(&roots);
        // The step size is the reciprocal of this bound on the energy's curvature.
        let curvature =
            Eigen::new(&weighted.transposed().times(&weighted)).values[0] + SQRT_2 / ASCENT_ROUNDING;
        let transposed = atoms.transposed().to_matrix();
        self.subtract_noise(noisy, |y| {
            let weighted_residual = |code: &Matrix| y.minus(&code.times(atoms)).scale_columns(&precisions);
            let mut code = Matrix::zeros(y.rows(), atoms.rows());
            let mut lookahead = code.clone();
            for step in 0..ASCENT_STEPS {
                let climb =
                    |a, gradient| a + (gradient - laplace::rounded_slope(a, ASCENT_ROUNDING)) / curvature;
                let next = lookahead.zip_map(&weighted_residual(&lookahead).times(&transposed), climb);
                let momentum = step as f32 / (step + 3) as f32;
                lookahead = next.zip_map(&code, |next, last| next + momentum * (next - last));
                code = next;
            }
            weighted_residual(&code)
        })
    }

    /// `solve` maps whitened patches to their weighted residuals at the optimum, `(y - a Φ) C⁻¹`.
    fn subtract_noise(&self, noisy: &Matrix, solve: impl Fn(&Matrix) -> Matrix + Send + Sync) -> Matrix {
        let whitening = &self.dictionary.whitening;
        let whitened = whitening.whiten(noisy);
        let residuals = parallel::map_chunks(noisy.rows(), CHUNK, |rows| solve(&whitened.select(rows)));
        let noise = Matrix::stack(noisy.columns(), residuals).scale_columns(&self.pixel_noise);
        noisy.minus(&whitening.colour(&noise))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::patches::Whitening;
    use crate::random::{normal_matrix, seeded};

    /// Along principal axes the lasso has a closed form, and repeating every atom does not change it.
    #[test]
    fn both_solvers_soft_threshold() {
        let (variances, sigma) = ([4.0, 1.0, 0.25], 0.5);
        let whitening = Whitening { axes: Eigen { values: variances.into(), vectors: Matrix::identity(3) } };
        let noisy = normal_matrix(70, 3, &mut seeded(1));
        let expected = Matrix::from_fn(70, 3, |row, axis| {
            let threshold = SQRT_2 * sigma * sigma / variances[axis].sqrt();
            noisy[(row, axis)] - noisy[(row, axis)].clamp(-threshold, threshold)
        });
        for copies in [1, 2] {
            let atoms = Matrix::stack(3, vec![Matrix::identity(3); copies]);
            let lasso = Lasso::new(&Dictionary { whitening: whitening.clone(), atoms }, 0.0, sigma);
            assert!(lasso.denoise(&noisy).minus(&expected).to_f64().amax() < 1e-4);
            assert!(lasso.denoise_by_gradient_ascent(&noisy).minus(&expected).to_f64().amax() < 0.08);
        }
    }
}
