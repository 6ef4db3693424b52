//! The distribution that a step drew from, as a curve to show.

use serde::Serialize;

use super::{Chain, Variable, gibbs};

const POINTS: usize = 49;
/// The curve reaches to where the log density has fallen by this much.
const DEPTH: f64 = 6.0;

/// The density of one variable given all the others.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Conditional {
    /// Increasing values of the variable, around the chain's own.
    pub values: Vec<f32>,
    /// The probability density at each. The area under the curve is 1.
    pub density: Vec<f32>,
}

impl Chain {
    /// The conditional of the variable updated last. Of `v`, and after an HMC step, it is that of one `cell`.
    /// After a step that drew every strength, it is that of the first.
    ///
    /// Panics if the model has no such cell.
    pub fn conditional(&self, cell: usize) -> Conditional {
        let state = self.state();
        let of_strength = |k| of_positive(gibbs::strength_density(self.model(), state, k), state.g[k]);
        match self.updated() {
            Variable::G(k) => of_strength(k),
            Variable::Strengths => of_strength(0),
            Variable::Z => of_positive(gibbs::contrast_density(&self.posterior.evidence, state), state.z),
            Variable::V | Variable::All => {
                let point = self.point();
                let mean = point.cell_mean()[cell];
                let variance = point.cell_covariance()[(cell, cell)];
                let log_density = |v: f64| -0.5 * (v - f64::from(mean)).powi(2) / f64::from(variance);
                normalised(grid(&log_density, state.v[cell].into()).map(|v| (v, log_density(v))))
            }
        }
    }
}

/// From the density of a variable's logarithm to the density of the variable.
fn of_positive(density_of_log: impl Fn(f64) -> f64, value: f32) -> Conditional {
    let logs = grid(&density_of_log, f64::from(value).ln());
    normalised(logs.map(|log| (log.exp(), density_of_log(log) - log)))
}

/// Evenly spaced values around `inside`, out to where the log density is [`DEPTH`] below its peak.
fn grid(log_density: &impl Fn(f64) -> f64, inside: f64) -> impl Iterator<Item = f64> {
    let mut peak = log_density(inside);
    let [low, high] = [-1.0, 1.0].map(|direction| {
        // The distances tried grow geometrically, from 0.01 to about 100.
        let mut ends = (0..24).map(|step| inside + direction * 0.01 * 1.5_f64.powi(step));
        let end = ends.find(|&end| {
            let height = log_density(end);
            peak = peak.max(height);
            height < peak - DEPTH
        });
        end.unwrap_or(inside + direction)
    });
    (0..POINTS).map(move |index| low + (high - low) * index as f64 / (POINTS - 1) as f64)
}

/// The curve through some `(value, log density)`, scaled to have an area of 1.
fn normalised(curve: impl Iterator<Item = (f64, f64)>) -> Conditional {
    let (values, logs): (Vec<f64>, Vec<f64>) = curve.unzip();
    let peak = logs.iter().copied().fold(f64::MIN, f64::max);
    let heights: Vec<f64> = logs.iter().map(|log| (log - peak).exp()).collect();
    let trapezium = |i: usize| (values[i] - values[i - 1]) * (heights[i - 1] + heights[i]) / 2.0;
    let area: f64 = (1..values.len()).map(trapezium).sum();
    Conditional {
        values: values.iter().map(|&value| value as f32).collect(),
        density: heights.iter().map(|height| (height / area) as f32).collect(),
    }
}
