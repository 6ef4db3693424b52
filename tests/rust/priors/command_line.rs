//! `patchprior train`, `evaluate` and `sample`, run as a user would run them.

use std::process::Stdio;
use std::time::Duration;

use patchprior::model_file::ModelFile;

use super::CAMERA;
use crate::folder::Folder;

/// A folder to work in, whose `photos` holds one photograph and a file that is not an image.
fn folder_with_photos() -> Folder {
    Folder::new(&[
        ("photos/camera.png", &std::fs::read(CAMERA).unwrap()),
        ("photos/notes.txt", b"not an image"),
    ])
}

#[test]
fn an_interrupted_run_resumes_to_the_same_model_on_any_number_of_threads() {
    let folder = folder_with_photos();
    let train = "train gmm photos --side 4 --components 5 --batch 1000";
    let log = folder.run(&format!("{train} --steps 30 -o whole --threads 1")).unwrap();
    assert!(log.contains("Step 30 of 30") && log.contains("held-out"));
    assert!(!folder.path("whole.checkpoint").exists());

    let mut command = folder.command(&format!("{train} --steps 99999999 -o resumed"));
    let mut endless = command.stderr(Stdio::null()).spawn().unwrap();
    while !folder.path("resumed.checkpoint").exists() {
        assert!(endless.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    endless.kill().unwrap();
    endless.wait().unwrap();
    assert!(folder.run(&format!("{train} -o resumed")).unwrap_err().contains("--resume"));
    assert!(folder.run(&format!("{train} -o resumed --resume --seed 2")).unwrap_err().contains("--seed 1"));
    folder.run(&format!("{train} --steps 30 -o resumed --resume --threads 3")).unwrap();

    let factors = |name| ModelFile::from_bytes(&folder.read(name)).unwrap().matrix("factors").unwrap();
    assert_eq!(factors("whole"), factors("resumed"));
}

#[test]
fn a_trained_model_is_evaluated_beside_a_bundled_one() {
    let folder = folder_with_photos();
    folder.run("train pca-laplace photos -o mine.safetensors").unwrap();
    folder.run("evaluate photos mine.safetensors gmm-8 --patches 200 -o results.json").unwrap();
    let results: serde_json::Value = serde_json::from_slice(&folder.read("results.json")).unwrap();
    let models = &results["comparison"][0]["models"];
    assert_eq!((&models[0]["kind"], &models[0]["exact"]), (&"pca-laplace".into(), &true.into()));
    let number = |model: usize, field: &str| models[model][field]["mean"].as_f64().unwrap();
    assert!((number(0, "bits") - number(1, "bits") - number(0, "bitsFromGmm")).abs() < 1e-4);
    assert!(number(0, "psnrFromGmm") < -1.0);
}

#[test]
fn a_seed_gives_one_sheet_and_nothing_is_overwritten() {
    let folder = folder_with_photos();
    folder.run("sample gmm-8 --seed 3 --count 6").unwrap();
    assert!(folder.run("sample gmm-8 --seed 4").unwrap_err().contains("--overwrite"));
    folder.run("sample gmm-8 --seed 3 --count 6 -o again.png").unwrap();
    assert_eq!(folder.read("gmm-8-samples.png"), folder.read("again.png"));
    assert_eq!(image::image_dimensions(folder.path("again.png")).unwrap(), (3 * 52 + 4, 2 * 52 + 4));
}

#[test]
fn mistakes_are_named() {
    let folder = folder_with_photos();
    std::fs::create_dir(folder.path("blank")).unwrap();
    image::GrayImage::new(40, 40).save(folder.path("blank/black.png")).unwrap();
    for (arguments, expected) in [
        ("sample gmm-9", "dead-leaves-16"),
        ("sample photos/notes.txt", "damaged or is not a model"),
        ("train gmm absent -o model", "absent"),
        ("train gmm photos -o absent/model", "Cannot write absent/model"),
        ("train gmm photos -o model --batch 10", "--batch"),
        ("train gmm photos -o model --batch 99999999999", "memory"),
        ("train ica blank -o model", "blank"),
        ("evaluate blank gmm-8", "flat"),
        ("evaluate photos gmm-8 --sigma 0", "--sigma"),
    ] {
        let message = folder.run(arguments).unwrap_err();
        assert!(message.contains(expected), "{arguments}: {message}");
    }
}

#[test]
fn images_with_too_little_variety_give_an_error_and_no_model() {
    let folder = folder_with_photos();
    let save = |name: &str, side, level: fn(u32, u32) -> u32| {
        std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        image::GrayImage::from_fn(side, side, |x, y| image::Luma([level(x, y) as u8]))
            .save(folder.path(name))
            .unwrap();
    };
    save("tiny/a.png", 8, |x, y| x * x * 37 + y * y * y * 91 + x * y * 53);
    save("tiny/b.png", 8, |x, y| x * x * x * 17 + y * y * 59 + x * y * 101);
    save("stripes/a.png", 64, |x, _| x / 4 % 2 * 255);
    let mut refused = 0;
    for command in ["pca-gaussian tiny", "gsm tiny", "mogsm tiny", "dead-leaves stripes"] {
        match folder.run(&format!("train {command} --steps 1 -o model")) {
            Ok(_) => drop(folder.run("sample model --overwrite").unwrap()),
            Err(message) => {
                assert!(message.contains("too little variety"), "{message}");
                assert!(!folder.path("model").exists());
                refused += 1;
            }
        }
        std::fs::remove_file(folder.path("model")).ok();
    }
    assert!(refused > 0);
}
