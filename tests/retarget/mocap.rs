//! Takes of motion capture that never stand.

use sinew::glam::{Quat, Vec3};
use sinew::import::{Import, Loader, share_stances};
use sinew::*;

use crate::support::rigs::sampled;

/// The mannequin's clip on a skeleton that rests in a heap, and whose spine starts with a bone that leads backwards.
fn take(name: &str) -> Import {
    let model = import::mannequin().into_model();
    let (old, clip) = (model.skeleton(), model.clip(name).unwrap());
    let [hips, spine] = ["hips", "spine"].map(|name| old.find(name).unwrap());
    let (link, back) = (old.node_count(), Vec3::new(0.0, -0.02, -0.08));
    let mut nodes = Vec::from_iter(
        (0..link).map(|node| Node::new(old.name(node), old.parent(node), old.rest(node))),
    );
    (nodes[spine].parent, nodes[spine].rest.translation) =
        (Some(link), old.rest(spine).translation - back);
    nodes.push(Node::new(
        "ToSpine",
        Some(hips),
        Transform::from_translation(back),
    ));
    let times = Vec::from_iter((0..=20_u8).map(|key| clip.duration() * f32::from(key) / 20.0));
    // Each bone lies along its joint's x axis, and rests unturned.
    let axes = Quat::from_rotation_z(1.57);
    let is_turned = |node: Option<usize>| {
        if node.is_some_and(|node| node != 0) {
            axes
        } else {
            Quat::IDENTITY
        }
    };
    let mut channels = Vec::new();
    for (index, node) in nodes.iter_mut().enumerate().skip(1) {
        let (into, rest) = (is_turned(node.parent).inverse(), node.rest);
        let local = |time: f32| {
            if index == link {
                rest
            } else {
                sampled(clip, time).local(index)
            }
        };
        channels.push(Channel::rotations(
            index,
            times
                .iter()
                .map(|&time| (time, into * local(time).rotation * axes)),
        ));
        channels.extend((index == hips).then(|| {
            Channel::translations(
                index,
                times.iter().map(|&time| (time, local(time).translation)),
            )
        }));
        node.rest = Transform::from_translation(into * rest.translation);
    }
    let skeleton = Skeleton::new(nodes).unwrap();
    let clip = Clip::new(name, &skeleton, channels).unwrap();
    let model = Model::new(&skeleton, Vec::new(), Vec::new())
        .unwrap()
        .with_clips([clip])
        .unwrap();
    Loader::new()
        .load_bytes(&cooked::to_bytes(&Asset::new(model)).unwrap())
        .unwrap()
}

/// In degrees, between the mannequin's hips in the take and in its own clip.
fn pelvis_error(take: &Import) -> f32 {
    let (target, clip) = (import::mannequin(), &take.model().clips()[0]);
    let borrowed = take.retargeter_to(&target).unwrap().retarget(clip).unwrap();
    let hips = target.model().skeleton().find("hips").unwrap();
    let [own, found] = [target.model().clip(clip.name()).unwrap(), &borrowed]
        .map(|clip| sampled(clip, 0.2).local(hips).rotation);
    own.angle_between(found).to_degrees()
}

#[test]
fn a_run_alone_keeps_its_pelvis_upright_and_beside_an_idle_takes_its_stance() {
    let mut takes = [take("Run"), take("Idle")];
    let alone = pelvis_error(&takes[0]);
    share_stances(&mut takes);
    let together = pelvis_error(&takes[0]);
    assert!(
        alone < 15.0 && together < 3.0 && together < alone,
        "{alone} and {together}"
    );
}
