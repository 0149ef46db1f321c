//! Reading back the vertices that the GPU skins.

use anyhow::Result;
use sinew::glam::{Vec3, Vec4};
use sinew::gpu::Skinner;
use sinew::mesh::SkinnedVertices;
use sinew::{Model, Pose, wgpu};

use super::device::Gpu;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
const COLUMNS: u32 = 256;
const ROWS: u32 = 64;

/// Each part's positions and normals, as the vertex stage computes them.
pub fn from_vertex_stage(gpu: &Gpu, model: &Model, pose: &Pose) -> Result<Vec<SkinnedVertices>> {
    let skinner = prepared(gpu, model, pose)?;
    let pipeline = point_pipeline(&gpu.device, &skinner);
    let canvases = [
        gpu.canvas([COLUMNS, ROWS], FORMAT)?,
        gpu.canvas([COLUMNS, ROWS], FORMAT)?,
    ];
    let color_attachments = canvases.each_ref().map(|view| {
        Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })
    });

    let mut parts = vec![SkinnedVertices::default(); model.parts().len()];
    for draw in skinner.draws() {
        let mesh = draw.part().mesh.data();
        let part = &mut parts[draw.part_index()];
        let count = mesh.positions.len() as u32;
        for first in (0..count).step_by((COLUMNS * ROWS) as usize) {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &color_attachments,
                ..Default::default()
            });
            pass.set_pipeline(&pipeline);
            draw.record_unindexed(&mut pass, 0, first..count.min(first + COLUMNS * ROWS));
            drop(pass);
            gpu.queue.submit([encoder.finish()]);
            for (list, canvas) in [&mut part.positions, &mut part.normals]
                .into_iter()
                .zip(&canvases)
            {
                let pixels: Vec<Vec4> = bytemuck::pod_collect_to_vec(&gpu.read(canvas)?);
                list.extend(pixels.into_iter().map(Vec4::truncate));
            }
        }
        part.positions.truncate(mesh.positions.len());
        part.normals.truncate(mesh.normals.len());
    }
    Ok(parts)
}

/// Each part's positions and normals, as the compute pass writes them.
pub fn from_compute_pass(gpu: &Gpu, model: &Model, pose: &Pose) -> Result<Vec<SkinnedVertices>> {
    let mut skinner = prepared(gpu, model, pose)?;
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    skinner.compute_vertices(&mut encoder)?;
    gpu.queue.submit([encoder.finish()]);

    let mut parts = vec![SkinnedVertices::default(); model.parts().len()];
    for (slice, draw) in skinner
        .draws()
        .filter_map(|draw| Some((draw.skinned_vertices().next()?, draw)))
    {
        let bytes = gpu.read_with(slice.size(), |encoder, buffer| {
            encoder.copy_buffer_to_buffer(slice.buffer(), slice.offset(), buffer, 0, slice.size())
        })?;
        let attribute = |location: usize| -> Vec<Vec3> {
            let offset = Skinner::VERTEX_LAYOUT.attributes[location].offset as usize;
            let vertices = bytes.chunks(Skinner::VERTEX_LAYOUT.array_stride as usize);
            vertices
                .map(|vertex| bytemuck::pod_read_unaligned(&vertex[offset..][..size_of::<Vec3>()]))
                .collect()
        };
        let part = &mut parts[draw.part_index()];
        part.positions = attribute(0);
        part.normals = attribute(1);
        part.normals.truncate(draw.part().mesh.data().normals.len());
    }
    Ok(parts)
}

fn prepared(gpu: &Gpu, model: &Model, pose: &Pose) -> Result<Skinner> {
    let mut skinner = Skinner::new(&gpu.device, &gpu.queue);
    let uploaded = skinner.upload(model)?;
    skinner.begin_unculled(Vec3::ZERO);
    skinner.add(&uploaded, pose);
    skinner.prepare()?;
    Ok(skinner)
}

fn point_pipeline(device: &wgpu::Device, skinner: &Skinner) -> wgpu::RenderPipeline {
    let source = Skinner::wgsl(0) + include_str!("../../../../shaders/readback.wgsl");
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("readback"),
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(skinner.layout())],
        ..Default::default()
    });
    let compilation_options = wgpu::PipelineCompilationOptions {
        constants: &[("COLUMNS", COLUMNS.into()), ("ROWS", ROWS.into())],
        ..Default::default()
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("readback"),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: compilation_options.clone(),
            buffers: &[],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::PointList,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options,
            targets: &[Some(FORMAT.into()), Some(FORMAT.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}
