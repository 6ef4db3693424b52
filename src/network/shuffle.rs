//! Moving between a map and one of half its width and height, with no loss.

use super::Layer;
use crate::linalg::Matrix;

/// Every 2x2 positions become one, with four times the channels. `width` is that of the finer map.
pub struct PixelUnshuffle {
    pub width: usize,
}

/// The inverse of [`PixelUnshuffle`], which is also its transpose.
pub struct PixelShuffle {
    pub width: usize,
}

impl Layer<1> for PixelUnshuffle {
    fn forward(&self, [map]: [&Matrix; 1]) -> Matrix {
        let mut coarser = Vec::with_capacity(map.data().len());
        let pair = 2 * map.columns();
        for lines in map.data().chunks_exact(self.width * pair) {
            let (upper, lower) = lines.split_at(lines.len() / 2);
            for (upper, lower) in upper.chunks_exact(pair).zip(lower.chunks_exact(pair)) {
                coarser.extend_from_slice(upper);
                coarser.extend_from_slice(lower);
            }
        }
        Matrix::new(map.rows() / 4, 2 * pair, coarser)
    }

    #[cfg(feature = "train")]
    fn backward(&self, _: [&Matrix; 1], gradient: Matrix) -> [Matrix; 1] {
        [PixelShuffle { width: self.width }.forward([&gradient])]
    }
}

impl Layer<1> for PixelShuffle {
    fn forward(&self, [map]: [&Matrix; 1]) -> Matrix {
        let mut finer = Vec::with_capacity(map.data().len());
        let pair = map.columns() / 2;
        for line in map.data().chunks_exact(self.width * pair) {
            for half in [0, pair] {
                line.chunks_exact(2 * pair)
                    .for_each(|position| finer.extend_from_slice(&position[half..][..pair]));
            }
        }
        Matrix::new(4 * map.rows(), pair / 2, finer)
    }

    #[cfg(feature = "train")]
    fn backward(&self, _: [&Matrix; 1], gradient: Matrix) -> [Matrix; 1] {
        [PixelUnshuffle { width: self.width }.forward([&gradient])]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_coarse_position_holds_its_four_in_reading_order() {
        let map = Matrix::from_fn(8, 1, |position, _| position as f32);
        let coarser = PixelUnshuffle { width: 4 }.forward([&map]);
        assert_eq!(coarser.data(), [0.0, 1.0, 4.0, 5.0, 2.0, 3.0, 6.0, 7.0]);
        assert_eq!(PixelShuffle { width: 4 }.forward([&coarser]).data(), map.data());
    }
}
