//! Noise that is laid straight on a picture's values: white, counted photons, and the
//! correlated noise of a camera's finished file.

use rand::RngExt;

use super::log_uniform;
use crate::linalg::{add_scaled, dot};
use crate::picture::channels::Channels;
use crate::picture::plane::{Area, Plane};
use crate::picture::planes::{Picture, blur, convolve};
use crate::random::{Generator, normal};

/// The standard deviations, in pixels, of the blurs of which correlated noise is mixed.
const BLURS: [f32; 5] = [0.1, 0.6, 1.0, 1.8, 3.5];

/// Noise is always drawn afresh. Parts of one large plane would be quicker, but a network learns that by heart.
pub fn gaussian(area: Area, generator: &mut Generator) -> Plane {
    Plane { area, data: (0..area.width() * area.height()).map(|_| normal(generator)).collect() }
}

/// White noise of unit variance, in the shape of `picture`.
pub fn like(picture: &Picture, generator: &mut Generator) -> Picture {
    picture.each(|plane| gaussian(plane.area, generator))
}

/// One plane of white noise under each of the blurs, each at unit variance and with its weight in `mix`.
fn mixed(mix: &[f32], area: Area, generator: &mut Generator) -> Plane {
    let white = gaussian(area, generator);
    let mut sum = Plane::zeros(area);
    for (&deviation, &weight) in BLURS.iter().zip(mix) {
        add_scaled(&mut sum.data, weight, &with_unit_variance(blur(&white, deviation)).data);
    }
    sum
}

pub fn white(scene: &Picture, deviation: f32, generator: &mut Generator) -> Picture {
    scene.zip(&like(scene, generator), |value, noise| value + deviation * noise)
}

/// Also gives the standard deviation at white.
pub fn photons(scene: &Picture, generator: &mut Generator) -> (Picture, f32) {
    let peak = log_uniform(4.0, if generator.random() { 100.0 } else { 1500.0 }, generator);
    let mut counts = scene.zip(&like(scene, generator), |value, noise| {
        let mean = peak * value;
        if mean > 15.0 { (mean + mean.sqrt() * noise + (noise * noise - 1.0) / 6.0).round() } else { -mean }
    });
    counts = counts.map(|count| if count > 0.0 { count } else { poisson(-count, generator) });
    // A photomultiplier gives each photon a gain of its own, and any amplifier adds a little.
    let mut maybe = |low: f32, high: f32| {
        if generator.random_bool(0.4) { log_uniform(low, high, generator) } else { 0.0 }
    };
    let excess = maybe(0.2, 0.8);
    let read = maybe(0.05, 0.25 * peak.sqrt());
    let shot = counts.zip(&like(scene, generator), |count, noise| {
        (count + noise * (excess * excess * count + read * read).sqrt()) / peak
    });
    if generator.random_bool(0.25) {
        // A scanning beam smears each reading along its line.
        let smear = generator.random_range(0.03..0.2);
        let noise = shot
            .zip(scene, |shot, scene| shot - scene)
            .each(|plane| convolve(plane, &[smear, 1.0 - 2.0 * smear, smear], &[0.0, 1.0, 0.0]));
        return (scene.zip(&noise, |scene, noise| scene + noise), 0.0);
    }
    (shot, ((1.0 + excess * excess) * peak + read * read).sqrt() / peak)
}

/// Demosaicing, noise reduction and sharpening all end as a correlation of the noise, and the tone curve
/// as its dependence on brightness, so here those are drawn at random.
pub fn finished(scene: &Picture, generator: &mut Generator) -> Picture {
    let luma = log_uniform(1.2, 7.0, generator) * if generator.random_bool(0.15) { 3.0 } else { 1.0 } / 255.0;
    let chroma = if generator.random_bool(0.05) { 0.0 } else { luma * log_uniform(0.15, 1.2, generator) };
    let luma_blur = generator.random_range(-0.9..2.0);
    let mixes = [
        random_mix(luma, luma_blur, generator),
        random_mix(chroma, generator.random_range(luma_blur..4.5), generator),
    ];
    // A camera's own denoiser leaves speckles.
    let speckle = generator.random_range(-0.6_f32..0.4).max(0.0) / luma;
    let mut luma = mixed(&mixes[0], scene.area(), generator);
    luma.data.iter_mut().for_each(|noise| *noise *= 1.0 + speckle * noise.abs());
    let chroma = (scene.0.len() == 3).then(|| [(); 2].map(|()| mixed(&mixes[1], scene.area(), generator)));

    let slope = generator.random_range(-2.5..1.0);
    let bend = generator.random_range(-4.0..0.5);
    // Noise fades as the tone curve flattens, to none at white and sometimes to little at black.
    let toe = log_uniform(0.005, 0.15, generator);
    let black = log_uniform(0.001, 0.02, generator);
    let shoulder = log_uniform(3.0, 60.0, generator);
    let gains: [f32; 256] = std::array::from_fn(|level| {
        let value = level as f32 / 255.0;
        let ends = (value + black) / (value + toe) * (1.0 - value.powf(shoulder));
        (slope * (value - 0.35) + bend * (value - 0.35).powi(2)).exp() * ends
    });
    let noise = Picture::from_image(&Channels { luma, chroma }.join());
    scene.zip(&noise, |value, noise| value + noise * gains[usize::from((value * 255.0) as u8)])
}

pub fn with_unit_variance(mut plane: Plane) -> Plane {
    let gain = (plane.data.len() as f32 / (dot(&plane.data, &plane.data) + 1e-12)).sqrt();
    plane.data.iter_mut().for_each(|value| *value *= gain);
    plane
}

/// By inverting the distribution, which is quick for a small mean.
fn poisson(mean: f32, generator: &mut Generator) -> f32 {
    let mut count = 0.0;
    let mut probability = (-mean).exp();
    let mut rest = generator.random::<f32>() - probability;
    while rest > 0.0 && count < 50.0 {
        count += 1.0;
        probability *= mean / count;
        rest -= probability;
    }
    count
}

/// Weights that peak near blur number `centre`. Sharpening takes some of the wider blurs away.
fn random_mix(deviation: f32, centre: f32, generator: &mut Generator) -> [f32; BLURS.len()] {
    let spread = generator.random_range(0.4..1.4);
    let mut mix: [f32; BLURS.len()] = std::array::from_fn(|blur| {
        (-0.5 * ((blur as f32 - centre) / spread).powi(2)).exp() * log_uniform(0.5, 2.0, generator)
    });
    let total: f32 = mix.iter().sum();
    if centre < 1.5 && generator.random_bool(0.3) {
        mix[3] -= total * generator.random_range(0.0..0.2);
    }
    mix.map(|weight| deviation * weight / total)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::seeded;

    #[test]
    fn photon_noise_has_no_bias_and_the_deviation_that_it_states() {
        let generator = &mut seeded(1);
        let white = Picture::plain(Area::square(0, 0, 200), &[1.0]);
        for _ in 0..12 {
            let (shot, stated) = photons(&white, generator);
            let errors = shot.map(|value| value - 1.0).0.remove(0).data;
            let mean = errors.iter().sum::<f32>() / 4e4;
            let deviation = (dot(&errors, &errors) / 4e4).sqrt();
            assert!(
                mean.abs() < 0.03 * deviation && (stated == 0.0 || (deviation / stated - 1.0).abs() < 0.03)
            );
        }
    }
}
