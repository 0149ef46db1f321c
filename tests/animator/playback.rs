use sinew::animator::*;
use sinew::*;

use crate::rig::*;
use crate::support::counting::{allocated_bytes, assert_steady};

fn time_after(motion: Motion, seconds: f32) -> f32 {
    let mut animator = playing(motion);
    animator.advance(seconds);
    pose(&animator).local(1).translation.x
}

#[test]
fn clips_loop_stop_bounce_reverse_and_keep_to_their_range() {
    let b = || Motion::clip("B");
    assert_eq!(time_after(b(), 4.5), 0.5);
    assert_eq!(time_after(b().once(), 4.5), 2.0);
    assert_eq!(time_after(b().repeat(Repeat::PingPong), 2.5), 1.5);
    assert_eq!(time_after(b().repeat(Repeat::PingPong), 4.5), 0.5);
    assert_eq!(time_after(b().speed(2.0), 0.25), 0.5);
    assert_eq!(time_after(b().speed(-1.0), 2.5), 1.5);
    assert_eq!(time_after(b().speed(-1.0).once(), 9.0), 0.0);
    assert_eq!(time_after(b().range(1.0..1.5), 0.75), 1.25);
    assert_eq!(time_after(Motion::clip("Still"), 0.75), 0.0);
}

#[test]
fn every_clip_of_a_model_can_be_played_by_name() {
    let mut animator = Animator::new(&Graph::from_clips(&model()));
    animator.play("B").unwrap();
    animator.set_repeat(Repeat::Once);
    animator.seek(1.5);
    assert_eq!(
        (animator.state(), animator.time(), animator.duration()),
        ("B", 1.5, 2.0)
    );
    assert_shows(&animator, 1.5, 20.0);
    assert_eq!(step(&mut animator, 1.0), [">B", "B."]);
    assert!(animator.is_finished());
    animator.set_speed(-2.0);
    animator.advance(0.25);
    assert_shows(&animator, 1.5, 20.0);
    assert!(
        animator
            .play("b")
            .unwrap_err()
            .to_string()
            .contains("nearest is \"B\"")
    );
}

#[test]
fn a_fade_plays_both_clips_and_blends_their_morphs() {
    let mut animator = Animator::new(&Graph::from_clips(&model()));
    animator.advance(0.25);
    for _ in 0..2 {
        // Asking again for what is playing changes nothing.
        animator.cross_fade("B", 0.5).unwrap();
        animator.advance(0.125);
    }
    assert_shows(&animator, 0.375, 15.0);
    assert!((pose(&animator).morph_weights(2)[0] - 0.15).abs() < 1e-6);
    animator.advance(0.25);
    assert_shows(&animator, 0.5, 20.0);
}

fn busy_graph() -> Graph {
    let space = Motion::blend_1d(
        "x",
        [
            (0.0, Motion::clip("A").event(0.5, "a")),
            (1.0, Motion::clip("B").event(0.0, "b")),
        ],
    );
    let machine = Machine::new()
        .state("space", space)
        .state("C", Motion::clip("C").once().event(0.25, "c"))
        .transition(Transition::from_any("C").on("go").inertialize(0.3))
        .transition(Transition::new("C", "space").cross_fade(0.4));
    let tip = Mask::none(model().skeleton())
        .with_subtree("tip", 0.5)
        .unwrap();
    let layers = builder()
        .layer(Layer::new("base", machine))
        .layer(Layer::new("top", "C").masked(tip));
    layers
        .root_motion(RootMotionSource::new("mid").turning())
        .build()
        .unwrap()
}

fn drive(animator: &mut Animator, frame: usize) -> RootMotion {
    animator.set_float("x", (frame as f32 * 0.1).sin()).unwrap();
    if frame % 50 == 7 || frame % 170 == 9 {
        animator.trigger("go").unwrap();
    }
    if frame % 300 > 280 {
        animator.cross_fade(["space", "C"][frame % 2], 0.5).unwrap();
    }
    animator.advance(1.0 / 60.0)
}

#[test]
fn steady_frames_transitions_and_restoring_allocate_nothing() {
    let mut animator = Animator::new(&busy_graph()).clone();
    let (mut snapshot, mut pose) = (animator.clone(), Pose::new(model().skeleton()));
    assert_steady(1000, |frame| {
        drive(&mut animator, frame);
        animator.evaluate(&mut pose);
        snapshot.clone_from(&animator);
    });
}

#[test]
fn a_restored_animator_replays_the_same_bits_with_or_without_poses() {
    let mut animator = Animator::new(&busy_graph());
    (0..10).for_each(|frame| _ = drive(&mut animator, frame));
    let mut server = animator.clone();
    for frame in 10..400 {
        assert_eq!(drive(&mut animator, frame), drive(&mut server, frame));
        assert!(animator.events().eq(server.events()));
        let shown = pose(&animator);
        assert!(frame % 13 != 0 || shown == pose(&server));
    }
}

#[test]
fn bad_numbers_are_ignored_and_huge_steps_end() {
    let mut animator = Animator::new(&busy_graph());
    animator.advance(0.3);
    let before = pose(&animator);
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        animator.set_speed(bad);
        animator.seek(bad);
        animator.set_float("x", bad).unwrap();
        animator.layer_mut("top").unwrap().set_weight(bad);
        assert_eq!(animator.advance(bad), RootMotion::default());
        assert_eq!(pose(&animator), before);
    }
    for huge in [1e6, f32::MAX] {
        animator.set_speed(huge);
        animator.set_float("x", huge).unwrap();
        animator.inertialize("C", huge).unwrap();
        assert!(animator.advance(huge).translation.is_finite());
        animator.seek(-huge);
        assert!(pose(&animator).local(2).is_finite());
    }
    let mut circling = playing(
        Machine::new()
            .state("A", "A")
            .state("C", "C")
            .transition(Transition::new("A", "C"))
            .transition(Transition::new("C", "A")),
    );
    assert!(step(&mut circling, f32::MAX).len() < 2000);
}

#[test]
fn playing_one_clip_takes_under_256_bytes() {
    let graph = Graph::from_clips(&model());
    let before = allocated_bytes();
    let animator = Animator::new(&graph);
    assert!(size_of_val(&animator) + allocated_bytes() - before < 256);
}

#[test]
fn layers_may_share_state_names_and_each_is_driven_alone() {
    let machine = |other| Machine::new().state("idle", "A").state("act", other);
    let graph = builder()
        .layer(Layer::new("body", machine("B")))
        .layer(Layer::new("arms", machine("C")).weight(0.5));
    let mut animator = Animator::new(&graph.build().unwrap());
    let mut arms = animator.layer_mut("arms").unwrap();
    arms.play("act").unwrap();
    arms.set_repeat(Repeat::Once);
    arms.seek(0.25);
    arms.set_weight(0.75);
    assert!(arms.play("body").is_err());
    let read = |animator: &Animator, name| {
        let layer = animator.layer(name).unwrap();
        (
            layer.state().to_owned(),
            layer.time(),
            layer.duration(),
            layer.weight(),
            layer.is_finished(),
        )
    };
    assert_eq!(
        read(&animator, "arms"),
        ("act".into(), 0.25, 0.5, 0.75, false)
    );
    animator.advance(0.5);
    assert_eq!(
        read(&animator, "arms"),
        ("act".into(), 0.5, 0.5, 0.75, true)
    );
    assert_eq!(
        read(&animator, "body"),
        ("idle".into(), 0.5, 1.0, 1.0, false)
    );

    animator.play("act").unwrap();
    assert_eq!((animator.state(), animator.duration()), ("act", 2.0));
    assert!(animator.layer("legs").is_err() && animator.play("arms").is_err());
}

#[test]
fn parameters_and_speed_read_back() {
    let mut animator = playing("A");
    animator.set_float("x", 2.5).unwrap();
    animator.set_bool("on", true).unwrap();
    animator.set_speed(-2.0);
    assert_eq!(
        (animator.float("x"), animator.bool("on"), animator.speed()),
        (Ok(2.5), Ok(true), -2.0)
    );
    assert!(animator.float("on").is_err());
    assert_eq!(playing("A").float("x"), Ok(0.0));
}
