//! Cutting a photo into pieces that can be worked on alone.

use serde::{Deserialize, Serialize};

use super::Quality;
use crate::Rect;

/// One piece of work: the pixels to produce, and the pixels on which they depend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tile {
    pub target: Rect,
    pub source: Rect,
}

/// Tiles that cover an image. Their `side` changes the speed but never the picture.
pub fn tiles(width: usize, height: usize, _quality: Quality, side: Option<usize>) -> Vec<Tile> {
    let (side, margin) = (side.unwrap_or(512).max(1), 64);
    let mut tiles = Vec::new();
    for y in (0..height).step_by(side) {
        for x in (0..width).step_by(side) {
            let target = Rect { x, y, width: side.min(width - x), height: side.min(height - y) };
            let (left, top) = (x.saturating_sub(margin), y.saturating_sub(margin));
            let (right, bottom) = (width.min(x + side + margin), height.min(y + side + margin));
            tiles.push(Tile {
                target,
                source: Rect { x: left, y: top, width: right - left, height: bottom - top },
            });
        }
    }
    tiles
}

/// The windows from which the noise is estimated: at most about a megapixel in all.
pub fn survey(width: usize, height: usize) -> Vec<Rect> {
    vec![Rect { x: 0, y: 0, width: width.min(512), height: height.min(512) }]
}
