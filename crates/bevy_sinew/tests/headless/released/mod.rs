//! The released README's examples, which are frozen: if one fails, mend the plugin.

use bevy::app::PluginGroupBuilder;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_sinew::{AnimatorEvent, RootMotion, SinewSystems};

use crate::app::{FRAME, headless, run_until};
use crate::{ASSETS, animator, named, spawn};

mod game {
    use super::Player as DefaultPlugins;

    include!("game.rs");

    #[test]
    fn the_game_starts_with_ui_sprites_and_text_and_walks() {
        assert!(include_str!("../../../README.md").contains(include_str!("game.rs")));
        main();
    }
}

mod systems {
    include!("systems.rs");

    use super::{ASSETS, SinewSystems, animator, headless, named, spawn};

    #[test]
    fn the_action_and_the_prop_work() {
        let mut app = headless(ASSETS);
        app.add_observer(arm);
        let hero = spawn(&mut app, "mannequin.glb", Some("mannequin.graph.json"));
        app.add_systems(Update, attack.run_if(run_once));
        // The mannequin has no face.
        app.add_systems(
            PostUpdate,
            smile.in_set(SinewSystems::EditPose).run_if(|| false),
        );
        app.update();
        assert_eq!(animator(&mut app, hero).action(), Some("slash"));
        let hand = named(app.world(), hero, "hand.R")[0];
        assert_eq!(named(app.world(), hand, "sword").len(), 1);
    }
}

/// Bevy's default plugins, and in place of a window someone who holds W until the character has walked.
struct Player;

impl PluginGroup for Player {
    fn build(self) -> PluginGroupBuilder {
        let assets = AssetPlugin {
            file_path: ASSETS.to_owned(),
            ..default()
        };
        let plugins = DefaultPlugins.set(assets).disable::<LogPlugin>();
        plugins.add(|app: &mut App| _ = app.set_runner(play))
    }
}

fn play(mut app: App) -> AppExit {
    assert!(
        app.is_plugin_added::<bevy::ui::UiPlugin>()
            && app.is_plugin_added::<bevy::sprite::SpritePlugin>()
            && app.is_plugin_added::<bevy::text::TextPlugin>()
    );
    app.finish();
    app.cleanup();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    let world = app.world_mut();
    world.spawn(Text::new("UI"));
    world.spawn(Text2d::new("text"));
    world.spawn(Sprite::default());
    world
        .resource_mut::<ButtonInput<KeyCode>>()
        .press(KeyCode::KeyW);
    let mut events = world.resource::<Messages<AnimatorEvent>>().get_cursor();
    let mut steps = 0;
    run_until(&mut app, |world| {
        let heard = events.read(world.resource());
        steps += heard
            .filter(|event| event.name.starts_with("foot."))
            .count();
        steps >= 4
    });
    let world = app.world_mut();
    let mut walkers = world.query_filtered::<&Transform, With<RootMotion>>();
    assert!(walkers.single(world).unwrap().translation.z > 1.5);
    AppExit::Success
}
