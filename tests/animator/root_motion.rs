use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use proptest::prelude::*;
use sinew::animator::*;
use sinew::glam::{Quat, Vec3};
use sinew::*;

use crate::assert_near;
use crate::rig::random_steps;
use crate::support::{rigs, seeded};

/// Hips under an armature that is scaled to 0.01 and turned 90°. In one second, "Arc" walks a
/// quarter circle of radius 2, "Line" goes 3 along z and 1 up, and "Stand" stays.
fn mixamo() -> Model {
    let armature = Transform::new(
        Vec3::ZERO,
        Quat::from_rotation_x(FRAC_PI_2),
        Vec3::splat(0.01),
    );
    let hips = |position: Vec3, turn: f32| {
        armature.inverse()
            * Transform::new(
                position + Vec3::new(0.0, 1.0, 0.2),
                Quat::from_rotation_y(turn) * Quat::from_rotation_z(0.3),
                armature.scale,
            )
    };
    let skeleton = Skeleton::new([
        Node::new("Armature", None, armature),
        Node::new("Hips", Some(0), hips(Vec3::ZERO, 0.0)),
    ])
    .unwrap();
    let clip = |name: &str, at: &dyn Fn(f32) -> Transform| {
        let keys = (0..=32)
            .map(|key| key as f32 / 32.0)
            .map(|time| (time, at(time)));
        let channels = [
            Channel::translations(1, keys.clone().map(|(time, key)| (time, key.translation))),
            Channel::rotations(1, keys.map(|(time, key)| (time, key.rotation))),
        ];
        Clip::new(name, &skeleton, channels).unwrap()
    };
    let arc = |time: f32| {
        hips(
            Vec3::X * 2.0 - (Vec3::X * 2.0).rotate_y(time * FRAC_PI_2),
            time * FRAC_PI_2,
        )
    };
    let clips = [
        clip("Arc", &arc),
        clip("Line", &|time| hips(Vec3::new(0.0, time, 3.0 * time), 0.0)),
        clip("Stand", &|_| hips(Vec3::ZERO, 0.0)),
    ];
    Model::new(&skeleton, Vec::new(), Vec::new())
        .unwrap()
        .with_clips(clips)
        .unwrap()
}

fn animator(motion: impl Into<Motion>, source: RootMotionSource) -> Animator {
    Animator::new(
        &Graph::builder(&mixamo())
            .float("x", 0.5)
            .layer(Layer::new("base", motion))
            .root_motion(source)
            .build()
            .unwrap(),
    )
}

fn hips() -> RootMotionSource {
    RootMotionSource::new("Hips")
}

fn hips_in_model(animator: &Animator) -> glam::Affine3A {
    let mut pose = Pose::new(mixamo().skeleton());
    animator.evaluate(&mut pose);
    pose.model_transform(1)
}

fn travelled(animator: &mut Animator, steps: &[f32]) -> Transform {
    let mut placement = Transform::IDENTITY;
    steps
        .iter()
        .for_each(|&dt| animator.advance(dt).apply(&mut placement));
    placement
}

#[test]
fn chosen_axes_leave_the_pose_in_model_units() {
    let mut level = animator("Line", hips());
    assert_near!(level.advance(0.5).translation, Vec3::Z * 1.5);
    assert_near!(
        Vec3::from(hips_in_model(&level).translation),
        Vec3::new(0.0, 1.5, 0.2)
    );
    let mut rising = animator("Line", hips().axes([false, true, false]));
    assert_near!(rising.advance(2.5).translation, Vec3::Y * 2.5);
    assert_near!(
        Vec3::from(hips_in_model(&rising).translation),
        Vec3::new(0.0, 1.0, 1.7)
    );
    rising.seek(0.9);
    assert_eq!(rising.advance(0.0), RootMotion::default());
}

#[test]
fn four_quarter_circles_come_home_however_often() {
    for laps in [1.0, 1000.0] {
        let motion = animator("Arc", hips().turning()).advance(4.0 * laps);
        assert_near!(motion.translation, Vec3::ZERO, 1e-5 * laps);
        assert!((motion.turn / laps - TAU).abs() < 1e-5);
    }
}

#[test]
fn it_is_blended_like_the_pose() {
    let mut space = animator(
        Motion::blend_1d("x", [(0.0, "Stand"), (2.0, "Line")]),
        hips(),
    );
    assert_near!(space.advance(1.0).translation, Vec3::Z * 0.75);
    for change in [Animator::cross_fade, Animator::inertialize] {
        for steps in [&[2.0][..], &[0.0625; 32]] {
            let mut stopping = animator(
                Machine::new().state("Line", "Line").state("Stand", "Stand"),
                hips(),
            );
            stopping.advance(0.3);
            change(&mut stopping, "Stand", 0.4).unwrap();
            assert_near!(
                travelled(&mut stopping, steps).translation,
                Vec3::Z * 0.6,
                1e-4
            );
        }
    }
    let masked = |weight: f32| {
        let mask = Mask::none(mixamo().skeleton())
            .with_subtree("Hips", weight)
            .unwrap();
        let graph = Graph::builder(&mixamo())
            .layer(Layer::new("base", "Line"))
            .layer(Layer::new("top", "Stand").masked(mask));
        Animator::new(&graph.root_motion(hips()).build().unwrap())
            .advance(1.0)
            .translation
    };
    assert_near!(masked(0.0), Vec3::Z * 3.0);
    assert_near!(masked(0.25), Vec3::Z * 2.25);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_total_is_the_same_for_any_steps(
        seed: u64,
        ticks in 1..700u32,
        speed in prop::sample::select(vec![1.0, -0.7, 2.3]),
        repeat in prop::sample::select(vec![Repeat::Loop, Repeat::Once, Repeat::PingPong]),
        range in prop::sample::select(vec![0.0..1.0, 0.3..0.8]),
    ) {
        let start = animator(Motion::clip("Arc").speed(speed).repeat(repeat).range(range), hips().turning());
        let whole = travelled(&mut start.clone(), &[ticks as f32 / 64.0]);
        let stepped = travelled(&mut start.clone(), &random_steps(&mut Rng::with_seed(seed), ticks));
        assert_near!(whole.to_affine(), stepped.to_affine(), 1e-4);
    }

    #[test]
    fn the_placement_times_the_pose_is_the_clip(time in 0.0f32..1.0, turning: bool, axes: [bool; 3]) {
        let source = if turning { hips().turning() } else { hips() };
        let mut animator = animator("Arc", source.axes(axes));
        let placement = travelled(&mut animator, &[time]);
        let original = rigs::sampled(mixamo().clip("Arc").unwrap(), time).model_transform(1);
        let rebuilt = placement.to_affine() * hips_in_model(&animator);
        assert_near!(rebuilt.translation, original.translation, 1e-3);
        assert_near!(rebuilt.matrix3, original.matrix3, 1e-6);
    }
}

#[test]
fn a_mirrored_character_walks_the_mirror_image_of_its_path() {
    let graph = Graph::builder(&mixamo())
        .root_motion(RootMotionSource::new("Hips").turning())
        .layer(Layer::new("base", Motion::clip("Arc")))
        .build()
        .unwrap();
    let mirror = Vec3::new(-1.0, 1.0, 1.0);
    let mut animator = Animator::new(&graph);
    let mut placements =
        [Vec3::ONE, mirror].map(|scale| Transform::new(Vec3::ZERO, Quat::IDENTITY, scale));
    for _ in 0..30 {
        let motion = animator.advance(1.0 / 30.0);
        placements
            .iter_mut()
            .for_each(|placement| motion.apply(placement));
    }
    assert!(placements[0].translation.x.abs() > 1.0);
    assert_near!(
        placements[1].translation,
        placements[0].translation * mirror,
        1e-4
    );
}
