//! The photo prior, p(luma) p(chroma | luma), and its model file.

use super::dct::{self, SIDE, SIZE};
use super::passes::chroma::{COMPONENTS, Component};
use super::passes::luma::{Family, LumaMixture};
use crate::linalg::{Matrix, add_scaled, dot};
use crate::model_file::{ModelError, ModelFile};
#[cfg(feature = "train")]
use crate::model_file::{Precision, Provenance};
use crate::patches::Basis;
use crate::priors::Mixture;

pub const KIND: &str = "photo";

/// A mixture over luma patches, and one over chroma patches given their luma.
pub struct PhotoPrior {
    pub luma: LumaMixture,
    pub chroma: [Component; COMPONENTS],
}

impl PhotoPrior {
    #[cfg(feature = "train")]
    pub fn to_file(&self, provenance: &Provenance) -> ModelFile {
        let mut file = ModelFile::new(KIND, provenance);
        let families = &self.luma.families;
        let weights: Vec<f32> = families.iter().map(|family| family.weight).collect();
        let values: Vec<f32> = families.iter().flat_map(|family| family.eigenvalues).collect();
        let vectors: Vec<f32> =
            families.iter().flat_map(|family| family.eigenvectors.data()).copied().collect();
        file.insert_vector("luma.weights", &weights);
        file.insert("luma.eigenvalues", &[families.len(), SIZE], &values, Precision::Single);
        file.insert("luma.eigenvectors", &[families.len(), SIZE, SIZE], &vectors, Precision::Byte);

        let chroma = self.chroma.each_ref();
        file.insert_vector("chroma.weights", &chroma.map(|component| component.weight));
        file.insert_vector("chroma.shading", &chroma.map(|component| component.shading));
        file.insert_vector("chroma.slope_variances", &chroma.map(|component| component.slope_variance));
        let variances = chroma.map(|component| component.variances);
        file.insert("chroma.variances", &[COMPONENTS, SIZE], variances.as_flattened(), Precision::Single);
        file
    }

    pub fn from_file(file: &ModelFile) -> Result<Self, ModelError> {
        file.expect_kind(KIND)?;
        Ok(Self { luma: read_luma(file)?, chroma: read_chroma(file)? })
    }

    /// With a grey mixture for luma, if that is on patches of the right size.
    pub(super) fn with_luma(&self, basis: &Basis, mixture: &Mixture) -> Option<Self> {
        let weights = mixture.weights();
        if basis.side() != SIDE || weights.len() > LumaMixture::MOST_FAMILIES {
            return None;
        }
        let functions = basis.functions().data().as_chunks::<SIZE>().0.iter();
        let cosines =
            functions.flat_map(|&function| *dct::values(&dct::forward(&wide::bytemuck::cast(function))));
        let change = Matrix::new(SIZE - 1, SIZE, cosines.collect());
        let families = weights.iter().enumerate().map(|(index, weight)| {
            Family::new(
                weight.max(f32::MIN_POSITIVE),
                &change.transposed().times(&mixture.covariance(index).times(&change)),
            )
        });
        Some(Self { luma: LumaMixture::sorted(families.collect()), chroma: self.chroma.clone() })
    }
}

fn read_luma(file: &ModelFile) -> Result<LumaMixture, ModelError> {
    let weights = file.vector("luma.weights")?;
    let values = file.matrix("luma.eigenvalues")?;
    let (shape, vectors) = file.tensor::<3>("luma.eigenvectors")?;
    let count = weights.len();
    let fits = count <= LumaMixture::MOST_FAMILIES
        && shape == [count, SIZE, SIZE]
        && (values.rows(), values.columns()) == (count, SIZE);
    ModelError::unless(fits, "its luma tensors do not match")?;
    let is_unit = |vector: &[f32]| dot(vector, vector) < 1.1;
    let valid = are_weights(&weights) && are_variances(values.data()) && vectors.chunks(SIZE).all(is_unit);
    ModelError::unless(valid, "its luma mixture is not a density")?;

    let parts = weights.iter().zip(values.data().as_chunks::<SIZE>().0).zip(vectors.chunks(SIZE * SIZE));
    let families = parts.map(|((&weight, &eigenvalues), vectors)| Family {
        weight,
        eigenvalues,
        eigenvectors: orthonormal(vectors.to_vec()),
    });
    Ok(LumaMixture::sorted(families.collect()))
}

/// Gram-Schmidt undoes the part of their rounding that would let strong detail pass for noise.
fn orthonormal(mut vectors: Vec<f32>) -> Matrix {
    for rank in 0..SIZE {
        let (earlier, rest) = vectors.split_at_mut(rank * SIZE);
        let vector = &mut rest[..SIZE];
        earlier.chunks(SIZE).for_each(|earlier| add_scaled(vector, -dot(vector, earlier), earlier));
        // The last vector is zero, and stays so.
        let length = dot(vector, vector).sqrt().max(0.5);
        vector.iter_mut().for_each(|value| *value /= length);
    }
    Matrix::new(SIZE, SIZE, vectors)
}

fn read_chroma(file: &ModelFile) -> Result<[Component; COMPONENTS], ModelError> {
    let weights = file.vector("chroma.weights")?;
    let shading = file.vector("chroma.shading")?;
    let slopes = file.vector("chroma.slope_variances")?;
    let variances = file.matrix("chroma.variances")?;
    let fits = [weights.len(), shading.len(), slopes.len(), variances.rows()] == [COMPONENTS; 4]
        && variances.columns() == SIZE;
    ModelError::unless(fits, "its chroma tensors do not match")?;
    let valid = are_weights(&weights) && are_variances(&slopes) && are_variances(variances.data());
    ModelError::unless(valid, "its chroma mixture is not a density")?;
    Ok(std::array::from_fn(|index| Component {
        weight: weights[index],
        shading: shading[index],
        slope_variance: slopes[index],
        variances: variances.data().as_chunks().0[index],
    }))
}

fn are_weights(weights: &[f32]) -> bool {
    weights.iter().all(|weight| (f32::MIN_POSITIVE..=1.0).contains(weight))
}

/// Pixels in [0, 1] cannot vary anywhere near this much.
fn are_variances(variances: &[f32]) -> bool {
    variances.iter().all(|variance| (0.0..1e3).contains(variance))
}
