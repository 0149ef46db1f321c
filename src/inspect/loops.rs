//! What goes wrong where a loop's end meets its start.

use std::collections::HashSet;

use super::curves::{Curve, Curves, STILL};
use super::finding::{DRIFT, FROZEN, Finding, LOOP_HITCH, OPEN_LOOP};
use crate::anatomy::words_of;
use crate::clip::Property;

/// How the words start in the names of clips that loop.
const LOOP_WORDS: [&str; 12] = [
    "idle", "walk", "run", "jog", "sprint", "strafe", "swim", "fly", "crawl", "sneak", "trot",
    "gallop",
];
/// Words that name a one-shot, even in `Run_Stop`.
const ONCE_WORDS: [&str; 22] = [
    "to", "start", "stop", "end", "enter", "exit", "jump", "land", "turn", "attack", "hit",
    "death", "die", "dying", "fall", "roll", "slide", "once", "kick", "punch", "shoot", "cast",
];
/// The least gap between a loop's ends that shows, on the scale of [`Curve::change`].
const VISIBLE_GAP: f32 = 0.01;
/// In seconds: a longer clip is a take with many cycles in it, whatever its name. An idle may be three times as long.
const LONGEST_CYCLE: f32 = 12.0;
/// In seconds: a longer pause may be a rest between movements, unless a whole body makes it.
const LONGEST_HITCH: f32 = 0.5;
const JOINTS_OF_A_BODY: usize = 8;
/// In sizes a second: any slower travel is no gait.
const SLOWEST_GAIT: f32 = 0.05;

/// What the clip says of itself counts first, then its name, then its motion. Players repeat a
/// character's only clip. One without a real name may be anything, so it must end near its start.
pub(super) fn is_loop(curves: &Curves<'_>) -> bool {
    let clip = curves.clip;
    let model = curves.body.model;
    let words = words_of(clip.name().rsplit('|').next().unwrap_or_default());
    let has = |wanted: &[&str]| {
        words
            .iter()
            .any(|word| wanted.iter().any(|stem| is_form_of(word, stem)))
    };
    let names_a_gait = words
        .iter()
        .any(|word| LOOP_WORDS.iter().any(|start| word.starts_with(start)));
    let ends_as_loop = words.last().is_some_and(|word| word == "idle") && !has(&["to"]);
    let is_nameless = words
        .iter()
        .all(|word| word == "take" || word.parse::<u32>().is_ok());
    let is_repeated = || {
        !model.parts().is_empty()
            && if is_nameless {
                ends_near_its_start(curves)
            } else {
                model.clips().len() == 1
            }
    };
    let is_idle = words.iter().any(|word| word.starts_with("idle"));
    let is_short = clip.duration() - curves.start < LONGEST_CYCLE * if is_idle { 3.0 } else { 1.0 };
    let by_name = || has(&["loop", "cycle"]) || (ends_as_loop && is_short);
    let by_the_rest = || {
        is_short
            && !has(&ONCE_WORDS)
            && (names_a_gait || is_repeated() || runs_through_its_seam(curves))
    };
    clip.is_looping()
        .unwrap_or_else(|| by_name() || by_the_rest())
}

/// As `jumping`, `stopping` and `sliding` are of `jump`, `stop` and `slide`.
fn is_form_of(word: &str, stem: &str) -> bool {
    let ending = word.strip_prefix(stem.trim_end_matches('e'));
    word == stem
        || (stem.len() > 2
            && ending.is_some_and(|ending| matches!(ending, "ing" | "ping" | "ting")))
}

/// For how far it goes in between.
fn ends_near_its_start(curves: &Curves<'_>) -> bool {
    let is_travel = travel(curves);
    let in_place = || curves.all.iter().filter(|curve| !is_travel(curve));
    let changes = in_place().flat_map(|curve| (1..=curve.last()).map(|key| curve.change(0, key)));
    let gaps = in_place().map(|curve| curve.change(0, curve.last()));
    gaps.fold(0.0, f32::max) <= 0.4 * changes.fold(0.0, f32::max)
}

/// It ends near its start, and at speed. A one-shot settles.
fn runs_through_its_seam(curves: &Curves<'_>) -> bool {
    let most = |measure: &dyn Fn(&Curve) -> f32| {
        let turns = curves
            .all
            .iter()
            .filter(|curve| curve.channel.property == Property::Rotation);
        turns.map(measure).fold(0.0, f32::max)
    };
    let range = most(&|curve| {
        (1..=curve.last())
            .map(|key| curve.change(0, key))
            .fold(0.0, f32::max)
    });
    let fastest = most(&|curve| {
        (0..curve.last())
            .map(|key| curve.speed(key))
            .fold(0.0, f32::max)
    });
    // A trim can leave two keys a rounding error apart, so either of two steps counts.
    let at_start = most(&|curve| curve.speed(0).max(curve.speed(1.min(curve.last() - 1))));
    let at_end = most(&|curve| {
        curve
            .speed(curve.last() - 1)
            .max(curve.speed(curve.last().saturating_sub(2)))
    });
    let at_seam = at_start.min(at_end);
    most(&|curve| curve.change(0, curve.last())) < 0.25 * range && at_seam > 0.25 * fastest
}

/// The translations that carry the body: the hips', and those that nothing above them turns.
fn travel<'a>(curves: &'a Curves<'_>) -> impl Fn(&Curve) -> bool + 'a {
    let skeleton = curves.body.skeleton;
    let hips = curves.body.bone("hips");
    let rotations = curves
        .all
        .iter()
        .filter(|curve| curve.channel.property == Property::Rotation);
    let turning: HashSet<usize> = rotations.map(|curve| curve.channel.node).collect();
    move |curve| {
        let node = curve.channel.node;
        let is_top = || {
            hips.is_some_and(|hips| skeleton.is_within(hips, node))
                || !skeleton
                    .ancestors(node)
                    .take(64)
                    .any(|above| turning.contains(&above))
        };
        curve.channel.property == Property::Translation && curves.all.len() > 1 && is_top()
    }
}

pub(super) fn gap(curves: &Curves<'_>) -> Option<Finding> {
    let is_travel = travel(curves);
    let gap = |curve: &Curve| {
        if is_travel(curve) {
            curve.shift(0, curve.last()).y.abs() / curves.body.size
        } else {
            curve.change(0, curve.last())
        }
    };
    let gaps = curves.all.iter().map(|curve| (curve, gap(curve)));
    let (curve, gap) = gaps
        .filter(|&(_, gap)| gap > VISIBLE_GAP)
        .max_by(|a, b| a.1.total_cmp(&b.1))?;
    let node = curve.channel.node;
    let what = format!(
        "the end does not meet the start, so the loop jumps: {} is off by {}",
        curves.body.name(node),
        curve.in_words(gap)
    );
    Some(
        curves
            .finding(&OPEN_LOOP, gap, curves.clip.duration(), what)
            .at_node(node),
    )
}

/// The whole body stops dead at the seam, from a speed that it does not ease out of.
pub(super) fn hitch(curves: &Curves<'_>) -> Option<Finding> {
    let is_travel = travel(curves);
    let mut begins = f32::INFINITY;
    let mut ends = 0.0_f32;
    let mut at_seam = [0.0_f32; 2];
    let mut fastest = 0.0_f32;
    for curve in curves.all.iter().filter(|curve| !is_travel(curve)) {
        let times = curve.times();
        let speed = |key: usize| curve.speed(key);
        let mut moving = (0..curve.last()).filter(|&key| curve.change(key, key + 1) > STILL / 10.0);
        let Some(first) = moving.next() else { continue };
        let last = moving.next_back().unwrap_or(first);
        begins = begins.min(times[first]);
        ends = ends.max(times[last + 1]);
        at_seam = [at_seam[0].max(speed(first)), at_seam[1].max(speed(last))];
        fastest = (first..=last).map(speed).fold(fastest, f32::max);
    }
    let held = [begins - curves.start, curves.clip.duration() - ends];
    let seconds = held[0] + held[1];
    let is_abrupt = at_seam[0].min(at_seam[1]) > (0.1 * fastest).max(0.1);
    let time = if held[1] > 0.0 { ends } else { curves.start };
    let what = format!("the loop stands still for {seconds:.3} s at its seam");
    let is_fault = seconds < LONGEST_HITCH || curves.all.len() >= JOINTS_OF_A_BODY;
    (is_abrupt && is_fault && seconds >= 0.75 * curves.step)
        .then(|| curves.finding(&LOOP_HITCH, seconds, time, what))
}

/// A whole body stops dead within the loop, from a speed that it does not ease out of, and starts again as suddenly.
pub(super) fn freeze(curves: &Curves<'_>) -> Option<Finding> {
    let is_travel = travel(curves);
    let in_place = curves.all.iter().filter(|curve| !is_travel(curve));
    let steps = in_place.flat_map(|curve| {
        let moving = (0..curve.last()).filter(|&key| curve.change(key, key + 1) > STILL / 10.0);
        moving.map(|key| (curve.times()[key], curve.times()[key + 1], curve.speed(key)))
    });
    let mut steps = Vec::from_iter(steps);
    steps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut moves_until = steps
        .first()
        .filter(|_| curves.all.len() >= JOINTS_OF_A_BODY)?
        .1;
    let mut longest = 0.0..0.0;
    for &(start, end, _) in &steps {
        if start - moves_until > longest.end - longest.start {
            longest = moves_until..start;
        }
        moves_until = moves_until.max(end);
    }
    let fastest = |is_wanted: &dyn Fn(f32, f32) -> bool| {
        let wanted = steps
            .iter()
            .filter(|&&(start, end, _)| is_wanted(start, end));
        wanted.map(|&(.., speed)| speed).fold(0.0, f32::max)
    };
    let beside =
        fastest(&|_, end| end == longest.start).min(fastest(&|start, _| start == longest.end));
    let seconds = longest.end - longest.start;
    let what = format!("the whole body stands still for {seconds:.2} s");
    (seconds > 0.25 && beside > (0.1 * fastest(&|_, _| true)).max(0.1))
        .then(|| curves.finding(&FROZEN, seconds, longest.start, what))
}

/// Travel that is too slow to be meant.
pub(super) fn drift(curves: &Curves<'_>) -> Option<Finding> {
    let is_travel = travel(curves);
    let size = curves.body.size;
    let skeleton = curves.body.skeleton;
    let hips = curves.body.bone("hips");
    let carries_the_body = |node: usize| match hips {
        Some(hips) => skeleton.is_within(hips, node),
        None => 2 * skeleton.subtree(node).size_hint().0 >= skeleton.node_count(),
    };
    let shifts = curves
        .all
        .iter()
        .filter(|curve| is_travel(curve) && carries_the_body(curve.channel.node))
        .map(|curve| {
            (
                curve.channel.node,
                curve.shift(0, curve.last()).with_y(0.0).length(),
            )
        });
    let (node, distance) = shifts.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let seconds = curves.clip.duration() - curves.start;
    let what = format!(
        "{} has crept {distance:.3} units along the floor from where it starts",
        curves.body.name(node)
    );
    let is_drift = (VISIBLE_GAP..SLOWEST_GAIT * seconds).contains(&(distance / size));
    is_drift.then(|| {
        curves
            .finding(&DRIFT, distance, curves.clip.duration(), what)
            .at_node(node)
    })
}
