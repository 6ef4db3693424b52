//! Noise correlations depend on the stimulus, through the components.
//!
//! Two stimuli are each shown twice. The repeat shows how much of a difference is only sampling error.

use serde::Serialize;

use super::moments::Moments;
use super::{average, correlations_of, pairs};
use crate::csm::{Csm, CsmError, Model};
use crate::linalg::{Matrix, dot};
use crate::random::{Generator, seeded};

/// The draws of the example pair after each sweep. They cost little beside the sweep itself.
const DRAWS: usize = 5;
/// The length of the short run that chooses that pair.
const PILOT_SWEEPS: usize = 8;

/// The mean absolute difference between two sets of correlations, over all pairs of cells.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Change {
    /// Between the two stimuli.
    pub stimuli: f32,
    /// Between two runs on one stimulus, which is sampling error.
    pub repeats: f32,
}

/// The example pair's responses to one stimulus.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Pair {
    /// Draws of the first cell's potential.
    pub first: Vec<f32>,
    /// The second cell's, in the same draws.
    pub second: Vec<f32>,
    /// The sample correlation of those draws.
    pub correlation: f32,
}

impl Pair {
    fn correlated(&self) -> Self {
        let [first, second] = [&self.first, &self.second].map(|draws| {
            let mean = draws.iter().sum::<f32>() / draws.len() as f32;
            draws.iter().map(|draw| draw - mean).collect::<Vec<f32>>()
        });
        let spread = (dot(&first, &first) * dot(&second, &second)).sqrt().max(f32::MIN_POSITIVE);
        Self { correlation: dot(&first, &second) / spread, ..self.clone() }
    }
}

/// One model's results so far.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct CorrelationReport {
    /// The change in the correlations that a recording would show.
    pub total: Change,
    /// The change with `g` and `z` held at each draw, which leaves out the gain that all driven cells share.
    pub conditional: Change,
    /// For each stimulus, the example pair.
    pub pairs: [Pair; 2],
    /// For each stimulus, the mean of `g`.
    pub strengths: [Vec<f32>; 2],
}

/// The experiment, on a model and its control.
pub struct Correlations {
    /// The pair that changes most in a short run of its own, whose draws are not used again.
    pub cells: [usize; 2],
    /// For the model and the control, each stimulus.
    trials: [[Trial; 2]; 2],
    generator: Generator,
}

impl Correlations {
    /// Chooses the example pair, and starts the chains.
    pub fn new(csm: &Csm, stimuli: [&[f32]; 2], seed: u64) -> Result<Self, CsmError> {
        let pilot = |stimulus: &[f32]| {
            let mut moments = Moments::new(&csm.model, stimulus, seed)?;
            (0..PILOT_SWEEPS).for_each(|_| moments.sweep());
            Ok(correlations_of(&moments.conditional_covariance()))
        };
        let change = pilot(stimuli[0])?.zip_map(&pilot(stimuli[1])?, |first, second| (first - second).abs());
        let cells =
            pairs(change.rows()).max_by(|&a, &b| change[a].total_cmp(&change[b])).unwrap_or((0, 0)).into();
        // The pilot took `seed`, and each trial takes two more, for its two runs.
        let trials =
            |model| Ok([Trial::new(model, stimuli[0], seed + 1)?, Trial::new(model, stimuli[1], seed + 3)?]);
        Ok(Self { trials: [trials(&csm.model)?, trials(&csm.control)?], cells, generator: seeded(!seed) })
    }

    /// Runs every chain for `sweeps` more sweeps, at least one. Reports on the model, then on the control.
    pub fn step(&mut self, sweeps: usize) -> [CorrelationReport; 2] {
        for trial in self.trials.as_flattened_mut() {
            (0..sweeps.max(1)).for_each(|_| trial.sweep(self.cells, &mut self.generator));
        }
        self.trials.each_ref().map(report)
    }
}

/// One model's two runs on one stimulus.
struct Trial {
    repeats: [Moments; 2],
    pair: Pair,
    strengths: Vec<Vec<f32>>,
}

impl Trial {
    fn new(model: &Model, stimulus: &[f32], seed: u64) -> Result<Self, CsmError> {
        let repeats = [Moments::new(model, stimulus, seed)?, Moments::new(model, stimulus, seed + 1)?];
        Ok(Self { repeats, pair: Pair::default(), strengths: Vec::new() })
    }

    fn sweep(&mut self, [first, second]: [usize; 2], generator: &mut Generator) {
        self.repeats.iter_mut().for_each(Moments::sweep);
        let point = self.repeats[0].chain.point();
        self.strengths.push(point.g());
        for v in (0..DRAWS).map(|_| point.sample_cells(generator)) {
            self.pair.first.push(v[first]);
            self.pair.second.push(v[second]);
        }
    }
}

fn report(trials: &[Trial; 2]) -> CorrelationReport {
    let correlations = |covariance: fn(&Moments) -> Matrix| {
        trials.each_ref().map(|trial| trial.repeats.each_ref().map(|run| correlations_of(&covariance(run))))
    };
    CorrelationReport {
        pairs: trials.each_ref().map(|trial| trial.pair.correlated()),
        strengths: trials.each_ref().map(|trial| average(&trial.strengths)),
        total: change(&correlations(Moments::covariance)),
        conditional: change(&correlations(Moments::conditional_covariance)),
    }
}

fn change([first, second]: &[[Matrix; 2]; 2]) -> Change {
    let apart = |a: &Matrix, b: &Matrix| {
        pairs(a.rows()).map(|pair| (a[pair] - b[pair]).abs()).sum::<f32>() / pairs(a.rows()).count() as f32
    };
    Change {
        stimuli: (apart(&first[0], &second[0]) + apart(&first[1], &second[1])) / 2.0,
        repeats: (apart(&first[0], &first[1]) + apart(&second[0], &second[1])) / 2.0,
    }
}
