//! A layer in a file.

use super::motion::read_motion;
use super::reading::{Reading, both};
use crate::animator::describe::layer::{Layer, MaskPart};
use crate::documents::{LayerEntry, Located, MaskPartEntry, NodeEntry, ShortOr};
use crate::error::{Error, Origin};

pub(super) fn read_layer<'a>(
    reading: &mut Reading<'a>,
    Located {
        entry,
        origin,
        scope,
    }: &Located<'a, LayerEntry>,
) -> Result<Layer, Error> {
    let motion = read_motion(reading, scope, &entry.motion, origin.key("motion"))?;
    let mut mask_parts = Vec::new();
    if let Some(mask) = &entry.mask {
        for (part, origin) in mask.located(origin.key("mask")) {
            mask_parts.push(read_mask_part(part, origin)?);
        }
        if mask_parts.is_empty() {
            return Err(origin
                .key("mask")
                .fault("it is empty, so the layer would move nothing"));
        }
    }
    Ok(Layer {
        mask_parts,
        weight: entry.weight.unwrap_or(1.0),
        weight_signal: entry.weight_from.clone(),
        additive: entry.additive,
        in_model_space: entry.in_model_space,
        keyed_only: entry.keyed_only,
        speed: entry.speed.unwrap_or(1.0),
        speed_parameter: entry.speed_from.clone(),
        origin: origin.clone(),
        ..Layer::new(&entry.name, motion)
    })
}

fn read_mask_part(
    entry: &ShortOr<NodeEntry, MaskPartEntry>,
    origin: Origin,
) -> Result<MaskPart, Error> {
    let (node, is_subtree, weight) = match entry {
        ShortOr::Short(top) => (top, true, None),
        ShortOr::Full(part) => match (&part.subtree, &part.node) {
            (Some(top), None) => (top, true, part.weight),
            (None, Some(node)) => (node, false, part.weight),
            (Some(_), Some(_)) => return Err(both("subtree", "node", &origin)),
            (None, None) => return Err(origin.fault(r#"it needs "subtree" or "node""#)),
        },
    };
    Ok(MaskPart {
        node: node.into(),
        weight: weight.unwrap_or(1.0),
        is_subtree,
        origin,
    })
}
