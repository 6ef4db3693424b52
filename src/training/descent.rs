//! What the training of both networks shares: a pool of examples that is always being renewed, and descent.
//!
//! Every random draw depends only on the seed and on the number of its example or step. So a run that goes
//! on from a checkpoint draws its pool again, and ends with exactly the weights of an unbroken run.

use std::collections::VecDeque;
use std::sync::Mutex;

use rand::RngExt;

use super::Simulator;
use crate::linalg::{Matrix, add_scaled, dot};
use crate::model_file::{ModelError, ModelFile, Precision, Provenance};
use crate::network::{Outline, Shape, Tape, Trainable};
use crate::optimisers::Soap;
use crate::parallel;
use crate::random::{Generator, normal, seeded, stream};

/// The rate rises over this many steps, or over a tenth of a short run.
const WARM_UP: usize = 200;
/// It falls linearly to zero over this last share of the steps.
const COOL_DOWN: f32 = 0.6;
/// Each step shrinks the weights by this share of the rate.
const WEIGHT_DECAY: f32 = 0.02;

/// The first random streams of the examples, of the batches and of the held-out examples.
const EXAMPLE_STREAMS: u64 = 1 << 40;
const BATCH_STREAMS: u64 = 2 << 40;
const HELD_OUT_STREAMS: u64 = 3 << 40;

/// How examples are drawn and learned from. Each is used about `batch / fresh` times.
pub struct Plan {
    pub batch: usize,
    /// The new examples in each step, which replace the oldest once there are `pool`.
    pub fresh: f32,
    pub pool: usize,
    pub rate: f32,
    /// An example's gradient is cut to this many times the median length, so that one wild picture does little.
    pub gradient_clip: f32,
    /// The held-out examples of each kind.
    pub held_out: usize,
}

/// What a network is to learn.
pub trait Task: Sync {
    #[doc(hidden)]
    type Example: Send + Sync;
    #[doc(hidden)]
    const PLAN: Plan;

    /// The kinds of example that are scored apart.
    fn kinds(&self) -> Vec<&'static str>;

    #[doc(hidden)]
    fn outline(&self) -> Outline;

    /// Scales the random weights with which the layer of this name starts.
    #[doc(hidden)]
    fn initial_gain(&self, layer: &str) -> f32;

    /// The number of a random one of [`Self::kinds`].
    #[doc(hidden)]
    fn choose_kind(&self, generator: &mut Generator) -> usize;

    #[doc(hidden)]
    fn draw(&self, simulator: &Simulator, kind: usize, generator: &mut Generator) -> Self::Example;

    /// Runs the network on an example. Returns the loss in dB, and its gradient by the outputs.
    #[doc(hidden)]
    fn loss(&self, tape: &mut Tape, example: &Self::Example, generator: &mut Generator) -> (f32, Matrix);

    /// A model file that lacks only the weights.
    #[doc(hidden)]
    fn empty_file(&self, provenance: &Provenance) -> ModelFile;
}

/// The training of one of the denoiser's networks.
pub struct NetworkTraining<'a, T: Task> {
    task: T,
    simulator: &'a Simulator,
    seed: u64,
    outline: Outline,
    weights: Vec<Matrix>,
    optimisers: Vec<Mutex<Soap>>,
    pool: VecDeque<T::Example>,
    /// The number of the example after the pool's last.
    drawn: usize,
    steps_done: usize,
}

impl<'a, T: Task> NetworkTraining<'a, T> {
    /// Starts from random weights.
    pub fn new(task: T, simulator: &'a Simulator, seed: u64) -> Self {
        let outline = task.outline();
        let generator = &mut seeded(seed);
        let random_weights = |shape: &Shape| {
            let deviation = task.initial_gain(&shape.layer.name) / (shape.fan_in() as f32).sqrt();
            Matrix::from_fn(shape.rows(), shape.layer.outputs, |_, _| deviation * normal(generator))
        };
        let weights = outline.shapes.iter().map(random_weights).collect();
        let optimiser = |shape: &Shape| match shape.layer.width {
            Some(_) => Soap::new(&[shape.fan_in() / shape.inputs, shape.inputs, shape.layer.outputs]),
            None => Soap::new(&[shape.rows(), shape.layer.outputs]),
        };
        let optimisers = outline.shapes.iter().map(optimiser).map(Mutex::new).collect();
        Self {
            task,
            simulator,
            seed,
            outline,
            weights,
            optimisers,
            pool: VecDeque::new(),
            drawn: 0,
            steps_done: 0,
        }
    }

    /// The updates so far, including those before a checkpoint.
    pub fn steps_done(&self) -> usize {
        self.steps_done
    }

    /// One update in a run of `steps`, on which the rate depends. Returns the mean loss of its batch, in dB.
    pub fn step(&mut self, steps: usize) -> f32 {
        self.renew_pool();
        let Plan { batch, gradient_clip, rate, .. } = T::PLAN;
        let network = Trainable::new(&self.outline, &self.weights);
        let results = parallel::map(batch, |index| {
            let generator = &mut stream(self.seed, BATCH_STREAMS + (self.steps_done * batch + index) as u64);
            let example = &self.pool[generator.random_range(0..self.pool.len())];
            let mut tape = Tape::new(&network);
            let (loss, by_outputs) = self.task.loss(&mut tape, example, generator);
            let gradients = tape.gradients(by_outputs);
            let length = gradients.iter().map(|matrix| dot(matrix.data(), matrix.data())).sum::<f32>().sqrt();
            ExampleGradient { loss, gradients, length }
        });
        let mut lengths: Vec<f32> = results.iter().map(|example| example.length).collect();
        lengths.sort_by(f32::total_cmp);
        let longest = gradient_clip * lengths[batch / 2] + f32::MIN_POSITIVE;

        let warm_up = (self.steps_done + 1) as f32 / WARM_UP.min(steps.div_ceil(10)) as f32;
        let left = 1.0 - self.steps_done as f32 / steps as f32;
        let rate = rate * warm_up.min(left / COOL_DOWN).clamp(0.0, 1.0);
        self.weights = parallel::map(self.weights.len(), |index| {
            let weights = &self.weights[index];
            let mut sum = Matrix::zeros(weights.rows(), weights.columns());
            for ExampleGradient { gradients, length, .. } in &results {
                add_scaled(sum.data_mut(), 1.0 / length.max(longest), gradients[index].data());
            }
            let mut optimiser = self.optimisers[index].lock().expect("no thread has panicked");
            let uphill = optimiser.direction(&sum, self.steps_done);
            weights.zip_map(&uphill, |weight, uphill| weight - rate * (uphill + WEIGHT_DECAY * weight))
        });
        self.steps_done += 1;
        results.iter().map(|example| example.loss).sum::<f32>() / batch as f32
    }

    fn renew_pool(&mut self) {
        let Plan { batch, fresh, pool, .. } = T::PLAN;
        // At first each step draws a whole batch, so that the earliest examples are not learned by heart.
        let head_start = ((self.steps_done + 1) * batch).min(pool / 4);
        let end = head_start + (self.steps_done as f32 * fresh) as usize;
        let start = self.drawn.max(end.saturating_sub(pool));
        self.pool.extend(parallel::map(end - start, |index| {
            let generator = &mut stream(self.seed, EXAMPLE_STREAMS + (start + index) as u64);
            self.task.draw(self.simulator, self.task.choose_kind(generator), generator)
        }));
        self.pool.drain(..self.pool.len().saturating_sub(pool));
        self.drawn = end;
    }

    /// Examples of each of [`Task::kinds`] that training never sees. They are the same in every run.
    pub fn hold_out(&self, simulator: &Simulator) -> HeldOut<T> {
        let count = T::PLAN.held_out;
        HeldOut(parallel::map(self.task.kinds().len() * count, |index| {
            self.task.draw(simulator, index / count, &mut stream(0, HELD_OUT_STREAMS + index as u64))
        }))
    }

    /// The mean loss on each kind of held-out example, in dB.
    pub fn score(&self, HeldOut(examples): &HeldOut<T>) -> Vec<f32> {
        let network = Trainable::new(&self.outline, &self.weights);
        let losses = parallel::map(examples.len(), |index| {
            self.task.loss(&mut Tape::new(&network), &examples[index], &mut seeded(index as u64)).0
        });
        losses
            .chunks(T::PLAN.held_out)
            .map(|losses| losses.iter().sum::<f32>() / losses.len() as f32)
            .collect()
    }

    /// The network as it stands.
    pub fn to_file(&self, provenance: &Provenance) -> ModelFile {
        let mut file = self.task.empty_file(provenance);
        self.outline
            .shapes
            .iter()
            .zip(&self.weights)
            .for_each(|(shape, weights)| shape.write(weights, &mut file));
        file
    }

    /// A model file that also holds all that [`Self::resume`] needs.
    pub fn checkpoint(&mut self, provenance: &Provenance) -> ModelFile {
        let mut file = self.to_file(&Provenance { seed: self.seed, ..provenance.clone() });
        file.set("steps_done", self.steps_done);
        self.state().for_each(|(name, matrix)| file.insert_matrix(&name, matrix, Precision::Single));
        file
    }

    /// Goes on from a checkpoint, with its seed. A finished model only gives a new run its first weights.
    pub fn resume(&mut self, file: &ModelFile) -> Result<(), ModelError> {
        file.expect_kind(self.task.empty_file(&Provenance::default()).kind())?;
        let Ok(steps_done) = file.get("steps_done") else {
            self.weights =
                self.outline.shapes.iter().map(|shape| shape.read(file)).collect::<Result<_, _>>()?;
            return Ok(());
        };
        self.steps_done = steps_done;
        self.seed = file.get("seed")?;
        self.pool.clear();
        self.drawn = 0;
        self.state().try_for_each(|(name, matrix)| {
            let stored = file.matrix(&name)?;
            let fits = (stored.rows(), stored.columns()) == (matrix.rows(), matrix.columns());
            ModelError::unless(fits, "its layers do not match").map(|()| *matrix = stored)
        })
    }

    /// The exact weights of each layer and the memory of its optimiser, with their names in a checkpoint.
    fn state(&mut self) -> impl Iterator<Item = (String, &mut Matrix)> {
        let layers = self.outline.shapes.iter().zip(self.weights.iter_mut().zip(&mut self.optimisers));
        layers.flat_map(|(shape, (weights, optimiser))| {
            let matrices =
                [weights].into_iter().chain(optimiser.get_mut().expect("no thread has panicked").state());
            matrices
                .enumerate()
                .map(|(index, matrix)| (format!("{}.state.{index}", shape.layer.name), matrix))
        })
    }
}

/// Examples on which to [score](NetworkTraining::score) a network.
pub struct HeldOut<T: Task>(Vec<T::Example>);

/// The loss on one example of a batch, and its gradient.
struct ExampleGradient {
    loss: f32,
    /// By each matrix of weights.
    gradients: Vec<Matrix>,
    length: f32,
}
