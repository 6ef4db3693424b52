//! The ten priors: their densities, their files, their training and their commands.

mod bundled;
mod command_line;
mod densities;
mod files;
mod mixture;

use std::sync::LazyLock;

use patchprior::Image;
use patchprior::priors::evaluation::{Score, Values};
use patchprior::priors::{Kind, Model, Source};

const CAMERA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/www/samples/camera.png");

static PHOTO: LazyLock<[Image; 1]> = LazyLock::new(|| {
    let photo = image::open(CAMERA).unwrap().to_luma32f();
    let (width, height) = (photo.width() as usize, photo.height() as usize);
    [Image { data: photo.into_raw(), width, height, channels: 1 }]
});

/// Every kind of prior over 2x2 patches, whose three dimensions are few enough to integrate over.
static TINY_MODELS: LazyLock<[Model; 10]> = LazyLock::new(|| {
    Kind::ALL.map(|kind| {
        Model::train(kind, Source::new(&*PHOTO, 2, 1), 0..kind.default_steps().div_ceil(200).max(2))
    })
});

fn mean(values: impl IntoIterator<Item = f64>) -> Score {
    Values(values.into_iter().collect()).score()
}
