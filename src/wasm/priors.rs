//! The ten priors over grey patches. Patches cross as one typed array, one after another.

use std::cell::OnceCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::boundary::{read, write, write_all};
use super::inspect::{Diffusion, PatchMap, grey_image};
use super::values::{Float32Array, check_count, finite, seed_or_fresh};
use crate::priors::inspect::{self, Components, NotAMixture, Orientation};
use crate::priors::{Annealing, Model, check_finite};

/// The effort of annealed importance sampling. More steps or particles reduce its estimate's downward bias.
#[derive(Deserialize, Tsify)]
pub struct Schedule {
    /// The number of intermediate distributions.
    #[tsify(optional)]
    steps: Option<usize>,
    /// The number of chains for each patch.
    #[tsify(optional)]
    particles: Option<usize>,
    #[tsify(optional)]
    seed: Option<u64>,
}

/// One Gaussian of a mixture.
#[derive(Serialize, Tsify)]
pub struct Component {
    weight: f32,
    /// The variance along each axis, from the largest, in pixel units squared.
    variances: Float32Array,
    /// The `side² - 1` eigenvectors, as patches of unit length.
    axes: Float32Array,
}

/// What a gallery shows of one component.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    weight: f32,
    /// The root mean square of a pixel.
    deviation: f32,
    /// The way that its edges and stripes run.
    orientation: Orientation,
    /// Whether it is busy on one side and quiet on the other.
    is_edge: bool,
    /// Its first eigenvector, approximately.
    pattern: Float32Array,
}

/// How `denoise` treats one noisy patch.
#[derive(Serialize, Tsify)]
pub struct Explanation {
    responsibilities: Float32Array,
    /// The index of the most responsible component.
    component: usize,
    /// The share that is kept along each of that component's axes.
    gains: Float32Array,
    denoised: Float32Array,
}

/// What a picture made from every patch of an image can show.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Quantity {
    Denoised,
    Component,
    Surprise,
}

#[wasm_bindgen]
pub struct Prior {
    model: Rc<Model>,
    components: OnceCell<Result<Rc<Components>, NotAMixture>>,
}

impl From<Model> for Prior {
    fn from(model: Model) -> Self {
        Self { model: Rc::new(model), components: OnceCell::new() }
    }
}

#[wasm_bindgen]
impl Prior {
    #[wasm_bindgen(constructor)]
    pub fn new(file: &[u8]) -> Result<Prior, JsError> {
        Ok(Model::from_bytes(file)?.into())
    }

    pub fn kind(&self) -> String {
        self.model.kind().to_string()
    }

    pub fn side(&self) -> usize {
        self.model.side()
    }

    #[wasm_bindgen(js_name = isExact)]
    pub fn is_exact(&self) -> bool {
        self.model.kind().is_exact()
    }

    #[wasm_bindgen(js_name = logLikelihood)]
    pub fn log_likelihood(&self, patches: &[f32], schedule: Ts<Schedule>) -> Result<Vec<f64>, JsError> {
        let Schedule { steps, particles, seed } = read(schedule)?;
        let default = Annealing::default();
        let annealing = Annealing {
            steps: steps.unwrap_or(default.steps),
            particles: particles.unwrap_or(default.particles),
            seed: seed.unwrap_or(default.seed),
        };
        let bits = self.model.log_likelihood(&self.model.patches(patches)?, annealing);
        check_finite(&bits)?;
        Ok(bits)
    }

    pub fn denoise(&self, patches: &[f32], sigma: f32) -> Result<Vec<f32>, JsError> {
        Ok(self.model.denoise(&self.model.patches(patches)?, sigma)?.into_data())
    }

    pub fn sample(
        &self,
        count: f64,
        seed: Option<f64>,
        component: Option<usize>,
    ) -> Result<Vec<f32>, JsError> {
        let count = check_count(count, self.side())?;
        let seed = seed_or_fresh(seed);
        finite(match component {
            Some(rank) => self.mixture_with(rank)?.sample(rank, count, seed),
            None => self.model.sample(count, seed),
        })
    }

    pub fn filters(&self, count: usize) -> Vec<f32> {
        self.model.filters(count).into_data()
    }

    pub fn gallery(&self) -> Result<Prior, JsError> {
        Ok(self.model.gallery().ok_or(NotAMixture::OtherKind(self.model.kind()))?.into())
    }

    /// The image has been checked, and holds at least one patch.
    pub fn map(
        &self,
        quantity: Ts<Quantity>,
        data: Vec<f32>,
        width: usize,
        channels: usize,
        sigma: f32,
    ) -> Result<PatchMap, JsError> {
        let image = grey_image(data, width, channels);
        Ok(PatchMap(match read(quantity)? {
            Quantity::Denoised => inspect::PatchMap::restore(self.model.clone(), image, sigma),
            Quantity::Component => inspect::PatchMap::components(self.mixture()?, image, sigma),
            Quantity::Surprise => inspect::PatchMap::surprise(self.mixture()?, image),
        }))
    }
}

/// For mixtures of Gaussians.
#[wasm_bindgen]
impl Prior {
    pub fn summaries(&self) -> Result<Vec<Ts<Summary>>, JsError> {
        let summary = |inspect::Summary { weight, deviation, orientation, is_edge, pattern }| Summary {
            weight,
            deviation,
            orientation,
            is_edge,
            pattern: pattern.into(),
        };
        Ok(write_all(&Vec::from_iter(self.mixture()?.summaries().into_iter().map(summary)))?)
    }

    #[wasm_bindgen(js_name = componentCount)]
    pub fn component_count(&self) -> Result<usize, JsError> {
        Ok(self.mixture()?.count())
    }

    pub fn component(&self, rank: usize) -> Result<Ts<Component>, JsError> {
        let mixture = self.mixture_with(rank)?;
        let inspect::Axes { variances, eigenvectors } = mixture.axes(rank).clone();
        check_finite(&variances)?;
        let axes = eigenvectors.into_data().into();
        Ok(write(&Component { weight: mixture.weight(rank), variances: variances.into(), axes })?)
    }

    pub fn responsibilities(&self, patches: &[f32], sigma: f32) -> Result<Vec<f32>, JsError> {
        finite(self.mixture()?.responsibilities(&self.model.patches(patches)?, sigma))
    }

    pub fn score(&self, patches: &[f32], sigma: f32) -> Result<Vec<f32>, JsError> {
        finite(self.mixture()?.score(&self.model.patches(patches)?, sigma))
    }

    #[wasm_bindgen(js_name = posteriorMean)]
    pub fn posterior_mean(&self, patches: &[f32], sigma: f32) -> Result<Vec<f32>, JsError> {
        finite(self.mixture()?.posterior_mean(&self.model.patches(patches)?, sigma))
    }

    #[wasm_bindgen(js_name = samplePosterior)]
    pub fn sample_posterior(
        &self,
        patches: &[f32],
        sigma: f32,
        seed: Option<f64>,
    ) -> Result<Vec<f32>, JsError> {
        finite(self.mixture()?.sample_posterior(&self.model.patches(patches)?, sigma, seed_or_fresh(seed)))
    }

    pub fn diffuse(&self, count: usize, seed: Option<f64>) -> Result<Diffusion, JsError> {
        Ok(Diffusion(inspect::Diffusion::new(self.mixture()?, count, seed_or_fresh(seed))))
    }

    /// The caller has checked that `patch` holds exactly one patch.
    pub fn explain(&self, patch: &[f32], sigma: f32) -> Result<Ts<Explanation>, JsError> {
        let explanation = self.mixture()?.explain(&self.model.patches(patch)?, sigma);
        check_finite(&explanation.denoised)?;
        Ok(write(&Explanation {
            responsibilities: explanation.responsibilities.into(),
            component: explanation.component,
            gains: explanation.gains.into(),
            denoised: explanation.denoised.into(),
        })?)
    }
}

impl Prior {
    fn mixture(&self) -> Result<Rc<Components>, NotAMixture> {
        self.components.get_or_init(|| Components::new(self.model.clone()).map(Rc::new)).clone()
    }

    /// The mixture, after checking that it has a component of this rank.
    fn mixture_with(&self, rank: usize) -> Result<Rc<Components>, JsError> {
        let mixture = self.mixture()?;
        let last = mixture.count() - 1;
        if rank > last {
            return Err(JsError::new(&format!(
                "component is {rank}, but this model's are numbered 0 to {last}."
            )));
        }
        Ok(mixture)
    }
}
