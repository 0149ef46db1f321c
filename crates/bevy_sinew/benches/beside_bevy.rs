//! `cargo bench -- FILE CLIP`: whole frames of 1,000 characters, through the propagation of transforms, with this
//! plugin and with Bevy's own player. The two take turns, and each figure is the median frame of its best turn.

#[path = "../tests/headless/app.rs"]
mod app;

use std::path::Path;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_sinew::{Animated, Animator};

const CHARACTERS: usize = 1000;
const TURNS: usize = 8;
const FRAMES: usize = 60;

fn main() {
    let arguments = Vec::from_iter(
        std::env::args()
            .skip(1)
            .filter(|argument| argument != "--bench"),
    );
    let (path, clip) = match &arguments[..] {
        [path, clip] => (Path::new(path), &**clip),
        _ => (Path::new("../../assets/mannequin.glb"), "Walk"),
    };
    let mut apps = [with_sinew(path, clip), with_bevy(path, clip)];
    let mut best = [Duration::MAX; 2];
    for _ in 0..TURNS {
        for (app, best) in apps.iter_mut().zip(&mut best) {
            *best = median_frame(app).min(*best);
        }
    }
    let [own, bevy] = apps.each_mut().map(height_of_all);
    assert!(
        (own / bevy - 1.0).abs() < 0.01,
        "they show different poses: {own} and {bevy}"
    );
    let [own, bevy] = best.map(|frame| frame.as_secs_f64() * 1e3);
    println!(
        "{CHARACTERS} characters: Sinew {own:.2} ms, Bevy {bevy:.2} ms, {:.2} times as fast",
        bevy / own
    );
}

fn with_sinew(path: &Path, clip: &str) -> App {
    let mut app = app::headless(path.parent().unwrap());
    let character = app.world().load_asset(name(path));
    spawn_all(&mut app, path, Animated::new(character));
    app::run_until(&mut app, |world| {
        world
            .try_query::<&Animator>()
            .is_some_and(|mut all| all.iter(world).len() == CHARACTERS)
    });
    let world = app.world_mut();
    for (index, mut animator) in world.query::<&mut Animator>().iter_mut(world).enumerate() {
        animator.play(clip).unwrap();
        animator.seek(start(index));
    }
    app
}

fn with_bevy(path: &Path, clip: &str) -> App {
    let mut app = app::without_sinew(path.parent().unwrap());
    app.add_plugins(AnimationPlugin).finish();
    let file: Handle<Gltf> = app.world().load_asset(name(path));
    spawn_all(&mut app, path, ());
    let world = app.world_mut();
    let (graph, node) = AnimationGraph::from_clip(
        world
            .resource::<Assets<Gltf>>()
            .get(&file)
            .unwrap()
            .named_animations[clip]
            .clone(),
    );
    let graph = AnimationGraphHandle(world.add_asset(graph));
    let players = Vec::from_iter(
        world
            .query_filtered::<Entity, With<AnimationPlayer>>()
            .iter(world),
    );
    for (index, entity) in players.into_iter().enumerate() {
        let mut entity = world.entity_mut(entity);
        entity
            .insert(graph.clone())
            .get_mut::<AnimationPlayer>()
            .unwrap()
            .play(node)
            .repeat()
            .seek_to(start(index));
    }
    app
}

fn name(path: &Path) -> String {
    path.file_name().unwrap().to_string_lossy().into_owned()
}

fn start(index: usize) -> f32 {
    0.5 * index as f32 / CHARACTERS as f32
}

fn spawn_all(app: &mut App, path: &Path, extra: impl Bundle + Clone) {
    let scene = WorldAssetRoot(app.world().load_asset(format!("{}#Scene0", name(path))));
    let all = Vec::from_iter(
        (0..CHARACTERS).map(|_| app.world_mut().spawn((scene.clone(), extra.clone())).id()),
    );
    app::run_until(app, |world| {
        all.iter()
            .all(|&entity| world.entity(entity).contains::<Children>())
    });
}

fn median_frame(app: &mut App) -> Duration {
    let mut frames = [(); FRAMES].map(|()| {
        let start = Instant::now();
        app.update();
        start.elapsed()
    });
    frames.sort();
    frames[FRAMES / 2]
}

fn height_of_all(app: &mut App) -> f64 {
    let world = app.world_mut();
    world
        .query::<&GlobalTransform>()
        .iter(world)
        .map(|own| f64::from(own.translation().y))
        .sum()
}
