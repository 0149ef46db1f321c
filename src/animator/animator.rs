use std::fmt;
use std::ops::Range;
use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::action::Action;
use super::advance::{advance, choices, starting, switching};
use super::builder::Graph;
use super::describe::{ActionOptions, Layer, Motion};
use super::evaluate::curves::curve_of_layers;
use super::evaluate::inertia::capture_pose;
use super::evaluate::runner::evaluate;
use super::event::Event;
use super::graph::parameter::{Kind, Value, find_parameter};
use super::graph::transition::Blend;
use super::graph::{CurveId, EventId, Repeat};
use super::handles::{LayerId, ParameterId, ParameterValue, StateId};
use super::layer::{LayerMut, LayerRef};
use super::root_motion::RootMotion;
use super::snapshot;
use super::state::parameters;
use super::state::playback::Playback;
use super::state::playhead::Playhead;
use super::state::slot::CompiledAction;
use super::state::view::View;
use super::trace::Trace;
use crate::error::{Error, require};
use crate::math::Transform;
use crate::model::Model;
use crate::pose::Pose;
use crate::pose::locals::Locals;
use crate::simd::{MOST_LANES, prefetch};
use crate::skeleton::{Node, Skeleton, match_nodes};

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
/// A clone is a complete copy: given the same calls, it gives the same bits on the same machine,
/// and with the `deterministic` feature on any.
/// `clone_from` restores one, and allocates only for [room](Self::reserve_inertia) that the source has
/// and it lacks. Numbers that are not finite are ignored. Methods that take a name fail if the graph
/// has nothing of that name and kind, and those that take an id then change nothing, and read 0, false or an empty layer.
pub struct Animator {
    graph: Graph,
    playback: Playback,
}

/// Its one layer stands in for any that a graph lacks.
static NOTHING: LazyLock<Animator> = LazyLock::new(|| {
    let model = Skeleton::new([Node::default()])
        .and_then(|skeleton| Model::new(&skeleton, Vec::new(), Vec::new()));
    let layer = Layer::new("nothing", Motion::none()).weight(0.0);
    let graph = model.and_then(|model| Graph::builder(&model).layer(layer).build());
    Animator::new(&graph.expect("an empty layer is sound"))
});

impl Animator {
    /// An animator with each layer at the start of its first state.
    pub fn new(graph: &Graph) -> Self {
        Self {
            graph: graph.clone(),
            playback: starting::begin(graph.compiled()),
        }
    }

    /// The graph that it plays, which has the actions and the handles for it.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Plays on for `dt` seconds, and gives the root motion on the way. Afterwards
    /// [`events`](Self::events) has what happened. A `dt` that is negative or not finite counts as 0.
    ///
    /// The step is cut wherever something changes, so that the outcome does not depend on the frame
    /// rate. Transitions that are ready one after another are all taken at one instant, up to the
    /// first that would enter a state for the second time.
    #[inline(always)]
    pub fn advance(&mut self, dt: f32) -> RootMotion {
        advance(self.graph.compiled(), &mut self.playback, dt)
            .map_or_else(RootMotion::default, RootMotion::of)
    }

    /// Overwrites `pose` with the character's pose now. This changes nothing in the animator, so
    /// it can be skipped, repeated or run on another thread. What has no weight is not sampled.
    ///
    /// # Panics
    /// If `pose` is for a skeleton of another shape.
    pub fn evaluate(&self, pose: &mut Pose) {
        self.graph.compiled().skeleton.check_fits(pose.skeleton());
        evaluate(std::iter::once(self.view()), &mut [&mut pose.locals]);
    }

    /// As [`evaluate`](Self::evaluate), for at most a register of animators.
    #[inline(always)]
    pub(crate) fn evaluate_together<'a, 'p>(all: impl Iterator<Item = (&'a Self, &'p mut Pose)>) {
        let (mut animators, mut poses) = (
            ArrayVec::<_, MOST_LANES>::new(),
            ArrayVec::<_, MOST_LANES>::new(),
        );
        for (animator, pose) in all {
            animator
                .graph
                .compiled()
                .skeleton
                .check_fits(pose.skeleton());
            animators.push(animator);
            poses.push(&mut pose.locals);
        }
        Self::evaluate_lists(&animators, &mut poses);
    }

    #[inline(never)]
    fn evaluate_lists(animators: &[&Self], poses: &mut [&mut Locals]) {
        evaluate(animators.iter().map(|animator| animator.view()), poses);
    }

    /// The value of the clips' [curves](crate::Clip::with_curve) of this name, blended as the pose is. Where a clip lacks the
    /// curve, that is the value of the parameter of the same name, or 0 without one. This needs no pose.
    pub fn curve(&self, name: &str) -> Result<f32, Error> {
        Ok(self.curve_by_id(self.graph.curve_id(name)?))
    }

    /// As [`curve`](Self::curve).
    pub fn curve_by_id(&self, curve: CurveId) -> f32 {
        curve_of_layers(self.view(), curve, self.graph.compiled().whole_pose() + 1)
    }

    /// Sets what [random motions](super::Motion::random) are drawn from, which starts at 0 and is saved. Give each character its
    /// own before it first advances, as a [set](crate::Characters) does.
    pub fn set_seed(&mut self, seed: u64) {
        choices::reseed(self.graph.compiled(), self.playback.touch(), seed);
    }

    /// What happened during the last [`advance`](Self::advance), in order.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event<'_>> {
        let earlier = self.playback.leftovers().map_or(&[][..], |own| &own.shown);
        (0..earlier.len() + self.playback.events.len()).map(|index| match earlier.get(index) {
            Some(leftover) => Event::of_leftover(leftover),
            None => Event::new(self.view(), self.playback.events[index - earlier.len()]),
        })
    }

    /// Makes room for inertial blends on every layer and for a new graph, about 120 bytes a node for
    /// each, so that the first does not allocate. A layer with inertial transitions has the room already.
    pub fn reserve_inertia(&mut self) {
        let graph = self.graph.compiled();
        for layer in 0..=graph.whole_pose() {
            self.playback.inertia_mut(graph, layer);
        }
    }

    /// Makes room for actions and for layers' own speeds, under a kilobyte a layer, so that the first
    /// does not allocate.
    pub fn reserve_actions(&mut self) {
        self.playback.extras_mut(self.graph.compiled(), 0);
    }

    /// Makes room for the [changes of state](super::trace::LayerTrace::changes) that a trace lists, about
    /// 150 bytes a layer. A graph with transitions has the room already.
    pub fn reserve_trace(&mut self) {
        self.playback.keep_history(self.graph.compiled());
    }

    /// What plays with which weight and time, what the parameters are, and why each layer last
    /// changed its state.
    pub fn trace(&self) -> Trace {
        Trace::of(self.view())
    }

    /// Goes on with another graph, such as a reloaded file's or one from [`Graph::with_replaced_clips`].
    /// States, times, fades, parameters, actions and open windows carry over by name, and the change of
    /// pose is inertialized over `seconds`.
    ///
    /// If the graph has another skeleton, or other names than just those of events
    /// and windows, actions must be taken from the new graph. It may be for the
    /// same character in another [outfit](crate::Asset::wearing).
    ///
    /// # Errors
    /// If the graph is for another character: the smaller skeleton shares under half of its nodes' names.
    pub fn switch_graph(&mut self, graph: &Graph, seconds: f32) -> Result<(), Error> {
        let old = self.graph.compiled();
        let skeleton = &graph.compiled().skeleton;
        if old.skeleton.fits(skeleton) {
            switching::switch_graph(old, graph.built(), self.playback.touch(), seconds);
        } else {
            let namesakes = match_nodes(skeleton, &old.skeleton);
            let fewer = skeleton.node_count().min(old.skeleton.node_count());
            require!(
                2 * namesakes.iter().flatten().count() >= fewer.max(1),
                "the graph",
                "it is for another skeleton"
            );
            switching::switch_skeleton(
                old,
                graph.built(),
                &namesakes,
                self.playback.touch(),
                seconds,
            );
        }
        self.graph = graph.clone();
        Ok(())
    }

    /// Goes on from any pose, such as a ragdoll's, and reaches the animator's own in `seconds`. Call it
    /// after [`play`](Self::play), since a cut leaves nothing of the old pose. A pose that is not finite
    /// changes nothing.
    ///
    /// # Panics
    /// If `pose` is for a skeleton of another shape.
    pub fn blend_from(&mut self, pose: &Pose, seconds: f32) {
        let graph = self.graph.compiled();
        graph.skeleton.check_fits(pose.skeleton());
        let mut numbers = pose
            .locals
            .quads()
            .as_flattened()
            .iter()
            .chain(&pose.locals.weights);
        let seconds = Blend::new(seconds, true).seconds;
        if seconds > 0.0 && numbers.all(|number| number.is_finite()) {
            capture_pose(graph, self.playback.touch(), &pose.locals, seconds);
        }
    }

    /// Appends all of its state to `bytes`, for [`restore`](Self::restore). Animators that are in the
    /// same state give the same bytes. The last step's events and a trace's changes are not state.
    pub fn save(&self, bytes: &mut Vec<u8>) {
        snapshot::save(self.view(), bytes);
    }

    /// Returns exactly to what an animator of the same graph [saved](Self::save), on any machine. This
    /// allocates only for [room](Self::reserve_inertia) that it lacks.
    ///
    /// # Errors
    /// If the bytes are damaged, of a newer version or for another graph, or play an action that the
    /// graph does not [declare](super::GraphBuilder::action). Nothing has then changed.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.restore_with_actions(bytes, &[])
    }

    /// As [`restore`](Self::restore), where the bytes may also play any of `actions`.
    pub fn restore_with_actions(&mut self, bytes: &[u8], actions: &[Action]) -> Result<(), Error> {
        self.read(bytes, actions, crate::snapshot::BOTH_PASSES)
    }

    pub(crate) fn read(
        &mut self,
        bytes: &[u8],
        actions: &[Action],
        passes: &[bool],
    ) -> Result<(), Error> {
        let graph = self.graph.compiled();
        let given = actions.iter().filter(|action| action.fits(graph));
        let declared = self.graph.built().actions.iter();
        let actions = declared.chain(given.map(|action| &action.compiled));
        let actions = actions.flat_map(CompiledAction::variants);
        snapshot::restore(graph, actions, self.playback.touch(), bytes, passes)
    }

    /// Sets a parameter. `true` sets a trigger, and `false` clears it.
    #[inline]
    pub fn set<T: ParameterValue>(&mut self, parameter: ParameterId<T>, value: T) {
        if let Some(index) = parameter.0.index_in(&self.graph.compiled().keys.parameters) {
            self.set_at(index, value);
        }
    }

    /// A parameter's value; of a damped float, how far it has come.
    #[inline]
    pub fn get<T: ParameterValue>(&self, parameter: ParameterId<T>) -> T {
        let index = parameter.0.index_in(&self.graph.compiled().keys.parameters);
        T::from_value(index.map_or(Value::Int(0), |index| self.playback.parameters[index]))
    }

    /// Sets a float parameter, or the target of one that is damped.
    pub fn set_float(&mut self, parameter: &str, value: f32) -> Result<(), Error> {
        self.set_by_name(parameter, Kind::Float, value)
    }

    /// Sets an int parameter.
    pub fn set_int(&mut self, parameter: &str, value: i32) -> Result<(), Error> {
        self.set_by_name(parameter, Kind::Int, value)
    }

    /// Sets a bool parameter.
    pub fn set_bool(&mut self, parameter: &str, value: bool) -> Result<(), Error> {
        self.set_by_name(parameter, Kind::Bool, value)
    }

    /// Sets a trigger, which stays set until a transition uses it or it expires.
    pub fn trigger(&mut self, parameter: &str) -> Result<(), Error> {
        self.set_by_name(parameter, Kind::Trigger, true)
    }

    /// Clears a trigger that no transition has used.
    pub fn reset_trigger(&mut self, parameter: &str) -> Result<(), Error> {
        self.set_by_name(parameter, Kind::Trigger, false)
    }

    /// A float parameter's value; of one that is damped, how far it has come.
    pub fn float(&self, parameter: &str) -> Result<f32, Error> {
        self.get_by_name(parameter, Kind::Float)
    }

    /// An int parameter's value.
    pub fn int(&self, parameter: &str) -> Result<i32, Error> {
        self.get_by_name(parameter, Kind::Int)
    }

    /// A bool parameter's value.
    pub fn bool(&self, parameter: &str) -> Result<bool, Error> {
        self.get_by_name(parameter, Kind::Bool)
    }

    /// How fast all playback runs.
    pub fn speed(&self) -> f32 {
        self.playback.speed
    }

    /// Scales all playback, fades included. Below 0, states play backwards and start at their end.
    pub fn set_speed(&mut self, speed: f32) {
        // Adding 0 turns a negative zero, which would count as backwards, into a plain one.
        let speed = speed + 0.0;
        if !speed.is_finite() || speed == self.playback.speed {
            return;
        }
        let Playback {
            layers,
            extras,
            speed: own,
            ..
        } = self.playback.touch();
        if (speed < 0.0) != (*own < 0.0) {
            let slots = extras
                .iter_mut()
                .flat_map(|extras| &mut extras.layers)
                .map(|extras| &mut extras.slot.stack);
            layers
                .iter_mut()
                .chain(slots)
                .flat_map(|stack| stack.all_mut())
                .for_each(Playhead::turn_round);
        }
        *own = speed;
    }

    /// As [`LayerMut::play`], on the state's own layer.
    pub fn cut_to(&mut self, state: StateId) {
        if let Some((layer, states)) = self.states_of(state) {
            starting::cut_to(
                self.graph.compiled(),
                self.playback.touch(),
                layer,
                states.start,
            );
        }
    }

    /// As [`LayerMut::cross_fade`], on the state's own layer.
    pub fn cross_fade_to(&mut self, state: StateId, seconds: f32) {
        self.change_to(state, Blend::new(seconds, false));
    }

    /// As [`LayerMut::inertialize`], on the state's own layer.
    pub fn inertialize_to(&mut self, state: StateId, seconds: f32) {
        self.change_to(state, Blend::new(seconds, true));
    }

    /// Whether its layer is in this state, or in any state of this machine.
    pub fn is_in(&self, state: StateId) -> bool {
        self.states_of(state).is_some_and(|(layer, states)| {
            states.contains(&self.playback.layers[layer].current().state)
        })
    }

    /// One layer's playback, to read.
    pub fn layer(&self, name: &str) -> Result<LayerRef<'_>, Error> {
        Ok(self.layer_at(self.graph.compiled().find_layer(name)?))
    }

    /// One layer's playback, to change.
    pub fn layer_mut(&mut self, name: &str) -> Result<LayerMut<'_>, Error> {
        Ok(self.layer_mut_at(self.graph.compiled().find_layer(name)?))
    }

    /// As [`layer`](Self::layer).
    pub fn layer_by_id(&self, layer: LayerId) -> LayerRef<'_> {
        match layer.0.index_in(&self.graph.compiled().keys.layers) {
            Some(index) => self.layer_at(index),
            None => NOTHING.layer_at(0),
        }
    }

    /// As [`layer_mut`](Self::layer_mut).
    pub fn layer_mut_by_id(&mut self, layer: LayerId) -> LayerMut<'_> {
        match layer.0.index_in(&self.graph.compiled().keys.layers) {
            Some(index) => self.layer_mut_at(index),
            None => {
                let discard = &mut self.playback.extras.get_or_insert_default().discard;
                let playback = discard.get_or_insert_with(|| Box::new(NOTHING.clone().playback));
                LayerMut {
                    graph: NOTHING.graph.compiled(),
                    actions: &[],
                    playback,
                    index: 0,
                }
            }
        }
    }

    /// The playback of the layer that the calls below are for.
    pub fn first_layer(&self) -> LayerRef<'_> {
        self.layer_at(0)
    }

    /// As [`first_layer`](Self::first_layer), to change it.
    pub fn first_layer_mut(&mut self) -> LayerMut<'_> {
        self.layer_mut_at(0)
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

    /// Plays an action that the graph [declares](super::GraphBuilder::action), on its own layer and with its own options.
    pub fn perform(&mut self, action: &str) -> Result<(), Error> {
        let action = self.graph.action(action)?;
        self.play_action(&action, action.options())
    }

    /// [`LayerMut::play_action`] on the action's [own layer](super::Motion::on_layer), which by default is the first.
    pub fn play_action(&mut self, action: &Action, options: ActionOptions) -> Result<(), Error> {
        // One from another graph is refused on any layer.
        let layer = action
            .layer()
            .unwrap_or(0)
            .min(self.playback.layers.len() - 1);
        self.layer_mut_at(layer).play_action(action, options)
    }

    /// [`LayerMut::cancel_action`] on the first layer.
    pub fn cancel_action(&mut self, seconds: f32) {
        self.layer_mut_at(0).cancel_action(seconds);
    }

    /// Gives a window this goal, or none, on every layer that has it.
    pub(crate) fn warp_everywhere(&mut self, window: EventId, goal: Option<Transform>) {
        for layer in 0..self.graph.compiled().layers.len() {
            match goal {
                Some(goal) => _ = self.layer_mut_at(layer).warp(window, goal),
                None => self.layer_mut_at(layer).forget_warp(window),
            }
        }
    }

    /// [`LayerMut::warp`] on the first layer.
    pub fn warp(&mut self, window: EventId, goal: Transform) -> bool {
        self.layer_mut_at(0).warp(window, goal)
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

    /// The first layer's [action](LayerRef::action).
    pub fn action(&self) -> Option<&str> {
        self.layer_at(0).action()
    }

    /// Whether a window [is open](LayerRef::is_open) on the first layer.
    pub fn is_open(&self, window: EventId) -> bool {
        self.layer_at(0).is_open(window)
    }

    /// Asks for the memory that most steps read. The first stage finds the second's addresses.
    #[inline(always)]
    pub(crate) fn prefetch(&self, stage: usize) {
        if stage == 0 {
            self.playback
                .layers
                .iter()
                .take(2)
                .for_each(|stack| stack.prefetch());
            self.playback
                .extras
                .iter()
                .for_each(|extras| prefetch(std::ptr::from_ref(&**extras).cast()));
        } else if let Some(steady) = self.playback.steady().filter(|_| stage == 1) {
            steady.prefetch(self.graph.compiled().root_node.is_some());
        }
    }

    /// Only for its drive and its events, which no steady step depends on.
    pub(super) fn playback_mut(&mut self) -> &mut Playback {
        &mut self.playback
    }

    #[inline]
    pub(super) fn view(&self) -> View<'_> {
        View::new(self.graph.compiled(), &self.playback)
    }

    fn layer_at(&self, index: usize) -> LayerRef<'_> {
        LayerRef {
            view: self.view(),
            index,
        }
    }

    fn layer_mut_at(&mut self, index: usize) -> LayerMut<'_> {
        LayerMut {
            graph: self.graph.compiled(),
            actions: &self.graph.built().actions,
            playback: self.playback.touch(),
            index,
        }
    }

    /// With their layer.
    fn states_of(&self, state: StateId) -> Option<(usize, Range<u32>)> {
        let graph = self.graph.compiled();
        let scope = &graph.scopes[state.scope.index_in(&graph.keys.scopes)?];
        Some((
            state.layer.index_in(&graph.keys.layers)?,
            scope.states.clone(),
        ))
    }

    fn change_to(&mut self, state: StateId, blend: Blend) {
        if let Some((layer, states)) = self.states_of(state) {
            starting::change_to(
                self.graph.compiled(),
                self.playback.touch(),
                layer,
                states.start,
                blend,
            );
        }
    }

    #[inline]
    fn set_at(&mut self, index: usize, value: impl ParameterValue) {
        if let Some(value) = value.into_value() {
            let own = &mut self.playback.parameters[index];
            let before = *own;
            parameters::set(&self.graph.compiled().parameters[index], own, value);
            if *own != before {
                self.playback.touch();
            }
        }
    }

    fn set_by_name(
        &mut self,
        name: &str,
        kind: Kind,
        value: impl ParameterValue,
    ) -> Result<(), Error> {
        self.set_at(
            find_parameter(&self.graph.compiled().parameters, name, &[kind])?,
            value,
        );
        Ok(())
    }

    fn get_by_name<T: ParameterValue>(&self, name: &str, kind: Kind) -> Result<T, Error> {
        let index = find_parameter(&self.graph.compiled().parameters, name, &[kind])?;
        Ok(T::from_value(self.playback.parameters[index]))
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
        self.playback
            .touch()
            .copy_from(&source.playback, source.graph.compiled());
    }
}

impl fmt::Debug for Animator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layers: Vec<_> = (0..self.playback.layers.len())
            .map(|layer| self.layer_at(layer))
            .collect();
        f.debug_struct("Animator")
            .field("layers", &layers)
            .field("parameters", &self.playback.parameters)
            .finish_non_exhaustive()
    }
}
