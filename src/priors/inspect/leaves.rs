//! A whole picture of dead leaves: textured discs that fall at random and hide what they land on.
//!
//! Radii have the density `r⁻³`, under which the picture looks alike at every scale (Lee, Mumford and Huang, 2001).

use rand::RngExt;

use crate::Image;
use crate::random::{self, Generator};

/// The range of the leaves' radii, in pixels.
const SMALLEST_RADIUS: f32 = 8.0;
const LARGEST_RADIUS: f32 = 200.0;

/// The standard deviation of a leaf's texture lies between these, evenly in its logarithm.
const CONTRASTS: [f32; 2] = [0.002, 0.05];

/// The side of the texture that all leaves are cut from.
const TEXTURE_SIDE: usize = 256;

/// The first `count` leaves that land on a mid-grey picture. With one seed, a larger count adds to the same ones.
pub fn fallen_leaves(width: usize, height: usize, count: usize, seed: u64) -> Image {
    let texture = texture(&mut random::stream(seed, 1));
    let generator = &mut random::seeded(seed);
    let mut picture = Image { data: vec![0.5; width * height], width, height, channels: 1 };
    let leaves = std::iter::repeat_with(|| Leaf::draw(width, height, generator));
    leaves
        .filter(|leaf| leaf.touches(width, height))
        .take(count)
        .for_each(|leaf| leaf.paint(&mut picture, &texture));
    picture
}

struct Leaf {
    x: f32,
    y: f32,
    radius: f32,
    brightness: f32,
    contrast: f32,
    /// Where in the texture it is cut.
    shift: [usize; 2],
}

impl Leaf {
    /// Its centre may lie outside, so that the borders are covered like the middle.
    fn draw(width: usize, height: usize, generator: &mut Generator) -> Self {
        let [x, y] = [width, height]
            .map(|length| generator.random_range(-LARGEST_RADIUS..length as f32 + LARGEST_RADIUS));
        Self {
            x,
            y,
            radius: generator.random_range(LARGEST_RADIUS.powi(-2)..SMALLEST_RADIUS.powi(-2)).sqrt().recip(),
            brightness: generator.random_range(0.1..0.9),
            contrast: CONTRASTS[0] * (CONTRASTS[1] / CONTRASTS[0]).powf(generator.random()),
            shift: [(); 2].map(|()| generator.random_range(0..TEXTURE_SIDE as u32) as usize),
        }
    }

    fn touches(&self, width: usize, height: usize) -> bool {
        (self.x - self.x.clamp(0.0, width as f32)).hypot(self.y - self.y.clamp(0.0, height as f32))
            < self.radius
    }

    fn paint(&self, picture: &mut Image, texture: &[f32]) {
        let span = |centre: f32, length: usize| {
            (centre - self.radius - 1.0) as usize..length.min((centre + self.radius + 2.0) as usize)
        };
        for y in span(self.y, picture.height) {
            let grain = &texture[(y + self.shift[1]) % TEXTURE_SIDE * TEXTURE_SIDE..];
            for x in span(self.x, picture.width) {
                // The rim is a pixel wide, as a lens would make it.
                let distance = ((x as f32 - self.x).powi(2) + (y as f32 - self.y).powi(2)).sqrt();
                let cover = (self.radius + 0.5 - distance).clamp(0.0, 1.0);
                let level = self.brightness + self.contrast * grain[(x + self.shift[0]) % TEXTURE_SIDE];
                let pixel = &mut picture.data[y * picture.width + x];
                *pixel += cover * (level.clamp(0.0, 1.0) - *pixel);
            }
        }
    }
}

/// Gaussian, of unit variance, with a correlation between pixels that decays along each axis.
fn texture(generator: &mut Generator) -> Vec<f32> {
    const CORRELATION: f32 = 0.7;
    let fresh = (1.0 - CORRELATION * CORRELATION).sqrt();
    let mut texture = random::normal_matrix(TEXTURE_SIDE, TEXTURE_SIDE, generator).into_data();
    for stride in [1, TEXTURE_SIDE] {
        for pixel in stride..texture.len() {
            texture[pixel] = CORRELATION * texture[pixel - stride] + fresh * texture[pixel];
        }
    }
    texture
}
