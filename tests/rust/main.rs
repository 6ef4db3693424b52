//! The native integration tests, in one binary so that they link once.

mod csm;
mod photo;
mod denoise;
