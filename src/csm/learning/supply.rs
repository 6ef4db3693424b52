//! An endless supply of fresh whitened patches.

use super::NOISE_VARIANCE;
use crate::csm::whitener::take_logarithm;
use crate::csm::{CsmError, SIDE, Whitener, contrast};
use crate::linalg::Matrix;
use crate::random::Generator;
use crate::{Image, patches};

/// Patches drawn and whitened at a time.
const CHUNK: usize = 256;
/// Images are refused if fewer patches of a chunk than this have enough contrast.
const FEWEST_KEPT: usize = 8;

pub(super) fn logarithms(mut images: Vec<Image>) -> Vec<Image> {
    images.iter_mut().for_each(|image| take_logarithm(&mut image.data));
    images
}

/// Leaves out patches that are fainter than the model's noise, such as sky: they say nothing of the cells.
pub(super) struct PatchSupply<'a> {
    images: Vec<Image>,
    whitener: &'a Whitener,
}

impl<'a> PatchSupply<'a> {
    pub fn new(
        images: Vec<Image>,
        whitener: &'a Whitener,
        generator: &mut Generator,
    ) -> Result<Self, CsmError> {
        let supply = Self { images, whitener };
        if supply.chunk(generator).rows() < FEWEST_KEPT { Err(CsmError::FlatImages) } else { Ok(supply) }
    }

    fn chunk(&self, generator: &mut Generator) -> Matrix {
        let drawn = self.whitener.coefficients(patches::draw(&self.images, SIDE, CHUNK, generator));
        Matrix::stack(drawn.columns(), drawn.iter_rows().filter(|row| contrast(row).powi(2) > NOISE_VARIANCE))
    }

    /// Patches as coordinates along the whitener's axes.
    pub fn coefficients(&self, count: usize, generator: &mut Generator) -> Matrix {
        let columns = self.whitener.axes.rows();
        let values = std::iter::repeat_with(|| self.chunk(generator).into_data()).flatten();
        Matrix::new(count, columns, values.take(count * columns).collect())
    }

    /// Patches as pixels.
    pub fn stimuli(&self, count: usize, generator: &mut Generator) -> Matrix {
        self.coefficients(count, generator).times(&self.whitener.axes)
    }
}
