//! Moving a running animator to another graph.

use std::collections::BTreeSet;

use fastrand::Rng;
use proptest::prelude::*;
use sinew::animator::*;
use sinew::*;

use crate::fight::*;
use crate::support::counting::allocations;
use crate::support::seeded;

/// What a designer might do to the file.
const EDITS: [(&str, &str); 16] = [
    (r#""stroll""#, r#""amble""#),
    (r#""thrust""#, r#""stab""#),
    (r#""hit": ["#, r#""harm": ["#),
    (r#""chain""#, r#""yield""#),
    (r#""dodge""#, r#""evade""#),
    (r#""go""#, r#""aa""#),
    (r#""side""#, r#""a side""#),
    (r#""name": "face""#, r#""name": "mood""#),
    (r#""chest", "#, r#""thigh.L", "#),
    (r#""weight": 0.9"#, r#""weight": 0.2"#),
    (r#", "half_life": 0.12"#, ""),
    (
        r#""Wave", "repeat": "once""#,
        r#""Jump", "repeat": "ping_pong""#,
    ),
    (r#""ping_pong", "root"#, r#""once", "root"#),
    (r#""foot.R": 0.533"#, r#""foot.R": 0.3"#),
    (r#""rest": null"#, r#""extra": "Run", "rest": null"#),
    (r#"{"clip": "Dodge""#, r#"{"clip": "Jump""#),
];

fn edited(edits: &[(&str, &str)]) -> Graph {
    let text = edits.iter().fold(EVERY_KEY.to_owned(), |text, (old, new)| {
        assert!(EVERY_KEY.contains(old), "{old}");
        text.replace(old, new)
    });
    Graph::from_json(&MODEL, text).unwrap()
}

fn gap(a: &Animator, b: &Animator) -> f32 {
    let [a, b] = [a, b].map(|animator| {
        let mut pose = Pose::new(MODEL.skeleton());
        animator.evaluate(&mut pose);
        pose
    });
    let nodes = 0..MODEL.skeleton().node_count();
    nodes
        .map(|node| a.model_position(node).distance(b.model_position(node)))
        .fold(0.0, f32::max)
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn no_edit_makes_a_pop_or_leaves_a_window_open(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let variant = |_| edited(&EDITS.into_iter().filter(|_| rng.u8(..4) == 0).collect::<Vec<_>>());
        let graphs: Vec<Graph> = (0..4).map(variant).collect();
        let (mut animator, mut open) = (Animator::new(&GRAPH), BTreeSet::new());
        for _ in 0..60 {
            let (before, graph) = (animator.clone(), &graphs[rng.usize(..4)]);
            animator.switch_graph(graph, 0.3).unwrap();
            prop_assert!(gap(&before, &animator) < 1e-4);
            let mut later = animator.clone();
            later.advance(1e-4);
            let mut unswitched = before.clone();
            unswitched.advance(1e-4);
            // Unless the graph itself cuts at this instant.
            if later.events().all(|event| event.kind != EventKind::StateChanged) && gap(&before, &unswitched) < 0.01 {
                prop_assert!(gap(&before, &later) < 0.02, "{}", gap(&before, &later));
            }
            let spin = Action::new(graph, "spin", Motion::clip("TurnLeft").window(0.1..0.7, "lunge")).unwrap();
            for _ in 0..rng.usize(..12) {
                random_call(&mut animator, graph, &spin, rng);
                let mut twin = Animator::new(graph);
                twin.restore_with_actions(&saved(&animator), std::slice::from_ref(&spin)).unwrap();
                let dt = 3.0 * random_dt(rng);
                prop_assert_eq!(twin.advance(dt), animator.advance(dt));
                prop_assert_eq!(saved(&twin), saved(&animator));
                prop_assert!(twin.events().eq(animator.events()));
                for event in animator.events() {
                    let (window, action) = (format!("window {}", event.name), format!("action {}", event.name));
                    let layer = event.layer.to_owned();
                    prop_assert!(match event.kind {
                        EventKind::WindowOpened => open.insert((layer, window)),
                        EventKind::WindowClosed => open.remove(&(layer, window)),
                        EventKind::ActionStarted => open.insert((layer, action)),
                        EventKind::ActionCompleted | EventKind::ActionInterrupted => open.remove(&(layer, action)),
                        _ => true,
                    }, "{event:?}");
                }
            }
        }
    }
}

#[test]
fn states_times_fades_parameters_and_actions_carry_over_by_name() {
    let mut animator = Animator::new(&GRAPH);
    animator.set_float("speed", 2.0).unwrap();
    animator.set_int("gear", 3).unwrap();
    animator.advance(0.3);
    animator.cross_fade("combo", 1.0).unwrap();
    animator
        .layer_mut("arms")
        .unwrap()
        .play_action(&SPIN, ActionOptions::default())
        .unwrap();
    animator.set_float("side", 0.5).unwrap();
    animator.advance(0.25);
    let mut stayed = animator.clone();
    // Every parameter and state gets another index.
    let shifted = edited(&[
        (r#""angry": "bool""#, r#""aa": "int", "angry": "bool""#),
        (
            r#""layers": ["#,
            r#""layers": [{"name": "under", "motion": {"start": "a", "states": {"a": "Run", "b": null}}},"#,
        ),
    ]);
    animator.switch_graph(&shifted, 0.2).unwrap();
    for _ in 0..40 {
        let (old, new) = (stayed.trace(), animator.trace());
        assert_eq!(old.parameters, new.parameters[1..]);
        for (old, new) in old.layers.iter().zip(&new.layers[1..]) {
            assert_eq!(
                (&old.states, &old.actions, &old.open_windows),
                (&new.states, &new.actions, &new.open_windows)
            );
        }
        assert!(gap(&stayed, &animator) < 5e-3);
        stayed.advance(0.02);
        animator.advance(0.02);
    }
}

#[test]
fn a_state_that_is_gone_gives_way_to_the_start_of_its_machine() {
    let mut animator = Animator::new(&GRAPH);
    animator.play("combo/thrust").unwrap();
    animator.advance(0.5);
    animator.switch_graph(&edited(&[EDITS[1]]), 0.2).unwrap();
    animator.advance(0.01);
    let events: Vec<_> = animator
        .events()
        .map(|event| (event.kind, event.name, event.state))
        .collect();
    assert_eq!(
        events,
        [
            (EventKind::WindowClosed, "hit", "combo/thrust"),
            (EventKind::StateChanged, "combo/slash", "combo/slash")
        ]
    );
    assert!(
        animator.trace().layers[0].changes[0]
            .reason
            .contains("new graph")
    );
}

#[test]
fn edited_settings_apply_unless_the_game_has_set_its_own() {
    let graph = edited(&[EDITS[9], (r#""weight": 0.25"#, r#""weight": 1"#), EDITS[15]]);
    let mut animator = Animator::new(&GRAPH);
    animator.layer_mut("face").unwrap().set_weight(0.6);
    animator
        .play_action(&GRAPH.action("dodge").unwrap(), ActionOptions::default())
        .unwrap();
    animator.reserve_inertia();
    animator.advance(0.2);
    let before = allocations();
    animator.switch_graph(&graph, 0.2).unwrap();
    assert_eq!(allocations(), before);
    let trace = animator.trace();
    assert_eq!([trace.layers[1].weight, trace.layers[2].weight], [0.2, 0.6]);
    assert_eq!(trace.layers[0].actions[0].clips[0].name, "Jump");
}

#[test]
fn a_declared_action_has_the_clips_of_the_graph_that_plays_it() {
    let clips = [
        ("Dodge", MODEL.clip("Jump").unwrap()),
        ("Hit", MODEL.clip("Wave").unwrap()),
    ];
    let rearmed = GRAPH.with_replaced_clips(clips).unwrap();
    let mut animator = Animator::new(&rearmed);
    animator
        .play_action(&GRAPH.action("dodge").unwrap(), ActionOptions::default())
        .unwrap();
    animator.advance(0.2);
    animator.restore(&saved(&animator)).unwrap();
    assert_eq!(animator.trace().layers[0].actions[0].clips[0].name, "Jump");

    // The wave is a difference from its own start, as the file says of the clip that it replaces.
    let written = edited(&[(r#""clip": "Hit""#, r#""clip": "Wave""#)]);
    let [replaced, written] = [rearmed, written].map(|graph| {
        let mut animator = Animator::new(&graph);
        let mut layer = animator.layer_mut("flinch").unwrap();
        layer
            .play_action(&graph.action("hit").unwrap(), ActionOptions::default())
            .unwrap();
        animator.advance(0.8);
        animator
    });
    assert_eq!(gap(&replaced, &written), 0.0);
}

#[test]
fn a_clips_own_cues_change_the_fingerprint_and_leave_handles_and_actions_good() {
    let spin = spin(&GRAPH);
    let (speed, layer) = (
        GRAPH.parameter_id::<f32>("speed").unwrap(),
        GRAPH.layer_id("face").unwrap(),
    );
    let slash = MODEL.clip("Slash").unwrap().clone();
    let with_whoosh = |seconds| {
        GRAPH
            .with_replaced_clips([(
                "Slash",
                &slash.clone().with_event(seconds, "whoosh").unwrap(),
            )])
            .unwrap()
    };
    let mut animator = Animator::new(&GRAPH);
    animator.switch_graph(&with_whoosh(0.2), 0.1).unwrap();
    animator.set(speed, 2.0);
    animator.layer_mut_by_id(layer).set_weight(0.5);
    animator
        .play_action(&spin, ActionOptions::default())
        .unwrap();
    animator.advance(0.1);
    assert_eq!(animator.action(), Some(spin.name()));

    let bytes = saved(&Animator::new(&with_whoosh(0.2)));
    Animator::new(&with_whoosh(0.2)).restore(&bytes).unwrap();
    Animator::new(&with_whoosh(0.3))
        .restore(&bytes)
        .unwrap_err();
}

#[test]
fn an_animator_that_once_served_a_smaller_skeleton_can_change_its_outfit() {
    let graph = |count: usize| {
        let nodes = (0..count).map(|node| Node::new(node.to_string(), None, Transform::IDENTITY));
        Graph::from_clips(&Model::new(&Skeleton::new(nodes).unwrap(), vec![], vec![]).unwrap())
    };
    let [mut reused, mut source] = [1, 40].map(|count| Animator::new(&graph(count)));
    reused.reserve_inertia();
    source.reserve_inertia();
    reused.clone_from(&source);
    for animator in [&mut reused, &mut source] {
        animator.switch_graph(&graph(41), 0.0).unwrap();
    }
    assert_eq!(saved(&reused), saved(&source));
}

#[test]
fn a_switch_keeps_unread_events_and_ends_what_a_removed_layer_had_open() {
    let graph = |layer: &str| {
        let slash = Motion::clip("Slash")
            .window(0.1..0.8, "hit")
            .on_layer(layer);
        let layers = Graph::builder(&MODEL).layer(Layer::new("body", "Idle"));
        layers
            .layer(Layer::new(layer, Motion::none()))
            .action("slash", slash)
            .build()
            .unwrap()
    };
    let told = |animator: &Animator| {
        assert_eq!(animator.events().len(), animator.events().count());
        let of_arms = animator.events().filter(|event| event.layer == "arms");
        Vec::from_iter(of_arms.map(|event| (event.kind, event.name.to_owned())))
    };
    let mut animator = Animator::new(&graph("arms"));
    animator.perform("slash").unwrap();
    animator.advance(0.3);
    let unread = told(&animator);
    assert!(unread.contains(&(EventKind::WindowOpened, "hit".to_owned())));
    for layer in ["hands", "claws"] {
        animator.switch_graph(&graph(layer), 0.2).unwrap();
        assert_eq!(told(&animator), unread);
    }
    let (mut restored, mut bytes) = (animator.clone(), Vec::new());
    animator.save(&mut bytes);
    restored.restore(&bytes).unwrap();
    assert_eq!(restored.events().len(), 0);
    for mut animator in [animator.clone(), restored, animator] {
        animator.advance(0.01);
        let endings = [
            (EventKind::WindowClosed, "hit"),
            (EventKind::ActionInterrupted, "slash"),
        ];
        assert_eq!(
            told(&animator),
            endings.map(|(kind, name)| (kind, name.to_owned()))
        );
        animator.advance(0.01);
        assert_eq!(animator.events().len(), 0);
    }
}
