//! The panels, driven as a user drives them, without a window or a graphics adapter.

mod authoring;
mod avatars;
mod documents;
mod driving;
mod drops;
mod editing;
mod graphs;
mod retargeting;
mod rigging;
mod stage;
mod takes;
mod work;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Key, Pos2, pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde_json::json;
use sinew::import::Subject;
use sinew::rigging::{SpringChain, Springs};

use super::document::Document;
use super::graph::GraphPlayer;
use super::panels::{Panels, theme};
use super::purpose::Purpose;
use super::state::State;
use crate::host::progress::Progress;
use crate::inputs::input::Input;

const MANNEQUIN: &[u8] = include_bytes!("../../../../assets/mannequin.glb");
/// Two joints and a clip, with a rotation key that is not of unit length.
const BARE_RIG: &str = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],
"nodes":[{"name":"hips","children":[1]},{"name":"spine","translation":[0,1,0]}],
"buffers":[{"byteLength":20,"uri":"data:application/octet-stream;base64,AACAPwAAAAAAAAAAAAAAAAAAAEA="}],
"bufferViews":[{"buffer":0,"byteLength":4},{"buffer":0,"byteOffset":4,"byteLength":16}],
"accessors":[{"bufferView":0,"componentType":5126,"count":1,"type":"SCALAR","min":[1],"max":[1]},
{"bufferView":1,"componentType":5126,"count":1,"type":"VEC4"}],
"animations":[{"name":"Bow","samplers":[{"input":0,"output":1}],
"channels":[{"sampler":0,"target":{"node":1,"path":"rotation"}}]}]}"#;

struct Viewer(Harness<'static, State>);

impl Viewer {
    /// Paused.
    fn open(input: Input) -> Self {
        let document = Document::open(input, &Progress::unseen()).unwrap();
        let mut state = State::new(document, &egui::Context::default());
        state.playhead.playing = false;
        let mut panels = Panels::default();
        let builder = Harness::builder()
            .with_size([1280.0, 720.0])
            .with_step_dt(0.05)
            .with_max_steps(40);
        let mut harness = builder.build_ui_state(move |ui, state| panels.show(ui, state), state);
        theme::apply(&harness.ctx);
        harness.run();
        Self(harness)
    }

    fn playing(clip: &str) -> Self {
        let mut viewer = Self::open(Input::default());
        viewer.click(&[clip]);
        viewer
    }

    fn state(&self) -> &State {
        self.0.state()
    }

    fn click(&mut self, labels: &[&str]) {
        for label in labels {
            self.0.get_by_label(label).click();
            self.0.run_steps(3);
        }
    }

    fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.0.run_steps(2);
    }

    fn write(&mut self, field: &str, text: &str) {
        self.click(&[field]);
        self.0.get_by_label(field).type_text(text);
        self.0.run_steps(2);
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.0.hover_at(from);
        self.0.drag_at(from);
        self.0.hover_at(to);
        self.0.drop_at(to);
        self.0.run_steps(3);
    }

    /// Over several frames, as a hand does.
    fn drag_slowly(&mut self, from: Pos2, to: Pos2) {
        self.0.hover_at(from);
        self.0.drag_at(from);
        (1..=4).for_each(|step| self.0.hover_at(from.lerp(to, step as f32 / 4.0)));
        self.0.drop_at(to);
        self.0.run_steps(3);
    }

    fn middle_of(&self, label: &str) -> Pos2 {
        self.0.get_by_label(label).rect().center()
    }

    /// In place of what the field has.
    fn enter(&mut self, field: &str, text: &str) {
        self.click(&[field]);
        self.command(Key::A);
        self.0.get_by_label(field).type_text(text);
        self.press(Key::Enter);
        self.0.run_steps(2);
    }

    fn player(&self) -> &GraphPlayer {
        self.state().player().unwrap()
    }

    /// Plays for a while, and pauses.
    fn play(&mut self, seconds: f32) {
        let state = self.0.state_mut();
        state.playhead.playing = true;
        for _ in 0..(seconds * 50.0) as usize {
            state.advance(0.02);
        }
        state.playhead.playing = false;
        self.0.run_steps(3);
    }

    /// The graph and the rig's set-up, as they would be saved.
    fn graph(&self) -> serde_json::Value {
        serde_json::from_str(&self.state().work.graph.to_json()).unwrap()
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn command(&mut self, key: Key) {
        self.0.key_press_modifiers(egui::Modifiers::COMMAND, key);
        self.0.run_steps(3);
    }

    /// Through the dialog that is open.
    fn save_as(&mut self, path: &Path, button: &str) {
        self.0.state_mut().save_dialog.as_mut().unwrap().path = path.display().to_string();
        self.0.run_steps(2);
        self.click(&[button]);
        self.wait_until(|state| state.files.is_idle());
    }

    fn select(&mut self, joint: &str) -> usize {
        self.click(&["More", "Joints"]);
        self.write("Search joints", joint);
        self.click(&[joint]);
        self.state().joint.unwrap()
    }

    fn on_screen(&self, node: usize) -> Pos2 {
        self.point_on_screen(self.state().position(node))
    }

    fn point_on_screen(&self, point: sinew::glam::Vec3) -> Pos2 {
        let at = self.state().project(point).unwrap();
        // The viewport starts under the menu bar.
        let menu = self.0.get_by_label("File").rect();
        pos2(at.x + menu.left() - 8.0, at.y + menu.bottom() + 5.0)
    }

    /// Drops the files together, and waits until they are taken or refused.
    fn drop_files(&mut self, paths: &[&Path]) {
        let paths = paths.iter().map(PathBuf::from).collect();
        self.0.state_mut().take_files(paths, Purpose::Dropped);
        self.wait_until(settled);
    }

    fn notice(&self) -> &str {
        self.state()
            .notice
            .as_ref()
            .map_or("", |notice| &notice.text)
    }

    #[track_caller]
    fn wait_until(&mut self, holds: impl Fn(&State) -> bool) {
        let start = Instant::now();
        while !holds(self.state()) {
            assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting");
            std::thread::sleep(Duration::from_millis(20));
            self.0.step();
        }
        self.0.run_steps(2);
    }
}

fn file(folder: &Path, name: &str, bytes: &[u8]) -> PathBuf {
    std::fs::write(folder.join(name), bytes).unwrap();
    folder.join(name)
}

/// The mannequin with other clips.
fn mannequin_with(
    folder: &Path,
    name: &str,
    clips: impl FnOnce(&sinew::Model) -> Vec<sinew::Clip>,
) -> PathBuf {
    let import = sinew::import::mannequin();
    let model = super::revision::with_clips(import.model(), clips(import.model()));
    let asset = import.asset().clone().with_model(model).unwrap();
    file(folder, name, &sinew::export::to_glb(&asset).unwrap().bytes)
}

/// Runs a `sinew convert` line as a shell would.
fn run_line(line: &str) {
    let arguments =
        <crate::Arguments as clap::Parser>::try_parse_from(shlex::split(line).unwrap()).unwrap();
    let Some(crate::Command::Convert(arguments)) = arguments.command else {
        panic!("{line}")
    };
    crate::commands::convert::run(*arguments).expect(line);
}

/// One clip of the mannequin's under a new name, without a mesh.
fn clip_file(folder: &Path, name: &str) -> PathBuf {
    let model = sinew::import::mannequin().into_model();
    let clip = model.clip("Wave").unwrap().clone().with_name(name);
    let asset = sinew::Asset::new(super::revision::with_clips(&model, vec![clip]));
    let bytes = sinew::export::to_glb(&asset.without_meshes())
        .unwrap()
        .bytes;
    file(folder, &format!("{name}.glb"), &bytes)
}

fn settled(state: &State) -> bool {
    !state.is_updating() && state.files.is_idle()
}

fn shows_an_error(state: &State) -> bool {
    state.notice.as_ref().is_some_and(|notice| notice.is_error)
}

#[test]
fn searching_narrows_the_clips_and_takes_the_keys() {
    let mut viewer = Viewer::open(Input::default());
    viewer.write("Search clips", "ju");
    assert!(viewer.0.query_by_label("Walk").is_none());
    viewer.press(Key::N);
    viewer.press(Key::Escape);
    assert!(!viewer.state().quitting);
    assert_eq!(viewer.state().title(), "mannequin: Idle (paused) - Sinew");
    viewer.click(&["Jump"]);
    assert_eq!(viewer.state().title(), "mannequin: Jump (paused) - Sinew");
}

#[test]
fn the_timeline_steps_scrubs_and_loops() {
    let mut viewer = Viewer::playing("Walk");
    let duration = viewer.state().duration();
    viewer.click(&["Next frame", "Next frame", "Previous frame"]);
    assert_eq!(viewer.state().playhead.time, 1.0 / 30.0);
    viewer.click(&["Next key"]);
    assert!(viewer.state().motion.frames.keys[1..].contains(&viewer.state().playhead.time));
    viewer.click(&["Timeline"]);
    assert!((viewer.state().playhead.time / duration - 0.5).abs() < 0.02);

    viewer.click(&["Range", "Bounce", "Play"]);
    viewer.0.state_mut().advance(0.35 * duration);
    assert!(viewer.state().playhead.reverse);
    assert!((viewer.state().playhead.time / duration - 0.65).abs() < 0.02);
    viewer.click(&["Once"]);
    viewer.0.state_mut().advance(0.5);
    assert_eq!(viewer.state().playhead.time, 0.25 * duration);
    // This fails if the paused viewer keeps asking for frames.
    viewer.0.run();
}

#[test]
fn joints_are_picked_dragged_and_turned() {
    let mut viewer = Viewer::playing("Walk");
    let hand = viewer.state().model.skeleton().find("hand.L").unwrap();
    viewer.press(Key::B);
    viewer.drag(viewer.on_screen(hand), viewer.on_screen(hand));
    assert_eq!(viewer.state().joint, Some(hand));

    let (before, target) = (
        viewer.state().pose.clone(),
        viewer.on_screen(hand) + vec2(20.0, -60.0),
    );
    viewer.drag(viewer.on_screen(hand), target);
    assert!(viewer.on_screen(hand).distance(target) < 3.0);
    viewer.drag(target + vec2(44.0, 0.0), target + vec2(0.0, 44.0));
    let turn = viewer.state().work.pose.turns[&hand].to_axis_angle().1;
    assert!((turn.to_degrees() - 90.0).abs() < 5.0);
    viewer.click(&["More", "Joints", "Clear edits"]);
    assert!(viewer.state().pose == before);
}

#[test]
fn the_bind_pose_leaves_the_mesh_as_modelled() {
    let mut viewer = Viewer::playing("Run");
    viewer.click(&["More", "Joints", "Bind pose"]);
    let State { model, pose, .. } = viewer.state();
    let skinned = model.skinned_vertices(pose).next().unwrap().positions;
    assert!(
        skinned
            .iter()
            .zip(&model.parts()[0].mesh.data().positions)
            .all(|(a, b)| a.distance(*b) < 1e-4)
    );
}

#[test]
fn a_clicked_vertex_shows_its_influences() {
    let mut viewer = Viewer::playing("Walk");
    viewer.click(&["More", "Skin", "Dual quaternion", "Heaviest four"]);
    assert_eq!(
        viewer.state().model.parts()[0].mesh.data().skinning,
        sinew::mesh::SkinningMethod::DualQuaternion
    );
    let at = viewer.on_screen(viewer.state().model.skeleton().find("chest").unwrap());
    viewer.drag(at, at);
    let influences = viewer.state().influences(viewer.state().vertex.unwrap());
    assert!((influences.iter().map(|(_, weight)| weight).sum::<f32>() - 1.0).abs() < 1e-4);
    viewer.click(&[&viewer.state().document.node_label(influences[0].0)]);
    assert_eq!(
        super::annotations::overlay(viewer.state(), 1.0).weights,
        Some(influences[0].0)
    );
}

#[test]
fn a_layer_changes_only_its_joints_and_transitions_reach_the_second_clip() {
    let mut viewer = Viewer::playing("Walk");
    let arm = viewer.select("upper_arm.L");
    let (hips, walk) = (
        viewer.state().model.skeleton().find("hips").unwrap(),
        viewer.state().pose.clone(),
    );
    viewer.0.state_mut().mix.other = viewer.state().document.character.clip_index("Run").unwrap();
    viewer.click(&["More", "Mix", "Layer"]);
    let turned = |viewer: &Viewer, from: &sinew::Pose, node| {
        viewer
            .state()
            .pose
            .local(node)
            .rotation
            .angle_between(from.local(node).rotation)
            > 0.005
    };
    assert!(turned(&viewer, &walk, arm) && !turned(&viewer, &walk, hips));

    for mode in ["Cross-fade", "Inertial"] {
        viewer.click(&[mode]);
        let state = viewer.0.state_mut();
        let [start, _] = state.mix.transition(state.current_clip().unwrap()).unwrap();
        for (after, differs) in [(0.05, true), (0.4, false)] {
            viewer.0.state_mut().playhead.time = start + after;
            viewer.0.step();
            let model = &viewer.state().model;
            assert_eq!(
                turned(
                    &viewer,
                    &crate::inputs::input::posed(model, model.clip("Run").ok(), after),
                    arm
                ),
                differs
            );
        }
    }
}

#[test]
fn root_motion_is_removed_or_carried_on() {
    let mut viewer = Viewer::playing("RunTravel");
    viewer.click(&["More", "Motion", "Travelling", "Play"]);
    (0..20).for_each(|_| _ = viewer.0.state_mut().advance(0.1));
    viewer.0.step();
    assert!((viewer.state().travelled().z - 7.0).abs() < 0.1);
    let slides = &viewer.state().motion.slides;
    assert!(
        slides.len() == 2 && slides.iter().all(|(_, slide)| slide.is_none()),
        "{slides:?}"
    );
    assert!(viewer.state().motion.seam_gap.unwrap().1 < 1e-3);
    viewer.click(&["In place"]);
    assert!(viewer.state().travelled().length() < 1e-4);
}

#[test]
fn a_file_without_a_mesh_shows_its_skeleton_and_its_problems() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::open(Input::of_file(file(
        folder.path(),
        "rig.gltf",
        BARE_RIG.as_bytes(),
    )));
    assert!(viewer.state().show.bones);
    let problems = viewer.state().document.problems.clone();
    let problem = problems
        .iter()
        .find(|problem| matches!(problem.subject(), Subject::Key { .. }))
        .unwrap();
    viewer.click(&[
        &format!("Problems {}", problems.len()),
        &problem.to_string(),
    ]);
    assert_eq!(
        (viewer.state().joint, viewer.state().playhead.time),
        (Some(1), 1.0)
    );
}

#[test]
fn a_dropped_animation_adds_clips_and_a_bad_file_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::playing("Walk");
    let bad = file(folder.path(), "bad.glb", b"glTF");
    viewer.0.state_mut().take_file(bad, Purpose::Dropped);
    viewer.wait_until(shows_an_error);
    viewer.0.get_by_label_contains("bad.glb");
    assert_eq!(viewer.state().title(), "mannequin: Walk (paused) - Sinew");

    let rig = file(folder.path(), "rig.gltf", BARE_RIG.as_bytes());
    viewer
        .0
        .state_mut()
        .take_file(rig.clone(), Purpose::Dropped);
    viewer.wait_until(|state| state.title().starts_with("mannequin*: Bow"));
    viewer.select("hand.R");
    viewer.0.state_mut().take_file(rig, Purpose::Open);
    viewer.wait_until(|state| state.leaving.is_some());
    viewer.0.state_mut().leave_anyway();
    viewer.wait_until(|state| state.title().starts_with("rig: Bow"));
}

#[test]
fn reloading_keeps_the_clip_time_and_camera() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::open(Input::of_file(file(folder.path(), "hero.glb", MANNEQUIN)));
    viewer.click(&["Walk", "Timeline"]);
    viewer.drag(pos2(100.0, 100.0), pos2(200.0, 120.0));
    let kept = |state: &State| (state.clip, state.playhead.time, state.orbit);
    let (before, revision) = (kept(viewer.state()), viewer.state().model_revision);

    file(folder.path(), "hero.glb", &MANNEQUIN[..1000]);
    viewer.wait_until(shows_an_error);
    file(folder.path(), "hero.glb", MANNEQUIN);
    viewer.wait_until(|state| state.model_revision > revision && !shows_an_error(state));
    assert_eq!(kept(viewer.state()), before);
}

#[test]
fn the_crowd_slider_and_the_mesh_switches_reach_the_state() {
    let mut viewer = Viewer::playing("Walk");
    viewer.click(&["More", "Skin", "Mannequin"]);
    assert_eq!(
        viewer.state().hidden,
        [viewer.state().model.parts()[0].node]
    );
    assert_eq!(
        viewer.state().vertex_at(viewer.state().viewport_size / 2.0),
        None
    );
    viewer.click(&["More", "Motion"]);
    viewer
        .0
        .get_by_role_and_label(egui::accesskit::Role::Slider, "Characters")
        .click();
    viewer.0.run_steps(2);
    assert!(viewer.state().crowd.as_ref().unwrap().count > 100);
}

#[test]
fn spring_bones_swing_until_they_are_turned_off() {
    let mut viewer = Viewer::playing("Run");
    let skeleton = viewer.state().model.skeleton().clone();
    let arm = ["upper_arm.L", "forearm.L", "hand.L"].map(|name| skeleton.find(name).unwrap());
    let chain = SpringChain::new(arm, Default::default());
    *viewer.0.state_mut().avatar.springs_mut() = Springs::new(&skeleton, [chain]).unwrap();
    let follows_the_clip = |state: &State| {
        let pose =
            crate::inputs::input::posed(&state.model, state.current_clip(), state.playhead.time);
        state
            .position(arm[2])
            .distance(pose.model_transform(arm[2]).translation.into())
            < 1e-4
    };
    viewer.click(&["More", "Skin", "Play"]);
    viewer.0.state_mut().advance(0.2);
    viewer.0.step();
    assert!(!follows_the_clip(viewer.state()));
    viewer.click(&["Spring bones"]);
    assert!(follows_the_clip(viewer.state()));
}

#[test]
fn escape_closes_the_help_before_it_quits() {
    let mut viewer = Viewer::open(Input::default());
    viewer.press(Key::H);
    viewer.0.get_by_label("Play or pause");
    viewer.press(Key::Escape);
    assert!(!viewer.state().quitting);
    viewer.press(Key::Escape);
    assert!(viewer.state().quitting);
}
