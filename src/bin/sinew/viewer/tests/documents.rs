//! Saving all of the work as one document, and never losing it.

use super::*;
use crate::host::DraftStore;

const BY_HAND: &str = r#"{
    "note": "Written by hand.",
    "layers": [{"name": "body", "motion": "Idle", "note": "The base"}],

    "sources": {"character": "art/hero.glb"},
    "sinew_graph": 2
}
"#;

fn by_hand(folder: &Path) -> PathBuf {
    std::fs::create_dir_all(folder.join("art")).unwrap();
    file(folder, "art/hero.glb", MANNEQUIN);
    file(folder, "hero.graph.json", BY_HAND.as_bytes())
}

fn with_drafts(document: &Path) -> Viewer {
    let mut viewer = Viewer::open(Input::of_file(document.to_owned()));
    viewer
        .0
        .state_mut()
        .keep_drafts(Some(DraftStore(document.with_file_name("drafts"))));
    viewer.0.run_steps(2);
    viewer
}

fn text_of(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

#[test]
fn all_of_the_work_is_saved_moved_opened_again_and_built_as_it_was_exported() {
    let root = tempfile::tempdir().unwrap();
    let (folder, moved) = (root.path().join("first"), root.path().join("second"));
    std::fs::create_dir(&folder).unwrap();
    let mut viewer = Viewer::open(Input::of_file(file(&folder, "hero.glb", MANNEQUIN)));
    viewer.drop_files(&[&clip_file(&folder, "Greet")]);
    viewer.click(&[
        "Edit",
        "One time",
        "Duplicate",
        "Graph",
        "Propose locomotion",
        "Edit the actions",
        "Clip Greet 2",
        "Rig",
        "Socket on right palm",
    ]);
    viewer.drop_files(&[&file(&folder, "sword.glb", MANNEQUIN)]);
    viewer.command(Key::S);
    viewer.click(&["Save"]);
    assert!(viewer.state().unsaved_work().is_empty() && !viewer.state().title().contains('*'));
    viewer.command(Key::E);
    viewer.save_as(&root.path().join("exported.sinew"), "Export");

    std::fs::rename(&folder, &moved).unwrap();
    let path = moved.join("hero.graph.json");
    let (text, mut again) = (text_of(&path), Viewer::open(Input::of_file(path.clone())));
    again.wait_until(|state| state.shown_props().len() == 1);
    assert_eq!(
        (again.graph(), &again.state().document.names),
        (viewer.graph(), &viewer.state().document.names)
    );
    again.command(Key::S);
    assert_eq!(text_of(&path), text);
    run_line(&format!(
        "sinew convert {}",
        shlex::try_quote(path.to_str().unwrap()).unwrap()
    ));
    assert!(
        std::fs::read(moved.join("hero.sinew")).unwrap()
            == std::fs::read(root.path().join("exported.sinew")).unwrap()
    );
}

#[test]
fn a_file_that_was_written_by_hand_keeps_its_notes_its_order_and_its_spacing() {
    let folder = tempfile::tempdir().unwrap();
    let path = by_hand(folder.path());
    let mut viewer = Viewer::open(Input::of_file(path.clone()));
    viewer.click(&["Graph", "State body", "Its clip", "Wave"]);
    viewer.command(Key::S);
    assert_eq!(text_of(&path), BY_HAND.replace("Idle", "Wave"));
}

#[test]
fn a_change_on_the_disk_is_taken_unless_there_are_edits_and_then_it_asks() {
    let folder = tempfile::tempdir().unwrap();
    let path = by_hand(folder.path());
    let mut viewer = Viewer::open(Input::of_file(path.clone()));
    let motion = |state: &State| serde_json::to_value(&state.work.graph.layers[0].motion).unwrap();
    std::fs::write(&path, BY_HAND.replace("Idle", "Walk")).unwrap();
    viewer.wait_until(|state| motion(state) == "Walk");

    viewer.click(&["Graph", "State body", "Its clip", "Wave"]);
    std::fs::write(&path, BY_HAND.replace("Idle", "Run")).unwrap();
    viewer.wait_until(|state| state.conflict.is_some());
    assert_eq!(motion(viewer.state()), "Wave");
    viewer.click(&["Take the file"]);
    viewer.wait_until(|state| motion(state) == "Run");
    viewer.command(Key::Z);
    assert_eq!(motion(viewer.state()), "Wave");

    // Sooner than the change is noticed.
    std::fs::write(&path, BY_HAND.replace("Idle", "Thrust")).unwrap();
    viewer.command(Key::S);
    assert!(text_of(&path).contains("Thrust"));
    viewer.click(&["Keep my edits"]);
    viewer.command(Key::S);
    assert!(text_of(&path).contains("Wave"));
    viewer.command(Key::Z);
    assert_eq!(motion(viewer.state()), "Thrust");

    // A version that reads other files.
    viewer.command(Key::S);
    clip_file(folder.path(), "Greet");
    let wider = BY_HAND.replace("Idle", "Greet").replace(
        r#"{"character"#,
        r#"{"animations": ["Greet.glb"], "character"#,
    );
    std::fs::write(&path, wider).unwrap();
    viewer.wait_until(|state| motion(state) == "Greet" && state.graph_fault.is_none());
}

#[test]
fn work_outlives_a_crash_and_leaves_no_draft_once_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (path, drafts) = (by_hand(folder.path()), folder.path().join("drafts"));
    let mut viewer = with_drafts(&path);
    viewer.click(&["Walk", "Edit", "One time", "Rig", "Socket on left palm"]);
    let work = viewer.state().contents();
    drop(viewer);

    let mut viewer = with_drafts(&path);
    assert!(viewer.state().contents() != work && text_of(&path) == BY_HAND);
    viewer.click(&["Restore it"]);
    viewer.wait_until(|state| state.contents() == work);
    assert_eq!(drafts.read_dir().unwrap().count(), 1);
    viewer.command(Key::S);
    assert!(text_of(&path).contains("leftPalm") && text_of(&path).contains("Written by hand."));
    assert_eq!(drafts.read_dir().unwrap().count(), 0);
}

#[test]
fn a_draft_that_is_older_than_its_file_asks_before_it_takes_the_files_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = by_hand(folder.path());
    with_drafts(&path).click(&["Rig", "Socket on left palm"]);
    std::fs::write(&path, BY_HAND.replace("Idle", "Run")).unwrap();
    let mut viewer = with_drafts(&path);
    viewer.click(&["Restore it"]);
    viewer.wait_until(|state| state.conflict.is_some());
    viewer.click(&["Take the file"]);
    assert!(
        viewer.graph()["layers"][0]["motion"] == "Run" && viewer.state().unsaved_work().is_empty()
    );
}

#[test]
fn the_graph_follows_a_clip_through_every_renaming() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::open(Input::of_file(by_hand(folder.path())));
    viewer.click(&["Idle", "Edit"]);
    for (typed, meant) in [
        ("Run", "Idle"),
        ("Rest", "Rest"),
        ("Walk", "Rest"),
        ("Stand", "Stand"),
    ] {
        viewer.enter("New name", typed);
        assert!(
            viewer.graph()["layers"][0]["motion"] == meant && viewer.state().graph_fault.is_none(),
            "{typed}"
        );
    }
    viewer.click(&["Revert the clip"]);
    assert!(viewer.state().unsaved_work().is_empty());
}

#[test]
fn a_button_removes_stray_weights_and_undo_brings_them_back() {
    let folder = tempfile::tempdir().unwrap();
    let model = sinew::import::mannequin().into_model();
    let head = model.skeleton().find("head").unwrap();
    let head = model.skins()[0]
        .joints()
        .iter()
        .position(|&own| own == head)
        .unwrap() as u32;
    let reach = model
        .exact_bounds(&sinew::Pose::new(model.skeleton()))
        .max
        .x;
    let strayed = model.with_edited_meshes(|_, mesh| {
        let fingertips = (mesh.influences[0].iter_mut().zip(&mesh.positions))
            .filter(|(_, at)| at.x > reach - 0.03);
        fingertips.for_each(|(set, _)| set.joints = [head; 4]);
    });
    let bytes = sinew::export::to_glb(&sinew::Asset::new(strayed.unwrap()))
        .unwrap()
        .bytes;
    let mut viewer = Viewer::open(Input::of_file(file(folder.path(), "hero.glb", &bytes)));
    viewer.click(&["Problems 1", "Remove those weights"]);
    viewer.wait_until(|state| settled(state) && state.document.findings.is_empty());
    let out = folder.path().join("out.glb");
    run_line(&viewer.state().convert_line(&out, Default::default()));
    assert_eq!(
        sinew::inspect::findings(sinew::import::load(out).unwrap().model(), None),
        []
    );
    viewer.command(Key::Z);
    assert_eq!(viewer.notice(), "Undid a repair");
    viewer.wait_until(|state| state.document.findings.len() == 1);
}
