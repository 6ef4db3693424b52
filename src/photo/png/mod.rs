//! PNG files: a series of typed chunks (W3C PNG, third edition).

mod colour;
mod read;
mod text;
mod write;

pub use read::read;
pub use write::write;
