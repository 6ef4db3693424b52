//! The quantisation tables that a frame uses (T.81, section B.2.4.1).

use super::segments::Segments;
use super::{ADOBE, ADOBE_LENGTH, QUANTISATION};
use crate::Quantisation;
use crate::photo::bytes::Reader;

type Table = [[u16; 8]; 8];

/// `None` unless the picture is grey or YCbCr, with its brightness at full size.
pub fn quantisation(segments: &Segments) -> Option<Quantisation> {
    let (luma, chroma) = match &segments.frame.components[..] {
        [grey] => (grey, grey),
        [luma, chroma, _] if !is_rgb(segments) => (luma, chroma),
        _ => return None,
    };
    let is_full_size =
        luma.sampling.across >= chroma.sampling.across && luma.sampling.down >= chroma.sampling.down;
    let subsampling = luma.sampling.blocks() / chroma.sampling.blocks();
    is_full_size.then_some(Quantisation {
        luma: table(segments, luma.table)?,
        chroma: table(segments, chroma.table)?,
        subsampling: subsampling as u8,
    })
}

fn is_rgb(segments: &Segments) -> bool {
    let names = segments.frame.components.iter().map(|component| component.id);
    names.eq(*b"RGB") || segments.payloads(ADOBE).any(|adobe| adobe.get(ADOBE_LENGTH - 1) == Some(&0))
}

/// A segment can hold several tables, each with steps of one byte or two.
fn table(segments: &Segments, number: u8) -> Option<Table> {
    let mut found = None;
    for segment in segments.marked(QUANTISATION) {
        let mut reader = Reader::big_endian(segment.data);
        while let Some(heading) = reader.number(1) {
            let mut table = Table::default();
            for (down, across) in zigzag() {
                table[down][across] = reader.number(if heading < 16 { 1 } else { 2 })? as u16;
            }
            if heading % 16 == usize::from(number) {
                found = Some(table);
            }
        }
    }
    found
}

/// Along each diagonal in turn: upwards on the even ones, and downwards on the odd.
fn zigzag() -> impl Iterator<Item = (usize, usize)> {
    let diagonal = |sum: usize| {
        (0..=sum).map(move |step| if sum.is_multiple_of(2) { (sum - step, step) } else { (step, sum - step) })
    };
    (0..15).flat_map(diagonal).filter(|&(down, across)| down < 8 && across < 8)
}

#[cfg(test)]
mod tests {
    use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

    use super::*;

    #[test]
    fn quality_50_gives_the_tables_of_the_standard() {
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, 50);
        encoder.set_sampling_factor(SamplingFactor::F_2_1);
        encoder.encode(&[90; 16 * 16 * 3], 16, 16, ColorType::Rgb).unwrap();
        let found = quantisation(&Segments::parse(&file).unwrap()).unwrap();
        // Tables K.1 and K.2.
        assert_eq!(found.luma[0], [16, 11, 10, 16, 24, 40, 51, 61]);
        assert_eq!(found.luma[7], [72, 92, 95, 98, 112, 100, 103, 99]);
        assert_eq!((found.chroma[1], found.subsampling), ([18, 21, 26, 66, 99, 99, 99, 99], 2));
    }
}
