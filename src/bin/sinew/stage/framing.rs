//! Where the camera and the light go, so that any character looks its best.

use std::f32::consts::FRAC_PI_2;

use sinew::glam::camera::rh::proj::directx;
use sinew::glam::{Quat, Vec3};
use sinew::gpu::{Camera, Studio};
use sinew::{Bounds, Clip, Model, ModelPose, Pose, Property};

use super::travel::Travel;
use crate::inputs::input::posed;
use crate::inputs::subject::Subject;

/// In the middle and at the edge: light enough to show dark characters and their shadows.
pub const BACKDROP: [Vec3; 2] = [Vec3::new(0.175, 0.19, 0.225), Vec3::new(0.075, 0.082, 0.1)];

/// The most moments that framing a clip looks at for parts that come and go.
const MOST_APPEARANCES: usize = 64;
const FACING_CLIPS: usize = 8;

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

/// The way that its format has a character face: VRM 0.x has the other way from glTF.
pub fn forward(character: &Subject) -> Vec3 {
    if character.import.avatar().faces_back() {
        Vec3::NEG_Z
    } else {
        Vec3::Z
    }
}

/// The turn from +z to the axis that a humanoid faces as its first clips start, or else to [`forward`].
pub fn facing(character: &Subject) -> Quat {
    let model = &character.model;
    let of_legs = || {
        let humanoid = character.import.humanoid().ok()?;
        let legs = [
            humanoid.node("leftUpperLeg")?,
            humanoid.node("rightUpperLeg")?,
        ];
        let clips = model.clips().iter().take(FACING_CLIPS);
        let mut poses = Vec::from_iter(clips.map(|clip| posed(model, Some(clip), 0.0)));
        poses.extend(poses.is_empty().then(|| Pose::new(model.skeleton())));
        let ahead = poses.iter().map(|pose| {
            let [left, right] = legs.map(|leg| Vec3::from(pose.model_transform(leg).translation));
            (left - right).cross(Vec3::Y).normalize_or_zero()
        });
        // A fighter's hips are turned by up to 60 degrees from the way that it looks.
        let ahead = ahead.sum::<Vec3>().try_normalize()?;
        Some(if ahead.dot(humanoid.forward()) > 0.4 {
            humanoid.forward()
        } else {
            ahead
        })
    };
    let ahead = of_legs().unwrap_or(forward(character));
    Quat::from_rotation_y((ahead.x.atan2(ahead.z) / FRAC_PI_2).round() * FRAC_PI_2)
}

/// The side that a character is first seen from: the front, a little to its left and above.
pub fn first_view(facing: Quat) -> Vec3 {
    facing * Vec3::new(0.5, 0.24, 1.0)
}

/// The camera without perspective. What is `distance` away keeps its size.
pub fn orthographic(mut camera: Camera, distance: f32, aspect: f32) -> Camera {
    let distance = if distance.is_normal() { distance } else { 1.0 };
    let top = distance * (Camera::FIELD_OF_VIEW / 2.0).tan();
    let right = top * aspect;
    camera.projection = directx::orthographic(-right, right, -top, top, 0.0, 100.0 * distance);
    camera
}

/// The box around the skinned vertices or, for a model without any, around its nodes. Those that stand alone, as an
/// exporter's cameras do, count only if all do.
pub fn pose_bounds(model: &Model, pose: &Pose) -> Bounds {
    let bounds = model.exact_bounds(pose);
    if !bounds.is_empty() {
        return bounds;
    }
    let model_pose = ModelPose::new(pose);
    let skeleton = model.skeleton();
    let is_linked =
        |&node: &usize| skeleton.parent(node).is_some() || skeleton.children(node).next().is_some();
    let has_tree = skeleton.depth_first().any(|node| is_linked(&node));
    let nodes = skeleton
        .depth_first()
        .filter(|node| !has_tree || is_linked(node));
    nodes
        .map(|node| model_pose.transform(node).translation.into())
        .collect()
}

/// The box around the character over a whole clip, or at rest.
pub fn clip_bounds(model: &Model, clip: Option<&Clip>) -> Bounds {
    followed_bounds(model, clip, None)
}

/// The same, as seen by a camera that goes along with `travel`.
pub fn followed_bounds(model: &Model, clip: Option<&Clip>, travel: Option<Travel>) -> Bounds {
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
        .map(|time| {
            let pose = posed(model, clip, time);
            let reached = travel.map_or(Vec3::ZERO, |travel| travel.reached(&pose));
            let Bounds { min, max } = pose_bounds(model, &pose);
            Bounds {
                min: min - reached,
                max: max - reached,
            }
        })
        .fold(Bounds::EMPTY, Bounds::union)
}

/// The longest side of a box around a character; always above 0.
pub fn size_of(bounds: Bounds) -> f32 {
    Some(bounds.size().max_element())
        .filter(|size| size.is_normal() && *size > 0.0)
        .unwrap_or(1.0)
}

/// The box grown to the floor, if that is near enough to show a gap or a sinking.
pub fn with_floor(bounds: Bounds) -> Bounds {
    let is_near = (0.0..size_of(bounds)).contains(&bounds.min.y);
    Bounds {
        min: if is_near {
            bounds.min.with_y(0.0)
        } else {
            bounds.min
        },
        ..bounds
    }
}

/// Lighting that turns with the camera, so that the side in view is always lit.
pub fn studio(camera: &Camera) -> Studio {
    let right = camera.rotation * Vec3::X;
    let mut studio = Studio::default();
    studio.light_direction =
        Quat::from_rotation_y((-right.z).atan2(right.x)) * Vec3::new(-0.55, 0.95, 0.6);
    studio.backdrop = Some(BACKDROP);
    studio
}
