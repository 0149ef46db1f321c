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

/// The entities of a [`Pose`]'s nodes. It comes with the pose, and is empty until the scene has spawned.
#[derive(Component, Debug, Default)]
pub struct Nodes {
    mount: Affine3A,
    entities: Vec<Option<Entity>>,
    /// The parent of the highest entity, as it was last found.
    scene: Option<Entity>,
    /// The nodes without an entity, until one of them has been warned of.
    missing: Vec<usize>,
}

impl Nodes {
    /// That of the node with this index in the pose's skeleton.
    pub fn entity(&self, node: usize) -> Option<Entity> {
        *self.entities.get(node)?
    }

    /// From the pose's model space to the space of the entity that has it. Bevy may have turned the scene, or the
    /// scene may be on a child.
    pub fn mount(&self) -> Affine3A {
        self.mount
    }

    fn release(&mut self, commands: &mut Commands) {
        self.missing.clear();
        for entity in self.entities.drain(..).flatten() {
            commands.entity(entity).try_remove::<Driven>();
        }
    }
}

/// [`Nodes`] has found a scene: at first, and whenever Bevy has spawned it anew. Attach props here.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NodesReady {
    /// The one with the [`Nodes`].
    pub entity: Entity,
}

/// Its nodes' entities are to be sought.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub(crate) struct Unbound;

pub(crate) fn note_pose(inserted: On<Insert, Pose>, mut commands: Commands) {
    commands
        .entity(inserted.entity)
        .try_insert_if_new(Nodes::default())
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
    mut characters: Query<&mut Nodes>,
) {
    if let Ok(mut nodes) = characters.get_mut(discarded.entity) {
        nodes.release(&mut commands);
    }
}

/// A node that the game has taken from its parent, such as a dropped sword, is the game's.
pub(crate) fn release_moved_node(
    discarded: On<Discard, ChildOf>,
    mut commands: Commands,
    driven: Query<(), With<Driven>>,
) {
    if driven.contains(discarded.entity) {
        commands.entity(discarded.entity).try_remove::<Driven>();
    }
}

pub(crate) fn bind(
    mut commands: Commands,
    scene: Hierarchy,
    unbound: Query<(Entity, &Pose, &mut Nodes), With<Unbound>>,
) {
    for (owner, pose, mut nodes) in unbound {
        commands.entity(owner).try_remove::<Unbound>();
        nodes.release(&mut commands);
        let skeleton = pose.skeleton();
        let entities = scene.entities_of(skeleton, owner);
        for (node, entity) in entities.iter().enumerate() {
            match *entity {
                Some(entity) => _ = commands.entity(entity).try_insert(Driven::new(owner, node)),
                None => nodes.missing.push(node),
            }
        }
        let root = skeleton.depth_first().find_map(|node| entities[node]);
        let parent = root.and_then(|root| Some(scene.parents.get(root).ok()?.parent()));
        if parent.is_some() && parent != nodes.scene {
            commands.trigger(NodesReady { entity: owner });
        }
        // Its scene may yet come.
        if root.is_none() && !scene.has_spawned_below(owner) {
            nodes.missing.clear();
        }
        nodes.scene = parent;
        nodes.entities = entities;
    }
}

pub(crate) fn follow_mounts(scene: Hierarchy, characters: Query<(Entity, &mut Nodes)>) {
    for (owner, nodes) in characters {
        if let Some(parent) = nodes.scene {
            nodes
                .map_unchanged(|nodes| &mut nodes.mount)
                .set_if_neq(scene.up_to(parent, owner));
        }
    }
}

/// A node that rests needs no entity, as when it is in another of the file's scenes.
pub(crate) fn warn_of_missing_nodes(characters: Query<(Entity, &Pose, &mut Nodes)>) {
    for (entity, pose, mut nodes) in characters {
        let skeleton = pose.skeleton();
        if let Some(&node) = nodes
            .missing
            .iter()
            .find(|&&node| pose.local(node) != skeleton.rest(node))
        {
            let name = name_in_bevy(skeleton, node);
            let count = nodes.missing.len();
            warn!(
                "the node {name:?} moves, but {entity} has no entity of that name under the same parents; {count} nodes have none"
            );
            nodes.missing.clear();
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
    /// of its children's names, then the nearest to its rest transform, and then the one whose subtree is
    /// nearest in size.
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
                    (1 + self.descendants(entity).len()).abs_diff(skeleton.subtree(node).count()),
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
        let mut all = Vec::from_iter(self.children(entity));
        let mut next = 0;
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

    /// The product of the transforms from `entity` up to `top`, without that one's.
    fn up_to(&self, entity: Entity, top: Entity) -> Affine3A {
        let above = [entity]
            .into_iter()
            .chain(self.parents.iter_ancestors(entity))
            .take_while(|&own| own != top);
        above.fold(Affine3A::IDENTITY, |below, own| {
            self.transform(own).compute_affine() * below
        })
    }
}
