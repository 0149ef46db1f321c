//! An avatar's licence, its gaze, and which of its meshes it sees itself.

use glam::Vec3;

use super::humanoid::read_bones;
use super::values::{amount, keyword, legacy_vector, number};
use crate::avatar::description::{ExpressionRules, LookAt, RangeMap, Vrm};
use crate::import::error::Result;
use crate::import::gltf::document::Document;
use crate::import::gltf::extensions::{LEGACY_VRM, VRM};
use crate::import::gltf::json::Json;

const MOST_META_VALUES: usize = 256;
const VIEWS: [&str; 4] = ["auto", "both", "thirdPersonOnly", "firstPersonOnly"];
const LEGACY_RANGE_KEYS: [&str; 4] = [
    "lookAtHorizontalInner",
    "lookAtHorizontalOuter",
    "lookAtVerticalDown",
    "lookAtVerticalUp",
];

/// The file's extension.
#[derive(Clone, Copy)]
pub(in crate::import) enum Version<'a> {
    Legacy(Json<'a>),
    Current(Json<'a>),
}

impl<'a> Version<'a> {
    pub fn of(root: Json<'a>) -> Option<Self> {
        let [current, legacy] = [VRM, LEGACY_VRM].map(|name| root.extension(name).present());
        current.map(Self::Current).or(legacy.map(Self::Legacy))
    }

    pub fn has_thumbnail(self) -> bool {
        let (Self::Legacy(vrm) | Self::Current(vrm)) = self;
        ["texture", "thumbnailImage"]
            .into_iter()
            .any(|key| vrm.get("meta").get(key).set().is_some())
    }
}

pub(in crate::import) fn read_avatar(
    document: &Document,
    expressions: Vec<ExpressionRules>,
) -> Option<Vrm> {
    let version = Version::of(document.root)?;
    let (Version::Legacy(vrm) | Version::Current(vrm)) = version;
    let is_legacy = matches!(version, Version::Legacy(_));
    let mut bones = read_bones(document.root);
    bones.retain(|&(_, node)| node < document.nodes.len());
    let look_at = match version {
        Version::Legacy(_) => vrm.get("firstPerson").present().map(legacy_look_at),
        Version::Current(_) => vrm.get("lookAt").present().map(look_at),
    };
    Some(Vrm {
        is_legacy,
        faces_back: is_legacy,
        meta: meta(vrm.get("meta")),
        bones,
        first_person: first_person(document, vrm.get("firstPerson"), is_legacy),
        expressions,
        look_at: look_at.and_then(|look_at| document.tolerate(look_at)),
    })
}

/// For each of the file's meshes, the nodes that have it.
pub(super) fn nodes_by_mesh(document: &Document) -> Vec<Vec<usize>> {
    let mut holders = vec![Vec::new(); document.meshes.len()];
    for (node, json) in document.nodes.iter().enumerate() {
        if let Some(mesh) = json
            .get("mesh")
            .set()
            .and_then(|mesh| document.meshes.index(mesh).ok())
        {
            holders[mesh].push(node);
        }
    }
    holders
}

fn meta(json: Json) -> Vec<(String, String)> {
    let values = json.members().flat_map(|member| {
        let items = member.items().into_iter().flatten();
        [member].into_iter().chain(items).filter_map(move |value| {
            let flag = value
                .present()
                .and_then(|value| value.flag_or(false).ok())
                .map(|flag| flag.to_string());
            Some((member.key(), value.text().map(str::to_owned).or(flag)?))
        })
    });
    let given = values
        .filter(|(_, value)| !value.is_empty())
        .take(MOST_META_VALUES);
    given
        .map(|(key, value)| (format!("{key:.80}"), value))
        .collect()
}

fn look_at(json: Json) -> Result<LookAt> {
    let by_expression = keyword(json.get("type"), &["bone", "expression"])? == 1;
    Ok(LookAt {
        by_expression,
        origin: json.get("offsetFromHeadBone").floats_or([0.0; 3])?.into(),
        ranges: ranges(
            LookAt::RANGE_KEYS.map(|key| json.get(key)),
            ["inputMaxValue", "outputScale"],
            by_expression,
        )?,
    })
}

/// Its curves are taken as straight lines, as VRM 1.0 has them.
fn legacy_look_at(json: Json) -> Result<LookAt> {
    let by_expression = keyword(json.get("lookAtTypeName"), &["Bone", "BlendShape"])? == 1;
    Ok(LookAt {
        by_expression,
        origin: legacy_vector(json.get("firstPersonBoneOffset"), Vec3::Y * 0.06)?,
        ranges: ranges(
            LEGACY_RANGE_KEYS.map(|key| json.get(key)),
            ["xRange", "yRange"],
            by_expression,
        )?,
    })
}

fn ranges(
    maps: [Json; 4],
    [input, output]: [&'static str; 2],
    by_expression: bool,
) -> Result<[RangeMap; 4]> {
    let [inner, outer, down, up] = maps.map(|map| -> Result<RangeMap> {
        Ok(RangeMap {
            input: amount(map.get(input), 90.0)?,
            output: number(map.get(output), if by_expression { 1.0 } else { 10.0 })?,
        })
    });
    Ok([inner?, outer?, down?, up?])
}

fn first_person(document: &Document, json: Json, is_legacy: bool) -> Vec<(usize, String)> {
    let mut holders = nodes_by_mesh(document);
    let mut views = Vec::new();
    let mut read = |annotation: Json| {
        let (nodes, view) = if is_legacy {
            let mesh = document.meshes.index(annotation.get("mesh"))?;
            (
                std::mem::take(&mut holders[mesh]),
                annotation.get("firstPersonFlag"),
            )
        } else {
            (
                vec![document.nodes.index(annotation.get("node"))?],
                annotation.get("type"),
            )
        };
        let view = VIEWS[keyword(view, &VIEWS)?];
        views.extend(nodes.into_iter().map(|node| (node, view.to_owned())));
        Ok(())
    };
    for annotation in document
        .tolerate(json.get("meshAnnotations").items())
        .into_iter()
        .flatten()
    {
        document.tolerate(read(annotation));
    }
    views
}
