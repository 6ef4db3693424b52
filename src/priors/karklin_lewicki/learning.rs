//! Learning the atoms and the weights `W`, by gradient ascent on `log p(x | y)`.
//!
//! The authors ascend at the MAP `y`, where `W` would grow for ever but for a weight decay. Here each
//! training patch keeps a Hamiltonian chain on its `y`, so that the ascent is on the likelihood itself.
//! The floor under the variances is left out here, and applied to the result.

use rand::RngExt;

use super::KarklinLewicki;
use super::inference::Inference;
use crate::linalg::{Eigen, Matrix, add_scaled, dot};
use crate::optimisers::Adam;
use crate::priors::dictionary::Dictionary;
use crate::priors::hais::Particles;
use crate::priors::{Source, ica, source};
use crate::random::{self, Generator};
use crate::{parallel, patches};

/// The training set, the part of it that one step visits, and the part of that in one parallel job.
const PATCHES: usize = 76_800;
const BATCH: usize = 256;
const CHUNK: usize = 32;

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
                (gradients(&inference, &patches, &states), states)
            });
            let (chunks, advanced): (Vec<_>, Vec<_>) = chunks.into_iter().unzip();
            *states = Some(Matrix::stack(latents, advanced));
            let add = |a: Matrix, b: Matrix| a.zip_map(&b, |a, b| a + b);
            let Some((mut by_atoms, by_weights)) =
                chunks.into_iter().reduce(|a, b| (add(a.0, b.0), add(a.1, b.1)))
            else {
                continue;
            };
            // Atoms keep unit length, so only the part of the gradient that is tangent to the sphere counts.
            for (gradient, atom) in by_atoms.iter_rows_mut().zip(atoms.iter_rows()) {
                add_scaled(gradient, -dot(gradient, atom), atom);
            }
            atom_ascent.ascend(
                atoms.data_mut(),
                by_atoms.data(),
                ATOM_RATE * remaining / (pixels as f32).sqrt(),
            );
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
    let overlap = atoms.rows() as f32 / atoms.columns() as f32;
    Eigen::new(&patches::covariance(&energies))
        .scaled_vectors(|value| value.max(0.0).sqrt() / overlap)
        .select(0..latents)
}

/// Moves each patch's chain on. A new chain starts from a Gaussian around the MAP.
fn advance(
    inference: &Inference,
    patches: &Matrix,
    states: Option<Matrix>,
    generator: &mut Generator,
) -> Matrix {
    let (count, latents) = (patches.rows(), inference.weights.rows());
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
fn gradients(inference: &Inference, patches: &Matrix, latents: &Matrix) -> (Matrix, Matrix) {
    let strengths = latents.times(&inference.weights);
    let krylov = inference.krylov(patches, &strengths);
    let sensitivities = krylov.sensitivities();
    let by_weights = latents.transposed().times(&krylov.strength_gradients(&sensitivities)).map(|g| -0.5 * g);
    let repeated = strengths.select((0..sensitivities.rows()).map(|row| row / ORDER));
    (sensitivities.zip_map(&repeated, |s, v| s * v).transposed().times(&krylov.basis), by_weights)
}
