//! The Laplace approximation to the posterior over positions: its peak, and its curvature there.
//!
//! Both depend on the stimulus alone, so samplers that use them stay exact. They give HMC its mass matrix, and they
//! make a Student t proposal, which serves to jump to a new stimulus and to estimate the likelihood.

use std::f64::consts::PI;

use rand::RngExt;
use rand_distr::ChiSquared;

use super::diagonal::Diagonal;
use super::model::gaussian;
use super::posterior::{Point, Posterior};
use crate::linalg::{Cholesky, Matrix, add_scaled, dot, log_mean_exp};
use crate::random::Generator;

/// The proposal's degrees of freedom. Its tails outweigh the posterior's, so no position traps a chain.
const FREEDOM: f64 = 10.0;
/// Proposals in one jump.
const JUMP_TRIES: usize = 4;
/// The search stops when a Newton step promises fewer nats than this.
const CLOSE_ENOUGH: f32 = 0.5;
const MOST_NEWTON_STEPS: usize = 40;
/// A Newton step is shortened until no log variable moves further than the first of these. If that does not raise the
/// density, it is shortened again in the ratios of the others.
const STEP_LENGTHS: [f32; 3] = [2.0, 0.6, 0.15];
/// The steps of the diagonal model that find the starting point.
const DIAGONAL_STEPS: usize = 20;

#[derive(Clone, Debug)]
pub(super) struct Laplace {
    centre: Vec<f32>,
    pub curvature: Cholesky,
}

impl Laplace {
    /// Newton's method from the diagonal model's peak. The model has no thin components.
    pub fn fit(posterior: &Posterior) -> Self {
        let mut point = posterior.at(start(posterior));
        let mut steps_left = MOST_NEWTON_STEPS;
        loop {
            let slopes = point.slopes();
            let gradient = point.gradient(&slopes);
            let curvature = curvature(&point, &slopes);
            let mut step = gradient.clone();
            curvature.solve(&mut step);
            let moved = |fraction: f32| {
                let mut position = point.position.clone();
                add_scaled(&mut position, fraction, &step);
                position
            };
            if 0.5 * dot(&step, &gradient) < CLOSE_ENOUGH {
                return Self { centre: moved(1.0), curvature };
            }
            let longest = step.iter().fold(STEP_LENGTHS[0], |longest: f32, entry| longest.max(entry.abs()));
            let mut tries = STEP_LENGTHS.into_iter().map(|length| posterior.at(moved(length / longest)));
            match tries.find(|next| next.log_density > point.log_density) {
                Some(next) if steps_left > 0 => (point, steps_left) = (next, steps_left - 1),
                _ => return Self { centre: point.position, curvature },
            }
        }
    }

    fn propose<'a>(&self, posterior: &'a Posterior, generator: &mut Generator) -> Point<'a> {
        let mut offset = posterior.free_part(gaussian(&self.curvature, generator));
        self.curvature.solve(&mut offset);
        let spread = FREEDOM / generator.sample(ChiSquared::new(FREEDOM).expect("it is positive"));
        let mut position = self.centre.clone();
        add_scaled(&mut position, spread.sqrt() as f32, &offset);
        posterior.at(position)
    }

    /// The log of the posterior's density over the proposal's, both without their normalisers.
    fn log_weight(&self, point: &Point) -> f64 {
        let mut scaled = vec![0.0; self.centre.len()];
        for (index, (position, centre)) in point.position.iter().zip(&self.centre).enumerate() {
            add_scaled(&mut scaled[..=index], position - centre, self.curvature.row(index));
        }
        let distance = f64::from(dot(&scaled, &scaled));
        let free = scaled.len() - point.posterior.clamps.iter().flatten().count();
        point.log_density + 0.5 * (FREEDOM + free as f64) * (distance / FREEDOM).ln_1p()
    }

    /// Metropolis-Hastings with independent proposals, which leaves the posterior unchanged.
    pub fn jump<'a>(&self, mut point: Point<'a>, generator: &mut Generator) -> Point<'a> {
        for _ in 0..JUMP_TRIES {
            let proposal = self.propose(point.posterior, generator);
            let (new, old) = (self.log_weight(&proposal), self.log_weight(&point));
            // A position left by another stimulus may have no density at all under this one.
            if generator.random::<f64>().ln() < new - old || old.is_nan() {
                point = proposal;
            }
        }
        point
    }

    /// Nearly a draw from the posterior: a jump from a draw of the proposal.
    pub fn sample<'a>(&self, posterior: &'a Posterior, generator: &mut Generator) -> Point<'a> {
        self.jump(self.propose(posterior, generator), generator)
    }

    /// `log p(y)`, by importance sampling from the proposal.
    pub fn log_evidence(&self, posterior: &Posterior, draws: usize, generator: &mut Generator) -> f64 {
        let weights: Vec<f64> =
            (0..draws).map(|_| self.log_weight(&self.propose(posterior, generator))).collect();
        // The weights leave out the normalisers of the proposal and of the priors.
        let size = self.centre.len() as f64;
        let proposal = libm::lgamma(FREEDOM / 2.0) - libm::lgamma((FREEDOM + size) / 2.0)
            + 0.5 * (size * (FREEDOM * PI).ln() - self.curvature.log_determinant());
        let priors: f64 = posterior.model().priors().map(|prior| prior.log_normaliser()).sum();
        log_mean_exp(&weights) + proposal - priors
    }
}

/// The diagonal model's weights `h`, split into `z² g` in the way that is most probable under the priors.
fn start(posterior: &Posterior) -> Vec<f32> {
    let model = posterior.model();
    let responses = &posterior.evidence.responses;
    let diagonal = Diagonal::of(&posterior.evidence);
    let mut weights = diagonal.even_weights(responses);
    (0..DIAGONAL_STEPS).for_each(|_| diagonal.improve_weights(responses, &mut weights));
    let g = model.strength;
    let z = model.contrast;
    let total = weights.iter().sum::<f32>();
    let shapes = z.shape - 2.0 * g.shape * weights.len() as f32;
    // Bisection finds where the log prior's derivative with respect to `log z` is zero, with each `h_k` held.
    let slope = |log_z: f32| shapes - log_z.exp() / z.scale + 2.0 * total * (-2.0 * log_z).exp() / g.scale;
    let log_z =
        (0..16).fold(0.0, |log_z, halvings| log_z + slope(log_z).signum() * 0.5_f32.powi(halvings - 3));
    let log_g = |(weight, clamp): (&f32, &Option<f32>)| clamp.map_or(weight.ln() - 2.0 * log_z, f32::ln);
    weights.iter().zip(&posterior.clamps).map(log_g).chain([log_z]).collect()
}

/// A positive definite approximation to the negative Hessian, which needs no product of matrices.
///
/// With respect to `log h`, it is the average information `½ h_k h_l aᵀ C_k S⁻¹ C_l a` of Gilmour, Thompson and Cullis.
/// That is zero for a blank stimulus, so the size of each negative slope is added to the diagonal.
/// A clamped strength is coupled to nothing, so no step along the others moves it.
fn curvature(point: &Point, slopes: &[f32]) -> Cholesky {
    let posterior = point.posterior;
    let count = slopes.len();
    let model = posterior.model();
    // Row `k` is `h_k C_k a`, whitened by the factor of `S`.
    let rows = posterior.evidence.broad().into_iter().zip(&point.weights).map(|(covariance, weight)| {
        let mut row = covariance.times(&point.solved);
        row.iter_mut().for_each(|entry| *entry *= weight);
        point.factor.whiten(&mut row);
        row
    });
    let rows = Matrix::stack(model.cell_count(), rows);
    let information = Matrix::from_fn(count, count, |k, l| {
        0.5 * dot(rows.row(k), rows.row(l)) + if k == l { (-slopes[k]).max(0.0) } else { 0.0 }
    });
    let moves = |k: usize, j: usize| f32::from(k == j && posterior.clamps[k].is_none());
    let jacobian = Matrix::from_fn(count, count + 1, |k, j| if j == count { 2.0 } else { moves(k, j) });
    let mut curvature = jacobian.transposed().times(&information.times(&jacobian));
    for (index, (prior, log)) in model.priors().zip(&point.position).enumerate() {
        curvature[(index, index)] += log.exp() / prior.scale;
    }
    Cholesky::new(&curvature)
}
