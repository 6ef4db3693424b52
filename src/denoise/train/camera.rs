//! Simulated cameras. Demosaicing, noise reduction and sharpening all end as a correlation of the
//! noise, and the tone curve as its dependence on brightness, so those are what is drawn at random.

use rand::RngExt;

use super::jpeg::Jpeg;
use super::scene::log_uniform;
use crate::Image;
use crate::denoise::channels::Channels;
use crate::denoise::plane::{Area, Plane};
use crate::linalg::{add_scaled, dot};
use crate::random::{Generator, normal};

/// The standard deviations, in pixels, of the blurs of which noise is mixed.
const BLURS: [f32; 5] = [0.1, 0.6, 1.0, 1.8, 3.5];
const FIELD_SIDE: usize = 1024;

/// One large field of white noise under each blur, at unit variance. Shots take random parts of it.
pub struct Fields([Vec<f32>; BLURS.len()]);

impl Fields {
    pub fn new(generator: &mut Generator) -> Self {
        let white: Vec<f32> = (0..FIELD_SIDE * (FIELD_SIDE + 32)).map(|_| normal(generator)).collect();
        Self(BLURS.map(|blur| {
            let taps: Vec<f32> = (-10..=10).map(|step| (-0.5 * (step as f32 / blur).powi(2)).exp()).collect();
            let length = dot(&taps, &taps).sqrt();
            [1, FIELD_SIDE].iter().fold(white.clone(), |field, stride| {
                let mut blurred = vec![0.0; field.len() - 20 * stride];
                for (step, tap) in taps.iter().enumerate().filter(|(_, tap)| **tap > 1e-4) {
                    add_scaled(
                        &mut blurred,
                        tap / length,
                        &field[step * stride..][..field.len() - 20 * stride],
                    );
                }
                blurred
            })
        }))
    }

    fn draw(&self, mix: &[f32; BLURS.len()], area: Area, generator: &mut Generator) -> Plane {
        let [left, top] =
            [area.width(), area.height()].map(|length| generator.random_range(0..FIELD_SIDE - length));
        let mut plane = Plane::zeros(area);
        for (y, row) in plane.data.chunks_mut(area.width()).enumerate() {
            for (field, &weight) in self.0.iter().zip(mix) {
                add_scaled(row, weight, &field[(top + y) * FIELD_SIDE + left..][..area.width()]);
            }
        }
        plane
    }
}

pub struct Camera {
    /// The weight of each blur in the luma noise, and in the chroma noise.
    mixes: [[f32; BLURS.len()]; 2],
    /// The gain of the noise at each 8-bit value.
    gains: Vec<f32>,
    /// How far the luma noise is stretched into the speckles that a camera's own denoiser leaves.
    speckle: f32,
    jpeg: Option<Jpeg>,
    /// Whether pixels are clipped and rounded, as in an 8-bit file.
    rounds: bool,
}

impl Camera {
    /// One without noise, though perhaps with JPEG.
    pub fn perfect(generator: &mut Generator) -> Self {
        Self {
            jpeg: generator.random_bool(0.3).then(|| Jpeg::random(generator)),
            rounds: true,
            ..Self::white(0.0, generator)
        }
    }

    /// White noise of this standard deviation in luma and in chroma.
    pub fn white(deviation: f32, generator: &mut Generator) -> Self {
        let mix = [deviation, 0.0, 0.0, 0.0, 0.0];
        Self {
            mixes: [mix; 2],
            gains: vec![1.0; 256],
            speckle: 0.0,
            jpeg: None,
            rounds: generator.random_bool(0.7),
        }
    }

    pub fn random(generator: &mut Generator) -> Self {
        let luma =
            log_uniform(1.2, 7.0, generator) * if generator.random_bool(0.2) { 3.5 } else { 1.0 } / 255.0;
        // Film grain has no colour.
        let chroma = if generator.random_bool(0.1) { 0.0 } else { luma * log_uniform(0.15, 1.2, generator) };
        let luma_blur = generator.random_range(-0.9..2.0);
        let chroma_blur = generator.random_range(luma_blur..4.5);

        let (slope, bend, toe) = (
            generator.random_range(-2.5..1.0),
            generator.random_range(-4.0..0.5),
            log_uniform(0.005, 0.15, generator),
        );
        // Noise fades as the tone curve flattens, to none at white and sometimes to little at black.
        let (black, shoulder) = (log_uniform(0.001, 0.02, generator), log_uniform(3.0, 60.0, generator));
        let gain = |value: f32| {
            let ends = (value + black) / (value + toe) * (1.0 - value.powf(shoulder));
            (slope * (value - 0.35) + bend * (value - 0.35).powi(2)).exp() * ends
        };
        Self {
            mixes: [random_mix(luma, luma_blur, generator), random_mix(chroma, chroma_blur, generator)],
            gains: (0..256).map(|value| gain(value as f32 / 255.0)).collect(),
            speckle: generator.random_range(-0.6_f32..0.4).max(0.0) / luma,
            jpeg: generator.random_bool(0.65).then(|| Jpeg::random(generator)),
            rounds: true,
        }
    }

    /// A photo of `scene`, with fresh noise.
    pub fn shoot(&self, scene: &Image, fields: &Fields, generator: &mut Generator) -> Image {
        let area = scene.bounds().into();
        let mut luma = fields.draw(&self.mixes[0], area, generator);
        luma.data.iter_mut().for_each(|noise| *noise *= 1.0 + self.speckle * noise.abs());
        let chroma =
            (scene.channels == 3).then(|| [(); 2].map(|()| fields.draw(&self.mixes[1], area, generator)));
        let mut photo = Channels { luma, chroma }.join();
        for (pixel, &value) in photo.data.iter_mut().zip(&scene.data) {
            *pixel = value + *pixel * self.gains[usize::from((value * 255.0) as u8)];
        }
        if let Some(jpeg) = &self.jpeg {
            round(&mut photo);
            let mut channels = Channels::split(&photo, area);
            jpeg.compress(&mut channels);
            photo = channels.join();
        }
        if self.rounds {
            round(&mut photo);
        }
        photo
    }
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

fn round(photo: &mut Image) {
    photo.data.iter_mut().for_each(|value| *value = f32::from((*value * 255.0 + 0.5) as u8) / 255.0);
}
