//! When a response that is averaged over trials starts to rise, with errors by the jackknife.

use serde::Serialize;

/// How many sweeps a trial lasts after the onset.
pub(super) const SWEEPS: usize = 24;
/// The final level is the mean over this many sweeps at the end.
const FINAL_SWEEPS: usize = 8;
/// A response has started once it has made this share of its rise. Later in the rise the driven cells are themselves
/// being amplified by the component, so a larger share would not time their direct response.
const START: f32 = 0.25;
/// A rise counts as a response once it is this many standard errors above zero.
const CLEAR: f32 = 3.0;
/// With fewer trials, the standard error is itself too uncertain to judge by.
const FEWEST_TRIALS: usize = 4;

/// One trial's values: just before the onset, and then at each sweep.
pub(super) type Trace = [f32; SWEEPS + 1];

/// A number that is estimated from trials.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TrialEstimate {
    /// The estimate from all of the trials.
    pub value: f32,
    /// Its standard error. It is zero after a single trial.
    pub error: f32,
}

/// One quantity's course after the onset.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TimeCourse {
    /// The mean over trials just before the onset, and then at each sweep.
    pub means: Vec<f32>,
    /// The final level, less that before the onset.
    pub rise: TrialEstimate,
    /// The sweeps that it takes to make a quarter of that rise, if the rise is clear.
    pub latency: Option<TrialEstimate>,
}

impl TimeCourse {
    /// A rise below `least` is not a response, however certain it is.
    pub(super) fn of(traces: &[Trace], least: f32) -> Self {
        let trials = traces.len();
        let rise = jackknife(trials, |left_out| rise(&mean(traces, left_out)));
        let responds = trials >= FEWEST_TRIALS && rise.value > least.max(CLEAR * rise.error);
        let latency = responds.then(|| jackknife(trials, |left_out| time_to_start(&mean(traces, left_out))));
        Self { means: mean(traces, None).to_vec(), rise, latency }
    }
}

impl TrialEstimate {
    /// The latency of `later` less that of `earlier`, which were recorded in the same trials.
    pub(super) fn of_lag(earlier: &[Trace], later: &[Trace]) -> Self {
        jackknife(earlier.len(), |left_out| {
            time_to_start(&mean(later, left_out)) - time_to_start(&mean(earlier, left_out))
        })
    }
}

fn mean(traces: &[Trace], left_out: Option<usize>) -> Trace {
    let kept = || traces.iter().enumerate().filter(|&(trial, _)| Some(trial) != left_out);
    let count = kept().count().max(1) as f32;
    std::array::from_fn(|sweep| kept().map(|(_, trace)| trace[sweep]).sum::<f32>() / count)
}

fn rise(trace: &Trace) -> f32 {
    trace.iter().rev().take(FINAL_SWEEPS).sum::<f32>() / FINAL_SWEEPS as f32 - trace[0]
}

/// The time for which the trace, joined by straight lines, lies below its starting level. For a steady rise that is
/// when it crosses that level. Unlike the first crossing, it moves little when the trace is noisy.
fn time_to_start(trace: &Trace) -> f32 {
    let level = trace[0] + START * rise(trace);
    let share_below = |&[from, to]: &[f32; 2]| {
        ((level - from.min(to)) / (to - from).abs().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
    };
    trace.array_windows().map(share_below).sum()
}

/// `statistic` is given the trial to leave out, if any.
fn jackknife(trials: usize, statistic: impl Fn(Option<usize>) -> f32) -> TrialEstimate {
    let partial: Vec<f32> = (0..trials).map(|trial| statistic(Some(trial))).collect();
    let count = trials as f32;
    let centre = partial.iter().sum::<f32>() / count;
    let squares: f32 = partial.iter().map(|value| (value - centre).powi(2)).sum();
    TrialEstimate { value: statistic(None), error: (squares * (count - 1.0) / count).sqrt() }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// It stays at 1 until `start`, and then rises by `height` over four sweeps.
    fn ramp(start: f32, height: f32) -> Trace {
        std::array::from_fn(|sweep| 1.0 + height * ((sweep as f32 - start) / 4.0).clamp(0.0, 1.0))
    }

    #[test]
    fn ramps_have_their_known_latencies_and_the_standard_error_of_a_mean() {
        let [early, late] = [0.0, 3.0].map(|start| [1.0, 2.0, 2.0, 3.0].map(|height| ramp(start, height)));
        let TimeCourse { rise, latency, .. } = TimeCourse::of(&late, 0.0);
        assert!((rise.value - 2.0).abs() < 1e-5 && (rise.error - (1.0_f32 / 6.0).sqrt()).abs() < 1e-5);
        assert!((latency.unwrap().value - 4.0).abs() < 1e-4);
        let lag = TrialEstimate::of_lag(&early, &late);
        assert!((lag.value - 3.0).abs() < 1e-4 && lag.error < 1e-4);

        let unclear = [-1.0, 2.0, 0.0, 1.0].map(|height| ramp(0.0, height));
        assert!(
            TimeCourse::of(&unclear, 0.0).latency.is_none() && TimeCourse::of(&late, 2.5).latency.is_none()
        );
    }
}
