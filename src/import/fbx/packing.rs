//! Putting images that FBX keeps apart into the channels where glTF has them.

use std::sync::Arc;

use crate::import::error::Result;
use crate::import::images::ImageAllowance;
use crate::mesh::{AlphaMode, Image, Texture};

/// One texture of the larger's size, whose pixels `mix` makes from both. One that is missing is white.
pub(super) fn packed(
    textures: [Option<&Texture>; 2],
    allowance: &ImageAllowance,
    mix: impl Fn([[u8; 4]; 2]) -> [u8; 4],
) -> Result<Option<Texture>> {
    let mut present = textures.into_iter().flatten();
    let size = |axis: usize| {
        present
            .clone()
            .map(|own| own.image.size()[axis])
            .max()
            .unwrap_or(0)
    };
    let [width, height] = [0, 1].map(size);
    let Some(first) = present.next() else {
        return Ok(None);
    };
    allowance.reserve([width, height])?;
    let images = textures
        .map(|texture| texture.map(|own| (own.image.size(), own.image.rgba().as_chunks::<4>().0)));
    let pixel = |x: u32, y: u32| {
        images.map(|image| {
            image.map_or([255; 4], |([own_width, own_height], pixels)| {
                let scaled = |at: u32, own: u32, whole: u32| {
                    (u64::from(at) * u64::from(own) / u64::from(whole)) as usize
                };
                pixels[scaled(y, own_height, height) * own_width as usize
                    + scaled(x, own_width, width)]
            })
        })
    };
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let rgba = pixels.flat_map(|(x, y)| mix(pixel(x, y))).collect();
    Ok(Some(Texture {
        image: Arc::new(Image::new([width, height], rgba)?),
        ..first.clone()
    }))
}

/// Whether both lie on the mesh in the same way, so that they can be one.
pub(super) fn lie_alike(a: &Texture, b: &Texture) -> bool {
    a.uv_set == b.uv_set && a.transform == b.transform
}

fn pixels(image: &Image) -> impl Iterator<Item = [u8; 4]> {
    image.rgba().as_chunks().0.iter().copied()
}

pub(super) fn has_alpha(image: &Image) -> bool {
    pixels(image).any(|[.., alpha]| alpha < 255)
}

/// Hair and leaves are cut out, which needs no sorting. What is mostly half clear, as a veil is, is blended.
pub(super) fn alpha_mode(image: &Image) -> AlphaMode {
    let count = |alphas: std::ops::RangeInclusive<u8>| {
        pixels(image)
            .filter(|[.., alpha]| alphas.contains(alpha))
            .count()
    };
    if count(16..=223) > 3 * count(224..=255) {
        AlphaMode::Blend
    } else {
        AlphaMode::Mask(0.5)
    }
}

/// Normals are mostly blue, and heights grey.
pub(super) fn holds_normals(image: &Image) -> bool {
    let is_blue = |&[red, green, blue, _]: &[u8; 4]| blue > red.max(green).saturating_add(32);
    2 * pixels(image).filter(is_blue).count() > image.rgba().len() / 4
}
