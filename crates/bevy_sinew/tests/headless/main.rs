//! A Bevy app without a window, held to Sinew on its own.

mod app;
mod changes;
mod converted;
mod log;
mod released;
mod rigs;

use std::path::Path;

use app::{FRAME, headless, run_until};
use bevy::gltf::GltfLoaderSettings;
use bevy::gltf::convert_coordinates::GltfConvertCoordinates;
use bevy::mesh::morph::MorphWeights;
use bevy::prelude::*;
use bevy_sinew::*;
use serde_json::json;

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets");
const GRAPH: &str = include_str!("../../../../assets/mannequin.graph.json");

fn spawn(app: &mut App, file: &str, graph: Option<&'static str>) -> Entity {
    let assets = app.world().resource::<AssetServer>().clone();
    let animated = Animated::new(assets.load(file.to_owned()));
    let animated = match graph {
        Some(graph) => animated.with_graph(assets.load(graph)),
        None => animated,
    };
    let entity = app
        .world_mut()
        .spawn((
            WorldAssetRoot(assets.load(format!("{file}#Scene0"))),
            animated,
        ))
        .id();
    run_until(app, |world| {
        world.entity(entity).contains::<Animator>() && world.entity(entity).contains::<Children>()
    });
    entity
}

fn animator(app: &mut App, entity: Entity) -> Mut<'_, Animator> {
    app.world_mut().get_mut(entity).unwrap()
}

fn named(world: &World, entity: Entity, name: &str) -> Vec<Entity> {
    let own = world
        .get::<Name>(entity)
        .filter(|own| own.as_str() == name && !world.entity(entity).contains::<Mesh3d>());
    let children = world.get::<Children>(entity).into_iter().flatten();
    let below = children
        .filter(|&&child| !world.entity(child).contains::<Animated>())
        .flat_map(|&child| named(world, child, name));
    own.map(|_| entity).into_iter().chain(below).collect()
}

fn place(app: &App, entity: Entity, name: &str) -> Vec3 {
    app.world()
        .get::<GlobalTransform>(*named(app.world(), entity, name).last().unwrap())
        .unwrap()
        .translation()
}

/// Some entity of each node's name is where the pose has that node.
#[track_caller]
fn assert_shows(
    app: &App,
    entity: Entity,
    pose: &sinew::Pose,
    nodes: impl IntoIterator<Item = usize>,
) {
    let (world, skeleton) = (app.world(), pose.skeleton());
    let placement = world.get::<GlobalTransform>(entity).unwrap();
    for node in nodes {
        let name = Some(skeleton.name(node).to_owned())
            .filter(|name| !name.is_empty())
            .unwrap_or(format!("GltfNode{node}"));
        let expected = placement.affine()
            * bevy::math::Affine3A::from_cols_array(&pose.model_transform(node).to_cols_array());
        let tolerance = 1e-4
            * expected
                .to_cols_array()
                .into_iter()
                .fold(1.0, |most, number| number.abs().max(most));
        let is_there = |&own: &Entity| {
            world
                .get::<GlobalTransform>(own)
                .unwrap()
                .affine()
                .abs_diff_eq(expected, tolerance)
        };
        assert!(named(world, entity, &name).iter().any(is_there), "{name}");
    }
}

#[test]
fn a_graph_file_moves_the_joints_and_the_entity_and_sends_its_events() {
    let mut app = headless(ASSETS);
    let entity = spawn(&mut app, "mannequin.glb", Some("mannequin.graph.json"));
    let manual = spawn(&mut app, "mannequin.glb", Some("mannequin.graph.json"));
    app.world_mut().entity_mut(manual).insert(ManualRootMotion);
    app.world_mut()
        .entity_mut(entity)
        .insert(Transform::from_scale(Vec3::splat(2.0)));
    animator(&mut app, entity).trigger("turn left").unwrap();
    for own in [entity, manual] {
        animator(&mut app, own)
            .set_bool("moving", own == manual)
            .unwrap();
    }
    let (mut twin, mut pose) = (
        animator(&mut app, entity).0.clone(),
        app.world().get::<Pose>(entity).unwrap().0.clone(),
    );
    let mut placement =
        sinew::Transform::new(Default::default(), Default::default(), [2.0; 3].into());
    let mut reader = app
        .world()
        .resource::<Messages<AnimatorEvent>>()
        .get_cursor_current();
    let (mut steps, mut offered) = (0, Vec3::ZERO);
    for frame in 0..200 {
        if frame == 70 {
            twin.set_bool("moving", true).unwrap();
            animator(&mut app, entity).set_bool("moving", true).unwrap();
        }
        app.update();
        twin.advance(FRAME.as_secs_f32()).apply(&mut placement);
        twin.evaluate(&mut pose);
        assert_shows(&app, entity, &pose, pose.skeleton().depth_first());
        let heard = reader
            .read(app.world().resource())
            .filter(|event| event.entity == entity);
        assert_eq!(
            Vec::from_iter(heard.map(|event| (event.kind, &*event.name))),
            Vec::from_iter(twin.events().map(|event| (event.kind, event.name)))
        );
        steps += twin
            .events()
            .filter(|event| event.name.starts_with("foot."))
            .count();
        offered += app.world().get::<RootMotion>(manual).unwrap().translation;
    }
    let moved = app.world().get::<Transform>(entity).unwrap().translation;
    assert!(
        steps >= 3
            && moved.x > 3.0
            && moved.distance(placement.translation.to_array().into()) < 1e-3,
        "{moved}"
    );
    assert!(
        offered.z > 3.0 && *app.world().get::<Transform>(manual).unwrap() == Transform::IDENTITY
    );
}

#[test]
fn a_scene_that_bevy_has_turned_round_walks_the_way_that_it_faces() {
    let mut app = headless(ASSETS);
    let assets = app.world().resource::<AssetServer>().clone();
    let turned = |settings: &mut GltfLoaderSettings| {
        settings.convert_coordinates = Some(GltfConvertCoordinates {
            rotate_scene_entity: true,
            ..default()
        })
    };
    let scene = WorldAssetRoot(
        assets
            .load_builder()
            .with_settings(turned)
            .load("mannequin.glb#Scene0"),
    );
    let animated =
        Animated::new(assets.load("mannequin.glb")).with_graph(assets.load("mannequin.graph.json"));
    let entity = app
        .world_mut()
        .spawn((
            animated,
            Transform::IDENTITY,
            Visibility::default(),
            children![scene],
        ))
        .id();
    run_until(&mut app, |world| {
        world.entity(entity).contains::<Animator>() && !named(world, entity, "toe.L").is_empty()
    });
    assert!(place(&app, entity, "toe.L").z < place(&app, entity, "foot.L").z);
    animator(&mut app, entity).set_bool("moving", true).unwrap();
    (0..120).for_each(|_| app.update());
    assert!(app.world().get::<Transform>(entity).unwrap().translation.z < -1.5);
}

#[test]
fn an_edited_pose_is_shown_in_the_same_frame_and_a_rider_keeps_its_own() {
    fn reach(poses: Query<&mut Pose, Without<ChildOf>>) {
        for mut pose in poses {
            let arm = sinew::rigging::TwoBone::ending_at(pose.skeleton(), "hand.R").unwrap();
            arm.solve(&mut pose, [-0.2, 1.4, 0.3].into(), default());
            let toe = pose.skeleton().find("toe.L").unwrap();
            pose.set_hidden(toe, true);
        }
    }
    let mut app = headless(ASSETS);
    let [rider, mount] = [(); 2].map(|()| spawn(&mut app, "mannequin.glb", None));
    animator(&mut app, rider).play("Run").unwrap();
    app.world_mut()
        .entity_mut(mount)
        .insert_children(0, &[rider]);
    let pose = app.world().get::<Pose>(mount).unwrap().clone();
    app.world_mut().entity_mut(mount).insert(pose);
    let [toe, head] = ["toe.L", "head"].map(|name| named(app.world(), mount, name)[0]);
    app.world_mut().entity_mut(head).insert(Visibility::Hidden);
    app.add_systems(
        PostUpdate,
        reach.in_set(SinewSystems::EditPose).run_if(run_once),
    );
    app.update();
    assert!(place(&app, mount, "hand.R").distance(Vec3::new(-0.2, 1.4, 0.3)) < 1e-4);
    let pose = app.world().get::<Pose>(rider).unwrap();
    assert_shows(&app, rider, pose, pose.skeleton().depth_first());
    let visibility =
        |app: &App| [toe, head].map(|own| *app.world().get::<Visibility>(own).unwrap());
    assert_eq!(visibility(&app), [Visibility::Hidden; 2]);
    app.update();
    assert_eq!(
        visibility(&app),
        [Visibility::Inherited, Visibility::Hidden]
    );
    app.world_mut().despawn(mount);
    app.update();
}

/// Two nodes of one name, listed out of order, below one with the scene's name; and one without a name, that morphs.
fn write_twins(folder: &Path, rise: f32) {
    let numbers: [f32; 19] = [
        0.0, 1.0, 1.0, 0.0, 0.0, 1.0, rise, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0,
        0.0,
    ];
    std::fs::write(
        folder.join("twin data.bin"),
        numbers.map(f32::to_le_bytes).concat(),
    )
    .unwrap();
    let accessor = |first: usize, count: usize, kind: &str, least: &[f32], most: &[f32]| json!({"bufferView": 0, "byteOffset": 4 * first, "componentType": 5126, "count": count, "type": kind, "min": least, "max": most});
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"name": "Twins", "nodes": [0]}],
        "nodes": [
            {"name": "Twins", "children": [2, 1, 3]},
            {"name": "twin", "translation": [1, 0, 0]},
            {"name": "twin", "translation": [-1, 0, 0], "children": [4]},
            {"mesh": 0},
            {"name": "hat", "translation": [0, 1, 0]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 2}, "targets": [{"POSITION": 2}]}]}],
        "animations": [{
            "samplers": [{"input": 0, "output": 1}, {"input": 0, "output": 0}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}, {"sampler": 1, "target": {"node": 3, "path": "weights"}}],
        }],
        "accessors": [
            accessor(0, 2, "SCALAR", &[0.0], &[1.0]),
            accessor(2, 2, "VEC3", &[1.0, 0.0, 0.0], &[1.0, rise, 0.0]),
            accessor(10, 3, "VEC3", &[0.0; 3], &[1.0, 1.0, 0.0]),
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 76}],
        "buffers": [{"uri": "twin%20data.bin", "byteLength": 76}],
    });
    std::fs::write(folder.join("twins.gltf"), document.to_string()).unwrap();
}

#[test]
fn morphs_and_namesakes_are_driven_and_a_character_reloads_with_its_scene() {
    let folder = tempfile::tempdir().unwrap();
    write_twins(folder.path(), 2.0);
    let mut app = headless(folder.path());
    let entity = spawn(&mut app, "twins.gltf", None);
    for rise in [2.0, 8.0] {
        animator(&mut app, entity).set_speed(0.0);
        animator(&mut app, entity).seek(0.25);
        run_until(&mut app, |world| {
            (world.get::<Pose>(entity).unwrap().local(1).translation.y - rise / 4.0).abs() < 1e-4
        });
        assert_shows(&app, entity, app.world().get::<Pose>(entity).unwrap(), 0..5);
        let face = named(app.world(), entity, "GltfNode3")[0];
        assert_eq!(
            app.world().get::<MorphWeights>(face).unwrap().weights(),
            [0.25]
        );
        if rise == 2.0 {
            write_twins(folder.path(), 8.0);
            run_until(&mut app, |world| {
                named(world, entity, "GltfNode3")
                    .first()
                    .is_some_and(|&own| own != face)
            });
            // The change of pose fades only while time passes.
            animator(&mut app, entity).set_speed(1.0);
            (0..30).for_each(|_| app.update());
        }
    }
}

#[test]
fn a_saved_graph_takes_over_and_a_broken_one_does_not() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(
        Path::new(ASSETS).join("mannequin.glb"),
        folder.path().join("hero.glb"),
    )
    .unwrap();
    let save = |json: &str| std::fs::write(folder.path().join("hero.json"), json).unwrap();
    save(GRAPH);
    let mut app = headless(folder.path());
    let entity = spawn(&mut app, "hero.glb", Some("hero.json"));
    animator(&mut app, entity).set_bool("moving", true).unwrap();
    (0..30).for_each(|_| app.update());

    let mut events = app
        .world()
        .resource::<Messages<AssetEvent<GraphFile>>>()
        .get_cursor_current();
    save(&GRAPH.replace("WalkTravel", "Wlak"));
    run_until(&mut app, |world| {
        events
            .read(world.resource())
            .any(|event| matches!(event, AssetEvent::Modified { .. }))
    });
    app.update();
    assert!(
        animator(&mut app, entity).state() == "move"
            && app.world().get::<RootMotion>(entity).unwrap().translation.z > 0.0
    );

    save(&GRAPH.replace(
        r#""moving": "bool","#,
        r#""moving": "bool", "tired": "bool","#,
    ));
    run_until(&mut app, |world| {
        world.get::<Animator>(entity).unwrap().bool("tired").is_ok()
    });
    assert_eq!(animator(&mut app, entity).state(), "move");
    let pose = app.world().get::<Pose>(entity).unwrap();
    assert_shows(&app, entity, pose, pose.skeleton().depth_first());
}

#[test]
#[ignore = "it needs the reference files beside the checkout"]
fn the_reference_characters_are_posed_as_sinew_poses_them() {
    let folder = Path::new(ASSETS).join("../../shared/models/core");
    let mut app = headless(&folder);
    for name in [
        "kaykit-knight",
        "khr-fox",
        "khr-cesium-man",
        "robot-expressive",
        "sketchfab-lumberjack",
        "godot-mannequiny",
        "m2m-dragon",
        "khr-simple-skin",
    ] {
        let files = folder
            .join(name)
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let path = files
            .filter(|path| {
                path.extension()
                    .is_some_and(|own| own == "glb" || own == "gltf")
            })
            .min()
            .unwrap();
        let entity = spawn(
            &mut app,
            path.strip_prefix(&folder).unwrap().to_str().unwrap(),
            None,
        );
        (0..20).for_each(|_| app.update());
        let import = sinew::import::load(&path).unwrap();
        let mut pose = sinew::Pose::new(import.model().skeleton());
        animator(&mut app, entity).evaluate(&mut pose);
        assert_shows(&app, entity, &pose, import.scene_nodes().iter().copied());
        app.world_mut().despawn(entity);
    }
}
