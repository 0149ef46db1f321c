//! Finds the images that textures use, weighs them all, and only then decodes each once.

use std::collections::HashMap;
use std::sync::Arc;

use crate::import::error::{ErrorKind, ImportError, Result, quoted};
use crate::import::fault;
use crate::import::gltf::document::Document;
use crate::import::gltf::extensions::{BASISU, WEBP};
use crate::import::gltf::json::Json;
use crate::import::images::{self, ImageAllowance};
use crate::import::limits::Limits;
use crate::mesh::Image;

pub(super) struct Images<'d, 'a, 'f> {
    document: &'d Document<'a, 'f>,
    allowance: ImageAllowance,
    states: HashMap<usize, State<'d>>,
}

enum State<'d> {
    Weighed(Encoded<'d>, [u32; 2]),
    Decoded(Arc<Image>),
    Unusable,
}

enum Encoded<'d> {
    InView(&'d [u8]),
    Fetched(Arc<Vec<u8>>),
}

impl Encoded<'_> {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::InView(bytes) => bytes,
            Self::Fetched(bytes) => bytes,
        }
    }
}

impl<'d, 'a, 'f> Images<'d, 'a, 'f> {
    pub fn new(document: &'d Document<'a, 'f>, limits: &'d Limits) -> Self {
        Self {
            document,
            allowance: ImageAllowance::new(limits),
            states: HashMap::new(),
        }
    }

    /// The index of the first of a texture's images whose header can be read.
    ///
    /// Only a limit is an error; any other fault is a warning.
    pub fn choose(&mut self, texture: Json) -> Result<Option<usize>> {
        let document = self.document;
        let mut sources = [texture.extension(WEBP), texture, texture.extension(BASISU)]
            .into_iter()
            .filter_map(|holder| holder.get("source").set())
            .peekable();
        if sources.peek().is_none() {
            let message = "the texture has no image in a format that Sinew reads";
            document.warn(&fault::UNSUPPORTED_TEXTURE, texture, message);
        }
        for index in sources.filter_map(|source| document.tolerate(document.images.index(source))) {
            if !self.states.contains_key(&index) {
                let state = match self.weigh(index) {
                    Ok(state) => state,
                    Err(error) if error.kind() == ErrorKind::Limit => {
                        return Err(error.at(document.images.at(index)));
                    }
                    Err(error) => self.give_up(index, error.message()),
                };
                self.states.insert(index, state);
            }
            if !matches!(self.states[&index], State::Unusable) {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// The size of an image that was chosen and is not yet decoded.
    pub fn size(&self, index: usize) -> [u32; 2] {
        match self.states[&index] {
            State::Weighed(_, size) => size,
            _ => [0; 2],
        }
    }

    /// Counts one more image of this size against the limits.
    pub fn reserve(&self, size: [u32; 2]) -> Result<()> {
        self.allowance.reserve(size)
    }

    /// An image that was chosen, unless it turns out to be broken.
    pub fn decode(&mut self, index: usize) -> Option<Arc<Image>> {
        if let State::Weighed(encoded, size) = &self.states[&index] {
            let state = match images::decode(encoded.bytes(), *size) {
                Ok(image) => State::Decoded(Arc::new(image)),
                Err(cause) => self.give_up(index, &broken(self.document.images.at(index), &cause)),
            };
            self.states.insert(index, state);
        }
        match &self.states[&index] {
            State::Decoded(image) => Some(image.clone()),
            _ => None,
        }
    }

    fn weigh(&self, index: usize) -> Result<State<'d>> {
        let document = self.document;
        let image = document.images.at(index);
        let encoded = match image.get("bufferView").set() {
            Some(view) => Encoded::InView(document.view_bytes(document.views.index(view)?)?),
            None => Encoded::Fetched(document.image_file(index)?),
        };
        // Thousands of tiny images could all name one long run of bytes.
        self.allowance.bytes.spend(encoded.bytes().len() as u64)?;
        let size = images::size(encoded.bytes())
            .map_err(|cause| ImportError::new(ErrorKind::Invalid, broken(image, &cause)))?;
        self.reserve(size)?;
        Ok(State::Weighed(encoded, size))
    }

    fn give_up(&self, index: usize, cause: &str) -> State<'d> {
        let message = format_args!("{cause}; a neutral texture stands in");
        let image = self.document.images.at(index);
        self.document.warn(&fault::MISSING_TEXTURE, image, message);
        State::Unusable
    }
}

fn broken(image: Json, cause: &str) -> String {
    let file = image
        .get("uri")
        .text()
        .filter(|uri| !uri.starts_with("data:"));
    let name = Some(file.unwrap_or(image.name())).filter(|name| !name.is_empty());
    let name = name.map_or("the image".to_owned(), quoted);
    format!("cannot decode {name}: {}", cause.trim_end())
}
