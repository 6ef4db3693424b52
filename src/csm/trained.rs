//! A trained model with its control, its whitening and its history, and their file.

use std::sync::Arc;

use serde::Serialize;

use super::{Cell, Component, Filters, Gamma, Model, PIXELS, Thin, Whitener};
use crate::linalg::Matrix;
use crate::model_file::{ModelError, ModelFile, Precision, Provenance};
use crate::parameters::{check_range, factor};

const KIND: &str = "csm";

/// What learning recorded. Likelihoods are in nats per patch, on images that it never saw.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct History {
    /// The mean log-likelihood of a small fixed set of patches, at the start and after every `interval` steps.
    pub likelihood: Vec<f32>,
    /// The [distance between components](Model::component_distance), likewise.
    pub distance: Vec<f32>,
    /// The number of steps between two points of those curves.
    pub interval: usize,
    /// The steps at the start that learned variances alone.
    pub diagonal_steps: usize,
    /// The finished control's likelihood on the same small set.
    pub control_likelihood: f32,
    /// The finished model against the control, on a larger set.
    pub advantage: Advantage,
    /// With thin components: the same for the broad model whose filters it took, on the same patches.
    pub base_advantage: Option<Advantage>,
}

/// The model's log-likelihood less the control's, over some patches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Advantage {
    /// The mean difference, in nats per patch.
    pub mean: f32,
    /// The standard error of the mean.
    pub error: f32,
    /// On how many of the patches it is positive.
    pub wins: usize,
    /// How many patches were compared.
    pub patches: usize,
}

impl Advantage {
    pub(super) fn between(ours: &[f32], theirs: &[f32]) -> Self {
        let differences: Vec<f32> = ours.iter().zip(theirs).map(|(ours, theirs)| ours - theirs).collect();
        let count = differences.len() as f32;
        let mean = differences.iter().sum::<f32>() / count;
        let variance = differences.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / (count - 1.0);
        let wins = differences.iter().filter(|&&value| value > 0.0).count();
        Self { mean, error: (variance / count).sqrt(), wins, patches: differences.len() }
    }

    fn write(&self, file: &mut ModelFile, name: &str) {
        file.set(name, self.mean);
        file.set(&format!("{name}-error"), self.error);
        file.set(&format!("{name}-wins"), self.wins);
        file.set(&format!("{name}-patches"), self.patches);
    }

    fn read(file: &ModelFile, name: &str) -> Result<Self, ModelError> {
        Ok(Self {
            mean: file.get(name)?,
            error: file.get(&format!("{name}-error"))?,
            wins: file.get(&format!("{name}-wins"))?,
            patches: file.get(&format!("{name}-patches"))?,
        })
    }
}

/// All that `patchprior train csm` makes.
#[derive(Clone, Debug)]
pub struct Csm {
    /// The Component Scale Mixture itself.
    pub model: Model,
    /// The control: a Gaussian scale mixture with the same filters, noise and priors, learned in the same way.
    pub control: Model,
    /// What turns a patch of a photo into a stimulus.
    pub whitener: Whitener,
    /// What was recorded while it learned.
    pub history: History,
}

impl Csm {
    /// The place and the preferred stripes of each cell.
    pub fn cells(&self) -> Vec<Cell> {
        self.model.filters.pixels.iter_rows().map(Cell::of).collect()
    }

    /// Its model file.
    pub fn to_file(&self, provenance: &Provenance) -> ModelFile {
        let mut file = ModelFile::new(KIND, provenance);
        file.insert_matrix("filters", &self.model.filters.pixels, Precision::Half);
        file.insert_matrix("whitening", &self.whitener.scaled_axes, Precision::Half);
        file.set("noise-variance", self.model.filters.noise_variance);
        for (name, model) in [("components", &self.model), ("control", &self.control)] {
            let factors: Vec<_> =
                model.components.iter().map(|component| component.factor.packed()).collect();
            file.insert(name, &[factors.len(), factors[0].len()], &factors.concat(), Precision::Half);
        }
        file.insert_vector("likelihood", &self.history.likelihood);
        file.insert_vector("distance", &self.history.distance);
        self.history.advantage.write(&mut file, "advantage");
        if let Some(advantage) = self.history.base_advantage {
            advantage.write(&mut file, "base-advantage");
        }
        if let Some(thin) = &self.model.thin {
            write_thin(&mut file, thin);
            file.set("interval", self.history.interval);
        }
        file.set("diagonal-steps", self.history.diagonal_steps);
        file.set("control-likelihood", self.history.control_likelihood);
        file
    }

    /// Reads a model file of kind `csm`, and checks that its parts fit together.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let file = ModelFile::from_bytes(bytes)?;
        file.expect_kind(KIND)?;
        let filters = file.matrix("filters")?;
        let whitening = file.matrix("whitening")?;
        let fits = filters.columns() == PIXELS && whitening.columns() == PIXELS && filters.rows() < PIXELS;
        ModelError::unless(fits, "its filters do not fit a patch of 24 x 24 pixels")?;
        let noise_variance: f32 = file.get("noise-variance")?;
        let noise_fits = (1e-9..=1e9).contains(&noise_variance);
        ModelError::unless(noise_fits, "its noise is not positive, or is too extreme")?;
        check_range("filters", filters.data())?;
        check_range("whitening axes", whitening.data())?;
        let filters = Arc::new(Filters::new(filters, noise_variance));
        let invertible = filters.noise.diagonal().iter().all(|variance| *variance < 1e6 * noise_variance);
        ModelError::unless(invertible, "its filters are not linearly independent")?;
        let model = |name| {
            let component = |packed| factor(name, packed, filters.count()).map(Component::from_factor);
            let factors = file.matrix(name)?;
            let components = factors.iter_rows().map(component).collect::<Result<_, ModelError>>()?;
            Ok::<_, ModelError>(Model::new(filters.clone(), components))
        };
        let history = History {
            likelihood: file.vector("likelihood")?,
            distance: file.vector("distance")?,
            diagonal_steps: file.get("diagonal-steps")?,
            control_likelihood: file.get("control-likelihood")?,
            interval: file.get("interval").unwrap_or(1),
            advantage: Advantage::read(&file, "advantage")?,
            base_advantage: Advantage::read(&file, "base-advantage").ok(),
        };
        Ok(Self {
            model: model("components")?.with_thin(read_thin(&file, filters.count())?),
            control: model("control")?,
            whitener: Whitener::new(whitening),
            history,
        })
    }
}

/// Each row is stored in bytes, with its own scale. That makes the file one of version 2, so a reader that would
/// overlook the thin components refuses it.
fn write_thin(file: &mut ModelFile, thin: &Thin) {
    let roots = thin.roots();
    let largest = |row: &[f32]| row.iter().fold(f32::MIN_POSITIVE, |most, entry| most.max(entry.abs()));
    let scales: Vec<f32> = roots.iter_rows().map(largest).collect();
    let scaled = Matrix::from_fn(roots.rows(), roots.columns(), |row, cell| roots[(row, cell)] / scales[row]);
    file.insert("thin", &[thin.count(), thin.rank(), roots.columns()], scaled.data(), Precision::Byte);
    file.insert_vector("thin-scales", &scales);
    file.set("thin-prior-shape", thin.strength.shape);
    file.set("thin-prior-scale", thin.strength.scale);
}

fn read_thin(file: &ModelFile, cells: usize) -> Result<Option<Thin>, ModelError> {
    if file.get::<String>("thin-prior-shape").is_err() {
        return Ok(None);
    }
    let ([count, rank, columns], scaled) = file.tensor("thin")?;
    let scales = file.vector("thin-scales")?;
    let fits = columns == cells && rank <= cells && scales.len() == count * rank;
    ModelError::unless(fits, "its thin components do not fit its filters")?;
    let roots = Matrix::from_fn(count * rank, cells, |row, cell| scaled[row * cells + cell] * scales[row]);
    check_range("thin components", roots.data())?;
    let strength = Gamma { shape: file.get("thin-prior-shape")?, scale: file.get("thin-prior-scale")? };
    let is_sparse = (0.01..=1.0).contains(&strength.shape) && (1e-6..=1e6).contains(&strength.scale);
    ModelError::unless(is_sparse, "the prior of its thin components is not sparse, or is too extreme")?;
    Ok(Some(Thin::new(roots, rank, strength)))
}
