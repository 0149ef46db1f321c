use sinew::glam::Vec3;

use super::*;

impl Viewer {
    fn hold(&mut self, key: Key, seconds: f32) {
        self.0.key_down(key);
        for _ in 0..(seconds * 10.0) as usize {
            self.0.step();
            self.0.state_mut().advance(0.1);
        }
        self.0.key_up(key);
        self.0.step();
    }

    fn driven_place(&self) -> Vec3 {
        self.state()
            .driver()
            .unwrap()
            .character
            .placement()
            .translation
    }
}

#[test]
fn keys_drive_it_over_every_ground_without_a_slide_and_the_clip_comes_back() {
    let mut viewer = Viewer::playing("Wave");
    viewer.click(&["More", "Drive"]);
    assert!(viewer.shows("Its gaits are Idle, Walk, Run, StrafeLeft, StrafeRight, WalkBack."));
    // From the front, down the screen is +z.
    viewer.press(Key::Num1);
    for (ground, least_height) in [("Flat", 0.0), ("Hills", 1.0), ("Stairs", 0.9)] {
        viewer.click(&[ground]);
        viewer.hold(Key::S, 4.0);
        let place = viewer.driven_place();
        assert!(
            (4.4..5.2).contains(&place.z) && place.x.abs() < 0.01 && place.y >= least_height,
            "{ground}: {place}"
        );
        let footfalls = &viewer.state().driver().unwrap().footfalls.0;
        assert!(
            footfalls.len() > 7 && footfalls.iter().all(|own| own.slide.length() < 0.01),
            "{ground}"
        );
        assert!(viewer.state().position(0).distance(place) < 1e-4);
    }
    viewer.click(&["Platform", "Keep facing this way"]);
    viewer.hold(Key::W, 1.5);
    let driver = viewer.state().driver().unwrap();
    let place = viewer.driven_place() - driver.track.terrain.offset;
    assert!(
        driver.track.terrain.offset.length() > 1.0
            && place.z < -1.0
            && place.with_z(0.0).length() < 0.01,
        "{place}"
    );
    assert!(driver.heading().z > 0.99 && !viewer.state().show.wireframe);

    viewer.click(&["Clips"]);
    assert!(viewer.state().title().contains("Wave"));
}

#[test]
fn a_rig_without_legs_says_why_it_cannot_be_driven() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::open(Input::of_file(file(
        folder.path(),
        "rig.gltf",
        BARE_RIG.as_bytes(),
    )));
    viewer.click(&["More", "Drive"]);
    assert!(
        viewer.shows("Only what stands on legs can be driven") && viewer.state().clip.is_some()
    );
}

#[test]
fn it_matches_among_its_clips_says_why_and_is_scrubbed_back() {
    let mut viewer = Viewer::playing("Wave");
    viewer.click(&["More", "Drive", "Matching"]);
    viewer.wait_until(|state| state.driver().is_some_and(|driver| driver.trace.is_some()));
    viewer.press(Key::Num1);
    viewer.hold(Key::S, 3.0);
    for text in [
        "Walk",
        ", frame ",
        "facing",
        "has not been played",
        "nothing starts",
    ] {
        assert!(viewer.shows(text), "{text}");
    }
    let driver = viewer.state().driver().unwrap();
    let (trace, end) = (driver.trace.as_ref().unwrap(), viewer.driven_place());
    assert!(end.z > 3.0 && trace.runners_up.len() == 4);
    assert!(trace.wanted[9].position.distance(trace.chosen[9].position) < 0.2);
    assert!(!driver.usage.played(trace.playing.take).is_empty());

    let strip = viewer.0.get_by_label("Recording").rect();
    viewer.drag(
        strip.center(),
        strip.left_center() + egui::vec2(0.05 * strip.width(), 0.0),
    );
    let scrubbed = viewer.driven_place();
    assert!(
        (0.3..2.0).contains(&scrubbed.z) && viewer.shows("This is the recording"),
        "{scrubbed}"
    );
    viewer.click(&["Next frame"]);
    assert!((0.01..0.03).contains(&(viewer.driven_place().z - scrubbed.z)));

    viewer.click(&["Gaits"]);
    assert!(viewer.shows("Its gaits are") && !viewer.shows("has not been played"));
}
