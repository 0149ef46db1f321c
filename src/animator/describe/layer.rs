use super::motion::Motion;
use crate::animator::graph::state::Content;
use crate::error::Origin;
use crate::pose::Mask;
use crate::skeleton::NodeRef;

/// A change to a layer's mask.
#[derive(Clone, Debug)]
pub(in crate::animator) struct MaskPart {
    pub node: NodeRef,
    pub weight: f32,
    /// Whether it takes in all that is below the node.
    pub is_subtree: bool,
    pub origin: Origin,
}

/// A motion that replaces, or adds to, the layers below it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Layer {
    pub(in crate::animator) name: String,
    pub(in crate::animator) motion: Motion,
    pub(in crate::animator) mask: Option<Mask>,
    /// They go over `mask`, or without one over no weight at all.
    pub(in crate::animator) mask_parts: Vec<MaskPart>,
    pub(in crate::animator) weight_signal: Option<String>,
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
            mask_parts: Vec::new(),
            weight_signal: None,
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

    /// Limits the layer to a node and all below it, at this weight. A humanoid's bone, such as `spine`, will do. Each further
    /// call goes over those before it.
    pub fn masked_to(mut self, top: impl Into<NodeRef>, weight: f32) -> Self {
        self.mask_parts.push(MaskPart {
            node: top.into(),
            weight,
            is_subtree: true,
            origin: Origin::default(),
        });
        self
    }

    /// Adds to the layers below. Its clips must be made with [`Clip::additive`](crate::Clip::additive).
    pub fn additive(self) -> Self {
        Self {
            additive: true,
            ..self
        }
    }

    /// Blends rotations in model space, so that what the layer turns points as its clips have it,
    /// however the layers below turn the joints above: an aim over a strafe. An additive layer then turns
    /// each joint in model space, as an aim offset must.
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

    /// Also multiplies the weight by a parameter, or by a [curve](crate::Animator::curve) as the layers below give it.
    /// That is held between 0 and 1.
    pub fn weight_from(self, name: &str) -> Self {
        Self {
            weight_signal: Some(name.to_owned()),
            ..self
        }
    }

    pub(in crate::animator) fn content(&self) -> Content {
        match (self.additive, self.in_model_space) {
            (false, _) => Content::Poses,
            (true, false) => Content::Differences,
            (true, true) => Content::ModelSpaceDifferences,
        }
    }
}
