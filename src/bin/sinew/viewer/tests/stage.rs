//! The stage, frames, comparisons and lists.

use sinew::glam::{Quat, Vec3};

use super::*;
use crate::inputs::input::posed;

#[test]
fn frames_follow_the_clips_own_rate() {
    let folder = tempfile::tempdir().unwrap();
    let hero = mannequin_with(folder.path(), "hero.glb", |model| {
        vec![model.clip("Wave").unwrap().resampled(24.0).unwrap()]
    });
    let mut viewer = Viewer::open(Input::of_file(hero));
    assert!(viewer.shows("24 fps"));
    for frame in 1..8 {
        viewer.press(Key::ArrowRight);
        assert_eq!(
            viewer.state().playhead.time,
            viewer.state().motion.frames.keys[frame]
        );
    }
    assert!(viewer.shows("frame 7"));
}

#[test]
fn a_character_that_faces_away_opens_facing_the_camera() {
    let folder = tempfile::tempdir().unwrap();
    for quarters in [1.0, 2.0, 3.0] {
        let turn = Quat::from_rotation_y(quarters * std::f32::consts::FRAC_PI_2);
        let hero = mannequin_with(folder.path(), "hero.glb", |model| {
            let (idle, root) = (
                model.clip("Idle").unwrap(),
                model.skeleton().depth_first().next().unwrap(),
            );
            let turned = sinew::Channel::rotations(root, [(0.0, turn)]);
            vec![
                idle.rebuilt(idle.channels().into_iter().chain([turned]))
                    .unwrap(),
            ]
        });
        let viewer = Viewer::open(Input::of_file(hero));
        assert!(viewer.state().orbit.direction().dot(turn * Vec3::Z) > 0.8);
        assert!(viewer.state().document.floor.forward == Vec3::Z);
        assert!((viewer.state().document.floor.height() - 1.8).abs() < 0.03);
    }
}

#[test]
fn a_clean_walk_shows_no_slide_and_one_that_travels_too_far_does() {
    let folder = tempfile::tempdir().unwrap();
    let hero = mannequin_with(folder.path(), "hero.glb", |model| {
        let [walk, travel] = ["Walk", "WalkTravel"].map(|name| model.clip(name).unwrap().clone());
        let mut channels = travel.channels();
        let moves = channels
            .iter_mut()
            .filter(|channel| channel.property == sinew::Property::Translation);
        moves.for_each(|channel| {
            channel
                .values
                .iter_mut()
                .skip(2)
                .step_by(3)
                .for_each(|z| *z *= 1.2)
        });
        vec![
            walk,
            travel.clone(),
            travel.rebuilt(channels).unwrap().with_name("Skate"),
        ]
    });
    let mut viewer = Viewer::open(Input::of_file(hero));
    for (clip, slides) in [("Walk", false), ("WalkTravel", false), ("Skate", true)] {
        viewer.click(&[clip]);
        let measured = &viewer.state().motion.slides;
        assert!(
            measured.len() == 2 && measured.iter().all(|(_, slide)| slide.is_some() == slides),
            "{clip}: {measured:?}"
        );
    }
}

#[test]
fn ghosts_show_another_clip_the_unedited_one_another_file_and_nearby_frames() {
    let folder = tempfile::tempdir().unwrap();
    let hero = file(folder.path(), "hero.glb", MANNEQUIN);
    let mut viewer = Viewer::open(Input::of_file(hero));
    viewer.click(&["Walk", "Timeline", "More", "Compare", "Another clip"]);
    let (model, time) = (viewer.state().model.clone(), viewer.state().playhead.time);
    let pose = |clip: &str, time: f32| posed(&model, model.clip(clip).ok(), time);
    viewer.0.state_mut().comparison.clip = viewer
        .state()
        .document
        .character
        .clip_index("Wave")
        .unwrap();
    assert!(viewer.state().compared_ghost().unwrap().pose == pose("Wave", time));

    viewer.0.state_mut().comparison.onions = 2;
    let skins = viewer.state().onion_skins();
    let hand = model.skeleton().find("hand.L").unwrap();
    let is_at = |ghost: &crate::stage::overlay::Ghost, pose: sinew::Pose| {
        ghost
            .position(hand)
            .distance(pose.model_transform(hand).translation.into())
            < 1e-4
    };
    assert!(
        skins.len() == 4
            && is_at(&skins[0], pose("Walk", time - 0.1))
            && is_at(&skins[3], pose("Walk", time + 0.2))
    );

    let swapped = |name| {
        mannequin_with(folder.path(), name, |model| {
            vec![model.clip("Jump").unwrap().clone().with_name("Walk")]
        })
    };
    viewer
        .0
        .state_mut()
        .take_file(swapped("other.glb"), Purpose::Compare);
    viewer.wait_until(|state| state.comparison.file.is_some());
    assert!(is_at(
        &viewer.state().compared_ghost().unwrap(),
        pose("Jump", time)
    ));
    swapped("hero.glb");
    viewer.wait_until(|state| state.comparison.previous.is_some());
    viewer.click(&["The file before its last reload"]);
    assert!(is_at(
        &viewer.state().compared_ghost().unwrap(),
        pose("Walk", time)
    ));

    viewer.click(&["The clip without its edits", "Edit", "Start here"]);
    assert!(is_at(
        &viewer.state().compared_ghost().unwrap(),
        pose("Jump", time)
    ));
}

#[test]
fn the_joint_tree_folds_and_opens_for_a_selection() {
    let mut viewer = Viewer::playing("Walk");
    viewer.click(&["More", "Joints", "Fold spine"]);
    assert!(!viewer.shows("chest") && viewer.shows("thigh.L"));
    viewer.0.state_mut().joint = viewer.state().model.skeleton().find("neck").ok();
    viewer.0.run_steps(3);
    assert!(viewer.shows("chest"));
}

#[test]
fn a_gif_keeps_to_the_range() {
    let mut viewer = Viewer::playing("Walk");
    viewer.click(&["Range"]);
    let length = viewer.state().duration();
    assert_eq!(
        viewer.state().gif_take().seconds,
        Some(0.25 * length..0.75 * length)
    );
}

#[test]
fn without_a_system_dialog_a_file_is_chosen_from_a_list() {
    let folder = tempfile::tempdir().unwrap();
    file(folder.path(), "Other.GLB", MANNEQUIN);
    file(folder.path(), "notes.txt", b"");
    let mut viewer = Viewer::open(Input::of_file(file(folder.path(), "hero.glb", MANNEQUIN)));
    viewer.0.state_mut().browsing = Some(Purpose::Open);
    viewer.0.run_steps(3);
    assert!(!viewer.shows("notes.txt"));
    viewer.click(&["Other.GLB"]);
    viewer.wait_until(|state| state.title().starts_with("Other"));
}

#[test]
fn searching_narrows_the_morphs() {
    const FACE: &str = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"name":"face","mesh":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":0},{"POSITION":0}]}],
"extras":{"targetNames":["Blink","Smile"]}}],
"buffers":[{"byteLength":36,"uri":"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
"bufferViews":[{"buffer":0,"byteLength":36}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,1,0]}]}"#;
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::open(Input::of_file(file(
        folder.path(),
        "head.gltf",
        FACE.as_bytes(),
    )));
    viewer.click(&["More", "Skin"]);
    assert!(viewer.shows("Blink") && viewer.shows("Smile"));
    viewer.write("Search morphs", " smi");
    assert!(!viewer.shows("Blink") && viewer.shows("Smile"));
}
