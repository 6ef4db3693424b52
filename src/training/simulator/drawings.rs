//! Pictures that no camera took: charts, maps, codes, pixel art, dither and plain grounds.

use std::f32::consts::TAU;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{log_uniform, pick};
use crate::picture::plane::{Area, Plane};
use crate::picture::planes::{Kernel, Picture, extent, plane_from};
use crate::random::{Generator, choose};

/// A colour of about this brightness, which is often neutral and sometimes vivid.
pub fn colour(brightness: f32, planes: usize, generator: &mut Generator) -> Vec<f32> {
    let saturation = if planes == 1 { 0.0 } else { pick([(0.0, 0.4), (0.06, 0.3), (0.45, 0.3)], generator) };
    (0..planes)
        .map(|_| (brightness + saturation * generator.random_range(-1.0..1.0)).clamp(0.0, 1.0))
        .collect()
}

/// A flat colour or a gradient, often very dark or very bright.
pub fn backdrop(area: Area, planes: usize, generator: &mut Generator) -> Picture {
    let brightness = 0.5 + 0.52 * generator.random_range(0.0..std::f32::consts::PI).cos();
    let slope = if generator.random() { 0.0 } else { log_uniform(0.02, 0.6, generator) };
    let [across, down] =
        [area.right, area.bottom].map(|length| slope * generator.random_range(-1.0..1.0) / length as f32);
    let (x0, y0) = (0.5 * area.right as f32, 0.5 * area.bottom as f32);
    let plane =
        |value: f32| plane_from(area, |x, y| (value + across * (x - x0) + down * (y - y0)).clamp(0.0, 1.0));
    Picture(colour(brightness, planes, generator).into_iter().map(plane).collect())
}

/// Paints a line with round ends and smooth edges.
pub fn stroke(plane: &mut Plane, [x0, y0]: [f32; 2], [x1, y1]: [f32; 2], width: f32, value: f32) {
    let dx = x1 - x0;
    let dy = y1 - y0;
    let reach = 0.5 * width + 1.0;
    for y in ((y0.min(y1) - reach) as i32).max(0)..((y0.max(y1) + reach) as i32 + 1).min(plane.area.bottom) {
        let down = y as f32 + 0.5 - y0;
        // Where the line is while it is within reach of this row.
        let [from, to] = match dy.abs() > 1e-3 {
            true => [down - reach, down + reach].map(|down| x0 + dx * (down / dy).clamp(0.0, 1.0)),
            false => [x0, x1],
        };
        for x in
            ((from.min(to) - reach) as i32).max(0)..((from.max(to) + reach) as i32 + 1).min(plane.area.right)
        {
            let across = x as f32 + 0.5 - x0;
            let along = ((across * dx + down * dy) / (dx * dx + dy * dy + 1e-6)).clamp(0.0, 1.0);
            let distance = ((across - along * dx).powi(2) + (down - along * dy).powi(2)).sqrt();
            let pixel = &mut plane.data[plane.area.offset(x, y)];
            *pixel += (0.5 * width + 0.5 - distance).clamp(0.0, width.min(1.0)) * (value - *pixel);
        }
    }
}

/// Boxes, dots and lines in a few colours, as in an interface, a chart or a map.
pub fn graphics(area: Area, planes: usize, generator: &mut Generator) -> Picture {
    let mut picture = backdrop(area, planes, generator);
    let palette: Vec<_> =
        (0..generator.random_range(2..8)).map(|_| colour(generator.random(), planes, generator)).collect();
    let length = log_uniform(8.0, 250.0, generator);
    let is_square = generator.random_bool(0.3);
    let count = log_uniform(0.01, 0.6, generator) * (area.right * area.bottom) as f32 / length;
    for _ in 0..(count as usize).clamp(3, 400) {
        let from = [area.right, area.bottom].map(|side| generator.random_range(0..side) as f32 + 0.5);
        let mut to = from.map(|start| start + length * generator.random_range(-1.0..1.0));
        let width = log_uniform(0.7, 3.5, generator).round();
        let is_box = is_square && generator.random_bool(0.15);
        if is_square && !is_box {
            let axis = generator.random_range(0..2);
            to[axis] = from[axis];
        }
        for (plane, &value) in picture.0.iter_mut().zip(palette.choose(generator).expect("there are colours"))
        {
            if is_box {
                let corners = Area {
                    left: from[0] as i32,
                    top: from[1] as i32,
                    right: to[0] as i32,
                    bottom: to[1] as i32,
                };
                corners.within(area).places().for_each(|(x, y)| plane.data[area.offset(x, y)] = value);
            } else {
                stroke(plane, from, to, width, value);
            }
        }
    }
    picture
}

/// `picture` under stripes or a weave, as of cloth, hatching, a fence or a test chart.
pub fn striped(picture: &Picture, generator: &mut Generator) -> Picture {
    let waves: Vec<[f32; 3]> = (0..1 + choose(&[0.75, 0.25], generator))
        .map(|_| {
            let frequency = log_uniform(0.25, 2.6, generator);
            let angle = generator.random_range(0.0..TAU);
            let bend = frequency * generator.random_range(-0.003_f32..0.003).max(0.0);
            [frequency * angle.cos(), frequency * angle.sin(), bend]
        })
        .collect();
    let contrast = log_uniform(0.015, 0.3, generator);
    // A steep wave is cut off into bars.
    let steepness = if generator.random_bool(0.7) { 1.0 } else { log_uniform(1.0, 6.0, generator) };
    let stripes = plane_from(picture.area(), |x, y| {
        let wave = |&[across, down, bend]: &[f32; 3]| (across * x + down * y + bend * x * y).sin();
        contrast * (steepness * waves.iter().map(wave).sum::<f32>()).clamp(-1.0, 1.0)
    });
    let ground = if generator.random() { picture.blurred(3.0) } else { picture.clone() };
    ground.each(|plane| plane.zip(&stripes, plane.area, |value, stripe| (value + stripe).clamp(0.0, 1.0)))
}

/// Few values in a pattern that is as busy as noise: a code, pixel art, or a dithered copy of `photo`.
pub fn pattern(photo: &Plane, planes: usize, generator: &mut Generator) -> Picture {
    let area = photo.area;
    let count = if generator.random_bool(0.6) { 2 } else { generator.random_range(3..9) };
    let is_neutral = generator.random_bool(0.6);
    let palette: Vec<Vec<f32>> = (0..count)
        .map(|index| index as f32 / (count - 1) as f32)
        .map(|value| if is_neutral { vec![value; planes] } else { colour(value, planes, generator) })
        .collect();
    let is_dither = generator.random_bool(0.3);
    let zoom = if is_dither { 1.0 } else { log_uniform(1.0, 5.0, generator) };
    let zoom = if generator.random_bool(0.4) { zoom.floor() } else { zoom };
    let modules = extent((area.right as f32 / zoom) as usize + 1, (area.bottom as f32 / zoom) as usize + 1);
    let is_ordered = generator.random_bool(0.4);
    let indices = plane_from(modules, |x, y| {
        let threshold = if is_ordered { (0.755 * x + 0.57 * y).fract() } else { generator.random() };
        match is_dither {
            true => (photo.mirrored(x as i32, y as i32) * (count - 1) as f32 + threshold).floor(),
            false => generator.random_range(0..count) as f32,
        }
    });
    let plane = |plane: usize| {
        indices.zip(&indices, modules, |index, _| palette[(index as usize).min(count - 1)][plane])
    };
    // In colour, each channel may be dithered apart.
    let mut picture = Picture((0..planes).map(plane).collect());
    if is_neutral && generator.random_bool(0.25) {
        picture.0.iter_mut().enumerate().for_each(|(index, plane)| {
            plane.data.rotate_left(index * (3 * modules.width() + 1) % indices.data.len())
        });
    }
    let smooth = [Kernel::Nearest, Kernel::Linear, Kernel::Cubic, Kernel::Lanczos].choose(generator);
    let kernel = smooth.copied().filter(|_| zoom.fract() != 0.0).unwrap_or(Kernel::Nearest);
    picture.resized(zoom, kernel, area).map(|value| value.clamp(0.0, 1.0))
}
