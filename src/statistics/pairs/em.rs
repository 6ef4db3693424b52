//! Expectation-maximisation on all the points at once, so that no step lowers their likelihood.

use std::f64::consts::LN_2;

use rand::RngExt;

use super::{Ellipse, Point, normalise};
use crate::random;

/// A Gaussian mixture that is being fitted to pairs of pixels.
pub struct Em<'a> {
    points: &'a [Point],
    ellipses: Vec<Ellipse>,
    /// For each point in turn, one for each ellipse.
    responsibilities: Vec<f64>,
    log_likelihood: f64,
}

impl<'a> Em<'a> {
    /// Starts from circles on random points; a single Gaussian is fitted at once. Panics without points or components.
    pub fn new(points: &'a [Point], components: usize, seed: u64) -> Self {
        assert!(!points.is_empty() && components > 0);
        let whole = Ellipse::fit(points, |_| 1.0);
        if components == 1 {
            return Self::expect(points, vec![whole]);
        }
        let generator = &mut random::seeded(seed);
        // Each circle is as wide as the points are across their long axis, and at least a quarter of their length.
        let circle = |_| Ellipse {
            weight: 1.0 / components as f64,
            centre: points[generator.random_range(0..points.len())],
            deviations: [whole.deviations[1].max(0.25 * whole.deviations[0]); 2],
            angle: 0.0,
        };
        Self::expect(points, (0..components).map(circle).collect())
    }

    /// Refits each ellipse to its share of the points, and shares them out again.
    pub fn step(&mut self) {
        let count = self.ellipses.len();
        let refit = |k| Ellipse::fit(self.points, |point| self.responsibilities[point * count + k]);
        *self = Self::expect(self.points, (0..count).map(refit).collect());
    }

    fn expect(points: &'a [Point], ellipses: Vec<Ellipse>) -> Self {
        let mut responsibilities = Vec::with_capacity(points.len() * ellipses.len());
        let densities: Vec<_> = ellipses.iter().map(Ellipse::log_density).collect();
        for &point in points {
            responsibilities.extend(densities.iter().map(|density| density(point)));
        }
        drop(densities);
        let log_likelihood = responsibilities.chunks_exact_mut(ellipses.len()).map(normalise).sum();
        Self { points, ellipses, responsibilities, log_likelihood }
    }

    /// The Gaussians, whose order stays the same from step to step.
    pub fn ellipses(&self) -> &[Ellipse] {
        &self.ellipses
    }

    /// For each point, the ellipse that is most responsible for it.
    pub fn owners(&self) -> impl Iterator<Item = usize> {
        let owner = |shares: &[f64]| (0..shares.len()).max_by(|&a, &b| shares[a].total_cmp(&shares[b]));
        self.responsibilities.chunks_exact(self.ellipses.len()).filter_map(owner)
    }

    /// The mean log density of the points, in bits per pixel. It is 0 for a prior that finds all pairs equally likely.
    pub fn bits(&self) -> f64 {
        self.log_likelihood / (2.0 * self.points.len() as f64 * LN_2)
    }
}
