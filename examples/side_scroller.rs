//! A character held to a plane: A and D walk, and it faces and aims at the pointer.
//!
//! It wires its own frame from the parts that a `Character` is made of.

mod window;

use std::f32::consts::FRAC_PI_2;

use sinew::animator::{Graph, Layer, Motion, RootMotionSource};
use sinew::glam::{Quat, Vec2, Vec3};
use sinew::gpu::{Camera, Instance};
use sinew::rigging::{Aim, AimOptions, PlaneConstraint, PlaneRotation, TwoBone, TwoBoneOptions};
use sinew::{Animator, Pose, Transform};
use window::KeyCode::*;
use window::shapes::{self, boxes};
use window::stage::Stage;

const VIEW: Vec3 = Vec3::new(0.0, 0.5, 6.0);
const FLOOR_REACH: i8 = 20;

/// The plane's coordinates under the pointer.
fn pointed_at(plane: &PlaneConstraint, focus: Vec3, frame: &window::Frame<'_>) -> Option<Vec2> {
    let camera = Camera::looking_at(focus + VIEW, focus, frame.aspect);
    plane.intersect(camera.ray(frame.input.pointer))
}

fn main() -> window::Result {
    window::run("A and D walk; the pointer aims", |gpu| {
        let model = sinew::import::mannequin().into_model();
        let skeleton = model.skeleton();
        let gaits = Motion::blend_1d("pace", [(0.0, "Idle"), (1.0, "WalkTravel")]);
        let graph = Graph::builder(&model)
            .float("pace", 0.0)
            .layer(Layer::new("body", gaits))
            .root_motion(RootMotionSource::new("root"))
            .build()?;
        let mut animator = Animator::new(&graph);
        let mut pose = Pose::new(skeleton);

        // The model faces +z, and a quarter turn makes it face right along the plane.
        let quarter_turn = |facing: f32| Quat::from_rotation_y(facing * FRAC_PI_2);
        let plane = PlaneConstraint::new(Vec3::ZERO, Vec3::Z)?
            .with_rotation(PlaneRotation::Locked)
            .with_reference(quarter_turn(1.0));
        let mut placement = plane.hold(Transform::IDENTITY);
        let mut facing = 1.0;
        let mut pace = 0.0_f32;

        let arm = TwoBone::ending_at(skeleton, "hand.R")?;
        let spine = [("chest", 0.3), ("head", 0.7)];
        let gaze = Aim::new(skeleton, spine, Vec3::Z)?;
        let reaching = TwoBoneOptions::default().with_softness(0.1);
        let looking = AimOptions::default().with_limit(0.9);

        let mut stage = Stage::new(gpu);
        let character = stage.renderer.upload(&model)?;
        let floor = stage.scenery(shapes::floor(FLOOR_REACH))?;
        let bars = [Vec3::new(0.16, 0.02, 0.02), Vec3::new(0.02, 0.16, 0.02)];
        let sight = stage.scenery([boxes([0.3, 1.0, 0.5], bars.map(|bar| (Vec3::ZERO, bar)))])?;

        Ok(move |frame: window::Frame<'_>| {
            let wanted = frame.input.axis([KeyA, ArrowLeft], [KeyD, ArrowRight]);
            pace += (wanted - pace).clamp(-5.0 * frame.dt, 5.0 * frame.dt);
            animator.set_float("pace", pace.abs())?;
            animator.set_speed(if pace * facing < 0.0 { -1.0 } else { 1.0 });
            let track = plane.with_reference(quarter_turn(facing));
            track.apply_root_motion(animator.advance(frame.dt), &mut placement);
            let edge = f32::from(FLOOR_REACH);
            placement.translation.x = placement.translation.x.clamp(-edge, edge);
            animator.evaluate(&mut pose);

            let focus = placement.translation + Vec3::Y;
            let pointer = pointed_at(&plane, focus, &frame).unwrap_or_default();
            // In the character's own coordinates x is ahead, whichever way it faces.
            if let Some(own) = plane.to_2d(placement).inverse_transform_point(pointer) {
                let target = Vec3::new(0.0, own.y, own.x.abs());
                gaze.solve(&mut pose, target, looking);
                arm.solve(&mut pose, target.with_x(-0.2), reaching);
                if own.x < -0.05 {
                    facing = -facing;
                    println!("facing {}", if facing > 0.0 { "right" } else { "left" });
                }
            }

            let sight_placement = Transform::from_translation(plane.point_at(pointer));
            stage.draw(frame, focus, VIEW, |renderer| {
                renderer.add(&floor, Instance::at_rest());
                renderer.add(&sight, Instance::at_rest().at(sight_placement));
                renderer.add(&character, Instance::new(&pose).at(placement));
                Ok(())
            })
        })
    })
}
