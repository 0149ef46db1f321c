//! Files that are dropped together.

use super::*;

#[test]
fn one_bad_file_keeps_all_of_its_drop_out() {
    let folder = tempfile::tempdir().unwrap();
    let hero = file(folder.path(), "hero.glb", MANNEQUIN);
    let greet = clip_file(folder.path(), "Greet");
    for (name, text) in [
        ("cut.glb", "glTF"),
        ("bad.json", r#"{"sinew_graph": 1, "layers": 3}"#),
        (
            "hero.bones.json",
            r#"{"sinew_bones": 1, "bones": {"head": "nowhere"}}"#,
        ),
    ] {
        let mut viewer = Viewer::playing("Walk");
        viewer.drop_files(&[&hero, &greet, &file(folder.path(), name, text.as_bytes())]);
        assert!(viewer.notice().contains(name), "{}", viewer.notice());
        assert_eq!(viewer.state().title(), "mannequin: Walk (paused) - Sinew");
        assert!(viewer.state().model.clip("Greet").is_err());
    }
}

#[test]
fn the_character_opens_and_not_the_prop_that_came_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let triangle = sinew::mesh::MeshData::new(sinew::glam::Vec3::AXES.into(), vec![0, 1, 2]);
    let prop = sinew::Model::from_mesh(sinew::Mesh::new(triangle).unwrap()).unwrap();
    let prop = sinew::export::to_glb(&sinew::Asset::new(prop))
        .unwrap()
        .bytes;
    let mut viewer = Viewer::open(Input::default());
    viewer.drop_files(&[
        &file(folder.path(), "axe.glb", &prop),
        &file(folder.path(), "hero.glb", MANNEQUIN),
        &file(folder.path(), "package.json", b"{}"),
        &clip_file(folder.path(), "Greet"),
    ]);
    assert!(viewer.state().title().starts_with("hero*: Greet"));
    assert!(viewer.notice().contains("axe.glb"), "{}", viewer.notice());
}

#[test]
fn a_stray_json_file_leaves_the_clip_playing() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::playing("Walk");
    viewer.drop_files(&[&file(folder.path(), "package.json", b"{\"name\": 1}")]);
    assert!(
        viewer
            .notice()
            .contains("neither a graph file nor a bone map")
    );
    assert_eq!(viewer.state().title(), "mannequin: Walk (paused) - Sinew");
    assert!(viewer.state().graph.is_none());
}

#[test]
fn a_bone_map_goes_to_the_file_that_it_is_named_after() {
    let folder = tempfile::tempdir().unwrap();
    let model = sinew::import::mannequin().into_model();
    let humanoid = sinew::retarget::Humanoid::from_bones(&model, [("head", "neck")]).unwrap();
    let map = file(
        folder.path(),
        "greet.bones.json",
        humanoid.to_json().as_bytes(),
    );
    let mut viewer = Viewer::open(Input::default());
    viewer.drop_files(&[&clip_file(folder.path(), "Greet")]);
    viewer.drop_files(&[&map]);
    let heads = [0, 1].map(|rig| viewer.state().document.rigs[rig].bone("head"));
    assert_eq!(
        heads,
        ["head", "neck"].map(|name| model.skeleton().find(name).ok())
    );
}
