//! Where the camera, the light and the ground go, so that any character looks its best.

use sinew::glam::camera::rh::proj::directx;
use sinew::glam::{Quat, Vec3};
use sinew::gpu::{Camera, Studio};
use sinew::{Bounds, Clip, Model, ModelPose, Pose, Property};

use crate::character::Character;
use crate::input::posed;

/// In the middle and at the edge: light enough to show dark characters and their shadows.
pub const BACKDROP: [Vec3; 2] = [Vec3::new(0.175, 0.19, 0.225), Vec3::new(0.075, 0.082, 0.1)];

/// The most moments that framing a clip looks at for parts that come and go.
const MOST_APPEARANCES: usize = 64;

/// The side of a character that an orthographic view shows.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Side {
    Front,
    #[value(name = "side")]
    Left,
    Top,
}

impl Side {
    /// Towards the camera, for a character that faces +z.
    pub fn direction(self) -> Vec3 {
        match self {
            Self::Front => Vec3::Z,
            Self::Left => Vec3::X,
            Self::Top => Vec3::Y,
        }
    }
}

/// The turn from +z to the character's front: VRM 0.x characters face the other way from glTF's.
pub fn facing(character: &Character) -> Quat {
    let is_old_vrm = character
        .import
        .extensions()
        .iter()
        .any(|name| name == "VRM");
    if is_old_vrm {
        Quat::from_xyzw(0.0, 1.0, 0.0, 0.0)
    } else {
        Quat::IDENTITY
    }
}

/// The side that a character is first seen from: the front, a little to its left and above.
pub fn first_view(character: &Character) -> Vec3 {
    facing(character) * Vec3::new(0.5, 0.24, 1.0)
}

/// The camera without perspective. What is `distance` away keeps its size.
pub fn orthographic(mut camera: Camera, distance: f32, aspect: f32) -> Camera {
    let distance = if distance.is_normal() { distance } else { 1.0 };
    let top = distance * (Camera::FIELD_OF_VIEW / 2.0).tan();
    let right = top * aspect;
    camera.projection = directx::orthographic(-right, right, -top, top, 0.0, 100.0 * distance);
    camera
}

/// The box around the skinned vertices or, for a model without any, around its nodes.
pub fn pose_bounds(model: &Model, pose: &Pose) -> Bounds {
    let bounds = model.exact_bounds(pose);
    if !bounds.is_empty() {
        return bounds;
    }
    let model_pose = ModelPose::new(pose);
    model
        .skeleton()
        .depth_first()
        .map(|node| model_pose.transform(node).translation.into())
        .collect()
}

/// The box around the character over a whole clip, or at rest.
pub fn clip_bounds(model: &Model, clip: Option<&Clip>) -> Bounds {
    let duration = clip.map_or(0.0, Clip::duration);
    let steps: u8 = if duration > 0.0 { 12 } else { 0 };
    let evenly = (0..=steps).map(|step| duration * f32::from(step) / 12.0);
    // A part may show only for a moment.
    let channels = clip.map(Clip::channels).unwrap_or_default();
    let switches = channels
        .iter()
        .filter(|channel| channel.property == Property::Visibility);
    let appearances = switches.filter_map(|channel| {
        let key = channel.values.iter().position(|&visible| visible > 0.5)?;
        Some(channel.times[key])
    });
    let times = evenly.chain(appearances.take(MOST_APPEARANCES));
    times
        .map(|time| pose_bounds(model, &posed(model, clip, time)))
        .fold(Bounds::EMPTY, Bounds::union)
}

/// The height of the ground: 0 if the character is about there, and otherwise its lowest point.
pub fn ground_under(bounds: Bounds) -> f32 {
    let near_zero = bounds.is_empty() || bounds.min.y.abs() < 0.04 * bounds.size().y;
    if near_zero { 0.0 } else { bounds.min.y }
}

/// Lighting that turns with the camera, so that the side in view is always lit.
pub fn studio(camera: &Camera, ground: f32) -> Studio {
    let right = camera.rotation * Vec3::X;
    let mut studio = Studio::default();
    studio.light_direction =
        Quat::from_rotation_y((-right.z).atan2(right.x)) * Vec3::new(-0.55, 0.95, 0.6);
    studio.ground = Some(ground);
    studio.backdrop = Some(BACKDROP);
    studio
}
