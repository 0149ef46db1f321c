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
    built: HashMap<Option<u32>, Arc<Material>>,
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
    ) -> Result<Arc<Material>> {
        let key = own.map(|own| own.element.typed_id);
        if !self.built.contains_key(&key) {
            let material = own.map(|own| self.build(context, own)).transpose()?;
            self.built
                .insert(key, Arc::new(material.unwrap_or_default()));
        }
        Ok(self.built[&key].clone())
    }

    /// In FBX a texture takes the place of its colour, where in glTF it multiplies it.
    fn build(&mut self, context: &mut Context<'_>, own: &ufbx::Material) -> Result<Material> {
        let pbr = &own.pbr;
        let mut material = Material {
            name: own.element.name.to_string(),
            base_color_texture: self.texture(context, &pbr.base_color)?,
            normal_texture: self.texture(context, &pbr.normal_map)?,
            emissive_texture: self.texture(context, &pbr.emission_color)?,
            occlusion_texture: self.texture(context, &pbr.ambient_occlusion)?,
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
    ) -> Result<Option<Texture>> {
        // A layered or shader texture stands for the first file under it.
        let file = map
            .texture
            .as_ref()
            .and_then(|texture| texture.file_textures.first());
        match self.textures.as_mut().zip(file) {
            Some((textures, file)) => textures.get(context, file),
            None => Ok(None),
        }
    }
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
