use std::fs;
use std::io::ErrorKind::NotFound;
use std::path::PathBuf;

use serde_json::json;
use sinew::import::{ErrorKind, Import, ImportError, Loader};
use tempfile::TempDir;

use crate::support::{Gltf, kinds, png};

/// A folder that holds `outside.bin`, and `game/data` and `game/model` with buffers in them.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for name in [
            "outside.bin",
            "game/data/héros 1.bin",
            "game/model/100%25.bin",
        ] {
            fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            fs::write(folder.path(name), Gltf::rig().binary).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn load(&self, loader: &Loader, uri: &str) -> Result<Import, ImportError> {
        let model = self.path("game/model/rig.gltf");
        fs::write(&model, Gltf::rig().text(uri)).unwrap();
        loader.load(model)
    }

    fn confined(&self) -> Loader {
        Loader::new().confined_to(self.path("game"))
    }
}

#[test]
fn relative_paths_are_found_however_they_are_spelled() {
    let folder = Folder::new();
    for uri in [
        "../data/h%C3%A9ros%201.bin",
        "./../data/héros 1.bin",
        "..\\data\\héros 1.bin",
        "../Data/HÉROS 1.BIN",
        "../data/héros 1.bin?v=2",
        "100%25.bin",
    ] {
        let import = folder.load(&folder.confined(), uri).unwrap();
        assert_eq!(import.files().len(), 2, "{uri}");
    }
    let import = folder.load(&Loader::new(), "../../outside.bin").unwrap();
    assert_eq!(
        import.files(),
        ["game/model/rig.gltf", "outside.bin"].map(|name| folder.path(name))
    );
}

#[test]
fn a_missing_short_or_unfetched_buffer_is_named() {
    let folder = Folder::new();
    fs::write(folder.path("game/model/short.bin"), [0; 40]).unwrap();
    fs::write(folder.path("game/model/lfs.bin"), "version https://git-lfs").unwrap();
    let refusal = |uri| folder.load(&Loader::new(), uri).unwrap_err();
    assert_eq!(refusal("gone.bin").kind(), ErrorKind::Io(NotFound));
    assert!(
        refusal("gone.bin")
            .to_string()
            .starts_with("buffers[0].uri: cannot read \"gone.bin\"")
    );
    assert_eq!(refusal("short.bin").kind(), ErrorKind::Truncated);
    assert!(refusal("lfs.bin").message().contains("LFS"));
}

#[test]
fn only_relative_paths_to_regular_files_are_read() {
    let folder = Folder::new();
    let absolute = folder.path("outside.bin").display().to_string();
    for uri in [
        &absolute,
        &format!("file://{absolute}"),
        "C:\\rig.bin",
        "../data",
    ] {
        let error = folder.load(&Loader::new(), uri).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Forbidden, "{uri}");
    }
    let error = Loader::new().load(folder.path("game")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Forbidden);
}

#[test]
fn confinement_says_the_same_whether_or_not_the_outside_file_exists() {
    let folder = Folder::new();
    for uri in [
        "../../outside.bin",
        "../../gone.bin",
        "%2e%2e%2f..%5coutside.bin",
    ] {
        let error = folder.load(&folder.confined(), uri).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Forbidden, "{uri}");
    }
    let error = folder
        .confined()
        .load(folder.path("outside.bin"))
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Forbidden);
}

#[cfg(unix)]
#[test]
fn confinement_follows_symbolic_links() {
    let folder = Folder::new();
    let link = |target, name| {
        std::os::unix::fs::symlink(target, folder.path("game/model").join(name)).unwrap()
    };
    link("../../outside.bin", "out.bin");
    link("../..", "up");
    link("../data/héros 1.bin", "in.bin");
    for uri in ["out.bin", "OUT.BIN", "up/outside.bin"] {
        assert!(folder.load(&Loader::new(), uri).is_ok());
        let error = folder.load(&folder.confined(), uri).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Forbidden, "{uri}");
    }
    assert!(folder.load(&folder.confined(), "in.bin").is_ok());
}

#[test]
fn a_resolver_is_asked_once_for_each_decoded_path() {
    let mut file = Gltf::textured(&[]);
    file.json["images"] = json!([{"uri": "maps\\a%20b.png"}, {"uri": "maps/a b.png"}]);
    file.json["materials"][0]["emissiveTexture"]["index"] =
        file.push("textures", json!({"source": 1})).into();
    let mut asked = Vec::new();
    let import = Loader::new().load_with(file.text("rig.bin").as_bytes(), |path| {
        asked.push(path.to_owned());
        Ok(if path == "rig.bin" {
            file.binary.clone()
        } else {
            png([9; 4])
        })
    });
    assert_eq!(kinds(import.unwrap().warnings()), ["inexact-uri"]);
    assert_eq!(asked, ["maps/a b.png", "rig.bin"]);
}

#[test]
fn a_resolver_is_never_asked_for_a_host_or_for_what_confinement_forbids() {
    let loader = Loader::new().confined_to("anywhere");
    for uri in [
        "https://host.invalid/rig.bin",
        "//host.invalid/rig.bin",
        "a/../../rig.bin",
    ] {
        let text = Gltf::rig().text(uri);
        let refusal = loader.load_with(text.as_bytes(), |path| panic!("asked for {path}"));
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Forbidden);
    }
}

#[test]
fn bytes_alone_never_reach_the_disk() {
    let text = Gltf::rig().text("Cargo.toml");
    let error = Loader::new().load_bytes(text.as_bytes()).unwrap_err();
    assert!(error.message().contains("load_with"), "{error}");
}

#[test]
fn other_files_are_listed_for_fetching_before_a_load() {
    let mut document: serde_json::Value =
        serde_json::from_slice(Gltf::rig().text("data/a%20b.bin?v=2").as_ref()).unwrap();
    document["images"] = json!(
        [
            "../skin.png",
            "/etc/passwd",
            "https://example.com/a.png",
            "data:,",
            ""
        ]
        .map(|uri| json!({"uri": uri}))
    );
    let bytes = document.to_string().into_bytes();
    let buffer = ["data/a b.bin", "data/a b.bin?v=2", "data/a%20b.bin?v=2"];
    let paths = Loader::new().other_files(&bytes).unwrap();
    assert_eq!(paths, [&["../skin.png"][..], &buffer].concat());
    for loader in [
        Loader::new().with_textures(false),
        Loader::new().confined_to("."),
    ] {
        assert_eq!(loader.other_files(&bytes).unwrap(), buffer);
    }
    let fetched = |path: &str| {
        assert!(paths.iter().any(|listed| listed == path), "{path}");
        (path == buffer[0])
            .then(|| Gltf::rig().binary)
            .ok_or(NotFound.into())
    };
    assert_eq!(
        Loader::new()
            .load_with(&bytes, fetched)
            .unwrap()
            .model()
            .parts()
            .len(),
        1
    );
    assert_eq!(
        Loader::new().other_files(b"PK\x03\x04").unwrap_err().kind(),
        ErrorKind::NotGltf
    );
}

/// An open file that has been deleted can be read, but has no canonical path, as on some of Windows's RAM disks.
#[cfg(target_os = "linux")]
#[test]
fn a_file_without_a_canonical_path_loads_unless_it_must_be_confined() {
    use std::io::Write;
    use std::os::fd::AsRawFd;

    let mut file = tempfile::tempfile().unwrap();
    file.write_all(include_bytes!("../../assets/mannequin.glb"))
        .unwrap();
    let path = PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
    assert!(path.canonicalize().is_err());
    assert_eq!(Loader::new().load(&path).unwrap().files(), [path.as_path()]);
    assert!(Loader::new().confined_to("/").load(&path).is_err());
}

#[test]
fn a_buffer_cannot_carry_off_a_private_file() {
    let folder = Folder::new();
    for name in ["key", "game/model/data"] {
        std::fs::copy(folder.path("outside.bin"), folder.path(name)).unwrap();
    }
    assert!(folder.load(&Loader::new(), "data").is_ok());
    for uri in [
        "../../key",
        "..%2F..%5Ckey",
        "../../key?.bin",
        "../../outside.bin?/../key",
    ] {
        let error = folder.load(&Loader::new(), uri).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Forbidden && error.message().contains("no .bin file"),
            "{uri}"
        );
    }
}
