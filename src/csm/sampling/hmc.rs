//! Hamiltonian Monte Carlo on `(log g, log z)`, with the cells integrated out.

use rand::RngExt;

use crate::csm::model::gaussian;
use crate::csm::posterior::Point;
use crate::linalg::{Cholesky, add_scaled, dot};
use crate::random::Generator;

const LEAPFROG_STEPS: usize = 5;
/// Drawn afresh for each trajectory, so that none keeps returning to its start.
const STEP_SIZES: std::ops::Range<f32> = 0.3..0.6;

/// One trajectory, accepted or rejected. `mass` is the factor of the momentum's covariance.
pub(super) fn transition<'a>(start: Point<'a>, mass: &Cholesky, generator: &mut Generator) -> Point<'a> {
    let velocity = |momentum: &[f32]| {
        let mut velocity = momentum.to_vec();
        mass.solve(&mut velocity);
        velocity
    };
    let energy = |point: &Point, momentum: &[f32]| {
        0.5 * f64::from(dot(momentum, &velocity(momentum))) - point.log_density
    };
    let size = generator.random_range(STEP_SIZES);
    let mut momentum = start.posterior.free_part(gaussian(mass, generator));
    // The Metropolis test accepts the trajectory if it ends below this energy.
    let allowed = energy(&start, &momentum) - generator.random::<f64>().ln();

    let mut point = start.clone();
    add_scaled(&mut momentum, 0.5 * size, &point.gradient(&point.slopes()));
    for step in 1..=LEAPFROG_STEPS {
        add_scaled(&mut point.position, size, &velocity(&momentum));
        point = start.posterior.at(point.position);
        let kick = if step == LEAPFROG_STEPS { 0.5 * size } else { size };
        add_scaled(&mut momentum, kick, &point.gradient(&point.slopes()));
    }
    if energy(&point, &momentum) < allowed { point } else { start }
}
