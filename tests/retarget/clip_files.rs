//! Files of clips without a skin, saved in awkward ways, and binding on one rig.

use fastrand::Rng;
use sinew::glam::{Quat, Vec3};
use sinew::retarget::{Humanoid, Retargeter};
use sinew::*;

use crate::assert_near;
use crate::characters::assert_twists;
use crate::conventions::*;
use crate::people::*;
use crate::support::rigs::sampled;

type Edit<'a> = dyn Fn(usize, &mut Node) + 'a;

fn played(file: &Model, target: &Person) -> Clip {
    Retargeter::new(file, &target.model)
        .unwrap()
        .retarget(&file.clips()[0])
        .unwrap()
}

fn pair(seed: u64) -> (Person, Person) {
    let rng = &mut Rng::with_seed(seed);
    (
        Person::new(&PLAIN, AVERAGE, rng),
        Person::new(
            &TWISTS_BESIDE,
            Build {
                droop: 0.6,
                ..AVERAGE
            },
            rng,
        ),
    )
}

#[test]
fn the_stance_and_the_floor_are_worked_out_however_a_file_rests() {
    let (source, target) = pair(1);
    let (twist, hips) = (source.twist(), source.node("hips", 0));
    let leftover = sampled(&twist, 1.7);
    let in_a_leftover_pose = |index: usize, node: &mut Node| node.rest = leftover.local(index);
    let at_the_origin =
        |index: usize, node: &mut Node| node.rest.translation *= f32::from(index != hips);
    let unturned = |index: usize, node: &mut Node| {
        node.rest.rotation = if index == 0 {
            node.rest.rotation
        } else {
            Quat::IDENTITY
        };
    };
    let edits: [(&Edit<'_>, bool); 3] = [
        (&at_the_origin, false),
        (&in_a_leftover_pose, true),
        (&unturned, true),
    ];
    // With the arms lower, no frame is a T or A pose.
    let lowered = |landmark: &str, side: usize, time: f32| {
        let lowering =
            Quat::from_rotation_z(-0.3 * [1.0, -1.0][side] * (1.0 - 5.0 * time).max(0.0));
        let is_arm = ["arm", "elbow", "wrist"].contains(&landmark) || landmark.ends_with('1');
        crate::people::twist(landmark, side, time)
            .map(|turn| if is_arm { lowering * turn } else { turn })
    };
    let without_reference = source.perform(lowered, |pose, _| {
        Vec3::Y * (0.08 - source.at(pose, "ankle", 1).y)
    });
    for (edit, is_worked_out) in edits {
        let skeleton = edited(source.model.skeleton(), edit);
        assert_twists(
            &target,
            &played(&clip_file(&skeleton, &twist), &target),
            3.0,
        );

        let file = clip_file(&skeleton, &without_reference);
        let doubts = Humanoid::detect(&file).unwrap().doubts().to_vec();
        assert_eq!(
            doubts
                .iter()
                .any(|doubt| doubt.message().contains("worked out")),
            is_worked_out
        );
        let pose = sampled(&played(&file, &target), 2.0);
        for landmark in ["hips", "chest", "head", "ankle"] {
            let error = degrees(
                target.turn(&pose, target.node(landmark, 0)),
                crate::people::twist(landmark, 0, 2.0).unwrap(),
            );
            assert!(error < 8.0, "{landmark} is {error}° off");
        }
        assert!(target.lowest(&pose, &["ankle"]).abs() < 0.02);
    }
}

#[test]
fn a_given_stance_replaces_the_one_that_was_found() {
    let (source, target) = pair(2);
    let (twist, head) = (source.twist(), source.node("head", 0));
    let glancing = edited(source.model.skeleton(), |index, node| {
        node.rest.rotation *= Quat::from_rotation_y(f32::from(index == head))
    });
    let file = clip_file(&glancing, &twist);
    let (found, to) = (
        Humanoid::detect(&file).unwrap(),
        Humanoid::detect(&target.model).unwrap(),
    );
    let given = found.with_stance(&sampled(&file.clips()[0], 0.0)).unwrap();
    let [wrong, right] = [found, given].map(|from| {
        Retargeter::between(&from, &to)
            .retarget(&file.clips()[0])
            .unwrap()
    });
    assert!(
        degrees(
            target.turn(&sampled(&wrong, 0.0), target.node("head", 0)),
            Quat::IDENTITY
        ) > 50.0
    );
    assert_twists(&target, &right, 3.0);
    assert!(to.with_stance(&Pose::new(&glancing)).is_err());
}

#[test]
fn channels_with_their_own_times_do_not_swell() {
    let ((source, target), rng) = (pair(3), &mut Rng::with_seed(3));
    let twist = source.twist();
    let jittered = twist.channels().into_iter().map(|mut channel| {
        let shift = 0.002 * rng.f32();
        channel.times = channel
            .times
            .iter()
            .map(|&time| {
                if time > 0.0 && time < 2.0 {
                    time + shift
                } else {
                    time
                }
            })
            .collect();
        channel
    });
    let own_times = Clip::new("", twist.skeleton(), jittered).unwrap();
    let [shared, own] = [&twist, &own_times].map(|clip| target.borrow(&source, clip));
    assert!(2 * own.memory_size() < 3 * shared.memory_size());
    assert_twists(&target, &own, 3.0);
}

#[test]
fn on_one_rig_an_unkeyed_joint_takes_the_sources_rest_pose() {
    let (person, _) = pair(4);
    let (skeleton, [waist, head]) = (
        person.model.skeleton(),
        ["waist", "head"].map(|landmark| person.node(landmark, 0)),
    );
    let bent = edited(skeleton, |index, node| {
        node.rest.rotation *= Quat::from_rotation_x(0.5 * f32::from(index == waist))
    });
    let nod = Clip::new(
        "",
        skeleton,
        [Channel::rotations(
            head,
            [(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_x(1.0))],
        )],
    )
    .unwrap();
    let file = clip_file(&bent, &nod);
    let [own, borrowed] =
        [&file.clips()[0], &played(&file, &person)].map(|clip| sampled(clip, 0.5));
    for node in skeleton.depth_first() {
        assert_near!(
            borrowed.model_transform(node),
            own.model_transform(node),
            1e-4
        );
    }
}

#[test]
fn travel_on_the_hips_reaches_the_targets_root_and_sway_does_not() {
    let (source, other) = pair(5);
    let skeleton = source.model.skeleton();
    let (hips, root) = (source.node("hips", 0), skeleton.node_count());
    let nodes = (0..root).map(|node| {
        Node::new(
            skeleton.name(node),
            if node == hips {
                Some(root)
            } else {
                skeleton.parent(node)
            },
            skeleton.rest(node),
        )
    });
    let rooted =
        Skeleton::new(nodes.chain([Node::new("root", Some(0), Transform::IDENTITY)])).unwrap();
    let same_rig = Model::new(&rooted, Vec::new(), Vec::new()).unwrap();
    for (way, reaches) in [(Vec3::new(0.3, 0.0, 2.0), 1.0), (Vec3::X * 0.1, 0.0)] {
        let clip = source.perform(|_, _, _| None, |_, time| way * time / 2.0);
        for target in [&same_rig, &other.model] {
            let pose = sampled(
                &Retargeter::new(&source.model, target)
                    .unwrap()
                    .retarget(&clip)
                    .unwrap(),
                2.0,
            );
            let (root, hips) = (
                target.skeleton().find("root").unwrap(),
                Humanoid::detect(target).unwrap().node("hips").unwrap(),
            );
            assert_near!(pose.model_position(root), way * reaches, 1e-3);
            assert_near!(pose.model_position(hips).with_y(0.0), way, 1e-3);
        }
    }
}
