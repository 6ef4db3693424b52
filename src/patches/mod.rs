//! Drawing patches from images, the DC-free basis, and whitening.
