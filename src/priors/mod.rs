//! Densities over image patches, behind one trait.
