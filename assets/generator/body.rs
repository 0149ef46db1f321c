//! The sculpt: the body in its rest pose, as a distance field. Parts describe the left side.

use crate::field::{Loft, capsule, ellipsoid, intersect, union};
use crate::skeleton::{FOOT, WRIST, arm_space, rest};
use glam::{Vec3, vec3};

/// Opposite corners of a box that holds the body.
pub const BOUNDS: [Vec3; 2] = [vec3(-0.78, -0.0213, -0.2), vec3(0.78, 1.84, 0.24)];

const TRUNK: Loft = Loft {
    sections: &[
        [0.845, -0.060, 0.060, -0.044, 0.056],
        [0.930, -0.125, 0.125, -0.092, 0.090],
        [1.010, -0.138, 0.138, -0.094, 0.094],
        [1.110, -0.124, 0.124, -0.076, 0.095],
        [1.200, -0.138, 0.138, -0.090, 0.108],
        [1.310, -0.163, 0.163, -0.119, 0.122],
        [1.400, -0.168, 0.168, -0.126, 0.108],
        [1.490, -0.140, 0.140, -0.098, 0.048],
    ],
    squareness: 2.4,
    rounding: 0.07,
};

const LEG: Loft = Loft {
    sections: &[
        [0.050, 0.089, 0.151, -0.060, 0.026],
        [0.140, 0.088, 0.148, -0.054, 0.015],
        [0.240, 0.075, 0.154, -0.068, 0.023],
        [0.340, 0.053, 0.169, -0.093, 0.036],
        [0.400, 0.050, 0.168, -0.092, 0.044],
        [0.490, 0.056, 0.155, -0.056, 0.052],
        [0.550, 0.046, 0.160, -0.052, 0.068],
        [0.680, 0.026, 0.179, -0.074, 0.091],
        [0.810, 0.012, 0.182, -0.087, 0.099],
        [0.920, 0.014, 0.169, -0.080, 0.084],
        [1.030, 0.030, 0.118, -0.050, 0.050],
    ],
    squareness: 2.1,
    rounding: 0.05,
};

/// In arm space.
const ARM: Loft = Loft {
    sections: &[
        [-0.570, -0.018, 0.018, -0.027, 0.027],
        [-0.520, -0.021, 0.021, -0.027, 0.027],
        [-0.450, -0.032, 0.033, -0.036, 0.036],
        [-0.355, -0.044, 0.047, -0.048, 0.050],
        [-0.285, -0.037, 0.037, -0.042, 0.034],
        [-0.180, -0.046, 0.047, -0.055, 0.058],
        [-0.080, -0.046, 0.048, -0.056, 0.052],
        [0.010, -0.035, 0.035, -0.040, 0.040],
    ],
    squareness: 2.1,
    rounding: 0.025,
};

/// Swept from heel to toe: its Y is forward from the ankle, and its Z is height.
const SHOE: Loft = Loft {
    sections: &[
        [-0.080, -0.026, 0.026, -0.050, 0.075],
        [-0.030, -0.041, 0.041, -0.060, 0.105],
        [0.030, -0.041, 0.043, -0.060, 0.108],
        [0.090, -0.049, 0.051, -0.045, 0.070],
        [0.145, -0.054, 0.054, -0.035, 0.053],
        [0.205, -0.042, 0.028, -0.025, 0.040],
    ],
    squareness: 2.5,
    rounding: 0.05,
};

/// Negative inside the body.
pub fn distance(p: Vec3) -> f32 {
    let left = p.with_x(p.x.abs());
    if p.y < 0.7 {
        return leg(left);
    }
    let mut d = torso(p);
    if p.y < 1.2 {
        d = union(d, leg(left), 0.045);
    }
    if p.y > 1.45 {
        d = union(d, head(p), 0.016);
    }
    union(d, arm(left), 0.03)
}

/// The trunk and neck.
pub fn torso(p: Vec3) -> f32 {
    // A softened mirror, so that paired muscles meet in a valley and not a crease.
    let left = p.with_x((p.x * p.x + 0.0002).sqrt());
    let pectoral = ellipsoid(left, vec3(0.058, 1.385, 0.058), vec3(0.1, 0.082, 0.058));
    let blade = ellipsoid(left, vec3(0.068, 1.385, -0.07), vec3(0.082, 0.1, 0.054));
    let glute = ellipsoid(left, vec3(0.056, 0.935, -0.036), vec3(0.085, 0.095, 0.07));
    let trapezius = capsule(
        left,
        (vec3(0.02, 1.506, -0.04), 0.042),
        (vec3(0.165, 1.458, -0.022), 0.035),
    );
    let neck = capsule(
        p,
        (vec3(0.0, 1.48, -0.022), 0.057),
        (vec3(0.0, 1.63, -0.002), 0.044),
    );
    let mut d = union(TRUNK.distance(p), pectoral, 0.03);
    d = union(d, blade, 0.03);
    d = union(d, glute, 0.04);
    d = union(d, trapezius, 0.04);
    union(d, neck, 0.035)
}

pub fn head(p: Vec3) -> f32 {
    let skull = ellipsoid(p, vec3(0.0, 1.708, 0.004), vec3(0.082, 0.092, 0.102));
    // The face leans, so that the jaw runs forward and down to the chin.
    let leaning = p.with_z(p.z + 0.36 * (p.y - 1.65));
    let face = ellipsoid(leaning, vec3(0.0, 1.66, 0.032), vec3(0.072, 0.095, 0.077));
    union(skull, face, 0.035)
}

/// The arm from the deltoid to the fingertips.
pub fn arm(p: Vec3) -> f32 {
    let p = arm_space(p);
    let deltoid = ellipsoid(p, vec3(0.005, -0.034, 0.0), vec3(0.059, 0.096, 0.068));
    let d = union(ARM.distance(p), deltoid, 0.025);
    if p.y > -0.4 {
        return d;
    }
    union(d, hand(p + Vec3::Y * WRIST), 0.018)
}

/// The wrist is the origin, the fingers point down, the palm faces -X and the thumb is at +Z.
fn hand(p: Vec3) -> f32 {
    /// The knuckle's Y and Z, the length and the sideways splay.
    const FINGERS: [[f32; 4]; 4] = [
        [-0.094, 0.033, 0.076, 0.10],
        [-0.098, 0.010, 0.084, 0.01],
        [-0.095, -0.013, 0.078, -0.08],
        [-0.087, -0.034, 0.063, -0.19],
    ];
    let mut palm = ellipsoid(p, vec3(0.0, -0.052, 0.0), vec3(0.019, 0.056, 0.041));
    let knuckles = capsule(
        p,
        (vec3(0.0, -0.086, 0.029), 0.013),
        (vec3(0.0, -0.080, -0.030), 0.012),
    );
    palm = union(palm, knuckles, 0.025);

    let mut fingers = f32::MAX;
    for [y, z, length, splay] in FINGERS {
        let base = vec3(0.0, y, z);
        let middle = base + vec3(-0.35, -1.0, splay).normalize() * length * 0.5;
        let tip = middle + vec3(-1.2, -1.0, splay).normalize() * length * 0.42;
        fingers = fingers
            .min(capsule(p, (base, 0.0105), (middle, 0.0098)))
            .min(capsule(p, (middle, 0.0098), (tip, 0.0086)));
    }
    let joint = (vec3(-0.024, -0.06, 0.051), 0.012);
    let thumb = capsule(p, (vec3(-0.006, -0.024, 0.018), 0.019), joint).min(capsule(
        p,
        joint,
        (vec3(-0.036, -0.092, 0.058), 0.0098),
    ));
    union(union(palm, fingers, 0.012), thumb, 0.014)
}

fn leg(p: Vec3) -> f32 {
    let kneecap = ellipsoid(p, vec3(0.105, 0.522, 0.033), vec3(0.034, 0.044, 0.03));
    let d = union(LEG.distance(p), kneecap, 0.02);
    if p.y > 0.3 {
        return d;
    }
    let ankle = rest(FOOT);
    let shoe = SHOE.distance(vec3(p.x - ankle.x, p.z - ankle.z, p.y));
    intersect(union(d, shoe, 0.03), -p.y, 0.018)
}
