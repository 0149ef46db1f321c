//! The mannequin and its graph file, drawn by Bevy. W walks, Shift runs, A and D turn, Space jumps and E waves.
//! Its head follows the ball, and its feet stand on the step ahead. Save `assets/mannequin.graph.json` to see it reload.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::math::bounding::{Aabb3d, BoundingVolume, RayCast3d};
use bevy::prelude::*;
use bevy_sinew::sinew::animator::EventKind;
use bevy_sinew::{Animated, Animator, AnimatorEvent, Ground, Pose, Rig, SinewPlugin, SinewSystems};

const BALL: Vec3 = Vec3::new(2.0, 1.7, 1.5);
/// A slab that the left foot walks along.
const STEP: Aabb3d = Aabb3d {
    min: Vec3A::new(0.0, 0.0, -0.5),
    max: Vec3A::new(1.0, 0.15, 3.0),
};
const CAMERA_OFFSET: Vec3 = Vec3::new(1.2, 1.7, 4.2);
const TURN_SPEED: f32 = 2.5;

fn main() {
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets").to_owned(),
        ..default()
    };
    App::new()
        // A reloaded graph may have lost a parameter, which should not end the game.
        .set_error_handler(bevy::ecs::error::warn)
        .add_plugins((DefaultPlugins.set(assets), SinewPlugin))
        .add_systems(Startup, spawn)
        .add_systems(Update, (steer, look_at_the_ball, leave_footprints))
        .add_systems(
            PostUpdate,
            (
                stand.in_set(SinewSystems::Ground),
                follow.in_set(SinewSystems::EditPose),
            ),
        )
        .run();
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((
        WorldAssetRoot(assets.load("mannequin.glb#Scene0")),
        Animated::new(assets.load("mannequin.glb"))
            .with_graph(assets.load("mannequin.graph.json"))
            .with_set_up(|rig| rig.feet().look_at(1.2)),
    ));
    commands.spawn((Camera3d::default(), Tonemapping::None));
    commands.spawn((
        DirectionalLight {
            illuminance: 2500.0,
            shadow_maps_enabled: true,
            ..default()
        },
        Transform::from_xyz(2.0, 5.0, 4.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn(solid(
        &assets,
        Plane3d::new(Vec3::Y, Vec2::splat(100.0)),
        Color::srgb(0.4, 0.5, 0.42),
        Vec3::ZERO,
    ));
    commands.spawn(solid(
        &assets,
        Sphere::new(0.12),
        Color::srgb(0.9, 0.2, 0.2),
        BALL,
    ));
    commands.spawn(solid(
        &assets,
        Cuboid::from_corners(STEP.min.into(), STEP.max.into()),
        Color::srgb(0.5, 0.5, 0.55),
        STEP.center().into(),
    ));
}

fn solid(assets: &AssetServer, shape: impl Into<Mesh>, color: Color, place: Vec3) -> impl Bundle {
    (
        Mesh3d(assets.add(shape.into())),
        MeshMaterial3d(assets.add(StandardMaterial::from(color))),
        Transform::from_translation(place),
    )
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    player: Single<(&mut Animator, &mut Transform)>,
) -> Result {
    let (mut animator, mut transform) = player.into_inner();
    animator.set_bool("moving", keys.pressed(KeyCode::KeyW))?;
    animator.set_float(
        "speed",
        if keys.pressed(KeyCode::ShiftLeft) {
            3.5
        } else {
            1.25
        },
    )?;
    for (key, trigger) in [(KeyCode::Space, "jump"), (KeyCode::KeyE, "wave")] {
        if keys.just_pressed(key) {
            animator.trigger(trigger)?;
        }
    }
    let left = f32::from(keys.pressed(KeyCode::KeyA)) - f32::from(keys.pressed(KeyCode::KeyD));
    transform.rotate_y(left * TURN_SPEED * time.delta_secs());
    Ok(())
}

fn look_at_the_ball(mut rig: Single<&mut Rig>) {
    rig.look_at(BALL);
}

/// A game would ask its physics.
fn stand(mut ground: Ground) {
    ground.cast(|_, ray, length| {
        let distance = RayCast3d::from_ray(ray, length).aabb_intersection_at(&STEP);
        Some((
            distance.map_or(ray.origin.with_y(0.0), |distance| ray.get_point(distance)),
            Vec3::Y,
        ))
    });
}

fn follow(
    player: Single<&Transform, With<Animated>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Animated>)>,
) {
    **camera = Transform::from_translation(player.translation + CAMERA_OFFSET)
        .looking_at(player.translation + 0.8 * Vec3::Y, Vec3::Y);
}

fn leave_footprints(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut events: MessageReader<AnimatorEvent>,
    characters: Query<(&Pose, &Transform)>,
) -> Result {
    for step in events
        .read()
        .filter(|event| event.kind == EventKind::Custom && event.weight >= 0.5)
    {
        let (pose, transform) = characters.get(step.entity)?;
        // The graph names each step after its foot.
        let foot = pose.model_position(pose.skeleton().find(&step.name)?);
        let place = transform
            .transform_point(foot.to_array().into())
            .with_y(0.0);
        commands.spawn(solid(
            &assets,
            Cylinder::new(0.08, 0.01),
            Color::srgb(0.2, 0.25, 0.2),
            place,
        ));
    }
    Ok(())
}
