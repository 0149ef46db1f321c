//! The few nodes that a solver needs, composed once for a register of characters.

use crate::pose::lanes::PoseLanes;
use crate::simd::*;
use crate::skeleton::Skeleton;

/// Some nodes and all their ancestors. Each has a *place* from 1 on, parents first, and place 0 stands for model space.
#[derive(Clone, Debug)]
pub(super) struct Ancestry {
    /// By place: the node, and its parent's place.
    links: Box<[(u32, u32)]>,
    /// By node.
    places: Box<[u32]>,
}

/// By place.
pub(super) struct Composed<'a, S: Simd> {
    pub locals: ArenaVec<'a, WideTransform<S>>,
    /// From each node's space.
    pub frames: ArenaVec<'a, WideAffine<S>>,
}

impl Ancestry {
    pub fn new(skeleton: &Skeleton, nodes: impl IntoIterator<Item = usize>) -> Self {
        let mut is_needed = vec![false; skeleton.node_count()];
        nodes.into_iter().for_each(|node| is_needed[node] = true);
        for node in skeleton.depth_first().rev() {
            if let Some(parent) = skeleton.parent(node) {
                is_needed[parent] |= is_needed[node];
            }
        }
        let (mut links, mut places) = (vec![(0, 0)], vec![0; skeleton.node_count()]);
        for node in skeleton.depth_first().filter(|&node| is_needed[node]) {
            places[node] = links.len() as u32;
            links.push((
                node as u32,
                skeleton.parent(node).map_or(0, |parent| places[parent]),
            ));
        }
        Self {
            links: links.into(),
            places: places.into(),
        }
    }

    /// With that of model space.
    #[inline(always)]
    pub fn place_count(&self) -> usize {
        self.links.len()
    }

    #[inline(always)]
    pub fn place(&self, node: usize) -> usize {
        self.places[node] as usize
    }

    #[inline(always)]
    pub fn node(&self, place: usize) -> usize {
        self.links[place].0 as usize
    }

    #[inline(always)]
    pub fn parent(&self, place: usize) -> usize {
        self.links[place].1 as usize
    }

    /// The frames lead to wherever `root` leads from model space.
    #[inline(never)]
    pub fn compose<'a, S: Simd>(
        &self,
        simd: S,
        arena: &'a Arena,
        poses: &PoseLanes<'_>,
        root: &WideAffine<S>,
    ) -> Composed<'a, S> {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut locals = ArenaVec::with_capacity_in(self.links.len(), arena);
                let mut frames = ArenaVec::with_capacity_in(self.links.len(), arena);
                locals.push(WideTransform {
                    translation: WideVec3::splat(simd, glam::Vec3::ZERO),
                    rotation: WideQuat::identity(simd),
                    scale: WideVec3::splat(simd, glam::Vec3::ONE),
                });
                frames.push(*root);
                for &(node, parent) in &self.links[1..] {
                    let local = poses.local(simd, node as usize);
                    locals.push(local);
                    frames.push(frames[parent as usize].times(&local.to_affine()));
                }
                Composed { locals, frames }
            },
        )
    }
}
