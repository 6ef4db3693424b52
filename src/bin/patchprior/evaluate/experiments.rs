//! The supplement's other experiments, and the checks on our own figures. They use the bundled priors.

use anyhow::Result;
use indicatif::ProgressIterator;
use patchprior::Image;
use patchprior::priors::{Annealing, Ica, KarklinLewicki, Kind, Model, Prior, Source, WienerFilter};
use serde_json::{Value, json};

use super::Protocol;
use crate::{bundled, progress};

pub const LARGEST_SIDE: usize = 16;

/// The GMM on enough patches to pin its likelihood down.
pub(super) fn large_sample(protocol: &Protocol) -> Result<Value> {
    let test = protocol.test_set(8, 100_000)?;
    let bits = test.bits(bundled::model("gmm-8")?.prior(), protocol.annealing).score();
    Ok(json!({ "patches": test.clean.rows(), "bits": bits }))
}

/// HAIS on ICA, whose likelihood is also known exactly (section 1.5).
pub(super) fn validation(protocol: &Protocol) -> Result<Value> {
    let validate = |side: usize| {
        let test = protocol.test_set(side, protocol.patches)?;
        let ica = Ica::load(&bundled::file(&format!("ica-{side}"))?, test.clean.columns())?;
        let annealing = protocol.annealing;
        let exact = test.to_bits(ica.log_density(&test.clean, annealing)).score().mean;
        let estimated = test.to_bits(ica.annealed_log_density(&test.clean, annealing)).score().mean;
        Ok(json!({ "side": side, "annealing": annealing, "exact": exact, "estimated": estimated }))
    };
    [8, LARGEST_SIDE].into_iter().map(validate).collect()
}

/// The estimate for five patches as HAIS works harder, by distributions and by particles (Figure 1).
///
/// `bits` is annealed from a Gaussian fitted to each patch's posterior, and `fromPrior` from one like the prior.
pub(super) fn convergence(protocol: &Protocol) -> Result<Value> {
    const PARTICLES: usize = 8;
    const STEPS: usize = 30;
    const COUNTS: [usize; 9] = [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000];
    let test = protocol.test_set(8, protocol.patches)?;
    let prior = KarklinLewicki::load(&bundled::file("karklin-lewicki-8")?, test.clean.columns())?;
    let patches = test.clean.select(0..test.clean.rows().min(5));
    let bar = progress::bar("Annealing", 2 * COUNTS.iter().sum::<usize>());
    let point = |steps: usize, particles: usize| {
        let annealing = Annealing { steps, particles, ..protocol.annealing };
        let bits = test.to_bits(prior.log_density(&patches, annealing));
        let from_prior = test.to_bits(prior.log_density_from_prior(&patches, annealing)).score();
        json!({ "steps": steps, "particles": particles, "bits": bits.score(), "each": bits.0, "fromPrior": from_prior })
    };
    let counts = || COUNTS.into_iter().inspect(|&count| bar.inc(count as u64));
    Ok(json!({
        "kind": Kind::KarklinLewicki.name(),
        "side": 8,
        "particles": PARTICLES,
        "points": counts().map(|steps| point(steps, PARTICLES)).collect::<Vec<_>>(),
        "byParticles": counts().map(|particles| point(STEPS, particles)).collect::<Vec<_>>(),
    }))
}

/// Both scores against the number of components (Figure 2).
pub(super) fn components(protocol: &Protocol, training: &[Image]) -> Result<Value> {
    const STEPS: usize = 100;
    const BATCH: usize = 20_000;
    let sweep = |side: usize| {
        let test = protocol.test_set(side, protocol.patches)?;
        let point = |components: usize| {
            let bar = progress::bar(&format!("{components} components of {side}x{side}"), STEPS);
            let source = Source::new(training, side, protocol.annealing.seed);
            let model = Model::train_gmm(source, components, BATCH, (0..STEPS).progress_with(bar));
            let prior = model.prior();
            let mixture = prior.components().expect("a GMM is a mixture");
            let filter = WienerFilter::white(mixture, test.sigma);
            json!({
                "components": components,
                "bits": test.bits(prior, protocol.annealing).score(),
                "psnr": test.psnr(&filter.denoise(&test.noisy)).score(),
                "psnrOfMean": test.psnr(&filter.posterior_mean(&test.noisy)).score(),
            })
        };
        let points = [1, 2, 5, 10, 20, 50, 100, 200].map(point);
        let patches = test.clean.rows();
        Ok(json!({ "side": side, "patches": patches, "steps": STEPS, "batch": BATCH, "points": points }))
    };
    [2, 4, 8].into_iter().map(sweep).collect()
}
