//! The root motion of the next moments, blended as the pose is.

use super::curves::weight_of_layer;
use crate::animator::state::fade_stack::{CAPACITY, FadeStack};
use crate::animator::state::inertia::InertiaStage;
use crate::animator::state::playhead::Flags;
use crate::animator::state::playing::Playing;
use crate::animator::state::steady::TravelShares;
use crate::animator::state::view::View;
use crate::clip::root_path::Displacement;

/// Of the first `count` layers, over `seconds` in which no state changes. They may be an instant
/// backwards. The whole pose's inertia counts as a layer after the last.
pub(in crate::animator) fn travel_of_layers(
    view: View<'_>,
    count: usize,
    seconds: f64,
) -> Displacement {
    let mut travel = Displacement::default();
    let layers = count.min(view.graph.layers.len());
    for layer in (0..layers).filter(|&layer| !view.graph.layers[layer].is_additive()) {
        let stack = &view.playback.layers[layer];
        let mut own = LayerTravel {
            view,
            layer,
            seconds,
            travel: Displacement::default(),
            covered: 0.0,
        };
        let mut uncovered = 1.0;
        if let Some(slot) = view.slot(layer) {
            let weights = root_weights(view, &slot.stack, seconds);
            uncovered = slot.uncovered(weights);
            own.add(&slot.stack, weights, 1.0);
        }
        own.add(stack, root_weights(view, stack, seconds), uncovered);
        travel = laid_over(view, layer, own.travel, own.covered, travel);
        travel = with_inertia(view, layer, travel, seconds);
    }
    if count > layers {
        travel = with_inertia(view, layers, travel, seconds);
    }
    travel
}

/// A layer's `own` travel over that `below` it, of which it has `covered` a share.
#[inline(always)]
pub(in crate::animator) fn laid_over(
    view: View<'_>,
    layer: usize,
    own: Displacement,
    covered: f64,
    below: Displacement,
) -> Displacement {
    let weight = f64::from(weight_of_layer(view, layer));
    below
        .plus(below, -weight * covered.min(1.0))
        .plus(own, weight)
}

/// For a layer that has only this playhead.
pub(in crate::animator) fn shares_of_travel(
    view: View<'_>,
    layer: usize,
    playing: &Playing<'_>,
) -> TravelShares {
    let own = LayerTravel {
        view,
        layer,
        seconds: 0.0,
        travel: Displacement::default(),
        covered: 0.0,
    };
    let reach = f64::from(own.reach(playing));
    TravelShares {
        reach,
        covered: reach * f64::from(own.coverage(playing)),
    }
}

#[inline]
fn with_inertia(view: View<'_>, layer: usize, travel: Displacement, seconds: f64) -> Displacement {
    match view.inertia(layer) {
        Some(inertia) if inertia.stage == InertiaStage::Captured => {
            Displacement::default().plus(inertia.root_velocity, seconds)
        }
        Some(inertia) => travel.plus(inertia.root_velocity, inertia.drift(seconds as f32)),
        None => travel,
    }
}

struct LayerTravel<'a> {
    view: View<'a>,
    layer: usize,
    seconds: f64,
    travel: Displacement,
    /// How much of the travel of the layers below it replaces.
    covered: f64,
}

impl<'a> LayerTravel<'a> {
    fn add(&mut self, stack: &'a FadeStack, weights: [f32; CAPACITY], share: f32) {
        for (playhead, weight) in stack
            .all()
            .iter()
            .zip(weights)
            .filter(|&(_, weight)| weight * share > 0.0)
        {
            let playing = self.view.playing(self.layer, playhead);
            let weight = f64::from(weight * share * self.reach(&playing));
            self.covered += weight * f64::from(self.coverage(&playing));
            if weight > 0.0 && !(playhead.is(Flags::HELD) && self.seconds < 0.0) {
                let travel = playing.travel(playhead.phase, playing.step(self.seconds).reached);
                self.travel = self.travel.plus(travel, weight);
            }
        }
    }

    /// How much of the layer reaches the node that the state's root motion comes from.
    fn reach(&self, playing: &Playing<'_>) -> f32 {
        let graph = self.view.graph;
        let node = playing
            .state()
            .root_motion
            .map(|root| root.node)
            .or(graph.root_node);
        let mask = graph.mask_of(self.layer);
        node.map_or(0.0, |node| mask.map_or(1.0, |mask| mask.weight(node)))
    }

    /// A clip that stays where it is replaces the travel below, unless it writes only what it keys.
    fn coverage(&self, playing: &Playing<'_>) -> f32 {
        if !self.view.graph.layers[self.layer].keyed_only {
            return f32::from(!playing.state().is_empty());
        }
        let mut moving = 0.0;
        playing
            .clock
            .weights
            .for_each(|node, weight| moving += weight * f32::from(!node.path.is_empty()));
        moving
    }
}

/// Each playhead's mean weight over the next `seconds`, by Simpson's rule, which is exact for one
/// fade. The newest that is unblended has all of its own, and leaves none to those before it.
fn root_weights(view: View<'_>, stack: &FadeStack, seconds: f64) -> [f32; CAPACITY] {
    let [start, middle, end] = [0.0, 0.5, 1.0].map(|share| stack.weights(share * seconds as f32));
    let mut weights =
        std::array::from_fn(|index| (start[index] + 4.0 * middle[index] + end[index]) / 6.0);
    let is_unblended = |state: u32| {
        view.state(state)
            .root_motion
            .is_some_and(|root| root.unblended)
    };
    if let Some(newest) = stack
        .all()
        .iter()
        .rposition(|playhead| is_unblended(playhead.state))
    {
        weights[..newest].fill(0.0);
        weights[newest] = 1.0;
    }
    weights
}
