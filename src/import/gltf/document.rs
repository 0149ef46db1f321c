//! One file in the middle of being loaded: its tables, its bytes, and what was found wrong so far.

use std::cell::{OnceCell, RefCell};
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use super::codec::meshopt;
use super::json::{Json, Table};
use super::uri::refuse_foreign_buffer;
use crate::import::error::{ErrorKind, Result};
use crate::import::fault::{self, Fault};
use crate::import::fetcher::Fetcher;
use crate::import::problem::{Problems, Subject};

pub(in crate::import) struct Document<'a, 'f> {
    /// The whole of the JSON, for what no table holds, such as the root's extensions.
    pub root: Json<'a>,
    pub accessors: Table<'a>,
    pub animations: Table<'a>,
    pub images: Table<'a>,
    pub materials: Table<'a>,
    pub meshes: Table<'a>,
    pub nodes: Table<'a>,
    pub samplers: Table<'a>,
    pub scenes: Table<'a>,
    pub skins: Table<'a>,
    pub textures: Table<'a>,
    pub views: Table<'a>,
    buffers: Table<'a>,
    binary_chunk: Option<&'a [u8]>,
    fetched_buffers: Vec<OnceCell<Arc<Vec<u8>>>>,
    unpacked_views: Vec<OnceCell<Arc<Vec<u8>>>>,
    image_files: Vec<OnceCell<Result<Arc<Vec<u8>>>>>,
    fetcher: RefCell<Fetcher<'f>>,
    problems: RefCell<Problems>,
}

impl<'a, 'f> Document<'a, 'f> {
    pub fn new(
        root: Json<'a>,
        binary_chunk: Option<&'a [u8]>,
        fetcher: Fetcher<'f>,
        problems: Problems,
    ) -> Result<Self> {
        let table = |key, noun| Table::new(root.get(key), noun);
        let buffers = table("buffers", "buffer")?;
        let views = table("bufferViews", "buffer view")?;
        let images = table("images", "image")?;
        Ok(Self {
            root,
            accessors: table("accessors", "accessor")?,
            animations: table("animations", "animation")?,
            materials: table("materials", "material")?,
            meshes: table("meshes", "mesh")?,
            nodes: table("nodes", "node")?,
            samplers: table("samplers", "sampler")?,
            scenes: table("scenes", "scene")?,
            skins: table("skins", "skin")?,
            textures: table("textures", "texture")?,
            fetched_buffers: vec![OnceCell::new(); buffers.len()],
            unpacked_views: vec![OnceCell::new(); views.len()],
            image_files: images.iter().map(|_| OnceCell::new()).collect(),
            images,
            views,
            buffers,
            binary_chunk,
            fetcher: RefCell::new(fetcher),
            problems: RefCell::new(problems),
        })
    }

    /// The problems found, and the files read from disk.
    pub fn finish(self) -> (Problems, Vec<PathBuf>) {
        (self.problems.into_inner(), self.fetcher.into_inner().files)
    }

    pub fn warn(&self, fault: &'static Fault, place: Json, message: impl Display) {
        self.problems.borrow_mut().add(fault, place, message);
    }

    /// Records `count` like problems, the first of which is about `subject`.
    pub fn warn_about(
        &self,
        subject: Subject,
        count: usize,
        fault: &'static Fault,
        place: Json,
        message: impl Display,
    ) {
        let mut problems = self.problems.borrow_mut();
        problems.add_about(subject, count, fault, place, message);
    }

    /// Turns an error in something that the character can do without into a warning.
    pub fn tolerate<T>(&self, read: Result<T>) -> Option<T> {
        read.inspect_err(|error| {
            let message = format_args!("{}; it is ignored", error.message());
            let place = error.place().unwrap_or_default();
            self.problems
                .borrow_mut()
                .add(&fault::BAD_VALUE, place, message);
        })
        .ok()
    }

    /// What the URI of the image with this index leads to. It is asked for once.
    pub fn image_file(&self, index: usize) -> Result<Arc<Vec<u8>>> {
        self.image_files[index]
            .get_or_init(|| self.fetch(self.images.at(index).get("uri")))
            .clone()
    }

    /// The bytes of each buffer that can be read.
    pub fn whole_buffers(&self) -> Vec<Option<Arc<Vec<u8>>>> {
        let whole = |index: usize| {
            let bytes = self.buffer_bytes(index).ok()?;
            let fetched = self.fetched_buffers[index].get().cloned();
            Some(fetched.unwrap_or_else(|| Arc::new(bytes.to_vec())))
        };
        (0..self.buffers.len()).map(whole).collect()
    }

    fn fetch(&self, uri: Json) -> Result<Arc<Vec<u8>>> {
        let mut problems = self.problems.borrow_mut();
        self.fetcher.borrow_mut().fetch(uri, &mut problems)
    }

    /// The bytes of the buffer view with this index, decompressed if need be.
    pub fn view_bytes(&self, index: usize) -> Result<&[u8]> {
        let view = self.views.at(index);
        let Some(compressed) = meshopt::compression_of(view) else {
            return self.slice(view);
        };
        let unpack = || meshopt::decode(compressed, self.slice(compressed)?).map(Arc::new);
        cached(&self.unpacked_views[index], unpack)
    }

    /// The bytes that an object's `buffer`, `byteOffset` and `byteLength` pick.
    fn slice(&self, range: Json) -> Result<&[u8]> {
        let buffer = self.buffer_bytes(self.buffers.index(range.get("buffer"))?)?;
        let start = range.get("byteOffset").integer_or(0)?;
        let length = range.get("byteLength").integer()?;
        let bytes = buffer.get(start..).and_then(|rest| rest.get(..length));
        bytes.ok_or_else(|| {
            range.invalid(format_args!(
                "{length} bytes from offset {start} run past the end of the buffer, which has {}",
                buffer.len()
            ))
        })
    }

    fn buffer_bytes(&self, index: usize) -> Result<&[u8]> {
        let buffer = self.buffers.at(index);
        let bytes = match (buffer.get("uri").present(), self.binary_chunk) {
            (Some(uri), _) => cached(&self.fetched_buffers[index], || {
                refuse_foreign_buffer(uri)?;
                self.fetch(uri)
            })?,
            (None, Some(chunk)) if index == 0 => chunk,
            _ => return Err(buffer.invalid("the buffer has neither a URI nor a binary chunk")),
        };
        let declared = buffer.get("byteLength").integer_or(0)?;
        // Some writers count padding that they never write.
        if declared > bytes.len().next_multiple_of(4) {
            let message = format!(
                "the buffer is truncated: {} bytes of {declared}",
                bytes.len()
            );
            return Err(buffer.error(ErrorKind::Truncated, message));
        }
        Ok(bytes)
    }
}

fn cached(
    cell: &OnceCell<Arc<Vec<u8>>>,
    make: impl FnOnce() -> Result<Arc<Vec<u8>>>,
) -> Result<&[u8]> {
    if let Some(bytes) = cell.get() {
        return Ok(bytes);
    }
    let bytes = make()?;
    Ok(cell.get_or_init(|| bytes))
}
