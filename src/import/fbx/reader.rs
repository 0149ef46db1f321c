//! From the bytes to a model.

use super::context::{Context, place};
use super::materials::Materials;
use super::nodes::Nodes;
use super::parser::parse;
use super::{meshes, properties, takes};
use crate::asset::Asset;
use crate::import::error::Result;
use crate::import::fetcher::Fetcher;
use crate::import::format::Format;
use crate::import::limits::Limits;
use crate::import::problem::WHOLE_FILE;
use crate::import::{Import, fault};
use crate::model::Model;

/// Without a fetcher, no texture is read.
pub(in crate::import) fn read(
    bytes: &[u8],
    limits: &Limits,
    fetcher: Option<&mut Fetcher<'_>>,
) -> Result<Import> {
    let scene = parse(bytes, limits, fetcher.is_some())?;
    let mut context = Context::new(&scene, limits);
    report_repairs(&mut context);
    report_ignored(&mut context);
    meshes::weigh(&context)?;
    let nodes = Nodes::read(&mut context)?;
    let mut materials = Materials::new(limits, fetcher);
    let (skins, parts) = meshes::read_parts(&mut context, &nodes, &mut materials)?;
    let clips = takes::read_clips(&mut context, &nodes)?;
    let model = Model::new(&nodes.skeleton, skins, parts)?.with_clips(clips)?;
    let mut import = Import::new(Format::Fbx, Asset::new(model), context.problems);
    import.asset.properties = properties::read(&scene);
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
        (
            "user properties of materials, mesh data and takes",
            properties::are_elsewhere(&scene).into(),
        ),
    ];
    let present = others.into_iter().filter(|&(_, count)| count > 0);
    import
        .asset
        .unread
        .extend(present.map(|(what, _)| what.to_owned()));
    Ok(import)
}

/// What ufbx has had to mend.
fn report_repairs(context: &mut Context<'_>) {
    let scene = context.scene;
    // Exporters write their own paths and notes in the system's encoding, which matters only in a name.
    let mut names = scene
        .nodes
        .iter()
        .map(|own| &own.element)
        .chain(scene.anim_stacks.iter().map(|own| &own.element));
    if let Some(element) = names.find(|element| element.name.contains(char::REPLACEMENT_CHARACTER))
    {
        let message = "its name is not UTF-8, so some letters are lost";
        context
            .problems
            .add(&fault::DAMAGED_DATA, place("object", element), message);
    }
    let warnings = scene.metadata.warnings.iter();
    for warning in warnings.filter(|warning| warning.type_ != ufbx::WarningType::BadUnicode) {
        let element = scene.elements.get(warning.element_id as usize);
        let place = element.map_or(WHOLE_FILE.to_owned(), |element| place("object", element));
        context
            .problems
            .add(&fault::DAMAGED_DATA, place, &warning.description);
    }
}

/// What would show or move in the program that wrote the file.
fn report_ignored(context: &mut Context<'_>) {
    let scene = context.scene;
    let surfaces = scene
        .nurbs_surfaces
        .iter()
        .map(|own| ("NURBS surface", &own.element, "it is left out"));
    let caches = scene
        .cache_deformers
        .iter()
        .map(|own| ("geometry cache", &own.element, "it is not played"));
    let constraints = scene
        .constraints
        .iter()
        .filter(|own| own.active && own.weight > 0.0)
        .take(1);
    let constraints = constraints.map(|own| {
        (
            "constraint",
            &own.element,
            "constraints are not solved, so what they move needs baked keys",
        )
    });
    let smoothed = scene.meshes.iter().filter(|mesh| {
        mesh.subdivision_preview_levels > 0
            && mesh.subdivision_display_mode == ufbx::SubdivisionDisplayMode::Smooth
    });
    let smoothed = smoothed
        .filter_map(|mesh| mesh.element.instances.first())
        .take(1);
    let smoothed = smoothed.map(|node| {
        (
            "mesh",
            &node.element,
            "its smooth preview is not subdivided",
        )
    });
    for (kind, element, message) in surfaces.chain(caches).chain(constraints).chain(smoothed) {
        context
            .problems
            .add(&fault::IGNORED_OBJECT, place(kind, element), message);
    }
}
