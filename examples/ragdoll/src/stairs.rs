//! A landing, stairs that go down from it along -z, and the floor.

use sinew::glam::Vec3;

const STEPS: u8 = 10;
const RISE: f32 = 0.2;
const TREAD: f32 = 0.26;
const LANDING: f32 = 2.4;
pub const HEIGHT: f32 = STEPS as f32 * RISE;

/// The centre and the size of each step, from the landing down.
pub fn steps() -> impl Iterator<Item = (Vec3, Vec3)> {
    (0..STEPS).map(|step| {
        let size = Vec3::new(
            2.6,
            HEIGHT - f32::from(step) * RISE,
            if step == 0 { LANDING } else { TREAD },
        );
        (
            Vec3::new(0.0, size.y / 2.0, size.z / 2.0 - f32::from(step) * TREAD),
            size,
        )
    })
}

/// The point below `point` that one would stand on.
pub fn ground(point: Vec3) -> Vec3 {
    let below = steps().find(|&(center, size)| {
        ((point - center).abs() - size / 2.0)
            .with_y(0.0)
            .max_element()
            <= 0.0
    });
    point.with_y(below.map_or(0.0, |(_, size)| size.y))
}
