//! The straight edges that may split a patch into two regions, which are numbered 0 and 1.

use std::f64::consts::PI;

const ANGLES: usize = 16;

/// The edges of one angle, a pixel apart.
pub struct ParallelEdges {
    /// The pixels, sorted by their distance along the edges' normal. Region 0 of any edge is a prefix of these, and
    /// region 1 is a prefix of their reverse, which is the same sequence rotated by 180 degrees.
    order: Vec<usize>,
    /// The number of pixels in region 0 of each edge.
    pub cuts: Vec<usize>,
}

impl ParallelEdges {
    pub fn all(side: usize) -> Vec<Self> {
        (0..ANGLES).map(|angle| Self::new(side, PI * angle as f64 / ANGLES as f64)).collect()
    }

    fn new(side: usize, angle: f64) -> Self {
        let centre = (side - 1) as f64 / 2.0;
        let place = |pixel: usize| {
            ((pixel % side) as f64 - centre) * angle.cos() + ((pixel / side) as f64 - centre) * angle.sin()
        };
        let mut order: Vec<_> = (0..side * side).collect();
        // Adding zero turns -0 into 0, so that ties stay in order of pixel.
        order.sort_by(|&a, &b| (place(a) + 0.0).total_cmp(&(place(b) + 0.0)));
        // Offsets fall between rows of pixels, and just off the diagonals.
        let offsets = (0..3 * side).map(|step| step as f64 - 1.5 * side as f64 + 1e-3);
        let mut cuts: Vec<_> =
            offsets.map(|offset| order.partition_point(|&pixel| place(pixel) < offset)).collect();
        cuts.retain(|cut| (1..order.len()).contains(cut));
        cuts.dedup();
        Self { order, cuts }
    }

    /// All pixels, in an order that starts with those of this region.
    pub fn pixels(&self, region: usize) -> impl Iterator<Item = usize> {
        let last = self.order.len() - 1;
        (0..=last).map(move |rank| self.order[if region == 0 { rank } else { last - rank }])
    }

    /// The number of pixels in each region of a cut.
    pub fn sizes(&self, cut: usize) -> [usize; 2] {
        [cut, self.order.len() - cut]
    }
}
