use std::fmt;

use super::events::Record;
use super::graph::{Blend, Graph, ParameterKind};
use super::inertia::Inertia;
use super::voices::{Voice, Voices};
use super::{Event, LayerMut, LayerRef, Repeat};
use crate::error::Error;

/// One character's playback of a [`Graph`].
///
/// ```
/// # use sinew::*;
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
    pub fn reserve_inertia(&mut self) {
        self.inertia
            .get_or_insert_with(|| Box::new(Inertia::new(&self.graph.0.skeleton)));
    }

    /// [`LayerMut::play`] on the first layer.
    pub fn play(&mut self, state: &str) -> Result<(), Error> {
        self.layer_mut_at(0).play(state)
    }

    /// [`LayerMut::cross_fade`] on the first layer.
    pub fn cross_fade(&mut self, state: &str, seconds: f32) -> Result<(), Error> {
        self.layer_mut_at(0).cross_fade(state, seconds)
    }

    /// [`LayerMut::inertialize`] on the first layer.
    pub fn inertialize(&mut self, state: &str, seconds: f32) -> Result<(), Error> {
        self.layer_mut_at(0).inertialize(state, seconds)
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

    /// A float parameter's value.
    pub fn float(&self, parameter: &str) -> Result<f32, Error> {
        Ok(self.parameters[self.graph.0.parameter(parameter, ParameterKind::Float)?])
    }

    /// A bool parameter's value.
    pub fn bool(&self, parameter: &str) -> Result<bool, Error> {
        Ok(self.parameters[self.graph.0.parameter(parameter, ParameterKind::Bool)?] != 0.0)
    }

    fn set(&mut self, parameter: &str, kind: ParameterKind, value: f32) -> Result<(), Error> {
        let index = self.graph.0.parameter(parameter, kind)?;
        if value.is_finite() {
            self.parameters[index] = value;
        }
        Ok(())
    }

    /// How fast all playback runs.
    pub fn speed(&self) -> f32 {
        self.speed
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

    /// [`LayerMut::set_repeat`] on the first layer.
    pub fn set_repeat(&mut self, repeat: Repeat) {
        self.layer_mut_at(0).set_repeat(repeat);
    }

    /// [`LayerMut::seek`] on the first layer.
    pub fn seek(&mut self, seconds: f32) {
        self.layer_mut_at(0).seek(seconds);
    }

    /// The first layer's [state](LayerRef::state).
    pub fn state(&self) -> &str {
        self.layer_at(0).state()
    }

    /// The first layer's [time](LayerRef::time).
    pub fn time(&self) -> f32 {
        self.layer_at(0).time()
    }

    /// The first layer's [duration](LayerRef::duration).
    pub fn duration(&self) -> f32 {
        self.layer_at(0).duration()
    }

    /// Whether the first layer [is finished](LayerRef::is_finished).
    pub fn is_finished(&self) -> bool {
        self.layer_at(0).is_finished()
    }

    /// One layer's playback, to read.
    pub fn layer(&self, name: &str) -> Result<LayerRef<'_>, Error> {
        Ok(self.layer_at(self.graph.0.layer(name)?))
    }

    /// One layer's playback, to change.
    pub fn layer_mut(&mut self, name: &str) -> Result<LayerMut<'_>, Error> {
        Ok(self.layer_mut_at(self.graph.0.layer(name)?))
    }

    /// What happened during the last [`advance`](Self::advance), in order.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event<'_>> {
        self.events.iter().map(|record| record.named(&self.graph.0))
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
            .map(|layer| self.layer_at(layer))
            .map(|layer| (layer.state(), layer.time()))
            .collect();
        f.debug_struct("Animator")
            .field("states", &states)
            .field("parameters", &self.parameters)
            .finish_non_exhaustive()
    }
}
