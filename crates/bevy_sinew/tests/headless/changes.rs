//! What a game does to a character that is already playing.

use bevy::ecs::entity_disabling::Disabled;

use super::*;
use crate::log::Log;

#[derive(Resource, Default, Debug, PartialEq)]
struct Told {
    animators: usize,
    poses: usize,
    scenes: usize,
}

fn count_what_is_told(app: &mut App) {
    let count = |mut told: ResMut<Told>,
                 animators: Query<(), Added<Animator>>,
                 poses: Query<(), Added<Pose>>| {
        told.animators += animators.count();
        told.poses += poses.count();
    };
    app.init_resource::<Told>()
        .add_systems(PostUpdate, count.in_set(SinewSystems::EditPose))
        .add_observer(|_: On<NodesReady>, mut told: ResMut<Told>| told.scenes += 1);
}

fn folder_with_hero_and_twins() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(
        Path::new(ASSETS).join("mannequin.glb"),
        folder.path().join("hero.glb"),
    )
    .unwrap();
    std::fs::write(folder.path().join("hero.json"), GRAPH).unwrap();
    write_twins(folder.path(), 2.0);
    folder
}

#[test]
fn a_game_is_told_of_a_reload_and_of_another_character_even_after_pooling() {
    let folder = folder_with_hero_and_twins();
    let mut app = headless(folder.path());
    count_what_is_told(&mut app);
    let entity = spawn(&mut app, "hero.glb", Some("hero.json"));
    let told = |app: &App| {
        let told = app.world().resource::<Told>();
        [told.animators, told.poses, told.scenes]
    };
    app.update();
    assert_eq!(told(&app), [1, 1, 1]);

    app.world_mut().entity_mut(entity).insert(Disabled);
    let mut events = app
        .world()
        .resource::<Messages<AssetEvent<GraphFile>>>()
        .get_cursor_current();
    std::fs::write(
        folder.path().join("hero.json"),
        GRAPH.replace(
            r#""moving": "bool","#,
            r#""moving": "bool", "tired": "bool","#,
        ),
    )
    .unwrap();
    run_until(&mut app, |world| {
        events
            .read(world.resource())
            .any(|event| matches!(event, AssetEvent::Modified { .. }))
    });
    (0..5).for_each(|_| app.update());
    app.world_mut().entity_mut(entity).remove::<Disabled>();
    run_until(&mut app, |world| {
        world.get::<Animator>(entity).unwrap().bool("tired").is_ok()
    });
    assert_eq!(told(&app), [1, 2, 1]);
    let slash = animator(&mut app, entity).graph().action("slash").unwrap();
    animator(&mut app, entity)
        .play_action(&slash, default())
        .unwrap();

    let assets = app.world().resource::<AssetServer>().clone();
    app.world_mut().entity_mut(entity).insert((
        WorldAssetRoot(assets.load("twins.gltf#Scene0")),
        Animated::new(assets.load("twins.gltf")),
    ));
    run_until(&mut app, |world| world.resource::<Told>().scenes == 2);
    assert_eq!(told(&app), [2, 3, 2]);
    assert_eq!(
        app.world().get::<Nodes>(entity).unwrap().entity(4),
        named(app.world(), entity, "hat").pop()
    );
}

#[test]
fn a_mirror_image_turns_the_other_way_and_travel_follows_a_scene_that_is_turned_later() {
    let mut app = headless(ASSETS);
    let [plain, mirrored, mirrored_within] =
        [(); 3].map(|()| spawn(&mut app, "mannequin.glb", Some("mannequin.graph.json")));
    let scene_of = |app: &App, entity| app.world().get::<Children>(entity).unwrap()[0];
    for entity in [mirrored, scene_of(&app, mirrored_within)] {
        app.world_mut()
            .entity_mut(entity)
            .insert(Transform::from_scale(Vec3::new(-1.0, 1.0, 1.0)));
    }
    for entity in [plain, mirrored, mirrored_within] {
        animator(&mut app, entity).trigger("turn left").unwrap();
    }
    (0..120).for_each(|_| app.update());
    for (entity, side) in [(plain, 1.0), (mirrored, -1.0), (mirrored_within, -1.0)] {
        assert!((app.world().get::<Transform>(entity).unwrap().rotation * Vec3::Z).x * side > 0.99);
    }

    let scene = scene_of(&app, plain);
    app.world_mut()
        .entity_mut(scene)
        .insert(Transform::from_rotation(Quat::from_rotation_y(
            std::f32::consts::FRAC_PI_2,
        )));
    let root = named(app.world(), plain, "root")[0];
    app.world_mut().despawn(root);
    animator(&mut app, plain).set_bool("moving", true).unwrap();
    (0..60).for_each(|_| app.update());
    assert!(
        app.world()
            .get::<RootMotion>(plain)
            .unwrap()
            .translation
            .normalize()
            .x
            > 0.99
    );
    app.world_mut().entity_mut(plain).remove::<Animator>();
    assert_eq!(app.world().get(plain), Some(&RootMotion::default()));
}

#[test]
fn a_node_that_is_taken_from_its_parent_stays_where_it_is_put() {
    let mut app = headless(ASSETS);
    let entity = spawn(&mut app, "mannequin.glb", None);
    app.update();
    let hand = named(app.world(), entity, "hand.R")[0];
    let place = Transform::from_xyz(5.0, 0.0, 5.0);
    app.world_mut()
        .entity_mut(hand)
        .remove::<ChildOf>()
        .insert(place);
    (0..3).for_each(|_| app.update());
    assert_eq!(app.world().get(hand), Some(&place));
}

#[test]
fn a_rig_whose_nodes_all_have_one_name_is_driven() {
    let folder = tempfile::tempdir().unwrap();
    let nodes = [json!([1, 3]), json!([2]), json!([4]), json!([]), json!([])]
        .map(|children| json!({"name": "Bone", "children": children}));
    let document = json!({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes});
    std::fs::write(folder.path().join("bones.gltf"), document.to_string()).unwrap();
    let mut app = headless(folder.path());
    let entity = spawn(&mut app, "bones.gltf", None);
    app.update();
    let nodes = app.world().get::<Nodes>(entity).unwrap();
    assert!((0..5).all(|node| nodes.entity(node).is_some()), "{nodes:?}");
}

#[test]
fn a_node_that_moves_without_an_entity_is_logged_once() {
    let log = Log::start();
    let folder = folder_with_hero_and_twins();
    let renamed = std::fs::read_to_string(folder.path().join("twins.gltf"))
        .unwrap()
        .replace("\"twin\"", "\"stranger\"");
    std::fs::write(folder.path().join("strangers.gltf"), renamed).unwrap();
    let mut app = headless(folder.path());
    let entity = spawn(&mut app, "twins.gltf", None);
    let strangers = Animated::new(app.world().resource::<AssetServer>().load("strangers.gltf"));
    app.world_mut().entity_mut(entity).insert(strangers);
    let warnings = || log.count("the node \"stranger\" moves");
    run_until(&mut app, |_| warnings() > 0);
    (0..10).for_each(|_| app.update());
    assert_eq!(warnings(), 1);
}
