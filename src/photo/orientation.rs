//! The eight EXIF orientations: how stored pixels are turned to stand upright.

/// An upright pixel is found by mirroring its coordinates as flagged, then swapping them if `transposed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation {
    pub tag: u8,
    pub mirror_x: bool,
    pub mirror_y: bool,
    pub transposed: bool,
}

impl Orientation {
    pub const UPRIGHT: Self = Self::from_tag(1);

    /// Viewers take an invalid tag as upright, and so do we.
    pub const fn from_tag(tag: usize) -> Self {
        let tag = if matches!(tag, 1..=8) { tag as u8 } else { 1 };
        Self {
            tag,
            mirror_x: matches!(tag, 2 | 3 | 6 | 7),
            mirror_y: matches!(tag, 3 | 4 | 7 | 8),
            transposed: tag >= 5,
        }
    }

    /// Exchanges the two if the picture is transposed. This converts either way between stored and upright.
    pub fn swap<T>(self, horizontal: T, vertical: T) -> (T, T) {
        if self.transposed { (vertical, horizontal) } else { (horizontal, vertical) }
    }

    /// The row-major index of the stored pixel at (`x`, `y`) of an upright `width` by `height` picture.
    pub fn stored_index(self, x: usize, y: usize, width: usize, height: usize) -> usize {
        let x = if self.mirror_x { width - 1 - x } else { x };
        let y = if self.mirror_y { height - 1 - y } else { y };
        if self.transposed { x * height + y } else { y * width + x }
    }
}
