//! What all copies of one set of springs share: their bones and colliders, and where each keeps its points.

use std::collections::HashMap;

use glam::Vec3;

use super::chain::{CheckedChain, SpringOptions};
use super::collider::{CheckedCollider, Shape};
use crate::rigging::ancestry::Ancestry;
use crate::rigging::{PlaneConstraint, PlaneRotation};
use crate::skeleton::Skeleton;

/// VRM's constants are per frame, and are read as meant for 60 frames a second.
pub(super) const STEPS_PER_SECOND: f32 = 60.0;
/// In seconds.
pub(super) const STEP: f64 = 1.0 / STEPS_PER_SECOND as f64;
/// A bone's *points*: its posed head, the posed bone, and its tail and its deflection at each of the last two steps. The head is from
/// that of the bone above, if there is one.
pub(super) const BONE_POINTS: usize = 6;

/// A copy's points are those of each bone, two for each shape, and the four columns of each centre's frame. They lie along the world's
/// axes, from the placement's origin, so no scale or mirror matters and they are as exact anywhere.
#[derive(Debug)]
pub(super) struct Layout {
    pub skeleton: Skeleton,
    /// What it was built from, for writing it to a file.
    pub chains: Vec<CheckedChain>,
    pub strands: Vec<Strand>,
    /// Parents first.
    pub bones: Vec<Bone>,
    /// Chains with one centre share theirs.
    pub shapes: Vec<CarriedShape>,
    /// Their nodes. A *carry* is 0 for the world, or else one more than an index here.
    pub centers: Vec<usize>,
    pub ancestry: Ancestry,
    /// The bones, level by level. A bone waits for the one above it, so those of other chains are worked out meanwhile.
    pub step_order: Vec<usize>,
    /// The places from each topmost bone down to the last below it, likewise, each with the bone that it heads.
    pub swinging: Vec<(usize, Option<usize>)>,
    pub fingerprint: u64,
}

/// What a chain's bones share.
#[derive(Debug)]
pub(super) struct Strand {
    /// Among the shapes.
    pub colliders: Vec<usize>,
    pub plane: Option<(usize, PlaneRotation)>,
    pub carry: usize,
}

/// A collider, or the plane that a chain is held in.
#[derive(Debug)]
pub(super) struct CarriedShape {
    /// None for model space.
    pub node: Option<usize>,
    pub shape: Shape,
    pub carry: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Tail {
    Node(usize),
    Tip(Vec3),
}

#[derive(Debug)]
pub(super) struct Bone {
    pub node: usize,
    pub strand: usize,
    /// The index of the nearest bone above.
    pub above: Option<usize>,
    pub tail: Tail,
    pub options: SpringOptions,
    /// The share of its speed that the tail keeps over a step.
    pub inertia: f32,
}

impl Layout {
    pub fn new(skeleton: &Skeleton, chains: Vec<CheckedChain>) -> Self {
        let (mut bones, mut strands, mut centers) = (Vec::new(), Vec::new(), Vec::new());
        let (mut shapes, mut carries) = (Shapes::default(), HashMap::new());
        let mut fingerprint = skeleton.fingerprint();
        for (strand, chain) in chains.iter().enumerate() {
            let tails = chain.joints[1..]
                .iter()
                .copied()
                .map(Tail::Node)
                .chain(chain.tip.map(Tail::Tip));
            for ((&node, &options), tail) in chain.joints.iter().zip(&chain.options).zip(tails) {
                let inertia = libm::exp(-f64::from(options.damping) * STEP) as f32;
                bones.push(Bone {
                    node,
                    strand,
                    above: None,
                    tail,
                    options,
                    inertia,
                });
            }
            let carry = chain.center.map_or(0, |node| {
                *carries.entry(node).or_insert_with(|| {
                    centers.push(node);
                    centers.len()
                })
            });
            strands.push(Strand {
                colliders: chain
                    .colliders
                    .iter()
                    .map(|collider| shapes.collider(collider, carry))
                    .collect(),
                plane: chain
                    .plane
                    .map(|plane| (shapes.plane(&plane, carry), plane.rotation)),
                carry,
            });
            fingerprint
                .index(chain.joints.len())
                .flag(chain.tip.is_some())
                .flag(chain.plane.is_some());
            fingerprint
                .index(chain.colliders.len())
                .optional_index(chain.center);
            chain
                .joints
                .iter()
                .for_each(|&joint| _ = fingerprint.index(joint));
        }
        let carriers = shapes
            .all
            .iter()
            .filter_map(|shape| shape.node)
            .chain(centers.iter().copied());
        let ancestry = Ancestry::new(
            skeleton,
            carriers.chain(
                chains
                    .iter()
                    .filter_map(|chain| chain.joints.last().copied()),
            ),
        );
        bones.sort_by_key(|bone| ancestry.place(bone.node));
        let swinging = link(&ancestry, &mut bones);
        Self {
            skeleton: skeleton.clone(),
            step_order: swinging.iter().filter_map(|&(_, bone)| bone).collect(),
            swinging,
            shapes: shapes.all,
            fingerprint: fingerprint.finish(),
            chains,
            strands,
            bones,
            centers,
            ancestry,
        }
    }

    #[inline(always)]
    pub fn first_point_of_shape(&self, shape: usize) -> usize {
        BONE_POINTS * self.bones.len() + 2 * shape
    }

    #[inline(always)]
    pub fn first_point_of_center(&self, center: usize) -> usize {
        self.first_point_of_shape(self.shapes.len()) + 4 * center
    }

    pub fn point_count(&self) -> usize {
        self.first_point_of_center(self.centers.len())
    }

    /// The places between a bone's tail and its head, upwards.
    #[inline(always)]
    pub fn between(&self, bone: &Bone) -> impl Iterator<Item = usize> {
        let head = self.ancestry.place(bone.node);
        let first = match bone.tail {
            Tail::Node(tail) => self.ancestry.parent(self.ancestry.place(tail)),
            Tail::Tip(_) => head,
        };
        std::iter::successors(Some(first), |&place| Some(self.ancestry.parent(place)))
            .take_while(move |&place| place != head)
    }

    /// The node that a bone turns, or slides if its rotation is locked.
    #[inline]
    pub fn edited_node(&self, bone: &Bone) -> Option<usize> {
        match (
            self.strands[bone.strand]
                .plane
                .map_or(PlaneRotation::Free, |(_, rotation)| rotation),
            bone.tail,
        ) {
            (PlaneRotation::Locked, Tail::Tip(_)) => None,
            (PlaneRotation::Locked, Tail::Node(tail)) => Some(tail),
            _ => Some(bone.node),
        }
    }
}

#[derive(Default)]
struct Shapes {
    all: Vec<CarriedShape>,
    /// By node, carry and the bits of the shape.
    known: HashMap<(usize, usize, [u32; 8]), usize>,
}

impl Shapes {
    fn collider(
        &mut self,
        &CheckedCollider { node, shape }: &CheckedCollider,
        carry: usize,
    ) -> usize {
        let numbers = match shape {
            Shape::Capsule {
                ends,
                radius,
                keeps_in,
            } => [ends[0].extend(radius), ends[1].extend(keeps_in.into())],
            Shape::Plane { point, normal } => [point.extend(-1.0), normal.extend(-1.0)],
        };
        *self
            .known
            .entry((node, carry, bytemuck::cast(numbers)))
            .or_insert_with(|| {
                self.all.push(CarriedShape {
                    node: Some(node),
                    shape,
                    carry,
                });
                self.all.len() - 1
            })
    }

    fn plane(&mut self, plane: &PlaneConstraint, carry: usize) -> usize {
        let shape = Shape::Plane {
            point: plane.point.as_vec3(),
            normal: plane.normal.as_vec3(),
        };
        self.all.push(CarriedShape {
            node: None,
            shape,
            carry,
        });
        self.all.len() - 1
    }
}

/// Tells each bone of the nearest above it, and gives [`Layout::swinging`].
fn link(ancestry: &Ancestry, bones: &mut [Bone]) -> Vec<(usize, Option<usize>)> {
    let places = 1..ancestry.place_count();
    let mut headed = vec![None; places.end];
    for (index, bone) in bones.iter().enumerate() {
        headed[ancestry.place(bone.node)] = Some(index);
    }
    let mut nearest = vec![None; places.end];
    for place in places.clone() {
        let above = nearest[ancestry.parent(place)];
        nearest[place] = headed[place].or(above);
        headed[place]
            .into_iter()
            .for_each(|bone| bones[bone].above = above);
    }
    let mut carries_bone = Vec::from_iter(headed.iter().map(Option::is_some));
    for place in places.clone().rev() {
        carries_bone[ancestry.parent(place)] |= carries_bone[place];
    }
    let mut swinging = Vec::from_iter(
        places
            .clone()
            .filter(|&place| nearest[place].is_some() && carries_bone[place]),
    );
    let mut levels = vec![0; places.end];
    swinging
        .iter()
        .for_each(|&place| levels[place] = levels[ancestry.parent(place)] + 1);
    swinging.sort_by_key(|&place| levels[place]);
    swinging
        .into_iter()
        .map(|place| (place, headed[place]))
        .collect()
}
