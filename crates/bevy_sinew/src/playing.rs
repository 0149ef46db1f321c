//! Advancing animators, and what comes of that: root motion and events.

use bevy::ecs::query::QueryFilter;
use bevy::prelude::*;
use sinew::animator::{
    EventId, EventKind, EventValue, LayerId, ParameterId, ParameterValue, StateId,
};

use crate::binding::Nodes;
use crate::rig::Rig;

/// A character's playback, for the game to set parameters and play actions on. [`Animated`](crate::Animated)
/// inserts it. For a graph that code has built, insert it yourself, with a [`Pose`] of the same skeleton.
#[derive(Component, Clone, Debug, Deref, DerefMut, Reflect)]
#[reflect(opaque, Component, Clone, Debug)]
#[require(Transform, RootMotion, Due)]
pub struct Animator(pub sinew::Animator);

impl Animator {
    /// As [`sinew::Animator::set`], which `Reflect::set` would otherwise hide.
    pub fn set<T: ParameterValue>(&mut self, parameter: ParameterId<T>, value: T) {
        self.0.set(parameter, value);
    }
}

/// What is left to do in this frame.
#[derive(Component, Default)]
pub struct Due {
    /// Whether it has advanced since it was last posed.
    pub needs_pose: bool,
    /// How far it must rise to stand on the ground, in model space.
    pub rise: f32,
}

/// Drives the entities below this one that have its nodes' names. They are sought when it is inserted, and when
/// a scene is spawned there.
#[derive(Component, Clone, Debug, Deref, DerefMut, Reflect)]
#[reflect(opaque, Component, Clone, Debug)]
pub struct Pose(pub sinew::Pose);

/// How far the last frame moved the character, in its entity's own space.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[non_exhaustive]
pub struct RootMotion {
    /// The distance along each axis.
    pub translation: Vec3,
    /// The turn about y, in radians.
    pub turn: f32,
}

impl RootMotion {
    /// Moves and then turns a transform, as is done without [`ManualRootMotion`].
    pub fn apply(self, transform: &mut Transform) {
        transform.translation = transform.transform_point(self.translation);
        // A mirror image turns the other way.
        let turn = self.turn * (transform.scale.x * transform.scale.z).signum();
        transform.rotation = (transform.rotation * Quat::from_rotation_y(turn)).normalize();
    }
}

/// Leaves the entity's transform alone, for a character controller to apply the [`RootMotion`].
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
pub struct ManualRootMotion;

/// A [`sinew::animator::Event`], such as a footstep, a window that opens or a state that is entered.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct AnimatorEvent {
    /// The one with the [`Animator`].
    pub entity: Entity,
    /// What happened.
    pub kind: EventKind,
    /// The name of the event or the window, or else of the state or the action.
    pub name: String,
    /// What it carries, if anything.
    pub value: Option<EventValue>,
    /// Stands for `name`.
    pub id: EventId,
    /// The layer that it happened in.
    pub layer: String,
    /// Stands for `layer`.
    pub layer_id: LayerId,
    /// The state or the action that sent it.
    pub state: String,
    /// Stands for `state`, unless that is an action.
    pub state_id: Option<StateId>,
    /// How much of the pose its source gave.
    pub weight: f32,
    /// How far into the frame it happened, in seconds.
    pub time: f32,
}

pub(crate) fn advance<F: QueryFilter>(
    time: Res<Time>,
    mut characters: Query<
        (
            &mut Animator,
            Option<&mut Rig>,
            &mut Due,
            &Nodes,
            &mut RootMotion,
            &mut Transform,
            Has<ManualRootMotion>,
        ),
        (With<Pose>, F),
    >,
) {
    let seconds = time.delta_secs();
    characters.par_iter_mut().for_each(
        |(mut animator, rig, mut due, nodes, mut motion, mut transform, is_manual)| {
            let step = match rig {
                Some(mut rig) => rig.with(&mut animator, |character| character.advance(seconds)),
                None => animator.advance(seconds),
            };
            due.needs_pose = true;
            let mount = nodes.mount();
            motion.set_if_neq(RootMotion {
                translation: mount.transform_vector3(step.translation.to_array().into()),
                turn: step.turn * mount.z_axis.cross(mount.x_axis).y.signum(),
            });
            if !is_manual && *motion != RootMotion::default() {
                motion.apply(&mut transform);
            }
        },
    );
}

pub(crate) fn stop_root_motion(
    removed: On<Remove, (Animator, Pose)>,
    mut motions: Query<&mut RootMotion>,
) {
    if let Ok(mut motion) = motions.get_mut(removed.entity) {
        *motion = RootMotion::default();
    }
}

pub(crate) fn send_events<F: QueryFilter>(
    animators: Query<(Entity, &Animator), (With<Pose>, F)>,
    mut messages: MessageWriter<AnimatorEvent>,
) {
    for (entity, animator) in animators {
        for event in animator.events() {
            messages.write(AnimatorEvent {
                entity,
                kind: event.kind,
                name: event.name.to_owned(),
                value: event.value.cloned(),
                id: event.id,
                layer: event.layer.to_owned(),
                state: event.state.to_owned(),
                layer_id: event.layer_id,
                state_id: event.state_id,
                weight: event.weight,
                time: event.time,
            });
        }
    }
}
