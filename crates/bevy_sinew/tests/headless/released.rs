//! The released API, item by item. If this stops compiling, mend the plugin and leave this file.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_sinew::sinew::animator::{EventId, EventKind, LayerId, StateId};
use bevy_sinew::*;

const _: fn(Handle<Character>) -> Animated = Animated::new;
const _: fn(Animated, Handle<GraphFile>) -> Animated = Animated::with_graph;
const _: fn(&Animated) -> &Handle<Character> = Animated::character;
const _: fn(&Animated) -> Option<&Handle<GraphFile>> = Animated::graph;
const _: fn(sinew::Asset) -> Character = Character;
const _: fn(sinew::Animator) -> Animator = Animator;
const _: fn(sinew::Pose) -> Pose = Pose;
const _: fn(&Character) -> &sinew::Asset = |own| own;
const _: fn(&mut Animator) -> &mut sinew::Animator = |own| own;
const _: fn(&mut Pose) -> &mut sinew::Pose = |own| own;
const _: fn(&Nodes, usize) -> Option<Entity> = Nodes::entity;
const _: fn(&Nodes) -> Affine3A = Nodes::mount;
const _: fn(On<NodesReady>) -> Entity = |ready| ready.entity;
const _: fn(RootMotion, &mut Transform) = RootMotion::apply;
const _: fn(RootMotion) -> (Vec3, f32) = |own| (own.translation, own.turn);
const _: fn(AnimatorEvent) -> (Entity, EventKind, [String; 3], [f32; 2]) = |own| {
    (
        own.entity,
        own.kind,
        [own.name, own.layer, own.state],
        [own.weight, own.time],
    )
};
const _: fn(AnimatorEvent) -> (EventId, LayerId, Option<StateId>) =
    |own| (own.id, own.layer_id, own.state_id);
const _: (SinewPlugin, ManualRootMotion) = (SinewPlugin, ManualRootMotion);
const _: [SinewSystems; 4] = [
    SinewSystems::Prepare,
    SinewSystems::Play,
    SinewSystems::EditPose,
    SinewSystems::Drive,
];
