//! Learning the atoms and the weights `W`, by gradient ascent on `log p(x | y)`.
//!
//! The authors ascend at the MAP `y`, where `W` would grow for ever but for a weight decay. Here each
//! training patch keeps a Hamiltonian chain on its `y`, so that the ascent is on the likelihood itself.
//! The floor under the variances is left out here, and applied to the result.

use rand::RngExt;

use super::inference::Inference;
use super::{CHUNK, KarklinLewicki};
use crate::linalg::{Eigen, Matrix, add_scaled, dot};
use crate::optimisers::Adam;
use crate::priors::dictionary::Dictionary;
use crate::priors::hais::Particles;
use crate::priors::{Source, ica, source};
use crate::random::{self, Generator};
use crate::{parallel, patches};

/// The numbers of patches in the training set, and in the batch that one step visits.
const PATCHES: usize = 76_800;
const BATCH: usize = 256;

/// Learning makes do with rougher inference than scoring does.
const ORDER: usize = 5;
const MAP_STEPS: usize = 5;
const LEAPFROGS: usize = 10;

/// Adam's first learning rates: for an atom as a whole, which has unit length, and for one weight.
const ATOM_RATE: f32 = 0.05;
const WEIGHT_RATE: f32 = 0.004;

impl KarklinLewicki {
    /// Trains the model, taking one step for each item of `steps`.
    pub fn train(source: &mut Source, steps: impl ExactSizeIterator) -> Self {
        // The paper's sizes: 25 latent variables and 160 atoms at 8x8, and 96 and 640 at 16x16.
        let pixels = source.basis.side().pow(2);
        let latents = if pixels == 64 { 25 } else { 3 * pixels / 8 };
        let atom_count = 5 * pixels / 2;
        let Dictionary { whitening, mut atoms } = ica::overcomplete_start(source, atom_count);
        let mut weights = starting_weights(&whitening.whiten(&source.draw(20_000)), &atoms, latents);
        let mut atom_ascent = Adam::new(atoms.data().len());
        let mut weight_ascent = Adam::new(latents * atom_count);
        // Each batch is some whitened patches and the state of their chains.
        // A blank patch is left out: its density is infinite, and would take over the learning.
        let start = |_| (whitening.whiten(&source.draw_textured(BATCH)), None);
        let mut batches: Vec<(_, Option<Matrix>)> =
            (0..steps.len().min(PATCHES / BATCH)).map(start).collect();
        for (step, remaining) in source::remaining(steps).enumerate() {
            let (batch, states) = &mut batches[step % (PATCHES / BATCH)];
            let inference = Inference::new(atoms.clone(), weights.clone(), ORDER, None);
            let seed = source.generator.random();
            let chunks = parallel::map_chunks(batch.rows(), CHUNK, |rows| {
                let generator = &mut random::stream(seed, rows.start as u64);
                let patches = batch.select(rows.clone());
                let states = states.as_ref().map(|states| states.select(rows));
                let states = advance(&inference, &patches, states, generator);
                (Gradients::new(&inference, &patches, &states), states)
            });
            let (chunks, advanced): (Vec<_>, Vec<_>) = chunks.into_iter().unzip();
            *states = Some(Matrix::stack(latents, advanced));
            let Some(Gradients { mut by_atoms, by_weights }) = chunks.into_iter().reduce(Gradients::plus)
            else {
                continue;
            };
            // Atoms keep unit length, so only the part of the gradient that is tangent to the sphere counts.
            for (gradient, atom) in by_atoms.iter_rows_mut().zip(atoms.iter_rows()) {
                add_scaled(gradient, -dot(gradient, atom), atom);
            }
            let atom_rate = ATOM_RATE * remaining / (pixels as f32).sqrt();
            atom_ascent.ascend(atoms.data_mut(), by_atoms.data(), atom_rate);
            weight_ascent.ascend(weights.data_mut(), by_weights.data(), WEIGHT_RATE * remaining);
            atoms = atoms.with_unit_rows();
        }
        Self::new(Dictionary { whitening, atoms }, weights)
    }
}

/// The principal components of the atoms' log energies: overall contrast, then orientation, scale and place.
fn starting_weights(whitened: &Matrix, atoms: &Matrix, latents: usize) -> Matrix {
    let mut energies = whitened.times(atoms.transposed()).map(|response| (response * response + 1e-3).ln());
    let mean =
        energies.data().iter().map(|&energy| f64::from(energy)).sum::<f64>() / energies.data().len() as f64;
    energies.data_mut().iter_mut().for_each(|energy| *energy -= mean as f32);
    let overcompleteness = atoms.rows() as f32 / atoms.columns() as f32;
    Eigen::new(&patches::covariance(&energies))
        .scaled_vectors(|value| value.max(0.0).sqrt() / overcompleteness)
        .select(0..latents)
}

/// Advances each patch's chain by a few leapfrog steps. A new chain starts from a Gaussian around the MAP.
fn advance(
    inference: &Inference,
    patches: &Matrix,
    states: Option<Matrix>,
    generator: &mut Generator,
) -> Matrix {
    let count = patches.rows();
    let latents = inference.weights.rows();
    let (centres, offsets) = match states {
        Some(states) => (states, Matrix::zeros(count, latents)),
        None => {
            (inference.most_probable(patches, MAP_STEPS), random::normal_matrix(count, latents, generator))
        }
    };
    let energy = |offsets: &Matrix| inference.joint_energy_around(patches, &centres, offsets);
    let mut particles = Particles::new(offsets, energy, generator);
    (0..LEAPFROGS).for_each(|_| particles.step(1.0, generator));
    inference.around(&centres, &particles.positions)
}

/// The gradients of `Σ log p(x | y)` with respect to the atoms and to the weights.
struct Gradients {
    by_atoms: Matrix,
    by_weights: Matrix,
}

impl Gradients {
    fn new(inference: &Inference, patches: &Matrix, latents: &Matrix) -> Self {
        let strengths = latents.times(&inference.weights);
        let krylov = inference.krylov(patches, &strengths);
        let sensitivities = krylov.sensitivities();
        let by_weights =
            latents.transposed().times(&krylov.strength_gradients(&sensitivities)).map(|g| -0.5 * g);
        let repeated = strengths.select((0..sensitivities.rows()).map(|row| row / ORDER));
        let by_atoms = sensitivities.zip_map(&repeated, |s, v| s * v).transposed().times(&krylov.basis);
        Self { by_atoms, by_weights }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            by_atoms: self.by_atoms.plus(&other.by_atoms),
            by_weights: self.by_weights.plus(&other.by_weights),
        }
    }
}
