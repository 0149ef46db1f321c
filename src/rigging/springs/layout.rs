//! What all copies of one set of springs share: their bones and colliders, and where each keeps its points.

use std::collections::HashMap;

use glam::Vec3;

use super::chain::{CheckedChain, SpringOptions};
use super::collider::{CheckedCollider, Shape};
use crate::anatomy::geometry::Segment;
use crate::error::{Error, require};
use crate::pose::{ModelPose, Pose};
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

/// A bone stays this share as far from a collider as its tail does, so that one that starts on the surface need not be a tangent.
const GRAZING: f32 = 0.97;
/// A bone that starts within this share of a capsule's radius cannot graze it, and would be flung round its core. Only its tail collides.
const BURIED: f32 = 0.75;

/// A copy's points are those of each bone, two for each shape, and the four columns of each centre's frame. They lie along the world's
/// axes, from the placement's origin, so no scale or mirror matters and they are as exact anywhere.
#[derive(Debug)]
pub(super) struct Layout {
    pub skeleton: Skeleton,
    /// What it was built from, for writing it to a file.
    pub chains: Vec<CheckedChain>,
    /// Likewise: the first joints of chains that are tied together.
    pub ties: Vec<[usize; 2]>,
    pub strands: Vec<Strand>,
    /// Parents first.
    pub bones: Vec<Bone>,
    /// Chains with one centre share theirs.
    pub shapes: Vec<CarriedShape>,
    /// Their nodes. A *carry* is 0 for the world, or else one more than an index here.
    pub centers: Vec<usize>,
    pub ancestry: Ancestry,
    /// The bones, level by level. A bone waits for the one above it, so those of other chains are worked out meanwhile.
    pub levels: Vec<Level>,
    /// The places from each topmost bone down to the last below it, likewise, each with the bone that it heads.
    pub swinging: Vec<(usize, Option<usize>)>,
    pub fingerprint: u64,
}

/// The bones that have as many others above them.
#[derive(Debug, Default)]
pub(super) struct Level {
    pub bones: Vec<usize>,
    pub rungs: Vec<Rung>,
}

/// What ties the tails of two bones together.
#[derive(Debug)]
pub(super) struct Rung {
    pub bones: [usize; 2],
    /// Each capsule of either chain, with how far the rung stays from its core.
    pub clearances: Vec<(usize, f32)>,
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

#[derive(Clone, Copy, Debug, PartialEq)]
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
    /// For each of its strand's colliders, how far the bone itself stays from the core. It is 0 where only the tail collides.
    pub clearances: Vec<f32>,
}

impl Layout {
    pub fn new(
        skeleton: &Skeleton,
        chains: Vec<CheckedChain>,
        ties: Vec<[usize; 2]>,
    ) -> Result<Self, Error> {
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
                    clearances: Vec::new(),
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
        let rest = Resting::new(skeleton, &shapes.all);
        for bone in &mut bones {
            let (line, colliders) = (rest.line(bone), &strands[bone.strand].colliders);
            bone.clearances = colliders
                .iter()
                .map(|&shape| rest.clearance(shape, line, bone.options.radius))
                .collect();
        }
        let (mut levels, mut depths) = (Vec::<Level>::new(), Vec::new());
        for (index, bone) in bones.iter().enumerate() {
            depths.push(bone.above.map_or(0, |above| depths[above] + 1));
            levels.resize_with(levels.len().max(depths[index] + 1), Level::default);
            levels[depths[index]].bones.push(index);
        }
        let mut strand_bones = vec![Vec::new(); chains.len()];
        bones
            .iter()
            .enumerate()
            .for_each(|(index, bone)| strand_bones[bone.strand].push(index));
        let firsts =
            HashMap::<_, _>::from_iter(strand_bones.iter().map(|own| (bones[own[0]].node, own)));
        for tie in &ties {
            let chain = |joint: usize| {
                let name = if joint < skeleton.node_count() {
                    skeleton.name(joint)
                } else {
                    ""
                };
                firsts.get(&joint).ok_or_else(|| {
                    Error::invalid(
                        "the tie",
                        format_args!("no chain starts at node {joint}, {name:?}"),
                    )
                })
            };
            let (one, other) = (chain(tie[0])?, chain(tie[1])?);
            require!(
                tie[0] != tie[1] && depths[one[0]] == depths[other[0]],
                "the tie",
                "{:?} and {:?} are not two chains that hang side by side",
                skeleton.name(tie[0]),
                skeleton.name(tie[1])
            );
            for pair in one.iter().zip(*other).map(|(&one, &other)| [one, other]) {
                let own = pair.map(|bone| &bones[bone]);
                let mut colliders = own.map(|bone| &strands[bone.strand].colliders[..]).concat();
                colliders.sort_unstable();
                colliders.dedup();
                let (line, radius) = (own.map(|bone| rest.line(bone)[1]), own[0].options.radius);
                let clearances = colliders
                    .into_iter()
                    .map(|shape| (shape, rest.clearance(shape, line, radius)));
                levels[depths[pair[0]]].rungs.push(Rung {
                    bones: pair,
                    clearances: clearances.filter(|own| own.1 > 0.0).collect(),
                });
            }
        }
        Ok(Self {
            skeleton: skeleton.clone(),
            shapes: shapes.all,
            fingerprint: fingerprint.finish(),
            levels,
            swinging,
            chains,
            ties,
            strands,
            bones,
            centers,
            ancestry,
        })
    }

    /// For each bone, its index in `old` if it has the same head and tail there, and the same bones above it. `old_nodes` has
    /// each node's index there.
    pub fn bones_in(&self, old: &Self, old_nodes: &[Option<usize>]) -> Vec<Option<usize>> {
        let by_node = HashMap::<_, _>::from_iter(old.bones.iter().map(|bone| bone.node).zip(0..));
        let mut found: Vec<Option<usize>> = Vec::new();
        for bone in &self.bones {
            let tail = match bone.tail {
                Tail::Node(node) => old_nodes[node].map(Tail::Node),
                tip @ Tail::Tip(_) => Some(tip),
            };
            let above = bone.above.map(|above| found[above]);
            let index = old_nodes[bone.node].and_then(|node| by_node.get(&node).copied());
            found.push(index.filter(|&index: &usize| {
                let before = &old.bones[index];
                tail == Some(before.tail) && above == before.above.map(Some)
            }));
        }
        found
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

/// The bones and the colliders in the rest pose.
struct Resting<'a> {
    pose: ModelPose,
    shapes: &'a [CarriedShape],
}

impl<'a> Resting<'a> {
    fn new(skeleton: &Skeleton, shapes: &'a [CarriedShape]) -> Self {
        Self {
            pose: ModelPose::new(&Pose::new(skeleton)),
            shapes,
        }
    }

    /// A bone's head and tail.
    fn line(&self, bone: &Bone) -> [Vec3; 2] {
        let frame = self.pose.transform(bone.node);
        let tail = match bone.tail {
            Tail::Node(tail) => self.pose.transform(tail).translation.into(),
            Tail::Tip(tip) => frame.transform_point3(tip),
        };
        [frame.translation.into(), tail]
    }

    /// How far a line of this `radius` is to stay from a capsule's core. One that was modelled nearer may stay so, as hair that
    /// grows out of a head must.
    fn clearance(&self, shape: usize, [start, end]: [Vec3; 2], radius: f32) -> f32 {
        let CarriedShape {
            node: Some(node),
            shape:
                Shape::Capsule {
                    ends,
                    radius: own,
                    keeps_in: false,
                },
            ..
        } = self.shapes[shape]
        else {
            return 0.0;
        };
        let [from, to] = ends.map(|end| self.pose.transform(node).transform_point3(end));
        let core = Segment::new(from, to);
        if core.distance(start) < BURIED * own {
            return 0.0;
        }
        let distances =
            (0..=16_u8).map(|step| core.distance(start.lerp(end, f32::from(step) / 16.0)));
        GRAZING * distances.fold(own + radius, f32::min)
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
