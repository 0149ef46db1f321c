//! What each expression does to morph targets and materials.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{BVec2, Vec2, Vec4};

use super::avatar::{Version, nodes_by_mesh};
use super::controls::Declared;
use super::legacy_materials::{emission, flipped_offset, linear};
use super::values::{keyword, number};
use crate::avatar::description::{ExpressionRules, MOST_MORPH_BINDS, MorphBind, Override};
use crate::import::error::{Result, quoted};
use crate::import::gltf::document::Document;
use crate::import::gltf::json::Json;
use crate::mesh::binds::{ColorSlot, Goal, MOST_MATERIAL_BINDS, MaterialBind};
use crate::skeleton::Skeleton;

/// VRM 0.x's name for each of [`ColorSlot::ALL`] that it has.
const LEGACY_COLORS: [&str; 6] = [
    "_Color",
    "_EmissionColor",
    "_ShadeColor",
    "_MatcapColor",
    "_RimColor",
    "_OutlineColor",
];

#[derive(Default)]
pub(in crate::import) struct Expressions {
    pub rules: Vec<ExpressionRules>,
    /// By the material's index.
    pub material_binds: HashMap<usize, Vec<MaterialBind>>,
}

pub(in crate::import) fn read_expressions(
    document: &Document,
    declared: &Declared,
    skeleton: &Skeleton,
) -> Expressions {
    let Some(version) = Version::of(document.root) else {
        return Expressions::default();
    };
    let mut reader = Reader {
        document,
        skeleton,
        read: Expressions::default(),
        name: "".into(),
        binds: 0,
    };
    let holders = nodes_by_mesh(document);
    let mut materials: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, material) in document.materials.iter().enumerate() {
        materials.entry(material.name()).or_default().push(index);
    }
    let (Version::Legacy(vrm) | Version::Current(vrm)) = version;
    let legacy_looks = Vec::from_iter(vrm.get("materialProperties").items().into_iter().flatten());
    for &(name, json) in &declared.expressions {
        reader.name = name.into();
        let is_binary = document.tolerate(json.get("isBinary").flag_or(false)) == Some(true);
        let overrides = Override::KEYS.map(|key| {
            Override::ALL[document
                .tolerate(keyword(json.get(key), &Override::NAMES))
                .unwrap_or(0)]
        });
        reader.read.rules.push(ExpressionRules {
            is_binary,
            overrides,
            morphs: Vec::new(),
        });
        match version {
            Version::Current(_) => {
                reader.each(json.get("morphTargetBinds"), Reader::morph_bind);
                reader.each(json.get("materialColorBinds"), Reader::color_bind);
                reader.each(json.get("textureTransformBinds"), Reader::mapping_bind);
            }
            Version::Legacy(_) => {
                reader.each(json.get("binds"), |reader, bind| {
                    reader.legacy_morph_bind(bind, &holders)
                });
                reader.each(json.get("materialValues"), |reader, bind| {
                    reader.legacy_material_bind(bind, &materials, &legacy_looks)
                });
            }
        }
    }
    reader.read
}

struct Reader<'a, 'f> {
    document: &'a Document<'a, 'f>,
    skeleton: &'a Skeleton,
    read: Expressions,
    /// Of the expression being read.
    name: Arc<str>,
    /// Of either kind, so far.
    binds: usize,
}

impl Reader<'_, '_> {
    fn each(&mut self, list: Json, read: impl Fn(&mut Self, Json) -> Result<()>) {
        let document = self.document;
        for bind in document.tolerate(list.items()).into_iter().flatten() {
            document.tolerate(read(self, bind));
        }
    }

    fn morph_bind(&mut self, bind: Json) -> Result<()> {
        let node = self.document.nodes.index(bind.get("node"))?;
        self.add_morph(bind, node, bind.get("weight").float()?)
    }

    fn color_bind(&mut self, bind: Json) -> Result<()> {
        let slot = ColorSlot::ALL[keyword(bind.get("type"), &ColorSlot::NAMES)?];
        let goal = Goal::Color(slot, color(bind.get("targetValue"))?);
        self.add_material(
            bind,
            self.document.materials.index(bind.get("material"))?,
            goal,
        )
    }

    fn mapping_bind(&mut self, bind: Json) -> Result<()> {
        let scale = bind.get("scale").floats_or([1.0; 2])?.into();
        let offset = bind.get("offset").floats_or([0.0; 2])?.into();
        self.add_material(
            bind,
            self.document.materials.index(bind.get("material"))?,
            Goal::Mapping { scale, offset },
        )
    }

    /// It names a mesh, and its weight runs to 100.
    fn legacy_morph_bind(&mut self, bind: Json, holders: &[Vec<usize>]) -> Result<()> {
        let weight = number(bind.get("weight"), 100.0)? / 100.0;
        let nodes = &holders[self.document.meshes.index(bind.get("mesh"))?];
        nodes
            .iter()
            .try_for_each(|&node| self.add_morph(bind, node, weight))
    }

    fn legacy_material_bind(
        &mut self,
        bind: Json,
        materials: &HashMap<&str, Vec<usize>>,
        looks: &[Json],
    ) -> Result<()> {
        let property = bind.get("propertyName");
        let value = color(bind.get("targetValue"))?;
        let name = bind.get("materialName");
        let text = name
            .text()
            .ok_or_else(|| name.expected("a material's name"))?;
        let named = materials
            .get(text)
            .ok_or_else(|| name.invalid(format_args!("no material is named {}", quoted(text))))?;
        named.iter().try_for_each(|&material| {
            let goal = legacy_goal(property, value, looks.get(material).copied())?;
            self.add_material(bind, material, goal)
        })
    }

    fn add_morph(&mut self, bind: Json, node: usize, weight: f32) -> Result<()> {
        let index = bind.get("index").integer()?;
        if index >= self.skeleton.morph_range(node).len() || self.skeleton.is_control(node) {
            return Err(bind.invalid(format_args!("node {node} has no morph target {index}")));
        }
        self.count(bind)?;
        if let Some(rules) = self.read.rules.last_mut() {
            rules.morphs.push(MorphBind {
                node,
                index,
                weight,
            });
        }
        Ok(())
    }

    fn add_material(&mut self, bind: Json, material: usize, goal: Goal) -> Result<()> {
        self.count(bind)?;
        let binds = self.read.material_binds.entry(material).or_default();
        if binds.len() == MOST_MATERIAL_BINDS {
            return Err(bind.invalid(format_args!(
                "the material has over {MOST_MATERIAL_BINDS} binds"
            )));
        }
        binds.push(MaterialBind {
            expression: self.name.clone(),
            goal,
        });
        Ok(())
    }

    fn count(&mut self, bind: Json) -> Result<()> {
        self.binds += 1;
        if self.binds > MOST_MORPH_BINDS {
            return Err(bind.invalid(format_args!(
                "the expressions have over {MOST_MORPH_BINDS} binds"
            )));
        }
        Ok(())
    }
}

/// `_S` and `_T` set the scale and the offset along one axis, and leave the other as the material's `look` has it.
fn legacy_goal(property: Json, value: Vec4, look: Option<Json>) -> Result<Goal> {
    let sets_axis = match property.text() {
        Some("_MainTex_ST") => BVec2::TRUE,
        Some("_MainTex_ST_S") => BVec2::new(true, false),
        Some("_MainTex_ST_T") => BVec2::new(false, true),
        _ => {
            let slot = keyword(property, &LEGACY_COLORS)?;
            let is_emission = LEGACY_COLORS[slot] == "_EmissionColor";
            let color = if is_emission {
                emission(value)
            } else {
                linear(value)
            };
            return Ok(Goal::Color(ColorSlot::ALL[slot], color));
        }
    };
    let own = look.and_then(|look| look.get("vectorProperties").get("_MainTex").floats().ok());
    let [x, y, width, height] = own.unwrap_or([0.0, 0.0, 1.0, 1.0]);
    let scale = Vec2::select(
        sets_axis,
        Vec2::new(value.x, value.y),
        Vec2::new(width, height),
    );
    let offset = Vec2::select(sets_axis, Vec2::new(value.z, value.w), Vec2::new(x, y));
    Ok(Goal::Mapping {
        scale,
        offset: flipped_offset(offset, scale),
    })
}

/// Some writers leave out alpha.
fn color(json: Json) -> Result<Vec4> {
    let opaque = json
        .floats()
        .map(|[red, green, blue]| Vec4::new(red, green, blue, 1.0));
    opaque.or_else(|_| json.floats().map(Vec4::from))
}
