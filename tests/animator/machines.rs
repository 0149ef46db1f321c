use fastrand::Rng;
use proptest::prelude::*;
use sinew::animator::*;

use crate::rig::*;
use crate::support::seeded;

fn abc(transitions: impl IntoIterator<Item = Transition>) -> Machine {
    let states = Machine::new()
        .state("A", "A")
        .state("B", "B")
        .state("C", Motion::clip("C").once());
    transitions.into_iter().fold(states, Machine::transition)
}

#[test]
fn all_conditions_must_hold_and_the_first_transition_wins() {
    let mut animator = playing(abc([
        Transition::new("A", "B")
            .when_above("x", 1.0)
            .when_below("x", 2.0)
            .when("on", true),
        Transition::new("A", "C")
            .when("on", true)
            .when_above("x", 1.0),
    ]));
    animator.set_float("x", 1.5).unwrap();
    assert!(step(&mut animator, 0.1).is_empty());
    animator.set_bool("on", true).unwrap();
    assert_eq!(step(&mut animator.clone(), 0.1), [">B"]);
    animator.set_float("x", 2.0).unwrap();
    assert_eq!(step(&mut animator, 0.1), [">C"]);
}

#[test]
fn a_trigger_waits_for_its_transition_and_is_used_once_by_all_layers() {
    let top = Machine::new()
        .state("off", Motion::none())
        .state("up", "C")
        .transition(Transition::new("off", "up").on("go").after_lengths(0.0));
    let base = abc([
        Transition::new("A", "B").on("go"),
        Transition::new("B", "A").on("go").after_lengths(0.5),
    ]);
    let mut animator = sinew::Animator::new(
        &builder()
            .layer(Layer::new("base", base))
            .layer(Layer::new("top", top))
            .build()
            .unwrap(),
    );
    animator.trigger("go").unwrap();
    assert_eq!(step(&mut animator, 0.25), [">B", ">up"]);
    assert!(step(&mut animator.clone(), 5.0).is_empty());
    animator.trigger("go").unwrap();
    assert!(step(&mut animator, 0.5).is_empty());
    assert_eq!(step(&mut animator, 5.0), [">A"]);
    assert_eq!(animator.events().next().unwrap().time, 0.25);
}

#[test]
fn any_state_restarts_its_target_only_on_a_trigger() {
    let mut animator = playing(abc([
        Transition::from_any("B").on("go").cross_fade(0.0),
        Transition::from_any("B").when("on", true).cross_fade(0.0),
    ]));
    animator.set_bool("on", true).unwrap();
    assert_eq!(
        [step(&mut animator, 0.25), step(&mut animator, 0.25)].concat(),
        [">B"]
    );
    animator.trigger("go").unwrap();
    assert_eq!(step(&mut animator, 0.125), [">B"]);
    assert_shows(&animator, 0.125, 20.0);
}

#[test]
fn an_uninterruptible_transition_ends_first() {
    for first in [
        Transition::new("A", "B").cross_fade(0.5),
        Transition::new("A", "B").inertialize(0.5),
    ] {
        let mut animator = playing(abc([
            first.on("go").uninterruptible(),
            Transition::new("B", "C").when("on", false),
        ]));
        animator.trigger("go").unwrap();
        assert_eq!(
            [step(&mut animator, 0.25), step(&mut animator, 0.125)].concat(),
            [">B"]
        );
        assert_eq!(step(&mut animator, 0.25), [">C"]);
        assert_eq!(animator.events().next().unwrap().time, 0.125);
    }
}

fn nested() -> Machine {
    let combo = Machine::new()
        .state("first", Motion::clip("C").once().event(0.5, "hit"))
        .state("second", Motion::clip("A").once())
        .transition(Transition::new("first", "second").inertialize(0.1));
    Machine::new()
        .state("idle", "B")
        .state("combo", combo)
        .transition(
            Transition::new("idle", "combo")
                .after_lengths(0.3)
                .cross_fade(0.7),
        )
        .transition(Transition::new("combo", "idle").on("go"))
        .transition(Transition::new("combo", "idle").cross_fade(0.0))
}

#[test]
fn a_nested_machine_is_entered_at_its_start_and_left_at_its_end_or_on_a_condition() {
    let mut animator = playing(nested());
    assert_eq!(
        step(&mut animator.clone(), 2.25).join(" "),
        ">combo/first hit combo/first. >combo/second combo/second. >idle"
    );
    animator.play("combo").unwrap();
    animator.trigger("go").unwrap();
    assert_eq!(step(&mut animator, 0.1), [">combo/first", ">idle"]);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn exit_times_do_not_depend_on_the_frame_rate(seed: u64, ticks in 1..600u32) {
        let (mut whole, mut stepped) = (playing(nested()), playing(nested()));
        let steps = random_steps(&mut Rng::with_seed(seed), ticks);
        let fired: Vec<String> = steps.into_iter().flat_map(|dt| step(&mut stepped, dt)).collect();
        prop_assert_eq!(fired, step(&mut whole, ticks as f32 / 64.0));
        crate::assert_near!(pose(&whole).local(1).translation, pose(&stepped).local(1).translation, 2e-3);
    }
}
