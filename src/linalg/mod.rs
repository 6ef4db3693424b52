//! Dense linear algebra: SIMD kernels in `f32` beside their scalar references.
//!
//! [`Cholesky`] is our own, in `f32`. [`Eigen`] goes through nalgebra, in `f64`.

mod cholesky;
mod eigen;
mod lanes;
mod matrix;
mod product;
mod substitution;
mod symmetric;
mod vector;

pub use cholesky::Cholesky;
pub use eigen::Eigen;
pub use matrix::{Matrix, View};
pub use product::{multiply_add, multiply_add_lower};
pub use substitution::{TILE, Tile};
pub use symmetric::Symmetric;
pub use vector::{add_scaled, ascending_order, descending_order, dot, log_mean_exp};
