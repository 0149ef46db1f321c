//! Editing the rig's set-up, by the pointer and by the gizmo.

use std::sync::Arc;

use sinew::documents::{
    CapsuleEnd, ColliderEntry, MaskPartEntry, NodeEntry, RigEntry, ShortOr, SocketEntry,
};
use sinew::glam::{Affine3A, Quat, Vec3};
use sinew::{Model, Transform};

use super::State;
use crate::viewer::graph::{Picking, editing};
use crate::viewer::rigging::{RigPart, joints_of, resolve, spring_at, tidy};

fn offset_of(socket: &SocketEntry) -> Transform {
    Transform::new(
        socket.translation.map_or(Vec3::ZERO, Vec3::from),
        socket
            .rotation
            .map_or(Quat::IDENTITY, Quat::from_array)
            .normalize(),
        socket.scale.map_or(Vec3::ONE, Vec3::from),
    )
}

impl State {
    pub fn rig(&self) -> RigEntry {
        self.work.graph.rig.clone().unwrap_or_else(RigEntry::new)
    }

    pub fn set_rig(&mut self, rig: RigEntry) {
        if rig != self.rig() {
            let mut graph = self.work.graph.clone();
            graph.rig = Some(rig).filter(|own| *own != RigEntry::new());
            self.set_graph(graph);
        }
    }

    /// Does what is being picked for with a node that was clicked.
    pub fn take_pick(&mut self, node: usize) {
        match self.picking.clone() {
            Picking::Nothing => self.joint = Some(node),
            Picking::Mask(layer) => self.toggle_in_mask(&layer, node),
            Picking::Spring => self.add_spring(node),
        }
    }

    /// Selects the spring that has the node already, if any does.
    pub fn add_spring(&mut self, node: usize) {
        let mut rig = self.rig();
        let known =
            (rig.springs.iter()).position(|own| joints_of(&self.document, own).contains(&node));
        if known.is_none() {
            match spring_at(&self.document, node) {
                Ok(spring) => rig.springs.push(spring),
                Err(error) => return self.report(&error),
            }
        }
        self.rigging.selected = Some(RigPart::Spring(known.unwrap_or(rig.springs.len() - 1)));
        (self.picking, self.joint) = (Picking::Nothing, None);
        self.notice.take_if(|notice| notice.is_error);
        self.set_rig(rig);
    }

    /// By node. Without a mask, they are all 0.
    pub fn mask_weights(&self, layer: &str) -> Vec<f32> {
        let skeleton = self.model.skeleton();
        let mut weights = vec![0.0; skeleton.node_count()];
        let layer = editing::layers(&self.work.graph)
            .into_iter()
            .find(|own| own.name == layer);
        for part in layer
            .and_then(|own| own.mask.as_ref())
            .map_or(&[][..], |own| own.as_slice())
        {
            let (subtree, alone, weight) = match part {
                ShortOr::Short(top) => (Some(top), None, 1.0),
                ShortOr::Full(own) => (
                    own.subtree.as_ref(),
                    own.node.as_ref(),
                    own.weight.unwrap_or(1.0),
                ),
            };
            let [subtree, alone] = [subtree, alone].map(|own| resolve(&self.document, own?));
            let nodes = subtree.into_iter().flat_map(|top| skeleton.subtree(top));
            nodes.chain(alone).for_each(|node| weights[node] = weight);
        }
        weights
    }

    /// With all below it.
    fn toggle_in_mask(&mut self, name: &str, node: usize) {
        let (mut graph, skeleton) = (self.work.graph.clone(), self.model.skeleton());
        let weights = self.mask_weights(name);
        let Some(layer) = editing::layer_mut(&mut graph, name) else {
            return;
        };
        let is_elsewhere = |part: &&ShortOr<_, MaskPartEntry>| {
            let own = match part {
                ShortOr::Short(top) => Some(top),
                ShortOr::Full(own) => own.subtree.as_ref().or(own.node.as_ref()),
            };
            let own = own.and_then(|own| resolve(&self.document, own));
            !skeleton.subtree(node).any(|below| Some(below) == own)
        };
        let old = layer.mask.take().unwrap_or_default();
        let mut parts = Vec::from_iter(old.as_slice().iter().filter(is_elsewhere).cloned());
        if weights[node] == 0.0 {
            parts.push(ShortOr::Short(NodeEntry::of(skeleton, node)));
        } else if skeleton
            .parent(node)
            .is_some_and(|parent| weights[parent] > 0.0)
        {
            let mut hole = MaskPartEntry::new();
            (hole.subtree, hole.weight) = (Some(NodeEntry::of(skeleton, node)), Some(0.0));
            parts.push(ShortOr::Full(hole));
        }
        layer.mask = (!parts.is_empty()).then(|| parts.into_iter().collect());
        self.set_graph(graph);
    }

    /// A collider's node as it is posed, and its ends in that node's space.
    pub fn collider_ends(&self, collider: &ColliderEntry) -> Option<(Affine3A, [Vec3; 2])> {
        let node = resolve(&self.document, &collider.node)?;
        let start = collider.at.map_or(Vec3::ZERO, Vec3::from);
        let end = match &collider.to {
            None => start,
            Some(CapsuleEnd::Point(point)) => Vec3::from(*point),
            Some(CapsuleEnd::Node(other)) => {
                let rest = sinew::Pose::new(self.model.skeleton());
                let place = rest.model_position(resolve(&self.document, other)?);
                rest.model_transform(node).inverse().transform_point3(place)
            }
        };
        Some((self.pose.model_transform(node), [start, end]))
    }

    /// Where the gizmo is, and whether it turns too.
    pub fn handle(&self) -> Option<(Affine3A, bool)> {
        let is_ready =
            self.rigging.is_shown && self.graph_fault.is_none() && self.picking == Picking::Nothing;
        let handle = match self.rigging.selected.as_ref().filter(|_| is_ready)? {
            RigPart::Socket(name) => (self.definition()?.socket(name, &self.pose).ok()?, true),
            &RigPart::Collider(spring, index, is_end) => {
                let springs = &self.work.graph.rig.as_ref()?.springs;
                let (frame, ends) =
                    self.collider_ends(springs.get(spring)?.colliders.get(index)?)?;
                (
                    frame * Affine3A::from_translation(ends[usize::from(is_end)]),
                    false,
                )
            }
            RigPart::Limb(name) => {
                let player = self.player()?;
                let (_, goal) = player.goal.as_ref().filter(|(own, _)| own == name)?;
                (
                    player.character.placement().to_affine() * Affine3A::from_translation(*goal),
                    false,
                )
            }
            RigPart::Spring(_) => return None,
        };
        handle.0.inverse().is_finite().then_some(handle)
    }

    pub fn move_handle(&mut self, to: Affine3A) {
        let (Some((from, _)), mut rig) = (self.handle(), self.rig()) else {
            return;
        };
        let change = from.inverse() * to;
        match self.rigging.selected.clone() {
            Some(RigPart::Socket(name)) if let Some(entry) = rig.sockets.get_mut(&name) => {
                let mut socket = entry.full(|node| SocketEntry::new(node.clone()));
                let moved = Transform::from_affine(offset_of(&socket).to_affine() * change);
                let rotation = moved
                    .rotation
                    .to_array()
                    .map(|own| (own * 1e4).round() / 1e4 + 0.0);
                socket.translation = Some(tidy(moved.translation)).filter(|own| *own != [0.0; 3]);
                socket.rotation = Some(rotation).filter(|own| own[..3] != [0.0; 3]);
                *entry = ShortOr::Full(socket);
            }
            Some(RigPart::Collider(spring, index, is_end)) => {
                let collider = &mut rig.springs[spring].colliders[index];
                let Some((_, ends)) = self.collider_ends(collider) else {
                    return;
                };
                let point = tidy(ends[usize::from(is_end)] + Vec3::from(change.translation));
                if is_end {
                    collider.to = Some(CapsuleEnd::Point(point));
                } else {
                    collider.at = Some(point);
                }
            }
            _ => {
                let goal = self.player_mut().and_then(|player| player.goal.as_mut());
                goal.into_iter()
                    .for_each(|goal| goal.1 += Vec3::from(change.translation));
                self.steer(|_| Ok(()));
            }
        }
        self.set_rig(rig);
    }

    pub(super) fn load_missing_props(&mut self) {
        for path in self.work.props.values() {
            if !self.rigging.props.contains_key(path) {
                self.rigging.props.insert(path.clone(), None);
                self.files.load_prop(path.clone(), None);
            }
        }
    }

    /// Each with where it is.
    pub fn shown_props(&self) -> Vec<(Arc<Model>, Affine3A)> {
        let shown = |(socket, path): (&String, &std::path::PathBuf)| {
            let place = self.definition()?.socket(socket, &self.pose).ok()?;
            Some((self.rigging.props.get(path)?.clone()?, place))
        };
        self.work
            .props
            .iter()
            .filter(|_| self.crowd.is_none())
            .filter_map(shown)
            .collect()
    }
}
