//! A character's foot lock and foot placement, in that order.

use super::placement::Placement;
use crate::error::{Error, require};
use crate::math::Ray;
use crate::pose::Pose;
use crate::rigging::{FootLock, FootLockOptions, FootOptions, FootPlacement, GroundHit, TwoBone};
use crate::skeleton::Skeleton;
use crate::snapshot::{Fingerprint, Reader, Writer};

#[derive(Clone, Debug)]
pub(super) struct Feet {
    lock: FootLock,
    placement: FootPlacement,
    options: (FootOptions, FootLockOptions),
    /// Of the pelvis and the legs.
    joints: u64,
}

impl Feet {
    /// The pelvis is the lowest node that carries every leg and more of the body than those.
    pub fn new(
        skeleton: &Skeleton,
        legs: Vec<TwoBone>,
        options: (FootOptions, FootLockOptions),
    ) -> Result<Self, Error> {
        require!(!legs.is_empty(), "feet_at", "there is no foot");
        let tops = Vec::from_iter(legs.iter().map(|leg| leg.joints()[0]));
        let fork = skeleton.common_ancestor(&tops);
        let size = |node: usize| skeleton.subtree(node).count();
        let in_legs: usize = tops.iter().map(|&top| size(top)).sum();
        let above = Vec::from_iter(
            fork.into_iter()
                .flat_map(|fork| [fork].into_iter().chain(skeleton.ancestors(fork))),
        );
        let above = above.into_iter().filter(|node| !tops.contains(node));
        // Some rigs hang the legs from a pelvis that is beside the spine, by way of a hip joint each.
        let pelvis = above
            .clone()
            .find(|&node| size(node) > in_legs + tops.len() + 2)
            .or(above.clone().next());
        let pelvis =
            pelvis.ok_or_else(|| Error::invalid("feet", "no joint carries all the legs"))?;
        let mut joints = Fingerprint::new();
        legs.iter()
            .flat_map(TwoBone::joints)
            .chain([pelvis])
            .for_each(|joint| _ = joints.index(joint));
        Ok(Self {
            lock: FootLock::new(skeleton, pelvis, legs.clone())?,
            placement: FootPlacement::new(skeleton, pelvis, legs)?,
            options,
            joints: joints.finish(),
        })
    }

    pub fn solve(
        &mut self,
        pose: &mut Pose,
        at: &Placement,
        dt: f32,
        weight: f32,
        ground: impl FnMut(Ray) -> Option<GroundHit>,
    ) {
        let (mut placing, mut locking) = self.options;
        placing.weight *= weight;
        locking.weight *= weight;
        self.lock.solve_precisely(pose, at.to_world(), dt, locking);
        self.placement
            .solve(pose, at.transform(), dt, placing, ground);
    }

    pub fn reset(&mut self) {
        self.lock.reset();
        self.placement.reset();
    }

    pub fn write(&self, writer: &mut Writer<'_>) {
        writer.record(|bytes| self.lock.save(bytes));
        writer.record(|bytes| self.placement.save(bytes));
    }

    pub fn read(&mut self, reader: &mut Reader<'_>, keeps: bool) -> Result<(), Error> {
        self.lock.read(reader.record()?, &[keeps])?;
        self.placement.read(reader.record()?, &[keeps])
    }

    pub fn add_to(&self, hash: &mut Fingerprint) {
        let (
            FootOptions {
                reach,
                tilt_limit,
                smoothing,
                weight,
            },
            lock,
        ) = self.options;
        hash.whole(self.joints)
            .numbers(&[reach, tilt_limit, smoothing, weight]);
        hash.numbers(&[lock.contact_height, lock.drift, lock.twist, lock.weight]);
    }
}
