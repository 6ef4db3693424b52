//! The compressions, packings and tags of TIFF.

use image::ColorType;
use patchprior::photo::{Notice, OutputFormat, Photo};

use super::fixtures::*;
use super::tags::{Tags, Value, one_pixel, page, short, tagged};

fn pixels(tags: Tags) -> image::DynamicImage {
    decoded(&resaved(&tagged(&[tags]), OutputFormat::Png))
}

fn refusal(tags: Tags) -> &'static str {
    Photo::open(&tagged(&[tags])).err().expect("the file was accepted").code()
}

#[test]
fn every_depth_is_stretched_to_its_full_range() {
    for bits in 1..=16 {
        let (most, full) = ((1_u32 << bits) - 1, if bits > 8 { 65535.0 } else { 255.0 });
        let row = [most, 0, most / 3];
        let packed =
            row.iter().fold(0, |packed, &value| packed << bits | u64::from(value)) << (64 - 3 * bits);
        let strip = packed.to_be_bytes()[..usize::from(3 * bits).div_ceil(8)].repeat(2);
        let result = pixels(page((3, 2), &[bits], 1, &strip, vec![]));
        let levels =
            result.to_luma16().iter().map(|&level| f64::from(level) * full / 65535.0).collect::<Vec<_>>();
        let expected = row.map(|value| (f64::from(value) * full / f64::from(most)).round());
        assert_eq!(levels, expected.repeat(2), "{bits}");
    }
}

#[test]
fn a_palette_may_fill_either_byte_of_its_entries() {
    for scale in [1, 256, 257] {
        let palette = Value::Shorts([1, 2, 3, 4, 5, 255].map(|level| level * scale).into());
        let tags = page((2, 1), &[1], 3, &[0x80], vec![(320, palette)]);
        assert_eq!(pixels(tags).as_bytes(), [2, 4, 255, 1, 3, 5]);
    }
}

#[test]
fn the_rarer_layouts_of_tiff_are_read() {
    let read = |bits: &[u16], photometric, strip: &[u8], more| {
        let source = tagged(&[page((2, 1), bits, photometric, strip, more)]);
        (decoded(&resaved(&source, OutputFormat::Png)).into_bytes(), open(&source).info().notices)
    };
    let palette = Value::Shorts(vec![257, 2 * 257, 3 * 257, 4 * 257, 5 * 257, 6 * 257]);
    assert_eq!(read(&[1], 3, &[0b1000_0000], vec![(320, palette)]).0, [2, 4, 6, 1, 3, 5]);
    assert_eq!(read(&[4], 0, &[0x1F], vec![]).0, [238, 0], "white is zero");
    assert_eq!(read(&[8, 8], 1, &[10, 20, 30, 40], vec![(338, short(2))]).0, [10, 20, 30, 40]);
    let premultiplied = read(&[8, 8], 1, &[10, 51, 30, 255], vec![(338, short(1))]);
    assert_eq!(premultiplied.0, [50, 51, 30, 255]);
    let selection = read(&[8; 4], 2, &[1, 2, 3, 4, 5, 6, 7, 8], vec![(338, short(0))]);
    assert_eq!(selection, (vec![1, 2, 3, 5, 6, 7], vec![Notice::ExtraChannels]));
}

#[test]
fn a_tiff_in_separate_tiled_planes_is_interleaved() {
    // The tiles lie in a private tag, whose values come first in the file.
    let tiles: Vec<_> = (0..3).flat_map(|plane| (0..=255).map(move |at: u8| at / 4 + 64 * plane)).collect();
    let layout = [(256, 2), (257, 2), (258, 8), (262, 2), (277, 3), (284, 2), (322, 16), (323, 16)];
    let mut tags = layout.map(|(tag, number)| (tag, short(number))).to_vec();
    tags.extend([(324, Value::Shorts(vec![8, 264, 520])), (325, Value::Shorts(vec![256; 3]))]);
    tags.push((1, Value::Bytes(tiles)));
    assert_eq!(pixels(tags).as_bytes(), [0, 64, 128, 0, 64, 128, 4, 68, 132, 4, 68, 132]);
}

#[test]
fn each_compression_is_read_from_tiles_that_overhang_in_either_bit_order() {
    let lzw = |tile: &[u8]| {
        weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8).encode(tile).unwrap()
    };
    let pack_bits = |tile: &[u8]| {
        let pair = |pair: &[u8]| {
            if pair[0] == pair[1] { vec![128, 255, pair[0]] } else { vec![1, pair[0], pair[1]] }
        };
        tile.chunks(2).flat_map(pair).collect()
    };
    type Compress<'a> = &'a dyn Fn(&[u8]) -> Vec<u8>;
    let methods: [(u16, Compress); 4] =
        [(1, &<[u8]>::to_vec), (5, &lzw), (8, &deflated), (32773, &pack_bits)];
    let mut padded = speckle(160, 48, ColorType::L8, 1).into_luma8();
    padded.iter_mut().for_each(|level| *level &= 0x81);
    let padded = image::DynamicImage::from(padded);
    for ((method, compress), order) in methods.iter().flat_map(|method| [(method, 1), (method, 2)]) {
        // The tiles lie in a private tag, whose values come first in the file.
        let (mut tiles, mut offsets, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
        for index in 0..30 {
            let tile = compress(padded.crop_imm(index % 10 * 16, index / 10 * 16, 16, 16).as_bytes());
            offsets.push(8 + tiles.len() as u16);
            lengths.push(tile.len() as u16);
            tiles.extend(tile.iter().map(|byte| if order == 2 { byte.reverse_bits() } else { *byte }));
        }
        let layout =
            [(256, 150), (257, 40), (258, 8), (259, *method), (262, 1), (266, order), (322, 16), (323, 16)];
        let tags = |lengths| {
            let pieces = [
                (1, Value::Bytes(tiles.clone())),
                (324, Value::Shorts(offsets.clone())),
                (325, Value::Shorts(lengths)),
            ];
            layout.map(|(tag, number)| (tag, short(number))).into_iter().chain(pieces).collect()
        };
        assert_eq!(pixels(tags(lengths.clone())), padded.crop_imm(0, 0, 150, 40), "{method} {order}");
        lengths[3] /= 2;
        assert_eq!(refusal(tags(lengths)), "truncated", "{method} {order}");
    }
}

#[test]
fn group_4_is_read_in_either_bit_order() {
    // A row of two white pixels, three black and three white, by its runs. The next copies its three edges.
    let strip = [0b0010_1111, 0b0111_1000];
    for (order, strip) in [(1, strip), (2, strip.map(u8::reverse_bits))] {
        let tags = |height| page((8, height), &[1], 0, &strip, vec![(259, short(4)), (266, short(order))]);
        assert_eq!(pixels(tags(2)).as_bytes(), [255, 255, 0, 0, 0, 255, 255, 255].repeat(2));
        assert_eq!(refusal(tags(3)), "truncated");
    }
}

#[test]
fn a_jpeg_strip_of_any_width_is_read_and_a_short_one_is_refused() {
    let mut strip = Vec::new();
    let wide = ramp().resize_exact(17_000, 8, image::imageops::FilterType::Nearest);
    jpeg_encoder::Encoder::new(&mut strip, 80)
        .encode(wide.as_bytes(), 17_000, 8, jpeg_encoder::ColorType::Rgb)
        .unwrap();
    let tags = |strip: &[u8], more: Tags| {
        page((17_000, 8), &[8; 3], 6, strip, [vec![(259, short(7))], more].concat())
    };
    assert!(difference(&pixels(tags(&strip, vec![])), &wide) < 20);
    let (tables, scan) = strip.split_at(position(&strip, [0xFF, 0xDA]));
    let apart =
        tags(&[b"\xFF\xD8", scan].concat(), vec![(347, Value::Bytes([tables, b"\xFF\xD9"].concat()))]);
    assert_eq!(pixels(apart), pixels(tags(&strip, vec![])));
    for ending in [&b""[..], b"\xFF\xD9", &[0; 9000]] {
        assert_eq!(refusal(tags(&[&strip[..strip.len() / 2], ending].concat(), vec![])), "truncated");
    }
}

#[test]
fn a_stack_behind_one_directory_or_in_bands_is_several_pictures() {
    let stacks = [
        (270, Value::Text("ImageJ=1.11a\nimages=3\nslices=3\n")),
        (270, Value::Text("{\"shape\": [3, 1, 1], \"truncated\": true}")),
        (32997, short(3)),
        (330, Value::Directory(one_pixel(vec![]))),
        (33629, Value::Ratios(vec![(1, 1); 3])),
    ];
    for stack in stacks {
        assert_eq!(refusal(page((1, 1), &[8], 1, &[7, 8, 9], vec![stack])), "several-pictures");
    }
    for (photometric, extras) in [(1, 1), (1, 11), (2, 2)] {
        let bits = vec![8; if photometric == 1 { 1 } else { 3 } + extras];
        let bands = page((1, 1), &bits, photometric, &[7; 12], vec![(338, Value::Shorts(vec![0; extras]))]);
        assert_eq!(refusal(bands), "several-pictures");
    }
    let reduced = Value::Directory(page((1, 1), &[8], 1, &[8], vec![(254, short(1))]));
    assert_eq!(pixels(one_pixel(vec![(330, reduced)])).as_bytes(), [7]);
    assert_eq!(pixels(one_pixel(vec![(270, Value::Text("ImageJ=1.11a\nimages=1\n"))])).as_bytes(), [7]);
}

#[test]
fn an_alpha_is_found_behind_another_extra_sample() {
    let tags = page((1, 1), &[8; 5], 2, &[1, 2, 3, 4, 5], vec![(338, Value::Shorts(vec![0, 2]))]);
    assert_eq!(pixels(tags).as_bytes(), [1, 2, 3, 5]);
}

#[test]
fn a_strip_need_not_state_its_length_and_tiles_may_not_dwarf_the_picture() {
    let mut tags = page((2, 1), &[8], 1, &[7, 8], vec![]);
    tags.retain(|(tag, _)| *tag != 279);
    assert_eq!(pixels(tags.clone()).as_bytes(), [7, 8]);
    assert_eq!(pixels([tags, vec![(279, short(0))]].concat()).as_bytes(), [7, 8]);
    let vast_tiles = vec![(322, short(60_000)), (323, short(1))];
    assert_eq!(refusal(page((16, 4000), &[8], 1, &[0], vast_tiles)), "damaged");
}

#[test]
fn a_calibration_is_copied_exactly_and_other_formats_get_the_shape_of_its_pixels() {
    let calibration =
        vec![(282, Value::Ratios(vec![(1, 250)])), (283, Value::Ratios(vec![(1, 400)])), (296, short(1))];
    let source = tagged(&[one_pixel(calibration)]);
    assert!(holds(&resaved(&source, None), [1, 250, 1, 400].map(u32::to_be_bytes).concat()));
    let shape = [&[10_000, 6250].map(u32::to_be_bytes).concat()[..], &[0]].concat();
    assert!(holds(&resaved(&source, OutputFormat::Png), chunk(b"pHYs", &shape)));
}

#[test]
fn a_private_tag_that_points_into_the_file_goes_with_a_notice() {
    let private = vec![(65000, Value::Pointer(b"A block".into())), (65001, Value::Text("A note"))];
    let source = tagged(&[one_pixel(private)]);
    assert_eq!(open(&source).info().notices, [Notice::PrivateData]);
    let result = resaved(&source, None);
    assert!(holds(&result, "A note") && !holds(&result, b"\xFD\xE8\0\x04"));
    assert_eq!(open(&result).info().notices, []);
}

#[test]
fn tags_about_the_samples_stay_true() {
    let described = (270, Value::Text("{\"shape\": [1, 1, 2], \"axes\": \"QYX\"}"));
    let palette = (320, Value::Shorts((1..=6).map(|level| level * 257).collect()));
    let result = resaved(&tagged(&[page((2, 1), &[1], 3, &[0x80], vec![described, palette])]), None);
    assert!(holds(&result, "{\"shape\": [1, 2, 3], \"axes\": \"YXS\"}"));

    let greatest = |level: u16| [&b"\x01\x19\0\x03\0\0\0\x01"[..], &level.to_be_bytes()].concat();
    let mut photo = open(&tagged(&[page((1, 1), &[16], 1, &[15, 0], vec![(281, short(4095))])]));
    assert!(!holds(&saved(&photo, Some(OutputFormat::Jpeg), false), greatest(4095)));
    photo.write(photo.bounds(), &[4100.0 / 65535.0]).unwrap();
    let result = saved(&photo, None, false);
    assert!(holds(&result, greatest(4095)) && decoded(&result).into_luma16().as_raw() == &[4095]);
    let false_limit = tagged(&[page((1, 1), &[16], 1, &[15, 0], vec![(281, short(255))])]);
    assert!(!holds(&resaved(&false_limit, None), greatest(255)));
}
