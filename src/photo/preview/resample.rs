//! Area averaging, a row at a time, weighted by alpha so that hidden colours never show.

use std::ops::Range;

use crate::photo::plane::Plane;

/// The pixels along one axis that make one output pixel, and their weights. Outside the photo it is empty.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Span {
    start: usize,
    length: usize,
    weights: [f32; 4],
}

impl Span {
    /// The mean over `interval`, which is at most three pixels long, of the part within `extent` pixels.
    pub fn area(interval: Range<f64>, extent: f64) -> Self {
        let (from, to) = (interval.start.max(0.0), interval.end.min(extent));
        if to - from < 1e-6 {
            return Self::default();
        }
        let start = from as usize;
        let weights = [0, 1, 2, 3].map(|tap| {
            let left = (start + tap) as f64;
            ((to.min(left + 1.0) - from.max(left)).max(0.0) / (to - from)) as f32
        });
        Self { start, length: (to.ceil() as usize - start).min(4), weights }
    }

    /// The one pixel under `position`.
    pub fn nearest(position: f64, extent: f64) -> Self {
        Self::area(position.floor()..position.floor() + 1.0, extent)
    }

    fn taps(&self) -> impl Iterator<Item = (usize, f32)> {
        (self.start..).zip(self.weights).take(self.length)
    }
}

/// Makes rows of straight RGBA from a plane, for fixed columns.
pub struct Resampler<'a> {
    colour: &'a Plane,
    alpha: Option<&'a Plane>,
    columns: &'a [Span],
    /// The first column of the plane that is needed.
    left: usize,
    /// For each needed column: the weighted sums, down the rows, of colour and of alpha.
    sums: Vec<f32>,
    cover: Vec<f32>,
    pixels: Vec<[f32; 4]>,
}

impl<'a> Resampler<'a> {
    pub fn new(colour: &'a Plane, alpha: Option<&'a Plane>, columns: &'a [Span]) -> Self {
        let inside = || columns.iter().filter(|span| span.length > 0);
        let left = inside().map(|span| span.start).min().unwrap_or(0);
        let count = inside().map(|span| span.start + span.length).max().unwrap_or(0) - left;
        let (sums, cover) = (vec![0.0; count * colour.channels], vec![1.0; count]);
        Self { colour, alpha, columns, left, sums, cover, pixels: vec![[0.0; 4]; columns.len()] }
    }

    /// One pixel for each column.
    pub fn row(&mut self, rows: &Span) -> &[[f32; 4]] {
        if rows.length == 0 {
            self.pixels.fill([0.0; 4]);
        } else {
            self.sum_down(rows);
            if self.colour.channels == 1 { self.sum_across::<1>() } else { self.sum_across::<3>() }
        }
        &self.pixels
    }

    fn sum_down(&mut self, rows: &Span) {
        let starts = rows.taps().map(|(y, weight)| (y * self.colour.width + self.left, weight));
        self.sums.fill(0.0);
        let Some(alpha) = self.alpha else {
            return starts.for_each(|(start, weight)| self.colour.accumulate(start, weight, &mut self.sums));
        };
        self.cover.fill(0.0);
        for (start, weight) in starts {
            let columns = self.sums.chunks_exact_mut(self.colour.channels).zip(&mut self.cover);
            for (pixel, (sums, cover)) in (start..).zip(columns) {
                let weight = weight * alpha.get(pixel, 0);
                *cover += weight;
                (0..).zip(sums).for_each(|(channel, sum)| *sum += weight * self.colour.get(pixel, channel));
            }
        }
    }

    fn sum_across<const CHANNELS: usize>(&mut self) {
        let sums = self.sums.as_chunks::<CHANNELS>().0;
        for (pixel, span) in self.pixels.iter_mut().zip(self.columns) {
            // At 100% and closer, each output pixel of an opaque photo is a plain copy.
            if span.length == 1 && self.alpha.is_none() {
                let sum = &sums[span.start - self.left];
                *pixel = [sum[0], sum[1 % CHANNELS], sum[2 % CHANNELS], 1.0];
                continue;
            }
            let mut total = [0.0; 4];
            for (x, weight) in span.taps() {
                let (sum, cover) = (sums[x - self.left], self.cover[x - self.left]);
                let column = [sum[0], sum[1 % CHANNELS], sum[2 % CHANNELS], cover];
                total = std::array::from_fn(|channel| total[channel] + weight * column[channel]);
            }
            let [red, green, blue, cover] = total;
            let straighten = 1.0 / cover.max(f32::MIN_POSITIVE);
            *pixel = [red * straighten, green * straighten, blue * straighten, cover];
        }
    }
}
