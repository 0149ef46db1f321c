//! The steps that a frame is made of.

/// One step of a character's frame. A list has them in this order, and leaves out what would change nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Task {
    Pose(PoseTask),
    /// The game has the pose.
    Edit(EditPoint),
    /// Holds the planted feet, and stands them on the ground. This is where rays are cast.
    Feet {
        weight: f32,
    },
    /// Turns the head to what it looks at, or back.
    Look {
        weight: f32,
    },
    /// Puts the end of the definition's limb with this index on its target.
    Reach {
        limb: u32,
        weight: f32,
    },
    /// A far character sets out for the pose so far, from this far along its last tween.
    AimTween {
        from: Option<f32>,
    },
    /// Replaces the pose with what lies this share of the way there.
    ShowTween {
        progress: f32,
    },
    /// Expressions, eyes and constraints.
    Face,
    Springs,
}

impl Task {
    pub fn of_pose(&self) -> Option<PoseTask> {
        match *self {
            Self::Pose(task) => Some(task),
            _ => None,
        }
    }
}

/// A step of the animator's, which works on two poses: the *result*, and the *layer* that is being made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PoseTask {
    /// The result becomes the rest pose.
    Rest,
    /// Moves a pose `share` of the way to a state's clip. At 1, what it held does not matter.
    Sample {
        into: Register,
        state: u32,
        clip: u16,
        time: f32,
        share: f32,
    },
    /// Moves the result towards the layer.
    Blend {
        space: Space,
        region: Option<RegionId>,
        weight: f32,
    },
    /// Adds the layer to the result.
    Add {
        space: Space,
        region: Option<RegionId>,
        weight: f32,
    },
    /// Replaces the result with the pose that an inertia has captured, carried on for `ahead` seconds.
    Hold {
        inertia: u16,
        region: Option<RegionId>,
        ahead: f32,
    },
    /// Adds a share of an inertia's offset, and so many seconds' worth of its velocity.
    Decay {
        inertia: u16,
        region: Option<RegionId>,
        of_offset: f32,
        of_velocity: f32,
    },
}

// Eight of them are what a character may send to the GPU in a frame.
const _: () = assert!(size_of::<Task>() <= 16);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Register {
    Result,
    Layer,
    /// The layer, with the result's values for what the clip does not animate.
    LayerOverResult,
}

/// Which rotations are mixed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Space {
    Local,
    /// This needs a region.
    Model,
}

/// One more than an index among the graph's [regions](super::Region), so that an optional one is as small.
pub(crate) type RegionId = std::num::NonZeroU32;

/// Where in a frame a game may [edit the pose](crate::Character::evaluate_with).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditPoint {
    /// The pose is the animator's. Feet, look-at and reaching come next. A far character comes here only on its turns.
    AfterSampling,
    /// The face, the constraints and the springs come next, so IK of the game's own belongs here.
    AfterIk,
}
