//! A zero-mean Gaussian mixture over the cosine coefficients of 8x8 patches, closed under mirroring.
//!
//! Each stored component stands for a family of four: itself, mirrored across, down and both ways.
//! One projection, split by parity class, scores all four (see [`mirror`]).

use std::array::from_fn;
use std::ops::{Add, Sub};

use wide::bytemuck::cast;
use wide::f32x4;

use crate::denoise::dct::{self, Block, SIZE};
use crate::denoise::noise::spectrum::{BANDS, Bands, COUNTS, band_means};
use crate::kernel::Panel;
use crate::linalg::{Eigen, Matrix, dot};

/// The members of a family.
pub const MIRRORS: usize = 4;
/// A family with this many times a patch's energy is never among the likeliest.
const IMPLAUSIBLE: f32 = 4.0;

/// Turns a sum's four parts, one for each parity class, into that sum for each mirror image.
/// The matrix is symmetric, so it also gathers mirror images into classes.
#[inline(always)]
pub fn mirror<T: Copy + Add<Output = T> + Sub<Output = T>>([a, b, c, d]: [T; 4]) -> [T; MIRRORS] {
    let (even, even_mirrored, odd, odd_mirrored) = (a + b, a - b, c + d, c - d);
    [even + odd, even_mirrored + odd_mirrored, even - odd, even_mirrored - odd_mirrored]
}

/// One component and, implicitly, its mirror images.
#[derive(Clone)]
pub struct Family {
    pub weight: f32,
    /// The variance along each eigenvector, largest first. The last stands for the DC, and is zero.
    pub eigenvalues: [f32; SIZE],
    /// One in each row. The last row is zero.
    pub eigenvectors: Matrix,
}

impl Family {
    /// From the covariance of the cosine coefficients, of which the DC's row and column are ignored.
    pub fn new(weight: f32, covariance: &Matrix) -> Self {
        let Eigen { values, vectors } = Eigen::new(&covariance.view().block(1..SIZE, 1..SIZE).to_matrix());
        let eigenvalues = from_fn(|rank| values.get(rank).map_or(0.0, |value| value.max(0.0)));
        let eigenvectors = Matrix::from_fn(SIZE, SIZE, |rank, coefficient| {
            if rank < SIZE - 1 && coefficient > 0 { vectors[(rank, coefficient - 1)] } else { 0.0 }
        });
        Self { weight, eigenvalues, eigenvectors }
    }

    /// The expected sum of a patch's squared coefficients.
    fn energy(&self) -> f32 {
        self.eigenvalues.iter().sum()
    }
}

/// For every four eigenvectors, the variance along them of noise that has a mean variance of 1 in each ring alone.
pub type BandShares = [[f32x4; BANDS]; SIZE / 4];

/// For noise of this [shape](crate::denoise::noise::field::Shapes) within its rings.
pub fn band_shares(eigenvectors: &Matrix, shape: &Block) -> BandShares {
    let mut shares = [[[0.0; 4]; BANDS]; SIZE / 4];
    for (rank, &vector) in eigenvectors.data().as_chunks::<SIZE>().0.iter().enumerate() {
        let vector: Block = cast(vector);
        let sums =
            band_means(&dct::product(&dct::product(&vector, &vector), shape)) * Bands::from_array(COUNTS);
        shares[rank / 4].iter_mut().zip(sums.to_array()).for_each(|(shares, sum)| shares[rank % 4] = sum);
    }
    // The last eigenvector is zero and stands for the DC, which is given the innermost ring's noise.
    shares[SIZE / 4 - 1][0][3] = 1.0;
    cast(shares)
}

/// A family, laid out for the filter.
pub struct Basis {
    /// From a class's 16 coefficients to 64 eigenvectors, in four panels.
    pub analysis: [[Panel<8>; 4]; 4],
    /// From 64 eigenvectors to a class's 16 coefficients.
    pub synthesis: [Panel<32>; 4],
    pub eigenvalues: Block,
    /// For noise whose rings are flat.
    pub band_shares: BandShares,
    /// -2 log of the weight.
    pub cost: f32,
    /// The variance of each cosine coefficient.
    pub diagonal: Block,
}

impl Basis {
    fn new(Family { weight, eigenvalues, eigenvectors }: &Family) -> Self {
        let squares: [[f32; SIZE]; SIZE] =
            from_fn(|coefficient| from_fn(|rank| eigenvectors[(rank, coefficient)].powi(2)));
        let transposed = eigenvectors.transposed().to_matrix();
        Self {
            analysis: from_fn(|class| {
                from_fn(|panel| Panel::new(&eigenvectors.data()[16 * (panel * SIZE + class)..], SIZE))
            }),
            synthesis: from_fn(|class| Panel::new(&transposed.data()[16 * class * SIZE..], SIZE)),
            eigenvalues: cast(*eigenvalues),
            band_shares: band_shares(eigenvectors, &[f32x4::ONE; SIZE / 4]),
            cost: -2.0 * weight.ln(),
            diagonal: cast(squares.map(|squares| dot(&squares, eigenvalues))),
        }
    }
}

/// The mixture, ready to filter.
pub struct LumaMixture {
    pub families: Vec<Family>,
    pub(super) bases: Vec<Basis>,
    /// For every sixteen families, the least of their energies.
    least_energies: Vec<f32>,
}

impl LumaMixture {
    /// The search keeps a family's number in the low bits of its cost.
    pub const MOST_FAMILIES: usize = 512;

    pub fn new(families: Vec<Family>) -> Self {
        assert!((1..=Self::MOST_FAMILIES).contains(&families.len()));
        let least_energies =
            families.chunks(16).map(|set| set.iter().map(Family::energy).fold(f32::MAX, f32::min)).collect();
        Self { bases: families.iter().map(Basis::new).collect(), least_energies, families }
    }

    /// With the families in rising order of energy, so that the search for a faint patch can stop early.
    pub fn sorted(families: Vec<Family>) -> Self {
        let mut order: Vec<u64> = families
            .iter()
            .zip(0..)
            .map(|(family, index)| u64::from(family.energy().to_bits()) << 32 | index)
            .collect();
        order.sort_unstable();
        Self::new(order.into_iter().map(|key| families[key as u32 as usize].clone()).collect())
    }

    /// How many sets of sixteen families, from the first, hold all that could explain a patch of this energy.
    #[inline]
    pub(super) fn plausible_sets(&self, energy: f32) -> usize {
        self.least_energies.iter().rposition(|&least| least < IMPLAUSIBLE * energy).map_or(1, |last| last + 1)
    }

    /// The variance of each cosine coefficient in a family.
    pub fn diagonal(&self, family: usize) -> &Block {
        &self.bases[family].diagonal
    }
}
