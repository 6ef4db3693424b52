//! A frame's size and components, and how much of each has arrived (T.81, sections A.2 and B.2.2).

use crate::photo::plane::check_size;
use crate::photo::{Error, Format};

const PROGRESSIVE: u8 = 0xC2;

pub struct Frame {
    pub width: usize,
    pub height: usize,
    pub progressive: bool,
    pub components: Vec<Component>,
}

pub struct Component {
    pub id: u8,
    pub sampling: Sampling,
    /// The number of its quantisation table.
    pub table: u8,
    /// Whether any scan has included it.
    pub seen: bool,
    /// A bit for each coefficient that has been sent to full precision.
    pub finished: u64,
    /// In a progressive frame: for each block, a bit for each coefficient that is not zero so far.
    pub nonzero: Vec<u64>,
}

/// A component's blocks in one minimum coded unit (MCU) of an interleaved scan.
#[derive(Clone, Copy)]
pub struct Sampling {
    pub across: usize,
    pub down: usize,
}

impl Sampling {
    pub fn blocks(self) -> usize {
        self.across * self.down
    }
}

impl Frame {
    /// From a start-of-frame segment, if it is of a kind and a size that can be decoded.
    pub fn parse(marker: u8, header: &[u8]) -> Result<Self, Error> {
        let damaged = || Error::damaged(Format::Jpeg, "its frame header is invalid");
        let &[precision, h1, h0, w1, w0, channels, ref components @ ..] = header else {
            return Err(damaged());
        };
        match (marker, precision, channels) {
            (0xC9.., ..) => Err("an arithmetic-coded JPEG".into()),
            (0xC3.., ..) => Err("a lossless or hierarchical JPEG".into()),
            (_, 8, 1..=4) => Ok(()),
            _ => Err(format!("a JPEG with {channels} channels of {precision} bits")),
        }
        .map_err(Error::Unsupported)?;
        let [width, height] = [[w1, w0], [h1, h0]].map(|side| usize::from(u16::from_be_bytes(side)));
        check_size(width, height)?;
        let component = |&[id, sampling, table]: &[u8; 3]| {
            let sampling = Sampling { across: usize::from(sampling >> 4), down: usize::from(sampling & 15) };
            let component = Component { id, sampling, table, seen: false, finished: 0, nonzero: Vec::new() };
            matches!(sampling, Sampling { across: 1..=4, down: 1..=4 }).then_some(component)
        };
        let components: Option<Vec<_>> = components.as_chunks().0.iter().map(component).collect();
        let components = components.filter(|all| all.len() == usize::from(channels)).ok_or_else(damaged)?;
        Ok(Self { width, height, progressive: marker == PROGRESSIVE, components })
    }

    /// How many blocks cover a component with this sampling. With one block each way, it is the number of MCUs.
    pub fn blocks(&self, Sampling { across, down }: Sampling) -> usize {
        let most_across = self.components.iter().map(|own| own.sampling.across).fold(1, usize::max);
        let most_down = self.components.iter().map(|own| own.sampling.down).fold(1, usize::max);
        (self.width * across).div_ceil(8 * most_across) * (self.height * down).div_ceil(8 * most_down)
    }

    /// Whether no further scan could add anything.
    pub fn is_complete(&self) -> bool {
        self.components.iter().all(|component| component.finished == u64::MAX)
    }

    /// Any first few scans decode to a picture, but a blurred or discoloured one. So every component must
    /// appear, and the first must get the last bit of its last coefficient.
    pub fn is_presentable(&self) -> bool {
        self.components.iter().all(|component| component.seen) && self.components[0].finished >> 63 == 1
    }
}
