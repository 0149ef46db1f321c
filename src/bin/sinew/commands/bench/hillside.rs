//! The ground that characters stand on, and what they look at.

use sinew::glam::Vec3;
use sinew::rigging::GroundHit;
use sinew::{Ray, Transform};

/// The ground is the plane through the origin with this normal.
const NORMAL: Vec3 = Vec3::new(-0.2, 1.0, -0.1);
pub const LOOKED_AT: Vec3 = Vec3::new(16.0, 8.0, 50.0);

/// Characters stand evenly on a disc around the origin, like a sunflower's seeds, so 5,000 reach 85 m.
pub fn placement(index: u32) -> Transform {
    let place = (Vec3::X * 1.2 * (index as f32).sqrt()).rotate_y(2.399_963 * index as f32);
    Transform::from_translation(on_the_ground(place))
}

pub fn cast(ray: Ray) -> Option<GroundHit> {
    Some(GroundHit::new(on_the_ground(ray.origin), NORMAL))
}

fn on_the_ground(point: Vec3) -> Vec3 {
    point.with_y(point.y - point.dot(NORMAL) / NORMAL.y)
}
