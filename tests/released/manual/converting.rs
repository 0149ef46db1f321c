//! The examples of `docs/converting.md`.

#[test]
fn editing_clips() -> Result<(), sinew::Error> {
    let import = sinew::import::mannequin();
    let (model, humanoid) = (import.model(), import.humanoid()?);
    let walk = model.clip("WalkTravel")?.trimmed(0.0..1.0)?;
    let walk = walk
        .in_place(humanoid.traveller(&walk))?
        .with_event(0.25, "step")?;

    // Any other edit: change the channels, and keep the name, length and events.
    let mut channels = walk.channels();
    channels.retain(|channel| channel.property != sinew::Property::Scale);
    let walk = walk.rebuilt(channels)?;

    let asset = import
        .asset()
        .clone()
        .with_model(model.clone().without_clips().with_clips([walk])?)?;
    let glb = sinew::export::to_glb(&asset)?; // the feature `export`
    let cooked = sinew::cooked::to_bytes(&asset)?;
    Ok(())
}
