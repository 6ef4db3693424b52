//! Each density integrates to one, and its samples follow it.

use std::f64::consts::PI;

use patchprior::Matrix;
use patchprior::patches::Whitening;
use patchprior::priors::{Annealing, Model, Source};
use patchprior::random::seeded;

use super::{PHOTO, TINY_MODELS, mean};
use crate::dot;

/// A quadrature rule for three dimensions: even in log radius, and even over the sphere after whitening.
fn quadrature(count: usize) -> (Matrix, Vec<f64>) {
    let whitening = Whitening::fit(&Source::new(&*PHOTO, 2, 1).draw(10_000));
    let (inner, outer) = (0.003_f64.ln(), 100_f64.ln());
    let jacobian = whitening.log_determinant().exp();
    let (mut points, mut volumes) = (Vec::new(), Vec::new());
    for index in 0..count {
        let radius = (inner + (outer - inner) * (index as f64 + 0.5) / count as f64).exp();
        // Multiples of these two irrational numbers fill the square evenly.
        let [height, turn] =
            [0.754_877_666_2, 0.569_840_291].map(|step: f64| 2.0 * (step * index as f64).fract() - 1.0);
        let width = (1.0 - height * height).sqrt();
        let direction = [height, width * (PI * turn).cos(), width * (PI * turn).sin()];
        points.extend(direction.map(|x| (radius * x) as f32));
        volumes.push(4.0 * PI * radius.powi(3) * (outer - inner) / count as f64 / jacobian);
    }
    (whitening.colour(&Matrix::new(count, 3, points)), volumes)
}

/// Bounded functions of a patch, which between them see its contrast, its direction and its kurtosis.
const PROBES: [fn(&[f32]) -> f32; 7] = [
    |x| (-dot(x, x) / 1e-4).exp(),
    |x| (-dot(x, x) / 3e-3).exp(),
    |x| (-dot(x, x) / 0.1).exp(),
    |x| x[0] * x[0] / dot(x, x),
    |x| x[2] * x[2] / dot(x, x),
    |x| x[0] * x[1] / dot(x, x),
    |x| (x[0] * x[1] / dot(x, x)).powi(2) * 4.0,
];

fn check(model: &Model) {
    let (points, volumes) = quadrature(6000);
    // However short the schedule, HAIS estimates the density itself without bias.
    let log_densities = model.prior().log_density(&points, Annealing { steps: 20, particles: 1, seed: 1 });
    let masses: Vec<f64> =
        log_densities.iter().zip(volumes).map(|(log, volume)| log.exp() * volume).collect();
    let kind = model.kind();
    let total: f64 = masses.iter().sum();
    assert!((total - 1.0).abs() < if kind.is_exact() { 0.01 } else { 0.03 }, "{kind} integrates to {total}");

    let samples = model.prior().sample(10_000, &mut seeded(2));
    for (index, probe) in PROBES.iter().enumerate() {
        let integral: f64 =
            points.iter_rows().zip(&masses).map(|(x, mass)| f64::from(probe(x)) * mass / total).sum();
        let sampled = mean(samples.iter_rows().map(|x| probe(x).into())).mean;
        assert!(
            (integral - sampled).abs() < 0.015,
            "{kind}, probe {index}: {integral} but {sampled} in samples"
        );
    }
}

#[test]
fn every_density_is_normalised_and_matches_its_samples() {
    TINY_MODELS.iter().for_each(check);
}
