//! A graph, and the builder that it comes from.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::compile::{Built, build, find_signal, preempted_transitions, unreachable_states};
use super::describe::Layer;
use super::describe::RootMotionSource;
use super::describe::description::Description;
use super::describe::motion::{Machine, Motion};
use super::graph::compiled::CompiledGraph;
use super::graph::parameter::{Parameter, Trigger, Value, find_parameter};
use super::graph::state::State;
use super::graph::{CurveId, EventId};
use super::handles::{Handle, LayerId, ParameterId, ParameterValue, StateId};
use super::trace::Outline;
use crate::anatomy::{Humanoid, NodeNames};
use crate::clip::Clip;
use crate::error::{Error, find_name};
use crate::locomotion::Database;
use crate::model::Model;

/// The layers, states and parameters that any number of [`Animator`](crate::Animator)s play.
/// Clones share their data.
#[derive(Clone)]
pub struct Graph(Arc<Built>);

impl Graph {
    /// Starts to describe a graph, in which names refer to the clips and nodes of `model`. Wherever it takes a node, a humanoid's
    /// bone such as `leftFoot` will do too.
    pub fn builder(model: &Model) -> GraphBuilder {
        GraphBuilder::new(
            model,
            NodeNames::new(model.clone(), Default::default()),
            None,
        )
    }

    /// One layer, `"base"`, with a state for each of the model's clips, under the clip's name, which
    /// loops unless [the clip says not to](Clip::is_looping).
    /// It starts in the first. An additive clip plays on its own reference pose.
    pub fn from_clips(model: &Model) -> Self {
        let builder = Self::builder(model).state_for_each_clip();
        builder.build().expect("a model's clips fit its skeleton")
    }

    /// The same graph with other clips in place of those that have these names, such as a weapon's
    /// set, for [`Animator::switch_graph`](crate::Animator::switch_graph). Ranges, events, windows and
    /// markers keep their shares of a clip's length.
    ///
    /// # Errors
    /// If the graph plays no clip of one of the names, or as for [`GraphBuilder::build`].
    pub fn with_replaced_clips<'a>(
        &self,
        clips: impl IntoIterator<Item = (&'a str, &'a Clip)>,
    ) -> Result<Self, Error> {
        let mut description = self.description().clone();
        let mut played = Vec::new();
        let Description {
            layers, actions, ..
        } = self.description();
        layers
            .iter()
            .for_each(|layer| layer.motion.list_clips(&mut played));
        actions
            .iter()
            .for_each(|(_, motion)| motion.list_clips(&mut played));
        for (name, clip) in clips {
            find_name("clip of the graph", name, played.iter().copied())?;
            description
                .replacements
                .insert(name.to_owned(), clip.clone());
        }
        Self::build(description)
    }

    /// A handle for [`Animator::set`](crate::Animator::set) and [`get`](crate::Animator::get). Like
    /// the other handles, it also serves any other graph that has the name, such as a reloaded one.
    ///
    /// # Errors
    /// If there is no such parameter, or it holds another type.
    pub fn parameter_id<T: ParameterValue>(&self, name: &str) -> Result<ParameterId<T>, Error> {
        let index = find_parameter(&self.compiled().parameters, name, T::KINDS)?;
        Ok(ParameterId(
            Handle::new(&self.compiled().keys.parameters, index),
            PhantomData,
        ))
    }

    /// A layer's handle.
    ///
    /// # Errors
    /// If there is no such layer.
    pub fn layer_id(&self, name: &str) -> Result<LayerId, Error> {
        Ok(LayerId(Handle::new(
            &self.compiled().keys.layers,
            self.compiled().find_layer(name)?,
        )))
    }

    /// The handle of one of a layer's states or machines.
    ///
    /// # Errors
    /// If there is no such layer or state.
    pub fn state_id(&self, layer: &str, state: &str) -> Result<StateId, Error> {
        let graph = self.compiled();
        let layer = graph.find_layer(layer)?;
        Ok(StateId {
            scope: Handle::new(&graph.keys.scopes, graph.find_scope(layer, state)?),
            layer: Handle::new(&graph.keys.layers, layer),
        })
    }

    /// The id that events have if they bear the name of this event, window, state or declared action.
    ///
    /// # Errors
    /// If the graph has nothing of that name.
    pub fn event_id(&self, name: &str) -> Result<EventId, Error> {
        State::find_event(self.0.states(), name)
    }

    pub(crate) fn window_id(&self, name: &str) -> Result<EventId, Error> {
        let windows = self.0.states().flat_map(State::windows);
        find_name("window", name, windows.map(|name| name.text.as_str()))?;
        Ok(EventId::of(name))
    }

    /// A handle for [`Animator::curve_by_id`](crate::Animator::curve_by_id).
    ///
    /// # Errors
    /// If neither a parameter nor a curve of any clip that the graph plays has this name.
    pub fn curve_id(&self, name: &str) -> Result<CurveId, Error> {
        Ok(self.compiled().signals[find_signal(self.compiled(), name)?].id)
    }

    /// What is allowed but may be a mistake: each state that no chain of transitions leads to, each transition that an
    /// earlier one always pre-empts, and root motion from a node that no clip moves.
    pub fn warnings(&self) -> Vec<Error> {
        let graph = self.compiled();
        let mut warnings = [unreachable_states, preempted_transitions]
            .into_iter()
            .flat_map(|find| find(graph))
            .collect::<Vec<_>>();
        let mut clips = graph.states.iter().flat_map(|state| &state.clips);
        if let Some(node) = graph
            .root_node
            .filter(|_| !clips.any(|clip| clip.path.moves()))
        {
            let name = graph.skeleton.name(node);
            warnings.push(Error::invalid(
                "the root motion",
                format_args!("no state's clip moves {name:?}; the travel is often on the hips"),
            ));
        }
        warnings
    }

    /// The graph's parameters, layers, states, transitions and actions, for a tool to show.
    pub fn outline(&self) -> Outline {
        Outline::of(&self.0)
    }

    pub(crate) fn skeleton(&self) -> &crate::skeleton::Skeleton {
        &self.compiled().skeleton
    }

    /// Of all that is described, which leaves out the clips' keys.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.compiled().fingerprint
    }

    /// Those of its states and its actions, once for each use.
    pub(crate) fn clips(&self) -> impl Iterator<Item = &Clip> {
        self.0
            .states()
            .flat_map(State::plain_clips)
            .map(|node| &node.clip)
    }

    /// Those that its states of matching play, which [`clips`](Self::clips) leaves out.
    pub(crate) fn takes(&self) -> impl Iterator<Item = &Clip> {
        let states = self.0.states().filter_map(State::matching);
        states.flat_map(|matching| matching.clips())
    }

    pub(super) fn built(&self) -> &Built {
        &self.0
    }

    #[inline]
    pub(super) fn compiled(&self) -> &CompiledGraph {
        &self.0.compiled
    }

    pub(super) fn description(&self) -> &Description {
        &self.0.description
    }

    fn build(description: Description) -> Result<Self, Error> {
        Ok(Self(Arc::new(build(description)?)))
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.compiled().fmt(f)
    }
}

/// The description of a [`Graph`]. Nothing is checked until [`build`](Self::build).
#[derive(Clone, Debug)]
#[must_use]
pub struct GraphBuilder(pub(super) Description);

impl GraphBuilder {
    pub(crate) fn new(model: &Model, names: NodeNames, database: Option<&Database>) -> Self {
        Self(Description {
            database: database.cloned(),
            ..Description::new(model, names)
        })
    }

    /// The model that its names refer to.
    pub fn model(&self) -> &Model {
        &self.0.model
    }

    /// Takes bones, and the two sides of what is mirrored, from this humanoid of the model, such as one with a bone map.
    /// Otherwise they are detected. A [character's](crate::character::CharacterBuilder::graph) graph has its file's already.
    pub fn humanoid(mut self, humanoid: &Humanoid) -> Self {
        self.0.names = NodeNames::of(humanoid);
        self.0.mirror = Arc::default();
        self
    }

    /// Declares a float parameter, with the value that it starts at.
    pub fn float(self, name: &str, initial: f32) -> Self {
        self.damped_float(name, initial, 0.0)
    }

    /// Declares a float parameter that eases towards each value that it is set to, going half of the
    /// remaining way in every `half_life` seconds of playback.
    pub fn damped_float(self, name: &str, initial: f32, half_life: f32) -> Self {
        self.parameter(Parameter {
            half_life,
            ..Parameter::new(name, Value::float(initial))
        })
    }

    /// Declares an int parameter, with the value that it starts at.
    pub fn int(self, name: &str, initial: i32) -> Self {
        self.parameter(Parameter::new(name, Value::Int(initial)))
    }

    /// Declares a bool parameter, with the value that it starts at.
    pub fn bool(self, name: &str, initial: bool) -> Self {
        self.parameter(Parameter::new(name, Value::Bool(initial)))
    }

    /// Declares a trigger: a parameter that stays set until a transition uses it.
    pub fn trigger(self, name: &str) -> Self {
        self.expiring_trigger(name, f32::INFINITY)
    }

    /// Declares a trigger that is also cleared `lifetime` seconds of playback after it was set: a
    /// button press that counts a little early, but not for ever.
    pub fn expiring_trigger(self, name: &str, lifetime: f32) -> Self {
        self.parameter(Parameter {
            lifetime,
            ..Parameter::new(name, Value::Trigger(Trigger::Clear))
        })
    }

    /// Adds a layer over those before it. The first is the base layer.
    pub fn layer(mut self, layer: Layer) -> Self {
        self.0.layers.push(layer);
        self
    }

    /// Declares an [action](super::Action), which [`Graph::action`] then gives. Unlike one that is made
    /// apart, it follows the graph through new clips and reloads, and saved state finds it by itself.
    pub fn action(mut self, name: &str, motion: impl Into<Motion>) -> Self {
        self.0.actions.push((name.to_owned(), motion.into()));
        self
    }

    /// Takes a node's travel out of every clip's pose, for
    /// [`Animator::advance`](crate::Animator::advance) to return. Additive layers keep theirs, and a
    /// state may have [its own](Motion::root_motion) source.
    pub fn root_motion(mut self, source: RootMotionSource) -> Self {
        self.0.root_motion = Some(source);
        self
    }

    /// Checks the description and builds the graph.
    ///
    /// # Errors
    /// If a name is unknown (the error suggests the nearest) or is used twice, a number is out of
    /// range, or a part of the graph cannot work.
    pub fn build(&self) -> Result<Graph, Error> {
        Graph::build(self.0.clone())
    }

    /// Adds the layer of [`Graph::from_clips`].
    pub(crate) fn state_for_each_clip(mut self) -> Self {
        let model = self.model();
        let as_pose = |clip: &Clip| {
            if !clip.is_additive() {
                return Motion::from(clip);
            }
            // That fails only if its numbers overflow.
            clip.on_its_reference(model.skeleton())
                .map_or_else(|_| Motion::none(), Motion::from)
        };
        let mut machine = Machine::new();
        for clip in model.clips() {
            machine = machine.state(clip.name(), as_pose(clip));
        }
        if model.clips().is_empty() {
            machine = machine.state("", Motion::none());
        }
        self.0.states_may_share_names = true;
        self.layer(Layer::new("base", machine))
    }

    fn parameter(mut self, parameter: Parameter) -> Self {
        self.0.parameters.push(parameter);
        self
    }
}
