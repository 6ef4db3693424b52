//! Where overlapping patches lie, and how their estimates are averaged.

use wide::bytemuck::cast;
use wide::f32x4;

use crate::denoise::dct::{self, Block, SIDE};
use crate::picture::plane::{Area, Plane};

/// How far a patch that touches an area can reach beyond it.
pub const PATCH_REACH: i32 = SIDE as i32 - 1;

/// The weight of a patch's pixels along each axis. It knows least about its rim.
pub const TAPER: [f32; SIDE] = [0.3, 0.64, 0.87, 1.0, 1.0, 0.87, 0.64, 0.3];

/// One patch for every `period` pixels, each row `shift` further along than the last.
///
/// Unlike a square grid it meets every row and column, so it leaves no blocks. It is anchored to the
/// image, so that every tiling filters the same patches.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    pub period: i32,
    pub shift: i32,
}

impl Lattice {
    /// The top left corners of the patches that touch `area`, in reading order.
    pub fn corners(self, area: Area) -> impl Iterator<Item = (i32, i32)> {
        let left = area.left - PATCH_REACH;
        (area.top - PATCH_REACH..area.bottom).flat_map(move |y| {
            let first = left + (y * self.shift - left).rem_euclid(self.period);
            (first..area.right).step_by(self.period as usize).map(move |x| (x, y))
        })
    }
}

/// The weighted average of the noise that overlapping patches found, in `CHANNELS` planes.
pub struct Overlap<const CHANNELS: usize> {
    sums: [Plane; CHANNELS],
    weights: Plane,
    window: Block,
}

impl<const CHANNELS: usize> Overlap<CHANNELS> {
    /// Room for patches anywhere inside `area`.
    pub fn new(area: Area) -> Self {
        let window = cast(TAPER.map(|down| TAPER.map(|across| down * across)));
        Self { sums: std::array::from_fn(|_| Plane::zeros(area)), weights: Plane::zeros(area), window }
    }

    /// Adds the coefficients of the noise in the patch at (x, y).
    #[inline]
    pub fn add(&mut self, x: i32, y: i32, noise: &[Block; CHANNELS], weight: f32) {
        let window = dct::scaled(&self.window, weight);
        for (sum, noise) in self.sums.iter_mut().zip(noise) {
            let pixels = dct::inverse(noise);
            add_patch(sum, x, y, |index| pixels[index] * window[index]);
        }
        add_patch(&mut self.weights, x, y, |index| window[index]);
    }

    /// Adds a patch that has no noise.
    pub fn add_clean(&mut self, x: i32, y: i32) {
        add_patch(&mut self.weights, x, y, |index| self.window[index]);
    }

    /// `noisy` less the average noise, over `area`.
    pub fn subtract_from(&self, noisy: [&Plane; CHANNELS], area: Area) -> [Plane; CHANNELS] {
        std::array::from_fn(|channel| {
            Plane::from_rows(area, |y, data| {
                let noise = self.sums[channel].row(y, area).iter().zip(self.weights.row(y, area));
                let pixels = noisy[channel].row(y, area).iter().zip(noise);
                data.extend(pixels.map(|(pixel, (sum, weight))| pixel - sum / weight));
            })
        })
    }
}

#[inline(always)]
fn add_patch(plane: &mut Plane, x: i32, y: i32, vector: impl Fn(usize) -> f32x4) {
    let start = plane.offset(x, y);
    let stride = plane.area.width();
    for row in 0..SIDE {
        let halves = plane.data[start + row * stride..][..SIDE].as_chunks_mut::<4>().0;
        for (half, values) in halves.iter_mut().enumerate() {
            *values = (f32x4::from_array(*values) + vector(2 * row + half)).to_array();
        }
    }
}
