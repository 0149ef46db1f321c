use std::fmt;

use super::events::Record;
use super::graph::{Blend, Graph, ParameterKind};
use super::inertia::Inertia;
use super::state::{Clock, State};
use super::voices::{Voice, Voices};
use super::{Event, Repeat};
use crate::error::Error;
use crate::pose::unit_weight;

/// One character's playback of a [`Graph`].
///
/// ```
/// # use sinew::{animator::Graph, *};
/// # let skeleton = Skeleton::new([Node::default()])?;
/// # let clips = [Clip::new("Walk", &skeleton, [])?, Clip::new("Run", &skeleton, [])?];
/// # let model = Model::new(&skeleton, vec![], vec![])?.with_clips(clips)?;
/// # let (mut pose, dt) = (Pose::new(&skeleton), 0.1);
/// let mut animator = Animator::new(&Graph::from_clips(&model));
/// animator.cross_fade("Run", 0.3)?;
///
/// // Each frame:
/// animator.advance(dt);
/// animator.evaluate(&mut pose);
/// # Ok::<(), Error>(())
/// ```
///
/// A clone is a complete snapshot: given the same calls, it gives the same bits on the same
/// machine. `clone_from` restores one without allocating. Numbers that are not finite are ignored.
/// Methods that take a name fail if the graph has nothing of that name and kind.
pub struct Animator {
    pub(super) graph: Graph,
    pub(super) layers: Box<[Voices]>,
    pub(super) parameters: Box<[f32]>,
    pub(super) events: Vec<Record>,
    pub(super) inertia: Option<Box<Inertia>>,
    pub(super) speed: f32,
}

impl Animator {
    /// An animator with each layer at the start of its first state.
    pub fn new(graph: &Graph) -> Self {
        let compiled = &*graph.0;
        let layers = compiled.layers.iter().map(|layer| {
            let state = &compiled.states[layer.first_state as usize];
            Voices::new(
                Voice::new(layer.first_state, state, false, Blend::fade(0.0)),
                layer.weight,
            )
        });
        Self {
            graph: graph.clone(),
            layers: layers.collect(),
            parameters: compiled
                .parameters
                .iter()
                .map(|&(_, _, initial)| initial)
                .collect(),
            events: Vec::with_capacity(compiled.event_capacity),
            inertia: compiled
                .has_inertia
                .then(|| Box::new(Inertia::new(&compiled.skeleton))),
            speed: 1.0,
        }
    }

    /// Makes room for [`inertialize`](Self::inertialize), about 100 bytes a node, so that its first
    /// call does not allocate. With inertial transitions in the graph, the room is there already.
    #[must_use]
    pub fn with_inertia(mut self) -> Self {
        self.inertia
            .get_or_insert_with(|| Box::new(Inertia::new(&self.graph.0.skeleton)));
        self
    }

    /// Cuts to the start of a state, on whichever layer has it.
    pub fn play(&mut self, state: &str) -> Result<(), Error> {
        let (layer, state) = self.graph.0.entry(state)?;
        self.enter(layer, state, Blend::fade(0.0));
        Ok(())
    }

    /// Fades to a state, unless its layer is playing it already. Interrupting a fade never pops.
    pub fn cross_fade(&mut self, state: &str, seconds: f32) -> Result<(), Error> {
        self.change(state, seconds, false)
    }

    /// As [`cross_fade`](Self::cross_fade), with an [inertial](super::Transition::inertial) blend.
    pub fn inertialize(&mut self, state: &str, seconds: f32) -> Result<(), Error> {
        self.change(state, seconds, true)
    }

    fn change(&mut self, state: &str, seconds: f32, inertial: bool) -> Result<(), Error> {
        let (layer, state) = self.graph.0.entry(state)?;
        if self.layers[layer].current().state != state || self.has_finished(layer) {
            let seconds = if seconds.is_normal() {
                seconds.max(0.0)
            } else {
                0.0
            };
            self.enter(
                layer,
                state,
                Blend {
                    inertial,
                    ..Blend::fade(seconds)
                },
            );
        }
        Ok(())
    }

    /// Sets a float parameter.
    pub fn set_float(&mut self, parameter: &str, value: f32) -> Result<(), Error> {
        self.set(parameter, ParameterKind::Float, value)
    }

    /// Sets a bool parameter.
    pub fn set_bool(&mut self, parameter: &str, value: bool) -> Result<(), Error> {
        self.set(parameter, ParameterKind::Bool, value.into())
    }

    /// Sets a trigger, which stays set until a transition uses it.
    pub fn trigger(&mut self, parameter: &str) -> Result<(), Error> {
        self.set(parameter, ParameterKind::Trigger, 1.0)
    }

    /// Clears a trigger that no transition has used.
    pub fn reset_trigger(&mut self, parameter: &str) -> Result<(), Error> {
        self.set(parameter, ParameterKind::Trigger, 0.0)
    }

    fn set(&mut self, parameter: &str, kind: ParameterKind, value: f32) -> Result<(), Error> {
        let index = self.graph.0.parameter(parameter, kind)?;
        if value.is_finite() {
            self.parameters[index] = value;
        }
        Ok(())
    }

    /// Scales all playback, fades included. Below 0, states play backwards and start at their end.
    pub fn set_speed(&mut self, speed: f32) {
        if !speed.is_finite() {
            return;
        }
        if (speed < 0.0) != (self.speed < 0.0) {
            for voice in self
                .layers
                .iter_mut()
                .flat_map(Voices::all_mut)
                .filter(|voice| voice.fresh)
            {
                voice.phase = 1.0 - voice.phase;
            }
        }
        // Adding 0 turns a negative zero, which would count as backwards, into a plain one.
        self.speed = speed + 0.0;
    }

    /// Changes what happens at the end of the base layer's state, until it is next entered.
    pub fn set_repeat(&mut self, repeat: Repeat) {
        let voice = self.layers[0].current_mut();
        if voice.repeat != repeat {
            (voice.phase, voice.repeat, voice.held) = (voice.shown(voice.phase), repeat, false);
        }
    }

    /// Jumps to this many seconds into the base layer's state, without events or root motion.
    pub fn seek(&mut self, seconds: f32) {
        self.seek_in(0, seconds);
    }

    /// The base layer's state; during a transition, the one being entered.
    pub fn state(&self) -> &str {
        &self.state_of(0).name
    }

    /// How many seconds into the base layer's state playback is.
    pub fn time(&self) -> f32 {
        self.time_in(0)
    }

    /// The length of the base layer's state in seconds, at a speed of 1.
    pub fn duration(&self) -> f32 {
        self.clock_of(0).length as f32
    }

    /// Whether the base layer's state plays once, and has reached its end.
    pub fn is_finished(&self) -> bool {
        self.has_finished(0)
    }

    /// Sets a layer's weight, held between 0 and 1.
    pub fn set_layer_weight(&mut self, layer: &str, weight: f32) -> Result<(), Error> {
        let layer = self.graph.0.layer(layer)?;
        if weight.is_finite() {
            self.layers[layer].weight = unit_weight(weight);
        }
        Ok(())
    }

    /// As [`seek`](Self::seek), on any layer.
    pub fn seek_layer(&mut self, layer: &str, seconds: f32) -> Result<(), Error> {
        self.seek_in(self.graph.0.layer(layer)?, seconds);
        Ok(())
    }

    /// As [`state`](Self::state), of any layer.
    pub fn layer_state(&self, layer: &str) -> Result<&str, Error> {
        Ok(&self.state_of(self.graph.0.layer(layer)?).name)
    }

    /// As [`time`](Self::time), of any layer.
    pub fn layer_time(&self, layer: &str) -> Result<f32, Error> {
        Ok(self.time_in(self.graph.0.layer(layer)?))
    }

    /// What happened during the last [`advance`](Self::advance), in order.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event<'_>> {
        self.events.iter().map(|record| record.named(&self.graph.0))
    }

    fn state_of(&self, layer: usize) -> &State {
        &self.graph.0.states[self.layers[layer].current().state as usize]
    }

    fn clock_of(&self, layer: usize) -> Clock<'_> {
        let state = self.state_of(layer);
        state.clock(state.shares(&self.parameters))
    }

    fn has_finished(&self, layer: usize) -> bool {
        self.layers[layer]
            .current()
            .is_finished(self.state_of(layer), self.speed < 0.0)
    }

    fn time_in(&self, layer: usize) -> f32 {
        let (voice, clock) = (self.layers[layer].current(), self.clock_of(layer));
        (clock.lengths_at(voice.shown(voice.phase)) * clock.length) as f32
    }

    fn seek_in(&mut self, layer: usize, seconds: f32) {
        let clock = self.clock_of(layer);
        let lengths = f64::from(seconds) / clock.length;
        if !lengths.is_finite() {
            return;
        }
        let phase = clock.advance(0.0, lengths);
        let backwards = (self.speed < 0.0) != (self.state_of(layer).speed < 0.0);
        let voices = &mut self.layers[layer];
        voices.played = if backwards { 1.0 - lengths } else { lengths }.max(0.0);
        let voice = voices.current_mut();
        (voice.phase, voice.fresh, voice.held) = (voice.wrapped(phase), false, false);
    }
}

impl Clone for Animator {
    fn clone(&self) -> Self {
        let mut clone = Self::new(&self.graph);
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        self.graph.clone_from(&source.graph);
        self.layers.clone_from(&source.layers);
        self.parameters.clone_from(&source.parameters);
        self.events.clone_from(&source.events);
        self.speed = source.speed;
        match (&mut self.inertia, &source.inertia) {
            (Some(own), Some(inertia)) => own.copy_from(inertia),
            (own, inertia) => own.clone_from(inertia),
        }
    }
}

impl fmt::Debug for Animator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states: Vec<_> = (0..self.layers.len())
            .map(|layer| (&self.state_of(layer).name, self.time_in(layer)))
            .collect();
        f.debug_struct("Animator")
            .field("states", &states)
            .field("parameters", &self.parameters)
            .finish_non_exhaustive()
    }
}
