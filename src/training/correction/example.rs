//! Noisy pictures, as the passes before the correction leave them, beside the truth.

use rand::RngExt;

use crate::denoise::noise::{Method, NoiseField, NoiseModel};
use crate::denoise::passes::{self, Input};
use crate::denoise::schedule;
use crate::denoise::{NoiseEstimator, PhotoPrior, Quality};
use crate::picture::channels::Channels;
use crate::picture::planes::extent;
use crate::random::Generator;
use crate::training::Simulator;
use crate::training::simulator::{Noise, log_uniform};

/// The side of an example, in pixels.
pub const SIDE: usize = 160;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A photo under white noise of a known sigma.
    WhitePhoto { planes: usize },
    /// Any scene under such noise, clipped and rounded to 8 bits.
    WhiteScene { planes: usize },
    /// A JPEG with its tables.
    Jpeg,
    /// A photo from a simulated camera.
    Camera,
    /// A photo from a real one.
    Real,
    /// Any scene under any noise or none, including those that the estimator misjudges.
    Any,
}

/// All in the standard range.
pub struct Example {
    pub noisy: Channels,
    pub filtered: Channels,
    pub truth: Channels,
    pub field: NoiseField,
    pub limits: [f32; 2],
}

impl Example {
    pub fn draw(
        simulator: &Simulator,
        kind: Kind,
        prior: &PhotoPrior,
        estimator: &NoiseEstimator,
        generator: &mut Generator,
    ) -> Self {
        let mut sigma = None;
        let mut quantisation = None;
        let shot = match kind {
            Kind::WhitePhoto { planes } => {
                // Restoring asks for the lowest levels.
                let lowest = if generator.random_bool(0.12) { 4.0 } else { 11.0 };
                let sigma = *sigma.insert(log_uniform(lowest, 60.0, generator));
                simulator.white_photo(SIDE, planes, sigma, generator)
            }
            Kind::WhiteScene { planes } => {
                let sigma = *sigma.insert(log_uniform(3.0, 75.0, generator));
                simulator.white_scene(SIDE, planes, sigma, generator)
            }
            Kind::Jpeg => {
                let (shot, tables) = simulator.compressed_shot(SIDE, generator);
                quantisation = Some(tables);
                shot
            }
            Kind::Camera | Kind::Real => simulator.camera_shot(SIDE, kind == Kind::Real, generator),
            Kind::Any => simulator.shot(simulator.any_noise(generator), extent(SIDE, SIDE), generator),
        };
        let windows = [shot.noisy.to_image()];
        let method = sigma.map_or(Method::Estimate, Method::White);
        let model = NoiseModel::new(&windows, method, &prior.luma, estimator).expect("no area is measured");
        let model = model.compressed(quantisation);
        let area = windows[0].bounds().into();
        let limits = model.range.limits;
        let noisy = model.range.standardise(&windows[0], area);
        let mut truth = model.range.standardise(&shot.truth.to_image(), area);
        let mut field = model.field(&noisy, estimator);
        // The margin is for what real noise has and the simulator lacks. On simulated noise it would be undone.
        if shot.noise == Noise::Real {
            field.add_margin();
        }
        model.add_compression(&mut field);

        let input = Input { noisy: &noisy, field: &field, scale: 0, limits };
        let picture =
            schedule::Kind { is_colour: noisy.chroma.is_some(), is_compressed: model.is_compressed() };
        let filtered = passes::run(&schedule::filters(prior, picture, Quality::Best), input, area);
        if !matches!(kind, Kind::WhitePhoto { .. }) && shot.noise != Noise::None {
            truth = with_means_of(&noisy, &truth);
        }
        Self { noisy, filtered, truth, field, limits }
    }
}

/// The truth, with each of its values shifted as the noise shifts it on average. Clipping and tone curves do
/// that, and the correction must not learn to change a picture's brightness on a guess.
fn with_means_of(noisy: &Channels, truth: &Channels) -> Channels {
    const KNOTS: usize = 12;
    let (noisy, mut truth, area) = (noisy.clone().join(), truth.clone().join(), truth.luma.area);
    let channels = truth.channels;
    let knots = |value: f32| {
        let place = (value * KNOTS as f32).clamp(0.0, KNOTS as f32 - 0.001);
        [(place as usize, 1.0 - place.fract()), (place as usize + 1, place.fract())]
    };
    // A few pixels' worth of weight keeps a rare value from being shifted by its own noise.
    let mut shifts = [[(0.0, 200.0); KNOTS + 1]; 3];
    for (at, (noisy, &truth)) in noisy.data.iter().zip(&truth.data).enumerate() {
        for (knot, weight) in knots(truth) {
            let (sum, total) = &mut shifts[at % channels][knot];
            *sum += weight * (noisy - truth);
            *total += weight;
        }
    }
    for (at, value) in truth.data.iter_mut().enumerate() {
        let shifts = &shifts[at % channels];
        *value +=
            knots(*value).iter().map(|&(knot, weight)| weight * shifts[knot].0 / shifts[knot].1).sum::<f32>();
    }
    Channels::split_with(&truth, area, |value| value)
}
