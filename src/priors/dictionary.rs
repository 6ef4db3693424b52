//! The basis functions, or atoms, from which ICA, sparse coding and Karklin and Lewicki's model build whitened patches.

use super::stored;
use crate::linalg::{Matrix, descending_order};
use crate::model_file::{ModelError, ModelFile, Precision};
use crate::patches::Whitening;

#[derive(Clone, Debug)]
pub struct Dictionary {
    pub whitening: Whitening,
    /// One atom in each row.
    pub atoms: Matrix,
}

impl Dictionary {
    /// The variance of white pixel noise along each whitened axis.
    pub fn whitened_noise(&self, sigma: f32) -> Vec<f32> {
        self.whitening.axes.values.iter().map(|variance| sigma * sigma / variance).collect()
    }

    /// At most `count` atoms as patches, spread evenly from the strongest to the faintest.
    pub fn gallery(&self, count: usize) -> Matrix {
        let patterns = self.whitening.colour(&self.atoms);
        let order = descending_order(&patterns.row_energies());
        let count = count.min(order.len());
        patterns.select((0..count).map(|index| order[index * order.len() / count]))
    }

    pub fn store(&self, file: &mut ModelFile, precision: Precision) {
        stored::store_whitening(file, &self.whitening);
        file.insert_matrix("atoms", &self.atoms, precision);
    }

    pub fn load(file: &ModelFile, dimension: usize) -> Result<Self, ModelError> {
        Ok(Self {
            whitening: stored::whitening(file, dimension)?,
            atoms: stored::matrix(file, "atoms", dimension)?,
        })
    }
}
