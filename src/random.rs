//! Seeded randomness: one seed gives the same draws on every platform.

use rand::{RngExt, SeedableRng};
use rand_distr::{Exp1, StandardNormal};

use crate::linalg::{Eigen, Matrix};

/// The generator of every random draw. `StdRng` is avoided because its algorithm may change, which would change what
/// shared seeds give.
pub type Generator = rand_chacha::ChaCha8Rng;

/// The generator for a seed.
pub fn seeded(seed: u64) -> Generator {
    Generator::seed_from_u64(seed)
}

/// One of many independent generators under a seed: one for each step, chunk or chain.
pub fn stream(seed: u64, index: u64) -> Generator {
    let mut generator = seeded(seed);
    generator.set_stream(index);
    generator
}

/// A seed from the system, small enough for JavaScript and for a link.
pub fn fresh_seed() -> u64 {
    getrandom::u32().expect("the system has a source of randomness").into()
}

/// A draw from the standard normal distribution.
#[inline]
pub fn normal(generator: &mut Generator) -> f32 {
    generator.sample(StandardNormal)
}

/// A matrix of independent standard normal draws.
pub fn normal_matrix(rows: usize, columns: usize, generator: &mut Generator) -> Matrix {
    Matrix::from_fn(rows, columns, |_, _| normal(generator))
}

/// A random orthogonal matrix.
pub(crate) fn rotation(size: usize, generator: &mut Generator) -> Matrix {
    let root = normal_matrix(size, size, generator);
    Eigen::new(&root.times(root.transposed())).vectors
}

/// A draw from the Laplace distribution of unit variance.
pub fn laplace(generator: &mut Generator) -> f32 {
    let magnitude = generator.sample::<f32, _>(Exp1) * std::f32::consts::FRAC_1_SQRT_2;
    if generator.random() { magnitude } else { -magnitude }
}

/// An index drawn in proportion to `weights`.
pub fn choose(weights: &[f32], generator: &mut Generator) -> usize {
    let mut remainder = generator.random::<f32>() * weights.iter().sum::<f32>();
    let chosen = weights.iter().position(|weight| {
        remainder -= weight;
        remainder < 0.0
    });
    chosen.unwrap_or(weights.len() - 1)
}
