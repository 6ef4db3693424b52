//! What a stimulus says about the cells: responses `y ~ N(z R v, N)`, one for each cell.
//!
//! With every pixel in sight, `y` holds the least-squares responses, `R = I` and `N = σ (AᵀA)⁻¹`. With some
//! hidden, `y = Q x` for an orthonormal basis `Q` of the filters' visible parts, `R = Q A` and `N = σ I`.

use std::ops::RangeInclusive;

use super::model::mix_onto;
use super::{CsmError, Model, Thin, contrast};
use crate::linalg::{Cholesky, Matrix, Symmetric, add_scaled, dot};

/// Stronger stimuli would leave `f32` too few digits to accept or reject a proposal.
pub(super) const LARGEST_CONTRAST: f32 = 1e7;
pub(super) const NOISE_VARIANCES: RangeInclusive<f32> = 0.001..=1000.0;
/// A filter adds nothing to the basis if less than this share of its length is both visible and new.
const NEGLIGIBLE: f32 = 1e-3;

/// A stimulus, and how it is seen.
#[derive(Clone, Copy, Debug)]
pub struct Observation<'a> {
    /// Whitened pixels, row by row.
    pub stimulus: &'a [f32],
    /// One for each pixel. Where it is not 0 the pixel's value is ignored, as behind an occluder.
    pub hidden: Option<&'a [u8]>,
    /// The variance of the noise on each pixel, if it is not the model's own `σ`.
    pub noise: Option<f32>,
}

impl<'a> Observation<'a> {
    /// An observation of every pixel, with the model's own noise.
    pub fn of(stimulus: &'a [f32]) -> Self {
        Self { stimulus, hidden: None, noise: None }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Evidence {
    pub model: Model,
    /// `y`.
    pub responses: Vec<f32>,
    /// `N`, and its Cholesky factor.
    pub noise: Symmetric,
    pub noise_factor: Cholesky,
    occlusion: Option<Occlusion>,
}

/// The model as it appears through the visible pixels.
#[derive(Clone, Debug)]
struct Occlusion {
    hidden: Vec<u8>,
    /// `R`.
    gain: Matrix,
    /// Each `R C_k Rᵀ`.
    broad: Vec<Symmetric>,
    thin: Option<Thin>,
}

impl Evidence {
    pub fn new(model: &Model, observation: Observation) -> Result<Self, CsmError> {
        let filters = &model.filters;
        let stimulus = visible_part(observation, filters.pixels.columns())?;
        let variance = observation.noise.unwrap_or(filters.noise_variance);
        if observation.noise.is_some() && !NOISE_VARIANCES.contains(&variance) {
            return Err(CsmError::Noise(variance));
        }
        let (responses, noise, occlusion) = match observation.hidden {
            Some(hidden) if hidden.iter().any(|&pixel| pixel != 0) => {
                let basis = visible_basis(&filters.pixels, hidden);
                let noise =
                    Symmetric::new(&Matrix::zeros(basis.rows(), basis.rows()).plus_diagonal(variance));
                let occlusion = Occlusion::new(model, hidden, basis.times(filters.pixels.transposed()));
                (basis.times_vector(&stimulus), noise, Some(occlusion))
            }
            _ => {
                let mut noise = Symmetric::zeros(filters.count());
                noise.add_scaled(variance / filters.noise_variance, &filters.noise);
                (filters.responses(&stimulus), noise, None)
            }
        };
        let is_usual = occlusion.is_none() && variance == filters.noise_variance;
        let noise_factor = if is_usual { filters.noise_factor.clone() } else { noise.cholesky() };
        Ok(Self { model: model.clone(), responses, noise, noise_factor, occlusion })
    }

    pub fn hidden(&self) -> Option<&[u8]> {
        self.occlusion.as_ref().map(|occlusion| &occlusion.hidden[..])
    }

    /// `R`, unless it is the identity.
    pub fn gain(&self) -> Option<&Matrix> {
        self.occlusion.as_ref().map(|occlusion| &occlusion.gain)
    }

    /// `R C_k Rᵀ`, for each broad component.
    pub fn broad(&self) -> Vec<&Symmetric> {
        match &self.occlusion {
            Some(occlusion) => occlusion.broad.iter().collect(),
            None => self.model.components.iter().map(|component| &component.covariance).collect(),
        }
    }

    /// The thin components, with each root `U_k Rᵀ`.
    pub fn thin(&self) -> Option<&Thin> {
        self.occlusion.as_ref().map_or(self.model.thin.as_deref(), |occlusion| occlusion.thin.as_ref())
    }

    /// `S = N + Σ weights_k R C_k Rᵀ`.
    pub fn covariance(&self, weights: &[f32]) -> Symmetric {
        mix_onto(self.noise.clone(), weights, &self.broad(), self.thin())
    }

    /// `R v`.
    pub fn of_cells(&self, v: &[f32]) -> Vec<f32> {
        self.gain().map_or_else(|| v.to_vec(), |gain| gain.times_vector(v))
    }

    /// `Rᵀ vector`.
    pub fn to_cells(&self, vector: &[f32]) -> Vec<f32> {
        let Some(gain) = self.gain() else { return vector.to_vec() };
        let mut cells = vec![0.0; vector.len()];
        gain.iter_rows().zip(vector).for_each(|(row, &value)| add_scaled(&mut cells, value, row));
        cells
    }
}

/// An estimate of the responses' energy without that of the noise, for starting a search. It is kept well above zero.
pub(super) fn signal_energy(responses: &[f32], noise_energy: f32) -> f32 {
    (dot(responses, responses) - noise_energy).max(0.2 * noise_energy)
}

impl Occlusion {
    fn new(model: &Model, hidden: &[u8], gain: Matrix) -> Self {
        let transposed = gain.transposed().to_matrix();
        let through = |covariance: &Symmetric| gain.times(&covariance.to_matrix()).times(&transposed);
        let broad = model.components.iter().map(|one| Symmetric::new(&through(&one.covariance))).collect();
        let thin = model.thin.as_ref().map(|thin| thin.with_roots(thin.roots().times(&transposed)));
        Self { hidden: hidden.to_vec(), gain, broad, thin }
    }
}

/// Checks the stimulus, and returns it with zeros for its hidden pixels.
fn visible_part(observation: Observation, expected: usize) -> Result<Vec<f32>, CsmError> {
    let mut stimulus = observation.stimulus.to_vec();
    if stimulus.len() != expected {
        return Err(CsmError::Length { found: stimulus.len(), expected });
    }
    if let Some(hidden) = observation.hidden {
        if hidden.len() != expected {
            return Err(CsmError::HiddenLength { found: hidden.len(), expected });
        }
        stimulus = only_visible(&stimulus, hidden);
    }
    if !stimulus.iter().all(|pixel| pixel.is_finite()) {
        return Err(CsmError::NotFinite);
    }
    if contrast(&stimulus) > LARGEST_CONTRAST {
        return Err(CsmError::TooStrong(contrast(&stimulus)));
    }
    Ok(stimulus)
}

/// The pixels, with zeros in place of the hidden ones.
pub(super) fn only_visible(pixels: &[f32], hidden: &[u8]) -> Vec<f32> {
    pixels.iter().zip(hidden).map(|(&pixel, &flag)| if flag == 0 { pixel } else { 0.0 }).collect()
}

/// The pixels, with zeros in place of the visible ones.
pub(super) fn only_hidden(pixels: &[f32], hidden: &[u8]) -> Vec<f32> {
    pixels.iter().zip(hidden).map(|(&pixel, &flag)| if flag == 0 { 0.0 } else { pixel }).collect()
}

/// `Q`, by Gram-Schmidt orthogonalisation. A filter that adds nothing leaves a row of zeros, which sees only noise.
fn visible_basis(filters: &Matrix, hidden: &[u8]) -> Matrix {
    let length = |row: &[f32]| dot(row, row).sqrt();
    let mut basis = Matrix::zeros(filters.rows(), filters.columns());
    for (index, filter) in filters.iter_rows().enumerate() {
        let mut rest = only_visible(filter, hidden);
        // If a pass removes most of the filter, much of the rest is rounding error, which a second pass removes.
        for _ in 0..2 {
            let before = length(&rest);
            for earlier in basis.iter_rows().take(index) {
                let overlap = dot(&rest, earlier);
                add_scaled(&mut rest, -overlap, earlier);
            }
            if length(&rest) > 0.5 * before {
                break;
            }
        }
        if length(&rest) > NEGLIGIBLE * length(filter) {
            add_scaled(basis.row_mut(index), length(&rest).recip(), &rest);
        }
    }
    basis
}
