//! Lambert, Phong and the programs' own shaders, as metal and roughness.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use glam::Vec3;
use ufbx::ShaderType;

use super::context::{Context, place};
use super::maps::{Maps, Role};
use super::packing::{alpha_mode, has_alpha, holds_normals, lie_alike, packed};
use super::textures::Textures;
use crate::import::error::{Result, quoted};
use crate::import::fault;
use crate::import::fetcher::Fetcher;
use crate::import::limits::Limits;
use crate::mesh::{AlphaMode, Material, Texture};

/// Clear glass is drawn this opaque, since it has no refraction to show it.
const GLASS: f32 = 0.2;

pub(super) struct Materials<'a, 'f> {
    textures: Option<Textures<'a, 'f>>,
    /// By its id and its textures' UV sets, which depend on the mesh.
    built: HashMap<Option<(u32, Vec<usize>)>, Arc<Material>>,
}

impl<'a, 'f> Materials<'a, 'f> {
    pub fn new(limits: &Limits, fetcher: Option<&'a mut Fetcher<'f>>) -> Self {
        Self {
            textures: fetcher.map(|fetcher| Textures::new(limits, fetcher)),
            built: HashMap::new(),
        }
    }

    pub fn get(
        &mut self,
        context: &mut Context<'_>,
        own: Option<&ufbx::Material>,
        mesh: &ufbx::Mesh,
    ) -> Result<Arc<Material>> {
        let own = own.map(|own| (own, Maps::of(own)));
        let key = own.as_ref().map(|(own, maps)| {
            (
                own.element.typed_id,
                maps.textures()
                    .map(|texture| uv_set(texture, mesh))
                    .collect(),
            )
        });
        if let Some(material) = self.built.get(&key) {
            return Ok(material.clone());
        }
        let mut material = own
            .as_ref()
            .map(|(own, maps)| factors(own, maps))
            .unwrap_or_default();
        if let Some(((own, maps), textures)) = own.zip(self.textures.as_mut()) {
            let mut painter = Painter {
                context,
                textures,
                own,
                maps,
                mesh,
            };
            painter.paint(&mut material)?;
        }
        Ok(self.built.entry(key).or_insert(Arc::new(material)).clone())
    }
}

fn factors(own: &ufbx::Material, maps: &Maps<'_>) -> Material {
    let pbr = &own.pbr;
    let base_color = color(&pbr.base_color, 1.0) * number(&pbr.base_factor, 1.0);
    // The colour under a texture is often black, which cannot stand in for it.
    let is_placeholder = maps.get(Role::Color).is_some() && base_color == Vec3::ZERO;
    let base_color = if is_placeholder {
        Vec3::ONE
    } else {
        base_color.min(Vec3::ONE)
    };
    // So can the opacity be anything.
    let alpha = if maps.get(Role::Opacity).is_some() {
        1.0
    } else {
        opacity(own).clamp(0.0, 1.0)
    };
    Material {
        name: own.element.name.to_string(),
        base_color: base_color.extend(alpha),
        alpha_mode: if alpha < 1.0 {
            AlphaMode::Blend
        } else {
            AlphaMode::Opaque
        },
        emissive: (color(&pbr.emission_color, 0.0) * number(&pbr.emission_factor, 1.0))
            .min(Vec3::MAX),
        metallic: number(&pbr.metalness, 0.0).min(1.0),
        roughness: number(&pbr.roughness, 1.0 - number(&pbr.glossiness, 0.0)).clamp(0.0, 1.0),
        // Few FBX materials say, and the programs that write them draw both sides.
        double_sided: own.features.double_sided.enabled || !own.features.double_sided.is_explicit,
        unlit: own.features.unlit.enabled,
        ..Material::default()
    }
}

/// Of Lambert and Phong, 3ds Max writes the transparency as the factor, and Maya as the colour under a factor of 1. Both
/// add the result as `Opacity`.
fn opacity(own: &ufbx::Material) -> f32 {
    let is_classic = matches!(
        own.shader_type,
        ShaderType::Unknown | ShaderType::FbxLambert | ShaderType::FbxPhong
    );
    if !is_classic {
        let clearness = number(&own.pbr.transmission_factor, 0.0).min(1.0);
        return number(&own.pbr.opacity, 1.0) * (1.0 - (1.0 - GLASS) * clearness);
    }
    let factor = number(&own.fbx.transparency_factor, 0.0);
    let tint = color(&own.fbx.transparency_color, 0.0).element_sum() / 3.0;
    let stated = own
        .element
        .props
        .props
        .iter()
        .find(|own| &*own.name == "Opacity");
    match stated
        .map(|own| own.value_vec4.x as f32)
        .filter(|stated| stated.is_finite())
    {
        Some(stated) if stated > 0.0 => stated,
        _ if 0.0 < factor && factor < 1.0 && tint == 0.0 => 1.0 - factor,
        _ => 1.0 - factor * tint,
    }
}

struct Painter<'p, 'c, 'a, 'f> {
    context: &'p mut Context<'c>,
    textures: &'p mut Textures<'a, 'f>,
    own: &'p ufbx::Material,
    maps: Maps<'p>,
    mesh: &'p ufbx::Mesh,
}

impl Painter<'_, '_, '_, '_> {
    /// In FBX a texture takes the place of its value, where in glTF it multiplies it.
    fn paint(&mut self, material: &mut Material) -> Result<()> {
        material.base_color_texture = self.texture(Role::Color)?;
        if material.base_color_texture.is_some() {
            material.base_color = Vec3::ONE.extend(material.base_color.w);
        }
        material.emissive_texture = self.texture(Role::Emission)?;
        if material.emissive_texture.is_some() {
            material.emissive = Vec3::splat(number(&self.own.pbr.emission_factor, 1.0));
        }
        material.occlusion_texture = self.texture(Role::Occlusion)?;
        material.normal_texture = self.texture(Role::Normals)?;
        match self
            .texture(Role::Bump)?
            .filter(|_| material.normal_texture.is_none())
        {
            Some(bump) if holds_normals(&bump.image) => material.normal_texture = Some(bump),
            Some(_) => self.warn("its bump map of heights is not read; bake it to a normal map"),
            None => {}
        }
        self.paint_opacity(material)?;
        self.paint_metal_and_roughness(material)?;
        if !self.maps.unread.is_empty() {
            let names = Vec::from_iter(self.maps.unread.iter().take(8).map(|name| quoted(name)));
            self.warn(format_args!(
                "the textures of {} are not read",
                names.join(", ")
            ));
        }
        Ok(())
    }

    /// An image of its own gives its alpha, or without any its brightness.
    fn paint_opacity(&mut self, material: &mut Material) -> Result<()> {
        let Some(opacity) = self.texture(Role::Opacity)? else {
            return Ok(());
        };
        let color = material.base_color_texture.clone();
        if color
            .as_ref()
            .is_some_and(|color| !lie_alike(color, &opacity))
        {
            self.warn("its image for opacity lies otherwise than its colour, and is not read");
            return Ok(());
        }
        if color
            .as_ref()
            .is_none_or(|color| !Arc::ptr_eq(&color.image, &opacity.image))
        {
            let channel = if has_alpha(&opacity.image) { 3 } else { 1 };
            let mix = |[[red, green, blue, _], own]: [[u8; 4]; 2]| [red, green, blue, own[channel]];
            material.base_color_texture = packed(
                [color.as_ref(), Some(&opacity)],
                &self.textures.allowance,
                mix,
            )?;
        }
        if let Some(texture) = &material.base_color_texture {
            material.alpha_mode = alpha_mode(&texture.image);
        }
        Ok(())
    }

    fn paint_metal_and_roughness(&mut self, material: &mut Material) -> Result<()> {
        let is_gloss = self.maps.get(Role::Roughness).is_none();
        let roughness = self.texture(if is_gloss {
            Role::Glossiness
        } else {
            Role::Roughness
        })?;
        let mut metal = self.texture(Role::Metalness)?;
        if metal
            .take_if(|metal| {
                roughness
                    .as_ref()
                    .is_some_and(|other| !lie_alike(metal, other))
            })
            .is_some()
        {
            self.warn("its image for metalness lies otherwise than its roughness, and is not read");
        }
        // These channels suit grey images, and one that serves both as glTF's do.
        let inverts = is_gloss && roughness.is_some();
        let mix = |[rough, metal]: [[u8; 4]; 2]| {
            [
                255,
                if inverts { 255 - rough[1] } else { rough[1] },
                metal[2],
                255,
            ]
        };
        material.metallic_roughness_texture = packed(
            [roughness.as_ref(), metal.as_ref()],
            &self.textures.allowance,
            mix,
        )?;
        material.roughness = roughness.map_or(material.roughness, |_| 1.0);
        material.metallic = metal.map_or(material.metallic, |_| 1.0);
        Ok(())
    }

    /// A layered or shader texture stands for the first file under it.
    fn texture(&mut self, role: Role) -> Result<Option<Texture>> {
        let Some(own) = self.maps.get(role) else {
            return Ok(None);
        };
        let name = quoted(&own.element.name);
        let uv_set = uv_set(own, self.mesh);
        let Some(file) = own.file_textures.first() else {
            self.warn(format_args!(
                "its texture {name} is procedural, and is left out"
            ));
            return Ok(None);
        };
        if uv_set > 1 {
            self.warn(format_args!(
                "its texture {name} uses a UV set after the mesh's second, and is left out"
            ));
            return Ok(None);
        }
        if own.file_textures.len() > 1 {
            let count = own.file_textures.len();
            self.warn(format_args!(
                "of the {count} layers of its texture {name}, only the lowest is read"
            ));
        }
        let texture = self.textures.get(self.context, file)?;
        Ok(texture.map(|texture| Texture { uv_set, ..texture }))
    }

    fn warn(&mut self, message: impl Display) {
        let place = place("material", &self.own.element);
        self.context
            .problems
            .add(&fault::UNSUPPORTED_TEXTURE, place, message);
    }
}

/// A texture names its set. One that names none of the mesh's has the first.
fn uv_set(texture: &ufbx::Texture, mesh: &ufbx::Mesh) -> usize {
    let named = texture
        .file_textures
        .first()
        .filter(|file| !file.uv_set.is_empty());
    named
        .and_then(|file| {
            mesh.uv_sets
                .iter()
                .position(|set| *set.name == *file.uv_set)
        })
        .unwrap_or(0)
}

fn color(map: &ufbx::MaterialMap, default: f32) -> Vec3 {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let own = Vec3::from([x, y, z].map(|number| number as f32));
    if map.has_value && own.is_finite() {
        own.max(Vec3::ZERO)
    } else {
        Vec3::splat(default)
    }
}

fn number(map: &ufbx::MaterialMap, default: f32) -> f32 {
    color(map, default).x
}
