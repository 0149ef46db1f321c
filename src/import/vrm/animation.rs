//! The expressions and the gaze of a `.vrma` file, which it keys as the movements of spare nodes.

use glam::Vec3;

use super::controls::Declared;
use crate::clip::{Channel, Clip, Property, resampling_times};
use crate::import::error::Result;
use crate::pose::Pose;
use crate::skeleton::controls::{GAZE_WEIGHTS, angles_towards, gaze_weights};
use crate::skeleton::{Node, Skeleton};

const GAZE_KEYS_PER_SECOND: f32 = 60.0;

/// The clip with those channels copied to the controls.
pub(in crate::import) fn with_controls(clip: Clip, declared: &Declared) -> Result<Clip> {
    let Some(controls) = clip
        .skeleton()
        .controls()
        .filter(|_| !declared.carriers.is_empty())
    else {
        return Ok(clip);
    };
    let mut channels = clip.channels();
    let mut added = Vec::new();
    for &(node, expression) in &declared.carriers {
        let property = if expression.is_some() {
            Property::Translation
        } else {
            Property::Rotation
        };
        let Ok(found) = channels.binary_search_by_key(&(node, property), |channel| {
            (channel.node, channel.property)
        }) else {
            continue;
        };
        let channel = &channels[found];
        match expression {
            Some(index) => added.push(Channel {
                node: controls.expressions,
                property: Property::MorphWeight(index),
                values: channel.values.iter().step_by(3).copied().collect(),
                ..channel.clone()
            }),
            None => added.extend(gaze_channels(channel, controls.gaze)?),
        }
    }
    channels.append(&mut added);
    Ok(clip.with_channels(clip.skeleton(), channels)?)
}

fn gaze_channels(rotations: &Channel, node: usize) -> Result<Vec<Channel>> {
    let alone = Skeleton::new([Node::default()])?;
    let clip = Clip::new(
        "",
        &alone,
        [Channel {
            node: 0,
            ..rotations.clone()
        }],
    )?;
    let times = resampling_times([rotations].into_iter(), GAZE_KEYS_PER_SECOND);
    let mut pose = Pose::new(&alone);
    let keys = Vec::from_iter(times.iter().map(|&time| {
        clip.sample(time, &mut pose);
        gaze_weights(angles_towards(pose.local(0).rotation * Vec3::Z))
    }));
    let channel = |index: usize| {
        Channel::new(
            node,
            Property::MorphWeight(index),
            times.clone(),
            keys.iter().map(|key| key[index]).collect(),
        )
    };
    Ok((0..GAZE_WEIGHTS.len()).map(channel).collect())
}
