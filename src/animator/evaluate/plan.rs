//! The tasks that make an animator's pose.

use super::curves::weight_of_layer;
use super::samples::{Sample, for_each_sample};
use crate::animator::state::inertia::{Inertia, InertiaStage};
use crate::animator::state::view::View;
use crate::tasks::{RegionId, Register, Task};

/// Lists the tasks for the result of the first `count` layers, as it will be `ahead` seconds from now. The whole pose's
/// inertia counts as one after the last. What has no weight, or is hidden, gets none.
#[inline(always)]
pub(in crate::animator) fn plan(
    view: View<'_>,
    count: usize,
    ahead: f32,
    mut emit: impl FnMut(Task),
) {
    let layers = count.min(view.graph.layers.len());
    let base = (0..layers).rfind(|&layer| hides_what_is_below(view, layer));
    if base.is_none() {
        emit(Task::Rest);
    }
    for index in base.unwrap_or(0)..layers {
        let layer = &view.graph.layers[index];
        let weight = weight_of_layer(view, index);
        let zones = if is_staggered(view, index) {
            &layer.zones[..]
        } else {
            &[]
        };
        for zone in 0..if weight > 0.0 { zones.len().max(1) } else { 0 } {
            let region = zones.get(zone).copied();
            let into = match layer.keyed_only {
                _ if Some(index) == base => Register::Result,
                true => Register::LayerOverResult,
                false => Register::Layer,
            };
            let mut total = 0.0;
            for_each_sample(
                view,
                index,
                region.map(|_| zone),
                ahead,
                |Sample {
                     state,
                     clip,
                     time,
                     weight,
                     is_take,
                 }| {
                    total += weight;
                    let share = if total > weight { weight / total } else { 1.0 };
                    emit(if is_take {
                        Task::Take {
                            into,
                            state,
                            clip,
                            time,
                            share,
                        }
                    } else {
                        Task::Sample {
                            into,
                            state,
                            clip,
                            time,
                            share,
                        }
                    });
                },
            );
            let (space, region, weight) = (
                layer.space,
                region.or(layer.region),
                (weight * total).min(1.0),
            );
            if into != Register::Result && weight > 0.0 {
                emit(if layer.is_additive() {
                    Task::Add {
                        space,
                        region,
                        weight,
                    }
                } else {
                    Task::Blend {
                        space,
                        region,
                        weight,
                    }
                });
            }
        }
        if let Some(inertia) = view.inertia(index) {
            plan_inertia(view, index, inertia, weight, ahead, &mut emit);
        }
    }
    if let Some(inertia) = view.inertia(layers).filter(|_| count > layers) {
        plan_inertia(view, layers, inertia, 1.0, ahead, &mut emit);
    }
}

#[inline(never)]
fn plan_inertia(
    view: View<'_>,
    index: usize,
    own: &Inertia,
    weight: f32,
    ahead: f32,
    emit: &mut dyn FnMut(Task),
) {
    let layer = view.graph.layers.get(index);
    let (inertia, region) = (index as u16, layer.and_then(|layer| layer.region));
    if own.stage == InertiaStage::Captured {
        return emit(Task::Hold {
            inertia,
            region,
            ahead,
        });
    }
    let mut decay = |region: Option<RegionId>, share_of_length: f32| {
        let (of_offset, of_velocity) = own.remains(ahead, share_of_length);
        let share = own.share_at(weight);
        emit(Task::Decay {
            inertia,
            region,
            of_offset: share * of_offset,
            of_velocity: share * of_velocity,
        });
    };
    match layer.filter(|layer| own.profile.is_some() && !layer.zones.is_empty()) {
        Some(layer) => {
            for (zone, &region) in layer.zones.iter().enumerate() {
                decay(Some(region), layer.share_of(own.profile, zone));
            }
        }
        None => decay(region, 1.0),
    }
}

/// Whether a fade is running in which some joints are quicker than others.
#[inline]
fn is_staggered(view: View<'_>, layer: usize) -> bool {
    let fading = &view.playback.layers[layer].all()[1..];
    fading.iter().any(|playhead| playhead.profile.is_some())
}

#[inline]
fn hides_what_is_below(view: View<'_>, index: usize) -> bool {
    let mut playheads = view.playback.layers[index].all().iter();
    is_opaque(view, index)
        && !is_staggered(view, index)
        && playheads.all(|playhead| !view.state(playhead.state).is_empty())
}

/// Whether whatever the layer plays replaces all below it.
#[inline]
pub(super) fn is_opaque(view: View<'_>, index: usize) -> bool {
    let layer = &view.graph.layers[index];
    layer.region.is_none()
        && !layer.is_additive()
        && !layer.keyed_only
        && weight_of_layer(view, index) == 1.0
}
