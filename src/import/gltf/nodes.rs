//! Builds the skeleton: the file's nodes under their own indices, then any helpers.

use std::collections::HashMap;
use std::ops::Range;

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::accessor::Type;

use super::accessor::Accessor;
use super::document::Document;
use super::extensions::{INSTANCING, VISIBILITY};
use super::json::Json;
use super::scene::Scene;
use super::survey::Survey;
use crate::import::error::Result;
use crate::import::fault;
use crate::import::problem::Subject;
use crate::import::repair::shear::{self, shear_of};
use crate::import::vrm::controls::Declared;
use crate::math::Transform;
use crate::skeleton::{Node, Skeleton};

/// Less shear than this is an exporter's rounding.
const LEAST_SHEAR: f32 = 5e-5;
/// How far a quaternion's length may be from 1 without a warning; 8-bit keys stay within it.
pub(super) const ROTATION_SLACK: f32 = 0.01;

pub(super) struct Nodes {
    pub skeleton: Skeleton,
    /// For each node of the scene with GPU instances, the helper children that carry them.
    pub instances: HashMap<usize, Range<usize>>,
}

/// The attributes of a node's GPU instances. The extension does not define them for a skin.
pub(super) fn instancing(node: Json) -> Option<Json> {
    let attributes = node.extension(INSTANCING).get("attributes");
    let applies = node.get("mesh").exists() && !node.get("skin").exists();
    (applies && attributes.members().next().is_some()).then_some(attributes)
}

impl Nodes {
    pub fn read(
        document: &Document,
        scene: &Scene,
        survey: &Survey,
        face: &Declared,
    ) -> Result<Self> {
        let mut nodes = Vec::with_capacity(document.nodes.len());
        let mut helpers = Vec::new();
        for (index, json) in document.nodes.iter().enumerate() {
            let mut node = Node::new(json.name(), scene.parents[index], Transform::IDENTITY);
            let (above, rest) = read_transform(document, index, survey.animated[index])?;
            node.rest = rest;
            if let Some(above) = above {
                helpers.push(Node::new("", node.parent, above));
                node.parent = Some(document.nodes.len() + helpers.len() - 1);
            }
            node.morph_weights = read_weights(document, index, survey.morph_counts[index])?;
            let visible = json.extension(VISIBILITY).get("visible").flag_or(true);
            node.hidden = document.tolerate(visible) == Some(false);
            nodes.push(node);
        }
        nodes.append(&mut helpers);
        let mut instances = HashMap::new();
        for &node in &scene.nodes {
            if let Some(attributes) = instancing(document.nodes.at(node)) {
                let start = nodes.len();
                for rest in read_instances(document, attributes)? {
                    let mut instance = Node::new("", Some(node), rest);
                    instance.morph_weights = nodes[node].morph_weights.clone();
                    nodes.push(instance);
                }
                instances.insert(node, start..nodes.len());
            }
        }
        face.add_nodes(document, &mut nodes);
        let skeleton = Skeleton::new(nodes)?;
        face.name_weights(&skeleton);
        Ok(Self {
            skeleton,
            instances,
        })
    }
}

/// The transform of a helper parent, if the node needs one, and the node's own.
fn read_transform(
    document: &Document,
    node: usize,
    animated: bool,
) -> Result<(Option<Transform>, Transform)> {
    let json = document.nodes.at(node);
    let warn = |fault, place, message: &str| {
        document.warn_about(Subject::Node(node), 1, fault, place, message);
    };
    let rotation = json.get("rotation");
    let parts = Transform::new(
        json.get("translation").floats_or([0.0; 3])?.into(),
        Quat::from_array(rotation.floats_or([0.0, 0.0, 0.0, 1.0])?),
        json.get("scale").floats_or([1.0; 3])?.into(),
    );
    if (parts.rotation.length() - 1.0).abs() > ROTATION_SLACK {
        let message = "the rotation is not of unit length; it is normalised";
        warn(&fault::ROTATION_LENGTH, rotation, message);
    }
    let Some(place) = json.get("matrix").present() else {
        return Ok((None, parts));
    };
    let affine = Affine3A::from_mat4(Mat4::from_cols_array(&place.floats()?));
    if animated || parts != Transform::IDENTITY {
        let message =
            "a node with a matrix is animated, or also has a translation, rotation or scale";
        warn(&fault::MATRIX_CONFLICT, place, message);
    }
    if affine == Affine3A::IDENTITY {
        return Ok((None, parts));
    }
    if shear_of(affine.matrix3) < LEAST_SHEAR {
        return Ok((None, Transform::from_affine(affine)));
    }
    if animated {
        let message = "the matrix has shear, which is dropped because keys replace its parts";
        warn(&fault::SHEARED_MATRIX, place, message);
        return Ok((None, Transform::from_affine(affine)));
    }
    let message = "the matrix has shear; a helper parent keeps it exact";
    warn(&fault::SHEARED_MATRIX, place, message);
    let (above, own) = shear::split(affine);
    Ok((Some(above), own))
}

/// The node's own morph weights, else its mesh's, else zeros.
fn read_weights(document: &Document, node: usize, count: usize) -> Result<Vec<f32>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    let json = document.nodes.at(node);
    let mesh = document.meshes.follow(json.get("mesh"))?;
    let given = json.get("weights").present().unwrap_or(mesh.get("weights"));
    let weights = given.items()?.take(count + 1).map(Json::float);
    let mut weights = weights.collect::<Result<Vec<f32>>>()?;
    if given.exists() && weights.len() != count {
        let message = format_args!("the weights do not match the mesh's {count} morph targets");
        document.warn_about(Subject::Node(node), 1, &fault::MORPH_COUNT, given, message);
    }
    weights.resize(count, 0.0);
    Ok(weights)
}

fn read_instances(document: &Document, attributes: Json) -> Result<Vec<Transform>> {
    let any = attributes.members().next().unwrap_or(attributes);
    let count = document.accessors.follow(any)?.get("count").integer()?;
    let mut instances = vec![Transform::IDENTITY; count];
    type Setter = fn(&mut Transform, &[f32]);
    let parts: [(_, _, Setter); 3] = [
        ("TRANSLATION", Type::Vec3, |t, v| {
            t.translation = Vec3::from_slice(v)
        }),
        ("ROTATION", Type::Vec4, |t, v| {
            t.rotation = Quat::from_slice(v)
        }),
        ("SCALE", Type::Vec3, |t, v| t.scale = Vec3::from_slice(v)),
    ];
    for (key, shape, set) in parts {
        let Some(reference) = attributes.get(key).present() else {
            continue;
        };
        let accessor = Accessor::follow(document, reference, &[shape])?;
        if accessor.count != count {
            return Err(accessor.wrong_count(reference, count, "instances"));
        }
        let numbers = accessor.floats()?;
        for (instance, value) in instances.iter_mut().zip(numbers.chunks(accessor.width)) {
            set(instance, value);
        }
    }
    Ok(instances)
}
