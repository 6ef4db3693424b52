//! Scenes whose detail is easily taken for noise: stars, what a microscope sees, gravel, cloth, stipple, rain and snow.

use rand::RngExt;

use super::drawings::{colour, stroke};
use super::log_uniform;
use super::spectra::Lobe;
use crate::picture::plane::Area;
use crate::picture::planes::Picture;
use crate::random::Generator;

/// A night sky, with a faint and blurred `photo` for its nebulae.
pub fn stars(photo: Picture, generator: &mut Generator) -> Picture {
    let area = photo.area();
    let planes = photo.0.len();
    let ground = log_uniform(0.005, 0.2, generator);
    let nebula = log_uniform(0.005, 0.4, generator);
    let mut sky = photo.blurred(2.0).map(|value| ground + nebula * value * value);
    let seeing = log_uniform(0.35, 1.8, generator);
    let faintest = log_uniform(0.01, 0.15, generator);
    for _ in 0..(log_uniform(3e-4, 3e-2, generator) * (area.right * area.bottom) as f32) as usize {
        let [x0, y0] = [area.right, area.bottom].map(|length| generator.random_range(0.0..length as f32));
        let peak = faintest / generator.random_range(0.003_f32..1.0);
        let warmth = generator.random_range(-0.25..0.25);
        let radius = (3.5 * seeing) as i32 + 1;
        for (x, y) in
            Area::square(x0 as i32 - radius, y0 as i32 - radius, 2 * radius + 1).within(area).places()
        {
            let light =
                peak * (-0.5 * ((x as f32 - x0).powi(2) + (y as f32 - y0).powi(2)) / (seeing * seeing)).exp();
            for (index, plane) in sky.0.iter_mut().enumerate() {
                plane.data[area.offset(x, y)] +=
                    light * (1.0 + warmth * (index as f32 - (planes / 2) as f32));
            }
        }
    }
    sky.map(|value| value.min(1.0))
}

/// The ridges and highlights of `photo`, glowing on a dark ground.
pub fn fluorescence(photo: Picture, generator: &mut Generator) -> Picture {
    let ground = generator.random_range(-0.04_f32..0.06).max(0.002);
    let ridges = log_uniform(0.5, 8.0, generator);
    let glow = log_uniform(0.05, 0.7, generator);
    let soft = photo.blurred(log_uniform(0.7, 2.0, generator));
    let lit = soft
        .zip(&soft.blurred(4.0), |soft, wide| ridges * (soft - wide).max(0.0) + glow * soft * soft * soft);
    lit.blurred(0.8).map(|value| (ground + value).min(1.0))
}

/// Cloth, wood or brushed metal in the soft light of `photo`. Unlike noise, its texture multiplies the colour.
pub fn weave(photo: &Picture, generator: &mut Generator) -> Picture {
    let area = photo.area();
    let light = photo.blurred(log_uniform(3.0, 8.0, generator));
    let mut threads = || {
        let lobe = if generator.random_bool(0.7) {
            Lobe::random_streaks(generator)
        } else {
            Lobe::random_waves(generator)
        };
        lobe.draw(area, generator)
    };
    let (warp, weft) = (threads(), threads());
    let contrast = log_uniform(0.04, 0.25, generator);
    let weft_share = generator.random_range(-1.0_f32..1.0).max(0.0);
    let reflectance = warp.zip(&weft, area, |warp, weft| 1.0 + contrast * (warp + weft_share * weft));
    light.each(|plane| {
        plane.zip(&reflectance, area, |light, reflectance| (light * reflectance).clamp(0.0, 1.0))
    })
}

/// `photo` behind rain, snow, sparks or a flock: small marks that all lean one way.
pub fn weather(mut photo: Picture, generator: &mut Generator) -> Picture {
    let area = photo.area();
    let mut cover = Picture::plain(area, &[0.0]).0.remove(0);
    let length = generator.random_range(-14.0_f32..18.0).max(0.1);
    let lean = generator.random_range(-0.8..0.8);
    let width = log_uniform(0.7, 2.5, generator);
    let opacity = log_uniform(0.2, 1.0, generator);
    for _ in 0..(log_uniform(2e-3, 3e-2, generator) * (area.right * area.bottom) as f32
        / (1.0 + 0.2 * length)) as usize
    {
        let [x, y] = [area.right, area.bottom].map(|side| generator.random_range(0.0..side as f32));
        let size = generator.random_range(0.5..1.3);
        let end = [x + size * length * lean, y + size * length];
        stroke(&mut cover, [x, y], end, size * width, opacity * generator.random_range(0.4..1.0));
    }
    let tone = if generator.random_bool(0.85) { generator.random_range(0.8..1.0) } else { 0.05 };
    photo.paint(&Picture::plain(area, &vec![tone; photo.0.len()]), &cover);
    photo
}

/// Dots and thin lines in one ink on a flat ground, as in a pen drawing or a scatter plot.
pub fn stipple(area: Area, planes: usize, generator: &mut Generator) -> Picture {
    let mut ink = Picture::plain(area, &[0.0]).0.remove(0);
    let dots = log_uniform(0.003, 0.12, generator) * ink.data.len() as f32;
    let lines = generator.random_range(-30..50);
    let width = log_uniform(0.9, 2.0, generator);
    let mut place = || [area.right, area.bottom].map(|side| generator.random_range(0..side) as f32);
    for _ in 0..dots as usize {
        let dot = place();
        stroke(&mut ink, dot, dot.map(|at| at + 0.01), width, 1.0);
    }
    (0..lines).for_each(|_| stroke(&mut ink, place(), place(), width, 1.0));
    if generator.random() {
        ink.data.iter_mut().for_each(|cover| *cover = cover.round());
    }
    let paper = if generator.random_bool(0.7) { 1.0 } else { 0.1 };
    let mut drawing = Picture::plain(area, &colour(paper, planes, generator));
    drawing.paint(&Picture::plain(area, &colour(1.0 - paper, planes, generator)), &ink);
    drawing
}

/// Dead leaves: small stones or blades that cover one another, and cast shadows.
pub fn gravel(area: Area, planes: usize, generator: &mut Generator) -> Picture {
    let tint = colour(generator.random_range(0.3..0.7), planes, generator);
    let mut shade = Picture::plain(area, &[0.6]);
    let size = log_uniform(1.5, 9.0, generator);
    let length = log_uniform(0.2, 5.0, generator);
    let contrast = log_uniform(0.15, 0.7, generator);
    let shadow = generator.random_range(0.1..0.8);
    for _ in 0..(1.3 * (area.right * area.bottom) as f32 / (size * size * (1.0 + length))) as usize {
        let from = [area.right, area.bottom].map(|side| generator.random_range(0.0..side as f32));
        let to = from.map(|start| start + size * length * generator.random_range(-1.0..1.0));
        let width = size * log_uniform(0.5, 1.6, generator);
        let value = 1.0 + contrast * generator.random_range(-1.0..1.0);
        stroke(
            &mut shade.0[0],
            from.map(|at| at + 0.2 * size),
            to.map(|at| at + 0.2 * size),
            width,
            shadow * value,
        );
        stroke(&mut shade.0[0], from, to, width, value);
    }
    Picture(
        tint.into_iter().map(|tint| shade.clone().map(|shade| (shade * tint).min(1.0)).0.remove(0)).collect(),
    )
}
