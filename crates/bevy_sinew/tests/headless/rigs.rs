//! Feet, look-at, springs, sockets and fixed steps.

use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_sinew::*;

use crate::app::{headless, run_until};
use crate::{ASSETS, GRAPH, animator, place, spawn};

const HERO: &str = r#"{"sinew_graph": 2, "include": "common/base.json", "rig": {
    "feet": true, "look_at": 1.4, "sockets": {"grip": "rightHand"},
    "springs": [{"joints": ["leftLowerArm", "leftHand"], "stiffness": 2}]}}"#;

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("common")).unwrap();
    std::fs::copy(
        Path::new(ASSETS).join("mannequin.glb"),
        folder.path().join("hero.glb"),
    )
    .unwrap();
    std::fs::write(folder.path().join("common/base.json"), GRAPH).unwrap();
    std::fs::write(folder.path().join("hero.json"), HERO).unwrap();
    folder
}

#[test]
fn a_rig_on_a_moved_parent_stands_looks_swings_and_carries_through_a_reload_of_an_included_file() {
    fn stand(mut ground: Ground) {
        ground.cast(|_, ray, _| {
            Some((
                ray.origin
                    .with_y(if ray.origin.z < 0.0 { 3.2 } else { 3.0 }),
                Vec3::Y,
            ))
        });
    }
    let folder = folder();
    let mut app = headless(folder.path());
    app.add_systems(PostUpdate, stand.in_set(SinewSystems::Ground));
    let hero = spawn(&mut app, "hero.glb", Some("hero.json"));
    // It faces +x there, with its left foot on the ledge.
    let deck = Transform::from_xyz(10.0, 3.0, 0.0)
        .with_rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2));
    let deck = app.world_mut().spawn(deck).add_child(hero).id();
    let sword = app
        .world_mut()
        .spawn((Socket("grip".into()), ChildOf(hero)))
        .id();
    let mut rig = app.world_mut().get_mut::<Rig>(hero).unwrap();
    rig.teleport();
    rig.look_at(Vec3::new(15.0, 4.6, 5.0));
    let moving = animator(&mut app, hero)
        .graph()
        .parameter_id::<bool>("moving")
        .unwrap();

    let check = |app: &mut App| {
        (0..90).for_each(|_| app.update());
        assert!((place(app, hero, "foot.L").y - place(app, hero, "foot.R").y - 0.2).abs() < 0.01);
        assert!(
            app.world()
                .get::<GlobalTransform>(sword)
                .unwrap()
                .translation()
                .distance(place(app, hero, "hand.R"))
                < 1e-4
        );
        let pose = app.world().get::<Pose>(hero).unwrap();
        let head = pose.skeleton().find("head").unwrap();
        let turn = pose.model_transform(head)
            * sinew::Pose::new(pose.skeleton())
                .model_transform(head)
                .inverse();
        assert!((turn.matrix3.z_axis.x + 0.707).abs() < 0.05);
    };
    check(&mut app);
    let base = GRAPH.replace(
        r#""moving": "bool","#,
        r#""moving": "bool", "afraid": "bool","#,
    );
    std::fs::write(folder.path().join("common/base.json"), base).unwrap();
    run_until(&mut app, |world| {
        world.get::<Animator>(hero).unwrap().bool("afraid").is_ok()
    });
    check(&mut app);

    let arm = |app: &App| place(app, hero, "hand.L").x - place(app, hero, "forearm.L").x;
    let hanging = arm(&app);
    for _ in 0..4 {
        app.world_mut()
            .get_mut::<Transform>(deck)
            .unwrap()
            .translation
            .x += 0.05;
        app.update();
    }
    assert!(arm(&app) < hanging - 0.05);
    animator(&mut app, hero).set(moving, true);
    app.update();
    assert_eq!(animator(&mut app, hero).state(), "move");
}

#[test]
fn fixed_steps_travel_alike_at_any_frame_rate_and_the_pose_moves_between_them() {
    let folder = folder();
    let [slow, fast] = [32, 256].map(|rate| {
        let mut app = headless(folder.path());
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        let hero = spawn(&mut app, "hero.glb", Some("hero.json"));
        app.world_mut().entity_mut(hero).insert(FixedStep);
        animator(&mut app, hero).set_bool("moving", true).unwrap();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / rate,
        ));
        (0..rate).for_each(|_| app.update());
        let travel = app.world().get::<Transform>(hero).unwrap().translation;
        for _ in 0..8 {
            let shin = |app: &App| {
                app.world()
                    .get::<Pose>(hero)
                    .map(|pose| pose.local(pose.skeleton().find("foot.L").unwrap()))
            };
            let before = shin(&app);
            app.update();
            assert_ne!(shin(&app), before);
        }
        travel
    });
    assert!(slow == fast && slow.z > 0.8, "{slow} {fast}");
}

#[test]
fn a_cooked_files_graph_and_a_set_up_in_code_are_used_and_components_are_reflected() {
    let folder = folder();
    let file = sinew::documents::GraphFile::load(folder.path().join("hero.json")).unwrap();
    let asset = sinew::import::mannequin()
        .asset()
        .clone()
        .with_graph_file(Some(&file));
    std::fs::write(
        folder.path().join("hero.sinew"),
        sinew::cooked::to_bytes(&asset).unwrap(),
    )
    .unwrap();
    let mut app = headless(folder.path());
    let animated = Animated::new(app.world().resource::<AssetServer>().load("hero.sinew"));
    let hero = app
        .world_mut()
        .spawn(animated.with_set_up(|rig| rig.socket("hat", "head", sinew::Transform::IDENTITY)))
        .id();
    run_until(&mut app, |world| world.entity(hero).contains::<Rig>());
    assert_eq!(animator(&mut app, hero).state(), "idle");
    assert!(
        app.world()
            .get::<Rig>(hero)
            .unwrap()
            .definition()
            .sockets()
            .eq(["grip", "hat"])
    );

    let types = app.world().resource::<AppTypeRegistry>().read();
    for name in ["Animated", "Animator", "Pose", "Rig", "RootMotion"] {
        let component = types
            .get_with_short_type_path(name)
            .unwrap()
            .data::<ReflectComponent>()
            .unwrap();
        assert!(component.reflect(app.world().entity(hero)).is_some());
    }
}

#[test]
fn a_steered_entity_climbs_a_ramp_and_then_follows_a_capsule() {
    fn ramp(mut ground: Ground, _transforms: Query<&Transform>) {
        ground.cast(|_, ray, _| {
            Some((
                ray.origin.with_y(0.2 * ray.origin.x),
                Vec3::new(-0.2, 1.0, 0.0),
            ))
        });
    }
    let mut app = headless(ASSETS);
    app.add_systems(PostUpdate, ramp.in_set(SinewSystems::Ground));
    let assets = app.world().resource::<AssetServer>().clone();
    let animated = Animated::new(assets.load("mannequin.glb"))
        .with_set_up(|rig| rig.gaits(["Idle", "Walk", "Run"]));
    let hero = app
        .world_mut()
        .spawn((
            WorldAssetRoot(assets.load("mannequin.glb#Scene0")),
            animated,
        ))
        .id();
    run_until(&mut app, |world| {
        world.entity(hero).contains::<Rig>() && world.entity(hero).contains::<Children>()
    });
    let at = |app: &App| app.world().get::<Transform>(hero).unwrap().translation;

    app.world_mut()
        .get_mut::<Rig>(hero)
        .unwrap()
        .steer(Vec3::X * 1.5, None);
    for _ in 0..180 {
        app.update();
        let [left, right] = ["foot.L", "foot.R"]
            .map(|foot| place(&app, hero, foot))
            .map(|foot| foot.y - 0.2 * foot.x);
        assert!((0.04..0.2).contains(&left.min(right)), "{left} {right}");
    }
    assert!(
        at(&app).distance(Vec3::new(4.0, 0.8, 0.0)) < 0.05,
        "{}",
        at(&app)
    );

    let mut capsule = at(&app);
    for _ in 0..60 {
        capsule += Vec3::new(-3.0, -0.6, 0.0) / 60.0;
        app.world_mut()
            .get_mut::<Rig>(hero)
            .unwrap()
            .follow(capsule, Vec3::NEG_X * 3.0, None);
        app.update();
        assert!(at(&app).xz().distance(capsule.xz()) < 0.301);
    }
}

#[test]
fn a_cooked_database_is_matched_on_bevys_own_scene() {
    let (folder, file) = (folder(), sinew::import::mannequin());
    let humanoid = file.humanoid().unwrap();
    let takes = sinew::locomotion::Database::builder(&humanoid).takes(file.model().clips());
    let asset = file.asset().clone().with_database(takes.build().unwrap());
    std::fs::write(
        folder.path().join("hero.sinew"),
        sinew::cooked::to_bytes(&asset).unwrap(),
    )
    .unwrap();
    let mut app = headless(folder.path());
    let assets = app.world().resource::<AssetServer>().clone();
    let scene = WorldAssetRoot(assets.load("hero.glb#Scene0"));
    let hero = app
        .world_mut()
        .spawn((scene, Animated::new(assets.load("hero.sinew"))))
        .id();
    run_until(&mut app, |world| {
        world.entity(hero).contains::<Rig>() && world.entity(hero).contains::<Children>()
    });

    app.world_mut()
        .get_mut::<Rig>(hero)
        .unwrap()
        .steer(Vec3::X * 1.5, None);
    let mut widest = 0.0_f32;
    for _ in 0..180 {
        app.update();
        widest = widest.max(place(&app, hero, "foot.L").x - place(&app, hero, "foot.R").x);
    }
    assert!(
        (place(&app, hero, "hips").x - 4.0).abs() < 0.1 && widest > 0.45,
        "{widest}"
    );
}
