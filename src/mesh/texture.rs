//! How an image is laid over a mesh.

use std::sync::Arc;

use super::image::Image;
use crate::math::Transform2D;

/// An image, and how it is laid over a mesh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Texture {
    /// Materials that share an `Arc` share one copy on the GPU.
    pub image: Arc<Image>,
    /// Which of the mesh's two sets of texture coordinates is used.
    pub uv_set: usize,
    /// Applied to the coordinates.
    pub transform: Transform2D,
    /// What lies beyond the image, along u and along v.
    pub wrap: [Wrap; 2],
    /// The filter for an enlarged image.
    pub mag_filter: Filter,
    /// The filter for a reduced image.
    pub min_filter: Filter,
    /// The filter between mipmaps, or none to use only the full image.
    pub mipmap_filter: Option<Filter>,
}

impl Texture {
    /// Repeats `image` over the first set of coordinates, smoothly filtered.
    pub fn new(image: Arc<Image>) -> Self {
        Self {
            image,
            uv_set: 0,
            transform: Transform2D::IDENTITY,
            wrap: [Wrap::Repeat; 2],
            mag_filter: Filter::Linear,
            min_filter: Filter::Linear,
            mipmap_filter: Some(Filter::Linear),
        }
    }
}

/// What lies beyond an image's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// The image again, every other one mirrored.
    Mirror,
    /// The edge's colour.
    Clamp,
}

/// How an image is read between its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest pixel.
    Nearest,
    /// A mix of the pixels around.
    Linear,
}
