//! Hair for any humanoid: eight strands of five bones and a fringe of one, kept off its head and its back.

use anyhow::{Context, Result};
use sinew::glam::Vec3;
use sinew::retarget::Humanoid;
use sinew::rigging::{Collider, SpringChain, SpringOptions, Springs};
use sinew::{Asset, Model, Node, Pose, Skeleton, Transform};

const STRANDS: [usize; 9] = [5, 5, 5, 5, 5, 5, 5, 5, 1];

pub fn with_hair(model: &Model) -> Result<Asset> {
    let (body, humanoid) = (
        model.skeleton(),
        Humanoid::detect(model).context("--springs")?,
    );
    let bone = |name: &str| {
        humanoid
            .node(name)
            .with_context(|| format!("--springs needs the bone {name}"))
    };
    let (head, chest, rest) = (bone("head")?, bone("upperChest")?, Pose::new(body));
    // As on a person of 1.8 m.
    let size = rest.model_position(head).y / 1.6;
    let inside = |node: usize, vector: Vec3| {
        rest.model_transform(node)
            .inverse()
            .transform_vector3(vector * size)
    };
    let colliders = [
        Collider::sphere(head, inside(head, Vec3::Y * 0.08), 0.1 * size),
        Collider::capsule(
            chest,
            [-0.25, 0.17].map(|height| inside(chest, Vec3::Y * height)),
            0.14 * size,
        ),
    ];
    let mut nodes = Vec::from_iter(
        (0..body.node_count())
            .map(|node| Node::new(body.name(node), body.parent(node), body.rest(node))),
    );
    let mut chains = Vec::new();
    for (strand, bones) in (0_u8..).zip(STRANDS) {
        let outward = Vec3::X.rotate_y(0.45 * f32::from(strand));
        let (first, link) = (nodes.len(), inside(head, outward * 0.02 - Vec3::Y * 0.06));
        let mut joint = (head, inside(head, outward * 0.12 + Vec3::Y * 0.14));
        for node in first..first + bones {
            nodes.push(Node::new(
                format!("hair {node}"),
                Some(joint.0),
                Transform::from_translation(joint.1),
            ));
            joint = (node, link);
        }
        chains.push(
            SpringChain::new(first..nodes.len(), SpringOptions::default())
                .with_tip(link)
                .with_colliders(colliders.clone()),
        );
    }
    let skeleton = Skeleton::new(nodes)?;
    let hair = Asset::new(Model::new(&skeleton, Vec::new(), Vec::new())?)
        .with_springs(Springs::new(&skeleton, chains)?)?;
    Ok(Asset::new(model.clone()).wearing([&hair])?)
}
