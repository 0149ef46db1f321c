//! Running an animator's tasks.

use super::plan::{is_opaque, plan};
use crate::animator::state::view::View;
use crate::pose::locals::Locals;
use crate::pose::with_scratch;
use crate::tasks::{Operand, Passes, Runner, Task};

/// Each of at most [`MOST_LANES`](crate::simd::MOST_LANES) playbacks makes the pose of its index.
#[inline(always)]
pub(in crate::animator) fn evaluate<'a>(
    views: impl Iterator<Item = View<'a>>,
    poses: &mut [&mut Locals],
) {
    let mut passes = Passes::default();
    for (pose, view) in views.enumerate() {
        match view.lone_playhead() {
            Some((playhead, state)) if is_opaque(view, 0) => {
                let node = &state.clips[0];
                let mut sample = node
                    .clip
                    .sample_at(node.time_at(playhead.shown(playhead.phase)));
                sample.pose = pose;
                passes.push(0, sample);
            }
            _ if list(view, pose, &mut passes) => {}
            _ => evaluate_layers(view, poses[pose]),
        }
    }
    passes.run(poses);
}

#[inline(never)]
fn list<'a>(view: View<'a>, pose: usize, passes: &mut Passes<'a>) -> bool {
    let mut listing = passes.list(view, pose);
    tasks(
        view,
        #[inline(always)]
        |task| listing.add(task),
    );
    listing.finish()
}

/// Runs each task as it is planned, so that no list is kept.
#[inline(never)]
fn evaluate_layers(view: View<'_>, pose: &mut Locals) {
    let blends_over_inertia =
        (0..view.graph.layers.len() - 1).any(|layer| view.inertia(layer).is_some());
    with_scratch(&view.graph.skeleton, |[_, _, _, plain, spare @ ..]| {
        let plain = blends_over_inertia.then_some(plain);
        let mut runner = Runner::new(view, Operand { pose, plain }, spare);
        tasks(view, |task| runner.run(task));
    });
}

/// Those of the whole pose, now.
#[inline(always)]
pub(in crate::animator) fn tasks(view: View<'_>, mut emit: impl FnMut(Task)) {
    let Some(steady) = view
        .playback
        .steady()
        .filter(|steady| !steady.tasks.is_empty())
    else {
        return plan_anew(view, &mut emit);
    };
    for &(mut task, layer) in &steady.tasks {
        if let Task::Sample {
            state, clip, time, ..
        } = &mut task
        {
            let playhead = &view.playback.layers[usize::from(layer)].all()[0];
            *time = view.graph.states[*state as usize].clips[usize::from(*clip)]
                .time_at(playhead.shown(playhead.phase));
        }
        emit(task);
    }
}

#[inline(never)]
pub(in crate::animator) fn plan_anew(view: View<'_>, emit: &mut dyn FnMut(Task)) {
    plan(view, view.graph.whole_pose() + 1, 0.0, emit);
}
