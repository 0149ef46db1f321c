//! Writing poses to entities. What has not changed is not written, so Bevy can pass over it.

use bevy::mesh::morph::MorphWeights;
use bevy::prelude::*;

use crate::Pose;

/// An entity that follows a node of another's [`Pose`].
#[derive(Component)]
pub(crate) struct Driven {
    owner: Entity,
    node: usize,
}

impl Driven {
    pub fn new(owner: Entity, node: usize) -> Self {
        Self { owner, node }
    }
}

/// Its pose has hidden it. Any other entity's visibility is the game's.
#[derive(Component)]
pub(crate) struct HiddenByPose;

pub(crate) fn drive_transforms(poses: Query<&Pose>, mut nodes: Query<(&Driven, &mut Transform)>) {
    nodes.par_iter_mut().for_each(|(driven, mut transform)| {
        if let Ok(pose) = poses.get(driven.owner) {
            let local = pose.local(driven.node);
            transform.set_if_neq(Transform {
                translation: local.translation.to_array().into(),
                rotation: Quat::from_array(local.rotation.to_array()),
                scale: local.scale.to_array().into(),
            });
        }
    });
}

pub(crate) fn drive_morphs(poses: Query<&Pose>, nodes: Query<(&Driven, &mut MorphWeights)>) {
    for (driven, mut morphs) in nodes {
        let weights = poses
            .get(driven.owner)
            .map_or(&[][..], |pose| pose.morph_weights(driven.node));
        let count = weights.len().min(morphs.weights().len());
        if morphs.weights()[..count] != weights[..count] {
            morphs.weights_mut()[..count].copy_from_slice(&weights[..count]);
        }
    }
}

pub(crate) fn drive_visibility(
    commands: ParallelCommands,
    poses: Query<&Pose>,
    mut nodes: Query<
        (Entity, Option<&Driven>, &mut Visibility, Has<HiddenByPose>),
        Or<(With<Driven>, With<HiddenByPose>)>,
    >,
) {
    nodes
        .par_iter_mut()
        .for_each(|(entity, driven, mut visibility, was_hidden)| {
            let is_hidden = driven.is_some_and(|driven| {
                poses
                    .get(driven.owner)
                    .is_ok_and(|pose| pose.is_hidden(driven.node))
            });
            if is_hidden && !was_hidden {
                *visibility = Visibility::Hidden;
                commands.command_scope(|mut commands| {
                    _ = commands.entity(entity).try_insert(HiddenByPose)
                });
            } else if was_hidden && !is_hidden {
                *visibility = Visibility::Inherited;
                commands.command_scope(|mut commands| {
                    _ = commands.entity(entity).try_remove::<HiddenByPose>()
                });
            }
        });
}
