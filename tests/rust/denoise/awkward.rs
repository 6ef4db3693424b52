//! Kinds of picture that mislead a noise estimate, made from the sample photos. Nothing is set by hand.

use rand::RngExt;
use rand_distr::Poisson;

use super::*;

/// Lines of letters with smooth edges, each a few of the segments of a calculator's display.
fn page(side: usize, letter: f32, [paper, ink]: [f32; 2]) -> Image {
    let is_inked = |x: f32, y: f32| {
        let (x, y) = (x / letter, y / (1.9 * letter));
        let segments = (x as u32 * 37 + y as u32 * 101).wrapping_mul(2_654_435_761) >> 24;
        let (across, down) = (x.fract(), 1.9 * y.fract());
        let bars = (0..3).map(|bar| across < 0.75 && (0.0..0.17).contains(&(down - 0.55 * bar as f32)));
        let stems = (0..2).map(|stem| down < 1.27 && (0.0..0.17).contains(&(across - 0.58 * stem as f32)));
        segments > 30 && bars.chain(stems).enumerate().any(|(bit, is_on)| is_on && segments >> bit & 1 == 1)
    };
    image(side, side, 1, |x, y, _| {
        let inked =
            (0..16).filter(|at| is_inked(x + (at % 4) as f32 / 4.0, y + (at / 4) as f32 / 4.0)).count();
        paper + (ink - paper) * inked as f32 / 16.0
    })
}

#[test]
fn gain_and_offset_change_neither_the_result_nor_the_level() {
    let truth = colour_photo().crop(SQUARE);
    let photo = saved(&noisy(&truth, 9.0));
    for (quality, sigma) in [(Quality::Fast, None), (Quality::Fast, Some(9.0)), (Quality::Best, None)] {
        let expected = psnr(&denoise(&photo, sigma, with(quality)), &truth);
        assert!(expected > psnr(&photo, &truth) + 4.0);
        for (gain, offset) in [(1.0 / 257.0, 0.0), (16.0 / 257.0, 0.5), (255.0, -300.0)] {
            let stored = mapped(&photo, |value| gain * value + offset);
            let sigma = sigma.map(|sigma| sigma * gain);
            if sigma.is_none_or(|sigma| sigma <= 255.0) {
                let result = mapped(&denoise(&stored, sigma, with(quality)), |value| (value - offset) / gain);
                assert!((psnr(&result, &truth) - expected).abs() < 0.05, "{quality:?} at a gain of {gain}");
            }
        }
    }
    let ten_bits = estimate(&mapped(&photo, |value| value * 1020.0 / 65535.0));
    assert!((ten_bits.level() / 9.0 - 1.0).abs() < 0.15 && !ten_bits.is_slight(), "{}", ten_bits.level());
    assert_eq!((ten_bits.span(), estimate(&photo).span()), (1.0 / 64.0, 1.0));
}

#[test]
fn a_dim_picture_is_still_cleaned_beside_a_white_label() {
    let truth = sample("chelsea.png").crop(SQUARE);
    let photo = saved(&noisy(&truth, 9.0));
    let mut stored = mapped(&photo, |value| value / 32.0);
    stored.paste(Rect { x: 0, y: 0, width: 40, height: 3 }, &image(40, 3, 1, |_, _, _| 1.0));
    let below = Rect { x: 0, y: 32, width: 192, height: 160 };
    let result = mapped(&denoise(&stored, None, Settings::default()), |value| value * 32.0);
    let gain = psnr(&result.crop(below), &truth.crop(below)) - psnr(&photo, &truth);
    assert!(gain > 2.5, "{gain}");
}

#[test]
fn a_noisy_photo_is_cleaned_inside_a_page_that_stays_as_it_is() {
    let (place, truth) = (Rect { x: 45, y: 51, ..SQUARE }, sample("chelsea.png").crop(SQUARE));
    let (mut screenshot, photo) = (saved(&page(320, 7.0, [1.0, 0.1])), saved(&noisy(&truth, 18.0)));
    screenshot.paste(place, &photo);
    for quality in QUALITIES {
        let result = denoise(&screenshot, None, with(quality));
        let bare = psnr(&denoise(&photo, Some(18.0), with(quality)), &truth);
        let inside = psnr(&result.crop(place), &truth);
        assert!(inside > bare - 1.4, "{inside} against {bare} at {quality:?}");
        let beside = Rect { x: 252, y: 0, width: 68, height: 320 };
        assert!(distance(&result.crop(beside), &screenshot.crop(beside)) < 1.0, "{quality:?}");
    }

    let tile = DENOISER.tiles(screenshot.bounds(), screenshot.bounds(), Quality::Fast, None)[0];
    let levels = DENOISER.noise_levels(&screenshot, tile, &estimate(&screenshot)).unwrap();
    assert!((levels.data[9 * 20 + 9] - 18.0).abs() < 3.0 && levels.data[9 * 20 + 18] < 1.5);
}

#[test]
fn small_text_and_codes_are_kept() {
    let generator = &mut seeded(3);
    let modules: Vec<bool> = (0..64 * 64).map(|_| generator.random()).collect();
    let code = image(192, 192, 1, |x, y, _| f32::from(modules[y as usize / 3 * 64 + x as usize / 3]));
    for drawing in [saved(&page(192, 4.3, [1.0, 0.2])), saved(&page(192, 5.5, [0.1, 0.9])), code] {
        for quality in QUALITIES {
            let score = psnr(&denoise(&drawing, None, with(quality)), &drawing);
            assert!(score > 44.0, "{score} at {quality:?}");
        }
    }
}

#[test]
fn scans_are_cleaned_on_bright_paper_and_on_dark() {
    for tones in [[0.95, 0.1], [0.04, 0.9]] {
        let truth = page(192, 14.0, tones);
        let scan = saved(&noisy(&truth, 5.0));
        for quality in QUALITIES {
            let known = psnr(&denoise(&scan, Some(5.0), with(quality)), &truth);
            let blind = psnr(&denoise(&scan, None, with(quality)), &truth);
            assert!(blind > known - 1.0 && blind > psnr(&scan, &truth) + 2.0, "{blind} against {known}");
        }
    }
}

#[test]
fn photon_noise_does_better_than_with_any_one_sigma() {
    let (truth, generator) = (sample("camera.png").crop(SQUARE), &mut seeded(5));
    let photo =
        saved(&mapped(&truth, |value| generator.sample(Poisson::new(30.0 * value + 1e-3).unwrap()) / 30.0));
    let score = |sigma| psnr(&denoise(&photo, sigma, Settings::default()), &truth);
    assert!([25.0, 32.0, 39.0, 46.0].into_iter().all(|sigma| score(None) > score(Some(sigma))));
}

#[test]
fn stars_stay() {
    for channels in [1, 3] {
        // One star in every square of 16, from faint to saturated, each hardly wider than a pixel.
        let sky = image(192, 192, channels, |x, y, channel| {
            let peak = (0.2 + 0.1 * (x / 16.0).floor()) * (1.0 + 0.15 * channel * (y / 96.0 - 1.0));
            let distance = (x % 16.0 - 7.0).hypot(y % 16.0 - 9.0);
            (0.08 + peak * (-0.5 * (distance / 0.6).powi(2)).exp()).min(1.0)
        });
        let result = denoise(&saved(&noisy(&sky, 4.0)), None, Settings::default());
        for star in 0..144 {
            let centre = Rect { x: star % 12 * 16 + 7, y: star / 12 * 16 + 9, width: 1, height: 1 };
            let [kept, light] = [&result, &sky]
                .map(|image| image.crop(centre).data.iter().map(|value| value - 0.08).sum::<f32>());
            assert!(kept > 0.55 * light, "star {star} keeps {kept} of {light}");
        }
    }
}

#[test]
fn a_plain_area_gives_its_noise_to_the_whole_picture() {
    let mut truth = colour_photo();
    let plain = Rect { x: 5, y: 9, width: 70, height: 60 };
    truth.paste(plain, &image(70, 60, 3, |x, _, _| 0.4 + 0.001 * x));
    let photo = noisy(&truth, 12.0);
    let measure = |rect| DENOISER.measure(std::slice::from_ref(&photo), &photo.crop(rect));
    let noise = measure(plain).unwrap();
    assert!((noise.sigma() - 12.0).abs() < 0.4, "{}", noise.sigma());

    let tile = DENOISER.tiles(photo.bounds(), photo.bounds(), Quality::Fast, None)[0];
    let result = DENOISER.denoise_tile(&photo, tile, &noise, &Settings::default()).unwrap();
    assert!(psnr(&result, &truth) > psnr(&denoise(&photo, Some(12.0), Settings::default()), &truth) - 0.15);
    assert!(measure(Rect { width: 15, ..plain }).is_err());
}

#[test]
fn a_few_counted_photons_keep_their_total() {
    let (truth, generator) = (sample("camera.png").crop(SQUARE), &mut seeded(5));
    for peak in [0.3, 1.0, 4.0] {
        let counts =
            mapped(&truth, |value| generator.sample(Poisson::new(peak * value + 1e-3).unwrap()) / 255.0);
        let total = |image: &Image| image.data.iter().sum::<f32>();
        let kept = total(&denoise(&counts, None, Settings::default())) / total(&counts);
        assert!((kept - 1.0).abs() < 0.02, "{kept} at a peak of {peak}");
    }
}
