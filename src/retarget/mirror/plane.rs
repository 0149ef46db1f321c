//! The plane of symmetry of a rig that is no humanoid.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3, Vec4};

use crate::anatomy::bones;
use crate::anatomy::geometry::{position_of, snapped};
use crate::anatomy::survey::Survey;
use crate::error::{Error, require};

pub(super) const CANNOT: &str = "the rig cannot be mirrored";

/// The direction from the joints that are named right to their namesakes on the left.
pub(super) fn left_by_names(survey: &Survey<'_>, pose: &[Affine3A]) -> Result<Vec3, Error> {
    let on_side = |side: usize| {
        let nodes = survey
            .skeleton
            .depth_first()
            .filter(move |&node| survey.hints[node].side == Some(side));
        nodes.map(|node| (&survey.hints[node].words, position_of(pose[node])))
    };
    // For each name without its numbers, each side's sum of positions, and in w their count.
    let mut sums: BTreeMap<&Vec<String>, [Vec4; 2]> = Default::default();
    for side in bones::SIDES {
        for (words, position) in on_side(side) {
            sums.entry(words).or_default()[side] += position.extend(1.0);
        }
    }
    let paired = sums.values().filter(|[left, right]| left.w == right.w);
    let spans: Vec<Vec3> = paired
        .map(|&[left, right]| (left - right).truncate())
        .collect();
    let sum: Vec3 = spans.iter().sum();
    require!(
        sum != Vec3::ZERO,
        CANNOT,
        "it is no humanoid, and no two joints are named as a left and a right"
    );
    let left = snapped(sum, 15.0);
    let askew: f32 = spans
        .iter()
        .map(|span| span.reject_from_normalized(left).length())
        .sum();
    require!(
        askew < 0.15 * sum.length(),
        CANNOT,
        "its left and right joints are not opposite each other at rest"
    );
    Ok(left)
}
