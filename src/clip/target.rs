use super::channel::{Channel, Property};
use super::stored::{ChannelTarget, Fault, check};
use crate::pose::locals::{ROTATION, SCALE, TRANSLATION};
use crate::skeleton::Skeleton;

/// Where in a pose's memory a channel writes.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Quad(u32),
    Weight(u32),
}

impl Target {
    pub fn of(channel: &Channel, skeleton: &Skeleton) -> Self {
        Self::at((channel.node, channel.property), skeleton)
    }

    pub fn checked((node, property): ChannelTarget, skeleton: &Skeleton) -> Result<Self, Fault> {
        check(
            node < skeleton.node_count(),
            "it animates a node that does not exist",
        )?;
        let exists = match property {
            Property::MorphWeight(target) => target < skeleton.morph_range(node).len(),
            _ => property != Property::Visibility,
        };
        check(exists, "it animates a morph weight that does not exist")?;
        Ok(Self::at((node, property), skeleton))
    }

    fn at((node, property): ChannelTarget, skeleton: &Skeleton) -> Self {
        let quad = |part: usize| Self::Quad(skeleton.rest_locals().slot(node, part) as u32);
        match property {
            Property::Translation => quad(TRANSLATION),
            Property::Rotation => quad(ROTATION),
            Property::Scale => quad(SCALE),
            Property::MorphWeight(target) => {
                Self::Weight((skeleton.morph_range(node).start + target) as u32)
            }
            Property::Visibility => unreachable!("visibility is kept apart from the tracks"),
        }
    }

    pub fn slot(self) -> u32 {
        let (Self::Quad(slot) | Self::Weight(slot)) = self;
        slot
    }

    pub fn owner(self, skeleton: &Skeleton) -> (usize, Property) {
        match self {
            Self::Quad(slot) => {
                let (node, part) = skeleton.rest_locals().slot_owner(slot as usize);
                (
                    node,
                    [Property::Translation, Property::Rotation, Property::Scale][part],
                )
            }
            Self::Weight(slot) => {
                let (node, target) = skeleton.morph_owner(slot as usize);
                (node, Property::MorphWeight(target))
            }
        }
    }

    pub fn rest(self, skeleton: &Skeleton) -> &[f32] {
        let rest = skeleton.rest_locals();
        match self {
            Self::Quad(slot) => &rest.quads()[slot as usize],
            Self::Weight(slot) => std::slice::from_ref(&rest.weights[slot as usize]),
        }
    }
}

impl Channel {
    /// The value of what it animates, at rest.
    pub(crate) fn at_rest<'a>(&self, skeleton: &'a Skeleton) -> &'a [f32] {
        match self.property {
            Property::Visibility if skeleton.rest_locals().visibility.is_hidden(self.node) => {
                &[0.0]
            }
            Property::Visibility => &[1.0],
            _ => &Target::of(self, skeleton).rest(skeleton)[..self.property.width()],
        }
    }
}
