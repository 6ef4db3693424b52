//! Cutting a photo into pieces that can be worked on alone.

use serde::{Deserialize, Serialize};

use super::hidden::HIDDEN_REACH;
use super::noise::estimator::ESTIMATE_REACH;
use super::noise::features::MACROBLOCK;
use super::{Denoiser, Quality, impulses};
use crate::Rect;

/// Larger tiles waste less on their margins; smaller ones show and cancel sooner.
const TILE_SIDE: usize = 512;
/// The edge of a view makes no cut this near the edge of the picture.
const SLIVER: usize = 128;

/// A source and a window of the survey start at the corner of a macroblock, and so on a JPEG's grid.
const ALIGNMENT: usize = MACROBLOCK as usize;
/// What a source needs around the macroblocks that the passes touch, for the noise in them.
const NOISE_MARGIN: usize =
    (ESTIMATE_REACH as usize + HIDDEN_REACH + impulses::REACH).next_multiple_of(ALIGNMENT);

/// The survey takes up to this many pixels along each axis, in this many stretches.
const SURVEY_LENGTH: usize = 640;
const SURVEY_STRETCHES: usize = 5;

/// One piece of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Tile {
    /// The pixels to produce.
    pub target: Rect,
    /// The pixels on which they depend.
    pub source: Rect,
}

impl Tile {
    pub(super) fn target_in_source(self) -> Rect {
        self.in_source(self.target)
    }

    /// A rectangle of the picture, measured from the corner of the source.
    pub(super) fn in_source(self, rect: Rect) -> Rect {
        Rect { x: rect.x - self.source.x, y: rect.y - self.source.y, ..rect }
    }

    /// The part of the source within this `margin` of the target, out to the corners of macroblocks.
    pub(super) fn with_margin(self, margin: usize) -> Rect {
        grown(self.target, margin, self.source)
    }
}

impl Denoiser {
    /// The tile whose target is any part of the picture with these `bounds`.
    pub fn tile_for(&self, bounds: Rect, target: Rect, quality: Quality) -> Tile {
        Tile { target, source: grown(target, self.reach(quality) + NOISE_MARGIN, bounds) }
    }

    /// The clean pixels that can change if the noisy ones in `changed` do.
    pub fn affected_by(&self, bounds: Rect, changed: Rect, quality: Quality) -> Rect {
        self.tile_for(bounds, grown(changed, 0, bounds), quality).source
    }
}

/// Tiles for passes of this `reach`, which end at the edges of `view`.
pub fn cut(bounds: Rect, view: Rect, reach: usize, side: Option<usize>) -> Vec<Tile> {
    let columns = divide(bounds.width, [view.x, view.x + view.width], side);
    let rows = divide(bounds.height, [view.y, view.y + view.height], side);
    let targets = rows.into_iter().flat_map(|row| columns.iter().map(move |&column| rect(column, row)));
    targets.map(|target| Tile { target, source: grown(target, reach + NOISE_MARGIN, bounds) }).collect()
}

/// With this `margin` and then out to the corners of macroblocks, as far as the `bounds` go.
fn grown(inner: Rect, margin: usize, bounds: Rect) -> Rect {
    let span = |start: usize, length: usize, first: usize, room: usize| {
        let end = (start + length + margin).next_multiple_of(ALIGNMENT);
        (first.max(start.saturating_sub(margin) / ALIGNMENT * ALIGNMENT), end.min(first + room))
    };
    rect(
        span(inner.x, inner.width, bounds.x, bounds.width),
        span(inner.y, inner.height, bounds.y, bounds.height),
    )
}

/// Divides an axis at the cuts, and evenly between them so that no tile is a sliver that is all margin.
fn divide(length: usize, cuts: [usize; 2], side: Option<usize>) -> Vec<Span> {
    let mut edges = vec![0];
    edges.extend(cuts.into_iter().filter(|&cut| cut >= SLIVER && cut + SLIVER <= length));
    edges.push(length);
    let stretches = edges.array_windows().flat_map(|&[from, to]| {
        let count = (to - from).div_ceil(TILE_SIDE).max(1);
        let side = side.unwrap_or((to - from).div_ceil(count)).max(1);
        (from..to).step_by(side).map(move |start| (start, to.min(start.saturating_add(side))))
    });
    stretches.collect()
}

/// The windows from which the noise is estimated: all of a small photo, or a grid across a large one.
pub fn survey(width: usize, height: usize) -> Vec<Rect> {
    let spans = |length: usize| -> Vec<Span> {
        if length <= SURVEY_LENGTH {
            return vec![(0, length)];
        }
        let stretch = SURVEY_LENGTH / SURVEY_STRETCHES;
        let starts = (0..SURVEY_STRETCHES)
            .map(|index| length / (2 * SURVEY_STRETCHES) * (2 * index + 1) - stretch / 2)
            .map(|start| start / ALIGNMENT * ALIGNMENT);
        starts.map(|start| (start, start + stretch)).collect()
    };
    let columns = spans(width);
    spans(height).into_iter().flat_map(|row| columns.iter().map(move |&column| rect(column, row))).collect()
}

/// A start and an end along one axis.
type Span = (usize, usize);

fn rect((left, right): Span, (top, bottom): Span) -> Rect {
    Rect { x: left, y: top, width: right - left, height: bottom - top }
}
