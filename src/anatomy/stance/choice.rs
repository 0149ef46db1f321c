//! Choosing a stance, and standing it where the character's clips stand.

use glam::{Affine3A, Quat, Vec3};

use super::derivation::derive;
use super::upright::{ASKEW, Slouch, facing, left};
use crate::anatomy::bones::{LEGS, SIDES};
use crate::anatomy::figure::Figure;
use crate::anatomy::geometry::{degrees_between, position_of, swing};
use crate::anatomy::poses;
use crate::math::Transform;
use crate::model::Model;
use crate::pose::Pose;

const FRAMES: usize = 200;
/// In leg lengths: how high the lowest joint of a foot may be when it stands at y = 0.
const ON_THE_FLOOR: std::ops::Range<f32> = -0.05..0.35;
/// In leg lengths: how thick a sole is where nothing tells.
const SOLE: f32 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StanceSource {
    Given,
    BindPose,
    /// The rest pose, or a T pose among the clips.
    Found,
    /// The rest pose without its rotations. Its hips are wherever the leftover pose had them.
    Unturned,
    Motion,
}

#[derive(Clone, Debug)]
pub(crate) struct Stance {
    pub source: StanceSource,
    /// Turns *upright space*, where the character faces +z with its left on +x, into model space.
    pub facing: Quat,
    /// Each node in upright space.
    pub pose: Vec<Affine3A>,
}

impl Stance {
    pub fn given(model: &Model, figure: &Figure, pose: &Pose) -> Self {
        let mut stance = Self::new(
            StanceSource::Given,
            figure,
            poses::in_model_space(pose),
            ASKEW,
        );
        stance.ground(model, figure);
        stance
    }

    /// `takes` has the clips that a stance is worked out from, if the file has none.
    pub fn choose(
        model: &Model,
        takes: &Model,
        figure: &Figure,
        bind_pose: Option<Vec<Affine3A>>,
    ) -> Self {
        let rest = poses::rest(model.skeleton());
        let mut stance = match bind_pose {
            Some(bind) if bind == rest => Self::new(StanceSource::BindPose, figure, rest, ASKEW),
            Some(bind) => Self::of_bind_space(model, figure, bind, &rest),
            None => Self::without_skin(model, takes, figure, rest),
        };
        stance.ground(model, figure);
        stance
    }

    pub fn at(&self, node: usize) -> Vec3 {
        position_of(self.pose[node])
    }

    /// Where the floor is if no skin shows it.
    pub fn likely_floor(&self, figure: &Figure) -> f32 {
        let lowest = lowest_joint(figure, &self.pose);
        let leg = figure.leg_length(&self.pose);
        if ON_THE_FLOOR.contains(&(lowest / leg)) {
            lowest.min(0.0)
        } else {
            lowest - SOLE * leg
        }
    }

    fn new(source: StanceSource, figure: &Figure, mut pose: Vec<Affine3A>, askew: f32) -> Self {
        let facing = facing(left(figure, &pose), askew);
        let turn = Affine3A::from_quat(facing.conjugate());
        pose.iter_mut().for_each(|node| *node = turn * *node);
        Self {
            source,
            facing,
            pose,
        }
    }

    /// A bind pose that stands on its own origin stands on the armature's. Any other is stood
    /// where the rest pose stands.
    fn of_bind_space(
        model: &Model,
        figure: &Figure,
        bind: Vec<Affine3A>,
        rest: &[Affine3A],
    ) -> Self {
        let base = |pose: &[Affine3A]| {
            figure
                .between(pose, LEGS)
                .with_y(lowest_joint(figure, pose))
        };
        let leg = figure.leg_length(&bind);
        let is_bound = |&node: &usize| {
            model
                .skins()
                .iter()
                .any(|skin| skin.joints().contains(&node))
        };
        let armature = model
            .skeleton()
            .ancestors(figure.hips())
            .find(|node| !is_bound(node));
        let origin = armature.map_or(Vec3::ZERO, |node| position_of(rest[node]));
        let stands_on_origin = base(&bind).with_y(0.0).length() < 0.2 * leg
            && ON_THE_FLOOR.contains(&(base(&bind).y / leg))
            && (base(rest).y - origin.y).abs() < 0.6 * leg;
        let shift = if stands_on_origin {
            origin
        } else {
            base(rest) - base(&bind)
        };
        let mut stance = Self::new(StanceSource::BindPose, figure, bind, ASKEW);
        stance.shift(model, figure, stance.facing.conjugate() * shift);
        stance
    }

    /// A file of clips may rest in a leftover pose, far from the origin, or with no rotations.
    fn without_skin(model: &Model, takes: &Model, figure: &Figure, rest: Vec<Affine3A>) -> Self {
        let first_frames = |most: usize| poses::frames(model, model.clips().len().clamp(1, most));
        let starts = Vec::from_iter(first_frames(8));
        let mean = |of: &dyn Fn(&[Affine3A]) -> Vec3| {
            (!starts.is_empty())
                .then(|| starts.iter().map(|pose| of(pose)).sum::<Vec3>() / starts.len() as f32)
        };
        let standing = [
            (StanceSource::Found, rest.clone()),
            (StanceSource::Unturned, unturned(model, figure)),
        ]
        .into_iter()
        .find(|(_, pose)| Slouch::of(figure, pose).is_stance())
        .or_else(|| {
            let reference =
                first_frames(FRAMES).find(|pose| Slouch::of(figure, pose).is_reference());
            Some((StanceSource::Found, reference?))
        });
        let mut stance = match standing {
            Some((source, pose)) => Self::new(source, figure, pose, ASKEW),
            None => {
                let left = mean(&|pose| left(figure, pose)).unwrap_or(left(figure, &rest));
                let facing = facing(left.normalize_or(Vec3::X), 90.0);
                let mut pose = derive(takes, figure);
                for node in model.skeleton().ancestors(figure.hips()) {
                    let start = starts.first().unwrap_or(&rest)[node];
                    pose[node] = Affine3A::from_quat(facing.conjugate()) * start;
                }
                Self {
                    source: StanceSource::Motion,
                    facing,
                    pose,
                }
            }
        };
        stance.close_legs(model, figure);
        if let Some(start) = mean(&|pose| figure.between(pose, LEGS).with_y(0.0)) {
            let start = stance.facing.conjugate() * start;
            let hips = stance.at(figure.hips()).with_y(0.0);
            let is_leftover = stance.source == StanceSource::Unturned
                || hips.length() > 0.25 * figure.leg_length(&stance.pose);
            if is_leftover && start.length() < start.distance(hips) {
                stance.shift(model, figure, -hips);
            }
        }
        stance
    }

    /// Motion capture rests with its legs apart, and its feet rolled with them.
    fn close_legs(&mut self, model: &Model, figure: &Figure) {
        for leg in LEGS {
            let [hip, _, ankle] = figure.points(&self.pose, leg);
            let sideways = (ankle - hip).with_z(0.0);
            if degrees_between(sideways, Vec3::NEG_Y) > 14.0 {
                let turn = swing(sideways, Vec3::NEG_Y);
                let turn = Affine3A::from_rotation_translation(turn, hip - turn * hip);
                for node in model.skeleton().subtree(figure.required(leg[0])) {
                    self.pose[node] = turn * self.pose[node];
                }
            }
        }
    }

    /// A stance that no file shows, or whose feet are not near y = 0, is moved to the floor that the clips stand on.
    fn ground(&mut self, model: &Model, figure: &Figure) {
        let lowest = lowest_joint(figure, &self.pose);
        let leg = figure.leg_length(&self.pose);
        let is_derived = matches!(self.source, StanceSource::Unturned | StanceSource::Motion);
        if ON_THE_FLOOR.contains(&(lowest / leg)) && !is_derived {
            return;
        }
        let rise = match standing_ankle(model, figure, leg) {
            Some(height) => height - lowest_ankle(figure, &self.pose),
            None if is_derived => SOLE * leg - lowest,
            None => 0.0,
        };
        if is_derived || rise.abs() > 0.25 * leg {
            self.shift(model, figure, Vec3::Y * rise);
        }
    }

    /// Moves the body, and leaves the roots above it.
    fn shift(&mut self, model: &Model, figure: &Figure, by: Vec3) {
        for (node, transform) in self.pose.iter_mut().enumerate() {
            if !model.skeleton().is_above(node, figure.hips()) {
                transform.translation += glam::Vec3A::from(by);
            }
        }
    }
}

/// The rest pose without the joints' rotations, in which rigs with the world's axes stand.
fn unturned(model: &Model, figure: &Figure) -> Vec<Affine3A> {
    let mut pose = Pose::new(model.skeleton());
    for node in model.skeleton().subtree(figure.hips()) {
        let rotation = Quat::IDENTITY;
        pose.set_local(
            node,
            Transform {
                rotation,
                ..pose.local(node)
            },
        );
    }
    poses::in_model_space(&pose)
}

fn lowest_joint(figure: &Figure, pose: &[Affine3A]) -> f32 {
    let joints = SIDES.into_iter().flat_map(|side| figure.foot(side));
    joints
        .map(|node| pose[node].translation.y)
        .fold(f32::INFINITY, f32::min)
}

fn lowest_ankle(figure: &Figure, pose: &[Affine3A]) -> f32 {
    let [left, right] = LEGS.map(|leg| figure.points(pose, leg)[2].y);
    left.min(right)
}

/// How high an ankle is when the clips stand on it. Most frames have a foot down, and few have
/// one through the floor.
fn standing_ankle(model: &Model, figure: &Figure, leg: f32) -> Option<f32> {
    let stands = |pose: &Vec<Affine3A>| {
        figure.between(pose, LEGS).y - lowest_ankle(figure, pose) > 0.6 * leg
    };
    let standing = poses::frames(model, FRAMES).filter(stands);
    let mut heights: Vec<f32> = standing.map(|pose| lowest_ankle(figure, &pose)).collect();
    heights.sort_by(f32::total_cmp);
    heights.get(heights.len() / 4).copied()
}
