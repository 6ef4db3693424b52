//! The pass in plain double precision: a full sort of the neighbours, and a 64x64 Wiener filter.

use nalgebra::{DMatrix, DVector};

use super::matching::FORGIVEN;
use super::wiener::{CONDITIONING, EVIDENCE, LOST_DETAIL};
use super::*;
use crate::denoise::dct::SIZE;
use crate::denoise::passes::testing::*;
use crate::picture::plane::Plane;

fn group(pilot: &Plane, x: i32, y: i32, radius: i32) -> Vec<(i32, i32)> {
    let (own, own_mean) = patch(pilot, x, y);
    let distance = |&(x, y): &(i32, i32)| {
        let (other, mean) = patch(pilot, x, y);
        ((&own - other).norm_squared()
            + f64::from((1.0 - FORGIVEN) * SIZE as f32 * (mean - own_mean).powi(2)))
        .to_bits()
    };
    let mut places: Vec<_> = Area::square(x - radius, y - radius, 2 * radius + 1).places().collect();
    places.sort_by_cached_key(distance);
    places[..GROUP].to_vec()
}

fn filter(Groups { lattice, radius }: Groups, input: Input, pilot: &Plane) -> Plane {
    overlapped(&input.noisy.luma, lattice, radius, |x, y| {
        let members = group(pilot, x, y, radius);
        let noise = variances(input.noise(LUMA, x, y) * EXTRA_NOISE);
        let columns = |plane| {
            DMatrix::from_columns(&members.iter().map(|&(x, y)| patch(plane, x, y).0).collect::<Vec<_>>())
        };
        let (patches, mut guides) = (columns(&input.noisy.luma), columns(pilot));

        let believed = |missed: f64, noise: f64| {
            missed.powi(3) / (missed * missed + noise * f64::from(EVIDENCE) / GROUP as f64)
        };
        let missed = (&patches - &guides).column_mean().zip_map(&noise, believed);
        guides.column_iter_mut().for_each(|mut guide| guide += &missed);
        let learned = &guides * guides.transpose() / GROUP as f64;
        let lost = |energy: f64, noise: f64| {
            noise * f64::from(LOST_DETAIL) * (energy / (energy + noise)).sqrt()
                + energy * f64::from(CONDITIONING)
        };
        let diagonal = DMatrix::from_diagonal(&(learned.diagonal().zip_map(&noise, lost) + &noise));
        let precision = (&learned + diagonal).try_inverse().unwrap();

        let found = DMatrix::from_diagonal(&noise) * &precision * patches;
        let freedom = (learned * precision).trace();
        let each = members.iter().zip(found.column_iter()).map(|(&(x, y), noise)| {
            let mut noise = DVector::from(noise);
            noise[0] = f64::from(SIDE as f32 * (patch(&input.noisy.luma, x, y).1 - patch(pilot, x, y).1));
            Found { x, y, noise, weight: (1.0 + freedom).sqrt().recip() }
        });
        each.collect()
    })
}

#[test]
fn the_pass_matches_the_whole_wiener_filter() {
    let case = Case::new(32);
    let pass = || Groups { lattice: Lattice { period: 37, shift: 6 }, radius: 5 };
    let expected = filter(pass(), case.input(), &case.estimate.luma);
    assert!(difference(&expected, &case.noisy.luma) > 0.7);
    let difference = difference(&expected, &case.result_of(pass()).luma);
    assert!(difference < 0.01, "{difference}");
}
