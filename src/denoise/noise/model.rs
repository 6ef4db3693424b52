//! What is known of the noise of a whole picture, before any tile is looked at.

use serde::{Deserialize, Serialize};

use super::axes::{self, Axis, Covariance};
use super::compression::{self, Compression};
use super::features::MACROBLOCK;
use super::field::Shapes;
use super::range::Range;
use super::source::NoiseSource;
use super::{NoiseEstimator, NoiseField};
use crate::denoise::impulses::Impulses;
use crate::denoise::passes::luma::LumaMixture;
use crate::denoise::{Error, Speciality, hidden};
use crate::picture::channels::Channels;
use crate::{Image, Quantisation};

/// Below this level noise is all but invisible.
const SLIGHT: f32 = 1.5;
/// A deep file is stretched to be seen, so its noise must also be below this share of its contrast.
const SLIGHT_SHARE: f32 = 0.03;
/// A floor that the estimator declined is worth offering from this level, if it is this many times the noise found.
const VISIBLE_GRAIN: f32 = 3.0;
const DECLINED: f32 = 2.0;

/// The estimator also sees a coarse JPEG's error, which the file's tables describe better. To count that error only
/// once, the estimate is dropped below the first of these multiples of the tables' variance, and whole above the second.
const BEYOND_COMPRESSION: [f32; 2] = [1.0, 2.5];

/// That applies more and more between these levels of the tables, which are those of about quality 80 and 55.
const COARSE_TABLES: [f32; 2] = [3.0, 5.0];

/// How the noise is to be found.
#[derive(Clone, Copy)]
pub enum Method<'a> {
    /// The estimator judges how much of the floor is noise, place by place.
    Estimate,
    /// It has this sigma (0-255) in every pixel, and in each of its channels independently.
    White(f32),
    /// It is the floor of the whole picture.
    Floor,
    /// It is the floor of this part of the picture, which has no detail.
    PlainArea(&'a Image),
}

/// The noise of one picture. JavaScript only hands it from worker to worker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NoiseModel {
    pub(crate) range: Range,
    pub(crate) impulses: Impulses,
    source: NoiseSource,
    /// If there are any, the picture is cleaned as a grey one along each of these axes, with that axis's noise.
    pub(crate) axes: Vec<(Axis, NoiseModel)>,
    channels: usize,
    is_estimated: bool,
    sigma: f32,
    /// The sigma of the floor, if that is an even grain and the estimator judged it.
    grain_sigma: f32,
    quantisation: Option<Quantisation>,
}

impl NoiseModel {
    /// From the windows of the survey.
    pub(crate) fn new(
        windows: &[Image],
        method: Method,
        mixture: &LumaMixture,
        estimator: &NoiseEstimator,
    ) -> Result<Self, Error> {
        // A sigma of 0 leaves the picture as it is.
        let impulses =
            if matches!(method, Method::White(0.0)) { Impulses::default() } else { Impulses::find(windows) };
        let filled: Option<Vec<Image>> =
            windows.iter().map(|window| impulses.filled(window, mixture)).collect();
        let windows = filled.as_deref().unwrap_or(windows);
        let filled_area =
            if let Method::PlainArea(area) = method { impulses.filled(area, mixture) } else { None };
        let method = filled_area.as_ref().map_or(method, Method::PlainArea);
        if let Method::PlainArea(area) = method {
            check_plain_area(area, &Range::new(windows, 0.0))?;
        }

        let (mut model, measured) = Self::of_all_channels(windows, method, mixture, estimator);
        if windows.iter().all(|window| window.channels == 3) {
            let used = axes::used_channels(windows);
            let variance = (model.sigma / 255.0 / model.range.span).powi(2);
            if used.contains(&false) {
                model = model.split(
                    Covariance::measure(&measured, 0).axes(used),
                    windows,
                    method,
                    mixture,
                    estimator,
                );
            } else if !model.is_slight()
                && let Some(covariance) = Covariance::if_lopsided(&measured, variance)
            {
                let apart = model.clone().split(covariance.axes(used), windows, method, mixture, estimator);
                // Noise that is lopsided is stronger along its main axis than on average, unless it was missed there.
                model = if apart.sigma > model.sigma { apart } else { model };
            }
        }
        Ok(Self { impulses, ..model })
    }

    /// Also gives the pixels whose floor was measured, in the standard range.
    fn of_all_channels(
        windows: &[Image],
        method: Method,
        mixture: &LumaMixture,
        estimator: &NoiseEstimator,
    ) -> (Self, Vec<Channels>) {
        let range = Range::new(windows, if let Method::White(sigma) = method { sigma / 255.0 } else { 0.0 });
        let measured = match method {
            Method::White(_) => &[],
            Method::PlainArea(area) => std::slice::from_ref(area),
            Method::Estimate | Method::Floor => windows,
        };
        let measured: Vec<Channels> =
            measured.iter().map(|image| range.standardise(image, image.bounds().into())).collect();
        let found = NoiseSource::find(windows, &measured, &range, method, mixture, estimator);
        let model = Self {
            range,
            impulses: Impulses::default(),
            source: found.source,
            axes: Vec::new(),
            channels: windows[0].channels,
            is_estimated: matches!(method, Method::Estimate),
            sigma: found.sigma,
            grain_sigma: found.grain_sigma,
            quantisation: None,
        };
        (model, measured)
    }

    /// Finds the noise along each axis apart.
    fn split(
        mut self,
        axes: Vec<Axis>,
        windows: &[Image],
        method: Method,
        mixture: &LumaMixture,
        estimator: &NoiseEstimator,
    ) -> Self {
        for axis in axes {
            let windows: Vec<Image> = windows.iter().map(|window| axes::project(window, axis)).collect();
            let of_axis = |method| Self::of_all_channels(&windows, method, mixture, estimator).0;
            let model = match method {
                Method::PlainArea(area) => of_axis(Method::PlainArea(&axes::project(area, axis))),
                _ => of_axis(method),
            };
            self.axes.push((axis, model));
        }
        if !self.axes.is_empty() {
            let loudest =
                |sigma: fn(&Self) -> f32| self.axes.iter().map(|(_, model)| sigma(model)).fold(0.0, f32::max);
            [self.sigma, self.grain_sigma] =
                [loudest(|model| model.sigma), loudest(|model| model.grain_sigma)];
        }
        self
    }

    /// With the blocks and ringing of the JPEG that the picture came from, if it did. A `sigma` of 0 that
    /// was given still leaves the picture as it is.
    pub fn compressed(self, quantisation: Option<Quantisation>) -> Self {
        let is_visible = |quantisation: &Quantisation| compression::level(&quantisation.luma) > 0.0;
        Self { quantisation: quantisation.filter(is_visible), ..self }
    }

    /// The noise's standard deviation in one channel of a pixel, where stored values run from 0 to 255.
    pub fn sigma(&self) -> f32 {
        self.sigma
    }

    /// The share of the stored range that the picture's real depth has: 1/64 for 10 bits in a 16-bit file.
    #[expect(clippy::misnamed_getters, reason = "users know only this span")]
    pub fn span(&self) -> f32 {
        self.range.depth_span
    }

    /// [`Self::sigma`] as it would be if the picture's real depth ran from 0 to 255. This is the one to show.
    pub fn level(&self) -> f32 {
        self.sigma / self.span()
    }

    /// Whether the picture is so clean that denoising will barely change it.
    pub fn is_slight(&self) -> bool {
        let compression =
            self.quantisation.map_or(0.0, |quantisation| compression::level(&quantisation.luma));
        self.level().max(compression) < SLIGHT
            && self.sigma <= 255.0 * SLIGHT_SHARE * self.range.contrast
            && self.impulses.is_empty()
    }

    /// Whether the picture has an even grain that the estimator took for texture, and so left in.
    /// [`Denoiser::measure_whole`](crate::denoise::Denoiser::measure_whole) takes it for noise.
    pub fn has_even_grain(&self) -> bool {
        self.grain_sigma > (VISIBLE_GRAIN * self.span()).max(DECLINED * self.sigma)
    }

    /// The correction that the best quality needs for this picture.
    pub fn speciality(&self) -> Speciality {
        let is_white =
            matches!(self.source, NoiseSource::White { .. }) && self.axes.is_empty() && !self.is_compressed();
        if is_white { Speciality::for_white_noise(self.channels) } else { Speciality::General }
    }

    pub(crate) fn is_compressed(&self) -> bool {
        self.quantisation.is_some()
    }

    /// Whether the passes have nothing to remove.
    pub(crate) fn is_none(&self) -> bool {
        match self.source {
            NoiseSource::White { deviation, .. } => deviation == 0.0,
            _ => self.sigma == 0.0 && self.quantisation.is_none(),
        }
    }

    pub(crate) fn add_compression(&self, field: &mut NoiseField) {
        let Some(quantisation) = &self.quantisation else { return };
        if self.is_estimated {
            let level = compression::level(&quantisation.luma);
            let rise = |value: f32, [from, to]: [f32; 2]| ((value - from) / (to - from)).clamp(0.0, 1.0);
            let share =
                rise((self.sigma / level).powi(2), BEYOND_COMPRESSION).max(1.0 - rise(level, COARSE_TABLES));
            field.strengthen([share.sqrt(); 2]);
            if share < 0.5 {
                field.shapes = Shapes::default();
            }
        }
        field.add_compression(Compression::new(quantisation, self.range.span));
    }

    /// The field over `noisy`, which is in the standard range and starts at the corner of a macroblock.
    pub(crate) fn field(&self, noisy: &Channels, estimator: &NoiseEstimator) -> NoiseField {
        let mut field = self.source.field(noisy, self.range.limits, estimator);
        if self.range.is_counts {
            field.clipped.values.fill([0.0; 2]);
        }
        field
    }
}

fn check_plain_area(area: &Image, range: &Range) -> Result<(), Error> {
    let is_large = area.width.min(area.height) >= MACROBLOCK as usize;
    if !is_large || hidden::visible_shares(area, MACROBLOCK as usize / 2).iter().sum::<f32>() < 4.0 {
        return Err(Error::UnmeasurableArea);
    }
    // An empty channel lies at a limit everywhere, so a pixel counts only if all of its channels do.
    let [black, white] = range.stored_limits();
    let margin = 0.002 * range.span;
    let is_clipped =
        |pixel: &&[f32]| pixel.iter().all(|&value| value < black + margin || value > white - margin);
    let clipped = area.data.chunks(area.channels).filter(is_clipped).count();
    if 4 * clipped > 3 * area.width * area.height { Err(Error::ClippedArea) } else { Ok(()) }
}
