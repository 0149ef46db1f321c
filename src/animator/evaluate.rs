//! From an animator's state to a pose.

use super::Animator;
use super::graph::Compiled;
use super::step::Step;
use super::voices::Voices;
use crate::pose::locals::Locals;
use crate::pose::{Pose, with_scratch};

impl Animator {
    /// Overwrites `pose` with the character's pose now. This changes nothing in the animator, so
    /// it can be skipped, repeated or run on another thread. What has no weight is not sampled.
    ///
    /// # Panics
    /// If `pose` is for a skeleton of another shape.
    pub fn evaluate(&self, pose: &mut Pose) {
        self.graph.0.skeleton.check_fits(pose.skeleton());
        with_scratch(&self.graph.0.skeleton, |[first, second, ..]| {
            self.pose_ahead(0.0, &mut pose.locals, [first, second])
        });
    }

    /// The pose as it will be `ahead` seconds of playback from now, which is a few instants at most.
    pub(super) fn pose_ahead(
        &self,
        ahead: f32,
        pose: &mut Locals,
        [layer_pose, scratch]: [&mut Locals; 2],
    ) {
        let graph = &*self.graph.0;
        let layers = || graph.layers.iter().zip(&self.layers);
        let hides_the_rest = layers().rposition(|(layer, voices)| {
            !layer.additive
                && layer.mask.is_none()
                && voices.weight == 1.0
                && is_solid(graph, voices)
        });
        match hides_the_rest {
            Some(base) => _ = self.sample_layer(&self.layers[base], ahead, pose, scratch),
            None => pose.copy_from(graph.skeleton.rest_locals()),
        }
        for (layer, voices) in layers()
            .skip(hides_the_rest.map_or(0, |base| base + 1))
            .filter(|(_, voices)| voices.weight > 0.0)
        {
            let weight = voices.weight * self.sample_layer(voices, ahead, layer_pose, scratch);
            match layer.additive {
                true => pose.add(layer_pose, weight, layer.mask.as_ref()),
                false => pose.blend(layer_pose, weight, layer.mask.as_ref()),
            }
        }
        if let Some(inertia) = self.inertia.as_ref().filter(|inertia| inertia.is_active()) {
            inertia.apply(ahead, pose, scratch);
        }
    }

    /// Blends a layer's clips into `pose`, and gives their total weight. That is below 1 where an
    /// empty state has the rest; at 0, `pose` is untouched.
    fn sample_layer(
        &self,
        voices: &Voices,
        ahead: f32,
        pose: &mut Locals,
        scratch: &mut Locals,
    ) -> f32 {
        let (mut total, weights) = (0.0, voices.weights(ahead));
        for (voice, &voice_weight) in voices
            .all()
            .iter()
            .zip(&weights)
            .filter(|&(_, &weight)| weight > 0.0)
        {
            let state = &self.graph.0.states[voice.state as usize];
            let shares = state.shares(&self.parameters);
            let phase = match ahead == 0.0 || voice.held {
                true => voice.phase,
                false => {
                    Step::new(
                        &self.graph.0,
                        voice,
                        &self.parameters,
                        (ahead * self.speed.signum()).into(),
                    )
                    .reached
                }
            };
            for (member, share) in shares.iter() {
                let (member, weight) = (&state.members[member], voice_weight * share);
                let time = member.time_at(voice.shown(phase));
                if total == 0.0 {
                    member.clip.sample_locals(time, pose);
                } else {
                    member.clip.sample_locals(time, scratch);
                    pose.blend(scratch, weight / (total + weight), None);
                }
                total += weight;
            }
        }
        total
    }
}

/// Whether no voice is an empty state.
fn is_solid(graph: &Compiled, voices: &Voices) -> bool {
    voices
        .all()
        .iter()
        .all(|voice| !graph.states[voice.state as usize].members.is_empty())
}
