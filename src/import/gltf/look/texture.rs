//! Reads how a material lays an image over a mesh.

use std::sync::Arc;

use glam::Vec2;
use gltf::json::texture::{MagFilter, MinFilter, WrappingMode};

use crate::import::error::Result;
use crate::import::gltf::document::Document;
use crate::import::gltf::extensions::TEXTURE_TRANSFORM;
use crate::import::gltf::json::Json;
use crate::math::Transform2D;
use crate::mesh::{Filter, Image, Texture, Wrap};

/// One use of a texture, whose image is not decoded yet.
#[derive(Clone, Copy)]
pub(super) struct TextureUse<'a> {
    /// The material's reference to the texture.
    pub info: Json<'a>,
    pub texture: Json<'a>,
    pub image: usize,
    /// Which of the mesh's two sets holds the coordinates.
    pub uv_slot: usize,
}

/// The number of the file's `TEXCOORD_n` that a reference to a texture uses.
pub(super) fn uv_set(info: Json) -> Result<usize> {
    let replaced = info.extension(TEXTURE_TRANSFORM).get("texCoord").present();
    replaced.unwrap_or(info.get("texCoord")).integer_or(0)
}

impl TextureUse<'_> {
    pub fn build(self, document: &Document, image: Arc<Image>) -> Texture {
        let mut texture = Texture::new(image);
        texture.uv_set = self.uv_slot;
        texture.transform = document
            .tolerate(self.transform())
            .unwrap_or(texture.transform);
        if let Some(sampler) = self.texture.get("sampler").set() {
            let sampler = document.samplers.follow(sampler);
            document.tolerate(sampler.and_then(|sampler| apply_sampler(sampler, &mut texture)));
        }
        texture
    }

    pub fn transform(self) -> Result<Transform2D> {
        let json = self.info.extension(TEXTURE_TRANSFORM);
        let rotation = json
            .get("rotation")
            .present()
            .map_or(Ok(0.0), Json::float)?;
        // The extension turns anticlockwise as the image is seen, where v runs downwards.
        Ok(Transform2D::new(
            Vec2::from(json.get("offset").floats_or([0.0; 2])?),
            -rotation,
            Vec2::from(json.get("scale").floats_or([1.0; 2])?),
        ))
    }
}

fn apply_sampler(sampler: Json, texture: &mut Texture) -> Result<()> {
    use Filter::{Linear, Nearest};
    for (wrap, key) in texture.wrap.iter_mut().zip(["wrapS", "wrapT"]) {
        *wrap = match sampler.get(key).constant_or(WrappingMode::Repeat)? {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::ClampToEdge => Wrap::Clamp,
        };
    }
    texture.mag_filter = match sampler.get("magFilter").constant_or(MagFilter::Linear)? {
        MagFilter::Nearest => Nearest,
        MagFilter::Linear => Linear,
    };
    let reduced = sampler
        .get("minFilter")
        .constant_or(MinFilter::LinearMipmapLinear)?;
    (texture.min_filter, texture.mipmap_filter) = match reduced {
        MinFilter::Nearest => (Nearest, None),
        MinFilter::Linear => (Linear, None),
        MinFilter::NearestMipmapNearest => (Nearest, Some(Nearest)),
        MinFilter::LinearMipmapNearest => (Linear, Some(Nearest)),
        MinFilter::NearestMipmapLinear => (Nearest, Some(Linear)),
        MinFilter::LinearMipmapLinear => (Linear, Some(Linear)),
    };
    Ok(())
}
