//! What a game's own shader learns of each member of a crowd.

use sinew::glam::Vec3;
use sinew::gpu::*;
use sinew::*;

use crate::crowds::{Both, at};
use crate::harness::*;

#[test]
fn members_have_user_data_and_motion_vectors_as_others_come_and_go() {
    // Each draws a point at the pixel of its user data, with how far it has moved.
    const SHADER: &str = "
    struct Point { @builtin(position) clip: vec4f, @location(0) moved: vec4f }

    @vertex
    fn vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Point {
        let moved = sinew_vertex(vertex, instance).position - sinew_previous_position(vertex, instance);
        return Point(vec4f((f32(sinew_user_data(instance)) + 0.5) / 8.0 - 1.0, 0.0, 0.5, 1.0), vec4f(moved, 1.0));
    }

    @fragment
    fn fragment(point: Point) -> @location(0) vec4f { return point.moved; }";

    let (rig, format) = (Rig::new(), wgpu::TextureFormat::Rgba32Float);
    let mut skinner = Skinner::new(&rig.device, &rig.queue);
    let pipeline = rig.own_pipeline(
        &skinner,
        Skinner::wgsl(0) + SHADER,
        wgpu::PrimitiveTopology::PointList,
        format,
    );
    let (model, target) = (rigid([square(0.01, |_| {})]), rig.target([16, 1], format));
    let draw = |skinner: &mut Skinner, encoder: wgpu::CommandEncoder| -> Vec<[f32; 4]> {
        skinner.prepare().unwrap();
        rig.queue.submit([encoder.finish()]);
        rig.draw_own(&target, |pass| {
            pass.set_pipeline(&pipeline);
            skinner.draws().for_each(|draw| draw.record(pass, 0));
        })
    };
    let rise = Clip::new(
        "",
        model.skeleton(),
        [Channel::translations(
            0,
            [(0.0, Vec3::ZERO), (100.0, Vec3::Y)],
        )],
    )
    .unwrap();
    let uploaded = skinner
        .upload(&model.with_clips([rise.clone()]).unwrap())
        .unwrap();
    for (is_far, on_gpu) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut both = Both::new(&skinner, &uploaded, |options| {
            (
                options.motion_vectors,
                options.detail_error,
                options.far_size,
            ) = (true, 0.0, f32::from(is_far))
        });
        let (mut alive, mut risen) = (Vec::<u32>::new(), [0.0; 16]);
        for frame in 0..30 {
            // One is born in each of the first frames, and at times the first dies.
            let place = |id: u32| at(0.001 * (id * frame) as f32, 0.0);
            if frame < 16 {
                alive.push(frame);
                let index = both
                    .on_gpu
                    .push(place(frame), Playback::new(0, frame as f32));
                both.on_gpu.set_user_data(index, frame);
            }
            if frame % 5 == 4 {
                alive.swap_remove(0);
                both.on_gpu.swap_remove(0);
            }
            let mut encoder = rig.device.create_command_encoder(&Default::default());
            skinner.begin(&rig.camera);
            if on_gpu {
                alive
                    .iter()
                    .enumerate()
                    .for_each(|(index, &id)| both.on_gpu.set_placement(index, place(id)));
                skinner.add_gpu_crowd(&mut both.on_gpu, &mut encoder);
                both.on_gpu.advance(1.0);
            } else {
                both.on_cpu.identify(alive.iter().map(|&id| id.into()));
                both.on_cpu.set_user_data(alive.iter().copied());
                skinner
                    .add_crowd(
                        &mut both.on_cpu,
                        &alive,
                        |&id| place(id),
                        |_, pose| rise.sample(frame as f32, pose),
                    )
                    .unwrap();
            }
            let moved = draw(&mut skinner, encoder);
            for (id, [x, y, _, drawn]) in (0..).zip(moved) {
                assert_eq!(drawn == 1.0, alive.contains(&id));
                // A frame in which buffers grow, or a character takes another index, may have no motion.
                let has_history = alive.contains(&id)
                    && frame > 16
                    && !(on_gpu && frame % 5 == 4 && id == alive[0]);
                let expected = if id == frame { 0.0 } else { 0.001 * id as f32 };
                assert!(
                    (x - expected).abs() < 1e-5 || (x == 0.0 && !has_history),
                    "{x} for {id} in frame {frame}"
                );
                assert!(
                    (0.0..0.0801).contains(&y)
                        && (is_far || !has_history || (y - 0.01).abs() < 1e-5),
                    "{y}"
                );
                risen[id as usize] += y * f32::from(frame >= 22);
            }
        }
        assert!(
            alive[1..]
                .iter()
                .all(|&id| (risen[id as usize] - 0.08).abs() < 1e-4),
            "{risen:?}"
        );
    }

    // Nothing moves in a skinner's first frame, or after frames without the crowd, wherever the camera was.
    for on_gpu in [false, true] {
        let mut skinner = Skinner::new(&rig.device, &rig.queue);
        let uploaded = skinner.upload(uploaded.model()).unwrap();
        let mut both = Both::new(&skinner, &uploaded, |options| options.motion_vectors = true);
        both.on_gpu.push(at(0.0, 0.0), Playback::new(0, 0.0));
        let mut camera = rig.camera;
        for _ in 0..2 {
            let mut encoder = rig.device.create_command_encoder(&Default::default());
            skinner.begin(&camera);
            if on_gpu {
                skinner.add_gpu_crowd(&mut both.on_gpu, &mut encoder);
            } else {
                skinner
                    .add_crowd(
                        &mut both.on_cpu,
                        &[()],
                        |_| at(0.0, 0.0),
                        |_, pose| pose.reset(),
                    )
                    .unwrap();
            }
            let moved = draw(&mut skinner, encoder);
            assert_eq!(moved[0], [0.0, 0.0, 0.0, 1.0]);
            camera.position.x += 0.3;
            skinner.begin(&camera);
        }
    }
}
