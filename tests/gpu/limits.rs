use sinew::glam::Vec3;
use sinew::gpu::*;
use sinew::mesh::*;
use sinew::*;

use crate::harness::*;

fn small_device() -> Rig {
    let limits = wgpu::Limits {
        max_storage_buffer_binding_size: 4096,
        max_texture_dimension_2d: 2048,
        ..Default::default()
    };
    Rig::with(PassFormat::new(FORMAT), limits)
}

#[test]
fn a_mesh_past_the_limit_is_an_error() {
    let error = small_device()
        .renderer
        .upload(&rigid([MeshData::new(vec![Vec3::ZERO; 300], Vec::new())]))
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "the mesh of part 0 needs a buffer of 9600 bytes, and the device's limit is 4096"
    );
}

#[test]
fn palettes_past_the_limit_are_an_error_and_the_next_frame_works() {
    let mut rig = small_device();
    let model = rig.renderer.upload(&rigid([square(1.0, |_| {})])).unwrap();
    let pose = Pose::new(model.model().skeleton());
    rig.renderer.begin(&rig.camera);
    (0..100).for_each(|_| rig.renderer.add(&model, &pose));
    let result = rig
        .renderer
        .prepare(&mut rig.device.create_command_encoder(&Default::default()));
    assert!(matches!(
        result,
        Err(GpuError::TooLarge { bytes: 4800, .. })
    ));
    assert_eq!(
        rig.draw(|renderer| renderer.add(&model, &pose)).middle()[3],
        255
    );
}

#[test]
fn an_image_past_the_limit_is_reduced() {
    let wide = strip(&[[0, 255, 0, 255]; 5000]);
    let mesh = square(1.0, |material| {
        (material.unlit, material.base_color_texture) = (true, Some(wide))
    });
    assert_color(small_device().shoot(mesh).middle(), [0, 255, 0, 255]);
}

#[test]
fn empty_meshes_draw_nothing() {
    let mut rig = Rig::new();
    assert_eq!(rig.shoot(MeshData::default()).covered(), 0);
    assert_eq!(
        rig.shoot(MeshData::new(vec![Vec3::ZERO; 2], Vec::new()))
            .covered(),
        0
    );
}
