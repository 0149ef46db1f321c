//! The examples of `docs/cooked.md`.

#[test]
fn cooked_files() -> Result<(), sinew::Error> {
    super::files::enter();
    use sinew::cooked::{self, Reader};

    let hero = cooked::load("hero.sinew")?;
    let (avatar, humanoid) = (hero.avatar(), hero.humanoid()?);

    // Clips that ship apart: `sinew convert hero.glb --keep 'Dance*' --clips-only -o dances.sinew`.
    let dances = Reader::new().load_clips("dances.sinew", hero.model().skeleton())?;
    let model = hero.into_model().with_clips(dances)?;

    // On a server, or without the feature `images`.
    let bare = Reader::new().with_textures(false).load("hero.sinew")?;
    Ok(())
}
