//! Finding which marks of a state's clips are one event.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::animator::graph::clip_node::ClipNode;
use crate::animator::graph::event_groups::EventGroups;

/// Keeps every mark strictly inside its group's spread.
const MARGIN: f64 = 1e-6;

/// One clip's marks of one name, as indices of its events.
struct Marks {
    clip: usize,
    events: Vec<usize>,
}

/// For each name, the clip that has it most often starts the groups, and each other's marks join the nearest, in order.
pub(super) fn group_events(clips: &mut [ClipNode], loops: bool) -> EventGroups {
    let mut by_name: BTreeMap<u16, Vec<Marks>> = BTreeMap::new();
    for (clip, node) in clips.iter().enumerate() {
        for (event, mark) in node.events.iter().enumerate() {
            let all = by_name.entry(mark.name).or_default();
            match all.last_mut().filter(|marks| marks.clip == clip) {
                Some(marks) => marks.events.push(event),
                None => all.push(Marks {
                    clip,
                    events: vec![event],
                }),
            }
        }
    }
    let mut groups = EventGroups::default();
    let mut spreads = Vec::new();
    for all in by_name.values() {
        let phases = Vec::from_iter(all.iter().map(|marks| {
            let events = &clips[marks.clip].events;
            Vec::from_iter(marks.events.iter().map(|&event| events[event].phase))
        }));
        let most = phases.iter().rev().max_by_key(|own| own.len());
        let anchors = most.expect("a name has a mark");
        let first = groups.clips.len();
        groups.clips.resize(first + anchors.len(), Vec::new());
        let mut extents = Vec::from_iter(anchors.iter().map(|&phase| phase..phase));
        for (marks, phases) in all.iter().zip(&phases) {
            for (&event, (anchor, phase)) in marks.events.iter().zip(pair(phases, anchors, loops)) {
                clips[marks.clip].events[event].group = (first + anchor) as u32;
                groups.clips[first + anchor].push(marks.clip);
                let extent = &mut extents[anchor];
                *extent = extent.start.min(phase)..extent.end.max(phase);
            }
        }
        spreads.extend(extents.into_iter().filter(|extent| !extent.is_empty()));
    }
    groups.spreads = merged(&spreads, loops);
    groups
}

/// For each phase, an anchor of its own, and the phase in that anchor's cycle. Both lists rise, and there are enough
/// anchors.
fn pair(phases: &[f64], anchors: &[f64], loops: bool) -> Vec<(usize, f64)> {
    let count = anchors.len();
    // The anchors of this cycle are numbered from `count` on, between those of the last and of the next.
    let cycle = |number: usize| (number / count) as f64 - 1.0;
    let at = |number: usize| anchors[number % count] + cycle(number);
    let (mut next, mut end) = if loops {
        (0, 3 * count + phases.len())
    } else {
        (count, 2 * count)
    };
    let mut paired = Vec::with_capacity(phases.len());
    for (index, &phase) in phases.iter().enumerate() {
        let last = end - (phases.len() - index);
        let mut nearest = next;
        for number in next + 1..=last {
            if (at(number) - phase).abs() < (at(nearest) - phase).abs() {
                nearest = number;
            } else if at(number) > phase {
                break;
            }
        }
        paired.push((nearest % count, phase - cycle(nearest)));
        end = end.min(nearest + count);
        next = nearest + 1;
    }
    paired
}

/// In a loop, a spread that runs past either end is also at the other.
fn merged(spreads: &[Range<f64>], loops: bool) -> Vec<Range<f64>> {
    let shifts: &[f64] = if loops { &[-1.0, 0.0, 1.0] } else { &[0.0] };
    let copies = spreads.iter().flat_map(|spread| {
        let moved = move |shift: &f64| spread.start + shift - MARGIN..spread.end + shift + MARGIN;
        shifts.iter().map(moved)
    });
    let mut copies = Vec::from_iter(copies);
    copies.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut merged: Vec<Range<f64>> = Vec::new();
    for copy in copies {
        match merged.last_mut().filter(|last| copy.start <= last.end) {
            Some(last) => last.end = last.end.max(copy.end),
            None => merged.push(copy),
        }
    }
    merged
}
