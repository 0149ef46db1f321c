//! Approximate signed distances (negative inside) and the ways to combine them.

use glam::{Vec2, Vec3, vec2};

/// A union whose crease is filled to a width of about `blend`.
pub fn union(a: f32, b: f32, blend: f32) -> f32 {
    let h = (1.0 - (a - b).abs() / blend).max(0.0);
    a.min(b) - h * h * h * blend / 6.0
}

/// An intersection whose edge is rounded to a width of about `blend`.
pub fn intersect(a: f32, b: f32, blend: f32) -> f32 {
    -union(-a, -b, blend)
}

pub fn ellipsoid(p: Vec3, centre: Vec3, radii: Vec3) -> f32 {
    let q = (p - centre) / radii;
    let slope = (q / radii).length();
    if slope < 1e-6 {
        return -radii.min_element();
    }
    q.length() * (q.length() - 1.0) / slope
}

/// A capsule between two ends, each a centre and a radius.
pub fn capsule(p: Vec3, (a, ra): (Vec3, f32), (b, rb): (Vec3, f32)) -> f32 {
    let t = ((p - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0);
    p.distance(a.lerp(b, t)) - (ra + (rb - ra) * t)
}

/// A solid swept along Y through oval sections.
pub struct Loft {
    /// Height, then the section's least X, greatest X, least Z and greatest Z. Heights ascend.
    pub sections: &'static [[f32; 5]],
    /// The superellipse exponent: 2 is an ellipse, more is boxier.
    pub squareness: f32,
    /// How widely the edges of the two ends are rounded.
    pub rounding: f32,
}

impl Loft {
    pub fn distance(&self, p: Vec3) -> f32 {
        let (low, high) = self.bounds_at(p.y);
        let radii = 0.5 * (high - low);
        let offset = vec2(p.x, p.z) - 0.5 * (low + high);
        let scaled = (offset / radii).abs().powf(self.squareness);
        let reach = scaled.element_sum().powf(self.squareness.recip());
        // Along the ray from the centre, easing to the smaller radius deep inside.
        let radius = (offset.length() + 0.2 * radii.min_element()) / (reach + 0.2);
        let bottom = self.sections[0];
        let top = self.sections[self.sections.len() - 1];
        let ends = (bottom[0] - p.y).max(p.y - top[0]);
        intersect((reach - 1.0) * radius, ends, self.rounding)
    }

    /// The sections are smoothed by a cubic kernel, not interpolated: continuous curvature keeps
    /// highlights free of bands.
    fn bounds_at(&self, y: f32) -> (Vec2, Vec2) {
        const REACH: f32 = 0.045;
        let corners = |s: &[f32; 5]| glam::vec4(s[1], s[3], s[2], s[4]);
        let rounded_ramp = |x: f32| -union(-x, 0.0, REACH);
        let mut bounds = corners(&self.sections[0]);
        for pair in self.sections.windows(2) {
            let y0 = pair[0][0];
            let y1 = pair[1][0];
            let share = (rounded_ramp(y - y0) - rounded_ramp(y - y1)) / (y1 - y0);
            bounds += (corners(&pair[1]) - corners(&pair[0])) * share;
        }
        (vec2(bounds.x, bounds.y), vec2(bounds.z, bounds.w))
    }
}

/// The gradient of `field` by central differences `step` to either side.
pub fn gradient(field: impl Fn(Vec3) -> f32, p: Vec3, step: f32) -> Vec3 {
    let slopes = Vec3::AXES.map(|axis| field(p + axis * step) - field(p - axis * step));
    Vec3::from(slopes) / (2.0 * step)
}

/// A point near `p` where `field` is zero.
pub fn project(field: impl Fn(Vec3) -> f32, mut p: Vec3) -> Vec3 {
    for _ in 0..4 {
        let distance = field(p);
        if distance.abs() < 5e-5 {
            break;
        }
        let slope = gradient(&field, p, 0.001);
        p -= (slope * distance / slope.length_squared().max(0.1)).clamp_length_max(0.006);
    }
    p
}
