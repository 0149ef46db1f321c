//! A character's feet, look-at, limbs, face and springs, and props on its sockets.

use bevy::math::Affine3A;
use bevy::prelude::*;
use sinew::{CharacterDef, Error};

use crate::binding::Nodes;
use crate::playing::{Animator, Pose};

/// Runs a character's face, constraints and springs, and all that its [set-up](crate::Animated::with_set_up) or its graph file's
/// `rig` adds. [`Animated`](crate::Animated) inserts it. Points are in the world.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(opaque, Component, Clone, Debug)]
pub struct Rig(sinew::Character);

impl Rig {
    pub(crate) fn new(definition: &CharacterDef) -> Self {
        Self(sinew::Character::new(
            definition,
            sinew::Transform::IDENTITY,
        ))
    }

    /// Calls the whole character, whose animator is otherwise a component of its own.
    pub(crate) fn with<T>(
        &mut self,
        animator: &mut Animator,
        call: impl FnOnce(&mut sinew::Character) -> T,
    ) -> T {
        std::mem::swap(self.0.animator_mut(), animator);
        let outcome = call(&mut self.0);
        std::mem::swap(self.0.animator_mut(), animator);
        outcome
    }

    /// A game may have given the entity an animator and a pose of its own.
    pub(crate) fn fits(&self, pose: &Pose) -> bool {
        self.definition().model().skeleton().node_count() == pose.skeleton().node_count()
    }

    pub(crate) fn position(&self) -> Vec3 {
        self.0.placement().translation.to_array().into()
    }

    /// What it was made from.
    pub fn definition(&self) -> &CharacterDef {
        self.0.definition()
    }

    /// As [`sinew::Character::steer`]. It moves the entity as root motion does.
    pub fn steer(&mut self, velocity: Vec3, facing: impl Into<Option<Vec3>>) {
        self.0.steer(
            velocity.to_array().into(),
            facing.into().map(|way| way.to_array().into()),
        );
    }

    /// As [`sinew::Character::follow`]. The entity must not be a child of the capsule.
    pub fn follow(&mut self, position: Vec3, velocity: Vec3, facing: impl Into<Option<Vec3>>) {
        let facing = facing.into().map(|way| way.to_array().into());
        self.0.follow(
            position.as_dvec3().to_array(),
            velocity.to_array().into(),
            facing,
        );
    }

    /// Tells its feet that the ground has moved in the world, as [`sinew::Character::carry`] does. The game moves the entity, as by
    /// making it a child of that ground.
    pub fn carry(&mut self, motion: Transform) {
        self.0.carry(placement_of(motion.compute_affine()));
    }

    /// As [`sinew::Character::velocity`].
    pub fn velocity(&self) -> Vec3 {
        self.0.velocity().to_array().into()
    }

    /// As [`sinew::Character::look_at`].
    pub fn look_at(&mut self, target: impl Into<Option<Vec3>>) {
        self.0
            .look_at(target.into().map(|point| point.to_array().into()));
    }

    /// As [`sinew::Character::reach`].
    pub fn reach(&mut self, limb: &str, target: Vec3, weight: f32) -> Result<(), Error> {
        self.0
            .reach(limb, sinew::glam::Vec3::from(target.to_array()), weight)
    }

    /// As [`reach`](Self::reach), with a rotation too.
    pub fn reach_transform(
        &mut self,
        limb: &str,
        target: Transform,
        weight: f32,
    ) -> Result<(), Error> {
        self.0
            .reach(limb, placement_of(target.compute_affine()), weight)
    }

    /// As [`sinew::Character::set_foot_weight`].
    pub fn set_foot_weight(&mut self, weight: f32) {
        self.0.set_foot_weight(weight);
    }

    /// As [`sinew::Character::set_expression`].
    pub fn set_expression(&mut self, name: &str, weight: f32) -> Result<(), Error> {
        self.0.set_expression(name, weight)
    }

    /// As [`sinew::Character::set_warp_target`]. The target is that of the model, which the entity's [mount](Nodes::mount) may turn.
    pub fn set_warp_target(
        &mut self,
        animator: &mut Animator,
        window: &str,
        target: impl Into<Option<Transform>>,
    ) -> Result<(), Error> {
        let target = target
            .into()
            .map(|target| placement_of(target.compute_affine()));
        self.with(animator, |character| {
            character.set_warp_target(window, target)
        })
    }

    /// As [`sinew::Character::set_limb_warp_target`], and otherwise as [`set_warp_target`](Self::set_warp_target).
    pub fn set_limb_warp_target(
        &mut self,
        animator: &mut Animator,
        window: &str,
        limb: &str,
        target: Transform,
    ) -> Result<(), Error> {
        let target = placement_of(target.compute_affine());
        self.with(animator, |character| {
            character.set_limb_warp_target(window, limb, target)
        })
    }

    /// As [`sinew::Character::pair`]. Lining up moves each entity as root motion does.
    pub fn pair(
        &mut self,
        animator: &mut Animator,
        (other, its_animator): (&mut Self, &mut Animator),
        paired: sinew::character::PairedAction<'_>,
    ) -> Result<(), Error> {
        self.with(animator, |own| {
            other.with(its_animator, |other| own.pair(other, paired))
        })
    }

    /// Call it when the entity jumps to another place, so that its feet let go and its springs do not whip.
    pub fn teleport(&mut self) {
        self.0.teleport(self.0.placement());
    }
}

/// Holds a child of a character's entity at the [socket](sinew::character::CharacterBuilder::socket) of this name. It stays
/// through reloads.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone, Debug)]
#[require(Transform)]
pub struct Socket(pub String);

fn placement_of(matrix: Affine3A) -> sinew::Transform {
    sinew::Transform::from_affine(sinew::glam::Affine3A::from_cols_array(
        &matrix.to_cols_array(),
    ))
}

/// This frame's transforms have not been propagated yet.
pub(crate) fn place<F: bevy::ecs::query::QueryFilter>(
    mut rigs: Query<(&mut Rig, &Nodes, &Transform, Option<&ChildOf>), F>,
    above: Query<(&Transform, Option<&ChildOf>)>,
) {
    rigs.par_iter_mut()
        .for_each(|(mut rig, nodes, transform, mut parent)| {
            let mut to_world = transform.compute_affine() * nodes.mount();
            while let Some(Ok((transform, next))) = parent.map(|parent| above.get(parent.parent()))
            {
                (to_world, parent) = (transform.compute_affine() * to_world, next);
            }
            rig.0.set_placement(placement_of(to_world));
        });
}

/// A wrong name is logged when the socket or the pose is new, and the prop stays where it is.
pub(crate) fn drive_sockets(
    characters: Query<(&Rig, Ref<Pose>, &Nodes)>,
    props: Query<(Ref<Socket>, &ChildOf, &mut Transform)>,
) {
    for (socket, parent, mut transform) in props {
        let character = characters.get(parent.parent()).ok();
        let Some((rig, pose, nodes)) = character.filter(|(rig, pose, _)| rig.fits(pose)) else {
            continue;
        };
        match rig.definition().socket(&socket.0, &pose) {
            Ok(place) => {
                let place = nodes.mount() * Affine3A::from_cols_array(&place.to_cols_array());
                transform.set_if_neq(Transform::from_matrix(place.into()));
            }
            Err(error) if socket.is_changed() || pose.is_added() => {
                error!("{}: {error}", parent.parent())
            }
            Err(_) => {}
        }
    }
}
