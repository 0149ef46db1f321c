use fastrand::Rng;
use sinew::glam::{Quat, Vec3};
use sinew::*;

use crate::assert_near;
use crate::support::rigs::{self, chain, sampled};

/// The x at each time of a clip that moves node 1 along x through `keys`.
fn x_at<const N: usize>(
    keys: &[(f32, f32)],
    interpolation: Interpolation,
    times: [f32; N],
) -> [f32; N] {
    let channel = Channel::translations(1, keys.iter().map(|&(time, x)| (time, Vec3::X * x)));
    let clip = Clip::new("", &chain(2), [channel.with_interpolation(interpolation)]).unwrap();
    times.map(|time| sampled(&clip, time).local(1).translation.x)
}

#[test]
fn no_keys_give_the_rest_pose_whatever_was_there() {
    let clip = Clip::new("", &chain(2), []).unwrap();
    let mut pose = Pose::new(clip.skeleton());
    pose.set_local(1, Transform::from_scale(Vec3::ZERO));
    clip.sample(3.0, &mut pose);
    assert_eq!(pose, Pose::new(clip.skeleton()));
    assert_eq!(clip.duration(), 0.0);
}

#[test]
fn one_key_holds_at_all_times() {
    assert_eq!(
        x_at(&[(1.0, 5.0)], Interpolation::Linear, [0.0, 1.0, 9.0]),
        [5.0; 3]
    );
}

#[test]
fn two_keys_are_held_beyond_their_ends() {
    let times = [f32::NEG_INFINITY, f32::NAN, 1.0, 1.5, 3.0, f32::INFINITY];
    assert_eq!(
        x_at(&[(1.0, 2.0), (3.0, 6.0)], Interpolation::Linear, times),
        [2.0, 2.0, 2.0, 3.0, 6.0, 6.0]
    );
    assert_eq!(
        x_at(&[(1.0, 2.0), (3.0, 6.0)], Interpolation::Step, [2.999, 3.0]),
        [2.0, 6.0]
    );
}

#[test]
fn two_keys_at_one_time_are_a_step() {
    let keys = [(0.0, 0.0), (1.0, 2.0), (1.0, 8.0), (2.0, 10.0)];
    assert_eq!(
        x_at(&keys, Interpolation::Linear, [0.5, 1.0, 1.5]),
        [1.0, 8.0, 9.0]
    );
}

#[test]
fn spline_slopes_are_per_second() {
    // x = t² from 0 to 2.
    let values = [0.0, 0.0, 0.0, 4.0, 4.0, 0.0]
        .map(|x| [x, 0.0, 0.0])
        .concat();
    let channel = Channel::new(0, Property::Translation, [0.0, 2.0], values)
        .with_interpolation(Interpolation::CubicSpline);
    let clip = Clip::new("", &chain(1), [channel]).unwrap();
    assert_near!(sampled(&clip, 0.5).local(0).translation, Vec3::X * 0.25);
}

#[test]
fn rotations_turn_steadily_the_short_way_at_every_angle() {
    for degrees in (1..360).filter(|&degrees| degrees != 180) {
        let turn = |degrees: f32| Quat::from_rotation_z(degrees.to_radians());
        let keys = [(0.0, Quat::IDENTITY * 3.0), (1.0, turn(degrees as f32))];
        let clip = Clip::new("", &chain(1), [Channel::rotations(0, keys)]).unwrap();
        let short = if degrees > 180 {
            degrees - 360
        } else {
            degrees
        } as f32;
        for time in [0.1, 0.3, 0.5, 0.8] {
            assert_near!(
                sampled(&clip, time).local(0).rotation,
                turn(short * time),
                5e-6
            );
        }
    }
}

#[test]
fn unmoving_channels_still_give_the_clip_its_length() {
    let clip = Clip::new(
        "",
        &chain(1),
        [Channel::scales(0, [(0.0, Vec3::ONE), (2.5, Vec3::ONE)])],
    )
    .unwrap();
    assert_eq!(clip.duration(), 2.5);
    assert_eq!(clip.channels(), [Channel::scales(0, [(0.0, Vec3::ONE)])]);
}

#[test]
fn a_clip_can_be_rebuilt_from_its_channels() {
    let model = rigs::model(&mut Rng::with_seed(1));
    let clip = &model.clips()[0];
    let rebuilt = Clip::new("", clip.skeleton(), clip.channels()).unwrap();
    for time in [0.0, 0.6, 1.3] {
        let [before, after] = [clip, &rebuilt].map(|clip| sampled(clip, time));
        assert_eq!(before.morph_weights(0), after.morph_weights(0));
        for node in clip.skeleton().depth_first() {
            assert_near!(
                before.local(node).to_affine(),
                after.local(node).to_affine()
            );
        }
    }
}

#[test]
#[should_panic(expected = "different skeletons")]
fn sampling_into_another_skeletons_pose_panics() {
    Clip::new("", &chain(2), [])
        .unwrap()
        .sample(0.0, &mut Pose::new(&chain(3)));
}

#[test]
fn specks_in_a_rotation_become_zero() {
    let speckled = Quat::from_xyzw(1e-22, 0.6, -3e-15, 0.8);
    let skeleton = Skeleton::new([Node::default()]).unwrap();
    let clip = Clip::new("", &skeleton, [Channel::rotations(0, [(0.0, speckled)])]).unwrap();
    assert_eq!(clip.channels()[0].values, [0.0, 0.6, 0.0, 0.8]);
}

#[test]
fn a_clip_is_no_larger_for_a_larger_skeleton() {
    let [small, large] = [2, 10_000].map(|count| {
        let skeleton = Skeleton::new(vec![Node::default(); count]).unwrap();
        let channels = [Channel::translations(
            count - 1,
            [(0.0, Vec3::X), (1.0, Vec3::Y)],
        )];
        let clip = Clip::new("", &skeleton, channels).unwrap();
        let mut pose = Pose::new(&skeleton);
        pose.set_local(0, Transform::from_translation(Vec3::Z));
        clip.sample(1.0, &mut pose);
        assert_eq!(
            [0, count - 1].map(|node| pose.local(node).translation),
            [Vec3::ZERO, Vec3::Y]
        );
        clip.memory_size()
    });
    assert_eq!(small, large);
}
