//! Moving `g` and `z` with the cells integrated out, in a model with thin components.
//!
//! A strength that is nearly off has a log density far too skewed for HMC, so each is drawn by slice sampling.

use super::gibbs::weight_density;
use super::slice;
use super::thin_strengths::ThinConditional;
use crate::csm::Gamma;
use crate::csm::evidence::signal_energy;
use crate::csm::model::{WEAKEST, mix_onto};
use crate::csm::posterior::{Point, Posterior};
use crate::linalg::Symmetric;
use crate::random::Generator;

/// The slice sampler's first brackets, in log units. A wide one lets a broad component switch off within a few sweeps.
const STRENGTH_BRACKET: f64 = 5.0;
const CONTRAST_BRACKET: f64 = 1.5;
/// The slice draws in one [`rescale`](Scales::rescale). They are cheap, since they need no likelihood.
const RESCALING_DRAWS: usize = 8;

/// The strengths and the contrast.
#[derive(Clone, Debug)]
pub(in crate::csm) struct Scales {
    pub g: Vec<f32>,
    pub z: f32,
}

impl Scales {
    /// Takes `sweeps` sweeps from the prior's mean strengths, at the contrast that suits the responses' energy.
    pub fn first(posterior: &Posterior, sweeps: usize, generator: &mut Generator) -> Self {
        let mut g: Vec<f32> = posterior.model().strength_priors().map(Gamma::mean).collect();
        posterior.apply_clamps(&mut g);
        let evidence = &posterior.evidence;
        let noise = evidence.noise.trace();
        let signal = signal_energy(&evidence.responses, noise);
        let expected = evidence.covariance(&g).trace() - noise;
        let mut scales = Self { g, z: (signal / expected.max(1.0)).sqrt() };
        (0..sweeps).for_each(|_| scales.sweep(posterior, 1.0, generator));
        scales
    }

    pub fn point<'a>(&self, posterior: &'a Posterior) -> Point<'a> {
        posterior.at_scales(&self.g, self.z)
    }

    /// Draws each strength and then the contrast. The target is the prior times the likelihood raised to `power`.
    pub fn sweep(&mut self, posterior: &Posterior, power: f64, generator: &mut Generator) {
        let model = posterior.model();
        let evidence = &posterior.evidence;
        let responses = &evidence.responses;
        let broad = evidence.broad();
        let count = broad.len();
        let gain = self.z * self.z;
        let mut thin_part = Symmetric::zeros(responses.len());
        if let Some(thin) = evidence.thin() {
            let weights: Vec<f32> = self.g.iter().map(|g| gain * g).collect();
            let precision = evidence.covariance(&weights).cholesky().inverse();
            let conditional = ThinConditional { thin, vector: responses, precision, gain, power };
            conditional.draw(&mut self.g[count..], &posterior.clamps[count..], generator);
            thin_part = thin.mix(&self.g[count..]);
        }
        for k in (0..count).filter(|&k| posterior.clamps[k].is_none()) {
            let mut others = self.g[..count].to_vec();
            others[k] = 0.0;
            let mut rest = evidence.noise.clone();
            rest.add_scaled(gain, &mix_onto(thin_part.clone(), &others, &broad, None));
            let likelihood = weight_density(rest, broad[k], responses);
            let density = |log_g: f64| {
                model.strength.log_density_of_log(log_g) + power * likelihood(gain * log_g.exp() as f32)
            };
            self.g[k] = slice::draw_positive(density, self.g[k], STRENGTH_BRACKET, generator);
        }
        let signal = mix_onto(thin_part, &self.g[..count], &broad, None);
        let likelihood = weight_density(evidence.noise.clone(), &signal, responses);
        let density = |log_z: f64| {
            model.contrast.log_density_of_log(log_z) + power * likelihood((2.0 * log_z).exp() as f32)
        };
        self.z = slice::draw_positive(density, self.z, CONTRAST_BRACKET, generator);
        if posterior.clamps.iter().all(Option::is_none) {
            self.rescale(posterior, generator);
        }
    }

    /// Moves `z` and every `g_k` together so that each `z² g_k`, and with them the likelihood, stays the same.
    fn rescale(&mut self, posterior: &Posterior, generator: &mut Generator) {
        let model = posterior.model();
        let log_z = f64::from(self.z).ln();
        let (mut shapes, mut cost) = (0.0, 0.0);
        for (prior, &g) in model.strength_priors().zip(&self.g) {
            shapes += f64::from(prior.shape);
            cost += f64::from(g / prior.scale);
        }
        let density = |shift: f64| {
            model.contrast.log_density_of_log(log_z + shift)
                - 2.0 * shapes * shift
                - cost * (-2.0 * shift).exp()
        };
        let shift =
            (0..RESCALING_DRAWS).fold(0.0, |from, _| slice::draw(density, from, CONTRAST_BRACKET, generator));
        self.z *= shift.exp() as f32;
        self.g.iter_mut().for_each(|g| *g = (*g * (-2.0 * shift).exp() as f32).max(WEAKEST));
    }
}
