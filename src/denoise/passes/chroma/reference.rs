//! The pass in plain double precision: each component's whole covariance is built and factorised.

use nalgebra::{DMatrix, DVector};

use super::filter::OTHER_PLANE_WEIGHT;
use super::*;
use crate::denoise::dct::SIZE;
use crate::denoise::noise::spectrum::share_with_mean;
use crate::denoise::passes::testing::*;
use crate::picture::plane::Plane;

/// A component's cost for a patch, the noise that it finds, and its posterior variance given the slope.
fn posterior(
    component: &Component,
    patch: &DVector<f64>,
    luma: &DVector<f64>,
    shading: f32,
    noise: &DVector<f64>,
) -> (f64, DVector<f64>, f64) {
    let signal = vector(&component.variances);
    let covariance = DMatrix::from_diagonal(&(&signal + noise))
        + luma * luma.transpose() * f64::from(component.slope_variance);
    let factor = covariance.cholesky().unwrap();
    let residual = patch - luma * f64::from(component.shading * shading);
    let solved = factor.solve(&residual);
    let cost = residual.dot(&solved) + factor.ln_determinant() - 2.0 * f64::from(component.weight).ln();
    (cost, solved.component_mul(noise), noise.component_div(&(&signal + noise)).dot(&signal))
}

fn filter(components: &[Component], lattice: Lattice, input: Input, luma: &Plane, plane: usize) -> Plane {
    let planes = input.noisy.chroma.as_ref().unwrap();
    overlapped(&planes[plane], lattice, 0, |x, y| {
        let ((luma, brightness), bands) = (patch(luma, x, y), input.noise(CHROMA, x, y));
        let posteriors = planes.each_ref().map(|plane| {
            let (patch, mean) = patch(plane, x, y);
            let each =
                |component| posterior(component, &patch, &luma, shading(mean, brightness), &variances(bands));
            components.iter().map(each).collect::<Vec<_>>()
        });
        let means = [0, 1].map(|own| {
            let pairs = posteriors[own].iter().zip(&posteriors[1 - own]);
            let costs: Vec<f64> =
                pairs.map(|(own, other)| own.0 + f64::from(OTHER_PLANE_WEIGHT) * (other.0 - own.0)).collect();
            let shares = responsibilities(&costs).into_iter().zip(&posteriors[own]);
            shares.fold((DVector::zeros(SIZE), 0.0), |sums, (share, (_, noise, variance))| {
                (sums.0 + share * noise, sums.1 + share * variance)
            })
        });
        let variance: f32 = means.iter().map(|mean| share_with_mean(mean.1 as f32, bands)).sum();
        vec![Found { x, y, noise: means[plane].0.clone(), weight: f64::from(variance).sqrt().recip() }]
    })
}

#[test]
fn the_pass_matches_the_exact_posterior_mean() {
    let prior = prior();
    let case = Case::new(24);
    let lattice = Lattice { period: 17, shift: 4 };
    let result = case.result_of(Chroma { components: &prior.chroma, lattice }).chroma.unwrap();
    for (plane, result) in result.iter().enumerate() {
        let expected = filter(&prior.chroma, lattice, case.input(), &case.estimate.luma, plane);
        assert!(difference(&expected, &case.noisy.chroma.as_ref().unwrap()[plane]) > 0.7);
        assert!(difference(&expected, result) < 0.04, "{}", difference(&expected, result));
    }
}
