//! Slice sampling in one dimension (Neal 2003), by shrinking a bracket placed at random.

use rand::RngExt;

use crate::random::Generator;

/// A bracket this narrow is within the rounding of the value that it will be stored in.
const NARROWEST: f64 = 1e-8;

/// The next value of a chain that leaves `log_density` unchanged. It moves by less than `width`.
pub(super) fn draw(
    log_density: impl Fn(f64) -> f64,
    current: f64,
    width: f64,
    generator: &mut Generator,
) -> f64 {
    let level = log_density(current) + generator.random::<f64>().ln();
    let mut low = current - width * generator.random::<f64>();
    let mut high = low + width;
    while high - low > NARROWEST {
        let proposal = generator.random_range(low..high);
        if log_density(proposal) > level {
            return proposal;
        }
        *(if proposal < current { &mut low } else { &mut high }) = proposal;
    }
    current
}

/// The same for a positive variable, given the density of its logarithm.
pub(super) fn draw_positive(
    density_of_log: impl Fn(f64) -> f64,
    current: f32,
    width: f64,
    generator: &mut Generator,
) -> f32 {
    draw(density_of_log, f64::from(current).ln(), width, generator).exp() as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::csm::Gamma;
    use crate::random::seeded;

    #[test]
    fn draws_have_the_moments_of_a_gamma_distribution() {
        let gamma = Gamma { shape: 2.0, scale: 0.5 };
        let generator = &mut seeded(1);
        let (mut log, mut sum, mut squares) = (0.0, 0.0, 0.0);
        for _ in 0..100_000 {
            log = draw(|log| gamma.log_density_of_log(log), log, 3.0, generator);
            (sum, squares) = (sum + log.exp(), squares + (log.exp() - 1.0).powi(2));
        }
        assert!((sum / 1e5 - 1.0).abs() < 0.01 && (squares / 1e5 - 0.5).abs() < 0.02);
    }

    #[test]
    fn a_density_that_is_nowhere_a_number_leaves_the_value() {
        assert_eq!(draw(|_| f64::NAN, 0.5, 3.0, &mut seeded(1)), 0.5);
    }
}
