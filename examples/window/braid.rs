//! A braid of spring bones, kept off its wearer's back by colliders.

use sinew::glam::Vec3;
use sinew::rigging::{Collider, SpringChain, SpringOptions, Springs};
use sinew::{Asset, Mesh, Model, Node, Part, Skeleton, Transform};

use super::Result;
use super::shapes::boxes;

const LINKS: usize = 10;
const LINK: Vec3 = Vec3::new(0.0, -0.04, -0.045);

/// A piece to wear: links that hang from the head of a copy of the mannequin's skeleton.
pub fn braid(character: &Skeleton) -> Result<Asset> {
    let copy = |node| {
        Node::new(
            character.name(node),
            character.parent(node),
            character.rest(node),
        )
    };
    let mut nodes: Vec<Node> = (0..character.node_count()).map(copy).collect();
    let links = nodes.len()..nodes.len() + LINKS;
    let mut parent = character.find("head")?;
    let mut offset = Vec3::new(0.0, 0.12, -0.08);
    let mut parts = Vec::new();
    for link in links.clone() {
        nodes.push(Node::new(
            format!("braid {}", parts.len()),
            Some(parent),
            Transform::from_translation(offset),
        ));
        let width = 0.06 - 0.002 * parts.len() as f32;
        let bead = boxes([0.05, 0.35, 0.6], [(LINK / 2.0, Vec3::splat(width))]);
        parts.push(Part::rigid(link, Mesh::new(bead)?));
        parent = link;
        offset = LINK;
    }
    let skeleton = Skeleton::new(nodes)?;

    let options = SpringOptions::default()
        .with_damping(40.0)
        .with_radius(0.03);
    let chain = SpringChain::new(links, options)
        .with_tip(LINK)
        .with_colliders([
            Collider::sphere("head", Vec3::Y * 0.08, 0.1),
            Collider::capsule("chest", [Vec3::Y * -0.25, Vec3::Y * 0.17], 0.14),
        ]);
    let springs = Springs::new(&skeleton, [chain])?;
    Ok(Asset::new(Model::new(&skeleton, Vec::new(), parts)?).with_springs(springs)?)
}
