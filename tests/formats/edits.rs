//! Edits of clips.

use fastrand::Rng;
use proptest::prelude::*;
use sinew::glam::{Quat, Vec3};
use sinew::retarget::Humanoid;
use sinew::*;

use crate::support::rigs::{self, sampled};
use crate::{assert_near, support};

fn mannequin(clip: &str) -> (Humanoid, Clip) {
    let import = import::mannequin();
    (
        import.humanoid().unwrap(),
        import.model().clip(clip).unwrap().clone(),
    )
}

fn at(clip: &Clip, node: &str, time: f32) -> Vec3 {
    sampled(clip, time).model_position(clip.skeleton().find(node).unwrap())
}

/// The clip with one node's transform changed at each time.
fn changed(clip: &Clip, node: &str, change: impl Fn(f32, Transform) -> Transform) -> Clip {
    let node = clip.skeleton().find(node).unwrap();
    let times = (0..=60).map(|key| clip.duration() * key as f32 / 60.0);
    let keys = times.map(|time| (time, change(time, sampled(clip, time).local(node))));
    let own = [
        Channel::translations(
            node,
            keys.clone().map(|(time, key)| (time, key.translation)),
        ),
        Channel::rotations(node, keys.map(|(time, key)| (time, key.rotation))),
    ];
    clip.rebuilt(clip.channels().into_iter().chain(own))
        .unwrap()
}

proptest! {
    #![proptest_config(support::seeded(60))]

    #[test]
    fn trimming_and_retiming_keep_the_motion(seed: u64, start in 0.0f32..0.5, end in 0.5f32..1.0, speed in 0.3f32..3.0) {
        let rng = &mut Rng::with_seed(seed);
        let mut nodes = rigs::nodes(rng, 12);
        nodes[0].morph_weights = vec![0.0; 2];
        let skeleton = Skeleton::new(nodes.clone()).unwrap();
        // A rotation's spline is normalised, which a new key in it changes a little.
        let mut channels = rigs::channels(rng, &nodes);
        channels.retain(|channel| (channel.property, channel.interpolation) != (Property::Rotation, Interpolation::CubicSpline));
        let clip = Clip::new("", &skeleton, channels).unwrap();
        let [start, end] = [start, end].map(|share| share * clip.duration());
        let edited = clip.trimmed(start..end).unwrap().at_speed(speed).unwrap();
        prop_assert!((edited.duration() - (end - start) / speed).abs() < 1e-5);
        for share in [0.013, 0.4, 0.987] {
            let (own, new) = (sampled(&clip, start + share * (end - start)), sampled(&edited, share * edited.duration()));
            for node in skeleton.depth_first() {
                assert_near!(new.local(node).to_affine(), own.local(node).to_affine(), 2e-3);
            }
        }
    }
}

#[test]
fn events_and_windows_move_with_the_keys_and_a_length_survives_rebuilding() {
    let (_, wave) = mannequin("Wave");
    let wave = wave
        .with_event(0.2, "early")
        .unwrap()
        .with_event(1.0, "top")
        .unwrap()
        .with_window(0.25..0.75, "up")
        .unwrap();
    let edited = wave
        .trimmed(0.5..1.5)
        .unwrap()
        .at_speed(2.0)
        .unwrap()
        .with_duration(3.0)
        .unwrap();
    let rebuilt = edited.rebuilt(edited.channels()).unwrap();
    assert_eq!(
        (
            Vec::from_iter(rebuilt.events()),
            Vec::from_iter(rebuilt.windows())
        ),
        (vec![(0.25, "top")], vec![(0.0..0.125, "up")])
    );
    assert_eq!(rebuilt.duration(), 3.0);
    assert!(
        wave.trimmed(1.0..99.0).is_err()
            && wave.at_speed(0.0).is_err()
            && wave.resampled(1e12).is_err()
    );
    assert!(wave.with_event(99.0, "late").is_err());
}

#[test]
fn a_late_start_is_cut_off_and_resampling_gives_even_keys() {
    let keys = Channel::translations(0, [(0.25, Vec3::ZERO), (1.3, Vec3::X * 1.05)]);
    let clip = Clip::new("", &rigs::chain(2), [keys])
        .unwrap()
        .starting_at_first_key()
        .unwrap()
        .resampled(2.0)
        .unwrap();
    assert_eq!(*clip.channels()[0].times, [0.0, 0.5, 1.0, 1.05]);
    assert_near!(sampled(&clip, 0.75).local(0).translation, Vec3::X * 0.75);
}

#[test]
fn travel_is_taken_out_or_moved_to_the_root() {
    let (humanoid, walk) = mannequin("Walk");
    let way = |time: f32| Vec3::new(0.2, 0.0, 1.4) * time;
    let on_hips = changed(&walk, "hips", |time, key| Transform {
        translation: key.translation + way(time),
        ..key
    });
    let (hips, end) = (humanoid.traveller(&on_hips), walk.duration());
    assert_eq!(Some(hips), humanoid.node("hips"));
    let on_root = on_hips
        .with_travel_on_root(hips, humanoid.root().unwrap())
        .unwrap();
    assert_near!(at(&on_root, "root", end), way(end), 1e-4);
    assert_near!(
        at(&on_root, "foot.L", 0.4),
        at(&on_hips, "foot.L", 0.4),
        1e-3
    );
    assert_eq!(humanoid.traveller(&on_root), humanoid.root().unwrap());
    for clip in [on_hips, on_root] {
        let in_place = clip.in_place(humanoid.traveller(&clip)).unwrap();
        assert_near!(
            at(&in_place, "hips", 0.4).with_y(0.0),
            at(&walk, "hips", 0.0).with_y(0.0),
            1e-3
        );
        assert_near!(
            at(&in_place, "foot.L", 0.4) - at(&in_place, "hips", 0.4),
            at(&walk, "foot.L", 0.4) - at(&walk, "hips", 0.4),
            2e-3
        );
    }
}

#[test]
fn feet_that_hang_from_the_root_stay_with_a_body_that_is_held_in_place() {
    let node = |name: &str, parent| Node::new(name, parent, Transform::IDENTITY);
    let skeleton = Skeleton::new([
        node("root", None),
        node("hips", Some(0)),
        node("foot", Some(0)),
    ])
    .unwrap();
    let travel = |node: usize, offset: Vec3| {
        Channel::translations(node, [(0.0, offset), (1.0, offset + Vec3::Z * 2.0)])
    };
    let clip = Clip::new("", &skeleton, [travel(1, Vec3::Y), travel(2, Vec3::X)]).unwrap();
    assert_near!(at(&clip.in_place("hips").unwrap(), "foot", 1.0), Vec3::X);
    assert_near!(
        at(
            &clip.with_travel_on_root("hips", "root").unwrap(),
            "foot",
            1.0
        ),
        Vec3::new(1.0, 0.0, 2.0)
    );
}

#[test]
fn a_turned_take_is_brought_to_the_origin_facing_forward() {
    let (humanoid, walk) = mannequin("WalkTravel");
    let away = Transform::new(
        Vec3::new(3.0, 0.0, -2.0),
        Quat::from_rotation_y(2.0),
        Vec3::ONE,
    );
    let [own, back] = [&walk, &changed(&walk, "root", |_, key| away * key)]
        .map(|clip| humanoid.facing_forward(clip).unwrap());
    assert_near!(at(&back, "hand.L", 0.7), at(&own, "hand.L", 0.7), 2e-3);
    assert!(
        at(&back, "hips", 0.0).with_y(0.0).length() < 0.05
            && at(&back, "hips", walk.duration()).z > 1.0
    );
}

#[test]
fn a_walk_goes_straight_wherever_its_hips_have_swung_and_a_strafe_stays_sideways() {
    for (name, way) in [("WalkTravel", Vec3::Z), ("StrafeLeft", Vec3::X)] {
        let (humanoid, clip) = mannequin(name);
        let swing = Transform::from_rotation(Quat::from_rotation_y(0.1));
        let clip = humanoid
            .facing_forward(&changed(&clip, "hips", |_, key| key * swing))
            .unwrap();
        let travel = (at(&clip, "hips", clip.duration()) - at(&clip, "hips", 0.0)).normalize();
        assert_near!(travel, way, if way == Vec3::Z { 1e-3 } else { 0.5 });
    }
}

#[test]
fn a_closed_loop_meets_itself_in_pose_and_speed_and_keeps_its_travel() {
    let (humanoid, walk) = mannequin("WalkTravel");
    let open = walk.trimmed(0.0..0.9 * walk.duration()).unwrap();
    let closed = open
        .closed_loop(0.4, Some(humanoid.traveller(&open).into()))
        .unwrap();
    let (end, step) = (open.duration(), 1.0 / 60.0);
    let seam = |clip: &Clip| {
        let hand = |time: f32| at(clip, "hand.L", time) - at(clip, "root", time);
        (
            hand(end).distance(hand(0.0)),
            (hand(end) - hand(end - step)).distance(hand(step) - hand(0.0)) / step,
        )
    };
    let ((gap, jolt), (open_gap, open_jolt)) = (seam(&closed), seam(&open));
    assert!(
        gap < 1e-4 && open_gap > 0.02 && jolt < 0.35 * open_jolt,
        "{gap} {jolt} {open_gap} {open_jolt}"
    );
    assert_near!(at(&closed, "root", end), at(&open, "root", end), 1e-4);
    assert_near!(at(&closed, "hand.L", 0.3), at(&open, "hand.L", 0.3), 1e-3);
    assert_eq!(closed.is_looping(), Some(true));
}

#[test]
fn a_loop_that_was_trimmed_a_rounding_error_from_a_key_still_closes_in_speed() {
    let (_, walk) = mannequin("WalkTravel");
    let root = walk.skeleton().find("root").unwrap();
    let keys = (0..=120)
        .map(|key| key as f32 / 120.0)
        .map(|time| (time, Vec3::Z * time * time));
    let clip = Clip::new(
        "",
        walk.skeleton(),
        [sinew::Channel::translations(root, keys)],
    )
    .unwrap();
    let closed = clip
        .trimmed(0.249_999..0.750_001)
        .unwrap()
        .closed_loop(0.25, Some(root.into()))
        .unwrap();
    let speed =
        |time: f32| (at(&closed, "root", time + 0.008) - at(&closed, "root", time)).z / 0.008;
    assert!(
        (speed(0.492) - speed(0.0)).abs() < 0.1,
        "{} {}",
        speed(0.492),
        speed(0.0)
    );
}

#[test]
fn locked_feet_hold_still_while_the_hips_wobble() {
    let (humanoid, idle) = mannequin("Idle");
    let crouch = changed(&idle, "hips", |time, key| Transform {
        translation: key.translation
            + Vec3::X * 0.02 * (std::f32::consts::TAU * time / idle.duration()).sin(),
        ..key
    });
    let locked = humanoid.with_locked_feet(&crouch).unwrap();
    let slide = |clip: &Clip| {
        Bounds::from_iter(
            (0..=50).map(|step| at(clip, "toe.L", idle.duration() * step as f32 / 50.0)),
        )
        .size()
        .x
    };
    assert!(
        slide(&crouch) > 0.035 && slide(&locked) < 0.004,
        "{}",
        slide(&locked)
    );
    assert_near!(at(&locked, "hand.L", 0.7), at(&crouch, "hand.L", 0.7));

    let (humanoid, walk) = mannequin("Walk");
    let feet = ["foot.L", "foot.R"].map(|foot| walk.skeleton().find(foot).unwrap());
    let [own, kept] =
        [&walk, &humanoid.with_locked_feet(&walk).unwrap()].map(|clip| clip.ground_velocity(&feet));
    assert_near!(kept, own, 0.05);
}

fn clip_of(channel: Channel) -> Clip {
    Clip::new("", &Skeleton::new([Node::default()]).unwrap(), [channel]).unwrap()
}

#[test]
fn a_trim_that_ends_on_a_jump_holds_until_it() {
    let keys = [(0.0, 0.0), (1.0, 0.0), (1.0, 10.0), (2.0, 10.0)];
    let clip = clip_of(Channel::translations(
        0,
        keys.map(|(time, x)| (time, Vec3::X * x)),
    ));
    let trimmed = clip.trimmed(0.0..1.0).unwrap();
    assert_eq!(
        [0.5, 1.0].map(|time| sampled(&trimmed, time).local(0).translation.x),
        [0.0, 10.0]
    );
}

#[test]
fn a_trim_within_a_wide_turn_on_a_spline_keeps_the_turn() {
    let [from, to] =
        [0.0, 160_f32].map(|degrees| Quat::from_rotation_y(degrees.to_radians()).to_array());
    let values = [[0.0; 4], from, [0.5, 1.0, 0.0, 0.3], [0.0; 4], to, [0.0; 4]].concat();
    let clip = clip_of(
        Channel::new(0, Property::Rotation, [0.0, 1.0], values)
            .with_interpolation(Interpolation::CubicSpline),
    );
    for span in [0.5..1.0, 0.0..0.37, 0.41..0.63] {
        let trimmed = clip.trimmed(span.clone()).unwrap();
        for step in 0..=50 {
            let time = trimmed.duration() * step as f32 / 50.0;
            assert_near!(
                sampled(&trimmed, time).local(0).to_affine(),
                sampled(&clip, span.start + time).local(0).to_affine(),
                1e-4
            );
        }
    }
}

#[test]
fn a_loop_that_would_need_too_many_keys_is_refused() {
    let skeleton = Skeleton::new(vec![Node::default(); 2000]).unwrap();
    // Each has its own times, over an hour.
    let hour = |node: usize| {
        Channel::translations(
            node,
            (0..30_u8)
                .map(f32::from)
                .map(|key| (120.0 * key + 0.01 * node as f32, Vec3::X * key)),
        )
    };
    let clip = Clip::new("", &skeleton, (0..2000).map(hour)).unwrap();
    assert!(
        clip.closed_loop(0.25, None)
            .unwrap_err()
            .to_string()
            .contains("over 1 GiB")
    );
}

#[test]
fn smoothing_takes_out_jitter_and_keeps_the_motion_and_its_ends() {
    let clean = mannequin("Walk")
        .1
        .resampled(60.0 / mannequin("Walk").1.duration())
        .unwrap();
    let shaken = changed(&clean, "hips", |time, mut own| {
        let key = (time / clean.duration() * 60.0).round() as i32;
        own.translation.x += 0.01 * ((key % 2 * 2 - 1) * i32::from(key % 60 != 0)) as f32;
        own
    });
    let smooth = shaken.smoothed(0.1).unwrap();
    let worst = |clip: &Clip, node: &str| {
        let times = (0..=60).map(|key| clean.duration() * key as f32 / 60.0);
        times
            .map(|time| at(clip, node, time).distance(at(&clean, node, time)))
            .fold(0.0, f32::max)
    };
    assert!(
        worst(&shaken, "hips") > 0.009 && worst(&smooth, "hips") < 0.003,
        "{}",
        worst(&smooth, "hips")
    );
    assert!(
        worst(&smooth, "hand.L") < 0.01,
        "{}",
        worst(&smooth, "hand.L")
    );
    for time in [0.0, clean.duration()] {
        assert!(at(&smooth, "foot.L", time).distance(at(&clean, "foot.L", time)) < 1e-4);
    }
    assert!(
        [0.0, -1.0, 3.0, f32::NAN]
            .iter()
            .all(|&seconds| clean.smoothed(seconds).is_err())
    );
}
