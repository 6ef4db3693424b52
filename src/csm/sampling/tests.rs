//! Both samplers against the prior that made their data, and against each other.

use proptest::prelude::*;

use super::*;
use crate::csm::{CsmError, toy};
use crate::linalg::dot;
use crate::random::seeded;

const METHODS: [Method; 2] = [Method::Gibbs, Method::Hmc];

/// One of each variable, and two quantities that are right only if the variables go together.
fn summaries(state: &State) -> [f32; 6] {
    let energy = dot(&state.v, &state.v);
    [
        state.v[0],
        state.g[0].ln(),
        state.g[2].ln(),
        state.z.ln(),
        state.z * state.v[1],
        (energy / state.g[1]).ln(),
    ]
}

/// Talts and others (2018): the truth's rank among draws of the posterior is uniform.
#[test]
fn both_samplers_pass_simulation_based_calibration() {
    const SCENES: u64 = 1000;
    let model = toy::model(6, 3);
    for (method, thinning) in [(Method::Gibbs, 25), (Method::Hmc, 4)] {
        let mut ranks = [[0.0_f32; 5]; 6];
        for seed in 0..SCENES {
            let generator = &mut seeded(SCENES + seed);
            let (truth, stimulus) = toy::scene(&model, generator);
            let mut chain = Chain::new(&model, &stimulus, method, seed).unwrap();
            let mut below = [0; 6];
            for _ in 0..4 {
                let draw = (0..thinning).map(|_| summaries(chain.sweep())).last().unwrap();
                (0..6).for_each(|index| below[index] += usize::from(draw[index] < summaries(&truth)[index]));
            }
            ranks.iter_mut().zip(below).for_each(|(counts, rank)| counts[rank] += 1.0);
        }
        for counts in ranks {
            let expected = SCENES as f32 / 5.0;
            let chi_squared: f32 = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
            // With four degrees of freedom, chance passes this once in a thousand.
            assert!(chi_squared < 18.5, "{method:?} ranks the truth {counts:?}");
        }
    }
}

#[test]
fn the_samplers_agree_in_mean_and_spread() {
    let model = toy::model(9, 3);
    let stimulus = toy::scene(&model, &mut seeded(3)).1;
    let [gibbs, hmc] = [(Method::Gibbs, 30_000), (Method::Hmc, 6000)].map(|(method, sweeps)| {
        let mut chain = Chain::new(&model, &stimulus, method, 1).unwrap();
        let draws: Vec<_> = (0..sweeps).map(|_| summaries(chain.sweep())).collect();
        std::array::from_fn::<_, 6, _>(|index| {
            let trace: Vec<f32> = draws.iter().map(|draw| draw[index]).collect();
            let mean = trace.iter().sum::<f32>() / sweeps as f32;
            let variance = trace.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / sweeps as f32;
            (mean, variance, variance / effective_sample_size(&trace))
        })
    });
    for (gibbs, hmc) in gibbs.into_iter().zip(hmc) {
        assert!((gibbs.0 - hmc.0).abs() < 4.0 * (gibbs.2 + hmc.2).sqrt(), "{gibbs:?} against {hmc:?}");
        assert!((gibbs.1 / hmc.1).ln().abs() < 0.2, "{gibbs:?} against {hmc:?}");
    }
}

#[test]
fn gibbs_updates_one_variable_at_a_time_in_the_papers_order() {
    let model = toy::model(6, 3);
    let mut chain = Chain::new(&model, &toy::scene(&model, &mut seeded(1)).1, Method::Gibbs, 1).unwrap();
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
    let stimulus = toy::scene(&model, &mut seeded(1)).1;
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
    ) {
        let model = toy::model(cells, components);
        let stimulus = toy::scene(&model, &mut seeded(seed)).1;
        let scaled = |power: f32| stimulus.iter().map(|pixel| pixel * 10_f32.powf(power)).collect::<Vec<_>>();
        for method in METHODS {
            let mut chain = Chain::new(&model, &scaled(from), method, seed).unwrap();
            chain.sweep();
            let start = chain.show(&scaled(to)).unwrap().clone();
            let end = chain.sweep().clone();
            // Restoring checks that every value is finite, and that g and z are positive.
            prop_assert_eq!(chain.restore(end.clone()).and(chain.restore(start)), Ok(()));
            prop_assert_eq!(chain.sweep(), &end);
        }
    }
}
