use sinew::glam::{Quat, Vec3};
use sinew::ragdoll::{Ragdoll, RagdollOptions};
use sinew::retarget::{Humanoid, Retargeter};
use sinew::*;

use crate::assert_near;
use crate::doll::Doll;
use crate::support::counting::assert_steady;
use crate::support::rigs::{self, sampled};
use crate::tailor::{MANNEQUIN, reexported};

fn ragdoll(model: &Model, scale: f32) -> Ragdoll {
    Ragdoll::new(
        &Humanoid::detect(model).unwrap(),
        RagdollOptions::default().with_scale(scale),
    )
    .unwrap()
}

/// The mannequin, and the same under a scaled and a mirrored armature, each with its clips.
fn rigs() -> Vec<Model> {
    let others = [false, true].map(|mirrored| {
        let model = reexported(&MANNEQUIN, mirrored);
        let retargeter = Retargeter::new(&MANNEQUIN, &model).unwrap();
        let clips = ["Run", "Slash"]
            .map(|name| retargeter.retarget(MANNEQUIN.clip(name).unwrap()).unwrap());
        model.with_clips(clips).unwrap()
    });
    [MANNEQUIN.clone()].into_iter().chain(others).collect()
}

fn placement() -> Transform {
    Transform::new(
        Vec3::new(3.0, 1.0, -2.0),
        Quat::from_rotation_y(2.0),
        Vec3::splat(2.0),
    )
}

#[test]
fn the_capsules_fit_the_skin_whatever_the_armature() {
    let usual = ragdoll(&MANNEQUIN, 1.0);
    assert_eq!(usual.bodies().len(), 16);
    assert!((usual.bodies().iter().map(|body| body.mass).sum::<f32>() - 70.0).abs() < 0.01);
    for model in rigs() {
        let (mut own, rest) = (ragdoll(&model, 1.0), Pose::new(model.skeleton()));
        for (body, expected) in own.bodies().iter().zip(usual.bodies()) {
            assert!(
                (body.radius - expected.radius).abs() < 2e-3
                    && body.ends[1].distance(expected.ends[1]) < 5e-3,
                "{body:?} {expected:?}"
            );
        }
        own.track(&rest, Transform::IDENTITY, 0.0);
        let outside = |point: Vec3| {
            let gaps = own
                .bodies()
                .iter()
                .zip(own.targets())
                .map(|(body, target)| {
                    let [start, end] = body.ends.map(|end| target.transform.transform_point(end));
                    let along =
                        (point - start).dot(end - start) / start.distance_squared(end).max(1e-12);
                    point.distance(start.lerp(end, along.clamp(0.0, 1.0))) - body.radius
                });
            gaps.fold(f32::MAX, f32::min)
        };
        let gaps = Vec::from_iter(
            model
                .skinned_vertices(&rest)
                .flat_map(|part| part.positions)
                .map(|point| outside(point).abs()),
        );
        let mean = gaps.iter().sum::<f32>() / gaps.len() as f32;
        println!("the skin lies {mean:.4} m from the capsules on average");
        assert!(mean < 0.02 && gaps.iter().all(|&gap| gap < 0.12));
    }
}

pub fn assert_jointed(ragdoll: &Ragdoll, what: &str) {
    for (body, target) in ragdoll.bodies().iter().zip(ragdoll.targets()) {
        let Some(joint) = body.joint else { continue };
        let frame = ragdoll.targets()[joint.parent].transform * joint.frame;
        // The clips also move joints that have no body, such as the collar bones.
        assert!(
            frame.translation.distance(target.transform.translation) < 0.14,
            "{} in {}",
            body.name,
            what
        );
        let turn = frame.rotation.inverse() * target.transform.rotation;
        let angles = turn.xyz().abs().map(|sine| 2.0 * sine.min(1.0).asin());
        // A forearm rolls at the elbow in the clips, and at the wrist in the ragdoll.
        let angles = if body.name.ends_with("LowerArm") {
            angles.with_x(0.0)
        } else {
            angles
        };
        assert!(
            (angles - joint.limits).max_element() < 0.5,
            "{} in {}: {angles}",
            body.name,
            what
        );
    }
}

#[test]
fn the_joints_stay_together_and_within_their_limits_in_every_clip() {
    let mut ragdoll = ragdoll(&MANNEQUIN, 2.0);
    for clip in MANNEQUIN.clips() {
        for step in 0..20 {
            ragdoll.track(
                &sampled(clip, clip.duration() * step as f32 / 20.0),
                placement(),
                0.0,
            );
            assert_jointed(&ragdoll, clip.name());
        }
    }
}

#[test]
fn bodies_written_into_a_pose_are_where_the_physics_had_them() {
    for model in rigs() {
        let mut ragdoll = ragdoll(&model, 2.0);
        let fall = Transform::new(
            Vec3::new(1.0, -2.0, 0.5),
            Quat::from_rotation_x(2.0),
            Vec3::ONE,
        );
        ragdoll.track(
            &sampled(model.clip("Slash").unwrap(), 0.4),
            fall * placement(),
            0.0,
        );
        let (simulated, run) = (
            ragdoll.targets().to_vec(),
            sampled(model.clip("Run").unwrap(), 0.2),
        );
        let mut pose = run.clone();
        ragdoll.write(&mut pose, placement(), |body| {
            (simulated[body].transform, 1.0)
        });
        ragdoll.track(&pose, placement(), 0.0);
        for (found, expected) in ragdoll.targets().iter().zip(&simulated) {
            assert_near!(
                found.transform.to_affine(),
                expected.transform.to_affine(),
                2e-4
            );
        }
        assert!(model.skeleton().depth_first().all(|node| {
            pose.local(node)
                .scale
                .abs_diff_eq(run.local(node).scale, 1e-6)
        }));

        // A limp arm stays on the shoulder, and nothing else moves.
        let arm =
            ["leftUpperArm", "leftLowerArm", "leftHand"].map(|name| ragdoll.find(name).unwrap());
        let (shoulder, mut pose) = (ragdoll.bodies()[arm[0]].node, run.clone());
        ragdoll.write(&mut pose, placement(), |body| {
            (
                simulated[body].transform,
                if arm.contains(&body) { 0.5 } else { 0.0 },
            )
        });
        assert!(
            pose.model_position(shoulder)
                .distance(run.model_position(shoulder))
                < 0.04
        );
        let moved = Vec::from_iter(
            model
                .skeleton()
                .depth_first()
                .filter(|&node| pose.local(node) != run.local(node)),
        );
        assert_eq!(moved, arm.map(|body| ragdoll.bodies()[body].node));

        ragdoll.write(&mut pose, placement(), |_| {
            (Transform::from_translation(Vec3::NAN), 1.0)
        });
        assert!(
            model
                .skeleton()
                .depth_first()
                .all(|node| pose.local(node).is_finite())
        );
    }
}

#[test]
fn velocities_are_those_of_the_motion_and_are_saved() {
    let (mut ragdoll, mut pose) = (ragdoll(&MANNEQUIN, 1.0), Pose::new(MANNEQUIN.skeleton()));
    let (mut other, mut bytes) = (ragdoll.clone(), Vec::with_capacity(4096));
    let at = |time: f32| {
        Transform::new(
            Vec3::X * 3.0 * time,
            Quat::from_rotation_y(2.0 * time),
            Vec3::ONE,
        )
    };
    assert_steady(5, |frame| {
        ragdoll.track(&pose, at(frame as f32 * 0.01), 0.01);
        bytes.clear();
        ragdoll.save(&mut bytes);
        other.restore(&bytes).unwrap();
        ragdoll.write(&mut pose, at(0.0), |body| {
            (other.targets()[body].transform, 0.0)
        });
    });
    assert_eq!(ragdoll.targets(), other.targets());
    for (body, target) in ragdoll.bodies().iter().zip(ragdoll.targets()) {
        let from_axis = target
            .transform
            .transform_point(body.ends[0].midpoint(body.ends[1]))
            - at(0.05).translation;
        assert_near!(target.angular_velocity, Vec3::Y * 2.0, 1e-2);
        assert_near!(
            target.velocity,
            Vec3::X * 3.0 + (Vec3::Y * 2.0).cross(from_axis),
            2e-2
        );
    }
    assert!(other.restore(&bytes[..bytes.len() - 1]).is_err());
    let doll = Doll::current().load();
    assert!(
        self::ragdoll(doll.model(), 1.0)
            .restore(&bytes)
            .unwrap_err()
            .to_string()
            .contains("another skeleton")
    );

    // Never record this again: every later Sinew must read it.
    other.reset();
    other.restore(include_bytes!("stored/v1.ragdoll")).unwrap();
    assert_near!(other.targets()[0].angular_velocity, Vec3::Y * 2.0, 1e-2);
}

#[test]
fn the_landing_says_which_way_up_and_which_way_round() {
    let (mut ragdoll, rest) = (ragdoll(&MANNEQUIN, 1.0), Pose::new(MANNEQUIN.skeleton()));
    for (pitch, is_face_up) in [(-1.5, true), (1.5, false)] {
        let heading = Quat::from_rotation_y(1.0);
        ragdoll.track(
            &rest,
            Transform::from_rotation(heading * Quat::from_rotation_x(pitch)),
            0.0,
        );
        let landing = ragdoll.landing(ragdoll.targets()[0].transform.rotation);
        assert_eq!(landing.is_face_up, is_face_up);
        assert_near!(landing.forward, heading * Vec3::Z, 1e-3);
    }
}

#[test]
fn the_animator_goes_on_from_any_pose_and_saves_that() {
    let (graph, rng) = (
        Graph::from_clips(&MANNEQUIN),
        &mut fastrand::Rng::with_seed(2),
    );
    let mut heap = Pose::new(MANNEQUIN.skeleton());
    for node in MANNEQUIN.skeleton().depth_first() {
        heap.set_model_rotation(node, rigs::rotation(rng));
    }
    let (mut animator, mut plain, mut pose, mut bytes) = (
        Animator::new(&graph),
        Animator::new(&graph),
        heap.clone(),
        Vec::new(),
    );
    animator.blend_from(&heap, 0.5);
    let farthest = |a: &Pose, b: &Pose| {
        a.skeleton()
            .depth_first()
            .map(|node| a.model_position(node).distance(b.model_position(node)))
            .fold(0.0, f32::max)
    };
    let mut before = heap.clone();
    for frame in 0..=120 {
        animator.evaluate(&mut pose);
        assert!(
            farthest(&pose, &before) < if frame == 0 { 1e-4 } else { 0.1 },
            "frame {frame}"
        );
        before.copy_from(&pose);
        bytes.clear();
        animator.save(&mut bytes);
        animator = Animator::new(&graph);
        animator.restore(&bytes).unwrap();
        [&mut animator, &mut plain]
            .into_iter()
            .for_each(|animator| _ = animator.advance(1.0 / 240.0));
    }
    animator.evaluate(&mut pose);
    plain.evaluate(&mut before);
    assert!(farthest(&pose, &before) < 1e-5);
}

#[test]
fn model_space_setters_work_under_any_scale_or_mirror() {
    let rng = &mut fastrand::Rng::with_seed(3);
    for model in rigs() {
        let mut pose = Pose::new(model.skeleton());
        for node in model.skeleton().depth_first() {
            let (rotation, position, scale) = (
                rigs::rotation(rng),
                rigs::vector(rng),
                pose.local(node).scale,
            );
            pose.set_model_rotation(node, rotation);
            pose.set_model_position(node, position);
            assert!(
                pose.model_rotation(node).dot(rotation).abs() > 0.99999
                    && pose.local(node).scale == scale
            );
            assert_near!(pose.model_position(node), position, 1e-4);
            let (placed, mut other) = (pose.model_transform(node), pose.clone());
            other.set_local(node, model.skeleton().rest(node));
            other.set_model_transform(node, placed);
            assert_near!(other.model_transform(node), placed, 1e-4);
        }
    }
}

#[test]
fn rigid_meshes_shape_the_bodies_that_have_no_skin() {
    let import = Doll::current().load();
    let doll = import.model();
    let (skeleton, mut glove) = (
        doll.skeleton(),
        mesh::MeshData::new(vec![Vec3::ZERO; 3], vec![0, 1, 2]),
    );
    glove.influences = vec![vec![
        mesh::Influences {
            joints: [0; 4],
            weights: [1.0, 0.0, 0.0, 0.0]
        };
        3
    ]];
    let skin = Skin::new(
        skeleton,
        [(skeleton.find("leftHand").unwrap(), glam::Affine3A::IDENTITY)],
    )
    .unwrap();
    let parts =
        doll.parts()
            .iter()
            .cloned()
            .chain([Part::skinned(0, Mesh::new(glove).unwrap(), 0)]);
    let gloved = import
        .asset()
        .clone()
        .with_model(Model::new(skeleton, vec![skin], parts.collect()).unwrap())
        .unwrap();
    let gloved = Ragdoll::new(&gloved.humanoid().unwrap(), Default::default()).unwrap();
    let radius = gloved.bodies()[gloved.find("head").unwrap()].radius;
    assert!((0.12..0.2).contains(&radius), "{radius}");
}

#[test]
fn no_velocity_is_measured_across_a_placement_that_is_not_finite() {
    let mut ragdoll = ragdoll(&MANNEQUIN, 1.0);
    let pose = Pose::new(MANNEQUIN.skeleton());
    for place in [Vec3::NAN, Vec3::X * 100.0] {
        ragdoll.track(&pose, Transform::from_translation(place), 0.01);
    }
    assert_eq!(ragdoll.targets()[0].velocity, Vec3::ZERO);
}

#[test]
fn a_teleport_gives_no_velocity_and_a_sprint_does() {
    let model = import::mannequin().into_model();
    for scale in [0.1, 1.0, 10.0] {
        let (mut ragdoll, pose) = (ragdoll(&model, scale), Pose::new(model.skeleton()));
        let speeds = [0.0, 1.0, 30.0, 31.0].map(|x| {
            ragdoll.track(
                &pose,
                Transform::new(Vec3::X * x * scale, Quat::IDENTITY, Vec3::splat(scale)),
                0.1,
            );
            (ragdoll.targets()[3].velocity.length() / scale).round()
        });
        assert_eq!(speeds, [0.0, 10.0, 0.0, 10.0]);
    }
}
