//! The colour scheme. The mesh is cut along every border, so borders are crisp with no texture.

use crate::body;
use crate::curve::ramp;
use crate::field::project;
use crate::mesh::Mesh;
use crate::skeleton::{ELBOW, WRIST, arm_space};
use glam::{Vec3, vec2, vec3};

pub struct Material {
    pub name: &'static str,
    /// Linear RGB.
    pub colour: [f64; 3],
    pub metallic: f64,
    pub roughness: f64,
}

const SHELL: usize = 0;
const SUIT: usize = 1;
const ACCENT: usize = 2;

pub const MATERIALS: [Material; 3] = [
    Material {
        name: "Shell",
        colour: [0.78, 0.76, 0.71],
        metallic: 0.0,
        roughness: 0.42,
    },
    Material {
        name: "Suit",
        colour: [0.04, 0.055, 0.08],
        metallic: 0.15,
        roughness: 0.4,
    },
    Material {
        name: "Accent",
        colour: [0.9, 0.21, 0.035],
        metallic: 0.0,
        roughness: 0.38,
    },
];

/// A smooth function of a point on the left side, in about metres, negative within a patch.
type Border = fn(Vec3) -> f32;

/// Each patch is a material and the borders that enclose it. Later patches cover earlier ones.
const PATCHES: &[(usize, &[Border])] = &[
    (SUIT, &[below_ribs, above_belt, inside_arms]),
    (
        ACCENT,
        &[|p| above_belt(p) - 0.026, |p| -above_belt(p), inside_arms],
    ),
    // A flash down the outside of the thigh.
    (
        SUIT,
        &[
            |p| 0.026 - above_belt(p),
            |p| 0.53 - p.y,
            |p| 0.11 - p.x,
            |p| p.z - thigh_flash(p),
            |p| -p.z - thigh_flash(p),
            inside_arms,
        ],
    ),
    (SUIT, &[above_collar, below_jaw]),
    (SUIT, &[visor]),
    // Ear.
    (
        ACCENT,
        &[|p| vec2(p.y - 1.69, p.z + 0.012).length() - 0.024],
    ),
    // Shoulder: a seam of the suit, and a cap within it.
    (SUIT, &[|p| shoulder(p) - 0.018]),
    (ACCENT, &[shoulder]),
    // Elbow.
    (
        SUIT,
        &[
            |p| ELBOW - 0.03 + 0.2 * -arm_space(p).z - down_arm(p),
            |p| down_arm(p) - ELBOW - 0.025 - 0.4 * arm_space(p).z,
            |p| 0.28 - p.x,
        ],
    ),
    // Glove.
    (SUIT, &[|p| WRIST - 0.025 - down_arm(p), |p| 0.4 - p.x]),
    // Knee.
    (
        SUIT,
        &[|p| 0.475 + 0.35 * p.z - p.y, |p| p.y - 0.555 - 0.1 * p.z],
    ),
    // Ankle, shoe and sole.
    (SUIT, &[|p| p.y - 0.15 - 0.25 * p.z]),
    (ACCENT, &[|p| p.y - 0.098 - 0.15 * p.z]),
    (SUIT, &[|p| p.y - 0.02]),
    // Chevron on the chest and back.
    (
        ACCENT,
        &[
            |p| 1.352 + 0.55 * p.x - p.y,
            |p| p.y - 1.382 - 0.55 * p.x,
            |p| p.x - 0.058,
        ],
    ),
];

fn down_arm(p: Vec3) -> f32 {
    -arm_space(p).y
}

fn inside_arms(p: Vec3) -> f32 {
    p.x - 0.25
}

/// The ribs arch higher in front than behind.
fn below_ribs(p: Vec3) -> f32 {
    p.y - 1.175 - 0.085 * ramp(0.15, -0.005, p.x) * (0.4 + 0.6 * ramp(-0.1, 0.1, p.z))
}

/// The belt dips in front.
fn above_belt(p: Vec3) -> f32 {
    1.045 - 0.04 * ramp(0.15, 0.0, p.x) * ramp(-0.1, 0.1, p.z) - p.y
}

/// Half the width.
fn thigh_flash(p: Vec3) -> f32 {
    0.01 + 0.06 * (p.y - 0.53)
}

fn above_collar(p: Vec3) -> f32 {
    1.492 + 5.0 * p.x * p.x - 0.32 * p.z - p.y
}

fn below_jaw(p: Vec3) -> f32 {
    0.003 - body::head(p).min(0.05) - 2.0 * (1.55 - p.y).max(0.0)
}

/// Deepest at the nose, and swept up towards the ears.
fn visor(p: Vec3) -> f32 {
    let around = p.x.atan2(p.z) / 1.25;
    let sweep = around.min(1.2).powi(2);
    let up = (p.y - 1.681 - 0.019 * sweep) / (0.043 - 0.021 * sweep);
    0.03 * ((around.powi(4) + up.powi(4)).powf(0.25) - 1.0)
}

/// A ball that takes in the top of the deltoid and leaves out the armpit.
fn shoulder(p: Vec3) -> f32 {
    p.distance(vec3(0.256, 1.462, -0.018)) - 0.098
}

fn evaluate(border: Border, p: Vec3) -> f32 {
    border(p.with_x(p.x.abs()))
}

/// Adds edges along all the borders.
pub fn cut(mesh: &mut Mesh) {
    let mut pinned = vec![false; mesh.positions.len()];
    // Mirrored borders turn a corner on the centre line, so the chevrons need vertices there.
    let on_chevron = |p: Vec3| (1.32..1.41).contains(&p.y);
    cut_along(mesh, &mut pinned, |p| p.x, on_chevron);
    for (_, borders) in PATCHES {
        for &border in *borders {
            let near_patch = |p| borders.iter().all(|&other| evaluate(other, p) < 0.025);
            cut_along(mesh, &mut pinned, |p| evaluate(border, p), near_patch);
        }
    }
}

/// Cuts where `border` is zero and `wanted` holds. Vertices on a cut are `pinned` to it.
fn cut_along(
    mesh: &mut Mesh,
    pinned: &mut Vec<bool>,
    border: impl Fn(Vec3) -> f32,
    wanted: impl Fn(Vec3) -> bool,
) {
    const ON_BORDER: f32 = 2e-4;
    let crossing = |mesh: &Mesh, a: usize, b: usize| {
        let mut from = mesh.positions[a];
        let mut to = mesh.positions[b];
        let start = border(from);
        let end = border(to);
        if start * end > 0.0 || start.abs().min(end.abs()) < ON_BORDER {
            return None;
        }
        for _ in 0..12 {
            let middle = project(body::distance, from.midpoint(to));
            if border(middle) * start > 0.0 {
                from = middle;
            } else {
                to = middle;
            }
        }
        wanted(from).then_some(from)
    };
    // Sliding a near vertex onto the border saves a new one, and the slivers around it.
    for share in [0.15, 0.3, 0.42] {
        for (a, b) in mesh.edges() {
            let Some(point) = crossing(mesh, a, b) else {
                continue;
            };
            for v in [a, b] {
                let near = mesh.positions[v].distance(point) < share * mesh.length(a, b);
                if near && !pinned[v] && mesh.can_move(v, point, None) {
                    mesh.positions[v] = point;
                    break;
                }
            }
        }
    }
    for (a, b) in mesh.edges() {
        if let Some(point) = crossing(mesh, a, b) {
            mesh.split(a, b, point);
        }
    }
    pinned.resize(mesh.positions.len(), true);
    for (pinned, &p) in pinned.iter_mut().zip(&mesh.positions) {
        *pinned |= border(p).abs() < ON_BORDER && wanted(p);
    }
}

/// The material of a triangle of the cut mesh, as an index into `MATERIALS`.
pub fn material(corners: [Vec3; 3]) -> usize {
    let within = |&border: &Border| corners.map(|p| evaluate(border, p)).iter().sum::<f32>() < 0.0;
    let patch = PATCHES.iter().rfind(|patch| patch.1.iter().all(within));
    patch.map_or(SHELL, |patch| patch.0)
}
