//! What a character's locomotion asks of its animator, and tells it.

use super::animator::Animator;
use super::builder::Graph;
use super::evaluate::curves::weight_of_layer;
use super::evaluate::samples::for_each_sample;
use super::graph::state::FOOTFALLS;
use super::state::record::{EventKind, Record};
use super::state::view::View;
use crate::locomotion::{Drive, Gaits, Landings};

/// How much of a character the gaits have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GaitShares {
    /// Of the legs' pose.
    pub legs: f32,
    /// Of its movement: all that no travelling clip has.
    pub travel: f32,
}

impl Graph {
    /// Those of its first state that has any.
    pub(crate) fn gaits(&self) -> Option<&Gaits> {
        self.compiled()
            .states
            .iter()
            .find_map(|state| state.gaits.as_deref())
    }
}

impl Animator {
    /// The newest state of gaits that is playing, or else the graph's first.
    pub(crate) fn gaits(&self) -> Option<&Gaits> {
        newest_gaits(self.view())
            .map(|(_, gaits)| gaits)
            .or_else(|| self.graph().gaits())
    }

    pub(crate) fn gait_shares(&self, gaits: &Gaits) -> GaitShares {
        let (view, thigh) = (self.view(), gaits.body.thighs[0]);
        let mut shares = GaitShares {
            legs: 0.0,
            travel: 1.0,
        };
        for (index, layer) in view
            .graph
            .layers
            .iter()
            .enumerate()
            .filter(|(_, layer)| !layer.is_additive())
        {
            let weight = weight_of_layer(view, index)
                * view
                    .graph
                    .mask_of(index)
                    .map_or(1.0, |mask| mask.weight(thigh));
            let below = shares;
            if !layer.keyed_only && plays_only_gaits(view, index) {
                shares.legs += weight * (1.0 - below.legs);
                shares.travel += weight * (1.0 - below.travel);
                continue;
            }
            for_each_sample(view, index, None, 0.0, |sample| {
                let state = view.state(sample.state);
                let node = &state.clips[usize::from(sample.clip)];
                if !layer.keyed_only || node.clip.moves(thigh) {
                    shares.legs +=
                        weight * sample.weight * (f32::from(state.gaits.is_some()) - below.legs);
                    shares.travel +=
                        weight * sample.weight * (f32::from(!node.travels) - below.travel);
                }
            });
        }
        // The weights of a blend need not sum to exactly 1.
        let whole = |share: f32| if share > 0.9999 { 1.0 } else { share.max(0.0) };
        GaitShares {
            legs: whole(shares.legs),
            travel: whole(shares.travel),
        }
    }

    pub(crate) fn set_drive(&mut self, drive: Option<Drive>) {
        self.playback_mut().set_drive(drive);
    }

    /// After a step of `dt` from `before`, adds the footfalls and the events of the gaits' heaviest clip to that step's.
    pub(crate) fn report_gaits(
        &mut self,
        before: &Drive,
        landings: Landings,
        weight: f32,
        dt: f32,
    ) {
        let mut events = std::mem::take(&mut self.playback_mut().events);
        let view = self.view();
        if let Some(((index, gaits), drive)) = newest_gaits(view)
            .zip(view.playback.drive())
            .filter(|_| weight > 0.0)
        {
            let state = view.state(index);
            let mut report = |label: u16, time: f32| {
                let record = Record {
                    kind: EventKind::Custom,
                    label,
                    state: index,
                    weight,
                    time,
                };
                events.insert(events.partition_point(|other| other.time <= time), record);
            };
            for (name, time) in FOOTFALLS.into_iter().zip(landings) {
                if let Some(time) = time
                    && let Some(label) = state.names.iter().position(|own| own.text == name)
                {
                    report(label as u16, time);
                }
            }
            let has_marks = state.clips.iter().any(|node| !node.events.is_empty());
            if let Some((clip, from, to)) = has_marks
                .then(|| gaits.heaviest_span(before, drive))
                .flatten()
            {
                let node = &state.clips[clip];
                let [from, to] = [from, to].map(|time| f64::from(time) / node.length);
                // It goes the short way round, which for a reversed gait is backwards.
                let round = |share: f64| (share + 0.5).rem_euclid(1.0) - 0.5;
                for mark in node.events.iter().filter(|mark| {
                    !FOOTFALLS.contains(&state.names[usize::from(mark.name)].text.as_str())
                }) {
                    let share = round(mark.phase - from) / round(to - from);
                    if share > 0.0 && share <= 1.0 {
                        report(mark.label, share as f32 * dt);
                    }
                }
            }
        }
        self.playback_mut().events = events;
    }
}

/// And none of their clips has root motion. It then does not matter which of them show.
fn plays_only_gaits(view: View<'_>, layer: usize) -> bool {
    let [playhead] = view.playback.layers[layer].all() else {
        return false;
    };
    let state = view.state(playhead.state);
    state.gaits.is_some()
        && view.slot(layer).is_none()
        && state.clips.iter().all(|node| !node.travels)
}

fn newest_gaits(view: View<'_>) -> Option<(u32, &Gaits)> {
    let mut playheads = view
        .playback
        .layers
        .iter()
        .rev()
        .flat_map(|stack| stack.all().iter().rev());
    playheads
        .find_map(|playhead| Some((playhead.state, view.state(playhead.state).gaits.as_deref()?)))
}
