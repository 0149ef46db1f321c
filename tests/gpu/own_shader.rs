//! What a game's own pipeline learns about each draw and each character.

use sinew::glam::{Affine3A, Vec3};
use sinew::gpu::*;
use sinew::*;

use crate::harness::*;

const SHADER: &str = "
struct Fragment { @builtin(position) clip: vec4f, @location(0) @interpolate(flat) data: u32 }

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Fragment {
    return Fragment(vec4f(sinew_vertex(vertex, instance).position, 1.0), sinew_user_data(instance));
}

@fragment
fn fragment(in: Fragment) -> @location(0) u32 { return in.data; }";

#[test]
fn props_at_rest_carry_their_user_data_and_draws_name_their_model() {
    let rig = Rig::new();
    let mut skinner = Skinner::new(&rig.device, &rig.queue);
    let prop =
        Model::from_mesh(Mesh::new(square(0.2, |material| material.name = "tile".into())).unwrap())
            .unwrap();
    let uploads = [(); 2].map(|()| skinner.upload(&prop).unwrap());
    skinner.begin_unculled(Vec3::ZERO);
    for (upload, x, data) in [(1, -0.75, 7), (0, -0.25, u32::MAX), (1, 0.75, 9)] {
        let placement = Affine3A::from_translation(Vec3::new(x, 0.0, 0.5));
        skinner.add(
            &uploads[upload],
            Instance::at_rest().at(placement).user_data(data),
        );
    }
    skinner.prepare().unwrap();

    let ids: Vec<_> = skinner.draws().map(|draw| draw.model_id()).collect();
    assert!(ids == uploads.each_ref().map(GpuModel::id) && ids[0] != ids[1]);
    assert!(skinner.draws().all(|draw| draw.material().name == "tile"));
    assert_eq!(draw_four_pixels(&rig, &skinner), [7, u32::MAX, 0, 9]);
}

fn draw_four_pixels(rig: &Rig, skinner: &Skinner) -> Vec<u32> {
    let format = wgpu::TextureFormat::R32Uint;
    let pipeline = rig.own_pipeline(
        skinner,
        Skinner::wgsl(0) + SHADER,
        Default::default(),
        format,
    );
    rig.draw_own(&rig.target([4, 1], format), |pass| {
        pass.set_pipeline(&pipeline);
        skinner.draws().for_each(|draw| draw.record(pass, 0));
    })
}
