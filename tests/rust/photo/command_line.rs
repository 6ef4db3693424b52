//! `patchprior denoise`, run as a user runs it.

use std::fs;

use image::{DynamicImage, ImageFormat};
use patchprior::random::{normal, seeded};

use super::fixtures::*;
use super::tags::{SECONDS, gps};
use crate::folder::Folder;

fn noisy_ramp() -> DynamicImage {
    let generator = &mut seeded(1);
    let mut image = ramp().into_rgb8();
    for sample in image.iter_mut() {
        *sample = (f32::from(*sample) + 15.0 * normal(generator)).round() as u8;
    }
    image.into()
}

#[test]
fn it_removes_noise_alike_on_any_number_of_threads() {
    let folder = Folder::new(&[("a.png", &png(noisy_ramp()))]);
    let error = |name| {
        let (result, clean) = (decoded(&folder.read(name)).into_bytes(), ramp().into_bytes());
        result.iter().zip(clean).map(|(result, clean)| u32::from(result.abs_diff(clean)).pow(2)).sum::<u32>()
    };
    folder.denoise("a.png").unwrap();
    assert!(error("a-denoised.png") < error("a.png") / 4);
    folder.denoise("a.png --threads 1 -o alone.png").unwrap();
    assert_eq!(folder.read("alone.png"), folder.read("a-denoised.png"));
    assert!(folder.denoise("a.png --sigma 15 --quality best -o best.tif").unwrap().contains("noise 15.0"));
    assert!(error("best.tif") < error("a.png") / 4);
    folder.denoise("a.png --strength 0 -o none.png").unwrap();
    assert_eq!(error("none.png"), error("a.png"));
    for (flag, name) in [("--grain 1", "grain.png"), ("--colour-strength 0", "colour.png")] {
        folder.denoise(&format!("a.png {flag} -o {name}")).unwrap();
        assert!(error(name) > 2 * error("a-denoised.png"), "{flag}");
    }
}

#[test]
fn a_folder_is_mirrored_and_one_bad_file_stops_nothing() {
    let (jpeg, png) = (jpeg(|_| {}), png(ramp()));
    let folder = Folder::new(&[
        ("in/a.JPG", &jpeg),
        ("in/b.jpg", &jpeg[..700]),
        ("in/c.bmp", &file(&ramp(), ImageFormat::Bmp)),
        ("in/c.png", &png),
        ("in/notes.txt", b"Some notes"),
        ("in/trip/really-png.jpg", &png),
    ]);
    let printed = folder.denoise("in -o out").unwrap_err();
    assert!(printed.contains("b.jpg failed: This JPEG file is truncated"), "{printed}");
    assert!(printed.contains("notes.txt: skipped") && printed.contains("1 of 5 failed"), "{printed}");
    assert_eq!(folder.names()[6..], ["out/a.JPG", "out/c.bmp.png", "out/c.png", "out/trip/really-png.png"]);
}

#[test]
fn nothing_is_overwritten_unless_that_is_asked_for() {
    let source = jpeg(|_| {});
    let folder = Folder::new(&[("a.jpg", &source), ("a-denoised.jpg", b"precious")]);
    for arguments in ["a.jpg", ".", "a.jpg -o a.jpg", "a.jpg -o ."] {
        assert!(folder.denoise(arguments).unwrap_err().contains("Add --overwrite"), "{arguments}");
    }
    assert_eq!((folder.read("a.jpg"), folder.read("a-denoised.jpg")), (source.clone(), b"precious".into()));
    folder.denoise(". --overwrite").unwrap();
    assert_eq!(decoded(&folder.read("a-denoised.jpg")).width(), 48);
    folder.denoise("a.jpg -o . --overwrite").unwrap();
    assert_ne!(folder.read("a.jpg"), source);
    assert_eq!(folder.names(), ["a-denoised.jpg", "a.jpg"], "no temporary file is left");
}

#[test]
fn one_result_never_replaces_another() {
    let folder = Folder::new(&[("x/a.jpg", &jpeg(|_| {})), ("y/a.jpg", &jpeg(|_| {}))]);
    let printed = folder.denoise("x x/a.jpg y -o out --overwrite").unwrap_err();
    assert!(printed.contains("name of another photo") && printed.contains("1 of 2 failed"), "{printed}");
}

#[test]
fn the_format_can_be_chosen_and_the_location_removed() {
    let source = [jpeg_with_exif(&[vec![gps()]]), b"ftyp mdat".into()].concat();
    let folder = Folder::new(&[("a.jpg", &source)]);
    folder.denoise("a.jpg").unwrap();
    assert!(folder.read("a-denoised.jpg").ends_with(b"ftyp mdat"));
    folder.denoise("a.jpg --jpeg-quality 20 -o coarse.jpg").unwrap();
    assert!(folder.read("coarse.jpg").len() < folder.read("a-denoised.jpg").len());
    let printed = folder.denoise("a.jpg --format png --remove-location").unwrap();
    assert!(printed.contains("motion clip is not kept"), "{printed}");
    assert!(holds(&folder.read("a-denoised.jpg"), SECONDS.to_be_bytes()));
    let private = folder.read("a-denoised.png");
    assert!(private.starts_with(b"\x89PNG") && !holds(&private, SECONDS.to_be_bytes()));
}

#[test]
fn mistakes_are_named_and_write_nothing() {
    let folder = Folder::new(&[("a.jpg", &jpeg(|_| {})), ("text/notes.txt", b"Some notes")]);
    let mistakes = [
        ("a.jpg --strength 9", "strength must be between 0 and 4"),
        ("a.jpg --grain NaN", "grain must be between 0 and 1"),
        ("a.jpg --jpeg-quality 0", "1..=100"),
        ("a.jpg --sigma -1", "between 0 and 255"),
        ("a.jpg --model a.jpg", "Cannot use the model a.jpg"),
        ("a.jpg -o b.webp", "End it in .jpg, .png or .tif"),
        ("a.jpg -o b.png --format jpeg", "does not match --format"),
        (". -o b.png", "Name a folder"),
        ("missing.jpg", "missing.jpg failed"),
        ("text/notes.txt", "not an image"),
        ("text", "No photos"),
    ];
    for (arguments, words) in mistakes {
        let printed = folder.denoise(arguments).unwrap_err();
        assert!(printed.contains(words), "{arguments}: {printed}");
    }
    assert_eq!(folder.names(), ["a.jpg", "text/notes.txt"]);
}

#[test]
fn the_noise_can_be_measured_in_a_box() {
    // Noise of sigma 4 on the left, and of 20 on the right.
    let generator = &mut seeded(1);
    let sigma = |x: u32| if x < 64 { 4.0 } else { 20.0 };
    let photo =
        image::GrayImage::from_fn(128, 64, |x, _| [(128.5 + sigma(x) * normal(generator)) as u8].into());
    let folder = Folder::new(&[("a.png", &png(photo))]);
    let measure = |arguments: &str| folder.denoise(&format!("a.png --overwrite --measure {arguments}"));
    for x in [0, 64] {
        let printed = measure(&format!("{x},0,64,64")).unwrap();
        let level: f32 =
            printed.split(['(', ')']).nth(1).unwrap().trim_start_matches("noise ").parse().unwrap();
        assert!((level / sigma(x) - 1.0).abs() < 0.06, "{printed}");
    }
    assert!(!measure("whole --keep-impulses").unwrap().contains("very little"));
    for (area, cause) in [
        ("100,0,64,64", "128x64"),
        ("0,0,8,64", "16x16"),
        ("0,0,64", "four"),
        ("0,0,64,64 --sigma 5", "--sigma"),
    ] {
        assert!(measure(area).unwrap_err().contains(cause), "{area}");
    }
}

#[cfg(unix)]
#[test]
fn a_result_never_replaces_a_file_that_a_photo_links_to() {
    let (first, second) = (png(ramp()), png(noisy_ramp()));
    let links = ["ln -s ../out/a.png in/b.png", "ln -s out/a.png hop && ln -s ../hop in/b.png"];
    for (link, output) in links.into_iter().zip(["out", "new/../out"]) {
        let folder = Folder::new(&[("in/a.png", &first), ("out/a.png", &second)]);
        assert!(folder.shell(link).status.success());
        let printed = folder.denoise(&format!("in -o {output} --overwrite")).unwrap_err();
        assert!(printed.contains("in/a.png failed: Its result would have the name"), "{link}: {printed}");
        assert_eq!(folder.read("out/a.png"), second, "{link}");
    }
}

#[cfg(unix)]
#[test]
fn an_overwritten_file_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    for mode in [0o600, 0o664] {
        let folder = Folder::new(&[("a.jpg", &jpeg(|_| {}))]);
        let path = folder.path("a.jpg");
        fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
        folder.denoise("a.jpg -o a.jpg --overwrite").unwrap();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}

#[test]
fn a_batch_finishes_when_nobody_reads_its_messages() {
    let folder = Folder::new(&[("a.jpg", &jpeg(|_| {})), ("b.jpg", &jpeg(|_| {}))]);
    let (_, closed) = std::io::pipe().unwrap();
    assert!(folder.command("denoise .").stderr(closed).status().unwrap().success());
    assert_eq!(folder.names().len(), 4);
}

#[cfg(unix)]
#[test]
fn a_signal_in_the_middle_of_a_write_leaves_no_temporary_file() {
    // A limit on the size of files is the one way to be signalled at exactly that moment.
    let folder = Folder::new(&[("a.png", &png(noisy_ramp()))]);
    let status = folder.shell("ulimit -c 0; ulimit -f 1; exec $0 denoise a.png").status;
    assert_eq!((status.code(), folder.names()), (None, vec!["a.png".to_owned()]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_photo_that_does_not_fit_in_memory_fails_alone() {
    // Only the header grows: the decoder takes its memory before it finds the pixels missing.
    let mut huge = file(&ramp(), ImageFormat::WebP);
    huge[21..25].copy_from_slice(&(11_499_u32 << 14 | 11_499).to_le_bytes());
    let folder = Folder::new(&[("a.webp", &huge), ("b.jpg", &jpeg(|_| {}))]);
    let printed =
        String::from_utf8(folder.shell("ulimit -v 700000; $0 denoise . --threads 1").stderr).unwrap();
    assert!(printed.contains("a.webp failed: There is not enough memory"), "{printed}");
    assert_eq!(folder.names(), ["a.webp", "b-denoised.jpg", "b.jpg"]);
}
