//! From the text to a model, in metres.

use encoding_rs::UTF_8;

use super::hierarchy::{Joint, read_joints};
use super::motion::read_channels;
use super::words::Words;
use crate::asset::Asset;
use crate::clip::{Channel, Clip, Property};
use crate::import::error::{ErrorKind, ImportError, Result};
use crate::import::format::Format;
use crate::import::limits::Limits;
use crate::import::problem::{Problems, WHOLE_FILE};
use crate::import::{Import, fault};
use crate::math::Transform;
use crate::model::Model;
use crate::retarget::Humanoid;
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

/// `scale` is in metres for each of the file's units.
pub(in crate::import) fn read(bytes: &[u8], limits: &Limits, scale: Option<f32>) -> Result<Import> {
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
    let joints = read_joints(words, limits)?;
    let channels = read_channels(words, &joints, limits, &mut problems)?;
    let scale = match scale {
        Some(scale) => scale,
        None => guess_scale(&model(&joints, channels.clone(), 1.0)?, &mut problems),
    };
    Ok(Import::new(
        Format::Bvh,
        Asset::new(model(&joints, channels, scale)?),
        problems,
    ))
}

fn model(joints: &[Joint], mut channels: Vec<Channel>, scale: f32) -> Result<Model> {
    let node = |joint: &Joint| {
        Node::new(
            &joint.name,
            joint.parent,
            Transform::from_translation(joint.offset * scale),
        )
    };
    let skeleton = Skeleton::new(joints.iter().map(node))?;
    let translations = channels
        .iter_mut()
        .filter(|channel| channel.property == Property::Translation);
    translations
        .flat_map(|channel| &mut channel.values)
        .for_each(|number| *number *= scale);
    let clip = (!channels.is_empty())
        .then(|| Clip::new("", &skeleton, channels))
        .transpose()?;
    Ok(Model::new(&skeleton, Vec::new(), Vec::new())?.with_clips(clip)?)
}

/// A common unit if it gives a person's legs, and otherwise whatever does.
fn guess_scale(model: &Model, problems: &mut Problems) -> f32 {
    let Ok(leg) = Humanoid::detect(model).map(|humanoid| humanoid.leg_length()) else {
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
