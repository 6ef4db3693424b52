//! Showing a photo: upright, in sRGB, at any zoom, in a time that depends on the view and not the photo.

mod pyramid;
mod resample;
mod screen;
mod stretch;

use serde::Deserialize;

use super::plane::{check_size, zeroed};
use super::{Error, Photo};
use crate::{Image, Rect};
pub(super) use pyramid::Pyramid;
use pyramid::REDUCTION;
use resample::{Resampler, Span};
pub(super) use screen::Screen;
pub(super) use stretch::Stretch;

/// Removed noise is a few levels strong, so it is amplified about mid-grey.
const REMOVED_GAIN: f32 = 4.0;

/// A window on the upright photo.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct View {
    /// The left edge, in pixels of the photo. It may lie outside the photo.
    pub x: f64,
    /// The top edge.
    pub y: f64,
    /// Output pixels for each pixel of the photo.
    pub scale: f64,
    /// The width of the output.
    pub width: usize,
    /// The height of the output.
    pub height: usize,
}

/// What to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    /// The source.
    Before,
    /// The result, which is the source wherever nothing has been written yet.
    After,
    /// Their difference.
    Removed,
}

impl View {
    /// The pyramid level at which an output pixel is between one and three pixels wide.
    fn level(&self) -> usize {
        (-self.scale.log(REDUCTION as f64) + 1e-9).max(0.0) as usize
    }

    /// The spans of `count` output pixels from `origin`, along an upright axis of `extent` pixels.
    fn spans(&self, origin: f64, count: usize, extent: usize, mirrored: bool) -> Vec<Span> {
        let extent = extent as f64;
        let half = 0.5 / self.scale;
        let reduction = (REDUCTION as f64).powi(self.level() as i32);
        let span = |index: usize| {
            let centre = origin + (index as f64 + 0.5) / self.scale;
            let centre = if mirrored { extent - centre } else { centre };
            if self.scale >= 1.0 {
                // Interpolation would smooth away the noise that the user is here to judge.
                Span::nearest(centre, extent)
            } else {
                Span::area((centre - half) / reduction..(centre + half) / reduction, extent / reduction)
            }
        };
        (0..count).map(span).collect()
    }
}

impl Photo {
    /// The pixels of `view` as RGBA bytes, with straight alpha. Outside the photo they are transparent.
    pub fn render(&mut self, view: View, layer: Layer) -> Result<Vec<u8>, Error> {
        let is_valid = (view.x + view.y).is_finite() && (1e-9..1e9).contains(&view.scale);
        if !is_valid || check_size(view.width, view.height).is_err() {
            return Err(Error::Invalid(
                "A view needs a finite position, a positive scale and a sensible size.",
            ));
        }
        let level = view.level();
        self.make_levels(level)?;
        let orientation = self.orientation;
        let (width, height) = self.display_size();
        let (columns, rows) = orientation.swap(
            view.spans(view.x, view.width, width, orientation.mirror_x),
            view.spans(view.y, view.height, height, orientation.mirror_y),
        );
        let alpha = self.alpha.as_ref().map(|alpha| alpha.level(level));
        let mut before = Resampler::new(self.source.level(level), alpha, &columns);
        let mut after = Resampler::new(self.latest().level(level), alpha, &columns);
        let screen = self
            .screen
            .get_or_init(|| Screen::new(self.metadata.displayed_profile(), self.source.full().channels));

        let stretch = self.stretch.or(self.video_range());
        let mut bytes = zeroed(view.width * view.height * 4)?;
        let mut line = vec![[0; 4]; columns.len()];
        let (column_step, row_step) = orientation.swap(1, view.width);
        for (y, span) in rows.iter().enumerate() {
            if y == 0 || rows[y - 1] != *span {
                match layer {
                    Layer::Before => screen.convert(&Stretch::apply(stretch, before.row(span)), &mut line),
                    Layer::After => screen.convert(&Stretch::apply(stretch, after.row(span)), &mut line),
                    Layer::Removed => {
                        let rows =
                            [before.row(span), after.row(span)].map(|row| Stretch::apply(stretch, row));
                        Screen::Direct.convert(&removed(&rows[0], &rows[1]), &mut line)
                    }
                }
            }
            let places = bytes.as_chunks_mut().0[y * row_step..].iter_mut().step_by(column_step);
            places.zip(&line).for_each(|(place, pixel)| *place = *pixel);
        }
        Ok(bytes)
    }

    /// The source in `view` as sRGB floats, grey or colour, with mid-grey behind what is transparent.
    pub fn crop(&mut self, view: View, channels: usize) -> Result<Image, Error> {
        if !matches!(channels, 1 | 3) {
            return Err(Error::Invalid("A crop has one channel or three."));
        }
        let mut data = Vec::new();
        for pixel in self.render(view, Layer::Before)?.as_chunks::<4>().0 {
            let [red, green, blue, alpha] = pixel.map(|byte| f32::from(byte) / 255.0);
            let luma = [crate::image::luma([red, green, blue])];
            let values = if channels == 1 { &luma[..] } else { &[red, green, blue] };
            data.extend(values.iter().map(|value| (value * alpha + 0.5 * (1.0 - alpha)).min(1.0)));
        }
        Ok(Image { data, width: view.width, height: view.height, channels })
    }

    /// The stored pixels that an upright rectangle touches.
    pub fn to_stored(&self, x: f64, y: f64, width: f64, height: f64) -> Rect {
        let range = |start: f64, length: f64, extent: usize, mirrored: bool| {
            let from = (start as usize).min(extent);
            let to = ((start + length).ceil() as usize).clamp(from, extent);
            (if mirrored { extent - to } else { from }, to - from)
        };
        let orientation = self.orientation;
        let (photo_width, photo_height) = self.display_size();
        let ((x, width), (y, height)) = orientation.swap(
            range(x, width, photo_width, orientation.mirror_x),
            range(y, height, photo_height, orientation.mirror_y),
        );
        Rect { x, y, width, height }
    }

    /// Makes the preview of a 16-bit photo that uses under an eighth of its range run from black to white, and
    /// says whether this is such a photo. Nothing that is read, written or encoded changes.
    pub fn stretch_preview(&mut self) -> bool {
        self.stretch = Stretch::of(self.source.full(), self.alpha());
        self.stretch.is_some()
    }

    fn make_levels(&mut self, level: usize) -> Result<(), Error> {
        if let Some(alpha) = &mut self.alpha {
            alpha.make_levels(level, None)?;
        }
        let mut colours = std::iter::once(&mut self.source).chain(&mut self.result);
        colours.try_for_each(|pyramid| pyramid.make_levels(level, self.alpha.as_ref()))
    }
}

fn removed(before: &[[f32; 4]], after: &[[f32; 4]]) -> Vec<[f32; 4]> {
    let difference = |(before, after): (&[f32; 4], &[f32; 4])| {
        let [red, green, blue] =
            [0, 1, 2].map(|channel| 0.5 + REMOVED_GAIN * (before[channel] - after[channel]));
        [red, green, blue, before[3]]
    };
    before.iter().zip(after).map(difference).collect()
}
