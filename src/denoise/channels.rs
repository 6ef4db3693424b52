//! Between interleaved pixels and planes of luma and chroma.
//!
//! The axes are orthogonal and of equal length, so noise that is white in RGB is white in each plane,
//! with a third of the variance.

use super::plane::{Area, Plane};
use crate::Image;

const ROOT_6: f32 = 2.449_489_8;
const ROOT_18: f32 = 4.242_640_5;

/// The mean of red, green and blue; then red less blue, and magenta less green.
#[derive(Clone)]
pub struct Channels {
    pub luma: Plane,
    pub chroma: Option<[Plane; 2]>,
}

impl Channels {
    /// `image` holds the pixels of `area`.
    pub fn split(image: &Image, area: Area) -> Self {
        if image.channels == 1 {
            return Self { luma: Plane { area, data: image.data.clone() }, chroma: None };
        }
        let pixels = image.data.as_chunks::<3>().0.iter();
        let luma = pixels.clone().map(|[red, green, blue]| (red + green + blue) * (1.0 / 3.0)).collect();
        let warmth = pixels.clone().map(|[red, _, blue]| (red - blue) * (1.0 / ROOT_6)).collect();
        let tint = pixels.map(|[red, green, blue]| (red - 2.0 * green + blue) * (1.0 / ROOT_18)).collect();
        Self {
            luma: Plane { area, data: luma },
            chroma: Some([warmth, tint].map(|data| Plane { area, data })),
        }
    }

    /// The pixels of the area that all the planes share.
    pub fn join(self) -> Image {
        let (width, height) = (self.luma.area.width(), self.luma.area.height());
        let Some([warmth, tint]) = self.chroma else {
            return Image { data: self.luma.data, width, height, channels: 1 };
        };
        let pixels = self.luma.data.iter().zip(&warmth.data).zip(&tint.data).map(|((luma, warmth), tint)| {
            let (warmth, tint) = (warmth * (ROOT_6 / 2.0), tint * (ROOT_18 / 6.0));
            [luma + tint + warmth, luma - 2.0 * tint, luma + tint - warmth]
        });
        Image { data: pixels.collect::<Vec<_>>().into_flattened(), width, height, channels: 3 }
    }

    pub fn planes(&self) -> impl Iterator<Item = &Plane> {
        [&self.luma].into_iter().chain(self.chroma.iter().flatten())
    }

    pub fn planes_mut(&mut self) -> impl Iterator<Item = &mut Plane> {
        [&mut self.luma].into_iter().chain(self.chroma.iter_mut().flatten())
    }

    pub fn map(&self, change: impl Fn(&Plane) -> Plane) -> Self {
        Self {
            luma: change(&self.luma),
            chroma: self.chroma.as_ref().map(|planes| planes.each_ref().map(change)),
        }
    }
}
