//! The lighting's settings, and the shadow map fitted to what they light.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3, Vec4};

use super::environment::Environment;
use crate::gpu::{Camera, buffer};
use crate::math::Bounds;

pub(super) const SHADOW_SIZE: u32 = 1024;
pub(super) const SHADOW_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// How a [`Renderer`](crate::gpu::Renderer) lights its characters. Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Studio {
    /// Points towards the key light. The softer lights turn with it.
    pub light_direction: Vec3,
    /// The light from all around.
    pub environment: Environment,
    /// Multiplies all light before tone mapping.
    pub exposure: f32,
    /// Whether the key light casts shadows.
    pub shadows: bool,
    /// The box in which shadows are drawn. By default it is around all characters and each crowd's nearest, which
    /// blurs the shadows of a widely spread scene.
    pub shadow_bounds: Option<Bounds>,
    /// The height of an invisible, level ground that catches shadows. The default is 0; take it
    /// away where the game has terrain of its own.
    pub ground: Option<f32>,
    /// The colours in the middle and at the edge of a backdrop, which covers whatever the pass has
    /// drawn before.
    pub backdrop: Option<[Vec3; 2]>,
    /// The seconds by which MToon's textures have scrolled and turned. Set it each frame.
    pub time: f32,
}

impl Default for Studio {
    /// Light from above and the front left, with shadows on a ground at height 0 and no backdrop.
    fn default() -> Self {
        Self {
            light_direction: Vec3::new(-0.4, 0.85, 0.6),
            environment: Environment::STUDIO,
            exposure: 1.0,
            shadows: true,
            shadow_bounds: None,
            ground: Some(0.0),
            backdrop: None,
            time: 0.0,
        }
    }
}

/// `Studio` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct StudioUniform {
    clip_from_world: Mat4,
    shadow_from_world: Mat4,
    key: Vec4,
    backward: Vec4,
    ground: Vec4,
    backdrop: [Vec4; 2],
    sky: [Vec4; 4],
    key_color: Vec4,
    shadow_texel: f32,
    time: f32,
    padding: [u32; 2],
}

impl StudioUniform {
    /// `characters` is relative to the camera.
    pub fn new(studio: &Studio, camera: &Camera, characters: Bounds) -> Self {
        let relative = |b: Bounds| Bounds {
            min: b.min - camera.position,
            max: b.max - camera.position,
        };
        let casters = studio.shadow_bounds.map_or(characters, relative);
        // The margin is where the shader fades shadows out.
        let center = casters.center();
        let radius = casters.size().length() * 0.55;
        let shadows = studio.shadows && radius > 0.0 && radius.is_finite();
        let key = studio.light_direction.normalize_or(Vec3::Y);
        let light_view = view::look_to_mat4(center, -key, key.any_orthonormal_vector());
        let height = studio.ground.unwrap_or(0.0) - camera.position.y;
        let steepness = key.y.max(0.1);
        let below = center - key * ((center.y - height) / steepness);
        let around = studio.environment;
        let orthographic = camera.projection.z_axis.w == 0.0;
        let shadow_from_world = if shadows {
            directx::orthographic(-radius, radius, -radius, radius, -radius, radius) * light_view
        } else {
            let outside_the_map = Vec4::new(2.0, 2.0, 0.0, 1.0);
            Mat4::from_cols(Vec4::ZERO, Vec4::ZERO, Vec4::ZERO, outside_the_map)
        };
        Self {
            clip_from_world: camera.clip_from_relative(),
            shadow_from_world,
            key: key.extend(studio.exposure),
            backward: (camera.rotation * Vec3::Z).extend(f32::from(orthographic)),
            ground: Vec4::new(below.x, height, below.z, 1.5 * radius / steepness),
            backdrop: studio
                .backdrop
                .unwrap_or_default()
                .map(|color| color.extend(1.0)),
            sky: [around.zenith, around.horizon, around.land, around.nadir]
                .map(|color| color.extend(0.0)),
            key_color: around.key.extend(around.lamps),
            shadow_texel: if shadows {
                2.0 * radius / SHADOW_SIZE as f32
            } else {
                0.0
            },
            time: studio.time,
            padding: [0; 2],
        }
    }

    pub fn has_shadows(&self) -> bool {
        self.shadow_texel > 0.0
    }
}

#[derive(Debug)]
pub(super) struct ShadowMap {
    view: wgpu::TextureView,
    pub layout: wgpu::BindGroupLayout,
    pub bind_group: wgpu::BindGroup,
}

impl ShadowMap {
    pub fn new(device: &wgpu::Device) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING;
        let view =
            super::attachments::attachment(device, [SHADOW_SIZE; 2], SHADOW_FORMAT, 1, usage);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let types = [
            buffer::texture_binding(wgpu::TextureSampleType::Depth),
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
        ];
        let layout = buffer::layout(device, "sinew shadow", wgpu::ShaderStages::FRAGMENT, types);
        let resources = [
            wgpu::BindingResource::TextureView(&view),
            wgpu::BindingResource::Sampler(&sampler),
        ];
        Self {
            bind_group: buffer::bind(device, &layout, resources),
            view,
            layout,
        }
    }

    pub fn begin_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("sinew shadow"),
            depth_stencil_attachment: Some(super::attachments::cleared_depth(
                &self.view,
                1.0,
                wgpu::StoreOp::Store,
            )),
            ..Default::default()
        })
    }
}
