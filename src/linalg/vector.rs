//! Kernels on single vectors.

use wide::f32x8;

/// The inner product of two vectors of one length.
#[inline]
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    assert_eq!(left.len(), right.len());
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    let mut sum = f32x8::ZERO;
    for (&left, &right) in left.iter().zip(right) {
        sum += f32x8::from_array(left) * f32x8::from_array(right);
    }
    sum.reduce_add() + left_rest.iter().zip(right_rest).map(|(left, right)| left * right).sum::<f32>()
}

/// `sum += scale * vector`.
#[inline]
pub fn add_scaled(sum: &mut [f32], scale: f32, vector: &[f32]) {
    assert_eq!(sum.len(), vector.len());
    for (sum, value) in sum.iter_mut().zip(vector) {
        *sum += scale * value;
    }
}

/// The indices of the values, from the smallest value to the largest. Ties keep their order.
pub fn ascending_order(values: &[f32]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..values.len());
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    order
}

/// The indices of the values, from the largest value to the smallest. Ties keep their order.
pub fn descending_order(values: &[f32]) -> Vec<usize> {
    ascending_order(&Vec::from_iter(values.iter().map(|value| -value)))
}

/// `log(mean(exp(logs)))`, without overflow.
pub fn log_mean_exp(logs: &[f64]) -> f64 {
    let largest = logs.iter().copied().fold(f64::MIN, f64::max);
    largest + (logs.iter().map(|log| (log - largest).exp()).sum::<f64>() / logs.len() as f64).ln()
}

#[cfg(test)]
mod tests {
    #[test]
    fn dot_gives_the_sum_of_squares() {
        for count in 0..40_usize {
            let vector: Vec<f32> = (1..=count).map(|value| value as f32).collect();
            assert_eq!(super::dot(&vector, &vector), (count * (count + 1) * (2 * count + 1) / 6) as f32);
        }
    }
}
