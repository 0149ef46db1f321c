//! Finding the legs: the sided lines of joints that reach the floor.

use glam::Vec3;

use super::tree::Tree;
use crate::anatomy::geometry::{degrees_between, greatest};
use crate::pose::Pose;

/// In heights of the body: how far a joint of the trunk may be from the middle, and a paw from the floor.
const CENTRAL: f32 = 0.035;
const STANDING: f32 = 0.12;
/// A paw starts below this share of its leg's height.
const PAW: f32 = 0.25;
/// In degrees. A joint that is straighter, and that no clip bends by more, lies within a bone.
const RIGID: f32 = 4.0;
/// In degrees. A knee that is bent further says which way it works.
const BENT: f32 = 10.0;
/// How many clips are asked about one that is not, and at how many moments each.
const ASKED: [u8; 2] = [8, 6];

#[derive(Clone, Debug, Default)]
pub(crate) struct Leg {
    /// A shoulder blade, or a side of the pelvis.
    pub girdle: Option<usize>,
    /// Those of two or three bones, and then the paw.
    pub joints: Vec<usize>,
    /// The left is 0.
    pub side: usize,
    /// Among its joints, the one that is bent most in the stance, and the axis there that bends it further.
    pub knee: usize,
    pub hinge: Vec3,
}

impl Leg {
    pub fn paw(&self) -> usize {
        self.joints[self.joints.len() - 1]
    }
}

/// The plane that mirrors a body.
#[derive(Clone, Copy)]
pub(super) struct Midplane {
    pub normal: Vec3,
    offset: f32,
    margin: f32,
}

impl Midplane {
    /// It lies across x or z.
    pub fn of(tree: &Tree<'_>) -> Self {
        let points = Vec::from_iter(tree.joints.iter().map(|&node| tree.at(node)));
        let planes = [Vec3::X, Vec3::Z].map(|normal| {
            let mut offsets = Vec::from_iter(points.iter().map(|point| point.dot(normal)));
            Self {
                offset: *offsets
                    .select_nth_unstable_by(points.len() / 2, f32::total_cmp)
                    .1,
                margin: CENTRAL * tree.height(),
                normal,
            }
        });
        let mismatch = |plane: Self| {
            let gap = |&point: &Vec3| {
                let image = point - plane.normal * (2.0 * plane.aside(point));
                points
                    .iter()
                    .map(|other| other.distance(image))
                    .fold(f32::MAX, f32::min)
            };
            points
                .iter()
                .step_by(1 + points.len() / 128)
                .map(gap)
                .sum::<f32>()
        };
        greatest(planes, |plane| -mismatch(plane)).unwrap_or(planes[0])
    }

    pub fn aside(self, point: Vec3) -> f32 {
        point.dot(self.normal) - self.offset
    }

    pub fn holds(self, point: Vec3) -> bool {
        self.aside(point).abs() < self.margin
    }
}

/// Their sides are left to be told.
pub(super) fn find(tree: &Tree<'_>, plane: Midplane) -> Vec<Leg> {
    let is_sided = |node: usize| !plane.holds(tree.at(node));
    let mut stands = vec![false; tree.pose.len()];
    for &node in tree.joints.iter().rev() {
        stands[node] = (is_sided(node)
            && tree.lowest[node] - tree.floor < STANDING * tree.height())
            || tree.carried[node].iter().any(|&below| stands[below]);
    }
    let (mut legs, mut pending) = (Vec::new(), vec![tree.top]);
    while let Some(first) = pending.pop() {
        let below = |node: usize| {
            Vec::from_iter(
                tree.carried[node]
                    .iter()
                    .copied()
                    .filter(|&own| stands[own]),
            )
        };
        let mut line = vec![first];
        while let [only] = below(line[line.len() - 1])[..] {
            line.push(only);
        }
        let fork = line[line.len() - 1];
        // Toes fork too, but near the floor.
        if !is_sided(fork)
            || (tree.at(fork).y - tree.floor > 0.5 * tree.height() && !below(fork).is_empty())
        {
            pending.extend(below(fork));
        } else {
            let sided = line.iter().position(|&node| is_sided(node)).unwrap_or(0);
            legs.extend(leg_of(tree, plane, line.split_off(sided)));
        }
    }
    legs
}

/// From all the joints between the trunk and the floor.
fn leg_of(tree: &Tree<'_>, plane: Midplane, mut line: Vec<usize>) -> Option<Leg> {
    line.dedup_by(|lower, upper| tree.at(*lower).distance(tree.at(*upper)) < 0.01 * tree.height());
    let height = |node: usize| tree.at(node).y - tree.floor;
    let highest = line.iter().map(|&node| height(node)).fold(0.0, f32::max);
    let last_high = line
        .iter()
        .rposition(|&node| height(node) > PAW * highest)?;
    line.truncate((last_high + 2).max(3));
    let length = |line: &[usize]| {
        line.array_windows()
            .map(|&[a, b]| tree.at(a).distance(tree.at(b)))
            .sum::<f32>()
    };
    let mut girdle = None;
    while let [first, second, _, _, ..] = line[..]
        && plane.aside(tree.at(first)).abs() < 0.65 * plane.aside(tree.at(second)).abs()
        && length(&line[..2]) < 0.8 * length(&line[1..])
    {
        girdle = Some(line.remove(0));
    }
    // Twist joints go, and then the straightest, until three bones are left.
    while line.len() > 3 {
        let bend = |index: usize| {
            let [above, own, below] =
                [index - 1, index, index + 1].map(|index| tree.at(line[index]));
            let is_twist = tree.survey.is_named_as_twist(line[index]);
            degrees_between(own - above, below - own).max(if is_twist {
                0.0
            } else {
                tree.survey.motion[line[index]]
            })
        };
        let straightest = greatest(1..line.len() - 1, |index| -bend(index))?;
        if line.len() == 4 && bend(straightest) > RIGID {
            break;
        }
        line.remove(straightest);
    }
    let skeleton = tree.survey.skeleton;
    let is_whole = line.len() >= 3
        && line[..line.len() - 1]
            .array_windows()
            .all(|&[a, b]| skeleton.is_above(a, b));
    is_whole.then_some(Leg {
        girdle,
        joints: line,
        ..Leg::default()
    })
}

/// The index of the joint that is bent most, and the axis that bends it further. One that is about straight bends about the
/// creature's `left`, the way that its clips or else its stance have it.
pub(super) fn knee_of(tree: &Tree<'_>, joints: &[usize], left: Vec3) -> (usize, Vec3) {
    let bones = |index: usize, at: &dyn Fn(usize) -> Vec3| {
        [index - 1, index].map(|bone| (at(joints[bone + 1]) - at(joints[bone])).normalize_or_zero())
    };
    let bend = |index: usize| {
        let [upper, lower] = bones(index, &|node| tree.at(node));
        (degrees_between(upper, lower), upper.cross(lower))
    };
    let knee = greatest(1..joints.len() - 1, |index| bend(index).0).unwrap_or(1);
    let (degrees, axis) = bend(knee);
    if degrees > BENT {
        return (knee, axis.normalize_or(left));
    }
    let clips = tree
        .survey
        .model
        .clips()
        .iter()
        .filter(|clip| !clip.is_additive())
        .take(ASKED[0].into());
    let poses = clips.flat_map(|clip| {
        (0..ASKED[1])
            .map(|step| clip.pose_at(clip.duration() * f32::from(step) / f32::from(ASKED[1])))
    });
    let vote = |pose: Pose| {
        let [upper, lower] = bones(knee, &|node| pose.model_position(node));
        let across = (pose.model_transform(joints[knee - 1])
            * tree.pose[joints[knee - 1]].inverse())
        .transform_vector3(left);
        upper.cross(lower).dot(across.normalize_or_zero())
    };
    (
        knee,
        if poses.map(vote).sum::<f32>() + axis.dot(left) < -0.02 {
            -left
        } else {
            left
        },
    )
}
