//! How much of a component its variances alone explain.
//!
//! In Karklin and Lewicki's model, a hidden unit only makes filters vary more or less. A component built in that way
//! gives the pixels the covariance `Σ_i C_k[i, i] a_i a_iᵀ`, with one term of rank 1 for each filter `a_i`. The learned
//! component gives them `A C_k Aᵀ`, which also has the covariances between cells.

use serde::Serialize;

use super::{correlations_of, pairs};
use crate::csm::{CsmError, Model};

/// One pair of pixels in this many is reported. It is prime, so that it does not keep step with the rows.
const STRIDE: usize = 211;

/// Correlations between pixels under one component: as learned, and as rebuilt from its variances.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Rebuilt {
    /// The learned correlations, for an evenly spaced sample of the pairs of pixels.
    pub learned: Vec<f32>,
    /// The rebuilt correlations of the same pairs.
    pub rebuilt: Vec<f32>,
    /// Over all pairs: 1 less the squared error of the rebuilt correlations over the sum of squares of the learned.
    pub explained: f32,
}

impl Rebuilt {
    /// Compares the two for one component of the model, counted from 0.
    pub fn measure(model: &Model, component: usize) -> Result<Self, CsmError> {
        let covariance = model.packed_component(component)?;
        let filters = &model.filters.pixels;
        let columns = filters.transposed().to_matrix();
        let learned = correlations_of(&columns.times(&covariance.to_matrix()).times(filters));
        let rebuilt = correlations_of(&columns.scale_columns(&covariance.diagonal()).times(filters));

        let all = || pairs(filters.columns());
        let error: f32 = all().map(|pair| (learned[pair] - rebuilt[pair]).powi(2)).sum();
        let total: f32 = all().map(|pair| learned[pair].powi(2)).sum();
        let (learned, rebuilt) = all().step_by(STRIDE).map(|pair| (learned[pair], rebuilt[pair])).unzip();
        Ok(Self { learned, rebuilt, explained: 1.0 - error / total })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::csm::{Component, Filters};
    use crate::linalg::{Matrix, Symmetric};

    #[test]
    fn variances_miss_just_the_covariance_between_cells() {
        // The pixels are the cells' sum and difference, whose correlation is (a - b) / √((a + b)² - 4c²).
        let filters = Arc::new(Filters::new(Matrix::new(2, 2, vec![1.0, 1.0, 1.0, -1.0]), 1.0));
        let component = |c| Component::new(Symmetric::new(&Matrix::new(2, 2, vec![4.0, c, c, 1.0])));
        let model = Model::new(filters, vec![component(0.0), component(1.5)]);
        assert!((Rebuilt::measure(&model, 0).unwrap().explained - 1.0).abs() < 1e-6);
        let Rebuilt { learned, rebuilt, explained } = Rebuilt::measure(&model, 1).unwrap();
        assert!((learned[0] - 0.75).abs() < 1e-6 && (rebuilt[0] - 0.6).abs() < 1e-6);
        assert!((explained - 0.96).abs() < 1e-5);
    }
}
