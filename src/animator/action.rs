//! Motions that are played on demand, over whatever state a layer is in.

use std::sync::Arc;

use super::builder::Graph;
use super::compile::compile_action;
use super::describe::{ActionOptions, Motion};
use super::graph::EventId;
use super::graph::compiled::CompiledGraph;
use super::graph::state::State;
use super::state::slot::{CompiledAction, Provenance};
use crate::error::{Error, find_name};
use crate::skeleton::Skeleton;

/// A clip or a blend space that is ready for [`LayerMut::play_action`](super::LayerMut::play_action),
/// with its events, windows and root motion. Clones share their data.
#[derive(Clone, Debug)]
pub struct Action {
    pub(super) compiled: Arc<CompiledAction>,
    /// Of the graph that it was made for.
    interface: u64,
    skeleton: Skeleton,
}

impl Graph {
    /// One of the actions that the graph [declares](super::GraphBuilder::action).
    ///
    /// # Errors
    /// If it declares none of that name.
    pub fn action(&self, name: &str) -> Result<Action, Error> {
        let actions = &self.built().actions;
        let names = actions.iter().map(|action| action.state.name.text.as_str());
        Ok(Action::of(
            self,
            actions[find_name("action", name, names)?].clone(),
        ))
    }
}

impl Action {
    /// Prepares a motion for the animators of `graph`, and of graphs with the same names. It takes the
    /// graph's parameters, root motion and replaced clips, and its own clips need not be the model's.
    /// It plays once, unless it has a [`repeat`](Motion::repeat).
    ///
    /// # Errors
    /// If the motion is a machine or empty, or as for a state.
    pub fn new(graph: &Graph, name: &str, motion: impl Into<Motion>) -> Result<Self, Error> {
        let motion = Arc::new(motion.into());
        let provenance = Provenance::Made(motion.clone());
        Ok(Self::of(
            graph,
            compile_action(graph.description(), name, &motion, provenance)?,
        ))
    }

    /// [Its own](Motion::action_options), or the default ones.
    pub fn options(&self) -> ActionOptions {
        self.compiled.options
    }

    /// The index of [its own layer](Motion::on_layer), if it has one.
    pub fn layer(&self) -> Option<usize> {
        self.compiled.layer
    }

    /// The name that its events bear.
    pub fn name(&self) -> &str {
        &self.compiled.state.name.text
    }

    /// The id that events have if they bear the name of the action, or of one of its events or windows.
    ///
    /// # Errors
    /// If it has nothing of that name.
    pub fn event_id(&self, name: &str) -> Result<EventId, Error> {
        let states = self.compiled.variants().map(|variant| &variant.state);
        State::find_event(states, name)
    }

    pub(super) fn fits(&self, graph: &CompiledGraph) -> bool {
        self.interface == graph.interface && self.skeleton.fits(&graph.skeleton)
    }

    fn of(graph: &Graph, compiled: Arc<CompiledAction>) -> Self {
        Self {
            compiled,
            interface: graph.compiled().interface,
            skeleton: graph.compiled().skeleton.clone(),
        }
    }
}
