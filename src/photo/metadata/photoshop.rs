//! Photoshop's image resources, which are also the usual wrapper of IPTC captions and places.

use crate::photo::bytes::Reader;

pub const IPTC: usize = 0x0404;
pub const ICC_PROFILE: usize = 0x040F;

/// One resource.
#[derive(Clone)]
pub struct Resource {
    pub id: usize,
    /// A Pascal string, padded to an even length.
    name: Vec<u8>,
    pub data: Vec<u8>,
}

impl Resource {
    pub fn iptc(data: Vec<u8>) -> Self {
        Self { id: IPTC, name: vec![0, 0], data }
    }

    /// The resources in `bytes`, as far as they can be read.
    pub fn parse_all(bytes: &[u8]) -> Vec<Self> {
        let mut reader = Reader::big_endian(bytes);
        let next = || {
            reader.take(4).filter(|signature| signature == b"8BIM")?;
            let id = reader.number(2)?;
            let name = reader.take((usize::from(*reader.rest.first()?) + 1).next_multiple_of(2))?.to_vec();
            let length = reader.number(4)?;
            let data = reader.take(length)?.to_vec();
            reader.take(length % 2);
            Some(Self { id, name, data })
        };
        std::iter::from_fn(next).collect()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let (id, length) = ((self.id as u16).to_be_bytes(), (self.data.len() as u32).to_be_bytes());
        [b"8BIM", &id[..], &self.name, &length, &self.data, &[0][..self.data.len() % 2]].concat()
    }
}

/// Each IPTC dataset's record and number, with all of its bytes (IIM 4.2, section 1.5).
pub fn datasets(iptc: &[u8]) -> impl Iterator<Item = ((u8, u8), &[u8])> {
    let mut reader = Reader::big_endian(iptc);
    std::iter::from_fn(move || {
        let start = reader.rest;
        let &[0x1C, record, number] = reader.take(3)? else { return None };
        let length = match reader.number(2)? {
            short @ ..0x8000 => short,
            extended => reader.number(extended - 0x8000)?,
        };
        reader.take(length)?;
        Some(((record, number), &start[..start.len() - reader.rest.len()]))
    })
}
