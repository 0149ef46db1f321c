//! Files that the user has given to the page, downloads, and one thread. `web/host.js` is the other half.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use sinew::documents::GraphFile;
use sinew::import::{Import, ImportError, Loader};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    /// A file that was given, or with `relative` one that came with it.
    fn read(path: &str, relative: Option<&str>) -> Option<Vec<u8>>;
    /// Gives each of two paths the other's file.
    fn swap(a: &str, b: &str);
    /// The path that a file came under, which is its own unless another had that.
    #[wasm_bindgen(js_name = givenName)]
    fn given_name(path: &str) -> Option<String>;
    /// The path of the file that came under this name, or else with its last part.
    fn locate(name: &str) -> Option<String>;
    fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = afterPainting)]
    fn after_painting(work: JsValue);
    pub fn report(label: &str, message: &str);
}

/// For the page to read before it hands a file over. A file that fails says why when it is loaded.
#[wasm_bindgen(js_name = otherFiles)]
pub fn other_files(bytes: &[u8]) -> Vec<String> {
    Loader::new().other_files(bytes).unwrap_or_default()
}

pub fn load(loader: &Loader, path: &Path) -> Result<Import, ImportError> {
    let path = path.to_string_lossy();
    loader.load_with(&read(&path, None).unwrap_or_default(), |relative| {
        read_beside(&path, relative)
    })
}

pub fn load_graph(path: &Path) -> Result<GraphFile, sinew::Error> {
    let path = path.to_string_lossy();
    GraphFile::load_with(read(&path, None).unwrap_or_default(), |relative| {
        read_beside(&path, relative)
    })
}

fn read_beside(path: &str, relative: &str) -> io::Result<Vec<u8>> {
    read(path, Some(relative))
        .ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "drop or choose it too"))
}

pub fn with_bone_map(import: Import, path: &Path) -> Result<Import, sinew::Error> {
    import.with_bone_map_json(read(&path.to_string_lossy(), None).unwrap_or_default())
}

pub fn read_start(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = read(&path.to_string_lossy(), None).ok_or(io::ErrorKind::NotFound)?;
    bytes.truncate(most);
    Ok(bytes)
}

/// The file that a document names.
pub fn beside(document: &Path, relative: &str) -> PathBuf {
    let own = given_name(&document.to_string_lossy()).unwrap_or_default();
    let name = Path::new(&own).with_file_name(relative);
    locate(&name.to_string_lossy()).map_or(name, PathBuf::from)
}

/// How a document names a file, by the folders that they came in.
pub fn relative(document: &Path, file: &Path) -> String {
    let [document, file] = [document, file]
        .map(|own| given_name(&own.to_string_lossy()).map_or(own.to_owned(), PathBuf::from));
    let way = (document
        .parent()
        .filter(|_| file.parent() != Some(Path::new(""))))
    .and_then(|from| pathdiff::diff_paths(&file, from));
    way.unwrap_or(file).to_string_lossy().into_owned()
}

/// A page learns only a file's name, which another file may have too.
pub fn may_be_later_version(old: &Path, new: &Path) -> bool {
    given_name(&old.to_string_lossy()) == given_name(&new.to_string_lossy())
}

/// Puts a later version in a file's place. Doing it again undoes that.
pub fn swap_versions(old: &Path, new: &Path) {
    swap(&old.to_string_lossy(), &new.to_string_lossy());
}

/// It holds up the page, so a frame first shows what is being done.
pub fn in_background(work: impl FnOnce() + Send + 'static) {
    after_painting(Closure::once_into_js(work));
}

pub fn egui_context() -> egui::Context {
    egui::Context::default()
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b
}

/// A download replaces nothing.
pub fn check_destination(path: &Path, _inputs: &[PathBuf]) -> Result<PathBuf> {
    Ok(path.to_owned())
}

pub fn write_whole(path: &Path, _inputs: &[PathBuf], bytes: &[u8]) -> Result<()> {
    download(
        &path.file_name().unwrap_or_default().to_string_lossy(),
        bytes,
    );
    Ok(())
}

/// The browser numbers a name that is taken.
pub fn unused_name(stem: &str, extension: &str) -> io::Result<PathBuf> {
    Ok(format!("{stem}.{extension}").into())
}
