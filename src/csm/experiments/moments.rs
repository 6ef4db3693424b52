//! The mean and covariance of the cells' responses to one stimulus, gathered sweep by sweep.

use crate::csm::{Chain, CsmError, Method, Model};
use crate::linalg::{Matrix, add_scaled};

pub(super) struct Moments {
    pub chain: Chain,
    /// `E[v | g, z]` after each sweep.
    means: Vec<Vec<f32>>,
    /// The sum of `Cov[v | g, z]`.
    covariances: Matrix,
}

impl Moments {
    pub fn new(model: &Model, stimulus: &[f32], seed: u64) -> Result<Self, CsmError> {
        let chain = Chain::new(model, stimulus, Method::Hmc, seed)?;
        let count = model.cell_count();
        Ok(Self { chain, means: Vec::new(), covariances: Matrix::zeros(count, count) })
    }

    pub fn sweep(&mut self) {
        self.chain.sweep();
        let point = self.chain.point();
        self.means.push(point.cell_mean());
        add_scaled(self.covariances.data_mut(), 1.0, point.cell_covariance().data());
    }

    /// The mean of the covariance given `g` and `z`.
    pub fn conditional_covariance(&self) -> Matrix {
        self.covariances.map(|sum| sum / self.means.len() as f32)
    }

    /// The total covariance: the conditional one, plus the covariance of the conditional means.
    pub fn covariance(&self) -> Matrix {
        let mean = super::average(&self.means);
        let sweeps = self.means.len();
        let centred = Matrix::from_fn(sweeps, mean.len(), |sweep, cell| self.means[sweep][cell] - mean[cell]);
        let scatter = centred.transposed().times(&centred);
        self.conditional_covariance()
            .zip_map(&scatter, |held, moved| held + moved / (sweeps.max(2) - 1) as f32)
    }
}
