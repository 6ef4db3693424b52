//! The paper's five results, on the bundled model and its control.

use patchprior::csm::experiments::{Contours, Correlations, Portrait, Tuning, Variability};
use patchprior::csm::{Cell, CsmError, Model, Pattern};

use super::{CSM, mean, stimulus};
use crate::dot;

/// The three compact cells nearest the middle, chosen without looking at their responses.
fn central_cells() -> Vec<usize> {
    let cells = CSM.cells();
    let distance = |cell: &Cell| (cell.x - 11.5).hypot(cell.y - 11.5);
    let mut compact: Vec<usize> = (0..cells.len()).filter(|&index| cells[index].radius < 4.5).collect();
    compact.sort_by(|&a, &b| distance(&cells[a]).total_cmp(&distance(&cells[b])));
    compact[..3].to_vec()
}

#[test]
fn tuning_keeps_its_width_across_contrast() {
    let cells = central_cells();
    for (model, cell) in [(&CSM.model, cells[0]), (&CSM.model, cells[1]), (&CSM.control, cells[0])] {
        let [faint, strong] = [0.5, 4.0].map(|contrast| Tuning::measure(model, cell, contrast, 1).unwrap());
        assert!((5.0..25.0).contains(&strong.half_width) && strong.responses[6] > 5.0, "{strong:?}");
        assert!((faint.half_width / strong.half_width - 1.0).abs() < 0.12, "{faint:?} against {strong:?}");
        // Eight times the contrast gives less than twice the response: z takes the rest.
        assert!((1.0..2.0).contains(&(strong.responses[6] / faint.responses[6])));
    }
    let error = Tuning::measure(&CSM.model, 256, 1.0, 1).unwrap_err();
    assert_eq!(error, CsmError::NoSuchCell { found: 256, last: 255 });
}

#[test]
fn variance_falls_with_contrast() {
    let cell = central_cells()[0];
    for model in [&CSM.model, &CSM.control] {
        let variances =
            [0.0, 0.5, 1.0, 2.0].map(|contrast| Variability::measure(model, cell, contrast, 1).unwrap().all);
        assert!(variances.is_sorted_by(|&faint, &strong| strong < 0.7 * faint), "{variances:?}");
    }
}

#[test]
fn noise_correlations_depend_on_the_stimulus_through_the_components() {
    let [cardinal, oblique] = [0.0, 45.0].map(|orientation| stimulus(Pattern::Plaid, orientation, 0.5));
    let [ours, control] = Correlations::new(&CSM, [&cardinal, &oblique], 1).unwrap().step(25);
    assert!(ours.total.stimuli > 2.5 * ours.total.repeats, "{:?}", ours.total);
    assert!(ours.conditional.stimuli > 5.0 * ours.conditional.repeats, "{:?}", ours.conditional);
    assert!(ours.conditional.stimuli > 5.0 * control.conditional.stimuli, "{:?}", control.conditional);
    let [first, second] = &ours.strengths;
    assert!(dot(first, second) < 0.5 * (dot(first, first) * dot(second, second)).sqrt());
}

#[test]
fn a_cell_with_no_input_responds_to_a_contour_only_through_a_component_for_it() {
    for cell in central_cells() {
        let filters = &CSM.model.filters;
        let lines = Contours::new(&CSM.model, cell, 0.3).unwrap();
        let aim = CSM.model.cell(cell).unwrap();
        let from_cell = |pixel: usize| ((pixel % 24) as f32 - aim.x).hypot((pixel / 24) as f32 - aim.y);
        for stimulus in [&lines.gapped, &lines.crossed] {
            let gap_is_blank = (0..576).all(|pixel| from_cell(pixel) > 3.9 || stimulus[pixel] == 0.0);
            assert!(gap_is_blank);
            assert!(dot(filters.pixels.row(cell), stimulus).abs() < 1e-3);
            assert!(filters.responses(stimulus)[cell].abs() < 1e-3);
        }
        let shares = |model: &Model| {
            let response = lines.measure(model, 1).unwrap();
            [response.gapped / response.whole, response.crossed / response.whole]
        };
        let [gapped, crossed] = shares(&lines.with_hand_built_component(&CSM.model));
        assert!(gapped > 0.25 && crossed.abs() < 0.02, "{gapped}, {crossed}");
        // The docs and the figure say that these are slight.
        assert!(shares(&CSM.model)[0].abs() < 0.05 && shares(&CSM.control)[0].abs() < 0.05);
    }
}

#[test]
fn learning_raised_the_likelihood_and_separated_the_components() {
    let history = &CSM.history;
    let (start, diagonal, end) = (0, history.diagonal_steps, history.likelihood.len() - 1);
    assert!(history.likelihood[diagonal] > history.likelihood[start] + 10.0);
    assert!(history.likelihood[end] > history.likelihood[diagonal] + 1.0);
    assert!(history.likelihood[end] > history.control_likelihood + 10.0);
    assert!(history.advantage.mean > 10.0 * history.advantage.error);
    assert!(history.distance[start] < 0.15 && history.distance[end] > 0.8);
    assert!((CSM.model.component_distance() - history.distance[end]).abs() < 1e-3);
}

#[test]
fn each_component_implies_correlations_that_the_control_averages_out() {
    let portraits = Portrait::all(&CSM.model, &CSM.control, 1);
    for (k, portrait) in portraits[..10].iter().enumerate() {
        let strength = |under: usize| mean(portrait.links.iter().map(|link| link.correlations[under].abs()));
        let [own, control] = [k, 10].map(strength);
        assert!(own > 0.1 && own > 1.5 * control, "{own} against {control}");
    }
}
