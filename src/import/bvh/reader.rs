//! From the text to a model, in metres.

use encoding_rs::UTF_8;
use glam::Vec3;

use super::hierarchy::{Joint, read_joints};
use super::motion::{Motion, read_motion};
use super::up_axis::{self, UpAxis};
use super::words::Words;
use crate::anatomy::Humanoid;
use crate::asset::Asset;
use crate::clip::{Clip, Property, tidy_rate};
use crate::import::error::{ErrorKind, ImportError, Result};
use crate::import::format::Format;
use crate::import::limits::Limits;
use crate::import::problem::{Problems, WHOLE_FILE};
use crate::import::{Import, fault};
use crate::math::Transform;
use crate::model::Model;
use crate::skeleton::{Node, Skeleton};

/// In metres, from the hip to the ankle.
const USUAL_LEG: f32 = 0.85;
const PLAUSIBLE_LEGS: std::ops::Range<f32> = 0.6..1.1;
const UNITS: [(&str, f32); 4] = [
    ("metres", 1.0),
    ("centimetres", 0.01),
    ("millimetres", 0.001),
    ("inches", 0.0254),
];

/// What the file does not say. Whatever is not given is guessed.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::import) struct Settings {
    /// In metres for each of the file's units.
    pub scale: Option<f32>,
    pub up: Option<UpAxis>,
}

pub(in crate::import) fn read(
    bytes: &[u8],
    limits: &Limits,
    Settings { scale, up }: Settings,
) -> Result<Import> {
    if scale.is_some_and(|scale| !(scale > 0.0 && scale.is_finite())) {
        return Err(ImportError::new(
            ErrorKind::Invalid,
            "the scale must be above 0",
        ));
    }
    let mut problems = Problems::default();
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if is_malformed {
        problems.add(
            &fault::ENCODING,
            WHOLE_FILE,
            "the text is not UTF-8, so some letters in names are lost",
        );
    }
    let words = &mut Words::new(&text);
    let mut joints = read_joints(words, limits)?;
    let motion = read_motion(words, &joints, limits, &mut problems)?;
    take_offsets_from_keys(&mut joints, &motion);
    let (up, person) = if scale.is_some() && up == Some(UpAxis::Y) {
        (up_axis::Upright::AS_IT_IS, None)
    } else {
        up_axis::find(&model(&joints, &motion, 1.0)?, up, &mut problems)?
    };
    let scale = scale.unwrap_or_else(|| guess_scale(person.as_ref(), &mut problems));
    let model = up.apply(model(&joints, &motion, scale)?)?;
    Ok(Import::new(Format::Bvh, Asset::new(model), problems))
}

/// Some files leave every offset at zero, and give the bones' lengths in each frame.
fn take_offsets_from_keys(joints: &mut [Joint], motion: &Motion) {
    for channel in motion
        .channels
        .iter()
        .filter(|channel| channel.property == Property::Translation)
    {
        let joint = &mut joints[channel.node];
        if joint.parent.is_some() && joint.offset == Vec3::ZERO {
            joint.offset = Vec3::from_slice(&channel.values);
        }
    }
}

fn model(joints: &[Joint], motion: &Motion, scale: f32) -> Result<Model> {
    let node = |joint: &Joint| {
        Node::new(
            &joint.name,
            joint.parent,
            Transform::from_translation(joint.offset * scale),
        )
    };
    let skeleton = Skeleton::new(joints.iter().map(node))?;
    let model = Model::new(&skeleton, Vec::new(), Vec::new())?;
    if motion.channels.is_empty() {
        return Ok(model);
    }
    let mut channels = motion.channels.clone();
    let translations = channels
        .iter_mut()
        .filter(|channel| channel.property == Property::Translation);
    translations
        .flat_map(|channel| &mut channel.values)
        .for_each(|number| *number *= scale);
    let clip = Clip::new("", &skeleton, channels)?;
    let timed = clip
        .clone()
        .with_frame_rate(tidy_rate(motion.frame_time.recip()));
    Ok(model.with_clips([timed.unwrap_or(clip)])?)
}

/// A common unit if it gives a person's legs, and otherwise whatever does.
fn guess_scale(person: Option<&Humanoid>, problems: &mut Problems) -> f32 {
    let Some(leg) = person.map(Humanoid::leg_length) else {
        problems.add(
            &fault::ASSUMED_SCALE,
            WHOLE_FILE,
            "BVH has no unit, and this is no person to go by; it is read as metres",
        );
        return 1.0;
    };
    let unit = UNITS
        .into_iter()
        .find(|(_, scale)| PLAUSIBLE_LEGS.contains(&(leg * scale)));
    let scale = unit.map_or(USUAL_LEG / leg, |(_, scale)| scale);
    let reading = unit.map_or_else(
        || format!("one unit is taken as {scale:.4} m"),
        |(name, _)| format!("it is read as {name}"),
    );
    let message = format_args!(
        "BVH has no unit; {reading}, which gives a person's legs of {:.2} m",
        leg * scale
    );
    problems.add(&fault::ASSUMED_SCALE, WHOLE_FILE, message);
    scale
}
