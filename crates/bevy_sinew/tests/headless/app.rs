//! An app that loads and spawns glTF scenes, without a renderer.

use std::path::Path;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;

pub const FRAME: Duration = Duration::from_micros(16_667);

pub fn headless(assets: impl AsRef<Path>) -> App {
    let mut app = without_sinew(assets);
    app.add_plugins(bevy_sinew::SinewPlugin);
    app.finish();
    app
}

pub fn without_sinew(assets: impl AsRef<Path>) -> App {
    let mut app = App::new();
    let file_path = assets
        .as_ref()
        .canonicalize()
        .unwrap()
        .to_string_lossy()
        .into_owned();
    app.add_plugins((
        MinimalPlugins,
        AssetPlugin {
            file_path,
            ..default()
        },
        TransformPlugin,
        bevy::world_serialization::WorldSerializationPlugin,
        ImagePlugin::default(),
        bevy::mesh::MeshPlugin,
        bevy::gltf::GltfPlugin::default(),
    ))
    .init_asset::<AnimationClip>()
    .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    app
}

#[track_caller]
pub fn run_until(app: &mut App, mut holds: impl FnMut(&World) -> bool) {
    let start = Instant::now();
    loop {
        app.update();
        if holds(app.world()) {
            return;
        }
        assert!(
            start.elapsed() < Duration::from_secs(30),
            "it never happened"
        );
        std::thread::sleep(Duration::from_millis(2));
    }
}
