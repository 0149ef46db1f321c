//! The node tree, and finding its nodes.

pub(crate) mod controls;
mod expressions;
mod morph_names;
mod names;
mod node_ref;

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use controls::Controls;
use glam::{Quat, Vec4};
pub(crate) use morph_names::{
    Morph, MorphMatches, all_morphs, matching_holders, matching_indices, weights_by_name,
};
pub(crate) use names::{match_nodes, plain};
pub use node_ref::NodeRef;

use crate::error::{Error, find_name, require};
use crate::math::Transform;
use crate::pose::locals::Locals;
use crate::snapshot::Fingerprint;

/// The description of one node, from which a [`Skeleton`] is built.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// May be empty, and may repeat.
    pub name: String,
    /// The index of the parent, which may come before or after this node.
    pub parent: Option<usize>,
    /// The transform, relative to the parent, while nothing animates the node.
    pub rest: Transform,
    /// The rest weight of each morph target of the node's meshes.
    pub morph_weights: Vec<f32>,
    /// Whether the meshes of this node and of all below it are hidden at rest.
    pub hidden: bool,
}

impl Node {
    /// A visible node without morph weights.
    pub fn new(name: impl Into<String>, parent: Option<usize>, rest: Transform) -> Self {
        Self {
            name: name.into(),
            parent,
            rest,
            morph_weights: Vec::new(),
            hidden: false,
        }
    }
}

/// A tree of nodes, or several, with a rest pose. Joints are nodes like any other.
///
/// A node is known by its index: its place in the list it was built from, which for a glTF file is
/// the file's own node index. Methods panic on an index that is out of range.
/// Clones share their data.
#[derive(Clone)]
pub struct Skeleton(Arc<Tree>);

#[derive(Clone)]
struct Tree {
    names: Vec<String>,
    parents: Vec<Option<u32>>,
    /// Depth first, so that parents come first and each subtree is one run.
    order: Vec<u32>,
    /// Each node's run in `order`.
    subtrees: Vec<Range<usize>>,
    /// Each node's run in a pose's morph weights.
    morphs: Vec<Range<usize>>,
    /// By morph weight. Names belong to meshes, so the first model that has the mesh gives them.
    morph_names: Vec<OnceLock<Box<str>>>,
    rest: Locals,
    controls: Option<Controls>,
}

impl Skeleton {
    /// Builds a skeleton, normalising the rotations.
    ///
    /// # Errors
    /// If a parent does not exist, a node is its own ancestor, or a number is not finite.
    pub fn new(nodes: impl IntoIterator<Item = Node>) -> Result<Self, Error> {
        let nodes: Vec<Node> = nodes.into_iter().collect();
        let mut rest = Locals::identity(nodes.len());
        let mut morphs = Vec::with_capacity(nodes.len());
        for (index, node) in nodes.iter().enumerate() {
            let parent = node.parent.unwrap_or(index);
            require!(
                parent < nodes.len(),
                format!("nodes[{index}].parent"),
                "there is no node {parent}"
            );
            require!(
                node.rest.is_finite() && node.morph_weights.iter().all(|w| w.is_finite()),
                format!("nodes[{index}]"),
                "a number is not finite"
            );
            let rotation = unit_rotation(node.rest.rotation.to_array());
            rest.set(
                index,
                Transform {
                    rotation,
                    ..node.rest
                },
            );
            rest.visibility.set_hiddenness(index, node.hidden.into());
            morphs.push(rest.append_weights(&node.morph_weights));
        }
        let parents: Vec<_> = nodes
            .iter()
            .map(|node| node.parent.map(|p| p as u32))
            .collect();
        let order = depth_first(&parents)?;
        let subtrees = subtree_runs(&parents, &order);
        let names: Vec<String> = nodes.into_iter().map(|node| node.name).collect();
        let controls = Controls::find(&names, |node| morphs[node].len());
        Ok(Self(Arc::new(Tree {
            names,
            parents,
            order,
            subtrees,
            morph_names: vec![OnceLock::new(); morphs.last().map_or(0, |last| last.end)],
            morphs,
            rest: rest.into_rest(),
            controls,
        })))
    }

    /// The number of nodes.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.0.parents.len()
    }

    /// The index of the first node with this name.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn find(&self, name: &str) -> Result<usize, Error> {
        find_name("node", name, self.0.names.iter().map(String::as_str))
    }

    /// A node's name, which may be empty.
    pub fn name(&self, node: usize) -> &str {
        &self.0.names[node]
    }

    /// A node's parent, unless it is a root.
    #[inline]
    pub fn parent(&self, node: usize) -> Option<usize> {
        self.0.parents[node].map(|parent| parent as usize)
    }

    /// A node's parent, its parent's parent, and so on up to the root.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(self.parent(node), |&node| self.parent(node))
    }

    /// A node's children, in index order.
    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        let Tree {
            order, subtrees, ..
        } = &*self.0;
        let end = subtrees[node].end;
        let at = move |place: usize| (place < end).then(|| order[place] as usize);
        std::iter::successors(at(subtrees[node].start + 1), move |&child| {
            at(subtrees[child].end)
        })
    }

    /// A node and everything below it, depth first.
    pub fn subtree(&self, node: usize) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.0.order[self.0.subtrees[node].clone()]
            .iter()
            .map(|&node| node as usize)
    }

    /// Every node, depth first, so that each comes after its parent.
    #[inline]
    pub fn depth_first(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.0.order.iter().map(|&node| node as usize)
    }

    /// A node's rest transform, relative to its parent.
    pub fn rest(&self, node: usize) -> Transform {
        self.check_node(node);
        self.0.rest.get(node)
    }

    /// Whether `node` is `top` or lies below it.
    pub(crate) fn is_within(&self, node: usize, top: usize) -> bool {
        self.0.subtrees[top].contains(&self.0.subtrees[node].start)
    }

    /// The lowest node that all of `nodes` are within.
    pub(crate) fn common_ancestor(&self, nodes: &[usize]) -> Option<usize> {
        let first = *nodes.first()?;
        [first]
            .into_iter()
            .chain(self.ancestors(first))
            .find(|&top| nodes.iter().all(|&node| self.is_within(node, top)))
    }

    /// The nodes after `top` on the way down to `end`; none if `end` is not below it.
    pub(crate) fn path_below(&self, top: usize, end: usize) -> Vec<usize> {
        let upwards = [end].into_iter().chain(self.ancestors(end));
        let mut path: Vec<usize> = upwards
            .take_while(|&node| node != top && self.is_within(node, top))
            .collect();
        path.reverse();
        path
    }

    /// Whether `above` is one of the ancestors of `node`.
    pub(crate) fn is_above(&self, above: usize, node: usize) -> bool {
        above != node && self.is_within(node, above)
    }

    #[inline]
    pub(crate) fn rest_locals(&self) -> &Locals {
        &self.0.rest
    }

    pub(crate) fn with_rest(&self, rest: Locals) -> Self {
        Self(Arc::new(Tree {
            rest: rest.into_rest(),
            ..Tree::clone(&self.0)
        }))
    }

    /// What builds a skeleton like this one.
    pub(crate) fn nodes(&self) -> Vec<Node> {
        let rest = &self.0.rest;
        let node = |node: usize| Node {
            morph_weights: rest.weights[self.morph_range(node)].to_vec(),
            hidden: rest.visibility.is_hidden(node),
            ..Node::new(self.name(node), self.parent(node), self.rest(node))
        };
        (0..self.node_count()).map(node).collect()
    }

    /// A skeleton of these nodes, which start with this one's, perhaps under other parents.
    pub(crate) fn grown_to(&self, nodes: Vec<Node>) -> Result<Self, Error> {
        let grown = Self::new(nodes)?;
        for node in 0..self.node_count() {
            grown.name_morphs(node, self.morph_names(node));
        }
        Ok(grown)
    }

    pub(crate) fn hiding_at_rest(&self, nodes: &[usize]) -> Self {
        let mut rest = self.0.rest.clone();
        for &node in nodes {
            rest.visibility.set_hiddenness(node, 1.0);
        }
        self.with_rest(rest)
    }

    /// Whether the two are clones of one skeleton.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn morph_range(&self, node: usize) -> Range<usize> {
        self.0.morphs[node].clone()
    }

    /// Empty if the target has no name.
    pub(crate) fn morph_name(&self, node: usize, index: usize) -> &str {
        let name = &self.0.morph_names[self.morph_range(node)][index];
        name.get().map_or("", |name| name)
    }

    pub(crate) fn morph_names(&self, node: usize) -> impl Iterator<Item = &str> {
        (0..self.morph_range(node).len()).map(move |index| self.morph_name(node, index))
    }

    /// Names those of a node's morph targets that have no name yet.
    pub(crate) fn name_morphs<'a>(&self, node: usize, names: impl Iterator<Item = &'a str>) {
        let slots = self.0.morph_names[self.morph_range(node)].iter();
        for (slot, name) in slots.zip(names).filter(|(_, name)| !name.is_empty()) {
            slot.get_or_init(|| name.into());
        }
    }

    /// This skeleton with these names, by morph weight. If it has another for any, that is a copy, since it is shared.
    pub(crate) fn with_morph_names(&self, names: &HashMap<usize, &str>) -> Self {
        let mut copy: Option<Tree> = None;
        for (&slot, &name) in names {
            self.0.morph_names[slot].get_or_init(|| name.into());
        }
        for (&slot, &name) in names {
            if self.0.morph_names[slot]
                .get()
                .is_some_and(|own| **own != *name)
            {
                let copy = copy.get_or_insert_with(|| Tree::clone(&self.0));
                copy.morph_names[slot] = Box::<str>::from(name).into();
            }
        }
        copy.map_or_else(|| self.clone(), |tree| Self(Arc::new(tree)))
    }

    /// The node and target of one of a pose's morph weights.
    pub(crate) fn morph_owner(&self, weight: usize) -> (usize, usize) {
        let node = self.0.morphs.partition_point(|range| range.end <= weight);
        (node, weight - self.0.morphs[node].start)
    }

    #[inline]
    #[track_caller]
    pub(crate) fn check_node(&self, node: usize) {
        let count = self.node_count();
        assert!(
            node < count,
            "there is no node {node} in a skeleton of {count}"
        );
    }

    /// Skeletons of one shape are interchangeable, so that a file loaded twice works with itself.
    #[inline]
    pub(crate) fn fits(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.parents == other.0.parents && self.0.morphs == other.0.morphs)
    }

    /// Of all that [`fits`](Self::fits) compares.
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        let mut fingerprint = Fingerprint::new();
        fingerprint.index(self.node_count());
        for node in 0..self.node_count() {
            fingerprint
                .optional_index(self.parent(node))
                .index(self.morph_range(node).len());
        }
        fingerprint
    }

    #[inline]
    #[track_caller]
    pub(crate) fn check_fits(&self, other: &Self) {
        assert!(self.fits(other), "these were made for different skeletons");
    }
}

impl fmt::Debug for Skeleton {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Skeleton")
            .field("nodes", &self.0.names)
            .finish_non_exhaustive()
    }
}

/// Normalises a finite quaternion of any length; zero becomes the identity.
pub(crate) fn unit_rotation(xyzw: [f32; 4]) -> Quat {
    let Some(unit) = Vec4::from(xyzw).as_dvec4().try_normalize() else {
        return Quat::IDENTITY;
    };
    // Exporters leave specks such as 1e-22. Their products underflow, which doubles a blend's time.
    let unit = unit.as_vec4();
    Quat::from_vec4(Vec4::select(
        unit.abs().cmplt(Vec4::splat(1e-9)),
        Vec4::ZERO,
        unit,
    ))
}

fn depth_first(parents: &[Option<u32>]) -> Result<Vec<u32>, Error> {
    let mut children = vec![Vec::new(); parents.len()];
    let mut pending = Vec::new();
    for (node, parent) in parents.iter().enumerate().rev() {
        parent
            .map_or(&mut pending, |parent| &mut children[parent as usize])
            .push(node as u32);
    }
    let mut order = Vec::with_capacity(parents.len());
    while let Some(node) = pending.pop() {
        order.push(node);
        pending.append(&mut children[node as usize]);
    }
    // A node that still has its children was never reached, so a cycle lies at or above it.
    let Some(unreached) = children.iter().position(|children| !children.is_empty()) else {
        return Ok(order);
    };
    let climb = |node: usize, _| parents[node].map_or(node, |parent| parent as usize);
    let on_cycle = (0..parents.len()).fold(unreached, climb);
    Err(Error::invalid(
        format!("nodes[{on_cycle}]"),
        "the node is its own ancestor (a cycle)",
    ))
}

fn subtree_runs(parents: &[Option<u32>], order: &[u32]) -> Vec<Range<usize>> {
    let mut runs = vec![0..0; parents.len()];
    for (place, &node) in order.iter().enumerate().rev() {
        let end = runs[node as usize].end.max(place + 1);
        runs[node as usize] = place..end;
        if let Some(parent) = parents[node as usize] {
            let run = &mut runs[parent as usize];
            run.end = run.end.max(end);
        }
    }
    runs
}
