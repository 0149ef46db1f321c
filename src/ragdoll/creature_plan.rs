//! Which bodies a creature gets, how they lie as it stands, and how far they turn.

use std::sync::LazyLock;

use glam::{Quat, Vec3};

use super::plan::Segment;
use crate::anatomy::creature::Build;
use crate::anatomy::geometry::degrees_between;
use crate::anatomy::owners;
use crate::rigging::range::Range;

const SPINE: [&str; 3] = ["hips", "spine", "chest"];
const NECK: [&str; 3] = ["lowerNeck", "upperNeck", "head"];
const TAIL: [&str; 3] = ["tail", "tailMiddle", "tailTip"];
const LEG: [&str; 4] = ["UpperLeg", "LowerLeg", "Cannon", "Foot"];
/// In degrees: what a knee may bend to.
const FOLDED: f32 = 140.0;

/// Parents come first. Their masses are left to be worked out from their sizes.
pub(super) fn segments(build: &Build) -> Vec<Segment> {
    let (at, leg_length) = (|node: usize| build.stance.at(node), build.leg_length);
    let mut segments = Vec::new();
    let mut add = |name: &'static str,
                   node: usize,
                   bone: Vec3,
                   rotation: Quat,
                   limits: [f32; 3],
                   radius: f32| {
        segments.push(Segment {
            parent: None,
            origin: at(node),
            centred: rotation,
            mass: 0.0,
            is_limb: radius < 0.1,
            length: bone.length(),
            radius: radius * leg_length,
            name,
            node,
            rotation,
            limits,
        })
    };
    // The first body has x towards the head and y towards the belly, as a person's hips have.
    let level = Range::axes(Vec3::Z, Vec3::NEG_Y);
    let mut spine = some_of(&build.spine);
    if !spine.contains(&build.top) {
        let distance = |index: &usize| at(spine[*index]).distance(at(build.top));
        let nearest = (0..spine.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        spine[nearest.unwrap_or(0)] = build.top;
    }
    let names = if spine.len() == 2 {
        &["hips", "chest"][..]
    } else {
        &SPINE
    };
    for (&node, name) in spine.iter().zip(names) {
        add(
            name,
            node,
            Vec3::Z * 0.5 * leg_length,
            level,
            [12.0, 22.0, 18.0],
            0.22,
        );
    }
    let neck = some_of(&build.neck);
    let chains = [
        (
            &neck,
            &NECK[NECK.len() - neck.len()..],
            [25.0, 40.0, 40.0],
            0.099,
        ),
        (&some_of(&build.tail), &TAIL[..], [15.0, 50.0, 50.0], 0.05),
    ];
    for (chain, names, limits, radius) in chains {
        for (index, (&node, name)) in chain.iter().zip(names).enumerate() {
            let carried = build
                .links
                .iter()
                .find(|link| link.carrier == node)
                .map(|link| link.node);
            let bone = match chain.get(index + 1).copied().or(carried) {
                Some(next) => at(next) - at(node),
                None => at(node) - at(build.carriers[node].unwrap_or(node)),
            };
            add(
                name,
                node,
                bone,
                Range::axes(bone, Vec3::X.cross(bone)),
                limits,
                radius,
            );
        }
    }
    let mut hinges = Vec::new();
    for (index, leg) in build.legs.iter().enumerate() {
        let bone = |joint: usize| match leg.joints.get(joint + 1) {
            Some(&next) => at(next) - at(leg.joints[joint]),
            None => Vec3::new(0.0, build.floor - at(leg.paw()).y, 0.08 * leg_length),
        };
        let (rank, pairs) = (
            build.legs[..index]
                .iter()
                .filter(|own| own.side == leg.side)
                .count(),
            build.legs.len().div_ceil(2),
        );
        let knee_axis = leg.hinge;
        for (joint, &node) in leg.joints.iter().enumerate() {
            let part = if node == leg.paw() { 3 } else { joint };
            let above = bone(joint.saturating_sub(1));
            let bend = degrees_between(above, bone(joint));
            // One that stands straight folds backwards.
            let axis = if bend > 10.0 && part < 3 {
                above.cross(bone(joint)).normalize()
            } else {
                knee_axis * knee_axis.x.signum()
            };
            let rotation = Range::axes(bone(joint), axis.cross(bone(joint)));
            let limits = match part {
                0 => [15.0, 25.0, 55.0],
                3 => [5.0, 10.0, 40.0],
                _ => {
                    let bend = bend.copysign(above.cross(bone(joint)).dot(axis));
                    hinges.push((node, 0.5 * (FOLDED + bend.min(0.0)) - bend));
                    [0.0, 0.0, 0.5 * (FOLDED.max(bend) - bend.min(0.0))]
                }
            };
            add(
                leg_name(leg.side, rank, pairs, part),
                node,
                bone(joint),
                rotation,
                limits,
                [0.08, 0.05, 0.04, 0.04][part],
            );
        }
    }
    segments.sort_by_key(|own| build.links.iter().position(|link| link.node == own.node));
    let owners = owners(
        &build.carriers,
        &Vec::from_iter(segments.iter().map(|own| own.node)),
    );
    for (index, own) in segments.iter_mut().enumerate().skip(1) {
        own.parent = build.carriers[own.node]
            .and_then(|carrier| owners[carrier])
            .filter(|&parent| parent < index)
            .or(Some(0));
        if let Some((_, degrees)) = hinges.iter().find(|hinge| hinge.0 == own.node) {
            own.centred = own.rotation * Quat::from_rotation_z(degrees.to_radians());
        }
    }
    segments
}

/// Its first joint, one in the middle, and its last.
fn some_of(chain: &[usize]) -> Vec<usize> {
    let places = [0, chain.len() / 2, chain.len().saturating_sub(1)];
    let mut some = Vec::from_iter(
        places
            .into_iter()
            .filter_map(|place| chain.get(place).copied()),
    );
    some.dedup();
    some
}

/// As `leftUpperLeg` on two legs, `leftHindUpperLeg` or `leftFrontUpperLeg` on four, and `left1UpperLeg` from the rear on more.
fn leg_name(side: usize, rank: usize, pairs: usize, part: usize) -> &'static str {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let ranks = ["", "Hind", "Front"]
            .map(str::to_owned)
            .into_iter()
            .chain((1..=64).map(|rank| rank.to_string()));
        let names = ranks.flat_map(|rank| {
            ["left", "right"].map(|side| LEG.map(|part| format!("{side}{rank}{part}")))
        });
        names.flatten().collect()
    });
    let rank = match (pairs, rank) {
        (1, 0) => 0,
        (2, 0 | 1) => 1 + rank,
        _ => 3 + rank,
    };
    &NAMES[(2 * rank + side) * LEG.len() + part]
}
