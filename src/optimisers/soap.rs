//! SOAP (Vyas et al. 2024): Adam along the principal axes of a tensor's gradients.
//!
//! Where the inputs of a layer are strongly correlated, it learns in fewer steps than Adam. Each dimension of
//! the tensor has its own axes, so those of a convolution's window are found apart from those of its channels.

use crate::linalg::{Eigen, Matrix, View};

const MEAN_MEMORY: f32 = 0.95;
const SQUARE_MEMORY: f32 = 0.99;

/// Finding the axes costs many steps, and they move ever more slowly. These bound the steps in between.
const SHORTEST_REFRESH: usize = 8;
const LONGEST_REFRESH: usize = 128;

pub struct Soap {
    mean: Matrix,
    /// The running mean square of the gradient, along the axes.
    squares: Matrix,
    /// For each dimension, the running scatter matrix of the gradient, and its eigenvectors as rows.
    scatters: Vec<Matrix>,
    axes: Vec<Matrix>,
}

impl Soap {
    /// For a row-major tensor of this shape, held as a matrix with the last dimension for its columns.
    pub fn new(shape: &[usize]) -> Self {
        let (&columns, others) = shape.split_last().expect("a tensor has a dimension");
        let zeros = Matrix::zeros(others.iter().product(), columns);
        Self {
            mean: zeros.clone(),
            squares: zeros,
            scatters: shape.iter().map(|&size| Matrix::zeros(size, size)).collect(),
            axes: shape.iter().map(|&size| Matrix::identity(size)).collect(),
        }
    }

    /// All that the optimiser remembers, for a checkpoint.
    pub fn state(&mut self) -> impl Iterator<Item = &mut Matrix> {
        [&mut self.mean, &mut self.squares].into_iter().chain(&mut self.scatters).chain(&mut self.axes)
    }

    /// The direction uphill at this `step`, which is 1 or so at most along each axis.
    pub fn direction(&mut self, gradient: &Matrix, step: usize) -> Matrix {
        let remember = |memory: f32| move |old: f32, new: f32| memory * old + (1.0 - memory) * new;
        let interval = (step / 8).next_power_of_two().clamp(SHORTEST_REFRESH, LONGEST_REFRESH);
        // Rotating the other dimensions leaves a dimension's scatter as it is, so it can be found on the way.
        let rotated = for_each_dimension(gradient, self.axes.len(), |dimension, values| {
            let scatter = &mut self.scatters[dimension];
            let axes = &mut self.axes[dimension];
            let unfolded = unfold(values, axes.rows());
            *scatter = scatter.zip_map(&unfolded.times(unfolded.transposed()), remember(SQUARE_MEMORY));
            if step.is_multiple_of(interval) {
                *axes = Eigen::new(scatter).vectors;
            }
            unfolded.transposed().times(axes.transposed())
        });
        self.squares =
            self.squares.zip_map(&rotated, |old, slope| remember(SQUARE_MEMORY)(old, slope * slope));
        self.mean = self.mean.zip_map(gradient, remember(MEAN_MEMORY));

        let axes = &self.axes;
        let mean = for_each_dimension(&self.mean, axes.len(), |dimension, values| {
            unfold(values, axes[dimension].rows()).transposed().times(axes[dimension].transposed())
        });
        let direction =
            mean.zip_map(&self.squares, |mean, square| (mean / (square.sqrt() + 1e-12)).clamp(-1.0, 1.0));
        for_each_dimension(&direction, axes.len(), |dimension, values| {
            unfold(values, axes[dimension].rows()).transposed().times(&axes[dimension])
        })
    }
}

/// A tensor as a matrix with a row for each index of its first dimension.
fn unfold(values: &[f32], rows: usize) -> View<'_> {
    View::new(values, rows, values.len() / rows)
}

/// `change` transforms a tensor's first dimension and moves it to the end, so all come round in turn.
fn for_each_dimension(
    tensor: &Matrix,
    dimensions: usize,
    mut change: impl FnMut(usize, &[f32]) -> Matrix,
) -> Matrix {
    let first = change(0, tensor.data());
    (1..dimensions).fold(first, |tensor, dimension| change(dimension, tensor.data()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linalg::{add_scaled, dot};
    use crate::random::{normal_matrix, seeded};

    #[test]
    fn it_finds_the_bottom_of_a_narrow_valley() {
        let generator = &mut seeded(1);
        let mixing = normal_matrix(6, 6, generator);
        let target = normal_matrix(6, 4, generator);
        let curvature = mixing.transposed().times(&mixing).plus_diagonal(0.01);
        let (mut soap, mut weights) = (Soap::new(&[2, 3, 4]), Matrix::zeros(6, 4));
        for step in 0..1000 {
            let direction = soap.direction(&curvature.times(&weights.minus(&target)), step);
            add_scaled(weights.data_mut(), -0.1 * (1.0 - step as f32 / 1000.0), direction.data());
        }
        let errors = weights.minus(&target);
        let share = dot(errors.data(), errors.data()) / dot(target.data(), target.data());
        assert!(share < 0.01, "{share}");
    }
}
