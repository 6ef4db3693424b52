//! Both samplers against the prior that made their data, and against each other.

use proptest::prelude::*;

use super::thin_strengths::ThinConditional;
use super::*;
use crate::csm::{CsmError, Model, Observation, add_noise, toy};
use crate::linalg::dot;
use crate::random::seeded;

const METHODS: [Method; 2] = [Method::Gibbs, Method::Hmc];

/// One of each variable, and two quantities that are right only if the variables go together.
fn summaries(state: &State) -> [f32; 6] {
    let State { v, g, z, .. } = state;
    [v[0], g[0].ln(), g[2].ln(), z.ln(), z * v[1], (dot(v, v) / g[1]).ln()]
}

#[test]
fn both_samplers_pass_simulation_based_calibration() {
    calibrate(&toy::model(6, 3), None, None, Options::default());
}

/// Five pixels are left for six cells.
const HIDDEN: [u8; 8] = [0, 1, 0, 0, 1, 1, 0, 0];

#[test]
fn they_pass_it_with_hidden_pixels_other_noise_and_a_clamp() {
    let options = Options { clamps: vec![(1, 0.8)], ..Options::default() };
    calibrate(&toy::model(6, 3), Some(&HIDDEN), Some(0.2), options);
}

#[test]
fn they_pass_it_with_thin_components_and_hidden_pixels_from_the_prior() {
    let options = Options { start: Start::Prior, ..Options::default() };
    calibrate(&toy::thin_model(6, 3), Some(&HIDDEN), None, options);
}

/// Talts and others (2018): the truth's rank among draws of the posterior is uniform.
fn calibrate(model: &Model, hidden: Option<&[u8]>, noise: Option<f32>, options: Options) {
    const SCENES: u64 = 600;
    for (method, thinning) in [(Method::Gibbs, 25), (Method::Hmc, 4)] {
        let mut ranks = [[0.0_f32; 5]; 6];
        for seed in 0..SCENES {
            let generator = &mut seeded(SCENES + seed);
            let mut g = model.sample_strengths(generator);
            options.clamps.iter().for_each(|&(k, strength)| g[k] = strength);
            let truth = State::from_prior(model, g, generator);
            let mut stimulus = model.filters.percept(&truth.v, truth.z);
            add_noise(&mut stimulus, noise.unwrap_or(model.filters.noise_variance), generator);
            // Hidden pixels are NaN, so a sampler that read one would fail.
            for (pixel, _) in stimulus.iter_mut().zip(hidden.unwrap_or(&[])).filter(|(_, flag)| **flag == 1) {
                *pixel = f32::NAN;
            }

            let observation = Observation { stimulus: &stimulus, hidden, noise };
            let mut chain =
                Chain::start(model, observation, &Options { method, seed, ..options.clone() }).unwrap();
            let mut below = [0; 6];
            for _ in 0..4 {
                let draw = (0..thinning).map(|_| summaries(chain.sweep())).last().unwrap();
                (0..6).for_each(|index| below[index] += usize::from(draw[index] < summaries(&truth)[index]));
            }
            assert!(options.clamps.iter().all(|&(k, strength)| chain.state().g[k] == strength));
            ranks.iter_mut().zip(below).for_each(|(counts, rank)| counts[rank] += 1.0);
        }
        for counts in ranks {
            let expected = SCENES as f32 / 5.0;
            let chi_squared: f32 = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
            // With four degrees of freedom, chance passes this once in five thousand.
            assert!(chi_squared < 22.0, "{method:?} ranks the truth {counts:?}");
        }
    }
}

#[test]
fn thin_strengths_drawn_in_blocks_are_those_drawn_from_a_fresh_inverse_each() {
    let model = toy::thin_model(12, 40);
    let thin = model.thin.as_deref().unwrap();
    let truth = toy::state(&model, &mut seeded(1));
    let draw = |g: &mut [f32], clamps: &[Option<f32>], generator: &mut _| {
        let precision = model.covariance(g).cholesky().inverse();
        let conditional = ThinConditional { thin, vector: &truth.v, precision, gain: 1.0, power: 1.0 };
        conditional.draw(&mut g[1..], clamps, generator);
    };
    let (mut together, mut apart) = (truth.g.clone(), truth.g.clone());
    draw(&mut together, &[None; 40], &mut seeded(2));
    let generator = &mut seeded(2);
    for k in 0..40 {
        draw(&mut apart, &(0..40).map(|other| (other != k).then_some(1.0)).collect::<Vec<_>>(), generator);
    }
    assert_ne!(together[40], truth.g[40]);
    assert_eq!(together, apart);
}

#[test]
fn a_clamp_holds_until_it_is_freed_and_the_parts_make_up_the_hidden_percept() {
    let models = [toy::model(6, 3), toy::thin_model(6, 2)];
    for (model, method) in models.iter().flat_map(|model| METHODS.map(|method| (model, method))) {
        let observation = Observation { hidden: Some(&HIDDEN), ..Observation::of(&[1.0; 8]) };
        let mut chain = Chain::start(model, observation, &Options { method, ..Options::default() }).unwrap();
        let (before, held) = (chain.state().clone(), chain.clamp(&[(2, 3.0)]).unwrap().clone());
        assert!(held.v != before.v && held.g[..2] == before.g[..2] && held.g[2] == 3.0);
        assert!(chain.observe(observation).unwrap().g[2] == 3.0 && (0..5).all(|_| chain.sweep().g[2] == 3.0));
        chain.clamp(&[]).unwrap();
        assert!((0..5).any(|_| chain.sweep().g[2] != 3.0));

        let Expectation { percept, parts } = chain.expectation();
        let energy: f32 =
            percept.iter().zip(HIDDEN).map(|(pixel, flag)| f32::from(flag) * pixel * pixel).sum();
        assert!((parts.iter().sum::<f32>() / energy - 1.0).abs() < 1e-3);
    }
}

#[test]
fn the_samplers_agree_in_mean_and_spread() {
    #[derive(Debug)]
    struct Moments {
        mean: f32,
        variance: f32,
        squared_error: f32,
    }
    let model = toy::model(9, 3);
    let stimulus = toy::stimulus(&model, &mut seeded(3));
    let [gibbs, hmc] = [(Method::Gibbs, 30_000), (Method::Hmc, 6000)].map(|(method, sweeps)| {
        let mut chain = Chain::new(&model, &stimulus, method, 1).unwrap();
        let draws: Vec<_> = (0..sweeps).map(|_| summaries(chain.sweep())).collect();
        std::array::from_fn::<_, 6, _>(|index| {
            let trace: Vec<f32> = draws.iter().map(|draw| draw[index]).collect();
            let mean = trace.iter().sum::<f32>() / sweeps as f32;
            let variance = trace.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / sweeps as f32;
            Moments { mean, variance, squared_error: variance / effective_sample_size(&trace) }
        })
    });
    for (gibbs, hmc) in gibbs.into_iter().zip(hmc) {
        let error = (gibbs.squared_error + hmc.squared_error).sqrt();
        assert!((gibbs.mean - hmc.mean).abs() < 4.0 * error, "{gibbs:?} against {hmc:?}");
        assert!((gibbs.variance / hmc.variance).ln().abs() < 0.2, "{gibbs:?} against {hmc:?}");
    }
}

#[test]
fn gibbs_updates_one_variable_at_a_time_in_the_papers_order() {
    let model = toy::model(6, 3);
    let mut chain = Chain::new(&model, &toy::stimulus(&model, &mut seeded(1)), Method::Gibbs, 1).unwrap();
    for expected in ["v", "g1", "g2", "g3", "z", "v"] {
        let (before, after) = (chain.state().clone(), chain.step().clone());
        let mut changed = vec![("v".to_owned(), before.v != after.v), ("z".to_owned(), before.z != after.z)];
        changed.extend((0..3).map(|k| (format!("g{}", k + 1), before.g[k] != after.g[k])));
        changed.retain(|variable| variable.1);
        assert_eq!(changed, [(expected.to_owned(), true)]);
        assert_eq!(chain.updated().to_string(), expected);
    }
}

#[test]
fn a_shown_conditional_is_the_one_that_the_step_draws_from() {
    let model = toy::model(6, 3);
    let stimulus = toy::stimulus(&model, &mut seeded(1));
    let mut chain = Chain::new(&model, &stimulus, Method::Gibbs, 1).unwrap();
    let reads: [fn(&State) -> f32; 5] = [|s| s.v[2], |s| s.g[0], |s| s.g[1], |s| s.g[2], |s| s.z];
    for (turn, read) in reads.into_iter().enumerate() {
        chain.step();
        let Conditional { values, density } = chain.conditional(2);
        let moment = |index: usize| values[index] * density[index];
        let areas =
            (1..values.len()).map(|i| (values[i] - values[i - 1]) * (moment(i) + moment(i - 1)) / 2.0);
        // The same turn of later sweeps draws this variable again, with the others held.
        let mut copy = chain.clone();
        let draws = (1..=8000).map(|sweep| {
            copy.restore(State { steps: 5 * sweep + turn as u32, ..copy.state().clone() }).unwrap();
            read(copy.step())
        });
        let (drawn, shown) = (draws.sum::<f32>() / 8000.0, areas.sum::<f32>());
        assert!((drawn - shown).abs() < 0.01 * (values[values.len() - 1] - values[0]), "{drawn}, {shown}");
    }
}

#[test]
fn bad_stimuli_and_states_are_refused_and_change_nothing() {
    let mut chain = Chain::new(&toy::model(6, 3), &[1.0; 8], Method::Gibbs, 1).unwrap();
    let mut untouched = chain.clone();
    assert_eq!(chain.show(&[1.0; 7]), Err(CsmError::Length { found: 7, expected: 8 }));
    assert_eq!(chain.show(&[f32::NAN; 8]), Err(CsmError::NotFinite));
    assert_eq!(chain.show(&[f32::MAX; 8]), Err(CsmError::TooStrong(f32::MAX)));
    let seen = Observation::of(&[1.0; 8]);
    let short = Observation { hidden: Some(&[0; 3]), ..seen };
    assert_eq!(chain.observe(short), Err(CsmError::HiddenLength { found: 3, expected: 8 }));
    assert_eq!(chain.observe(Observation { noise: Some(0.0), ..seen }), Err(CsmError::Noise(0.0)));
    assert_eq!(chain.clamp(&[(0, 1.0), (3, 1.0)]), Err(CsmError::NoSuchComponent { found: 3, last: 2 }));
    assert_eq!(chain.clamp(&[(0, 0.0)]), Err(CsmError::Clamp(0.0)));
    assert_eq!(chain.restore(State { z: 0.0, ..chain.state().clone() }), Err(CsmError::ForeignState));
    assert_eq!(chain.sweep(), untouched.sweep());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn chains_stay_finite_and_replay_at_any_contrast(
        seed: u64, cells in 1..20_usize, components in 1..5_usize, from in -30.0..6.0_f32, to in -30.0..6.0_f32,
        thin: bool, hidden in 0..24_usize,
    ) {
        let model = if thin { toy::thin_model(cells, components) } else { toy::model(cells, components) };
        let hidden: Vec<u8> = (0..cells + 2).map(|pixel| u8::from(pixel < hidden / 2)).collect();
        let stimulus = toy::stimulus(&model, &mut seeded(seed));
        let scaled = |power: f32| stimulus.iter().map(|pixel| pixel * 10_f32.powf(power)).collect::<Vec<_>>();
        for method in METHODS {
            let mut chain = Chain::new(&model, &scaled(from), method, seed).unwrap();
            chain.sweep();
            let start = chain.observe(Observation { stimulus: &scaled(to), hidden: Some(&hidden), noise: None }).unwrap().clone();
            let end = chain.sweep().clone();
            // Restoring checks that every value is finite, and that g and z are positive.
            prop_assert_eq!(chain.restore(end.clone()).and(chain.restore(start)), Ok(()));
            prop_assert_eq!(chain.sweep(), &end);
        }
    }
}
