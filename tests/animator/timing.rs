//! When transitions happen and where they enter, and parameters that change by themselves.

use fastrand::Rng;
use sinew::animator::*;
use sinew::*;

use crate::rig::*;
use crate::support::counting::live_bytes;

fn build(transitions: impl IntoIterator<Item = Transition>) -> Result<Graph, Error> {
    let states = Machine::new()
        .state(
            "a",
            Motion::clip("A")
                .sync_marker(0.25, "left")
                .sync_marker(0.75, "right"),
        )
        .state("b", "B")
        .state("c", "C");
    let states = transitions.into_iter().fold(states, Machine::transition);
    let parameters = builder()
        .int("weapon", 0)
        .expiring_trigger("press", 0.25)
        .damped_float("eased", 0.0, 0.5);
    parameters.layer(Layer::new("base", states)).build()
}

/// After `start` and `ticks` 64ths of a second, however those are cut into frames.
#[track_caller]
fn assert_leads_to(
    transitions: impl IntoIterator<Item = Transition>,
    start: impl Fn(&mut Animator),
    ticks: u32,
    (time, label): (f32, f32),
) {
    let (graph, rng) = (build(transitions).unwrap(), &mut Rng::with_seed(3));
    for _ in 0..20 {
        let mut animator = Animator::new(&graph);
        start(&mut animator);
        for dt in random_steps(rng, ticks) {
            animator.advance(dt);
        }
        assert_shows(&animator, time, label);
    }
}

fn a_to_b() -> Transition {
    Transition::new("a", "b").cross_fade(0.0)
}

#[test]
fn chained_transitions_that_are_ready_happen_at_once() {
    let chain = [a_to_b(), Transition::new("b", "c")].map(|link| link.when("on", true));
    assert_leads_to(
        chain,
        |animator| animator.set_bool("on", true).unwrap(),
        16,
        (0.25, 30.0),
    );
}

#[test]
fn a_transition_waits_for_a_marker_or_a_phase_and_enters_where_it_is_told() {
    let go = |animator: &mut Animator| {
        animator.advance(0.5);
        animator.trigger("go").unwrap();
    };
    assert_leads_to([a_to_b().on("go").at_marker("left")], go, 64, (0.25, 20.0));
    assert_leads_to([a_to_b().on("go").at_marker("right")], go, 64, (0.75, 20.0));
    assert_leads_to([a_to_b().on("go").at_phase(0.375)], go, 64, (0.125, 20.0));
    assert_leads_to([a_to_b().on("go").in_step()], go, 16, (1.25, 20.0));
    assert_leads_to([a_to_b().on("go").starting_at(1.5)], go, 16, (1.75, 20.0));
}

#[test]
fn a_trigger_that_expires_counts_only_for_its_lifetime() {
    let press = |animator: &mut Animator| animator.trigger("press").unwrap();
    assert_leads_to(
        [a_to_b().on("press").at_phase(0.125)],
        press,
        32,
        (0.375, 20.0),
    );
    assert_leads_to(
        [a_to_b().on("press").at_phase(0.375)],
        press,
        32,
        (0.5, 10.0),
    );
}

#[test]
fn a_damped_float_passes_a_threshold_at_its_half_life() {
    let set = |animator: &mut Animator| animator.set_float("eased", 1.0).unwrap();
    assert_leads_to([a_to_b().when_above("eased", 0.75)], set, 96, (0.5, 20.0));
}

#[test]
fn a_transition_from_any_state_spares_those_it_excepts() {
    let graph = build([Transition::from_any("c")
        .except(["b"])
        .when_equal("weapon", 2)])
    .unwrap();
    let weapon = graph.parameter_id::<i32>("weapon").unwrap();
    for (from, held, to) in [("a", 2, "c"), ("b", 2, "b"), ("a", 1, "a")] {
        let mut animator = Animator::new(&graph);
        animator.cut_to(graph.state_id("base", from).unwrap());
        animator.set(weapon, held);
        animator.advance(0.1);
        assert!(animator.is_in(graph.state_id("base", to).unwrap()));
        assert_eq!(
            (animator.get(weapon), animator.int("weapon").unwrap()),
            (held, held)
        );
    }
}

#[test]
fn transitions_from_any_state_cost_no_more_than_their_number() {
    let names = (0..2000).map(|index| index.to_string());
    let states = names.fold(Machine::new(), |states, name| {
        states
            .state(&name, "A")
            .transition(Transition::from_any(&name).on("go"))
    });
    let (described, before) = (builder().layer(Layer::new("base", states)), live_bytes());
    let _graph = described.build().unwrap();
    let size = live_bytes() - before;
    assert!((1..4_000_000).contains(&size), "{size}");
}

#[test]
fn wrong_names_and_impossible_settings_are_refused() {
    for (transition, cause) in [
        (a_to_b().during("parry"), "parry"),
        (a_to_b().at_marker("middle"), "middle"),
        (a_to_b().at_phase(1.5), "phase"),
        (a_to_b().on("go").starting_at(9.0), "start"),
        (a_to_b().when_equal("x", 1), "x"),
        (Transition::from_any("c").on("go").except(["d"]), "d"),
    ] {
        let message = build([transition]).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(build([]).unwrap().parameter_id::<f32>("weapon").is_err());
}

#[test]
fn nested_spaces_share_one_phase_at_the_layers_speed() {
    let inner = Motion::blend_1d("y", [(0.0, "B"), (1.0, "C")]);
    let outer = Motion::blend_1d("x", [(0.0, Motion::clip("A")), (1.0, inner)]);
    let graph = builder()
        .float("pace", 0.5)
        .layer(Layer::new("base", outer).speed_from("pace"));
    let mut animator = Animator::new(&graph.build().unwrap());
    animator.set_float("x", 0.5).unwrap();
    animator.set_float("y", 0.5).unwrap();
    animator.advance(1.0);
    // At one phase, the mean of the clips' times is the time played.
    assert_shows(&animator, 0.5, 17.5);
}
