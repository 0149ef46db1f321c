//! The Retarget tab.

use super::*;

/// The mannequin playing the Wave of a copy of itself.
fn borrowing(folder: &Path) -> Viewer {
    let source = mannequin_with(folder, "moves.glb", |model| {
        vec![model.clip("Wave").unwrap().clone().with_name("Greet")]
    });
    // Joints of other names make it another rig.
    let mut bytes = std::fs::read(&source).unwrap();
    for (from, to) in [
        (b"\"hips\"", b"\"Body\"".as_slice()),
        (b"\"head\"", b"\"Kopf\""),
    ] {
        let at = bytes
            .windows(from.len())
            .position(|text| text == from)
            .unwrap();
        bytes[at..at + from.len()].copy_from_slice(to);
    }
    let mut input = Input::default();
    input
        .borrowing
        .animations
        .push(file(folder, "moves.glb", &bytes));
    let mut viewer = Viewer::open(input);
    viewer.click(&["More", "Retarget", "Timeline"]);
    viewer
}

#[test]
fn the_source_plays_beside_the_character_and_clips_are_listed_by_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = borrowing(folder.path());
    let (state, source) = (viewer.state(), viewer.state().shown_source().unwrap());
    for joint in
        ["hand.R", "hand.L", "foot.L"].map(|name| state.model.skeleton().find(name).unwrap())
    {
        assert!((source.position(joint) - state.beside()).distance(state.position(joint)) < 0.01);
        let at = state.project(source.position(joint)).unwrap();
        assert!(at.min_element() > 0.0 && (state.viewport_size - at).min_element() > 0.0);
    }
    viewer.click(&["Clips"]);
    assert!(viewer.state().shown_source().is_none());
    viewer.write("Search clips", "MOVES");
    assert!(viewer.shows("moves.glb") && viewer.shows("Greet") && !viewer.shows("Idle"));
}

#[test]
fn a_bone_is_corrected_by_clicking_and_the_saved_map_gives_the_same_motion() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = borrowing(folder.path());
    let find = |viewer: &Viewer, name| viewer.state().model.skeleton().find(name).unwrap();
    let (head, neck) = (find(&viewer, "head"), find(&viewer, "neck"));
    let before = viewer.state().pose.clone();
    viewer.click(&["head of moves.glb"]);
    let at = viewer.point_on_screen(viewer.state().shown_source().unwrap().position(neck));
    viewer.drag(at, at);
    viewer.wait_until(settled);
    assert_eq!(viewer.state().document.rigs[1].bone("head"), Some(neck));
    assert!(viewer.state().pose.model_transform(head) != before.model_transform(head));

    viewer.press(Key::Escape);
    assert!(viewer.shows("The bone map of moves.glb"));
    viewer.click(&["Keep working", "Save the map of moves.glb", "Save"]);
    assert!(viewer.state().unsaved_work().is_empty());
    let out = folder.path().join("out.glb");
    let line = viewer.state().convert_line(&out, Default::default());
    assert!(line.contains("moves.bones.json"), "{line}");
    run_line(&line);
    let written = sinew::import::load(out).unwrap().into_model();
    let pose = crate::inputs::input::posed(
        &written,
        written.clip("Greet").ok(),
        viewer.state().playhead.time,
    );
    assert!(
        pose.model_transform(head)
            .abs_diff_eq(viewer.state().pose.model_transform(head), 1e-4)
    );

    viewer.command(Key::Z);
    viewer.wait_until(settled);
    assert!(viewer.state().pose == before);
}

#[test]
fn bones_that_make_no_humanoid_are_kept_but_not_used_or_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = borrowing(folder.path());
    let before = viewer.state().pose.clone();
    viewer.click(&["leftHand of mannequin", "It has none"]);
    viewer.wait_until(settled);
    assert!(viewer.shows("not in use yet") && viewer.state().pose == before);
    viewer.click(&["Save the map of mannequin"]);
    viewer.save_as(&folder.path().join("map.json"), "Save");
    assert!(!folder.path().join("map.json").exists());
    viewer.click(&["Cancel", "leftHand of mannequin", "Find it again"]);
    viewer.wait_until(settled);
    assert!(!viewer.shows("not in use yet") && viewer.state().unsaved_work().is_empty());
}

#[test]
fn a_source_that_does_not_fit_waits_on_the_tab_until_it_is_removed() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::playing("Walk");
    let stranger = BARE_RIG.replace("hips", "stalk").replace("spine", "leaf");
    viewer.0.state_mut().take_file(
        file(folder.path(), "plant.gltf", stranger.as_bytes()),
        Purpose::AddClips,
    );
    viewer.wait_until(shows_an_error);
    viewer.click(&["More", "Retarget"]);
    assert!(viewer.shows("plant.gltf adds no clips") && viewer.state().shown_source().is_some());
    assert!(
        !viewer
            .state()
            .convert_line(Path::new("out.glb"), Default::default())
            .contains("plant")
    );
    viewer.click(&["Remove"]);
    viewer.wait_until(|state| state.document.rigs.len() == 1);
    assert_eq!(viewer.state().title(), "mannequin: Walk (paused) - Sinew");
}

#[test]
fn removing_a_source_is_undone_with_its_edits() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = borrowing(folder.path());
    viewer.click(&["Edit", "One time", "More", "Retarget", "Remove"]);
    viewer.wait_until(settled);
    assert!(
        viewer.state().model.clip("Greet").is_err() && viewer.state().unsaved_work().is_empty()
    );
    viewer.command(Key::Z);
    viewer.wait_until(settled);
    assert_eq!(
        viewer.state().model.clip("Greet").unwrap().is_looping(),
        Some(false)
    );
}

#[test]
fn a_long_file_name_does_not_widen_the_tab() {
    let folder = tempfile::tempdir().unwrap();
    let mut input = Input::default();
    input.borrowing.animations.push(file(
        folder.path(),
        &format!("{}.glb", "long ".repeat(30)),
        MANNEQUIN,
    ));
    let mut viewer = Viewer::open(input);
    let tab = viewer.0.get_by_label("Clips").rect();
    viewer.click(&["More", "Retarget"]);
    assert_eq!(viewer.0.get_by_label("Clips").rect().left(), tab.left());
    assert!(viewer.0.get_by_label("Add clips…").rect().right() < 1280.0);
}

#[test]
fn a_bones_offset_turns_it_in_the_added_clips_and_is_in_the_document() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = borrowing(folder.path());
    let head = viewer.select("head");
    viewer.click(&["More", "Retarget"]);
    let before = viewer.state().pose.model_rotation(head);
    viewer.enter("Offset about left", "20");
    viewer.wait_until(settled);
    let turn = viewer
        .state()
        .pose
        .model_rotation(head)
        .angle_between(before);
    assert!((turn.to_degrees() - 20.0).abs() < 0.5, "{turn}");
    viewer.command(Key::S);
    viewer.save_as(&folder.path().join("hero.json"), "Save");
    let saved = std::fs::read_to_string(folder.path().join("hero.json")).unwrap();
    assert!(
        saved.contains(r#""offsets": {"head": [20, 0, 0]}"#),
        "{saved}"
    );
}
