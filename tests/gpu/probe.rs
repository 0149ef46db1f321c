//! Reading back what the vertex stage computes for each character of a frame, crowds included.

use std::collections::BTreeMap;

use sinew::glam::{Affine3A, Vec3};
use sinew::gpu::*;
use sinew::*;

use crate::harness::*;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

/// Draws each vertex as a pixel: its index gives the column, and its character's x the row.
const SHADER: &str = "
struct Point { @builtin(position) clip: vec4f, @location(0) @interpolate(flat) value: vec4u }

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Point {
    let pixel = vec2f(f32(vertex), round(sinew_placement(instance)[0].w)) + 0.5;
    let clip = pixel / SIZE * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    return Point(vec4f(clip, 0.0, 1.0), vec4u(VALUE, instance + 1u));
}

@fragment
fn fragment(point: Point) -> @location(0) vec4u { return point.value; }";

pub const POSITION: &str = "bitcast<vec3u>(sinew_skinned(vertex, instance).position)";

/// The placement by which a probe knows a character. Frames must have their origin at x = 0.
pub fn row(row: usize) -> Affine3A {
    Affine3A::from_translation(Vec3::X * row as f32)
}

pub struct Probe {
    pub rig: Rig,
    pub skinner: Skinner,
    pipeline: wgpu::RenderPipeline,
    target: wgpu::Texture,
}

/// One part of one character.
pub struct Drawn {
    pub values: Vec<[u32; 3]>,
    pub instance: u32,
}

impl Drawn {
    pub fn positions(&self) -> Vec<Vec3> {
        bytemuck::pod_collect_to_vec(&self.values)
    }
}

/// By row and part.
pub type Frame = BTreeMap<(usize, usize), Drawn>;

impl Probe {
    /// `value` is a `vec3u` in WGSL, and `size` the most vertices and rows.
    pub fn new(limits: wgpu::Limits, module: String, value: &str, size: [u32; 2]) -> Self {
        let rig = Rig::with(PassFormat::new(crate::harness::FORMAT), limits);
        let skinner = Skinner::new(&rig.device, &rig.queue);
        let [width, height] = [size[0].next_multiple_of(16), size[1]];
        let shader = SHADER
            .replace("VALUE", value)
            .replace("SIZE", &format!("vec2f({width}, {height})"));
        Self {
            pipeline: rig.own_pipeline(
                &skinner,
                module + &shader,
                wgpu::PrimitiveTopology::PointList,
                FORMAT,
            ),
            target: rig.target([width, height], FORMAT),
            skinner,
            rig,
        }
    }

    pub fn of_positions(size: [u32; 2]) -> Self {
        Self::new(Default::default(), Skinner::wgsl(0), POSITION, size)
    }

    pub fn frame(&mut self, add: impl FnOnce(&mut Skinner, &mut wgpu::CommandEncoder)) -> Frame {
        let mut encoder = self.rig.device.create_command_encoder(&Default::default());
        self.skinner.begin_unculled(Vec3::ZERO);
        add(&mut self.skinner, &mut encoder);
        self.skinner.prepare().unwrap();
        self.rig.queue.submit([encoder.finish()]);

        let parts: BTreeMap<usize, usize> = (self.skinner.draws())
            .map(|draw| (draw.part_index(), draw.part().mesh.data().positions.len()))
            .collect();
        let mut frame = Frame::new();
        for (part, vertices) in parts {
            let pixels: Vec<[u32; 4]> = self.rig.draw_own(&self.target, |pass| {
                pass.set_pipeline(&self.pipeline);
                for draw in self
                    .skinner
                    .draws()
                    .filter(|draw| draw.part_index() == part)
                {
                    draw.record(pass, 0);
                }
            });
            for (row, pixels) in pixels.chunks(self.target.width() as usize).enumerate() {
                if let Some(instance) = pixels[0][3].checked_sub(1) {
                    let values = pixels[..vertices]
                        .iter()
                        .map(|&[x, y, z, _]| [x, y, z])
                        .collect();
                    frame.insert((row, part), Drawn { values, instance });
                }
            }
        }
        frame
    }
}

/// Asserts that the frame has the visible parts of these rows' poses, and nothing else.
#[track_caller]
pub fn assert_shows<'a>(
    frame: &Frame,
    model: &Model,
    poses: impl IntoIterator<Item = (usize, &'a Pose)>,
    what: &str,
) {
    let mut expected = 0;
    for (row, pose) in poses {
        let model_pose = ModelPose::new(pose);
        for (part, skinned) in model.skinned_vertices(pose).enumerate() {
            if model_pose.is_visible(model.parts()[part].node) {
                let drawn = frame.get(&(row, part));
                let drawn = drawn.unwrap_or_else(|| panic!("{what}: row {row} lacks part {part}"));
                assert_positions(
                    &drawn.positions(),
                    &skinned.positions,
                    &format!("{what}, row {row}"),
                );
                expected += 1;
            }
        }
    }
    assert_eq!(frame.len(), expected, "{what}: parts drawn");
}

#[track_caller]
pub fn assert_positions(actual: &[Vec3], expected: &[Vec3], what: &str) {
    assert_eq!(actual.len(), expected.len(), "{what}");
    for (actual, expected) in actual.iter().zip(expected) {
        assert!(
            actual.distance(*expected) < 1e-3 * expected.length().max(1.0),
            "{what}: {actual} is not {expected}"
        );
    }
}

/// Never simplified or culled, so that every vertex of every character comes back.
pub fn full_detail() -> CrowdOptions {
    let mut options = CrowdOptions::default();
    options.detail_error = 0.0;
    options
}
