//! User properties.

use std::collections::BTreeMap;

use ufbx::{PropFlags, PropType};

use super::context::node_index;
use crate::asset::{UserProperty, UserValue};

/// Exporters' own notes, which no artist made.
const BOOKKEEPING: [&str; 6] = [
    "currentUVSet",
    "filmboxTypeID",
    "liw",
    "lockInfluenceWeights",
    "MaxHandle",
    "mr displacement",
];

fn is_the_artists(property: &ufbx::Prop) -> bool {
    let is_bookkeeping = |name: &&str| {
        property
            .name
            .strip_prefix(name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    property.flags.has_any(PropFlags::USER_DEFINED) && !BOOKKEEPING.iter().any(is_bookkeeping)
}

pub(super) fn read(scene: &ufbx::Scene) -> Vec<UserProperty> {
    let mut all = Vec::new();
    for (node, own) in scene
        .nodes
        .iter()
        .filter_map(|own| Some((node_index(own)?, own)))
    {
        let properties = own
            .element
            .props
            .props
            .iter()
            .filter(|own| is_the_artists(own));
        all.extend(properties.filter_map(|property| {
            Some(UserProperty {
                node,
                name: property.name.to_string(),
                value: value(property)?,
            })
        }));
    }
    all
}

/// Whether a material, a mesh's data or a take has any. Those are not read. A name with a bar is of a program's shader.
pub(super) fn are_elsewhere(scene: &ufbx::Scene) -> bool {
    use ufbx::ElementType::{AnimStack, Material, Mesh};
    let mut others = scene
        .elements
        .iter()
        .filter(|own| matches!(own.type_, AnimStack | Material | Mesh));
    others.any(|own| {
        own.props
            .props
            .iter()
            .any(|own| is_the_artists(own) && !own.name.contains('|'))
    })
}

fn value(property: &ufbx::Prop) -> Option<UserValue> {
    let ufbx::Vec4 { x, y, z, w } = property.value_vec4;
    let numbers = |count: usize| Some(UserValue::Numbers([x, y, z, w][..count].to_vec()));
    match property.type_ {
        PropType::Boolean => Some(UserValue::Flag(property.value_int != 0)),
        PropType::Integer | PropType::Number | PropType::Distance => numbers(1),
        PropType::Vector
        | PropType::Color
        | PropType::Translation
        | PropType::Rotation
        | PropType::Scaling => numbers(3),
        PropType::ColorWithAlpha => numbers(4),
        PropType::Compound | PropType::Blob | PropType::Reference => None,
        PropType::Unknown if property.flags.has_any(PropFlags::VALUE_REAL) => numbers(1),
        _ => Some(UserValue::Text(property.value_str.to_string())),
    }
}

/// A user property's value, if it is one finite number.
pub(super) fn number(element: &ufbx::Element, name: &str) -> Option<f32> {
    match value(ufbx::find_prop(&element.props, name).filter(|own| is_the_artists(own))?)? {
        UserValue::Numbers(numbers) if numbers.len() == 1 => {
            Some(numbers[0] as f32).filter(|number| number.is_finite())
        }
        _ => None,
    }
}

/// Each node without a mesh that has numbers which a take animates, with their names. Unreal writes a face's curves so.
pub(super) fn animated(scene: &ufbx::Scene) -> Vec<(&ufbx::Node, Vec<&str>)> {
    let mut names: BTreeMap<u32, Vec<&str>> = BTreeMap::new();
    for property in scene
        .anim_layers
        .iter()
        .flat_map(|layer| layer.anim_props.iter())
    {
        let element = &*property.element;
        let is_keyed = property.anim_value.curves[0].is_some();
        if element.type_ == ufbx::ElementType::Node
            && is_keyed
            && number(element, &property.prop_name).is_some()
        {
            names
                .entry(element.typed_id)
                .or_default()
                .push(&property.prop_name);
        }
    }
    let nodes = names.into_iter().map(|(id, mut names)| {
        names.sort_unstable();
        names.dedup();
        (&scene.nodes[id as usize], names)
    });
    nodes
        .filter(|(own, _)| own.mesh.is_none() && !own.is_root)
        .collect()
}
