//! The numbers that a frame is matched by. Each is scaled so that a difference of 1 is about as plain to the eye as any other.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::Vec3;

use super::segment::{Segment, sided};

/// The seconds ahead at which the path is matched.
pub(super) const HORIZONS: [f32; 3] = [0.25, 0.5, 0.9];
pub(crate) const MOST_BONES: usize = 6;
pub(super) const MOST_FEATURES: usize = 64;
/// The groups that have a weight, each with its features. The style's two come next, and then six for each further bone.
pub(crate) const GROUPS: [(&str, Range<usize>); 4] = [
    ("feet", 0..12),
    ("hips", 12..15),
    ("path", 15..21),
    ("facing", 21..24),
];
const STYLE: usize = 24;

/// The differences that count as 1, in leg lengths, seconds and radians.
const FOOT_PLACE: f32 = 0.13;
const FOOT_VELOCITY: f32 = 1.3;
const HIP_HEIGHT: f32 = 0.06;
const HIP_VELOCITY: f32 = 0.33;
const PATH_VELOCITY: f32 = 0.33;
const TURN: f32 = 0.35;
const RUNNING: f32 = 0.4;
const BONE_PLACE: f32 = 0.15;
const BONE_VELOCITY: f32 = 1.0;
/// The seconds over which a velocity is measured.
const INSTANT: f32 = 1.0 / 15.0;

pub(super) type Features = ArrayVec<f32, MOST_FEATURES>;

/// What is matched, and how much each part counts.
#[derive(Clone, Debug)]
pub(crate) struct Weights {
    /// For each of the [`GROUPS`].
    pub groups: [f32; 4],
    pub bones: Vec<Bone>,
}

#[derive(Clone, Debug)]
pub(crate) struct Bone {
    pub name: String,
    pub weight: f32,
    /// Among the bones: its mirror image, which may be itself.
    pub opposite: usize,
}

/// Where a body is going, from its root.
pub(super) struct Trajectory {
    pub velocity: Vec3,
    /// How far it has gone and turned at each of the [`HORIZONS`].
    pub ahead: [(Vec3, f32); 3],
}

impl Weights {
    pub(super) fn feature_count(&self) -> usize {
        STYLE + 2 + 6 * self.bones.len()
    }

    /// Each part's name, and its features.
    pub(super) fn parts(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        let bones = (STYLE + 2..).step_by(6).zip(&self.bones);
        (GROUPS.into_iter())
            .chain([("style", STYLE..STYLE + 2)])
            .chain(bones.map(|(first, bone)| (bone.name.as_str(), first..first + 6)))
    }

    /// Of any moment of a segment.
    pub(super) fn features(
        &self,
        segment: &Segment,
        time: f32,
        is_mirrored: bool,
        leg: f32,
    ) -> Features {
        let flipped = |vector: Vec3| sided((vector, 0.0), is_mirrored).0 / leg;
        let [feet, hips, ..] = self.groups.map(f32::sqrt);
        let (way, turn) = segment.travel(time, INSTANT);
        let mut features = Features::new();
        let add_point = |features: &mut Features, [now, next]: [Vec3; 2], scales: [f32; 2]| {
            let over_ground = way + next + Vec3::Y.cross(next) * turn - now;
            features.extend((flipped(now) * scales[0]).to_array());
            features.extend((relative(flipped(over_ground) / INSTANT) * scales[1]).to_array());
        };
        for foot in [0, 1].map(|foot| foot ^ usize::from(is_mirrored)) {
            let ankle = [time, time + INSTANT].map(|time| segment.foot(foot, time).0);
            add_point(
                &mut features,
                ankle,
                [feet / FOOT_PLACE, feet / FOOT_VELOCITY],
            );
        }
        let (index, share) = segment.place_of(time);
        let frame = &segment.frames[index + usize::from(share > 0.5)];
        features.push(frame.hips.y * hips / (HIP_HEIGHT * leg));
        features.extend([0.0; STYLE - GROUPS[1].1.start - 1]);
        features.extend([frame.oddness, frame.running / RUNNING]);
        for (own, bone) in self.bones.iter().enumerate() {
            let own = if is_mirrored { bone.opposite } else { own };
            let place = [time, time + INSTANT].map(|time| {
                let (index, share) = segment.place_of(time);
                let [from, to] =
                    [index, index + 1].map(|frame| segment.bones[frame * self.bones.len() + own]);
                from.lerp(to, share.min(1.0))
            });
            let scale = bone.weight.sqrt();
            add_point(
                &mut features,
                place,
                [scale / BONE_PLACE, scale / BONE_VELOCITY],
            );
        }
        let trajectory = Trajectory {
            velocity: sided((way, 0.0), is_mirrored).0 / INSTANT,
            ahead: HORIZONS.map(|seconds| sided(segment.travel(time, seconds), is_mirrored)),
        };
        self.set_trajectory(&mut features, &trajectory, leg);
        features
    }

    /// Those of a body that has the pose of `present`, and is to go on plainly along a trajectory. `feet` are the level places
    /// of those that stand, which may not be where that pose has them.
    pub(super) fn query(
        &self,
        present: &Features,
        trajectory: &Trajectory,
        feet: [Option<Vec3>; 2],
        running: f32,
        leg: f32,
    ) -> Features {
        let mut query = present.clone();
        self.set_trajectory(&mut query, trajectory, leg);
        for (own, place) in query.chunks_mut(6).zip(feet) {
            if let Some(place) = place.map(|own| own * (self.groups[0].sqrt() / (FOOT_PLACE * leg)))
            {
                (own[0], own[2]) = (own[0].midpoint(place.x), own[2].midpoint(place.z));
            }
        }
        (query[STYLE], query[STYLE + 1]) = (0.0, running / RUNNING);
        query
    }

    fn set_trajectory(&self, features: &mut Features, trajectory: &Trajectory, leg: f32) {
        let [_, hips, path, facing] = self.groups.map(f32::sqrt);
        let mut set = |first: usize, velocity: Vec3, scale: f32| {
            let own = relative(velocity / leg) * scale;
            (features[first], features[first + 1]) = (own.x, own.z);
        };
        set(
            GROUPS[1].1.start + 1,
            trajectory.velocity,
            hips / HIP_VELOCITY,
        );
        for (index, (seconds, (way, _))) in HORIZONS.into_iter().zip(trajectory.ahead).enumerate() {
            set(
                GROUPS[2].1.start + 2 * index,
                way / seconds,
                path / PATH_VELOCITY,
            );
        }
        for (index, (_, turn)) in trajectory.ahead.into_iter().enumerate() {
            features[GROUPS[3].1.start + index] = turn * facing / TURN;
        }
    }
}

/// A velocity in leg lengths a second, on a scale where a difference counts for less at a run than at a walk.
#[inline]
fn relative(velocity: Vec3) -> Vec3 {
    velocity * (2.0 / (1.0 + velocity.length())).sqrt()
}

/// The sum of the squared differences.
pub(super) fn cost(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum()
}
