//! The orthonormal 8x8 cosine transform, in which stationary noise is nearly uncorrelated.
//!
//! Coefficients are ordered by parity class: sixteen that are even both ways, then those odd down,
//! odd across, and odd both ways. Mirroring a patch only changes the signs of whole classes.

use wide::bytemuck::{cast, cast_ref};
use wide::f32x4;

use crate::picture::plane::{Area, Plane};

pub const SIDE: usize = 8;
pub const SIZE: usize = SIDE * SIDE;

/// 64 pixels, row by row, or 64 coefficients, class by class. Coefficient 0 is the DC.
pub type Block = [f32x4; SIZE / 4];

pub const ZERO: Block = [f32x4::ZERO; SIZE / 4];

/// The vertical and horizontal frequency of a coefficient, from 0 to 7.
pub const fn frequency(index: usize) -> (usize, usize) {
    (index % 4 * 2 + index / 16 % 2, index / 4 % 4 * 2 + index / 32)
}

#[inline]
pub fn values(block: &Block) -> &[f32; SIZE] {
    cast_ref(block)
}

/// Sets the DC coefficient to zero, and returns the mean of the pixels.
#[inline]
pub fn take_mean(coefficients: &mut Block) -> f32 {
    let mean = coefficients[0].to_array()[0] / SIDE as f32;
    coefficients[0] *= f32x4::from_array([0.0, 1.0, 1.0, 1.0]);
    mean
}

/// The sum of the products of two blocks.
#[inline]
pub fn inner(left: &Block, right: &Block) -> f32 {
    left.iter().zip(right).fold(f32x4::ZERO, |sum, (&left, &right)| sum + left * right).reduce_add()
}

#[inline]
pub fn product(left: &Block, right: &Block) -> Block {
    let mut product = *left;
    product.iter_mut().zip(right).for_each(|(product, &right)| *product *= right);
    product
}

#[inline]
pub fn scaled(block: &Block, factor: f32) -> Block {
    product(block, &[f32x4::splat(factor); SIZE / 4])
}

/// One over the sum of two variances.
pub fn precision(signal: &Block, noise: &Block) -> Block {
    std::array::from_fn(|at| 1.0 / (signal[at] + noise[at]))
}

/// The pixels of the patch whose top left one is (x, y), with the plane mirrored where it falls short.
#[inline]
pub fn pixels(plane: &Plane, x: i32, y: i32) -> Block {
    let patch = Area::square(x, y, SIDE as i32);
    if patch.within(plane.area) == patch { pixels_inside(plane, x, y) } else { pixels_mirrored(plane, x, y) }
}

#[cold]
fn pixels_mirrored(plane: &Plane, x: i32, y: i32) -> Block {
    cast::<[f32; SIZE], _>(std::array::from_fn(|at| {
        plane.mirrored(x + (at % SIDE) as i32, y + (at / SIDE) as i32)
    }))
}

#[inline(always)]
fn pixels_inside(plane: &Plane, x: i32, y: i32) -> Block {
    let (start, stride) = (plane.offset(x, y), plane.area.width());
    let mut rows = [[0.0_f32; SIDE]; SIDE];
    for (index, row) in rows.iter_mut().enumerate() {
        row.copy_from_slice(&plane.data[start + index * stride..][..SIDE]);
    }
    cast(rows)
}

/// The coefficients of the patch whose top left pixel is (x, y), which lies inside the plane.
pub fn of_patch(plane: &Plane, x: i32, y: i32) -> Block {
    forward(&pixels_inside(plane, x, y))
}

// These two spell out their steps, because closures over arrays are not reliably inlined in wasm.

#[inline(always)]
pub fn forward(p: &Block) -> Block {
    let left = transform([p[0], p[2], p[4], p[6], p[8], p[10], p[12], p[14]]);
    let right = transform([p[1], p[3], p[5], p[7], p[9], p[11], p[13], p[15]]);
    let even_down = transform(cast([f32x4::transpose(left[0]), f32x4::transpose(right[0])]));
    let odd_down = transform(cast([f32x4::transpose(left[1]), f32x4::transpose(right[1])]));
    cast([even_down[0], odd_down[0], even_down[1], odd_down[1]])
}

#[inline(always)]
pub fn inverse(coefficients: &Block) -> Block {
    let classes: &[[f32x4; 4]; 4] = cast_ref(coefficients);
    let even_down: [[f32x4; 4]; 2] = cast(restore([classes[0], classes[2]]));
    let odd_down: [[f32x4; 4]; 2] = cast(restore([classes[1], classes[3]]));
    let l = restore([f32x4::transpose(even_down[0]), f32x4::transpose(odd_down[0])]);
    let r = restore([f32x4::transpose(even_down[1]), f32x4::transpose(odd_down[1])]);
    [l[0], r[0], l[1], r[1], l[2], r[2], l[3], r[3], l[4], r[4], l[5], r[5], l[6], r[6], l[7], r[7]]
}

/// Half the cosines of 1/16, 2/16, ... 7/16 of a half turn.
const C1: f32 = 0.490_392_64;
const C2: f32 = 0.461_939_77;
const C3: f32 = 0.415_734_8;
const C4: f32 = 0.353_553_38;
const C5: f32 = 0.277_785_12;
const C6: f32 = 0.191_341_72;
const C7: f32 = 0.097_545_16;

/// Four one-dimensional transforms at once: the even frequencies, then the odd.
#[inline(always)]
fn transform(x: [f32x4; 8]) -> [[f32x4; 4]; 2] {
    let [a, b, c, d] = [x[0] + x[7], x[1] + x[6], x[2] + x[5], x[3] + x[4]];
    let (outer, inner, first, second) = (a + d, b + c, a - d, b - c);
    let even =
        [(outer + inner) * C4, first * C2 + second * C6, (outer - inner) * C4, first * C6 - second * C2];
    [even, odd_part([x[0] - x[7], x[1] - x[6], x[2] - x[5], x[3] - x[4]])]
}

#[inline(always)]
fn restore([even, odd]: [[f32x4; 4]; 2]) -> [f32x4; 8] {
    let (outer, inner) = ((even[0] + even[2]) * C4, (even[0] - even[2]) * C4);
    let (first, second) = (even[1] * C2 + even[3] * C6, even[1] * C6 - even[3] * C2);
    let [a, b, c, d] = [outer + first, inner + second, inner - second, outer - first];
    let [e, f, g, h] = odd_part(odd);
    [a + e, b + f, c + g, d + h, d - h, c - g, b - f, a - e]
}

/// The odd frequencies' matrix is symmetric, so it serves both directions.
#[inline(always)]
fn odd_part([a, b, c, d]: [f32x4; 4]) -> [f32x4; 4] {
    [
        a * C1 + b * C3 + c * C5 + d * C7,
        a * C3 - b * C7 - c * C1 - d * C5,
        a * C5 - b * C1 + c * C7 + d * C3,
        a * C7 - b * C5 + c * C3 - d * C1,
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_definition_and_inverts() {
        let pixels: [f32; SIZE] = std::array::from_fn(|index| (index * index % 17) as f32 / 17.0);
        let cosine = |frequency: usize, place: usize| {
            let scale = if frequency == 0 { 0.125_f32.sqrt() } else { 0.5 };
            scale * (std::f32::consts::PI * (frequency * (2 * place + 1)) as f32 / 16.0).cos()
        };
        let coefficients = forward(&cast(pixels));
        for (index, actual) in values(&coefficients).iter().enumerate() {
            let (down, across) = frequency(index);
            let expected: f32 =
                (0..SIZE).map(|at| pixels[at] * cosine(down, at / 8) * cosine(across, at % 8)).sum();
            assert!((actual - expected).abs() < 1e-5);
        }
        for (restored, pixel) in values(&inverse(&coefficients)).iter().zip(pixels) {
            assert!((restored - pixel).abs() < 1e-6);
        }
    }
}
