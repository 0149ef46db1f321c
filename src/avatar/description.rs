//! What a VRM file says about its avatar, apart from materials, constraints and springs.

use glam::Vec3;

use crate::error::{Error, require};
use crate::skeleton::Skeleton;

pub(crate) const MOST_EXPRESSIONS: usize = 256;
/// Of all expressions together, since each costs time in every frame.
pub(crate) const MOST_MORPH_BINDS: usize = 65_536;

/// The names that VRM 1.0 gives a meaning.
#[cfg(any(feature = "gltf", feature = "export"))]
pub(crate) const PRESETS: [&str; 18] = [
    "happy",
    "angry",
    "sad",
    "relaxed",
    "surprised",
    "aa",
    "ih",
    "ou",
    "ee",
    "oh",
    "blink",
    "blinkLeft",
    "blinkRight",
    "lookUp",
    "lookDown",
    "lookLeft",
    "lookRight",
    "neutral",
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Vrm {
    /// Whether it is of version 0.x, whose `meta` has other keys.
    pub is_legacy: bool,
    /// Whether it faces -z.
    pub faces_back: bool,
    /// The file's own keys. One whose value is a list comes once for each item.
    pub meta: Vec<(String, String)>,
    /// Every humanoid bone's VRM 1.0 name and node, even those that retargeting has no use for.
    pub bones: Vec<(String, usize)>,
    /// Nodes, each with the VRM 1.0 name for the views that its meshes are for.
    pub first_person: Vec<(usize, String)>,
    /// In the order of the skeleton's names for them.
    pub expressions: Vec<ExpressionRules>,
    pub look_at: Option<LookAt>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ExpressionRules {
    pub is_binary: bool,
    /// What it does to the mouth's expressions, to blinks, and to those of the gaze.
    pub overrides: [Override; 3],
    pub morphs: Vec<MorphBind>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Override {
    #[default]
    None,
    Block,
    Blend,
}

impl Override {
    /// A cooked file stores a place in this list.
    pub const ALL: [Self; 3] = [Self::None, Self::Block, Self::Blend];
    #[cfg(any(feature = "gltf", feature = "export"))]
    pub const NAMES: [&str; 3] = ["none", "block", "blend"];
    /// The file's key for each of an expression's overrides.
    #[cfg(any(feature = "gltf", feature = "export"))]
    pub const KEYS: [&str; 3] = ["overrideMouth", "overrideBlink", "overrideLookAt"];
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MorphBind {
    pub node: usize,
    pub index: usize,
    pub weight: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LookAt {
    /// Whether the gaze sets expressions, and does not turn the eyes' bones.
    pub by_expression: bool,
    /// The point between the eyes, in the head's space.
    pub origin: Vec3,
    /// Towards the nose, away from it, down and up.
    pub ranges: [RangeMap; 4],
}

impl LookAt {
    /// VRM 1.0's key for each of the ranges.
    #[cfg(any(feature = "gltf", feature = "export"))]
    pub const RANGE_KEYS: [&str; 4] = [
        "rangeMapHorizontalInner",
        "rangeMapHorizontalOuter",
        "rangeMapVerticalDown",
        "rangeMapVerticalUp",
    ];
}

/// How far the eyes follow a gaze in one direction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RangeMap {
    /// The gaze at which they reach their end, in degrees.
    pub input: f32,
    /// That end: in degrees, or an expression's weight.
    pub output: f32,
}

impl RangeMap {
    /// A gaze in the other direction gives 0.
    pub fn map(self, radians: f32) -> f32 {
        (radians.to_degrees() / self.input.max(0.001)).clamp(0.0, 1.0) * self.output
    }
}

impl Vrm {
    pub fn bone(&self, name: &str) -> Option<usize> {
        self.bones
            .iter()
            .find(|(bone, _)| bone == name)
            .map(|&(_, node)| node)
    }

    pub fn check(&self, skeleton: &Skeleton) -> Result<(), Error> {
        const PLACE: &str = "the avatar";
        let exists = |node: usize| node < skeleton.node_count();
        let mut binds = self.expressions.iter().flat_map(|rules| &rules.morphs);
        require!(
            self.expressions.len() <= MOST_EXPRESSIONS && binds.clone().count() <= MOST_MORPH_BINDS,
            PLACE,
            "it has over {MOST_EXPRESSIONS} expressions, or they set over {MOST_MORPH_BINDS} morph targets"
        );
        require!(
            self.expressions.len() == skeleton.expression_names().len(),
            PLACE,
            "its expressions are not those of its skeleton"
        );
        require!(
            self.bones.iter().all(|&(_, node)| exists(node))
                && self.first_person.iter().all(|&(node, _)| exists(node))
                && binds.all(|bind| exists(bind.node)
                    && !skeleton.is_control(bind.node)
                    && bind.index < skeleton.morph_range(bind.node).len()),
            PLACE,
            "it uses a node or a morph target that does not exist"
        );
        Ok(())
    }
}
