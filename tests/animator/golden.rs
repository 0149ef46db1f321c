//! Long random runs on the mannequin, held to recorded traces.
//!
//! After a change of results that is meant, `SINEW_RECORD=1 cargo test --test animator golden`
//! writes the traces again.

use std::fmt::Write;

use fastrand::Rng;
use sinew::animator::*;
use sinew::*;

use crate::figure::mannequin;

const FRAMES: usize = 900;
const FRAMES_PER_LINE: usize = 15;

/// Each line has the placement, three joints and a morph, and the events since the line before.
fn trace(graph: &Graph, mut call: impl FnMut(&mut Animator, &mut Rng)) -> String {
    let (model, rng) = (mannequin(), &mut Rng::with_seed(11));
    let (mut animator, mut pose) = (Animator::new(graph), Pose::new(model.skeleton()));
    let (mut placement, mut text) = (Transform::IDENTITY, String::new());
    for frame in 1..=FRAMES {
        if rng.u8(..6) == 0 {
            call(&mut animator, rng);
        }
        let dt = [1.0 / 60.0, 1.0 / 144.0, 0.031, 0.0, 0.37]
            [rng.usize(..if frame % 9 == 0 { 5 } else { 4 })];
        animator.advance(dt).apply(&mut placement);
        for Event {
            kind,
            layer,
            name,
            weight,
            time,
            ..
        } in animator.events()
        {
            write!(text, "{kind:?}:{layer}:{name} {weight:.4} {time:.4} ").unwrap();
        }
        if frame % FRAMES_PER_LINE == 0 {
            animator.evaluate(&mut pose);
            let joints = ["hand.R", "toe.L", "head"]
                .map(|name| pose.model_position(model.skeleton().find(name).unwrap()));
            let points = joints
                .into_iter()
                .chain([placement.translation])
                .flat_map(|point| point.to_array());
            let others = [
                pose.morph_weights(model.parts()[0].node)[0],
                animator.time(),
                animator.duration(),
            ];
            write!(text, "{}", animator.state()).unwrap();
            points
                .chain(others)
                .for_each(|number| write!(text, " {number:.4}").unwrap());
            text.push('\n');
        }
    }
    text
}

#[track_caller]
fn assert_golden(name: &str, trace: String) {
    let path = format!(
        "{}/tests/animator/golden/{name}.txt",
        env!("CARGO_MANIFEST_DIR")
    );
    if std::env::var_os("SINEW_RECORD").is_some() {
        std::fs::write(&path, &trace).unwrap();
    }
    let golden = std::fs::read_to_string(path).unwrap();
    assert_eq!(trace.lines().count(), golden.lines().count());
    for (index, (line, expected)) in trace.lines().zip(golden.lines()).enumerate() {
        let alike =
            |(word, expected): (&str, &str)| match (word.parse::<f32>(), expected.parse::<f32>()) {
                (Ok(number), Ok(expected)) => (number - expected).abs() < 3e-4,
                _ => word == expected,
            };
        let words = || [line, expected].map(|line| line.split(' '));
        let [count, expected_count] = words().map(Iterator::count);
        let [own, golden] = words();
        assert!(
            count == expected_count && own.zip(golden).all(alike),
            "{name}, line {}:\n{line}\n{expected}",
            index + 1
        );
    }
}

const CLIPS: [&str; 5] = ["Idle", "Walk", "Run", "Jump", "Wave"];

#[test]
fn plain_playback() {
    let trace = trace(
        &Graph::from_clips(&mannequin()),
        |animator, rng| match rng.u8(..10) {
            0 => animator.play(CLIPS[rng.usize(..5)]).unwrap(),
            1 => animator.seek(3.0 * rng.f32() - 0.5),
            2 => animator.set_speed([1.0, 1.0, 0.0, 2.5, -0.7][rng.usize(..5)]),
            3 => {
                animator.set_repeat([Repeat::Loop, Repeat::Once, Repeat::PingPong][rng.usize(..3)])
            }
            _ => animator
                .cross_fade(CLIPS[rng.usize(..5)], rng.f32())
                .unwrap(),
        },
    );
    assert_golden("playback", trace);
}

#[test]
fn short_inertial_transitions() {
    let machine = ["WalkTravel", "RunTravel", "Jump"]
        .into_iter()
        .fold(Machine::new(), |machine, clip| machine.state(clip, clip));
    let graph = Graph::builder(&mannequin())
        .layer(Layer::new("body", machine))
        .root_motion(RootMotionSource::new("root"));
    let trace = trace(&graph.build().unwrap(), |animator, rng| {
        animator
            .inertialize(
                ["WalkTravel", "RunTravel", "Jump"][rng.usize(..3)],
                0.05 + 0.05 * rng.f32(),
            )
            .unwrap();
    });
    assert_golden("inertia", trace);
}

#[test]
fn machines_spaces_layers_and_root_motion() {
    let model = mannequin();
    let gait = |name, right| {
        Motion::clip(name)
            .sync_marker(0.0, "L")
            .sync_marker(right, "R")
            .event(0.0, "left")
            .event(right, "right")
    };
    let places = [
        ([0.0, 0.0], Motion::clip("Idle").range(1.0..2.0)),
        ([1.0, 0.0], gait("WalkTravel", 0.533)),
        ([0.0, 1.0], gait("RunTravel", 0.367).speed(0.8)),
        ([1.0, 1.0], gait("WalkTravel", 0.533).speed(1.5)),
    ];
    let trick = Machine::new()
        .state(
            "up",
            Motion::clip("Jump")
                .range(0.2..1.0)
                .once()
                .event(0.5, "off"),
        )
        .state(
            "back",
            Motion::clip("RunTravel")
                .speed(-1.0)
                .repeat(Repeat::PingPong),
        )
        .transition(
            Transition::new("up", "back")
                .after_lengths(0.8)
                .cross_fade(0.3)
                .uninterruptible(),
        );
    let body = Machine::new()
        .state("move", Motion::blend_2d(["x", "y"], places))
        .state("trick", trick)
        .state(
            "stroll",
            Motion::blend_1d("x", [(0.0, "WalkTravel"), (1.0, "RunTravel")]),
        )
        .transition(
            Transition::from_any("trick")
                .on("go")
                .after_lengths(0.1)
                .cross_fade(0.4),
        )
        .transition(Transition::new("trick", "move").after_lengths(1.5))
        .transition(
            Transition::new("move", "stroll")
                .when_above("x", 0.7)
                .after_lengths(0.3),
        )
        .transition(
            Transition::new("stroll", "move")
                .when("wave", false)
                .after_lengths(0.6)
                .cross_fade(0.0),
        );
    let arms = Machine::new()
        .state("rest", Motion::none())
        .state("wave", Motion::clip("Wave").speed(2.0).once())
        .transition(Transition::new("rest", "wave").when("wave", true).on("go"))
        .transition(Transition::new("wave", "rest").cross_fade(0.5));
    let mask = Mask::none(model.skeleton())
        .with_subtree("root", 0.2)
        .unwrap()
        .with_subtree("spine", 1.0)
        .unwrap();
    let breath = model
        .clip("Idle")
        .unwrap()
        .additive(&Pose::new(model.skeleton()))
        .unwrap();
    let graph = Graph::builder(&model)
        .float("x", 0.5)
        .float("y", 0.2)
        .bool("wave", true)
        .trigger("go")
        .layer(Layer::new("body", body))
        .layer(Layer::new("arms", arms).masked(mask))
        .layer(Layer::new("breath", breath).additive().weight(0.3))
        .root_motion(RootMotionSource::new("hips").turning());
    let trace = trace(&graph.build().unwrap(), |animator, rng| {
        match rng.u8(..14) {
            0 => animator.trigger("go").unwrap(),
            1 => animator.set_bool("wave", rng.bool()).unwrap(),
            2 => animator
                .layer_mut(["arms", "breath"][rng.usize(..2)])
                .unwrap()
                .set_weight(rng.f32()),
            3 => animator.set_speed([1.0, 1.0, 1.7, -1.0][rng.usize(..4)]),
            4 => animator.cross_fade("move", 0.6).unwrap(),
            _ => animator
                .set_float(["x", "y"][rng.usize(..2)], 1.4 * rng.f32() - 0.2)
                .unwrap(),
        }
    });
    assert_golden("graph", trace);
}
