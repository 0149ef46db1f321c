use bevy::prelude::*;
use bevy_sinew::{Animator, Nodes, NodesReady, Pose};

fn attack(mut animator: Single<&mut Animator>) -> Result {
    let slash = animator.graph().action("slash")?;
    Ok(animator.play_action(&slash, default())?)
}

/// For `add_observer`. It runs again when a reload has spawned the scene anew, without the old sword.
fn arm(ready: On<NodesReady>, mut commands: Commands, characters: Query<(&Pose, &Nodes)>) -> Result {
    let (pose, nodes) = characters.get(ready.entity)?;
    let hand = nodes.entity(pose.skeleton().find("hand.R")?).ok_or("the scene has no hand")?;
    commands.spawn((Name::new("sword"), Transform::default(), ChildOf(hand)));
    Ok(())
}

/// In `SinewSystems::EditPose`.
fn smile(mut pose: Single<&mut Pose>) -> Result {
    let face = pose.skeleton().find("Face")?;
    pose.morph_weights_mut(face)[0] = 1.0;
    Ok(())
}
