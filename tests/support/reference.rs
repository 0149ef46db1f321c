//! Sampling, blending, the hierarchy and skinning, written plainly and in double precision.

use sinew::glam::{DAffine3, DQuat, DVec3, DVec4};
use sinew::mesh::MeshData;
use sinew::{Channel, Interpolation, Node, Property};

#[derive(Clone, Debug)]
pub struct Local {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
    pub weights: Vec<f64>,
}

pub fn sample(nodes: &[Node], channels: &[Channel], time: f32) -> Vec<Local> {
    let rest = |node: &Node| Local {
        translation: node.rest.translation.as_dvec3(),
        rotation: node.rest.rotation.as_dquat().normalize(),
        scale: node.rest.scale.as_dvec3(),
        weights: node
            .morph_weights
            .iter()
            .map(|&weight| weight.into())
            .collect(),
    };
    let mut locals: Vec<Local> = nodes.iter().map(rest).collect();
    for channel in channels {
        let (value, local) = (value_at(channel, time), &mut locals[channel.node]);
        match channel.property {
            Property::Translation => local.translation = value.truncate(),
            Property::Rotation => local.rotation = DQuat::from_vec4(value.normalize()),
            Property::Scale => local.scale = value.truncate(),
            Property::MorphWeight(target) => local.weights[target] = value.x,
            _ => unreachable!(),
        }
    }
    locals
}

fn value_at(channel: &Channel, time: f32) -> DVec4 {
    let width = channel.property.width();
    let stored = |index: usize| {
        let numbers = &channel.values[index * width..][..width];
        DVec4::from_array([0, 1, 2, 3].map(|i| numbers.get(i).map_or(0.0, |&x| x.into())))
    };
    let spline = channel.interpolation == Interpolation::CubicSpline;
    let key = |index: usize| stored(if spline { 3 * index + 1 } else { index });
    let passed = channel.times.iter().filter(|&&key| key <= time).count();
    if passed == 0 || passed == channel.times.len() || channel.interpolation == Interpolation::Step
    {
        return key(passed.saturating_sub(1));
    }
    let (from, to) = (key(passed - 1), key(passed));
    let (start, end) = (
        f64::from(channel.times[passed - 1]),
        f64::from(channel.times[passed]),
    );
    let t = (f64::from(time) - start) / (end - start);
    if spline {
        let (leaving, arriving) = (
            stored(3 * passed - 1) * (end - start),
            stored(3 * passed) * (end - start),
        );
        return from * (2.0 * t.powi(3) - 3.0 * t * t + 1.0)
            + leaving * (t.powi(3) - 2.0 * t * t + t)
            + to * (3.0 * t * t - 2.0 * t.powi(3))
            + arriving * (t.powi(3) - t * t);
    }
    if channel.property != Property::Rotation {
        return from.lerp(to, t);
    }
    let (from, to) = (from.normalize(), to.normalize() * from.dot(to).signum());
    let angle = from.dot(to).min(1.0).acos().max(1e-9);
    (from * ((1.0 - t) * angle).sin() + to * (t * angle).sin()) / angle.sin()
}

pub fn blend(from: &Local, to: &Local, weight: f64) -> Local {
    let near = to.rotation * from.rotation.dot(to.rotation).signum();
    Local {
        translation: from.translation.lerp(to.translation, weight),
        rotation: (from.rotation * (1.0 - weight) + near * weight).normalize(),
        scale: from.scale.lerp(to.scale, weight),
        weights: from
            .weights
            .iter()
            .zip(&to.weights)
            .map(|(a, b)| a + (b - a) * weight)
            .collect(),
    }
}

pub fn model_transform(nodes: &[Node], locals: &[Local], node: usize) -> DAffine3 {
    let Local {
        translation,
        rotation,
        scale,
        ..
    } = locals[node];
    let parent = nodes[node].parent.map_or(DAffine3::IDENTITY, |parent| {
        model_transform(nodes, locals, parent)
    });
    parent * DAffine3::from_scale_rotation_translation(scale, rotation, translation)
}

/// A vertex's position and normal.
pub fn skin(
    mesh: &MeshData,
    palette: &[DAffine3],
    weights: &[f64],
    vertex: usize,
) -> (DVec3, DVec3) {
    let (mut position, mut normal) = (
        mesh.positions[vertex].as_dvec3(),
        mesh.normals[vertex].as_dvec3(),
    );
    for (target, weight) in mesh.morph_targets.iter().zip(weights) {
        for delta in target
            .deltas
            .iter()
            .filter(|delta| delta.vertex as usize == vertex)
        {
            position += delta.position.as_dvec3() * *weight;
            normal += delta.normal.as_dvec3() * *weight;
        }
    }
    let (mut sum, mut total) = (DAffine3::ZERO, 0.0);
    for set in &mesh.influences {
        for (joint, weight) in set[vertex]
            .joints
            .into_iter()
            .zip(set[vertex].weights.map(f64::from))
        {
            if weight > 0.0 {
                sum.matrix3 += palette[joint as usize].matrix3 * weight;
                sum.translation += palette[joint as usize].translation * weight;
                total += weight;
            }
        }
    }
    (
        sum.transform_point3(position) / total,
        (sum.matrix3.inverse().transpose() * normal).normalize(),
    )
}
