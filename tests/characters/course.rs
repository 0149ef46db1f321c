//! Ground to walk on, and what a player would see of the feet there.

use sinew::glam::{Affine3A, Vec3};
use sinew::rigging::GroundHit;
use sinew::*;

/// The height at a point.
pub type Ground = fn(Vec3) -> f32;

pub const FLAT: Ground = |_| 0.0;
/// Eight steps up from z = 2, a landing, and eight down from z = 6.
pub const STAIRS: Ground = |at| {
    0.17 * ((at.z - 2.0) / 0.3)
        .min((8.4 - at.z) / 0.3)
        .ceil()
        .clamp(0.0, 8.0)
};
pub const HILL: Ground = |at| 0.35 * (at.z - 1.5).min(8.5 - at.z).clamp(0.0, 3.0);

pub fn cast(ground: Ground) -> impl Fn(Ray) -> Option<GroundHit> + Copy {
    move |ray| {
        let rise = |way: Vec3| {
            Some((ground(ray.origin + way * 1e-3) - ground(ray.origin)) / 1e-3)
                .filter(|rise| rise.abs() < 5.0)
        };
        let normal = Vec3::new(
            -rise(Vec3::X).unwrap_or(0.0),
            1.0,
            -rise(Vec3::Z).unwrap_or(0.0),
        );
        Some(GroundHit::new(
            ray.origin.with_y(ground(ray.origin)),
            normal,
        ))
    }
}

/// The mannequin's skin, and its joints, in the ground's space. Lengths are in centimetres.
#[derive(Debug, Default)]
pub struct Figures {
    /// A second, of soles that touch the ground.
    pub drag: f32,
    /// The share of the frames with a sole over 2 cm inside the ground.
    pub sunk: f32,
    /// The largest changes of velocity in one frame.
    pub hip_jolt: f32,
    pub knee_jolt: f32,
    pub footfalls: usize,
}

/// For each foot, the points of its underside in the spaces of their joints.
pub fn soles(model: &Model) -> [Vec<(usize, Vec3)>; 2] {
    let (rest, find) = (Pose::new(model.skeleton()), |name: &str| {
        model.skeleton().find(name).unwrap()
    });
    [("foot.L", "toe.L", 1.0), ("foot.R", "toe.R", -1.0)].map(|(ankle, toes, side)| {
        let vertices = crate::tailor::MANNEQUIN
            .parts()
            .iter()
            .flat_map(|part| &part.mesh.data().positions);
        let under = vertices
            .filter(|point| point.y < 0.003 && point.x * side > 0.0)
            .map(|&point| {
                let node = find(if point.z > rest.model_position(find(toes)).z {
                    toes
                } else {
                    ankle
                });
                (
                    node,
                    rest.model_transform(node).inverse().transform_point3(point),
                )
            });
        under.collect()
    })
}

pub struct Watcher {
    ground: Ground,
    soles: [Vec<(usize, Vec3)>; 2],
    /// The hips and the knees.
    joints: [usize; 3],
    frames: Vec<([Vec<Vec3>; 2], [Vec3; 3])>,
}

impl Watcher {
    /// The model has the mannequin's names and shape.
    pub fn new(model: &Model, ground: Ground) -> Self {
        let find = |name: &str| model.skeleton().find(name).unwrap();
        Self {
            ground,
            soles: soles(model),
            joints: ["hips", "shin.L", "shin.R"].map(find),
            frames: Vec::with_capacity(4096),
        }
    }

    /// `to_ground` leads from model space to the ground's.
    pub fn see(&mut self, pose: &Pose, to_ground: impl Into<Affine3A>) {
        let (pose, to_ground) = (ModelPose::new(pose), to_ground.into());
        let at =
            |node: usize, point: Vec3| (to_ground * pose.transform(node)).transform_point3(point);
        let soles = self
            .soles
            .each_ref()
            .map(|sole| sole.iter().map(|&(node, point)| at(node, point)).collect());
        self.frames
            .push((soles, self.joints.map(|node| at(node, Vec3::ZERO))));
    }

    /// The frames were 1/60 s apart.
    pub fn figures(&self) -> Figures {
        let (mut figures, ground) = (Figures::default(), self.ground);
        let height = |point: &Vec3| point.y - ground(*point);
        let mut is_down = [true; 2];
        for [(before, _), (now, _)] in self.frames.array_windows() {
            let is_inside = |point: &Vec3| {
                [-0.02, 0.02]
                    .iter()
                    .all(|&z| point.y < ground(*point + Vec3::Z * z) - 0.02)
            };
            figures.sunk +=
                f32::from(now.iter().flatten().any(is_inside)) / self.frames.len() as f32;
            for foot in 0..2 {
                let touching = before[foot]
                    .iter()
                    .zip(&now[foot])
                    .filter(|(a, b)| height(a).max(height(b)) < 0.004);
                let least = touching
                    .map(|(a, b)| (*a - *b).with_y(0.0).length())
                    .reduce(f32::min);
                figures.drag += 6000.0 * least.unwrap_or(0.0) / self.frames.len() as f32;
                let lowest = now[foot].iter().map(height).fold(f32::MAX, f32::min);
                let was_down = std::mem::replace(&mut is_down[foot], false);
                is_down[foot] = lowest < if was_down { 0.025 } else { 0.01 };
                figures.footfalls += usize::from(is_down[foot] && !was_down);
            }
        }
        for [(_, a), (_, b), (_, c)] in self.frames.array_windows() {
            let jolt = |joint: usize| 100.0 * (a[joint] - 2.0 * b[joint] + c[joint]).length();
            figures.hip_jolt = figures.hip_jolt.max(jolt(0));
            figures.knee_jolt = figures.knee_jolt.max(jolt(1)).max(jolt(2));
        }
        figures
    }
}
