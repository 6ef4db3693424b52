//! A Markov chain over the hidden variables of one model.

use super::{Method, Options, Scales, Start, State, Variable, gibbs, hmc};
use crate::csm::evidence::Evidence;
use crate::csm::laplace::Laplace;
use crate::csm::posterior::{Point, Posterior};
use crate::csm::{CsmError, Model, Observation};
use crate::random::{Generator, stream};

/// After `n` steps, the next step draws from random stream `n`. A jump or a clamp draws from `n` plus one of these.
const JUMP_STREAMS: u64 = 1 << 32;
const CLAMP_STREAMS: u64 = 2 << 32;
const START_STREAM: u64 = JUMP_STREAMS - 1;

/// With thin components there is no proposal to jump by, and this many collapsed sweeps take its place.
const SETTLING_SWEEPS: usize = 6;

/// A sampler of `p(v, g, z | x)`, which takes one step at a time.
#[derive(Clone, Debug)]
pub struct Chain {
    pub(super) posterior: Posterior,
    /// A model with thin components has none.
    laplace: Option<Laplace>,
    method: Method,
    seed: u64,
    state: State,
}

impl Chain {
    /// A chain that sees every pixel, and starts from nearly a draw of the posterior.
    pub fn new(model: &Model, stimulus: &[f32], method: Method, seed: u64) -> Result<Self, CsmError> {
        Self::start(model, Observation::of(stimulus), &Options { method, seed, ..Options::default() })
    }

    /// A chain with any options, or the reason why the observation or the options are refused.
    pub fn start(model: &Model, observation: Observation, options: &Options) -> Result<Self, CsmError> {
        let Options { method, seed, start, ref clamps } = *options;
        let mut posterior = Posterior { evidence: Evidence::new(model, observation)?, clamps: Vec::new() };
        posterior.clamp(clamps)?;
        let laplace = fit(&posterior);
        let generator = &mut stream(seed, START_STREAM);
        let state = match (start, &laplace) {
            (Start::Prior, _) => {
                let mut g = model.sample_strengths(generator);
                posterior.apply_clamps(&mut g);
                State::from_prior(model, g, generator)
            }
            (Start::Posterior, Some(laplace)) => {
                state_at(&laplace.sample(&posterior, generator), 0, generator)
            }
            (Start::Posterior, None) => {
                let scales = Scales::first(&posterior, SETTLING_SWEEPS, generator);
                state_at(&scales.point(&posterior), 0, generator)
            }
        };
        let chain = Self { posterior, laplace, method, seed, state };
        chain.checked_state()?;
        Ok(chain)
    }

    /// The model that it samples.
    pub fn model(&self) -> &Model {
        self.posterior.model()
    }

    /// Where it is now.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The state, unless extreme parameters have taken it out of range. For results that leave the library.
    pub fn checked_state(&self) -> Result<&State, CsmError> {
        Some(&self.state).filter(|state| state.is_in_range()).ok_or(CsmError::Overflow)
    }

    /// [`observe`](Self::observe), with every pixel in sight.
    pub fn show(&mut self, stimulus: &[f32]) -> Result<&State, CsmError> {
        self.observe(Observation::of(stimulus))
    }

    /// Changes the stimulus, and jumps close to a draw of the new posterior, which ordinary steps may be slow to reach.
    pub fn observe(&mut self, observation: Observation) -> Result<&State, CsmError> {
        self.observe_without_jump(observation)?;
        let generator = &mut stream(self.seed, JUMP_STREAMS + u64::from(self.state.steps));
        let point = match &self.laplace {
            Some(laplace) => laplace.jump(self.point(), generator),
            None => Scales::first(&self.posterior, SETTLING_SWEEPS, generator).point(&self.posterior),
        };
        self.state = state_at(&point, self.state.steps, generator);
        self.checked_state()
    }

    /// Changes the stimulus and leaves the state as it is, so that the chain follows by its own steps.
    pub fn observe_without_jump(&mut self, observation: Observation) -> Result<&State, CsmError> {
        self.posterior.evidence = Evidence::new(self.model(), observation)?;
        self.laplace = fit(&self.posterior);
        self.checked_state()
    }

    /// Holds these components, from 0, at these strengths, and frees the others. The cells are then drawn again.
    pub fn clamp(&mut self, strengths: &[(usize, f32)]) -> Result<&State, CsmError> {
        self.posterior.clamp(strengths)?;
        self.laplace = fit(&self.posterior);
        self.posterior.apply_clamps(&mut self.state.g);
        let generator = &mut stream(self.seed, CLAMP_STREAMS + u64::from(self.state.steps));
        self.state.v = self.point().sample_cells(generator);
        self.checked_state()
    }

    /// Goes back to an earlier state. The same steps will follow it again.
    pub fn restore(&mut self, state: State) -> Result<(), CsmError> {
        let fits = state.v.len() == self.state.v.len() && state.g.len() == self.state.g.len();
        if !fits || !state.is_in_range() {
            return Err(CsmError::ForeignState);
        }
        self.state = state;
        self.posterior.apply_clamps(&mut self.state.g);
        Ok(())
    }

    /// How many steps it takes to update every variable once.
    pub fn steps_per_sweep(&self) -> usize {
        match self.method {
            Method::Gibbs if self.model().thin.is_some() => 3,
            Method::Gibbs => self.state.g.len() + 2,
            Method::Hmc => 1,
        }
    }

    /// What the latest step drew. The start drew everything.
    pub fn updated(&self) -> Variable {
        self.state.steps.checked_sub(1).map_or(Variable::All, |step| self.variable_of(step))
    }

    fn variable_of(&self, step: u32) -> Variable {
        match (self.method, step as usize % self.steps_per_sweep()) {
            (Method::Hmc, _) => Variable::All,
            (Method::Gibbs, 0) => Variable::V,
            (Method::Gibbs, turn) if turn + 1 == self.steps_per_sweep() => Variable::Z,
            (Method::Gibbs, _) if self.model().thin.is_some() => Variable::Strengths,
            (Method::Gibbs, turn) => Variable::G(turn - 1),
        }
    }

    /// Takes one step, which updates the variable whose turn it is.
    pub fn step(&mut self) -> &State {
        let steps = self.state.steps;
        let generator = &mut stream(self.seed, steps.into());
        match self.variable_of(steps) {
            Variable::V => self.state.v = self.point().sample_cells(generator),
            Variable::G(k) => gibbs::draw_strength(&self.posterior, &mut self.state, k, generator),
            Variable::Strengths => gibbs::draw_strengths(&self.posterior, &mut self.state, generator),
            Variable::Z => {
                self.state.z = gibbs::draw_contrast(&self.posterior.evidence, &self.state, generator)
            }
            Variable::All => self.state = state_at(&self.move_scales(generator), steps, generator),
        }
        self.state.steps = steps.wrapping_add(1);
        &self.state
    }

    /// Moves `g` and `z`, with the cells integrated out.
    fn move_scales(&self, generator: &mut Generator) -> Point<'_> {
        if let Some(laplace) = &self.laplace {
            return hmc::transition(self.point(), &laplace.curvature, generator);
        }
        let mut scales = Scales { g: self.state.g.clone(), z: self.state.z };
        scales.sweep(&self.posterior, 1.0, generator);
        scales.point(&self.posterior)
    }

    /// Updates every variable once.
    pub fn sweep(&mut self) -> &State {
        for _ in 0..self.steps_per_sweep() {
            self.step();
        }
        &self.state
    }

    pub(in crate::csm) fn point(&self) -> Point<'_> {
        self.posterior.at_scales(&self.state.g, self.state.z)
    }
}

fn fit(posterior: &Posterior) -> Option<Laplace> {
    posterior.model().thin.is_none().then(|| Laplace::fit(posterior))
}

/// The point's strengths and contrast, with cells drawn from their conditional.
fn state_at(point: &Point, steps: u32, generator: &mut Generator) -> State {
    let mut g = point.g();
    // A clamped strength must be exact, and the round trip through its logarithm has rounded it.
    point.posterior.apply_clamps(&mut g);
    State { v: point.sample_cells(generator), g, z: point.z(), steps }
}
