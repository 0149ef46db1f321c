//! From the bytes to a model.

use std::collections::HashSet;

use super::context::{Context, node_index, place, rotation, vector};
use super::materials::Materials;
use super::parse::parse;
use super::{meshes, morphs, takes};
use crate::asset::Asset;
use crate::import::error::Result;
use crate::import::fetch::Fetcher;
use crate::import::format::Format;
use crate::import::limits::{Limits, allowance};
use crate::import::{Import, fault};
use crate::math::Transform;
use crate::model::Model;
use crate::skeleton::{Node, Skeleton};

/// Without a fetcher, no texture is read.
pub(in crate::import) fn read(
    bytes: &[u8],
    limits: &Limits,
    fetcher: Option<&mut Fetcher<'_>>,
) -> Result<Import> {
    let scene = parse(bytes, limits, fetcher.is_some())?;
    let mut context = Context::new(&scene, limits);
    meshes::weigh(&context)?;
    let skeleton = read_skeleton(&mut context)?;
    let mut materials = Materials::new(limits, fetcher);
    let (skins, parts) = meshes::read_parts(&mut context, &skeleton, &mut materials)?;
    let clips = takes::read_clips(&mut context, &skeleton)?;
    let model = Model::new(&skeleton, skins, parts)?.with_clips(clips)?;
    let mut import = Import::new(Format::Fbx, Asset::new(model), context.problems);
    let application = &scene.metadata.original_application;
    let maker = if application.name.is_empty() {
        scene.metadata.creator.to_string()
    } else {
        format!("{} {}", application.name, application.version)
    };
    import.generator = Some(maker).filter(|maker| !maker.is_empty());
    let others = [
        ("cameras", scene.cameras.len()),
        ("lights", scene.lights.len()),
        ("constraints", scene.constraints.len()),
        ("NURBS surfaces", scene.nurbs_surfaces.len()),
        ("geometry caches", scene.cache_deformers.len()),
    ];
    import.asset.unread.extend(
        others
            .into_iter()
            .filter(|&(_, count)| count > 0)
            .map(|(what, _)| what.to_owned()),
    );
    Ok(import)
}

fn read_skeleton(context: &mut Context<'_>) -> Result<Skeleton> {
    let scene = context.scene;
    allowance!(context.limits, nodes).spend(scene.nodes.len().saturating_sub(1) as u64)?;
    let bones: HashSet<&str> = scene
        .nodes
        .iter()
        .filter(|own| own.mesh.is_none())
        .map(|own| &*own.element.name)
        .collect();
    let mut nodes = Vec::new();
    for own in scene.nodes.iter().skip(1) {
        let local = own.local_transform;
        let mut rest = Transform::new(
            vector(local.translation),
            rotation(local.rotation),
            vector(local.scale),
        );
        if !rest.is_finite() {
            context.problems.add(
                &fault::BAD_VALUE,
                place("node", &own.element),
                "its transform is not finite; it is ignored",
            );
            rest = Transform::IDENTITY;
        }
        let mut node = Node::new(
            &*own.element.name,
            own.parent.as_deref().and_then(node_index),
            rest,
        );
        // Blender lets a mesh have its bone's name, which would leave the name ambiguous.
        if own.mesh.is_some() && !node.name.is_empty() && bones.contains(node.name.as_str()) {
            node.name += "_mesh";
        }
        node.morph_weights = own
            .mesh
            .iter()
            .flat_map(|mesh| morphs::rest_weights(mesh))
            .collect();
        node.hidden = takes::can_hide(own) && !own.visible;
        nodes.push(node);
    }
    Ok(Skeleton::new(nodes)?)
}
