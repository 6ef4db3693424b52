//! Pictures as planes of red, green and blue, or of grey, and the filters that cameras and editors apply.

use super::plane::{Area, Plane};
use crate::Image;
use crate::linalg::add_scaled;

/// One or three planes over the same area, whose corner is the origin.
#[derive(Clone)]
pub struct Picture(pub Vec<Plane>);

impl Picture {
    pub fn from_image(image: &Image) -> Self {
        let values =
            |channel: usize| image.data.iter().skip(channel).step_by(image.channels).copied().collect();
        Self(
            (0..image.channels)
                .map(|channel| Plane { area: image.bounds().into(), data: values(channel) })
                .collect(),
        )
    }

    pub fn to_image(&self) -> Image {
        let data = match &self.0[..] {
            [red, green, blue] => {
                let pixels = red.data.iter().zip(&green.data).zip(&blue.data);
                pixels.map(|((&red, &green), &blue)| [red, green, blue]).collect::<Vec<_>>().into_flattened()
            }
            _ => self.0[0].data.clone(),
        };
        Image { data, width: self.area().width(), height: self.area().height(), channels: self.0.len() }
    }

    /// All of one colour, which has a value for each plane.
    pub fn plain(area: Area, colour: &[f32]) -> Self {
        Self(
            colour
                .iter()
                .map(|&value| Plane { area, data: vec![value; area.width() * area.height()] })
                .collect(),
        )
    }

    pub fn area(&self) -> Area {
        self.0[0].area
    }

    pub fn each(&self, change: impl FnMut(&Plane) -> Plane) -> Self {
        Self(self.0.iter().map(change).collect())
    }

    pub fn map(mut self, mut change: impl FnMut(f32) -> f32) -> Self {
        for plane in &mut self.0 {
            plane.data.iter_mut().for_each(|value| *value = change(*value));
        }
        self
    }

    pub fn zip(&self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        Self(
            self.0.iter().zip(&other.0).map(|(ours, theirs)| ours.zip(theirs, ours.area, &combine)).collect(),
        )
    }

    /// Mirrored where `area` reaches past the picture.
    pub fn crop(&self, area: Area) -> Self {
        self.each(|plane| Plane { area: extent(area.width(), area.height()), data: plane.over(area).data })
    }

    /// The sum of the planes, each times its weight.
    pub fn mix(&self, weights: &[f32]) -> Plane {
        let mut sum = Plane::zeros(self.area());
        self.0
            .iter()
            .zip(weights)
            .for_each(|(plane, &weight)| add_scaled(&mut sum.data, weight, &plane.data));
        sum
    }

    pub fn grey(&self) -> Self {
        Self(vec![self.mix(if self.0.len() == 3 { &[0.3, 0.59, 0.11] } else { &[1.0] })])
    }

    /// Moves towards `other` by the share that `mask` gives each pixel.
    pub fn paint(&mut self, other: &Self, mask: &Plane) {
        for (ours, theirs) in self.0.iter_mut().zip(&other.0) {
            for ((ours, theirs), share) in ours.data.iter_mut().zip(&theirs.data).zip(&mask.data) {
                *ours = (1.0 - share) * *ours + share * theirs;
            }
        }
    }

    /// Clipped, and rounded to multiples of 1 / `steps`.
    pub fn rounded(self, steps: f32) -> Self {
        self.map(|value| (value.clamp(0.0, 1.0) * steps + 0.5) as i32 as f32 / steps)
    }

    pub fn blurred(&self, deviation: f32) -> Self {
        self.each(|plane| blur(plane, deviation))
    }

    /// An unsharp mask.
    pub fn sharpened(&self, deviation: f32, amount: f32) -> Self {
        self.zip(&self.blurred(deviation), |sharp, soft| sharp + amount * (sharp - soft))
    }

    /// The top left of the picture, enlarged by `zoom`, as far as it fills `area`.
    pub fn resized(&self, zoom: f32, kernel: Kernel, area: Area) -> Self {
        self.each(|plane| {
            let tall = transposed(&resize_down(plane, zoom, kernel, area.height()));
            transposed(&resize_down(&tall, zoom, kernel, area.width()))
        })
    }
}

pub fn extent(width: usize, height: usize) -> Area {
    Area { left: 0, top: 0, right: width as i32, bottom: height as i32 }
}

pub fn plane_from(area: Area, mut value: impl FnMut(f32, f32) -> f32) -> Plane {
    Plane::from_rows(area, |y, data| data.extend((area.left..area.right).map(|x| value(x as f32, y as f32))))
}

pub fn blur(plane: &Plane, deviation: f32) -> Plane {
    let taps = gaussian_taps(deviation, (2.5 * deviation).ceil() as i32);
    convolve(plane, &taps, &taps)
}

/// They sum to 1.
pub fn gaussian_taps(deviation: f32, radius: i32) -> Vec<f32> {
    let taps: Vec<f32> =
        (-radius..=radius).map(|step| (-0.5 * (step as f32 / deviation).powi(2)).exp()).collect();
    let total: f32 = taps.iter().sum();
    // The far tails become zero, since arithmetic on the smallest floats is slow.
    taps.iter().map(|&tap| if tap < 1e-9 { 0.0 } else { tap / total }).collect()
}

/// With a kernel that is a row times a column, both of one odd length.
pub fn convolve(plane: &Plane, across: &[f32], down: &[f32]) -> Plane {
    let area = plane.area;
    let radius = across.len() as i32 / 2;
    let padded = plane.over(area.grown(radius));
    let mut line = vec![0.0; padded.area.width()];
    Plane::from_rows(area, |y, data| {
        line.fill(0.0);
        (y - radius..).zip(down).for_each(|(y, &tap)| add_scaled(&mut line, tap, padded.row(y, padded.area)));
        let start = data.len();
        data.resize(start + area.width(), 0.0);
        for (offset, &tap) in across.iter().enumerate() {
            add_scaled(&mut data[start..], tap, &line[offset..][..area.width()]);
        }
    })
}

pub fn transposed(plane: &Plane) -> Plane {
    let (width, height) = (plane.area.width(), plane.area.height());
    Plane::from_rows(extent(height, width), |x, data| {
        data.extend((0..height).map(|y| plane.data[y * width + x as usize]))
    })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kernel {
    Nearest,
    Linear,
    Cubic,
    Lanczos,
}

impl Kernel {
    fn weight(self, distance: f32) -> f32 {
        let (x, sinc) =
            (distance.abs(), |x: f32| (std::f32::consts::PI * x).sin() / (std::f32::consts::PI * x));
        match self {
            Self::Nearest => f32::from((-0.5..0.5).contains(&distance)),
            Self::Linear => (1.0 - x).max(0.0),
            Self::Cubic if x < 1.0 => 1.0 + x * x * (1.5 * x - 2.5),
            Self::Cubic if x < 2.0 => -0.5 * (x - 1.0) * (x - 2.0) * (x - 2.0),
            Self::Lanczos if x < 1e-4 => 1.0,
            Self::Lanczos if x < 3.0 => sinc(x) * sinc(x / 3.0),
            _ => 0.0,
        }
    }
}

fn resize_down(plane: &Plane, zoom: f32, kernel: Kernel, height: usize) -> Plane {
    // Shrinking widens every kernel but the crudest.
    let narrowing = if kernel == Kernel::Nearest { 1.0 } else { zoom.min(1.0) };
    Plane::from_rows(extent(plane.area.width(), height), |y, data| {
        let centre = (y as f32 + 0.5) / zoom - 0.5;
        let start = data.len();
        let mut total = 0.0;
        data.resize(start + plane.area.width(), 0.0);
        for row in (centre - 3.0 / narrowing) as i32..=(centre + 3.0 / narrowing) as i32 {
            let weight = kernel.weight((row as f32 - centre) * narrowing);
            if weight != 0.0 {
                add_scaled(
                    &mut data[start..],
                    weight,
                    plane.row(row.clamp(0, plane.area.bottom - 1), plane.area),
                );
                total += weight;
            }
        }
        data[start..].iter_mut().for_each(|value| *value /= total);
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blurring_and_resizing_keep_a_ramp() {
        let ramp = Picture(vec![plane_from(extent(40, 40), |x, y| x + 2.0 * y)]);
        let middle = |picture: Picture| picture.0[0].mirrored(20, 20);
        assert!((middle(ramp.blurred(2.0)) - 60.0).abs() < 1e-3);
        // The centre of pixel 20 of the enlargement lies at 9.75.
        assert!((middle(ramp.resized(2.0, Kernel::Cubic, extent(40, 40))) - 3.0 * 9.75).abs() < 1e-3);
    }
}
