//! The examples of `docs/retargeting.md`.

#[test]
fn clips_from_other_files_and_rigs() -> Result<(), Box<dyn std::error::Error>> {
    super::files::enter();
    let (character_path, library_path) = ("assets/mannequin.glb", "assets/mannequin.glb");
    let character = sinew::import::load(character_path)?;
    let library = sinew::import::load(library_path)?;

    let retargeter = library.retargeter_to(&character)?;
    for doubt in retargeter
        .source_doubts()
        .iter()
        .chain(retargeter.target_doubts())
    {
        println!("{doubt}");
    }
    let walk = library.model().clip("Walk")?;
    for node in retargeter.unmatched(walk) {
        println!("nothing follows {}", library.model().skeleton().name(node));
    }
    let borrowed = retargeter.retarget(walk)?.with_name("LibraryWalk");
    let model = character.into_model().with_clips([borrowed])?; // after its own clips
    Ok(())
}

#[test]
fn bone_maps() -> Result<(), sinew::Error> {
    use sinew::retarget::{Humanoid, Retargeter};
    let library = sinew::import::mannequin().into_model();
    let character = library.clone();

    let map = r#"{
  "sinew_bones": 1,
  "stance": {"clip": "Idle", "time": 0},
  "bones": {"leftHand": "hand.L", "leftToes": null}
}"#;
    let source = Humanoid::from_json(&library, map)?;
    let target = Humanoid::from_bones(&character, [("leftHand", "hand.L")])?; // or in code
    let retargeter = Retargeter::between(&source, &target);
    println!("{}", target.to_json());
    Ok(())
}

#[test]
fn mirroring() -> Result<(), sinew::Error> {
    use sinew::retarget::Mirror;
    let model = sinew::import::mannequin().into_model();
    let mut pose = sinew::Pose::new(model.skeleton());

    let mirror = Mirror::new(&model)?;
    let left_handed = mirror
        .reflect_clip(model.clip("Slash")?)?
        .with_name("SlashLeft");
    mirror.reflect_pose(&mut pose); // or in each frame, without allocating
    Ok(())
}
