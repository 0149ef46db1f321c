use sinew::glam::camera::rh::proj::directx;
use sinew::glam::{Mat4, Quat, Vec2, Vec3};
use sinew::gpu::Camera;

use crate::assert_near;

#[test]
fn a_ray_runs_forwards_through_its_point_of_the_picture() {
    let reversed = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
    let perspective = directx::perspective(0.8, 1.5, 0.1, 100.0);
    let orthographic = directx::orthographic(-2.0, 2.0, -1.0, 1.0, 0.1, 100.0);
    for projection in [perspective, reversed * perspective, orthographic] {
        let camera = Camera::new(
            Vec3::new(1.0, 2.0, 3.0),
            Quat::from_rotation_y(1.0),
            projection,
        );
        let (point, ahead) = (Vec2::new(0.5, -0.25), camera.rotation * Vec3::NEG_Z);
        let ray = camera.ray(point);
        assert!(
            ray.direction.dot(ahead) > 0.9
                && (ray.origin - camera.position).dot(ahead).abs() < 1e-5
        );
        for distance in [1.0, 20.0] {
            assert_near!(
                camera
                    .clip_from_world()
                    .project_point3(ray.at(distance))
                    .truncate(),
                point,
                1e-4
            );
        }
    }
}
