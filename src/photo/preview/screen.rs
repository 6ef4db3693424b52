//! From a photo's own colours to sRGB bytes.

use moxcms::{ColorProfile, DataColorSpace, ParametricCurve, ToneReprCurve};

use crate::photo::colour::{ToSrgb, srgb};
use crate::photo::format::HAS_RARE_CODECS;
use crate::photo::plane::{round, to_byte};

/// The steps of the tables to linear light: sixteen to each 8-bit level, so that those levels are exact.
const INPUT_STEPS: usize = 255 * 16;
/// The steps of the table from linear light. One is a fifth of an 8-bit level where sRGB's curve is steepest.
const LINEAR_STEPS: usize = 1 << 14;

/// The conversion for one profile.
pub enum Screen {
    /// The pixels are sRGB already, or have no profile that can be used.
    Direct,
    /// Nearly every profile is three curves and a matrix. In wasm, tables for those are several times as
    /// fast as the general conversion.
    Matrix {
        to_linear: [Vec<f32>; 3],
        matrix: [[f32; 3]; 3],
        from_linear: Vec<u8>,
    },
    General(ToSrgb),
}

impl Screen {
    pub fn new(profile: Option<&[u8]>, channels: usize) -> Self {
        let profile = profile.and_then(|bytes| ColorProfile::new_from_slice(bytes).ok());
        profile.and_then(|profile| Self::for_profile(&profile, channels)).unwrap_or(Self::Direct)
    }

    /// Whether a profile is one of the few that need the general conversion.
    pub fn is_general(profile: Option<&[u8]>) -> bool {
        let profile = profile.and_then(|bytes| ColorProfile::new_from_slice(bytes).ok());
        profile.is_some_and(|profile| profile.color_space == DataColorSpace::Rgb && !is_matrix(&profile))
    }

    fn for_profile(profile: &ColorProfile, channels: usize) -> Option<Self> {
        let (curves, matrix) = match profile.color_space {
            DataColorSpace::Gray if channels == 1 => ([&profile.gray_trc; 3], moxcms::Matrix3d::IDENTITY),
            _ if is_matrix(profile) => {
                ([&profile.red_trc, &profile.green_trc, &profile.blue_trc], profile.transform_matrix(&srgb()))
            }
            _ if !HAS_RARE_CODECS => return None,
            _ => return ToSrgb::new(profile, DataColorSpace::Rgb).map(Self::General),
        };
        let [red, green, blue] = curves.map(|curve| curve.as_ref().and_then(linear_light_table));
        Some(Self::Matrix {
            to_linear: [red?, green?, blue?],
            matrix: matrix.v.map(|row| row.map(|weight| weight as f32)),
            from_linear: steps(LINEAR_STEPS).map(encode_srgb).map(to_byte).collect(),
        })
    }

    /// Converts a row of RGBA with straight alpha.
    pub fn convert(&self, pixels: &[[f32; 4]], row: &mut [[u8; 4]]) {
        let samples = row.as_flattened_mut().iter_mut().zip(pixels.as_flattened());
        samples.for_each(|(byte, &value)| *byte = to_byte(value));
        match self {
            Self::Matrix { to_linear, matrix, from_linear } => {
                for (bytes, pixel) in row.iter_mut().zip(pixels) {
                    let light = |channel: usize| to_linear[channel][round(pixel[channel], INPUT_STEPS)];
                    let (red, green, blue) = (light(0), light(1), light(2));
                    for (byte, mix) in bytes.iter_mut().zip(matrix) {
                        *byte =
                            from_linear[round(mix[0] * red + mix[1] * green + mix[2] * blue, LINEAR_STEPS)];
                    }
                }
            }
            Self::General(to_srgb) if HAS_RARE_CODECS => {
                to_srgb.convert(pixels, |x, colour| row[x][..3].copy_from_slice(&colour.map(to_byte)));
            }
            _ => {}
        }
    }
}

fn is_matrix(profile: &ColorProfile) -> bool {
    profile.is_matrix_shaper() && profile.lut_a_to_b_perceptual.is_none()
}

/// A profile's tone curve at each of [`INPUT_STEPS`] (ICC.1, sections 10.6 and 10.18). The evaluators of moxcms would
/// add the tables of a second `powf` to the download.
fn linear_light_table(curve: &ToneReprCurve) -> Option<Vec<f32>> {
    let light = |x: f32| match curve {
        ToneReprCurve::Parametric(parameters) => {
            let ParametricCurve { g, a, b, c, d, e, f } = ParametricCurve::new(parameters)?;
            Some(if x < d { c * x + f } else { (a * x + b).powf(g) + e })
        }
        ToneReprCurve::Lut(entries) => Some(match entries[..] {
            [] => x,
            // A lone entry is a gamma, in 8.8 fixed point.
            [gamma] => x.powf(f32::from(gamma) / 256.0),
            _ => {
                let position = x * (entries.len() - 1) as f32;
                let [below, above] =
                    [position.floor(), position.ceil()].map(|at| f32::from(entries[at as usize]));
                (below + (above - below) * position.fract()) / 65535.0
            }
        }),
    };
    steps(INPUT_STEPS).map(light).collect()
}

/// The transfer function of sRGB (IEC 61966-2-1).
fn encode_srgb(light: f32) -> f32 {
    if light < 0.0031308 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// From 0 to 1 inclusive.
fn steps(count: usize) -> impl Iterator<Item = f32> {
    (0..=count).map(move |step| step as f32 / count as f32)
}
