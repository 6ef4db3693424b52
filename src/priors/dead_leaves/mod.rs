//! The main paper's mini dead leaves model: occlusion, as an account of what the GMM learns.
//!
//! A leaf is `μ + z t`: a brightness, a contrast and a stationary Gaussian texture. A patch is one leaf,
//! or two independent ones that meet at a straight edge. Given those choices it is Gaussian, so the
//! model is a mixture whose edge components have no covariance across the edge.

mod cuts;
mod inference;
mod learning;
mod texture;

use std::sync::OnceLock;

use cuts::ParallelEdges;
use inference::Leaves;
use rand::RngExt;
use texture::{CosineBasis, Texture};

use super::gmm::{FILTERS_PER_COMPONENT, leading_eigenvectors};
use super::noise_cache::NoiseCache;
use super::regulariser::regularised_variance;
use super::scale_mixture::MOST_SCALES;
use super::{Annealing, Mixture, Prior, stored};
use crate::linalg::Matrix;
use crate::model_file::{ModelError, ModelFile, Precision};
use crate::patches::Basis;
use crate::random::{self, Generator};

/// The number of edge components that stand for the whole mixture in figures.
const GALLERY: usize = 32;

/// How leaves cover a patch: one component of the mixture.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Cover {
    Flat { contrast: usize },
    Edge { angle: usize, cut: usize, contrasts: [usize; 2] },
}

/// One leaf of a [`Cover`].
struct Part {
    /// The pixels that show it, in the order of `angle`.
    pixels: Vec<usize>,
    angle: usize,
    contrast: usize,
}

/// The priors of the choices that make a [`Cover`]. Angles, and the offsets at each angle, are uniform.
struct Priors {
    edge_probability: f32,
    /// The variance of the difference in brightness between two leaves.
    step_variance: f32,
    /// The probability of each contrast, for a leaf alone and for one beside an edge.
    flat_weights: Vec<f32>,
    edge_weights: Vec<f32>,
}

pub struct DeadLeaves {
    basis: Basis,
    spectrum: Matrix,
    /// `z²` for each contrast, and the texture at that contrast.
    scales: Vec<f32>,
    textures: Vec<Texture>,
    priors: Priors,
    edges_by_angle: Vec<ParallelEdges>,
    /// The leaves without noise, and at the latest noise level.
    clean: OnceLock<Leaves>,
    noisy: NoiseCache<Leaves>,
    gallery: OnceLock<Mixture>,
}

impl DeadLeaves {
    fn new(basis: &Basis, spectrum: Matrix, scales: Vec<f32>, priors: Priors) -> Self {
        let waves = CosineBasis::new(basis.side());
        let texture = |scale| waves.texture(&spectrum.map(|power| regularised_variance(scale * power)));
        Self {
            basis: basis.clone(),
            textures: scales.iter().map(texture).collect(),
            spectrum,
            scales,
            priors,
            edges_by_angle: ParallelEdges::all(basis.side()),
            clean: OnceLock::new(),
            noisy: NoiseCache::new(),
            gallery: OnceLock::new(),
        }
    }

    pub fn load(file: &ModelFile, basis: &Basis) -> Result<Self, ModelError> {
        let spectrum = file.matrix("spectrum")?;
        let scales = stored::positive(file, "scales")?;
        let priors = Priors {
            edge_probability: file.get("edge_probability")?,
            step_variance: file.get("step_variance")?,
            flat_weights: stored::positive(file, "flat_weights")?,
            edge_weights: stored::positive(file, "edge_weights")?,
        };
        let fits = [spectrum.rows(), spectrum.columns()] == [2 * basis.side(); 2]
            && spectrum.data().iter().all(|&power| power >= 0.0)
            && [priors.flat_weights.len(), priors.edge_weights.len()] == [scales.len(); 2]
            && scales.len() <= MOST_SCALES
            && [priors.edge_probability, priors.step_variance]
                .iter()
                .all(|value| (1e-12..1.0).contains(value));
        ModelError::unless(fits, "its leaves' parameters do not fit together")?;
        crate::parameters::check_range("powers", spectrum.data())?;
        Ok(Self::new(basis, spectrum, scales, priors))
    }

    fn parts(&self, cover: Cover) -> Vec<Part> {
        match cover {
            Cover::Flat { contrast } => {
                vec![Part { pixels: self.edges_by_angle[0].pixels(0).collect(), angle: 0, contrast }]
            }
            Cover::Edge { angle, cut, contrasts } => {
                let edges = &self.edges_by_angle[angle];
                let part = |region| {
                    let pixels = edges.pixels(region).take(edges.sizes(cut)[region]).collect();
                    Part { pixels, angle, contrast: contrasts[region] }
                };
                vec![part(0), part(1)]
            }
        }
    }

    /// The covariance of one component, over coefficients.
    fn covariance(&self, cover: Cover) -> Matrix {
        let size = self.basis.side().pow(2);
        let mut covariance = Matrix::zeros(size, size);
        for Part { pixels, contrast, .. } in self.parts(cover) {
            for (&from, row) in pixels.iter().zip(self.textures[contrast].covariance(&pixels).iter_rows()) {
                for (&to, texture) in pixels.iter().zip(row) {
                    covariance[(from, to)] = texture + 0.5 * self.priors.step_variance;
                }
            }
        }
        self.basis.project_covariance(&covariance)
    }

    fn draw_cover(&self, generator: &mut Generator) -> Cover {
        if generator.random::<f32>() >= self.priors.edge_probability {
            return Cover::Flat { contrast: random::choose(&self.priors.flat_weights, generator) };
        }
        let angle = generator.random_range(0..self.edges_by_angle.len());
        let cuts = &self.edges_by_angle[angle].cuts;
        let cut = cuts[generator.random_range(0..cuts.len())];
        Cover::Edge { angle, cut, contrasts: self.draw_contrasts(generator) }
    }

    /// The contrasts of the two leaves that meet at an edge.
    fn draw_contrasts(&self, generator: &mut Generator) -> [usize; 2] {
        [(); 2].map(|()| random::choose(&self.priors.edge_weights, generator))
    }

    /// Edges at every angle, within the middle half of the patch, between typical contrasts.
    fn gallery(&self) -> &Mixture {
        self.gallery.get_or_init(|| {
            Mixture::new(&[1.0; GALLERY], |index| {
                let generator = &mut random::stream(0, index as u64);
                // 5 shares no factor with the number of angles, so neighbours differ and every angle comes up.
                let angle = index * 5 % self.edges_by_angle.len();
                let cuts = &self.edges_by_angle[angle].cuts;
                let cut = cuts[generator.random_range(cuts.len() / 4..cuts.len() - cuts.len() / 4)];
                self.covariance(Cover::Edge { angle, cut, contrasts: self.draw_contrasts(generator) })
            })
        })
    }

    fn clean(&self) -> &Leaves {
        self.clean.get_or_init(|| self.leaves(0.0))
    }
}

impl Prior for DeadLeaves {
    fn log_density(&self, patches: &Matrix, _: Annealing) -> Vec<f64> {
        let posteriors = self.posteriors(self.clean(), &self.basis.to_pixels(patches));
        posteriors.iter().map(|posterior| posterior.log_density).collect()
    }

    /// The Wiener filter of the most probable component, as for the GMM.
    fn denoise(&self, noisy: &Matrix, sigma: f32) -> Matrix {
        let leaves = self.noisy.get(sigma, || self.leaves(sigma));
        let pixels = self.basis.to_pixels(noisy);
        let posteriors = self.posteriors(&leaves, &pixels);
        let residuals = pixels.iter_rows().zip(posteriors).map(|(patch, posterior)| {
            match posterior.responsibilities.first() {
                Some(&(best, _)) => self.weighted_residual(&leaves, patch, best),
                None => vec![0.0; patch.len()],
            }
        });
        let residuals = self.basis.project(&Matrix::stack(pixels.columns(), residuals));
        noisy.zip_map(&residuals, |noisy, residual| noisy - sigma * sigma * residual)
    }

    fn sample(&self, count: usize, generator: &mut Generator) -> Matrix {
        let mut patches = Matrix::zeros(count, self.basis.side().pow(2));
        for patch in patches.iter_rows_mut() {
            for Part { pixels, angle, contrast } in self.parts(self.draw_cover(generator)) {
                let brightness = (0.5 * self.priors.step_variance).sqrt() * random::normal(generator);
                let mut leaf = random::normal_matrix(1, pixels.len(), generator).into_data();
                self.clean()[angle][contrast].factor.colour(&mut leaf);
                pixels.iter().zip(leaf).for_each(|(&pixel, value)| patch[pixel] = brightness + value);
            }
        }
        self.basis.project(&patches)
    }

    /// The leading eigenvectors of some edge components.
    fn filters(&self, count: usize) -> Matrix {
        let covariances = (0..GALLERY.min(count.div_ceil(FILTERS_PER_COMPONENT)))
            .map(|index| self.gallery().covariance(index));
        leading_eigenvectors(covariances, self.basis.dimension(), count)
    }

    fn components(&self) -> Option<&Mixture> {
        Some(self.gallery())
    }

    fn store(&self, file: &mut ModelFile) {
        file.insert_matrix("spectrum", &self.spectrum, Precision::Single);
        file.insert_vector("scales", &self.scales);
        file.set("edge_probability", self.priors.edge_probability);
        file.set("step_variance", self.priors.step_variance);
        file.insert_vector("flat_weights", &self.priors.flat_weights);
        file.insert_vector("edge_weights", &self.priors.edge_weights);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::priors::WienerFilter;

    #[test]
    fn it_equals_the_mixture_of_all_its_components() {
        for side in [3, 4] {
            let spectrum = Matrix::from_fn(2 * side, 2 * side, |y, x| 4.0 / (1 + y + 2 * x) as f32);
            let (flat_weights, edge_weights) = (vec![0.2, 0.8], vec![0.6, 0.4]);
            let priors = Priors { edge_probability: 0.7, step_variance: 0.05, flat_weights, edge_weights };
            let model = DeadLeaves::new(&Basis::new(side), spectrum, vec![1e-3, 2e-2], priors);

            let mut covers =
                vec![(Cover::Flat { contrast: 0 }, 0.3 * 0.2), (Cover::Flat { contrast: 1 }, 0.3 * 0.8)];
            for (angle, edges) in model.edges_by_angle.iter().enumerate() {
                for (contrasts, weight) in [([0, 0], 0.36), ([0, 1], 0.24), ([1, 0], 0.24), ([1, 1], 0.16)] {
                    let weight = 0.7 * weight / (16 * edges.cuts.len()) as f32;
                    covers.extend(
                        edges.cuts.iter().map(|&cut| (Cover::Edge { angle, cut, contrasts }, weight)),
                    );
                }
            }
            let weights: Vec<_> = covers.iter().map(|&(_, weight)| weight).collect();
            let mixture = Mixture::new(&weights, |k| model.covariance(covers[k].0));

            let patches = mixture.sample(40, &mut random::seeded(1));
            let (fast, plain) =
                (model.log_density(&patches, Annealing::default()), mixture.log_density(&patches));
            assert!(fast.iter().zip(plain).all(|(fast, plain)| (fast - plain).abs() < 2e-3));
            let plain = WienerFilter::white(&mixture, 0.05).denoise(&patches);
            assert!(model.denoise(&patches, 0.05).minus(&plain).to_f64().amax() < 1e-4);
        }
    }
}
