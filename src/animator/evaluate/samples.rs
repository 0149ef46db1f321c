//! What a layer shows, as a list of clips to sample.

use crate::animator::state::fade_stack::{CAPACITY, FadeStack};
use crate::animator::state::playhead::Flags;
use crate::animator::state::view::View;

pub(in crate::animator) struct Sample {
    pub state: u32,
    /// Among the state's.
    pub clip: u16,
    pub time: f32,
    pub weight: f32,
    /// Whether its state must sample it.
    pub is_take: bool,
}

/// Lists the samples of a layer, or of one of its zones, as it will be `ahead` seconds from now, which is a few instants at
/// most. Their weights sum to less than 1 where an empty state has the rest.
#[inline(always)]
pub(in crate::animator) fn for_each_sample(
    view: View<'_>,
    layer: usize,
    zone: Option<usize>,
    ahead: f32,
    mut visit: impl FnMut(Sample),
) {
    let mut uncovered = 1.0;
    if let Some(slot) = view.slot(layer) {
        let fades = slot.stack.weights(ahead);
        uncovered = slot.uncovered(fades);
        of_stack(view, layer, &slot.stack, fades, 1.0, ahead, &mut visit);
    }
    let states = &view.playback.layers[layer];
    let fades = states.weights_of_joints(ahead, |playhead| {
        zone.map_or(1.0, |zone| {
            view.graph.layers[layer].share_of(playhead.profile, zone)
        })
    });
    of_stack(view, layer, states, fades, uncovered, ahead, &mut visit);
}

#[inline(always)]
fn of_stack(
    view: View<'_>,
    layer: usize,
    stack: &FadeStack,
    fades: [f32; CAPACITY],
    share: f32,
    ahead: f32,
    visit: &mut impl FnMut(Sample),
) {
    for (playhead, fade) in stack.all().iter().zip(fades) {
        if share * fade <= 0.0 {
            continue;
        }
        let state = view.state(playhead.state);
        if let Some((locomotion, drive)) =
            (state.locomotion.as_ref()).and_then(|own| Some((own, view.playback.drive()?)))
        {
            locomotion.for_each_sample(drive, &mut |clip, time, weight| {
                visit(Sample {
                    state: playhead.state,
                    clip: clip as u16,
                    time,
                    is_take: locomotion.matching().is_some(),
                    weight: share * fade * weight,
                });
            });
            continue;
        }
        let phase = if ahead == 0.0 || playhead.is(Flags::HELD) {
            playhead.phase
        } else {
            view.playing(layer, playhead).step(ahead.into()).reached
        };
        let shown = playhead.shown(phase);
        state
            .weights(&view.playback.parameters)
            .for_each_index(|clip, weight| {
                visit(Sample {
                    state: playhead.state,
                    clip: clip as u16,
                    time: state.clips[clip].time_at(shown),
                    is_take: false,
                    weight: share * fade * weight,
                });
            });
    }
}
