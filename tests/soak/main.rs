//! Long runs, in a process of their own so that its resident memory is theirs. That counts what
//! the driver takes too, which Rust's allocator never sees.

#[allow(dead_code, reason = "it serves the importer's tests too")]
#[path = "../import/support/builder.rs"]
mod builder;
#[path = "../characters/doll.rs"]
mod doll;
#[path = "../gpu/harness.rs"]
#[allow(dead_code, reason = "the GPU tests use the rest")]
mod harness;
#[path = "../support/mod.rs"]
mod support;

use std::sync::{Arc, Mutex};

use fastrand::Rng;
use harness::*;
use sinew::glam::{Affine3A, Vec3};
use sinew::gpu::*;
use sinew::mesh::*;
use sinew::*;
use support::counting::live_bytes;
use support::rigs::{self, sampled};

static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// Runs frames until every pipeline has been used, and then many more. A driver that compiles a
/// shader for each draw takes over a megabyte each time, and so fails within a few frames.
fn assert_flat(mut frame: impl FnMut(usize)) {
    const WARM_UP: usize = 60;
    const FRAMES: usize = 600;
    let resident = || memory_stats::memory_stats().unwrap().physical_mem >> 20;
    let mut settled = resident();
    for index in 0..WARM_UP + FRAMES {
        frame(index);
        let allowed = if index < WARM_UP { 600 } else { 12 };
        assert!(
            resident() < settled + allowed,
            "from {settled} MB to {} MB in frame {index}",
            resident()
        );
        if index + 1 == WARM_UP {
            settled = resident();
        }
    }
}

/// Skinned and rigid parts that morph, in every kind of material, with a part that comes and goes.
fn models() -> Vec<Model> {
    type Edit = fn(&mut MeshData, &mut Material);
    let edits: [Edit; 5] = [
        |mesh, _| mesh.morph_targets.clear(),
        |mesh, material| (mesh.topology, material.unlit) = (Topology::Lines, true),
        |_, material| {
            (material.alpha_mode, material.base_color_texture) =
                (AlphaMode::Mask(0.5), Some(strip(&[[200; 4]])))
        },
        |_, material| {
            (material.alpha_mode, material.emissive_texture) =
                (AlphaMode::Blend, Some(strip(&[[200; 4]])))
        },
        |mesh, material| {
            (mesh.skinning, material.normal_texture) =
                (SkinningMethod::DualQuaternion, Some(strip(&[[200; 4]])))
        },
    ];
    let model = rigs::model(&mut Rng::with_seed(1));
    let blink = Channel::visibility(0, [(0.0, true), (0.5, false), (0.6, true)]);
    let blinking = Clip::new(
        "",
        model.skeleton(),
        model.clips()[0].channels().into_iter().chain([blink]),
    )
    .unwrap();
    let model = model.without_clips().with_clips([blinking]).unwrap();
    let edited = |edit: Edit| {
        model.with_edited_meshes(|_, mesh| {
            let mut material = Material::default();
            edit(mesh, &mut material);
            mesh.material = Arc::new(material);
        })
    };
    edits.map(|edit| edited(edit).unwrap()).into()
}

#[test]
fn resident_memory_stays_flat_while_the_renderer_draws_everything() {
    let _alone = ONE_AT_A_TIME.lock();
    let mut rig = Rig::new();
    rig.camera = Camera::looking_at(Vec3::new(0.0, 5.0, 60.0), Vec3::ZERO, 1.0);
    let mut uploads: Vec<GpuModel> = models()
        .iter()
        .map(|model| rig.renderer.upload(model).unwrap())
        .collect();
    let mut options = CrowdOptions::default();
    options.far_distance = 30.0;
    let mut on_cpu = Crowd::new(rig.renderer.skinner(), &uploads[3], &options);
    let mut on_gpu = GpuCrowd::new(rig.renderer.skinner(), &uploads[3], &options).unwrap();
    let at = |index: usize| Affine3A::from_translation(Vec3::X * (index % 7) as f32);
    assert_flat(|frame| {
        let studio = rig.renderer.studio_mut();
        (studio.shadows, studio.ground) = (frame % 3 > 0, Some(-3.0));
        studio.backdrop = (frame % 5 == 0).then_some([Vec3::ONE; 2]);
        rig.renderer.set_compute_skinning(frame % 2 == 0);
        if frame % 10 == 0 {
            uploads[2] = rig.renderer.upload(&uploads[2].model().clone()).unwrap();
        }
        on_gpu.push(at(frame), Playback::new(0, 0.0));
        if on_gpu.len() > 3 {
            on_gpu.swap_remove(0);
        }
        on_gpu.advance(0.1);
        let pose = sampled(&uploads[0].model().clips()[0], (frame % 19) as f32 / 10.0);
        let members: Vec<usize> = (frame..frame + 3).collect();
        let picture = rig.draw_with(|renderer, encoder| {
            uploads
                .iter()
                .for_each(|model| renderer.add(model, Instance::new(&pose).id(0)));
            renderer
                .add_crowd(
                    &mut on_cpu,
                    &members,
                    |&index| at(index),
                    |_, own| own.copy_from(&pose),
                )
                .unwrap();
            renderer.add_gpu_crowd(&mut on_gpu, encoder);
        });
        assert!(picture.covered() > 0 || pose.is_hidden(0));
    });
}

#[test]
fn resident_memory_stays_flat_while_avatars_make_faces() {
    let _alone = ONE_AT_A_TIME.lock();
    let (mut rig, import) = (Rig::new(), doll::Doll::current().load());
    let model = rig.renderer.upload(import.model()).unwrap();
    let (mut avatar, mut pose) = (import.avatar(), Pose::new(import.model().skeleton()));
    assert_flat(|frame| {
        rig.renderer.set_compute_skinning(frame % 2 == 0);
        rig.renderer.studio_mut().time = frame as f32;
        let picture = rig.draw(|renderer| {
            for (index, name) in ["happy", "ouch"]
                .into_iter()
                .enumerate()
                .take(1 + frame % 3)
            {
                avatar
                    .set_expression(&mut pose, name, ((frame + index) % 7) as f32 / 6.0)
                    .unwrap();
                avatar.update(&mut pose, Transform::IDENTITY, 0.016);
                renderer.add(&model, &pose);
            }
        });
        assert!(picture.covered() > 0);
    });
}

/// Most of so small a shader is Sinew's own code, so a driver's choices about it show the most.
#[test]
fn resident_memory_stays_flat_in_a_games_own_shader() {
    const SHADER: &str = "
    @vertex
    fn vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> @builtin(position) vec4f {
        return vec4f(sinew_vertex(vertex, instance).position.xy / 8.0, 0.5, 1.0);
    }

    @fragment
    fn fragment() -> @location(0) vec4f { return vec4f(1.0); }";

    let _alone = ONE_AT_A_TIME.lock();
    let rig = Rig::new();
    let mut skinner = Skinner::new(&rig.device, &rig.queue);
    let pipelines = [
        Skinner::wgsl(0),
        Skinner::wgsl_for(0, SkinningMethod::Linear),
    ]
    .map(|module| rig.own_pipeline(&skinner, module + SHADER, Default::default(), FORMAT));
    let uploads = [rigid([square(4.0, |_| {})]), models().remove(2)]
        .map(|model| skinner.upload(&model).unwrap());
    let target = rig.target([SIZE; 2], FORMAT);
    assert_flat(|_| {
        skinner.begin_unculled(Vec3::ZERO);
        uploads
            .iter()
            .for_each(|model| skinner.add(model, Instance::at_rest()));
        skinner.prepare().unwrap();
        let picture = Picture(rig.draw_own(&target, |pass| {
            for pipeline in &pipelines {
                pass.set_pipeline(pipeline);
                skinner.draws().for_each(|draw| draw.record(pass, 0));
            }
        }));
        assert!(picture.covered() > 500);
    });
}

/// Characters come and go in every frame, and a model in every twentieth.
#[test]
fn the_heap_stays_flat_over_a_hundred_thousand_frames() {
    let _alone = ONE_AT_A_TIME.lock();
    let (device, queue) = open(Default::default());
    let (mut skinner, camera) = (
        Skinner::new(&device, &queue),
        Camera::looking_at(glam::Vec3::Z, glam::Vec3::ZERO, 1.0),
    );
    let mut models = std::collections::VecDeque::new();
    let pose = Pose::new(rigid([square(1.0, |_| {})]).skeleton());
    let mut levels = Vec::new();
    for frame in 0..100_000_u64 {
        if frame % 20 == 0 {
            models.truncate(3);
            models.push_front(skinner.upload(&rigid([square(1.0, |_| {})])).unwrap());
        }
        skinner.begin(&camera);
        for (id, model) in (frame..frame + frame % 7).zip(models.iter().cycle()) {
            skinner.add(model, Instance::new(&pose).id(id));
        }
        skinner.prepare().unwrap();
        if frame % 50 == 49 {
            queue.submit([]);
            device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        }
        if frame % 10_000 == 9_999 {
            levels.push(live_bytes());
        }
    }
    assert!(
        levels
            .iter()
            .all(|level| level.abs_diff(levels[0]) < 50_000),
        "{levels:?}"
    );
}
