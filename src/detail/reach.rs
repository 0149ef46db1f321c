//! How much of a model each node moves.

use crate::model::Model;
use crate::pose::{ModelPose, Pose};

/// For each node at rest, at least the distance to the furthest vertex that it moves; 0 if it moves none.
pub(super) fn reaches(model: &Model) -> Vec<f32> {
    let skeleton = model.skeleton();
    let skin = model.whole_skin();
    let pose = Pose::new(model.skeleton());
    let rest = ModelPose::new(&pose);
    let mut reaches = vec![0.0_f32; skeleton.node_count()];
    for (index, part) in model.parts().iter().enumerate() {
        for (joint, bounds) in part.mesh.joint_reach(pose.morph_weights(part.node)) {
            let joint = model.palette_range(index).start + joint;
            let node = skin.joints()[joint];
            let frame = rest.transform(skin.joints()[joint]);
            let placed = bounds.transformed(frame * skin.offset(joint));
            let origin = frame.translation.to_vec3();
            let furthest = (placed.min - origin).abs().max((placed.max - origin).abs());
            reaches[node] = reaches[node].max(furthest.length());
        }
    }
    for node in skeleton.depth_first().rev() {
        if let Some(parent) = skeleton.parent(node).filter(|_| reaches[node] > 0.0) {
            let [own, above] = [node, parent].map(|node| rest.transform(node).translation);
            reaches[parent] = reaches[parent].max(reaches[node] + own.distance(above));
        }
    }
    reaches
}
