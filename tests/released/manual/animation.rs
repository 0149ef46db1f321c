//! The examples of `docs/animation.md`.

#[test]
fn playing_clips() -> Result<(), sinew::Error> {
    use sinew::animator::Repeat;
    use sinew::{Animator, Graph, Pose};

    let model = sinew::import::mannequin().into_model();
    let mut pose = Pose::new(model.skeleton());
    let mut animator = Animator::new(&Graph::from_clips(&model));

    animator.play("Walk")?; // a cut
    animator.cross_fade("Jump", 0.2)?; // does nothing while Jump plays; restarts it once finished
    animator.set_repeat(Repeat::Once);
    animator.set_speed(0.5); // below 0 plays backwards
    animator.seek(1.0); // a jump in time: no events, no root motion

    // Each frame:
    animator.advance(1.0 / 60.0); // time, transitions, events and root motion
    animator.evaluate(&mut pose); // sampling and blending
    Ok(())
}

#[test]
fn graphs() -> Result<(), sinew::Error> {
    use sinew::animator::{Graph, Layer, Machine, Motion, Transition};
    use sinew::{Animator, Mask};
    let model = sinew::import::mannequin().into_model();

    let gaits = Motion::blend_1d("speed", [(0.0, "Idle"), (1.25, "Walk"), (3.5, "Run")])
        .sync_feet(["foot.L", "foot.R"]);
    let body = Machine::new()
        .state("move", gaits)
        .state("jump", Motion::clip("Jump").range(0.2..1.5).once())
        .transition(Transition::new("move", "jump").on("jump").inertialize(0.3))
        .transition(
            Transition::new("jump", "move")
                .after_lengths(0.85)
                .cross_fade(0.25),
        );
    let arms = Machine::new()
        .state("rest", Motion::none())
        .state("wave", Motion::clip("Wave").once())
        .transition(Transition::new("rest", "wave").when("friendly", true))
        .transition(Transition::new("wave", "rest"));
    let upper_body = Mask::none(model.skeleton()).with_subtree("spine", 1.0)?;

    let graph = Graph::builder(&model)
        .float("speed", 0.0)
        .bool("friendly", false)
        .trigger("jump")
        .layer(Layer::new("body", body))
        .layer(Layer::new("arms", arms).masked(upper_body))
        .build()?;

    let mut animator = Animator::new(&graph);
    animator.set_float("speed", 2.0)?;
    animator.trigger("jump")?;
    animator.advance(0.1);
    assert_eq!(animator.state(), "jump");

    // The animator's `play`, `seek`, `state` and the like mean the first layer. For any other:
    animator.layer_mut("arms")?.cross_fade("wave", 0.2)?;
    assert!(!animator.layer("arms")?.is_finished());
    Ok(())
}

#[test]
fn changing_state() -> Result<(), sinew::Error> {
    use sinew::animator::{Graph, Layer, Machine, Motion, Transition};
    let model = sinew::import::mannequin().into_model();

    let gait = |clip: &str| Motion::clip(clip).sync_feet(["foot.L", "foot.R"]);
    let body = Machine::new()
        .state("walk", gait("Walk"))
        .state("run", gait("Run"))
        .state("idle", "Idle")
        .state("dodge", Motion::clip("Dodge").once())
        .transition(
            Transition::new("walk", "run")
                .when_equal("gear", 2)
                .in_step(),
        )
        .transition(
            Transition::new("run", "idle")
                .when_equal("gear", 0)
                .at_marker("foot.L"),
        )
        .transition(Transition::from_any("dodge").on("dodge").except(["run"]))
        .transition(Transition::new("dodge", "idle"));
    let graph = Graph::builder(&model)
        .int("gear", 1)
        .expiring_trigger("dodge", 0.15)
        .layer(Layer::new("body", body))
        .build()?;
    let mut animator = sinew::Animator::new(&graph);

    animator.set_int("gear", 2)?;
    animator.advance(0.3);
    animator.set_int("gear", 0)?;
    animator.trigger("dodge")?;
    animator.advance(0.1);
    assert_eq!(animator.state(), "run"); // until the left foot lands
    animator.advance(0.5);
    assert_eq!(animator.state(), "idle"); // and the press has expired
    Ok(())
}

#[test]
fn blending_gaits() -> Result<(), sinew::Error> {
    use sinew::animator::{Graph, Layer, Motion, RootMotionSource};
    let model = sinew::import::mannequin().into_model();

    let forward = Motion::blend_by_speed("speed", ["Idle", "WalkTravel", "RunTravel"]);
    let (left, right) = (Motion::clip("StrafeLeft"), Motion::clip("StrafeRight"));
    let gaits = Motion::blend_1d("side", [(-1.0, right), (0.0, forward), (1.0, left)])
        .sync_feet(["foot.L", "foot.R"]);
    let graph = Graph::builder(&model)
        .damped_float("speed", 0.0, 0.1)
        .float("side", 0.0)
        .layer(Layer::new("body", gaits))
        .root_motion(RootMotionSource::new("root"))
        .build()?;
    let mut animator = sinew::Animator::new(&graph);

    animator.set_float("speed", 2.4)?;
    animator.advance(2.0);
    let metres_a_second = animator.advance(10.0).translation.z / 10.0;
    assert!((metres_a_second - 2.4).abs() < 0.03);

    // The ground speed of a clip, even one that is in place:
    let feet = [
        model.skeleton().find("foot.L")?,
        model.skeleton().find("foot.R")?,
    ];
    assert!((model.clip("Walk")?.ground_velocity(&feet).length() - 1.25).abs() < 0.03);
    Ok(())
}

#[test]
fn layers() -> Result<(), sinew::Error> {
    use sinew::animator::{Graph, Layer};
    let model = sinew::import::mannequin().into_model();

    let upper_body = sinew::Mask::none(model.skeleton()).with_subtree("spine", 1.0)?;
    let idle = model.clip("Idle")?;
    let mut reference = sinew::Pose::new(model.skeleton());
    idle.sample(0.0, &mut reference);
    let breathing = idle.additive(&reference)?;

    let graph = Graph::builder(&model)
        .layer(Layer::new("legs", "StrafeLeft"))
        .layer(
            Layer::new("arms", "Wave")
                .masked(upper_body)
                .in_model_space(),
        )
        .layer(Layer::new("breath", &breathing).additive().weight(0.5))
        .build()?;
    sinew::Animator::new(&graph)
        .layer_mut("breath")?
        .set_weight(1.0);
    Ok(())
}

#[test]
fn actions() -> Result<(), sinew::Error> {
    use sinew::animator::{Action, ActionOptions, EventKind, Graph, Layer};
    let model = sinew::import::mannequin().into_model();

    let graph = Graph::builder(&model)
        .layer(Layer::new("body", "Idle"))
        .build()?;
    let slash = Action::new(&graph, "slash", "Slash")?; // once, for all characters
    let mut animator = sinew::Animator::new(&graph);

    animator.play_action(
        &slash,
        ActionOptions::default()
            .with_blends(0.05, 0.2)
            .with_speed(1.2),
    )?;
    animator.advance(0.3);
    assert_eq!(animator.action(), Some("slash"));

    animator.cancel_action(0.1);
    animator.advance(0.1);
    assert!(
        animator
            .events()
            .any(|event| event.kind == EventKind::ActionInterrupted)
    );
    Ok(())
}

#[test]
fn events() -> Result<(), sinew::Error> {
    use sinew::animator::{Graph, Layer, Motion};
    let model = sinew::import::mannequin().into_model();

    let walk = Motion::clip("Walk")
        .event(0.0, "left")
        .event(0.533, "right");
    let graph = Graph::builder(&model)
        .layer(Layer::new("walk", walk))
        .build()?;
    let mut animator = sinew::Animator::new(&graph);

    animator.advance(1.2);
    let steps: Vec<&str> = animator.events().map(|event| event.name).collect();
    assert_eq!(steps, ["left", "right", "left"]);
    Ok(())
}

#[test]
fn windows() -> Result<(), sinew::Error> {
    use sinew::animator::{EventKind, Graph, Layer, Machine, Motion, Transition};
    let model = sinew::import::mannequin().into_model();

    let slash = Motion::clip("Slash")
        .once()
        .window(0.433..0.533, "hit")
        .window(0.6..0.9, "combo");
    let body = Machine::new()
        .state("slash", slash)
        .state("thrust", Motion::clip("Thrust").once())
        .transition(
            Transition::new("slash", "thrust")
                .on("attack")
                .during("combo"),
        );
    let graph = Graph::builder(&model)
        .expiring_trigger("attack", 0.2)
        .layer(Layer::new("body", body))
        .build()?;
    let hit = graph.event_id("hit")?;
    let mut animator = sinew::Animator::new(&graph);

    animator.advance(0.5);
    assert!(animator.is_open(hit));

    animator.trigger("attack")?; // a little before the combo opens
    animator.advance(0.2);
    assert!(
        animator
            .events()
            .any(|event| event.id == hit && event.kind == EventKind::WindowClosed)
    );
    assert_eq!(animator.state(), "thrust");
    Ok(())
}

#[test]
fn root_motion() -> Result<(), sinew::Error> {
    use sinew::animator::{Graph, Layer, RootMotionSource};
    let model = sinew::import::mannequin().into_model();

    let graph = Graph::builder(&model)
        .layer(Layer::new("run", "RunTravel"))
        .root_motion(RootMotionSource::new("root").turning())
        .build()?;
    let mut animator = sinew::Animator::new(&graph);
    let mut placement = sinew::Transform::IDENTITY;

    animator.advance(2.0).apply(&mut placement);
    assert!((placement.translation.z - 7.0).abs() < 0.01);
    Ok(())
}

#[test]
fn landing_on_a_target() -> Result<(), sinew::Error> {
    use sinew::animator::{Action, ActionOptions, Graph, Layer, Motion, RootMotionSource};
    use sinew::{Transform, glam::Vec3};
    let model = sinew::import::mannequin().into_model();

    let graph = Graph::builder(&model)
        .layer(Layer::new("body", "Idle"))
        .build()?;
    let lunge = Motion::clip("Thrust")
        .root_motion(RootMotionSource::new("root").unblended())
        .window(0.167..0.667, "approach");
    let lunge = Action::new(&graph, "lunge", lunge)?;
    let approach = lunge.event_id("approach")?;

    let mut animator = sinew::Animator::new(&graph);
    let mut placement = Transform::IDENTITY;
    let mut target = Transform::IDENTITY;
    target.translation = Vec3::new(0.3, 0.0, 1.4);

    animator.play_action(&lunge, ActionOptions::default())?;
    for _ in 0..60 {
        animator.warp(approach, placement.inverse() * target);
        animator.advance(1.0 / 60.0).apply(&mut placement);
    }
    assert!(placement.translation.distance(target.translation) < 0.001);
    Ok(())
}

#[test]
fn swapping_clips() -> Result<(), sinew::Error> {
    use sinew::animator::{Graph, Layer};
    let model = sinew::import::mannequin().into_model();

    let sword = Graph::builder(&model)
        .layer(Layer::new("attack", "Slash"))
        .build()?;
    let spear = sword.with_replaced_clips([("Slash", model.clip("Thrust")?)])?;

    let mut animator = sinew::Animator::new(&sword);
    animator.advance(0.2);
    animator.switch_graph(&spear, 0.15)?; // inertialized over 0.15 s
    assert!((animator.duration() - 1.1).abs() < 0.001);
    Ok(())
}

#[test]
fn handles() -> Result<(), sinew::Error> {
    use sinew::animator::{Graph, Layer, Machine};
    let model = sinew::import::mannequin().into_model();
    let mut pose = sinew::Pose::new(model.skeleton());

    let body = Machine::new().state("idle", "Idle").state("walk", "Walk");
    let graph = Graph::builder(&model)
        .float("pace", 1.0)
        .layer(Layer::new("body", body).speed_from("pace"))
        .build()?;
    let pace = graph.parameter_id::<f32>("pace")?; // or i32; bool for bools and triggers
    let walk = graph.state_id("body", "walk")?;
    let body = graph.layer_id("body")?;
    let breath = model.morph_id("Breath")?;
    let mut animator = sinew::Animator::new(&graph);

    animator.set(pace, 1.5);
    animator.cross_fade_to(walk, 0.2); // also cut_to and inertialize_to
    animator.advance(0.1);
    assert!(animator.is_in(walk) && !animator.layer_by_id(body).is_finished());
    animator.evaluate(&mut pose);
    breath.set(&mut pose, 1.0);
    Ok(())
}

#[test]
fn sockets_props_and_clothes() -> Result<(), sinew::Error> {
    let model = sinew::import::mannequin().into_model();
    let (sword, coat, pose) = (
        model.clone(),
        model.clone(),
        sinew::Pose::new(model.skeleton()),
    );
    let (placement, grip) = (sinew::Transform::IDENTITY, sinew::Transform::IDENTITY);
    let skeleton = model.skeleton();
    let hand = skeleton.find("hand.R")?;

    // Where a node is in the world. For many nodes, a `ModelPose` is quicker.
    let hand_in_world = placement * pose.model_transform(hand);

    // Models from other files, made to take this character's pose.
    let sword = sword.carried_by(skeleton, "hand.R", grip)?;
    let coat = coat.worn_by(skeleton)?;
    Ok(())
}

#[test]
fn tracing() -> Result<(), sinew::Error> {
    use sinew::animator::{Graph, Layer, Machine, Transition};
    let model = sinew::import::mannequin().into_model();

    let body = Machine::new()
        .state("idle", "Idle")
        .state("walk", "Walk")
        .transition(Transition::new("idle", "walk").when_above("speed", 0.5));
    let graph = Graph::builder(&model)
        .float("speed", 0.0)
        .layer(Layer::new("body", body))
        .build()?;
    let mut animator = sinew::Animator::new(&graph);
    animator.advance(1.0);
    animator.set_float("speed", 0.8)?;
    animator.advance(0.1);

    assert_eq!(
        animator.trace().to_string(),
        r#"speed: 0.8
layer "body", weight 1.00
  state "idle", weight 0.50, at 1.10 of 4.00 s
    clip "Idle", weight 1.00, at 1.10 s
  state "walk", weight 0.50, at 0.10 of 1.07 s
    clip "Walk", weight 1.00, at 0.10 s
  from "idle" at 1.00 s to "walk": speed > 0.5 (it was 0.8)
"#
    );
    Ok(())
}

#[test]
fn smaller_clips() -> Result<(), sinew::Error> {
    let model = sinew::import::mannequin().into_model();
    let small = model.compressed(0.001)?; // nothing moves by more than a millimetre
    assert!(small.clip("Run")?.memory_size() < model.clip("Run")?.memory_size());
    Ok(())
}
