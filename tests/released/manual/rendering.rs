//! The examples of `docs/rendering.md`.

/// It needs a game around it, so it is only compiled. `clients` runs the same calls.
#[expect(dead_code)]
mod own_renderer {
    use sinew::{gpu::*, *};
    fn frame(
        skinner: &mut Skinner,
        knight: &GpuModel,
        camera: &Camera,
        pose: &Pose,
        placement: Transform,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
    ) -> Result<(), GpuError> {
        skinner.begin(camera);
        skinner.add(knight, Instance::new(pose).at(placement)); // for each character
        skinner.prepare()?;

        pass.set_pipeline(pipeline);
        for draw in skinner.draws() {
            // in any number of passes
            draw.record(pass, 1); // the group given to `Skinner::wgsl`
        }
        Ok(())
    }
}

#[test]
fn the_wgsl_module() {
    use sinew::{gpu::Skinner, wgpu};

    const SHADER: &str = "
@group(0) @binding(0) var<uniform> clip_from_relative: mat4x4f;

struct Fragment { @builtin(position) clip: vec4f, @location(0) normal: vec3f }

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let v = sinew_vertex(index, instance);
    return Fragment(clip_from_relative * vec4f(v.position, 1.0), v.normal);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return vec4f(0.5 + 0.5 * normalize(in.normal), 1.0);
}";

    /// What a render pipeline needs from Sinew. `camera` is the layout of the game's group 0.
    fn pipeline_parts(
        device: &wgpu::Device,
        camera: &wgpu::BindGroupLayout,
        skinner: &Skinner,
    ) -> (wgpu::ShaderModule, wgpu::PipelineLayout) {
        let source = wgpu::ShaderSource::Wgsl((Skinner::wgsl(1) + SHADER).into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source,
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(camera), Some(skinner.layout())],
            ..Default::default()
        });
        (module, layout)
    }
    wgpu::naga::front::wgsl::parse_str(&(Skinner::wgsl(1) + SHADER)).unwrap();
}

#[test]
fn the_wgsl_module_2() -> Result<(), sinew::Error> {
    let model = sinew::import::mannequin().into_model();
    use sinew::mesh::SkinningMethod;

    let model =
        model.with_edited_meshes(|_part, mesh| mesh.skinning = SkinningMethod::DualQuaternion)?;
    Ok(())
}

/// It needs a game around it, so it is only compiled. `clients` runs the same calls.
#[expect(dead_code)]
mod crowds {
    use sinew::{gpu::*, *};
    fn frame(
        skinner: &mut Skinner,
        crowd: &mut Crowd,
        units: &mut [(Transform, Animator)],
        dt: f32,
    ) -> Result<(), GpuError> {
        for (placement, animator) in units.iter_mut() {
            animator.advance(dt).apply(placement);
        }
        skinner.add_crowd(
            crowd,
            units,
            |unit| unit.0.into(),
            |unit, pose| unit.1.evaluate(pose),
        )?;
        Ok(())
    }
}
