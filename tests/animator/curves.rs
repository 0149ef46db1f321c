//! Numbers that clips carry, and values on events.

use sinew::animator::*;

use crate::rig::*;

fn held(clip: &str, value: f32) -> Motion {
    Motion::clip(clip).curve("grip", [(0.0, value)])
}

#[track_caller]
fn assert_grips(animator: &Animator, expected: f32) {
    let grip = animator.curve("grip").unwrap();
    assert!((grip - expected).abs() < 1e-4, "{grip} is not {expected}");
}

#[test]
fn a_curve_follows_its_clips_own_time_through_a_range_and_a_speed() {
    let mut animator = playing(
        Motion::clip("B")
            .range(1.0..2.0)
            .speed(2.0)
            .curve("grip", [(0.0, 0.0), (2.0, 8.0)]),
    );
    animator.advance(0.25);
    assert_grips(&animator, 6.0);
    assert!(
        animator
            .curve("girp")
            .unwrap_err()
            .to_string()
            .contains("grip")
    );
}

#[test]
fn a_curve_blends_as_the_pose_does_in_spaces_fades_inertia_actions_and_layers() {
    // Each clip's curve is its label, so the two must agree at every moment.
    let body = Machine::new()
        .state(
            "space",
            Motion::blend_1d("x", [(0.0, held("A", 10.0)), (1.0, held("B", 20.0))]),
        )
        .state("c", held("C", 30.0));
    let graph = builder()
        .layer(Layer::new("body", body))
        .layer(
            Layer::new("over", held("Still", 40.0))
                .weight(0.0)
                .weight_from("y"),
        )
        .action("act", held("B", 20.0));
    let mut animator = Animator::new(&graph.build().unwrap());
    let rng = &mut fastrand::Rng::with_seed(1);
    animator.layer_mut("over").unwrap().set_weight(0.5);
    for _ in 0..400 {
        let state = ["space", "c"][rng.usize(..2)];
        match rng.u8(..24) {
            0 => animator.cross_fade(state, 0.3).unwrap(),
            1 => animator.perform("act").unwrap(),
            2 => animator.set_float("x", rng.f32()).unwrap(),
            3 => animator.set_float("y", rng.f32()).unwrap(),
            _ => {}
        }
        animator.advance(0.02);
        assert_grips(&animator, label(&animator));
        assert_grips(&restored(&animator), label(&animator));
    }
    animator.cancel_action(0.0);
    animator.set_float("y", 0.0).unwrap();
    animator.set_float("x", 0.0).unwrap();
    animator.play("c").unwrap();
    animator.advance(0.1);
    animator.inertialize("space", 0.4).unwrap();
    assert_grips(&animator, 30.0);
    animator.advance(0.15);
    assert!((11.0..29.0).contains(&label(&animator)));
    assert_grips(&animator, label(&animator));
    assert_grips(&restored(&animator), label(&animator));
}

#[test]
fn a_lower_layers_curve_weighs_a_layer_and_a_parameter_stands_in_where_a_clip_has_none() {
    let body = Machine::new()
        .state("a", Motion::clip("A").curve("x", [(0.0, 0.0), (1.0, 2.0)]))
        .state("b", "B");
    let graph = builder()
        .layer(Layer::new("body", body))
        .layer(Layer::new("over", "C").weight_from("x"));
    let mut animator = Animator::new(&graph.build().unwrap());
    animator.set_float("x", 0.1).unwrap();
    for expected in [20.0, 30.0, 30.0] {
        animator.advance(0.25);
        assert!((label(&animator) - expected).abs() < 1e-4);
    }
    animator.play("b").unwrap();
    assert!((label(&animator) - 21.0).abs() < 1e-4);
    let wrong = builder().layer(Layer::new("body", "A").weight_from("z"));
    assert!(wrong.build().is_err());
}

#[test]
fn each_event_carries_its_own_value() {
    let blows = Motion::clip("A")
        .event_with(0.2, "hit", 12.0)
        .event(0.4, "hit")
        .event_with(0.6, "hit", "clang")
        .window(0.1..0.3, "open");
    let mut animator = playing(blows);
    animator.advance(0.9);
    let hits = animator
        .events()
        .filter(|event| event.kind == EventKind::Custom);
    assert_eq!(
        Vec::from_iter(hits.map(|event| (event.name, event.value.cloned()))),
        [
            ("hit", Some(12.0.into())),
            ("hit", None),
            ("hit", Some("clang".into()))
        ]
    );
}
