//! `VRMC_vrm`.

use serde_json::{Value, json};

use super::meta::meta_json;
use crate::avatar::description::{LookAt, Override, PRESETS, Vrm};
use crate::export::document::Output;
use crate::export::materials::Materials;
use crate::export::meshes::Holders;
use crate::export::paths::{member, push};
use crate::mesh::binds::{ColorSlot, Goal};
use crate::skeleton::Skeleton;

/// All but what its expressions bind.
pub(super) fn avatar_json(vrm: &Vrm, skeleton: &Skeleton, document: &mut Output) -> Value {
    let bones = vrm
        .bones
        .iter()
        .map(|(bone, node)| (bone.as_str(), json!({"node": node})));
    let mut json = json!({"specVersion": "1.0", "meta": meta_json(vrm, document), "humanoid": {"humanBones": Value::from_iter(bones)}});
    for (node, view) in &vrm.first_person {
        push(
            &mut json["firstPerson"]["meshAnnotations"],
            json!({"node": node, "type": view}),
        );
    }
    if let Some(look_at) = &vrm.look_at {
        json["lookAt"] = look_at_json(look_at);
    }
    let kind = |name: &str| {
        if PRESETS.contains(&name) {
            "preset"
        } else {
            "custom"
        }
    };
    for (rules, name) in vrm.expressions.iter().zip(skeleton.expression_names()) {
        let expression = &mut json["expressions"][kind(name)][name];
        expression["isBinary"] = json!(rules.is_binary);
        for (key, effect) in Override::KEYS.into_iter().zip(rules.overrides) {
            expression[key] = json!(Override::NAMES[effect as usize]);
        }
    }
    json
}

/// Adds what the expressions bind, beyond what they did in the original file, as which they were `read`.
pub(super) fn add_binds(
    json: &mut Value,
    vrm: &Vrm,
    read: Option<&Vrm>,
    skeleton: &Skeleton,
    materials: &Materials<'_>,
    holders: &Holders,
) {
    let mut add = |name: &str, list: &str, bind: Value| {
        let kinds = json.get_mut("expressions").and_then(Value::as_object_mut);
        let mut kinds = kinds.into_iter().flat_map(|kinds| kinds.values_mut());
        if let Some(expression) = kinds.find_map(|kind| kind.get_mut(name)) {
            push(member(expression, list), bind);
        }
    };
    let expressions = vrm.expressions.iter().zip(skeleton.expression_names());
    for (index, (rules, name)) in expressions.enumerate() {
        let old = read.map_or(0, |read| read.expressions[index].morphs.len());
        for bind in &rules.morphs[old..] {
            for node in holders.get(&bind.node).into_iter().flatten() {
                let bind = json!({"node": node, "index": bind.index, "weight": bind.weight});
                add(name, "morphTargetBinds", bind);
            }
        }
    }
    let old = read.map_or(0, |_| materials.old_count);
    for material in &materials.all[old..] {
        let index = materials.index(material);
        for bind in &material.binds {
            match bind.goal {
                Goal::Color(slot, color) => add(
                    &bind.expression,
                    "materialColorBinds",
                    json!({"material": index, "type": ColorSlot::NAMES[slot as usize], "targetValue": color.to_array()}),
                ),
                Goal::Mapping { scale, offset } => add(
                    &bind.expression,
                    "textureTransformBinds",
                    json!({"material": index, "scale": scale.to_array(), "offset": offset.to_array()}),
                ),
            }
        }
    }
}

fn look_at_json(look_at: &LookAt) -> Value {
    let kind = if look_at.by_expression {
        "expression"
    } else {
        "bone"
    };
    let mut json = json!({"type": kind, "offsetFromHeadBone": look_at.origin.to_array()});
    for (key, range) in LookAt::RANGE_KEYS.into_iter().zip(look_at.ranges) {
        json[key] = json!({"inputMaxValue": range.input, "outputScale": range.output});
    }
    json
}
