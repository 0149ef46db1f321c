//! Tells a file's format from its bytes, and never from its name.

use encoding_rs::UTF_8;

use super::error::{ErrorKind, ImportError, Result};

/// How much of a file is enough to tell.
pub(super) const START_BYTES: usize = 4096;

/// The kind of file that was loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// glTF 2.0, with VRM.
    Gltf,
    /// FBX, binary or ASCII.
    Fbx,
    /// BVH motion capture.
    Bvh,
    /// Sinew's own [`cooked`](crate::cooked) format.
    Cooked,
}

impl Format {
    /// What is nothing else is taken for glTF, whose reader says what it is instead.
    pub(super) fn of(bytes: &[u8]) -> Self {
        let (text, ..) = UTF_8.decode(&bytes[..bytes.len().min(START_BYTES)]);
        let text = text.trim_start();
        let is_ascii_fbx = text.starts_with("; FBX")
            || (text.starts_with([';', 'F']) && text.contains("FBXHeaderExtension"));
        if bytes.starts_with(crate::cooked::TAG) {
            Self::Cooked
        } else if bytes.starts_with(b"Kaydara FBX") || is_ascii_fbx {
            Self::Fbx
        } else if text
            .get(..9)
            .is_some_and(|word| word.eq_ignore_ascii_case("HIERARCHY"))
        {
            Self::Bvh
        } else {
            Self::Gltf
        }
    }
}

/// Fails for the note that Git leaves in place of a large file that was not fetched.
pub(super) fn refuse_lfs_pointer(bytes: &[u8]) -> Result<()> {
    if !bytes.starts_with(b"version https://git-lfs") {
        return Ok(());
    }
    let message = "this is a Git LFS pointer, not the file itself; run `git lfs pull`";
    Err(ImportError::new(ErrorKind::NotGltf, message))
}

/// `text` is how the file starts when it is read as text, after any white space.
pub(super) fn not_gltf(bytes: &[u8], text: &str) -> ImportError {
    const EXPORT: &str = "export it as glTF 2.0, for instance from Blender";
    const UNPACK: &str = "unpack it first";
    const WRONG_FILE: &str = "open the .gltf or .glb file that uses it";
    const FORMATS: [(&[&[u8]], &str, &str); 11] = [
        (
            &[b"//", b"/*", b"```"],
            "text that starts with a comment or fence",
            "remove what comes before the JSON",
        ),
        (&[b"BLENDER"], "a Blender project", EXPORT),
        (&[b"PXR-USDC", b"#usda"], "a USD file", EXPORT),
        (&[b"PMX ", b"Pmd"], "a MikuMikuDance model", EXPORT),
        (
            &[b"ply\n", b"ply\r", b"solid "],
            "a PLY or STL file",
            EXPORT,
        ),
        (&[b"mtllib ", b"v ", b"o "], "an OBJ file", EXPORT),
        (&[b"PK\x03\x04"], "a ZIP archive", UNPACK),
        (&[b"\x1f\x8b"], "a gzip archive", UNPACK),
        (&[b"7z\xbc\xaf", b"Rar!"], "a 7z or RAR archive", UNPACK),
        (&[b"\x89PNG", b"\xff\xd8\xff"], "an image", WRONG_FILE),
        (
            &[b"<"],
            "HTML or XML, such as a web page or COLLADA",
            "download the raw file, or export it as glTF 2.0",
        ),
    ];
    if let Err(pointer) = refuse_lfs_pointer(bytes) {
        return pointer;
    }
    let starts_with = |mark: &&[u8]| bytes.starts_with(mark) || text.as_bytes().starts_with(mark);
    let known = FORMATS
        .iter()
        .find(|(marks, ..)| marks.iter().any(starts_with));
    let message = match known {
        Some((_, format, remedy)) => format!("this is {format}, not glTF; {remedy}"),
        None if text.is_empty() && !bytes.starts_with(b"glTF") => "the file is empty".to_owned(),
        None => {
            "this is not glTF, FBX, BVH or a .sinew file: it starts as none of them does".to_owned()
        }
    };
    ImportError::new(ErrorKind::NotGltf, message)
}
