//! Textures, with their samplers and images.

use std::collections::HashMap;

use glam::Affine2;
use gltf::json::extensions::texture::{
    self as extensions, TextureTransform, TextureTransformOffset, TextureTransformRotation,
    TextureTransformScale,
};
use gltf::json::image::MimeType;
use gltf::json::texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self as schema, Index};
use image::ImageFormat;
use serde_json::{Value, json};

use super::document::{Output, index};
use super::paths::{items, whole};
use crate::error::Error;
use crate::math::Transform2D;
use crate::mesh::{Filter, Image, Texture, Wrap, codec};

/// Writes each image once.
pub(super) struct Textures {
    written: HashMap<*const Image, Index<schema::Image>>,
    /// By their files' length, the images that the document came with, and where each starts in its binary chunk.
    old: HashMap<usize, Vec<(usize, usize)>>,
}

impl Textures {
    pub fn new(root: &Value) -> Self {
        let mut old: HashMap<usize, Vec<_>> = HashMap::new();
        for (index, image) in items(&root["images"]).iter().enumerate() {
            let view = whole(&image["bufferView"]).map(|view| &root["bufferViews"][view]);
            if let Some(view) = view.filter(|view| view["buffer"] == 0) {
                let [start, length] =
                    ["byteOffset", "byteLength"].map(|key| whole(&view[key]).unwrap_or(0));
                old.entry(length).or_default().push((index, start));
            }
        }
        Self {
            written: HashMap::new(),
            old,
        }
    }

    pub fn info(&mut self, texture: &Texture, document: &mut Output) -> Result<Info, Error> {
        let source = self.image(&texture.image, document)?;
        let sampler = document.add(sampler(texture));
        let index = document.add(schema::Texture {
            source,
            sampler: Some(sampler),
            name: None,
            extensions: None,
            extras: None,
        });
        let tex_coord = texture.uv_set.min(1) as u32;
        Ok(Info {
            index,
            tex_coord,
            extensions: (texture.transform != Transform2D::IDENTITY)
                .then(|| transform(texture.transform, tex_coord, document)),
            extras: None,
        })
    }

    /// PNG and JPEG files stay as they are. Any other would need an extension, and becomes a PNG.
    fn image(
        &mut self,
        image: &Image,
        document: &mut Output,
    ) -> Result<Index<schema::Image>, Error> {
        if let Some(&written) = self.written.get(&std::ptr::from_ref(image)) {
            return Ok(written);
        }
        let png;
        let (file, format) = match image.encoded().map(|file| (file, codec::format(file))) {
            Some((file, Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)))) => (file, format),
            _ => {
                png = codec::png(image.size(), image.rgba())
                    .map_err(|error| Error::invalid("an image", error))?;
                (&png[..], ImageFormat::Png)
            }
        };
        let mut alike = self.old.get(&file.len()).into_iter().flatten();
        let old = alike.find(|&&(_, start)| {
            let bytes = document.binary.get(start..);
            bytes.is_some_and(|bytes| bytes.starts_with(file))
        });
        let written = match old {
            Some(&(old, _)) => index(old),
            None => {
                let view = document.view(file, None);
                document.add(schema::Image {
                    buffer_view: Some(view),
                    mime_type: Some(MimeType(format.to_mime_type().to_owned())),
                    uri: None,
                    name: None,
                    extensions: None,
                    extras: None,
                })
            }
        };
        self.written.insert(image, written);
        Ok(written)
    }
}

/// It goes among `others`, which alone the crate has for normal and occlusion textures too.
fn transform(transform: Transform2D, tex_coord: u32, document: &mut Output) -> extensions::Info {
    let (offset, rotation, scale) = transform.parts();
    let [given, written] = [transform, Transform2D::new(offset, rotation, scale)]
        .map(|transform| Affine2::from(transform).matrix2.y_axis);
    if given.distance(written) > 1e-4 * given.length() {
        document.warn("the shear of a texture's coordinates is left out");
    }
    let transform = TextureTransform {
        offset: TextureTransformOffset(offset.to_array()),
        // The extension turns the other way, since v runs downwards.
        rotation: TextureTransformRotation(-rotation),
        scale: TextureTransformScale(scale.to_array()),
        // The crate would write none as `null`.
        tex_coord: Some(tex_coord),
        extras: None,
    };
    let mut all = extensions::Info::default();
    all.others
        .insert(document.declare("KHR_texture_transform"), json!(transform));
    all
}

fn sampler(texture: &Texture) -> Sampler {
    use Filter::{Linear, Nearest};

    let [wrap_s, wrap_t] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => WrappingMode::Repeat,
        Wrap::Mirror => WrappingMode::MirroredRepeat,
        Wrap::Clamp => WrappingMode::ClampToEdge,
    });
    let mag_filter = match texture.mag_filter {
        Nearest => MagFilter::Nearest,
        Linear => MagFilter::Linear,
    };
    let min_filter = match (texture.min_filter, texture.mipmap_filter) {
        (Nearest, None) => MinFilter::Nearest,
        (Linear, None) => MinFilter::Linear,
        (Nearest, Some(Nearest)) => MinFilter::NearestMipmapNearest,
        (Linear, Some(Nearest)) => MinFilter::LinearMipmapNearest,
        (Nearest, Some(Linear)) => MinFilter::NearestMipmapLinear,
        (Linear, Some(Linear)) => MinFilter::LinearMipmapLinear,
    };
    Sampler {
        wrap_s: Valid(wrap_s),
        wrap_t: Valid(wrap_t),
        mag_filter: Some(Valid(mag_filter)),
        min_filter: Some(Valid(min_filter)),
        ..Default::default()
    }
}
