//! A row-major matrix, and a borrowed view of one that transposes for free.

use std::ops::{Index, IndexMut, Range};
use std::slice::{ChunksExact, ChunksExactMut};

use nalgebra::DMatrix;

use super::{dot, multiply_add};

/// A row-major `f32` matrix. A set of patches is a matrix with one patch in each row.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    data: Vec<f32>,
}

impl Matrix {
    /// Wraps row-major values. Panics unless there are `rows * columns` of them.
    pub fn new(rows: usize, columns: usize, data: Vec<f32>) -> Self {
        assert_eq!(data.len(), rows * columns);
        Self { rows, columns, data }
    }

    /// A matrix of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self::new(rows, columns, vec![0.0; rows * columns])
    }

    /// The identity matrix.
    pub fn identity(size: usize) -> Self {
        Self::from_fn(size, size, |row, column| f32::from(row == column))
    }

    /// The matrix of `entry(row, column)`, which is called row by row.
    pub fn from_fn(rows: usize, columns: usize, mut entry: impl FnMut(usize, usize) -> f32) -> Self {
        let mut data = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            data.extend((0..columns).map(|column| entry(row, column)));
        }
        Self::new(rows, columns, data)
    }

    /// Rounds one of nalgebra's matrices to single precision.
    pub fn from_f64(matrix: &DMatrix<f64>) -> Self {
        Self::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[(row, column)] as f32)
    }

    /// A copy in double precision, as one of nalgebra's matrices.
    pub fn to_f64(&self) -> DMatrix<f64> {
        DMatrix::from_fn(self.rows, self.columns, |row, column| f64::from(self[(row, column)]))
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The entries, row by row.
    pub fn data(&self) -> &[f32] {
        &self.data
    }

    /// The entries, row by row, to change in place.
    pub fn data_mut(&mut self) -> &mut [f32] {
        &mut self.data
    }

    /// The entries, row by row, without a copy.
    pub fn into_data(self) -> Vec<f32> {
        self.data
    }

    /// One row.
    pub fn row(&self, row: usize) -> &[f32] {
        &self.data[row * self.columns..][..self.columns]
    }

    /// One row, to change in place.
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.data[row * self.columns..][..self.columns]
    }

    /// The rows, from the top.
    pub fn iter_rows(&self) -> ChunksExact<'_, f32> {
        self.data.chunks_exact(self.columns)
    }

    /// The rows, from the top, to change in place.
    pub fn iter_rows_mut(&mut self) -> ChunksExactMut<'_, f32> {
        self.data.chunks_exact_mut(self.columns)
    }

    /// The same shape, with `function` applied to every entry.
    pub fn map(&self, function: impl Fn(f32) -> f32) -> Matrix {
        Self::new(self.rows, self.columns, self.data.iter().map(|&entry| function(entry)).collect())
    }

    /// `function` of the matching entries of two matrices of one shape.
    pub fn zip_map(&self, other: &Matrix, function: impl Fn(f32, f32) -> f32) -> Matrix {
        assert_eq!((self.rows, self.columns), (other.rows, other.columns));
        let data = self.data.iter().zip(&other.data).map(|(&left, &right)| function(left, right));
        Self::new(self.rows, self.columns, data.collect())
    }

    /// The sum of two matrices of one shape.
    pub fn plus(&self, other: &Matrix) -> Matrix {
        self.zip_map(other, |left, right| left + right)
    }

    /// The difference of two matrices of one shape.
    pub fn minus(&self, other: &Matrix) -> Matrix {
        self.zip_map(other, |left, right| left - right)
    }

    /// Multiplies each column by its gain.
    pub fn scale_columns(mut self, gains: &[f32]) -> Matrix {
        assert_eq!(gains.len(), self.columns);
        for row in self.iter_rows_mut() {
            row.iter_mut().zip(gains).for_each(|(entry, gain)| *entry *= gain);
        }
        self
    }

    /// A copy of the given rows, in the given order.
    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Matrix {
        Self::stack(self.columns, rows.into_iter().map(|row| self.row(row)))
    }

    /// Runs of whole rows, one under another.
    pub fn stack(columns: usize, parts: impl IntoIterator<Item = impl AsRef<[f32]>>) -> Matrix {
        let mut data = Vec::new();
        parts.into_iter().for_each(|part| data.extend_from_slice(part.as_ref()));
        Self::new(data.len() / columns, columns, data)
    }
}

/// The operations that only the library itself needs.
impl Matrix {
    /// Borrows the matrix as a factor of a product.
    pub(crate) fn view(&self) -> View<'_> {
        View::new(&self.data, self.rows, self.columns)
    }

    /// The transpose, without a copy.
    pub(crate) fn transposed(&self) -> View<'_> {
        self.view().transposed()
    }

    /// `self × right`, newly allocated.
    pub(crate) fn times<'a>(&self, right: impl Into<View<'a>>) -> Matrix {
        self.view().times(right)
    }

    /// `self × vector`.
    pub(crate) fn times_vector(&self, vector: &[f32]) -> Vec<f32> {
        self.iter_rows().map(|row| dot(row, vector)).collect()
    }

    pub(crate) fn trace(&self) -> f32 {
        self.data.iter().step_by(self.columns + 1).sum()
    }

    pub(crate) fn sum_of_squares(&self) -> f32 {
        dot(&self.data, &self.data)
    }

    /// The squared length of each row.
    pub(crate) fn row_energies(&self) -> Vec<f32> {
        self.iter_rows().map(|row| dot(row, row)).collect()
    }

    /// Adds `value` to each entry of the diagonal.
    pub(crate) fn plus_diagonal(mut self, value: f32) -> Matrix {
        self.data.iter_mut().step_by(self.columns + 1).for_each(|entry| *entry += value);
        self
    }

    /// Scales each row to unit length. A row of zeros stays as it is.
    pub(crate) fn with_unit_rows(mut self) -> Matrix {
        for row in self.iter_rows_mut() {
            let length = dot(row, row).sqrt().max(f32::MIN_POSITIVE);
            row.iter_mut().for_each(|entry| *entry /= length);
        }
        self
    }

    /// Subtracts its own mean from each row. The mean is taken in `f64`, so that a constant row becomes exactly zero.
    pub(crate) fn with_centred_rows(mut self) -> Matrix {
        for row in self.iter_rows_mut() {
            let mean = row.iter().copied().map(f64::from).sum::<f64>() / row.len() as f64;
            row.iter_mut().for_each(|entry| *entry -= mean as f32);
        }
        self
    }

    /// Makes a square matrix symmetric, from its lower triangle.
    pub(crate) fn mirror_lower(&mut self) {
        for row in 0..self.rows {
            for column in 0..row {
                self.data[column * self.columns + row] = self.data[row * self.columns + column];
            }
        }
    }
}

impl AsRef<[f32]> for Matrix {
    fn as_ref(&self) -> &[f32] {
        &self.data
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f32;

    fn index(&self, (row, column): (usize, usize)) -> &f32 {
        &self.row(row)[column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f32 {
        &mut self.row_mut(row)[column]
    }
}

/// A borrowed block of a matrix. Every entry lies inside `data`, which the product kernel relies on.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub(super) data: &'a [f32],
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) row_stride: usize,
    pub(super) column_stride: usize,
}

impl<'a> View<'a> {
    /// Borrows row-major values. Panics unless there are `rows * columns` of them.
    pub fn new(data: &'a [f32], rows: usize, columns: usize) -> Self {
        assert_eq!(data.len(), rows * columns);
        Self { data, rows, columns, row_stride: columns, column_stride: 1 }
    }

    pub fn transposed(self) -> Self {
        let Self { data, rows, columns, row_stride, column_stride } = self;
        Self { data, rows: columns, columns: rows, row_stride: column_stride, column_stride: row_stride }
    }

    /// The given rows and columns. Panics if they are empty or out of range.
    pub fn block(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        assert!(!rows.is_empty() && rows.end <= self.rows);
        assert!(!columns.is_empty() && columns.end <= self.columns);
        let data = &self.data[rows.start * self.row_stride + columns.start * self.column_stride..];
        Self { data, rows: rows.len(), columns: columns.len(), ..self }
    }

    #[inline]
    pub fn at(&self, row: usize, column: usize) -> f32 {
        self.data[row * self.row_stride + column * self.column_stride]
    }

    pub fn to_matrix(self) -> Matrix {
        Matrix::from_fn(self.rows, self.columns, |row, column| self.at(row, column))
    }

    /// `self × right`, newly allocated.
    pub fn times<'b>(self, right: impl Into<View<'b>>) -> Matrix {
        let right = right.into();
        let mut product = Matrix::zeros(self.rows, right.columns);
        multiply_add(&mut product.data, right.columns, self, right);
        product
    }
}

impl<'a> From<&'a Matrix> for View<'a> {
    fn from(matrix: &'a Matrix) -> Self {
        matrix.view()
    }
}
