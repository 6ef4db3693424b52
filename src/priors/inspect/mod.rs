//! Looking inside a prior: what the teaching figures show.

mod components;
mod lesson;
mod orientation;
mod pixels;
mod sweep;

pub use components::{Axes, Components, Explanation, NotAMixture, Portrait};
pub use lesson::Lesson;
pub use orientation::Orientation;
pub use pixels::{BANK_SIDE, add_noise, psnr, real_patches, sort_by_contrast};
pub use sweep::Sweep;
