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
    /// The pelvis is the lowest node that is above every leg, and carries all of `trunk`.
    pub fn new(
        skeleton: &Skeleton,
        legs: Vec<TwoBone>,
        trunk: &[usize],
        options: (FootOptions, FootLockOptions),
    ) -> Result<Self, Error> {
        require!(!legs.is_empty(), "feet_at", "there is no foot");
        let sockets = legs.iter().map(|leg| skeleton.parent(leg.joints()[0]));
        let carried: Option<Vec<usize>> = sockets.chain(trunk.iter().copied().map(Some)).collect();
        let pelvis = carried.and_then(|carried| skeleton.common_ancestor(&carried));
        let pelvis = pelvis.ok_or_else(|| {
            Error::invalid(
                "feet",
                "no joint carries the legs and the body; add a root above them",
            )
        })?;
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
