use bevy::prelude::*;
use bevy_sinew::{Animated, Animator, AnimatorEvent, SinewPlugin};

fn main() {
    App::new()
        .set_error_handler(bevy::ecs::error::warn) // or a renamed parameter ends the game
        .add_plugins((DefaultPlugins, SinewPlugin))
        .add_systems(Startup, spawn)
        .add_systems(Update, (steer, listen))
        .run();
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((
        WorldAssetRoot(assets.load("mannequin.glb#Scene0")),
        Animated::new(assets.load("mannequin.glb")).with_graph(assets.load("mannequin.graph.json")),
    ));
}

fn steer(keys: Res<ButtonInput<KeyCode>>, animators: Query<&mut Animator>) -> Result {
    for mut animator in animators {
        animator.set_bool("moving", keys.pressed(KeyCode::KeyW))?;
    }
    Ok(())
}

fn listen(mut events: MessageReader<AnimatorEvent>) {
    for event in events.read().filter(|event| event.name.starts_with("foot.")) {
        info!("{} takes a step", event.entity);
    }
}
