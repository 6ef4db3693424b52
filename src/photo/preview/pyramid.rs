//! A plane with reduced copies, so that a zoomed-out view costs no more than a zoomed-in one.

use std::ops::Range;

use super::resample::{Resampler, Span};
use crate::Rect;
use crate::photo::Error;
use crate::photo::plane::Plane;

/// Each level is a third as wide as the last. Together they add an eighth to the memory; halves would
/// add a third.
pub const REDUCTION: usize = 3;

/// Level 0 is the plane itself. The others are made when a view first needs them.
pub struct Pyramid {
    levels: Vec<Plane>,
}

impl Pyramid {
    pub fn new(plane: Plane) -> Self {
        Self { levels: vec![plane] }
    }

    pub fn try_clone(&self) -> Result<Self, Error> {
        Ok(Self { levels: self.levels.iter().map(Plane::try_clone).collect::<Result<_, _>>()? })
    }

    pub fn full(&self) -> &Plane {
        &self.levels[0]
    }

    /// After a change, refresh the reduced copies or forget them.
    pub fn full_mut(&mut self) -> &mut Plane {
        &mut self.levels[0]
    }

    pub fn level(&self, level: usize) -> &Plane {
        &self.levels[level]
    }

    #[cfg(feature = "photo")]
    pub fn forget_reductions(&mut self) {
        self.levels.truncate(1);
    }

    /// Makes the levels down to `level`, which `alpha` must already have.
    pub fn make_levels(&mut self, level: usize, alpha: Option<&Self>) -> Result<(), Error> {
        for level in self.levels.len()..=level {
            let Plane { width, height, channels, depth, .. } = self.levels[level - 1];
            let [width, height] = [width, height].map(|side| side.div_ceil(REDUCTION));
            self.levels.push(Plane::new(width, height, channels, depth)?);
            self.reduce(level, self.levels[level].bounds(), alpha);
        }
        Ok(())
    }

    /// Brings the reduced copies up to date after a change to `rect` of the plane.
    pub fn refresh(&mut self, mut rect: Rect, alpha: Option<&Self>) {
        for level in 1..self.levels.len() {
            let (x, y) = (rect.x / REDUCTION, rect.y / REDUCTION);
            let (right, bottom) = (rect.x + rect.width, rect.y + rect.height);
            rect =
                Rect { x, y, width: right.div_ceil(REDUCTION) - x, height: bottom.div_ceil(REDUCTION) - y };
            self.reduce(level, rect, alpha);
        }
    }

    /// Computes `rect` of `level` from the level above.
    fn reduce(&mut self, level: usize, rect: Rect, alpha: Option<&Self>) {
        let [fine, coarse] = &mut self.levels[level - 1..=level] else { unreachable!() };
        let spans = |range: Range<usize>, extent: usize| {
            range.map(move |at| {
                Span::area((at * REDUCTION) as f64..((at + 1) * REDUCTION) as f64, extent as f64)
            })
        };
        let columns: Vec<_> = spans(rect.x..rect.x + rect.width, fine.width).collect();
        let mut resampler = Resampler::new(fine, alpha.map(|alpha| alpha.level(level - 1)), &columns);
        for (y, rows) in (rect.y..).zip(spans(rect.y..rect.y + rect.height, fine.height)) {
            for (index, pixel) in (y * coarse.width + rect.x..).zip(resampler.row(&rows)) {
                (0..coarse.channels).for_each(|channel| coarse.set(index, channel, pixel[channel]));
            }
        }
    }
}
