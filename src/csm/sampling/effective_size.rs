//! How many independent draws a correlated trace is worth.

/// The length of `trace` over its autocorrelation time, by Geyer's initial monotone sequence.
///
/// At most the length. A constant trace is worth one draw.
pub fn effective_sample_size(trace: &[f32]) -> f32 {
    let length = trace.len() as f64;
    let mean = trace.iter().map(|&value| f64::from(value)).sum::<f64>() / length;
    let centred: Vec<f64> = trace.iter().map(|&value| f64::from(value) - mean).collect();
    let covariance = |lag: usize| centred.iter().zip(&centred[lag..]).map(|(a, b)| a * b).sum::<f64>();
    let variance = covariance(0);
    if variance == 0.0 {
        return length.min(1.0) as f32;
    }
    // For a reversible chain these sums are positive and fall. Where they stop doing so, only noise is left.
    let pairs = (0..trace.len() / 2).map(|pair| (covariance(2 * pair) + covariance(2 * pair + 1)) / variance);
    let falling = pairs.take_while(|&sum| sum > 0.0).scan(f64::MAX, |least, sum| {
        *least = sum.min(*least);
        Some(*least)
    });
    (length / (2.0 * falling.sum::<f64>() - 1.0).max(1.0)) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{normal, seeded};

    #[test]
    fn an_autoregressive_trace_has_its_known_size() {
        let generator = &mut seeded(1);
        for memory in [0.0, 0.5, 0.9] {
            let next = |value: &f32| Some(memory * value + normal(generator));
            let trace: Vec<f32> = std::iter::successors(Some(0.0), next).take(50_000).collect();
            let expected = 50_000.0 * (1.0 - memory) / (1.0 + memory);
            assert!((effective_sample_size(&trace) / expected - 1.0).abs() < 0.12);
        }
        assert_eq!([effective_sample_size(&[]), effective_sample_size(&[0.1; 9])], [0.0, 1.0]);
    }
}
