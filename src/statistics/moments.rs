//! Averages and histograms. They stay finite when the patches are flat, and when there are none.

/// The quotient, or 0 if the denominator is 0.
pub fn ratio(numerator: f64, denominator: f64) -> f32 {
    if denominator > 0.0 { (numerator / denominator) as f32 } else { 0.0 }
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0_usize), |(sum, count), value| (sum + value, count + 1));
    sum / count.max(1) as f64
}

pub fn root_mean_square<'a>(values: impl IntoIterator<Item = &'a f32>) -> f32 {
    mean(values.into_iter().map(|&value| f64::from(value).powi(2))).sqrt() as f32
}

/// Equal bins from `low` to `high`, both included.
pub struct Bins {
    pub low: f32,
    pub high: f32,
    pub count: usize,
}

impl Bins {
    pub const fn about_zero(reach: f32, count: usize) -> Self {
        Self { low: -reach, high: reach, count }
    }

    pub fn width(&self) -> f32 {
        (self.high - self.low) / self.count as f32
    }

    pub fn centres(&self) -> Vec<f32> {
        (0..self.count).map(|bin| self.low + (bin as f32 + 0.5) * self.width()).collect()
    }

    pub fn of(&self, value: f32) -> Option<usize> {
        let bin = ((value - self.low) / self.width()) as usize;
        (self.low..=self.high).contains(&value).then_some(bin.min(self.count - 1))
    }

    /// The share of all the values that falls in each bin.
    pub fn shares(&self, values: &[f32]) -> Vec<f32> {
        let mut counts = vec![0.0; self.count];
        values.iter().filter_map(|&value| self.of(value)).for_each(|bin| counts[bin] += 1.0);
        counts.into_iter().map(|count| ratio(count, values.len() as f64)).collect()
    }
}

/// The values in units of their root mean square, and that unit.
pub fn standardised(values: &[f32]) -> (Vec<f32>, f32) {
    let deviation = root_mean_square(values);
    (values.iter().map(|&value| ratio(value.into(), deviation.into())).collect(), deviation)
}
