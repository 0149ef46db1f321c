//! Actions, windows and swapped clips.

use fastrand::Rng;
use sinew::animator::*;

use crate::rig::*;

fn graph() -> Graph {
    let states = Machine::new()
        .state("a", Motion::clip("A").window(0.25..0.75, "combo"))
        .state("c", "C")
        .transition(
            Transition::new("a", "c")
                .on("go")
                .during("combo")
                .cross_fade(0.0),
        );
    builder().layer(Layer::new("base", states)).build().unwrap()
}

fn attack(graph: &Graph) -> Action {
    Action::new(
        graph,
        "attack",
        Motion::clip("B")
            .window(0.5..1.0, "hit")
            .event(0.75, "swish"),
    )
    .unwrap()
}

fn blends(seconds: f32) -> ActionOptions {
    ActionOptions::default().with_blends(seconds, seconds)
}

/// Advances, and gives the events that the attack sent.
fn of_attack(animator: &mut Animator, dt: f32) -> Vec<EventKind> {
    animator.advance(dt);
    animator
        .events()
        .filter(|event| event.state == "attack")
        .map(|event| event.kind)
        .collect()
}

#[test]
fn an_action_covers_its_layer_which_plays_on_beneath() {
    let graph = graph();
    let mut animator = Animator::new(&graph);
    animator
        .play_action(
            &attack(&graph),
            blends(0.25).with_start(0.5).with_speed(2.0),
        )
        .unwrap();
    assert_shows(&animator, 0.0, 10.0);
    animator.advance(0.375);
    assert_shows(&animator, 1.25, 20.0);
    assert_eq!((animator.action(), animator.state()), (Some("attack"), "a"));
    animator.advance(1.0);
    assert_shows(&animator, 0.375, 10.0);
    assert_eq!(animator.action(), None);
}

#[test]
fn an_action_sends_the_same_events_at_any_frame_rate() {
    use EventKind::*;
    let (graph, rng) = (graph(), &mut Rng::with_seed(1));
    for _ in 0..30 {
        let mut animator = Animator::new(&graph);
        animator.play_action(&attack(&graph), blends(0.25)).unwrap();
        let steps = random_steps(rng, 200).into_iter();
        let mut kinds: Vec<_> = steps.flat_map(|dt| of_attack(&mut animator, dt)).collect();
        kinds.retain(|&kind| kind != Finished);
        assert_eq!(
            kinds,
            [
                ActionStarted,
                WindowOpened,
                Custom,
                WindowClosed,
                ActionCompleted
            ]
        );
    }
}

#[test]
fn a_cancelled_attack_opens_no_window_while_it_fades() {
    let graph = graph();
    let mut animator = Animator::new(&graph);
    animator.play_action(&attack(&graph), blends(0.1)).unwrap();
    animator.advance(0.4);
    animator.cancel_action(0.3);
    assert_eq!(
        of_attack(&mut animator, 0.25),
        [EventKind::ActionInterrupted]
    );
}

#[test]
fn every_window_and_action_that_starts_also_ends() {
    let graph = graph();
    let action = attack(&graph);
    let windows = [
        graph.event_id("combo").unwrap(),
        action.event_id("hit").unwrap(),
    ];
    for seed in 0..60 {
        let (mut animator, rng) = (Animator::new(&graph), &mut Rng::with_seed(seed));
        let (mut open, mut actions) = ([0; 2], 0);
        for turn in 0..100 {
            let (state, seconds) = (
                ["a", "c"][rng.usize(..2)],
                rng.f32() * f32::from(rng.u8(..2)),
            );
            match rng.u8(..14) {
                0 => animator.play(state).unwrap(),
                1 => animator.cross_fade(state, seconds).unwrap(),
                2 => animator.inertialize(state, seconds).unwrap(),
                3 => animator.seek(rng.f32()),
                4 | 5 => animator
                    .play_action(&action, blends(seconds).with_start(rng.f32()))
                    .unwrap(),
                6 => animator.cancel_action(seconds),
                7 => animator.trigger("go").unwrap(),
                8 => animator.set_speed([1.0, -1.0, 3.0][rng.usize(..3)]),
                _ => {}
            }
            animator.advance(rng.f32() * rng.f32());
            let mut has_opened = [false; 2];
            for event in animator.events() {
                let window = usize::from(event.id == windows[1]);
                match event.kind {
                    EventKind::WindowOpened => {
                        open[window] += 1;
                        has_opened[window] = true;
                    }
                    EventKind::WindowClosed => open[window] -= 1,
                    EventKind::ActionStarted => actions += 1,
                    EventKind::ActionCompleted | EventKind::ActionInterrupted => actions -= 1,
                    _ => {}
                }
                assert!(
                    open[window] >= 0 && actions >= 0,
                    "seed {seed}, turn {turn}"
                );
            }
            let expected = [0, 1].map(|window| open[window] == 1 || has_opened[window]);
            assert_eq!(
                (
                    windows.map(|window| animator.is_open(window)),
                    i32::from(animator.action().is_some())
                ),
                (expected, actions),
                "seed {seed}, turn {turn}"
            );
        }
    }
}

#[test]
fn a_window_that_one_step_passes_over_is_open_until_the_next() {
    let graph = graph();
    let (action, combo) = (attack(&graph), graph.event_id("combo").unwrap());
    let mut animator = Animator::new(&graph);
    animator.advance(0.9);
    let (mut restored, mut bytes) = (Animator::new(&graph), Vec::new());
    animator.save(&mut bytes);
    restored.restore(&bytes).unwrap();
    assert!(animator.is_open(combo) && restored.is_open(combo));
    animator.advance(0.05);
    assert!(!animator.is_open(combo));

    // Even where the step outlasts the whole action.
    for dt in [1.2, 5.0] {
        let hit = action.event_id("hit").unwrap();
        animator.play_action(&action, blends(0.1)).unwrap();
        animator.advance(dt);
        assert!(animator.is_open(hit));
        animator.advance(0.01);
        assert!(!animator.is_open(hit));
    }
}

#[test]
fn a_transition_waits_for_its_window() {
    let mut animator = Animator::new(&graph());
    animator.trigger("go").unwrap();
    animator.advance(0.125);
    assert_eq!(animator.state(), "a");
    animator.advance(0.25);
    assert_shows(&animator, 0.125, 30.0);
}

#[test]
fn swapping_clips_keeps_the_state_its_phase_and_its_window() {
    let (graph, model) = (graph(), model());
    let armed = graph
        .with_replaced_clips([("A", model.clip("B").unwrap())])
        .unwrap();
    let mut animator = Animator::new(&graph);
    animator.advance(0.5);
    animator.switch_graph(&armed, 0.125).unwrap();
    assert_shows(&animator, 0.5, 10.0);
    assert!(step(&mut animator, 0.25).is_empty());
    assert_shows(&animator, 1.25, 20.0);
    assert!(animator.is_open(graph.event_id("combo").unwrap()));
    assert!(
        graph
            .with_replaced_clips([("B", model.clip("A").unwrap())])
            .is_err()
    );
    let stranger = sinew::Model::new(&crate::support::rigs::chain(2), vec![], vec![]).unwrap();
    assert!(
        animator
            .switch_graph(&Graph::from_clips(&stranger), 0.1)
            .is_err()
    );
}
