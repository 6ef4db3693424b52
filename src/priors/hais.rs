//! Hamiltonian annealed importance sampling (Sohl-Dickstein and Culpepper, 2011).

/// How hard to work on a likelihood that has no closed form. The estimate is biased low, less so with more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Annealing {
    /// The number of intermediate distributions.
    pub steps: usize,
    /// The number of chains for each patch.
    pub particles: usize,
    pub seed: u64,
}

impl Default for Annealing {
    fn default() -> Self {
        Self { steps: 1000, particles: 8, seed: 0 }
    }
}
