//! A rig's set-up as it is described, in code or in a file. Nothing here is checked.

use crate::detail::Tier;
use crate::error::{Error, Origin};
use crate::locomotion::SteeringOptions;
use crate::math::Transform;
use crate::rigging::{FootLockOptions, FootOptions, JointLimit, SpringChain};
use crate::skeleton::NodeRef;

#[derive(Debug, Default)]
pub(super) struct SetUp {
    pub legs: Option<Entry<Legs>>,
    pub foot_options: Option<(FootOptions, FootLockOptions)>,
    pub steering: Option<Entry<SteeringOptions>>,
    pub look_limit: Option<Entry<f32>>,
    pub limbs: Vec<(String, Entry<LimbSetUp>)>,
    /// With none in it, it takes away that of a set-up below it.
    pub full_body: Option<Entry<Option<FullBodySetUp>>>,
    pub sockets: Vec<(String, Entry<(NodeRef, Transform)>)>,
    /// For the name of a solver, the curve or parameter that its weight follows.
    pub weights: Vec<(String, Entry<String>)>,
    pub springs: Vec<Entry<SpringChain>>,
    /// Each is the first joints of chains that lie side by side.
    pub ties: Vec<Entry<Vec<NodeRef>>>,
    pub tiers: Option<Entry<Vec<Tier>>>,
}

#[derive(Debug)]
pub(super) struct Entry<T> {
    pub value: T,
    pub origin: Origin,
}

#[derive(Debug)]
pub(super) struct LimbSetUp {
    pub end: NodeRef,
    /// A socket.
    pub holds: Option<String>,
}

/// Of two entries for one joint, the later counts.
#[derive(Debug, Default)]
pub(super) struct FullBodySetUp {
    pub stiffnesses: Vec<Entry<(NodeRef, f32)>>,
    pub limits: Vec<Entry<(NodeRef, JointLimit)>>,
}

#[derive(Debug)]
pub(super) enum Legs {
    /// It takes away those of a set-up below it.
    #[cfg_attr(
        not(feature = "json"),
        expect(dead_code, reason = "only a file says so")
    )]
    None,
    /// A humanoid's, or a creature's.
    Found,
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

impl<T> Entry<T> {
    /// Gives an error the entry's place.
    pub fn check<U>(self, check: impl FnOnce(T) -> Result<U, Error>) -> Result<U, Error> {
        let origin = self.origin;
        check(self.value).map_err(|error| origin.locate(error))
    }
}

impl SetUp {
    pub fn full_body(&mut self) -> &mut FullBodySetUp {
        (self.full_body.get_or_insert_with(|| None.into()).value).get_or_insert_default()
    }

    /// What this has, and for the rest what `below` has.
    #[cfg(feature = "json")]
    pub fn over(mut self, mut below: Self) -> Self {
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
        below.ties.extend(self.ties);
        let bodies = [&mut self.full_body, &mut below.full_body]
            .map(|own| own.as_mut().and_then(|own| own.value.as_mut()));
        if let [Some(own), Some(below)] = bodies {
            own.stiffnesses.splice(..0, below.stiffnesses.drain(..));
            own.limits.splice(..0, below.limits.drain(..));
        }
        Self {
            legs: self.legs.or(below.legs),
            foot_options: self.foot_options.or(below.foot_options),
            steering: self.steering.or(below.steering),
            look_limit: self.look_limit.or(below.look_limit),
            limbs: by_name(self.limbs, below.limbs),
            sockets: by_name(self.sockets, below.sockets),
            weights: by_name(self.weights, below.weights),
            full_body: self.full_body.or(below.full_body),
            springs: below.springs,
            ties: below.ties,
            tiers: self.tiers.or(below.tiers),
        }
    }
}
