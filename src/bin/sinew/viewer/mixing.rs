//! Previews of a second clip mixed with the one that is playing.

use sinew::animator::{Graph, Layer, Machine};
use sinew::{Animator, Clip, Mask, Model, Pose};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Off,
    CrossFade,
    Inertial,
    Blend,
    Layer,
}

pub struct Mix {
    pub mode: Mode,
    /// The second clip's index.
    pub other: usize,
    pub weight: f32,
    /// How long a transition takes.
    pub seconds: f32,
    /// When a transition starts, in lengths of the first clip.
    pub start: f32,
}

impl Default for Mix {
    fn default() -> Self {
        Self {
            mode: Mode::Off,
            other: 0,
            weight: 0.5,
            seconds: 0.3,
            start: 0.75,
        }
    }
}

impl Mix {
    /// When the transition from `clip` starts and ends, if one is previewed.
    pub fn transition(&self, clip: &Clip) -> Option<[f32; 2]> {
        let start = self.start * clip.duration();
        matches!(self.mode, Mode::CrossFade | Mode::Inertial)
            .then_some([start, start + self.seconds])
    }

    /// The length of the preview.
    pub fn duration(&self, model: &Model, clip: &Clip) -> f32 {
        self.transition(clip)
            .map_or(clip.duration(), |[start, end]| {
                end.max(start + model.clips()[self.other].duration())
            })
    }

    /// Overwrites `pose` with the preview at `time`. A layer covers `joint` and all below it.
    pub fn sample(
        &self,
        model: &Model,
        clip: &Clip,
        joint: Option<usize>,
        time: f32,
        pose: &mut Pose,
    ) {
        clip.sample(time, pose);
        let other = &model.clips()[self.other];
        // The clips share a phase, as in a blend space, so that the preview loops.
        let in_step = other.duration() * time / clip.duration().max(f32::MIN_POSITIVE);
        match (self.mode, joint) {
            (Mode::Blend, _) => other.blend_into(in_step, self.weight, pose),
            (Mode::Layer, Some(joint)) => {
                let skeleton = model.skeleton();
                let mut mask = Mask::none(skeleton);
                let mut layer = Pose::new(skeleton);
                skeleton
                    .subtree(joint)
                    .for_each(|node| mask.set_weight(node, 1.0));
                other.sample(in_step, &mut layer);
                pose.blend_masked(&layer, self.weight, &mask);
            }
            (Mode::CrossFade | Mode::Inertial, _) if time > self.start * clip.duration() => {
                if let Ok(animator) = self.replay(model, [clip, other], time) {
                    animator.evaluate(pose);
                }
            }
            _ => {}
        }
    }

    /// Plays the transition from the beginning, as a game would, so that it can be scrubbed.
    fn replay(
        &self,
        model: &Model,
        [from, to]: [&Clip; 2],
        time: f32,
    ) -> Result<Animator, sinew::Error> {
        let machine = Machine::new().state("from", from).state("to", to);
        let mut animator = Animator::new(
            &Graph::builder(model)
                .layer(Layer::new("preview", machine))
                .build()?,
        );
        let start = self.start * from.duration();
        animator.advance(start);
        match self.mode {
            Mode::Inertial => animator.inertialize("to", self.seconds)?,
            _ => animator.cross_fade("to", self.seconds)?,
        }
        animator.advance(time - start);
        Ok(animator)
    }
}
