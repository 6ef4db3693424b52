//! What each component expects: which cells it uses, which of them go together, and the pictures it makes.

use serde::Serialize;

use super::pairs;
use crate::csm::model::gaussian;
use crate::csm::{Cell, Model};
use crate::linalg::{Cholesky, Matrix, descending_order, dot};
use crate::random::{Generator, normal, seeded};

/// Links are sought among this many of a component's most active cells.
const ACTIVE_CELLS: usize = 40;
const LINKS: usize = 20;
const SAMPLES: usize = 4;

/// Two cells, and their correlation under each component of the model and then under the control.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Link {
    /// Indices into the model's cells.
    pub cells: [usize; 2],
    /// One for each component, then one for the control.
    pub correlations: Vec<f32>,
}

/// What one component expects.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Portrait {
    /// The standard deviation of each cell.
    pub deviations: Vec<f32>,
    /// The most correlated pairs under this component, the strongest first.
    pub links: Vec<Link>,
    /// A few pictures `A v` with `v` drawn from this component alone, one after another.
    pub samples: Vec<f32>,
    /// For a thin component, the picture that it expects most: the longest row of `U_k`, as pixels.
    pub contour: Option<Vec<f32>>,
    /// The place and the angle of that contour.
    pub shape: Option<Cell>,
}

/// `U_kᵀ` of either kind of component.
enum Root<'a> {
    Broad(&'a Cholesky),
    Thin(Matrix),
}

impl Root<'_> {
    fn all(model: &Model) -> impl Iterator<Item = Root<'_>> {
        let thin = model.thin.iter().flat_map(|thin| (0..thin.count()).map(move |k| thin.root(k)));
        let broad = model.components.iter().map(|component| Root::Broad(&component.factor));
        broad.chain(thin.map(|root| Root::Thin(root.transposed().to_matrix())))
    }

    fn covariance(&self, first: usize, second: usize) -> f32 {
        match self {
            Self::Broad(factor) => {
                let last = first.min(second);
                dot(&factor.row(first)[..=last], &factor.row(second)[..=last])
            }
            Self::Thin(root) => dot(root.row(first), root.row(second)),
        }
    }

    fn correlation(&self, (first, second): (usize, usize)) -> f32 {
        let variances = self.covariance(first, first) * self.covariance(second, second);
        self.covariance(first, second) / variances.sqrt().max(f32::MIN_POSITIVE)
    }

    fn draw(&self, generator: &mut Generator) -> Vec<f32> {
        match self {
            Self::Broad(factor) => gaussian(factor, generator),
            Self::Thin(root) => {
                let white: Vec<f32> = (0..root.columns()).map(|_| normal(generator)).collect();
                root.times_vector(&white)
            }
        }
    }

    fn longest_row(&self) -> Option<Vec<f32>> {
        let Self::Thin(root) = self else { return None };
        let rows = root.transposed().to_matrix();
        rows.iter_rows().max_by(|a, b| dot(a, a).total_cmp(&dot(b, b))).map(<[f32]>::to_vec)
    }
}

impl Portrait {
    /// One for each component of the model, then one for the control.
    pub fn all(model: &Model, control: &Model, seed: u64) -> Vec<Self> {
        let roots: Vec<Root> = Root::all(model).chain(Root::all(control)).collect();
        let generator = &mut seeded(seed);
        let portraits = roots.iter().map(|root| {
            let deviations: Vec<f32> =
                (0..model.cell_count()).map(|i| root.covariance(i, i).sqrt()).collect();
            let active = descending_order(&deviations);
            let candidates: Vec<_> =
                pairs(ACTIVE_CELLS.min(active.len())).map(|(a, b)| (active[a], active[b])).collect();
            let sizes: Vec<_> = candidates.iter().map(|&pair| root.correlation(pair).abs()).collect();
            let link = |index: usize| Link {
                cells: candidates[index].into(),
                correlations: roots.iter().map(|other| other.correlation(candidates[index])).collect(),
            };
            let samples = (0..SAMPLES).flat_map(|_| model.filters.percept(&root.draw(generator), 1.0));
            let contour = root.longest_row().map(|row| model.filters.percept(&row, 1.0));
            Self {
                deviations,
                links: descending_order(&sizes).into_iter().take(LINKS).map(link).collect(),
                samples: samples.collect(),
                shape: contour.as_deref().map(Cell::of),
                contour,
            }
        });
        portraits.collect()
    }
}
