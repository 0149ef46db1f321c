//! The graphs that are refused, and what is said.

use sinew::animator::*;
use sinew::*;

use crate::rig::*;

#[track_caller]
fn assert_refused(graph: GraphBuilder, part_of_message: &str) {
    let message = graph.build().unwrap_err().to_string();
    assert!(message.contains(part_of_message), "{message}");
}

fn with(motion: impl Into<Motion>) -> GraphBuilder {
    builder().layer(Layer::new("base", motion))
}

fn with_transition(transition: Transition) -> GraphBuilder {
    with(
        Machine::new()
            .state("idle", "A")
            .state("walk", "B")
            .transition(transition),
    )
}

#[test]
fn wrong_names_suggest_the_nearest() {
    assert_refused(
        with("Stil"),
        r#"no clip is named "Stil"; the nearest is "Still""#,
    );
    assert_refused(
        with_transition(Transition::new("idle", "wlak")),
        r#"no state is named "wlak"; the nearest is "walk""#,
    );
    assert_refused(
        with_transition(Transition::from_any("walk").on("goo")),
        r#"the nearest is "go""#,
    );
    assert_refused(
        with("A").root_motion(RootMotionSource::new("Root")),
        r#"the nearest is "root""#,
    );
    assert_refused(
        with(Motion::blend_1d("x", [(0.0, "A")]).sync_feet(["top"])),
        r#"the nearest is "tip""#,
    );
}

#[test]
fn impossible_transitions_are_refused() {
    let to_walk = || Transition::new("idle", "walk");
    assert_refused(
        with_transition(to_walk().on("x")),
        "it is a float, and is used as a trigger",
    );
    assert_refused(
        with_transition(to_walk().when_above("x", 2.0).when_below("x", 1.0)),
        "can never all hold",
    );
    assert_refused(
        with_transition(to_walk().cross_fade(f32::NAN)),
        "not finite",
    );
    let endless = Machine::new()
        .state("a", "A")
        .state("b", "B")
        .transition(Transition::new("a", "b"))
        .transition(Transition::new("b", "a"));
    assert_refused(
        with(
            Machine::new()
                .state("inner", endless)
                .state("C", "C")
                .transition(Transition::new("inner", "C")),
        ),
        "no final state",
    );
}

#[test]
fn impossible_motions_are_refused() {
    assert_refused(builder(), "no layer");
    assert_refused(with(Machine::new()), "no states");
    assert_refused(with("A").layer(Layer::new("base", "B")), "used twice");
    assert_refused(
        with(Motion::clip("A").range(0.5..1.5)),
        "not within the 1 seconds",
    );
    assert_refused(
        with(Motion::clip("A").event(1.2, "late")),
        r#""late" at 1.2 seconds is outside"#,
    );
    assert_refused(
        with(Motion::blend_1d("x", [(1.0, "A"), (1.0, "B")])),
        "same place",
    );
    assert_refused(
        with(Motion::blend_1d("x", [(1.0, "A")]).event(0.0, "e")),
        "`event` does not apply to a blend space",
    );
    assert_refused(
        builder().layer(Layer::new("base", "A").additive()),
        "the layer is additive",
    );
    let marked = |clip, name| Motion::clip(clip).sync_marker(0.1, name);
    assert_refused(
        with(Motion::blend_1d(
            "x",
            [(0.0, marked("A", "L")), (1.0, marked("B", "R"))],
        )),
        "sync markers",
    );
    let foreign = Clip::new("foreign", &Skeleton::new([]).unwrap(), []).unwrap();
    assert_refused(with(&foreign), "another skeleton");
}
