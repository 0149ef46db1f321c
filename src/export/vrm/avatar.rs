//! `VRMC_vrm`.

use serde_json::{Value, json};

use super::meta::meta_json;
use crate::avatar::description::{LookAt, Override, PRESETS, Vrm};
use crate::export::document::{Document, push};
use crate::export::meshes::Holders;
use crate::mesh::Material;
use crate::mesh::binds::{ColorSlot, Goal};
use crate::model::Distinct;
use crate::skeleton::Skeleton;

pub(in crate::export) fn avatar_json(
    vrm: &Vrm,
    skeleton: &Skeleton,
    materials: &Distinct<'_, Material>,
    holders: &Holders,
    document: &mut Document,
) -> Value {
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
        for bind in &rules.morphs {
            for node in holders.get(&bind.node).into_iter().flatten() {
                push(
                    &mut expression["morphTargetBinds"],
                    json!({"node": node, "index": bind.index, "weight": bind.weight}),
                );
            }
        }
    }
    for (index, material) in materials.items.iter().enumerate() {
        for bind in &material.binds {
            let name = &*bind.expression;
            let Some(expression) = json
                .get_mut("expressions")
                .and_then(|all| all.get_mut(kind(name))?.get_mut(name))
            else {
                continue;
            };
            match bind.goal {
                Goal::Color(slot, color) => push(
                    &mut expression["materialColorBinds"],
                    json!({"material": index, "type": ColorSlot::NAMES[slot as usize], "targetValue": color.to_array()}),
                ),
                Goal::Mapping { scale, offset } => push(
                    &mut expression["textureTransformBinds"],
                    json!({"material": index, "scale": scale.to_array(), "offset": offset.to_array()}),
                ),
            }
        }
    }
    json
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
