//! Finding how long a playback stays [steady](Steady), and playing it on meanwhile.

use arrayvec::ArrayVec;

use super::playheads::note_marks;
use super::transitions::is_leaving;
use crate::animator::evaluate::runner::plan_anew;
use crate::animator::evaluate::travel::{laid_over, shares_of_travel};
use crate::animator::graph::Repeat;
use crate::animator::graph::clock::advance_over_markers;
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::state::parameters;
use crate::animator::state::playback::Playback;
use crate::animator::state::playing::{Playing, ROUNDING, Step};
use crate::animator::state::record::Record;
use crate::animator::state::steady::{Calm, Steady, SteadyGait, SteadyLayer, TravelShares};
use crate::animator::state::view::View;
use crate::clip::root_path::Displacement;
use crate::tasks::Task;

/// In seconds. The step in which anything is due is a full one, whatever the rounding.
const MARGIN: f64 = 1e-6;

/// For a playback that has just taken a full step in which nothing changed. `until_change` is as that step cuts its pieces.
#[inline(never)]
pub(super) fn foresee(
    graph: &CompiledGraph,
    playback: &mut Playback,
    until_change: fn(View<'_>, usize) -> f64,
) {
    playback.with_steady(|playback, steady| {
        let view = View::new(graph, playback);
        if is_settled(view) && fill(steady, view, until_change).is_some() {
            playback.calm = Calm::Steady;
        }
    });
}

/// Whether nothing is on its way: no fade, action, inertia, warp or parameter.
fn is_settled(view: View<'_>) -> bool {
    let View { graph, playback } = view;
    let is_calm = |layer: usize| {
        matches!(playback.layers[layer].all(), [only] if only.fade_left == 0.0)
            && view.slot(layer).is_none()
            && playback
                .extras(layer)
                .is_none_or(|extras| extras.warps.is_empty() && extras.passed.is_empty())
    };
    !graph.has_scrubbed_states
        && (0..graph.layers.len()).all(is_calm)
        && (0..=graph.whole_pose()).all(|layer| view.inertia(layer).is_none())
        && !(graph.has_timed_parameters && parameters::any_changes(&playback.parameters))
}

fn fill(
    steady: &mut Steady,
    view: View<'_>,
    until_change: fn(View<'_>, usize) -> f64,
) -> Option<()> {
    steady.seconds_left = f64::INFINITY;
    steady.layers.clear();
    steady.gaits.clear();
    steady.elapsed.clear();
    let mut has_fixed_tasks = true;
    for (index, layer) in view.graph.layers.iter().enumerate() {
        let playing = view.current(index);
        let (rate, length) = (playing.rate, playing.clock.length);
        let mut seconds = until_change(view, index);
        if playing.playhead.repeat() == Repeat::Once && !playing.is_finished() {
            seconds = seconds.min(playing.seconds_over(playing.distance_to(playing.end(), 0.0)));
        }
        seconds -= margin(&playing);
        (seconds > 0.0 && !is_leaving(view, index)).then_some(())?;
        steady.seconds_left = steady.seconds_left.min(seconds);
        if !playing.state().is_empty() || playing.playhead.repeat() == Repeat::Once {
            let gait = steady_gait(view, index, &playing, &mut steady.elapsed)?;
            let (is_plain, loops) = (
                gait.elapsed.is_empty() && gait.travel.is_none(),
                playing.clock.weights.loops(),
            );
            steady
                .layers
                .try_push(SteadyLayer {
                    index: index as u32,
                    is_plain,
                    rate,
                    length,
                    loops,
                })
                .ok()?;
            if !is_plain {
                steady.gaits.try_push(gait).ok()?;
            }
        }
        let follows_curve = layer
            .weight_signal
            .is_some_and(|signal| view.graph.signals[signal].is_keyed);
        // Such a weight changes in the middle of a step, as the layers below it are played on.
        (!follows_curve || view.graph.root_node.is_none()).then_some(())?;
        has_fixed_tasks &= !follows_curve && playing.state().locomotion.is_none();
    }
    steady.quiet_seconds = until_event(view, steady);
    steady.tasks.clear();
    if has_fixed_tasks {
        plan_anew(view, &mut |task| {
            let layer = if let Task::Sample { state, .. } = task {
                view.layer_of(state)
            } else {
                0
            };
            has_fixed_tasks &= steady.tasks.try_push((task, layer as u16)).is_ok();
        });
    }
    if !has_fixed_tasks {
        steady.tasks.clear();
    }
    Some(())
}

fn steady_gait(
    view: View<'_>,
    index: usize,
    playing: &Playing<'_>,
    elapsed: &mut Vec<f64>,
) -> Option<SteadyGait> {
    let (clock, travels) = (
        &playing.clock,
        view.graph.root_node.is_some() && !view.graph.layers[index].is_additive(),
    );
    let (start, shares) = (elapsed.len(), clock.sync_shares());
    (start + shares.len() <= elapsed.capacity()).then(|| elapsed.extend(shares))?;
    let mut layer = SteadyGait {
        elapsed: start..elapsed.len(),
        travel: travels.then(|| shares_of_travel(view, index, playing)),
        clips: ArrayVec::new(),
    };
    let mut fits = true;
    clock.weights.for_each_index(|clip, weight| {
        fits &= playing.state().clips[clip].path.is_empty()
            || layer.clips.try_push((clip as u16, weight)).is_ok();
    });
    fits.then_some(layer)
}

fn margin(playing: &Playing<'_>) -> f64 {
    MARGIN
        + if playing.rate == 0.0 {
            0.0
        } else {
            10.0 * ROUNDING * playing.clock.length / playing.rate.abs()
        }
}

/// The seconds until any layer reaches a clip's mark, or may change its leader.
fn until_event(view: View<'_>, steady: &Steady) -> f64 {
    let mut seconds = f64::INFINITY;
    for layer in steady
        .layers
        .iter()
        .map(|layer| layer.index as usize)
        .filter(|&layer| has_events(view, layer))
    {
        let playing = view.current(layer);
        let (state, mut distance) = (playing.state(), f64::INFINITY);
        let mut reach = |phase: f64| distance = distance.min(playing.distance_to(phase, 0.0));
        state
            .clips
            .iter()
            .flat_map(|node| &node.events)
            .for_each(|mark| reach(mark.phase));
        for spread in &state.event_groups.spreads {
            [spread.start, spread.end, 0.0, 1.0]
                .into_iter()
                .for_each(&mut reach);
        }
        if !playing.is_finished() {
            seconds = seconds.min(playing.seconds_over(distance) - margin(&playing));
        }
    }
    seconds
}

fn has_events(view: View<'_>, layer: usize) -> bool {
    view.state(view.playback.layers[layer].current().state)
        .has_events()
}

/// Takes a whole step, for which it is steady. Gives the root motion, if there can be any. The events' times are shares of
/// `seconds`, and they are in no order.
#[inline(never)]
pub(super) fn play_on_steadily(
    graph: &CompiledGraph,
    playback: &mut Playback,
    seconds: f64,
) -> Option<Displacement> {
    let travel = playback.with_steady(
        #[inline(always)]
        |playback, steady| {
            if seconds < steady.quiet_seconds {
                step_layers(graph, playback, steady, seconds, None)
            } else {
                step_over_events(graph, playback, steady, seconds)
            }
        },
    )?;
    graph
        .root_node
        .map(|_| Displacement::default().then(travel))
}

#[inline(never)]
fn step_over_events(
    graph: &CompiledGraph,
    playback: &mut Playback,
    steady: &mut Steady,
    seconds: f64,
) -> Displacement {
    let mut events = std::mem::take(&mut playback.events);
    let travel = step_layers(graph, playback, steady, seconds, Some(&mut events));
    playback.events = events;
    steady.quiet_seconds = until_event(View::new(graph, playback), steady);
    travel
}

#[inline(always)]
fn step_layers(
    graph: &CompiledGraph,
    playback: &mut Playback,
    steady: &mut Steady,
    seconds: f64,
    mut events: Option<&mut Vec<Record>>,
) -> Displacement {
    let (mut travel, mut gaits) = (Displacement::default(), 0);
    for layer in &steady.layers {
        let step = if layer.is_plain {
            Step::new(
                &playback.layers[layer.index as usize].all()[0],
                seconds * layer.rate,
                layer.length,
                |phase, lengths| phase + lengths,
            )
        } else {
            gaits += 1;
            step_of_gait(
                View::new(graph, playback),
                layer,
                (&steady.gaits[gaits - 1], &steady.elapsed),
                seconds,
                &mut travel,
            )
        };
        let (view, index) = (View::new(graph, playback), layer.index as usize);
        let leader = events
            .as_mut()
            .filter(|_| has_events(view, index))
            .map(|events| note_marks(view, index, seconds, events));
        let stack = &mut playback.layers[index];
        if let Some(leader) = leader {
            stack.all_mut()[0].leader = leader;
        }
        stack.played += step.lengths.abs() * layer.loops;
        stack.all_mut()[0].move_by(step.lengths, step.reached);
    }
    if graph.counts_seconds {
        (0..graph.layers.len())
            .for_each(|layer| playback.extras_mut(graph, layer).seconds += seconds);
    }
    steady.seconds_left -= seconds;
    steady.quiet_seconds -= seconds;
    travel
}

/// `travel` is that of the layers below, and becomes that with this one.
#[inline(never)]
fn step_of_gait(
    view: View<'_>,
    layer: &SteadyLayer,
    (gait, elapsed): (&SteadyGait, &[f64]),
    seconds: f64,
    travel: &mut Displacement,
) -> Step {
    let playhead = &view.playback.layers[layer.index as usize].all()[0];
    let elapsed = &elapsed[gait.elapsed.clone()];
    let step = Step::new(
        playhead,
        seconds * layer.rate,
        layer.length,
        |phase, lengths| match elapsed.len() {
            points @ 2.. if lengths != 0.0 => {
                advance_over_markers(points - 1, |point| elapsed[point], phase, lengths)
            }
            _ => phase + lengths,
        },
    );
    if let Some(TravelShares { reach, covered }) = gait.travel {
        let (from, to) = (
            playhead.on_path(playhead.phase),
            playhead.on_path(step.reached),
        );
        let (mut own, nodes) = (
            Displacement::default(),
            &view.graph.states[playhead.state as usize].clips,
        );
        for &(clip, weight) in &gait.clips {
            own = own.plus(nodes[usize::from(clip)].travel(from, to), weight.into());
        }
        *travel = laid_over(
            view,
            layer.index as usize,
            Displacement::default().plus(own, reach),
            covered,
            *travel,
        );
    }
    step
}
