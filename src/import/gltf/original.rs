//! What must be kept of a file to write it again, and what a file that is rebuilt goes without.

use std::sync::Arc;

use gltf::json::accessor::{ComponentType, Type};

use super::accessor::Accessor;
use super::animation::{ChannelTarget, channel_target, read_interpolation};
use super::document::Document;
use super::extensions::is_supported;
use super::json::{Json, Table};
use super::look::Materials;
use crate::asset::Asset;
use crate::asset::original::{OUTER_EXTRAS, Original, OriginalChannel, UnplayedKeys};
use crate::clip::Property;
use crate::import::error::Result;
use crate::import::vrm::avatar::Version;

/// Takes over the asset's list of what is unread.
pub(super) fn keep_original(
    asset: &mut Asset,
    document: &Document,
    json: &str,
    scene: Option<usize>,
    materials: &Materials,
) -> Result<()> {
    let animations = document
        .animations
        .iter()
        .map(|animation| read_channels(document, animation));
    asset.original = Some(Arc::new(Original {
        json: json.trim_end_matches('\0').to_owned(),
        buffers: document.whole_buffers(),
        images: (0..document.images.len())
            .map(|image| document.image_file(image).ok())
            .collect(),
        animations: animations.collect::<Result<_>>()?,
        materials: materials.originals(),
        node_count: document.nodes.len(),
        mesh_nodes: (0..document.nodes.len())
            .filter(|&node| document.nodes.at(node).get("mesh").exists())
            .collect(),
        scene,
        unread: std::mem::take(&mut asset.unread),
        model: asset.model.clone(),
        springs: asset.springs.clone(),
        constraints: asset.constraints.clone(),
        vrm: asset.vrm.clone(),
        bones: asset.bones.clone(),
        scene_nodes: asset.scene_nodes.clone(),
    }));
    Ok(())
}

fn read_channels(document: &Document, animation: Json) -> Result<Vec<OriginalChannel>> {
    let samplers = Table::new(animation.get("samplers"), "sampler")?;
    let read = |channel: Json| {
        let Some((node, aim)) = channel_target(document, channel)? else {
            let sampler = samplers.follow(channel.get("sampler")).ok();
            let keys = sampler.and_then(|sampler| read_keys(document, sampler).ok());
            return Ok(OriginalChannel::Unplayed(keys));
        };
        let property = match aim {
            ChannelTarget::Transform(property) => property,
            ChannelTarget::AllWeights | ChannelTarget::OneWeight(_) => Property::MorphWeight(0),
            ChannelTarget::Visibility => Property::Visibility,
        };
        Ok(OriginalChannel::Played(node, property))
    };
    animation.get("channels").items()?.map(read).collect()
}

fn read_keys(document: &Document, sampler: Json) -> Result<UnplayedKeys> {
    let input = Accessor::follow(document, sampler.get("input"), &[Type::Scalar])?;
    let shapes = [Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4];
    let output = Accessor::follow(document, sampler.get("output"), &shapes)?;
    Ok(UnplayedKeys {
        times: input.floats()?.into(),
        interpolation: read_interpolation(sampler)?,
        values: output.floats()?,
        width: output.width,
        are_flags: output.component == ComponentType::U8 && !output.normalized,
    })
}

/// The kinds of thing that the file has and Sinew does not read.
pub(super) fn unread(root: Json, extensions: &[String]) -> Vec<String> {
    fn items<'a>(owner: Json<'a>, key: &'static str) -> impl Iterator<Item = Json<'a>> {
        owner.get(key).items().into_iter().flatten()
    }
    let has_extras = |owner: Json| {
        let mut keys = owner.get("extras").members().map(Json::key);
        keys.any(|key| !matches!(key, "sinew" | "targetNames"))
    };
    let primitives = || items(root, "meshes").flat_map(|mesh| items(mesh, "primitives"));
    let has_attribute = |is_it: fn(&str) -> bool| {
        let mut attributes = primitives().flat_map(|own| own.get("attributes").members());
        attributes.any(|attribute| is_it(attribute.key()))
    };
    let outer = ["nodes", "animations"].map(|key| items(root, key));
    let inner = [
        "scenes",
        "meshes",
        "skins",
        "materials",
        "textures",
        "images",
    ];
    let inner = inner.map(|key| items(root, key));
    let kinds = [
        ("cameras", items(root, "cameras").next().is_some()),
        ("the other scenes", items(root, "scenes").nth(1).is_some()),
        (
            OUTER_EXTRAS,
            [root, root.get("asset")]
                .into_iter()
                .chain(outer.into_iter().flatten())
                .any(has_extras),
        ),
        (
            "the custom properties of its scenes, meshes and materials",
            inner
                .into_iter()
                .flatten()
                .chain(primitives())
                .any(has_extras),
        ),
        (
            "further colour sets",
            has_attribute(|name| name.starts_with("COLOR_") && name != "COLOR_0"),
        ),
        (
            "further UV sets",
            has_attribute(|name| name == "TEXCOORD_2"),
        ),
        (
            "custom attributes",
            has_attribute(|name| name.starts_with('_')),
        ),
        (
            "the avatar's thumbnail",
            Version::of(root).is_some_and(Version::has_thumbnail),
        ),
    ];
    let kinds = kinds
        .into_iter()
        .filter(|&(_, is_there)| is_there)
        .map(|(kind, _)| kind.to_owned());
    let unsupported = extensions
        .iter()
        .filter(|name| !is_supported(name))
        .take(32);
    kinds
        .chain(unsupported.map(|name| format!("{name:.64}")))
        .collect()
}
