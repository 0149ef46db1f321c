//! A game's own pipelines over a `Skinner`, which call all of the public WGSL.

use std::f32::consts::FRAC_PI_2;

use sinew::glam::{Affine3A, Quat, Vec2, Vec3, Vec4};
use sinew::gpu::*;
use sinew::mesh::*;
use sinew::*;

use super::device;
use crate::Outcome;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Float;
const PLACEMENT: Transform = Transform::from_translation(Vec3::new(10.0, 0.0, 0.0));
const CAMERA_POSITION: Vec3 = Vec3::new(0.0, 0.0, 100.0);
/// What `probes.wgsl` reports of `points()` at the end of its clip, after a frame at rest.
const PROBES: [(&str, [f32; 4]); 12] = [
    ("position", [10.0, 1.0, -97.0, 0.0]),
    ("normal", [0.0, 1.0, 0.0, 0.0]),
    ("tangent", [-1.0, 0.0, 0.0, -1.0]),
    ("uv0 and uv1", [3.0, 0.25, 0.5, 0.75]),
    ("color", [0.2, 0.4, 0.6, 0.8]),
    ("sinew_previous_position", [1.0, 0.0, -100.0, 0.0]),
    ("sinew_skinned", [0.0, 1.0, 3.0, 0.0]),
    ("sinew_bind_pose", [1.0, 0.0, 0.0, 0.0]),
    ("sinew_placement", [10.0, 0.0, -100.0, 0.0]),
    ("sinew_transform", [11.0, 0.0, -100.0, 0.0]),
    ("joints, user data and sets", [1.0, 0.0, 7.0, 1.0]),
    ("weights", [0.75, 0.25, 0.0, 0.0]),
];

/// A point for each probe, all at x = 1. The clip turns them to y, and raises them by 3 along z.
fn points() -> Result<Model, Error> {
    let skeleton = Skeleton::new([
        Node::new("root", None, Transform::IDENTITY),
        Node::new("tip", Some(0), Transform::IDENTITY),
    ])?;
    let count = PROBES.len();
    let mut data = MeshData::new(vec![Vec3::X; count], Vec::new());
    data.topology = Topology::Points;
    data.normals = vec![Vec3::X; count];
    data.tangents = vec![Vec3::Y.extend(-1.0); count];
    data.uvs[0] = (0..count)
        .map(|probe| Vec2::new(probe as f32, 0.25))
        .collect();
    data.uvs[1] = vec![Vec2::new(0.5, 0.75); count];
    data.colors = vec![Vec4::new(0.2, 0.4, 0.6, 0.8); count];
    let mostly_tip = Influences {
        joints: [0, 1, 0, 0],
        weights: [0.25, 0.75, 0.0, 0.0],
    };
    data.influences = vec![vec![mostly_tip; count]];

    let skin = Skin::new(&skeleton, [0, 1].map(|node| (node, Affine3A::IDENTITY)))?;
    let channels = [
        Channel::rotations(
            0,
            [
                (0.0, Quat::IDENTITY),
                (1.0, Quat::from_rotation_z(FRAC_PI_2)),
            ],
        ),
        Channel::translations(1, [(0.0, Vec3::ZERO), (1.0, Vec3::Z * 4.0)]),
    ];
    Model::new(
        &skeleton,
        vec![skin],
        vec![Part::skinned(0, Mesh::new(data)?, 0)],
    )?
    .with_clips([Clip::new("Turn", &skeleton, channels)?])
}

#[derive(Clone, Copy, PartialEq)]
enum Vertices {
    Pulled,
    Computed,
}

struct Game {
    device: wgpu::Device,
    queue: wgpu::Queue,
    skinner: Skinner,
    points: GpuModel,
}

impl Game {
    fn new() -> Self {
        let (device, queue) = device::open();
        let mut skinner = Skinner::new(&device, &queue);
        let points = skinner.upload(&points().unwrap()).unwrap();
        Self {
            device,
            queue,
            skinner,
            points,
        }
    }

    fn pipeline(&self, vertices: Vertices) -> wgpu::RenderPipeline {
        let (entry_point, groups, buffers) = match vertices {
            Vertices::Pulled => ("pulled", vec![None, Some(self.skinner.layout())], vec![]),
            Vertices::Computed => ("computed", vec![], vec![Some(Skinner::VERTEX_LAYOUT)]),
        };
        let source =
            wgpu::ShaderSource::Wgsl((Skinner::wgsl(1) + include_str!("probes.wgsl")).into());
        let module = &self
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source,
            });
        let layout = self
            .device
            .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &groups,
                ..Default::default()
            });
        self.device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(entry_point),
                    compilation_options: Default::default(),
                    buffers: &buffers,
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some("fragment"),
                    compilation_options: Default::default(),
                    targets: &[Some(FORMAT.into())],
                }),
                primitive: wgpu::PrimitiveState {
                    topology: Topology::Points.into(),
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
    }

    /// Draws a frame of what `add` adds, and returns the probes' values.
    fn frame(
        &mut self,
        vertices: Vertices,
        add: impl FnOnce(&mut Skinner, &mut wgpu::CommandEncoder),
    ) -> Vec<Vec4> {
        let pipeline = self.pipeline(vertices);
        device::picture(
            &self.device,
            &self.queue,
            FORMAT,
            [16, 1],
            |encoder, view| {
                self.skinner
                    .begin(&Camera::looking_at(CAMERA_POSITION, Vec3::ZERO, 1.0));
                add(&mut self.skinner, encoder);
                self.skinner.prepare().unwrap();
                if vertices == Vertices::Computed {
                    self.skinner.compute_vertices(encoder).unwrap();
                }
                let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                    color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                        view,
                        depth_slice: None,
                        resolve_target: None,
                        ops: Default::default(),
                    })],
                    ..Default::default()
                });
                pass.set_pipeline(&pipeline);
                for draw in self.skinner.draws() {
                    assert_eq!((draw.model_id(), draw.part_index()), (self.points.id(), 0));
                    assert_eq!(draw.front_face(), wgpu::FrontFace::Ccw);
                    match vertices {
                        Vertices::Pulled => draw.record(&mut pass, 1),
                        Vertices::Computed => draw.record_skinned(&mut pass, 0),
                    }
                }
            },
        )
    }

    /// Draws one character at rest, and then placed and posed.
    fn two_frames(&mut self, vertices: Vertices) -> Vec<Vec4> {
        let points = self.points.clone();
        let mut pose = Pose::new(points.model().skeleton());
        points.model().clips()[0].sample(1.0, &mut pose);
        let moved = Instance::new(&pose).at(PLACEMENT).id(1).user_data(7);
        self.frame(vertices, |skinner, _| {
            skinner.add(&points, Instance::at_rest().id(1))
        });
        self.frame(vertices, |skinner, _| skinner.add(&points, moved))
    }
}

/// Checks as many of the probes as there are values.
#[track_caller]
fn assert_probes(values: &[Vec4]) {
    for (value, (name, expected)) in values.iter().zip(PROBES) {
        assert!(
            value.abs_diff_eq(expected.into(), 5e-3),
            "{name} gave {value}, not {expected:?}"
        );
    }
}

#[test]
fn the_wgsl_module_gives_every_value() {
    assert_probes(&Game::new().two_frames(Vertices::Pulled));
}

#[test]
fn compute_skinning_fills_the_documented_layout() {
    let layout = Skinner::VERTEX_LAYOUT;
    let offsets: Vec<u64> = layout
        .attributes
        .iter()
        .map(|attribute| attribute.offset)
        .collect();
    assert_eq!(offsets, [0, 12, 24, 40, 48, 56, 72]);
    assert_eq!(layout.array_stride, 84);
    assert_probes(&Game::new().two_frames(Vertices::Computed)[..6]);
}

#[test]
fn both_crowds_feed_the_same_shader() -> Outcome {
    let mut game = Game::new();
    let model = game.points.model().clone();
    let options = CrowdOptions::default();
    let turn = |time: &f32, pose: &mut Pose| model.clips()[0].sample(*time, pose);
    let mut crowd = Crowd::new(&game.skinner, &game.points, &options);
    let values = game.frame(Vertices::Pulled, |skinner, _| {
        skinner
            .add_crowd(&mut crowd, &[1.0], |_| PLACEMENT.into(), turn)
            .unwrap();
    });
    assert_probes(&values[..5]);

    let mut playback = Playback::new(0, 0.0);
    playback.repeat = animator::Repeat::Once;
    let mut crowd = GpuCrowd::new(&game.skinner, &game.points, &options)?;
    let member = crowd.push(Transform::IDENTITY, playback);
    crowd.set_placement(member, PLACEMENT);
    crowd.advance(2.0);
    let values = game.frame(Vertices::Pulled, |skinner, encoder| {
        skinner.add_gpu_crowd(&mut crowd, encoder)
    });
    assert_probes(&values[..5]);

    let mut pose = Pose::new(model.skeleton());
    crowd.evaluate(member, &mut pose);
    super::assert_near(pose.model_position(1), Vec3::Z * 4.0);
    Ok(())
}
