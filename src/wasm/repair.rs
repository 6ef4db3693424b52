//! The denoiser's repairs: strokes are cut into pieces, and each piece is filled on its own.

use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::from_value;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::boundary::{read, write, write_all};
use super::denoise::Denoiser;
use crate::denoise::{Quality, Tile};
use crate::restore::{Mask, Piece, Stroke};
use crate::{Image, Rect};

/// Strokes on an upright photo, with its stored size and its EXIF orientation.
#[derive(Deserialize, Tsify)]
pub struct Brushwork {
    strokes: Vec<Stroke>,
    width: usize,
    height: usize,
    orientation: u8,
}

impl Brushwork {
    fn stored(&self) -> Vec<Stroke> {
        self.strokes
            .iter()
            .map(|stroke| stroke.to_stored(self.width, self.height, self.orientation))
            .collect()
    }
}

#[derive(Serialize, Tsify)]
pub struct PlannedPiece {
    piece: Piece,
    /// The denoised pixels that depend on its fill.
    affected: Rect,
}

#[wasm_bindgen]
impl Denoiser {
    #[wasm_bindgen(js_name = planRepairs)]
    pub fn plan_repairs(
        &self,
        work: Ts<Brushwork>,
        quality: Ts<Quality>,
    ) -> Result<Vec<Ts<PlannedPiece>>, JsError> {
        let work = read(work)?;
        let quality = read(quality)?;
        let bounds = Rect { x: 0, y: 0, width: work.width, height: work.height };
        let plan = |piece: Piece| {
            let affected = self.0.affected_by(bounds, piece.target, quality);
            Ok(write(&PlannedPiece { piece, affected })?)
        };
        Mask::from_strokes(work.width, work.height, &work.stored())?.pieces().into_iter().map(plan).collect()
    }

    /// For each stroke, 1 if its fill is a guess.
    pub fn guesses(&self, work: Ts<Brushwork>) -> Result<Vec<u8>, JsError> {
        let work = read(work)?;
        let strokes = work.stored();
        let mask = Mask::from_strokes(work.width, work.height, &strokes)?;
        Ok(strokes.iter().map(|stroke| mask.is_guess(stroke).into()).collect())
    }

    /// The new values in the piece's target, which are NaN where it stays as it was. `pixels` are those of its source.
    pub fn fill(
        &self,
        piece: Ts<Piece>,
        pixels: Vec<f32>,
        channels: usize,
        noise: JsValue,
    ) -> Result<Vec<f32>, JsError> {
        let piece = read(piece)?;
        let source = Image { data: pixels, width: piece.source.width, height: piece.source.height, channels };
        Ok(piece.fill(&self.0, &source, &from_value(noise)?)?.pixels.data)
    }

    /// A tile for each of these parts of a picture.
    #[wasm_bindgen(js_name = tilesFor)]
    pub fn tiles_for(
        &self,
        bounds: Ts<Rect>,
        targets: Vec<Ts<Rect>>,
        quality: Ts<Quality>,
    ) -> Result<Vec<Ts<Tile>>, JsError> {
        let bounds = read(bounds)?;
        let quality = read(quality)?;
        let tile = |target| Ok(self.0.tile_for(bounds, read(target)?, quality));
        Ok(write_all(&targets.into_iter().map(tile).collect::<Result<Vec<_>, JsError>>()?)?)
    }
}
