//! Running an animator's tasks.

use super::plan::{is_opaque, plan};
use crate::animator::state::view::View;
use crate::pose::locals::Locals;
use crate::pose::with_scratch;
use crate::tasks::{Operand, PoseTask, Runner};

/// Runs each task as it is planned, so that no list is kept.
#[inline]
pub(in crate::animator) fn evaluate(view: View<'_>, pose: &mut Locals) {
    match view.lone_playhead() {
        Some((playhead, state)) if is_opaque(view, 0) => {
            let node = &state.clips[0];
            node.clip
                .sample_locals(node.time_at(playhead.shown(playhead.phase)), pose);
        }
        _ => evaluate_layers(view, pose),
    }
}

#[inline(never)]
fn evaluate_layers(view: View<'_>, pose: &mut Locals) {
    with_runner(view, pose, |runner| {
        plan(view, view.graph.whole_pose() + 1, 0.0, |task| {
            runner.run(task)
        });
    });
}

/// `tasks` were planned for this playback as it is.
pub(in crate::animator) fn run(
    view: View<'_>,
    tasks: impl Iterator<Item = PoseTask>,
    pose: &mut Locals,
) {
    with_runner(view, pose, |runner| tasks.for_each(|task| runner.run(task)));
}

#[inline(always)]
fn with_runner<'a>(
    view: View<'a>,
    pose: &mut Locals,
    work: impl FnOnce(&mut Runner<'_, View<'a>>),
) {
    let blends_over_inertia =
        (0..view.graph.layers.len() - 1).any(|layer| view.inertia(layer).is_some());
    with_scratch(&view.graph.skeleton, |[_, _, _, plain, spare @ ..]| {
        let plain = blends_over_inertia.then_some(plain);
        work(&mut Runner::new(view, Operand { pose, plain }, spare));
    });
}
