//! Finding the one picture of a TIFF, or else counting its pictures.

use super::MOSAIC;
use super::tags::Shape;
use crate::photo::metadata::directory::Directory;
use crate::photo::metadata::tag;
use crate::photo::signature::CAMERA_RAW;
use crate::photo::{Error, Format, Notice};

/// The one full-size page. Thumbnails and masks are not pages.
pub fn only_page(file: &[u8]) -> Result<(Directory<'_>, Vec<Notice>), Error> {
    let has = |directory: &Directory, tag| directory.fields.contains_key(&tag);
    let mut chain: Vec<_> = Directory::chain(file).collect();
    // The directory usually comes last, so it is the first thing that a short file lacks.
    let first = chain.first().ok_or(Error::Truncated(Format::Tiff))?;
    // Raw files are TIFFs whose first picture is only a preview.
    if has(first, tag::DNG_VERSION)
        || first.number(tag::PHOTOMETRIC) == Some(MOSAIC)
        || (!is_page(first) && has(first, tag::SUBDIRECTORIES))
    {
        return Err(Error::Unsupported(CAMERA_RAW.into()));
    }
    let index = chain.iter().position(is_page).unwrap_or(0);
    let page = &chain[index];
    // Subdirectories hold reduced copies, or the other planes of a stack.
    let below = Directory::chains(file, Some(page.numbers(tag::SUBDIRECTORIES).collect()));
    let planes = below.filter(|plane| is_page(plane) && plane.number(tag::WIDTH) >= page.number(tag::WIDTH));
    let pages = chain.iter().filter(|directory| is_page(directory)).count() + planes.count();
    if let count @ 2.. = pages.max(stacked_pictures(page)) {
        return Err(Error::Pages(Format::Tiff, count));
    }
    let others = chain.len() > 1 || has(page, tag::SUBDIRECTORIES);
    Ok((chain.swap_remove(index), others.then_some(Notice::ExtraPictures).into_iter().collect()))
}

fn is_page(directory: &Directory) -> bool {
    const REDUCED_OR_MASK: usize = 0b101;
    const OLD_REDUCED: usize = 2;
    directory.number(tag::SUBFILE_TYPE).unwrap_or(0) & REDUCED_OR_MASK == 0
        && directory.number(tag::OLD_SUBFILE_TYPE) != Some(OLD_REDUCED)
}

/// Scientific programs put a whole stack of pictures behind one directory, each in its own way.
fn stacked_pictures(page: &Directory) -> usize {
    let description = String::from_utf8_lossy(page.bytes(tag::DESCRIPTION).unwrap_or_default());
    let imagej = || {
        let mut lines = description.strip_prefix("ImageJ=")?.split(['\n', '\0']);
        lines.find_map(|line| line.strip_prefix("images=")?.parse().ok())
    };
    let tifffile = || {
        let Shape { sides, rest } = Shape::parse(&description)?;
        let values = sides.into_iter().try_fold(1, usize::checked_mul)?;
        let layout =
            [tag::WIDTH, tag::HEIGHT, tag::SAMPLES_PER_PIXEL].map(|tag| page.number(tag).unwrap_or(1));
        let has_one_directory = rest.contains("\"truncated\": true");
        layout.into_iter().try_fold(values, usize::checked_div).filter(|_| has_one_directory)
    };
    let metamorph = page.numbers(tag::METAMORPH_PLANES).count() / 2;
    imagej().or_else(tifffile).or(page.number(tag::DEPTH)).unwrap_or(metamorph)
}
