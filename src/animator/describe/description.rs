use std::collections::HashMap;

use super::motion::Motion;
use super::root_source::RootMotionSource;
use crate::animator::graph::parameter::Parameter;
use crate::clip::Clip;
use crate::error::{Error, find_name};
use crate::json::Origin;
use crate::model::Model;
use crate::pose::Mask;
use crate::skeleton::Skeleton;

/// All that a graph is built from.
#[derive(Clone, Debug)]
pub(in crate::animator) struct Description {
    pub skeleton: Skeleton,
    /// What names refer to.
    pub clips: Vec<Clip>,
    /// By the name of the clip that each stands in for.
    pub replacements: HashMap<String, Clip>,
    pub parameters: Vec<Parameter>,
    pub layers: Vec<Layer>,
    pub actions: Vec<(String, Motion)>,
    pub root_motion: Option<RootMotionSource>,
    /// A name that is used twice then means its first state, as a model's clip names do.
    pub states_may_share_names: bool,
}

impl Description {
    pub fn new(model: &Model) -> Self {
        Self {
            skeleton: model.skeleton().clone(),
            clips: model.clips().to_vec(),
            replacements: HashMap::new(),
            parameters: Vec::new(),
            layers: Vec::new(),
            actions: Vec::new(),
            root_motion: None,
            states_may_share_names: false,
        }
    }

    pub fn clip(&self, name: &str) -> Result<&Clip, Error> {
        Ok(&self.clips[find_name("clip", name, self.clips.iter().map(Clip::name))?])
    }

    /// The clip that plays in place of one that was written; usually itself.
    pub fn replacement<'a>(&'a self, written: &'a Clip) -> &'a Clip {
        self.replacements.get(written.name()).unwrap_or(written)
    }
}

/// A motion that replaces, or adds to, the layers below it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Layer {
    pub(in crate::animator) name: String,
    pub(in crate::animator) motion: Motion,
    pub(in crate::animator) mask: Option<Mask>,
    pub(in crate::animator) additive: bool,
    pub(in crate::animator) weight: f32,
    pub(in crate::animator) in_model_space: bool,
    pub(in crate::animator) keyed_only: bool,
    pub(in crate::animator) speed: f32,
    pub(in crate::animator) speed_parameter: Option<String>,
    pub(in crate::animator) origin: Origin,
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
            in_model_space: false,
            keyed_only: false,
            speed: 1.0,
            speed_parameter: None,
            origin: Origin::default(),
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

    /// Blends rotations in model space, so that what the layer turns points as its clips have it,
    /// however the layers below turn the joints above: an aim over a strafe.
    pub fn in_model_space(self) -> Self {
        Self {
            in_model_space: true,
            ..self
        }
    }

    /// Has each clip write only what it animates, and leave the rest to the layers below: talking
    /// over blinking. A channel that never leaves the rest pose does not count, since exporters key
    /// everything.
    pub fn keyed_only(self) -> Self {
        Self {
            keyed_only: true,
            ..self
        }
    }

    /// Sets the speed that the layer's states start with. It does not scale fades or actions.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Also multiplies that speed by a float or int parameter.
    pub fn speed_from(self, parameter: &str) -> Self {
        Self {
            speed_parameter: Some(parameter.to_owned()),
            ..self
        }
    }

    /// Sets the weight that the layer starts with, from 0 to 1.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }
}
