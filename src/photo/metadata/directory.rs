//! Image file directories: the tagged structure of both EXIF and TIFF (TIFF 6.0, section 2, and BigTIFF).

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::tag;
use crate::photo::bytes::Reader;

/// The types of field that are written here.
#[derive(Clone, Copy)]
pub enum Kind {
    Byte = 1,
    Ascii = 2,
    Short = 3,
    Long = 4,
    Rational = 5,
    Undefined = 7,
}

/// EXIF 3.0's type for text in UTF-8.
const UTF_8: usize = 129;
const BIG_TIFF_VERSION: u8 = 43;
/// The interoperability directory lies within the EXIF directory, and nothing lies deeper.
const MOST_NESTING: usize = 2;

/// The size of one value of a type of field, or 0 if the type is unknown.
fn size_of(kind: usize) -> usize {
    const SIZES: [usize; 19] = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];
    SIZES.get(kind).copied().unwrap_or(usize::from(kind == UTF_8))
}

/// The values of one tag, in the directory's byte order.
#[derive(Clone)]
pub struct Field<'a> {
    kind: usize,
    pub bytes: Cow<'a, [u8]>,
    /// Where the bytes lay in the file that was read.
    pub position: usize,
}

impl Field<'_> {
    /// Whether its values are wider than a byte, and so not characters.
    pub fn is_numeric(&self) -> bool {
        size_of(self.kind) > 1
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.kind == kind as usize
    }

    /// The types from 13 to 18 are pointers to directories, or belong to BigTIFF.
    pub fn can_be_written(&self) -> bool {
        !matches!(self.kind, 13..=18)
    }

    pub fn into_owned(self) -> Field<'static> {
        Field { kind: self.kind, bytes: self.bytes.into_owned().into(), position: self.position }
    }
}

/// Fields by tag, and the EXIF, GPS and interoperability directories by the tag that points to them.
#[derive(Clone, Default)]
pub struct Directory<'a> {
    pub big_endian: bool,
    pub fields: BTreeMap<u16, Field<'a>>,
    pub children: BTreeMap<u16, Directory<'a>>,
    /// Where its table began in the file that was read.
    pub position: usize,
    /// Where the offset of the next directory lay in the file that was read.
    pub link: Range<usize>,
    /// Whether the file ended within the table, or before values that say how its pixels are laid out.
    pub is_cut: bool,
}

impl<'a> Directory<'a> {
    /// The chain of directories in a file, as far as it can be read. Damaged fields are left out.
    pub fn chain(file: &'a [u8]) -> impl Iterator<Item = Self> {
        Self::chains(file, None)
    }

    /// The directories of the chains that start at these offsets, or else at the header's.
    pub fn chains(file: &'a [u8], starts: Option<Vec<usize>>) -> impl Iterator<Item = Self> {
        let big_endian = file.starts_with(b"MM");
        let word = if file.get(2 + usize::from(big_endian)) == Some(&BIG_TIFF_VERSION) { 8 } else { 4 };
        let mut parser = Parser { file, big_endian, word, budget: file.len().saturating_mul(2) };
        let in_header = parser.at(word).and_then(|mut header| header.number(word));
        let mut pending = starts.unwrap_or_else(|| Vec::from_iter(in_header));
        let mut seen = BTreeSet::new();
        std::iter::from_fn(move || {
            let offset =
                std::iter::from_fn(|| pending.pop()).find(|&offset| offset > 0 && seen.insert(offset))?;
            let (directory, next) = parser.directory(offset, 0)?;
            pending.extend(next);
            Some(directory)
        })
    }

    /// The first directory of a file.
    pub fn parse(file: &'a [u8]) -> Option<Self> {
        Self::chain(file).next()
    }

    pub fn bytes(&self, tag: u16) -> Option<&[u8]> {
        self.fields.get(&tag).map(|field| &*field.bytes)
    }

    /// The values of an integer field; for a rational one, numerators and denominators in turn.
    pub fn numbers(&self, tag: u16) -> impl Iterator<Item = usize> {
        self.fields.get(&tag).into_iter().flat_map(|field| {
            let size = if field.is(Kind::Rational) { 4 } else { size_of(field.kind) };
            let mut reader = Reader::new(&field.bytes, self.big_endian);
            std::iter::from_fn(move || reader.number(size))
        })
    }

    pub fn number(&self, tag: u16) -> Option<usize> {
        self.numbers(tag).next()
    }

    /// Removes a field, and gives its bytes.
    pub fn take(&mut self, tag: u16) -> Option<Vec<u8>> {
        self.fields.remove(&tag).map(|field| field.bytes.into_owned())
    }

    pub fn set_bytes(&mut self, tag: u16, kind: Kind, bytes: impl Into<Cow<'a, [u8]>>) {
        self.fields.insert(tag, Field { kind: kind as usize, bytes: bytes.into(), position: 0 });
    }

    /// Sets a field to values as [`Directory::numbers`] gives them.
    pub fn set(&mut self, tag: u16, kind: Kind, numbers: &[usize]) {
        let size = size_of(kind as usize).min(4);
        let bytes: Vec<_> = numbers.iter().flat_map(|&number| self.encode(number, size)).collect();
        self.set_bytes(tag, kind, bytes);
    }

    /// TIFF has no type for UTF-8 and its readers skip such fields, but they take it in ASCII ones.
    pub fn declare_text_ascii(&mut self) {
        for field in self.fields.values_mut().filter(|field| field.kind == UTF_8) {
            field.kind = Kind::Ascii as usize;
        }
        self.children.values_mut().for_each(Self::declare_text_ascii);
    }

    /// `number` as `size` bytes in the directory's order.
    pub fn encode(&self, number: usize, size: usize) -> Vec<u8> {
        let mut bytes = (number as u64).to_le_bytes()[..size].to_vec();
        if self.big_endian {
            bytes.reverse();
        }
        bytes
    }

    /// A file that holds this directory and nothing else.
    pub fn to_file(&self) -> Vec<u8> {
        let mut file = if self.big_endian { b"MM\0*\0\0\0\x08" } else { b"II*\0\x08\0\0\0" }.to_vec();
        self.append_to(&mut file);
        file
    }

    /// Offsets count from the start of `file`.
    pub fn append_to(&self, file: &mut Vec<u8>) {
        let plain = self.fields.iter().filter(|(_, field)| field.can_be_written());
        // `collect` would sort them first, which adds a sort to the download.
        let mut tags = BTreeSet::new();
        tags.extend(plain.map(|(tag, _)| tag).chain(self.children.keys()));
        let start = file.len();
        let mut table = self.encode(tags.len(), 2);
        file.resize(start + 2 + 12 * tags.len() + 4, 0);
        for tag in tags {
            let mut value = self.encode(file.len(), 4);
            let (kind, count) = if let Some(child) = self.children.get(tag) {
                child.append_to(file);
                (Kind::Long as usize, 1)
            } else {
                let Field { kind, bytes, .. } = &self.fields[tag];
                if bytes.len() <= 4 {
                    value = bytes.to_vec();
                    value.resize(4, 0);
                } else {
                    file.extend_from_slice(bytes);
                    file.resize(file.len().next_multiple_of(2), 0);
                }
                (*kind, bytes.len() / size_of(*kind))
            };
            let head = [self.encode(usize::from(*tag), 2), self.encode(kind, 2), self.encode(count, 4)];
            table.extend(head.into_iter().flatten().chain(value));
        }
        file[start..][..table.len()].copy_from_slice(&table);
    }
}

struct Parser<'a> {
    file: &'a [u8],
    big_endian: bool,
    /// The size of an offset or a count.
    word: usize,
    /// Bytes that may still be read. Fields can overlap, so a small file could otherwise seem vast.
    budget: usize,
}

impl<'a> Parser<'a> {
    fn at(&self, offset: usize) -> Option<Reader<'a>> {
        Some(Reader::new(self.file.get(offset..)?, self.big_endian))
    }

    /// The directory at `offset`, and the offset of the next.
    fn directory(&mut self, offset: usize, depth: usize) -> Option<(Directory<'a>, Option<usize>)> {
        let mut table = self.at(offset)?;
        let mut directory =
            Directory { big_endian: self.big_endian, position: offset, ..Directory::default() };
        let entry_size = 4 + 2 * self.word;
        for _ in 0..table.number(if self.word == 8 { 8 } else { 2 })? {
            let position = self.file.len() - table.rest.len();
            let Some(entry) = table.take(entry_size) else {
                directory.is_cut = true;
                break;
            };
            self.budget = self.budget.checked_sub(entry_size)?;
            match self.field(position) {
                Some((tag @ (tag::EXIF | tag::GPS | tag::INTEROPERABILITY), field)) => {
                    let offset = Reader::new(&field.bytes, self.big_endian).number(field.bytes.len());
                    let offset = offset.filter(|&offset| offset > 0 && depth < MOST_NESTING);
                    if let Some((child, _)) = offset.and_then(|offset| self.directory(offset, depth + 1)) {
                        directory.children.insert(tag, child);
                    }
                }
                Some((tag, field)) => drop(directory.fields.insert(tag, field)),
                None => {
                    directory.is_cut |= tag::is_layout(Reader::new(entry, self.big_endian).number(2)? as u16)
                }
            }
        }
        let link = self.file.len() - table.rest.len();
        directory.link = link..link + self.word;
        Some((directory, table.number(self.word)))
    }

    fn field(&mut self, entry_position: usize) -> Option<(u16, Field<'a>)> {
        let mut entry = self.at(entry_position)?;
        let tag = entry.number(2)? as u16;
        let kind = entry.number(2)?;
        let length = Some(size_of(kind)).filter(|&size| size > 0)?.checked_mul(entry.number(self.word)?)?;
        let inline = length <= self.word;
        let position = if inline { entry_position + 4 + self.word } else { entry.number(self.word)? };
        let bytes = self.at(position)?.take(length)?;
        self.budget = self.budget.checked_sub(length)?;
        Some((tag, Field { kind, bytes: bytes.into(), position }))
    }
}
