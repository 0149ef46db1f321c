//! Feet that slide while they are planted, for any number of legs.

use std::collections::HashSet;

use glam::Vec3;

use super::body::Body;
use super::curves::Curves;
use super::finding::{FOOT_SLIDE, Finding};
use crate::pose::{ModelPose, Pose};

// In shares of the model's height.
/// How high a joint may rest and be part of a foot.
const FOOT_HEIGHT: f32 = 0.1;
/// How far above its lowest a planted foot may be.
const PLANTED: f32 = 0.008;
/// The least slide in one contact that is reported.
const VISIBLE_SLIDE: f32 = 0.06;

const MOST_FRAMES: usize = 2_000;
/// Roughly the most nodes that are posed for all clips, which bounds the time taken.
const MOST_WORK: usize = 50_000_000;

pub(super) struct Feet {
    /// The joints of each foot, from its top.
    feet: Vec<Vec<usize>>,
    floor: f32,
    height: f32,
    /// The most frames to sample in a clip.
    frames: usize,
}

/// How far a foot strays in one contact.
pub(super) struct Slide {
    pub foot: usize,
    pub distance: f32,
    time: f32,
    on_treadmill: bool,
}

/// One foot between two frames.
struct Step {
    /// How far each of its joints that are on the ground moves along it.
    moves: Vec<Vec3>,
}

impl Feet {
    /// A foot is a low joint whose parent is high, with what hangs from it. A humanoid's are known.
    pub fn new(body: &Body<'_>) -> Self {
        let skeleton = body.skeleton;
        let nodes = || (0..skeleton.node_count()).filter(|&node| body.shows[node]);
        let floor = body.bounds.min.y;
        let top = body.bounds.max.y;
        let is_low = |node: usize| body.at(node).y - floor < FOOT_HEIGHT * (top - floor);
        let mut tops = Vec::from_iter(
            ["leftFoot", "rightFoot"]
                .into_iter()
                .filter_map(|bone| body.bone(bone)),
        );
        let known = tops.clone();
        let is_known = |node: usize| {
            known
                .iter()
                .any(|&foot| skeleton.is_within(node, foot) || skeleton.is_within(foot, node))
        };
        let holders = HashSet::<usize>::from_iter(body.model.parts().iter().map(|part| part.node));
        let is_prop = |node: usize| !body.model.skins().is_empty() && holders.contains(&node);
        let is_ankle = |&node: &usize| {
            !is_prop(node)
                && is_low(node)
                && skeleton.parent(node).is_some_and(|parent| !is_low(parent))
                && !is_known(node)
        };
        // Without a skin, a further leg cannot be told from a helper on the floor.
        if known.is_empty() || !body.positions.is_empty() {
            tops.extend(nodes().filter(is_ankle).take(32));
        }
        let work = (skeleton.node_count() * body.model.clips().len()).max(1);
        Self {
            feet: tops
                .into_iter()
                .map(|top| {
                    skeleton
                        .subtree(top)
                        .filter(|&node| {
                            node == top || (body.shows[node] && !holders.contains(&node))
                        })
                        .take(8)
                        .collect()
                })
                .collect(),
            floor,
            height: top - floor,
            frames: (MOST_WORK / work).min(MOST_FRAMES),
        }
    }

    /// The farthest slide, if it shows.
    pub fn slide(&self, curves: &Curves<'_>) -> Option<Finding> {
        let slides = self.slides(curves).into_iter();
        let worst = slides.max_by(|a, b| a.distance.total_cmp(&b.distance))?;
        let against = if worst.on_treadmill {
            " against the walk's steady pace"
        } else {
            ""
        };
        let what = format!(
            "the planted foot {} starts to slide by {:.3} units{against}",
            curves.body.name(worst.foot),
            worst.distance
        );
        (worst.distance > VISIBLE_SLIDE * self.height).then(|| {
            curves
                .finding(&FOOT_SLIDE, worst.distance, worst.time, what)
                .at_node(worst.foot)
        })
    }

    /// One for each time that a foot is planted, foot by foot.
    pub fn slides(&self, curves: &Curves<'_>) -> Vec<Slide> {
        let seconds = curves.clip.duration() - curves.start;
        let frames = ((seconds / curves.step).round() as usize).min(self.frames);
        if self.feet.len() < 2 || frames < 8 || curves.all.is_empty() {
            return Vec::new();
        }
        let time = |frame: usize| curves.start + seconds * frame as f32 / frames as f32;
        let paths = self.paths(curves, (0..=frames).map(time));
        let steps = Vec::from_iter(
            self.feet
                .iter()
                .zip(&paths)
                .map(|(foot, path)| self.steps(curves.body, foot, path)),
        );
        let first = &paths[0];
        let travels = first[0][0].distance(first[frames][0]) > VISIBLE_SLIDE * self.height;
        let ground = if travels {
            Vec3::ZERO
        } else {
            treadmill(&steps)
        };
        let slip = |step: &Step| {
            let slips = step.moves.iter().map(|&moved| moved - ground);
            slips.min_by(|a, b| a.length().total_cmp(&b.length()))
        };
        let mut slides = Vec::new();
        for (foot, steps) in self.feet.iter().zip(&steps) {
            let slips = Vec::from_iter(steps.iter().map(slip).enumerate());
            let contacts = slips.chunk_by(|a, b| a.1.is_some() == b.1.is_some());
            // The first and the last step of a contact are the foot landing and leaving.
            for contact in contacts.filter(|contact| contact.len() > 3 && contact[0].1.is_some()) {
                let inner = contact[1..contact.len() - 1]
                    .iter()
                    .filter_map(|step| step.1);
                let (_, slide) = inner.fold((Vec3::ZERO, 0.0_f32), |(sum, most), slip| {
                    (sum + slip, most.max((sum + slip).length()))
                });
                slides.push(Slide {
                    foot: foot[0],
                    distance: slide,
                    time: time(contact[1].0),
                    on_treadmill: ground.length() >= 1e-4 * self.height,
                });
            }
        }
        slides
    }

    /// The point of the sole that is under a joint at rest. A foot that rolls swings its joints
    /// forwards, but hardly moves these.
    fn sole(&self, body: &Body<'_>, joint: usize) -> Vec3 {
        let at = body.at(joint);
        at.with_y(self.floor.max(at.y - FOOT_HEIGHT * self.height))
    }

    /// For each foot and each time, where the sole under each of its joints is.
    fn paths(&self, curves: &Curves<'_>, times: impl Iterator<Item = f32>) -> Vec<Vec<Vec<Vec3>>> {
        let (mut pose, mut placed): (Pose, ModelPose) =
            (Pose::new(curves.body.skeleton), curves.body.rest.clone());
        let local_sole = |&node: &usize| {
            let sole = curves
                .body
                .rest
                .transform(node)
                .inverse()
                .transform_point3(self.sole(curves.body, node));
            (node, if sole.is_finite() { sole } else { Vec3::ZERO })
        };
        let soles = Vec::from_iter(
            self.feet
                .iter()
                .map(|foot| Vec::from_iter(foot.iter().map(local_sole))),
        );
        let mut paths = vec![Vec::new(); self.feet.len()];
        for time in times {
            curves.clip.sample(time, &mut pose);
            placed.update(&pose);
            for (path, foot) in paths.iter_mut().zip(&soles) {
                path.push(
                    foot.iter()
                        .map(|&(node, sole)| placed.transform(node).transform_point3(sole))
                        .collect(),
                );
            }
        }
        paths
    }

    /// A point is on the ground when it is about as low as at rest, and the foot is at its lowest.
    fn steps(&self, body: &Body<'_>, foot: &[usize], path: &[Vec<Vec3>]) -> Vec<Step> {
        let lift = |frame: &[Vec3], joint: usize| frame[joint].y - self.sole(body, foot[joint]).y;
        let lifts = path
            .iter()
            .flat_map(|frame| (0..foot.len()).map(|joint| lift(frame, joint)));
        let lowest = lifts.fold(f32::INFINITY, f32::min);
        let touches = lowest.abs() < 0.5 * FOOT_HEIGHT * self.height;
        let step = |pair: &[Vec<Vec3>]| {
            let is_down = |&joint: &usize| {
                touches
                    && pair
                        .iter()
                        .all(|frame| lift(frame, joint) - lowest < PLANTED * self.height)
            };
            Step {
                moves: (0..foot.len())
                    .filter(is_down)
                    .map(|joint| (pair[1][joint] - pair[0][joint]).with_y(0.0))
                    .collect(),
            }
        };
        path.windows(2).map(step).collect()
    }
}

/// How far the ground goes in a frame under a clip that walks in place.
fn treadmill(steps: &[Vec<Step>]) -> Vec3 {
    let median = |axis: usize| {
        let mut moves = Vec::from_iter(
            steps
                .iter()
                .flatten()
                .flat_map(|step| &step.moves)
                .map(|moved| moved[axis]),
        );
        moves.sort_by(f32::total_cmp);
        moves.get(moves.len() / 2).copied().unwrap_or(0.0)
    };
    Vec3::from([0, 1, 2].map(median))
}
