//! Posing the characters that have advanced, on the ground that the game finds for them.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sinew::rigging::GroundHit;

use crate::binding::Nodes;
use crate::playing::{Animator, Due, ManualRootMotion, Pose};
use crate::rig::Rig;

/// For a system in [`SinewSystems::Ground`](crate::SinewSystems::Ground), which casts the feet's rays in the game's physics.
#[derive(SystemParam)]
pub struct Ground<'w, 's> {
    characters: Query<
        'w,
        's,
        (
            Entity,
            &'static mut Due,
            &'static mut Animator,
            &'static mut Pose,
            Option<&'static mut Rig>,
            Has<ManualRootMotion>,
        ),
    >,
    cameras: Query<'w, 's, (&'static Camera, &'static GlobalTransform), With<Camera3d>>,
}

impl Ground<'_, '_> {
    /// Poses every character, and stands those with gaits on the ground. `cast` gets its entity, a ray in the world and that ray's length, and gives the point that is hit
    /// and the normal there.
    pub fn cast(&mut self, cast: impl Fn(Entity, Ray3d, f32) -> Option<(Vec3, Vec3)> + Sync) {
        let cameras = &self.cameras;
        self.characters.par_iter_mut().for_each(
            |(entity, mut due, mut animator, mut pose, rig, is_manual)| {
                if !std::mem::take(&mut due.needs_pose) {
                    return;
                }
                let Some(mut rig) = rig.filter(|rig| rig.fits(&pose)) else {
                    return animator.evaluate(&mut pose);
                };
                let eyes = cameras.iter().filter(|(camera, _)| camera.is_active);
                let distance = eyes
                    .map(|(_, eye)| eye.translation().distance(rig.position()))
                    .reduce(f32::min);
                let ground = |ray: sinew::Ray| {
                    let direction = Dir3::new(ray.direction.to_array().into()).ok()?;
                    let (point, normal) = cast(
                        entity,
                        Ray3d::new(ray.origin.to_array().into(), direction),
                        ray.length,
                    )?;
                    Some(GroundHit::new(
                        point.to_array().into(),
                        normal.to_array().into(),
                    ))
                };
                let number = entity.index_u32() as usize;
                rig.with(&mut animator, |character| {
                    let before = character.placement();
                    character.stand(ground);
                    if is_manual {
                        character.set_placement(before);
                    } else if character.placement() != before {
                        due.rise = before
                            .inverse_transform_point(character.placement().translation)
                            .y;
                    }
                    character.evaluate_into(&mut pose, number, distance.unwrap_or(0.0), ground)
                });
            },
        );
    }
}

/// Without a system of the game's, feet stay at the heights that the clips give them.
pub(crate) fn pose_without_ground(mut ground: Ground) {
    ground.cast(|_, _, _| None);
}

/// It is apart from [`Ground`], so that the game's system may read transforms.
pub(crate) fn rise(characters: Query<(&mut Due, &Nodes, &mut Transform)>) {
    for (mut due, nodes, mut transform) in characters {
        if due.rise != 0.0 {
            let rise = nodes
                .mount()
                .transform_vector3(Vec3::Y * std::mem::take(&mut due.rise));
            transform.translation = transform.transform_point(rise);
        }
    }
}
