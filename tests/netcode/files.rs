//! Graph files.

use fastrand::Rng;
use sinew::animator::*;
use sinew::*;

use crate::abuse::*;
use crate::fight::*;

fn built_in_code() -> Graph {
    let skeleton = MODEL.skeleton();
    let gaits = [
        ([-1.0, 0.0], Motion::clip("StrafeRight")),
        (
            [1.0, 0.0],
            Motion::clip("StrafeLeft")
                .event(0.0, "step")
                .event(0.367, "step"),
        ),
        ([0.0, -1.0], Motion::clip("WalkBack").speed(1.2)),
        (
            [0.0, 1.0],
            Motion::blend_by_speed("speed", ["Idle", "WalkTravel", "RunTravel"]),
        ),
    ];
    let upright = RootMotionSource::new("root")
        .axes([false, true, true])
        .unblended();
    let combo = Machine::new()
        .state(
            "slash",
            Motion::clip("Slash")
                .once()
                .window(0.6..0.9, "chain")
                .window(0.067..0.567, "lunge"),
        )
        .state(
            "thrust",
            Motion::clip("Thrust")
                .once()
                .root_motion(upright)
                .window(0.2..0.3, "hit")
                .window(0.433..0.6, "hit"),
        )
        .transition(
            Transition::new("slash", "thrust")
                .on("attack")
                .during("chain")
                .inertialize(0.15),
        )
        .transition(
            Transition::new("slash", "thrust")
                .starting_at(0.1)
                .uninterruptible(),
        );
    let marked = |clip, right| {
        Motion::clip(clip)
            .sync_marker(0.0, "foot.L")
            .sync_marker(right, "foot.R")
    };
    let stroll = [
        (0.0, marked("WalkTravel", 0.533).event(0.0, "step")),
        (3.0, marked("RunTravel", 0.367)),
    ];
    let sway = Motion::clip("Jump")
        .range(0.2..1.0)
        .speed(-1.5)
        .repeat(Repeat::PingPong);
    let body = Machine::new()
        .state(
            "move",
            Motion::blend_2d(["side", "speed"], gaits).sync_feet(["foot.L", "foot.R"]),
        )
        .state("combo", combo)
        .state(
            "stroll",
            Motion::blend_1d("speed", stroll).speed_from("pace"),
        )
        .state("sway", sway.root_motion(RootMotionSource::new("hips")))
        .transition(
            Transition::from_any("combo")
                .except(["combo", "sway"])
                .on("attack")
                .cross_fade(0.1),
        )
        .transition(
            Transition::new("combo", "move")
                .after_lengths(0.8)
                .inertialize(0.3),
        )
        .transition(
            Transition::new("move", "stroll")
                .when_equal("gear", 2)
                .when_above("speed", 0.7)
                .when_below("speed", 3.0)
                .in_step(),
        )
        .transition(
            Transition::new("stroll", "move")
                .when_not_equal("gear", 2)
                .when_not_equal("gear", 3)
                .at_marker("foot.R"),
        )
        .transition(
            Transition::new("move", "sway")
                .on("go")
                .when("angry", true)
                .at_phase(0.5)
                .cross_fade(0.6),
        )
        .transition(
            Transition::new("sway", "move")
                .when_equal("gear", 1)
                .after_lengths(1.5)
                .cross_fade(0.0),
        );
    let arms = Machine::new()
        .state("rest", Motion::none())
        .state("wave", Motion::clip("Wave").once().speed(2.0))
        .transition(Transition::new("rest", "wave").on("go").inertialize(0.25))
        .transition(Transition::new("wave", "rest"));
    let mut trunk = Mask::none(skeleton)
        .with_subtree("spine", 0.5)
        .unwrap()
        .with_subtree("chest", 1.0)
        .unwrap();
    trunk.set_weight(skeleton.find("head").unwrap(), 0.0);
    let difference = |clip: &str, reference: Option<(&str, f32)>| {
        let mut pose = Pose::new(skeleton);
        if let Some((clip, time)) = reference {
            MODEL.clip(clip).unwrap().sample(time, &mut pose);
        }
        MODEL.clip(clip).unwrap().additive(&pose).unwrap()
    };
    let flinch = [
        (-1.0, difference("Idle", None)),
        (0.0, difference("Hit", Some(("Idle", 0.5)))),
    ];
    let face =
        Layer::new("face", "Idle").masked(Mask::none(skeleton).with_subtree(0, 1.0).unwrap());
    Graph::builder(&MODEL)
        .bool("angry", false)
        .expiring_trigger("attack", 0.25)
        .int("gear", 1)
        .trigger("go")
        .float("pace", 1.0)
        .float("side", 0.0)
        .damped_float("speed", 0.5, 0.12)
        .root_motion(RootMotionSource::new("root").turning())
        .layer(Layer::new("body", body).speed_from("pace"))
        .layer(
            Layer::new("arms", arms)
                .masked(trunk)
                .in_model_space()
                .weight(0.9),
        )
        .layer(face.keyed_only().weight(0.25).speed(0.5))
        .layer(
            Layer::new("flinch", Motion::blend_1d("side", flinch))
                .additive()
                .weight(0.5),
        )
        .action("dodge", Motion::clip("Dodge").event(0.5, "land"))
        .action("hit", difference("Hit", Some(("Hit", 0.0))))
        .action(
            "lunge",
            Motion::clip("Thrust")
                .speed_from("pace")
                .window(0.433..0.6, "hit")
                .window(0.167..0.667, "lunge"),
        )
        .build()
        .unwrap()
}

#[test]
fn version_1_says_all_that_the_builder_does() {
    let [from_file, from_code] = [GRAPH.clone(), built_in_code()].map(|graph| {
        let (mut animator, mut pose) = (Animator::new(&graph), Pose::new(MODEL.skeleton()));
        let (spin, rng) = (spin(&graph), &mut Rng::with_seed(4));
        let frame = |_| {
            random_call(&mut animator, &graph, &spin, rng);
            let travel = animator.advance(0.05);
            animator.evaluate(&mut pose);
            (travel, bits_of(&pose), saved(&animator))
        };
        (0..500).map(frame).collect::<Vec<_>>()
    });
    assert!(from_file == from_code);
    assert_eq!(GRAPH.warnings(), []);
}

#[test]
fn how_the_text_was_saved_changes_nothing() {
    let utf_16 = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let forms = [
        format!("\u{feff}{}", EVERY_KEY.replace('\n', "\r\n")).into_bytes(),
        utf_16(&format!("\u{feff}{EVERY_KEY}")),
        EVERY_KEY
            .replace(r#""states": {"#, r#""states": {"note": "Mine.", "#)
            .into_bytes(),
        format!("\n\n{}\n\n", EVERY_KEY.replace("  ", "\t")).into_bytes(),
        serde_json::from_str::<serde_json::Value>(EVERY_KEY)
            .unwrap()
            .to_string()
            .into_bytes(),
    ];
    for form in forms {
        let graph = Graph::from_json(&MODEL, form).unwrap();
        assert_eq!(saved(&Animator::new(&graph)), saved(&Animator::new(&GRAPH)));
    }
}

#[test]
fn each_mistake_is_told_with_its_path_and_the_nearest_name() {
    let cases = [
        (r#""sinew_graph": 1,"#, "", r#"it needs "sinew_graph": 2"#),
        (
            r#""sinew_graph": 1,"#,
            r#""sinew_graph": 3, "new": 0,"#,
            "$.sinew_graph: the version is 3",
        ),
        (
            r#""actions""#,
            r#""Actions""#,
            r#"$.Actions: no key is named "Actions"; the nearest is "actions""#,
        ),
        (
            r#""cross_fade": 0.1"#,
            r#""crossfade": 0.1"#,
            r#"$.layers[0].motion.transitions[0].crossfade: no key is named "crossfade"; the nearest is "cross_fade""#,
        ),
        (
            r#""RunTravel"]"#,
            r#""runtravel"]"#,
            r#"$.layers[0].motion.states.move.motions[3].motions[2]: no clip is named "runtravel"; the nearest is "RunTravel""#,
        ),
        (
            r#""to": "stroll""#,
            r#""to": "strol""#,
            r#"$.layers[0].motion.transitions[2].to: no state is named "strol"; the nearest is "stroll""#,
        ),
        (
            r#""from": "wave""#,
            r#""from": "waev""#,
            r#"$.layers[1].motion.transitions[1].from: no state is named "waev"; the nearest is "wave""#,
        ),
        (
            r#""start": "slash""#,
            r#""start": "Slash""#,
            r#"combo.start: no state is named "Slash"; the nearest is "slash""#,
        ),
        (
            r#""start": "rest","#,
            "",
            r#"$.layers[1].motion: it needs "start""#,
        ),
        (
            r#""during": "chain""#,
            r#""during": "chian""#,
            r#"combo.transitions[0].during: no window is named "chian"; the nearest is "chain""#,
        ),
        (
            r#"{"angry": true}"#,
            r#"{"angy": true}"#,
            r#"transitions[4].when: no parameter is named "angy"; the nearest is "angry""#,
        ),
        (
            r#"{"angry": true}"#,
            r#"{"gear": true}"#,
            r#"transitions[4].when: parameter "gear": it is an int, and is used as a bool"#,
        ),
        (
            r#"{"angry": true}"#,
            r#"{"speed": 0.5}"#,
            "when.speed: expected for a float a comparison",
        ),
        (
            r#""chest", "#,
            r#""chset", "#,
            r#"$.layers[1].mask[1]: no node is named "chset"; the nearest is "chest""#,
        ),
        (
            r#"["side", "speed"]"#,
            r#"["side", "sped"]"#,
            r#"blend_2d[1]: no parameter is named "sped"; the nearest is "speed""#,
        ),
        (
            r#""ping_pong""#,
            r#""pingpong""#,
            r#"sway.repeat: no repeat mode is named "pingpong"; the nearest is "ping_pong""#,
        ),
        (
            "[0.2, 1]",
            "[0.2, 9]",
            r#"$.layers[0].motion.states.sway.range: state "sway": the range"#,
        ),
        (
            r#""land": 0.5"#,
            r#""land": 5"#,
            r#"$.actions.dodge.events: action "dodge": "land" at 5 seconds"#,
        ),
        (
            r#""weight": 0.9"#,
            r#""weight": "0.9""#,
            "$.layers[1].weight: expected a number, and found text",
        ),
        (
            r#""weight": 0.9"#,
            r#""weight": 9"#,
            r#"$.layers[1]: layer "arms": its weight"#,
        ),
        (
            r#""name": "face""#,
            r#""name": "arms""#,
            r#"$.layers[2]: layer "arms": the name is used twice"#,
        ),
        (
            r#""half_life": 0.12"#,
            r#""half_life": -1"#,
            "$.parameters.speed: parameter",
        ),
        (
            r#""half_life": 0.12"#,
            r#""lifetime": 1"#,
            "$.parameters.speed.lifetime: it applies only to a trigger",
        ),
        (
            r#""cross_fade": 0.1"#,
            r#""cross_fade": 0.1, "inertialize": 1"#,
            "cannot have both",
        ),
        (r#"{"at": 3, "#, "{", "stroll.motions[1]: it needs a place"),
        (
            r#""at": 3, "#,
            r#""at": 3, "repeat": "once", "#,
            r#"stroll.motions[1]: state "stroll": `repeat` does not apply"#,
        ),
        (
            r#""rest": null"#,
            r#""rest": null, "rest": "Run""#,
            r#"the key "rest" is given twice at line"#,
        ),
        (
            r#""rest": null"#,
            r#""rest": null, "a\u001b b": 3"#,
            r#"states["a\u{1b} b"]: expected a clip's name"#,
        ),
        (
            r#""speed": 2}}"#,
            r#""speed": 2},}"#,
            "trailing comma at line",
        ),
        (
            r#"{"angry": true}"#,
            r#"{"go": true}"#,
            r#"when.go: it is a trigger, which goes under "on""#,
        ),
        (
            r#""parameters": {"#,
            r#""parameters": { // mine"#,
            "JSON has no comments",
        ),
        (
            r#""to": "thrust", "on""#,
            r#""to": "move", "on""#,
            "outside the machine",
        ),
        (r#""from": "*""#, r#""from": "any""#, r#"any state is "*""#),
    ];
    for (old, new, expected) in cases {
        assert!(EVERY_KEY.contains(old), "{old}");
        let error = Graph::from_json(&MODEL, EVERY_KEY.replacen(old, new, 1))
            .unwrap_err()
            .to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn root_motion_from_a_node_that_stands_still_is_a_warning() {
    for (clip, count) in [("Walk", 1), ("WalkTravel", 0)] {
        let text = format!(
            r#"{{"sinew_graph": 1, "root_motion": {{"node": "root"}}, "layers": [{{"name": "body", "motion": "{clip}"}}]}}"#
        );
        assert_eq!(
            Graph::from_json(&MODEL, text).unwrap().warnings().len(),
            count
        );
    }
}

#[test]
fn a_state_that_nothing_leads_to_is_a_warning() {
    let text = EVERY_KEY.replace(r#""to": "stroll""#, r#""to": "sway""#);
    let warnings = Graph::from_json(&MODEL, text).unwrap().warnings();
    let [only] = &warnings[..] else {
        panic!("{warnings:?}")
    };
    assert!(
        only.to_string()
            .starts_with(r#"$.layers[0].motion.states.stroll: state "stroll": it is unreachable"#)
    );
    let shipped = Graph::load(
        &MODEL,
        concat!(env!("CARGO_MANIFEST_DIR"), "/assets/mannequin.graph.json"),
    );
    assert_eq!(shipped.unwrap().warnings(), []);
}

#[test]
fn files_past_a_limit_are_refused() {
    let file = |motion: String| {
        format!(r#"{{"sinew_graph": 1, "layers": [{{"name": "a", "motion": {motion}}}]}}"#)
    };
    let nested =
        |depth: usize| file(r#"{"states": {"s": "#.repeat(depth) + "null" + &"}}".repeat(depth));
    let machine = |count: usize, inner: &str| {
        let states: Vec<_> = (0..count)
            .map(|index| format!(r#""{index}": {inner}"#))
            .collect();
        format!(r#"{{"start": "0", "states": {{{}}}}}"#, states.join(","))
    };
    Graph::from_json(&MODEL, nested(60)).unwrap();
    Graph::from_json(&MODEL, file(machine(4095, "null"))).unwrap();
    // Each of these looks for the machine's final states.
    let exits = vec![r#"{"from": "M", "to": "X"}"#; 2000].join(",");
    let many_exits = format!(
        r#"{{"start": "M", "states": {{"M": {}, "X": null}}, "transitions": [{exits}]}}"#,
        machine(4000, "null")
    );
    Graph::from_json(&MODEL, file(many_exits)).unwrap();
    let cases = [
        (nested(20_000), "nested more than 126 deep"),
        (
            file(machine(70, &machine(70, "null"))),
            "more than 4096 motions",
        ),
        (file("null".into()) + &" ".repeat(1 << 20), "limit of 1 MiB"),
        (
            file(format!("{:?}", "x".repeat(300))),
            "longer than 256 bytes",
        ),
    ];
    for (text, cause) in cases {
        let error = Graph::from_json(&MODEL, text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn changed_words_give_an_error_or_a_graph_that_plays() {
    let (fighter, rng) = (veteran(9), &mut Rng::with_seed(9));
    let built =
        (0..1500).filter(|_| play_anything(&fighter, &swap_word(EVERY_KEY.as_bytes(), rng)));
    assert!((20..1000).contains(&built.count()));
}

#[test]
fn markers_that_would_repeat_too_often_are_refused() {
    let marked = |name: &dyn Fn(u8) -> String| {
        (0..64).fold(Motion::clip("Walk"), |motion, index| {
            motion.sync_marker(f32::from(index) / 100.0, &name(index))
        })
    };
    let mut motions = vec![marked(&|index| index.to_string()); 20];
    motions.push(marked(&|_| "step".to_owned()));
    let space = Motion::blend_1d("x", (0_u8..).map(f32::from).zip(motions));
    let error = Graph::builder(&MODEL)
        .float("x", 0.0)
        .layer(Layer::new("base", space))
        .build()
        .unwrap_err();
    assert!(
        error.to_string().contains("over 65536 sync markers"),
        "{error}"
    );
}
