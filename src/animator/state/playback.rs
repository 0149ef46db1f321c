//! All that one character's playback consists of.

use super::fade_stack::FadeStack;
use super::history::History;
use super::inertia::{Inertia, InertiaStage};
use super::leftovers::Leftovers;
use super::playhead::Playhead;
use super::record::Record;
use super::slot::Slot;
use super::steady::{Calm, Steady};
use crate::animator::graph::EventId;
use crate::animator::graph::compiled::{CompiledGraph, CompiledLayer};
use crate::animator::graph::parameter::Value;
use crate::animator::graph::state::State;
use crate::animator::graph::transition::Blend;
use crate::clip::root_path::Displacement;
use crate::locomotion::Drive;

/// Room for the events of a layer's actions.
const ACTION_EVENTS: usize = 16;
/// Room for the windows that one step passes over on a layer.
const PASSED_WINDOWS: usize = 8;
/// Room for a layer's warps: a vault has three.
const WARPS: usize = 4;

pub(in crate::animator) struct Playback {
    pub layers: Box<[FadeStack]>,
    pub parameters: Box<[Value]>,
    pub events: Vec<Record>,
    /// Made when first needed, so that a character that only plays clips stays small.
    pub extras: Option<Box<Extras>>,
    pub calm: Calm,
    pub speed: f32,
    /// Kept here, so that a step that needs none does not fetch the extras' memory to find that out.
    has_layer_extras: bool,
    /// Likewise.
    has_leftovers: bool,
}

/// Each list has an entry for every layer, or is empty.
#[derive(Default)]
#[repr(C)]
pub(in crate::animator) struct Extras {
    /// None for a graph that is too plain to gain by it.
    pub steady: Option<Box<Steady>>,
    pub layers: Box<[LayerExtras]>,
    /// What is left of the pose that a former graph gave.
    pub whole_pose_inertia: Option<Box<Inertia>>,
    pub histories: Box<[History]>,
    /// What the next random choice is drawn from.
    pub seed: u64,
    /// What its character has the states that are steered show.
    pub drive: Option<Box<Drive>>,
    /// Takes the changes to a layer that the graph lacks.
    pub discard: Option<Box<Playback>>,
    leftovers: Option<Box<Leftovers>>,
}

pub(in crate::animator) struct LayerExtras {
    pub speed: f32,
    /// Since its state was entered, if the graph counts them.
    pub seconds: f64,
    pub slot: Slot,
    pub windows: OpenWindows,
    /// The windows that opened and closed again within the last step.
    pub passed: Vec<EventId>,
    /// At most one for each window of one state, by rising bit.
    pub warps: Vec<Warp>,
    pub inertia: Option<Box<Inertia>>,
}

/// The windows that events have reported as open.
#[derive(Clone, Copy, Default)]
pub(in crate::animator) struct OpenWindows {
    pub state: u32,
    pub bits: u32,
}

/// Where the character is to be when one of a state's windows closes.
#[derive(Clone, Copy)]
pub(in crate::animator) struct Warp {
    pub state: u32,
    pub window_bit: u32,
    /// From where the character is now.
    pub goal: Displacement,
}

impl Playback {
    /// With each layer in its first state, at phase 0.
    pub fn new(graph: &CompiledGraph) -> Self {
        let stack = |layer: &CompiledLayer| {
            let repeat = graph.states[layer.states.start as usize].repeat;
            FadeStack::new(
                Playhead::new(layer.states.start, repeat, Blend::CUT),
                layer.weight,
            )
        };
        let mut playback = Self {
            layers: graph.layers.iter().map(stack).collect(),
            parameters: graph
                .parameters
                .iter()
                .map(|parameter| parameter.initial)
                .collect(),
            events: Vec::with_capacity(graph.event_capacity),
            extras: None,
            calm: Calm::Touched,
            speed: 1.0,
            has_layer_extras: false,
            has_leftovers: false,
        };
        playback.make_room_for(graph);
        playback
    }

    /// So that nothing that the graph does by itself allocates.
    pub fn make_room_for(&mut self, graph: &CompiledGraph) {
        self.events
            .reserve(graph.event_capacity.saturating_sub(self.events.len()));
        if graph.layers.iter().any(|layer| layer.has_exits) {
            self.keep_history(graph);
        }
        if graph.has_windows || graph.counts_seconds {
            self.extras_mut(graph, 0);
        }
        if graph.has_choices {
            self.extras.get_or_insert_default();
        }
        let is_busy = |state: &State| state.clips.len() > 1 || state.has_events();
        if self.extras.is_some()
            || graph.layers.len() > 1
            || graph.root_node.is_some()
            || graph.has_timed_parameters
            || graph.states.iter().any(is_busy)
        {
            let sync_points = graph
                .states
                .iter()
                .flat_map(|state| state.clips.first())
                .map(|node| node.sync_points.len());
            self.extras
                .get_or_insert_default()
                .steady
                .get_or_insert_default()
                .make_room(sync_points.max().unwrap_or(0));
        }
        if !graph.counts_seconds {
            let layers = self.extras.iter_mut().flat_map(|extras| &mut extras.layers);
            layers.for_each(|own| own.seconds = 0.0);
        }
        for layer in (0..graph.layers.len()).filter(|&layer| graph.layers[layer].has_inertial_exits)
        {
            self.inertia_mut(graph, layer);
        }
    }

    #[inline]
    pub fn leftovers(&self) -> Option<&Leftovers> {
        self.extras
            .as_ref()
            .filter(|_| self.has_leftovers)?
            .leftovers
            .as_deref()
    }

    pub fn set_leftovers(&mut self, leftovers: Leftovers) {
        self.has_leftovers = !leftovers.shown.is_empty() || !leftovers.endings.is_empty();
        if self.has_leftovers {
            self.extras.get_or_insert_default().leftovers = Some(Box::new(leftovers));
        }
    }

    /// As a step begins.
    #[inline(always)]
    pub fn forget_events(&mut self) {
        self.events.clear();
        if self.has_leftovers {
            self.show_endings();
        }
    }

    #[cold]
    fn show_endings(&mut self) {
        let leftovers = self
            .extras
            .as_mut()
            .and_then(|extras| extras.leftovers.take());
        self.set_leftovers(Leftovers {
            shown: leftovers.unwrap_or_default().endings,
            endings: Vec::new(),
        });
    }

    /// For any change but a step.
    #[inline]
    pub fn touch(&mut self) -> &mut Self {
        self.calm = Calm::Touched;
        self
    }

    #[inline(always)]
    pub fn steady(&self) -> Option<&Steady> {
        self.extras
            .as_ref()
            .filter(|_| self.calm == Calm::Steady)?
            .steady
            .as_deref()
    }

    /// Lends its [`Steady`], if it has room for one.
    #[inline(always)]
    pub fn with_steady<T>(&mut self, work: impl FnOnce(&mut Self, &mut Steady) -> T) -> Option<T> {
        let mut steady = self.extras.as_mut()?.steady.take()?;
        let result = work(self, &mut steady);
        self.extras.as_mut()?.steady = Some(steady);
        Some(result)
    }

    pub fn seed(&self) -> u64 {
        self.extras.as_ref().map_or(0, |extras| extras.seed)
    }

    pub fn set_seed(&mut self, seed: u64) {
        if seed != self.seed() {
            self.extras.get_or_insert_default().seed = seed;
        }
    }

    #[inline]
    pub fn drive(&self) -> Option<&Drive> {
        self.extras.as_ref()?.drive.as_deref()
    }

    pub fn set_drive(&mut self, drive: Option<Drive>) {
        match (drive, &mut self.extras) {
            (Some(drive), extras) => {
                **extras.get_or_insert_default().drive.get_or_insert_default() = drive
            }
            (None, Some(extras)) => extras.drive = None,
            (None, None) => {}
        }
    }

    pub fn seconds_in_state(&self, layer: usize) -> f64 {
        self.extras(layer).map_or(0.0, |extras| extras.seconds)
    }

    pub fn set_seconds_in_state(&mut self, layer: usize, seconds: f64) {
        self.existing_extras(layer)
            .into_iter()
            .for_each(|extras| extras.seconds = seconds);
    }

    pub fn keep_history(&mut self, graph: &CompiledGraph) {
        let histories = &mut self.extras.get_or_insert_default().histories;
        if histories.is_empty() {
            *histories = vec![History::default(); graph.layers.len()].into();
        }
    }

    /// Empty if none is kept.
    pub fn histories(&self) -> &[History] {
        self.extras.as_ref().map_or(&[], |extras| &extras.histories)
    }

    pub fn histories_mut(&mut self) -> &mut [History] {
        self.extras
            .as_mut()
            .map_or(&mut [], |extras| &mut extras.histories)
    }

    #[inline]
    pub fn has_layer_extras(&self) -> bool {
        self.has_layer_extras
    }

    #[inline]
    pub fn extras(&self, layer: usize) -> Option<&LayerExtras> {
        self.extras
            .as_ref()
            .filter(|_| self.has_layer_extras)?
            .layers
            .get(layer)
    }

    /// If there are any, without making them.
    pub fn existing_extras(&mut self, layer: usize) -> Option<&mut LayerExtras> {
        self.extras.as_mut()?.layers.get_mut(layer)
    }

    pub fn extras_mut(&mut self, graph: &CompiledGraph, layer: usize) -> &mut LayerExtras {
        let layers = &mut self.extras.get_or_insert_default().layers;
        if layers.is_empty() {
            self.events
                .reserve(graph.event_capacity + ACTION_EVENTS * graph.layers.len());
            *layers = graph.layers.iter().map(LayerExtras::new).collect();
            for extras in layers.iter_mut() {
                extras.passed.reserve(PASSED_WINDOWS);
                extras.warps.reserve(WARPS);
            }
            self.has_layer_extras = true;
        }
        &mut layers[layer]
    }

    /// That of a layer or of the [whole pose](CompiledGraph::whole_pose), if it has the room.
    #[inline]
    pub fn inertia(&self, layer: usize) -> Option<&Inertia> {
        let extras = self.extras.as_ref().filter(|_| self.has_layer_extras)?;
        let own = extras.layers.get(layer).map(|extras| &extras.inertia);
        own.unwrap_or(&extras.whole_pose_inertia).as_deref()
    }

    #[inline]
    pub fn existing_inertia(&mut self, layer: usize) -> Option<&mut Inertia> {
        self.extras.as_mut()?.room_for_inertia(layer).as_deref_mut()
    }

    pub fn inertia_mut(&mut self, graph: &CompiledGraph, layer: usize) -> &mut Inertia {
        self.extras_mut(graph, 0);
        let room = self.extras.get_or_insert_default().room_for_inertia(layer);
        room.get_or_insert_with(|| {
            let mut inertia = Box::new(Inertia::new(&graph.skeleton));
            inertia.curves.reserve(
                graph
                    .signals
                    .iter()
                    .filter(|signal| signal.is_keyed)
                    .count(),
            );
            inertia
        })
    }

    pub fn stop_inertia(&mut self, layer: usize) {
        if let Some(inertia) = self.existing_inertia(layer) {
            inertia.stage = InertiaStage::Idle;
        }
    }

    /// Takes on an inertia, and its room.
    pub fn copy_inertia(&mut self, graph: &CompiledGraph, layer: usize, source: Option<&Inertia>) {
        match source {
            Some(source) => self.inertia_mut(graph, layer).copy_from(source),
            None => self.stop_inertia(layer),
        }
    }

    /// Gives a layer all its extras but the inertia, or with `None` those that it starts with.
    pub fn set_extras(
        &mut self,
        graph: &CompiledGraph,
        layer: usize,
        source: Option<&LayerExtras>,
    ) {
        if let Some(source) = source {
            self.extras_mut(graph, layer).copy_from(source);
        } else if let Some(own) = self.existing_extras(layer) {
            own.copy_from(&LayerExtras::new(&graph.layers[layer]));
        }
    }

    /// Becomes `source`, which plays `graph`. It keeps what room it has, and takes on that of `source`.
    pub fn copy_from(&mut self, source: &Self, graph: &CompiledGraph) {
        if self.layers.len() != source.layers.len() {
            self.extras = None;
            self.has_layer_extras = false;
        }
        self.layers.clone_from(&source.layers);
        self.parameters.clone_from(&source.parameters);
        self.speed = source.speed;
        self.set_seed(source.seed());
        self.set_leftovers(source.leftovers().cloned().unwrap_or_default());
        self.set_drive(source.drive().copied());
        for layer in 0..graph.layers.len() {
            self.set_extras(graph, layer, source.extras(layer));
        }
        for layer in 0..=graph.whole_pose() {
            self.copy_inertia(graph, layer, source.inertia(layer));
        }
        if source.histories().is_empty() {
            self.histories_mut().fill(History::default());
        } else {
            self.keep_history(graph);
            self.histories_mut().copy_from_slice(source.histories());
        }
        self.events.clone_from(&source.events);
    }
}

impl Extras {
    #[inline]
    fn room_for_inertia(&mut self, layer: usize) -> &mut Option<Box<Inertia>> {
        let own = self.layers.get_mut(layer).map(|extras| &mut extras.inertia);
        own.unwrap_or(&mut self.whole_pose_inertia)
    }
}

impl LayerExtras {
    pub fn new(layer: &CompiledLayer) -> Self {
        Self {
            speed: layer.speed,
            seconds: 0.0,
            slot: Slot::new(),
            windows: OpenWindows::default(),
            passed: Vec::new(),
            warps: Vec::new(),
            inertia: None,
        }
    }

    fn copy_from(&mut self, source: &Self) {
        self.speed = source.speed;
        self.seconds = source.seconds;
        self.slot.clone_from(&source.slot);
        self.windows = source.windows;
        self.passed.clone_from(&source.passed);
        self.warps.clone_from(&source.warps);
    }
}
