//! One simulated picture, reduced to what the estimator sees and to the truth about a sample of its patches.

use rand::RngExt;

use crate::Image;
use crate::denoise::dct;
use crate::denoise::noise::features::{Features, MACROBLOCK};
use crate::denoise::noise::floor::Floor;
use crate::denoise::noise::range::Range;
use crate::denoise::noise::source::TRIMMED;
use crate::denoise::noise::spectrum::{Bands, CHROMA, LUMA, band_means};
use crate::denoise::passes::luma::LumaMixture;
use crate::denoise::passes::overlap::{Lattice, PATCH_REACH};
use crate::picture::channels::Channels;
use crate::picture::planes::extent;
use crate::picture::scales::{SCALES, halve};
use crate::random::Generator;
use crate::training::simulator::{Noise, Simulator, log_uniform};

/// Patches fall on every phase of the blocks, as the filter's do, and overlap more where there are fewer.
pub const LATTICES: [Lattice; SCALES] =
    [Lattice { period: 53, shift: 23 }, Lattice { period: 37, shift: 6 }, Lattice { period: 17, shift: 4 }];

/// The mean squares of one patch's coefficients, for luma and chroma.
pub struct Patch {
    pub scale: usize,
    pub x: i32,
    pub y: i32,
    pub signal: [Bands; 2],
    pub noise: [Bands; 2],
}

pub struct Example {
    pub features: Features,
    pub is_colour: bool,
    pub patches: Vec<Patch>,
    /// The standard deviation of the noise that was cut off at black and at white, unless that varies.
    pub clipped: Option<[f32; 2]>,
    /// For each macroblock, how far a few of its true values lie from black and from white.
    pub rooms: Vec<[[f32; 2]; 6]>,
}

impl Example {
    pub fn draw(
        simulator: &Simulator,
        noise: Noise,
        mixture: &LumaMixture,
        generator: &mut Generator,
    ) -> Self {
        let least = if generator.random_bool(0.06) { 2.0 } else { 6.0 };
        let [width, height] =
            [(); 2].map(|()| MACROBLOCK as usize * log_uniform(least, 3.0 * least, generator) as usize);
        let mut shot = simulator.shot(noise, extent(width, height), generator);
        shot.add_outliers(generator);

        let [noisy, truth]: [Image; 2] = [&shot.noisy, &shot.truth].map(|picture| picture.to_image());
        let range = Range::new(std::slice::from_ref(&noisy), 0.0);
        let [mut noisy, mut truth] =
            [noisy, truth].map(|image| range.standardise(&image, image.bounds().into()));
        let floor = Floor::measure(mixture, std::slice::from_ref(&noisy), TRIMMED);
        let features = Features::new(&noisy, range.limits, &floor);

        let room = |(x, y): (i32, i32), at: i32| {
            let value =
                truth.pixel(MACROBLOCK * x + 2 + 5 * (at % 3), MACROBLOCK * y + 3 + 2 * at)[at as usize % 3];
            [value - range.limits[0], range.limits[1] - value]
        };
        let rooms = features
            .area
            .places()
            .map(|macroblock| std::array::from_fn(|at| room(macroblock, at as i32)))
            .collect();
        let clipped = shot.clipped.map(|deviations| {
            let is_reached =
                |end: usize| (range.black + range.span * range.limits[end] - end as f32).abs() < 1e-3;
            [0, 1].map(|end| if is_reached(end) { deviations[end] / range.span } else { 0.0 })
        });

        let mut patches = Vec::new();
        for (scale, lattice) in LATTICES.into_iter().enumerate() {
            let corners = lattice.corners(noisy.luma.area.grown(-PATCH_REACH));
            patches.extend(corners.map(|(x, y)| Patch::new(&noisy, &truth, scale, x, y)));
            [noisy, truth] = [noisy, truth].map(|channels| channels.map(halve));
        }
        Self { features, is_colour: noisy.chroma.is_some(), patches, clipped, rooms }
    }
}

impl Patch {
    fn new(noisy: &Channels, truth: &Channels, scale: usize, x: i32, y: i32) -> Self {
        // Of the noisy picture, the truth and the noise, for luma and chroma.
        let mut squares = [[dct::ZERO; 2]; 3];
        for (index, (noisy, truth)) in noisy.planes().zip(truth.planes()).enumerate() {
            let (kind, share) = if index == 0 { (LUMA, 1.0) } else { (CHROMA, 0.5) };
            let (noisy, truth) = (dct::of_patch(noisy, x, y), dct::of_patch(truth, x, y));
            for at in 0..noisy.len() {
                for (squares, value) in squares.iter_mut().zip([noisy[at], truth[at], noisy[at] - truth[at]])
                {
                    squares[kind][at] += share * value * value;
                }
            }
        }
        let [seen, signal, noise] = squares.map(|kinds| kinds.each_ref().map(band_means));
        // Detail that compression has thrown away is an error, but not one that filtering can undo.
        Self { scale, x, y, signal, noise: [LUMA, CHROMA].map(|kind| noise[kind].fast_min(2.0 * seen[kind])) }
    }
}
