//! `VRMC_node_constraint`.

use glam::Vec3;
use serde_json::json;

use super::document::Document;
use crate::rigging::Constraints;
use crate::rigging::constraints::{AIM_AXES, ROLL_AXES, Rule};

const EXTENSION: &str = "VRMC_node_constraint";

pub(super) fn write(constraints: &Constraints, document: &mut Document) {
    let name = |axes: &[(&'static str, Vec3)], axis: Vec3| {
        axes.iter()
            .find(|(_, own)| own.abs_diff_eq(axis.normalize(), 1e-4))
            .map(|&(name, _)| name)
    };
    for bound in constraints.all() {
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
        document.extensions.insert(EXTENSION);
        document.item("nodes", bound.node)["extensions"][EXTENSION] =
            json!({"specVersion": "1.0", "constraint": {kind: rule}});
    }
}
