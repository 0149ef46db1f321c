//! A VRM avatar's face.

use super::*;

const DOLL: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/characters/stored/v1.avatar.sinew"
);

fn shown(viewer: &Viewer, name: &str) -> f32 {
    let state = viewer.state();
    state
        .avatar
        .expression(name)
        .unwrap()
        .shown_weight(&state.pose)
}

#[test]
fn the_face_follows_the_clip_a_slider_and_the_camera() {
    let mut viewer = Viewer::open(Input {
        file: Some(DOLL.into()),
        ..Input::default()
    });
    viewer.0.state_mut().playhead.hold(0.5);
    viewer.click(&["More", "Face"]);
    assert!(viewer.shows("its tests") && shown(&viewer, "happy") == 0.5);

    let slider = viewer
        .0
        .get_by_role_and_label(egui::accesskit::Role::Slider, "blink")
        .rect();
    viewer.drag(slider.center(), slider.right_center() + vec2(40.0, 0.0));
    assert!(viewer.shows("blink (shows 0.50)") && shown(&viewer, "blink") == 0.5);
    viewer.click(&["Give the face back to the clip"]);
    assert_eq!(shown(&viewer, "blink"), 0.0);

    let gaze = |viewer: &Viewer| viewer.state().avatar.gaze(&viewer.state().pose);
    let before = gaze(&viewer);
    viewer.click(&["Look at the camera"]);
    assert_ne!(gaze(&viewer), before);
}

#[test]
fn an_expression_that_changes_nothing_is_marked_and_a_dropped_image_fills_a_slot() {
    let folder = tempfile::tempdir().unwrap();
    let mut bytes = sinew::export::to_vrm(sinew::import::load(DOLL).unwrap().asset())
        .unwrap()
        .bytes;
    // Under a key that means nothing, the expressions bind no morphs.
    while let Some(at) = bytes
        .windows(16)
        .position(|text| text == b"morphTargetBinds")
    {
        bytes[at] = b'M';
    }
    let mut viewer = Viewer::open(Input::of_file(file(folder.path(), "doll.vrm", &bytes)));
    viewer.click(&["More", "Face"]);
    assert!(viewer.shows("blink (empty)") && !viewer.shows("happy (empty)"));

    let model = viewer.state().model.clone();
    let part = model
        .parts()
        .iter()
        .position(|part| !part.mesh.data().uvs[0].is_empty())
        .unwrap();
    let slot = format!(
        "Select the color of {}",
        crate::inputs::repairs::material_name(&model, part)
    );
    viewer.click(&["More", "Materials", &slot]);
    image::RgbaImage::new(3, 5)
        .save(folder.path().join("new.png"))
        .unwrap();
    viewer.drop_files(&[&folder.path().join("new.png")]);
    let material = &viewer.state().model.parts()[part].mesh.data().material;
    assert_eq!(
        material.base_color_texture.as_ref().unwrap().image.size(),
        [3, 5]
    );
}
