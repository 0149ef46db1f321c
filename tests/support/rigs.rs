//! Skeletons, clips and meshes for tests: small ones by hand, and unruly ones from a seed.

use fastrand::Rng;
use sinew::glam::{Affine3A, Quat, Vec3, Vec4};
use sinew::mesh::*;
use sinew::*;

/// Nodes named "0", "1" and so on, each 1 above its parent.
pub fn chain(length: usize) -> Skeleton {
    let step =
        |index: usize| Transform::from_translation(if index == 0 { Vec3::ZERO } else { Vec3::Y });
    Skeleton::new(
        (0..length).map(|index| Node::new(index.to_string(), index.checked_sub(1), step(index))),
    )
    .unwrap()
}

pub fn sampled(clip: &Clip, time: f32) -> Pose {
    let mut pose = Pose::new(clip.skeleton());
    clip.sample(time, &mut pose);
    pose
}

pub fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

pub fn rotation(rng: &mut Rng) -> Quat {
    Quat::from_vec4(vector(rng).extend(rng.f32() * 2.0 - 1.0)).normalize()
}

/// As `Rng::usize`, but the same with 32-bit addresses.
pub fn below(rng: &mut Rng, count: usize) -> usize {
    rng.u64(..count as u64) as usize
}

/// With a scale that differs between the axes.
pub fn transform(rng: &mut Rng) -> Transform {
    Transform::new(vector(rng), rotation(rng), vector(rng) * 0.2 + 1.0)
}

/// A forest in which a parent may come after its child. Node 0 has three morph weights.
pub fn nodes(rng: &mut Rng, count: usize) -> Vec<Node> {
    let mut order: Vec<usize> = (0..count).collect();
    (1..count).for_each(|place| order.swap(place, below(rng, place + 1)));
    let mut nodes = vec![Node::default(); count];
    for (place, &node) in order.iter().enumerate() {
        let parent = (place > 0 && rng.u8(..10) > 0).then(|| order[below(rng, place)]);
        nodes[node] = Node::new(node.to_string(), parent, transform(rng));
    }
    nodes[0].morph_weights = vec![0.0, 0.3, -0.5];
    nodes
}

/// Channels of every kind over three timelines: even, uneven with a step in it, and a single key.
pub fn channels(rng: &mut Rng, nodes: &[Node]) -> Vec<Channel> {
    let timelines: [&[f32]; 4] = [
        &[0.0, 0.5, 1.0, 1.5, 2.0],
        &[0.0, 0.5, 1.0, 1.5, 2.0],
        &[0.2, 0.25, 1.0, 1.0, 1.9],
        &[0.7],
    ];
    let mut channels = Vec::new();
    for (node, description) in nodes.iter().enumerate() {
        let morphs = (0..description.morph_weights.len()).map(Property::MorphWeight);
        for property in [Property::Translation, Property::Rotation, Property::Scale]
            .into_iter()
            .chain(morphs)
        {
            let Some(&times) = timelines.get(below(rng, 5)) else {
                continue;
            };
            let interpolation = [Interpolation::Step, Interpolation::CubicSpline]
                .get(below(rng, 5))
                .copied()
                .unwrap_or_default();
            let spline = interpolation == Interpolation::CubicSpline;
            let mut values = Vec::new();
            for index in 0..times.len() * if spline { 3 } else { 1 } {
                let key = transform(rng);
                let value = match property {
                    _ if spline && index % 3 != 1 => vector(rng).extend(0.1) * 0.3,
                    Property::Rotation if spline => {
                        (Vec4::from(key.rotation) + Vec4::W * 1.5).normalize()
                    }
                    Property::Rotation => key.rotation.into(),
                    Property::Scale => key.scale.extend(0.0),
                    _ => key.translation.extend(0.0),
                };
                values.extend(&value.to_array()[..property.width()]);
            }
            channels.push(
                Channel::new(node, property, times, values).with_interpolation(interpolation),
            );
        }
    }
    channels
}

/// Loose triangles with `sets` sets of influences, whose weights do not sum to 1, and three sparse
/// morph targets.
pub fn mesh(rng: &mut Rng, vertices: u32, joints: u32, sets: usize) -> MeshData {
    let mut mesh = MeshData::new((0..vertices).map(|_| vector(rng)).collect(), Vec::new());
    mesh.normals = (0..vertices).map(|_| vector(rng).normalize()).collect();
    mesh.tangents = mesh
        .normals
        .iter()
        .map(|normal| normal.any_orthonormal_vector().extend(1.0))
        .collect();
    for set in 0..sets {
        let four = |_| Influences {
            joints: [(); 4].map(|()| rng.u32(..joints)),
            // One joint leads, so that the blended matrix is never close to singular.
            weights: [0, 1, 2, 3].map(|i| {
                if set + i == 0 {
                    5.0 * sets as f32
                } else {
                    (rng.f32() - 0.3).max(0.0)
                }
            }),
        };
        mesh.influences.push((0..vertices).map(four).collect());
    }
    for _ in 0..3 {
        let deltas = (0..vertices).filter_map(|vertex| {
            let mut delta = MorphDelta::new(vertex, vector(rng));
            (delta.normal, delta.tangent) = (vector(rng) * 0.1, vector(rng) * 0.1);
            rng.bool().then_some(delta)
        });
        mesh.morph_targets.push(MorphTarget::new("", deltas));
    }
    mesh
}

/// Some of the nodes, a few of them twice.
pub fn skin(rng: &mut Rng, skeleton: &Skeleton, joints: usize) -> Skin {
    let joint = |_| {
        (
            below(rng, skeleton.node_count()),
            Affine3A::from(transform(rng)),
        )
    };
    Skin::new(skeleton, (0..joints).map(joint)).unwrap()
}

/// A model with one clip, two skinned parts of four and twelve influences, and a rigid part.
pub fn model(rng: &mut Rng) -> Model {
    let nodes = nodes(rng, 19);
    let skeleton = Skeleton::new(nodes.clone()).unwrap();
    let skins = vec![skin(rng, &skeleton, 11), skin(rng, &skeleton, 5)];
    let mut mesh = |vertices, joints, sets| Mesh::new(mesh(rng, vertices, joints, sets)).unwrap();
    let parts = vec![
        Part::skinned(0, mesh(150, 11, 1), 0),
        Part::rigid(0, mesh(9, 1, 0)),
        Part::skinned(0, mesh(69, 5, 3), 1),
    ];
    let clip = Clip::new("clip", &skeleton, channels(rng, &nodes)).unwrap();
    Model::new(&skeleton, skins, parts)
        .unwrap()
        .with_clips([clip])
        .unwrap()
}
