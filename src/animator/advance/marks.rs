//! Firing the events that one playhead crosses, each once however many clips have it.

use super::sweep::Sweep;
use crate::animator::graph::EventId;
use crate::animator::graph::clip_node::EventMark;
use crate::animator::graph::state::Weights;
use crate::animator::state::playhead::Flags;
use crate::animator::state::playing::{Playing, Step};

/// Calls `fire` with each event's mark, its unwrapped phase and the weight of its clips together. Gives the leader that
/// the playhead is to keep.
pub(super) fn fire_marks(
    playing: &Playing<'_>,
    step: Step,
    fire: &mut dyn FnMut(EventMark, f64, f32),
) -> Option<u16> {
    let (playhead, weights) = (playing.playhead, &playing.clock.weights);
    let groups = &playing.state().event_groups;
    let mut sweep = Sweep {
        from: playhead.phase,
        to: step.reached,
        repeat: playhead.repeat(),
        fresh: playhead.is(Flags::FRESH),
    };
    let spread = groups.spread_at(playhead.shown(playhead.phase));
    if let Some((leader, spread)) = playhead.leader().zip(spread) {
        let [to_start, to_end] =
            [spread.start, spread.end].map(|edge| playing.distance_to(edge, 0.0));
        let distance = to_start.min(to_end);
        if spread.end - spread.start >= 1.0 || (sweep.to - sweep.from).abs() < distance {
            fire_led_by(leader.into(), sweep, weights, fire);
            return Some(leader);
        }
        let edge = playing.phase_after(distance);
        fire_led_by(leader.into(), Sweep { to: edge, ..sweep }, weights, fire);
        sweep.from = edge;
        sweep.fresh = false;
    }
    let leader = heaviest_with_events(weights)?;
    fire_led_by(leader, sweep, weights, fire);
    groups.spread_at(playhead.shown(step.reached))?;
    leader.try_into().ok()
}

fn heaviest_with_events(weights: &Weights<'_>) -> Option<usize> {
    let (mut heaviest, mut most) = (None, 0.0);
    weights.for_each_index(|clip, weight| {
        if weight > most && !weights.state.clips[clip].events.is_empty() {
            (heaviest, most) = (Some(clip), weight);
        }
    });
    heaviest
}

fn fire_led_by(
    leader: usize,
    sweep: Sweep,
    weights: &Weights<'_>,
    fire: &mut dyn FnMut(EventMark, f64, f32),
) {
    let (clips, groups) = (&weights.state.clips, &weights.state.event_groups);
    let has_all = clips
        .get(leader)
        .is_some_and(|node| node.events.len() == groups.clips.len());
    let speakers = if has_all {
        leader..leader + 1
    } else {
        0..clips.len()
    };
    for speaker in speakers.filter(|&clip| !clips[clip].events.is_empty()) {
        sweep.for_each_mark(&clips[speaker].events, |mark, at| {
            let mut sum = 0.0;
            weights.for_each_index(|clip, weight| {
                if groups.has(mark.group, clip) {
                    sum += weight;
                }
            });
            if sum > 0.0 && groups.speaker(mark.group, leader) == speaker {
                fire(mark, at, sum);
            }
        });
    }
}

/// The weight of the clips that have an event of this name.
pub(super) fn weight_with_event(weights: &Weights<'_>, id: EventId) -> f32 {
    let mut sum = 0.0;
    weights.for_each(|node, weight| {
        let mut names = node.events.iter().map(|mark| usize::from(mark.name));
        if names.any(|name| weights.state.names[name].id == id) {
            sum += weight;
        }
    });
    sum
}
