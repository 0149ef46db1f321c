//! From the bytes to a model.

use std::sync::Arc;

use super::animation::read_clips;
use super::container::Container;
use super::document::Document;
use super::extensions::{check_required, check_version};
use super::geometry::read_parts;
use super::json::{Json, Tree};
use super::look::Materials;
use super::nodes::Nodes;
use super::original::{keep_original, unread};
use super::scene::Scene;
use super::skins::read_skins;
use super::survey::Survey;
use crate::anatomy::Humanoid;
use crate::asset::Asset;
use crate::import::Import;
use crate::import::error::Result;
use crate::import::fetcher::Fetcher;
use crate::import::format::Format;
use crate::import::limits::Limits;
use crate::import::problem::Problems;
use crate::import::vrm::animation::with_controls;
use crate::import::vrm::avatar::read_avatar;
use crate::import::vrm::constraints::read_constraints;
use crate::import::vrm::controls::Declared;
use crate::import::vrm::expressions::read_expressions;
use crate::import::vrm::humanoid::read_bones;
use crate::import::vrm::springs::read_springs;
use crate::model::Model;

/// Asks `fetcher` for each buffer and image in another file, whatever it answers.
pub(in crate::import) fn ask_for_files(
    bytes: &[u8],
    limits: &Limits,
    textures: bool,
    fetcher: &mut Fetcher,
) -> Result<()> {
    let container = Container::open(bytes, &mut Problems::default())?;
    let tree = Tree::parse(&container.json, limits)?;
    for table in ["buffers"].into_iter().chain(textures.then_some("images")) {
        for item in Json::root(&tree).get(table).items()? {
            fetcher.ask_for(item.get("uri").text().unwrap_or_default());
        }
    }
    Ok(())
}

/// Every limit is checked before the first image or mesh is decoded.
pub(in crate::import) fn read(
    bytes: &[u8],
    limits: &Limits,
    scene: Option<usize>,
    textures: bool,
    fetcher: Fetcher,
) -> Result<Import> {
    let mut problems = Problems::default();
    let container = Container::open(bytes, &mut problems)?;
    let tree = Tree::parse(&container.json, limits)?;
    let root = Json::root(&tree);
    check_version(root)?;
    check_required(root, textures, &mut problems)?;
    let document = Document::new(root, container.binary, fetcher, problems)?;
    let scene = Scene::read(&document, scene)?;
    let survey = Survey::take(&document, &scene, limits)?;
    let face = Declared::read(&document);
    let nodes = Nodes::read(&document, &scene, &survey, &face)?;
    let expressions = read_expressions(&document, &face, &nodes.skeleton);
    let materials = Materials::read(
        &document,
        &survey.materials,
        expressions.material_binds,
        limits,
        textures,
    )?;
    let skins = read_skins(&document, &nodes.skeleton)?;
    let (parts, part_meshes) = read_parts(&document, &scene, &nodes, &skins, &materials)?;
    let clips = read_clips(&document, &nodes)?
        .into_iter()
        .map(|clip| with_controls(clip, &face));
    let clips = clips.collect::<Result<Vec<_>>>()?;
    let vrm = read_avatar(&document, expressions.rules);
    vrm.iter().try_for_each(|vrm| vrm.check(&nodes.skeleton))?;
    let bones = read_bones(root)
        .into_iter()
        .filter(|(name, _)| Humanoid::bone_names().any(|known| known == name));
    let [extensions, required_extensions] = ["extensionsUsed", "extensionsRequired"].map(|key| {
        let names = document.tolerate(root.get(key).items());
        Vec::from_iter(
            names
                .into_iter()
                .flatten()
                .filter_map(Json::text)
                .map(str::to_owned),
        )
    });
    let mut asset = Asset {
        chains: Default::default(),
        springs: read_springs(&document, &nodes.skeleton)?,
        model: Model::new(&nodes.skeleton, skins, parts)?.with_clips(clips)?,
        constraints: read_constraints(&document, &nodes.skeleton)?,
        vrm: vrm.map(Arc::new),
        bones: bones.map(|(name, node)| (name, Some(node))).collect(),
        stance: None,
        body: None,
        scene_nodes: scene.nodes,
        copyright: root
            .get("asset")
            .get("copyright")
            .text()
            .unwrap_or_default()
            .to_owned(),
        properties: Vec::new(),
        graph: None,
        database: None,
        original: None,
        unread: unread(root, &extensions),
    };
    if cfg!(feature = "export") && textures {
        keep_original(
            &mut asset,
            &document,
            &container.json,
            scene.index,
            &materials,
        )?;
    }
    let scene_count = document.scenes.len();
    let (warnings, files) = document.finish();
    Ok(Import {
        generator: root.get("asset").get("generator").text().map(str::to_owned),
        extensions,
        required_extensions,
        scene_count,
        files,
        part_meshes,
        ..Import::new(Format::Gltf, asset, warnings)
    })
}
