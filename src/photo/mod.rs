//! Decoding and encoding photo files, with their metadata.
