//! Finding collarbones and toes.

use super::search::Search;
use crate::anatomy::bones::{ARMS, LEGS};
use crate::anatomy::figure::Figure;
use crate::anatomy::geometry::{Segment, greatest};
use crate::anatomy::name_hints::BodyPart;

/// A joint on the way to one arm alone, or one elsewhere that carries the skin, and has the name or the place.
pub(super) fn collarbone(search: &Search<'_>, figure: &Figure, side: usize) -> Option<usize> {
    let survey = search.survey;
    let skeleton = search.survey.skeleton;
    let [arm, other_arm] = [side, 1 - side].map(|side| figure.required(ARMS[side][0]));
    let is_named = |node: usize| {
        matches!(
            survey.hints[node].part,
            Some(BodyPart::Collarbone | BodyPart::Shoulder)
        )
    };
    let on_the_way = skeleton.ancestors(arm).take_while(|&node| {
        survey.is_joint[node]
            && !skeleton.is_within(other_arm, node)
            && !skeleton.is_within(figure.chest(), node)
    });
    let line = Segment::new(
        search.at(arm).midpoint(search.at(other_arm)),
        search.at(arm),
    );
    let lies_there = |node: usize| {
        let parent = skeleton.parent(node);
        survey.has_flesh
            && parent.is_none_or(|parent| !survey.is_deformer(parent))
            && (0.05..0.6).contains(&line.along(search.at(node)))
            && line.distance(search.at(node)) < 0.6 * line.length()
    };
    let elsewhere = survey.candidates().filter(|&node| {
        let is_this_side = survey.hints[node].side == survey.hints[arm].side
            && search.distance(node, arm) < search.distance(node, other_arm);
        ((is_named(node) && is_this_side) || lies_there(node))
            && survey.is_deformer(node)
            && !figure.spine.contains(&node)
            && !skeleton.is_within(node, figure.chest())
            && !skeleton.is_within(node, arm)
    });
    let width = search.distance(arm, other_arm);
    let is_apart =
        |&node: &usize| (0.05 * width..1.5 * width).contains(&search.distance(node, arm));
    let merit = |node: usize| 2.0 * f32::from(survey.is_deformer(node)) + f32::from(is_named(node));
    greatest(on_the_way.chain(elsewhere).filter(is_apart), merit)
}

const MOST_TOES: usize = 64;

/// The joint below or near the ankle that has the name, or else the child that lies furthest ahead.
pub(super) fn toes(search: &Search<'_>, figure: &Figure, side: usize) -> Option<usize> {
    let survey = search.survey;
    let ankle = figure.required(LEGS[side][2]);
    let forward = figure.across(search.pose, LEGS).cross(glam::Vec3::Y);
    let ahead = |node: usize| (search.at(node) - search.at(ankle)).dot(forward);
    let shin = search.distance(figure.required(LEGS[side][1]), ankle);
    let loose = survey.candidates().filter(|&node| {
        survey.is_deformer(node)
            && survey.hints[node].side == survey.hints[ankle].side
            && search.distance(node, ankle) < shin
            && !survey.skeleton.is_within(ankle, node)
    });
    let named = survey
        .skeleton
        .subtree(ankle)
        .skip(1)
        .chain(loose)
        .filter(|&node| {
            let meaning = &survey.hints[node];
            survey.is_joint[node] && meaning.is(BodyPart::Toes) && !meaning.is_control
        });
    let named = Vec::from_iter(named.take(MOST_TOES));
    // Character Creator has a `ToeBaseShareBone` beside its `ToeBase`.
    let helps_another = |node: usize| {
        let words = &survey.hints[node].words;
        named.iter().any(|&other| {
            let shorter = &survey.hints[other].words;
            survey.skeleton.parent(other) == survey.skeleton.parent(node)
                && shorter.len() < words.len()
                && words.starts_with(shorter)
        })
    };
    let score = |node: usize| {
        2.0 * f32::from(survey.is_candidate(node))
            - f32::from(helps_another(node) || survey.hints[node].is_tip)
    };
    greatest(named.iter().copied(), score).or_else(|| {
        let children = survey
            .child_joints(ankle)
            .filter(|&child| ahead(child) > 0.0);
        greatest(children, ahead)
    })
}
