//! Building a character in code, and posing and skinning it on the CPU.

use std::f32::consts::FRAC_PI_2;

use sinew::glam::{Affine3A, Quat, Vec2, Vec3};
use sinew::mesh::*;
use sinew::*;

use super::assert_near;
use crate::Outcome;

/// A triangle on `hand`, which is 1 along x from `shoulder`. `Raise` turns that to y in a second.
fn arm() -> Result<Model, Error> {
    let mut shoulder = Node::new("shoulder", None, Transform::IDENTITY);
    shoulder.morph_weights = vec![0.0];
    let hand = Node::new("hand", Some(0), Transform::from_translation(Vec3::X));
    let skeleton = Skeleton::new([shoulder, hand])?;
    let skin = Skin::new(&skeleton, [(1, Affine3A::from_translation(-Vec3::X))])?;

    let mut data = MeshData::new(
        vec![Vec3::X, Vec3::X * 2.0, Vec3::X + Vec3::Y],
        vec![0, 1, 2],
    );
    let on_hand = Influences {
        joints: [0; 4],
        weights: [1.0, 0.0, 0.0, 0.0],
    };
    data.influences = vec![vec![on_hand; 3]];
    data.morph_targets = vec![MorphTarget::new("dent", [MorphDelta::new(0, Vec3::Z)])];

    let keys = [
        (0.0, Quat::IDENTITY),
        (1.0, Quat::from_rotation_z(FRAC_PI_2)),
    ];
    let raise = Clip::new("Raise", &skeleton, [Channel::rotations(0, keys)])?;
    Model::new(
        &skeleton,
        vec![skin],
        vec![Part::skinned(0, Mesh::new(data)?, 0)],
    )?
    .with_clips([raise])
}

fn raised(model: &Model) -> Pose {
    let mut pose = Pose::new(model.skeleton());
    model.clips()[0].sample(1.0, &mut pose);
    pose
}

#[test]
fn a_clip_moves_joints_and_vertices() -> Outcome {
    let model = arm()?;
    let [clip, hand, morph] = ["Raise", "hand", "dent"].map(String::from);
    let mut pose = Pose::new(model.skeleton());
    model.clip(&clip)?.sample(5.0, &mut pose);
    model.set_morph_weight(&mut pose, &morph, 0.5)?;
    assert_near(pose.model_position(model.skeleton().find(&hand)?), Vec3::Y);

    let model_pose = ModelPose::new(&pose);
    assert_near(
        model_pose.transform_by_name(&hand)?.translation.into(),
        Vec3::Y,
    );
    let palette = model.whole_skin().palette(&model_pose);
    let mut skinned = SkinnedVertices::default();
    let mesh = &model.parts()[0].mesh;
    mesh.skin(
        &palette[model.palette_range(0)],
        pose.morph_weights(0),
        &mut skinned,
    );
    assert_near(skinned.positions[0], Vec3::new(0.0, 1.0, 0.5));
    assert_near(model.exact_bounds(&pose).max, Vec3::new(0.0, 2.0, 0.5));
    assert_near(raised(&model.compressed(0.001)?).model_position(1), Vec3::Y);
    Ok(())
}

#[test]
fn poses_blend_by_weight_and_mask() -> Outcome {
    let model = arm()?;
    let mut pose = Pose::new(model.skeleton());
    let only_hand = Mask::none(model.skeleton()).with_subtree("hand", 1.0)?;
    pose.blend_masked(&raised(&model), 1.0, &only_hand);
    assert_near(pose.model_position(1), Vec3::X);
    pose.blend(&raised(&model), 0.5);
    assert_near(pose.model_position(1), (Vec3::X + Vec3::Y).normalize());
    Ok(())
}

#[test]
fn a_batch_writes_palettes_of_three_rows() -> Outcome {
    let model = arm()?;
    let animate = |time: &mut f32, pose: &mut Pose| model.clips()[0].sample(*time, pose);
    let mut batch = Batch::new(model.whole_skin());
    let mut palettes = [Matrix3x4::IDENTITY; 2];

    batch.run(&mut [0.0, 1.0], &mut palettes, animate);
    let moved = palettes.map(|matrix| Affine3A::from(matrix).transform_point3(Vec3::X));
    assert_near(moved[0], Vec3::X);
    assert_near(moved[1], Vec3::Y);

    batch.run_parallel::<f32>(&mut [1.0, 0.0], &mut palettes, animate);
    let [first_row, ..]: [[f32; 4]; 3] = bytemuck::cast(palettes[0]);
    assert_near(Vec3::from_slice(&first_row), Vec3::NEG_Y);
    Ok(())
}

#[test]
fn props_follow_a_hand_and_rays_hit_the_posed_mesh() -> Outcome {
    let model = arm()?;
    let pose = raised(&model);
    let ray = Ray::new(Vec3::new(-0.2, 1.2, 3.0), Vec3::NEG_Z);
    let hit = model.raycast(&pose, ray, &[]).ok_or("the ray missed")?;
    assert_near(ray.at(hit.distance), Vec3::new(-0.2, 1.2, 0.0));

    let blade = MeshData::new(vec![Vec3::X, Vec3::Y, Vec3::Z], Vec::new());
    let sword = Model::from_mesh(Mesh::new(blade)?)?.carried_by(
        model.skeleton(),
        "hand",
        Transform::IDENTITY,
    )?;
    let vertices = sword.skinned_vertices(&pose).next().ok_or("no parts")?;
    assert_near(vertices.positions[0], Vec3::Y * 2.0);
    Ok(())
}

#[test]
fn transforms_compose_from_the_right() {
    const STEP: Transform = Transform::from_translation(Vec3::X);
    let doubled = Transform::from_scale(Vec3::splat(2.0)) * STEP;
    assert_near(doubled.transform_point(Vec3::ZERO), Vec3::X * 2.0);
    assert_near(doubled.inverse_transform_point(Vec3::ZERO), Vec3::NEG_X);

    let sprite = Transform2D::new(Vec2::X * 4.0, 0.0, Vec2::splat(2.0));
    let turned = sprite * Transform2D::reflection(Vec2::X);
    assert_eq!(turned.to_array(), [-2.0, 0.0, 0.0, 2.0, 4.0, 0.0]);
}
