//! Builds the scene's materials, each once. Nothing here but a limit refuses a file.

mod factors;
mod images;
mod specular_glossiness;
mod texture;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::document::Document;
use super::extensions::{MTOON, SPECULAR_GLOSSINESS, UNLIT};
use super::json::Json;
use crate::asset::original::OriginalMaterial;
use crate::import::error::Result;
use crate::import::fault;
use crate::import::limits::Limits;
use crate::import::vrm::legacy_materials::{LegacyMaterial, LegacyMaterials};
use crate::mesh::binds::MaterialBind;
use crate::mesh::{Image, MToon, Material, Texture};
use images::Images;
use specular_glossiness::SpecularGlossiness;
pub(in crate::import) use specular_glossiness::to_linear;
use texture::TextureUse;

pub(super) struct Look {
    pub material: Arc<Material>,
    /// For each of a mesh's two sets of coordinates, the file's set that textures need in it.
    pub uv_sets: [Option<usize>; 2],
    is_legacy: bool,
}

pub(super) struct Materials {
    by_index: BTreeMap<usize, Look>,
    default: Look,
}

impl Materials {
    /// Reads the materials with these indices, and their images if `textures` is set.
    pub fn read(
        document: &Document,
        used: &[usize],
        mut binds: HashMap<usize, Vec<MaterialBind>>,
        limits: &Limits,
        textures: bool,
    ) -> Result<Self> {
        let mut reader = Reader {
            document,
            textures,
            images: Images::new(document, limits),
            reserved_bakes: HashSet::new(),
            bakes: HashMap::new(),
        };
        let legacy = LegacyMaterials::read(document);
        let plans = used
            .iter()
            .map(|&index| reader.plan(document.materials.at(index), legacy.get(index)));
        let plans: Vec<Plan> = plans.collect::<Result<_>>()?;
        let looks = used
            .iter()
            .zip(plans)
            .map(|(index, plan)| reader.build(plan, binds.remove(index).unwrap_or_default()));
        Ok(Self {
            by_index: used.iter().copied().zip(looks).collect(),
            default: Look {
                material: Arc::new(Material {
                    metallic: 1.0,
                    ..Material::default()
                }),
                uv_sets: [None; 2],
                is_legacy: false,
            },
        })
    }

    pub fn originals(&self) -> Vec<OriginalMaterial> {
        let original = |(&index, look): (&usize, &Look)| OriginalMaterial {
            index,
            material: look.material.clone(),
            is_legacy: look.is_legacy,
        };
        self.by_index.iter().map(original).collect()
    }

    /// The look of a primitive of the scene.
    pub fn of(&self, primitive: Json) -> Result<&Look> {
        Ok(match primitive.get("material").set() {
            Some(index) => &self.by_index[&index.integer()?],
            None => &self.default,
        })
    }
}

/// A material whose images are weighed but not decoded.
struct Plan<'a> {
    json: Json<'a>,
    specular: Option<SpecularGlossiness>,
    legacy: Option<LegacyMaterial<'a>>,
    /// Colour, finish (metallic-roughness or specular-glossiness), normal, occlusion and emissive,
    /// and then MToon's.
    slots: [Slot<'a>; 11],
    uv_sets: [Option<usize>; 2],
    bake: Option<Bake>,
}

#[derive(Clone, Copy)]
enum Slot<'a> {
    Empty,
    Unusable,
    Used(TextureUse<'a>),
}

impl<'a> Slot<'a> {
    fn used(self) -> Option<TextureUse<'a>> {
        match self {
            Self::Used(texture) => Some(texture),
            _ => None,
        }
    }
}

/// All that decides the images made from specular-glossiness ones, so that materials share them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Bake {
    images: [Option<usize>; 2],
    factors: [[u32; 4]; 2],
    size: [u32; 2],
}

struct Reader<'d, 'a, 'f> {
    document: &'d Document<'a, 'f>,
    textures: bool,
    images: Images<'d, 'a, 'f>,
    reserved_bakes: HashSet<Bake>,
    bakes: HashMap<Bake, Option<[Arc<Image>; 2]>>,
}

impl<'a> Reader<'_, 'a, '_> {
    fn plan(&mut self, json: Json<'a>, legacy: Option<LegacyMaterial<'a>>) -> Result<Plan<'a>> {
        let toon = json.extension(MTOON);
        let unlit = json.extension(UNLIT).exists();
        let pbr = json.get("pbrMetallicRoughness");
        let specular = json
            .extension(SPECULAR_GLOSSINESS)
            .present()
            .filter(|_| !unlit && !toon.exists() && legacy.is_none());
        let [color, finish] = match specular {
            Some(json) => ["diffuseTexture", "specularGlossinessTexture"].map(|key| json.get(key)),
            None => ["baseColorTexture", "metallicRoughnessTexture"].map(|key| pbr.get(key)),
        };
        let others = ["normalTexture", "occlusionTexture", "emissiveTexture"];
        let infos = [color, finish]
            .into_iter()
            .chain(others.map(|key| json.get(key)))
            .chain(MToon::TEXTURE_KEYS.map(|key| toon.get(key)));
        let mut plan = Plan {
            json,
            specular: specular.map(|json| factors::read_specular_glossiness(self.document, json)),
            legacy,
            slots: [Slot::Empty; 11],
            uv_sets: [None; 2],
            bake: None,
        };
        let references = match legacy {
            Some(legacy) => legacy.textures().map(|index| (index, index)).to_vec(),
            None => infos
                .take(if unlit && !toon.exists() { 1 } else { 11 })
                .map(|info| (info, info.get("index")))
                .collect(),
        };
        for (slot, (info, index)) in plan.slots.iter_mut().zip(references) {
            if self.textures && index.set().is_some() {
                *slot = self
                    .plan_texture(info, index, &mut plan.uv_sets)?
                    .map_or(Slot::Unusable, Slot::Used);
            }
        }
        plan.bake = self.plan_bake(&plan);
        if let Some(bake) = plan.bake.filter(|&bake| self.reserved_bakes.insert(bake)) {
            let reserve = || self.images.reserve(bake.size);
            reserve()
                .and_then(|()| reserve())
                .map_err(|error| error.at(json))?;
        }
        Ok(plan)
    }

    fn plan_texture(
        &mut self,
        info: Json<'a>,
        index: Json<'a>,
        uv_sets: &mut [Option<usize>; 2],
    ) -> Result<Option<TextureUse<'a>>> {
        let document = self.document;
        let Some(texture) = document.tolerate(document.textures.follow(index)) else {
            return Ok(None);
        };
        let set = document.tolerate(texture::uv_set(info)).unwrap_or(0);
        let holding = |content| {
            [set.min(1), 1 - set.min(1)]
                .into_iter()
                .find(|&slot| uv_sets[slot] == content)
        };
        let Some(uv_slot) = holding(Some(set)).or(holding(None)) else {
            let message = "the material uses more than two sets of texture coordinates";
            document.warn(&fault::UNSUPPORTED_TEXTURE, info, message);
            return Ok(None);
        };
        Ok(self.images.choose(texture)?.map(|image| {
            uv_sets[uv_slot] = Some(set);
            TextureUse {
                info,
                texture,
                image,
                uv_slot,
            }
        }))
    }

    /// The images to convert, unless converting the factors is enough.
    fn plan_bake(&self, plan: &Plan) -> Option<Bake> {
        let surface = plan.specular?;
        let [diffuse, specular] = [0, 1].map(|slot| plan.slots[slot].used());
        let layout = |texture: TextureUse| (texture.uv_slot, texture.transform().ok());
        let images = match (diffuse, specular) {
            (None, None) => return None,
            (_, None) if surface.is_insulator() || matches!(plan.slots[1], Slot::Unusable) => {
                return None;
            }
            // Pixels that lie differently on the mesh cannot be combined.
            (Some(a), Some(b)) if layout(a) != layout(b) => [None, specular],
            _ => [diffuse, specular],
        };
        let images = images.map(|texture| texture.map(|texture| texture.image));
        let sizes = images
            .iter()
            .flatten()
            .map(|&image| self.images.size(image));
        let factors = [surface.diffuse, surface.specular.extend(surface.glossiness)];
        Some(Bake {
            images,
            factors: factors.map(|factor| factor.to_array().map(f32::to_bits)),
            size: sizes.max_by_key(|&[width, height]| u64::from(width) * u64::from(height))?,
        })
    }

    fn build(&mut self, plan: Plan, binds: Vec<MaterialBind>) -> Look {
        let mut material = factors::read_material(self.document, plan.json);
        material.binds = binds;
        let mut textures = plan.slots.map(|slot| {
            let texture = slot.used()?;
            Some(texture.build(self.document, self.images.decode(texture.image)?))
        });
        if let Some(legacy) = plan.legacy {
            legacy.apply(self.document, &mut material);
            legacy.lay_textures(self.document, &mut textures);
        }
        let lost =
            |slot: usize| !matches!(plan.slots[slot], Slot::Empty) && textures[slot].is_none();
        let finish_lost = lost(1);
        let emissive_lost = lost(4);
        let [
            color,
            finish,
            normal,
            occlusion,
            emissive,
            toon_textures @ ..,
        ] = textures;
        material.set_gltf_textures([color, finish, normal, occlusion, emissive]);
        if let Some(toon) = &mut material.mtoon {
            toon.set_textures(toon_textures);
        }
        if let Some(mut surface) = plan.specular {
            if finish_lost {
                surface.specular = Vec3::ZERO;
                surface.glossiness = 0.0;
            }
            self.convert(surface, plan.bake.filter(|_| !finish_lost), &mut material);
        }
        // These factors are set for their textures to scale down, and are far from neutral alone.
        if finish_lost {
            material.metallic = 0.0;
        }
        if emissive_lost {
            material.emissive = Vec3::ZERO;
        }
        Look {
            material: Arc::new(material),
            uv_sets: plan.uv_sets,
            is_legacy: plan.legacy.is_some(),
        }
    }

    /// Replaces the specular-glossiness textures that `material` holds, and sets its factors.
    fn convert(
        &mut self,
        surface: SpecularGlossiness,
        bake: Option<Bake>,
        material: &mut Material,
    ) {
        let diffuse = material.base_color_texture.clone();
        let specular = material.metallic_roughness_texture.take();
        let converted = surface.convert();
        material.base_color = converted.base_color;
        material.metallic = converted.metallic;
        material.roughness = converted.roughness;
        let Some(bake) = bake else { return };
        let baked = self.bakes.entry(bake).or_insert_with(|| {
            let [diffuse, specular] = bake.images.map(|image| self.images.decode(image?));
            surface.bake(diffuse.as_deref(), specular.as_deref(), bake.size)
        });
        let (Some([color, finish]), Some(layout)) = (baked.clone(), specular.or(diffuse.clone()))
        else {
            return;
        };
        let laid = |image| {
            Some(Texture {
                image,
                ..layout.clone()
            })
        };
        material.metallic_roughness_texture = laid(finish);
        material.roughness = 1.0;
        if diffuse.is_some() && bake.images[0].is_none() {
            material.base_color = surface.diffuse;
            material.metallic = 0.0;
        } else {
            material.base_color = Vec4::ONE;
            material.metallic = 1.0;
            material.base_color_texture = laid(color);
        }
    }
}
