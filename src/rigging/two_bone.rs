use glam::{DAffine3, DVec3, Quat, Vec3};

use super::kernels::fold::Line;
use super::kernels::geometry::inverse;
use super::kernels::two_bone::Limb;
use super::limb;
use super::space::{self, orientation, parent_frame, position_in, relative};
use crate::anatomy::{Creature, Humanoid};
use crate::error::{Error, require};
use crate::pose::{Pose, unit_weight};
use crate::skeleton::{NodeRef, Skeleton};

/// Bends an arm or a leg so that its end meets a target.
#[derive(Clone, Debug)]
pub struct TwoBone {
    skeleton: Skeleton,
    joints: [usize; 3],
    /// Where the middle joint of a straight limb goes, in the space of that joint's parent.
    bend: DVec3,
    /// The last joint above the end and where that is in its space, if it hangs elsewhere, as a foot does that is its leg's IK target.
    loose_end: Option<(usize, DVec3)>,
    /// In a leg of three bones, the joint that takes a share of the middle one's bend.
    hock: Option<usize>,
}

/// How a [`TwoBone`] meets its target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TwoBoneOptions {
    /// A point in model space that the knee or elbow turns towards. With none, the default, the
    /// limb swings to the target by the shortest way.
    pub pole: Option<Vec3>,
    /// The share of the limb's length over which it eases into being straight, so that the knee
    /// does not snap. The end falls short of a target in that share. The default is 0.
    pub softness: f32,
    /// How much of the change is kept. The default is 1.
    pub weight: f32,
    /// Whether the end keeps its orientation in model space, as a planted foot does. By default it
    /// turns with the lower bone.
    pub holds_end: bool,
    /// The [rotation](Pose::model_rotation) that the end gets in model space, by the same weight. The default is none.
    pub rotation: Option<Quat>,
}

impl Default for TwoBoneOptions {
    fn default() -> Self {
        Self {
            pole: None,
            softness: 0.0,
            weight: 1.0,
            holds_end: false,
            rotation: None,
        }
    }
}

impl TwoBone {
    /// A limb from its root, middle and end joints. Nodes between them are carried along.
    ///
    /// # Errors
    /// If a joint does not exist, or is not below the one before.
    pub fn new(skeleton: &Skeleton, joints: [impl Into<NodeRef>; 3]) -> Result<Self, Error> {
        let line = space::line(skeleton, joints, 3)?;
        let joints = [line[0], line[1], line[2]];
        let rest = Pose::new(skeleton);
        Ok(Self::bending(
            &rest,
            joints,
            limb::bend_direction(&rest, joints),
        ))
    }

    /// The limb that ends at a hand or foot. In a humanoid, its joints are that limb's. Otherwise they
    /// are the next two above, passing over bones
    /// without length and twist joints: those named `twist`, `roll` or `wrist`, or their parent's
    /// name and `.001`.
    ///
    /// # Errors
    /// If the node does not exist or ends no limb.
    pub fn ending_at(skeleton: &Skeleton, end: impl Into<NodeRef>) -> Result<Self, Error> {
        let end = end.into().resolve(skeleton, "end")?;
        Self::of_limb(skeleton, limb::ending_at(skeleton, end)?)
    }

    /// A humanoid's arm or leg, by the bone that ends it: `leftHand`, `rightHand`, `leftFoot` or `rightFoot`. It follows
    /// the humanoid's bone map, if it has one.
    ///
    /// # Errors
    /// If `end` is none of those, or the limb's lower bone does not hang from its upper one.
    pub fn of_humanoid(humanoid: &Humanoid, end: &str) -> Result<Self, Error> {
        Self::of_limb(humanoid.skeleton(), humanoid.limb(end)?)
    }

    /// Each of a creature's [legs](Creature::legs). One of three bones folds at both of its joints.
    pub fn of_creature(creature: &Creature) -> impl ExactSizeIterator<Item = Self> {
        let (build, rest) = (&creature.build, Pose::new(creature.skeleton()));
        build.legs.iter().map(move |leg| {
            let ((knee, hinge), last) = ((leg.knee, leg.hinge), leg.joints[leg.joints.len() - 2]);
            let joints = [leg.joints[0], leg.joints[knee], leg.paw()];
            let outwards = (build.stance.at(joints[2]) - build.stance.at(joints[0])).cross(hinge);
            let own = Self::bending(&rest, joints, (build.stance.facing * outwards).as_dvec3());
            Self {
                loose_end: loose_end(&rest, last, leg.paw()),
                hock: (leg.joints.len() == 4).then(|| leg.joints[3 - knee]),
                ..own
            }
        })
    }

    /// Its end may hang anywhere, and is then moved along with it.
    fn of_limb(skeleton: &Skeleton, joints: [usize; 3]) -> Result<Self, Error> {
        limb::require_connected(skeleton, joints)?;
        let rest = Pose::new(skeleton);
        Ok(Self::bending(
            &rest,
            joints,
            limb::bend_direction(&rest, joints),
        ))
    }

    /// Sets where the middle joint goes when the limb starts straight, as a model-space direction
    /// in the rest pose. The default is the rest pose's own bend, or if it has none, knees forwards
    /// and elbows backwards.
    ///
    /// # Errors
    /// If the direction is zero or not finite.
    pub fn with_bend(self, direction: Vec3) -> Result<Self, Error> {
        let direction = space::unit_direction("direction", direction)?;
        let bend = Self::bending(&Pose::new(&self.skeleton), self.joints, direction).bend;
        Ok(Self { bend, ..self })
    }

    fn bending(rest: &Pose, joints: [usize; 3], direction: DVec3) -> Self {
        let into_parent = inverse(parent_frame(rest, joints[1])).unwrap_or_default();
        Self {
            skeleton: rest.skeleton().clone(),
            joints,
            bend: (into_parent.matrix3 * direction).normalize_or_zero(),
            loose_end: loose_end(rest, joints[1], joints[2]),
            hock: None,
        }
    }

    pub(super) fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    #[inline]
    pub(super) fn hock(&self) -> Option<usize> {
        self.hock
    }

    /// In model space at rest, the axis about which the middle joint bends further.
    pub(super) fn rest_hinge(&self) -> Vec3 {
        let rest = Pose::new(&self.skeleton);
        let [root, _, end] = self
            .joints
            .map(|joint| space::frame(&rest, joint).translation);
        let outwards = parent_frame(&rest, self.joints[1]).matrix3 * self.bend;
        outwards.cross(end - root).normalize_or(DVec3::X).as_vec3()
    }

    /// Where the middle joint goes when the limb starts straight, in the root joint's space.
    pub(super) fn bend_in_root(&self, rest: &Pose) -> Vec3 {
        let between = relative(
            rest,
            self.skeleton.parent(self.joints[1]),
            Some(self.joints[0]),
        );
        (between.matrix3 * self.bend).as_vec3()
    }

    pub(super) fn has_loose_end(&self) -> bool {
        self.loose_end.is_some()
    }

    /// Where the limb ends in the space of `top`, which is above its middle joint.
    #[inline(always)]
    fn end_in(&self, pose: &Pose, top: Option<usize>) -> DVec3 {
        match self.loose_end {
            Some((last, point)) => relative(pose, Some(last), top).transform_point3(point),
            None => position_in(pose, self.joints[2], top),
        }
    }

    /// The root, middle and end joints.
    pub fn joints(&self) -> [usize; 3] {
        self.joints
    }

    /// Of the two bones together, in model units.
    pub(super) fn length(&self, pose: &Pose) -> f64 {
        self.line(pose).length().into()
    }

    fn line(&self, pose: &Pose) -> Line {
        let [root, mid, _] = self.joints;
        let at = |joint: usize| space::frame(pose, joint).translation.as_vec3();
        let end = self.end_in(pose, None).as_vec3();
        let (points, knee) = match self.hock {
            Some(hock) if self.skeleton.is_above(hock, mid) => {
                ([at(root), at(hock), at(mid), end], 2)
            }
            Some(hock) => ([at(root), at(mid), at(hock), end], 1),
            None => ([at(root), at(mid), end, end], 1),
        };
        Line {
            bones: 2 + usize::from(self.hock.is_some()),
            points,
            knee,
        }
    }

    /// For saved state. It fails unless all the legs hang below the pelvis.
    pub(super) fn fingerprint_of_legs(
        skeleton: &Skeleton,
        pelvis: usize,
        legs: &[Self],
    ) -> Result<u64, Error> {
        let mut fingerprint = skeleton.fingerprint();
        for (index, leg) in legs.iter().enumerate() {
            require!(
                skeleton.fits(&leg.skeleton) && skeleton.is_above(pelvis, leg.joints[0]),
                format!("legs[{index}]"),
                "the leg is not below the pelvis of this skeleton"
            );
            for joint in leg.joints {
                fingerprint.index(joint);
            }
        }
        Ok(fingerprint.index(pelvis).finish())
    }

    /// Puts the end on `target`, or as near as it goes, and returns the distance that is left.
    pub fn solve(&self, pose: &mut Pose, target: Vec3, options: TwoBoneOptions) -> f32 {
        self.skeleton.check_fits(pose.skeleton());
        let mount = self.mount(pose);
        let rotation = options.rotation.map(Quat::normalize);
        if rotation.is_none_or(Quat::is_finite) {
            self.solve_on(mount, pose, target.as_dvec3(), options);
        }
        let (end, weight) = (self.joints[2], unit_weight(options.weight));
        if let Some(rotation) =
            rotation.filter(|own| own.is_finite() && target.is_finite() && weight > 0.0)
        {
            let before = pose.local(end).rotation;
            space::turn_in_model_space(pose, end, rotation * pose.model_rotation(end).conjugate());
            space::weaken(pose, end, before, weight);
        }
        self.end_on(mount, pose).distance(target.as_dvec3()) as f32
    }

    /// From the space of the root's parent to model space.
    pub(super) fn mount(&self, pose: &Pose) -> DAffine3 {
        space::relative_as_drawn(pose, self.above(), None).as_daffine3()
    }

    /// The root's parent.
    #[inline]
    fn above(&self) -> Option<usize> {
        self.skeleton.parent(self.joints[0])
    }

    /// Where the end is in model space, given the [`mount`](Self::mount).
    #[inline(always)]
    fn end_on(&self, mount: DAffine3, pose: &Pose) -> DVec3 {
        mount.transform_point3(self.end_in(pose, self.above()))
    }

    /// Solves, given the [`mount`](Self::mount).
    pub(super) fn solve_on(
        &self,
        mount: DAffine3,
        pose: &mut Pose,
        target: DVec3,
        options: TwoBoneOptions,
    ) {
        let [root, mid, end] = self.joints;
        let weight = unit_weight(options.weight);
        let Some(into_mount) = inverse(mount).filter(|_| weight > 0.0) else {
            return;
        };
        let origin = pose.local(root).translation.as_dvec3();
        let way_to = |point: DVec3| {
            Some(into_mount.transform_point3(point) - origin).filter(|way| way.is_finite())
        };
        let Some(way) = way_to(target) else {
            return;
        };
        let lower_bone = self
            .loose_end
            .map(|own| own.0)
            .or(self.skeleton.parent(end));
        let above = self.above();
        let held = (options.holds_end || self.has_loose_end())
            .then(|| orientation(pose, lower_bone, above));
        let before = [Some(root), Some(mid), self.hock]
            .map(|joint| joint.map(|own| (own, pose.local(own).rotation)));
        if let Some(hock) = self.hock {
            let line = self.line(pose);
            space::turn_in_model_space(
                pose,
                hock,
                line.hock_turn(line.points[0].distance(target.as_vec3())),
            );
        }

        let mid_parent = self.skeleton.parent(mid);
        let pivot = pose.local(mid).translation.as_dvec3();
        let limb = Limb {
            outward: relative(pose, mid_parent, above),
            has_nodes_between: mid_parent != Some(root),
            root: origin,
            inner_mid: pivot,
            inner_lower: self.end_in(pose, mid_parent) - pivot,
            inner_bend: self.bend,
        };
        let pole = options.pole.and_then(|pole| way_to(pole.as_dvec3()));
        let turns = limb.reach(way, pole, options.softness);
        if let Some(turn) = turns.inner_mid {
            space::turn(pose, mid, turn);
        }
        space::turn(pose, root, turns.root);

        for (joint, before) in before.into_iter().flatten() {
            space::weaken(pose, joint, before, weight);
        }
        let Some(held) = held else { return };
        let lower = orientation(pose, lower_bone, above);
        if self.has_loose_end() {
            let way = self.end_on(mount, pose) - space::frame(pose, end).translation;
            space::slide(pose, end, parent_frame(pose, end), way);
            if !options.holds_end {
                let mount = orientation(pose, above, None);
                space::turn_in_model_space(pose, end, mount * lower * (mount * held).conjugate());
            }
        } else {
            space::set_rotation(
                pose,
                end,
                (lower.conjugate() * (held * pose.local(end).rotation)).normalize(),
            );
        }
    }
}

fn loose_end(rest: &Pose, last: usize, end: usize) -> Option<(usize, DVec3)> {
    (!rest.skeleton().is_above(last, end)).then(|| {
        let into_last = inverse(space::frame(rest, last)).unwrap_or_default();
        (
            last,
            into_last.transform_point3(space::frame(rest, end).translation),
        )
    })
}
