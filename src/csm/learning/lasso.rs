//! Sparse codes for fixed atoms, by accelerated soft thresholding (Beck and Teboulle 2009).
//!
//! They minimise `½ |x - A b|² + λ Σ |b_k|`, where each `b_k` is a group of neighbouring codes, or a single one.

use crate::linalg::Matrix;

/// The patches in one parallel job.
pub(super) const CHUNK: usize = 256;
/// The steps of power iteration that find the largest eigenvalue of `AᵀA`, whose reciprocal is the step size.
const POWER_ITERATIONS: usize = 20;

pub(super) struct Lasso {
    /// The step size `η`.
    step: f32,
    /// `η A`.
    drive: Matrix,
    /// `I - η AᵀA`.
    recurrence: Matrix,
    /// The number of codes in a group.
    group: usize,
    /// `λ`.
    penalty: f32,
    steps: usize,
}

impl Lasso {
    /// Each row of `atoms` is one atom.
    pub fn new(atoms: &Matrix, group: usize, penalty: f32, steps: usize) -> Self {
        let gram = atoms.times(atoms.transposed());
        let mut axis = Matrix::from_fn(1, gram.rows(), |_, column| 1.0 + column as f32);
        for _ in 0..POWER_ITERATIONS {
            axis = axis.with_unit_rows().times(&gram);
        }
        let step = axis.sum_of_squares().sqrt().recip();
        let drive = atoms.transposed().to_matrix().map(|entry| step * entry);
        let recurrence = gram.map(|entry| -step * entry).plus_diagonal(1.0);
        Self { step, drive, recurrence, group, penalty, steps }
    }

    pub fn solve(&self, patches: &Matrix) -> Matrix {
        let drive = patches.times(&self.drive);
        let mut codes = self.shrink(drive.clone());
        let mut ahead = codes.clone();
        for step in 1..self.steps {
            let next = self.shrink(ahead.times(&self.recurrence).plus(&drive));
            let momentum = step as f32 / (step as f32 + 3.0);
            ahead = next.zip_map(&codes, |next, last| next + momentum * (next - last));
            codes = next;
        }
        codes
    }

    /// `λ Σ |b_k|`, over all patches.
    pub fn penalty(&self, codes: &Matrix) -> f32 {
        self.penalty * codes.data().chunks(self.group).map(length).sum::<f32>()
    }

    fn shrink(&self, mut codes: Matrix) -> Matrix {
        let threshold = self.step * self.penalty;
        if self.group == 1 {
            return codes.map(|code| code - code.clamp(-threshold, threshold));
        }
        for group in codes.data_mut().chunks_exact_mut(self.group) {
            let gain = (1.0 - threshold / length(group)).max(0.0);
            group.iter_mut().for_each(|code| *code *= gain);
        }
        codes
    }
}

/// Scales each patch to unit variance, so that all have the same weight. Contrast is for `z` to explain.
pub(super) fn at_unit_variance(patches: Matrix) -> Matrix {
    let gain = (patches.columns() as f32).sqrt();
    patches.with_unit_rows().map(|value| value * gain)
}

fn length(group: &[f32]) -> f32 {
    group.iter().map(|code| code * code).sum::<f32>().sqrt()
}
