//! The Fourier transform of a real picture on a torus, in which a convolution is a product.
//!
//! It works on whole rows at a time, which vectorises, and is a small share of a library's download.

use std::f64::consts::TAU;

use wide::f32x4;

const LANES: usize = 4;
/// The radices, in the order in which they are taken out of a length.
const RADICES: [usize; 4] = [4, 2, 3, 5];

/// Complex numbers, with their parts apart.
#[derive(Clone)]
pub struct Complex {
    pub real: Vec<f32>,
    pub imaginary: Vec<f32>,
}

impl Complex {
    fn zeros(length: usize) -> Self {
        Self { real: vec![0.0; length], imaginary: vec![0.0; length] }
    }

    /// All the real parts, and then the imaginary ones.
    pub fn joined(self) -> Vec<f32> {
        [self.real, self.imaginary].concat()
    }

    pub fn split(joined: &[f32]) -> Self {
        let (real, imaginary) = joined.split_at(joined.len() / 2);
        Self { real: real.to_vec(), imaginary: imaginary.to_vec() }
    }

    /// Swapping the parts before and after a transform reverses it.
    fn swapped(self) -> Self {
        Self { real: self.imaginary, imaginary: self.real }
    }

    pub fn squares(&self) -> impl Iterator<Item = f32> {
        self.real.iter().zip(&self.imaginary).map(|(real, imaginary)| real * real + imaginary * imaginary)
    }

    pub fn scaled(mut self, gains: &[f32]) -> Self {
        for part in [&mut self.real, &mut self.imaginary] {
            part.iter_mut().zip(gains).for_each(|(value, gain)| *value *= gain);
        }
        self
    }

    pub fn times(mut self, other: &Self) -> Self {
        let others = other.real.iter().zip(&other.imaginary);
        for ((a, b), (c, d)) in self.real.iter_mut().zip(&mut self.imaginary).zip(others) {
            (*a, *b) = (*a * c - *b * d, *a * d + *b * c);
        }
        self
    }

    pub fn times_conjugate(self, other: &Self) -> Self {
        self.swapped().times(other).swapped()
    }
}

/// A spectrum has a row for each horizontal frequency, which holds the vertical ones that are not negative.
pub struct Fourier {
    /// The roots of unity of the width, and of the height.
    across: Vec<(f32, f32)>,
    down: Vec<(f32, f32)>,
}

impl Fourier {
    /// The least length from `least` on that can be transformed.
    pub fn length_from(least: usize) -> usize {
        let is_smooth = |&length: &usize| radices(length).product::<usize>() == length;
        (least.max(2 * LANES).next_multiple_of(2)..)
            .step_by(2)
            .find(is_smooth)
            .expect("a power of two will do")
    }

    /// Both lengths come from [`Self::length_from`].
    pub fn new(width: usize, height: usize) -> Self {
        let roots = |count: usize| {
            let angles = (0..count).map(|power| -TAU * power as f64 / count as f64);
            angles.map(|angle| (libm::cos(angle) as f32, libm::sin(angle) as f32)).collect()
        };
        Self { across: roots(width), down: roots(height) }
    }

    /// The cosines of each entry's horizontal and vertical angular frequency.
    pub fn cosines(&self) -> impl Iterator<Item = (f32, f32)> {
        self.across.iter().flat_map(|across| self.down[..self.kept()].iter().map(|down| (across.0, down.0)))
    }

    /// 2 for each entry whose negative frequency is left out, and 1 for the others.
    pub fn multiplicities(&self) -> impl Iterator<Item = f32> {
        let row = |last: usize| (0..=last).map(move |down| if down == 0 || down == last { 1.0 } else { 2.0 });
        self.across.iter().flat_map(move |_| row(self.kept() - 1))
    }

    pub fn forward(&self, pixels: &[f32]) -> Complex {
        // The right half of the picture goes through the first transform as the imaginary part of the left.
        let half = self.across.len() / 2;
        let kept = self.kept();
        let side = |first: usize| pixels.chunks(half).skip(first).step_by(2).collect::<Vec<_>>().concat();
        let packed = transform(Complex { real: side(0), imaginary: side(1) }, &self.down);

        let mut spectrum = Complex::zeros(2 * half * kept);
        self.for_each_pair(|[plus, minus], [left, right]| {
            let [a, b, c, d] =
                [packed.real[plus], packed.imaginary[plus], packed.real[minus], packed.imaginary[minus]];
            (spectrum.real[left], spectrum.imaginary[left]) = (0.5 * (a + c), 0.5 * (b - d));
            (spectrum.real[right], spectrum.imaginary[right]) = (0.5 * (b + d), 0.5 * (c - a));
        });
        transform(spectrum, &self.across)
    }

    pub fn inverse(&self, spectrum: Complex) -> Vec<f32> {
        let half = self.across.len() / 2;
        let height = self.down.len();
        let Complex { real, imaginary } = transform(spectrum.swapped(), &self.across).swapped();
        let mut packed = Complex::zeros(half * height);
        let scale = 0.5 / (half * height) as f32;
        self.for_each_pair(|[plus, minus], [left, right]| {
            let [a, b, c, d] = [real[left], imaginary[left], real[right], imaginary[right]];
            (packed.real[plus], packed.imaginary[plus]) = (scale * (a - d), scale * (c + b));
            (packed.real[minus], packed.imaginary[minus]) = (scale * (a + d), scale * (c - b));
        });
        let Complex { real, imaginary } = transform(packed.swapped(), &self.down).swapped();
        real.chunks(half).zip(imaginary.chunks(half)).flat_map(<[_; 2]>::from).collect::<Vec<_>>().concat()
    }

    fn kept(&self) -> usize {
        self.down.len() / 2 + 1
    }

    /// Where a packed column has a frequency and its negative, and where its two real columns have that one.
    #[inline(always)]
    fn for_each_pair(&self, mut visit: impl FnMut([usize; 2], [usize; 2])) {
        let half = self.across.len() / 2;
        let height = self.down.len();
        let kept = self.kept();
        for row in 0..kept {
            let (plus, minus) = (row * half, (height - row) % height * half);
            (0..half).for_each(|x| visit([plus + x, minus + x], [x * kept + row, (half + x) * kept + row]));
        }
    }
}

fn radices(mut length: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        RADICES.into_iter().find(|&radix| length.is_multiple_of(radix)).inspect(|radix| length /= radix)
    })
}

/// Stockham's algorithm, down every column of a matrix with a row for each root.
fn transform(mut values: Complex, roots: &[(f32, f32)]) -> Complex {
    let mut next = Complex::zeros(values.real.len());
    let mut length = roots.len();
    for radix in radices(length) {
        let stage = [stage::<2>, stage::<3>, stage::<4>, stage::<5>][radix - 2];
        stage(&values, &mut next, length, roots);
        std::mem::swap(&mut values, &mut next);
        length /= radix;
    }
    values
}

/// Splits transforms of this `length` into `RADIX` shorter ones each.
fn stage<const RADIX: usize>(from: &Complex, to: &mut Complex, length: usize, roots: &[(f32, f32)]) {
    let run = from.real.len() / length;
    for (index, (real, imaginary)) in to.real.chunks_mut(run).zip(to.imaginary.chunks_mut(run)).enumerate() {
        let terms: [_; RADIX] = std::array::from_fn(|term| {
            let source = index / RADIX + term * length / RADIX;
            let root = roots[index % RADIX * source % length * (roots.len() / length)];
            (&from.real[source * run..][..run], &from.imaginary[source * run..][..run], root)
        });
        // A last vector that overlaps the one before it writes the same values again.
        for at in (0..run).step_by(LANES).map(|at| at.min(run - LANES)) {
            let load =
                |values: &[f32]| f32x4::from_array(*values[at..].first_chunk().expect("it is in the run"));
            let mut sums = [f32x4::ZERO; 2];
            for &(a, b, (c, d)) in &terms {
                let (a, b) = (load(a), load(b));
                sums = [sums[0] + (a * c - b * d), sums[1] + (a * d + b * c)];
            }
            real[at..at + LANES].copy_from_slice(sums[0].as_array());
            imaginary[at..at + LANES].copy_from_slice(sums[1].as_array());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{normal, seeded};

    #[test]
    fn matches_the_definition_and_inverts() {
        for (width, height) in [(8, 8), (24, 10), (30, 16)] {
            let generator = &mut seeded(1);
            let pixels: Vec<f32> = (0..width * height).map(|_| normal(generator)).collect();
            let fourier = Fourier::new(width, height);
            let spectrum = fourier.forward(&pixels);
            for (entry, (real, imaginary)) in spectrum.real.iter().zip(&spectrum.imaginary).enumerate() {
                let (across, down) = (entry / fourier.kept(), entry % fourier.kept());
                let turns = |at: usize| {
                    (across * (at % width)) as f64 / width as f64
                        + (down * (at / width)) as f64 / height as f64
                };
                let sum = |wave: fn(f64) -> f64| {
                    pixels
                        .iter()
                        .enumerate()
                        .map(|(at, pixel)| pixel * wave(-TAU * turns(at)) as f32)
                        .sum::<f32>()
                };
                assert!((real - sum(f64::cos)).hypot(imaginary - sum(f64::sin)) < 1e-3);
            }
            assert!(fourier.inverse(spectrum).iter().zip(&pixels).all(|(a, b)| (a - b).abs() < 1e-5));
        }
    }
}
