//! Reading a playback together with its graph.

use super::inertia::{Inertia, InertiaStage};
use super::playback::Playback;
use super::playhead::{NOTHING, Playhead};
use super::playing::Playing;
use super::slot::{CELLS, Cell, Slot};
use crate::animator::graph::EventId;
use crate::animator::graph::clock::Clock;
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::graph::state::State;
use crate::clip::Clip;
use crate::pose::locals::Locals;
use crate::tasks::{Offsets, Region, RegionId, Tables};

#[derive(Clone, Copy)]
pub(in crate::animator) struct View<'a> {
    pub graph: &'a CompiledGraph,
    pub playback: &'a Playback,
}

impl<'a> View<'a> {
    #[inline]
    pub fn new(graph: &'a CompiledGraph, playback: &'a Playback) -> Self {
        Self { graph, playback }
    }

    /// A state of the graph, an action, or nothing.
    #[inline]
    pub fn state(self, index: u32) -> &'a State {
        match self.graph.states.get(index as usize) {
            Some(state) => state,
            None => self
                .cell(index)
                .map_or(&self.graph.nothing, |cell| &cell.action.state),
        }
    }

    #[inline]
    pub fn is_action(self, index: u32) -> bool {
        index as usize >= self.graph.states.len()
    }

    #[inline(never)]
    pub fn cell(self, index: u32) -> Option<&'a Cell> {
        let cell = (index as usize)
            .checked_sub(self.graph.states.len())
            .filter(|_| index != NOTHING)?;
        self.playback.extras(cell / CELLS)?.slot.cells[cell % CELLS].as_ref()
    }

    pub fn layer_of(self, index: u32) -> usize {
        match (index as usize).checked_sub(self.graph.states.len()) {
            Some(cell) => cell / CELLS,
            None => {
                self.graph
                    .layers
                    .partition_point(|layer| layer.states.start <= index)
                    - 1
            }
        }
    }

    /// None while it shows no action.
    #[inline]
    pub fn slot(self, layer: usize) -> Option<&'a Slot> {
        Some(&self.playback.extras(layer)?.slot).filter(|slot| !slot.is_idle())
    }

    /// None while it has no effect.
    #[inline]
    pub fn inertia(self, layer: usize) -> Option<&'a Inertia> {
        self.playback
            .inertia(layer)
            .filter(|inertia| inertia.stage != InertiaStage::Idle)
    }

    #[inline]
    pub fn layer_speed(self, layer: usize) -> f32 {
        self.playback
            .extras(layer)
            .map_or(self.graph.layers[layer].speed, |extras| extras.speed)
    }

    #[inline(always)]
    pub fn playing(self, layer: usize, playhead: &'a Playhead) -> Playing<'a> {
        let parameters = &self.playback.parameters;
        let state = self.state(playhead.state);
        // Adding 0 turns a negative zero, which would count as backwards, into a plain one.
        let factor = |parameter: Option<usize>| {
            parameter.map_or(1.0, |index| parameters[index].number() + 0.0)
        };
        let outer = if self.is_action(playhead.state) {
            self.cell(playhead.state)
                .map_or(1.0, |cell| cell.speed.into())
        } else {
            f64::from(self.layer_speed(layer)) * factor(self.graph.layers[layer].speed_parameter)
        };
        let own = f64::from(state.speed) * factor(state.speed_parameter);
        Playing {
            playhead,
            clock: Clock::new(state.weights(parameters)),
            rate: f64::from(self.playback.speed.signum()) * outer * own,
        }
    }

    /// If all that plays is one clip on one layer, with no fade, action or inertia.
    #[inline(always)]
    pub fn lone_playhead(self) -> Option<(&'a Playhead, &'a State)> {
        let [stack] = &*self.playback.layers else {
            return None;
        };
        let [playhead] = stack.all() else { return None };
        let state = self.graph.states.get(playhead.state as usize)?;
        (!self.playback.has_layer_extras() && state.only_clip().is_some())
            .then_some((playhead, state))
    }

    /// The state that the layer is in.
    #[inline]
    pub fn current(self, layer: usize) -> Playing<'a> {
        self.playing(layer, self.playback.layers[layer].current())
    }

    pub fn action(self, layer: usize) -> Option<Playing<'a>> {
        Some(self.playing(layer, self.slot(layer)?.active_playhead()?))
    }

    /// The layer's action, or else its state: the only one whose windows can be open.
    pub fn foremost(self, layer: usize) -> &'a Playhead {
        let action = self.slot(layer).and_then(Slot::active_playhead);
        action.unwrap_or(self.playback.layers[layer].current())
    }

    /// Whether a window is open now, or the last step passed over it.
    pub fn is_open(self, layer: usize, window: EventId) -> bool {
        let state = self.state(self.foremost(layer).state);
        let extras = self.playback.extras(layer);
        self.open_windows(layer) & state.window_bit(window) != 0
            || extras.is_some_and(|extras| extras.passed.contains(&window))
    }

    /// The set of the [foremost](Self::foremost) playhead's windows that are open now.
    pub fn open_windows(self, layer: usize) -> u32 {
        let playhead = self.foremost(layer);
        if self.state(playhead.state).window_count == 0 {
            return 0;
        }
        self.playing(layer, playhead).open_windows(0.0)
    }
}

impl<'a> Tables<'a> for View<'a> {
    #[inline]
    fn rest(self) -> &'a Locals {
        self.graph.skeleton.rest_locals()
    }

    #[inline]
    fn clip(self, state: u32, clip: u16) -> &'a Clip {
        &self.state(state).clips[usize::from(clip)].clip
    }

    #[inline]
    fn sample_take(self, state: u32, clip: u16, time: f32, pose: &mut Locals) {
        let matching = self.state(state).matching();
        (matching.expect("only a state of matching has takes")).sample(clip.into(), time, pose);
    }

    #[inline]
    fn region(self, region: RegionId) -> &'a Region {
        self.graph.region(region)
    }

    fn offsets(self, inertia: u16) -> &'a Offsets {
        let inertia = self.playback.inertia(inertia.into());
        &inertia
            .expect("a task names only an inertia that there is")
            .offsets
    }
}
