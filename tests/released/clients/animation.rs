//! Driving the mannequin with an animator.

use sinew::animator::*;
use sinew::glam::Vec3;
use sinew::*;

use super::assert_near;
use crate::Outcome;

/// Checks that the animator shows the clip at `time`.
#[track_caller]
fn assert_shows(animator: &Animator, clip: &Clip, time: f32) {
    let mut shown = Pose::new(clip.skeleton());
    let mut sampled = shown.clone();
    animator.evaluate(&mut shown);
    clip.sample(time, &mut sampled);
    for node in clip.skeleton().depth_first() {
        assert_near(shown.model_position(node), sampled.model_position(node));
    }
}

#[test]
fn clips_play_fade_and_rewind() -> Outcome {
    let model = import::mannequin().into_model();
    let [walk, run, jump] = ["Walk", "Run", "Jump"].map(String::from);
    let mut animator = Animator::new(&Graph::from_clips(&model));
    animator.play(&walk)?;
    animator.advance(0.25);
    let snapshot = animator.clone();

    animator.cross_fade(&run, 0.2)?;
    animator.advance(0.3);
    assert_shows(&animator, model.clip(&run)?, 0.3);

    animator.inertialize(&jump, 0.2)?;
    animator.set_repeat(Repeat::Once);
    animator.set_speed(2.0);
    animator.advance(1.0);
    assert!(animator.is_finished() && animator.time() == animator.duration());

    animator.clone_from(&snapshot);
    assert_eq!(animator.state(), walk);
    assert_shows(&animator, model.clip(&walk)?, 0.25);
    animator.seek(0.5);
    assert_shows(&animator, model.clip(&walk)?, 0.5);
    Ok(())
}

#[test]
fn a_graph_follows_its_parameters() -> Outcome {
    let model = import::mannequin().into_model();
    let [speed, friendly, jump, arms] = ["speed", "friendly", "jump", "arms"].map(String::from);
    let gaits = Motion::blend_1d(&speed, [(0.0, "Idle"), (1.25, "Walk"), (3.5, "Run")])
        .sync_feet(["foot.L", "foot.R"]);
    let body = Machine::new()
        .state("move", gaits)
        .state(&jump, Motion::clip("Jump").range(0.2..1.2).once())
        .transition(Transition::from_any(&jump).on(&jump).inertialize(0.1))
        .transition(
            Transition::new(&jump, "move")
                .after_lengths(0.8)
                .cross_fade(0.1),
        );
    let greeting = Machine::new()
        .state("rest", Motion::none())
        .state("wave", model.clip("Wave")?)
        .transition(
            Transition::new("rest", "wave")
                .when(&friendly, true)
                .when_below(&speed, 1.0),
        );
    let upper_body = Mask::none(model.skeleton()).with_subtree("spine", 1.0)?;
    let graph = Graph::builder(&model)
        .float(&speed, 2.0)
        .bool(&friendly, false)
        .trigger(&jump)
        .layer(Layer::new("body", body))
        .layer(Layer::new(&arms, greeting).masked(upper_body))
        .build()?;

    let mut animator = Animator::new(&graph);
    animator.set_bool(&friendly, true)?;
    animator.trigger(&jump)?;
    animator.advance(0.1);
    assert_eq!(
        [animator.state(), animator.layer(&arms)?.state()],
        ["jump", "rest"]
    );

    animator.set_float(&speed, 0.0)?;
    animator.advance(1.0);
    assert_eq!(
        [animator.state(), animator.layer(&arms)?.state()],
        ["move", "wave"]
    );
    assert_eq!(
        (animator.float(&speed)?, animator.bool(&friendly)?),
        (0.0, true)
    );

    let hand = model.skeleton().find("hand.R")?;
    let mut pose = Pose::new(model.skeleton());
    animator.evaluate(&mut pose);
    assert!(pose.model_position(hand).y > 1.5);
    animator.layer_mut(&arms)?.set_weight(0.0);
    animator.evaluate(&mut pose);
    assert!(pose.model_position(hand).y < 1.2);
    Ok(())
}

#[test]
fn a_2d_blend_takes_an_additive_layer() -> Outcome {
    let model = import::mannequin().into_model();
    let mut reference = Pose::new(model.skeleton());
    model.clip("Idle")?.sample(0.0, &mut reference);
    let waving = model.clip("Wave")?.additive(&reference)?;
    let corners = [
        ([0.0, 0.0], "Idle"),
        ([1.0, 0.0], "Walk"),
        ([0.0, 1.0], "Run"),
    ];
    let graph = Graph::builder(&model)
        .float("x", 0.0)
        .float("y", 0.0)
        .layer(Layer::new("base", Motion::blend_2d(["x", "y"], corners)))
        .layer(Layer::new("wave", &waving).additive().weight(1.0))
        .build()?;

    let mut animator = Animator::new(&graph);
    animator.layer_mut("wave")?.seek(1.0);
    assert_shows(&animator, model.clip("Wave")?, 1.0);
    Ok(())
}

#[test]
fn a_server_gets_events_and_root_motion() -> Outcome {
    let model = import::mannequin().into_model();
    let [clip, root, step] = ["WalkTravel", "root", "step"].map(String::from);
    let graph = Graph::builder(&model)
        .layer(Layer::new("legs", Motion::clip(&clip).event(0.5, &step)))
        .root_motion(RootMotionSource::new(&root).turning())
        .build()?;
    let mut animator = Animator::new(&graph);
    let mut placement = Transform::IDENTITY;

    std::thread::scope(|scope| {
        scope.spawn(|| animator.advance(2.0).apply(&mut placement));
    });
    assert_near(placement.translation, Vec3::Z * 2.5);
    let steps: Vec<Event> = animator
        .events()
        .filter(|event| event.kind == EventKind::Custom)
        .collect();
    assert_eq!(steps.len(), 2);
    assert_eq!((steps[0].name, steps[0].layer), ("step", "legs"));
    assert!((steps[0].time - 0.5).abs() < 1e-3);
    Ok(())
}
