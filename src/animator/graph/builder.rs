use super::compile::compile;
use super::{Graph, Motion, ParameterKind};
use crate::animator::RootMotionSource;
use crate::error::Error;
use crate::model::Model;
use crate::pose::Mask;

/// The description of a [`Graph`]. Nothing is checked until [`build`](Self::build).
#[derive(Clone, Debug)]
#[must_use]
pub struct GraphBuilder {
    pub(super) model: Model,
    pub(super) parameters: Vec<(String, ParameterKind, f32)>,
    pub(super) layers: Vec<Layer>,
    pub(super) root_motion: Option<RootMotionSource>,
}

impl GraphBuilder {
    /// Declares a float parameter, with the value that it starts at.
    pub fn float(self, name: &str, initial: f32) -> Self {
        self.parameter(name, ParameterKind::Float, initial)
    }

    /// Declares a bool parameter, with the value that it starts at.
    pub fn bool(self, name: &str, initial: bool) -> Self {
        self.parameter(name, ParameterKind::Bool, initial.into())
    }

    /// Declares a trigger: a parameter that stays set until a transition uses it.
    pub fn trigger(self, name: &str) -> Self {
        self.parameter(name, ParameterKind::Trigger, 0.0)
    }

    /// Adds a layer over those before it. The first is the base layer.
    pub fn layer(mut self, layer: Layer) -> Self {
        self.layers.push(layer);
        self
    }

    /// Takes a node's travel out of every clip's pose, for
    /// [`Animator::advance`](crate::Animator::advance) to return. Additive layers keep theirs.
    pub fn root_motion(self, source: RootMotionSource) -> Self {
        Self {
            root_motion: Some(source),
            ..self
        }
    }

    /// Checks the description and builds the graph.
    ///
    /// # Errors
    /// If a name is unknown (the error suggests the nearest) or is used twice, a number is out of
    /// range, or a part of the graph cannot work.
    pub fn build(&self) -> Result<Graph, Error> {
        compile(self)
    }

    fn parameter(mut self, name: &str, kind: ParameterKind, initial: f32) -> Self {
        self.parameters.push((name.to_owned(), kind, initial));
        self
    }
}

/// A motion that replaces, or adds to, the layers below it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Layer {
    pub(super) name: String,
    pub(super) motion: Motion,
    pub(super) mask: Option<Mask>,
    pub(super) additive: bool,
    pub(super) weight: f32,
}

impl Layer {
    /// A layer that replaces the whole pose. Unless `motion` is a machine, it is the layer's one
    /// state, and has the layer's name.
    pub fn new(name: &str, motion: impl Into<Motion>) -> Self {
        Self {
            name: name.to_owned(),
            motion: motion.into(),
            mask: None,
            additive: false,
            weight: 1.0,
        }
    }

    /// Limits the layer to the nodes of a mask.
    pub fn masked(self, mask: Mask) -> Self {
        Self {
            mask: Some(mask),
            ..self
        }
    }

    /// Adds to the layers below. Its clips must be made with [`Clip::additive`](crate::Clip::additive).
    pub fn additive(self) -> Self {
        Self {
            additive: true,
            ..self
        }
    }

    /// Sets the weight that the layer starts with, from 0 to 1.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }
}
