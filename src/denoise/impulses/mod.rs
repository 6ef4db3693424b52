//! Impulses: values that are stuck at black or white, as in salt-and-pepper noise and dead or hot pixels.
//!
//! One lone white pixel could as well be a star, so the whole picture decides. Stuck values pile up at exactly
//! the picture's limits, have no halo, and fall on the photo wherever it happens to be. Stars have every
//! brightness and a halo, and the dots of a drawing lie on a flat ground.

mod fill;

use std::array::from_fn;

use serde::{Deserialize, Serialize};

use super::noise::range::{Range, extremes};
use crate::Image;
pub use fill::REACH;

/// A spike stands out from the median of its neighbours by this many times their interquartile range, and by
/// this share of the distance between the limits.
const SPIKE_SPREADS: f32 = 4.0;
const LEAST_HEIGHT: f32 = 0.02;
/// It takes this many spikes at a limit to show that values are stuck there.
const FEWEST_SPIKES: usize = 5;
/// Spikes that get over halfway to the limit, but not there, may be only this share of those that do.
const MOST_SHORT: f32 = 0.3;
/// The nearest neighbours of stuck values rise by less than this share of their height, on average.
const MOST_HALO: f32 = 0.04;
/// Beyond twice what chance explains, only this share of them may touch another. More would be the points of a thin line.
const MOST_JOINED: f32 = 0.4;
/// At least this share of them lies where the neighbours differ by more than so many 8-bit steps.
const LEAST_TEXTURED: f32 = 0.15;
const FLAT_STEPS: f32 = 1.5;

/// The four nearest come first.
const NEIGHBOURS: [(isize, isize); 8] =
    [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];

/// The limits at which a picture has stuck values. Most have none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Impulses(Vec<Stuck>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Stuck {
    /// As stored.
    value: f32,
    /// The share of all values that are stuck there.
    rate: f32,
    /// The distance to the other limit.
    span: f32,
}

impl Impulses {
    /// From the windows of the survey.
    pub fn find(windows: &[Image]) -> Self {
        let [black, white] = extremes(windows);
        let evidence =
            [[black, white], [white, black]].map(|[limit, other]| Evidence::gather(windows, limit, other));
        // No drawing has lone dots of both black and white on a middle tone, however flat that is.
        let has_both = evidence.iter().all(|evidence| evidence.on_middle_tone >= FEWEST_SPIKES);
        let stuck = evidence.iter().filter(|evidence| evidence.shows_stuck_values(windows, has_both));
        Self(
            stuck
                .map(|evidence| Stuck {
                    value: evidence.limit,
                    span: white - black,
                    rate: evidence.rate(windows),
                })
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The spikes that reach one limit.
struct Evidence {
    limit: f32,
    other_limit: f32,
    /// For each, the interquartile range of its neighbours.
    spreads: Vec<f32>,
    on_middle_tone: usize,
    /// Those that touch another.
    joined: usize,
    /// The sum of their halos, each as a share of its height.
    halos: f32,
}

impl Evidence {
    fn gather(windows: &[Image], limit: f32, other_limit: f32) -> Self {
        let mut evidence =
            Self { limit, other_limit, spreads: Vec::new(), on_middle_tone: 0, joined: 0, halos: 0.0 };
        let span = (limit - other_limit).abs();
        for_each_spike(
            windows,
            span,
            |value, left, right| value == limit && (left != limit || right != limit),
            |spike| {
                evidence.spreads.push(spike.spread);
                evidence.on_middle_tone += usize::from((spike.ground - other_limit).abs() > 0.1 * span);
                evidence.halos += spike.halo;
                evidence.joined += usize::from(spike.has_equal_neighbour);
            },
        );
        evidence
    }

    fn rate(&self, windows: &[Image]) -> f32 {
        self.spreads.len() as f32 / windows.iter().map(|window| window.data.len()).sum::<usize>() as f32
    }

    fn shows_stuck_values(&self, windows: &[Image], has_both: bool) -> bool {
        let count = self.spreads.len();
        if count < FEWEST_SPIKES || self.halos > MOST_HALO * count as f32 {
            return false;
        }
        let chance = 2.0 * NEIGHBOURS.len() as f32 * self.rate(windows);
        if self.joined as f32 > (MOST_JOINED + chance) * count as f32 {
            return false;
        }
        let flat = FLAT_STEPS / 255.0 * Range::new(windows, 0.0).depth_span;
        let textured = self.spreads.iter().filter(|&&spread| spread > flat).count();
        if !has_both && (textured as f32) < LEAST_TEXTURED * count as f32 {
            return false;
        }
        let is_over_halfway =
            |value: f32, ground: f32| 2.0 * (self.limit - value).abs() < (self.limit - ground).abs();
        let mut short = 0;
        for_each_spike(
            windows,
            (self.limit - self.other_limit).abs(),
            |value, left, right| {
                value != self.limit && is_over_halfway(value, left) && is_over_halfway(value, right)
            },
            |spike| short += usize::from(is_over_halfway(spike.value, spike.ground)),
        );
        (short as f32) < MOST_SHORT * count as f32
    }
}

/// One value that stands far out from its eight neighbours in the same channel.
struct Spike {
    value: f32,
    /// The median of the neighbours, and their interquartile range.
    ground: f32,
    spread: f32,
    /// How far the four nearest neighbours rise above those twice as far, as a share of the spike's height.
    halo: f32,
    has_equal_neighbour: bool,
}

/// `is_candidate` is a quick test of a value and of those to its left and right. `span` lies between the limits.
fn for_each_spike(
    windows: &[Image],
    span: f32,
    is_candidate: impl Fn(f32, f32, f32) -> bool,
    mut visit: impl FnMut(Spike),
) {
    for &Image { ref data, width, height, channels } in windows {
        let line = width * channels;
        for start in (2..height.saturating_sub(2)).map(|y| y * line) {
            for at in start + 2 * channels..start + line.saturating_sub(2 * channels) {
                let value = data[at];
                if !is_candidate(value, data[at - channels], data[at + channels]) {
                    continue;
                }
                let around = |(across, down): (isize, isize), distance: isize| {
                    data[at
                        .wrapping_add_signed(distance * (across * channels as isize + down * line as isize))]
                };
                let mut order = NEIGHBOURS.map(|step| around(step, 1));
                order.sort_unstable_by(f32::total_cmp);
                let ground = 0.5 * (order[3] + order[4]);
                let spread = order[5] - order[2];
                let rise = value - ground;
                let is_visible = !order.iter().any(|value| value.is_nan());
                if is_visible && rise.abs() > SPIKE_SPREADS * spread + LEAST_HEIGHT * span {
                    let mut slopes: [f32; 4] =
                        from_fn(|way| (around(NEIGHBOURS[way], 1) - around(NEIGHBOURS[way], 2)) / rise);
                    // The middle two leave out a neighbour that is itself stuck.
                    slopes.sort_unstable_by(f32::total_cmp);
                    let halo = 0.5 * (slopes[1] + slopes[2]);
                    visit(Spike {
                        value,
                        ground,
                        spread,
                        has_equal_neighbour: order.contains(&value),
                        halo: if halo.is_nan() { 0.0 } else { halo },
                    });
                }
            }
        }
    }
}
