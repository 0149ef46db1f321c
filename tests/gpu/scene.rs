use std::sync::Arc;

use fastrand::Rng;
use sinew::glam::{Affine3A, Vec3, Vec4};
use sinew::gpu::*;
use sinew::mesh::*;
use sinew::*;

use crate::harness::*;
use crate::support::rigs;

#[test]
fn the_vertex_shader_draws_what_the_cpu_skins() {
    let mut rig = Rig::new();
    rig.renderer.studio_mut().shadows = false;
    for seed in 0..4 {
        let model = rigs::model(&mut Rng::with_seed(seed));
        let pose = rigs::sampled(&model.clips()[0], 0.8);
        let baked = rigid(model.skinned_vertices(&pose).map(|skinned| {
            let mut mesh = MeshData::new(skinned.positions, Vec::new());
            mesh.normals = skinned.normals;
            mesh
        }));
        rig.camera = Camera::framing(model.exact_bounds(&pose), Vec3::ONE, 1.0);
        let [on_gpu, on_cpu] =
            [(&model, &pose), (&baked, &Pose::new(baked.skeleton()))].map(|(model, pose)| {
                let uploaded = rig.renderer.upload(model).unwrap();
                rig.draw(|renderer| renderer.add(&uploaded, pose))
            });
        let unlike = on_gpu.unlike(&on_cpu);
        assert!(
            on_gpu.covered() > 200 && unlike < 8,
            "{unlike} of {} pixels differ",
            on_gpu.covered()
        );
    }
}

#[test]
fn characters_share_a_draw_call_and_keep_their_own_poses() {
    let mut rig = Rig::new();
    let model = rig.renderer.upload(&rigid([square(0.1, |_| {})])).unwrap();
    let mut pose = Pose::new(model.model().skeleton());
    let places = [-0.8, -0.4, 0.0, 0.4, 0.8];
    let picture = rig.draw(|renderer| {
        for along in places.repeat(40) {
            pose.set_local(0, Transform::from_translation(Vec3::Y * along));
            renderer.add(
                &model,
                Instance::new(&pose).at(Affine3A::from_translation(Vec3::X * along)),
            );
        }
    });
    assert_eq!(rig.renderer.skinner().draws().count(), 1);
    assert!(
        places
            .iter()
            .all(|&along| picture.at(along, along)[3] == 255)
    );
    assert_eq!(picture.at(0.8, -0.8), [0; 4]);
    assert_eq!(rig.draw(|_| {}).covered(), 0);
}

#[test]
fn a_mirrored_character_keeps_its_front() {
    let mut rig = Rig::new();
    let model = rig.renderer.upload(&rigid([square(0.5, |_| {})])).unwrap();
    let mirror = Transform::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    let mut pose = Pose::new(model.model().skeleton());
    let upright = rig.draw(|renderer| renderer.add(&model, &pose));
    for (local, placement) in [
        (mirror, Transform::IDENTITY),
        (Transform::IDENTITY, mirror),
        (mirror, mirror),
    ] {
        pose.set_local(0, local);
        assert!(
            rig.draw(|renderer| renderer.add(&model, Instance::new(&pose).at(placement)))
                .difference(&upright)
                <= 1
        );
    }
}

#[test]
fn blended_parts_are_drawn_from_far_to_near() {
    let mut rig = Rig::new();
    let panes = [Vec4::new(1.0, 0.0, 0.0, 0.5), Vec4::new(0.0, 0.0, 1.0, 0.5)].map(|color| {
        let mut pane = square(1.0, unlit(color));
        Arc::make_mut(&mut pane.material).alpha_mode = AlphaMode::Blend;
        pane
    });
    let model = rig.renderer.upload(&rigid(panes)).unwrap();
    for (nearer, expected) in [(0, [188, 0, 137, 191]), (1, [137, 0, 188, 191])] {
        let mut pose = Pose::new(model.model().skeleton());
        pose.set_local(nearer, Transform::from_translation(Vec3::Z));
        assert_color(
            rig.draw(|renderer| renderer.add(&model, &pose)).middle(),
            expected,
        );
    }
}

#[test]
fn points_and_lines_are_drawn() {
    let mut rig = Rig::new();
    let mut covered = |topology| {
        let mut mesh = square(0.51, |_| {});
        (mesh.topology, mesh.indices) = (topology, Vec::new());
        rig.shoot(mesh).covered()
    };
    assert!((4..=16).contains(&covered(Topology::Points)));
    assert!((64..=140).contains(&covered(Topology::Lines)));
}

#[test]
fn a_shadow_falls_on_the_ground_away_from_the_light() {
    let mut rig = Rig::new();
    let studio = rig.renderer.studio_mut();
    (studio.ground, studio.light_direction) = (Some(-1.0), Vec3::new(0.0, 1.0, 1.0));
    rig.camera = Camera::looking_at(Vec3::Y * 8.0, Vec3::ZERO, 1.0);
    let picture = rig.shoot(square(0.5, |_| {}));
    assert_color(picture.at(0.0, 0.4), [0, 0, 0, 128]);
    assert_eq!(picture.at(0.0, -0.4), [0; 4]);
}

#[test]
fn each_character_hides_its_own_meshes() {
    let mut rig = Rig::new();
    let model = rig
        .renderer
        .upload(&rigid([square(0.1, |_| {}), square(0.4, |_| {})]))
        .unwrap();
    let pose = Pose::new(model.model().skeleton());
    let picture = rig.draw(|renderer| {
        renderer.add(
            &model,
            Instance::new(&pose).at(Affine3A::from_translation(Vec3::X * 0.5)),
        );
        renderer.add(
            &model,
            Instance::new(&pose)
                .at(Affine3A::from_translation(Vec3::X * -0.5))
                .hiding(&[1]),
        );
    });
    assert_eq!(
        [
            picture.at(0.5, 0.3),
            picture.at(-0.5, 0.3),
            picture.at(-0.5, 0.0)
        ]
        .map(|pixel| pixel[3]),
        [255, 0, 255]
    );
}

#[test]
fn characters_out_of_view_are_culled_unless_their_shadow_falls_into_it() {
    let mut rig = Rig::new();
    rig.renderer.studio_mut().light_direction = Vec3::X;
    let model = rig.renderer.upload(&rigid([square(0.5, |_| {})])).unwrap();
    let mut pose = Pose::new(model.model().skeleton());
    for (x, draws) in [(-1.4, 1), (-2.5, 0), (2.5, 1), (9.0, 0)] {
        pose.set_local(0, Transform::from_translation(Vec3::X * x));
        rig.draw(|renderer| renderer.add(&model, &pose));
        assert_eq!(rig.renderer.skinner().draws().count(), draws, "at {x}");
    }
}

#[test]
fn a_character_100_km_away_is_drawn_as_at_the_origin() {
    let mut rig = Rig::new();
    rig.renderer.studio_mut().ground = Some(0.0);
    let model = import::mannequin().into_model();
    let (uploaded, pose) = (
        rig.renderer.upload(&model).unwrap(),
        rigs::sampled(model.clip("Run").unwrap(), 0.2),
    );
    let [near, far] = [Vec3::ZERO, Vec3::new(1e5, 0.0, -1e5)].map(|place| {
        rig.camera = Camera::looking_at(place + Vec3::new(1.0, 1.5, 3.0), place + Vec3::Y, 1.0);
        rig.draw(|renderer| {
            renderer.add(
                &uploaded,
                Instance::new(&pose).at(Affine3A::from_translation(place)),
            )
        })
    });
    assert!(near.covered() > 300 && near == far);
}

#[test]
fn a_dropped_model_is_freed_at_the_next_frame() {
    let mut rig = Rig::new();
    let mesh = square(1.0, |_| {});
    let material = Arc::downgrade(&mesh.material);
    rig.shoot(mesh);
    assert_eq!(material.strong_count(), 2);
    rig.draw(|_| {});
    assert_eq!(material.strong_count(), 0);
}
