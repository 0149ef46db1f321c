//! All that one character's playback consists of.

use super::fade_stack::FadeStack;
use super::inertia::{Inertia, Stage};
use super::playhead::Playhead;
use super::record::Record;
use super::slot::Slot;
use crate::animator::graph::compiled::{CompiledGraph, CompiledLayer};
use crate::animator::graph::parameter::Value;
use crate::animator::graph::transition::Blend;
use crate::clip::root_path::Displacement;

/// Room for the events of a layer's actions.
const ACTION_EVENTS: usize = 16;

pub(in crate::animator) struct Playback {
    pub layers: Box<[FadeStack]>,
    pub parameters: Box<[Value]>,
    pub events: Vec<Record>,
    /// Made when first needed, so that a character that only plays clips stays small.
    pub extras: Option<Box<Extras>>,
    pub speed: f32,
}

pub(in crate::animator) struct Extras {
    pub layers: Box<[LayerExtras]>,
}

pub(in crate::animator) struct LayerExtras {
    pub speed: f32,
    pub slot: Slot,
    pub windows: OpenWindows,
    pub warp: Option<Warp>,
    pub inertia: Option<Inertia>,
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
            let repeat = graph.states[layer.first_state as usize].repeat;
            FadeStack::new(
                Playhead::new(layer.first_state, repeat, Blend::CUT),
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
            speed: 1.0,
        };
        playback.make_room_for(graph);
        playback
    }

    /// So that nothing that the graph does by itself allocates.
    pub fn make_room_for(&mut self, graph: &CompiledGraph) {
        self.events
            .reserve(graph.event_capacity.saturating_sub(self.events.len()));
        if graph.has_windows {
            self.extras_mut(graph, 0);
        }
        for layer in (0..graph.layers.len()).filter(|&layer| graph.layers[layer].has_inertial_exits)
        {
            self.inertia_mut(graph, layer);
        }
    }

    #[inline]
    pub fn extras(&self, layer: usize) -> Option<&LayerExtras> {
        Some(&self.extras.as_ref()?.layers[layer])
    }

    /// If there are any, without making them.
    pub fn existing_extras(&mut self, layer: usize) -> Option<&mut LayerExtras> {
        Some(&mut self.extras.as_mut()?.layers[layer])
    }

    pub fn extras_mut(&mut self, graph: &CompiledGraph, layer: usize) -> &mut LayerExtras {
        let extras = self.extras.get_or_insert_with(|| {
            self.events
                .reserve(graph.event_capacity + ACTION_EVENTS * graph.layers.len());
            let layers = graph.layers.iter().map(LayerExtras::new).collect();
            Box::new(Extras { layers })
        });
        &mut extras.layers[layer]
    }

    pub fn inertia_mut(&mut self, graph: &CompiledGraph, layer: usize) -> &mut Inertia {
        let inertia = &mut self.extras_mut(graph, layer).inertia;
        inertia.get_or_insert_with(|| Inertia::new(&graph.skeleton))
    }

    /// Becomes `source`, which plays `graph`. It keeps what room it has, and takes on that of `source`.
    pub fn copy_from(&mut self, source: &Self, graph: &CompiledGraph) {
        if self.layers.len() != source.layers.len() {
            self.extras = None;
        }
        self.layers.clone_from(&source.layers);
        self.parameters.clone_from(&source.parameters);
        self.speed = source.speed;
        for (index, layer) in graph.layers.iter().enumerate() {
            if let Some(extras) = source.extras(index) {
                self.extras_mut(graph, index).copy_from(extras);
            } else if let Some(own) = self.existing_extras(index) {
                own.copy_from(&LayerExtras::new(layer));
            }
        }
        self.events.clone_from(&source.events);
    }
}

impl LayerExtras {
    fn new(layer: &CompiledLayer) -> Self {
        Self {
            speed: layer.speed,
            slot: Slot::new(),
            windows: OpenWindows::default(),
            warp: None,
            inertia: None,
        }
    }

    fn copy_from(&mut self, source: &Self) {
        self.speed = source.speed;
        self.slot.clone_from(&source.slot);
        self.windows = source.windows;
        self.warp = source.warp;
        match (&mut self.inertia, &source.inertia) {
            (Some(own), Some(inertia)) => own.copy_from(inertia),
            (Some(own), None) => own.stage = Stage::Idle,
            (None, inertia) => self.inertia = inertia.clone(),
        }
    }
}
