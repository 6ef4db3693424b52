//! Moving between scales. A patch filter leaves each patch's mean alone; coarser scales clean it.

use super::plane::{Area, Plane};

/// Full size, half and quarter.
pub const SCALES: usize = 3;

/// How far [`merge`] reads around a pixel of the finer scale.
pub const MERGE_REACH: i32 = 5;

/// The averages of 2x2 blocks.
pub fn halve(fine: &Plane) -> Plane {
    let area = fine.area.halved();
    let even = area.doubled();
    let padded = (even != fine.area).then(|| fine.over(even));
    let fine = padded.as_ref().unwrap_or(fine);
    Plane::from_rows(area, |y, data| {
        let [upper, lower] = [2 * y, 2 * y + 1].map(|y| fine.row(y, even).as_chunks::<2>().0);
        data.extend(upper.iter().zip(lower).map(|([a, b], [c, d])| 0.25 * (a + b + c + d)));
    })
}

/// The part of the coarser scale that [`merge`] reads to produce `area`.
pub fn coarse_support(area: Area) -> Area {
    area.halved().grown(2)
}

/// Gives `fine` the low frequencies of `coarse` over `area`.
///
/// `coarse` covers [`coarse_support`], and `fine` the double of that, as far as the photo goes.
pub fn merge(fine: &Plane, coarse: &Plane, area: Area) -> Plane {
    let support = coarse_support(area);
    let known = support.within(coarse.area);
    let difference = coarse.zip(&halve(fine), known, |coarse, fine| coarse - fine).over(support);

    let doubled = area.halved().doubled();
    let wide = Plane::from_rows(Area { left: doubled.left, right: doubled.right, ..support }, |y, data| {
        let windows = difference.row(y, support).array_windows::<5>();
        data.extend(windows.flat_map(|&[a, b, c, d, e]| [blend([a, b, c, d]), blend([e, d, c, b])]));
    });
    Plane::from_rows(area, |y, data| {
        let middle = y >> 1;
        let outwards = if y & 1 == 0 { -1 } else { 1 };
        let [a, b, c, d] = [2, 1, 0, -1].map(|step| wide.row(middle + step * outwards, area));
        let fine = fine.row(y, area);
        data.extend((0..area.width()).map(|x| fine[x] + blend([a[x], b[x], c[x], d[x]])));
    })
}

/// A smooth copy of twice the size.
#[cfg(feature = "train")]
pub fn double(coarse: &Plane) -> Plane {
    let area = coarse.area.doubled();
    // Merging again sharpens the blurred interpolation.
    merge(&merge(&Plane::zeros(area), coarse, area), coarse, area)
}

/// A blurred interpolation, a quarter of a step from the third sample towards the second.
#[inline]
fn blend([a, b, c, d]: [f32; 4]) -> f32 {
    0.0625 * a + 0.3125 * b + 0.4375 * c + 0.1875 * d
}
