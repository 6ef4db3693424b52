//! A camera from the light onwards: a Bayer sensor, its development, and the camera's own smoothing.

use rand::RngExt;

use super::log_uniform;
use super::noise;
use crate::linalg::dot;
use crate::picture::plane::Plane;
use crate::picture::planes::{Picture, blur, convolve, plane_from};
use crate::random::{Generator, normal};

/// A colour `scene`, as developed from a noisy raw file.
pub fn develop(scene: &Picture, is_dim: bool, generator: &mut Generator) -> Picture {
    // The tone curve is a square root with a foot, which keeps its slope at black finite.
    let foot = log_uniform(0.01, 0.15, generator);
    let light = scene.clone().map(|value| (value + 2.0 * foot) * value / (1.0 + 2.0 * foot));
    let balance = [log_uniform(1.2, 2.6, generator), 1.0, log_uniform(1.2, 2.8, generator)];
    // A sensor's colours overlap, and the matrix that parts them amplifies the noise.
    let overlap = generator.random_range(0.15..0.55);
    let saturate = |picture: &Picture, gain: f32| {
        let grey = picture.mix(&[0.22, 0.56, 0.22]);
        picture.each(|plane| plane.zip(&grey, plane.area, |value, grey| grey + gain * (value - grey)))
    };

    let area = scene.area();
    let raw = saturate(&light, 1.0 - overlap);
    let shot = if is_dim { log_uniform(2e-4, 2.5e-2, generator) } else { log_uniform(6e-5, 3e-3, generator) };
    let read = (log_uniform(0.3, 4.0, generator) * shot.powf(0.95)).powi(2);
    // Correcting a lens's shading amplifies the corners.
    let [across, down] =
        [area.right, area.bottom].map(|length| generator.random_range(-0.25..0.25) / length as f32);
    let banding =
        if generator.random_bool(0.25) { log_uniform(0.03, 0.25, generator) * read.sqrt() } else { 0.0 };
    let rows: Vec<f32> = (0..area.bottom).map(|_| banding * normal(generator)).collect();
    let white = noise::like(&Picture(vec![Plane::zeros(area)]), generator);
    let clips_black = generator.random_bool(0.7);
    let phase: [usize; 2] = [generator.random_range(0..2), generator.random_range(0..2)];
    let colour_at = |x: f32, y: f32| (x as usize + phase[0]) % 2 + (y as usize + phase[1]) % 2;
    let mosaic = plane_from(area, |x, y| {
        let colour = colour_at(x, y);
        let at = area.offset(x as i32, y as i32);
        let signal = raw.0[colour].data[at].max(0.0) / balance[colour];
        let noise = ((shot * signal + read).sqrt() * white.0[0].data[at] + rows[y as usize])
            * (1.0 + across * x + down * y);
        balance[colour] * if clips_black { noise.max(-signal) } else { noise }
    });

    // Development is linear until the tone curve, so the noise can go through it alone.
    let noise = saturate(
        &demosaic(&mosaic, colour_at, generator.random_range(-0.3_f32..1.2).clamp(0.0, 1.0)),
        1.0 / (1.0 - overlap),
    );
    let shoulder = if generator.random() { 0.0 } else { generator.random_range(0.3..1.0) };
    light.zip(&noise, |light, noise| {
        let light = (light + noise * (1.0 - shoulder * light * light)).clamp(0.0, 1.0);
        (foot * foot + light * (1.0 + 2.0 * foot)).sqrt() - foot
    })
}

/// Bilinear interpolation, plus a share `sharing` of the detail of each site's own colour in the other two,
/// as better methods have.
fn demosaic(mosaic: &Plane, colour_at: impl Fn(f32, f32) -> usize, sharing: f32) -> Picture {
    let area = mosaic.area;
    let sites = |values: &Plane, colour: usize| {
        plane_from(area, |x, y| {
            if colour_at(x, y) == colour { values.data[area.offset(x as i32, y as i32)] } else { 0.0 }
        })
    };
    let spread = |sites: &Plane, colour: usize| match colour {
        1 => {
            let [across, down] = [[0.25, 0.5, 0.25], [0.0, 1.0, 0.0]];
            convolve(sites, &across, &down).zip(&convolve(sites, &down, &across), area, |a, b| a + b)
        }
        _ => convolve(sites, &[0.5, 1.0, 0.5], &[0.5, 1.0, 0.5]),
    };
    let same_colour = [0.25, 0.0, 0.5, 0.0, 0.25];
    let detail = mosaic
        .zip(&convolve(mosaic, &same_colour, &same_colour), area, |own, mean| 0.8 * sharing * (own - mean));
    let rest = mosaic.zip(&detail, area, |own, detail| own - detail);
    Picture(
        (0..3).map(|colour| spread(&sites(&rest, colour), colour).zip(&detail, area, |a, b| a + b)).collect(),
    )
}

/// What a camera does before it saves a JPEG: it flattens faint detail, most of all in colour, and sharpens
/// the rest. Returns the shot and the truth, both so treated.
pub fn smooth(shot: &Picture, truth: &Picture, generator: &mut Generator) -> [Picture; 2] {
    let noise = shot.zip(truth, |shot, truth| shot - truth).grey().0.remove(0).data;
    let variance = dot(&noise, &noise) / noise.len() as f32;
    let luma_blur = log_uniform(0.7, 2.0, generator);
    let chroma_blur = log_uniform(0.9, 4.0, generator);
    let luma_kept = generator.random_range(0.15..1.0);
    let chroma_kept = generator.random_range(0.0..0.4);
    let threshold = variance * log_uniform(1.0, 12.0, generator) + 1e-9;
    let radius = log_uniform(0.7, 1.6, generator);
    let amount = generator.random_range(-0.3_f32..1.3).max(0.0);
    let core = |plane: &Plane, deviation: f32, kept: f32, threshold: f32| {
        plane.zip(&blur(plane, deviation), plane.area, |value, mean| {
            let detail = value - mean;
            mean + detail * (kept + (1.0 - kept) * detail * detail / (detail * detail + threshold))
        })
    };
    [shot, truth].map(|picture| {
        let luma = picture.grey();
        let new_luma =
            luma.each(|plane| core(plane, luma_blur, luma_kept, threshold)).sharpened(radius, amount);
        picture.each(|plane| {
            let chroma = plane.zip(&luma.0[0], plane.area, |value, luma| value - luma);
            core(&chroma, chroma_blur, chroma_kept, 20.0 * threshold).zip(
                &new_luma.0[0],
                plane.area,
                |chroma, luma| (chroma + luma).clamp(0.0, 1.0),
            )
        })
    })
}
