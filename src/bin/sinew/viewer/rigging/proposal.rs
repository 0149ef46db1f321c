//! A spring for the chain that was clicked, and colliders that fit the skin around it.

use anyhow::{Result, ensure};
use sinew::documents::{CapsuleEnd, ColliderEntry, NodeEntry, OneOrMore, SpringEntry};
use sinew::glam::Vec3;
use sinew::ragdoll::{Ragdoll, RagdollOptions};
use sinew::retarget::{Anatomy, Humanoid};
use sinew::{Model, Pose, Transform};

use super::selection::joints_of;
use crate::stage::overlay::moving_nodes;
use crate::viewer::document::Document;

/// In leg lengths, how far a strand keeps from its colliders.
const THICKNESS: f32 = 0.025;
const MOST_COLLIDERS: usize = 6;

/// To a tenth of a millimetre in a model of metres, so that the file can be read.
pub fn tidy(point: Vec3) -> [f32; 3] {
    let scale = 10_f64.powf(
        3.0 - f64::from(point.abs().max_element())
            .max(0.1)
            .log10()
            .floor(),
    );
    point
        .to_array()
        .map(|own| ((f64::from(own) * scale).round() / scale) as f32 + 0.0)
}

/// The unforked line that a joint is in, from below the body's own bones. Its tip is where its last joint's skin ends.
pub fn spring_at(document: &Document, clicked: usize) -> Result<SpringEntry> {
    let (model, anatomy) = (&document.character.model, document.rigs[0].anatomy().ok());
    let skeleton = model.skeleton();
    let bones = match anatomy {
        Some(Anatomy::Humanoid(own)) => Humanoid::bone_names()
            .filter_map(|bone| own.node(bone))
            .collect(),
        Some(Anatomy::Creature(own)) => {
            Vec::from_iter(own.legs().flatten().chain(own.neck()).copied())
        }
        None => Vec::new(),
    };
    let is_body = |node: usize| {
        bones
            .iter()
            .any(|&bone| bone == node || skeleton.ancestors(bone).any(|own| own == node))
    };
    let label = document.node_label(clicked);
    ensure!(
        !is_body(clicked),
        "{label} is a bone of the body. Click hair, a tail, a cape or the like"
    );
    let is_link =
        |&node: &usize| anatomy.is_some() && !is_body(node) && skeleton.children(node).count() == 1;
    let mut joints = Vec::from_iter(skeleton.ancestors(clicked).take_while(is_link));
    joints.reverse();
    let longest = |&node: &usize| {
        skeleton
            .children(node)
            .max_by_key(|&child| skeleton.subtree(child).count())
    };
    joints.extend(std::iter::successors(Some(clicked), longest));
    let tip = tip_of(model, joints[joints.len() - 1]);
    ensure!(
        tip.is_some() || joints.len() > 1,
        "{label} has no joint below it and moves no vertex, so nothing would swing"
    );

    let mut spring = SpringEntry::new(OneOrMore::More(
        joints
            .iter()
            .map(|&own| NodeEntry::of(skeleton, own))
            .collect(),
    ));
    // The defaults are for a person in metres.
    let size = anatomy.map_or(0.85, Anatomy::leg_length);
    if !(0.2..3.0).contains(&size) {
        let [stiffness, gravity, radius] = tidy(Vec3::new(30.0, -9.8, THICKNESS) * size / 0.85);
        (spring.stiffness, spring.gravity, spring.radius) =
            (Some(stiffness), Some([0.0, gravity, 0.0]), Some(radius));
    }
    spring.tip = tip.map(tidy);
    spring.colliders = colliders_for(document, &spring);
    Ok(spring)
}

/// In the node's space: the middle of the far end of what it moves most.
fn tip_of(model: &Model, node: usize) -> Option<Vec3> {
    let rest = Pose::new(model.skeleton());
    let (into_node, mut points) = (rest.model_transform(node).inverse(), Vec::new());
    for (part, skinned) in model.parts().iter().zip(model.skinned_vertices(&rest)) {
        let (nodes, heaviest) = (
            moving_nodes(model, part),
            part.mesh.data().influences.first(),
        );
        let is_own = |vertex: usize| {
            nodes.get(heaviest.map_or(0, |set| set[vertex].joints[0] as usize)) == Some(&node)
        };
        let own = (0..skinned.positions.len()).filter(|&vertex| is_own(vertex));
        points.extend(own.map(|vertex| into_node.transform_point3(skinned.positions[vertex])));
    }
    let furthest = points.iter().map(|own| own.length()).reduce(f32::max)?;
    points.retain(|own| own.length() >= 0.8 * furthest);
    Some(points.iter().sum::<Vec3>() / points.len() as f32).filter(|tip| tip.length().is_normal())
}

/// The ragdoll's capsules that the chain can reach, each made thin enough to leave it where it rests.
pub fn colliders_for(document: &Document, spring: &SpringEntry) -> Vec<ColliderEntry> {
    let ragdoll = match document.rigs[0].anatomy() {
        Ok(Anatomy::Humanoid(own)) => Ragdoll::new(own, RagdollOptions::default()).ok(),
        Ok(Anatomy::Creature(own)) => Ragdoll::of_creature(own, RagdollOptions::default()).ok(),
        Err(_) => None,
    };
    let (skeleton, joints) = (
        document.character.model.skeleton(),
        joints_of(document, spring),
    );
    let Some((mut ragdoll, &last)) = ragdoll.zip(joints.last()) else {
        return Vec::new();
    };
    let rest = Pose::new(skeleton);
    ragdoll.track(&rest, Transform::IDENTITY, 0.0);
    let tip = spring
        .tip
        .map(|tip| rest.model_transform(last).transform_point3(tip.into()));
    let points = Vec::from_iter(
        joints
            .iter()
            .map(|&own| rest.model_position(own))
            .chain(tip),
    );
    let length = points
        .array_windows()
        .map(|[a, b]| a.distance(*b))
        .sum::<f32>();
    let along = points
        .array_windows()
        .flat_map(|[a, b]| [0.4, 0.7, 1.0].map(|share| a.lerp(*b, share)));
    let (along, mut found) = (Vec::from_iter(along), Vec::new());
    for (body, target) in ragdoll.bodies().iter().zip(ragdoll.targets()) {
        let [start, end] = body.ends.map(|own| target.transform.transform_point(own));
        let distance = |point: &Vec3| {
            let share = (*point - start).dot(end - start) / start.distance_squared(end).max(1e-12);
            point.distance(start.lerp(end, share.clamp(0.0, 1.0)))
        };
        let gap = along.iter().map(distance).fold(f32::MAX, f32::min);
        // What carries the chain fills the gap, so that a cape lies where it was modelled.
        let carries = skeleton.ancestors(joints[0]).any(|own| own == body.node);
        let radius = (body.radius * if carries { 2.0 } else { 1.0 })
            .min(gap - spring.radius.unwrap_or(0.02));
        let is_swung = skeleton.subtree(joints[0]).any(|own| own == body.node);
        let is_arm = body.name.ends_with("LowerArm") || body.name.ends_with("Hand");
        if !is_swung
            && !is_arm
            && radius > 0.4 * body.radius
            && distance(&points[0]) < length + radius
        {
            let [at, to] = [start, end].map(|own| {
                tidy(
                    rest.model_transform(body.node)
                        .inverse()
                        .transform_point3(own),
                )
            });
            let mut collider = ColliderEntry::new(NodeEntry::of(skeleton, body.node));
            (collider.at, collider.radius) = (Some(at), Some(tidy(Vec3::splat(radius))[0]));
            collider.to = (to != at).then_some(CapsuleEnd::Point(to));
            found.push((gap - radius, collider));
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found
        .into_iter()
        .take(MOST_COLLIDERS)
        .map(|own| own.1)
        .collect()
}
