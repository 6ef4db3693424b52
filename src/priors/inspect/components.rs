//! A mixture's components in order of weight, and how they explain a patch.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use super::orientation::{Orientation, StructureTensor};
use crate::linalg::{Eigen, Matrix, descending_order, dot};
use crate::patches::Basis;
use crate::priors::noise_cache::NoiseCache;
use crate::priors::{Annealing, Kind, Mixture, Model, WienerFilter};
use crate::random;

/// Why a prior has no components to look at.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotAMixture {
    /// The prior is not a mixture of Gaussians.
    #[error(
        "This model is of kind \"{0}\", which has no components: it is not a mixture of Gaussians. \
         Choose one that is, such as a GMM."
    )]
    OtherKind(Kind),
    /// The prior has too many components.
    #[error(
        "The dead leaves model is a mixture of too many Gaussians to list. Use its gallery of edges, or a GMM."
    )]
    DeadLeaves,
}

/// What a gallery shows of one component.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// Its weight in the mixture.
    pub weight: f32,
    /// The root mean square of a pixel.
    pub deviation: f32,
    /// The direction of its edges and stripes.
    pub orientation: Orientation,
    /// Whether it is busy on one side and quiet on the other.
    pub is_edge: bool,
    /// The first eigenvector, as pixels.
    pub pattern: Vec<f32>,
}

/// The principal axes of a Gaussian, strongest first.
#[derive(Clone, Debug, PartialEq)]
pub struct Axes {
    /// The variance along every axis.
    pub variances: Vec<f32>,
    /// The leading axes, as pixels.
    pub eigenvectors: Matrix,
}

impl Axes {
    pub(super) fn new(covariance: &Matrix, basis: &Basis, count: usize) -> Self {
        let Eigen { values, vectors } = Eigen::new(covariance);
        Self {
            variances: values.iter().map(|variance| variance.max(0.0)).collect(),
            eigenvectors: basis.to_pixels(&vectors.select(0..count.min(values.len()))),
        }
    }

    /// The root mean square of a pixel.
    pub fn deviation(&self) -> f32 {
        (self.variances.iter().sum::<f32>() / self.eigenvectors.columns() as f32).sqrt()
    }
}

/// How the approximate MAP filter treats one noisy patch.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// `p(k | y)` for every rank.
    pub responsibilities: Vec<f32>,
    /// The rank of the most responsible component.
    pub component: usize,
    /// `λ / (λ + σ²)` along each of its eigenvectors.
    pub gains: Vec<f32>,
    /// The filter's result, as pixels.
    pub denoised: Vec<f32>,
}

/// The Gaussians of a mixture prior, numbered by their rank in weight, from 0. Every `sigma` is on the 0-255 scale.
pub struct Components {
    model: Rc<Model>,
    /// The mixture's own index of the component at each rank.
    indices: Vec<usize>,
    /// The rank of each of the mixture's components.
    ranks: Vec<usize>,
    axes: Vec<OnceCell<Axes>>,
    filter: NoiseCache<WienerFilter>,
}

impl Components {
    /// Sorts the components of a model, if it is a mixture of Gaussians.
    pub fn new(model: Rc<Model>) -> Result<Self, NotAMixture> {
        if model.kind() == Kind::DeadLeaves {
            return Err(NotAMixture::DeadLeaves);
        }
        let weights = model.prior().components().ok_or(NotAMixture::OtherKind(model.kind()))?.weights();
        let indices = descending_order(weights);
        let mut ranks = indices.clone();
        ranks.sort_by_key(|&rank| indices[rank]);
        let axes = vec![OnceCell::new(); ranks.len()];
        Ok(Self { model, indices, ranks, axes, filter: NoiseCache::new() })
    }

    /// The model that the components belong to.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The number of components.
    pub fn count(&self) -> usize {
        self.ranks.len()
    }

    /// The weight of one component.
    pub fn weight(&self, rank: usize) -> f32 {
        self.mixture().weights()[self.indices[rank]]
    }

    fn mixture(&self) -> &Mixture {
        self.model.prior().components().expect("checked on construction")
    }

    fn filter(&self, sigma: f32) -> Arc<WienerFilter> {
        self.filter.get(sigma, || WienerFilter::white(self.mixture(), sigma / 255.0))
    }

    /// A summary of every component, heaviest first.
    pub fn summaries(&self) -> Vec<Summary> {
        let mixture = self.mixture();
        let basis = self.model.basis();
        let tensor = StructureTensor::new(basis);
        let summary = |&index: &usize| {
            let covariance = mixture.covariance(index);
            Summary {
                weight: mixture.weights()[index],
                deviation: covariance.trace().sqrt() / basis.side() as f32,
                orientation: tensor.orientation(&covariance),
                is_edge: tensor.is_edge(&covariance),
                pattern: basis.to_pixels(&first_eigenvector(&covariance)).into_data(),
            }
        };
        self.indices.iter().map(summary).collect()
    }

    /// The principal axes of one component, which are computed on first use.
    pub fn axes(&self, rank: usize) -> &Axes {
        let covariance = || self.mixture().covariance(self.indices[rank]);
        self.axes[rank].get_or_init(|| Axes::new(&covariance(), self.model.basis(), usize::MAX))
    }

    /// Patches of pixels drawn from one component.
    pub fn sample(&self, rank: usize, count: usize, seed: u64) -> Matrix {
        let samples = self.mixture().sample_component(self.indices[rank], count, &mut random::seeded(seed));
        self.model.basis().to_pixels(&samples)
    }

    /// `p(k | y)`, with a row for each noisy patch and a column for each rank.
    pub fn responsibilities(&self, noisy: &Matrix, sigma: f32) -> Matrix {
        let posteriors = self.filter(sigma).noisy().posteriors(&self.model.basis().project(noisy));
        let mut shares = Matrix::zeros(noisy.rows(), self.count());
        for (row, posterior) in shares.iter_rows_mut().zip(posteriors) {
            posterior.responsibilities.iter().for_each(|&(index, share)| row[self.ranks[index]] = share);
        }
        shares
    }

    /// The gradient of the log density of noisy patches with respect to their pixels, in nats.
    pub fn score(&self, noisy: &Matrix, sigma: f32) -> Matrix {
        let basis = self.model.basis();
        basis.to_pixels(&self.filter(sigma).score(&basis.project(noisy)))
    }

    /// The estimate of each noisy patch that has the least expected squared error.
    pub fn posterior_mean(&self, noisy: &Matrix, sigma: f32) -> Matrix {
        self.keeping_means(noisy, |coefficients| self.filter(sigma).posterior_mean(coefficients))
    }

    /// One exact draw from the posterior of each noisy patch.
    pub fn sample_posterior(&self, noisy: &Matrix, sigma: f32, seed: u64) -> Matrix {
        // A stream of its own, so that it is independent of noise or samples that were drawn with the same seed.
        let generator = &mut random::stream(seed, 1);
        self.keeping_means(noisy, |coefficients| {
            let noise = random::normal_matrix(coefficients.rows(), coefficients.columns(), generator);
            let noise = noise.map(|draw| draw * sigma / 255.0);
            self.filter(sigma).sample_posterior(self.mixture(), coefficients, &noise, generator)
        })
    }

    /// The patches with their coefficients replaced by an estimate.
    fn keeping_means(&self, noisy: &Matrix, estimate: impl FnOnce(&Matrix) -> Matrix) -> Matrix {
        let basis = self.model.basis();
        let coefficients = basis.project(noisy);
        noisy.minus(&basis.to_pixels(&coefficients.minus(&estimate(&coefficients))))
    }

    /// The rank of the most responsible component for each noisy patch.
    pub fn classify(&self, noisy: &Matrix, sigma: f32) -> Vec<usize> {
        let posteriors = self.filter(sigma).noisy().posteriors(&self.model.basis().project(noisy));
        posteriors.iter().map(|posterior| self.ranks[posterior.most_probable()]).collect()
    }

    /// Follows the approximate MAP filter through `noisy`, which holds one patch.
    pub fn explain(&self, noisy: &Matrix, sigma: f32) -> Explanation {
        let component = self.classify(noisy, sigma)[0];
        let gain = |variance: &f32| variance / (variance + (sigma / 255.0).powi(2)).max(f32::MIN_POSITIVE);
        Explanation {
            responsibilities: self.responsibilities(noisy, sigma).into_data(),
            component,
            gains: self.axes(component).variances.iter().map(gain).collect(),
            denoised: self.keeping_means(noisy, |patch| self.filter(sigma).denoise(patch)).into_data(),
        }
    }

    /// The bits for each pixel that an ideal code would spend on each patch, at 255 steps from black to white.
    pub fn surprise(&self, patches: &Matrix) -> Vec<f32> {
        let likelihoods = self.model.log_likelihood(patches, Annealing::default());
        likelihoods.into_iter().map(|bits| (255_f64.log2() - bits) as f32).collect()
    }
}

/// Power iteration from the first eigenvector of the lowest frequencies, which is nearly the answer.
/// Full decompositions of 200 components would take seconds at 16x16.
fn first_eigenvector(covariance: &Matrix) -> Matrix {
    const LOW_FREQUENCIES: usize = 28;
    const ITERATIONS: usize = 16;
    let low = covariance.rows().min(LOW_FREQUENCIES);
    let start = Eigen::new(&covariance.view().block(0..low, 0..low).to_matrix()).vectors;
    let mut vector = start.row(0).to_vec();
    vector.resize(covariance.rows(), 0.0);
    for _ in 0..ITERATIONS {
        let next = covariance.times_vector(&vector);
        let length = dot(&next, &next).sqrt();
        vector = next.iter().map(|entry| entry / length).collect();
    }
    Matrix::new(1, vector.len(), vector)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two diagonal components over 2x2 patches, the lighter one first.
    fn components(variances: [[f32; 3]; 2]) -> Components {
        let covariance = |k: usize| Matrix::from_fn(3, 3, |i, j| f32::from(i == j) * variances[k][i]);
        let model = Model::from_mixture(Basis::new(2), Mixture::new(&[0.25, 0.75], covariance));
        Components::new(Rc::new(model)).unwrap()
    }

    fn assert_close(values: &[f32], expected: &[f32]) {
        let is_close = values.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4);
        assert!(is_close, "{values:?} is not {expected:?}");
    }

    #[test]
    fn summaries_come_heaviest_first() {
        let components = components([[0.01, 0.14, 0.01], [0.02, 0.01, 0.01]]);
        let summaries = components.summaries();
        assert_close(&[summaries[0].weight], &[0.75]);
        assert_close(&[summaries[0].deviation, summaries[1].deviation], &[0.1, 0.2]);
        assert_close(&summaries[1].pattern, &[0.5, 0.5, -0.5, -0.5]);
        assert_close(&summaries[1].pattern, components.axes(1).eigenvectors.row(0));
        assert_close(&[components.axes(1).deviation()], &[0.2]);
    }

    #[test]
    fn a_patch_is_explained_as_by_hand() {
        // With a noise variance of 0.04, the noisy variances are (0.2, 0.08, 0.05) and 0.05 throughout.
        let components = components([[0.16, 0.04, 0.01], [0.01; 3]]);
        let patch = Matrix::new(1, 4, vec![0.8, 0.2, 0.8, 0.2]);
        let explanation = components.explain(&patch, 51.0);
        let odds = 1.0 / 3.0 / (4.0_f32 * 1.6).sqrt() * (0.18_f32 * (20.0 - 5.0)).exp();
        assert_close(&explanation.responsibilities, &[1.0 / (1.0 + odds), odds / (1.0 + odds)]);
        assert_eq!((explanation.component, components.classify(&patch, 51.0)), (1, vec![1]));
        assert_close(&explanation.gains, &[0.8, 0.5, 0.2]);
        assert_close(&explanation.denoised, &[0.74, 0.26, 0.74, 0.26]);
    }

    #[test]
    fn a_flat_patch_costs_what_one_step_of_the_peak_density_does() {
        let surprise = components([[0.01; 3]; 2]).surprise(&Matrix::zeros(1, 4));
        assert_close(&surprise, &[(25.5 * std::f32::consts::TAU.sqrt()).log2()]);
    }
}
