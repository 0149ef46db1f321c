//! Moving a model's meshes onto another skeleton, so that one pose drives several files.

use std::collections::HashMap;

use glam::Affine3A;

use super::{Model, Part};
use crate::error::Error;
use crate::mesh::{Mesh, MorphTarget, SkinnedVertices};
use crate::pose::{ModelPose, Pose};
use crate::skeleton::{NodeRef, Skeleton, match_nodes, matching_holders, matching_indices};
use crate::skin::Skin;

impl Model {
    /// The meshes of this model, such as clothes or hair, as a model of `skeleton`, so that they
    /// can be drawn with a pose of it. Clips are left behind.
    ///
    /// Joints are matched by name, whatever their order, letter case or prefix. One that has no
    /// match moves with its nearest ancestor that has. A mesh's morph targets follow those of the
    /// same names on the node of the same name, and are otherwise fixed at rest. A mesh that is
    /// hidden at rest is left out, unless that node is hidden at rest too, and so can show it later.
    ///
    /// # Errors
    /// If neither a joint nor any of its ancestors has a match.
    pub fn worn_by(&self, skeleton: &Skeleton) -> Result<Self, Error> {
        let own = self.skeleton();
        let matches = match_nodes(own, skeleton);
        let rest = ModelPose::new(&Pose::new(own));
        let anchor = |node: usize| {
            let found = [node]
                .into_iter()
                .chain(own.ancestors(node))
                .find_map(|above| Some((above, matches[above]?)));
            let Some((above, anchor)) = found else {
                return Err(skeleton.find(own.name(node)).err().unwrap_or_else(|| {
                    Error::invalid(
                        format!("nodes[{node}]"),
                        "the other skeleton has no node to match it",
                    )
                }));
            };
            let relative = rest.transform(above).inverse() * rest.transform(node);
            Ok((
                anchor,
                if above == node {
                    Affine3A::IDENTITY
                } else {
                    relative
                },
            ))
        };
        self.rebound(skeleton, anchor, &matches)
    }

    /// This model at rest, such as a sword or a hat, as a model of `skeleton` that `node` carries.
    /// `grip` places it relative to that node. For a prop that changes hands, draw the prop's own model
    /// at the node's [transform](Pose::model_transform) instead.
    ///
    /// # Errors
    /// If there is no such node, or `grip` is not finite.
    pub fn carried_by(
        &self,
        skeleton: &Skeleton,
        node: impl Into<NodeRef>,
        grip: impl Into<Affine3A>,
    ) -> Result<Self, Error> {
        let node = node.into().resolve(skeleton, "node")?;
        let grip = grip.into();
        let rest = ModelPose::new(&Pose::new(self.skeleton()));
        self.rebound(skeleton, |own| Ok((node, grip * rest.transform(own))), &[])
    }

    /// `anchor` gives, for one of this model's nodes, the new node and its place relative to that.
    fn rebound(
        &self,
        skeleton: &Skeleton,
        anchor: impl Fn(usize) -> Result<(usize, Affine3A), Error>,
        matches: &[Option<usize>],
    ) -> Result<Self, Error> {
        let whole = self.whole_skin();
        let rest = Pose::new(self.skeleton());
        let mut skins = Vec::new();
        let mut skin_of_range = HashMap::new();
        let mut parts = Vec::new();
        let own_rest = ModelPose::new(&rest);
        let other_rest = ModelPose::new(&Pose::new(skeleton));
        let holders = if matches.is_empty() {
            Vec::new()
        } else {
            matching_holders(self.skeleton(), skeleton, matches)
        };
        for (index, part) in self.parts().iter().enumerate() {
            let holder = holders.get(part.node).copied().flatten();
            let holder = holder.or(matches.get(part.node).copied().flatten());
            if !own_rest.is_visible(part.node)
                && holder.is_none_or(|node| other_rest.is_visible(node))
            {
                continue;
            }
            let range = self.palette_range(index);
            let skin = *skin_of_range.entry(range.clone()).or_insert(skins.len());
            if skin == skins.len() {
                let joint = |joint: usize| {
                    anchor(whole.joints()[joint])
                        .map(|(node, place)| (node, place * whole.offset(joint)))
                };
                skins.push(Skin::new(
                    skeleton,
                    range.clone().map(joint).collect::<Result<Vec<_>, _>>()?,
                )?);
            }
            let places = holder
                .map(|holder| matching_indices((self.skeleton(), part.node), (skeleton, holder)));
            let mesh = reordered(
                &part.mesh,
                &places.unwrap_or_default(),
                rest.morph_weights(part.node),
            )?;
            let node = holder
                .or(skins[skin].joints().first().copied())
                .unwrap_or(0);
            parts.push(Part {
                primitive: part.primitive,
                ..Part::skinned(node, mesh, skin)
            });
        }
        Self::new(skeleton, skins, parts)
    }
}

/// The mesh with each morph target at its place. Those without one are applied for good.
fn reordered(mesh: &Mesh, places: &[Option<usize>], weights: &[f32]) -> Result<Mesh, Error> {
    let targets = &mesh.data().morph_targets;
    let place = |index: usize| places.get(index).copied().flatten();
    if (0..targets.len()).all(|index| place(index) == Some(index)) {
        return Ok(mesh.clone());
    }
    let fixed = |(index, &weight): (usize, &f32)| if place(index).is_none() { weight } else { 0.0 };
    let mut morphed = SkinnedVertices::default();
    mesh.morph(
        &Vec::from_iter(weights.iter().enumerate().map(fixed)),
        &mut morphed,
    );
    let mut data = mesh.data().clone();
    data.positions = morphed.positions;
    data.normals = morphed.normals;
    data.tangents = morphed.tangents;
    let count = (0..targets.len())
        .filter_map(place)
        .max()
        .map_or(0, |last| last + 1);
    data.morph_targets = vec![MorphTarget::default(); count];
    for (index, target) in targets.iter().enumerate() {
        if let Some(place) = place(index) {
            data.morph_targets[place] = target.clone();
        }
    }
    Mesh::new(data)
}
