//! Transforms and bounds, over [`glam`].

mod bounds;
pub(crate) mod easing;
mod frustum;
pub(crate) mod level;
mod matrix;
mod ray;
mod transform;
mod transform_2d;

pub use bounds::Bounds;
pub(crate) use frustum::Frustum;
pub use matrix::Matrix3x4;
pub use ray::Ray;
pub use transform::Transform;
pub use transform_2d::Transform2D;
