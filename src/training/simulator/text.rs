//! Pages of text, each in a script of its own. Invented letters need no font, and stand for every font.

use std::f32::consts::TAU;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::drawings::{backdrop, colour, stroke};
use super::log_uniform;
use crate::picture::plane::{Area, Plane};
use crate::picture::planes::{Picture, convolve, extent};
use crate::random::{Generator, choose};

const LETTERS: usize = 20;

pub fn page(area: Area, planes: usize, generator: &mut Generator) -> Picture {
    let mut ink = Plane::zeros(area);
    let mut top = -generator.random_range(0..12);
    // One or two styles, as in a heading and its text.
    for bottom in [generator.random_range(0..4 * area.bottom).min(area.bottom), area.bottom] {
        if top < bottom {
            top = write(&mut ink, top, bottom, generator);
        }
    }
    let tones =
        [generator.random_range(0.75_f32..1.25).min(1.0), generator.random_range(-0.1_f32..0.35).max(0.0)];
    let [paper, pen] = if generator.random_bool(0.25) { [tones[1] * tones[1], tones[0]] } else { tones };
    let mut page = match generator.random_bool(0.15) {
        true => backdrop(area, planes, generator),
        false => Picture::plain(area, &colour(paper, planes, generator)),
    };
    let pen = colour(pen, planes, generator);
    // Screens shift red and blue by a third of a pixel.
    let fringe = if planes == 3 && generator.random_bool(0.2) { 0.33 } else { 0.0 };
    for (index, (plane, pen)) in page.0.iter_mut().zip(pen).enumerate() {
        let shift = fringe * (index as f32 - 1.0);
        let ink = convolve(&ink, &[(-shift).max(0.0), 1.0 - shift.abs(), shift.max(0.0)], &[0.0, 1.0, 0.0]);
        *plane = plane.zip(&ink, area, |paper, ink| paper + ink * (pen - paper));
    }
    page
}

/// Fills lines from `top` until one passes `bottom`, and returns where the next would start.
fn write(ink: &mut Plane, mut top: i32, bottom: i32, generator: &mut Generator) -> i32 {
    let size = log_uniform(5.5, if generator.random() { 13.0 } else { 44.0 }, generator);
    let style = Style {
        size,
        weight: size * log_uniform(0.06, 0.17, generator),
        strokes: if generator.random_bool(0.15) { 7 } else { 3 },
        is_hinted: generator.random(),
        is_smooth: generator.random_bool(0.94),
    };
    let letters: Vec<Plane> = (0..LETTERS).map(|_| style.letter(generator)).collect();
    let leading = size * log_uniform(0.9, if generator.random() { 1.25 } else { 1.9 }, generator);
    let raggedness = generator.random_range(-1.0_f32..1.0).max(0.0);
    while top < bottom {
        let end = ink.area.right - (raggedness * generator.random_range(0.0..ink.area.right as f32)) as i32;
        let mut left = -generator.random_range(0..size as i32);
        while left < end {
            let letter = letters.choose(generator).expect("there are letters");
            let place = Area { left, top, right: left + letter.area.right, bottom: top + letter.area.bottom };
            for (x, y) in place.within(ink.area).places() {
                let at = ink.offset(x, y);
                ink.data[at] = ink.data[at].max(letter.data[place.offset(x, y)]);
            }
            left +=
                letter.area.right + if generator.random_bool(0.18) { (0.3 * size).ceil() as i32 } else { 0 };
        }
        top += leading.round() as i32;
    }
    top
}

struct Style {
    /// The em, and the width of a stroke, in pixels.
    size: f32,
    weight: f32,
    /// The most in one letter.
    strokes: usize,
    /// Whether straight strokes lie on whole pixels.
    is_hinted: bool,
    is_smooth: bool,
}

impl Style {
    fn letter(&self, generator: &mut Generator) -> Plane {
        let width = self.size * generator.random_range(0.3..0.62) * if self.strokes > 3 { 1.8 } else { 1.0 };
        let mut letter = Plane::zeros(extent(width.round() as usize, (1.1 * self.size).ceil() as usize));
        let top = self.size * if generator.random_bool(0.35) || self.strokes > 3 { 0.1 } else { 0.32 };
        let base = 0.82 * self.size;
        // From a letter's own square, with corners at 0 and 1, to pixels.
        let place = |[x, y]: [f32; 2]| [width * (0.18 + 0.64 * x), top + y * (base - top)];
        let snapped =
            |point| place(point).map(|value| if self.is_hinted { value.floor() + 0.5 } else { value });
        for _ in 0..generator.random_range(self.strokes / 2..=self.strokes) {
            let [a, b] =
                [(); 2].map(|()| generator.random_range(0..self.strokes) as f32 / (self.strokes - 1) as f32);
            let points: Vec<[f32; 2]> = match choose(&[0.33, 0.14, 0.14, 0.35, 0.04], generator) {
                0 => {
                    vec![snapped([a, 0.0]), snapped([a, if generator.random_bool(0.1) { 1.35 } else { 1.0 }])]
                }
                1 => vec![snapped([0.0, a]), snapped([1.0, a])],
                2 => vec![place([a, 0.0]), place([b, 1.0])],
                3 => {
                    let start = generator.random_range(0.0..TAU);
                    let turn = generator.random_range(0.45..1.1) * TAU;
                    let angles = (0..=10).map(|step| start + turn * step as f32 / 10.0);
                    angles.map(|angle| place([0.5 + 0.5 * angle.cos(), 0.5 + 0.5 * angle.sin()])).collect()
                }
                _ => vec![snapped([a, -0.35]); 2],
            };
            points.array_windows().for_each(|&[from, to]| stroke(&mut letter, from, to, self.weight, 1.0));
        }
        if !self.is_smooth {
            letter.data.iter_mut().for_each(|ink| *ink = f32::from(*ink > 0.3));
        }
        letter
    }
}
