//! From a long take to a game's clips.

use super::*;

/// The mannequin with one clip of 20 s, which stands, walks and runs. That is long enough to be edited off the interface's thread.
fn with_a_take(folder: &Path) -> (Viewer, PathBuf) {
    let course = br#"{"sinew_course": 1, "seconds": 20, "stick": [{"at": 5, "velocity": [0, 1.25]}, {"at": 13, "velocity": [0, 3.4]}]}"#;
    let (course, take) = (file(folder, "course.json", course), folder.join("take.glb"));
    let line = [
        "sinew",
        "drive",
        "--gaits",
        "Idle,Walk,Run",
        "--course",
        course.to_str().unwrap(),
        "-o",
        take.to_str().unwrap(),
    ];
    let Some(crate::Command::Drive(arguments)) =
        <crate::Arguments as clap::Parser>::parse_from(line).command
    else {
        unreachable!()
    };
    crate::commands::drive::run(&arguments).unwrap();
    (Viewer::open(Input::of_file(take.clone())), take)
}

#[test]
fn the_best_loops_are_cut_as_the_flag_cuts_them_and_become_the_gaits() {
    let folder = tempfile::tempdir().unwrap();
    let (mut viewer, take) = with_a_take(folder.path());
    viewer.click(&["Edit", "Find loops"]);
    let start = Instant::now();
    while !viewer.shows("Play Run loop 1") && start.elapsed() < Duration::from_secs(60) {
        viewer.0.step();
    }
    viewer.0.run_steps(2);
    viewer.click(&["Cut the best of each, and leave the take out"]);
    viewer.wait_until(settled);
    let out = folder.path().join("out.sinew");
    run_line(
        &shlex::try_join([
            "sinew",
            "convert",
            take.to_str().unwrap(),
            "--cut-loops",
            "*",
            "-o",
            out.to_str().unwrap(),
        ])
        .unwrap(),
    );
    viewer.command(Key::E);
    viewer.save_as(&folder.path().join("exported.sinew"), "Export");
    assert!(
        std::fs::read(out).unwrap() == std::fs::read(folder.path().join("exported.sinew")).unwrap()
    );

    viewer.click(&["Graph", "Propose locomotion"]);
    assert_eq!(
        viewer.graph()["layers"][0]["motion"]["states"]["move"],
        json!({"gaits": ["Idle", "Walk", "Run"]})
    );
}

#[test]
fn a_clip_is_split_at_the_playhead_in_one_step() {
    let mut viewer = Viewer::playing("Idle");
    viewer.0.state_mut().playhead.hold(1.0);
    viewer.click(&["Edit", "Split here"]);
    let length = |viewer: &Viewer, name: &str| {
        viewer
            .state()
            .model
            .clip(name)
            .map(sinew::Clip::duration)
            .ok()
    };
    assert_eq!(
        [length(&viewer, "Idle"), length(&viewer, "Idle 2")],
        [Some(1.0), Some(3.0)]
    );
    viewer.command(Key::Z);
    assert_eq!(
        [length(&viewer, "Idle"), length(&viewer, "Idle 2")],
        [Some(4.0), None]
    );
}

#[test]
fn the_timeline_zooms_about_the_pointer_and_a_curve_is_drawn_under_it() {
    let mut viewer = Viewer::playing("Idle");
    viewer.click(&["Curves", "Draw a new curve"]);
    let plot = viewer.0.get_by_label("Plot").rect();
    viewer.0.hover_at(plot.center());
    viewer.0.event(egui::Event::Zoom(4.0));
    viewer.0.run_steps(2);
    let [start, end] = viewer.state().playhead.view.unwrap();
    assert!(
        (start - 1.5).abs() < 0.01 && (end - 2.5).abs() < 0.01,
        "{start} {end}"
    );

    for at in [plot.center(), plot.right_top() + vec2(-7.0, 2.0)] {
        viewer.drag(at, at);
    }
    viewer.enter("Name of the curve", "breath");
    let (name, curve) = viewer
        .state()
        .current_clip()
        .unwrap()
        .curves()
        .next()
        .unwrap();
    assert_eq!(
        (name, curve.keys()),
        ("breath", &[(2.0, 0.5), (2.5, 1.0)][..])
    );
}
