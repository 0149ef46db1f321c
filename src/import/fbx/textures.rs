//! Images that are embedded, or lie beside the file under whatever path they once had.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec2};
use image::ImageFormat;

use super::context::{Context, affine, place};
use crate::import::error::{ErrorKind, ImportError, Result, quoted};
use crate::import::fault;
use crate::import::fetcher::Fetcher;
use crate::import::images::{self, ImageAllowance};
use crate::import::limits::Limits;
use crate::mesh::{Image, Texture, Wrap, codec};

pub(super) struct Textures<'a, 'f> {
    fetcher: &'a mut Fetcher<'f>,
    pub allowance: ImageAllowance,
    /// By the file's name.
    images: HashMap<String, Option<Arc<Image>>>,
}

impl<'a, 'f> Textures<'a, 'f> {
    pub fn new(limits: &Limits, fetcher: &'a mut Fetcher<'f>) -> Self {
        Self {
            fetcher,
            allowance: ImageAllowance::new(limits),
            images: HashMap::new(),
        }
    }

    /// Only a limit is an error; any other fault is a warning.
    pub fn get(
        &mut self,
        context: &mut Context<'_>,
        own: &ufbx::Texture,
    ) -> Result<Option<Texture>> {
        let key = format!("{}|{}", own.absolute_filename, own.relative_filename);
        if !self.images.contains_key(&key) {
            let image = match self.read(own) {
                Ok(image) => Some(Arc::new(image)),
                Err(error) if error.kind() == ErrorKind::Limit => {
                    return Err(error.at(place("texture", &own.element)));
                }
                Err(error) => {
                    let message = format_args!("{}; a neutral texture stands in", error.message());
                    context.problems.add(
                        &fault::MISSING_TEXTURE,
                        place("texture", &own.element),
                        message,
                    );
                    None
                }
            };
            self.images.insert(key.clone(), image);
        }
        let wrap = |mode| {
            if mode == ufbx::WrapMode::Clamp {
                Wrap::Clamp
            } else {
                Wrap::Repeat
            }
        };
        Ok(self.images[&key].clone().map(|image| Texture {
            wrap: [wrap(own.wrap_u), wrap(own.wrap_v)],
            transform: uv_transform(own).into(),
            ..Texture::new(image)
        }))
    }

    fn read(&mut self, own: &ufbx::Texture) -> Result<Image> {
        let stale = if own.absolute_filename.is_empty() {
            &own.relative_filename
        } else {
            &own.absolute_filename
        };
        let stale = stale.replace('\\', "/");
        let name = stale.rsplit('/').next().unwrap_or_default();
        let fetched;
        let bytes = if own.content.is_empty() {
            fetched = self.find(&own.relative_filename, &stale, name)?;
            &fetched[..]
        } else {
            &own.content[..]
        };
        let broken = |cause: String| {
            ImportError::new(
                ErrorKind::Invalid,
                format_args!("cannot decode {}: {}", quoted(name), cause.trim_end()),
            )
        };
        // TGA has no mark in its bytes.
        if codec::format(bytes).is_err() && name.to_lowercase().ends_with(".tga") {
            let size = codec::size_as(bytes, ImageFormat::Tga).map_err(broken)?;
            self.allowance.reserve(size)?;
            return Ok(Image::new(
                size,
                codec::decode_as(bytes, size, ImageFormat::Tga).map_err(broken)?,
            )?);
        }
        let size = images::size(bytes).map_err(broken)?;
        self.allowance.reserve(size)?;
        images::decode(bytes, size).map_err(broken)
    }

    /// The absolute path is another machine's, and is never followed.
    fn find(&mut self, relative: &str, stale: &str, name: &str) -> Result<Arc<Vec<u8>>> {
        let folder = stale.rsplit('/').nth(1).unwrap_or("textures");
        let paths = [
            relative.to_owned(),
            name.to_owned(),
            format!("{folder}/{name}"),
            format!("textures/{name}"),
            format!("../textures/{name}"),
            format!("../{folder}/{name}"),
        ];
        // The folder that the user gave comes first.
        let searched = paths[1..4].iter().map(|path| (true, path));
        let tries = searched.chain(paths.iter().map(|path| (false, path)));
        for (is_searched, path) in tries.filter(|_| !name.is_empty()) {
            let found = if is_searched {
                self.fetcher.search(path)
            } else {
                self.fetcher.read(path)
            };
            match found {
                Ok((bytes, _)) => return Ok(bytes),
                Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
                Err(_) => {}
            }
        }
        let message = format!(
            "{} is not beside the file, or in a folder `textures` there or above; --textures names another",
            quoted(name)
        );
        Err(ImportError::new(
            ErrorKind::Io(std::io::ErrorKind::NotFound),
            message,
        ))
    }
}

/// The texture's own transform is for a v that runs upwards.
fn uv_transform(own: &ufbx::Texture) -> Affine2 {
    let matrix = affine(&own.uv_to_texture);
    let level = |axis: glam::Vec3A| Vec2::new(axis.x, axis.y);
    let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
    let transform =
        flip * Affine2::from_cols(
            level(matrix.x_axis),
            level(matrix.y_axis),
            level(matrix.translation),
        ) * flip;
    if own.has_uv_transform && transform.is_finite() {
        transform
    } else {
        Affine2::IDENTITY
    }
}
