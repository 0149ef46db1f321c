//! The examples of `docs/platforms.md`.

use std::collections::HashMap;
use std::io::ErrorKind::NotFound;

use sinew::import::{Import, ImportError, Loader};

async fn load(
    bytes: &[u8],
    fetch: impl AsyncFn(&str) -> Option<Vec<u8>>,
) -> Result<Import, ImportError> {
    let (loader, mut files) = (Loader::new(), HashMap::new());
    for path in loader.other_files(bytes)? {
        files.extend(fetch(&path).await.map(|file| (path, file)));
    }
    loader.load_with(bytes, |path| files.remove(path).ok_or(NotFound.into()))
}

#[test]
fn in_your_own_page() {
    super::files::enter();
    let bytes = std::fs::read("uploads/guest/avatar.gltf").unwrap();
    let fetch = async |path: &str| std::fs::read(format!("uploads/guest/{path}")).ok();
    let import = pollster::block_on(load(&bytes, fetch)).unwrap();
    assert!(!import.model().parts().is_empty());
}
