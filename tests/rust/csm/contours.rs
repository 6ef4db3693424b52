//! The bundled model with thin components: its file, what it learned, and completion beside the paper's ten.

use std::sync::LazyLock;

use patchprior::csm::experiments::Completion;
use patchprior::csm::{Csm, Method, Model};
use patchprior::model_file::{ModelFile, Precision};

use super::{CSM, refusal};

const BYTES: &[u8] = include_bytes!("../../../www/models/contours.safetensors");

static CONTOURS: LazyLock<Csm> = LazyLock::new(|| Csm::from_bytes(BYTES).unwrap());

#[test]
fn it_is_small_and_a_reader_of_version_1_would_refuse_it() {
    let file = ModelFile::from_bytes(BYTES).unwrap();
    let thin = CONTOURS.model.thin.as_ref().unwrap();
    assert!(BYTES.len() <= 1_000_000);
    assert_eq!((thin.count(), thin.rank(), file.get("version")), (128, 4, Ok(2)));

    let too_few_cells = |file: &mut ModelFile| file.insert("thin", &[2, 2, 2], &[0.5; 8], Precision::Byte);
    assert!(refusal(BYTES, too_few_cells).contains("do not fit"));
    assert!(refusal(BYTES, |file| file.insert_vector("thin-scales", &[1e30; 512])).contains("too extreme"));
    assert!(refusal(BYTES, |file| file.set("thin-prior-shape", 0)).contains("not sparse"));
}

#[test]
fn generalised_em_raised_its_likelihood_above_the_controls() {
    let history = &CONTOURS.history;
    assert!(history.likelihood[1] > history.likelihood[0], "{history:?}");
    assert!(history.advantage.mean > 10.0 * history.advantage.error, "{history:?}");
}

/// The benchmark takes the median of more lines.
#[test]
fn a_line_is_completed_behind_a_bar_by_components_that_expect_it_and_not_in_a_blank_gap() {
    let medians = |model: &Model| {
        let lines = [101, 102, 103].map(|seed| Completion::measure(model, Method::Hmc, 0.6, seed).unwrap());
        let median =
            |read: fn(Completion) -> f32| *lines.map(read).select_nth_unstable_by(1, f32::total_cmp).1;
        Completion {
            hidden: median(|line| line.hidden),
            crossed: median(|line| line.crossed.abs()),
            blank: median(|line| line.blank),
        }
    };
    let [control, ten, contours] = [&CSM.control, &CSM.model, &CONTOURS.model].map(medians);
    assert!(contours.hidden > 0.6, "{contours:?}");
    assert!(ten.hidden > 0.25 && control.hidden < ten.hidden, "{ten:?}, {control:?}");
    for model in [ten, contours] {
        assert!(model.crossed < 0.1 && model.blank < 0.7 * model.hidden, "{model:?}");
    }
}
