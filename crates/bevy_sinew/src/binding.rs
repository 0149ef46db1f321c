//! Finding the entity of each of a skeleton's nodes.

use std::borrow::Cow;
use std::collections::HashMap;

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy::world_serialization::{WorldInstance, WorldInstanceReady, WorldInstanceSpawner};
use sinew::Skeleton;

use crate::Pose;
use crate::driving::Driven;

/// What was found below an entity with a [`Pose`].
#[derive(Component, Default)]
pub(crate) struct Binding {
    /// From model space to the entity's own. Bevy may have turned a scene to face its own way.
    pub mount: Affine3A,
    entities: Vec<Entity>,
    /// The nodes without an entity, until one of them has been warned of.
    missing: Vec<usize>,
}

/// Its nodes' entities are to be sought.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub(crate) struct Unbound;

pub(crate) fn note_pose(inserted: On<Insert, Pose>, mut commands: Commands) {
    commands
        .entity(inserted.entity)
        .try_insert_if_new(Binding::default())
        .try_insert(Unbound);
}

pub(crate) fn note_scene(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    parents: Query<&ChildOf>,
    poses: Query<(), With<Pose>>,
) {
    let mut upwards = [ready.entity]
        .into_iter()
        .chain(parents.iter_ancestors(ready.entity));
    if let Some(owner) = upwards.find(|&entity| poses.contains(entity)) {
        commands.entity(owner).try_insert(Unbound);
    }
}

/// Before a pose is replaced or removed, since another's nodes may have other indices.
pub(crate) fn release_nodes(
    discarded: On<Discard, Pose>,
    mut commands: Commands,
    mut bindings: Query<&mut Binding>,
) {
    if let Ok(mut binding) = bindings.get_mut(discarded.entity) {
        binding.release(&mut commands);
    }
}

impl Binding {
    fn release(&mut self, commands: &mut Commands) {
        self.missing.clear();
        for entity in self.entities.drain(..) {
            commands.entity(entity).try_remove::<Driven>();
        }
    }
}

pub(crate) fn bind(
    mut commands: Commands,
    scene: Hierarchy,
    unbound: Query<(Entity, &Pose, &mut Binding), With<Unbound>>,
) {
    for (owner, pose, mut binding) in unbound {
        commands.entity(owner).try_remove::<Unbound>();
        binding.release(&mut commands);
        let skeleton = pose.skeleton();
        let entities = scene.entities_of(skeleton, owner);
        for (node, entity) in entities.iter().enumerate() {
            match *entity {
                Some(entity) => {
                    commands.entity(entity).try_insert(Driven::new(owner, node));
                    binding.entities.push(entity);
                }
                None => binding.missing.push(node),
            }
        }
        match skeleton.depth_first().find_map(|node| entities[node]) {
            Some(root) => binding.mount = scene.between(root, owner),
            None if scene.has_spawned_below(owner) => {}
            // Its scene may yet come.
            None => binding.missing.clear(),
        }
    }
}

/// A node that rests needs no entity, as when it is in another of the file's scenes.
pub(crate) fn warn_of_missing_nodes(characters: Query<(Entity, &Pose, &mut Binding)>) {
    for (entity, pose, mut binding) in characters {
        let skeleton = pose.skeleton();
        if let Some(&node) = binding
            .missing
            .iter()
            .find(|&&node| pose.local(node) != skeleton.rest(node))
        {
            let (name, count) = (name_in_bevy(skeleton, node), binding.missing.len());
            warn!(
                "the node {name:?} moves, but {entity} has no entity of that name under the same parents; {count} nodes have none"
            );
            binding.missing.clear();
        }
    }
}

fn name_in_bevy(skeleton: &Skeleton, node: usize) -> Cow<'_, str> {
    match skeleton.name(node) {
        "" => format!("GltfNode{node}").into(),
        name => name.into(),
    }
}

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    /// Another character, such as a rider, keeps its own nodes. A node's meshes are entities below it.
    nodes: Query<
        'w,
        's,
        (Option<&'static Name>, &'static Transform),
        (Without<Pose>, Without<crate::Animated>, Without<Mesh3d>),
    >,
    children: Query<'w, 's, &'static Children>,
    parents: Query<'w, 's, &'static ChildOf>,
    scenes: Query<'w, 's, &'static WorldInstance>,
    spawner: Res<'w, WorldInstanceSpawner>,
}

impl Hierarchy<'_, '_> {
    /// A root may be at any depth below `owner`. Any other node must be directly below its parent, or
    /// its transform would mean something else.
    fn entities_of(&self, skeleton: &Skeleton, owner: Entity) -> Vec<Option<Entity>> {
        let mut entities = vec![None; skeleton.node_count()];
        let roots = skeleton
            .depth_first()
            .filter(|&node| skeleton.parent(node).is_none());
        self.pair(skeleton, roots, self.descendants(owner), &mut entities);
        for node in skeleton.depth_first() {
            if let Some(entity) = entities[node] {
                self.pair(
                    skeleton,
                    skeleton.children(node),
                    self.children(entity),
                    &mut entities,
                );
            }
        }
        entities
    }

    /// Gives each of `nodes` one of `candidates` that has its name. Where names repeat, it takes the one with the most
    /// of its children's names, then the nearest to its rest transform, and then the one with the fewest children.
    /// A scene's own entity often has the name of one of its nodes.
    fn pair(
        &self,
        skeleton: &Skeleton,
        nodes: impl Iterator<Item = usize>,
        candidates: impl IntoIterator<Item = Entity>,
        entities: &mut [Option<Entity>],
    ) {
        let mut by_name = HashMap::<&str, Vec<Entity>>::new();
        for entity in candidates {
            by_name.entry(self.name(entity)).or_default().push(entity);
        }
        for node in nodes {
            let Some(namesakes) = by_name.get_mut(&*name_in_bevy(skeleton, node)) else {
                continue;
            };
            let misfit = |entity: Entity| {
                let lacks = |&child: &usize| {
                    self.children(entity)
                        .all(|own| self.name(own) != name_in_bevy(skeleton, child))
                };
                let rest = Vec3::from(skeleton.rest(node).translation.to_array());
                // The bits of a distance sort as the distance does.
                (
                    skeleton.children(node).filter(lacks).count(),
                    self.transform(entity).translation.distance(rest).to_bits(),
                    self.children(entity).count(),
                )
            };
            let best = (0..namesakes.len())
                .min_by_key(|&index| (namesakes.len() > 1).then(|| misfit(namesakes[index])));
            entities[node] = best.map(|index| namesakes.remove(index));
        }
    }

    fn children(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.children
            .relationship_sources(entity)
            .filter(|&child| self.nodes.contains(child))
    }

    /// The shallowest first.
    fn descendants(&self, entity: Entity) -> Vec<Entity> {
        let (mut all, mut next) = (Vec::from_iter(self.children(entity)), 0);
        while let Some(&entity) = all.get(next) {
            all.extend(self.children(entity));
            next += 1;
        }
        all
    }

    fn has_spawned_below(&self, entity: Entity) -> bool {
        let mut scenes = self
            .scenes
            .iter_many([entity].into_iter().chain(self.descendants(entity)));
        scenes.any(|scene| self.spawner.instance_is_ready(**scene))
    }

    fn name(&self, entity: Entity) -> &str {
        self.nodes
            .get(entity)
            .ok()
            .and_then(|(name, _)| name)
            .map_or("", Name::as_str)
    }

    fn transform(&self, entity: Entity) -> Transform {
        self.nodes
            .get(entity)
            .map_or(Transform::IDENTITY, |(_, transform)| *transform)
    }

    /// The product of the transforms above `entity` and below `top`.
    fn between(&self, entity: Entity, top: Entity) -> Affine3A {
        let above = self
            .parents
            .iter_ancestors(entity)
            .take_while(|&own| own != top);
        above.fold(Affine3A::IDENTITY, |below, own| {
            self.transform(own).compute_affine() * below
        })
    }
}
