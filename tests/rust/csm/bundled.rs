//! The bundled model's file and filters, and both samplers at its full size.

use patchprior::Matrix;
use patchprior::csm::{Chain, CsmError, Method, Model, PIXELS, Pattern, State, contrast};
use patchprior::model_file::{ModelFile, Precision};

use super::{BYTES, CSM, mean, refusal, stimulus};

const METHODS: [Method; 2] = [Method::Gibbs, Method::Hmc];

#[test]
fn it_is_small_and_has_the_papers_shape() {
    assert!(BYTES.len() <= 2_000_000);
    assert_eq!(CSM.model.cell_count(), 256);
    assert_eq!([&CSM.model, &CSM.control].map(Model::component_count), [10, 1]);
    assert!(CSM.model.thin.is_none());
    let file = ModelFile::from_bytes(BYTES).unwrap();
    assert_eq!(CSM.to_file(&file.provenance().unwrap()).to_bytes(), BYTES);
}

#[test]
fn a_file_whose_parts_do_not_fit_is_refused() {
    let replace = |name: &str, rows, columns| {
        refusal(BYTES, |file| file.insert_matrix(name, &Matrix::zeros(rows, columns), Precision::Half))
    };
    assert!(replace("filters", 256, 64).contains("24 x 24"));
    assert!(replace("filters", 256, PIXELS).contains("independent"));
    assert!(replace("components", 10, 100).contains("not covariances"));
    assert!(replace("control", 1, 256 * 257 / 2).contains("not covariances"));
    assert!(refusal(BYTES, |file| file.set("noise-variance", -1)).contains("not positive"));
    assert!(refusal(BYTES, |file| file.set("kind", "gmm")).contains("\"csm\" is needed"));
}

#[test]
fn the_filters_are_localised_oriented_and_not_orthogonal() {
    let cells = CSM.cells();
    // A filter that fills the patch has a radius of 9.8.
    let like_v1 = cells.iter().filter(|cell| cell.radius < 7.0 && cell.selectivity > 0.7);
    assert!(like_v1.clone().count() > 200, "{}", like_v1.count());
    for band in 0..6 {
        assert!(cells.iter().filter(|cell| (cell.orientation / 30.0) as usize == band).count() > 20);
    }
    assert!((1.2..10.0).contains(&CSM.model.filters.condition_number()));
}

#[test]
fn a_flat_picture_is_blank_and_any_other_gets_its_contrast() {
    for grey in [0.0, 0.37, 1.0] {
        assert_eq!(stimulus(Pattern::Picture(vec![grey; 34 * 34]), 17.0, 1.0), [0.0; PIXELS]);
    }
    let edge = (0..PIXELS).map(|pixel| if pixel % 24 < 12 { 0.2 } else { 0.7 }).collect();
    let whitened = stimulus(Pattern::Picture(edge), 0.0, 0.8);
    assert!((contrast(&whitened) - 0.8).abs() < 1e-4);
    // Whitening keeps the edge and removes the flat sides.
    let column = |x: usize| mean((0..24).map(|y| whitened[y * 24 + x]));
    assert!(column(11) < -1.0 && column(12) > 1.0 && column(4).abs() < 0.5);
}

/// `log(z² g_k)`: what the stimulus pins down, whereas it fixes neither `z` nor `g` alone.
fn log_weights(state: &State) -> Vec<f32> {
    state.g.iter().map(|g| (g * state.z * state.z).ln()).collect()
}

#[test]
fn both_samplers_follow_a_change_of_stimulus_within_two_sweeps() {
    let stimuli = [
        stimulus(Pattern::Grating, 0.0, 2.0),
        stimulus(Pattern::Grating, 90.0, 2.0),
        vec![0.0; PIXELS],
        stimulus(Pattern::Plaid, 45.0, 30.0),
        stimulus(Pattern::Contour, 120.0, 0.7),
    ];
    let mut chains = METHODS.map(|method| Chain::new(&CSM.model, &[0.0; PIXELS], method, 1).unwrap());
    for stimulus in &stimuli {
        let mut settled = Chain::new(&CSM.model, stimulus, Method::Hmc, 2).unwrap();
        let draws: Vec<_> = (0..60).map(|_| log_weights(settled.sweep())).collect();
        for chain in &mut chains {
            chain.show(stimulus).unwrap();
            chain.sweep();
            for (k, found) in log_weights(chain.sweep()).into_iter().enumerate() {
                let centre = mean(draws.iter().map(|draw| draw[k]));
                let spread = mean(draws.iter().map(|draw| (draw[k] - centre).powi(2))).sqrt();
                assert!((found - centre).abs() < 5.0 * spread, "{found} is far from {centre} ± {spread}");
            }
        }
    }
}

#[test]
fn blank_and_huge_stimuli_are_explained_and_the_chains_keep_moving() {
    for (method, strength) in METHODS.into_iter().flat_map(|method| [0.0, 1e3, 1e6].map(|c| (method, c))) {
        // Only the part that the filters span can be explained.
        let filters = &CSM.model.filters;
        let stimulus = filters.percept(&filters.responses(&stimulus(Pattern::Plaid, 20.0, strength)), 1.0);
        let mut chain = Chain::new(&CSM.model, &stimulus, method, 1).unwrap();
        let start = chain.state().clone();
        let State { v, g, z, .. } = (0..4).map(|_| chain.sweep().clone()).last().unwrap();
        assert!(g.iter().zip(start.g).all(|(&now, was)| now > 0.0 && now != was));
        let misses: Vec<f32> =
            filters.percept(&v, z).iter().zip(stimulus).map(|(seen, x)| seen - x).collect();
        assert!(contrast(&misses) < 0.5 + 1e-4 * strength, "{method:?} at {strength}: {}", contrast(&misses));
    }
}

#[test]
fn an_extreme_state_or_model_is_refused_and_the_strongest_stimulus_is_not() {
    let mut chain = Chain::new(&CSM.model, &stimulus(Pattern::Grating, 0.0, 9e6), Method::Gibbs, 1).unwrap();
    let state = chain.sweep().clone();
    let spoilers: [fn(&mut State); 4] = [
        |state| state.z = 1e30,
        |state| state.z = 0.0,
        |state| state.g[3] = 1e30,
        |state| state.v[7] = -1e30,
    ];
    for spoil in spoilers {
        let mut extreme = state.clone();
        spoil(&mut extreme);
        assert_eq!(chain.restore(extreme), Err(CsmError::ForeignState));
    }
    assert_eq!(chain.restore(state), Ok(()));

    for name in ["filters", "whitening", "components", "control"] {
        let inflate = |file: &mut ModelFile| {
            file.insert_matrix(name, &file.matrix(name).unwrap().map(|value| value * 1e20), Precision::Single)
        };
        assert!(refusal(BYTES, inflate).contains("damaged"), "{name}");
    }
}
