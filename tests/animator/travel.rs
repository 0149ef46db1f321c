//! Root motion on the mannequin: ground speeds, whole turns, rolls and warping.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use sinew::animator::*;
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::assert_near;
use crate::figure::*;

const FEET: [&str; 2] = ["foot.L", "foot.R"];

fn from_root() -> RootMotionSource {
    RootMotionSource::new("root").turning()
}

fn graph(model: &Model, motion: impl Into<Motion>) -> Graph {
    let parameters = Graph::builder(model).float("speed", 0.0);
    parameters
        .root_motion(from_root())
        .layer(Layer::new("body", motion))
        .build()
        .unwrap()
}

fn run(animator: &mut Animator, seconds: f32, placement: &mut Transform) {
    for _ in 0..(seconds * 60.0).round() as usize {
        animator.advance(1.0 / 60.0).apply(placement);
    }
}

#[test]
fn a_blend_by_speed_covers_the_ground_at_its_parameter() {
    let model = mannequin();
    let gaits = Motion::blend_by_speed("speed", ["WalkTravel", "RunTravel"]).sync_feet(FEET);
    for speed in [1.25, 2.0, 2.4, 3.5] {
        let (mut animator, mut placement) = (
            Animator::new(&graph(&model, gaits.clone())),
            Transform::IDENTITY,
        );
        animator.set_float("speed", speed).unwrap();
        run(&mut animator, 30.0, &mut placement);
        assert_near!(placement.translation / 30.0, Vec3::Z * speed, 0.01 * speed);
    }
}

#[test]
fn the_ground_speed_of_a_clip_in_place_is_read_from_its_feet() {
    let model = mannequin();
    let feet = FEET.map(|foot| model.skeleton().find(foot).unwrap());
    for (clip, speed) in [("Walk", 1.25), ("Run", 3.5), ("Idle", 0.0)] {
        assert_near!(
            model.clip(clip).unwrap().ground_velocity(&feet),
            Vec3::Z * speed,
            0.01 + 0.03 * speed
        );
    }
}

#[test]
fn a_walk_of_two_cycles_blends_as_a_walk_of_one_does() {
    let model = mannequin();
    let (walk, mut pose) = (model.clip("Walk").unwrap(), Pose::new(model.skeleton()));
    let channels = (0..model.skeleton().node_count()).flat_map(|node| {
        let keys: Vec<_> = (0..=64)
            .map(|key| {
                walk.sample((key % 32) as f32 / 30.0, &mut pose);
                (key as f32 / 30.0, pose.local(node))
            })
            .collect();
        [
            Channel::translations(
                node,
                keys.iter().map(|(time, local)| (*time, local.translation)),
            ),
            Channel::rotations(
                node,
                keys.iter().map(|(time, local)| (*time, local.rotation)),
            ),
        ]
    });
    let twice = Clip::new("Twice", model.skeleton(), channels).unwrap();
    let model = model.with_clips([twice]).unwrap();
    let mut animators = ["Walk", "Twice"].map(|walk| {
        let gaits = Motion::blend_1d("speed", [(-1.0, walk), (1.0, "Run")]).sync_feet(FEET);
        Animator::new(&graph(&model, gaits))
    });
    for _ in 0..200 {
        animators
            .iter_mut()
            .for_each(|animator| _ = animator.advance(0.02));
        let gap = gap(&model, &animators[0], &animators[1]);
        assert!(gap < 0.03, "{gap}");
    }
}

#[test]
fn an_unblended_turn_is_whole_between_two_fades() {
    let model = mannequin();
    let [unblended, blended] = [from_root().unblended(), from_root()].map(|source| {
        let states = machine(&["Idle"])
            .state("turn", Motion::clip("TurnLeft").once().root_motion(source))
            .transition(
                Transition::new("turn", "Idle")
                    .after_lengths(0.7)
                    .cross_fade(0.3),
            );
        let (mut animator, mut placement) =
            (Animator::new(&graph(&model, states)), Transform::IDENTITY);
        animator.cross_fade("turn", 0.4).unwrap();
        run(&mut animator, 2.0, &mut placement);
        placement.rotation.to_scaled_axis().y
    });
    assert!(
        (unblended - FRAC_PI_2).abs() < 1e-3 && blended < 1.5,
        "{unblended} and {blended}"
    );
}

/// How far a dodge goes, at `rate` frames a second.
fn dodged(source: RootMotionSource, options: ActionOptions, rate: usize) -> f32 {
    let graph = graph(&mannequin(), "Idle");
    let dodge = Action::new(&graph, "dodge", Motion::clip("Dodge").root_motion(source)).unwrap();
    let mut animator = Animator::new(&graph);
    animator.play_action(&dodge, options).unwrap();
    (0..2 * rate)
        .map(|_| -animator.advance(1.0 / rate as f32).translation.z)
        .sum()
}

#[test]
fn an_unblended_dodge_is_whole_after_an_inertial_start() {
    let options = ActionOptions::default().with_inertia().with_start(0.2);
    let [inertial, faded] = [options, ActionOptions::default().with_start(0.2)]
        .map(|options| dodged(from_root().unblended(), options, 60));
    assert!((inertial - faded).abs() < 1e-4, "{inertial} and {faded}");
}

#[test]
fn travel_through_a_fade_hardly_depends_on_the_frame_rate() {
    let options = ActionOptions::default()
        .with_blends(0.2, 0.2)
        .with_speed(2.0);
    let [server, client] = [5, 144].map(|rate| dodged(from_root(), options, rate));
    assert!(
        (server / client - 1.0).abs() < 0.005,
        "{server} and {client}"
    );
}

#[test]
fn a_forward_roll_does_not_turn_the_placement() {
    let model = mannequin();
    let hips = model.skeleton().find("hips").unwrap();
    for wobble in [0.0, 0.03, -0.1] {
        let keys = (0..=30).map(|key| {
            let share = key as f32 / 30.0;
            (
                share,
                Quat::from_rotation_x(TAU * share) * Quat::from_rotation_z(wobble),
            )
        });
        let roll = Clip::new("Roll", model.skeleton(), [Channel::rotations(hips, keys)]).unwrap();
        let motion = Motion::clip("Roll").root_motion(RootMotionSource::new("hips").turning());
        let mut animator =
            Animator::new(&graph(&model.clone().with_clips([roll]).unwrap(), motion));
        let turned: f32 = (0..120)
            .map(|_| animator.advance(1.0 / 60.0).turn.abs())
            .sum();
        assert!(
            turned < 0.01 + 10.0 * wobble.abs(),
            "{turned} with a wobble of {wobble}"
        );
    }
}

#[test]
fn a_warped_window_ends_on_a_moving_target_at_any_frame_rate() {
    let model = mannequin();
    let graph = graph(&model, "WalkTravel");
    let action = Action::new(
        &graph,
        "cut",
        Motion::clip("Slash").window(0.067..0.567, "close in"),
    )
    .unwrap();
    let (window, rng) = (action.event_id("close in").unwrap(), &mut Rng::with_seed(8));
    for _ in 0..50 {
        let (mut animator, mut placement) = (Animator::new(&graph), Transform::IDENTITY);
        animator
            .play_action(&action, ActionOptions::default())
            .unwrap();
        let mut target =
            Transform::from_translation(Vec3::new(rng.f32() - 0.5, 0.0, 3.0 * rng.f32()));
        let (mut left, longest) = (0.567_f32, 0.01 + 0.3 * rng.f32());
        while left > 0.0 {
            let dt = (longest * rng.f32()).min(left);
            left -= dt;
            target.translation.x += dt;
            target.rotation *= Quat::from_rotation_y(2.0 * dt);
            animator.warp(window, placement.inverse() * target);
            animator.advance(dt).apply(&mut placement);
        }
        assert_near!(placement.translation, target.translation, 1e-3);
        assert_near!(
            placement.rotation * Vec3::Z,
            target.rotation * Vec3::Z,
            0.1_f32.to_radians()
        );
    }
}

#[test]
fn slow_travel_adds_up_far_from_the_origin() {
    let mut animator = Animator::new(&graph(&mannequin(), Motion::clip("WalkTravel").speed(0.01)));
    let (mut placement, mut position) = (Transform::IDENTITY, DVec3::Z * 100_000.0);
    for _ in 0..4800 {
        animator
            .advance(1.0 / 60.0)
            .apply_precisely(&mut placement, &mut position);
    }
    assert_near!(position, DVec3::Z * 100_001.0, 1e-3);
    assert_near!(placement.translation, Vec3::Z * 100_001.0, 0.01);
}
