//! Finding the patches that are most like a given one.

use wide::{i16x8, i32x4};

use super::GROUP;
use crate::denoise::dct::{SIDE, SIZE};
use crate::picture::plane::Plane;

/// Pixels are compared as integers. At this scale, values from -0.25 to 1.25 cannot overflow.
const WHITE: f32 = 3800.0;

/// The share of a difference in mean brightness that is forgiven, since the filter ignores the mean.
pub(super) const FORGIVEN: f32 = 0.9;

pub struct Matcher<'a> {
    plane: &'a Plane,
    radius: i32,
    pixels: Vec<i16>,
    /// The sum of the patch whose top left corner is at each pixel.
    sums: Vec<i32>,
    /// Distances in the high bits and places in the low, so that ties always break alike.
    candidates: Vec<u64>,
}

impl<'a> Matcher<'a> {
    pub fn new(plane: &'a Plane, radius: i32) -> Self {
        let pixels: Vec<i16> =
            plane.data.iter().map(|value| (value.clamp(-0.25, 1.25) * WHITE) as i16).collect();
        let stride = plane.area.width();
        let across: Vec<i32> =
            pixels.array_windows::<SIDE>().map(|run| run.iter().copied().map(i32::from).sum()).collect();
        let mut sums = vec![0; across.len() - (SIDE - 1) * stride];
        for row in 0..SIDE {
            sums.iter_mut().zip(&across[row * stride..]).for_each(|(sum, run)| *sum += run);
        }
        Self { plane, radius, pixels, sums, candidates: Vec::new() }
    }

    /// The corners of the patch at (x, y) and of its best matches.
    pub fn group(&mut self, x: i32, y: i32) -> [(i32, i32); GROUP] {
        let Self { plane, radius, .. } = *self;
        let stride = plane.area.width();
        let side = 2 * radius as usize + 1;
        let rows_from = |start: usize, length: usize| -> [&[i16]; SIDE] {
            std::array::from_fn(|row| &self.pixels[start + row * stride..][..length])
        };
        let load =
            |row: &[i16], at: usize| i16x8::from_array(std::array::from_fn(|lane| row[at..at + SIDE][lane]));
        let own = plane.offset(x, y);
        let reference = rows_from(own, SIDE).map(|row| load(row, 0));

        self.candidates.clear();
        for down in -radius..=radius {
            let first = plane.offset(x - radius, y + down);
            let rows = rows_from(first, side + SIDE - 1);
            self.candidates.extend(self.sums[first..][..side].iter().enumerate().map(|(column, sum)| {
                let mut squares = i32x4::ZERO;
                for (row, &reference) in rows.iter().zip(&reference) {
                    let difference = load(row, column) - reference;
                    squares += difference.dot(difference);
                }
                let offset = (sum - self.sums[own]) as f32;
                // Of equal patches the nearest win, and so the patch itself always does.
                let remoteness = (down * down + (column as i32 - radius).pow(2)) as f32;
                let distance =
                    squares.reduce_add() as f32 - FORGIVEN / SIZE as f32 * offset * offset + remoteness;
                u64::from(distance.to_bits()) << 16 | ((down + radius) as u64) << 8 | column as u64
            }));
        }
        self.candidates.select_nth_unstable(GROUP - 1);
        self.candidates[..GROUP].sort_unstable();
        std::array::from_fn(|rank| {
            let place = self.candidates[rank];
            (x - radius + (place & 0xff) as i32, y - radius + (place >> 8 & 0xff) as i32)
        })
    }
}
