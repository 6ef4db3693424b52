//! Synthetic scenes, whose clean pixels and noise are known.

use patchprior::denoise::Error;
use patchprior::model_file::ModelFile;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use patchprior::denoise::Speciality;

use super::*;

#[test]
fn white_noise_is_found_and_removed_and_best_beats_fast() {
    for channels in [1, 3] {
        let clean = scene(160, 160, channels);
        let noisy = noisy(&clean, 25.0);
        let sigma = DENOISER.estimate(std::slice::from_ref(&noisy), None).unwrap().sigma();
        assert!((sigma - 25.0).abs() < 2.5, "estimated {sigma}");
        let [fast, best] = [Quality::Fast, Quality::Best]
            .map(|quality| distance(&denoise(&noisy, None, with(quality)), &clean));
        assert!(fast < 7.5 && best < fast, "fast {fast}, best {best}");
    }
}

#[test]
fn correlated_noise_that_is_stronger_in_the_shadows_is_mostly_removed_everywhere() {
    let clean = image(256, 256, 3, |_, y, channel| 0.03 * channel + if y < 128.0 { 0.2 } else { 0.7 });
    let white = noisy(&image(258, 258, 4, |_, _, _| 0.0), 1.0);
    let noisy = image(256, 256, 3, |x, y, channel| {
        let blurred = |plane: usize| {
            let tap = |at: usize| white.data[((y as usize + at / 3) * 258 + x as usize + at % 3) * 4 + plane];
            (0..9).map(|at| tap(at) * [1.0, 2.0, 1.0][at / 3] * [1.0, 2.0, 1.0][at % 3] / 6.0).sum::<f32>()
        };
        let sigma = if y < 128.0 { 9.0 } else { 3.0 };
        clean.data[(y as usize * 256 + x as usize) * 3 + channel as usize]
            + sigma * (blurred(3) + 0.7 * blurred(channel as usize))
    });
    let result = denoise(&noisy, None, Settings::default());
    for y in [0, 144] {
        let [clean, noisy, result] =
            [&clean, &noisy, &result].map(|image| image.crop(Rect { x: 0, y, width: 256, height: 112 }));
        assert!(distance(&result, &clean) < 0.35 * distance(&noisy, &clean));
    }
}

#[test]
fn a_smooth_highlight_does_not_hide_the_noise_elsewhere() {
    let mut photo = noisy(&scene(256, 256, 3), 8.0);
    let sky = mapped(
        &noisy(&image(256, 100, 3, |x, _, channel| 0.95 + 0.0001 * x + 0.01 * channel), 0.4),
        |value| (value * 255.0).round() / 255.0,
    );
    photo.paste(sky.bounds(), &sky);
    let ground = Rect { x: 0, y: 110, width: 256, height: 146 };
    let result = denoise(&photo, None, Settings::default()).crop(ground);
    assert!(distance(&result, &scene(256, 256, 3).crop(ground)) < 4.0);
}

#[test]
fn a_clean_picture_is_left_alone() {
    let clean = mapped(&scene(160, 160, 3), |value| (value * 255.0).round() / 255.0);
    assert!(distance(&denoise(&clean, None, Settings::default()), &clean) < 0.6);
    // Its stripes are a little like interference, so the verdict is on the part without them.
    assert!(estimate(&clean.crop(Rect { x: 0, y: 0, width: 160, height: 64 })).is_slight());
}

#[test]
fn dither_and_pixel_art_are_not_noise() {
    let (mut dithered, mut error) = (scene(96, 64, 1), 0.0);
    for value in &mut dithered.data {
        let wanted = *value + error;
        *value = wanted.round();
        error = wanted - *value;
    }
    let random = noisy(&image(22, 16, 1, |_, _, _| 0.5), 80.0);
    let pixel_art = image(64, 48, 1, |x, y, _| {
        (random.data[y as usize / 3 * 22 + x as usize / 3].clamp(0.0, 1.0) * 5.0).round() / 5.0
    });
    for (index, drawing) in [dithered, pixel_art].into_iter().enumerate() {
        let change = distance(&denoise(&drawing, None, Settings::default()), &drawing);
        assert!(change < 0.5, "drawing {index} changes by {change}");
    }
}

#[test]
fn clipped_noise_leaves_shadows_and_highlights_their_brightness() {
    let clean = image(192, 192, 3, |x, _, _| [0.04, 0.5, 0.96][x as usize / 64]);
    let file = mapped(&noisy(&clean, 50.0), |value| (value.clamp(0.0, 1.0) * 255.0).round() / 255.0);
    for sigma in [Some(50.0), None] {
        let result = denoise(&file, sigma, Settings::default());
        for (x, expected) in [(0, 0.04), (136, 0.96)] {
            let part = result.crop(Rect { x, y: 0, width: 56, height: 192 }).data;
            let mean = part.iter().sum::<f32>() / part.len() as f32;
            assert!((mean - expected).abs() < 0.012, "{mean} for {expected}");
        }
    }
}

#[test]
fn a_vanishing_sigma_or_strength_gives_the_input() {
    let noisy = noisy(&scene(40, 30, 3), 120.0);
    for quality in [Quality::Fast, Quality::Best] {
        for (sigma, strength) in [(0.0, 1.0), (0.001, 1.0), (25.0, 0.0), (25.0, 0.0001)] {
            let change =
                distance(&denoise(&noisy, Some(sigma), Settings { strength, ..with(quality) }), &noisy);
            assert!(change < 0.01, "{change} at {quality:?}, sigma {sigma}, strength {strength}");
        }
    }
}

#[test]
fn more_strength_removes_more() {
    let noisy = noisy(&scene(96, 96, 3), 15.0);
    for quality in [Quality::Fast, Quality::Best] {
        let removed = [0.3, 0.6, 1.0, 2.0, 4.0].map(|strength| {
            distance(&denoise(&noisy, Some(15.0), Settings { strength, ..with(quality) }), &noisy)
        });
        assert!(removed.is_sorted() && removed[0] < 0.4 * removed[2], "{removed:?}");
    }
}

#[test]
fn a_flat_picture_stays_flat_and_a_grey_one_grey() {
    let (flat, grey) =
        (image(50, 40, 3, |_, _, channel| 0.3 + 0.2 * channel), noisy(&scene(50, 40, 1), 20.0));
    let grey = image(50, 40, 3, |x, y, _| grey.data[50 * y as usize + x as usize]);
    for quality in [Quality::Fast, Quality::Best] {
        assert!(distance(&denoise(&flat, Some(10.0), with(quality)), &flat) < 0.01);
        let pixels = denoise(&grey, Some(20.0), with(quality)).data;
        assert!(
            pixels
                .as_chunks()
                .0
                .iter()
                .all(|[red, green, blue]| (red - green).abs() + (green - blue).abs() < 1e-5)
        );
    }
}

#[test]
fn grain_puts_luma_back_and_colour_strength_spares_chroma() {
    let noisy = noisy(&scene(48, 48, 3), 20.0);
    let untouched =
        denoise(&noisy, Some(20.0), Settings { grain: 1.0, colour_strength: 0.0, ..Settings::default() });
    assert!(distance(&untouched, &noisy) < 0.05);
    let grey = denoise(&noisy, Some(20.0), Settings { grain: 1.0, ..Settings::default() });
    // Two of the three axes of colour have lost their noise.
    assert!((distance(&grey, &noisy) / (20.0 * (2.0_f32 / 3.0).sqrt()) - 1.0).abs() < 0.1);
}

#[test]
fn hidden_pixels_neither_count_nor_bleed() {
    let clean = image(128, 128, 3, |_, _, channel| 0.1 + 0.4 * channel);
    let mut noisy = noisy(&clean, 10.0);
    noisy.paste(Rect { x: 0, y: 0, width: 51, height: 128 }, &image(51, 128, 3, |_, _, _| f32::NAN));
    let result = denoise(&noisy, None, Settings::default());
    let rim = Rect { x: 51, y: 0, width: 3, height: 128 };
    assert!(distance(&result.crop(rim), &clean.crop(rim)) < 2.5);
}

#[test]
fn a_grey_mixture_can_stand_in_and_other_models_cannot() {
    let clean = scene(96, 96, 3);
    let denoiser =
        Denoiser::bundled().with_model(include_bytes!("../../../www/models/gmm-8.safetensors")).unwrap();
    let result = denoiser.denoise(&noisy(&clean, 25.0), Some(25.0), &Settings::default()).unwrap();
    assert!(distance(&result, &clean) < 7.0);
    assert!(denoiser.with_model(include_bytes!("../../../www/models/noise.safetensors")).is_err());
}

#[test]
fn a_correction_opens_only_with_the_models_that_it_was_trained_with() {
    let [prior, estimator, correction] = ["photo", "noise", "correction-grey"].map(|name| {
        std::fs::read(format!("{}/www/models/{name}.safetensors", env!("CARGO_MANIFEST_DIR"))).unwrap()
    });
    let retrained = |bytes: &[u8]| {
        let mut file = ModelFile::from_bytes(bytes).unwrap();
        file.set("seed", 99);
        file.to_bytes()
    };
    let mut denoiser = Denoiser::new(&prior, &estimator).unwrap();
    let (photo, best) = (scene(32, 32, 1), Settings { quality: Quality::Best, ..Settings::default() });
    assert!(matches!(denoiser.denoise(&photo, Some(10.0), &best), Err(Error::NoCorrection)));
    denoiser.add_correction(&correction).unwrap();
    assert!(denoiser.denoise(&photo, Some(10.0), &best).is_ok());
    assert!(matches!(denoiser.denoise(&scene(32, 32, 3), Some(10.0), &best), Err(Error::NoCorrection)));
    for (prior, estimator) in [(&retrained(&prior), &estimator), (&prior, &retrained(&estimator))] {
        let added = Denoiser::new(prior, estimator).unwrap().add_correction(&correction);
        assert!(matches!(added, Err(Error::MismatchedModels)));
    }
}

#[test]
fn white_noise_and_camera_noise_get_their_own_corrections() {
    let speciality = |image: Image| DENOISER.estimate(&[image], None).unwrap().speciality();
    assert_eq!(speciality(noisy(&scene(160, 160, 1), 25.0)), Speciality::Grey);
    assert_eq!(speciality(noisy(&scene(160, 160, 3), 25.0)), Speciality::Colour);
    let crop = Rect { x: 700, y: 300, width: 256, height: 256 };
    assert_eq!(speciality(sample("dandelion-noisy.jpg").crop(crop)), Speciality::General);
}

#[test]
fn absurd_pixels_are_refused() {
    let result = DENOISER.denoise(&image(9, 9, 1, |x, _, _| x * 1e20), Some(5.0), &Settings::default());
    assert!(matches!(result, Err(Error::PixelOutOfRange(_))));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_range_of_pixels_stays_finite(side in 1..40_usize, scale in -12..3, sigma: Option<u8>, best: bool) {
        let noisy = mapped(&noisy(&scene(side, side, 3), 100.0), |value| value * 10_f32.powi(scale));
        let result = denoise(&noisy, sigma.map(f32::from), with(if best { Quality::Best } else { Quality::Fast }));
        prop_assert!(result.data.iter().all(|value| value.abs() < 10_f32.powi(scale + 1) + 1.0));
    }
}
