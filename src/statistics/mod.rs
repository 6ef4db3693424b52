//! What natural images have in common, measured on any set of grey patches; and a prior small enough to draw.
//!
//! Real patches and a prior's samples are measured alike, so each statistic is a test that the prior passes or fails.
//!
//! ```
//! use patchprior::priors::Model;
//! use patchprior::statistics::Statistics;
//!
//! let measure = |name| -> Result<_, Box<dyn std::error::Error>> {
//!     let model = Model::from_bytes(&std::fs::read(format!("www/models/{name}-8.safetensors"))?)?;
//!     Ok(Statistics::new(&model.sample(5000, 1), 8, None))
//! };
//! assert!(measure("gsm")?.tails.kurtosis > 2.0 * measure("pca-gaussian")?.tails.kurtosis);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bow_tie;
mod edges;
mod moments;
mod neighbours;
pub mod pairs;
mod spectrum;
mod tails;

pub use bow_tie::BowTie;
pub use edges::Edges;
pub use neighbours::Neighbours;
pub use spectrum::{Spectrum, stripes};
pub use tails::Tails;

use crate::linalg::Matrix;
use moments::{ratio, root_mean_square};

/// The statistics of patches without their means, in pixel units. A ratio that flat patches leave undefined is 0.
pub struct Statistics {
    /// The root mean square of a pixel.
    pub contrast: f32,
    /// How alike adjacent pixels are.
    pub neighbours: Neighbours,
    /// The power at each spatial frequency.
    pub spectrum: Spectrum,
    /// The distribution of one filter's response.
    pub tails: Tails,
    /// How one filter's variance depends on another's response.
    pub bow_tie: BowTie,
    /// How often a strong patch has a single direction.
    pub edges: Edges,
}

impl Statistics {
    /// With a `contrast`, all the patches are first scaled by one factor to have it.
    ///
    /// Panics unless `side` is at least 3, and each row holds `side²` pixels.
    pub fn new(patches: &Matrix, side: usize, contrast: Option<f32>) -> Self {
        assert!(side >= 3 && patches.columns() == side * side);
        let mut patches = patches.clone().with_centred_rows();
        let own = root_mean_square(patches.data());
        let gain = contrast.map_or(1.0, |wanted| ratio(wanted.into(), own.into()));
        patches.data_mut().iter_mut().for_each(|pixel| *pixel *= gain);

        let filters = stripes(side);
        let responses = |filter| patches.times_vector(filters.row(filter));
        let tails = Tails::new(responses(0));
        Self {
            contrast: gain * own,
            neighbours: Neighbours::new(&patches),
            spectrum: Spectrum::new(&patches, side),
            bow_tie: BowTie::new(&tails.responses, responses(1)),
            edges: Edges::new(&patches, side),
            tails,
        }
    }
}
