//! The examples of `docs/gltf.md`.

#[test]
fn loading_gltf() -> crate::Outcome {
    super::files::enter();
    let import = sinew::import::load("knight.glb")?;
    for warning in import.warnings() {
        eprintln!("warning: {warning}");
    }
    let model = import.into_model();
    Ok(())
}

#[test]
fn paths() -> crate::Outcome {
    super::files::enter();
    use sinew::import::Loader;
    let limits = Default::default();
    let loader = Loader::new()
        .confined_to("uploads/guest")
        .with_limits(limits);
    let import = loader.load("uploads/guest/avatar.gltf")?;
    Ok(())
}
