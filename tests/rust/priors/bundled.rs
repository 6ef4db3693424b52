//! The pretrained priors, on a photograph that none of them has seen.

use patchprior::Matrix;
use patchprior::model_file::ModelFile;
use patchprior::priors::evaluation::TestSet;
use patchprior::priors::{Annealing, Ica, Kind, Model, PatchError, Prior, REGULARISER};
use patchprior::random::seeded;

use super::{PHOTO, mean};

const BRIEF: Annealing = Annealing { steps: 50, particles: 1, seed: 1 };

fn bytes(kind: Kind, side: usize) -> Vec<u8> {
    std::fs::read(format!("{}/www/models/{kind}-{side}.safetensors", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn model(kind: Kind, side: usize) -> Model {
    Model::from_bytes(&bytes(kind, side)).unwrap()
}

#[test]
fn each_is_what_its_name_says_and_credits_its_data() {
    for (kind, side) in Kind::ALL.into_iter().flat_map(|kind| [(kind, 8), (kind, 16)]) {
        let bytes = bytes(kind, side);
        assert!(bytes.len() <= 15_000_000);
        let file = ModelFile::from_bytes(&bytes).unwrap();
        assert_eq!((file.kind(), file.get("side")), (kind.name(), Ok(side)));
        let provenance = file.provenance().unwrap();
        assert!(provenance.command.starts_with(&format!("patchprior train {kind} data/bsds/train")));
        assert!(provenance.data.contains("BSDS300") && provenance.terms.contains("Non-commercial"));
    }
}

#[test]
fn hais_recovers_the_likelihood_of_ica() {
    for side in [8, 16] {
        let test = TestSet::draw(&*PHOTO, side, 10, 25.0, 1);
        let ica =
            Ica::load(&ModelFile::from_bytes(&bytes(Kind::Ica, side)).unwrap(), side * side - 1).unwrap();
        let annealing = Annealing::default();
        let exact = test.to_bits(ica.log_density(&test.clean, annealing));
        let error = test.to_bits(ica.annealed_log_density(&test.clean, annealing)).minus(&exact);
        assert!(error.0.iter().all(|error| error.abs() < 0.01), "{error:?}");
    }
}

/// Stein's identity: stretching `n` coordinates of a density's own samples lowers its mean log at the rate `n`.
#[test]
fn samples_match_the_densities_at_full_size() {
    for kind in Kind::ALL.into_iter().filter(|kind| kind.is_exact()) {
        let model = model(kind, 8);
        let samples = model.prior().sample(1000, &mut seeded(1));
        for axes in [0..10, 10..63] {
            let stretched = |gain| {
                let gains: Vec<_> =
                    (0..63).map(|axis| if axes.contains(&axis) { gain } else { 1.0 }).collect();
                model.prior().log_density(&samples.clone().scale_columns(&gains), BRIEF)
            };
            let rate =
                mean(stretched(0.99).iter().zip(stretched(1.01)).map(|(less, more)| (less - more) / 0.02));
            assert!((rate.mean - axes.len() as f64).abs() < 4.0 * rate.error, "{kind}: {rate:?}");
            assert!(rate.error < 0.05 * axes.len() as f64);
        }
    }
}

#[test]
fn the_papers_ranking_holds() {
    let test = TestSet::draw(&*PHOTO, 8, 600, 25.0, 1);
    let scores = [Kind::White, Kind::PcaGaussian, Kind::Ica, Kind::Gsm, Kind::Gmm].map(|kind| {
        let model = model(kind, 8);
        let psnr = test.psnr(&model.prior().denoise(&test.noisy, test.sigma));
        [test.bits(model.prior(), BRIEF).score().mean, psnr.score().mean]
    });
    assert!(scores.is_sorted_by(|worse, better| worse[0] < better[0] && worse[1] < better[1]), "{scores:?}");
}

#[test]
fn denoising_helps_keeps_the_mean_and_fades_with_the_noise() {
    let test = TestSet::draw(&*PHOTO, 8, 40, 25.0, 1);
    for kind in Kind::ALL {
        let model = model(kind, 8);
        let noisy = model.basis().to_pixels(&test.noisy).map(|pixel| pixel + 0.5);
        let denoised = model.denoise(&noisy, 25.0).unwrap();
        let gain = test.psnr(&model.basis().project(&denoised)).minus(&test.psnr(&test.noisy));
        assert!(gain.score().mean > 2.0, "{kind}");
        assert!(denoised.iter_rows().all(|patch| (patch.iter().sum::<f32>() / 64.0 - 0.5).abs() < 1e-5));
        for (sigma, change) in [(0.0, 1e-6), (0.01, 1e-3)] {
            assert!(model.denoise(&noisy, sigma).unwrap().minus(&noisy).to_f64().amax() <= change, "{kind}");
        }
    }
}

#[test]
fn blank_huge_and_absent_patches_give_finite_results() {
    let extremes = Matrix::from_fn(4, 64, |row, pixel| {
        [0.0, 1.0, 1e-20, 1e4][row] * f32::from(row < 2 || pixel % 3 == 0)
    });
    for kind in Kind::ALL {
        let model = model(kind, 8);
        for patches in [model.patches(extremes.data()).unwrap(), model.patches(&[]).unwrap()] {
            let bits = model.log_likelihood(&patches, BRIEF);
            assert_eq!(bits.len(), patches.rows());
            assert!(bits.iter().all(|bits| bits.is_finite()), "{kind}: {bits:?}");
            for sigma in [0.0, 1e-3, 255.0] {
                let denoised = model.denoise(&patches, sigma).unwrap();
                assert!(denoised.data().iter().all(|pixel| pixel.is_finite()), "{kind} at {sigma}");
            }
        }
        assert_eq!(model.sample(0, 1).rows() + model.filters(0).rows(), 0);
    }
}

/// No density can pass the peak of a Gaussian whose variances are all at the floor.
#[test]
fn every_model_has_the_same_floor() {
    let peak = -0.5 * (std::f64::consts::TAU * f64::from(REGULARISER)).log2();
    for kind in Kind::ALL {
        let [bits] = model(kind, 8).log_likelihood(&Matrix::zeros(1, 64), BRIEF)[..] else { panic!() };
        assert!(bits < peak, "{kind}: {bits}");
        if matches!(kind, Kind::Gsm | Kind::KarklinLewicki | Kind::Gmm | Kind::DeadLeaves) {
            assert!(bits > peak - 1.0, "{kind}: {bits}");
        }
    }
}

#[test]
fn bad_patches_are_refused() {
    let model = model(Kind::White, 8);
    assert_eq!(model.patches(&[0.0; 65]), Err(PatchError::Length { length: 65, side: 8 }));
    for value in [f32::NAN, f32::INFINITY, -1e9] {
        assert!(matches!(model.patches(&[value; 64]), Err(PatchError::Pixel { index: 0, .. })));
    }
    for sigma in [-1.0, 256.0, f32::NAN] {
        assert!(model.denoise(&Matrix::zeros(1, 64), sigma).is_err());
    }
}
