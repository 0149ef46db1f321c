//! What counts as work, besides edits to clips.

use super::*;

#[test]
fn added_clips_and_their_options_are_asked_about_until_they_are_exported() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::playing("Walk");
    viewer.drop_files(&[&clip_file(folder.path(), "Greet")]);
    viewer.press(Key::Escape);
    assert!(viewer.shows("The clips of 1 added file") && !viewer.state().quitting);
    viewer.click(&["Keep working"]);
    viewer.drop_files(&[&file(folder.path(), "other.glb", MANNEQUIN)]);
    viewer.click(&["Keep working"]);

    viewer.command(Key::E);
    viewer.save_as(&folder.path().join("out.glb"), "Export");
    assert!(viewer.state().unsaved_work().is_empty());
    viewer.click(&["More", "Retarget", "Exact limbs"]);
    viewer.wait_until(settled);
    let line = viewer.state().line_for_unsaved_edits().unwrap();
    assert!(line.contains("--exact-limbs"), "{line}");
}

#[test]
fn adding_clips_is_a_step_of_undo() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::playing("Walk");
    viewer.click(&["Edit", "One time"]);
    viewer.drop_files(&[&clip_file(folder.path(), "Greet")]);
    for (key, has_greet) in [(Key::Z, false), (Key::Y, true)] {
        viewer.command(key);
        viewer.wait_until(settled);
        let model = &viewer.state().model;
        assert_eq!(model.clip("Greet").is_ok(), has_greet);
        assert_eq!(model.clip("Walk").unwrap().is_looping(), Some(false));
    }
}

#[test]
fn undo_after_dragging_a_hand_puts_the_hand_back_and_leaves_the_edit_before() {
    let mut viewer = Viewer::playing("Walk");
    viewer.click(&["Edit", "One time"]);
    let hand = viewer.select("hand.L");
    viewer.click(&["Clips"]);
    viewer.press(Key::B);
    let (before, at) = (viewer.state().pose.clone(), viewer.on_screen(hand));
    viewer.drag(at, at + vec2(20.0, -60.0));
    assert!(viewer.state().pose != before);
    viewer.command(Key::Z);
    assert!(viewer.state().pose == before);
    assert_eq!(viewer.notice(), "Undid a change to the pose");
    assert_eq!(
        viewer.state().current_clip().unwrap().is_looping(),
        Some(false)
    );
    viewer.command(Key::Z);
    assert_eq!(viewer.notice(), "Undid an edit to \"Walk\"");
}

#[test]
fn a_trimmed_walk_stays_in_view() {
    let mut viewer = Viewer::playing("RunTravel");
    let hips = viewer.state().model.skeleton().find("hips").unwrap();
    viewer.click(&["Edit"]);
    let late = 0.8 * viewer.state().duration();
    viewer.0.state_mut().playhead.hold(late);
    viewer.0.run_steps(2);
    let before = viewer.on_screen(hips);
    viewer.click(&["Start here"]);
    assert!(viewer.on_screen(hips).distance(before) < 20.0);
}
