//! What the priors over grey patches train on, and the patches held out to score them.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use patchprior::patches::{self, Basis};
use patchprior::priors::{Model, SIDES, bits_per_pixel};
use patchprior::{Image, Matrix, Rect, random};

use super::{Common, within};
use crate::images::{self, Channels};

#[derive(Args)]
pub struct Grey {
    #[command(flatten)]
    pub common: Common,
    /// The side of a patch, in pixels
    #[arg(long, default_value_t = 8, value_name = "PIXELS", value_parser = within(SIDES))]
    pub side: usize,
    /// A folder of other images to score the model on [default: the bottom tenth of each training image]
    #[arg(long, value_name = "FOLDER")]
    validation: Option<PathBuf>,
}

pub struct Data {
    pub images: Vec<Image>,
    pub held_out: HeldOut,
}

/// Coefficients of patches that share no pixel with the training images.
pub struct HeldOut(Matrix);

impl Grey {
    /// Loads the images, and draws about `held_out` patches to score on.
    pub fn load(&self, held_out: usize) -> Result<Data> {
        self.common.check_output()?;
        let mut images = images::load_folder(&self.common.images, Channels::Grey, self.side)?;
        let validation = match &self.validation {
            Some(folder) => images::load_folder(folder, Channels::Grey, self.side)?,
            None => images.iter_mut().filter_map(|image| split_off_bottom(image, self.side)).collect(),
        };
        let textured = patches::draw_textured(&images, self.side, 10_000, &mut random::seeded(0));
        ensure!(textured.rows() > 0, "The images in {} are blank", self.common.images.display());
        let basis = Basis::new(self.side);
        let held_out = match validation.is_empty() {
            true => Matrix::zeros(0, self.side * self.side),
            false => patches::draw_textured(&validation, self.side, held_out, &mut random::seeded(0)),
        };
        Ok(Data { held_out: HeldOut(basis.project(&held_out)), images })
    }

    /// Writes a model that took so many steps, unless it would not load again.
    pub fn save(&self, model: &Model, steps: usize) -> Result<()> {
        let mut file = model.to_file(&self.common.provenance());
        file.set("steps", steps);
        ensure!(
            Model::from_file(&file).is_ok(),
            "The images in {} have too little variety to fit a {} model: their patches do not vary in every \
             direction. Use more or larger photographs",
            self.common.images.display(),
            model.kind()
        );
        self.common.save(&file)
    }
}

/// Removes and returns the bottom tenth of an image, if both parts can hold a patch.
fn split_off_bottom(image: &mut Image, side: usize) -> Option<Image> {
    let height = side.max(image.height / 10);
    let y = Some(image.height - height).filter(|&y| y >= side)?;
    let bottom = image.crop(Rect { y, height, ..image.bounds() });
    *image = image.crop(Rect { height: y, ..image.bounds() });
    Some(bottom)
}

impl HeldOut {
    /// The mean of a model's log density, in words.
    pub fn describe(&self, log_density: impl FnOnce(&Matrix) -> Vec<f64>) -> String {
        let nats = log_density(&self.0);
        if nats.is_empty() {
            return "no held-out score, as the images are too small or too flat".into();
        }
        let bits = bits_per_pixel(nats.iter().sum::<f64>() / nats.len() as f64, self.0.columns());
        format!("{bits:.4} bits/pixel on {} held-out patches", nats.len())
    }
}
