//! Timing a blend of gaits, so that the character moves at the speed that is asked for.

use std::ops::Range;

use glam::{DVec2, DVec3};

use super::clip::Draft;
use super::sync::require_room;
use crate::animator::graph::blend_space::{BlendSpace, Child};
use crate::error::Error;

/// The most times that a clip goes round to fit beside a standing one.
const MOST_LOOPS: u16 = 16;
/// The weight in timing that a standing clip keeps, as a share of the fastest gait's.
const LEAST_TIMING_WEIGHT: f64 = 1e-4;
/// In radians, how far the angle between two places may be from that between their clips' ways.
const ASKEW: f64 = 0.4;

/// All clips of a blend space take one cycle, so a long standing clip would slow the gaits that it
/// is blended with, and their feet would skate. This puts enough loops of the shorter clips in a
/// cycle that all keep about their own pace.
pub(super) fn fit_to_standing(place: &str, drafts: &mut [Draft]) -> Result<(), Error> {
    let longest = |stands: bool| {
        let alike = drafts
            .iter()
            .filter(|draft| draft.markers.is_empty() == stands);
        alike.map(|draft| draft.node.seconds).fold(0.0, f64::max)
    };
    let standing = longest(true);
    let gait = longest(false);
    if gait == 0.0 {
        return Ok(());
    }
    let loops_in =
        |cycle: f64, seconds: f64| ((cycle / seconds).round() as u16).clamp(1, MOST_LOOPS);
    let gait_loops = loops_in(standing, gait);
    let markers: usize = drafts.iter().map(|draft| draft.markers.len()).sum();
    require_room(place, markers * usize::from(gait_loops))?;
    for draft in drafts.iter_mut().filter(|draft| draft.node.seconds > 0.0) {
        if draft.markers.is_empty() {
            draft.repeat(loops_in(gait * f64::from(gait_loops), draft.node.seconds));
        } else {
            draft.repeat(gait_loops);
        }
    }
    Ok(())
}

/// A blended cycle covers Σ w·v·T, for clips of weight w, speed v and length T. Taking the plain mean
/// Σ w·T for it would be too slow wherever the faster clip is the shorter. Weighting that mean by
/// speed gives Σ w·v·T / Σ w·v, and so exactly the speed Σ w·v.
pub(super) fn time_by_speed(drafts: &mut [Draft]) {
    let speed = |draft: &Draft| draft.ground_velocity.map_or(0.0, DVec3::length);
    let fastest = drafts.iter().map(speed).fold(0.0, f64::max);
    if fastest.is_normal() {
        for draft in drafts {
            draft.node.timing_weight = (speed(draft) / fastest).max(LEAST_TIMING_WEIGHT);
        }
    }
}

/// Finds the 2D spaces whose places are the ways in which their clips go, and has those travel as they are asked to.
pub(super) fn time_by_direction(spaces: &mut [BlendSpace], drafts: &mut [Draft]) {
    let speed = |draft: &Draft| draft.ground_velocity.map_or(0.0, DVec3::length);
    let fastest = drafts.iter().map(speed).fold(0.0, f64::max);
    for index in 0..spaces.len() {
        let space = &spaces[index];
        let placed = space
            .points
            .iter()
            .zip(&space.children)
            .filter(|(place, _)| **place != DVec2::ZERO);
        let clips =
            Vec::from_iter(placed.flat_map(|(&place, &child)| {
                clips_of(spaces, child).map(move |clip| (place, clip))
            }));
        let ways = clips
            .iter()
            .filter(|&&(_, clip)| speed(&drafts[clip]) > 0.02 * fastest);
        let ways = Vec::from_iter(
            ways.filter_map(|&(place, clip)| Some((place, drafts[clip].ground_velocity?))),
        );
        if space.parameters.len() != 2 || !are_directions(&ways) {
            continue;
        }
        spaces[index].is_directional = true;
        drafts
            .iter_mut()
            .filter(|draft| speed(draft) <= 0.02 * fastest)
            .for_each(|draft| draft.node.timing_weight = LEAST_TIMING_WEIGHT);
        // With these, places that are the clips' own velocities give exactly the velocity that is asked for.
        let unit = ways
            .iter()
            .map(|(place, _)| place.length())
            .fold(0.0, f64::max);
        for (place, clip) in clips {
            let (speed, node) = (speed(&drafts[clip]), &mut drafts[clip].node);
            node.stride = if speed > 0.02 * fastest {
                speed * node.seconds
            } else {
                0.0
            };
            node.timing_weight = (speed / fastest * unit / place.length()).max(LEAST_TIMING_WEIGHT);
        }
    }
}

/// A tree's clips follow one another.
fn clips_of(spaces: &[BlendSpace], child: Child) -> Range<usize> {
    match child {
        Child::Clip(clip) => clip as usize..clip as usize + 1,
        Child::Space(space) => {
            let children = &spaces[space as usize].children;
            clips_of(spaces, children[0]).start..clips_of(spaces, children[children.len() - 1]).end
        }
    }
}

/// Whether these places are turned from one another as their velocities are, either way round, and not all along one line.
fn are_directions(ways: &[(DVec2, DVec3)]) -> bool {
    let Some(&(first, way)) = ways.first() else {
        return false;
    };
    let level = |velocity: DVec3| DVec2::new(velocity.x, velocity.z).normalize();
    let turn = |from: DVec2, to: DVec2| DVec2::new(from.dot(to), from.perp_dot(to)).normalize();
    let fits = |side: f64| {
        ways.iter().all(|&(place, velocity)| {
            turn(first, place).distance(turn(level(way), level(velocity)) * DVec2::new(1.0, side))
                < ASKEW
        })
    };
    (fits(1.0) || fits(-1.0))
        && ways
            .iter()
            .any(|&(_, velocity)| turn(level(way), level(velocity)).y.abs() > ASKEW)
}
