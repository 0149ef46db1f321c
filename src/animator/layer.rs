//! Reading and changing what one layer of an animator plays.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;

use super::action::Action;
use super::advance::{actions, starting};
use super::describe::ActionOptions;
use super::evaluate::curves::weight_of_layer;
use super::graph::compiled::CompiledGraph;
use super::graph::transition::{Blend, Start};
use super::graph::{EventId, Repeat};
use super::state::playback::{Playback, Warp};
use super::state::playhead::{Flags, Playhead};
use super::state::slot::{Cell, CompiledAction, Provenance};
use super::state::view::View;
use crate::clip::root_path::Displacement;
use crate::error::{Error, require};
use crate::math::Transform;
use crate::pose::unit_weight;

/// One layer's playback, from [`Animator::layer`](super::Animator::layer).
#[derive(Clone, Copy)]
pub struct LayerRef<'a> {
    pub(super) view: View<'a>,
    pub(super) index: usize,
}

impl<'a> LayerRef<'a> {
    /// The name of the state that is playing; during a transition, the one being entered.
    pub fn state(self) -> &'a str {
        &self
            .view
            .state(self.view.playback.layers[self.index].current().state)
            .name
            .text
    }

    /// How many seconds into the state playback is.
    pub fn time(self) -> f32 {
        self.view.current(self.index).time()
    }

    /// The length of the state in seconds, at a speed of 1.
    pub fn duration(self) -> f32 {
        self.view.current(self.index).clock.length as f32
    }

    /// Whether the state plays once, and has reached its end.
    pub fn is_finished(self) -> bool {
        self.view.current(self.index).is_finished()
    }

    /// How much of the layer shows, from 0 to 1, with any curve or parameter that its weight [follows](super::Layer::weight_from).
    pub fn weight(self) -> f32 {
        weight_of_layer(self.view, self.index)
    }

    /// How fast the layer's states play.
    pub fn speed(self) -> f32 {
        self.view.layer_speed(self.index)
    }

    /// The name of the action that is playing, until it has blended out or is cancelled.
    pub fn action(self) -> Option<&'a str> {
        Some(&self.view.action(self.index)?.state().name.text)
    }

    /// How many seconds into that action playback is.
    pub fn action_time(self) -> Option<f32> {
        Some(self.view.action(self.index)?.time())
    }

    /// Whether a window is open in the layer's action or, without one, in its state. One that the last step passed
    /// over whole counts as open until the next, so that no frame rate misses it.
    pub fn is_open(self, window: EventId) -> bool {
        self.view.is_open(self.index, window)
    }
}

impl<'a> fmt::Debug for LayerRef<'a> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Layer")
            .field("name", &self.view.graph.layers[self.index].name)
            .field("state", &self.state())
            .field("time", &self.time())
            .field("action", &self.action())
            .finish_non_exhaustive()
    }
}

/// One layer's playback, from [`Animator::layer_mut`](super::Animator::layer_mut). Methods that take a
/// state's name fail if the layer has none of that name.
pub struct LayerMut<'a> {
    pub(super) graph: &'a CompiledGraph,
    /// Those that the graph declares.
    pub(super) actions: &'a [Arc<CompiledAction>],
    pub(super) playback: &'a mut Playback,
    pub(super) index: usize,
}

impl LayerMut<'_> {
    /// Cuts to the start of a state.
    pub fn play(&mut self, state: &str) -> Result<(), Error> {
        let state = self.find(state)?;
        starting::cut_to(self.graph, self.playback, self.index, state);
        Ok(())
    }

    /// Fades to a state, unless it is playing already and has not finished. Interrupting a fade
    /// never pops.
    pub fn cross_fade(&mut self, state: &str, seconds: f32) -> Result<(), Error> {
        let state = self.find(state)?;
        starting::change_to(
            self.graph,
            self.playback,
            self.index,
            state,
            Blend::new(seconds, false),
        );
        Ok(())
    }

    /// As [`cross_fade`](Self::cross_fade), with an [inertial](super::Transition::inertialize) blend.
    /// It also hides whatever else changes the layer before time next passes, such as a seek.
    pub fn inertialize(&mut self, state: &str, seconds: f32) -> Result<(), Error> {
        let state = self.find(state)?;
        starting::change_to(
            self.graph,
            self.playback,
            self.index,
            state,
            Blend::new(seconds, true),
        );
        Ok(())
    }

    /// Sets how much of the layer shows, held between 0 and 1.
    pub fn set_weight(&mut self, weight: f32) {
        if weight.is_finite() {
            self.playback.layers[self.index].weight = unit_weight(weight);
        }
    }

    /// Sets how fast the layer's states play. Its fades and its actions keep their own time.
    pub fn set_speed(&mut self, speed: f32) {
        let before = self.view().layer_speed(self.index);
        if !speed.is_finite() || speed == before {
            return;
        }
        if (speed < 0.0) != (before < 0.0) {
            self.playback.layers[self.index]
                .all_mut()
                .iter_mut()
                .for_each(Playhead::turn_round);
        }
        self.playback.extras_mut(self.graph, self.index).speed = speed + 0.0;
    }

    /// Changes what happens at the end of the state, until it is next entered, as it is by a
    /// [`cross_fade`](Self::cross_fade) to it after it has finished.
    pub fn set_repeat(&mut self, repeat: Repeat) {
        let playhead = self.playback.layers[self.index].current_mut();
        if playhead.repeat() != repeat {
            *playhead = Playhead {
                phase: playhead.shown(playhead.phase),
                flags: playhead.flags - Flags::HELD,
                ..*playhead
            };
            playhead.set_repeat(repeat);
        }
    }

    /// Jumps to this many seconds into the state, without root motion, and without events but those
    /// of windows that it leaves or enters.
    pub fn seek(&mut self, seconds: f32) {
        starting::seek(self.graph, self.playback, self.index, seconds);
    }

    /// Plays an action over the layer's state, which goes on underneath. It has the layer's mask and
    /// weight, and interrupts any action before it, even itself.
    ///
    /// # Errors
    /// If the action was made for a graph with other names, only one of it and the layer is additive,
    /// or an option is not finite or is a negative time.
    pub fn play_action(&mut self, action: &Action, options: ActionOptions) -> Result<(), Error> {
        let ActionOptions {
            blend_in,
            blend_out,
            inertial,
            start,
            speed,
        } = options;
        let place = || format!("action {:?}", action.name());
        let layer = &self.graph.layers[self.index];
        require!(
            action.fits(self.graph),
            place(),
            "it was made for another graph"
        );
        require!(
            action.compiled.state.content.is_additive() == layer.is_additive(),
            place(),
            "it is {}additive, and layer {:?} is{}",
            if layer.is_additive() { "not " } else { "" },
            layer.name,
            if layer.is_additive() { "" } else { " not" }
        );
        require!(
            action.compiled.state.content == layer.content,
            place(),
            "only one of it and layer {:?} adds in model space; give it its layer with `on_layer`",
            layer.name
        );
        options.check(action.name())?;
        let compiled = match action.compiled.provenance {
            // This graph has the same names, but may have other clips or numbers.
            Provenance::Declared(index) => &self.actions[index],
            _ => &action.compiled,
        };
        let Playback {
            parameters, extras, ..
        } = &mut *self.playback;
        let seed = &mut extras.get_or_insert_default().seed;
        let variant = compiled
            .state
            .choice
            .as_ref()
            .map_or(0, |choice| choice.pick(parameters, seed));
        let cell = Cell {
            action: compiled.variant(variant).clone(),
            speed: speed + 0.0,
            blend_out,
        };
        let start = start.map_or(Start::Beginning, Start::Seconds);
        actions::play(
            self.graph,
            self.playback,
            self.index,
            cell,
            start,
            Blend::new(blend_in, inertial),
        );
        Ok(())
    }

    /// Interrupts the action, if there is one, and fades it out over `seconds`.
    pub fn cancel_action(&mut self, seconds: f32) {
        actions::cancel(self.graph, self.playback, self.index, seconds);
    }

    /// Stretches the root motion within a window of the action or the state, so that the character
    /// stands at `goal` and faces its +z when the window closes. `goal` is in model space as it is now:
    /// `placement.inverse() * target`. Its height counts only if the root motion takes y.
    ///
    /// Call this once for a goal that stays, and before each `advance` for one that moves. Each window has
    /// one goal, which is forgotten when the window closes or something else starts. This gives false, and
    /// does nothing, if what is playing has no such window or `goal` is not finite.
    pub fn warp(&mut self, window: EventId, goal: Transform) -> bool {
        let state = self.view().foremost(self.index).state;
        let window_bit = self.view().state(state).window_bit(window);
        if window_bit == 0 || !goal.is_finite() {
            return false;
        }
        let forward = (goal.rotation * Vec3::Z).as_dvec3();
        let goal = Displacement {
            translation: goal.translation.as_dvec3(),
            turn: libm::atan2(forward.x, forward.z),
        };
        let warps = &mut self.playback.extras_mut(self.graph, self.index).warps;
        warps.retain(|other| other.state == state && other.window_bit != window_bit);
        let place = warps.partition_point(|other| other.window_bit < window_bit);
        warps.insert(
            place,
            Warp {
                state,
                window_bit,
                goal,
            },
        );
        true
    }

    pub(super) fn forget_warp(&mut self, window: EventId) {
        let state = self.view().foremost(self.index).state;
        let window_bit = self.view().state(state).window_bit(window);
        if let Some(extras) = self.playback.existing_extras(self.index) {
            extras.warps.retain(|warp| warp.window_bit != window_bit);
        }
    }

    fn view(&self) -> View<'_> {
        View::new(self.graph, self.playback)
    }

    fn find(&self, state: &str) -> Result<u32, Error> {
        Ok(self.graph.scopes[self.graph.find_scope(self.index, state)?]
            .states
            .start)
    }
}

impl<'a> fmt::Debug for LayerMut<'a> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        LayerRef {
            view: self.view(),
            index: self.index,
        }
        .fmt(f)
    }
}
