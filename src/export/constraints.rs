//! `VRMC_node_constraint`.

use std::collections::HashMap;

use glam::Vec3;
use serde_json::json;

use super::document::Output;
use super::paths::remove_within;
use crate::asset::original::Original;
use crate::rigging::Constraints;
use crate::rigging::constraints::{AIM_AXES, ROLL_AXES, Rule};

const EXTENSION: &str = "VRMC_node_constraint";

/// Those that the document has already stay as they are.
pub(super) fn write(constraints: &Constraints, carried: Option<&Original>, document: &mut Output) {
    let old = carried
        .iter()
        .flat_map(|original| original.constraints.all());
    let mut stale: HashMap<_, _> = old.map(|bound| (bound.node, bound.constraint())).collect();
    let name = |axes: &[(&'static str, Vec3)], axis: Vec3| {
        axes.iter()
            .find(|(_, own)| own.abs_diff_eq(axis.normalize(), 1e-4))
            .map(|&(name, _)| name)
    };
    for bound in constraints.all() {
        if stale.get(&bound.node) == Some(&bound.constraint()) {
            stale.remove(&bound.node);
            continue;
        }
        let given = match bound.rule {
            Rule::Roll(axis) => {
                name(&ROLL_AXES, axis.abs()).map(|axis| ("roll", json!({"rollAxis": axis})))
            }
            Rule::Aim(axis) => name(&AIM_AXES, axis).map(|axis| ("aim", json!({"aimAxis": axis}))),
            Rule::Rotation => Some(("rotation", json!({}))),
        };
        let Some((kind, mut rule)) = given else {
            let node = constraints.skeleton().name(bound.node);
            document.warn(format_args!("the constraint on {node:?} is only keyed in the clips, since its axis is not x, y or z"));
            continue;
        };
        rule["source"] = json!(bound.source);
        rule["weight"] = json!(bound.weight);
        *document.node_extension(bound.node, EXTENSION) =
            json!({"specVersion": "1.0", "constraint": {kind: rule}});
        stale.remove(&bound.node);
    }
    for node in stale.into_keys() {
        remove_within(document.node(node), "extensions", EXTENSION);
    }
}
