//! Model files: a round trip keeps a prior, and no corruption makes a reader panic or hang.

use patchprior::Matrix;
use patchprior::model_file::{ModelError, ModelFile, Precision, Provenance};
use patchprior::priors::{Annealing, Kind, Model, check_finite};
use patchprior::random::{Generator, seeded};
use rand::RngExt;
use rand::seq::IndexedRandom;
use safetensors::SafeTensors;

use super::TINY_MODELS;

const BRIEF: Annealing = Annealing { steps: 3, particles: 1, seed: 1 };

#[test]
fn a_round_trip_keeps_every_prior() {
    for model in &*TINY_MODELS {
        let read = Model::from_bytes(&model.to_file(&Provenance::default()).to_bytes()).unwrap();
        assert_eq!((read.kind(), read.side()), (model.kind(), 2));
        let patches = model.sample(20, 1);
        let scores =
            model.log_likelihood(&patches, BRIEF).into_iter().zip(read.log_likelihood(&patches, BRIEF));
        assert!(scores.into_iter().all(|(before, after)| (before - after).abs() < 0.01), "{}", model.kind());
    }
}

/// Spoils one tensor or one entry of the metadata. The checksum will be right, so only the priors can object.
fn corrupt(file: &mut ModelFile, generator: &mut Generator) {
    if generator.random_ratio(1, 5) {
        let key = ["side", "kind", "edge_probability", "step_variance"].choose(generator).unwrap();
        let kind = Kind::ALL.choose(generator).unwrap().name();
        let values = ["0", "1", "3", "-1", "4000000000", "NaN", "1e30", "", kind];
        return file.set(key, values.choose(generator).unwrap());
    }
    let bytes = file.to_bytes();
    let mut tensors = SafeTensors::deserialize(&bytes).unwrap().tensors();
    tensors.sort_by(|a, b| a.0.cmp(&b.0));
    let (name, tensor) = tensors.choose(generator).unwrap();
    let mut shape = tensor.shape().to_vec();
    let mut values = file.vector(name).or_else(|_| file.matrix(name).map(Matrix::into_data)).unwrap();
    let strange = *[0.0, -1.0, 1e-42, 1e-20, 1e-8, 1e8, 1e20, f32::MAX, f32::NAN].choose(generator).unwrap();
    let axis = generator.random_range(0..shape.len());
    let index = generator.random_range(0..values.len());
    match generator.random_range(0..4) {
        0 => shape[axis] = generator.random_range(0..2 * shape[axis] + 2),
        1 => values.fill(strange),
        _ => values[index] = strange,
    }
    values.resize(shape.iter().product(), 1.0);
    file.insert(name, &shape, &values, Precision::Single);
}

#[test]
fn a_corrupt_model_gives_an_error_or_a_result() {
    let generator = &mut seeded(1);
    for model in &*TINY_MODELS {
        let patches = model.sample(2, 1);
        let mut refused = 0;
        for _ in 0..100 {
            let mut file = model.to_file(&Provenance::default());
            corrupt(&mut file, generator);
            let Ok(read) = Model::from_bytes(&file.to_bytes()) else {
                refused += 1;
                continue;
            };
            assert_eq!(read.log_likelihood(&patches, BRIEF).len(), 2);
            assert!(read.denoise(&patches, 25.0).iter().all(|clean| check_finite(clean.data()).is_ok()));
            assert_eq!(read.sample(2, 1).rows(), 2);
            assert!(read.filters(4).rows() <= 4);
        }
        assert!((20..100).contains(&refused), "{}: {refused}", model.kind());
    }
}

#[test]
fn vast_values_in_any_tensor_are_refused() {
    for model in &*TINY_MODELS {
        let original = model.to_file(&Provenance::default());
        for (name, tensor) in SafeTensors::deserialize(&original.to_bytes()).unwrap().tensors() {
            let mut file = original.clone();
            let vast = vec![1e30; tensor.shape().iter().product()];
            file.insert(&name, tensor.shape(), &vast, Precision::Single);
            assert!(Model::from_bytes(&file.to_bytes()).is_err(), "{} {name}", model.kind());
        }
    }
}

#[test]
fn another_kind_of_model_is_named() {
    let error = Model::from_file(&ModelFile::new("csm", &Provenance::default())).err().unwrap();
    assert!(matches!(error, ModelError::WrongKind { found, .. } if found == "csm"));
}
