//! Spring bones.

mod bone;
mod chain;
mod collider;
mod saving;
mod strand;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, DAffine3, Vec3};

use bone::{Bone, STEP, Swing, Tail};
pub(crate) use chain::CheckedChain;
pub use chain::{SpringChain, SpringOptions};
pub use collider::Collider;
pub(crate) use collider::Shape;
use saving::{FORMAT, read_frame, write_frame};
use strand::Strand;

use super::kernels::geometry;
use super::space;
use crate::error::Error;
use crate::math::Bounds;
use crate::pose::{ModelPose, Pose};
use crate::skeleton::Skeleton;
use crate::snapshot;

/// No more of one frame is simulated, in seconds.
const LONGEST_FRAME: f64 = 0.25;

/// One character's hair, tails and capes, which swing behind its movement. Clone it for another.
///
/// It steps 60 times a second whatever the frame rate, moving the character smoothly between frames.
#[derive(Clone, Debug)]
pub struct Springs {
    skeleton: Skeleton,
    /// What it was built from, for writing it to a file.
    chains: Arc<[CheckedChain]>,
    strands: Vec<Strand>,
    /// Parents first.
    bones: Vec<Bone>,
    /// The nodes that bones, colliders and centres depend on, parents first.
    nodes: Vec<usize>,
    /// By node, from its space to the world.
    frames: Vec<DAffine3>,
    teleport_distance: f64,
    /// The last frame's placement, unless the springs have been reset since.
    placement: Option<DAffine3>,
    since_step: f64,
    fingerprint: u64,
}

impl Springs {
    #[cfg(any(feature = "gltf", feature = "export"))]
    pub(crate) const STEPS_PER_SECOND: f32 = bone::STEPS_PER_SECOND;

    /// Builds springs from any number of chains. One may hang from another.
    ///
    /// # Errors
    /// If a chain has no bone, a node does not exist, a joint is not below the one before or turns
    /// in two chains, or a number is negative or not finite where that makes no sense.
    pub fn new(
        skeleton: &Skeleton,
        chains: impl IntoIterator<Item = SpringChain>,
    ) -> Result<Self, Error> {
        let count = skeleton.node_count();
        let mut taken = vec![false; count];
        let mut needed = vec![false; count];
        let mut claimed = Vec::new();
        let mut strands = Vec::new();
        let mut bones = Vec::new();
        let mut fingerprint = skeleton.fingerprint();
        for (strand, chain) in chains.into_iter().enumerate() {
            let chain = chain
                .claim(skeleton, &mut taken)
                .map_err(|error| match error {
                    Error::Invalid {
                        place,
                        message: reason,
                    } => Error::invalid(format!("chains[{strand}].{place}"), reason),
                    other => other,
                })?;
            let tails = chain.joints[1..].iter().copied().map(Tail::Node);
            let tails = tails.chain(chain.tip.map(|tip| Tail::Tip(tip.as_dvec3())));
            for ((&node, &options), tail) in chain.joints.iter().zip(&chain.options).zip(tails) {
                bones.push(Bone::new(node, tail, options, strand));
            }
            let carriers = chain.colliders.iter().map(|collider| collider.node);
            for node in carriers
                .chain(chain.center)
                .chain(chain.joints.last().copied())
            {
                needed[node] = true;
            }
            strands.push(Strand::new(&chain));
            fingerprint
                .index(chain.joints.len())
                .flag(chain.tip.is_some())
                .flag(chain.plane.is_some());
            fingerprint
                .index(chain.colliders.len())
                .optional_index(chain.center);
            for &joint in &chain.joints {
                fingerprint.index(joint);
            }
            claimed.push(chain);
        }
        for node in skeleton.depth_first().rev() {
            if let Some(parent) = skeleton.parent(node) {
                needed[parent] |= needed[node];
            }
        }
        let nodes: Vec<usize> = skeleton
            .depth_first()
            .filter(|&node| needed[node])
            .collect();
        Ok(Self {
            skeleton: skeleton.clone(),
            teleport_distance: if bones.is_empty() {
                0.0
            } else {
                teleport_distance(skeleton, &bones)
            },
            frames: vec![DAffine3::IDENTITY; nodes.iter().max().map_or(0, |last| last + 1)],
            bones: link(skeleton, bones),
            chains: claimed.into(),
            strands,
            nodes,
            placement: None,
            since_step: 0.0,
            fingerprint: fingerprint.finish(),
        })
    }

    /// Sets how far, in model units, a chain's top may move in one frame before that counts as a
    /// teleport and [resets](Self::reset) the springs. The default is twice the rest pose's size.
    #[must_use]
    pub fn with_teleport_distance(self, distance: f32) -> Self {
        Self {
            teleport_distance: distance.into(),
            ..self
        }
    }

    pub(crate) fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    pub(crate) fn chains(&self) -> &[CheckedChain] {
        &self.chains
    }

    pub(crate) fn teleport_distance(&self) -> f32 {
        self.teleport_distance as f32
    }

    /// Whether there is nothing to swing.
    pub fn is_empty(&self) -> bool {
        self.bones.is_empty()
    }

    /// The joints that swing, parents first.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = usize> {
        self.bones.iter().map(|bone| bone.node)
    }

    /// Makes the next [`update`](Self::update) start at rest in its pose: for a teleport or a cut.
    pub fn reset(&mut self) {
        self.placement = None;
    }

    /// Appends the place and the speed of every bone to `bytes`, for [`restore`](Self::restore).
    pub fn save(&self, bytes: &mut Vec<u8>) {
        // Bones that are not finite start again at rest, as they do without a placement.
        let placement = self
            .placement
            .filter(|_| self.bones.iter().all(Bone::is_finite));
        snapshot::write(&FORMAT, self.fingerprint, bytes, |writer| {
            writer.optional(placement, write_frame);
            writer.f64(self.since_step, 0.0);
            self.strands.iter().for_each(|strand| strand.save(writer));
            self.bones.iter().for_each(|bone| bone.save(writer));
        });
    }

    /// Returns exactly to what was [saved](Self::save), without allocating. The next
    /// [`update`](Self::update) needs a freshly evaluated pose.
    ///
    /// # Errors
    /// If the bytes are damaged, of a newer version, or for other chains. Nothing has then changed.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.read(bytes, snapshot::BOTH_PASSES)
    }

    pub(crate) fn read(&mut self, bytes: &[u8], passes: &[bool]) -> Result<(), Error> {
        snapshot::read(&FORMAT, self.fingerprint, bytes, passes, |reader, keeps| {
            let placement = reader.optional(read_frame)?;
            let since_step = reader.f64(0.0)?;
            reader.check((0.0..STEP).contains(&since_step), "the time since a step")?;
            for strand in &mut self.strands {
                strand.restore(reader, keeps)?;
            }
            for bone in &mut self.bones {
                bone.restore(reader, keeps)?;
            }
            if keeps {
                self.placement = placement;
                self.since_step = since_step;
            }
            Ok(())
        })
    }

    /// Moves `dt` seconds on, and swings the bones of `pose`. Call it after all else that edits the
    /// pose. `placement` leads from model space to the world.
    ///
    /// A `dt` that is negative or not finite counts as 0. Of a longer frame, a quarter of a second
    /// is simulated, and the change in placement is not felt.
    pub fn update(&mut self, pose: &mut Pose, placement: impl Into<Affine3A>, dt: f32) {
        self.update_precisely(pose, placement.into().as_daffine3(), dt);
    }

    pub(crate) fn update_precisely(&mut self, pose: &mut Pose, placement: DAffine3, dt: f32) {
        self.skeleton.check_fits(pose.skeleton());
        self.bones.iter_mut().rev().for_each(|bone| bone.undo(pose));
        if geometry::inverse(placement).is_none() {
            return self.reset();
        }
        let dt = if dt.is_finite() {
            dt.max(0.0).into()
        } else {
            0.0
        };
        self.compose(pose, placement, false);
        if self.advance(placement, dt) {
            self.simulate(dt.min(LONGEST_FRAME));
        } else {
            self.bones
                .iter_mut()
                .for_each(|bone| bone.settle(&self.frames));
            self.since_step = 0.0;
        }
        self.compose(pose, placement, true);
    }

    /// Finds each node's frame, and if `shows`, first poses the bone that it heads.
    fn compose(&mut self, pose: &mut Pose, placement: DAffine3, shows: bool) {
        let mut bones = self.bones.iter_mut().peekable();
        for &node in &self.nodes {
            let parent = self
                .skeleton
                .parent(node)
                .map_or(placement, |parent| self.frames[parent]);
            if let Some(bone) = bones.next_if(|bone| shows && bone.node == node) {
                bone.show(
                    pose,
                    parent,
                    &self.strands[bone.strand],
                    self.since_step / STEP,
                );
            }
            self.frames[node] = parent * space::affine(pose.local(node));
        }
    }

    /// Takes in a new frame, and returns whether it follows on from the last.
    fn advance(&mut self, placement: DAffine3, dt: f64) -> bool {
        let before = self.placement.replace(placement);
        let unfelt = match before {
            // With no time to feel it in, movement would all land on the next step.
            Some(before) if dt > LONGEST_FRAME || dt == 0.0 => strand::movement(before, placement),
            _ => DAffine3::IDENTITY,
        };
        for strand in &mut self.strands {
            strand.advance(&self.frames, placement, unfelt);
        }
        let mut follows = before.is_some();
        for bone in &mut self.bones {
            let strand = &self.strands[bone.strand];
            let jump = bone.advance(&self.frames, strand.carry);
            follows &= jump <= self.teleport_distance * strand.scale && bone.is_finite();
        }
        follows
    }

    fn simulate(&mut self, dt: f64) {
        self.since_step += dt;
        while self.since_step >= STEP {
            self.since_step -= STEP;
            let progress = 1.0 - self.since_step / dt;
            for index in 0..self.bones.len() {
                let above = self.bones[index].above;
                let above = above.map_or_else(Swing::default, |(above, _)| self.bones[above].swing);
                let bone = &mut self.bones[index];
                bone.step(above, &self.strands[bone.strand], progress);
            }
        }
    }
}

/// Puts bones in the order of the tree, and tells each of the nearest above it.
fn link(skeleton: &Skeleton, bones: Vec<Bone>) -> Vec<Bone> {
    let mut by_node: HashMap<_, _> = bones.into_iter().map(|bone| (bone.node, bone)).collect();
    let mut linked = Vec::new();
    let mut nearest = vec![None; skeleton.node_count()];
    for node in skeleton.depth_first() {
        nearest[node] = skeleton.parent(node).and_then(|parent| nearest[parent]);
        if let Some(mut bone) = by_node.remove(&node) {
            bone.above = nearest[node].replace((linked.len(), node));
            linked.push(bone);
        }
    }
    linked
}

/// Twice the diagonal of the box around the rest pose's nodes and tips.
fn teleport_distance(skeleton: &Skeleton, bones: &[Bone]) -> f64 {
    let rest = ModelPose::new(&Pose::new(skeleton));
    let nodes = skeleton.depth_first().map(|node| (node, Vec3::ZERO));
    let tips = bones
        .iter()
        .filter_map(|bone| Some((bone.node, bone.tip()?)));
    let place = |(node, point)| rest.transform(node).transform_point3(point);
    let bounds: Bounds = nodes.chain(tips).map(place).collect();
    2.0 * bounds.size().as_dvec3().length()
}
