//! Making a graph with the pointer.

use super::*;

impl Viewer {
    /// With the states Idle and Walk.
    fn with_two_states() -> Self {
        let mut viewer = Self::open(Input::default());
        viewer.click(&["Graph", "Start from nothing"]);
        viewer.drag_in("Idle", vec2(-130.0, 100.0));
        viewer.drag_in("Walk", vec2(130.0, 100.0));
        viewer
    }

    fn drag_in(&mut self, clip: &str, from_middle: egui::Vec2) {
        self.drag_slowly(
            self.middle_of(&format!("Clip {clip}")),
            self.middle_of("Diagram") + from_middle,
        );
    }

    fn link(&mut self, from: &str, to: &str) {
        self.drag_slowly(
            self.middle_of(&format!("Link from {from}")),
            self.middle_of(&format!("State {to}")),
        );
    }

    fn machine(&self) -> serde_json::Value {
        self.graph()["layers"][0]["motion"].clone()
    }
}

#[test]
fn clips_become_states_and_a_drawn_transition_is_taken_on_its_condition() {
    let mut viewer = Viewer::with_two_states();
    viewer.link("Idle", "Walk");
    viewer.click(&["Add a condition", "A new bool", "Inertial"]);
    assert_eq!(
        viewer.machine()["transitions"],
        json!([{"from": "Idle", "to": "Walk", "when": {"walk": true}, "inertialize": 0.2}])
    );
    viewer.click(&["State Idle"]);
    viewer.play(5.0);
    assert_eq!(viewer.player().animator().state(), "Idle");
    viewer
        .0
        .get_by_role_and_label(egui::Role::CheckBox, "walk")
        .click();
    viewer.0.run_steps(2);
    viewer.play(0.5);
    assert_eq!(viewer.player().animator().state(), "Walk");

    let time = viewer.player().time;
    viewer.click(&["State Idle"]);
    viewer.enter("Its name", "rest");
    assert_eq!(viewer.machine()["transitions"][0]["from"], "rest");
    assert!(viewer.state().graph_fault.is_none() && viewer.player().time >= time);
    viewer.click(&["State Walk"]);
    viewer.press(Key::Delete);
    assert!(!viewer.machine().to_string().contains("Walk"));
    for undone in [
        r#"removing the state "Walk""#,
        r#"renaming the state "Idle""#,
        r#"a change to a transition to "Walk""#,
    ] {
        viewer.command(Key::Z);
        assert_eq!(viewer.notice(), format!("Undid {undone}"));
    }
}

#[test]
fn a_state_that_is_moved_stays_there_and_the_others_do_not_stir() {
    let mut viewer = Viewer::with_two_states();
    let [idle, walk] = ["State Idle", "State Walk"].map(|label| viewer.middle_of(label));
    let before = viewer.machine()["positions"].clone();
    viewer.drag_slowly(walk, walk + vec2(0.0, -160.0));
    assert!(
        viewer
            .middle_of("State Walk")
            .distance(walk + vec2(0.0, -160.0))
            < 4.0
    );
    assert_eq!(viewer.middle_of("State Idle"), idle);
    assert_ne!(viewer.machine()["positions"]["Walk"], before["Walk"]);
    viewer.command(Key::Z);
    assert_eq!(viewer.machine()["positions"], before);
}

#[test]
fn a_blend_takes_clips_and_its_points_are_dragged() {
    let mut viewer = Viewer::with_two_states();
    viewer.click(&["State Walk", "Kind of motion", "A blend along a line"]);
    viewer.drag_slowly(viewer.middle_of("Clip Run"), viewer.middle_of("State Walk"));
    let [walk, run] = ["Point Walk", "Point Run"].map(|label| viewer.middle_of(label));
    viewer.drag_slowly(run, walk.lerp(run, 0.5));
    assert_eq!(
        viewer.machine()["states"]["Walk"],
        json!({"blend_1d": "blend", "motions": [{"at": 0, "clip": "Walk"}, {"at": 0.5, "clip": "Run"}]})
    );
    assert!(viewer.player().animator().float("blend").is_ok());
}

#[test]
fn a_mistake_is_marked_while_the_last_good_graph_plays() {
    let mut viewer = Viewer::with_two_states();
    viewer.click(&["State Walk", "Clips", "Walk", "Edit", "Leave out", "Graph"]);
    assert!(
        viewer.shows(r#"states.Walk: no clip is named "Walk""#)
            && viewer.shows("The last graph that built plays on.")
    );
    let before = viewer.state().pose.clone();
    viewer.play(0.3);
    assert!(viewer.state().pose != before);
    viewer.command(Key::Z);
    assert!(viewer.state().graph_fault.is_none());
}

#[test]
fn an_action_plays_on_a_layer_whose_mask_was_clicked() {
    let mut viewer = Viewer::open(Input::default());
    viewer.click(&["Graph", "Propose locomotion", "Add a layer", "Click joints"]);
    assert!(viewer.player().latest.definition.is_steered());
    let find = |name: &str| viewer.state().model.skeleton().find(name).unwrap();
    let [chest, arm] = ["chest", "forearm.L"].map(find);
    // The picture is beside the diagram.
    let shift = vec2(viewer.0.get_by_label("Diagram").rect().right() + 9.0, 0.0);
    for node in [chest, arm] {
        let at = viewer.on_screen(node) + shift;
        viewer.drag(at, at);
    }
    assert_eq!(
        viewer.graph()["layers"][1]["mask"],
        json!(["chest", {"subtree": "forearm.L", "weight": 0}])
    );

    viewer.click(&["Edit the actions", "Clip Slash"]);
    viewer
        .0
        .get_by_role_and_label(egui::Role::ComboBox, "On the layer")
        .click();
    viewer.0.run_steps(3);
    viewer.click(&["layer", "Slash"]);
    viewer.play(0.5);
    assert_eq!(
        viewer.player().animator().layer("layer").unwrap().action(),
        Some("Slash")
    );
}

#[test]
fn a_machine_within_a_machine_is_opened_and_edited() {
    let mut viewer = Viewer::with_two_states();
    viewer.click(&[
        "State Walk",
        "Kind of motion",
        "A machine",
        "Open Walk",
        "Clip Run",
        "State Run",
    ]);
    assert_eq!(viewer.player().animator().state(), "Walk/Run");
    viewer.click(&["Go up"]);
    assert!(viewer.shows("State Idle") && !viewer.shows("State Run"));
}

#[test]
fn one_of_a_hundred_states_is_found_by_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let states = serde_json::Map::from_iter((0..100).map(|own| (format!("s{own}"), json!("Idle"))));
    let transitions = Vec::from_iter(
        (0..99).map(|own| json!({"from": format!("s{own}"), "to": format!("s{}", own + 1)})),
    );
    let graph = json!({"sinew_graph": 2, "layers": [{"name": "body", "motion": {"states": states, "start": "s0", "transitions": transitions}}]});
    let mut viewer = Viewer::open(Input::default());
    viewer.drop_files(&[&file(
        folder.path(),
        "big.json",
        graph.to_string().as_bytes(),
    )]);
    assert_eq!(viewer.0.query_all_by_label_contains("State s").count(), 100);
    viewer.write("Find a state", "S73");
    assert!(
        viewer
            .middle_of("State s73")
            .distance(viewer.middle_of("Diagram"))
            < 1.0
    );
    assert_eq!(viewer.0.get_by_label("State s73").rect().width(), 112.0);
    assert!(viewer.state().unsaved_work().is_empty());
}
