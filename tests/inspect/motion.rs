use sinew::glam::{Quat, Vec3};
use sinew::*;

use crate::{findings, mannequin, only};

const FRAME: f32 = 1.0 / 30.0;

fn clip(name: &str) -> Clip {
    mannequin().clip(name).unwrap().clone()
}

/// Beside another clip, so that it is no loop for being the only one.
fn with(clip: Clip) -> Model {
    mannequin()
        .without_clips()
        .with_clips([self::clip("Wave"), clip])
        .unwrap()
}

fn edited(name: &str, node: &str, property: Property, edit: impl Fn(&mut Channel)) -> Clip {
    let clip = clip(name);
    let (node, mut channels) = (clip.skeleton().find(node).unwrap(), clip.channels());
    edit(
        channels
            .iter_mut()
            .find(|own| (own.node, own.property) == (node, property))
            .unwrap(),
    );
    clip.rebuilt(channels).unwrap()
}

fn delayed(name: &str, frames: f32) -> Vec<Channel> {
    let mut channels = clip(name).channels();
    for channel in &mut channels {
        channel.times = channel
            .times
            .iter()
            .map(|time| time + frames * FRAME)
            .collect();
    }
    channels
}

#[test]
fn a_flip_of_one_or_two_frames_is_one_spike() {
    for width in [1, 2] {
        let model = with(edited("Run", "shin.R", Property::Rotation, |channel| {
            for key in channel.values.chunks_mut(4).skip(10).take(width) {
                (Quat::from_slice(key) * Quat::from_rotation_y(2.9)).write_to_slice(key);
            }
        }));
        let found = only(&model, "spike");
        assert_eq!(
            (found.clip(), found.node()),
            (Some(1), model.skeleton().find("shin.R").ok())
        );
        assert!(found.message().contains("frame 10 "), "{found}");
    }
}

#[test]
fn a_late_start_is_not_also_a_hitch() {
    let found = only(
        &with(clip("Walk").rebuilt(delayed("Walk", 3.0)).unwrap()),
        "late-start",
    );
    assert_eq!(found.time(), Some(3.0 * FRAME));
}

#[test]
fn a_leftover_rest_frame_is_not_also_an_open_loop() {
    let (walk, mut channels) = (clip("Walk"), delayed("Walk", 1.0));
    for channel in &mut channels {
        let rest = walk.skeleton().rest(channel.node);
        let first: Vec<f32> = match channel.property {
            Property::Rotation => rest.rotation.to_array().into(),
            Property::Translation => rest.translation.to_array().into(),
            _ => channel.values[..channel.property.width()].into(),
        };
        channel.times = [&[0.0], &channel.times[..]].concat().into();
        channel.values.splice(..0, first);
    }
    only(&with(walk.rebuilt(channels).unwrap()), "stray-rest-frame");
}

#[test]
fn a_held_seam_is_a_hitch() {
    let walk = clip("Walk");
    let found = only(
        &with(
            walk.clone()
                .with_duration(walk.duration() + 2.0 * FRAME)
                .unwrap(),
        ),
        "loop-hitch",
    );
    assert!(found.message().contains("0.067 s"), "{found}");
}

#[test]
fn only_a_loop_can_be_open() {
    let walk = clip("WalkTravel");
    let short = walk.trimmed(0.0..walk.duration() - FRAME).unwrap();
    for name in [
        "WalkTravel",
        "Armature|walking.001",
        "Jump_Idle",
        "Marschieren",
    ] {
        only(&with(short.clone().with_name(name)), "open-loop");
    }
    for once in [
        short.clone().with_looping(false),
        short.with_name("Walk_Stop"),
        clip("Slash").trimmed(0.0..0.5).unwrap(),
    ] {
        assert_eq!(findings(&with(once)), []);
    }
}

#[test]
fn travel_that_outruns_the_stride_slides_with_or_without_a_humanoid() {
    let model = with(edited(
        "WalkTravel",
        "root",
        Property::Translation,
        |channel| {
            channel.values.iter_mut().for_each(|number| *number *= 1.4);
        },
    ));
    assert!(only(&model, "foot-slide").message().contains("foot."));
    assert_eq!(inspect::findings(&model, None)[0].kind(), "foot-slide");
}

#[test]
fn an_idle_that_creeps_drifts_and_does_not_also_slide() {
    let model = with(edited("Idle", "hips", Property::Translation, |channel| {
        for (key, time) in channel.values.chunks_mut(3).zip(channel.times.iter()) {
            (Vec3::from_slice(key) + Vec3::X * 0.05 * time).write_to_slice(key);
        }
    }));
    assert!(only(&model, "drift").message().contains("0.200 units"));
}

#[test]
fn a_nameless_clip_is_a_loop_only_if_it_ends_near_its_start() {
    let kinds = |clip: &str, end: f32| {
        let model = mannequin();
        let clip = model
            .clip(clip)
            .unwrap()
            .trimmed(0.0..end)
            .unwrap()
            .with_name("Take 001");
        let found = crate::findings(&model.without_clips().with_clips([clip]).unwrap());
        Vec::from_iter(found.iter().map(|finding| finding.kind()))
    };
    assert_eq!(kinds("Run", 0.7), ["open-loop"]);
    assert_eq!(kinds("Wave", 1.0), [""; 0]);
}

/// The walk, standing still for a second from this key on.
fn frozen_at(key: usize) -> Clip {
    let mut channels = clip("Walk").channels();
    for channel in channels
        .iter_mut()
        .filter(|channel| channel.times.len() > key)
    {
        let width = channel.property.width();
        let held = channel.values[key * width..][..width].to_vec();
        channel.values.splice(key * width..key * width, held);
        let later = channel.times[key..].iter().map(|time| time + 1.0);
        channel.times = channel.times[..=key].iter().copied().chain(later).collect();
    }
    clip("Walk").rebuilt(channels).unwrap()
}

#[test]
fn a_loop_that_is_frozen_for_a_second_is_found_at_its_seam_and_within() {
    only(&with(frozen_at(32)), "loop-hitch");
    assert!(
        only(&with(frozen_at(12)), "frozen")
            .message()
            .contains("frame 12 ")
    );
}

#[test]
fn two_degrees_of_jitter_on_every_joint_are_one_finding() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for name in ["Idle", "Walk", "Run", "Wave"] {
        let mut channels = clip(name).channels();
        for channel in channels
            .iter_mut()
            .filter(|own| own.property == Property::Rotation && own.times.len() > 1)
        {
            for key in channel.values.chunks_mut(4) {
                let axis = Vec3::from([(); 3].map(|()| rng.f32() - 0.5)).normalize();
                (Quat::from_slice(key)
                    * Quat::from_axis_angle(axis, 2_f32.to_radians() * rng.f32()))
                .write_to_slice(key);
            }
        }
        only(&with(clip(name).rebuilt(channels).unwrap()), "jitter");
    }
}

#[test]
fn a_long_take_named_walk_is_no_loop() {
    let open = clip("Walk").trimmed(0.0..0.8).unwrap();
    only(&with(open.clone()), "open-loop");
    assert_eq!(findings(&with(open.at_speed(0.005).unwrap())), []);
}

#[test]
fn locking_mends_a_slide_without_lifting_a_planted_toe() {
    let sliding = edited("WalkTravel", "root", Property::Translation, |channel| {
        channel.values.iter_mut().for_each(|number| *number *= 1.35)
    });
    only(&with(sliding.clone()), "foot-slide");
    let humanoid = retarget::Humanoid::detect(&mannequin()).unwrap();
    let locked = humanoid.with_locked_feet(&sliding).unwrap();
    assert_eq!(findings(&with(locked.clone())), []);
    let toe = sliding.skeleton().find("toe.L").unwrap();
    for frame in 0..32_u8 {
        let [before, after] = [&sliding, &locked].map(|clip| {
            let mut pose = Pose::new(clip.skeleton());
            clip.sample(f32::from(frame) * FRAME, &mut pose);
            pose.model_position(toe).y
        });
        assert!(
            (after - before).abs() < 0.005,
            "{before} to {after} at {frame}"
        );
    }
}

#[test]
fn locking_makes_a_step_of_a_foot_that_is_dragged() {
    let model = mannequin();
    let leg = rigging::TwoBone::ending_at(model.skeleton(), "foot.L").unwrap();
    let poses = Vec::from_iter((0..=40_u8).map(|frame| {
        let (time, mut pose) = (f32::from(frame) * FRAME, Pose::new(model.skeleton()));
        let (hips, [.., foot]) = (model.skeleton().find("hips").unwrap(), leg.joints());
        let feet = ["foot.L", "foot.R"]
            .map(|name| pose.model_position(model.skeleton().find(name).unwrap()));
        let level = Transform::from_affine(pose.model_transform(foot)).rotation;
        pose.set_local(
            hips,
            Transform::from_translation(
                Vec3::NEG_Y
                    * (0.1 + 0.02 * (std::f32::consts::TAU * f32::from(frame) / 20.0).sin()),
            ) * pose.local(hips),
        );
        let out = ((8.0 - (f32::from(frame) - 20.0).abs()) / 6.0 + 1.0).clamp(0.0, 1.0);
        for (name, goal) in [
            ("foot.L", feet[0] + Vec3::X * 0.27 * out),
            ("foot.R", feet[1]),
        ] {
            let limb = rigging::TwoBone::ending_at(model.skeleton(), name).unwrap();
            limb.solve(&mut pose, goal, Default::default());
            pose.set_model_rotation(limb.joints()[2], level);
        }
        (time, pose)
    }));
    let keys = |node: usize| {
        poses
            .iter()
            .map(move |(time, pose)| (*time, pose.local(node)))
    };
    let channels = model.skeleton().depth_first().flat_map(|node| {
        [
            Channel::rotations(node, keys(node).map(|(time, key)| (time, key.rotation))),
            Channel::translations(node, keys(node).map(|(time, key)| (time, key.translation))),
        ]
    });
    let dance = Clip::new("dance loop", model.skeleton(), channels).unwrap();
    only(&with(dance.clone()), "foot-slide");
    let locked = retarget::Humanoid::detect(&model)
        .unwrap()
        .with_locked_feet(&dance);
    assert_eq!(findings(&with(locked.unwrap())), []);
}
