//! `VRMC_springBone`.

use std::collections::HashMap;

use glam::Vec3;
use serde_json::{Value, json};

use crate::export::document::{Document, push};
use crate::export::nodes::Tree;
use crate::rigging::springs::Shape;
use crate::rigging::{SpringOptions, Springs};

/// Of the ball that stands in for a plane, for readers without extended colliders.
const FLAT_RADIUS: f32 = 1000.0;

pub(in crate::export) fn springs_json(
    springs: &Springs,
    tree: &mut Tree,
    document: &mut Document,
) -> Value {
    let mut json = json!({"specVersion": "1.0"});
    let mut colliders = HashMap::new();
    let mut groups = HashMap::new();
    for chain in springs.chains() {
        if chain.plane.is_some() {
            document.warn("a spring chain's plane is left out");
        }
        let mut spring = json!({});
        for (&node, options) in chain.joints.iter().zip(&chain.options) {
            push(&mut spring["joints"], joint_json(node, options));
        }
        if let Some((tip, &last)) = chain.tip.zip(chain.joints.last()) {
            let node = tree.add_helper(last, document);
            document.item("nodes", node)["translation"] = json!(tip.to_array());
            push(&mut spring["joints"], json!({"node": node}));
        }
        if let Some(center) = chain.center {
            spring["center"] = json!(center);
        }
        let members = chain.colliders.iter().map(|collider| {
            let mut own = collider_json(collider.shape, document);
            own["node"] = json!(collider.node);
            add_once(&mut json["colliders"], &mut colliders, own)
        });
        let group = json!({"colliders": Value::from_iter(members)});
        if !chain.colliders.is_empty() {
            spring["colliderGroups"] =
                json!([add_once(&mut json["colliderGroups"], &mut groups, group)]);
        }
        push(&mut json["springs"], spring);
    }
    json
}

/// Gives the item's index. `known` has those of the list so far.
fn add_once(list: &mut Value, known: &mut HashMap<String, usize>, item: Value) -> usize {
    let next = known.len();
    *known.entry(item.to_string()).or_insert_with(|| {
        push(list, item);
        next
    })
}

/// VRM gives forces as the speed gained in a frame, and drag as the share of it lost.
fn joint_json(node: usize, options: &SpringOptions) -> Value {
    let rate = Springs::STEPS_PER_SECOND;
    json!({
        "node": node,
        "hitRadius": options.radius,
        "stiffness": options.stiffness / rate,
        "dragForce": 1.0 - libm::expf(-options.damping / rate),
        "gravityPower": options.gravity.length() / rate,
        "gravityDir": options.gravity.normalize_or(Vec3::NEG_Y).to_array(),
    })
}

fn collider_json(shape: Shape, document: &mut Document) -> Value {
    let sphere = |center: Vec3, radius: f32| json!({"sphere": {"offset": center.to_array(), "radius": radius}});
    let (extended, stand_in) = match shape {
        Shape::Capsule {
            ends: [start, end],
            radius,
            keeps_in,
        } => {
            let (kind, mut own) = if start == end {
                ("sphere", sphere(start, radius))
            } else {
                (
                    "capsule",
                    json!({"capsule": {"offset": start.to_array(), "tail": end.to_array(), "radius": radius}}),
                )
            };
            if !keeps_in {
                return json!({"shape": own});
            }
            own[kind]["inside"] = json!(true);
            (own, sphere(Vec3::NEG_Y * FLAT_RADIUS, 0.0))
        }
        Shape::Plane { point, normal } => {
            let normal = normal.normalize();
            (
                json!({"plane": {"offset": point.to_array(), "normal": normal.to_array()}}),
                sphere(point - normal * FLAT_RADIUS, FLAT_RADIUS),
            )
        }
    };
    let mut json = json!({"shape": stand_in});
    document.extend(
        &mut json,
        "VRMC_springBone_extended_collider",
        json!({"specVersion": "1.0", "shape": extended}),
    );
    json
}
