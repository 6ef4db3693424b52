//! What a file holds, in the forms that every format's reader gives and every format's writer takes.

use super::Notice;
use super::measurements::Measurements;
use super::metadata::Metadata;
use super::orientation::Orientation;
use super::plane::Plane;

/// What a format's reader makes of a file.
pub struct Decoded {
    /// Grey, RGB or CMYK inks, by the number of channels. Not premultiplied.
    pub colour: Plane,
    pub alpha: Option<Plane>,
    /// The file's own samples, if `colour` is only a 16-bit copy of them.
    pub measurements: Option<Measurements>,
    pub metadata: Metadata,
    pub notices: Vec<Notice>,
    /// Whether the file had no way of saying that it is grey, as with a palette.
    pub may_be_grey: bool,
}

/// What a format's writer is given.
pub struct Picture<'a> {
    pub colour: &'a Plane,
    pub alpha: Option<&'a Plane>,
    /// A TIFF is written from these, in place of `colour` and `alpha`.
    pub measurements: Option<&'a Measurements>,
    pub metadata: Metadata,
    /// The turn that [`Picture::row`] gives the pixels.
    pub turn: Orientation,
}

impl Decoded {
    pub fn new(colour: Plane, alpha: Option<Plane>, metadata: Metadata, notices: Vec<Notice>) -> Self {
        Self { colour, alpha, measurements: None, metadata, notices, may_be_grey: false }
    }
}

impl Picture<'_> {
    /// The width and height of the file.
    pub fn size(&self) -> (usize, usize) {
        self.turn.swap(self.colour.width, self.colour.height)
    }

    /// The samples in a pixel, alpha included.
    pub fn samples(&self) -> usize {
        self.colour.channels + usize::from(self.alpha.is_some())
    }

    /// Appends row `y` to `bytes`, with alpha interleaved.
    pub fn row(&self, y: usize, bytes: &mut Vec<u8>) {
        let (width, height) = self.size();
        if self.alpha.is_none() && self.turn == Orientation::UPRIGHT {
            let length = width * self.colour.pixel_size();
            return bytes.extend_from_slice(&self.colour.data[y * length..][..length]);
        }
        for index in (0..width).map(|x| self.turn.stored_index(x, y, width, height)) {
            bytes.extend_from_slice(self.colour.pixel(index));
            bytes.extend_from_slice(self.alpha.map_or(&[], |alpha| alpha.pixel(index)));
        }
    }
}
