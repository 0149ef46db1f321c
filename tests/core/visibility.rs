use sinew::glam::{Affine3A, Vec3};
use sinew::mesh::MeshData;
use sinew::retarget::Retargeter;
use sinew::*;

use crate::support::counting::assert_steady;
use crate::support::rigs::sampled;

/// "body" at the origin, with "sword" hidden at x = 2 and its "gem" at x = 4. Each has a triangle.
/// "draw" shows the sword from 1 s to 2 s, and "idle" keys nothing.
fn model() -> Model {
    let beside = Transform::from_translation(Vec3::X * 2.0);
    let mut nodes = [
        Node::new("gem", Some(2), beside),
        Node::new("body", None, Transform::IDENTITY),
        Node::new("sword", Some(1), beside),
    ];
    nodes[2].hidden = true;
    let skeleton = Skeleton::new(nodes).unwrap();
    let mesh = Mesh::new(MeshData::new(
        vec![Vec3::ZERO, Vec3::X, Vec3::Y],
        Vec::new(),
    ))
    .unwrap();
    let draw = [
        Channel::visibility(2, [(0.5, false), (1.0, true), (2.0, false)]),
        Channel::translations(1, [(0.0, Vec3::ZERO), (3.0, Vec3::Z)]),
    ];
    let clips = [
        Clip::new("draw", &skeleton, draw),
        Clip::new("idle", &skeleton, []),
    ];
    let parts = (0..3).map(|node| Part::rigid(node, mesh.clone())).collect();
    Model::new(&skeleton, Vec::new(), parts)
        .unwrap()
        .with_clips(clips.map(Result::unwrap))
        .unwrap()
}

fn gem_shows(pose: &Pose) -> bool {
    ModelPose::new(pose).is_visible(0)
}

#[test]
fn a_hidden_node_hides_what_is_below_it_from_bounds_and_picking() {
    let model = model();
    let ray = Ray::new(Vec3::new(4.2, 0.2, 5.0), Vec3::NEG_Z);
    for (time, shows) in [
        (-1.0, false),
        (0.99, false),
        (1.0, true),
        (1.99, true),
        (2.0, false),
        (9.0, false),
    ] {
        let pose = sampled(&model.clips()[0], time);
        assert_eq!(
            [pose.is_hidden(0), pose.is_hidden(2), gem_shows(&pose)],
            [false, !shows, shows]
        );
        assert_eq!(
            model.exact_bounds(&pose).max.x,
            if shows { 5.0 } else { 1.0 }
        );
        assert_eq!(model.raycast(&pose, ray, &[]).is_some(), shows);
        assert_eq!(model.skinned_vertices(&pose).count(), 3);
    }
}

#[test]
fn sampling_leaves_nothing_of_an_earlier_pose_and_does_not_allocate() {
    let model = model();
    let rest = Pose::new(model.skeleton());
    let (mut pose, mut model_pose) = (rest.clone(), ModelPose::new(&rest));
    assert_steady(3, |_| {
        model.clips()[0].sample(1.5, &mut pose);
        pose.set_hidden(1, true);
        model.clips()[0].blend_into(0.0, 0.1, &mut pose);
        model_pose.update(&pose);
        assert!(!model_pose.is_visible(0));
        model.clips()[1].sample(0.0, &mut pose);
        assert!(pose == rest);
    });
    pose.set_hidden(0, true);
    assert_ne!(pose, rest);
}

#[test]
fn the_heavier_side_of_a_blend_decides_within_its_mask() {
    let model = model();
    let (rest, drawn) = (Pose::new(model.skeleton()), sampled(&model.clips()[0], 1.5));
    let difference = sampled(&model.clips()[0].additive(&rest).unwrap(), 1.5);
    let gem_only = Mask::none(model.skeleton())
        .with_subtree("gem", 1.0)
        .unwrap();
    for (weight, shows) in [(0.4, false), (0.6, true)] {
        let [mut blended, mut added, mut masked] = [(); 3].map(|()| rest.clone());
        blended.blend(&drawn, weight);
        added.add(&difference, weight);
        masked.blend_masked(&drawn, weight, &gem_only);
        assert_eq!(
            [&blended, &added, &masked].map(gem_shows),
            [shows, shows, false]
        );
    }
    // An additive clip that does not change it leaves it as it is.
    let mut pose = drawn.clone();
    pose.add(
        &sampled(&model.clips()[0].additive(&rest).unwrap(), 0.0),
        1.0,
    );
    assert!(gem_shows(&pose));
}

#[test]
fn an_animator_switches_halfway_through_a_fade_and_at_once_when_it_inertializes() {
    let model = model();
    let mut pose = Pose::new(model.skeleton());
    for (inertializes, expected) in [(false, [true, false]), (true, [false, false])] {
        let mut animator = Animator::new(&Graph::from_clips(&model));
        animator.seek(1.0);
        let change = if inertializes {
            Animator::inertialize
        } else {
            Animator::cross_fade
        };
        change(&mut animator, "idle", 0.5).unwrap();
        let shown = [0.1, 0.2].map(|seconds| {
            animator.advance(seconds);
            animator.evaluate(&mut pose);
            gem_shows(&pose)
        });
        assert_eq!(shown, expected);
    }
}

#[test]
fn visibility_survives_compression_and_binding_by_name() {
    let model = model();
    let names = ["Body", "Sword"];
    let other =
        Skeleton::new(names.map(|name| Node::new(name, None, Transform::IDENTITY))).unwrap();
    let compressed = model.compressed(0.1).unwrap().clips()[0].clone();
    let bound = Retargeter::by_name(model.skeleton(), &other)
        .retarget(&compressed)
        .unwrap();
    for (time, hidden) in [(0.0, true), (1.5, false), (2.5, true)] {
        assert_eq!(
            [
                sampled(&compressed, time).is_hidden(2),
                sampled(&bound, time).is_hidden(1)
            ],
            [hidden; 2]
        );
    }
}

#[test]
fn what_is_hidden_at_rest_does_not_appear_on_another_skeleton() {
    let model = model();
    let plain = Skeleton::new([Node::new("body", None, Transform::IDENTITY)]).unwrap();
    assert_eq!(model.worn_by(&plain).unwrap().parts().len(), 1);
    assert_eq!(
        model
            .carried_by(&plain, 0, Affine3A::IDENTITY)
            .unwrap()
            .parts()
            .len(),
        1
    );
    assert_eq!(model.worn_by(model.skeleton()).unwrap().parts().len(), 3);
}

#[test]
fn visibility_keys_that_are_not_steps_are_refused() {
    let linear = Channel::new(0, Property::Visibility, [0.0, 1.0], vec![0.0, 1.0]);
    let error = Clip::new("", model().skeleton(), [linear]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "channels[0].interpolation: visibility keys must be steps"
    );
}

#[test]
fn interrupted_fades_always_show_exactly_one_of_three_weapons() {
    let skeleton =
        Skeleton::new(["a", "b", "c"].map(|name| Node::new(name, None, Transform::IDENTITY)))
            .unwrap();
    let clips = (0..3).map(|node| {
        Clip::new(
            skeleton.name(node),
            &skeleton,
            [Channel::visibility(node, [(0.0, true)])],
        )
        .unwrap()
    });
    let model = Model::new(&skeleton, Vec::new(), Vec::new())
        .unwrap()
        .with_clips(clips)
        .unwrap();
    let model = model.with_hidden_nodes(["a", "b", "c"]).unwrap();
    let mut pose = Pose::new(model.skeleton());
    assert!((0..3).all(|node| pose.is_hidden(node)));
    for interrupted_at in 0..32 {
        let mut animator = Animator::new(&Graph::from_clips(&model));
        animator.cross_fade("b", 0.5).unwrap();
        for frame in 0..64 {
            if frame == interrupted_at {
                animator.cross_fade("c", 0.5).unwrap();
            }
            animator.advance(1.0 / 64.0);
            animator.evaluate(&mut pose);
            assert_eq!((0..3).filter(|&node| !pose.is_hidden(node)).count(), 1);
        }
        assert!(!pose.is_hidden(2));
    }
}
