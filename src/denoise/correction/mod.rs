//! The last pass of `Best`: a small learned correction to what the mixture and the groups found.
//!
//! A patch cannot see whether the faint pattern that it took for noise goes on around it. The correction
//! sees 34 pixels across. It is in units of the noise removed nearby, so where none was, it does nothing.

pub mod cells;
pub mod network;

use super::channels::Channels;
use super::plane::Area;
use crate::model_file::{ModelError, ModelFile};
use cells::{Cells, Tones};
use network::{LAYERS, Network};

pub const KIND: &str = "correction";

/// Each layer looks one cell further, and so do the inputs. An area can also end halfway through a cell.
pub const CORRECTION_REACH: i32 = 2 * (LAYERS as i32 + 1) + 1;

/// Predicts the error that is left in a filtered photo.
pub struct Correction {
    network: Network,
}

impl Correction {
    pub fn from_file(file: &ModelFile) -> Result<Self, ModelError> {
        file.expect_kind(KIND)?;
        Ok(Self { network: Network::read(file)? })
    }

    /// Corrects `area` of `filtered`, which covers [`CORRECTION_REACH`] more as far as the photo goes.
    pub(super) fn apply(&self, tones: &Tones, noisy: &Channels, filtered: &Channels, area: Area) -> Channels {
        let cells = Cells::new(tones, noisy, filtered, area.halved().grown(LAYERS as i32));
        let outputs = self.network.predict(&cells.inputs, cells.area.width());
        let mut corrected = filtered.map(|plane| plane.over(area));
        for (channel, plane) in corrected.planes_mut().enumerate() {
            for (y, row) in (area.top..).zip(plane.data.chunks_mut(area.width())) {
                for (x, pixel) in (area.left..).zip(row) {
                    let (output, unit) = cells.output_for(x, y, channel);
                    *pixel += unit * outputs[output];
                }
            }
        }
        corrected
    }
}
