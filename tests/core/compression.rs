use fastrand::Rng;
use proptest::prelude::*;
use sinew::glam::{Quat, Vec3};
use sinew::*;

use crate::support::rigs::{self, sampled};
use crate::support::seeded;

/// An unruly model with one smooth clip of many keys, in which some nodes barely move.
fn swaying(rng: &mut Rng) -> Model {
    let model = rigs::model(rng);
    let mut channels = Vec::new();
    for node in model.skeleton().depth_first() {
        let (rest, axis, size) = (
            model.skeleton().rest(node),
            rigs::vector(rng),
            rng.f32().powi(6),
        );
        let keys = (0..=60)
            .map(|key| key as f32 / 30.0)
            .map(|time| (time, axis * size * (3.0 * time).sin()));
        channels.push(Channel::rotations(
            node,
            keys.clone()
                .map(|(time, turn)| (time, rest.rotation * Quat::from_scaled_axis(turn))),
        ));
        channels.push(Channel::translations(
            node,
            keys.map(|(time, shift)| (time, rest.translation + shift)),
        ));
    }
    channels.push(Channel::new(
        0,
        Property::MorphWeight(1),
        [0.0, 2.0],
        vec![-2.0, 2.0],
    ));
    model
        .clone()
        .without_clips()
        .with_clips([Clip::new("sway", model.skeleton(), channels).unwrap()])
        .unwrap()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_vertex_or_node_strays_past_the_bound(seed: u64, bound in prop::sample::select(vec![1e-3, 1e-2, 0.1]), smooth: bool) {
        let rng = &mut Rng::with_seed(seed);
        let exact = if smooth { swaying(rng) } else { rigs::model(rng) };
        let compressed = exact.compressed(bound).unwrap();
        let clips = [&exact, &compressed].map(|model| &model.clips()[0]);
        prop_assert_eq!((clips[0].name(), clips[0].duration()), (clips[1].name(), clips[1].duration()));
        let percent = if smooth { 40 } else { 100 };
        prop_assert!(clips[1].memory_size() <= clips[0].memory_size() * percent / 100, "{} of {}", clips[1].memory_size(), clips[0].memory_size());
        for _ in 0..40 {
            let time = rng.f32() * 2.0;
            let [before, after] = clips.map(|clip| {
                let pose = sampled(clip, time);
                let nodes = exact.skeleton().depth_first().map(|node| Vec3::from(pose.model_transform(node).translation));
                exact.skinned_vertices(&pose).flat_map(|skinned| skinned.positions).chain(nodes).collect::<Vec<_>>()
            });
            prop_assert!(before.iter().zip(after).all(|(before, after)| before.distance(after) <= bound));
        }
    }
}

#[test]
fn a_compressed_clip_gives_back_its_channels_and_a_bad_bound_is_refused() {
    let model = swaying(&mut Rng::with_seed(1)).compressed(0.01).unwrap();
    let rebuilt = Clip::new("", model.skeleton(), model.clips()[0].channels()).unwrap();
    let [packed, plain] = [&model.clips()[0], &rebuilt].map(|clip| sampled(clip, 0.77));
    for node in model.skeleton().depth_first() {
        crate::assert_near!(
            packed.local(node).to_affine(),
            plain.local(node).to_affine(),
            1e-4
        );
    }
    assert!(model.compressed(f32::NAN).is_err() && model.compressed(-1.0).is_err());
}

#[test]
fn a_far_journey_and_a_node_without_vertices_keep_the_bound() {
    let skeleton = Skeleton::new([Node::default(), Node::default()]).unwrap();
    let times = (0..=60).map(|key| key as f32 / 30.0);
    let turn = |time: f32| Quat::from_rotation_y(time.sin());
    let channels = [
        Channel::translations(
            0,
            times
                .clone()
                .map(|time| (time, Vec3::Z * 400.0 * time * time)),
        ),
        Channel::rotations(1, times.clone().map(|time| (time, turn(time)))),
    ];
    let exact = Clip::new("", &skeleton, channels).unwrap();
    let model = Model::new(&skeleton, vec![], vec![])
        .unwrap()
        .with_clips([exact.clone()])
        .unwrap();
    let model = model.compressed(1e-3).unwrap();
    for time in times {
        let [before, after] = [&exact, &model.clips()[0]].map(|clip| sampled(clip, time));
        assert!(
            before
                .local(0)
                .translation
                .distance(after.local(0).translation)
                <= 1e-3
        );
        assert!(after.local(1).rotation.angle_between(turn(time)) < 0.03);
    }
}

/// Strays of the nodes' tips, at many moments.
fn worst_stray(exact: &Model, small: &Model) -> f32 {
    let duration = exact.clips()[0].duration();
    let stray = |step: u16| {
        let [a, b] = [exact, small].map(|model| {
            ModelPose::new(&rigs::sampled(
                &model.clips()[0],
                duration * f32::from(step) / 4000.0,
            ))
        });
        (0..exact.skeleton().node_count())
            .map(|node| {
                a.transform(node)
                    .translation
                    .distance(b.transform(node).translation)
            })
            .fold(0.0, f32::max)
    };
    (0..=4000).map(stray).fold(0.0, f32::max)
}

fn line_with(keys_of: impl Fn(usize) -> Vec<(f32, Quat)>) -> Model {
    let node = |index: usize| {
        Node::new(
            "",
            index.checked_sub(1),
            Transform::from_translation(Vec3::Y * 0.2),
        )
    };
    let skeleton = Skeleton::new((0..12).map(node)).unwrap();
    let clip = Clip::new(
        "",
        &skeleton,
        (0..12).map(|node| Channel::rotations(node, keys_of(node))),
    )
    .unwrap();
    Model::new(&skeleton, vec![], vec![])
        .unwrap()
        .with_clips([clip])
        .unwrap()
}

#[test]
fn channels_with_times_of_their_own_keep_the_bound_at_a_spike() {
    let exact = line_with(|node| {
        let turn = |key: u8| {
            Quat::from_rotation_x(0.01 * f32::from(key) + if key == 50 { 0.3 } else { 0.0 })
        };
        (0..100)
            .map(|key| ((f32::from(key) + node as f32 / 13.0) / 30.0, turn(key)))
            .collect()
    });
    let small = exact.compressed(1e-3).unwrap();
    assert!(
        2 * small.clips()[0].memory_size() < exact.clips()[0].memory_size()
            && worst_stray(&exact, &small) < 1e-3
    );
}

#[test]
fn a_long_clip_is_packed_in_segments_that_meet_and_are_stored() {
    let exact = line_with(|node| {
        let turn = |key: u16| {
            Quat::from_scaled_axis(
                Vec3::new(1.0, 0.3, 0.5) * (0.004 * f32::from(key) + node as f32)
                    + Vec3::X * 0.003 * f32::from(key * 37 % 11),
            )
        };
        (0..1500)
            .map(|key| (f32::from(key) / 120.0, turn(key)))
            .collect()
    });
    let small = exact.compressed(1e-3).unwrap();
    let stored = cooked::Reader::new()
        .read(&cooked::to_bytes(&Asset::new(small.clone())).unwrap())
        .unwrap()
        .into_model();
    assert!(worst_stray(&exact, &small) < 1e-3 && worst_stray(&small, &stored) < 1e-5);
    // Across its whole range, a column would take 13 bits or more.
    assert!(
        8 * small.clips()[0].memory_size() < 12 * 1500 * 36,
        "{}",
        small.clips()[0].memory_size()
    );
}

#[test]
fn a_channel_too_wide_for_one_grid_or_a_little_too_fine_for_any_is_still_packed() {
    let skeleton = Skeleton::new([Node::new("", None, Transform::IDENTITY)]).unwrap();
    // 15 bits span 1 m at the first bound, which the walk passes; and 6 m at the second, which each hop nearly does.
    let walk = |key: u16| 0.01 * f32::from(key) + 0.003 * f32::from(key * 37 % 11);
    let hops = |key: u16| 0.45 * f32::from(key * 37 % 11);
    for (place, bound) in [(walk as fn(u16) -> f32, 5e-5), (hops, 1e-4)] {
        let keys = (0..900).map(|key| (f32::from(key) / 30.0, Vec3::X * place(key)));
        let clip = Clip::new("", &skeleton, [Channel::translations(0, keys)]).unwrap();
        let exact = Model::new(&skeleton, vec![], vec![])
            .unwrap()
            .with_clips([clip])
            .unwrap();
        let small = exact.compressed(bound).unwrap();
        let [before, after] = [&exact, &small].map(|model| model.clips()[0].memory_size());
        assert!(
            3 * after < 2 * before && worst_stray(&exact, &small) < bound,
            "{after} of {before}"
        );
    }
}
