//! The Gaussian mixture against its formulas in `f64`, and EM against a known mixture.

use std::f64::consts::TAU;

use nalgebra::{DMatrix, DVector};
use patchprior::Matrix;
use patchprior::priors::{MiniBatchEm, Mixture, REGULARISER, WienerFilter};
use patchprior::random::{Generator, normal_matrix, seeded};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::mean;

fn covariance(size: usize, variance: f32, generator: &mut Generator) -> Matrix {
    let root = normal_matrix(size, 2 * size + 4, generator).to_f64();
    Matrix::from_f64(&(&root * root.transpose() * f64::from(variance) / root.ncols() as f64))
}

fn log_normal(x: &DVector<f64>, covariance: &DMatrix<f64>) -> f64 {
    let factor = covariance.clone().cholesky().unwrap();
    -0.5 * (x.len() as f64 * TAU.ln() + factor.ln_determinant() + x.dot(&factor.solve(x)))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn the_pruned_search_and_the_filter_match_the_formulas(size in 1..40_usize, count in 1..300_usize, seed: u64) {
        let generator = &mut seeded(seed);
        let variances = [1e-4, 1e-3, 1.2e-3, 0.03, 0.03, 1.0];
        let covariances = variances.map(|variance| covariance(size, variance, generator));
        let weights = [0.3, 0.1, 0.2, 0.05, 0.15, 0.2];
        let mixture = Mixture::new(&weights, |k| covariances[k].clone());
        let noise = covariance(size, 1e-3, generator);
        let filter = WienerFilter::new(&mixture, noise.clone());
        let patches = filter.noisy().sample(count, generator);
        let posteriors = filter.noisy().posteriors(&patches);
        let denoised = filter.denoise(&patches);

        let noisy = covariances.each_ref().map(|covariance| covariance.to_f64() + noise.to_f64());
        for (row, posterior) in posteriors.iter().enumerate() {
            let y = DVector::from_iterator(size, patches.row(row).iter().map(|&value| f64::from(value)));
            let joint: Vec<_> = (0..6).map(|k| f64::from(weights[k]) * log_normal(&y, &noisy[k]).exp()).collect();
            let density: f64 = joint.iter().sum();
            prop_assert!((posterior.log_density - density.ln()).abs() < 1e-3);
            for &(k, responsibility) in &posterior.responsibilities {
                prop_assert!((f64::from(responsibility) - joint[k] / density).abs() < 1e-3);
            }
            let best = posterior.most_probable();
            prop_assert!(joint.iter().all(|&other| other < 1.001 * joint[best]));
            let expected = covariances[best].to_f64() * noisy[best].clone().cholesky().unwrap().solve(&y);
            prop_assert!(expected.iter().zip(denoised.row(row)).all(|(a, &b)| (a - f64::from(b)).abs() < 1e-4));
        }
    }
}

#[test]
fn em_recovers_a_known_mixture() {
    let generator = &mut seeded(1);
    let covariances = [0.01, 0.1, 0.2].map(|variance| covariance(10, variance, generator));
    let truth = Mixture::new(&[0.5, 0.3, 0.2], |k| covariances[k].clone());
    let mut em = MiniBatchEm::new(&truth.sample(2000, generator), 3, REGULARISER);
    for _ in 0..60 {
        em.step(&truth.sample(2000, generator));
    }
    let learned = em.mixture().clone().sorted_by_weight();
    for (k, covariance) in covariances.iter().enumerate() {
        assert!((learned.weights()[k] - truth.weights()[k]).abs() < 0.02);
        assert!(learned.covariance(k).minus(covariance).to_f64().norm() < 0.08 * covariance.to_f64().norm());
    }
    let test = truth.sample(5000, generator);
    let divergence =
        mean(truth.log_density(&test).iter().zip(learned.log_density(&test)).map(|(a, b)| a - b));
    assert!(divergence.mean.abs() < 0.02);
}

#[test]
fn em_survives_blank_and_repeated_patches() {
    for value in [0.0, 0.5] {
        let batch = Matrix::from_fn(50, 15, |_, _| value);
        let mut em = MiniBatchEm::new(&batch, 4, REGULARISER);
        assert!((0..20).all(|_| em.step(&batch).is_finite()));
    }
}
