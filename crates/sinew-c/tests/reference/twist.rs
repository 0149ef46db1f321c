//! A model with all that is hard to skin: two sets of influences, each method, uneven and mirroring scales, morphs and a rigid part.

use std::sync::Arc;

use sinew::glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use sinew::mesh::{
    AlphaMode, Filter, Image, Influences, Material, MeshData, MorphDelta, MorphTarget,
    SkinningMethod, Texture, Wrap,
};
use sinew::{Mesh, Model, Node, Part, Skeleton, Skin, Transform, Transform2D};

use crate::Result;

const JOINTS: u32 = 9;
const VERTICES: u32 = 60;

pub fn model() -> Result<Model> {
    let joint = |index: u32| {
        let turn = Quat::from_axis_angle(vec3(0.2, 1.0, 0.1 * index as f32).normalize(), 0.6);
        let rest = Transform::new(Vec3::Y * 0.2, turn, vec3(1.1, 0.95, 1.0));
        Node::new(
            format!("joint {index}"),
            (index as usize).checked_sub(1),
            rest,
        )
    };
    let mut skin_node = Node::new("skin", None, Transform::IDENTITY);
    let mut prop_node = Node::new("prop", Some(3), Transform::from_scale(vec3(-1.0, 2.0, 0.5)));
    (skin_node.morph_weights, prop_node.morph_weights) = (vec![0.75], vec![-0.5]);
    let skeleton = Skeleton::new((0..JOINTS).map(joint).chain([skin_node, prop_node]))?;
    let offsets = (0..JOINTS).map(|index| {
        (
            index as usize,
            Affine3A::from_translation(Vec3::Y * -0.2 * index as f32),
        )
    });
    let (material, mut parts) = (Arc::new(material()?), Vec::new());
    for method in [
        SkinningMethod::Linear,
        SkinningMethod::DualQuaternion,
        SkinningMethod::MayaDualQuaternion,
    ] {
        let mut data = spiral(&material);
        // No vertex has the first joint, so a palette's places are not the skin's.
        data.influences = [1, 5]
            .map(|first| {
                (0..VERTICES)
                    .map(|vertex| influences(first, vertex))
                    .collect()
            })
            .into();
        data.skinning = method;
        parts.push(Part::skinned(JOINTS as usize, Mesh::new(data)?, 0));
    }
    parts.push(Part::rigid(
        JOINTS as usize + 1,
        Mesh::new(spiral(&material))?,
    ));
    Ok(Model::new(
        &skeleton,
        vec![Skin::new(&skeleton, offsets)?],
        parts,
    )?)
}

fn influences(first: u32, vertex: u32) -> Influences {
    let joints = [0, 1, 2, 3].map(|offset| first + offset);
    Influences {
        joints,
        weights: joints.map(|joint| ((joint * 7 + vertex * 3) % 11) as f32),
    }
}

fn spiral(material: &Arc<Material>) -> MeshData {
    let around = |vertex: u32| Vec3::X.rotate_y(vertex as f32);
    let positions =
        (0..VERTICES).map(|vertex| around(vertex) * 0.2 + Vec3::Y * 0.03 * vertex as f32);
    let mut data = MeshData::new(positions.collect(), Vec::new());
    data.normals = (0..VERTICES).map(around).collect();
    data.tangents = (0..VERTICES)
        .map(|vertex| around(vertex).cross(Vec3::Y).extend(-1.0))
        .collect();
    data.uvs[1] = (0..VERTICES)
        .map(|vertex| Vec2::new(vertex as f32, 0.5))
        .collect();
    let delta = |vertex: u32| {
        let mut delta = MorphDelta::new(vertex, around(vertex) * 0.1);
        (delta.normal, delta.tangent) = (Vec3::Y * 0.3, Vec3::Y * 0.2);
        delta
    };
    data.morph_targets = vec![MorphTarget::new(
        "swell",
        (0..VERTICES).step_by(2).map(delta),
    )];
    data.material = material.clone();
    data
}

fn material() -> Result<Material> {
    let mut texture = Texture::new(Arc::new(Image::new([2, 1], vec![1, 2, 3, 4, 5, 6, 7, 8])?));
    let mut material = Material::default();
    material.emissive_texture = Some(texture.clone());
    (texture.uv_set, texture.wrap) = (1, [Wrap::Mirror, Wrap::Clamp]);
    (texture.mag_filter, texture.mipmap_filter) = (Filter::Nearest, None);
    texture.transform = Transform2D::from_array([2.0, 0.0, 0.0, 3.0, 0.25, 0.5]);
    material.name = "str\0ipes".to_owned();
    (
        material.base_color_texture,
        material.alpha_mode,
        material.roughness,
    ) = (Some(texture), AlphaMode::Mask(0.25), 0.375);
    Ok(material)
}
