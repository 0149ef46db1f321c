use sinew::gpu::*;
use sinew::*;

use crate::harness::*;
use crate::support::counting::live_bytes;

/// Characters come and go in every frame, and a model in every twentieth.
#[test]
fn memory_stays_flat_over_a_hundred_thousand_frames() {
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
