//! Standing in for hidden (NaN) pixels, so that their own values cannot bleed into visible ones.

use crate::Image;

/// How far from a hidden pixel its stand-in can lie, along each axis.
pub const HIDDEN_REACH: usize = 15;

/// A copy in which hidden pixels mirror the nearest visible ones, which keeps both their colour and
/// their noise. Those too far away to matter become grey. `None` if nothing is hidden.
pub fn filled(image: &Image) -> Option<Image> {
    // No early exit, so that the scan vectorises.
    if !image.data.iter().fold(false, |hidden, value| hidden | value.is_nan()) {
        return None;
    }
    let &Image { width, height, channels, .. } = image;
    let across = mirror_along(&image.data, channels, width);
    let mut data = mirror_along(&across, channels * width, height);
    data.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = 0.5);
    Some(Image { data, width, height, channels })
}

/// Fills along the axis on which `length` neighbours lie `stride` values apart.
fn mirror_along(data: &[f32], stride: usize, length: usize) -> Vec<f32> {
    let stand_in = |index: usize| {
        let place = (index / stride % length) as isize;
        let visible = |step: isize| {
            let inside = (0..length as isize).contains(&(place + step));
            inside
                .then(|| data[index.wrapping_add_signed(step * stride as isize)])
                .filter(|value| !value.is_nan())
        };
        let mut steps = (1..=HIDDEN_REACH.div_ceil(2) as isize).flat_map(|distance| [-distance, distance]);
        steps.find_map(|step| visible(step).map(|edge| visible(2 * step - step.signum()).unwrap_or(edge)))
    };
    let value = |(index, &value): (usize, &f32)| {
        if value.is_nan() { stand_in(index).unwrap_or(value) } else { value }
    };
    data.iter().enumerate().map(value).collect()
}
