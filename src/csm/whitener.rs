//! From light to stimuli: the logarithm of intensity, whitened within its leading principal components.

use super::{CsmError, PIXELS, contrast};
use crate::linalg::Matrix;
use crate::patches::Whitening;

/// Added to intensities as a share of their mean, so that black has a logarithm and its noise stays small.
const DARK_LEVEL: f32 = 0.02;

/// Replaces intensities by their logarithms, up to a constant.
pub(super) fn take_logarithm(intensities: &mut [f32]) {
    let mean = intensities.iter().map(|&value| f64::from(value)).sum::<f64>() / intensities.len() as f64;
    let dark = (DARK_LEVEL * mean as f32).max(f32::MIN_POSITIVE);
    intensities.iter_mut().for_each(|value| *value = (*value / dark).ln_1p());
}

/// Zero-phase whitening of patches of log intensity, scaled so that their mean contrast is 1.
#[derive(Clone, Debug)]
pub struct Whitener {
    /// The leading principal axes, one in each row, each multiplied by its gain.
    pub(super) scaled_axes: Matrix,
    /// The same at unit length.
    pub(super) axes: Matrix,
}

impl Whitener {
    pub(super) fn new(scaled_axes: Matrix) -> Self {
        Self { axes: scaled_axes.clone().with_unit_rows(), scaled_axes }
    }

    /// Keeps `count` principal components of `patches`.
    pub(super) fn fit(patches: Matrix, count: usize) -> Result<Self, CsmError> {
        let patches = patches.with_centred_rows();
        let scaled_axes = Whitening::fit(&patches).filters().select(0..count);
        let coefficients = patches.times(scaled_axes.transposed());
        let mean = coefficients.iter_rows().map(contrast).sum::<f32>() / patches.rows() as f32;
        // Whitened coefficients have a mean square of 1, unless most had no variance to whiten.
        if mean < 0.3 {
            return Err(CsmError::FlatImages);
        }
        let gain = (PIXELS as f32 / count as f32).sqrt() / mean;
        Ok(Self::new(scaled_axes.map(|entry| gain * entry)))
    }

    /// The whitened coordinates of patches along the [`axes`](Self::axes).
    pub(super) fn coefficients(&self, patches: Matrix) -> Matrix {
        patches.with_centred_rows().times(self.scaled_axes.transposed())
    }

    /// The stimuli for patches of log intensity, one in each row.
    pub fn whiten(&self, patches: Matrix) -> Matrix {
        self.coefficients(patches).times(&self.axes)
    }
}
