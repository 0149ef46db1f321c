//! Finds clips whose last pose is not their first.

use glam::Vec4;

use crate::clip::{Channel, Clip, Property};
use crate::import::error::quoted;
use crate::import::fault;
use crate::import::problem::{Problems, Subject};
use crate::math::Bounds;
use crate::model::Model;
use crate::pose::{ModelPose, Pose};

/// The least gap between a loop's ends that shows: in radians, in scale or morph weight, or as a
/// share of the skeleton's size.
const VISIBLE_GAP: f32 = 0.01;
/// Words in the names of clips that are surely meant to loop, which are reported first.
const LOOP_WORDS: [&str; 7] = ["idle", "walk", "run", "loop", "cycle", "swim", "fly"];

/// How far one channel ends from where it starts.
struct Gap {
    node: usize,
    /// On the scale of [`VISIBLE_GAP`].
    share: f32,
    amount: f32,
    unit: &'static str,
    is_along_ground: bool,
}

pub(super) fn open_loops(model: &Model, problems: &mut Problems) {
    let skeleton = model.skeleton();
    let rest = ModelPose::new(&Pose::new(skeleton));
    let origins = (0..skeleton.node_count()).map(|node| rest.transform(node).translation.into());
    let size = origins.collect::<Bounds>().size().max_element();
    let size = if size > 0.0 { size } else { 1.0 };
    let mut clips: Vec<(usize, &Clip)> = model.clips().iter().enumerate().collect();
    clips.sort_by_cached_key(|(_, clip)| {
        let name = clip.name().to_lowercase();
        !LOOP_WORDS.iter().any(|word| name.contains(word))
    });
    for (index, clip) in clips {
        let Some(Gap {
            node, amount, unit, ..
        }) = widest_gap(clip, &rest, size)
        else {
            continue;
        };
        let message = format!(
            "the ends of the clip {} do not meet, so it jumps if it loops: {} is off by \
             {amount:.2} {unit}",
            quoted(clip.name()),
            quoted(skeleton.name(node)),
        );
        let (place, time) = (format_args!("animations[{index}]"), clip.duration());
        let subject = Subject::Key {
            clip: index,
            node,
            time,
        };
        problems.add_about(subject, 1, &fault::OPEN_LOOP, place, message);
    }
}

fn widest_gap(clip: &Clip, rest: &ModelPose, size: f32) -> Option<Gap> {
    let mut moving = clip.channels();
    moving.retain(|channel| channel.times.len() > 1);
    let gaps = moving.iter().map(|channel| Gap::of(channel, rest, size));
    let gaps: Vec<Gap> = gaps.filter(|gap| gap.share > VISIBLE_GAP).collect();
    // One node that travels while all else closes is root motion.
    if matches!(&gaps[..], [only] if only.is_along_ground && moving.len() > 1) {
        return None;
    }
    gaps.into_iter().max_by(|a, b| a.share.total_cmp(&b.share))
}

impl Gap {
    fn of(channel: &Channel, rest: &ModelPose, size: f32) -> Self {
        let (node, (first, last)) = (channel.node, ends(channel));
        let mut is_along_ground = false;
        let distance = first.distance(last);
        let (share, amount, unit) = match channel.property {
            Property::Rotation => {
                let angle = 2.0 * libm::acosf(first.dot(last).abs().min(1.0));
                (angle, angle.to_degrees(), "degrees")
            }
            Property::Translation => {
                let parent = rest
                    .skeleton
                    .parent(node)
                    .map(|parent| rest.transform(parent));
                let moved = parent
                    .unwrap_or_default()
                    .transform_vector3((last - first).truncate());
                is_along_ground = moved.y.abs() < VISIBLE_GAP * size;
                (moved.length() / size, moved.length(), "units")
            }
            Property::Scale => (distance, distance, "in scale"),
            Property::MorphWeight(_) => (distance, distance, "in a morph weight"),
            // Every change of visibility is a jump, so one at the loop's end is no worse.
            Property::Visibility => (0.0, distance, "in visibility"),
        };
        Self {
            node,
            share,
            amount,
            unit,
            is_along_ground,
        }
    }
}

/// A channel's first and last value, padded with zeros.
fn ends(channel: &Channel) -> (Vec4, Vec4) {
    let (width, per_key) = (
        channel.property.width(),
        channel.interpolation.values_per_key(),
    );
    let value = |key: usize| {
        let mut padded = [0.0; 4];
        padded[..width]
            .copy_from_slice(&channel.values[(key * per_key + per_key / 2) * width..][..width]);
        Vec4::from(padded)
    };
    (value(0), value(channel.times.len() - 1))
}
