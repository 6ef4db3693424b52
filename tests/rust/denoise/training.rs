//! A few steps of each of the denoiser's trainers.

use patchprior::denoise::Speciality;
use patchprior::model_file::{ModelFile, Provenance};
use patchprior::training::{CorrectionTask, EstimatorTask, NetworkTraining, Pair, PriorTraining, Simulator};

use super::*;

fn simulator() -> Simulator {
    let mean = colour_photo();
    Simulator::new(&[colour_photo(), scene(200, 200, 3)], &[Pair { shot: noisy(&mean, 6.0), mean }])
}

const PRIOR: &[u8] = include_bytes!("../../../www/models/photo.safetensors");

#[test]
fn a_newly_trained_prior_denoises() {
    let mut training = PriorTraining::new(&[colour_photo()], 8, 1);
    (0..3).for_each(|step| training.step(step as f32 / 3.0));
    let denoiser =
        Denoiser::bundled().with_model(&training.to_file(&Provenance::default()).to_bytes()).unwrap();
    let truth = sample("chelsea.png").crop(Rect { x: 100, y: 60, width: 128, height: 128 });
    let result = denoiser.denoise(&noisy(&truth, 25.0), Some(25.0), &Settings::default()).unwrap();
    assert!(psnr(&result, &truth) > 27.0);
}

#[test]
fn the_estimator_learns() {
    let simulator = simulator();
    let mut training = NetworkTraining::new(EstimatorTask::new(None).unwrap(), &simulator, 1);
    let level = |training: &NetworkTraining<EstimatorTask>| {
        let denoiser = Denoiser::new(PRIOR, &training.to_file(&Provenance::default()).to_bytes());
        denoiser.unwrap().estimate(&[sample("camera.png").crop(SQUARE)], None).unwrap().level()
    };
    // It starts by taking all of a clean photo's detail for noise.
    let before = level(&training);
    for _ in 0..8 {
        training.step(8);
    }
    assert!(level(&training) < 0.8 * before, "{} against {before}", level(&training));
}

#[test]
fn the_correction_learns_and_goes_on_from_a_checkpoint_as_if_it_had_never_stopped() {
    // These are the first steps of a long run, whose rate starts low.
    const STEPS: usize = 100;
    let simulator = simulator();
    let start = |seed| {
        NetworkTraining::new(CorrectionTask::new(None, None, Speciality::Colour).unwrap(), &simulator, seed)
    };
    let provenance = Provenance::default();
    let mut unbroken = start(1);
    assert_eq!(unbroken.step(STEPS), 0.0, "it starts as no correction");
    unbroken.step(STEPS);
    let checkpoint = ModelFile::from_bytes(&unbroken.checkpoint(&provenance).to_bytes()).unwrap();

    let mut resumed = start(2);
    resumed.resume(&checkpoint).unwrap();
    for _ in 2..4 {
        let loss = unbroken.step(STEPS);
        assert!(loss < 0.0 && resumed.step(STEPS) == loss, "{loss}");
    }
    let file = unbroken.to_file(&provenance);
    assert!(resumed.to_file(&provenance) == file);

    let mut continued = start(1);
    continued.resume(&file).unwrap();
    assert!(continued.steps_done() == 0 && continued.step(STEPS) < 0.0, "a finished model gives its weights");

    let estimator = include_bytes!("../../../www/models/noise.safetensors");
    assert!(Denoiser::new(PRIOR, estimator).unwrap().add_correction(&file.to_bytes()).is_ok());
}
