//! The main experiment: the likelihood and the denoising of several priors, on the same patches.

use anyhow::{Context, Result};
use patchprior::priors::evaluation::{Score, TestSet, Values};
use patchprior::priors::{Kind, Model, check_finite};
use serde_json::{Value, json};

use super::Protocol;
use crate::progress;

struct Entry {
    bits: Values,
    psnr: Values,
    solvers: Option<Solvers>,
}

/// The PSNR of each MAP solver, where the paper tries both and reports the better.
#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct Solvers {
    lasso: Score,
    gradient_ascent: Score,
}

impl Entry {
    fn new(protocol: &Protocol, test: &TestSet, model: &Model) -> Self {
        let prior = model.prior();
        let mut psnr = test.psnr(&prior.denoise(&test.noisy, test.sigma));
        let mut solvers = None;
        if let Some(estimates) = prior.denoise_by_gradient_ascent(&test.noisy, test.sigma) {
            let ascent = test.psnr(&estimates);
            solvers = Some(Solvers { lasso: psnr.score(), gradient_ascent: ascent.score() });
            if ascent.score().mean > psnr.score().mean {
                psnr = ascent;
            }
        }
        Self { bits: test.bits(prior, protocol.annealing), psnr, solvers }
    }
}

/// Scores named models of one size, and prints a line for each as it finishes.
pub(super) fn run(protocol: &Protocol, models: &[(&str, Model)]) -> Result<Value> {
    let side = models[0].1.side();
    let test = protocol.test_set(side, protocol.patches)?;
    let width = models.iter().map(|(name, _)| name.len()).fold(0, usize::max);
    let count = test.clean.rows();
    println!("{count} patches of {side}x{side}, with standard errors; PSNR at sigma {}", protocol.sigma);
    let bar = progress::bar("Evaluating", models.len());
    let mut entries = Vec::new();
    for (name, model) in models {
        bar.set_message(name.to_string());
        let entry = Entry::new(protocol, &test, model);
        let (bits, psnr) = (entry.bits.score(), entry.psnr.score());
        check_finite(&[bits.mean, psnr.mean]).with_context(|| format!("Cannot score {name}"))?;
        let how = if model.kind().is_exact() { "exact" } else { "estimated" };
        let bits = format!("{:.3} ± {:.3} bits/pixel {how:9}", bits.mean, bits.error);
        bar.suspend(|| println!("  {name:width$}  {bits}  {:.2} ± {:.2} dB", psnr.mean, psnr.error));
        bar.inc(1);
        entries.push(entry);
    }

    let gmm = models.iter().position(|(_, model)| model.kind() == Kind::Gmm).map(|index| &entries[index]);
    let describe = |((name, model), entry): (&(&str, Model), &Entry)| {
        let exact = model.kind().is_exact();
        json!({
            "name": name,
            "kind": model.kind().name(),
            "exact": exact,
            "annealing": (!exact).then_some(protocol.annealing),
            "bits": entry.bits.score(),
            "psnr": entry.psnr.score(),
            "bitsFromGmm": gmm.map(|gmm| entry.bits.minus(&gmm.bits).score()),
            "psnrFromGmm": gmm.map(|gmm| entry.psnr.minus(&gmm.psnr).score()),
            "solvers": entry.solvers,
        })
    };
    Ok(json!({
        "side": side,
        "patches": count,
        "noisyPsnr": test.psnr(&test.noisy).score().mean,
        "models": models.iter().zip(&entries).map(describe).collect::<Vec<_>>(),
    }))
}
