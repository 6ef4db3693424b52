//! What instruments write: signed and floating-point TIFFs, and small counts.

use std::io::Read;

use image::{ImageBuffer, ImageFormat, Luma};
use patchprior::Rect;
use patchprior::photo::{Notice, OutputFormat};
use patchprior::random::{normal, seeded};

use super::fixtures::*;
use super::tags::{Tags, Value, page, short, tagged};
use crate::folder::Folder;

/// A grey TIFF of big-endian samples, whose `format` is 1 for unsigned, 2 for signed or 3 for floating-point.
pub fn tiff(format: u16, bits: u16, size: (u16, u16), samples: &[u8], more: Tags) -> Vec<u8> {
    tagged(&[page(size, &[bits], 1, samples, [vec![(339, short(format))], more].concat())])
}

/// The samples of a result with one strip, which is the last thing in the file.
fn samples(file: &[u8]) -> Vec<u8> {
    let entry = position(file, b"\x01\x11\0\x04\0\0\0\x01");
    let offset = u32::from_be_bytes(file[entry + 8..][..4].try_into().unwrap());
    let mut samples = Vec::new();
    flate2::read::ZlibDecoder::new(&file[offset as usize..]).read_to_end(&mut samples).unwrap();
    samples
}

#[test]
fn every_type_is_read_across_its_range_and_written_as_it_was() {
    // The least value, one a quarter of the way up, one three quarters up, and the greatest.
    let cases = [
        (2, [-100, -50, 50, 100].map(i8::to_be_bytes).concat()),
        (2, [-30_000, -15_000, 15_000, 30_000].map(i16::to_be_bytes).concat()),
        (2, [-2_000_000_001, -1_000_000_001, 999_999_999, 1_999_999_999].map(i32::to_be_bytes).concat()),
        (1, [4_000_000_001, 4_000_000_101, 4_000_000_301, 4_000_000_401].map(u32::to_be_bytes).concat()),
        // The bits of 16-bit floats for -2, -1, 1 and 2.
        (3, [0xC000, 0xBC00, 0x3C00, 0x4000].map(u16::to_be_bytes).concat()),
        (3, [-3.0, 247.0, 747.0, 997.0].map(f32::to_be_bytes).concat()),
        (3, [1e15, 1e15 + 0.25, 1e15 + 0.75, 1e15 + 1.0].map(f64::to_be_bytes).concat()),
    ];
    for (format, bytes) in cases {
        let values: Vec<_> = bytes.chunks(bytes.len() / 4).collect();
        let [before, after] = [1, 2].map(|middle| [values[0], values[middle], values[3]].concat());
        let bits = 8 * values[0].len() as u16;
        let mut photo = open(&tiff(format, bits, (3, 1), &before, vec![]));
        assert_eq!(photo.read(photo.bounds()).unwrap().data, [0.0, 0.25, 1.0], "{format} {bits}");
        assert_eq!(samples(&saved(&photo, None, false)), before);
        photo.write(photo.bounds(), &[-0.5, 0.75, 1.0]).unwrap();
        let result = saved(&photo, None, false);
        assert_eq!(samples(&result), after, "{format} {bits}");
        assert_eq!(open(&result).read(photo.bounds()).unwrap().data, [0.0, 0.75, 1.0]);
        assert_eq!(open(&result).info().depth, usize::from(bits));

        let as_png = decoded(&saved(&photo, Some(OutputFormat::Png), false));
        assert_eq!(as_png.into_luma16().as_raw(), &[0, 49151, 65535]);
        assert_eq!(losses(&result, OutputFormat::Jpeg, false), [Notice::Rescaled(OutputFormat::Jpeg)]);
    }
}

#[test]
fn the_floating_point_predictor_is_undone() {
    // 1.0, 2.5 and 7.0 are 3F800000, 40200000 and 40E00000. Their bytes by rank, each less the one before:
    let differences = [0x3F, 0x01, 0x00, 0x40, 0xA0, 0xC0, 0x20, 0, 0, 0, 0, 0];
    let source = tiff(3, 32, (3, 1), &deflated(&differences), vec![(259, short(8)), (317, short(3))]);
    assert_eq!(samples(&resaved(&source, None)), [1.0, 2.5, 7.0].map(f32::to_be_bytes).concat());
}

#[test]
fn floats_are_cleaned_at_any_scale_and_what_was_not_measured_stays() {
    const MISSING: [f32; 4] = [f32::NAN, f32::INFINITY, f32::MIN, -9999.0];
    for scale in [1e-9, 1.0, 1e6] {
        let generator = &mut seeded(1);
        let truth = |index: usize| scale * (index % 48) as f32 / 48.0;
        let value = |index| match index % 500 {
            place @ ..4 => MISSING[place],
            _ => truth(index) + 0.05 * scale * normal(generator),
        };
        let noisy: Vec<_> = (0..48 * 48).map(value).flat_map(f32::to_be_bytes).collect();
        let folder =
            Folder::new(&[("a.tif", &tiff(3, 32, (48, 48), &noisy, vec![(42113, Value::Text("-9999"))]))]);
        folder.denoise("a.tif").unwrap();
        let clean = samples(&folder.read("a-denoised.tif"));
        assert_eq!(clean.len(), noisy.len());
        let mut error = 0.0;
        for (index, &bytes) in clean.as_chunks().0.iter().enumerate() {
            match index % 500 {
                place @ ..4 => assert_eq!(bytes, MISSING[place].to_be_bytes()),
                _ => error += ((f32::from_be_bytes(bytes) - truth(index)) / scale).powi(2) / (48.0 * 48.0),
            }
        }
        assert!(error.sqrt() < 0.02, "{scale}: {}", error.sqrt());
    }
}

#[test]
fn a_fraction_of_a_count_keeps_its_total_in_any_tiling() {
    let counts = ImageBuffer::from_fn(64, 64, |x, y| Luma([u16::from((x + y) % 3 == 0)]));
    let source = file(&counts.into(), ImageFormat::Tiff);
    for mean in [0.1, 0.3, 1.6] {
        let written = |tile_height| {
            let mut photo = open(&source);
            for y in (0..64).step_by(tile_height) {
                let tile = Rect { x: 0, y, width: 64, height: tile_height };
                photo.write(tile, &vec![mean / 65535.0; 64 * tile_height]).unwrap();
            }
            decoded(&saved(&photo, None, false)).into_luma16()
        };
        let total: f32 = written(64).iter().map(|&count| f32::from(count)).sum();
        assert!((total / (mean * 64.0 * 64.0) - 1.0).abs() < 0.02, "{mean}: {total}");
        assert_eq!(written(16), written(64));
    }
}
