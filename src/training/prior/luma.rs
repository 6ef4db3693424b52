//! Mini-batch EM for the luma mixture, in which each patch counts for its likeliest mirror images.

use rand::RngExt;
use wide::bytemuck::cast_slice;

use crate::denoise::dct::{self, Block, SIZE};
use crate::denoise::noise::spectrum::{Bands, per_coefficient};
use crate::denoise::passes::luma::{Family, LumaMixture, PatchFilter, Ranking, mirror};
use crate::kernel::Kernel;
use crate::linalg::{Matrix, View, add_scaled};
use crate::parallel;
use crate::random::Generator;

/// The patches of one job for a thread.
const CHUNK: usize = 1000;
const SHORTLIST: usize = 16;

/// Running averages of the sufficient statistics.
pub struct LumaEm {
    weights: Vec<f32>,
    scatters: Vec<Matrix>,
    /// The variance of the white noise in the training patches.
    dither: f32,
}

impl LumaEm {
    /// Starts each family from patches of like energy, and from the direction of one of them.
    pub fn new(count: usize, patches: &[Block], dither: f32, generator: &mut Generator) -> Self {
        let mut sorted = patches.to_vec();
        sorted.sort_by(|a, b| dct::inner(a, a).total_cmp(&dct::inner(b, b)));
        let scatters = (0..count).map(|family| {
            // Patches of high contrast are few but varied, so they get most of the families.
            let start = ((family as f32 / count as f32).powf(0.4) * 0.98 * sorted.len() as f32) as usize;
            let alike = &sorted[start..][..sorted.len() / 50];
            let mut members = alike.to_vec();
            members.extend(vec![alike[generator.random_range(0..alike.len())]; alike.len() / 2]);
            let mut scatter = scatter(&members);
            scatter.data_mut().iter_mut().for_each(|sum| *sum /= (members.len() * count) as f32);
            scatter
        });
        Self { weights: vec![1.0 / count as f32; count], scatters: scatters.collect(), dither }
    }

    /// Moves a share `rate` of the way to this batch's statistics.
    pub fn step(&mut self, patches: &[Block], rate: f32) {
        let count = self.weights.len();
        let mixture = self.mixture();
        let noise = Bands::splat(self.dither);
        let ranking = Ranking::new(&mixture, &per_coefficient(noise));
        let chunks = parallel::map_chunks(patches.len(), CHUNK, |range| {
            expect(&mixture, noise, &ranking, &patches[range])
        });
        let mut members = vec![Vec::new(); count];
        let mut totals = vec![0.0; count];
        for &Share { family, responsibility, patch } in chunks.iter().flatten() {
            members[family].push(patch);
            totals[family] += responsibility;
        }
        let scatters = parallel::map(count, |family| scatter(&members[family]));
        let per_patch = rate / patches.len() as f32;
        for family in 0..count {
            self.weights[family] = (1.0 - rate) * self.weights[family] + per_patch * (totals[family] + 0.1);
            let running = self.scatters[family].data_mut();
            running.iter_mut().for_each(|sum| *sum *= 1.0 - rate);
            add_scaled(running, per_patch, scatters[family].data());
        }
    }

    pub fn mixture(&self) -> LumaMixture {
        LumaMixture::new(parallel::map(self.weights.len(), |index| self.family(index)))
    }

    /// The family of the patches without their dither.
    fn family(&self, index: usize) -> Family {
        let weight = self.weights[index];
        let scatter = &self.scatters[index];
        let dither = |row: usize, column: usize| if row == column { self.dither } else { 0.0 };
        Family::new(
            weight,
            &Matrix::from_fn(SIZE, SIZE, |row, column| scatter[(row, column)] / weight - dither(row, column)),
        )
    }
}

/// A patch, mirrored to match a family and scaled by the root of its responsibility.
struct Share {
    family: usize,
    responsibility: f32,
    patch: Block,
}

/// The E-step: the responsibilities that are not negligible. It searches as the denoiser does, so that
/// no family is learned which the denoiser would never find.
fn expect(mixture: &LumaMixture, noise: Bands, ranking: &Ranking, patches: &[Block]) -> Vec<Share> {
    let mut search = PatchFilter::new(mixture, SHORTLIST, None);
    let mut shares = Vec::new();
    for patch in patches {
        search.weigh(Kernel::fastest(), patch, noise, ranking);
        let total: f32 = search.candidates.iter().map(|candidate| candidate.scores.reduce_add()).sum();
        for candidate in &search.candidates {
            for (image, odds) in
                candidate.scores.to_array().into_iter().enumerate().filter(|(_, odds)| *odds > 0.02)
            {
                let responsibility = odds / total;
                let signs = mirror(std::array::from_fn(|other| f32::from(other == image)));
                let patch = std::array::from_fn(|at| patch[at] * (signs[at / 4] * responsibility.sqrt()));
                shares.push(Share { family: candidate.family, responsibility, patch });
            }
        }
    }
    shares
}

fn scatter(patches: &[Block]) -> Matrix {
    let patches = View::new(cast_slice(patches), patches.len(), SIZE);
    patches.transposed().times(patches)
}
