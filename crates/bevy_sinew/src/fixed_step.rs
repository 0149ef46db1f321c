//! Characters that play in Bevy's fixed steps, and what is shown of them between two.

use bevy::prelude::*;

use crate::playing::{Animator, Pose};

/// Plays its entity in `FixedPostUpdate`, so that events and root motion come in the steps of the game's physics. The pose that is
/// drawn lies between those of the last two steps.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[require(Steps)]
pub struct FixedStep;

/// The poses of the step before the last, and of the last.
#[derive(Component, Default)]
pub(crate) struct Steps(Option<[sinew::Pose; 2]>);

type Stepping = (With<FixedStep>, With<Animator>);

/// Another pose may be for another skeleton.
pub(crate) fn forget_steps(
    discarded: On<Discard, (Pose, Animator, FixedStep)>,
    mut steps: Query<&mut Steps>,
) {
    if let Ok(mut steps) = steps.get_mut(discarded.entity) {
        steps.0 = None;
    }
}

/// So that the game's fixed systems see the same pose at any frame rate.
pub(crate) fn show_last_step(characters: Query<(&Steps, &mut Pose), Stepping>) {
    for (steps, mut pose) in characters {
        if let Some([_, last]) = &steps.0 {
            pose.copy_from(last);
        }
    }
}

pub(crate) fn keep_step(characters: Query<(&mut Steps, &Pose), Stepping>) {
    for (mut steps, pose) in characters {
        let poses = steps
            .0
            .get_or_insert_with(|| [pose.0.clone(), pose.0.clone()]);
        poses.swap(0, 1);
        poses[1].copy_from(pose);
    }
}

pub(crate) fn show_between_steps(
    time: Res<Time<Fixed>>,
    characters: Query<(&Steps, &Animator, &mut Pose), Stepping>,
) {
    for (steps, animator, mut pose) in characters {
        match &steps.0 {
            Some([before, last]) => {
                pose.copy_from(before);
                pose.blend(last, time.overstep_fraction());
            }
            None => animator.evaluate(&mut pose),
        }
    }
}
