//! From an artist's file to a game that runs a graph file, rolls back and thins out its crowd.

use sinew::animator::{ActionOptions, EventKind};
use sinew::detail::{Pacer, Tier};
use sinew::glam::Vec3;
use sinew::ragdoll::Ragdoll;
use sinew::retarget::Mirror;
use sinew::*;

use super::assert_near;
use crate::{Outcome, triangle_file};

const GRAPH: &str = r#"{
  "sinew_graph": 1,
  "parameters": {"moving": "bool"},
  "root_motion": {"node": "root"},
  "layers": [
    {"name": "body", "motion": {
      "start": "idle",
      "states": {"idle": "Idle", "walk": {"clip": "WalkTravel", "events": {"step": 0.5}}},
      "transitions": [{"from": "idle", "to": "walk", "when": {"moving": true}, "cross_fade": 0}]
    }},
    {"name": "arms", "keyed_only": true, "motion": null}
  ],
  "actions": {"wave": {"clip": "Wave"}}
}"#;

fn place(clip: &Clip, time: f32, node: &str) -> Result<Vec3, Error> {
    let mut pose = Pose::new(clip.skeleton());
    clip.sample(time, &mut pose);
    Ok(pose.model_position(clip.skeleton().find(node)?))
}

#[test]
fn edited_clips_survive_export_and_cooking() -> Outcome {
    let import = import::mannequin();
    let wave = import.model().clip("Wave")?;
    let edited = Mirror::new(import.model())?
        .reflect_clip(&wave.trimmed(0.5..2.0)?.at_speed(2.0)?)?
        .with_event(0.25, "hello")?
        .with_looping(false);
    let asset = import.asset().clone().with_model(
        import
            .model()
            .clone()
            .without_clips()
            .with_clips([edited])?,
    )?;
    let exported = import::Loader::new().load_bytes(&export::to_glb(&asset)?.bytes)?;
    let cooked = cooked::Reader::new().read(&cooked::to_bytes(&asset)?)?;
    for model in [exported.model(), cooked.model()] {
        let clip = &model.clips()[0];
        assert_eq!(Vec::from_iter(clip.events()), [(0.25, "hello")]);
        assert_eq!((clip.duration(), clip.is_looping()), (0.75, Some(false)));
        assert_near(
            place(clip, 0.25, "hand.L")?,
            place(wave, 1.0, "hand.R")? * Vec3::new(-1.0, 1.0, 1.0),
        );
    }
    assert!(inspect::findings(import.model(), Some(&import.humanoid()?)).is_empty());
    assert_eq!(
        import::Loader::new().other_files(triangle_file::GLTF.as_bytes())?,
        ["triangle.bin"]
    );
    Ok(())
}

#[test]
fn a_graph_file_plays_and_rolls_back() -> Outcome {
    let graph = Graph::from_json(import::mannequin().model(), GRAPH)?;
    let (mut animator, mut saved) = (Animator::new(&graph), Vec::new());
    animator.set(graph.parameter_id("moving")?, true);
    animator
        .layer_mut("arms")?
        .play_action(&graph.action("wave")?, ActionOptions::default())?;
    animator.advance(0.1);
    animator.save(&mut saved);
    let travel = animator.advance(0.6).translation;
    let step = graph.event_id("step")?;
    assert!(
        animator
            .events()
            .any(|event| event.id == step && event.kind == EventKind::Custom)
    );
    assert!(travel.z > 0.7 && animator.is_in(graph.state_id("body", "walk")?));
    animator.restore(&saved)?;
    assert_eq!(animator.advance(0.6).translation, travel);
    assert_eq!(animator.trace().layers[1].actions[0].name, "wave");
    Ok(())
}

#[test]
fn far_characters_are_posed_less_often() -> Outcome {
    let model = import::mannequin().into_model();
    let mut pacer = Pacer::new(&model, [Tier::new(10.0, 4)])?;
    let (mut paced, mut pose, mut turns) = (pacer.spawn(0), Pose::new(model.skeleton()), 0);
    for _ in 0..40 {
        pacer.advance(1.0 / 60.0);
        pacer.pose(&mut paced, 20.0, &mut pose, |pose, _| {
            pose.reset();
            turns += 1;
        });
    }
    assert!((10..=12).contains(&turns), "{turns}");
    Ok(())
}

#[test]
fn a_ragdoll_gives_back_the_pose_that_it_tracked() -> Outcome {
    let import = import::mannequin();
    let (run, mut ragdoll) = (
        import.model().clip("Run")?,
        Ragdoll::new(&import.humanoid()?, Default::default())?,
    );
    let mut pose = Pose::new(run.skeleton());
    run.sample(0.2, &mut pose);
    ragdoll.track(&pose, Transform::IDENTITY, 1.0 / 60.0);
    let bodies = Vec::from_iter(ragdoll.targets().iter().map(|target| target.transform));
    ragdoll.write(&mut pose, Transform::IDENTITY, |body| {
        (Transform::from_translation(Vec3::X) * bodies[body], 1.0)
    });
    assert_near(
        pose.model_position(run.skeleton().find("hand.L")?),
        place(run, 0.2, "hand.L")? + Vec3::X,
    );
    Ok(())
}
