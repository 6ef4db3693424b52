//! Varied clean scenes: parts of a few hundred photos, drawings, and arrangements of both.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{drawings, log_uniform, pick, specimens, text};
use crate::picture::plane::{Area, Plane};
use crate::picture::planes::{Kernel, Picture, blur, extent, plane_from, transposed};
use crate::picture::scales::halve;
use crate::random::{Generator, choose};

/// How sharp a photo is, pixel for pixel.
#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    /// As one that was scaled down to publish.
    Crisp,
    /// As one straight from a camera often is.
    Soft,
}

/// What a scene shows.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Photo,
    Text,
    Graphics,
    Pattern,
    Stars,
    Fluorescence,
    Gravel,
    Weave,
    Weather,
    Backdrop,
}

/// Colour photos, each at full and at half size.
pub struct Photos(Vec<[Picture; 2]>);

impl Photos {
    pub fn new(photos: impl Iterator<Item = Picture>) -> Self {
        Self(photos.map(|full| [full.each(halve), full]).map(|[half, full]| [full, half]).collect())
    }

    /// `drawn` scales the share of the scenes that are text, graphics or patterns.
    pub fn scene(
        &self,
        area: Area,
        planes: usize,
        focus: Focus,
        drawn: f32,
        generator: &mut Generator,
    ) -> Picture {
        let mut scene = self.simple_scene(area, planes, focus, drawn, generator);
        if generator.random_bool(0.1) {
            let striped = drawings::striped(&scene, generator);
            scene.paint(&striped, &mask(area, generator));
        }
        // Far-apart parts of a large photo meet in its survey, and objects lie on plain grounds.
        for _ in 0..choose(&[0.68, 0.24, 0.08], generator) {
            let other = match generator.random_bool(0.35) {
                true => drawings::backdrop(area, planes, generator),
                false => self.simple_scene(area, planes, focus, drawn, generator),
            };
            scene.paint(&other, &mask(area, generator));
        }
        scene
    }

    fn simple_scene(
        &self,
        area: Area,
        planes: usize,
        focus: Focus,
        drawn: f32,
        generator: &mut Generator,
    ) -> Picture {
        // Without colour, nothing tells a weave from smeared noise, and noise is the likelier.
        let weave_share = if planes == 1 { 0.004 } else { 0.06 };
        let shares = [
            (Subject::Photo, 0.8),
            (Subject::Text, 0.19 * drawn),
            (Subject::Graphics, 0.04 * drawn),
            (Subject::Pattern, 0.01 * drawn * drawn),
            (Subject::Stars, 0.025),
            (Subject::Fluorescence, 0.035),
            (Subject::Gravel, 0.025),
            (Subject::Weave, weave_share),
            (Subject::Weather, 0.025),
            (Subject::Backdrop, 0.02),
        ];
        let subject = pick(shares, generator);
        let mut picture = match subject {
            Subject::Photo => self.photo(area, planes, focus, generator),
            Subject::Text => text::page(area, planes, generator),
            Subject::Graphics if generator.random_bool(0.25) => specimens::stipple(area, planes, generator),
            Subject::Graphics => drawings::graphics(area, planes, generator),
            Subject::Pattern => {
                drawings::pattern(&self.photo(area, 1, Focus::Soft, generator).0[0], planes, generator)
            }
            Subject::Stars => specimens::stars(self.photo(area, planes, Focus::Soft, generator), generator),
            Subject::Fluorescence => {
                specimens::fluorescence(self.photo(area, planes, Focus::Soft, generator), generator)
            }
            Subject::Gravel => specimens::gravel(area, planes, generator),
            Subject::Weave => specimens::weave(&self.photo(area, planes, Focus::Soft, generator), generator),
            Subject::Weather => specimens::weather(self.photo(area, planes, focus, generator), generator),
            Subject::Backdrop => drawings::backdrop(area, planes, generator),
        };
        let is_drawn = matches!(subject, Subject::Text | Subject::Graphics | Subject::Pattern);
        if is_drawn && generator.random_bool(if focus == Focus::Soft { 0.9 } else { 0.25 }) {
            // A dither that is blurred any more is a printed halftone, which is noise.
            picture = picture.blurred(log_uniform(
                0.35,
                if subject == Subject::Pattern { 0.5 } else { 1.5 },
                generator,
            ));
        }
        if is_drawn && generator.random_bool(0.3) {
            // Scaling down rings like this.
            let ringing = picture
                .blurred(log_uniform(0.35, 0.65, generator))
                .sharpened(0.7, log_uniform(0.4, 1.5, generator));
            picture = ringing.map(|value| value.clamp(0.0, 1.0));
        }
        picture
    }

    /// A random part of a photo, often with other exposure and colour.
    pub fn photo(&self, area: Area, planes: usize, focus: Focus, generator: &mut Generator) -> Picture {
        let [full, half] = self.0.choose(generator).expect("there are photos");
        let (photo, zoom) = match (focus, choose(&[0.4, 0.35, 0.2, 0.05], generator)) {
            (Focus::Crisp, 0) => (full, 1.0),
            (Focus::Crisp, 1) => (half, 1.0),
            (Focus::Crisp, _) => (full, generator.random_range(0.55..1.0)),
            // Skies and walls, with next to nothing in them.
            (Focus::Soft, 3) => (full, log_uniform(4.0, 30.0, generator)),
            (Focus::Soft, 1) => (half, log_uniform(1.3, 4.0, generator)),
            (Focus::Soft, _) => (full, log_uniform(1.2, 3.5, generator)),
        };
        let needed = [area.width(), area.height()].map(|length| (length as f32 / zoom).ceil() as usize);
        let mut part = random_part(photo, extent(needed[0], needed[1]), generator);
        if planes == 1 {
            part = part.grey();
        }
        if zoom != 1.0 {
            part = part.resized(zoom, if zoom < 1.0 { Kernel::Lanczos } else { Kernel::Cubic }, area);
        }
        if generator.random_bool(if focus == Focus::Crisp { 0.3 } else { 0.1 }) {
            part = part.sharpened(log_uniform(0.6, 1.2, generator), log_uniform(0.2, 1.5, generator));
        }
        regrade(part, generator)
    }
}

/// A part the size of `area`, turned or mirrored in any of the eight ways. Equal generators choose alike.
pub fn random_part(picture: &Picture, area: Area, generator: &mut Generator) -> Picture {
    let [is_transposed, is_turned, is_flipped]: [bool; 3] = generator.random();
    let (width, height) = if is_transposed { (area.bottom, area.right) } else { (area.right, area.bottom) };
    let mut start = |room: i32| generator.random_range(room.min(0)..=room.max(0));
    let (left, top) = (start(picture.area().right - width), start(picture.area().bottom - height));
    let mut part = picture.crop(Area { left, top, right: left + width, bottom: top + height });
    for plane in &mut part.0 {
        if is_turned {
            plane.data.reverse();
        }
        if is_flipped {
            plane.data.chunks_mut(width as usize).for_each(<[f32]>::reverse);
        }
        if is_transposed {
            *plane = transposed(plane);
        }
    }
    part
}

fn regrade(mut photo: Picture, generator: &mut Generator) -> Picture {
    let mut varied = |low: f32, high: f32| {
        if generator.random_bool(0.5) { log_uniform(low, high, generator) } else { 1.0 }
    };
    let gain = varied(0.4, 2.0);
    let saturation = varied(0.4, 1.8);
    let bend = varied(0.5, 1.7) - 1.0;
    if photo.0.len() == 3 {
        photo.0.rotate_left(choose(&[0.7, 0.15, 0.15], generator));
        let grey = photo.grey();
        photo = photo.each(|plane| {
            plane.zip(&grey.0[0], plane.area, |value, grey| grey + saturation * (value - grey))
        });
    }
    photo.map(|value| {
        let value = (gain * value).clamp(0.0, 1.0);
        value + bend * value * (1.0 - value)
    })
}

/// 1 inside a random rectangle or oval and 0 outside, or the other way round.
pub fn mask(area: Area, generator: &mut Generator) -> Plane {
    let [(left, width), (top, height)] = [area.right, area.bottom].map(|length| {
        let size = generator.random_range(length / 4..=length * 5 / 4);
        (generator.random_range(-size / 4..=length - size * 3 / 4) as f32, size as f32)
    });
    let is_oval = generator.random_bool(0.2);
    let is_inverted = generator.random_bool(0.4);
    let mask = plane_from(area, |x, y| {
        let (across, down) = (2.0 * (x + 0.5 - left) / width - 1.0, 2.0 * (y + 0.5 - top) / height - 1.0);
        let is_inside = if is_oval {
            across * across + down * down < 1.0
        } else {
            across.abs() < 1.0 && down.abs() < 1.0
        };
        f32::from(is_inside != is_inverted)
    });
    if is_oval { blur(&mask, log_uniform(0.5, 4.0, generator)) } else { mask }
}
