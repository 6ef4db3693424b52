//! Saving a picture as a real JPEG file, and opening it again.

use jpeg_encoder::{ChromaSubsamplingMethod, ColorType, Encoder, SamplingFactor};
use rand::RngExt;

use super::{log_uniform, pick};
use crate::Quantisation;
use crate::photo::Photo;
use crate::picture::plane::Area;
use crate::picture::planes::Picture;
use crate::random::Generator;

/// At a quality in this range, and more often a high one. The grid of blocks is often shifted, as when a picture
/// is cropped later.
pub fn compress(picture: &Picture, [lowest, highest]: [u8; 2], generator: &mut Generator) -> Picture {
    let [left, top] = [(); 2].map(|()| generator.random_range(0..8));
    let area = picture.area();
    let is_cropped = generator.random_bool(0.25);
    let (left, top) = if is_cropped { (left, top) } else { (0, 0) };
    let quality = 104 - log_uniform(f32::from(104 - highest), f32::from(104 - lowest), generator) as u8;
    let (saved, _) = save(&picture.crop(Area { left: -left, top: -top, ..area }), quality, generator);
    saved.crop(Area { left, top, right: area.right + left, bottom: area.bottom + top })
}

/// With any of the usual samplings of colour.
pub fn save(picture: &Picture, quality: u8, generator: &mut Generator) -> (Picture, Quantisation) {
    let image = picture.to_image();
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, quality);
    let sampling =
        [(SamplingFactor::F_2_2, 0.55), (SamplingFactor::F_2_1, 0.25), (SamplingFactor::F_1_1, 0.2)];
    encoder.set_sampling_factor(pick(sampling, generator));
    encoder.set_chroma_subsampling_method(ChromaSubsamplingMethod::Average);
    let colour = if image.channels == 1 { ColorType::Luma } else { ColorType::Rgb };
    let bytes: Vec<u8> = image.data.iter().map(|value| (value * 255.0 + 0.5) as u8).collect();
    encoder.encode(&bytes, image.width as u16, image.height as u16, colour).expect("the picture is small");

    let photo = Photo::open(&file).expect("the file is sound");
    let mut saved = Picture::from_image(&photo.read(photo.bounds()).expect("the picture is small"));
    // A picture whose colour has all been rounded away opens as grey.
    saved.0.resize(image.channels, saved.0[0].clone());
    (saved, photo.quantisation().expect("the file is a JPEG"))
}
