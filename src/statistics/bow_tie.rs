//! Two filters can be uncorrelated and still dependent: when one responds strongly, the other varies more.

use super::moments::{Bins, ratio, root_mean_square, standardised};

/// The bins of the edge filter's response and of the bar filter's, each in its own standard deviations.
const COLUMNS: Bins = Bins::about_zero(2.625, 21);
const ROWS: Bins = Bins::about_zero(4.2, 21);

/// The edge filter's response counts as quiet below the first of these, and strong above the second, in standard deviations.
const QUIET: f32 = 0.25;
const STRONG: f32 = 1.0;

/// The conditional histogram of the bar filter's response, given the edge filter's.
pub struct BowTie {
    /// The bar filter's response to each patch.
    pub responses: Vec<f32>,
    /// Their root mean square, which is the unit of `rows` and `spreads`.
    pub deviation: f32,
    /// The centres of the edge filter's bins, in its own deviations.
    pub columns: Vec<f32>,
    /// The centres of the bar filter's bins.
    pub rows: Vec<f32>,
    /// A histogram for each column in turn, scaled so that its tallest bin is 1.
    pub shades: Vec<f32>,
    /// The root mean square in each column.
    pub spreads: Vec<f32>,
    /// The spread where the edge filter is strong, over that where it is quiet: 1 if the two are independent.
    pub widening: f32,
}

impl BowTie {
    pub(super) fn new(edge_responses: &[f32], responses: Vec<f32>) -> Self {
        let (edges, _) = standardised(edge_responses);
        let (bars, deviation) = standardised(&responses);
        let mut members = vec![Vec::new(); COLUMNS.count];
        for (&edge, &bar) in edges.iter().zip(&bars) {
            if let Some(column) = COLUMNS.of(edge) {
                members[column].push(bar);
            }
        }
        let shades = members.iter().flat_map(|members| {
            let shares = ROWS.shares(members);
            let tallest = shares.iter().copied().fold(0.0, f32::max);
            shares.into_iter().map(move |share| ratio(share.into(), tallest.into()))
        });
        let spread = |accepts: fn(f32) -> bool| {
            let pairs = edges.iter().zip(&bars).filter(|(edge, _)| accepts(edge.abs()));
            f64::from(root_mean_square(pairs.map(|(_, bar)| bar)))
        };
        Self {
            responses,
            deviation,
            columns: COLUMNS.centres(),
            rows: ROWS.centres(),
            shades: shades.collect(),
            spreads: members.iter().map(root_mean_square).collect(),
            widening: ratio(spread(|size| size > STRONG), spread(|size| size < QUIET)),
        }
    }
}
