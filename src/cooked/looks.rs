//! Images and materials.

use std::sync::Arc;

use glam::Affine2;

use super::bytes::{PLACE, Sink, Source};
use super::toon::{read_binds, read_mtoon, write_binds, write_mtoon};
use crate::error::{Error, require};
use crate::mesh::{AlphaMode, Filter, Image, Material, Texture, Wrap};
use crate::model::{Distinct, Model};

const WRAPS: [Wrap; 3] = [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp];
const FILTERS: [Filter; 2] = [Filter::Nearest, Filter::Linear];
const MIPMAP_FILTERS: [Option<Filter>; 3] = [None, Some(Filter::Nearest), Some(Filter::Linear)];

/// Whether images are read, and how large they may become.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    pub textures: bool,
    /// Of any one image.
    pub image_pixels: u64,
    /// Of all, when decoded.
    pub image_bytes: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            textures: true,
            image_pixels: Image::MOST_PIXELS,
            image_bytes: Image::MOST_BYTES_IN_ALL,
        }
    }
}

pub(super) fn write<'a>(sink: &mut Sink, model: &'a Model) -> Distinct<'a, Material> {
    let materials = model.distinct_materials();
    let images = model.distinct_images();
    sink.list(&images.items, |sink, image| {
        let file = image.as_file();
        sink.plain(image.size())
            .flag(file.is_some())
            .array(file.as_deref().unwrap_or_else(|| image.rgba()));
    });
    sink.list(&materials.items, |sink, material| {
        sink.text(&material.name)
            .plain(material.base_color.to_array())
            .plain(material.emissive);
        sink.plain([
            material.metallic,
            material.roughness,
            material.normal_scale,
            material.occlusion_strength,
        ]);
        match material.alpha_mode {
            AlphaMode::Opaque => sink.plain(0_u8),
            AlphaMode::Blend => sink.plain(1_u8),
            AlphaMode::Mask(cutoff) => sink.plain(2_u8).plain(cutoff),
        };
        sink.flag(material.double_sided).flag(material.unlit);
        write_textures(sink, material.gltf_textures(), &images);
        sink.list(material.mtoon.as_deref(), |sink, toon| {
            write_mtoon(sink, toon);
            write_textures(sink, toon.textures(), &images);
        });
        write_binds(sink, &material.binds);
    });
    materials
}

fn write_textures<const N: usize>(
    sink: &mut Sink,
    textures: [Option<&Texture>; N],
    images: &Distinct<'_, Image>,
) {
    for texture in textures {
        sink.list(texture, |sink, texture| {
            sink.index(images.index(&texture.image))
                .flag(texture.uv_set != 0);
            sink.plain(Affine2::from(texture.transform).to_cols_array());
            sink.choice(&WRAPS, texture.wrap[0])
                .choice(&WRAPS, texture.wrap[1]);
            sink.choice(&FILTERS, texture.mag_filter)
                .choice(&FILTERS, texture.min_filter);
            sink.choice(&MIPMAP_FILTERS, texture.mipmap_filter);
        });
    }
}

pub(super) fn read(source: &mut Source<'_>, budget: &Budget) -> Result<Vec<Arc<Material>>, Error> {
    let mut decoded_bytes = 0_u64;
    let images = source.list(|source| {
        let (size, is_file, bytes): ([u32; 2], _, _) =
            (source.plain()?, source.flag()?, source.bytes()?);
        if !budget.textures {
            return Ok(None);
        }
        let pixels = u64::from(size[0]) * u64::from(size[1]);
        decoded_bytes = decoded_bytes.saturating_add(pixels.saturating_mul(4));
        let fits =
            (1..=budget.image_pixels).contains(&pixels) && decoded_bytes <= budget.image_bytes;
        require!(
            fits,
            PLACE,
            "an image of {}x{} pixels is empty, or past the limit for images",
            size[0],
            size[1]
        );
        let image = if is_file {
            undecoded(size, bytes)?
        } else {
            Image::new(size, bytes.to_vec())?
        };
        Ok(Some(Arc::new(image)))
    })?;
    source.list(|source| read_material(source, &images).map(Arc::new))
}

#[cfg(feature = "images")]
fn undecoded(size: [u32; 2], file: &[u8]) -> Result<Image, Error> {
    require!(
        crate::mesh::codec::size(file) == Ok(size),
        PLACE,
        "an image is not a PNG, JPEG or WebP file of its size"
    );
    Ok(Image::undecoded(size, file))
}

#[cfg(not(feature = "images"))]
fn undecoded(_: [u32; 2], _: &[u8]) -> Result<Image, Error> {
    Err(Error::invalid(
        PLACE,
        "its textures need Sinew's cargo feature `images`, or `Reader::with_textures(false)`",
    ))
}

fn read_material(
    source: &mut Source<'_>,
    images: &[Option<Arc<Image>>],
) -> Result<Material, Error> {
    let name = source.text()?.to_owned();
    let base_color = source.floats()?.into();
    let emissive = source.floats()?.into();
    let [metallic, roughness, normal_scale, occlusion_strength] = source.floats()?;
    let alpha_mode =
        match source.choice(&[Some(AlphaMode::Opaque), Some(AlphaMode::Blend), None])? {
            Some(mode) => mode,
            None => AlphaMode::Mask(source.float()?),
        };
    let double_sided = source.flag()?;
    let unlit = source.flag()?;
    let textures = read_textures(source, images)?;
    let mtoon = source.optional(|source| {
        let mut toon = read_mtoon(source)?;
        toon.set_textures(read_textures(source, images)?);
        Ok(Box::new(toon))
    })?;
    let mut material = Material {
        mtoon,
        binds: read_binds(source)?,
        name,
        base_color,
        metallic,
        roughness,
        normal_scale,
        occlusion_strength,
        emissive,
        alpha_mode,
        double_sided,
        unlit,
        ..Material::default()
    };
    material.set_gltf_textures(textures);
    Ok(material)
}

fn read_textures<const N: usize>(
    source: &mut Source<'_>,
    images: &[Option<Arc<Image>>],
) -> Result<[Option<Texture>; N], Error> {
    let mut textures = [const { None }; N];
    for texture in &mut textures {
        *texture = source
            .optional(|source| read_texture(source, images))?
            .flatten();
    }
    Ok(textures)
}

fn read_texture(
    source: &mut Source<'_>,
    images: &[Option<Arc<Image>>],
) -> Result<Option<Texture>, Error> {
    let image = source.pick(images)?;
    let uv_set = usize::from(source.flag()?);
    let transform = Affine2::from_cols_array(&source.floats()?).into();
    let wrap = [source.choice(&WRAPS)?, source.choice(&WRAPS)?];
    let mag_filter = source.choice(&FILTERS)?;
    let min_filter = source.choice(&FILTERS)?;
    let mipmap_filter = source.choice(&MIPMAP_FILTERS)?;
    Ok(image.clone().map(|image| Texture {
        image,
        uv_set,
        transform,
        wrap,
        mag_filter,
        min_filter,
        mipmap_filter,
    }))
}
