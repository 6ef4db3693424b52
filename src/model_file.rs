//! The model file: named tensors and text metadata in one versioned, checksummed safetensors file.

use std::collections::BTreeMap;
use std::str::FromStr;

use half::f16;
use safetensors::{Dtype, SafeTensors};
use serde::Serialize;
use serde_json::json;

use crate::linalg::Matrix;

const FORMAT: &str = "patchprior";
/// The newest format. A file is written in the oldest that can hold it, and version 2 adds tensors of [`Precision::Byte`].
const VERSION: u32 = 2;
/// The signed byte that stands for 1 in a tensor of [`Precision::Byte`].
const BYTE_SCALE: f32 = 127.0;

/// Why some bytes are not a usable model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    /// The file is incomplete, or its contents do not fit together. The text says how.
    #[error("The model file is damaged or is not a model: {0}. Download or train it again.")]
    Damaged(String),
    /// The file is safetensors, but was written by another program.
    #[error("This safetensors file is not a patchprior model. Use one made by `patchprior train`.")]
    Foreign,
    /// The file has this format version, which only a later release reads.
    #[error(
        "The model file has format version {0}, which is newer than version {VERSION} that this \
         patchprior reads. Update patchprior."
    )]
    Newer(u32),
    /// The file is sound, but holds another kind of model.
    #[error("The model file holds a model of kind {found:?}, but {expected} is needed here.")]
    WrongKind {
        /// The kind in the file.
        found: String,
        /// A description of what would do.
        expected: String,
    },
}

impl ModelError {
    /// `Ok` if `condition` holds, or else a damaged file whose fault is `problem`.
    pub(crate) fn unless(condition: bool, problem: &str) -> Result<(), Self> {
        if condition { Ok(()) } else { Err(Self::Damaged(problem.into())) }
    }
}

/// The number format in which a tensor is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// Multiples of 1/127, from -1 to 1.
    Byte,
    /// Three decimal digits, of magnitudes from 6e-5 to 65504.
    Half,
    /// 32-bit floats.
    Single,
}

/// Where a model came from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Provenance {
    /// The training data, in words.
    pub data: String,
    /// The terms of use of that data.
    pub terms: String,
    /// The command that trained the model.
    pub command: String,
    /// The seed of that run.
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq)]
struct Tensor {
    dtype: Dtype,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

/// The contents of a model file. Equal contents give equal bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelFile {
    metadata: BTreeMap<String, String>,
    tensors: BTreeMap<String, Tensor>,
}

impl ModelFile {
    /// An empty file for a model of this kind.
    pub fn new(kind: &str, provenance: &Provenance) -> Self {
        let mut file = Self { metadata: BTreeMap::new(), tensors: BTreeMap::new() };
        file.set("format", FORMAT);
        file.set("version", 1);
        file.set("kind", kind);
        file.set("data", &provenance.data);
        file.set("terms", &provenance.terms);
        file.set("command", &provenance.command);
        file.set("seed", provenance.seed);
        file
    }

    /// Sets an entry of the metadata.
    pub fn set(&mut self, key: &str, value: impl ToString) {
        self.metadata.insert(key.into(), value.to_string());
    }

    /// Adds a row-major tensor. Panics unless `values` fills `shape`.
    pub fn insert(&mut self, name: &str, shape: &[usize], values: &[f32], precision: Precision) {
        assert_eq!(values.len(), shape.iter().product::<usize>());
        let values = values.iter();
        let (dtype, bytes) = match precision {
            Precision::Byte => {
                self.set("version", 2);
                (Dtype::I8, values.map(|x| (BYTE_SCALE * x).round() as i8 as u8).collect())
            }
            Precision::Half => (Dtype::F16, values.flat_map(|&x| f16::from_f32(x).to_le_bytes()).collect()),
            Precision::Single => (Dtype::F32, values.flat_map(|x| x.to_le_bytes()).collect()),
        };
        self.tensors.insert(name.into(), Tensor { dtype, shape: shape.to_vec(), bytes });
    }

    /// Adds a tensor of one dimension, in single precision.
    pub fn insert_vector(&mut self, name: &str, values: &[f32]) {
        self.insert(name, &[values.len()], values, Precision::Single);
    }

    /// Adds a tensor of two dimensions.
    pub fn insert_matrix(&mut self, name: &str, matrix: &Matrix, precision: Precision) {
        self.insert(name, &[matrix.rows(), matrix.columns()], matrix.data(), precision);
    }

    /// The safetensors encoding. The library's own writer would order the metadata at random.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut metadata = self.metadata.clone();
        metadata.insert("checksum".into(), self.checksum());
        let mut header = BTreeMap::from([("__metadata__", json!(metadata))]);
        // Wider types go first, which keeps every tensor aligned.
        let mut tensors: Vec<_> = self.tensors.iter().collect();
        tensors.sort_by_key(|(_, tensor)| std::cmp::Reverse(tensor.dtype.bitsize()));
        let mut data = Vec::new();
        for (name, Tensor { dtype, shape, bytes }) in tensors {
            let offsets = [data.len(), data.len() + bytes.len()];
            header.insert(name, json!({ "dtype": dtype, "shape": shape, "data_offsets": offsets }));
            data.extend_from_slice(bytes);
        }
        let mut header = json!(header).to_string().into_bytes();
        header.resize(header.len().next_multiple_of(8), b' ');
        [&(header.len() as u64).to_le_bytes()[..], &header, &data].concat()
    }

    /// Checks the format, version and checksum. Allocates about as much as `bytes` holds.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let (header_length, header) = SafeTensors::read_metadata(bytes)
            .map_err(|_| ModelError::Damaged("it is not a complete safetensors file".into()))?;
        let metadata = header.metadata().iter().flatten().map(|(key, value)| (key.clone(), value.clone()));
        let mut file = Self { metadata: metadata.collect(), tensors: BTreeMap::new() };
        if file.metadata.get("format").is_none_or(|format| format != FORMAT) {
            return Err(ModelError::Foreign);
        }
        let version = file.get("version")?;
        if version > VERSION {
            return Err(ModelError::Newer(version));
        }
        // The file starts with the length of its header, as a `u64`.
        let data = &bytes[size_of::<u64>() + header_length..];
        for (name, info) in header.tensors() {
            let bytes = data[info.data_offsets.0..info.data_offsets.1].to_vec();
            file.tensors.insert(name, Tensor { dtype: info.dtype, shape: info.shape.clone(), bytes });
        }
        let checksum = file.metadata.remove("checksum");
        ModelError::unless(checksum == Some(file.checksum()), "its checksum does not match")?;
        Ok(file)
    }

    /// CRC-32 of the contents rather than of their layout, so that another writer can reproduce it.
    pub fn checksum(&self) -> String {
        // This crate's table is 1 kB, where that of crc32fast would add 16 kB to the download.
        static CRC_32: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
        let mut hasher = CRC_32.digest();
        for (key, value) in &self.metadata {
            hasher.update(format!("{key}={value}\n").as_bytes());
        }
        for (name, Tensor { dtype, shape, bytes }) in &self.tensors {
            hasher.update(format!("{name}={dtype}{shape:?}\n").as_bytes());
            hasher.update(bytes);
        }
        format!("{:08x}", hasher.finalize())
    }

    /// The kind of model, such as `gmm` or `photo`.
    pub fn kind(&self) -> &str {
        self.metadata.get("kind").map_or("", String::as_str)
    }

    /// Fails unless the file holds a model of this kind.
    pub fn expect_kind(&self, kind: &str) -> Result<(), ModelError> {
        if self.kind() == kind {
            return Ok(());
        }
        Err(ModelError::WrongKind { found: self.kind().into(), expected: format!("{kind:?}") })
    }

    /// Where the model came from.
    pub fn provenance(&self) -> Result<Provenance, ModelError> {
        let (data, terms) = (self.get("data")?, self.get("terms")?);
        Ok(Provenance { data, terms, command: self.get("command")?, seed: self.get("seed")? })
    }

    /// An entry of the metadata, parsed.
    pub fn get<T: FromStr>(&self, key: &str) -> Result<T, ModelError> {
        let value = self.metadata.get(key).and_then(|value| value.parse().ok());
        value.ok_or_else(|| ModelError::Damaged(format!("its {key} is missing or unreadable")))
    }

    /// The shape and the values of a tensor of `RANK` dimensions. It is not empty, and is all finite.
    pub fn tensor<const RANK: usize>(&self, name: &str) -> Result<([usize; RANK], Vec<f32>), ModelError> {
        let fault = |problem| ModelError::Damaged(format!("its tensor {name:?} {problem}"));
        let Tensor { dtype, shape, bytes } = self.tensors.get(name).ok_or_else(|| fault("is missing"))?;
        let shape = shape[..].try_into().map_err(|_| fault("has the wrong shape"))?;
        let values: Vec<f32> = match dtype {
            Dtype::I8 => bytes.iter().map(|&x| f32::from(x as i8) / BYTE_SCALE).collect(),
            Dtype::F16 => bytes.as_chunks().0.iter().map(|&x| f16::from_le_bytes(x).to_f32()).collect(),
            Dtype::F32 => bytes.as_chunks().0.iter().map(|&x| f32::from_le_bytes(x)).collect(),
            _ => return Err(fault("is not I8, F16 or F32")),
        };
        if values.is_empty() || !values.iter().all(|value| value.is_finite()) {
            return Err(fault("is empty or not finite"));
        }
        Ok((shape, values))
    }

    /// The values of a [`tensor`](Self::tensor) of one dimension.
    pub fn vector(&self, name: &str) -> Result<Vec<f32>, ModelError> {
        Ok(self.tensor::<1>(name)?.1)
    }

    /// The values of a [`tensor`](Self::tensor) of two dimensions.
    pub fn matrix(&self, name: &str) -> Result<Matrix, ModelError> {
        let ([rows, columns], values) = self.tensor(name)?;
        Ok(Matrix::new(rows, columns, values))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example() -> ModelFile {
        let mut file = ModelFile::new("example", &Provenance { seed: 7, ..Provenance::default() });
        file.insert_matrix("half", &Matrix::new(1, 3, vec![0.5, -2.0, 0.1]), Precision::Half);
        file.insert_vector("single", &[0.1, 1e-20]);
        file
    }

    #[test]
    fn values_and_metadata_survive() {
        let file = ModelFile::from_bytes(&example().to_bytes()).unwrap();
        assert_eq!(file.matrix("half").unwrap().data(), [0.5, -2.0, 1638.0 / 16384.0]);
        assert_eq!(file.vector("single").unwrap(), [0.1, 1e-20]);
        assert_eq!(file.provenance().unwrap().seed, 7);
        assert_eq!(file.to_bytes(), example().to_bytes());
        assert!(file.matrix("single").is_err() && file.vector("absent").is_err());
        assert!(file.expect_kind("example").is_ok() && file.expect_kind("gmm").is_err());
    }

    #[test]
    fn only_a_file_with_bytes_needs_version_2() {
        let mut file = example();
        assert_eq!(file.get("version"), Ok(1));
        file.insert("bytes", &[3], &[-1.0, 0.3, 1.0], Precision::Byte);
        let file = ModelFile::from_bytes(&file.to_bytes()).unwrap();
        assert_eq!((file.get("version"), file.vector("bytes")), (Ok(2), Ok(vec![-1.0, 38.0 / 127.0, 1.0])));
    }

    #[test]
    fn every_flipped_bit_and_every_truncation_is_refused() {
        let bytes = example().to_bytes();
        for index in 0..bytes.len() {
            assert!(ModelFile::from_bytes(&bytes[..index]).is_err());
            for bit in 0..8 {
                let mut damaged = bytes.clone();
                damaged[index] ^= 1 << bit;
                assert!(ModelFile::from_bytes(&damaged).is_err(), "byte {index}, bit {bit}");
            }
        }
    }

    #[test]
    fn newer_foreign_and_infinite_files_are_named() {
        let mut file = example();
        file.insert("overflow", &[1], &[1e6], Precision::Half);
        assert!(file.vector("overflow").unwrap_err().to_string().contains("not finite"));
        file.set("version", VERSION + 1);
        assert_eq!(ModelFile::from_bytes(&file.to_bytes()), Err(ModelError::Newer(VERSION + 1)));
        file.set("format", "pt");
        assert_eq!(ModelFile::from_bytes(&file.to_bytes()), Err(ModelError::Foreign));
    }
}
