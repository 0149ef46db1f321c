//! A chain of three nodes, and clips that can be told apart by where they put node 1.

use sinew::animator::*;
use sinew::glam::{Quat, Vec3};
use sinew::*;

/// Each clip's x is its own time. Its y is 10 for "A", 20 for "B" and 30 for "C", which last 1, 2
/// and 0.5 seconds. Node 2's morph weight is a hundredth of that y. "Still" has no length.
pub fn model() -> Model {
    let mut tip = Node::new("tip", Some(1), Transform::IDENTITY);
    tip.morph_weights = vec![0.0];
    let nodes = [
        Node::new("root", None, Transform::IDENTITY),
        Node::new("mid", Some(0), Transform::IDENTITY),
        tip,
    ];
    let skeleton = Skeleton::new(nodes).unwrap();
    let clips = [
        ("A", 1.0, 10.0),
        ("B", 2.0, 20.0),
        ("C", 0.5, 30.0),
        ("Still", 0.0, 40.0),
    ]
    .map(|(name, length, y)| {
        let keys = [0.0, length].map(|time| (time, Vec3::new(time, y, 0.0)));
        let turn = [(0.0, Quat::from_rotation_x(y / 20.0))];
        let morph = Channel::new(2, Property::MorphWeight(0), [0.0], vec![y / 100.0]);
        Clip::new(
            name,
            &skeleton,
            [
                Channel::translations(1, keys),
                Channel::translations(2, keys),
                Channel::rotations(2, turn),
                morph,
            ],
        )
        .unwrap()
    });
    Model::new(&skeleton, Vec::new(), Vec::new())
        .unwrap()
        .with_clips(clips)
        .unwrap()
}

/// With float parameters "x" and "y", a bool "on" and a trigger "go".
pub fn builder() -> GraphBuilder {
    Graph::builder(&model())
        .float("x", 0.0)
        .float("y", 0.0)
        .bool("on", false)
        .trigger("go")
}

pub fn playing(motion: impl Into<Motion>) -> Animator {
    Animator::new(&builder().layer(Layer::new("base", motion)).build().unwrap())
}

pub fn pose(animator: &Animator) -> Pose {
    let mut pose = Pose::new(model().skeleton());
    animator.evaluate(&mut pose);
    pose
}

/// Asserts node 1's x and y: the clips' mean time, and their mean label.
#[track_caller]
pub fn assert_shows(animator: &Animator, time: f32, label: f32) {
    crate::assert_near!(
        pose(animator).local(1).translation,
        Vec3::new(time, label, 0.0),
        1e-4
    );
}

/// Advances, and gives the events: a clip's by name, a finished state as "name." and an entered
/// one as ">name".
pub fn step(animator: &mut Animator, dt: f32) -> Vec<String> {
    animator.advance(dt);
    let describe = |event: Event| match event.kind {
        EventKind::Finished => format!("{}.", event.name),
        EventKind::StateChanged => format!(">{}", event.name),
        _ => event.name.to_owned(),
    };
    animator.events().map(describe).collect()
}

/// Cuts `ticks` 64ths of a second into random steps, some of them 0, whose sum is exact.
pub fn random_steps(rng: &mut fastrand::Rng, mut ticks: u32) -> Vec<f32> {
    let longest = [3, 20, 200][rng.usize(..3)];
    let mut steps = Vec::new();
    while ticks > 0 {
        let step = rng.u32(..=longest).min(ticks);
        ticks -= step;
        steps.push(step as f32 / 64.0);
    }
    steps
}

pub fn label(animator: &Animator) -> f32 {
    pose(animator).local(1).translation.y
}

/// A new animator with what this one saves.
pub fn restored(animator: &Animator) -> Animator {
    let (mut copy, mut bytes) = (Animator::new(animator.graph()), Vec::new());
    animator.save(&mut bytes);
    copy.restore(&bytes).unwrap();
    copy
}
