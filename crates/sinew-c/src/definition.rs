//! Loading what characters of one kind share.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::sync::OnceLock;

use sinew::documents::GraphFile;
use sinew::{Asset, CharacterDef};

use crate::arguments::{list, optional_text, required, text};
use crate::handles::{Handle, Table};
use crate::model::Description;
use crate::status::{Failure, Result, SinewStatus, guard};

pub(crate) static DEFINITIONS: Table<Definition> = Table::new("definition");

pub(crate) struct Definition {
    pub own: CharacterDef,
    pub warnings: Vec<String>,
    /// Made when it is first asked for, since a server never does.
    pub description: OnceLock<Description>,
}

/// Names a model, a graph and a rig set-up, which any number of characters share. It never changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct SinewDefinition {
    index: u32,
    generation: u32,
}

impl SinewDefinition {
    pub(crate) fn handle(self) -> Handle {
        (self.index, self.generation)
    }

    pub(crate) fn get(self) -> Result<CharacterDef> {
        Ok(DEFINITIONS.read(self.handle())?.own.clone())
    }
}

/// Start from `sinew_default_load_options()`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewLoadOptions {
    /// The size of this struct, by which Sinew tells that it was started so.
    pub size: usize,
    /// The path of a graph file, which gives the states, and the feet, look-at, limbs, sockets, springs and levels of detail.
    /// It is null by default: a character then has its cooked file's graph, or else a state for each clip.
    pub graph_path: *const c_char,
    /// The text of a graph file, in place of its path. It can include no other.
    pub graph_text: *const c_char,
    /// True by default. A server needs none.
    pub textures: bool,
}

/// What a null `options` stands for.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_load_options() -> SinewLoadOptions {
    SinewLoadOptions {
        size: size_of::<SinewLoadOptions>(),
        graph_path: std::ptr::null(),
        graph_text: std::ptr::null(),
        textures: true,
    }
}

/// Loads a cooked file, or one of any format that the library was built for, with the files that it names.
/// `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_load_file(
    path: *const c_char,
    options: *const SinewLoadOptions,
    definition: Option<&mut MaybeUninit<SinewDefinition>>,
) -> SinewStatus {
    guard(|| unsafe {
        let definition = required(definition, "definition")?.write(SinewDefinition::default());
        let (path, options) = (text(path, "path")?, Options::read(options)?);
        let loaded =
            load(Source::File(path), options.textures).map_err(|failure| failure.in_file(path))?;
        *definition = define(loaded, options.graph)?;
        Ok(())
    })
}

/// As `sinew_load_file`, from `size` bytes that hold all of the model's data. It reads no file that they name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_load_memory(
    bytes: *const c_void,
    size: usize,
    options: *const SinewLoadOptions,
    definition: Option<&mut MaybeUninit<SinewDefinition>>,
) -> SinewStatus {
    guard(|| unsafe {
        let definition = required(definition, "definition")?.write(SinewDefinition::default());
        let (bytes, options) = (list(bytes.cast(), size, "bytes")?, Options::read(options)?);
        *definition = define(
            load(Source::Memory(bytes), options.textures)?,
            options.graph,
        )?;
        Ok(())
    })
}

/// Ends the handle and its `SinewModel`. Its characters live on, since a set keeps what it has been given until it is freed.
/// A zeroed handle is let pass.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_definition_free(definition: SinewDefinition) -> SinewStatus {
    guard(|| DEFINITIONS.remove(definition.handle()))
}

/// A hash of all that affects how its characters move. Peers compare it, to tell that their files differ.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_definition_hash(
    definition: SinewDefinition,
    hash: Option<&mut MaybeUninit<u64>>,
) -> SinewStatus {
    guard(|| {
        required(hash, "hash")?.write(definition.get()?.hash());
        Ok(())
    })
}

struct Options {
    graph: Option<GraphFile>,
    textures: bool,
}

impl Options {
    unsafe fn read(options: *const SinewLoadOptions) -> Result<Self> {
        let mut given = sinew_default_load_options();
        if !options.is_null() {
            let size = unsafe { options.cast::<usize>().read() };
            if size != given.size {
                return Err(Failure::size(format_args!(
                    "`options.size` is {size} and not {}; start from sinew_default_load_options()",
                    given.size
                )));
            }
            given = unsafe { options.read() };
        }
        let path = unsafe { optional_text(given.graph_path, "options.graph_path") }?;
        let graph = match (path, unsafe {
            optional_text(given.graph_text, "options.graph_text")
        }?) {
            (Some(_), Some(_)) => {
                return Err(Failure::argument(
                    "`options` has both a `graph_path` and a `graph_text`",
                ));
            }
            (Some(path), None) => {
                Some(GraphFile::load(path).map_err(|error| Failure::from(error).in_file(path))?)
            }
            (None, Some(text)) => Some(GraphFile::from_json(text)?),
            (None, None) => None,
        };
        Ok(Self {
            graph,
            textures: given.textures,
        })
    }
}

enum Source<'a> {
    File(&'a str),
    Memory(&'a [u8]),
}

/// Gives the importer's warnings too.
#[cfg(feature = "gltf")]
fn load(source: Source<'_>, textures: bool) -> Result<(Asset, Vec<String>)> {
    let loader = sinew::import::Loader::new().with_textures(textures);
    let import = match source {
        Source::File(path) => loader.load(path),
        Source::Memory(bytes) => loader.load_bytes(bytes),
    }?;
    let warnings = import.warnings().iter().map(ToString::to_string).collect();
    Ok((import.into(), warnings))
}

#[cfg(not(feature = "gltf"))]
fn load(source: Source<'_>, textures: bool) -> Result<(Asset, Vec<String>)> {
    let reader = sinew::cooked::Reader::new().with_textures(textures);
    let asset = match source {
        Source::File(path) => reader.load(path),
        Source::Memory(bytes) => reader.read(bytes),
    }?;
    Ok((asset, Vec::new()))
}

fn define(
    (asset, mut warnings): (Asset, Vec<String>),
    graph: Option<GraphFile>,
) -> Result<SinewDefinition> {
    let own = graph
        .iter()
        .fold(CharacterDef::builder(asset), |builder, graph| {
            builder.file(graph)
        })
        .build()?;
    warnings.extend(own.graph().warnings().iter().map(ToString::to_string));
    let (index, generation) = DEFINITIONS.insert(Definition {
        own,
        warnings,
        description: OnceLock::new(),
    });
    Ok(SinewDefinition { index, generation })
}
