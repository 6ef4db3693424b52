//! Small files of every format, and independent ways to look inside a result.

use std::io::{Cursor, Read};

use image::codecs::webp::WebPEncoder;
use image::{
    ColorType, DynamicImage, ImageDecoder, ImageEncoder, ImageFormat, ImageReader, Rgb, RgbImage, Rgba,
};
use patchprior::photo::{Notice, OutputFormat, Photo, SaveOptions};
use patchprior::random::seeded;
use rand::RngExt;

use super::tags::{Tags, tagged};

pub const OUTPUTS: [OutputFormat; 3] = [OutputFormat::Jpeg, OutputFormat::Png, OutputFormat::Tiff];
pub const EXIF_HEADER: &[u8] = b"Exif\0\0";
pub const XMP_HEADER: &[u8] = b"http://ns.adobe.com/xap/1.0/\0";

/// Random samples. With alpha, a quarter of the pixels are fully transparent.
pub fn speckle(width: u32, height: u32, kind: ColorType, seed: u64) -> DynamicImage {
    let mut rng = seeded(seed);
    let wide = DynamicImage::ImageRgba16(image::ImageBuffer::from_fn(width, height, |_, _| {
        let alpha = if rng.random_ratio(1, 4) { 0 } else { rng.random() };
        Rgba([rng.random(), rng.random(), rng.random(), alpha])
    }));
    match kind {
        ColorType::L8 => wide.to_luma8().into(),
        ColorType::La8 => wide.to_luma_alpha8().into(),
        ColorType::Rgb8 => wide.to_rgb8().into(),
        ColorType::Rgba8 => wide.to_rgba8().into(),
        ColorType::L16 => wide.to_luma16().into(),
        ColorType::La16 => wide.to_luma_alpha16().into(),
        ColorType::Rgb16 => wide.to_rgb16().into(),
        _ => wide,
    }
}

/// A smooth picture with no symmetry, which JPEG keeps well.
pub fn ramp() -> DynamicImage {
    RgbImage::from_fn(48, 32, |x, y| Rgb([30 + 4 * x as u8, 40 + 5 * y as u8, 200 - (2 * x + y) as u8]))
        .into()
}

pub fn file(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// The ramp as a JPEG, by an encoder that `configure` may change.
pub fn jpeg(configure: impl FnOnce(&mut jpeg_encoder::Encoder<&mut Vec<u8>>)) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut file, 92);
    configure(&mut encoder);
    encoder.encode(ramp().as_bytes(), 48, 32, jpeg_encoder::ColorType::Rgb).unwrap();
    file
}

/// The ramp as a JPEG, with more segments: each a marker and the parts of its data.
pub fn jpeg_with(segments: &[(u8, &[&[u8]])]) -> Vec<u8> {
    let mut file = jpeg(|_| {});
    let bytes = segments.iter().flat_map(|(marker, parts)| {
        let data = parts.concat();
        [&[0xFF, *marker][..], &(data.len() as u16 + 2).to_be_bytes(), &data].concat()
    });
    file.splice(20..20, bytes);
    file
}

pub fn jpeg_with_exif(chain: &[Tags]) -> Vec<u8> {
    jpeg_with(&[(0xE1, &[EXIF_HEADER, &tagged(chain)])])
}

pub fn jpeg_with_xmp(packet: &[u8]) -> Vec<u8> {
    jpeg_with(&[(0xE1, &[XMP_HEADER, packet])])
}

/// The ramp as a lossless WebP. An empty profile is left out.
pub fn webp_with(exif: &[u8], profile: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = WebPEncoder::new_lossless(&mut file);
    encoder.set_exif_metadata(exif.into()).unwrap();
    encoder.set_icc_profile(profile.into()).unwrap();
    encoder.write_image(ramp().as_bytes(), 48, 32, ColorType::Rgb8.into()).unwrap();
    file
}

pub fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
    file(&image.into(), ImageFormat::Png)
}

/// A PNG with more chunks after its header.
pub fn png_with(image: &DynamicImage, chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let mut file = file(image, ImageFormat::Png);
    file.splice(33..33, chunks.iter().flat_map(|(name, data)| chunk(name, data)));
    file
}

pub fn chunk(name: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let body = [&name[..], data].concat();
    [&(data.len() as u32).to_be_bytes()[..], &body, &crc32fast::hash(&body).to_be_bytes()].concat()
}

pub fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut stream = Vec::new();
    flate2::read::ZlibEncoder::new(bytes, Default::default()).read_to_end(&mut stream).unwrap();
    stream
}

pub fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn xmp(attributes: &str, elements: &str) -> Vec<u8> {
    format!(
        "<?xpacket begin='\u{FEFF}'?><x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF>\
         <rdf:Description xmp:Rating='4' {attributes}>{elements}<dc:title>Dusk</dc:title></rdf:Description>\
         </rdf:RDF></x:xmpmeta><?xpacket end='w'?>"
    )
    .into_bytes()
}

/// Photoshop's wrapper round IPTC datasets of record 2.
pub fn iptc(datasets: &[(u8, &str)]) -> Vec<u8> {
    let dataset =
        |&(number, text): &(u8, &str)| [&[0x1C, 2, number, 0, text.len() as u8], text.as_bytes()].concat();
    let data: Vec<_> = datasets.iter().flat_map(dataset).collect();
    [b"Photoshop 3.0\08BIM\x04\x04\0\0", &(data.len() as u32).to_be_bytes()[..], &data].concat()
}

pub fn open(file: &[u8]) -> Photo {
    Photo::open(file).unwrap_or_else(|error| panic!("{error}"))
}

pub fn saved(photo: &Photo, format: Option<OutputFormat>, remove_location: bool) -> Vec<u8> {
    let mut file = Vec::new();
    photo.encode(SaveOptions { format, remove_location, ..SaveOptions::default() }, &mut file).unwrap();
    file
}

/// What saving a file so would lose.
pub fn losses(file: &[u8], format: impl Into<Option<OutputFormat>>, remove_location: bool) -> Vec<Notice> {
    open(file).losses(SaveOptions { format: format.into(), remove_location, ..SaveOptions::default() })
}

/// A file opened and saved, with nothing written in between.
pub fn resaved(file: &[u8], format: impl Into<Option<OutputFormat>>) -> Vec<u8> {
    saved(&open(file), format.into(), false)
}

pub fn decoder(file: &[u8]) -> Box<dyn ImageDecoder + '_> {
    // Through `ImageReader`, a TIFF's metadata may be no larger than its pixels.
    match image::codecs::tiff::TiffDecoder::new(Cursor::new(file)) {
        Ok(decoder) => Box::new(decoder),
        Err(_) => Box::new(
            ImageReader::new(Cursor::new(file)).with_guessed_format().unwrap().into_decoder().unwrap(),
        ),
    }
}

pub fn decoded(file: &[u8]) -> DynamicImage {
    DynamicImage::from_decoder(decoder(file)).unwrap()
}

/// A file as a viewer that honours its orientation shows it.
pub fn upright(file: &[u8]) -> DynamicImage {
    let mut image = decoded(file);
    image.apply_orientation(decoder(file).orientation().unwrap());
    image
}

/// The largest difference between two pictures of one size, in 8-bit levels.
pub fn difference(first: &DynamicImage, second: &DynamicImage) -> u8 {
    let (first, second) = (first.to_rgba8(), second.to_rgba8());
    assert_eq!(first.dimensions(), second.dimensions());
    first.iter().zip(second.iter()).map(|(first, second)| first.abs_diff(*second)).max().unwrap()
}

/// Where `needle` first occurs in a file.
pub fn position(file: &[u8], needle: impl AsRef<[u8]>) -> usize {
    file.windows(needle.as_ref().len()).position(|window| window == needle.as_ref()).unwrap()
}

/// Whether a file holds `needle`, as it is or as the hexadecimal of a PNG's raw profile.
pub fn holds(file: &[u8], needle: impl AsRef<[u8]>) -> bool {
    let needle = needle.as_ref();
    file.windows(needle.len()).any(|window| window == needle)
        || String::from_utf8_lossy(file).replace('\n', "").contains(&hexadecimal(needle))
}
