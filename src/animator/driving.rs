//! What a character's locomotion asks of its animator, and tells it.

use super::animator::Animator;
use super::builder::Graph;
use super::evaluate::curves::weight_of_layer;
use super::evaluate::samples::for_each_sample;
use super::graph::state::{FOOTFALLS, State};
use super::state::record::{EventKind, Record};
use super::state::view::View;
use crate::locomotion::{Drive, Landings, Locomotion};

/// How much of a character the states that are steered have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shares {
    /// Of the legs' pose.
    pub legs: f32,
    /// Of that, for those of matching.
    pub matched: f32,
    /// Of its movement: all that no travelling clip has.
    pub travel: f32,
}

impl Graph {
    /// That of its first state that is steered.
    pub(crate) fn locomotion(&self) -> Option<&Locomotion> {
        let mut states = self.compiled().states.iter();
        states.find_map(|state| state.locomotion.as_deref())
    }
}

impl Animator {
    /// That of the newest steered state that is playing, or else the graph's first.
    pub(crate) fn locomotion(&self) -> Option<&Locomotion> {
        newest_steered(self.view())
            .map(|(_, locomotion)| locomotion)
            .or_else(|| self.graph().locomotion())
    }

    pub(crate) fn shares(&self, locomotion: &Locomotion) -> Shares {
        let (view, thigh) = (self.view(), locomotion.body().thighs[0]);
        let mut shares = Shares {
            legs: 0.0,
            matched: 0.0,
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
            let mut add = |state: &State, weight: f32, travels: bool| {
                let own = state.locomotion.as_deref();
                shares.legs += weight * (f32::from(own.is_some()) - below.legs);
                let is_matched = own.and_then(Locomotion::matching).is_some();
                shares.matched += weight * (f32::from(is_matched) - below.matched);
                shares.travel += weight * (f32::from(!travels) - below.travel);
            };
            if let Some(state) = lone_steered(view, index).filter(|_| !layer.keyed_only) {
                add(state, weight, false);
                continue;
            }
            for_each_sample(view, index, None, 0.0, |sample| {
                let state = view.state(sample.state);
                let node = &state.clips[usize::from(sample.clip)];
                if !layer.keyed_only || node.clip.moves(thigh) {
                    add(state, weight * sample.weight, node.travels);
                }
            });
        }
        // The weights of a blend need not sum to exactly 1.
        let whole = |share: f32| if share > 0.9999 { 1.0 } else { share.max(0.0) };
        Shares {
            legs: whole(shares.legs),
            matched: whole(shares.matched),
            travel: whole(shares.travel),
        }
    }

    pub(crate) fn present_seed(&self) -> u64 {
        self.view().playback.seed()
    }

    pub(crate) fn set_drive(&mut self, drive: Option<Drive>) {
        self.playback_mut().set_drive(drive);
    }

    /// After a step of `dt` from `before`, adds the footfalls and the events of the heaviest clip to that step's.
    pub(crate) fn report_steps(
        &mut self,
        before: &Drive,
        landings: Landings,
        weight: f32,
        dt: f32,
    ) {
        let mut events = std::mem::take(&mut self.playback_mut().events);
        let view = self.view();
        if let Some(((index, locomotion), drive)) = newest_steered(view)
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
            let has_marks = state.names.len() > FOOTFALLS.len();
            if let Some((clip, from, to)) = has_marks
                .then(|| locomotion.heaviest_span(before, drive))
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

/// If that is all that a layer plays. None of its clips has root motion, so it does not matter which of them show.
fn lone_steered(view: View<'_>, layer: usize) -> Option<&State> {
    let [playhead] = view.playback.layers[layer].all() else {
        return None;
    };
    Some(view.state(playhead.state))
        .filter(|state| state.locomotion.is_some() && view.slot(layer).is_none())
}

fn newest_steered(view: View<'_>) -> Option<(u32, &Locomotion)> {
    let mut playheads = view
        .playback
        .layers
        .iter()
        .rev()
        .flat_map(|stack| stack.all().iter().rev());
    playheads.find_map(|playhead| {
        Some((
            playhead.state,
            view.state(playhead.state).locomotion.as_deref()?,
        ))
    })
}
