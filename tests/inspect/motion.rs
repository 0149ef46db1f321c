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
