//! How a character that goes on two legs stands in its file.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use glam::{Quat, Vec3};

use super::body::Body;
use super::finding::{FACING, Finding, MIRRORED, NOT_UPRIGHT, OFF_FLOOR, SIDES_SWAPPED, SIZE};
use crate::anatomy::{Humanoid, side_of};
use crate::math::Transform;
use crate::model::Model;
use crate::pose::{ModelPose, Pose};
use crate::skeleton::{Node, Skeleton};
use crate::skin::Skin;

/// In metres.
const LIKELY_HEIGHTS: Range<f32> = 0.25..10.0;
const MOST_DEGREES: f32 = 45.0;
/// As a share of the height.
const VISIBLE_LIFT: f32 = 0.02;
const MOST_CLIPS: usize = 32;
const MOST_NODES_TURNED: usize = 2_000;

/// The left and the right of each.
struct Frame {
    arms: [usize; 2],
    legs: [usize; 2],
    feet: [usize; 2],
}

fn at(pose: &ModelPose, pair: [usize; 2]) -> [Vec3; 2] {
    pair.map(|node| pose.transform(node).translation.into())
}

fn between(pose: &ModelPose, pair: [usize; 2]) -> Vec3 {
    let [left, right] = at(pose, pair);
    left.midpoint(right)
}

impl Frame {
    fn of_biped(humanoid: &Humanoid, rest: &ModelPose) -> Option<Self> {
        let pair = |bone: &str| {
            Some([
                humanoid.node(&format!("left{bone}"))?,
                humanoid.node(&format!("right{bone}"))?,
            ])
        };
        let frame = Self {
            arms: pair("UpperArm")?,
            legs: pair("UpperLeg")?,
            feet: pair("Foot")?,
        };
        frame.is_biped(rest).then_some(frame)
    }

    fn up(&self, pose: &ModelPose) -> Vec3 {
        (between(pose, self.arms) - between(pose, self.feet)).normalize_or(Vec3::Y)
    }

    fn forward(&self, pose: &ModelPose) -> Vec3 {
        let [left, right] = at(pose, self.legs);
        (left - right).cross(Vec3::Y).normalize_or(Vec3::Z)
    }

    /// An animal's trunk is square to its legs.
    fn is_biped(&self, pose: &ModelPose) -> bool {
        let [arms, legs, feet] = [self.arms, self.legs, self.feet].map(|pair| between(pose, pair));
        (arms - legs)
            .normalize_or_zero()
            .dot((legs - feet).normalize_or_zero())
            > 0.7
    }
}

/// A file without meshes is a library of clips, whose rest pose may be anything.
pub(super) fn check(body: &Body<'_>) -> Vec<Finding> {
    if body.positions.is_empty() {
        return Vec::new();
    }
    let Some(humanoid) = body.humanoid else {
        return Vec::from_iter(lying_down(body));
    };
    let Some((frame, hips)) = Frame::of_biped(humanoid, &body.rest).zip(humanoid.node("hips"))
    else {
        return Vec::new();
    };
    let up = frame.up(&body.rest);
    // The sides of a character that lies down cannot be told from where its feet point.
    let swapped = || swapped_names(body, &frame).filter(|_| degrees(up, Vec3::Y) < MOST_DEGREES);
    let mut findings = Vec::from_iter(mirroring(body, hips).or_else(swapped));
    let extent = |axis: Vec3| {
        let along = body
            .positions
            .iter()
            .flatten()
            .map(|position| position.dot(axis));
        along.fold([f32::INFINITY, f32::NEG_INFINITY], |[least, most], own| {
            [least.min(own), most.max(own)]
        })
    };
    let height = extent(up)[1] - extent(up)[0];
    if height.is_finite() && !LIKELY_HEIGHTS.contains(&height) {
        findings.push(
            Finding::new(
                &SIZE,
                height,
                format!("the character is {height:.3} m tall"),
            )
            .at_node(hips),
        );
    }
    // A mirror swaps the sides that tell the front.
    let is_mirrored = findings.iter().any(|finding| finding.kind == &MIRRORED);
    let placed =
        placement(body, &frame, height).filter(|finding| !(is_mirrored && finding.kind == &FACING));
    findings.extend(placed.map(|finding| finding.at_node(hips)));
    findings
}

/// Limbs are found by their shapes in a character that stands, so this tries standing it up.
fn lying_down(body: &Body<'_>) -> Option<Finding> {
    let is_worth_trying =
        !body.model.skins().is_empty() && body.skeleton.node_count() <= MOST_NODES_TURNED;
    let mut angles = [FRAC_PI_2, -FRAC_PI_2]
        .into_iter()
        .filter(|_| is_worth_trying);
    angles.find_map(|angle| {
        let humanoid = Humanoid::detect(&turned(body.model, Quat::from_rotation_x(angle))?).ok()?;
        let frame = Frame::of_biped(&humanoid, &body.rest)?;
        let finding = placement(body, &frame, body.size).filter(|finding| {
            finding.kind == &NOT_UPRIGHT && (finding.amount - 90.0).abs() < 15.0
        })?;
        Some(finding.at_node(humanoid.node("hips")?))
    })
}

/// The same nodes under a further one, without clips.
fn turned(model: &Model, turn: Quat) -> Option<Model> {
    let old = model.skeleton();
    let rest = Pose::new(model.skeleton());
    let top = old.node_count();
    let nodes = (0..top).map(|node| {
        let mut new = Node::new(
            old.name(node),
            old.parent(node).or(Some(top)),
            old.rest(node),
        );
        new.morph_weights = rest.morph_weights(node).to_vec();
        new
    });
    let skeleton = Skeleton::new(nodes.chain([Node::new(
        "",
        None,
        Transform::new(Vec3::ZERO, turn, Vec3::ONE),
    )]))
    .ok()?;
    let skins = model.skins().iter().map(|skin| {
        let joints = skin.joints().iter().enumerate();
        Skin::new(
            &skeleton,
            joints.map(|(joint, &node)| (node, skin.offset(joint))),
        )
        .ok()
    });
    Model::new(
        &skeleton,
        skins.collect::<Option<_>>()?,
        model.parts().to_vec(),
    )
    .ok()
}

fn mirroring(body: &Body<'_>, hips: usize) -> Option<Finding> {
    let is_mirrored = |&node: &usize| body.rest.transform(node).matrix3.determinant() < 0.0;
    let top = [hips]
        .into_iter()
        .chain(body.skeleton.ancestors(hips))
        .take_while(is_mirrored)
        .last()?;
    let message = format!(
        "{} has the scale {}, which mirrors the character",
        body.name(top),
        body.skeleton.rest(top).scale
    );
    Some(Finding::new(&MIRRORED, 1.0, message).at_node(top))
}

fn swapped_names(body: &Body<'_>, frame: &Frame) -> Option<Finding> {
    let is_swapped = |pair: &[usize; 2]| {
        pair.map(|node| side_of(body.skeleton.name(node))) == [Some(1), Some(0)]
    };
    let [left, right] = [frame.arms, frame.legs].into_iter().find(is_swapped)?;
    let message = format!(
        "{} is on the character's left, and {} on its right",
        body.name(left),
        body.name(right)
    );
    Some(Finding::new(&SIDES_SWAPPED, 1.0, message).at_node(left))
}

/// A fault counts if the rest pose has it, and so do the first frames of most clips. A character
/// that lies down faces nowhere, and stands on nothing.
fn placement(body: &Body<'_>, frame: &Frame, height: f32) -> Option<Finding> {
    let mut pose = Pose::new(body.skeleton);
    let clips = body
        .model
        .clips()
        .iter()
        .filter(|clip| !clip.is_additive())
        .take(MOST_CLIPS);
    let starts = Vec::from_iter(clips.map(|clip| {
        clip.sample(0.0, &mut pose);
        ModelPose::new(&pose)
    }));
    let exceeding = |most: f32, measure: &dyn Fn(&ModelPose) -> f32| {
        let agreeing = starts
            .iter()
            .filter(|&pose| measure(pose).abs() > most)
            .count();
        Some(measure(&body.rest)).filter(|own| own.abs() > most && 2 * agreeing >= starts.len())
    };
    if let Some(degrees) = exceeding(MOST_DEGREES, &|pose| degrees(frame.up(pose), Vec3::Y)) {
        return Some(Finding::new(
            &NOT_UPRIGHT,
            degrees,
            format!("the character is {degrees:.0} degrees from upright"),
        ));
    }
    let ankle = |pose: &ModelPose| {
        at(pose, frame.feet)
            .map(|at| at.y)
            .into_iter()
            .fold(f32::INFINITY, f32::min)
    };
    let lift = |sole: f32| {
        exceeding(VISIBLE_LIFT * height, &|pose| {
            sole + ankle(pose) - ankle(&body.rest)
        })
    };
    if let Some(lift) = sole(body, frame).and_then(lift) {
        let side = if lift > 0.0 { "above" } else { "below" };
        return Some(Finding::new(
            &OFF_FLOOR,
            lift.abs(),
            format!("the soles are {:.3} m {side} the floor", lift.abs()),
        ));
    }
    let degrees = exceeding(MOST_DEGREES, &|pose| degrees(frame.forward(pose), Vec3::Z))?;
    Some(Finding::new(
        &FACING,
        degrees,
        format!("the character faces {degrees:.0} degrees away from +z"),
    ))
}

/// The height of the lowest vertex of a foot. A sword or a tail may hang lower, so the lowest of
/// all counts only where other joints than the feet carry their skin.
fn sole(body: &Body<'_>, frame: &Frame) -> Option<f32> {
    let heights = body
        .model
        .parts()
        .iter()
        .zip(&body.positions)
        .flat_map(|(part, positions)| {
            let carrier =
                move |vertex: usize| match part.skin.zip(part.mesh.data().influences.first()) {
                    Some((skin, sets)) => {
                        body.model.skins()[skin].joints()[sets[vertex].joints[0] as usize]
                    }
                    None => part.node,
                };
            let is_of_foot = move |&vertex: &usize| {
                frame
                    .feet
                    .iter()
                    .any(|&foot| body.skeleton.is_within(carrier(vertex), foot))
            };
            (0..positions.len())
                .filter(is_of_foot)
                .map(|vertex| positions[vertex].y)
        });
    let lowest =
        Some(body.bounds.min.y).filter(|&lowest| lowest < between(&body.rest, frame.feet).y);
    heights.reduce(f32::min).or(lowest)
}

fn degrees(a: Vec3, b: Vec3) -> f32 {
    libm::acosf(a.dot(b).clamp(-1.0, 1.0)).to_degrees()
}
