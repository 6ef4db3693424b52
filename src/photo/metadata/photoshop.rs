//! Photoshop's image resources, which are also the usual wrapper of IPTC captions and places.

use std::ops::RangeInclusive;

use crate::photo::bytes::Reader;

pub const RESOLUTION: usize = 0x03ED;
pub const IPTC: usize = 0x0404;
pub const THUMBNAILS: [usize; 2] = [0x0409, 0x040C];
pub const ICC_PROFILE: usize = 0x040F;
pub const PATHS: RangeInclusive<usize> = 0x07D0..=0x0BB6;
pub const CLIPPING_PATH: usize = 0x0BB7;
/// The first byte of each field of IPTC.
pub const DATASET_MARKER: u8 = 0x1C;

#[derive(Clone)]
pub struct Resource {
    /// `None` for another program's resource, whose number means something else.
    pub id: Option<usize>,
    /// Its signature, its number, and its name as a Pascal string of even length.
    pub header: Vec<u8>,
    pub data: Vec<u8>,
}

/// One field of IPTC (IIM 4.2, section 1.5).
pub struct Dataset<'a> {
    /// Its record, and its number there.
    pub number: (u8, u8),
    pub value: &'a [u8],
    /// All of its bytes.
    pub whole: &'a [u8],
}

impl Resource {
    pub fn iptc(data: Vec<u8>) -> Self {
        Self { id: Some(IPTC), header: b"8BIM\x04\x04\0\0".to_vec(), data }
    }

    /// The resources in `bytes`, as far as they can be read.
    pub fn parse_all(bytes: &[u8]) -> Vec<Self> {
        let mut reader = Reader::big_endian(bytes);
        let next = || {
            let start = reader.rest;
            let signature =
                reader.take(4).filter(|signature| signature.iter().all(u8::is_ascii_alphanumeric))?;
            let id = Some(reader.number(2)?).filter(|_| signature == b"8BIM");
            let name = reader.take((usize::from(*reader.rest.first()?) + 1).next_multiple_of(2))?;
            let length = reader.number(4)?;
            let data = reader.take(length)?.to_vec();
            reader.take(length % 2);
            Some(Self { id, header: start[..6 + name.len()].to_vec(), data })
        };
        std::iter::from_fn(next).collect()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let length = (self.data.len() as u32).to_be_bytes();
        [&self.header[..], &length, &self.data, &[0][..self.data.len() % 2]].concat()
    }
}

pub fn datasets(iptc: &[u8]) -> impl Iterator<Item = Dataset<'_>> {
    let mut reader = Reader::big_endian(iptc);
    std::iter::from_fn(move || {
        let start = reader.rest;
        let &[DATASET_MARKER, record, number] = reader.take(3)? else { return None };
        let length = match reader.number(2)? {
            short @ ..0x8000 => short,
            extended => reader.number(extended - 0x8000)?,
        };
        let value = reader.take(length)?;
        Some(Dataset { number: (record, number), value, whole: &start[..start.len() - reader.rest.len()] })
    })
}
