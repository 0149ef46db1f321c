//! Lambert, Phong and the programs' own shaders, as ufbx maps them to metal and roughness.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;

use super::context::{Context, place};
use super::textures::Textures;
use crate::import::error::Result;
use crate::import::fault;
use crate::import::fetch::Fetcher;
use crate::import::limits::Limits;
use crate::mesh::{AlphaMode, Material, Texture};

pub(super) struct Materials<'a, 'f> {
    textures: Option<Textures<'a, 'f>>,
    /// By its id and its textures' UV sets, which depend on the mesh.
    built: HashMap<Option<(u32, [usize; 4])>, Arc<Material>>,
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
        let key = own.map(|own| {
            (
                own.element.typed_id,
                textured_maps(own).map(|map| uv_set(map, mesh)),
            )
        });
        if !self.built.contains_key(&key) {
            let material = own.map(|own| self.build(context, own, mesh)).transpose()?;
            self.built
                .insert(key, Arc::new(material.unwrap_or_default()));
        }
        Ok(self.built[&key].clone())
    }

    /// In FBX a texture takes the place of its colour, where in glTF it multiplies it.
    fn build(
        &mut self,
        context: &mut Context<'_>,
        own: &ufbx::Material,
        mesh: &ufbx::Mesh,
    ) -> Result<Material> {
        let pbr = &own.pbr;
        let [color_map, normal_map, emissive_map, occlusion_map] = textured_maps(own);
        let mut material = Material {
            name: own.element.name.to_string(),
            base_color_texture: self.texture(context, color_map, mesh)?,
            normal_texture: self.texture(context, normal_map, mesh)?,
            emissive_texture: self.texture(context, emissive_map, mesh)?,
            occlusion_texture: self.texture(context, occlusion_map, mesh)?,
            metallic: number(&pbr.metalness, 0.0).min(1.0),
            roughness: number(&pbr.roughness, 1.0).min(1.0),
            // Few FBX materials say, and the programs that write them draw both sides.
            double_sided: own.features.double_sided.enabled
                || !own.features.double_sided.is_explicit,
            unlit: own.features.unlit.enabled,
            ..Material::default()
        };
        let unless_textured =
            |texture: &Option<Texture>, own: Vec3| if texture.is_some() { Vec3::ONE } else { own };
        let alpha = number(&pbr.opacity, 1.0).min(1.0);
        let base_color = color(&pbr.base_color, 1.0) * number(&pbr.base_factor, 1.0);
        // The colour under a texture is often black, which cannot stand in for it.
        let is_placeholder = pbr.base_color.texture.is_some() && base_color == Vec3::ZERO;
        let base_color = if is_placeholder {
            Vec3::ONE
        } else {
            base_color.min(Vec3::ONE)
        };
        material.base_color =
            unless_textured(&material.base_color_texture, base_color).extend(alpha);
        material.emissive =
            (unless_textured(&material.emissive_texture, color(&pbr.emission_color, 0.0))
                * number(&pbr.emission_factor, 1.0))
            .min(Vec3::MAX);
        let cutouts = [
            &pbr.opacity,
            &own.fbx.transparency_color,
            &own.fbx.transparency_factor,
        ];
        let cutout = cutouts.into_iter().find_map(|map| map.texture.as_deref());
        material.alpha_mode = match cutout {
            Some(_) => AlphaMode::Mask(0.5),
            None if alpha < 1.0 => AlphaMode::Blend,
            None => AlphaMode::Opaque,
        };
        let color_file = pbr
            .base_color
            .texture
            .as_ref()
            .map(|texture| &*texture.filename);
        let unread = [
            (
                "opacity",
                cutout.is_some_and(|cutout| Some(&*cutout.filename) != color_file),
            ),
            ("roughness", pbr.roughness.texture.is_some()),
            ("metalness", pbr.metalness.texture.is_some()),
        ];
        for (what, _) in unread
            .into_iter()
            .filter(|&(_, is_unread)| is_unread && self.textures.is_some())
        {
            let message = format_args!("its own image for {what} is not read");
            context.problems.add(
                &fault::UNSUPPORTED_TEXTURE,
                place("material", &own.element),
                message,
            );
        }
        Ok(material)
    }

    fn texture(
        &mut self,
        context: &mut Context<'_>,
        map: &ufbx::MaterialMap,
        mesh: &ufbx::Mesh,
    ) -> Result<Option<Texture>> {
        let Some((textures, file)) = self.textures.as_mut().zip(file_of(map)) else {
            return Ok(None);
        };
        let uv_set = uv_set(map, mesh);
        if uv_set > 1 {
            let message = "it uses a UV set after the mesh's second, and is left out";
            context.problems.add(
                &fault::UNSUPPORTED_TEXTURE,
                place("texture", &file.element),
                message,
            );
            return Ok(None);
        }
        Ok(textures
            .get(context, file)?
            .map(|texture| Texture { uv_set, ..texture }))
    }
}

fn textured_maps(own: &ufbx::Material) -> [&ufbx::MaterialMap; 4] {
    let pbr = &own.pbr;
    [
        &pbr.base_color,
        &pbr.normal_map,
        &pbr.emission_color,
        &pbr.ambient_occlusion,
    ]
}

/// A layered or shader texture stands for the first file under it.
fn file_of(map: &ufbx::MaterialMap) -> Option<&ufbx::Texture> {
    Some(map.texture.as_ref()?.file_textures.first()?)
}

/// A texture names its set. One that names none of the mesh's has the first.
fn uv_set(map: &ufbx::MaterialMap, mesh: &ufbx::Mesh) -> usize {
    let named = file_of(map).filter(|file| !file.uv_set.is_empty());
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
