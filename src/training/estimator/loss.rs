//! What a wrong estimate costs, in dB of the denoised picture.
//!
//! A Wiener filter that is told a variance v, where the signal's is S and the noise's is N, errs by about
//! (v - N)² / (S + v) more than it must. So an error matters most where a picture is plain, and most of all in
//! a clean picture, which has no other error to hide it: in doubt, the estimator learns to keep the detail.

use super::example::{Example, LATTICES, Patch};
use crate::denoise::dct::SIZE;
use crate::denoise::noise::estimator::{BLOCK_GAINS, CLIPPED, LEVEL, LEVEL_GAIN, field};
use crate::denoise::noise::features::MACROBLOCK;
use crate::denoise::noise::field::NoiseField;
use crate::denoise::noise::spectrum::{BANDS, Bands, CHROMA, COUNTS, LUMA, bands};
use crate::linalg::Matrix;
use crate::picture::scales::SCALES;

/// The share of each ring that the result takes from each scale.
const SHARES: [[f32; BANDS]; SCALES] =
    [[0.35, 0.7, 1.0, 1.0, 1.0, 1.0], [0.6, 0.6, 0.35, 0.15, 0.05, 0.02], [1.2, 0.8, 0.35, 0.15, 0.05, 0.02]];
/// The mixture finds the few coefficients that hold a ring's signal, so the rest are plainer than their mean.
const SPARSITY: f32 = 0.5;
/// It also takes some of any strong pattern for noise, however much stronger, as the strokes of small text.
/// So beyond this variance a signal counts only by its square root.
const STRONG: f32 = 2e-3;
/// A mean squared error that nobody could see: one 8-bit step.
const UNSEEN: f32 = 1.0 / (255.0 * 255.0);
/// The weight of the plain error in the logarithm, which guides a poor estimate and keeps the level unbiased.
const LOG_WEIGHT: f32 = 0.25;
/// Harm to a clean patch counts this much more than a gain in a noisy one.
const CAUTION: f32 = 1.6;
/// Below this variance, that error no longer counts.
const NO_NOISE: f32 = 0.005 * UNSEEN;
const TINY: f32 = 1e-12;

/// The loss in dB, and its gradient by the network's outputs.
pub fn gradient(example: &Example, outputs: &Matrix) -> (f32, Matrix) {
    let field = field(&example.features, outputs.data());
    let pixels = (example.features.levels.len() * MACROBLOCK.pow(2) as usize) as f32;
    let kinds = LUMA..=if example.is_colour { CHROMA } else { LUMA };
    let terms = example
        .patches
        .iter()
        .flat_map(|patch| kinds.clone().map(|kind| Term::new(patch, kind, &field, pixels)));
    let terms: Vec<Term> = terms.collect();

    // The noisy and the clean part of a picture are judged apart, or the one would hide harm to the other.
    let mut parts = [Part::default(); 2];
    terms.iter().for_each(|term| parts[usize::from(term.is_clean)].add(term));
    let total = parts[0].weight + parts[1].weight + TINY;

    let mut by_variances = field.spectra.each_ref().map(|grid| vec![[Bands::ZERO; 2]; grid.values.len()]);
    for term in &terms {
        let Patch { scale, x, y, .. } = *term.patch;
        let gradient = term.gradient(parts[usize::from(term.is_clean)].error());
        for (node, weight) in field.stencil(scale, x, y) {
            by_variances[scale][node][term.kind] += gradient * weight;
        }
    }
    let mut by_outputs = through_field(&field, &by_variances, outputs.columns());
    let error = parts.iter().map(|part| part.weight / total * part.error()).sum();
    add_clipping(&mut by_outputs, example, &field, error);
    (parts.iter().map(|part| part.weight / total * part.loss()).sum(), by_outputs)
}

/// Luma or chroma in one patch.
struct Term<'a> {
    patch: &'a Patch,
    kind: usize,
    is_clean: bool,
    signal: Bands,
    noise: Bands,
    estimate: Bands,
    /// How much a ring's mean square adds to that of the picture.
    weights: Bands,
    /// The share of the picture for which the patch stands.
    share: f32,
}

impl<'a> Term<'a> {
    fn new(patch: &'a Patch, kind: usize, field: &NoiseField, pixels: f32) -> Self {
        let share = (LATTICES[patch.scale].period << (2 * patch.scale)) as f32 / pixels;
        let planes = if kind == LUMA { 1.0 } else { 2.0 };
        let signal = patch.signal[kind] * SPARSITY;
        Self {
            patch,
            kind,
            is_clean: patch.noise[LUMA].reduce_add() < 1e-3 * NO_NOISE,
            signal: signal / (1.0 + signal / (STRONG + patch.noise[kind])).sqrt(),
            noise: patch.noise[kind],
            estimate: field.of_patch(patch.scale, kind, patch.x, patch.y),
            weights: bands(|band| planes * share * SHARES[patch.scale][band] * COUNTS[band] / SIZE as f32),
            share,
        }
    }

    /// By the estimate, where this part of the picture has a mean squared `error`.
    fn gradient(&self, error: f32) -> Bands {
        let Self { signal, noise, estimate, .. } = *self;
        // A filter cannot remove more signal than there is.
        let excess = (estimate - noise).fast_min(2.0 * signal + noise);
        let wiener = 2.0 * self.weights * excess / ((signal + estimate + TINY) * error);
        let relative = ((estimate - noise) / (estimate + NO_NOISE)).fast_max(Bands::splat(-6.0));
        let log_weight =
            LOG_WEIGHT * self.share / (2 * BANDS) as f32 * if self.patch.scale == 0 { 1.0 } else { 0.5 };
        let gradient = wiener + log_weight * relative / (estimate + NO_NOISE) * bands(|_| 1.0);
        if self.is_clean { CAUTION * gradient } else { gradient }
    }
}

/// Sums over the noisy or the clean patches.
#[derive(Clone, Copy, Default)]
struct Part {
    weight: f32,
    /// The squared error that a perfect estimate leaves, and what this one adds.
    least: f32,
    excess: f32,
}

impl Part {
    fn add(&mut self, &Term { patch, kind, signal, noise, estimate, weights, share, .. }: &Term) {
        if patch.scale == 0 && kind == LUMA {
            self.weight += share;
        }
        self.least += (weights * signal * noise / (signal + noise + TINY)).reduce_add();
        let miss = (estimate - noise).fast_min(signal);
        self.excess +=
            0.5 * (weights * miss * miss / (signal + estimate.fast_max(noise) + TINY)).reduce_add();
    }

    fn error(&self) -> f32 {
        (self.least + self.excess) / self.weight.max(0.02) + UNSEEN
    }

    fn loss(&self) -> f32 {
        10.0 * (self.error() / Self { excess: 0.0, ..*self }.error()).log10()
    }
}

/// From a gradient by the field's variances to one by the outputs, which are their logarithms.
fn through_field(field: &NoiseField, by_variances: &[Vec<[Bands; 2]>; SCALES], columns: usize) -> Matrix {
    let macroblocks = field.clipped.area;
    let mut by_outputs = Matrix::zeros(field.clipped.values.len(), columns);
    for (scale, (grid, gradients)) in field.spectra.iter().zip(by_variances).enumerate() {
        for (((x, y), variances), gradients) in grid.area.places().zip(&grid.values).zip(gradients) {
            let row = by_outputs.row_mut(if scale == 0 {
                macroblocks.offset(x >> 1, y >> 1)
            } else {
                macroblocks.offset(x, y)
            });
            for kind in 0..2 {
                let by_logs = variances[kind] * gradients[kind];
                crate::linalg::add_scaled(
                    &mut row[(2 * scale + kind) * BANDS..][..BANDS],
                    1.0,
                    &by_logs.to_array()[..BANDS],
                );
                row[LEVEL] += LEVEL_GAIN * by_logs.reduce_add();
                if scale == 0 {
                    row[BLOCK_GAINS + 2 * (2 * (y & 1) + (x & 1)) as usize + kind] += by_logs.reduce_add();
                }
            }
        }
    }
    by_outputs
}

/// A wrong deviation shifts the values near a limit, by the normal density there times the error.
fn add_clipping(by_outputs: &mut Matrix, example: &Example, field: &NoiseField, error: f32) {
    let Some(truths) = example.clipped else { return };
    let share = 1.0 / example.rooms.len() as f32;
    for ((row, rooms), deviations) in
        by_outputs.iter_rows_mut().zip(&example.rooms).zip(&field.clipped.values)
    {
        for end in 0..2 {
            let (deviation, truth) = (deviations[end], truths[end]);
            let squared_density = |rooms: &[f32; 2]| {
                (-(rooms[end] / deviation.max(truth).max(TINY)).powi(2)).exp() / std::f32::consts::TAU
            };
            // Edges inside a macroblock bring more values near a limit than its few samples show.
            let weight = 0.003 + rooms.iter().map(squared_density).sum::<f32>() / rooms.len() as f32;
            let gradient = 2.0 * weight * (deviation - truth) * deviation.max(0.3 * truth) / error;
            let gradient = share * gradient.clamp(-3.0, 3.0);
            row[CLIPPED + end] += gradient;
            row[LEVEL] += 0.5 * LEVEL_GAIN * gradient;
        }
    }
}
