//! The Rig tab.

use sinew::glam::Vec3;

use super::*;

/// The mannequin, with a joint on its head that nothing moves, which has one below it.
fn with_a_plume(folder: &Path) -> PathBuf {
    let length = u32::from_le_bytes(*MANNEQUIN[12..].first_chunk().unwrap()) as usize;
    let mut gltf: serde_json::Value = serde_json::from_slice(&MANNEQUIN[20..20 + length]).unwrap();
    let nodes = gltf["nodes"].as_array_mut().unwrap();
    let first = nodes.len();
    nodes
        .iter_mut()
        .find(|node| node["name"] == "head")
        .unwrap()["children"] = json!([first]);
    nodes.push(json!({"name": "plume", "translation": [0, 0.1, -0.15], "children": [first + 1]}));
    nodes.push(json!({"name": "tip", "translation": [0, -0.4, -0.05]}));
    gltf["buffers"][0]["uri"] = json!("hero.bin");
    file(folder, "hero.bin", &MANNEQUIN[28 + length..]);
    file(folder, "hero.gltf", gltf.to_string().as_bytes())
}

#[test]
fn a_chain_swings_with_colliders_from_the_skin_and_the_body_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::open(Input::of_file(with_a_plume(folder.path())));
    viewer.click(&["Run", "Rig", "Click a chain"]);
    let at = viewer.on_screen(viewer.state().model.skeleton().find("chest").unwrap());
    viewer.drag(at, at);
    assert!(viewer.notice().contains("chest is a bone of the body"));

    let tip = viewer.select("tip");
    viewer.click(&["Rig", "Swing tip"]);
    let spring = viewer.graph()["rig"]["springs"][0].clone();
    assert_eq!(spring["joints"], json!(["plume", "tip"]));
    assert!(
        spring["colliders"]
            .as_array()
            .unwrap()
            .iter()
            .any(|own| own["node"].as_str().unwrap().contains("chest")),
        "{spring}"
    );
    (0..4).for_each(|_| viewer.play(0.1));
    let state = viewer.state();
    let stiff =
        crate::inputs::input::posed(&state.model, state.current_clip(), state.playhead.time);
    assert!(state.position(tip).distance(stiff.model_position(tip)) > 0.005);

    viewer.click(&["Start of collider 1"]);
    let from = viewer.point_on_screen(viewer.state().handle().unwrap().0.translation.into());
    viewer.drag_slowly(from, from + vec2(30.0, 0.0));
    assert_ne!(
        viewer.graph()["rig"]["springs"][0]["colliders"][0]["at"],
        spring["colliders"][0]["at"]
    );
    viewer.command(Key::Z);
    assert_eq!(viewer.graph()["rig"]["springs"][0], spring);
}

#[test]
fn a_prop_is_dropped_on_a_socket_whose_grip_follows_the_gizmo() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::playing("Walk");
    viewer.click(&["Rig", "Socket on right palm"]);
    viewer.drop_files(&[&file(folder.path(), "sword.glb", MANNEQUIN)]);
    assert_eq!(viewer.state().document.stem(), "mannequin");
    let place = |viewer: &Viewer| viewer.state().shown_props()[0].1;
    let (before, from) = (
        place(&viewer),
        viewer.point_on_screen(place(&viewer).translation.into()),
    );
    viewer.drag_slowly(from, from + vec2(-40.0, 25.0));
    assert!(
        viewer
            .point_on_screen(place(&viewer).translation.into())
            .distance(from + vec2(-40.0, 25.0))
            < 2.0
    );
    assert!(place(&viewer).matrix3.abs_diff_eq(before.matrix3, 1e-3));

    viewer.enter("Its name", "hilt");
    assert!(
        viewer.graph()["rig"]["sockets"]["hilt"].is_object()
            && viewer.state().shown_props().len() == 1
    );
    viewer.click(&["Put it back"]);
    assert!(place(&viewer).abs_diff_eq(before, 1e-5));
}

#[test]
fn a_limb_reaches_for_a_goal_that_is_dragged_and_the_bodys_switches_are_saved() {
    let mut viewer = Viewer::playing("Idle");
    viewer.click(&[
        "Rig",
        "Feet follow the ground",
        "Look-at",
        "Limb on left palm",
        "Try a goal",
    ]);
    assert_eq!(
        viewer.graph()["rig"],
        json!({"feet": true, "look_at": 1.22, "limbs": {"left hand": "leftPalm"}})
    );
    let hand = viewer.state().model.skeleton().find("hand.L").unwrap();
    let (before, from) = (viewer.state().position(hand), viewer.on_screen(hand));
    viewer.drag_slowly(from, from + vec2(20.0, -90.0));
    viewer.play(1.0);
    assert!((viewer.state().position(hand) - before).dot(Vec3::Y) > 0.2);
}

#[test]
fn selecting_a_joint_leaves_it_under_the_pointer() {
    let mut viewer = Viewer::playing("Walk");
    let foot = viewer.state().model.skeleton().find("foot.L").unwrap();
    viewer.press(Key::B);
    let at = viewer.on_screen(foot);
    viewer.drag(at, at);
    assert_eq!(
        (viewer.state().joint, viewer.on_screen(foot)),
        (Some(foot), at)
    );
}

#[test]
fn the_tabs_fold_in_a_narrow_window_and_a_pinch_zooms() {
    let mut viewer = Viewer::playing("Walk");
    viewer.0.set_size(vec2(480.0, 720.0));
    viewer.0.run_steps(3);
    assert!(!viewer.shows("Search clips") && viewer.state().viewport_size.x > 450.0);
    let [head, foot] =
        ["head", "foot.L"].map(|name| viewer.state().model.skeleton().find(name).unwrap());
    let height = |viewer: &Viewer| viewer.on_screen(head).distance(viewer.on_screen(foot));
    let before = height(&viewer);
    let fingers = [
        (egui::TouchPhase::Start, 40.0),
        (egui::TouchPhase::Move, 40.0),
        (egui::TouchPhase::Move, 60.0),
        (egui::TouchPhase::End, 60.0),
    ];
    viewer.0.hover_at(pos2(240.0, 300.0));
    viewer.0.step();
    for (phase, spread) in fingers {
        for (id, side) in [(0, -1.0), (1, 1.0)] {
            let (device_id, id, pos) = (
                egui::TouchDeviceId(0),
                egui::TouchId(id),
                pos2(240.0 + side * spread, 300.0),
            );
            viewer.0.input_mut().events.push(egui::Event::Touch {
                device_id,
                id,
                phase,
                pos,
                force: None,
            });
        }
        viewer.0.step();
    }
    assert!(
        (height(&viewer) / before - 1.5).abs() < 0.1,
        "{}",
        height(&viewer) / before
    );
    viewer.click(&["Unfold the tabs"]);
    assert!(viewer.shows("Search clips"));
}
