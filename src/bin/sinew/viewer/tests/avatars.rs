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
