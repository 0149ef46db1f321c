//! The Graph tab.

use super::*;
use crate::viewer::graph::arranged;

const GRAPH: &str = include_str!("../../../../../assets/mannequin.graph.json");

impl Viewer {
    fn with_graph(input: Input, path: PathBuf) -> Self {
        let mut viewer = Self::open(input);
        viewer.drop_files(&[&path]);
        viewer
    }

    fn tick_moving(&mut self) {
        self.0
            .get_by_role_and_label(egui::Role::CheckBox, "moving")
            .click();
        self.0.run_steps(3);
    }
}

#[test]
fn controls_drive_the_graph_and_the_tab_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::with_graph(
        Input::default(),
        file(folder.path(), "G.JSON", GRAPH.as_bytes()),
    );
    viewer.tick_moving();
    viewer.play(2.0);
    assert!(viewer.shows("idle to move: moving is true") && viewer.shows("foot.R, weight 1.00"));
    assert!(
        viewer
            .state()
            .position(viewer.state().model.skeleton().find("hips").unwrap())
            .z
            > 2.0
    );

    let space = viewer.0.get_by_label("Blend move, by speed").rect();
    viewer.drag(space.left_center(), space.center());
    viewer.click(&["slash"]);
    viewer.play(0.5);
    assert!(viewer.shows("window hit opened"));
    viewer.play(2.0);
    assert!((viewer.player().animator().float("speed").unwrap() - 2.375).abs() < 0.02);

    viewer.click(&["jump"]);
    assert!(viewer.shows("move to jump: on jump"));
    viewer.click(&["State turn left"]);
    assert!(viewer.shows("jump to turn left: the game asked"));

    viewer.click(&["Clips", "Wave"]);
    assert!(viewer.state().player().is_none());
    viewer.click(&["Graph"]);
    assert_eq!(viewer.player().animator().state(), "turn left");
}

#[test]
fn the_last_thirty_seconds_are_scrubbed_replayed_and_branched() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::with_graph(
        Input::default(),
        file(folder.path(), "g.json", GRAPH.as_bytes()),
    );
    viewer.play(20.0);
    viewer.click(&["jump"]);
    viewer.play(0.2);
    let (time, pose) = (viewer.player().time, viewer.state().pose.clone());
    viewer.tick_moving();
    viewer.play(20.0);
    let [first, last] = viewer.player().recorded();
    assert!((last - first - 30.0).abs() < 0.03);

    let track = viewer.0.get_by_label("Recording").rect();
    viewer.drag(track.center(), track.left_center());
    assert_eq!(
        (viewer.player().time, viewer.player().animator().state()),
        (first, "idle")
    );
    viewer.0.state_mut().scrub_graph(time);
    viewer.0.run_steps(2);
    assert!(viewer.state().pose == pose);
    viewer.play(5.0);
    assert_eq!(
        (
            viewer.player().recorded()[1],
            viewer.player().animator().state()
        ),
        (last, "move")
    );

    viewer.tick_moving();
    viewer.play(2.0);
    assert!(viewer.player().is_live() && viewer.player().time < last);
    assert_eq!(viewer.player().animator().state(), "idle");
}

#[test]
fn a_saved_graph_or_character_is_reloaded_and_a_broken_one_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let save = |text: &str| file(folder.path(), "g.json", text.as_bytes());
    let hero = file(folder.path(), "hero.glb", MANNEQUIN);
    let mut viewer = Viewer::with_graph(Input::of_file(hero), save(GRAPH));
    viewer.tick_moving();
    viewer.play(1.0);

    save(&GRAPH.replace(r#""Jump""#, r#""Jmp""#));
    viewer.wait_until(shows_an_error);
    assert!(viewer.shows(r#"states.jump.clip: no clip is named "Jmp"; the nearest is "Jump""#));
    save(&GRAPH.replace("circle", "orbit"));
    viewer.wait_until(|state| !shows_an_error(state));
    assert!(viewer.shows("State orbit"));
    assert_eq!(viewer.player().animator().state(), "move");
    viewer.press(Key::ArrowLeft);
    let shown = &viewer.player().shown.outline.layers[0].states;
    assert!(shown.iter().any(|state| state.name == "circle"));

    file(folder.path(), "hero.glb", BARE_RIG.as_bytes());
    viewer.wait_until(shows_an_error);
    assert!(viewer.state().player().is_none());
    file(folder.path(), "hero.glb", MANNEQUIN);
    viewer.wait_until(|state| state.player().is_some());
    assert!(viewer.shows("State orbit"));
}

#[test]
fn no_two_states_share_a_cell_however_many_there_are() {
    for count in [1, 2, 3, 7, 40, 2000] {
        let links = (0..count).map(|state| [state, state * 7 % count]);
        let cells = arranged(count, &Vec::from_iter(links.filter(|[a, b]| a != b)));
        let cells: std::collections::HashSet<_> =
            cells.iter().map(|cell| cell.as_ivec2()).collect();
        assert_eq!(cells.len(), count);
    }
}

#[test]
fn files_that_are_dropped_together_are_for_the_first_character_and_again_are_reloaded() {
    let folder = tempfile::tempdir().unwrap();
    let clips = sinew::import::mannequin().asset().clone().without_meshes();
    let count = clips.model().clips().len();
    let paths = vec![
        file(folder.path(), "hero.bin", b"a buffer"),
        file(folder.path(), "hero.json", GRAPH.as_bytes()),
        file(
            folder.path(),
            "clips.sinew",
            &sinew::cooked::to_bytes(&clips).unwrap(),
        ),
        file(folder.path(), "hero.glb", MANNEQUIN),
        file(folder.path(), "twin.glb", MANNEQUIN),
    ];
    let mut viewer = Viewer::open(Input::default());
    let broken = vec![
        file(folder.path(), "broken.glb", b"glTF"),
        file(folder.path(), "more.glb", MANNEQUIN),
    ];
    for dropped in [&paths[..], &paths, &paths[4..], &broken] {
        viewer
            .0
            .state_mut()
            .take_files(dropped.to_vec(), Purpose::Dropped);
        viewer.wait_until(|state| state.files.is_idle());
        assert_eq!(
            (
                viewer.state().document.stem().as_str(),
                viewer.state().model.clips().len()
            ),
            ("hero", 3 * count)
        );
        assert!(viewer.state().player().is_some());
    }
}

#[test]
fn a_graph_plays_on_when_it_is_dropped_again_or_a_bad_one_is() {
    let folder = tempfile::tempdir().unwrap();
    let good = file(folder.path(), "good.json", GRAPH.as_bytes());
    let bad = file(
        folder.path(),
        "bad.json",
        GRAPH.replace("WalkTravel", "Wlak").as_bytes(),
    );
    let mut viewer = Viewer::with_graph(Input::default(), good.clone());
    viewer.tick_moving();
    viewer.play(1.0);
    for path in [&good, &bad] {
        viewer.drop_files(&[path]);
        assert_eq!(viewer.player().animator().state(), "move");
    }
    assert!(viewer.notice().contains("Wlak"));
    viewer.drop_files(&[&good]);
    assert_eq!(viewer.notice(), "Reloaded the graph");
}

#[test]
fn an_included_file_is_watched_and_its_rig_is_solved() {
    let folder = tempfile::tempdir().unwrap();
    let base = file(folder.path(), "base.json", GRAPH.as_bytes());
    let own = br#"{"sinew_graph": 2, "include": "base.json", "rig": {"look_at": 1.5}}"#;
    let mut viewer = Viewer::with_graph(Input::default(), file(folder.path(), "hero.json", own));
    let head = viewer.state().model.skeleton().find("head").unwrap();
    viewer.click(&["Look at the camera"]);
    let state = viewer.0.state_mut();
    state.playhead.playing = true;
    (0..60).for_each(|_| _ = state.advance(0.02));
    state.settle();
    let to_camera = (state.camera().position - state.position(head)).normalize();
    let rest = sinew::Pose::new(state.model.skeleton()).model_transform(head);
    let sight =
        (state.pose.model_transform(head) * rest.inverse()).transform_vector3(sinew::glam::Vec3::Z);
    assert!(
        sight.angle_between(to_camera) < 0.15 && to_camera.z < 0.95,
        "{sight} {to_camera}"
    );

    std::fs::write(base, GRAPH.replace("haste", "hurry")).unwrap();
    viewer.wait_until(|state| state.player().unwrap().animator().float("hurry").is_ok());
}

#[test]
fn a_cooked_files_own_graph_plays_when_it_is_opened() {
    let folder = tempfile::tempdir().unwrap();
    let graph = sinew::documents::GraphFile::from_json(GRAPH).unwrap();
    let asset = sinew::import::mannequin()
        .asset()
        .clone()
        .with_graph_file(Some(&graph));
    let hero = file(
        folder.path(),
        "hero.sinew",
        &sinew::cooked::to_bytes(&asset).unwrap(),
    );
    let mut viewer = Viewer::with_graph(
        Input::default(),
        file(folder.path(), "g.json", br#"{"sinew_graph": 2}"#),
    );
    viewer.0.state_mut().take_file(hero, Purpose::Open);
    viewer.wait_until(|state| {
        state
            .player()
            .is_some_and(|player| player.animator().state() == "idle")
    });
}
