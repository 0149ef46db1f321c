//! Reads `VRMC_node_constraint`.

use glam::Vec3;

use super::values::{keyword, number};
use crate::import::error::{ImportError, Result};
use crate::import::gltf::document::Document;
use crate::import::gltf::extensions::NODE_CONSTRAINT;
use crate::import::gltf::json::Json;
use crate::rigging::constraints::{AIM_AXES, ROLL_AXES};
use crate::rigging::{Constraint, Constraints};
use crate::skeleton::Skeleton;

pub(in crate::import) fn read_constraints(
    document: &Document,
    skeleton: &Skeleton,
) -> Result<Constraints> {
    let json = |node: usize| document.nodes.at(node).extension(NODE_CONSTRAINT);
    let given = (0..document.nodes.len()).filter(|&node| json(node).exists());
    let all = given
        .filter_map(|node| document.tolerate(read(document, node, json(node).get("constraint"))));
    let ordered = Constraints::without_circles(skeleton, all);
    let Some((constraints, circular)) =
        document.tolerate(ordered.map_err(|error| ImportError::from(error).at("nodes")))
    else {
        return Ok(Constraints::new(skeleton, [])?);
    };
    for node in circular {
        document.tolerate::<()>(Err(
            json(node).invalid("the constraint depends on a circle of constraints")
        ));
    }
    Ok(constraints)
}

fn read(document: &Document, node: usize, kinds: Json) -> Result<Constraint> {
    let [roll, aim, rotation] = ["roll", "aim", "rotation"].map(|key| kinds.get(key).present());
    let json = roll
        .or(aim)
        .or(rotation)
        .ok_or_else(|| kinds.expected("a roll, an aim or a rotation"))?;
    let source = document.nodes.index(json.get("source"))?;
    let constraint = if roll.is_some() {
        Constraint::roll(node, source, axis(json.get("rollAxis"), ROLL_AXES)?)
    } else if aim.is_some() {
        Constraint::aim(node, source, axis(json.get("aimAxis"), AIM_AXES)?)
    } else {
        Constraint::rotation(node, source)
    };
    Ok(constraint.with_weight(number(json.get("weight"), 1.0)?))
}

fn axis<const N: usize>(json: Json, axes: [(&str, Vec3); N]) -> Result<Vec3> {
    let given = json.present().ok_or_else(|| json.expected("an axis"))?;
    Ok(axes[keyword(given, &axes.map(|(name, _)| name))?].1)
}
