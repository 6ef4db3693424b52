//! A learned correction to what the mixture found.
//!
//! A patch cannot see whether the faint pattern that it took for noise goes on around it. The correction
//! can. It is in units of the noise removed nearby, so where none was, it does nothing.

pub mod inputs;
pub mod network;
mod speciality;

use std::sync::LazyLock;

use super::{Input, Pass};
use crate::model_file::{ModelError, ModelFile};
use crate::network::{Network, Stream};
use crate::picture::channels::Channels;
use crate::picture::plane::Area;
use inputs::{View, output_for};
use network::{ALIGNMENT, network, outline};
pub use speciality::Speciality;

pub const KIND: &str = "correction";
/// The entry in a correction's file that names its [`Speciality`].
pub const SPECIALITY: &str = "speciality";

/// No output goes beyond this, however unlike the training photos a picture is.
pub const LARGEST_OUTPUT: f32 = 3.0;

/// Predicts the error that is left in a filtered photo.
pub struct Correction {
    pub speciality: Speciality,
    network: Network,
}

impl Correction {
    pub fn from_file(file: &ModelFile) -> Result<Self, ModelError> {
        file.expect_kind(KIND)?;
        Ok(Self { speciality: file.get(SPECIALITY)?, network: Network::read(file, &outline())? })
    }
}

/// How far an output depends on the inputs, in positions of the half-size map. A position also depends on the
/// others with which it shares a position at quarter size.
static NETWORK_REACH: LazyLock<i32> = LazyLock::new(|| outline().reach() as i32 + ALIGNMENT - 1);

/// The [reach](Pass::reach) of a correction, which is known before its weights are loaded.
pub fn reach() -> i32 {
    // The inputs look one position further than the network. An area can also end halfway through a position.
    2 * (*NETWORK_REACH + 1) + 1
}

impl Pass for &Correction {
    fn reach(&self) -> i32 {
        reach()
    }

    fn apply(&self, input: Input, estimate: Channels, area: Area) -> Channels {
        let positions =
            area.halved().grown(*NETWORK_REACH).within(input.noisy.luma.area.halved()).aligned(ALIGNMENT);
        let bands = (positions.top..positions.bottom).step_by(ALIGNMENT as usize);
        let bands = bands.map(|top| Area { top, bottom: top + ALIGNMENT, ..positions });
        let view = View::new(input, &estimate, positions);
        let inputs = bands.clone().map(|band| view.inputs(band));
        let outputs =
            Stream::run(&self.network, inputs, |stream, band| network(stream, band, positions.width()));

        let mut corrected = estimate.map(|plane| plane.over(area));
        for (band, outputs) in bands.zip(outputs) {
            let pixels = band.doubled().within(area);
            for (channel, plane) in corrected.planes_mut().enumerate() {
                for y in pixels.top..pixels.bottom {
                    let start = plane.offset(area.left, y);
                    for (x, pixel) in (area.left..).zip(&mut plane.data[start..][..area.width()]) {
                        let output = outputs.data()[output_for(band, x, y, channel)];
                        *pixel += view.unit(x, y, channel) * output.clamp(-LARGEST_OUTPUT, LARGEST_OUTPUT);
                    }
                }
            }
        }
        corrected
    }
}
