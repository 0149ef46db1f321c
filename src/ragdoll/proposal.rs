//! From the plan and the skin to bodies.

use glam::{Affine3A, Vec3};

use super::body::{Body, BodyJoint};
use super::capsule;
use super::plan::Segment;
use crate::anatomy::Standing;
use crate::math::{Matrix3x4, Transform};
use crate::mesh::SkinnedVertices;
use crate::pose::{ModelPose, Pose};

/// For each body, the vertices that it moves most, in its own space. Rigid meshes count only for a body
/// that has no others, since they are mostly swords and hats.
pub(super) fn skins(
    anatomy: &Standing<'_>,
    segments: &[Segment],
    owners: &[Option<usize>],
) -> Vec<Vec<Vec3>> {
    let model = anatomy.model;
    let skin = anatomy.model.whole_skin();
    let rest = Pose::new(model.skeleton());
    let shown = ModelPose::new(&rest);
    let palette: Vec<Matrix3x4> = (skin.joints().iter().enumerate())
        .map(|(joint, &node)| (anatomy.standing[node] * skin.offset(joint)).into())
        .collect();
    let into_bodies: Vec<Affine3A> = segments
        .iter()
        .map(|segment| segment.frame().inverse())
        .collect();
    let [mut skinned, mut rigid] = [(); 2].map(|()| vec![Vec::new(); segments.len()]);
    let mut vertices = SkinnedVertices::default();
    for (index, part) in model.parts().iter().enumerate() {
        if !shown.is_visible(part.node) {
            continue;
        }
        let skins = if part.skin.is_some() {
            &mut skinned
        } else {
            &mut rigid
        };
        let range = model.palette_range(index);
        part.mesh.skin(
            &palette[range.clone()],
            rest.morph_weights(part.node),
            &mut vertices,
        );
        let heaviest = part.mesh.data().influences.first();
        for (vertex, &position) in vertices.positions.iter().enumerate() {
            let joint = heaviest.map_or(0, |set| set[vertex].joints[0] as usize);
            if let Some(body) = owners[skin.joints()[range.start + joint]] {
                skins[body].push(into_bodies[body].transform_point3(position));
            }
        }
    }
    let either =
        |(skinned, rigid): (Vec<Vec3>, Vec<Vec3>)| if skinned.is_empty() { rigid } else { skinned };
    skinned.into_iter().zip(rigid).map(either).collect()
}

/// `scale` is the world units in a model unit.
pub(super) fn body(
    segment: &Segment,
    segments: &[Segment],
    skin: &[Vec3],
    mass: f32,
    scale: f32,
) -> Body {
    let Segment {
        name, node, length, ..
    } = *segment;
    let inset = segment.radius.min(0.5 * length);
    let bare = ([inset, length - inset].map(|x| Vec3::X * x), segment.radius);
    let (ends, radius) = capsule::fit(skin, segment.is_limb).unwrap_or(bare);
    let joint = |parent: usize| {
        let into_parent = segments[parent].rotation.conjugate();
        let anchor = into_parent * (segment.origin - segments[parent].origin) * scale;
        BodyJoint {
            parent,
            frame: Transform::new(
                anchor,
                (into_parent * segment.centred).normalize(),
                Vec3::ONE,
            ),
            limits: segment.limits.map(f32::to_radians).into(),
        }
    };
    Body {
        name,
        node,
        ends: ends.map(|end| end * scale),
        radius: radius * scale,
        mass: segment.mass * mass,
        joint: segment.parent.map(joint),
    }
}

/// Shares a mass out by volume. No body is very light, or much heavier than the one that it hangs on, which would make a
/// simulation shake.
pub(super) fn weigh(bodies: &mut [Body], mass: f32) {
    let volume = |body: &Body| {
        body.radius * body.radius * (body.ends[0].distance(body.ends[1]) + body.radius * 4.0 / 3.0)
    };
    let least = 0.02 * bodies.iter().map(volume).fold(f32::MIN_POSITIVE, f32::max);
    for index in 0..bodies.len() {
        let most = (bodies[index].joint).map_or(f32::MAX, |own| 4.0 * bodies[own.parent].mass);
        bodies[index].mass = volume(&bodies[index]).max(least).min(most);
    }
    let total = bodies.iter().map(|body| body.mass).sum::<f32>();
    bodies.iter_mut().for_each(|body| body.mass *= mass / total);
}
