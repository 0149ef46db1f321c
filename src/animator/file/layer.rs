//! A layer in a file.

use super::keys;
use super::motion::read_motion;
use super::reading::Reading;
use crate::animator::describe::Layer;
use crate::error::Error;
use crate::json::{Json, Value};
use crate::pose::Mask;
use crate::skeleton::Skeleton;

pub(super) fn read_layer(reading: &mut Reading<'_>, value: &Value<'_>) -> Result<Layer, Error> {
    let object = value.object(keys::LAYER)?;
    let name = object.required("name")?.name()?;
    let mut layer = Layer::new(name, read_motion(reading, &object.required("motion")?)?);
    layer.origin = value.origin.clone();
    if let Some(mask) = object.optional("mask", |mask| read_mask(mask, reading.model.skeleton()))? {
        layer = layer.masked(mask);
    }
    if let Some(weight) = object.optional("weight", Value::number)? {
        layer = layer.weight(weight);
    }
    if let Some(speed) = object.optional("speed", Value::number)? {
        layer = layer.speed(speed);
    }
    if let Some(parameter) = object.optional("speed_from", Value::name)? {
        layer = layer.speed_from(parameter);
    }
    if object.or_default("additive", Value::flag)? {
        layer = layer.additive();
    }
    if object.or_default("in_model_space", Value::flag)? {
        layer = layer.in_model_space();
    }
    if object.or_default("keyed_only", Value::flag)? {
        layer = layer.keyed_only();
    }
    Ok(layer)
}

/// Each part overwrites those before it.
fn read_mask(value: &Value<'_>, skeleton: &Skeleton) -> Result<Mask, Error> {
    let mut mask = Mask::none(skeleton);
    let parts = value.one_or_more()?;
    if parts.is_empty() {
        return Err(value.fault("it is empty, so the layer would move nothing"));
    }
    for part in parts {
        if !matches!(part.json, Json::Object(_)) {
            mask = mask.with_subtree(skeleton.node_of(&part)?, 1.0)?;
            continue;
        }
        let object = part.object(keys::MASK_PART)?;
        let weight = object.optional("weight", Value::number)?.unwrap_or(1.0);
        if !(0.0..=1.0).contains(&weight) {
            return Err(part.fault("its weight is not between 0 and 1"));
        }
        match object.at_most_one_of(&["subtree", "node"])? {
            Some(("subtree", top)) => mask = mask.with_subtree(skeleton.node_of(&top)?, weight)?,
            Some((_, node)) => mask.set_weight(skeleton.node_of(&node)?, weight),
            None => return Err(part.fault(r#"it needs "subtree" or "node""#)),
        }
    }
    Ok(mask)
}
