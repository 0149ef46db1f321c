//! Loading files, and telling their faults apart.

use std::fs;

use sinew::import::*;
use sinew::*;

use crate::{Outcome, triangle_file};

fn load_text(loader: &Loader, gltf: &str) -> Result<Import, ImportError> {
    loader.load_with(gltf.as_bytes(), |path| {
        assert_eq!(path, "triangle.bin");
        Ok(triangle_file::buffer())
    })
}

#[test]
fn a_file_loads_from_disk() -> Outcome {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("triangle.gltf");
    fs::write(&path, triangle_file::GLTF)?;
    fs::write(folder.path().join("triangle.bin"), triangle_file::buffer())?;

    let import = load(&path)?;
    assert!(import.warnings().is_empty() && import.springs().is_empty());
    assert_eq!((import.scene_count(), import.files().len()), (2, 2));
    let model: Model = import.into_model();
    assert_eq!(model.skeleton().find("tip")?, 1);
    assert_eq!(model.clip("Lift")?.duration(), 0.08);
    assert_eq!(model.parts()[0].mesh.data().material.name, "paint");

    let server = Loader::new().confined_to(&folder).with_textures(false);
    assert!(server.with_scene(1).load(path)?.model().parts().is_empty());
    Ok(())
}

#[test]
fn faults_have_kinds_and_places() -> Outcome {
    let loader = Loader::new();
    let repaired = load_text(&loader, &triangle_file::repairable_gltf())?;
    let warning: &Problem = &repaired.warnings()[0];
    assert_eq!(warning.kind(), "unnormalised-rotation");
    assert_eq!(warning.severity(), Severity::Violation);
    assert!(warning.place().starts_with("nodes[0]"));
    assert!(
        repaired
            .diagnose()
            .iter()
            .any(|problem| problem.kind() == warning.kind())
    );

    let invalid = load_text(&loader, &triangle_file::invalid_gltf()).unwrap_err();
    assert_eq!(invalid.kind(), ErrorKind::Invalid);
    assert_eq!(invalid.place(), Some("skins[0].joints[1]"));
    assert_eq!(
        loader.load_bytes(b"").unwrap_err().kind(),
        ErrorKind::NotGltf
    );

    let mut limits = Limits::default();
    limits.vertices = 2;
    let too_large = load_text(&loader.with_limits(limits), triangle_file::GLTF).unwrap_err();
    assert_eq!(too_large.kind(), ErrorKind::Limit);
    Ok(())
}

#[test]
fn a_wrong_name_comes_with_the_nearest() {
    let Err(Error::UnknownName { name, nearest, .. }) = mannequin().model().clip("Wlak").cloned()
    else {
        panic!("the name was not reported as unknown");
    };
    assert_eq!((name.as_str(), nearest.as_deref()), ("Wlak", Some("Walk")));
}
