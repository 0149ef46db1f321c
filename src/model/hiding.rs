//! Hiding some of a loaded model's nodes.

use super::Model;
use crate::clip::Clip;
use crate::error::Error;
use crate::skeleton::NodeRef;
use crate::skin::Skin;

impl Model {
    /// The same model with these nodes, and all below them, hidden at rest and in every clip that
    /// does not show them: spare weapons, say. Make poses and graphs from the result.
    ///
    /// # Errors
    /// If a node does not exist.
    pub fn with_hidden_nodes(
        &self,
        nodes: impl IntoIterator<Item = impl Into<NodeRef>>,
    ) -> Result<Self, Error> {
        let nodes = nodes
            .into_iter()
            .map(|node| node.into().resolve(self.skeleton(), "nodes"));
        let nodes: Vec<usize> = nodes.collect::<Result<_, _>>()?;
        let skeleton = self.skeleton().hiding_at_rest(&nodes);
        let skins = self.skins().iter().map(|skin| Skin {
            skeleton: skeleton.clone(),
            ..skin.clone()
        });
        // What a clip does not key comes from its own skeleton, which may rest in another pose.
        let hiding = |clip: &Clip| {
            if clip.is_additive() {
                clip.clone()
            } else if clip.skeleton().is_same(self.skeleton()) {
                clip.on_skeleton(skeleton.clone())
            } else {
                clip.on_skeleton(clip.skeleton().hiding_at_rest(&nodes))
            }
        };
        Self::new(&skeleton, skins.collect(), self.parts().to_vec())?
            .with_clips(self.clips().iter().map(hiding))
    }
}
