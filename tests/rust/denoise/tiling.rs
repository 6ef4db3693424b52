//! However a picture is cut up, the result is the same.

use patchprior::denoise::survey;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn tiles_agree_exactly_where_their_margins_end_inside_the_photo() {
    for (quality, channels) in
        [(Quality::Fast, 3), (Quality::Fast, 1), (Quality::Best, 3), (Quality::Best, 1)]
    {
        for (width, height) in [(613, 9), (9, 613)] {
            let mut noisy = noisy(&scene(width, height, channels), 20.0);
            noisy.data[2700 * channels..2790 * channels].fill(f32::NAN);
            assert!(tiled(&noisy, quality, 203) == tiled(&noisy, quality, 1000), "{quality:?}, {channels}");
        }
    }
}

#[test]
fn a_photograph_larger_than_the_margins_is_the_same_when_cut_both_ways() {
    let photo = sample("dandelion-noisy.jpg").crop(Rect { x: 700, y: 300, width: 611, height: 587 });
    for quality in [Quality::Fast, Quality::Best] {
        let inner = DENOISER.tiles(photo.bounds(), photo.bounds(), quality, Some(299))[0].source;
        assert!(inner.width < photo.width && inner.height < photo.height);
        assert!(tiled(&photo, quality, 299) == tiled(&photo, quality, 1000), "{quality:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_size_tiles_alike(width in 1..40_usize, height in 1..40_usize, colour: bool, best: bool, side in 13..30_usize) {
        let noisy = noisy(&scene(width, height, if colour { 3 } else { 1 }), 20.0);
        let quality = if best { Quality::Best } else { Quality::Fast };
        prop_assert!(tiled(&noisy, quality, side) == tiled(&noisy, quality, 1000));
    }

    #[test]
    fn tiles_cover_each_pixel_once_wherever_the_view_is(x in 0..1500_usize, y in 0..700_usize, width in 0..900_usize, height in 0..900_usize) {
        let mut covered = vec![0; 1500 * 700];
        for tile in DENOISER.tiles(Rect { x: 0, y: 0, width: 1500, height: 700 }, Rect { x, y, width, height }, Quality::Fast, None) {
            let Rect { x, y, width, height } = tile.target;
            (y..y + height).for_each(|row| covered[row * 1500 + x..][..width].iter_mut().for_each(|count| *count += 1));
        }
        prop_assert!(covered.iter().all(|&count| count == 1));
    }

    #[test]
    fn the_survey_lies_inside_and_stays_small(width in 1..20_000_usize, height in 1..20_000_usize) {
        let rects = survey(width, height);
        prop_assert!(rects.iter().all(|rect| rect.x + rect.width <= width && rect.y + rect.height <= height));
        prop_assert!((1..=640 * 640).contains(&rects.iter().map(|rect| rect.width * rect.height).sum::<usize>()));
    }
}
