//! Asking an animator what it is doing.

use fastrand::Rng;
use sinew::animator::*;
use sinew::*;

use crate::fight::*;

#[test]
fn a_trace_says_what_plays_and_why() {
    let mut animator = Animator::new(&GRAPH);
    animator.set_int("gear", 2).unwrap();
    animator.set_float("speed", 1.5).unwrap();
    animator.advance(2.0);
    animator.trigger("attack").unwrap();
    animator.advance(0.075);
    let trace = animator.trace();
    let body = &trace.layers[0];
    let [stroll, slash] = &body.states[..] else {
        panic!("{trace}")
    };
    assert_eq!(
        (&stroll.name[..], &slash.name[..], slash.time),
        ("stroll", "combo/slash", 0.075)
    );
    // Three quarters through a smooth step.
    assert!(
        (slash.weight - 0.84375).abs() < 1e-5 && (stroll.weight + slash.weight - 1.0).abs() < 1e-6
    );
    assert_eq!(stroll.spaces[0].point.x, animator.float("speed").unwrap());
    assert!(
        stroll
            .clips
            .iter()
            .all(|clip| (clip.weight - 0.5).abs() < 1e-3)
    );
    assert_eq!(body.open_windows, ["lunge"]);

    let [first, second] = &body.changes[..] else {
        panic!("{trace}")
    };
    assert!(
        first
            .to_string()
            .starts_with(r#"from "move" at 0.04 s to "stroll": gear = 2, speed > 0.7 (it was 0.7"#),
        "{first}"
    );
    assert_eq!(
        (&second.from.as_ref().unwrap()[..], &second.reason[..]),
        ("stroll", "on attack")
    );
    let transition = &GRAPH.outline().layers[0].transitions[second.transition.unwrap()];
    assert_eq!(
        (&transition.from, &transition.to[..], &transition.how[..]),
        (&None, "combo/slash", "a cross-fade of 0.1 s")
    );
}

#[test]
fn the_traced_clips_blend_into_the_pose() {
    let graph = Graph::builder(&MODEL).float("x", 0.3).layer(Layer::new(
        "body",
        Machine::new()
            .state("gait", Motion::blend_1d("x", [(0.0, "Walk"), (1.0, "Run")]))
            .state("jump", Motion::clip("Jump").range(0.3..1.2).speed(-1.0)),
    ));
    let graph = graph.action("hit", "Hit").build().unwrap();
    let (mut animator, rng) = (Animator::new(&graph), &mut Rng::with_seed(1));
    animator.reserve_trace();
    let hips = MODEL.skeleton().find("hips").unwrap();
    let mut pose = Pose::new(MODEL.skeleton());
    for _ in 0..200 {
        match rng.u8(..6) {
            0 => animator
                .play_action(&graph.action("hit").unwrap(), ActionOptions::default())
                .unwrap(),
            state => animator
                .cross_fade(["gait", "jump"][usize::from(state % 2)], rng.f32())
                .unwrap(),
        }
        animator.advance(0.2 * rng.f32());
        let layer = &animator.trace().layers[0];
        let mut expected = glam::Vec3::ZERO;
        for motion in layer.states.iter().chain(&layer.actions) {
            for clip in &motion.clips {
                MODEL.clip(&clip.name).unwrap().sample(clip.time, &mut pose);
                expected += pose.local(hips).translation * motion.weight * clip.weight;
            }
        }
        animator.evaluate(&mut pose);
        crate::assert_near!(pose.local(hips).translation, expected);
    }
    let changes = &animator.trace().layers[0].changes;
    assert!(
        changes.len() == 4 && changes[3].to == animator.state() && changes[3].transition.is_none()
    );
}
