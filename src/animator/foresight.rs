//! What a character needs to know of playback that is still to come.

use super::advance::until_edges;
use super::animator::Animator;
use super::builder::Graph;
use super::graph::EventId;
use crate::anatomy::Anatomy;

impl Animator {
    /// The seconds of playback until a window next opens, which are 0 if it is open, and until it then closes.
    pub(crate) fn window_ahead(&self, window: EventId) -> Option<[f32; 2]> {
        let view = self.view();
        (0..view.graph.layers.len()).rev().find_map(|layer| {
            let playing = view.playing(layer, view.foremost(layer));
            let bit = Some(playing.state().window_bit(window)).filter(|&bit| bit != 0)?;
            let seconds =
                until_edges(&playing, bit)?.map(|distance| playing.seconds_over(distance) as f32);
            seconds[1].is_finite().then_some(seconds)
        })
    }

    /// If an action of this name is playing forwards: the share of it that has passed, and its whole length in seconds of playback.
    pub(crate) fn action_progress(&self, action: EventId) -> Option<(f32, f32)> {
        let view = self.view();
        let mut playing = (0..view.graph.layers.len()).filter_map(|layer| view.action(layer));
        let own = playing.rfind(|own| own.state().name.id == action)?;
        let (length, seconds) = (
            own.clock.length as f32,
            (own.clock.length / own.rate) as f32,
        );
        (seconds.is_normal() && seconds > 0.0).then(|| (own.time() / length, seconds))
    }
}

impl Graph {
    /// The level direction that its body faces.
    pub(crate) fn forward(&self) -> glam::Vec3 {
        (self.description().names.anatomy("")).map_or(glam::Vec3::Z, Anatomy::forward)
    }
}
