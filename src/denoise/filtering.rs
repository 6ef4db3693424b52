//! The work on one tile: its stuck and hidden pixels are filled in, its noise is found, and the passes run.

use std::borrow::Cow;

use super::denoiser::check_pixels;
use super::noise::estimator::ESTIMATE_REACH;
use super::noise::features::MACROBLOCK;
use super::noise::{NoiseField, axes};
use super::passes::correction::Correction;
use super::passes::{self, Input};
use super::schedule::{self, Kind};
use super::{Denoiser, Error, NoiseModel, Quality, Settings, Tile, hidden};
use crate::Image;
use crate::picture::channels::{Channels, to_rgb};
use crate::picture::plane::Area;

impl Denoiser {
    /// The clean pixels of `tile.target`, from `source`, which holds those of `tile.source`.
    pub fn denoise_tile(
        &self,
        source: &Image,
        tile: Tile,
        noise: &NoiseModel,
        settings: &Settings,
    ) -> Result<Image, Error> {
        settings.check()?;
        let source = self.filled(source, noise, settings.impulses && settings.strength > 0.0)?;
        let correction = match settings.quality {
            Quality::Fast => None,
            Quality::Best => Some(self.correction(noise.speciality())?),
        };
        if noise.axes.is_empty() {
            return Ok(self.filter(&source, tile, noise, correction, settings));
        }
        let mut result = source.crop(tile.target_in_source());
        for (axis, noise) in &noise.axes {
            let grey = axes::project(&source, *axis);
            let clean = self.filter(&grey, tile, noise, correction, settings);
            axes::add_change(&mut result, *axis, &grey.crop(tile.target_in_source()), &clean);
        }
        Ok(result)
    }

    /// The [level](NoiseModel::level) of the noise in each 16x16 macroblock of the picture that touches
    /// `tile.target`, as a grey image. `source` is as for [`Self::denoise_tile`].
    pub fn noise_levels(&self, source: &Image, tile: Tile, noise: &NoiseModel) -> Result<Image, Error> {
        let source = self.filled(source, noise, true)?;
        let macroblocks = Area::from(tile.target).coarsened(MACROBLOCK);
        let mut levels = vec![0.0_f32; macroblocks.width() * macroblocks.height()];
        // As in the level of the whole picture, the noisiest axis counts.
        let mut raise_to = |source: &Image, part: &NoiseModel| {
            let (_, field) = self.look_at(source, tile, part, 0);
            let unit = 255.0 * part.range.span / noise.span();
            for (level, (x, y)) in levels.iter_mut().zip(macroblocks.places()) {
                *level = level.max(unit * field.pixel_variance(x, y).sqrt());
            }
        };
        if noise.axes.is_empty() {
            raise_to(&source, noise);
        }
        noise.axes.iter().for_each(|(axis, part)| raise_to(&axes::project(&source, *axis), part));
        Ok(Image { data: levels, width: macroblocks.width(), height: macroblocks.height(), channels: 1 })
    }

    /// With stand-ins for the hidden pixels, and perhaps for the stuck values.
    fn filled<'a>(
        &self,
        source: &'a Image,
        noise: &NoiseModel,
        impulses: bool,
    ) -> Result<Cow<'a, Image>, Error> {
        check_pixels(source)?;
        let unstuck = impulses.then(|| noise.impulses.filled(source, &self.prior.luma)).flatten();
        let source = unstuck.map_or(Cow::Borrowed(source), Cow::Owned);
        Ok(hidden::filled(&source, noise.range.grey()).map_or(source, Cow::Owned))
    }

    /// Runs the passes over the luma and chroma of a tile, or over a grey one.
    fn filter(
        &self,
        source: &Image,
        tile: Tile,
        noise: &NoiseModel,
        correction: Option<&Correction>,
        settings: &Settings,
    ) -> Image {
        let mut result = source.crop(tile.target_in_source());
        let removes_noise = settings.strength > 0.0 && !noise.is_none();
        let passes = if removes_noise {
            let kind = Kind { is_colour: source.channels == 3, is_compressed: noise.is_compressed() };
            schedule::denoising(self.filtering_prior(), correction, kind, settings)
        } else {
            schedule::sharpening(settings)
        };
        if passes.is_empty() {
            return result;
        }

        let (noisy, mut field) = self.look_at(source, tile, noise, passes::reach(&passes));
        field.add_margin();
        noise.add_compression(&mut field);
        if removes_noise {
            field.strengthen(settings.strengths());
        }
        let input = Input { noisy: &noisy, field: &field, scale: 0, limits: noise.range.limits };
        let clean = passes::run(&passes, input, tile.target.into());
        // Only the change leaves the standard range, so a pixel that needed none keeps its every bit.
        add_change(&mut result, &noisy, &clean, noise.range.span);
        result
    }

    /// The pixels in the standard range, and their noise, as far as this `reach` around the tile's target.
    fn look_at(&self, source: &Image, tile: Tile, noise: &NoiseModel, reach: i32) -> (Channels, NoiseField) {
        let needed = tile
            .with_margin(reach as usize + (ESTIMATE_REACH as usize).next_multiple_of(MACROBLOCK as usize));
        let part = (needed != tile.source).then(|| source.crop(tile.in_source(needed)));
        let noisy = noise.range.standardise(part.as_ref().unwrap_or(source), needed.into());
        let field = noise.field(&noisy, &self.estimator);
        (noisy, field)
    }
}

/// Adds `gain` times the difference from `before` to `after`, whose area is that of `image`.
fn add_change(image: &mut Image, before: &Channels, after: &Channels, gain: f32) {
    let area = after.luma.area;
    for (y, row) in (area.top..).zip(image.data.chunks_exact_mut(image.width * image.channels)) {
        let mut changes = after.planes().zip(before.planes()).map(|(after, before)| {
            after.row(y, area).iter().zip(before.row(y, area)).map(|(after, before)| after - before)
        });
        let luma = changes.next().expect("every picture has luma");
        let Some((warmth, tint)) = changes.next().zip(changes.next()) else {
            row.iter_mut().zip(luma).for_each(|(value, change)| *value += gain * change);
            continue;
        };
        for (pixel, ((luma, warmth), tint)) in
            row.as_chunks_mut::<3>().0.iter_mut().zip(luma.zip(warmth).zip(tint))
        {
            let change = to_rgb([luma, warmth, tint]);
            *pixel = [0, 1, 2].map(|channel| pixel[channel] + gain * change[channel]);
        }
    }
}
