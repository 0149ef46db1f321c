use glam::{Affine3A, Vec3};

use crate::character::{Character, PartLook};
use crate::pose::Pose;

/// One character in one frame. A bare `&Pose` converts into one that stands at the origin.
#[derive(Clone, Copy, Debug)]
pub struct Instance<'a> {
    /// None for the rest pose.
    pub(super) pose: Option<&'a Pose>,
    pub(super) placement: Affine3A,
    pub(super) hidden: &'a [usize],
    pub(super) hidden_parts: &'a [usize],
    /// By part, or empty.
    pub(super) looks: &'a [PartLook],
    pub(super) id: Option<u64>,
    pub(super) teleported: bool,
    pub(super) user_data: u32,
}

impl<'a> Instance<'a> {
    /// A character in `pose`, at the origin, with all its parts shown.
    pub fn new(pose: &'a Pose) -> Self {
        Self {
            pose: Some(pose),
            ..Self::at_rest()
        }
    }

    /// A model in its rest pose, such as a prop or scenery, which then needs no [`Pose`].
    pub fn at_rest() -> Self {
        Self {
            pose: None,
            user_data: 0,
            placement: Affine3A::IDENTITY,
            hidden: &[],
            hidden_parts: &[],
            looks: &[],
            id: None,
            teleported: false,
        }
    }

    pub(super) fn unposed(character: &'a Character) -> Self {
        let own = Self {
            looks: character.part_looks(),
            ..Self::at_rest()
        };
        own.at(character.placement())
            .teleported(character.shows_cut())
    }

    /// Whether a part shows, given whether the pose shows its node, and with which tint.
    pub(super) fn tint_of(&self, part: usize, node: usize, is_visible: bool) -> Option<Vec3> {
        let look = self.looks.get(part).unwrap_or(&PartLook::PLAIN);
        let is_hidden = look.is_hidden.unwrap_or(!is_visible)
            || self.hidden.contains(&node)
            || self.hidden_parts.contains(&part);
        (!is_hidden).then_some(look.tint)
    }

    /// Places the character in the world.
    #[must_use]
    pub fn at(self, placement: impl Into<Affine3A>) -> Self {
        Self {
            placement: placement.into(),
            ..self
        }
    }

    /// Says which character this is from frame to frame, so that shaders get last frame's positions
    /// for motion vectors. Ids need differ only among the characters of one model.
    #[must_use]
    pub fn id(self, id: u64) -> Self {
        Self {
            id: Some(id),
            ..self
        }
    }

    /// If `teleported`, the character shows no motion since the last frame.
    #[must_use]
    pub fn teleported(self, teleported: bool) -> Self {
        Self { teleported, ..self }
    }

    /// A number for a vertex shader to read with `sinew_user_data`: a packed colour, say, or an
    /// index into a buffer of its own. Pass it on to fragments with `@interpolate(flat)`. The
    /// default is 0.
    #[must_use]
    pub fn user_data(self, user_data: u32) -> Self {
        Self { user_data, ..self }
    }

    /// Hides the meshes that these nodes hold, but not those of the nodes below them.
    #[must_use]
    pub fn hiding(self, nodes: &'a [usize]) -> Self {
        Self {
            hidden: nodes,
            ..self
        }
    }

    /// Hides the [parts](crate::Model::parts) with these indices, and no others on their nodes.
    #[must_use]
    pub fn hiding_parts(self, parts: &'a [usize]) -> Self {
        Self {
            hidden_parts: parts,
            ..self
        }
    }
}

impl<'a> From<&'a Pose> for Instance<'a> {
    fn from(pose: &'a Pose) -> Self {
        Self::new(pose)
    }
}

/// In its pose and at its placement, with the parts that it hides and tints. Give it an [`id`](Instance::id) for motion vectors.
impl<'a> From<&'a Character> for Instance<'a> {
    fn from(character: &'a Character) -> Self {
        Self {
            pose: Some(character.pose()),
            ..Self::unposed(character)
        }
    }
}
