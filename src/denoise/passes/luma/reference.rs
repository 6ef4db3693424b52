//! The pass in plain double precision: every component of the mixture, with no shortlist and no integers.

use nalgebra::{DMatrix, DVector};

use super::*;
use crate::denoise::dct::SIZE;
use crate::denoise::noise::spectrum::share_with_mean;
use crate::denoise::passes::testing::*;
use crate::picture::plane::Plane;

struct Component {
    weight: f64,
    eigenvalues: DVector<f64>,
    /// One in each row.
    eigenvectors: DMatrix<f64>,
}

/// Each family's four mirror images. Mirroring negates the coefficients that are odd in that direction.
fn components(mixture: &LumaMixture) -> Vec<Component> {
    let mirrored = |family: &Family, [down, across]: [usize; 2]| {
        let sign = |at: usize| {
            if (down * dct::frequency(at).0 + across * dct::frequency(at).1) % 2 == 1 { -1.0 } else { 1.0 }
        };
        Component {
            weight: f64::from(family.weight),
            eigenvalues: vector(&family.eigenvalues).remove_row(SIZE - 1),
            eigenvectors: DMatrix::from_fn(SIZE - 1, SIZE, |rank, at| {
                sign(at) * f64::from(family.eigenvectors[(rank, at)])
            }),
        }
    };
    mixture
        .families
        .iter()
        .flat_map(|family| [[0, 0], [0, 1], [1, 0], [1, 1]].map(|way| mirrored(family, way)))
        .collect()
}

fn filter(mixture: &LumaMixture, lattice: Lattice, input: Input) -> Plane {
    let components = components(mixture);
    overlapped(&input.noisy.luma, lattice, 0, |x, y| {
        let ((patch, _), bands) = (patch(&input.noisy.luma, x, y), input.noise(LUMA, x, y));
        let mut costs = Vec::new();
        let mut answers = Vec::new();
        for Component { weight, eigenvalues, eigenvectors } in &components {
            let coordinates = eigenvectors * &patch;
            let noise = eigenvectors.map(|entry| entry * entry) * variances(bands);
            let total = eigenvalues + &noise;
            let noise_share = noise.component_div(&total);
            costs.push(
                coordinates.dot(&coordinates.component_div(&total)) + total.map(f64::ln).sum()
                    - 2.0 * weight.ln(),
            );
            answers.push((
                eigenvectors.tr_mul(&coordinates.component_mul(&noise_share)),
                noise_share.dot(eigenvalues),
            ));
        }
        let shares = responsibilities(&costs).into_iter().zip(answers);
        let (noise, variance) = shares
            .fold((DVector::zeros(SIZE), 0.0), |sums, (share, (noise, variance))| {
                (sums.0 + share * noise, sums.1 + share * variance)
            });
        vec![Found { x, y, noise, weight: f64::from(share_with_mean(variance as f32, bands)).sqrt().recip() }]
    })
}

#[test]
fn the_pass_matches_the_exact_posterior_mean() {
    let prior = prior();
    let case = Case::new(24);
    let lattice = Lattice { period: 13, shift: 5 };
    let expected = filter(&prior.luma, lattice, case.input());
    assert!(difference(&expected, &case.noisy.luma) > 0.7);
    for (shortlist, tolerance) in [(128, 0.04), (3, 0.15)] {
        let result = case.result_of(Luma { mixture: &prior.luma, lattice, shortlist });
        let difference = difference(&expected, &result.luma);
        assert!(difference < tolerance, "{difference} with a shortlist of {shortlist}");
    }
}
