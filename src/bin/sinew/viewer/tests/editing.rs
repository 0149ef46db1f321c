//! Editing clips, exporting them, and keeping unsaved work.

use sinew::{Channel, Clip, Model};

use super::*;
use crate::sources::{ClipEdit, Cue, TravelEdit};
use crate::viewer::saving::Leaving;

impl Viewer {
    fn clip(&self) -> &Clip {
        self.state().current_clip().unwrap()
    }

    fn go_to_frame(&mut self, frame: f32) {
        let state = self.0.state_mut();
        state.playhead.hold(state.motion.frames.time_of(frame));
        self.0.run_steps(2);
    }

    fn in_lane(&self, share: f32, row: f32) -> Pos2 {
        let lane = self.0.get_by_label("Events lane").rect();
        pos2(
            egui::lerp(lane.x_range().shrink(6.0), share),
            lane.top() + 10.0 + 18.0 * row,
        )
    }

    fn kinds(&self) -> Vec<&'static str> {
        self.state()
            .document
            .findings
            .iter()
            .map(|finding| finding.kind())
            .collect()
    }
}

fn changed(model: &Model, clip: &str, change: impl Fn(&mut Channel)) -> Clip {
    let mut channels = model.clip(clip).unwrap().channels();
    channels
        .iter_mut()
        .filter(|channel| channel.times.len() > 1)
        .for_each(change);
    Clip::new(clip, model.skeleton(), channels).unwrap()
}

#[test]
fn edits_show_at_once_and_each_is_one_step_of_undo() {
    let mut viewer = Viewer::playing("WalkTravel");
    let length = viewer.clip().duration();
    viewer.click(&["Edit"]);
    viewer.go_to_frame(6.0);
    let pose = viewer.state().pose.clone();
    viewer.click(&["Start here"]);
    assert!((viewer.clip().duration() - (length - 0.2)).abs() < 1e-5);
    assert_eq!(viewer.state().playhead.time, 0.0);
    assert!(
        viewer
            .state()
            .position(5)
            .distance(pose.model_transform(5).translation.into())
            < 1e-5
    );
    viewer.click(&["Remove"]);
    assert!(viewer.state().motion.travel.is_none());
    assert_eq!(
        viewer.state().title(),
        "mannequin*: WalkTravel (paused) - Sinew"
    );

    viewer.command(Key::Z);
    assert!(viewer.state().motion.travel.is_some() && viewer.clip().duration() < length);
    viewer.command(Key::Z);
    assert_eq!(viewer.clip().duration(), length);
    assert!(viewer.state().unsaved_work().is_empty());
    viewer.command(Key::Y);
    viewer.click(&["Redo"]);
    assert!(viewer.state().motion.travel.is_none());
}

#[test]
fn events_and_windows_are_placed_by_pointer_and_stay_with_their_poses() {
    let mut viewer = Viewer::playing("Slash");
    viewer.click(&["Edit"]);
    let frames = viewer.state().motion.frames.clone();
    let at = |share: f32| frames.snap(share * frames.keys.last().unwrap());
    viewer.drag_slowly(viewer.in_lane(0.4, 0.0), viewer.in_lane(0.6, 0.0));
    viewer.0.event(egui::Event::Text("hit".into()));
    viewer.press(Key::Enter);
    assert_eq!(
        Vec::from_iter(viewer.clip().windows()),
        [(at(0.4)..at(0.6), "hit")]
    );
    viewer.drag_slowly(viewer.in_lane(0.4, 1.0), viewer.in_lane(0.3, 1.0));
    assert_eq!(viewer.clip().windows().next().unwrap().0, at(0.3)..at(0.6));
    viewer.command(Key::Z);
    assert_eq!(
        Vec::from_iter(viewer.clip().windows()),
        [(at(0.4)..at(0.6), "hit")]
    );

    viewer.go_to_frame(3.0);
    viewer.click(&["Add an event"]);
    viewer.press(Key::Enter);
    let share = 0.1 / viewer.clip().duration();
    viewer.drag_slowly(viewer.in_lane(share, 0.0), viewer.in_lane(0.8, 0.0));
    assert_eq!(Vec::from_iter(viewer.clip().events()), [(at(0.8), "event")]);

    let (clip, state) = (viewer.state().clip.unwrap(), viewer.0.state_mut());
    state.set_edit(
        clip,
        ClipEdit {
            start: at(0.5),
            speed: 2.0,
            ..state.edit_of(clip)
        },
    );
    assert!((viewer.clip().events().next().unwrap().0 - (at(0.8) - at(0.5)) / 2.0).abs() < 1e-5);
    assert_eq!(viewer.clip().windows().next().unwrap().0.start, 0.0);
    viewer.press(Key::Delete);
    assert_eq!(
        (viewer.clip().events().len(), viewer.clip().windows().len()),
        (0, 1)
    );
}

#[test]
fn the_command_writes_the_same_bytes_as_the_export_whatever_the_names() {
    let folder = tempfile::tempdir().unwrap();
    let names = [
        "Walk",
        "Walk",
        "",
        "a*",
        "ab",
        "x=1..2",
        "-o",
        "#0",
        "it's $(odd)",
        "Épée",
        "bell\u{7}",
    ];
    let hero = mannequin_with(folder.path(), "my hero.glb", |model| {
        let walk = model
            .clip("WalkTravel")
            .unwrap()
            .clone()
            .with_event(0.5, "a=b: c")
            .unwrap();
        names.map(|name| walk.clone().with_name(name)).to_vec()
    });
    let mut input = Input::of_file(hero);
    input
        .borrowing
        .animations
        .push(mannequin_with(folder.path(), "more.glb", |model| {
            vec![model.clip("Walk").unwrap().clone()]
        }));
    let mut viewer = Viewer::open(input);
    for clip in 0..=names.len() {
        let (state, odd) = (viewer.0.state_mut(), clip % 2 == 1);
        let mut cues = state.cues(clip);
        cues.push(Cue {
            name: format!("own {clip}"),
            start: 0.3,
            end: odd.then_some(0.7),
        });
        let edit = ClipEdit {
            name: if clip % 5 == 0 {
                format!("New *{clip}")
            } else {
                String::new()
            },
            is_dropped: clip == 4,
            start: clip as f32 / 60.0,
            end: odd.then_some(0.9),
            speed: 1.0 + clip as f32 / 7.0,
            zero_heading: clip == 2,
            close_loop: odd.then_some(0.1),
            lock_feet: clip % 3 == 0,
            travel_edit: [TravelEdit::AsMade, TravelEdit::InPlace, TravelEdit::OnRoot][clip % 3],
            resample: (clip == 6).then_some(24.0),
            looping: (clip > 6).then_some(odd),
            cues: Some(cues),
            smooth: (clip == 3).then_some(0.05),
            straighten: clip == 5,
            ..ClipEdit::default()
        };
        state.set_edit(clip, edit);
    }
    for (name, button) in [
        ("out.glb", "Export"),
        ("out.sinew", "Export"),
        ("out.sinew", "Replace the file"),
    ] {
        let (exported, converted) = (
            folder.path().join(name),
            folder.path().join(format!("cli-{name}")),
        );
        viewer.command(Key::E);
        viewer.save_as(&exported, button);
        run_line(&viewer.state().convert_line(&converted, Default::default()));
        assert!(std::fs::read(&exported).unwrap() == std::fs::read(converted).unwrap());

        let written = sinew::import::load(exported).unwrap().into_model();
        let mut shown = viewer.state().model.clips().to_vec();
        shown.remove(4);
        assert_eq!(written.clips().len(), shown.len());
        for (written, shown) in written.clips().iter().zip(&shown) {
            assert!((written.duration() - shown.duration()).abs() < 1e-5);
            assert!(written.events().eq(shown.events()) && written.windows().eq(shown.windows()));
            let hips = |clip| {
                crate::inputs::input::posed(&viewer.state().model, Some(clip), 0.2)
                    .model_transform(5)
            };
            assert!(hips(written).abs_diff_eq(hips(shown), 1e-4));
        }
        assert!(viewer.state().unsaved_work().is_empty());
    }
}

#[test]
fn each_fix_removes_its_finding_and_makes_no_other() {
    type Spoil = fn(&Model) -> Clip;
    let cases: [(&str, &str, Spoil); 7] = [
        ("late-start", "Start at the first key", |model| {
            changed(model, "Walk", |channel| {
                channel.times = channel.times.iter().map(|time| time + 0.5).collect()
            })
        }),
        ("open-loop", "Close the loop", |model| {
            model.clip("Run").unwrap().trimmed(0.0..0.7).unwrap()
        }),
        ("loop-hitch", "Cut the pause", |model| {
            changed(model, "Walk", |channel| pad(channel, false, None))
        }),
        ("loop-hitch", "Cut the pause", |model| {
            changed(model, "Walk", |channel| pad(channel, true, None))
        }),
        ("stray-rest-frame", "Cut that frame", |model| {
            changed(model, "Run", |channel| pad(channel, true, Some(model)))
        }),
        ("stray-rest-frame", "Cut that frame", |model| {
            changed(model, "Run", |channel| pad(channel, false, Some(model)))
        }),
        ("drift", "Keep it in place", |model| {
            changed(model, "Idle", |channel| {
                if channel.property == sinew::Property::Translation {
                    (0..channel.times.len())
                        .for_each(|key| channel.values[3 * key] += 0.03 * channel.times[key]);
                }
            })
        }),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (kind, button, spoil) in cases {
        let mut viewer = Viewer::open(Input::of_file(mannequin_with(
            folder.path(),
            "hero.glb",
            |model| vec![spoil(model)],
        )));
        assert_eq!(viewer.kinds(), [kind]);
        viewer.click(&["Problems 1", button]);
        assert_eq!(viewer.kinds(), [""; 0], "after fixing {kind}");
        viewer.command(Key::Z);
        assert_eq!(viewer.kinds(), [kind]);
    }
}

/// Adds a frame at one end: a copy of that end, or the model's rest pose.
fn pad(channel: &mut Channel, at_start: bool, rest: Option<&Model>) {
    let width = channel.property.width();
    let at = if at_start {
        0
    } else {
        channel.values.len() - width
    };
    let value = match rest.filter(|_| channel.property == sinew::Property::Rotation) {
        Some(model) => model
            .skeleton()
            .rest(channel.node)
            .rotation
            .to_array()
            .to_vec(),
        None => channel.values[at..at + width].to_vec(),
    };
    let at = if at_start { 0 } else { channel.values.len() };
    channel.values.splice(at..at, value);
    channel.times = (0..=channel.times.len())
        .map(|key| key as f32 / 30.0)
        .collect();
}

#[test]
fn unsaved_edits_hold_back_quitting_and_opening() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::playing("Walk");
    viewer.click(&["Edit", "Add an event"]);
    viewer.press(Key::Enter);
    for _ in 0..2 {
        viewer.press(Key::Escape);
        assert!(viewer.shows("There is unsaved work"));
        viewer.press(Key::Escape);
        assert!(!viewer.state().quitting && !viewer.shows("There is unsaved work"));
    }
    assert!(
        viewer
            .state()
            .line_for_unsaved_edits()
            .unwrap()
            .contains("Walk=0:event")
    );

    viewer.0.state_mut().take_file(
        file(folder.path(), "other.glb", MANNEQUIN),
        Purpose::Dropped,
    );
    viewer.wait_until(|state| state.leaving.is_some());
    viewer.click(&["Keep working", "Clips"]);
    assert_eq!(viewer.clip().events().len(), 1);

    viewer.0.state_mut().leave(Leaving::Quit);
    viewer.0.run_steps(2);
    viewer.click(&["Export…"]);
    viewer.save_as(&folder.path().join("missing/out.glb"), "Export");
    assert!(viewer.shows("its folder does not exist") && !viewer.state().quitting);
    viewer.save_as(&folder.path().join("out.glb"), "Export");
    assert!(viewer.state().quitting);
    let written = sinew::import::load(folder.path().join("out.glb")).unwrap();
    assert_eq!(written.model().clip("Walk").unwrap().events().len(), 1);
}

#[test]
fn edits_outlive_reloads_that_move_shorten_or_remove_their_clip() {
    let folder = tempfile::tempdir().unwrap();
    let write = |names: &[&str], seconds: f32| {
        let clip = |model: &Model, name| model.clip(name).unwrap().trimmed(0.0..seconds).unwrap();
        mannequin_with(folder.path(), "hero.glb", |model| {
            names.iter().map(|&name| clip(model, name)).collect()
        })
    };
    let mut viewer = Viewer::open(Input::of_file(write(&["Wave", "Idle"], 1.0)));
    viewer.0.state_mut().set_edit(
        0,
        ClipEdit {
            start: 0.5,
            ..Default::default()
        },
    );
    viewer
        .0
        .state_mut()
        .work
        .pose
        .turns
        .insert(5, sinew::glam::Quat::from_rotation_x(0.3));
    let mut reload = |names: &[&str], seconds: f32| {
        let revision = viewer.state().model_revision;
        write(names, seconds);
        viewer.wait_until(|state| state.model_revision > revision);
        assert!(
            viewer.state().work.pose.turns.contains_key(&5)
                && !viewer.state().unsaved_work().is_empty()
        );
        let length = viewer.state().model.clip("Wave").ok().map(Clip::duration);
        (length, viewer.state().notice.as_ref().unwrap().text.clone())
    };
    assert_eq!(
        reload(&["Idle", "Wave"], 1.5),
        (Some(1.0), "Reloaded".to_owned())
    );
    let (length, notice) = reload(&["Wave"], 0.25);
    assert!(
        length == Some(0.25) && notice.contains("no longer fit"),
        "{notice}"
    );
    assert!(reload(&["Idle"], 1.0).1.contains("are gone"));
    assert_eq!(reload(&["Wave"], 0.75).0, Some(0.25));
}

#[test]
fn an_export_never_replaces_an_open_file() {
    let folder = tempfile::tempdir().unwrap();
    let hero = file(folder.path(), "hero.glb", MANNEQUIN);
    let mut viewer = Viewer::open(Input::of_file(hero.clone()));
    viewer.command(Key::E);
    viewer.save_as(&hero, "Replace the file");
    assert!(viewer.shows("it is one of the input files"));
    assert!(std::fs::read(hero).unwrap() == MANNEQUIN);
}

#[test]
fn edits_that_an_export_leaves_out_stay_unsaved() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::open(Input::of_file(file(folder.path(), "hero.glb", MANNEQUIN)));
    viewer.click(&["Walk", "Edit", "One time"]);
    mannequin_with(folder.path(), "hero.glb", |_| Vec::new());
    viewer.wait_until(shows_an_error);
    viewer.command(Key::E);
    viewer.press(Key::Enter);
    viewer.wait_until(|state| state.saved.export_path.is_some());
    assert!(viewer.state().title().starts_with("hero*"));
    viewer.click(&["Forget those edits"]);
    assert!(viewer.state().unsaved_work().is_empty());
}

#[test]
fn a_name_that_is_taken_is_pointed_out_and_holds_the_export_back() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::playing("Walk");
    viewer.click(&["Edit"]);
    viewer.write("New name", "Idle");
    viewer.press(Key::Enter);
    assert!(viewer.shows("Another clip has that name"));
    viewer.command(Key::E);
    viewer.save_as(&folder.path().join("out.glb"), "Export");
    assert!(viewer.shows("Walk: Another clip") && !folder.path().join("out.glb").exists());
}
