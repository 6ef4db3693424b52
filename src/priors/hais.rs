//! Hamiltonian annealed importance sampling (Sohl-Dickstein and Culpepper, 2011).
//!
//! It estimates `∫ exp(-E(x)) dx` by moving particles from a unit Gaussian to `exp(-E)` through the
//! energies `(1 - β) |x|²/2 + β E(x)`. Each row of a matrix is one particle, so that an energy is a few
//! matrix products for all of them.

use std::f64::consts::TAU;

use rand::RngExt;

use crate::linalg::{Matrix, dot, log_mean_exp};
use crate::parallel;
use crate::random::{self, Generator};

/// The leapfrog step. Callers scale their variables so that the target is close to a unit Gaussian.
pub(super) const STEP: f32 = 0.2;

/// The number of particles that are moved as one matrix.
const CHUNK: usize = 32;

/// The effort spent on a likelihood that has no closed form. More steps or particles reduce the estimate's downward bias.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Annealing {
    /// The number of intermediate distributions.
    pub steps: usize,
    /// The number of particles for each patch.
    pub particles: usize,
    /// Fixes the particles' random draws.
    pub seed: u64,
}

impl Default for Annealing {
    fn default() -> Self {
        Self { steps: 1000, particles: 4, seed: 0 }
    }
}

/// An energy and its gradient, at each row of some positions.
pub(super) struct Energy {
    pub values: Vec<f64>,
    pub gradients: Matrix,
}

impl Energy {
    /// Takes the value and the gradient of one row from `other`.
    pub fn copy_row(&mut self, other: &Self, row: usize) {
        self.values[row] = other.values[row];
        self.gradients.row_mut(row).copy_from_slice(other.gradients.row(row));
    }
}

/// Particles under Hamiltonian dynamics, which keep most of their momentum from step to step.
pub(super) struct Particles<E> {
    energy: E,
    pub positions: Matrix,
    momenta: Matrix,
    current: Energy,
    step: f32,
}

fn half_square(vector: &[f32]) -> f64 {
    0.5 * f64::from(dot(vector, vector))
}

impl<E: Fn(&Matrix) -> Energy> Particles<E> {
    pub fn new(positions: Matrix, energy: E, generator: &mut Generator) -> Self {
        let momenta = random::normal_matrix(positions.rows(), positions.columns(), generator);
        Self { current: energy(&positions), energy, positions, momenta, step: STEP }
    }

    /// One leapfrog step and Metropolis test, which leave the distribution at `beta` unchanged.
    pub fn step(&mut self, beta: f32, generator: &mut Generator) {
        let step = self.step;
        // Partial momentum refreshment: half of the momentum's variance is redrawn in each unit of time.
        let kept = 0.5_f32.powf(step);
        let (old, new) = (kept.sqrt(), (1.0 - kept).sqrt());
        self.momenta.data_mut().iter_mut().for_each(|v| *v = old * *v + new * random::normal(generator));

        let kick = |momenta: &mut Matrix, positions: &Matrix, energy: &Energy| {
            let state = positions.data().iter().zip(energy.gradients.data());
            for (v, (x, gradient)) in momenta.data_mut().iter_mut().zip(state) {
                *v -= 0.5 * step * ((1.0 - beta) * x + beta * gradient);
            }
        };
        let mut momenta = self.momenta.clone();
        kick(&mut momenta, &self.positions, &self.current);
        let positions = self.positions.zip_map(&momenta, |x, v| x + step * v);
        let proposed = (self.energy)(&positions);
        kick(&mut momenta, &positions, &proposed);

        let beta = f64::from(beta);
        for row in 0..positions.rows() {
            let hamiltonian = |positions: &Matrix, momenta: &Matrix, energy: &Energy| {
                (1.0 - beta) * half_square(positions.row(row))
                    + beta * energy.values[row]
                    + half_square(momenta.row(row))
            };
            let energy_drop = hamiltonian(&self.positions, &self.momenta, &self.current)
                - hamiltonian(&positions, &momenta, &proposed);
            if generator.random::<f64>() < energy_drop.exp() {
                self.positions.row_mut(row).copy_from_slice(positions.row(row));
                self.momenta.row_mut(row).copy_from_slice(momenta.row(row));
                self.current.copy_row(&proposed, row);
            } else {
                self.momenta.row_mut(row).iter_mut().for_each(|v| *v = -*v);
            }
        }
    }
}

/// `log ∫ exp(-E_i(x)) dx` for `count` energies over `dimension` variables.
///
/// `energies(&[i, j, ...])` gives the function that applies `E_i` to a first row, `E_j` to a second, and so on.
pub(super) fn log_integrals<E: Fn(&Matrix) -> Energy>(
    count: usize,
    dimension: usize,
    annealing: Annealing,
    energies: impl Fn(&[usize]) -> E + Send + Sync,
) -> Vec<f64> {
    corrected_log_integrals(count, dimension, annealing, STEP, energies, |_, _, energy| energy)
}

/// [`log_integrals`] with a chosen leapfrog step, where the energies only approximate those to be integrated.
///
/// `exact(i, x, approximation)` is the true `E_i(x)`. It corrects the importance weight of each particle at the end.
pub(super) fn corrected_log_integrals<E: Fn(&Matrix) -> Energy>(
    count: usize,
    dimension: usize,
    annealing: Annealing,
    leapfrog_step: f32,
    energies: impl Fn(&[usize]) -> E + Send + Sync,
    exact: impl Fn(usize, &[f32], f64) -> f64 + Send + Sync,
) -> Vec<f64> {
    let steps = annealing.steps.max(1);
    let per_energy = annealing.particles.max(1);
    let log_weights = parallel::map_chunks(count * per_energy, CHUNK, |range| {
        let generator = &mut random::stream(annealing.seed, range.start as u64);
        let energy_indices: Vec<_> = range.map(|particle| particle / per_energy).collect();
        let positions = random::normal_matrix(energy_indices.len(), dimension, generator);
        let mut particles = Particles::new(positions, energies(&energy_indices), generator);
        particles.step = leapfrog_step;
        let mut log_weights = vec![0.5 * dimension as f64 * TAU.ln(); energy_indices.len()];
        for step in 1..=steps {
            for (row, log_weight) in log_weights.iter_mut().enumerate() {
                *log_weight += (half_square(particles.positions.row(row)) - particles.current.values[row])
                    / steps as f64;
            }
            particles.step(step as f32 / steps as f32, generator);
        }
        for (row, log_weight) in log_weights.iter_mut().enumerate() {
            let energy = particles.current.values[row];
            *log_weight += energy - exact(energy_indices[row], particles.positions.row(row), energy);
        }
        log_weights
    });
    log_weights.concat().chunks(per_energy).map(log_mean_exp).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_integrates_shifted_gaussians() {
        let (precisions, dimension) = ([0.5_f32, 4.0], 5);
        let energies = |energy_indices: &[usize]| {
            let energy_indices = energy_indices.to_vec();
            move |positions: &Matrix| {
                let offsets = positions.map(|x| x - 1.0);
                let precision = |row: usize| precisions[energy_indices[row]];
                let value = |row| f64::from(precision(row)) * half_square(offsets.row(row));
                let gradients = Matrix::from_fn(energy_indices.len(), dimension, |row, i| {
                    precision(row) * offsets[(row, i)]
                });
                Energy { values: (0..energy_indices.len()).map(value).collect(), gradients }
            }
        };
        let estimates =
            log_integrals(2, dimension, Annealing { steps: 2000, particles: 50, seed: 1 }, energies);
        for (estimate, precision) in estimates.into_iter().zip(precisions) {
            assert!((estimate - 2.5 * (TAU / f64::from(precision)).ln()).abs() < 0.1, "{estimate}");
        }
    }
}
