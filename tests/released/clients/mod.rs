//! Games that use the library.

mod animation;
pub mod device;
mod loading;
mod own_shader;
mod posing;
mod rendering;
mod retargeting;
mod rigging;
mod shipping;

use sinew::glam::Vec3;

#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(
        actual.abs_diff_eq(expected, 1e-3),
        "{actual} is not {expected}"
    );
}
