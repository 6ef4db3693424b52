//! Running a network down a map one band of lines at a time, so that its maps stay in the processor's cache.
//!
//! The description of the network is run once for each band. A convolution answers one band late, since it needs
//! the line below, so a layer with two inputs keeps the earlier one waiting. The result is that of the whole map.

use std::collections::VecDeque;
use std::rc::Rc;

use super::window::Window;
use super::{Evaluator, Layer, Linear, Network};
use crate::linalg::Matrix;

/// What a layer gives in one round.
#[derive(Clone)]
pub enum Band {
    /// Its first band is still to come.
    Waiting,
    Lines(Rc<Matrix>),
    Ended,
}

/// What one layer remembers between rounds.
#[derive(Default)]
struct Memory {
    /// For each of its inputs, the bands that it has not answered yet.
    unanswered: [VecDeque<Rc<Matrix>>; 2],
    window: Option<Window>,
}

pub struct Stream<'a> {
    network: &'a Network,
    /// Of each layer, in the order of their use.
    memories: Vec<Memory>,
    next_layer: usize,
}

impl<'a> Stream<'a> {
    /// The bands of outputs of `describe`, which runs a network on one band of `inputs`.
    pub fn run(
        network: &'a Network,
        mut inputs: impl Iterator<Item = Matrix>,
        describe: impl Fn(&mut Self, Matrix) -> Band,
    ) -> impl Iterator<Item = Rc<Matrix>> {
        let mut stream = Self { network, memories: Vec::new(), next_layer: 0 };
        std::iter::from_fn(move || {
            loop {
                stream.next_layer = 0;
                match describe(&mut stream, inputs.next().unwrap_or_else(|| Matrix::zeros(0, 1))) {
                    Band::Waiting => {}
                    Band::Lines(outputs) => return Some(outputs),
                    Band::Ended => return None,
                }
            }
        })
    }

    fn memory(&mut self) -> &mut Memory {
        self.next_layer += 1;
        if self.memories.len() < self.next_layer {
            self.memories.push(Memory::default());
        }
        &mut self.memories[self.next_layer - 1]
    }
}

impl Evaluator for Stream<'_> {
    type Value = Band;

    /// An empty map is the end of the input.
    fn input(&mut self, map: Matrix) -> Band {
        if map.rows() == 0 { Band::Ended } else { Band::Lines(map.into()) }
    }

    fn apply<const N: usize>(&mut self, layer: impl Layer<N>, inputs: [&Band; N]) -> Band {
        let queues = &mut self.memory().unanswered[..N];
        for (queue, input) in queues.iter_mut().zip(inputs) {
            if let Band::Lines(lines) = input {
                queue.push_back(lines.clone());
            }
        }
        if queues.iter().any(VecDeque::is_empty) {
            let has_ended = inputs.iter().all(|input| matches!(input, Band::Ended));
            return if has_ended { Band::Ended } else { Band::Waiting };
        }
        let bands: [_; N] = std::array::from_fn(|at| queues[at].pop_front().expect("no queue is empty"));
        Band::Lines(layer.forward(bands.each_ref().map(Rc::as_ref)).into())
    }

    fn linear(&mut self, layer: Linear, map: &Band) -> Band {
        let prepared = &self.network.0[&layer.name];
        let Memory { unanswered: [unanswered, _], window } = self.memory();
        let below = match map {
            Band::Lines(lines) if layer.width.is_none() => {
                return Band::Lines(prepared.forward(&layer, lines).into());
            }
            Band::Lines(lines) => Some(lines),
            Band::Waiting | Band::Ended => None,
        };
        let band = unanswered.pop_front();
        unanswered.extend(below.cloned());
        let Some(band) = band else { return if below.is_some() { Band::Waiting } else { map.clone() } };
        let window = window.get_or_insert_with(|| Window::above(&layer, &band, layer.precision.rounding()));
        Band::Lines(prepared.slide(window, &band, below.map_or(&[], |below| below.data())).into())
    }
}

#[cfg(all(test, feature = "train"))]
mod tests {
    use super::*;
    use crate::denoise::passes::correction::inputs::INPUTS;
    use crate::denoise::passes::correction::network::{network, outline};
    use crate::network::linear::Prepared;
    use crate::random::{normal_matrix, seeded};

    #[test]
    fn the_bands_are_exactly_those_of_the_whole_map() {
        let generator = &mut seeded(1);
        let layers = outline().shapes.into_iter().map(|shape| {
            let weights =
                normal_matrix(shape.rows(), shape.layer.outputs, generator).map(|weight| 0.06 * weight);
            (shape.layer.name.clone(), Prepared::new(&shape, &weights))
        });
        let weights = Network(layers.collect());
        for (width, height) in [(2, 2), (6, 4), (70, 30)] {
            let inputs = normal_matrix(width * height, INPUTS, generator);
            let bands = inputs
                .data()
                .chunks(2 * width * INPUTS)
                .map(|band| Matrix::new(2 * width, INPUTS, band.to_vec()));
            let streamed = Stream::run(&weights, bands, |stream, band| network(stream, band, width));
            let streamed: Vec<f32> = streamed.flat_map(|band| band.data().to_vec()).collect();
            assert_eq!(streamed, network(&mut &weights, inputs, width).data());
        }
    }
}
