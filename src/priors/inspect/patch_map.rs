//! A picture made from every patch of a grey image, a few patches at a time.

use std::rc::Rc;

use super::Components;
use crate::linalg::Matrix;
use crate::priors::{Model, PatchError};
use crate::{Image, patches};

/// The number of batches: enough to show progress and to let other calls in, yet each fills the SIMD lanes.
const STEPS: usize = 24;

/// Turns patches of the image into the matching patches of the map.
type Work = Box<dyn Fn(&Matrix) -> Result<Matrix, PatchError>>;

/// How the values of overlapping patches are combined at a pixel.
#[derive(Clone, Copy)]
enum Blend {
    Average,
    /// The one whose centre is nearest, for values that are labels, which cannot be averaged.
    Nearest,
}

/// A picture computed from the patches of an image, which overlap by half and reach every edge.
///
/// The image must hold at least one patch.
pub struct PatchMap {
    image: Image,
    side: usize,
    corners: Vec<(usize, usize)>,
    done: usize,
    work: Work,
    blend: Blend,
    values: Vec<f32>,
    /// For each pixel, the number of patches that have covered it or, for [`Blend::Nearest`], the nearness of the nearest.
    weights: Vec<f32>,
}

impl PatchMap {
    /// The image denoised patch by patch, for white noise of `sigma` on the 0-255 scale.
    pub fn restore(model: Rc<Model>, noisy: Image, sigma: f32) -> Self {
        Self::new(noisy, model.side(), Blend::Average, Box::new(move |patches| model.denoise(patches, sigma)))
    }

    /// The rank of the component that the denoiser chooses at each place.
    pub fn components(components: Rc<Components>, noisy: Image, sigma: f32) -> Self {
        let side = components.model().side();
        let work = move |patches: &Matrix| {
            let ranks = components.classify(patches, sigma);
            Ok(Matrix::from_fn(ranks.len(), side * side, |patch, _| ranks[patch] as f32))
        };
        Self::new(noisy, side, Blend::Nearest, Box::new(work))
    }

    /// [`Components::surprise`] at each place.
    pub fn surprise(components: Rc<Components>, image: Image) -> Self {
        let side = components.model().side();
        let work = move |patches: &Matrix| {
            let bits = components.surprise(patches);
            Ok(Matrix::from_fn(bits.len(), side * side, |patch, _| bits[patch]))
        };
        Self::new(image, side, Blend::Average, Box::new(work))
    }

    fn new(image: Image, side: usize, blend: Blend, work: Work) -> Self {
        let starts = |length: usize| (0..length - side).step_by(side / 2).chain([length - side]);
        let corners = starts(image.height).flat_map(|y| starts(image.width).map(move |x| (x, y))).collect();
        let zeros = vec![0.0; image.data.len()];
        Self { image, side, corners, done: 0, work, blend, values: zeros.clone(), weights: zeros }
    }

    /// Does the next batch of patches, and returns the share of all patches that is done.
    pub fn step(&mut self) -> Result<f64, PatchError> {
        let remaining = &self.corners[self.done..];
        let corners = &remaining[..self.corners.len().div_ceil(STEPS).min(remaining.len())];
        let results = (self.work)(&patches::at(&self.image, self.side, corners.iter().copied()))?;
        let centre = (self.side - 1) as f32 / 2.0;
        for (&(left, top), result) in corners.iter().zip(results.iter_rows()) {
            for (offset, &new) in result.iter().enumerate() {
                let (x, y) = (offset % self.side, offset / self.side);
                let pixel = (top + y) * self.image.width + left + x;
                let (value, weight) = (&mut self.values[pixel], &mut self.weights[pixel]);
                let nearness = 1.0 / (1.0 + (x as f32 - centre).powi(2) + (y as f32 - centre).powi(2));
                match self.blend {
                    Blend::Average => {
                        (*value, *weight) = ((*value * *weight + new) / (*weight + 1.0), *weight + 1.0)
                    }
                    Blend::Nearest if nearness > *weight => (*value, *weight) = (new, nearness),
                    Blend::Nearest => {}
                }
            }
        }
        self.done += corners.len();
        Ok(self.done as f64 / self.corners.len() as f64)
    }

    /// The picture so far, with NaN where no patch has reached.
    pub fn result(&self) -> Vec<f32> {
        let known = |(&value, &weight): (&f32, &f32)| if weight > 0.0 { value } else { f32::NAN };
        self.values.iter().zip(&self.weights).map(known).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn ramp(width: usize, height: usize) -> Image {
        Image { data: (0..width * height).map(|pixel| pixel as f32).collect(), width, height, channels: 1 }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn untouched_patches_rebuild_the_image(side in 2..9_usize, extra in (0..20_usize, 0..20_usize)) {
            let image = ramp(side + extra.0, side + extra.1);
            let mut patch_map = PatchMap::new(image.clone(), side, Blend::Average, Box::new(|patches| Ok(patches.clone())));
            prop_assert!(patch_map.result().iter().all(|value| value.is_nan()));
            while patch_map.step().unwrap() < 1.0 {}
            prop_assert_eq!(patch_map.result(), image.data);
        }
    }

    #[test]
    fn a_pixel_takes_the_label_of_the_nearest_patch() {
        let corner =
            |patches: &Matrix| Ok(Matrix::from_fn(patches.rows(), 16, |patch, _| patches[(patch, 0)]));
        let mut patch_map = PatchMap::new(ramp(8, 4), 4, Blend::Nearest, Box::new(corner));
        assert_eq!([(); 3].map(|()| patch_map.step()), [Ok(1.0 / 3.0), Ok(2.0 / 3.0), Ok(1.0)]);
        assert_eq!(patch_map.result(), [0.0, 0.0, 0.0, 2.0, 2.0, 4.0, 4.0, 4.0].repeat(4));
    }
}
