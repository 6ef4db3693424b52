//! Fitting the dead leaves model: the texture and contrasts of a GSM, then the priors of its choices by EM.

use super::inference::Hypothesis;
use super::texture::CosineBasis;
use super::{Cover, DeadLeaves, Priors};
use crate::priors::Source;
use crate::priors::scale_mixture::{Layout, ScaleMixture};

const CONTRASTS: usize = 16;
const GSM_STEPS: usize = 20;
const BATCH: usize = 3000;

impl DeadLeaves {
    pub fn train(source: &mut Source, steps: impl ExactSizeIterator) -> Self {
        let layout = Layout { learned_shapes: Some(1), scales: CONTRASTS };
        let gsm = ScaleMixture::train(source, layout, 0..GSM_STEPS);
        let spectrum = CosineBasis::new(source.basis.side()).fit(&source.basis, &gsm.shapes[0].covariance());
        let (flat_weights, edge_weights) = (gsm.weights().to_vec(), gsm.weights().to_vec());
        let priors = Priors { edge_probability: 0.5, step_variance: 0.02, flat_weights, edge_weights };
        let mut model = Self::new(&source.basis, spectrum, gsm.scales.data().to_vec(), priors);
        let leaves = model.leaves(0.0);
        for _ in steps {
            let patches = source.draw(BATCH);
            let posteriors = model.posteriors(&leaves, &source.basis.to_pixels(&patches));
            // A pseudocount of a half keeps every choice possible.
            let (mut flat, mut edge) = (vec![0.5; CONTRASTS], vec![0.5; CONTRASTS]);
            let prior = model.priors.step_variance;
            let mut squared_steps = prior;
            let hypotheses = posteriors.into_iter().flat_map(|posterior| posterior.responsibilities);
            for (Hypothesis { cover, step }, responsibility) in hypotheses {
                match cover {
                    Cover::Flat { contrast } => flat[contrast] += responsibility,
                    Cover::Edge { contrasts, .. } => {
                        contrasts.iter().for_each(|&contrast| edge[contrast] += 0.5 * responsibility);
                        // The posterior mean of the squared step in brightness.
                        let gain = prior / (prior + step.variance);
                        squared_steps +=
                            responsibility * ((gain * step.value).powi(2) + gain * step.variance);
                    }
                }
            }
            let (flats, edges): (f32, f32) = (flat.iter().sum(), edge.iter().sum());
            model.priors = Priors {
                edge_probability: edges / (flats + edges),
                step_variance: squared_steps / edges,
                flat_weights: flat.iter().map(|count| count / flats).collect(),
                edge_weights: edge.iter().map(|count| count / edges).collect(),
            };
        }
        model
    }
}
