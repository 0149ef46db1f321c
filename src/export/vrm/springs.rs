//! `VRMC_springBone`.

use std::collections::HashMap;

use glam::Vec3;
use serde_json::{Value, json};

use crate::export::document::Output;
use crate::export::nodes::Tree;
use crate::export::paths::{push, remove_within};
use crate::rigging::springs::{CheckedChain, Shape};
use crate::rigging::{SpringOptions, Springs};
use crate::skeleton::Skeleton;

/// Of the ball that stands in for a plane, for readers without extended colliders.
const FLAT_RADIUS: f32 = 1000.0;

const EXTENSION: &str = "VRMC_springBone";

/// `old` are the chains that the document has. If they are all still there, their JSON stays.
pub(super) fn write_springs(
    chains: &[CheckedChain],
    old: &[CheckedChain],
    skeleton: &Skeleton,
    tree: &mut Tree,
    document: &mut Output,
) {
    let by_joint: HashMap<_, _> = old.iter().map(|own| (own.joints.first(), own)).collect();
    let is_old = |chain: &&CheckedChain| by_joint.get(&chain.joints.first()) == Some(chain);
    let keeps_old = chains.iter().filter(is_old).count() == old.len();
    let mut json = remove_within(&mut document.root, "extensions", EXTENSION)
        .filter(|json| keeps_old && json.is_object())
        .unwrap_or(json!({"specVersion": "1.0"}));
    if chains.is_empty() {
        return document.retire(EXTENSION);
    }
    let mut uses: HashMap<usize, usize> = HashMap::new();
    for &joint in chains.iter().flat_map(|chain| &chain.joints) {
        *uses.entry(joint).or_default() += 1;
    }
    let mut colliders = HashMap::new();
    let mut groups = HashMap::new();
    for chain in chains.iter().filter(|chain| !(keeps_old && is_old(chain))) {
        if chain.plane.is_some() {
            document.warn("a spring chain's plane is left out");
        }
        let mut spring = json!({});
        for (&node, options) in chain.joints.iter().zip(&chain.options) {
            push(&mut spring["joints"], joint_json(node, options));
        }
        let last = chain.joints[chain.joints.len() - 1];
        let mut helper = |parent: usize, place: Vec3| {
            let node = tree.add_helper(parent, document);
            document.node(node)["translation"] = json!(place.to_array());
            json!({"node": node})
        };
        if let Some(tip) = chain.tip {
            push(&mut spring["joints"], helper(last, tip));
        } else if let Some(parent) = skeleton.parent(last).filter(|_| uses[&last] > 1) {
            // No joint may be in two springs, so this one ends in a helper at that joint's place.
            spring["joints"][chain.joints.len() - 1] =
                helper(parent, skeleton.rest(last).translation);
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
    *document.root_extension(EXTENSION) = json;
}

/// Gives the item's index. `known` has those that were added so far.
fn add_once(list: &mut Value, known: &mut HashMap<String, usize>, item: Value) -> usize {
    *known
        .entry(item.to_string())
        .or_insert_with(|| push(list, item))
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

fn collider_json(shape: Shape, document: &mut Output) -> Value {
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
