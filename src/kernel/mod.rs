//! The one integer kernel, with which the mixtures and the networks multiply.
//!
//! Small integers are packed into 32-bit words, two or four in each. The kernel multiplies a word of inputs by
//! a word of weights, part by part, and adds the products to a 32-bit sum. Each instruction set has a twin of
//! that step. The sums are exact, so every twin gives the same picture.

#[cfg(target_arch = "aarch64")]
mod neon;
mod panel;
#[cfg(not(target_arch = "wasm32"))]
mod scalar;
mod tiles;
#[cfg(target_arch = "wasm32")]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use panel::{Panel, UNIT, pack, round, round_eight};
#[cfg(not(target_arch = "wasm32"))]
use scalar::Scalar;
use tiles::multiply;
#[cfg(all(target_arch = "wasm32", feature = "bind-denoiser"))]
pub use wasm::allow_relaxed_simd;

/// The outputs in a [`Row`] of weights.
pub const OUTPUTS: usize = 16;
/// A [`Product`] is computed for a multiple of this many positions.
pub const POSITIONS: usize = 8;

/// One word of weights for each of sixteen outputs.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Row(pub [i32; OUTPUTS]);

/// How the sums of sixteen outputs become floats. Each starts from `starts`, is scaled, and has its bias added.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Scaling {
    pub starts: [i32; OUTPUTS],
    pub scales: [f32; OUTPUTS],
    pub biases: [f32; OUTPUTS],
}

/// What a word holds, from its lowest bits up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// Two signed 16-bit integers.
    Pairs,
    /// Four bytes. Weights are signed. Inputs run from 0 to 127, the range on which all processors agree.
    Quads,
}

/// A matrix product, or a convolution: `offsets` says where each word of weights finds its inputs.
#[derive(Clone, Copy)]
pub struct Product<'a> {
    pub packing: Packing,
    /// Position `p` multiplies `inputs[offsets[k] + p]` by the weights' row `k`.
    pub inputs: &'a [i32],
    pub offsets: &'a [usize],
    /// A row for each offset for the first sixteen outputs, then the same for the next sixteen, and so on.
    pub weights: &'a [Row],
    /// One for every sixteen outputs.
    pub scalings: &'a [Scaling],
}

/// A set of instructions that this processor is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Instructions);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instructions {
    /// Plain Rust, which is the reference for the others.
    #[cfg(not(target_arch = "wasm32"))]
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Sse2,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// AVX-512 with the vector neural network instructions.
    #[cfg(target_arch = "x86_64")]
    Vnni,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_arch = "wasm32")]
    Simd128,
    #[cfg(all(target_arch = "wasm32", feature = "bind-denoiser"))]
    RelaxedSimd,
}

impl Kernel {
    /// Those that this processor can run, from the slowest to the fastest.
    fn available() -> impl DoubleEndedIterator<Item = Self> {
        let candidates = [
            #[cfg(not(target_arch = "wasm32"))]
            (Instructions::Scalar, true),
            #[cfg(target_arch = "x86_64")]
            (Instructions::Sse2, true),
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx2, is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "x86_64")]
            (Instructions::Vnni, x86::has_vnni()),
            #[cfg(target_arch = "aarch64")]
            (Instructions::Neon, true),
            #[cfg(target_arch = "wasm32")]
            (Instructions::Simd128, true),
            #[cfg(all(target_arch = "wasm32", feature = "bind-denoiser"))]
            (Instructions::RelaxedSimd, wasm::is_relaxed_simd_allowed()),
        ];
        candidates
            .into_iter()
            .filter(|&(_, is_present)| is_present)
            .map(|(instructions, _)| Self(instructions))
    }

    pub fn fastest() -> Self {
        Self::available().next_back().expect("every processor has a kernel")
    }

    /// The faster packing for values that fit in bytes. Quads pay only where one instruction multiplies them.
    pub fn packing_of_bytes(self) -> Packing {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Instructions::Vnni => Packing::Quads,
            #[cfg(all(target_arch = "wasm32", feature = "bind-denoiser"))]
            Instructions::RelaxedSimd => Packing::Quads,
            _ => Packing::Pairs,
        }
    }

    /// Fills `values` with the outputs of each position in turn. Sums that overflow wrap around.
    pub fn multiply(self, product: Product, values: &mut [f32]) {
        // SAFETY: a `Kernel` is only ever made for instructions that the processor has.
        unsafe {
            match self.0 {
                #[cfg(not(target_arch = "wasm32"))]
                Instructions::Scalar => multiply::<Scalar, 1, 1>(product, values),
                #[cfg(target_arch = "x86_64")]
                Instructions::Sse2 => multiply::<x86::Sse2, 2, 4>(product, values),
                #[cfg(target_arch = "x86_64")]
                Instructions::Avx2 => x86::with_avx2(
                    #[inline(always)]
                    || multiply::<x86::Avx2, 4, 2>(product, values),
                ),
                #[cfg(target_arch = "x86_64")]
                Instructions::Vnni => x86::with_vnni(
                    #[inline(always)]
                    || multiply::<x86::Vnni, 8, 3>(product, values),
                ),
                #[cfg(target_arch = "aarch64")]
                Instructions::Neon => multiply::<neon::Neon, 4, 4>(product, values),
                #[cfg(all(target_arch = "wasm32", feature = "bind-denoiser"))]
                Instructions::RelaxedSimd if product.packing == Packing::Quads => {
                    wasm::multiply_quads(product, values)
                }
                #[cfg(target_arch = "wasm32")]
                _ => multiply::<wasm::Simd128, 2, 4>(product, values),
            }
        }
    }

    /// The product of sixteen rows of a matrix with one vector, whose entries come in pairs.
    #[inline(always)]
    fn times_vector<const WORDS: usize>(self, weights: &[Row; WORDS], pairs: &[i32; WORDS]) -> Row {
        // SAFETY: as in `multiply`.
        unsafe {
            match self.0 {
                #[cfg(not(target_arch = "wasm32"))]
                Instructions::Scalar => tiles::times_vector::<Scalar, 16, 1, WORDS>(weights, pairs),
                #[cfg(target_arch = "x86_64")]
                Instructions::Sse2 => tiles::times_vector::<x86::Sse2, 4, 1, WORDS>(weights, pairs),
                #[cfg(target_arch = "x86_64")]
                Instructions::Avx2 => tiles::times_vector::<x86::Avx2, 2, 1, WORDS>(weights, pairs),
                #[cfg(target_arch = "x86_64")]
                Instructions::Vnni => tiles::times_vector::<x86::Vnni, 1, 4, WORDS>(weights, pairs),
                #[cfg(target_arch = "aarch64")]
                Instructions::Neon => tiles::times_vector::<neon::Neon, 4, 1, WORDS>(weights, pairs),
                #[cfg(target_arch = "wasm32")]
                _ => tiles::times_vector::<wasm::Simd128, 4, 1, WORDS>(weights, pairs),
            }
        }
    }
}

/// Runs `work` with the fastest kernel, and compiled for the processor's widest vectors. Only code that is
/// inlined into `work` gains. Rust never fuses or reorders arithmetic on floats, so the result is the same.
#[inline(always)]
pub fn at_full_width<T>(work: impl FnOnce(Kernel) -> T) -> T {
    // Each branch names its kernel, so that the compiler drops the other twins from it.
    #[cfg(target_arch = "x86_64")]
    // SAFETY: as in `Kernel::multiply`.
    return match Kernel::fastest().0 {
        Instructions::Vnni => unsafe {
            x86::with_vnni(
                #[inline(always)]
                || work(Kernel(Instructions::Vnni)),
            )
        },
        Instructions::Avx2 => unsafe {
            x86::with_avx2(
                #[inline(always)]
                || work(Kernel(Instructions::Avx2)),
            )
        },
        _ => work(Kernel(Instructions::Sse2)),
    };
    #[cfg(not(target_arch = "x86_64"))]
    work(Kernel::fastest())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Words whose bits are all over the place.
    fn words(count: usize, seed: i32) -> Vec<i32> {
        (1..=count as i32).map(|at| (at * at + seed).wrapping_mul(0x6D2B_79F5).rotate_left(13)).collect()
    }

    fn rows(count: usize) -> Vec<Row> {
        words(count * OUTPUTS, 7).as_chunks().0.iter().copied().map(Row).collect()
    }

    fn scaling(start: i32, scale: f32, bias: f32) -> Scaling {
        Scaling { starts: [start; OUTPUTS], scales: [scale; OUTPUTS], biases: [bias; OUTPUTS] }
    }

    #[test]
    fn the_reference_multiplies_part_by_part() {
        let check = |packing, input, weight, sum: i32| {
            let mut values = [0.0; POSITIONS * OUTPUTS];
            let product = Product {
                packing,
                inputs: &[input; POSITIONS],
                offsets: &[0],
                weights: &[Row([weight; OUTPUTS])],
                scalings: &[scaling(3, 0.5, 0.25)],
            };
            Kernel(Instructions::Scalar).multiply(product, &mut values);
            assert_eq!(values[0], 0.5 * (3 + sum) as f32 + 0.25);
        };
        check(Packing::Pairs, 300 << 16 | 7, -2 << 16 | 5, 300 * -2 + 7 * 5);
        let bytes = |parts: [i8; 4]| i32::from_le_bytes(parts.map(i8::cast_unsigned));
        check(Packing::Quads, bytes([127, 1, 2, 3]), bytes([-127, 4, -5, 6]), -127 * 127 + 4 - 10 + 18);
    }

    #[test]
    fn every_twin_gives_the_sums_of_the_reference() {
        let offsets = [0, 3, 40, 41, 17, 2, 9];
        for (packing, mask) in [(Packing::Pairs, -1), (Packing::Quads, 0x7F7F_7F7F)] {
            let inputs: Vec<i32> = words(41 + 3 * POSITIONS, 1).iter().map(|word| word & mask).collect();
            for panels in 1..=7 {
                let weights = rows(panels * offsets.len());
                let scalings: Vec<_> =
                    (1..=panels).map(|at| scaling(at as i32, 0.3 / at as f32, 0.1)).collect();
                let results: Vec<_> = Kernel::available()
                    .map(|kernel| {
                        let mut values = vec![0.0; 3 * POSITIONS * panels * OUTPUTS];
                        let product = Product {
                            packing,
                            inputs: &inputs,
                            offsets: &offsets,
                            weights: &weights,
                            scalings: &scalings,
                        };
                        kernel.multiply(product, &mut values);
                        let vector =
                            kernel.times_vector::<4>(&weights.as_chunks().0[0], &inputs.as_chunks().0[0]);
                        (values, vector.0)
                    })
                    .collect();
                assert!(
                    results.len() > 1 && results.iter().all(|result| *result == results[0]),
                    "{packing:?}"
                );
            }
        }
    }
}
