//! Independent principal components, with Gaussian or Laplace marginals (sections 1.2 and 1.3).

use super::gmm::Gmm;
use super::{Annealing, Mixture, Prior, Source, laplace, stored};
use crate::linalg::Matrix;
use crate::model_file::{ModelError, ModelFile};
use crate::patches::Whitening;
use crate::random::Generator;

/// With Gaussian marginals the model is a mixture of one: the Gaussian with the patches' covariance.
pub fn train_gaussian(source: &mut Source) -> Gmm {
    let axes = source.whitening().axes;
    Gmm::new(Mixture::new(&[1.0], |_| axes.map(|variance| variance)))
}

pub struct PcaLaplace {
    whitening: Whitening,
}

impl PcaLaplace {
    pub fn train(source: &mut Source) -> Self {
        Self { whitening: source.whitening() }
    }

    pub fn load(file: &ModelFile, dimension: usize) -> Result<Self, ModelError> {
        Ok(Self { whitening: stored::whitening(file, dimension)? })
    }
}

impl Prior for PcaLaplace {
    fn log_density(&self, patches: &Matrix, _: Annealing) -> Vec<f64> {
        let jacobian = self.whitening.log_determinant();
        self.whitening.whiten(patches).iter_rows().map(|z| laplace::log_density(z) + jacobian).collect()
    }

    /// The paper gives this model the Gaussian's Wiener filter, so the two denoise alike.
    fn denoise(&self, noisy: &Matrix, sigma: f32) -> Matrix {
        noisy.times(&self.whitening.axes.map(|variance| variance / (variance + sigma * sigma)))
    }

    fn sample(&self, count: usize, generator: &mut Generator) -> Matrix {
        self.whitening.colour(&laplace::sample(count, self.whitening.axes.values.len(), generator))
    }

    fn filters(&self, count: usize) -> Matrix {
        let axes = &self.whitening.axes.vectors;
        axes.select(0..count.min(axes.rows()))
    }

    fn store(&self, file: &mut ModelFile) {
        stored::store_whitening(file, &self.whitening);
    }
}
