//! The value of `--measure`.

use anyhow::{Result, ensure};
use patchprior::photo::Photo;
use patchprior::{Image, Rect};

/// Of a larger box only a central square of this side is read, since more would measure no better.
const LARGEST_SIDE: usize = 512;

#[derive(Clone, Copy)]
pub enum Measure {
    Area(Rect),
    Whole,
}

pub fn parse(text: &str) -> Result<Measure, &'static str> {
    if text == "whole" {
        return Ok(Measure::Whole);
    }
    match text.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<usize>, _>>().as_deref() {
        Ok(&[x, y, width, height]) => Ok(Measure::Area(Rect { x, y, width, height })),
        _ => Err("give four whole numbers of pixels, such as 120,80,64,64, or the word whole"),
    }
}

/// The pixels under a box on the upright photo.
pub fn read(photo: &Photo, Rect { x, y, width, height }: Rect) -> Result<Image> {
    let (right, bottom) = (photo.info().display_width, photo.info().display_height);
    ensure!(
        x.saturating_add(width) <= right && y.saturating_add(height) <= bottom,
        "The area to measure reaches outside this photo, which is {right}x{bottom} pixels"
    );
    let [(x, width), (y, height)] = [(x, width), (y, height)].map(|(start, length)| {
        let kept = length.min(LARGEST_SIDE);
        ((start + (length - kept) / 2) as f64, kept as f64)
    });
    Ok(photo.read(photo.to_stored(x, y, width, height))?)
}
