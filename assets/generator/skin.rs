//! The finished skin: its surface, joint weights and breath morph.

use crate::curve::ramp;
use crate::field::gradient;
use crate::mesh::Mesh;
use crate::skeleton::*;
use crate::{body, contour, paint, remesh};
use glam::{Mat3, Vec3, vec3};

pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub joints: [u8; 4],
    pub weights: [f32; 4],
    /// What a full breath adds to the position and the normal.
    pub breath: (Vec3, Vec3),
}

pub struct Skin {
    pub vertices: Vec<Vertex>,
    /// Corners and material.
    pub triangles: Vec<([usize; 3], usize)>,
}

type Weights = [f32; JOINTS];

pub fn build() -> Skin {
    let mut mesh = contour::contour(body::distance, body::BOUNDS, 0.005);
    remesh::remesh(&mut mesh, body::distance, longest_edge);
    paint::cut(&mut mesh);

    let vertices = mesh.positions.iter().zip(diffused_weights(&mesh));
    let vertices = vertices.map(|(&p, weights)| {
        let normal = gradient(body::distance, p, 0.004).normalize();
        let (joints, weights) = strongest_four(&weights);
        Vertex {
            position: p.with_y(p.y.max(0.0)),
            normal,
            joints,
            weights,
            breath: (breath(p), breath_normal(p, normal)),
        }
    });
    let painted = |t: [usize; 3]| (t, paint::material(t.map(|v| mesh.positions[v])));
    Skin {
        vertices: vertices.collect(),
        triangles: mesh.triangles().into_iter().map(painted).collect(),
    }
}

/// The face draws the eye, so it gets finer triangles than its curvature asks for.
fn longest_edge(p: Vec3) -> f32 {
    let features = ramp(0.06, 0.04, (p.y - 1.69).abs()) * ramp(0.04, 0.06, p.x.abs());
    0.03 - 0.013 * ramp(1.4, 1.52, p.y) - 0.006 * features
}

/// Starts with all the weight on the hips, and hands shares of it down each chain of joints.
fn weights_at(p: Vec3) -> Weights {
    let side = if p.x < 0.0 { Side::Right } else { Side::Left };
    let p = side.point(p);
    let mut weights = [0.0; JOINTS];
    weights[HIPS] = 1.0;
    let mut hand_down = |from: &[usize], to: usize, share: f32| {
        for &joint in from {
            let moved = weights[side.joint(joint)] * share;
            weights[side.joint(joint)] -= moved;
            weights[side.joint(to)] += moved;
        }
    };

    let down_arm = -arm_space(p).y;
    let nearer_arm = ramp(-0.06, 0.03, body::torso(p) - body::arm(p));
    let arm = ramp(0.125, 0.245, p.x) * nearer_arm * ramp(0.75, 0.8, p.y);
    hand_down(&[HIPS], UPPER_ARM, arm);
    hand_down(
        &[UPPER_ARM],
        FOREARM,
        ramp(ELBOW - 0.045, ELBOW + 0.045, down_arm),
    );
    hand_down(
        &[FOREARM],
        HAND,
        ramp(WRIST - 0.04, WRIST + 0.025, down_arm),
    );

    // The hip's crease rises from the groin to the side, and spreads wider over the buttock.
    let crease = 0.85 + 0.5 * p.x.min(0.17);
    let spread = 0.06 + 0.05 * ramp(0.0, 0.08, p.x);
    let off_centre = ramp(-0.005, 0.045, p.x).max(ramp(0.85, 0.8, p.y));
    hand_down(
        &[HIPS],
        THIGH,
        ramp(crease + spread, crease - spread, p.y) * off_centre,
    );
    hand_down(&[THIGH], SHIN, ramp(0.57, 0.45, p.y));
    hand_down(&[SHIN], FOOT, ramp(0.135, 0.06, p.y));
    hand_down(&[FOOT], TOE, ramp(-0.028, 0.014, p.z - rest(TOE).z));

    hand_down(&[HIPS], SPINE, ramp(1.0, 1.15, p.y));
    hand_down(&[SPINE], CHEST, ramp(1.12, 1.27, p.y));
    hand_down(&[CHEST], UPPER_CHEST, ramp(1.24, 1.39, p.y));
    let up_neck = p.y + 0.45 * p.z;
    let neck = ramp(1.48, 1.55, up_neck) * ramp(0.12, 0.06, p.x).max(ramp(1.55, 1.6, p.y));
    hand_down(&[UPPER_CHEST], NECK, neck);
    hand_down(&[NECK], HEAD, ramp(1.555, 1.605, up_neck));
    let collar = ramp(0.04, 0.17, p.x) * ramp(1.31, 1.45, p.y);
    hand_down(&[CHEST, UPPER_CHEST], SHOULDER, collar);
    weights
}

/// One step of diffusion softens the armpits and groin, where the shares change fastest.
fn diffused_weights(mesh: &Mesh) -> Vec<Weights> {
    let sharp: Vec<_> = mesh.positions.iter().map(|&p| weights_at(p)).collect();
    let diffuse = |v: usize| {
        let p = mesh.positions[v];
        let armpit = p.with_x(p.x.abs()).distance(vec3(0.18, 1.34, -0.015));
        let groin = p.distance(vec3(0.0, 0.85, 0.0));
        let amount = 0.8 * ramp(0.11, 0.05, armpit.min(groin));
        let around = mesh.neighbours(v).len() as f32;
        std::array::from_fn(|joint| {
            let sum: f32 = mesh.neighbours(v).map(|n| sharp[n][joint]).sum();
            sharp[v][joint] * (1.0 - amount) + amount * sum / around
        })
    };
    (0..sharp.len()).map(diffuse).collect()
}

fn strongest_four(weights: &Weights) -> ([u8; 4], [f32; 4]) {
    let mut order: [usize; JOINTS] = std::array::from_fn(|joint| joint);
    order.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
    // Whole 1024ths add up to exactly 1 in any order.
    let total: f32 = order[..4].iter().map(|&joint| weights[joint]).sum();
    let mut kept = [0, 1, 2, 3].map(|i| (weights[order[i]] / total * 1024.0).floor() / 1024.0);
    kept[0] += 1.0 - kept.iter().sum::<f32>();
    let joints = [0, 1, 2, 3].map(|i| if kept[i] > 0.0 { order[i] as u8 } else { 0 });
    (joints, kept)
}

/// The ribcage swells, mostly forwards.
fn breath(p: Vec3) -> Vec3 {
    let ribs = ramp(1.08, 1.3, p.y) * ramp(1.52, 1.36, p.y) * ramp(0.22, 0.12, p.x.abs());
    vec3(0.06 * p.x, 0.04 * (p.z + 0.1), 0.085 * (p.z + 0.06)) * ribs
}

fn breath_normal(p: Vec3, normal: Vec3) -> Vec3 {
    let [x, y, z] = Vec3::AXES.map(|axis| axis + (breath(p + axis * 0.001) - breath(p)) / 0.001);
    let stretch = Mat3::from_cols(x, y, z);
    if stretch == Mat3::IDENTITY {
        return Vec3::ZERO;
    }
    (stretch.inverse().transpose() * normal).normalize() - normal
}
