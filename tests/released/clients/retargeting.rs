//! Playing the mannequin's clips on other rigs.

use sinew::retarget::*;
use sinew::*;

use crate::Outcome;

/// Where the right hand is, a second into the clip.
fn hand_in(clip: &Clip) -> Result<glam::Vec3, Error> {
    let mut pose = Pose::new(clip.skeleton());
    clip.sample(1.0, &mut pose);
    Ok(pose.model_position(clip.skeleton().find("hand.R")?))
}

#[test]
fn a_giant_waves_as_the_mannequin_does() -> Outcome {
    let library = import::mannequin().into_model();
    let small = library.skeleton();
    let doubled = Skeleton::new((0..small.node_count()).map(|node| {
        let mut rest = small.rest(node);
        rest.translation *= 2.0;
        Node::new(small.name(node), small.parent(node), rest)
    }))?;
    let giant = Model::new(&doubled, Vec::new(), Vec::new())?;

    let humanoid = Humanoid::from_bones(&giant, [("leftHand", "hand.L")])?;
    assert_eq!(humanoid.node("rightFoot"), Some(doubled.find("foot.R")?));
    let wave = library.clip("Wave")?;
    let explicit = Retargeter::between(&Humanoid::detect(&library)?, &humanoid);
    for retargeter in [explicit, Retargeter::new(&library, &giant)?] {
        let borrowed = retargeter.retarget(wave)?.with_name("Greet");
        let giant = giant.clone().with_clips([borrowed])?;
        assert!(hand_in(giant.clip("Greet")?)?.distance(hand_in(wave)? * 2.0) < 0.02);
    }
    Ok(())
}

#[test]
fn the_same_rig_takes_clips_as_they_are() -> Outcome {
    let library = import::mannequin();
    let wave = library.model().clip("Wave")?;
    let by_name = Retargeter::by_name(wave.skeleton(), wave.skeleton());
    for retargeter in [by_name, library.retargeter_to(&import::mannequin())?] {
        assert!(retargeter.unmatched(wave).is_empty());
        super::assert_near(hand_in(&retargeter.retarget(wave)?)?, hand_in(wave)?);
    }
    Ok(())
}
