//! A rig's set-up as it is described, in code or in a file. Nothing here is checked.

use crate::detail::Tier;
use crate::error::Origin;
use crate::locomotion::SteeringOptions;
use crate::math::Transform;
use crate::rigging::{FootLockOptions, FootOptions, SpringChain};
use crate::skeleton::NodeRef;

#[derive(Debug, Default)]
pub(super) struct SetUp {
    pub legs: Option<Entry<Legs>>,
    pub foot_options: Option<(FootOptions, FootLockOptions)>,
    pub steering: Option<Entry<SteeringOptions>>,
    pub look_limit: Option<Entry<f32>>,
    /// Each with its end.
    pub limbs: Vec<(String, Entry<NodeRef>)>,
    pub sockets: Vec<(String, Entry<(NodeRef, Transform)>)>,
    /// For the name of a solver, the curve or parameter that its weight follows.
    pub weights: Vec<(String, Entry<String>)>,
    pub springs: Vec<Entry<SpringChain>>,
    pub tiers: Option<Entry<Vec<Tier>>>,
}

#[derive(Debug)]
pub(super) struct Entry<T> {
    pub value: T,
    pub origin: Origin,
}

#[derive(Debug)]
pub(super) enum Legs {
    /// It takes away those of a set-up below it.
    #[cfg_attr(
        not(feature = "json"),
        expect(dead_code, reason = "only a file says so")
    )]
    None,
    Humanoid,
    EndingAt(Vec<NodeRef>),
}

impl<T> From<T> for Entry<T> {
    fn from(value: T) -> Self {
        Self {
            value,
            origin: Origin::default(),
        }
    }
}

impl SetUp {
    /// What this has, and for the rest what `below` has.
    #[cfg(feature = "json")]
    pub fn over(self, mut below: Self) -> Self {
        fn by_name<T>(own: Vec<(String, T)>, mut below: Vec<(String, T)>) -> Vec<(String, T)> {
            below.retain(|(name, _)| own.iter().all(|(other, _)| other != name));
            below.extend(own);
            below
        }
        if let Some(Entry {
            value: Legs::None, ..
        }) = self.legs
        {
            below.weights.retain(|(solver, _)| solver != "feet");
        }
        below.springs.extend(self.springs);
        Self {
            legs: self.legs.or(below.legs),
            foot_options: self.foot_options.or(below.foot_options),
            steering: self.steering.or(below.steering),
            look_limit: self.look_limit.or(below.look_limit),
            limbs: by_name(self.limbs, below.limbs),
            sockets: by_name(self.sockets, below.sockets),
            weights: by_name(self.weights, below.weights),
            springs: below.springs,
            tiers: self.tiers.or(below.tiers),
        }
    }
}
