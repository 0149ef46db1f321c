//! A crowd's levels of detail.

use sinew::glam::{Affine3A, Vec3};
use sinew::gpu::*;
use sinew::*;

use crate::crowds::{Both, at, mannequin};
use crate::harness::*;

#[test]
fn tiny_characters_take_few_triangles_and_turns_and_look_the_same() {
    let (mut rig, model) = (Rig::new(), mannequin());
    rig.renderer.studio_mut().shadows = false;
    let uploaded = rig.renderer.upload(&model).unwrap();
    let members = Vec::from_iter((0..256).map(|index| {
        let place = Vec3::new((index % 16) as f32 - 7.5, (index / 16) as f32 - 8.4, 0.0) / 8.0;
        (
            Affine3A::from_translation(place)
                * Affine3A::from_rotation_y(index as f32)
                * Affine3A::from_scale(Vec3::splat(0.06)),
            Playback::new(index % 5, index as f32 / 600.0),
        )
    }));
    let [full, small] = [0.0, 2.0 / SIZE as f32].map(|detail_error| {
        let mut both = Both::new(rig.renderer.skinner(), &uploaded, |options| {
            (options.detail_error, options.far_size) = (detail_error, 10.0 * detail_error)
        });
        members
            .iter()
            .for_each(|&(place, playback)| _ = both.on_gpu.push(place, playback));
        let mut last = None;
        for _ in 0..if detail_error > 0.0 { 3 } else { 1 } {
            both.on_cpu.identify(0..members.len() as u64);
            let on_cpu = rig.draw(|renderer| {
                let animate = |(_, playback): &(_, Playback), pose: &mut Pose| {
                    model.clips()[playback.clip].sample(playback.time, pose)
                };
                renderer
                    .add_crowd(&mut both.on_cpu, &members, |member| member.0, animate)
                    .unwrap()
            });
            let on_gpu = rig
                .draw_with(|renderer, encoder| renderer.add_gpu_crowd(&mut both.on_gpu, encoder));
            let counts = both.on_gpu.read_counts(rig.renderer.skinner()).unwrap();
            assert!(
                counts == both.on_cpu.counts() && on_cpu.unlike(&on_gpu) < 20,
                "{counts:?}"
            );
            last = Some((counts, on_gpu));
        }
        last.unwrap()
    });
    assert_eq!(
        [full.0.in_view, full.0.posed, small.0.in_view, small.0.posed],
        [256, 256, 256, 64]
    );
    assert!(small.0.triangles <= 60 * 256, "{:?}", small.0);
    for channel in 0..4 {
        let [full, small] = [&full.1, &small.1].map(|picture| {
            picture
                .0
                .iter()
                .map(|pixel| f32::from(pixel[channel]))
                .sum::<f32>()
        });
        assert!(
            (small / full - 1.0).abs() < 0.2,
            "{small} against {full} in channel {channel}"
        );
    }
}

#[test]
fn a_simplified_mesh_is_not_smeared_across_its_palette_texture() {
    // Flat stripes take red or blue from the ends of a texture with green between them.
    let texels = Vec::from_iter((0..16).map(|x| match x {
        0..2 => [255, 0, 0, 255],
        14.. => [0, 0, 255, 255],
        _ => [0, 255, 0, 255],
    }));
    let mut mesh = square(0.0, |material| {
        material.base_color_texture = Some(strip(&texels))
    });
    (mesh.positions, mesh.normals, mesh.uvs[0], mesh.indices) = Default::default();
    for cell in 0..256_u32 {
        let (x, y) = (cell % 16, cell / 16);
        let corner = |(right, up): (u32, u32)| {
            Vec3::new((x + right) as f32 - 8.0, (y + up) as f32 - 8.0, 0.0) / 10.0
        };
        mesh.positions
            .extend([(0, 0), (1, 0), (1, 1), (0, 1)].map(corner));
        mesh.uvs[0].extend([glam::Vec2::new(if x / 4 % 2 == 0 { 0.06 } else { 0.94 }, 0.5); 4]);
        mesh.indices
            .extend([0, 1, 2, 0, 2, 3].map(|index| 4 * cell + index));
    }
    let mut rig = Rig::new();
    let uploaded = rig.renderer.upload(&rigid([mesh])).unwrap();
    let [full, simple] = [0.0, 0.05].map(|detail_error| {
        let mut both = Both::new(rig.renderer.skinner(), &uploaded, |options| {
            options.detail_error = detail_error
        });
        let picture = rig.draw(|renderer| {
            renderer
                .add_crowd(
                    &mut both.on_cpu,
                    &[()],
                    |_| at(0.0, 0.0),
                    |_, pose| pose.reset(),
                )
                .unwrap()
        });
        (both.on_cpu.counts().triangles, picture)
    });
    // Each of three seams, 51 pixels long, may stray by the 3 pixels that the option allows.
    assert!(
        4 * simple.0 < full.0 && simple.1.unlike(&full.1) < 3 * 51 * 3,
        "{} triangles, {} pixels",
        simple.0,
        simple.1.unlike(&full.1)
    );
}
