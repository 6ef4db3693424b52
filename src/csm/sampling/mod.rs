//! Two samplers of `p(v, g, z | x)` behind one chain that can be stepped, rewound and shown new stimuli.

mod chain;
mod conditional;
mod effective_size;
mod gibbs;
mod hmc;
mod slice;
#[cfg(test)]
mod tests;

pub use chain::{Chain, Method, State, Variable};
pub use conditional::Conditional;
pub use effective_size::effective_sample_size;
