//! Blends of gaits in a graph of the game's own, and the feet on them.

use sinew::animator::{Layer, Motion, RootMotionSource};
use sinew::glam::{Quat, Vec3};
use sinew::rigging::{FootLock, FootPlacement, GroundHit, TwoBone};
use sinew::*;

use crate::assert_near;
use crate::course::*;
use crate::tailor::MANNEQUIN;

const DT: f32 = 1.0 / 60.0;
const FEET: [&str; 2] = ["foot.L", "foot.R"];

fn animator(motion: Motion, source: RootMotionSource) -> Animator {
    let graph = Graph::builder(&MANNEQUIN)
        .float("x", 0.0)
        .float("z", 0.0)
        .layer(Layer::new("body", motion));
    Animator::new(&graph.root_motion(source).build().unwrap())
}

fn by_speed() -> Animator {
    animator(
        Motion::blend_by_speed("z", ["Idle", "WalkTravel", "RunTravel"]).sync_feet(FEET),
        RootMotionSource::new("root"),
    )
}

#[test]
fn a_plane_of_gaits_travels_the_way_that_is_asked() {
    let places = [
        ([0.0, 0.0], "Idle"),
        ([0.0, 1.0], "WalkTravel"),
        ([1.0, 0.0], "StrafeLeft"),
        ([-1.0, 0.0], "StrafeRight"),
        ([0.0, -1.0], "WalkBack"),
    ];
    let mut animator = animator(
        Motion::blend_2d(["x", "z"], places).sync_feet(FEET),
        RootMotionSource::new("root"),
    );
    for degrees in [20.0_f32, 45.0, 70.0, 135.0, -45.0] {
        let way = Quat::from_rotation_y(degrees.to_radians()) * Vec3::Z;
        animator.set_float("x", 0.6 * way.x).unwrap();
        animator.set_float("z", 0.6 * way.z).unwrap();
        assert_near!(animator.advance(60.0).translation.normalize(), way, 0.01);
    }
}

#[test]
fn a_blend_by_speed_goes_beyond_its_fastest_clip() {
    let mut animator = by_speed();
    for speed in [0.5, 3.5, 5.0] {
        animator.set_float("z", speed).unwrap();
        assert_near!(
            animator.advance(60.0).translation / 60.0,
            Vec3::Z * speed,
            0.02
        );
    }
}

#[test]
fn turning_takes_no_sway_from_the_hips_and_all_of_a_turn() {
    let (mut walking, mut heading) = (
        animator(
            Motion::clip("WalkTravel"),
            RootMotionSource::new("hips").turning(),
        ),
        0.0,
    );
    for _ in 0..120 {
        heading += walking.advance(DT).turn;
        assert!(heading.abs() < 0.002, "{heading}");
    }
    let mut turning = animator(
        Motion::clip("TurnLeft").once(),
        RootMotionSource::new("hips").turning(),
    );
    assert!((turning.advance(2.0).turn.to_degrees() - 90.0).abs() < 0.1);
}

/// The solvers, as a game wires them. `frame` gives the speed at a time, and how far the ground has moved.
fn wired(ground: Ground, seconds: f32, frame: fn(f32) -> (f32, Vec3)) -> (Figures, Pose) {
    let skeleton = MANNEQUIN.skeleton();
    let legs = FEET.map(|foot| TwoBone::ending_at(skeleton, foot).unwrap());
    let mut lock = FootLock::new(skeleton, "hips", legs.clone()).unwrap();
    let mut feet = FootPlacement::new(skeleton, "hips", legs).unwrap();
    let (mut animator, mut pose, mut watcher) = (
        by_speed(),
        Pose::new(skeleton),
        Watcher::new(&MANNEQUIN, ground),
    );
    let (mut place, mut pace) = (Transform::IDENTITY, 0.0);
    for index in 0..(seconds / DT) as usize {
        let ((speed, deck), (_, before)) =
            (frame(index as f32 * DT), frame((index as f32 - 1.0) * DT));
        pace += 0.1 * (speed - pace);
        animator.set_float("z", pace).unwrap();
        animator.advance(DT).apply(&mut place);
        place.translation.y += 0.2 * (ground(place.translation) - place.translation.y);
        let placement = Transform::from_translation(deck) * place;
        animator.evaluate(&mut pose);
        // A lift needs no telling.
        let carried = Transform::from_translation((deck - before).with_y(0.0));
        lock.carry(carried);
        feet.carry(carried);
        lock.solve(&mut pose, placement, DT, Default::default());
        feet.solve(
            &mut pose,
            placement,
            DT,
            Default::default(),
            |ray| match deck {
                Vec3::ZERO => cast(ground)(ray),
                _ => Some(GroundHit::new(ray.origin.with_y(deck.y), Vec3::Y)),
            },
        );
        watcher.see(&pose, place);
    }
    let figures = watcher.figures();
    println!("{figures:.2?}");
    (figures, pose)
}

#[test]
fn the_solvers_alone_keep_soles_out_of_stairs_and_hips_smooth() {
    let (stairs, _) = wired(STAIRS, 8.0, |_| (1.25, Vec3::ZERO));
    assert!(stairs.sunk < 0.02 && stairs.hip_jolt < 1.5);
    let (straight, _) = wired(FLAT, 5.0, |_| (1.25, Vec3::ZERO));
    assert!(straight.hip_jolt < 0.5 && straight.drag < 3.0);
    let (half_stick, _) = wired(FLAT, 5.0, |_| (0.6, Vec3::ZERO));
    assert!(half_stick.sunk == 0.0 && half_stick.drag < 5.0);
}

#[test]
fn the_solvers_alone_settle_after_a_stop_and_ride_a_cart_or_a_lift() {
    let (_, standing) = wired(FLAT, 0.1, |_| (0.0, Vec3::ZERO));
    let courses: [fn(f32) -> (f32, Vec3); 3] = [
        |time| (if time < 1.3 { 1.25 } else { 0.0 }, Vec3::ZERO),
        |time| (0.0, Vec3::X * 2.0 * time),
        |time| (0.0, Vec3::Y * 1.5 * time),
    ];
    for course in courses {
        let (figures, pose) = wired(FLAT, 4.0, course);
        assert!(figures.sunk == 0.0 && figures.drag < 3.0);
        for foot in FEET.map(|foot| MANNEQUIN.skeleton().find(foot).unwrap()) {
            assert_near!(
                pose.model_position(foot),
                standing.model_position(foot),
                0.04
            );
        }
    }
}

#[test]
fn a_foot_that_slows_as_it_comes_down_gives_the_speed_of_its_lowest_moments() {
    let skeleton = Skeleton::new([
        Node::new("hip", None, Transform::IDENTITY),
        Node::new("foot", Some(0), Transform::from_translation(Vec3::NEG_Y)),
    ])
    .unwrap();
    // It touches for a twelfth of the loop at 9 m/s, after gliding just above the floor at 4.
    let keys = [
        (0.0, 0.3, 0.6),
        (0.06, 0.04, 0.4),
        (0.14, 0.02, 0.08),
        (0.18, 0.0, -0.28),
        (0.215, 0.015, -0.595),
        (0.25, 0.5, -0.6),
        (1.0, 0.3, 0.6),
    ];
    let values = Vec::from_iter(keys.iter().flat_map(|&(_, y, z)| [0.0, y, z]));
    let clip = Clip::new(
        "",
        &skeleton,
        [Channel::new(
            1,
            Property::Translation,
            keys.map(|key| key.0),
            values,
        )],
    )
    .unwrap();
    assert_near!(clip.ground_velocity(&[1]), Vec3::Z * 9.0, 0.05);
}
