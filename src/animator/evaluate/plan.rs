//! What a layer shows, as a list of clips to sample.

use crate::animator::state::fade_stack::FadeStack;
use crate::animator::state::playhead::Flags;
use crate::animator::state::view::View;
use crate::clip::Clip;

pub(super) struct Sample<'a> {
    pub clip: &'a Clip,
    pub time: f32,
    pub weight: f32,
}

/// Lists the samples of a layer as it will be `ahead` seconds from now, which is a few instants at
/// most. Their weights sum to less than 1 where an empty state has the rest.
#[inline(always)]
pub(super) fn for_each_sample<'a>(
    view: View<'a>,
    layer: usize,
    ahead: f32,
    mut visit: impl FnMut(Sample<'a>),
) {
    let mut uncovered = 1.0;
    if let Some(slot) = view.slot(layer) {
        uncovered = slot.uncovered(slot.stack.weights(ahead));
        of_stack(view, layer, &slot.stack, 1.0, ahead, &mut visit);
    }
    of_stack(
        view,
        layer,
        &view.playback.layers[layer],
        uncovered,
        ahead,
        &mut visit,
    );
}

#[inline(always)]
fn of_stack<'a>(
    view: View<'a>,
    layer: usize,
    stack: &'a FadeStack,
    share: f32,
    ahead: f32,
    visit: &mut impl FnMut(Sample<'a>),
) {
    for (playhead, fade) in stack.all().iter().zip(stack.weights(ahead)) {
        if share * fade <= 0.0 {
            continue;
        }
        let phase = if ahead == 0.0 || playhead.is(Flags::HELD) {
            playhead.phase
        } else {
            view.playing(layer, playhead).step(ahead.into()).reached
        };
        let shown = playhead.shown(phase);
        view.state(playhead.state)
            .weights(&view.playback.parameters)
            .for_each(|node, weight| {
                visit(Sample {
                    clip: &node.clip,
                    time: node.time_at(shown),
                    weight: share * fade * weight,
                });
            });
    }
}
