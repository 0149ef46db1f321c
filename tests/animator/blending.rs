use fastrand::Rng;
use proptest::prelude::*;
use sinew::animator::*;
use sinew::glam::Vec3;
use sinew::*;

use crate::assert_near;
use crate::rig::*;
use crate::support::{rigs, seeded};

#[test]
fn a_1d_space_blends_neighbours_in_step() {
    let mut animator = playing(Motion::blend_1d("x", [(3.0, "C"), (0.0, "A"), (1.0, "B")]));
    animator.set_float("x", 0.5).unwrap();
    assert_eq!(animator.duration(), 1.5);
    animator.advance(0.75);
    assert_shows(&animator, 0.75, 15.0);
    for (x, time, label) in [
        (-5.0, 0.5, 10.0),
        (1.0, 1.0, 20.0),
        (2.5, 0.4375, 27.5),
        (1e30, 0.25, 30.0),
    ] {
        animator.set_float("x", x).unwrap();
        assert_shows(&animator, time, label);
    }
}

#[test]
fn a_still_pose_in_a_space_does_not_hurry_it() {
    let mut animator = playing(Motion::blend_1d("x", [(0.0, "Still"), (1.0, "B")]));
    animator.set_float("x", 0.01).unwrap();
    assert_eq!(animator.duration(), 2.0);
}

#[test]
fn a_2d_space_blends_a_triangle_and_holds_to_its_outline() {
    let mut animator = playing(Motion::blend_2d(
        ["x", "y"],
        [
            ([0.0, 0.0], "A"),
            ([1.0, 0.0], "B"),
            ([0.0, 1.0], "C"),
            ([-1.0, 0.0], "Still"),
        ],
    ));
    for (x, y, label) in [
        (0.25, 0.5, 22.5),
        (0.0, 0.0, 10.0),
        (-0.5, -3.0, 25.0),
        (2.0, 2.0, 25.0),
        (0.0, 9.0, 30.0),
    ] {
        animator
            .set_float("x", x)
            .and(animator.set_float("y", y))
            .unwrap();
        assert_shows(&animator, 0.0, label);
    }
    assert_shows(
        &playing(Motion::blend_2d(["x", "y"], [([1.0, 1.0], "B")])),
        0.0,
        20.0,
    );
}

#[test]
fn markers_are_reached_together_and_one_clip_alone_keeps_its_pace() {
    let a = Motion::clip("A")
        .sync_marker(0.0, "L")
        .sync_marker(0.25, "R");
    let b = Motion::clip("B")
        .sync_marker(1.5, "L")
        .sync_marker(0.5, "R");
    let mut animator = playing(Motion::blend_1d("x", [(0.0, a), (1.0, b)]));
    animator.advance(0.125);
    assert_shows(&animator, 0.125, 10.0);
    animator.advance(0.125);
    animator.set_float("x", 1.0).unwrap();
    assert_shows(&animator, 0.5, 20.0);
    animator.advance(1.25);
    assert_shows(&animator, 1.75, 20.0);
}

#[test]
fn a_masked_layer_overrides_by_weight_and_an_empty_state_shows_what_is_below() {
    let tip = Mask::none(model().skeleton())
        .with_subtree("tip", 0.5)
        .unwrap();
    let top = Machine::new().state("off", Motion::none()).state("C", "C");
    let graph = builder()
        .layer(Layer::new("base", "A"))
        .layer(Layer::new("top", top).masked(tip).weight(0.5));
    let mut animator = Animator::new(&graph.build().unwrap());
    animator
        .layer_mut("top")
        .unwrap()
        .cross_fade("C", 0.5)
        .unwrap();
    for label in [10.0, 12.5, 15.0] {
        let pose = pose(&animator);
        assert_eq!(
            [1, 2].map(|node| pose.local(node).translation.y),
            [10.0, label]
        );
        assert!((pose.morph_weights(2)[0] - label / 100.0).abs() < 1e-6);
        animator.advance(0.25);
    }
    assert_eq!(
        (animator.state(), animator.layer("top").map(LayerRef::state)),
        ("base", Ok("C"))
    );
}

#[test]
fn an_additive_layer_adds_its_clips_difference() {
    let model = model();
    let difference = model
        .clip("C")
        .unwrap()
        .additive(&rigs::sampled(model.clip("B").unwrap(), 0.0))
        .unwrap();
    let graph = builder()
        .layer(Layer::new("base", "A"))
        .layer(Layer::new("top", &difference).additive().weight(0.5));
    let mut animator = Animator::new(&graph.build().unwrap());
    animator.advance(0.25);
    assert_shows(&animator, 0.375, 15.0);
    assert_near!(
        pose(&animator).local(2).rotation.to_scaled_axis(),
        Vec3::X * 0.75
    );
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn an_additive_clip_on_its_reference_is_the_clip(seed: u64, time in 0.0f32..2.0) {
        let model = rigs::model(&mut Rng::with_seed(seed));
        let clip = &model.clips()[0];
        let mut pose = rigs::sampled(clip, 0.4);
        pose.set_local(3, rigs::transform(&mut Rng::with_seed(seed)));
        pose.add(&rigs::sampled(&clip.additive(&pose).unwrap(), time), 1.0);
        let expected = rigs::sampled(clip, time);
        for node in model.skeleton().depth_first() {
            assert_near!(pose.local(node).to_affine(), expected.local(node).to_affine(), 1e-4);
        }
        assert_near!(Vec3::from_slice(pose.morph_weights(0)), Vec3::from_slice(expected.morph_weights(0)));
    }
}

#[test]
fn a_foot_that_slips_after_landing_has_one_contact() {
    let keys = [
        (0.0, 0.0, 0.0),
        (0.1, 0.0, 0.0),
        (0.17, 0.0, 0.1),
        (0.5, 0.0, 0.1),
        (0.75, 0.2, 0.6),
        (1.0, 0.0, 1.1),
    ];
    let channel = Channel::translations(1, keys.map(|(time, y, z)| (time, Vec3::new(0.0, y, z))));
    let contacts = Clip::new("", &rigs::chain(2), [channel])
        .unwrap()
        .foot_contacts(1);
    assert_eq!((contacts.len(), &contacts[0]), (1, &(0.0..0.5)));
}

#[cfg(feature = "gltf")]
#[test]
fn the_mannequins_footfalls_are_found_in_place_and_travelling() {
    let model = import::mannequin().into_model();
    for (name, right_lands) in [
        ("Walk", 0.533),
        ("WalkTravel", 0.533),
        ("Run", 0.367),
        ("RunTravel", 0.367),
    ] {
        let clip = model.clip(name).unwrap();
        for (foot, lands) in [("foot.L", 0.0), ("foot.R", right_lands)] {
            let contacts = clip.foot_contacts(model.skeleton().find(foot).unwrap());
            let [contact] = &contacts[..] else {
                panic!("{name} {foot}: {contacts:?}")
            };
            let late = (contact.start - lands + 0.1).rem_euclid(clip.duration()) - 0.1;
            assert!(late.abs() < 0.05, "{name} {foot}: {contact:?}");
        }
    }
    let idle = model
        .clip("Idle")
        .unwrap()
        .foot_contacts(model.skeleton().find("foot.L").unwrap());
    assert_eq!((idle.len(), &idle[0]), (1, &(0.0..4.0)));
}

#[cfg(feature = "gltf")]
#[test]
fn a_long_idle_does_not_slow_the_gaits_or_lose_their_events() {
    let model = import::mannequin().into_model();
    let walk = Motion::clip("WalkTravel").event(0.1, "step");
    let gaits = [
        (0.0, Motion::clip("Idle")),
        (1.25, walk),
        (3.5, Motion::clip("RunTravel")),
    ];
    let gaits = Motion::blend_1d("speed", gaits).sync_feet(["foot.L", "foot.R"]);
    let graph = Graph::builder(&model)
        .float("speed", 0.0)
        .layer(Layer::new("move", gaits));
    let graph = graph
        .root_motion(RootMotionSource::new("root"))
        .build()
        .unwrap();
    assert_eq!(Animator::new(&graph).duration(), 4.0);
    for speed in [0.3, 0.625, 1.0, 1.25] {
        let (mut animator, mut distance, mut steps) = (Animator::new(&graph), 0.0, 0);
        animator.set_float("speed", speed).unwrap();
        for _ in 0..600 {
            distance += animator.advance(0.1).translation.z;
            steps += animator.events().count();
        }
        assert!(
            (distance / 60.0 / speed - 1.0).abs() < 0.06,
            "{speed}: {distance}"
        );
        assert!((56..=60).contains(&steps), "{speed}: {steps}");
    }

    // Alone, the walk still plays as its clip does, in every loop of the cycle.
    let mut animator = Animator::new(&graph);
    animator.set_float("speed", 1.25).unwrap();
    let (walk, thigh) = (
        model.clip("Walk").unwrap(),
        model.skeleton().find("thigh.L").unwrap(),
    );
    let [mut played, mut sampled] = [(); 2].map(|()| Pose::new(model.skeleton()));
    animator.evaluate(&mut played);
    let first = played.local(thigh).rotation;
    for _ in 0..5 {
        animator.advance(0.5 * walk.duration());
        animator.evaluate(&mut sampled);
        assert!(sampled.local(thigh).rotation.dot(first).abs() < 0.9999);
        animator.advance(0.5 * walk.duration());
        animator.evaluate(&mut played);
        crate::assert_near!(played.local(thigh).rotation, first, 1e-3);
    }
}

#[cfg(feature = "gltf")]
#[test]
fn an_exit_time_counts_the_loops_of_the_gait_that_has_weight() {
    let model = import::mannequin().into_model();
    let gaits =
        Motion::blend_1d("speed", [(0.0, "Idle"), (3.5, "Run")]).sync_feet(["foot.L", "foot.R"]);
    let machine = Machine::new()
        .state("move", gaits)
        .state("jump", "Jump")
        .transition(Transition::new("move", "jump"));
    for (speed, clip) in [(0.0, "Idle"), (3.5, "Run")] {
        let graph = Graph::builder(&model)
            .float("speed", speed)
            .layer(Layer::new("body", machine.clone()));
        let mut animator = Animator::new(&graph.build().unwrap());
        animator.seek(0.1);
        animator.advance(5.0);
        let left = animator.events().next().unwrap().time;
        assert!(
            (left + 0.1 - model.clip(clip).unwrap().duration()).abs() < 1e-4,
            "{clip}: {left}"
        );
    }
}
