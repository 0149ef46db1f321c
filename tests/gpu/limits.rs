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
        "the mesh of part 0 needs a buffer of 9648 bytes, and the device's limit is 4096"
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

#[test]
fn the_renderer_draws_the_same_within_the_downlevel_limits() {
    let model = import::mannequin().into_model();
    let [usual, downlevel] =
        [wgpu::Limits::default(), wgpu::Limits::downlevel_defaults()].map(|limits| {
            let mut rig = Rig::with(PassFormat::new(FORMAT), limits);
            rig.renderer.set_compute_skinning(true);
            let uploaded = rig.renderer.upload(&model).unwrap();
            rig.draw(|renderer| renderer.add(&uploaded, Instance::at_rest()))
        });
    assert!(usual.covered() > 100 && usual == downlevel);
}

#[test]
fn a_limit_that_is_too_low_is_named_and_nothing_panics() {
    type Lower = fn(&mut wgpu::Limits);
    let cases: [(&str, Lower); 8] = [
        ("max_storage_buffers_per_shader_stage", |limits| {
            *limits = wgpu::Limits::downlevel_webgl2_defaults()
        }),
        ("max_storage_buffers_per_shader_stage", |limits| {
            limits.max_storage_buffers_per_shader_stage = 2
        }),
        ("max_bind_groups", |limits| limits.max_bind_groups = 3),
        ("max_sampled_textures_per_shader_stage", |limits| {
            limits.max_sampled_textures_per_shader_stage = 5
        }),
        ("max_samplers_per_shader_stage", |limits| {
            limits.max_samplers_per_shader_stage = 5
        }),
        ("max_uniform_buffers_per_shader_stage", |limits| {
            limits.max_uniform_buffers_per_shader_stage = 1
        }),
        ("max_texture_dimension_2d", |limits| {
            limits.max_texture_dimension_2d = 512
        }),
        ("max_inter_stage_shader_variables", |limits| {
            limits.max_inter_stage_shader_variables = 4
        }),
    ];
    for (limit, lower) in cases {
        let mut limits = wgpu::Limits::default();
        lower(&mut limits);
        let (device, queue) = open(limits);
        let error = Renderer::try_new(&device, &queue, PassFormat::new(FORMAT)).unwrap_err();
        assert!(
            matches!(error, GpuError::LimitTooLow { name, .. } if name == limit)
                && error.to_string().contains(limit),
            "{error}"
        );
        assert_fails_later(
            &device,
            Renderer::new(&device, &queue, PassFormat::new(FORMAT)),
            &error,
        );
        assert_eq!(
            Skinner::try_new(&device, &queue).is_err(),
            limit.contains("storage")
        );
    }
}

#[test]
fn compute_passes_name_the_limit_that_they_lack() {
    let (device, queue) = open(wgpu::Limits {
        max_storage_buffers_per_shader_stage: 3,
        ..Default::default()
    });
    let mut skinner = Skinner::try_new(&device, &queue).unwrap();
    let uploaded = skinner.upload(&rigid([square(1.0, |_| {})])).unwrap();
    for error in [
        skinner
            .compute_vertices(&mut device.create_command_encoder(&Default::default()))
            .unwrap_err(),
        GpuCrowd::new(&skinner, &uploaded, &Default::default()).unwrap_err(),
    ] {
        assert!(
            matches!(
                error,
                GpuError::LimitTooLow {
                    needed: 4,
                    limit: 3,
                    ..
                }
            ),
            "{error}"
        );
    }
}

#[test]
fn a_format_that_the_device_cannot_draw_to_is_an_error() {
    use wgpu::TextureFormat::{Depth32Float, Rgba8Uint, Rgba16Float, Rgba32Float};

    let (device, queue) = open(Default::default());
    for (color, depth, samples, cause) in [
        (Rgba32Float, Depth32Float, 4, "Rgba32Float"),
        (Rgba32Float, Depth32Float, 1, "blend"),
        (Rgba8Uint, Depth32Float, 1, "Rgba8Uint"),
        (FORMAT, Depth32Float, 3, "count"),
        (FORMAT, FORMAT, 1, "depth"),
    ] {
        let mut format = PassFormat::new(color);
        (format.depth_format, format.sample_count) = (depth, samples);
        let error = Renderer::try_new(&device, &queue, format).unwrap_err();
        assert!(
            matches!(&error, GpuError::Unsupported { reason, .. } if reason.contains(cause)),
            "{error}"
        );
        Attachments::new(&device, format);
        assert_fails_later(&device, Renderer::new(&device, &queue, format), &error);
    }
    Renderer::try_new(&device, &queue, PassFormat::new(Rgba16Float)).unwrap();
}

#[track_caller]
fn assert_fails_later(device: &wgpu::Device, mut renderer: Renderer, error: &GpuError) {
    renderer.set_compute_skinning(true);
    assert_eq!(
        &renderer.upload(&rigid([square(1.0, |_| {})])).unwrap_err(),
        error
    );
    renderer.begin(&Camera::looking_at(Vec3::Z, Vec3::ZERO, 1.0));
    assert_eq!(
        &renderer
            .prepare(&mut device.create_command_encoder(&Default::default()))
            .unwrap_err(),
        error
    );
}
