//! Cutting a photo into pieces that can be worked on alone.

use serde::{Deserialize, Serialize};

use super::scales::SCALES;
use super::{Quality, recipe};
use crate::Rect;

/// Larger tiles waste less on their margins; smaller ones show and cancel sooner.
const TILE_SIDE: usize = 512;
const SLIVER: usize = 128;

/// A source starts on a whole pixel of the coarsest scale.
const ALIGNMENT: usize = 1 << (SCALES - 1);

/// The survey takes up to this many pixels along each axis, in this many stretches.
const SURVEY_LENGTH: usize = 800;
const SURVEY_STRETCHES: usize = 5;

/// One piece of work: the pixels to produce, and the pixels on which they depend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tile {
    pub target: Rect,
    pub source: Rect,
}

impl Tile {
    pub(super) fn target_in_source(self) -> Rect {
        Rect { x: self.target.x - self.source.x, y: self.target.y - self.source.y, ..self.target }
    }
}

/// Tiles that cover an image. Their `side` changes the speed but never the picture.
pub fn tiles(width: usize, height: usize, quality: Quality, side: Option<usize>) -> Vec<Tile> {
    tiles_around(Rect { x: 0, y: 0, width, height }, width, height, quality, side)
}

/// [`tiles`] that end at the edges of `view`, so that it can be finished first with no work to spare.
pub fn tiles_around(
    view: Rect,
    width: usize,
    height: usize,
    quality: Quality,
    side: Option<usize>,
) -> Vec<Tile> {
    let margin = recipe::reach(quality);
    let spans = |length: usize, cuts: [usize; 2]| -> Vec<(Span, Span)> {
        let source = |(start, end): Span| {
            (
                start.saturating_sub(margin) / ALIGNMENT * ALIGNMENT,
                length.min((end + margin).next_multiple_of(ALIGNMENT)),
            )
        };
        divide(length, cuts, side).into_iter().map(|target| (target, source(target))).collect()
    };
    let columns = spans(width, [view.x, view.x + view.width]);
    let row = |(target, source): (Span, Span)| {
        columns
            .iter()
            .map(move |column| Tile { target: rect(column.0, target), source: rect(column.1, source) })
    };
    spans(height, [view.y, view.y + view.height]).into_iter().flat_map(row).collect()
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
            .map(|index| length / (2 * SURVEY_STRETCHES) * (2 * index + 1) - stretch / 2);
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
