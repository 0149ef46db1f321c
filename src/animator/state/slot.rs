//! Where a layer plays actions, over its states.

use std::sync::Arc;

use super::fade_stack::{CAPACITY, FadeStack};
use super::playhead::{NOTHING, Playhead};
use crate::animator::describe::{ActionOptions, Motion};
use crate::animator::graph::Repeat;
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::graph::name::Name;
use crate::animator::graph::state::State;
use crate::animator::graph::transition::Blend;

/// Enough for a full stack, for another that the last step's events still name, and for the one
/// that was last reported, one whose windows are to close, and the one that is starting.
pub(in crate::animator) const CELLS: usize = 2 * CAPACITY + 3;

#[derive(Clone, Debug)]
pub(in crate::animator) struct Slot {
    pub stack: FadeStack,
    /// Each playing of an action has its own, so that a restart can be told from what it replaces.
    pub cells: [Option<Cell>; CELLS],
    /// The action that has been neither completed nor interrupted, as its playhead's state.
    pub active: Option<u32>,
    /// The one that events have reported as started, and not yet as ended.
    pub reported: Option<u32>,
}

#[derive(Clone, Debug)]
pub(in crate::animator) struct Cell {
    pub action: Arc<CompiledAction>,
    pub speed: f32,
    pub blend_out: f32,
}

#[derive(Debug)]
pub(in crate::animator) struct CompiledAction {
    pub state: State,
    pub provenance: Provenance,
    pub layer: Option<usize>,
    pub options: ActionOptions,
    /// If it is the first variant of a choice, the others.
    pub later_variants: Vec<Arc<Self>>,
}

impl CompiledAction {
    pub fn variants(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> + Clone {
        [self].into_iter().chain(&self.later_variants)
    }

    /// The first stands in for one that it lacks.
    pub fn variant(self: &Arc<Self>, variant: u16) -> &Arc<Self> {
        self.variants().nth(variant.into()).unwrap_or(self)
    }
}

/// Says how an action is found again in another graph.
#[derive(Clone, Debug)]
pub(in crate::animator) enum Provenance {
    /// Among the graph's own, by name. This is its index there.
    Declared(usize),
    /// By building this again.
    Made(Arc<Motion>),
    /// It is only the names of something that a former graph had, for the events that report its end.
    Departed,
}

/// The index, as a state, of one of a layer's cells.
pub(in crate::animator) fn index_of_cell(graph: &CompiledGraph, layer: usize, cell: usize) -> u32 {
    (graph.states.len() + layer * CELLS + cell) as u32
}

impl Cell {
    /// Stands in for a state or an action that a new graph lacks.
    pub fn departed(name: &str, windows: Vec<Name>) -> Self {
        let state = State {
            window_count: windows.len(),
            names: windows,
            ..State::empty(name)
        };
        Self {
            action: Arc::new(CompiledAction {
                state,
                provenance: Provenance::Departed,
                layer: None,
                options: ActionOptions::default(),
                later_variants: Vec::new(),
            }),
            speed: 1.0,
            blend_out: 0.0,
        }
    }

    pub fn has_departed(&self) -> bool {
        matches!(self.action.provenance, Provenance::Departed)
    }
}

impl Slot {
    pub fn new() -> Self {
        Self {
            stack: FadeStack::new(Playhead::new(NOTHING, Repeat::Loop, Blend::CUT), 1.0),
            cells: Default::default(),
            active: None,
            reported: None,
        }
    }

    #[inline]
    pub fn is_idle(&self) -> bool {
        matches!(self.stack.all(), [only] if only.state == NOTHING)
    }

    /// None once it has blended out.
    pub fn active_playhead(&self) -> Option<&Playhead> {
        self.stack
            .all()
            .iter()
            .find(|playhead| Some(playhead.state) == self.active)
    }

    pub fn blend_out(&mut self, seconds: f32) {
        let blend = Blend::new(seconds, false);
        self.stack
            .start(Playhead::new(NOTHING, Repeat::Loop, blend), blend, 0.0);
    }

    /// How much of `weights`, which are its stack's, is left for the layer's states.
    pub fn uncovered(&self, weights: [f32; CAPACITY]) -> f32 {
        let weighted = self.stack.all().iter().zip(weights);
        weighted
            .filter(|(playhead, _)| playhead.state == NOTHING)
            .fold(0.0, |sum, (_, weight)| sum + weight)
    }
}
