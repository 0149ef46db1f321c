use fastrand::Rng;
use proptest::prelude::*;
use sinew::glam::{Affine3A, Quat, Vec3};
use sinew::mesh::*;
use sinew::*;

use crate::assert_near;
use crate::support::rigs::{self, chain, sampled};
use crate::support::seeded;

/// One vertex at (1, 1, 0) with a normal along (1, 1, 0).
fn vertex(joints: [u32; 4], weights: [f32; 4]) -> Mesh {
    let mut data = MeshData::new(vec![Vec3::new(1.0, 1.0, 0.0)], Vec::new());
    data.normals = vec![Vec3::new(1.0, 1.0, 0.0).normalize()];
    data.influences = vec![vec![Influences { joints, weights }]];
    Mesh::new(data).unwrap()
}

fn skinned(mesh: &Mesh, palette: &[Affine3A]) -> (Vec3, Vec3) {
    let mut out = SkinnedVertices::default();
    mesh.skin(
        &palette
            .iter()
            .map(|&matrix| matrix.into())
            .collect::<Vec<_>>(),
        &[],
        &mut out,
    );
    (out.positions[0], out.normals[0])
}

#[test]
fn weights_are_renormalised_and_unused_joints_never_read() {
    let palette = [
        Affine3A::NAN,
        Affine3A::IDENTITY,
        Affine3A::from_translation(Vec3::Z * 4.0),
    ];
    assert_near!(
        skinned(&vertex([1, 2, 0, 999], [0.3, 0.1, 0.0, 0.0]), &palette).0,
        Vec3::ONE
    );
    assert_near!(
        skinned(&vertex([2, 1, 0, 999], [0.0; 4]), &palette).0,
        Vec3::new(1.0, 1.0, 4.0)
    );
}

#[test]
fn normals_survive_stretching_mirroring_and_zero_scale() {
    let normal = |scale: Vec3| {
        skinned(
            &vertex([0; 4], [1.0, 0.0, 0.0, 0.0]),
            &[Affine3A::from_scale(scale)],
        )
        .1
    };
    assert_near!(
        normal(Vec3::new(2.0, 1.0, 1.0)),
        Vec3::new(1.0, 2.0, 0.0).normalize()
    );
    assert_near!(
        normal(Vec3::new(-1.0, 1.0, 1.0)),
        Vec3::new(-1.0, 1.0, 0.0).normalize()
    );
    assert_near!(normal(Vec3::new(0.0, 1.0, 1.0)), Vec3::X);
    assert!(normal(Vec3::ZERO).is_normalized());
}

#[test]
fn the_bind_shape_applies_before_the_inverse_bind_matrix() {
    let skeleton = chain(1);
    let skin = Skin::new(&skeleton, [(0, Affine3A::from_translation(Vec3::X))])
        .unwrap()
        .with_bind_shape(Affine3A::from_scale(Vec3::splat(2.0)));
    let palette = skin.palette(&ModelPose::new(&Pose::new(&skeleton)));
    assert_near!(
        Affine3A::from(palette[0]).transform_point3(Vec3::X),
        Vec3::X * 3.0
    );
}

#[test]
fn a_skinned_part_ignores_its_node_and_a_rigid_one_follows_it() {
    let skeleton = chain(3);
    let skin = Skin::new(&skeleton, [(1, Affine3A::IDENTITY)]).unwrap();
    let rigid = Mesh::new(MeshData::new(vec![Vec3::X], Vec::new())).unwrap();
    let parts = vec![
        Part::skinned(2, vertex([0; 4], [1.0; 4]), 0),
        Part::rigid(2, rigid),
    ];
    let model = Model::new(&skeleton, vec![skin], parts).unwrap();
    let mut pose = Pose::new(&skeleton);
    pose.set_local(2, Transform::new(Vec3::Z, Quat::IDENTITY, Vec3::splat(5.0)));
    let positions: Vec<Vec3> = model
        .skinned_vertices(&pose)
        .map(|part| part.positions[0])
        .collect();
    assert_eq!(
        positions,
        [Vec3::new(1.0, 2.0, 0.0), Vec3::new(5.0, 1.0, 1.0)]
    );
}

#[test]
fn a_very_deep_chain_needs_no_deep_stack() {
    let pose = Pose::new(&chain(100_000));
    assert_eq!(
        ModelPose::new(&pose).transform(99_999).translation.y,
        99_999.0
    );
}

#[cfg(feature = "parallel")]
#[test]
fn threads_write_the_same_palettes() {
    let model = rigs::model(&mut Rng::with_seed(2));
    let mut times: Vec<f32> = (0..1003).map(|index| index as f32 / 500.0).collect();
    let [mut alone, mut shared] = [(); 2]
        .map(|()| vec![Matrix3x4::IDENTITY; times.len() * model.whole_skin().joints().len()]);
    let animate = |time: &mut f32, pose: &mut Pose| model.clips()[0].sample(*time, pose);
    let mut batch = Batch::new(model.whole_skin());
    batch.run(&mut times, &mut alone, animate);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(3)
        .build()
        .unwrap();
    pool.install(|| batch.run_parallel(&mut times, &mut shared, animate));
    let same = |(a, b): (&Matrix3x4, &Matrix3x4)| Affine3A::from(*a).abs_diff_eq((*b).into(), 1e-4);
    assert!(alone.iter().zip(&shared).all(same));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn no_skinned_vertex_lies_outside_the_bounds(seed: u64, time in 0.0f32..2.0, method in 0..3_usize) {
        let blending = [SkinningMethod::Linear, SkinningMethod::DualQuaternion, SkinningMethod::MayaDualQuaternion][method];
        let model = rigs::model(&mut Rng::with_seed(seed)).with_edited_meshes(|_, mesh| mesh.skinning = blending).unwrap();
        let pose = sampled(&model.clips()[0], time);
        let palette = model.whole_skin().palette(&ModelPose::new(&pose));
        for (index, (part, skinned)) in model.parts().iter().zip(model.skinned_vertices(&pose)).enumerate() {
            let bounds = part.mesh.bounds(&palette[model.palette_range(index)], pose.morph_weights(part.node));
            for position in skinned.positions {
                assert_near!(position, position.clamp(bounds.min, bounds.max));
            }
        }
    }
}

#[test]
fn a_ray_meets_the_nearest_posed_triangle() {
    let skeleton = chain(2);
    let triangle = Mesh::new(MeshData::new(
        vec![Vec3::ZERO, Vec3::X * 4.0, Vec3::Z * 4.0],
        Vec::new(),
    ))
    .unwrap();
    let model = Model::new(
        &skeleton,
        Vec::new(),
        [0, 1]
            .map(|node| Part::rigid(node, triangle.clone()))
            .into(),
    )
    .unwrap();
    let mut pose = Pose::new(&skeleton);
    pose.set_local(1, Transform::from_translation(Vec3::Y * 3.0));
    let cast = |x: f32, direction: f32, hidden: &[usize]| {
        let hit = model.raycast(
            &pose,
            Ray::new(Vec3::new(x, 5.0, 2.0), Vec3::Y * direction),
            hidden,
        )?;
        Some((hit.part, hit.distance, hit.shares))
    };
    assert_eq!(cast(1.0, -2.0, &[]), Some((1, 2.0, [0.25, 0.25, 0.5])));
    let mut short = Ray::new(Vec3::new(0.5, 2.5, 1.0), Vec3::NEG_Y);
    let doubled = Transform::from_scale(Vec3::splat(2.0));
    for (length, hits) in [(0.9, false), (1.1, true)] {
        short.length = length;
        assert_eq!(
            model
                .raycast(&pose, short.transformed(doubled), &[])
                .is_some(),
            hits
        );
    }
    assert_eq!(cast(1.0, -1.0, &[1]), Some((0, 5.0, [0.25, 0.25, 0.5])));
    assert_eq!(
        [
            cast(1.0, 1.0, &[]),
            cast(3.0, -1.0, &[]),
            cast(1.0, 0.0, &[])
        ],
        [None; 3]
    );
}

#[test]
fn normals_stay_of_unit_length_when_their_products_overflow() {
    let mesh = Mesh::new(rigs::mesh(&mut fastrand::Rng::with_seed(1), 48, 1, 1)).unwrap();
    for scale in [1e12, 1e30] {
        let mut skinned = SkinnedVertices::default();
        mesh.skin(
            &[sinew::glam::Affine3A::from_scale(Vec3::splat(scale)).into()],
            &[],
            &mut skinned,
        );
        assert!(
            skinned.normals.iter().all(|normal| normal.is_normalized()),
            "{scale}"
        );
    }
}
