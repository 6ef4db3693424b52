//! Which leaves explain a patch.
//!
//! There are tens of thousands of Gaussians, one for each edge and pair of contrasts. But an edge's two regions
//! are independent apart from their brightness, and each is a prefix of the order in [`ParallelEdges`].
//! So one triangular solve for each angle, region and contrast scores every offset at once.

use std::f32::consts::TAU;

use super::cuts::ParallelEdges;
use super::texture::Texture;
use super::{Cover, DeadLeaves, Part};
use crate::linalg::{Cholesky, Matrix, TILE, Tile, dot};
use crate::parallel;
use crate::priors::Posterior;
use crate::priors::mixture::NEGLIGIBLE;

/// A leaf of one contrast under noise, with its pixels in the order of one angle.
pub struct Leaf {
    pub factor: Cholesky,
    /// `L⁻¹ 1`: what a unit of brightness becomes when it is whitened.
    brightness: Vec<f32>,
    /// One for each number of pixels that a region may have.
    prefixes: Vec<Prefix>,
}

/// What the first pixels of a leaf contribute, whatever their values.
#[derive(Clone, Copy)]
struct Prefix {
    /// The precision with which they measure the leaf's brightness.
    precision: f32,
    /// The constant term of their log evidence.
    constant: f32,
}

/// The evidence of the pixels in one region, under one contrast and with no prior on their brightness.
#[derive(Clone, Copy, Default)]
struct Region {
    log_evidence: f32,
    brightness: Estimate,
}

/// A Gaussian measurement.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub value: f32,
    pub variance: f32,
}

/// One explanation of a patch.
#[derive(Clone, Copy)]
pub struct Hypothesis {
    pub cover: Cover,
    /// The step in brightness that the patch shows across the cover's edge. It is zero for a single leaf.
    pub step: Estimate,
}

impl Leaf {
    fn new(covariance: &Matrix) -> Self {
        let factor = Cholesky::new(covariance);
        let mut brightness = vec![1.0; factor.size()];
        factor.whiten(&mut brightness);
        let mut precision = 0.0;
        let mut constant = 0.5 * f64::from(TAU).ln();
        let prefix = |(row, entry): (usize, &f32)| {
            precision += entry * entry;
            constant -= f64::from(factor.row(row)[row] * TAU.sqrt()).ln();
            Prefix { precision, constant: constant as f32 - 0.5 * precision.ln() }
        };
        let prefixes = brightness.iter().enumerate().map(prefix).collect();
        Self { factor, brightness, prefixes }
    }

    /// The regions of these increasing sizes, for each patch of a tile that has had `shifts` subtracted.
    fn regions(
        &self,
        tile: &Tile,
        shifts: &[f32],
        sizes: &[usize],
        whitened: &mut Tile,
    ) -> Vec<[Region; TILE]> {
        self.factor.whiten_tile(tile, whitened, &[f32::INFINITY; TILE]);
        let (mut squares, mut products) = ([0.0; TILE], [0.0; TILE]);
        let mut done = 0;
        let region = |&size: &usize| {
            for row in std::mem::replace(&mut done, size)..size {
                for ((square, product), z) in squares.iter_mut().zip(&mut products).zip(whitened.row(row)) {
                    *square += z * z;
                    *product += z * self.brightness[row];
                }
            }
            let Prefix { precision, constant } = self.prefixes[size - 1];
            let mut regions = [Region::default(); TILE];
            for (lane, shift) in shifts.iter().enumerate() {
                let value = products[lane] / precision;
                regions[lane] = Region {
                    log_evidence: constant - 0.5 * (squares[lane] - value * products[lane]),
                    brightness: Estimate { value: value + shift, variance: precision.recip() },
                };
            }
            regions
        };
        sizes.iter().map(region).collect()
    }
}

/// Every leaf at one noise level: `leaves[angle][contrast]`.
pub type Leaves = Vec<Vec<Leaf>>;

impl DeadLeaves {
    pub(super) fn leaves(&self, sigma: f32) -> Leaves {
        parallel::map(self.edges_by_angle.len(), |angle| {
            let pixels: Vec<_> = self.edges_by_angle[angle].pixels(0).collect();
            let leaf =
                |texture: &Texture| Leaf::new(&texture.covariance(&pixels).plus_diagonal(sigma * sigma));
            self.textures.iter().map(leaf).collect()
        })
    }

    /// The posterior of each patch of pixels.
    pub(super) fn posteriors(&self, leaves: &Leaves, patches: &Matrix) -> Vec<Posterior<Hypothesis>> {
        let tiles =
            parallel::map_chunks(patches.rows(), TILE, |rows| self.explain(leaves, &patches.select(rows)));
        tiles.into_iter().flatten().collect()
    }

    fn explain(&self, leaves: &Leaves, patches: &Matrix) -> Vec<Posterior<Hypothesis>> {
        let priors = &self.priors;
        // Integrating out the brightness, rather than the mean's coefficient, leaves this Jacobian.
        let jacobian = 0.5 * (patches.columns() as f32).ln();
        let log_weights: Vec<_> = priors.edge_weights.iter().map(|weight| weight.ln()).collect();
        let mut found = vec![Candidates { best: f32::MIN, scores: Vec::new() }; patches.rows()];
        for (angle, (edges, leaves)) in self.edges_by_angle.iter().zip(leaves).enumerate() {
            let [first, second] = [0, 1].map(|region| evidence_of_regions(edges, region, leaves, patches));
            let cuts = edges.cuts.len();
            let log_prior =
                (priors.edge_probability / (self.edges_by_angle.len() * cuts) as f32).ln() + jacobian;
            for (lane, found) in found.iter_mut().enumerate() {
                // A single leaf is scored once, as the largest region at the first angle, which is the whole patch.
                if angle == 0 {
                    for (contrast, weight) in priors.flat_weights.iter().enumerate() {
                        let log_prior = ((1.0 - priors.edge_probability) * weight).ln() + jacobian;
                        let score = log_prior + first[contrast][cuts][lane].log_evidence;
                        let cover = Cover::Flat { contrast };
                        found.add(Hypothesis { cover, step: Estimate::default() }, score);
                    }
                }
                for (index, &cut) in edges.cuts.iter().enumerate() {
                    let regions = [(&first, index), (&second, cuts - 1 - index)].map(|(regions, size)| {
                        regions.iter().zip(&log_weights).map(move |(regions, log_weight)| Region {
                            log_evidence: regions[size][lane].log_evidence + log_weight,
                            ..regions[size][lane]
                        })
                    });
                    found.add_edges(angle, cut, regions, log_prior, priors.step_variance);
                }
            }
        }
        found.into_iter().map(|found| Posterior::new(found.scores, found.best)).collect()
    }

    /// The expected noise in a patch of pixels, for each unit of noise variance, given its cover.
    pub(super) fn weighted_residual(
        &self,
        leaves: &Leaves,
        patch: &[f32],
        Hypothesis { cover, step }: Hypothesis,
    ) -> Vec<f32> {
        // The prior on the step in brightness pulls the two regions towards each other.
        let pull = step.value / (self.priors.step_variance + step.variance);
        let mut residual = vec![0.0; patch.len()];
        for (Part { pixels, angle, contrast }, pull) in self.parts(cover).into_iter().zip([pull, -pull]) {
            let factor = &leaves[angle][contrast].factor;
            let mut solved: Vec<_> = pixels.iter().map(|&pixel| patch[pixel] - patch[pixels[0]]).collect();
            let mut ones = vec![1.0; pixels.len()];
            factor.solve(&mut ones);
            let brightness = (dot(&ones, &solved) - pull) / ones.iter().sum::<f32>();
            factor.solve(&mut solved);
            for ((&pixel, solved), one) in pixels.iter().zip(solved).zip(ones) {
                residual[pixel] = solved - brightness * one;
            }
        }
        residual
    }
}

/// `[contrast][size][patch]` for one region of the edges of one angle. The sizes increase, and end with the whole patch.
fn evidence_of_regions(
    edges: &ParallelEdges,
    region: usize,
    leaves: &[Leaf],
    patches: &Matrix,
) -> Vec<Vec<[Region; TILE]>> {
    let pixels: Vec<_> = edges.pixels(region).collect();
    let mut sizes: Vec<_> =
        edges.cuts.iter().map(|&cut| edges.sizes(cut)[region]).chain([pixels.len()]).collect();
    sizes.sort_unstable();
    // Measured from its first pixel, a faint leaf far from the mean loses no precision.
    let shifts: Vec<_> = patches.iter_rows().map(|patch| patch[pixels[0]]).collect();
    let ordered =
        Matrix::from_fn(patches.rows(), pixels.len(), |row, rank| patches[(row, pixels[rank])] - shifts[row]);
    let tile = Tile::new(pixels.len(), ordered.iter_rows());
    let mut scratch = Tile::empty(pixels.len());
    leaves.iter().map(|leaf| leaf.regions(&tile, &shifts, &sizes, &mut scratch)).collect()
}

/// The hypotheses about one patch that are not negligible so far.
#[derive(Clone)]
struct Candidates {
    best: f32,
    scores: Vec<(Hypothesis, f32)>,
}

impl Candidates {
    fn add(&mut self, hypothesis: Hypothesis, score: f32) {
        self.best = self.best.max(score);
        self.scores.push((hypothesis, score));
    }

    /// Adds one edge with each pair of contrasts that could matter.
    fn add_edges(
        &mut self,
        angle: usize,
        cut: usize,
        [first, second]: [impl Iterator<Item = Region> + Clone; 2],
        log_prior: f32,
        step_variance: f32,
    ) {
        // No step in brightness has a higher density than a step of zero that is measured exactly.
        let ceiling = log_prior - 0.5 * (TAU * step_variance).ln();
        let best_second = second.clone().map(|region| region.log_evidence).fold(f32::MIN, f32::max);
        for (first_contrast, first) in first.enumerate() {
            if ceiling + first.log_evidence + best_second < self.best - NEGLIGIBLE {
                continue;
            }
            for (second_contrast, second) in second.clone().enumerate() {
                let log_evidence = first.log_evidence + second.log_evidence;
                if ceiling + log_evidence < self.best - NEGLIGIBLE {
                    continue;
                }
                let (a, b) = (first.brightness, second.brightness);
                let step = Estimate { value: a.value - b.value, variance: a.variance + b.variance };
                let variance = step_variance + step.variance;
                let log_step = -0.5 * ((TAU * variance).ln() + step.value * step.value / variance);
                let cover = Cover::Edge { angle, cut, contrasts: [first_contrast, second_contrast] };
                self.add(Hypothesis { cover, step }, log_prior + log_evidence + log_step);
            }
        }
    }
}
