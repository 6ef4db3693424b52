//! Damaged files give an error or a photo that can be shown and saved: never a panic or a hang.

use image::{ColorType, ImageFormat};
use moxcms::ColorProfile;
use patchprior::photo::{Layer, Photo, View};
use patchprior::random::{Generator, stream};
use rand::RngExt;

use super::fixtures::*;
use super::heif::container;
use super::tags::{Value, camera, gps, one_pixel, page, short, tagged};

const CASES: u64 = 500;
const VIEW: View = View { x: 0.0, y: 0.0, scale: 0.3, width: 4, height: 4 };

fn sources() -> Vec<Vec<u8>> {
    let rich = jpeg(|encoder| {
        encoder.add_exif_metadata(&tagged(&[[camera(), vec![gps(), (274, short(6))]].concat()])).unwrap();
        encoder.add_app_segment(1, [XMP_HEADER, &xmp("photoshop:City='Oslo'", "")].concat()).unwrap();
        encoder.add_app_segment(13, iptc(&[(90, "Oslo")])).unwrap();
        encoder.add_icc_profile(&ColorProfile::new_display_p3().encode().unwrap()).unwrap();
    });
    let formats =
        [ImageFormat::Png, ImageFormat::Tiff, ImageFormat::WebP, ImageFormat::Bmp, ImageFormat::Gif];
    let mut sources = formats.map(|format| file(&speckle(9, 7, ColorType::Rgba8, 1), format)).to_vec();
    let small = png(speckle(3, 3, ColorType::La16, 1));
    sources.extend(OUTPUTS.map(|format| resaved(&rich, format)));
    sources.extend(OUTPUTS.map(|format| resaved(&small, format)));
    let floats = [0.5, f32::NAN, 9.0].map(f32::to_be_bytes).concat();
    sources.extend([
        jpeg(|encoder| encoder.set_progressive(true)),
        tagged(&[page((4, 2), &[2], 3, &[27, 228], vec![(320, Value::Shorts((0..12).collect()))])]),
        super::attachments::indexed(&[], &[&super::attachments::gain_map("")], 0),
        container("avif", 2, &["av01"]),
        super::measurements::tiff(3, 32, (3, 1), &floats, vec![]),
        #[cfg(feature = "heic")]
        super::heic::heic(8, Some(100), &Default::default()),
    ]);
    sources
}

fn corrupt(file: &mut Vec<u8>, rng: &mut Generator) {
    for _ in 0..rng.random_range(1..4) {
        let at = rng.random_range(0..file.len());
        match rng.random_range(0..8) {
            0 => file.insert(at, rng.random()),
            1 => drop(file.remove(at)),
            2 => file[at] = 0,
            3 => file[at] = 255,
            _ => file[at] ^= 1 << rng.random_range(0..8),
        }
    }
    // Checksums would otherwise refuse nearly every damaged PNG before it was parsed.
    let mut at = 8;
    while let Some(length) = file.get(at..at + 4).filter(|_| file.starts_with(b"\x89PNG")) {
        let end = at + 8 + u32::from_be_bytes(length.try_into().unwrap()) as usize;
        if end + 4 <= file.len() {
            let checksum = crc32fast::hash(&file[at + 4..end]);
            file[end..end + 4].copy_from_slice(&checksum.to_be_bytes());
        }
        at = end + 4;
    }
}

#[test]
fn damage_gives_a_sentence_or_a_usable_photo() {
    for (index, source) in (0..).zip(sources()) {
        let (mut opened, mut refused) = (0, 0);
        for case in 0..CASES {
            let mut file = source.clone();
            let mut rng = stream(index, case);
            corrupt(&mut file, &mut rng);
            let outcome = match Photo::open(&file) {
                Err(error) if error.code() == "needs-browser" => Photo::blank(&file, 2, 2),
                outcome => outcome,
            };
            match outcome {
                Err(error) => {
                    assert!(error.to_string().ends_with('.'), "{index} {case}: {error}");
                    assert_ne!(error.code(), "memory", "{index} {case}");
                    refused += 1;
                }
                // A damaged size can make a large blank picture, which is valid but slow.
                Ok(photo) if photo.info().width * photo.info().height > 20_000 => {}
                Ok(mut photo) => {
                    photo.render(VIEW, Layer::After).unwrap();
                    let result = saved(&photo, Some(OUTPUTS[case as usize % 3]), rng.random());
                    let (before, after) = (photo.info(), open(&result).info());
                    assert_eq!(after.display_width, before.display_width, "{index} {case}");
                    opened += 1;
                }
            }
        }
        assert!(opened > 0 && refused > 0, "{index}: {opened} opened and {refused} were refused");
    }
}

#[test]
fn directories_that_point_to_themselves_end() {
    let mut looped = tagged(&[one_pixel(vec![(34665, Value::Pointer(vec![]))])]);
    let (first, end) = (looped[4..8].to_vec(), looped.len());
    looped[end - 8..].copy_from_slice(&first.repeat(2));
    assert!(!open(&jpeg_with(&[(0xE1, &[EXIF_HEADER, &looped])])).info().has_location);
    assert_eq!(open(&looped).info().width, 1);
}
