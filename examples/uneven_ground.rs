//! Foot placement on rolling ground, with the head following a lamp that the pointer moves.
//! Hold Space to see the clip alone.

mod window;

use sinew::animator::{Graph, Layer, RootMotionSource};
use sinew::glam::{Quat, Vec3};
use sinew::gpu::Instance;
use sinew::mesh::MeshData;
use sinew::rigging::{Aim, AimOptions, FootOptions, FootPlacement, GroundHit, TwoBone};
use sinew::{Animator, Pose, Ray, Transform};
use window::KeyCode::Space;
use window::stage::{Stage, boxes};

/// The character walks in a circle of this radius.
const RADIUS: f32 = 3.0;

/// The ground above or below a point.
fn ground(point: Vec3) -> Vec3 {
    point.with_y(0.16 * (2.1 * point.x).sin() + 0.14 * (1.7 * point.z + point.x).cos())
}

fn normal(point: Vec3) -> Vec3 {
    let across = |step: Vec3| ground(point + step * 0.01) - ground(point - step * 0.01);
    across(Vec3::Z).cross(across(Vec3::X)).normalize()
}

/// A game would ask its physics engine. These rays all point straight down.
fn cast(ray: Ray) -> Option<GroundHit> {
    Some(GroundHit::new(ground(ray.origin), normal(ray.origin)))
}

fn terrain() -> MeshData {
    const SIDE: u32 = 160;
    let mut mesh = boxes([0.16, 0.24, 0.15], []);
    for index in 0..SIDE * SIDE {
        let x = index % SIDE;
        let z = index / SIDE;
        let point = Vec3::new(x as f32, 0.0, z as f32) * 0.125 - 10.0;
        mesh.positions.push(ground(point));
        mesh.normals.push(normal(point));
        if x > 0 && z > 0 {
            mesh.indices
                .extend([SIDE + 1, 1, 0, SIDE + 1, 0, SIDE].map(|back| index - back));
        }
    }
    mesh
}

fn main() -> window::Result {
    window::run("The pointer moves the lamp; Space turns IK off", |gpu| {
        let model = sinew::import::mannequin().into_model();
        let skeleton = model.skeleton();
        let graph = Graph::builder(&model)
            .layer(Layer::new("walk", "WalkTravel"))
            .root_motion(RootMotionSource::new("root"))
            .build()?;
        let mut animator = Animator::new(&graph);
        let mut pose = Pose::new(skeleton);
        let mut placement = Transform::from_translation(Vec3::NEG_X * RADIUS);

        let leg = |foot| TwoBone::ending_at(skeleton, foot);
        let legs = [leg("foot.L")?, leg("foot.R")?];
        let mut feet = FootPlacement::new(skeleton, "hips", legs)?;
        let spine = [("upper_chest", 0.2), ("neck", 0.3), ("head", 0.5)];
        let gaze = Aim::new(skeleton, spine, Vec3::Z)?.with_origin(Vec3::new(0.0, 1.69, 0.08))?;
        let looking = AimOptions::default().with_limit(1.3);

        let mut stage = Stage::new(gpu);
        let character = stage.renderer.upload(&model)?;
        let hills = stage.scenery([terrain()])?;
        let lamp = stage.scenery([boxes([1.0, 0.9, 0.4], [(Vec3::ZERO, Vec3::splat(0.09))])])?;

        Ok(move |frame: window::Frame<'_>| {
            let motion = animator.advance(frame.dt);
            motion.apply(&mut placement);
            placement.rotation *= Quat::from_rotation_y(motion.translation.z / RADIUS);
            placement.translation = ground(placement.translation);
            animator.evaluate(&mut pose);

            let weight = f32::from(!frame.input.held.contains(&Space));
            let footing = FootOptions::default().with_weight(weight);
            feet.solve(&mut pose, placement, frame.dt, footing, cast);
            let pointer = frame.input.pointer;
            let target = Vec3::new(1.5 * pointer.x, 1.3 + pointer.y, 0.9);
            gaze.solve(&mut pose, target, looking.with_weight(weight));

            let lamp_placement = placement * Transform::from_translation(target);
            let view = placement.rotation * Vec3::new(-2.6, 0.7, 3.8);
            stage.draw(
                frame,
                placement.translation + Vec3::Y * 0.9,
                view,
                |renderer| {
                    renderer.add(&hills, Instance::at_rest());
                    renderer.add(&lamp, Instance::at_rest().at(lamp_placement));
                    renderer.add(&character, Instance::new(&pose).at(placement));
                },
            )
        })
    })
}
