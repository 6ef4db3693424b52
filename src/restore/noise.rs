//! How much noise to allow for, by the denoiser's estimate of it.

use super::{Error, Mask, Options};
use crate::Image;
use crate::denoise::noise::compression;
use crate::denoise::{Denoiser, NoiseModel, survey};
use crate::picture::channels::Channels;
use crate::picture::plane::Area;
use crate::picture::scales::halve;

/// A sharp picture's own finest detail can pass for this much noise, so with no blur a lower level is left in.
const LEAST_REMOVED: f32 = 4.5;
/// Noise counts as white if halving the picture finds at most this multiple of what halving white noise would leave.
const WHITE: f32 = 1.25;
/// No real kernel is exact, and its error acts as this much noise, on a scale of 0 to 255 over the picture's range.
const KERNEL_ERROR: f32 = 2.0;
/// A blur loses some frequencies altogether, so this much is allowed for on that scale, whatever `sigma` is given.
const LEAST_BLURRED: f32 = 0.4;
/// Interpolating hidden pixels lowers the estimate of white noise by about the seen share to this power.
const INTERPOLATION_LOSS: f32 = 1.0 / 6.0;

pub struct Noise {
    pub model: NoiseModel,
    /// The white noise that the result is rid of, on the 0-255 scale. At 0, seen pixels stay as they are.
    pub removed: f32,
}

/// The hidden pixels of `image` are NaN.
pub fn find(denoiser: &Denoiser, image: &Image, mask: &Mask, options: &Options) -> Result<Noise, Error> {
    let windows: Vec<_> =
        survey(image.width, image.height).into_iter().map(|rect| image.crop(rect)).collect();
    let is_blurred = options.blur.is_some();
    if let Some(sigma) = options.sigma {
        let model = denoiser.estimate(&windows, Some(sigma))?;
        let least = if is_blurred { LEAST_BLURRED * model.range.span } else { 0.0 };
        return Ok(Noise { model, removed: sigma.max(least) });
    }
    let is_scattered = mask.is_scattered();
    let windows = if is_scattered { windows.iter().map(interpolated).collect() } else { windows };
    let model = denoiser.estimate(&windows, None)?;
    let (fine, coarse) = if is_scattered {
        (model.sigma() / (1.0 - mask.hidden_share() as f32).powf(INTERPOLATION_LOSS), 0.0)
    } else {
        // Grain is stronger at low frequencies than white noise of its deviation, and deblurring amplifies those too.
        let halved: Vec<_> = windows.iter().map(halved).collect();
        // Averaging cannot raise the noise, so any more than before is detail that the estimator mistook.
        (model.sigma(), 2.0 * denoiser.estimate(&halved, None)?.sigma().min(model.sigma()))
    };
    let removed = if is_blurred {
        let blocks = options.quantisation.map_or(0.0, |quantisation| compression::level(&quantisation.luma));
        fine.max(coarse).max(blocks).hypot(KERNEL_ERROR * model.range.span)
    } else if fine >= LEAST_REMOVED * model.range.span && coarse <= WHITE * fine {
        fine
    } else {
        0.0
    };
    Ok(Noise { model, removed })
}

/// Each hidden pixel becomes the mean of the nearest seen ones, since the estimator needs unbroken areas.
fn interpolated(window: &Image) -> Image {
    let bounds = Area::from(window.bounds());
    let mut filled = window.clone();
    for (at, value) in filled.data.iter_mut().enumerate().filter(|(_, value)| value.is_nan()) {
        let pixel = at / window.channels;
        let place = Area::square((pixel % window.width) as i32, (pixel / window.width) as i32, 1);
        let mean_within = |radius| {
            let near = values_in(window, place.grown(radius).within(bounds), at % window.channels);
            let seen: Vec<f32> = near.filter(|value| !value.is_nan()).collect();
            (!seen.is_empty()).then(|| seen.iter().sum::<f32>() / seen.len() as f32)
        };
        *value = [1, 3, 10].into_iter().find_map(mean_within).unwrap_or(f32::NAN);
    }
    filled
}

/// The means of 2x2 squares. One with a hidden pixel is hidden.
fn halved(window: &Image) -> Image {
    Channels::split_with(window, window.bounds().into(), |value| value).map(halve).join()
}

fn values_in(image: &Image, area: Area, channel: usize) -> impl Iterator<Item = f32> {
    area.places()
        .map(move |(x, y)| image.data[(y as usize * image.width + x as usize) * image.channels + channel])
}
