//! TIFF and EXIF structures, written without the code under test.

#[derive(Clone)]
pub enum Value {
    Bytes(Vec<u8>),
    Text(&'static str),
    Shorts(Vec<u16>),
    Ratios(Vec<(u32, u32)>),
    Directory(Tags),
    /// An offset to these bytes.
    Pointer(Vec<u8>),
}

pub type Tags = Vec<(u16, Value)>;

pub fn short(number: u16) -> Value {
    Value::Shorts(vec![number])
}

/// A big-endian file with a chain of directories.
pub fn tagged(chain: &[Tags]) -> Vec<u8> {
    let mut file = b"MM\0*\0\0\0\0".to_vec();
    let mut link = 4;
    for tags in chain {
        let offset = append(&mut file, tags);
        file[link..link + 4].copy_from_slice(&offset.to_be_bytes());
        link = file.len() - 4;
    }
    file
}

/// Values first, then the table, whose offset is returned.
fn append(file: &mut Vec<u8>, tags: &Tags) -> u32 {
    let store = |file: &mut Vec<u8>, bytes: &[u8]| {
        let offset = file.len() as u32;
        file.extend(bytes);
        file.resize(file.len().next_multiple_of(2), 0);
        offset.to_be_bytes().to_vec()
    };
    let mut table = (tags.len() as u16).to_be_bytes().to_vec();
    let mut tags = tags.clone();
    tags.sort_by_key(|(tag, _)| *tag);
    for (tag, value) in tags {
        let (kind, size, bytes): (u16, usize, Vec<u8>) = match value {
            Value::Bytes(bytes) => (7, 1, bytes),
            Value::Text(text) => (2, 1, [text.as_bytes(), &[0]].concat()),
            Value::Shorts(numbers) => (3, 2, numbers.into_iter().flat_map(u16::to_be_bytes).collect()),
            Value::Ratios(ratios) => {
                (5, 8, ratios.into_iter().flat_map(<[u32; 2]>::from).flat_map(u32::to_be_bytes).collect())
            }
            Value::Directory(tags) => (4, 4, append(file, &tags).to_be_bytes().to_vec()),
            Value::Pointer(bytes) => (4, 4, store(file, &bytes)),
        };
        let count = (bytes.len() / size) as u32;
        let mut value = if bytes.len() > 4 { store(file, &bytes) } else { bytes };
        value.resize(4, 0);
        table.extend([&tag.to_be_bytes()[..], &kind.to_be_bytes(), &count.to_be_bytes(), &value].concat());
    }
    table.extend([0; 4]);
    let offset = file.len() as u32;
    file.extend(table);
    offset
}

/// An uncompressed page of one strip, with `more` tags.
pub fn page(size: (u16, u16), bits: &[u16], photometric: u16, strip: &[u8], more: Tags) -> Tags {
    let layout = vec![
        (256, short(size.0)),
        (257, short(size.1)),
        (258, Value::Shorts(bits.to_vec())),
        (262, short(photometric)),
        (273, Value::Pointer(strip.to_vec())),
        (277, short(bits.len() as u16)),
        (279, short(strip.len() as u16)),
    ];
    [layout, more].concat()
}

/// A page of one grey pixel, whose level is 7.
pub fn one_pixel(more: Tags) -> Tags {
    page((1, 1), &[8], 1, &[7], more)
}

pub fn oriented(orientation: u8) -> Vec<u8> {
    tagged(&[vec![(274, short(orientation.into()))]])
}

/// The seconds of a latitude: a number that occurs nowhere else.
pub const SECONDS: u32 = 0x1BAD_CAFE;

pub fn gps() -> (u16, Value) {
    let latitude = Value::Ratios(vec![(51, 1), (28, 1), (SECONDS, 100_000_000)]);
    (34853, Value::Directory(vec![(1, Value::Text("N")), (2, latitude)]))
}

/// What a camera writes, apart from a location.
pub fn camera() -> Tags {
    let details =
        vec![(36867, Value::Text("2020:02:29 23:59:01")), (37500, Value::Bytes(b"Maker's note".into()))];
    vec![(271, Value::Text("Lumière")), (34665, Value::Directory(details))]
}
