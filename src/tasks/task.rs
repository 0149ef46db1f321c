//! The steps that an animator's pose is made of.

/// It works on two poses: the *result*, and the *layer* that is being made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Task {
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
    /// The same for a matched take, which its state moves to the origin and perhaps mirrors.
    Take {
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
