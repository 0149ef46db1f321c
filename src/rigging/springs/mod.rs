//! Spring bones.

mod chain;
mod collider;
mod confinement;
mod layout;
mod saving;
mod simulation;
mod state;

use std::sync::Arc;

use arrayvec::ArrayVec;
pub(crate) use chain::CheckedChain;
pub use chain::{SpringChain, SpringOptions};
pub use collider::Collider;
pub(crate) use collider::Shape;
use glam::{Affine3A, Vec3};
use layout::{Layout, Tail};
use saving::{Edit, FORMAT};
pub(crate) use state::Frame;
use state::State;

use crate::error::{Error, require};
use crate::math::Bounds;
use crate::pose::{ModelPose, Pose};
use crate::simd::{InstructionSet, MOST_LANES};
use crate::skeleton::{NodeRef, Skeleton};
use crate::snapshot;

/// The most colliders in a file, counted again for each joint that uses them, and for each of a VRM's groups. Without this a small
/// file could take any amount of memory and of each frame's time.
pub(crate) const MOST_COLLIDER_USES: usize = 200_000;

/// One character's hair, tails and capes, which swing behind its movement. Clone it for another.
///
/// It steps 60 times a second whatever the frame rate, moving the character smoothly between frames.
#[derive(Clone, Debug)]
pub struct Springs {
    layout: Arc<Layout>,
    teleport_distance: f32,
    state: State,
    /// For each bone, what the last [`update`](Self::update) did to the pose.
    edits: Vec<Edit>,
}

impl Springs {
    #[cfg(any(feature = "gltf", feature = "export"))]
    pub(crate) const STEPS_PER_SECOND: f32 = layout::STEPS_PER_SECOND;

    /// Builds springs from any number of chains. One may hang from another.
    ///
    /// # Errors
    /// If a chain has no bone, a node does not exist, a joint is not below the one before or turns
    /// in two chains, or a number is negative or not finite where that makes no sense.
    pub fn new(
        skeleton: &Skeleton,
        chains: impl IntoIterator<Item = SpringChain>,
    ) -> Result<Self, Error> {
        let mut taken = vec![false; skeleton.node_count()];
        let claim = |(index, chain): (usize, SpringChain)| {
            chain
                .claim(skeleton, &mut taken)
                .map_err(|error| match error {
                    Error::Invalid {
                        place,
                        message: reason,
                    } => Error::invalid(format!("chains[{index}].{place}"), reason),
                    other => other,
                })
        };
        let layout = Layout::new(
            skeleton,
            chains
                .into_iter()
                .enumerate()
                .map(claim)
                .collect::<Result<_, _>>()?,
            Vec::new(),
        )?;
        Ok(Self {
            teleport_distance: if layout.bones.is_empty() {
                0.0
            } else {
                teleport_distance(&layout)
            },
            state: State {
                points: vec![[0.0; 4]; layout.point_count()],
                placement: None,
                since_step: 0.0,
            },
            edits: vec![None; layout.bones.len()],
            layout: Arc::new(layout),
        })
    }

    /// Sets how far, in model units, a chain's top may move in one frame before that counts as a
    /// teleport and [resets](Self::reset) the springs. The default is twice the rest pose's size.
    #[must_use]
    pub fn with_teleport_distance(self, distance: f32) -> Self {
        Self {
            teleport_distance: distance,
            ..self
        }
    }

    /// Ties each of these chains to the next, as the strips of a cape are. Each is given by its first joint, and a skirt's ends
    /// with its first again. Their tails then part by at most a quarter more than they are posed, and no capsule passes between them.
    ///
    /// # Errors
    /// If there are fewer than two, a joint starts no chain, or one chain hangs from another.
    pub fn with_ties(
        self,
        chains: impl IntoIterator<Item = impl Into<NodeRef>>,
    ) -> Result<Self, Error> {
        let joints = chains
            .into_iter()
            .map(|joint| joint.into().resolve(self.skeleton(), "the tie"));
        let joints = joints.collect::<Result<Vec<_>, _>>()?;
        require!(joints.len() > 1, "the tie", "it needs two chains");
        let ties = self
            .ties()
            .iter()
            .chain(joints.array_windows())
            .copied()
            .collect();
        self.tied(ties)
    }

    /// With these ties in place of its own.
    pub(crate) fn tied(self, ties: Vec<[usize; 2]>) -> Result<Self, Error> {
        if ties == self.ties() {
            return Ok(self);
        }
        require!(
            ties.len() <= 2 * self.chains().len(),
            "the tie",
            "there may be twice as many ties as chains"
        );
        let layout = Layout::new(self.skeleton(), self.chains().to_vec(), ties)?;
        Ok(Self {
            layout: Arc::new(layout),
            ..self
        })
    }

    pub(crate) fn ties(&self) -> &[[usize; 2]] {
        &self.layout.ties
    }

    pub(crate) fn skeleton(&self) -> &Skeleton {
        &self.layout.skeleton
    }

    pub(crate) fn chains(&self) -> &[CheckedChain] {
        &self.layout.chains
    }

    pub(crate) fn teleport_distance(&self) -> f32 {
        self.teleport_distance
    }

    /// Whether there is nothing to swing.
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    /// The joints that swing, parents first.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = usize> {
        self.layout.bones.iter().map(|bone| bone.node)
    }

    /// Makes the next [`update`](Self::update) start at rest in its pose: for a teleport or a cut.
    pub fn reset(&mut self) {
        self.state.placement = None;
    }

    /// Starts at rest in the `pose` of the last frame, and then takes the swing of each bone that `old` has too. `old_nodes` has
    /// each node's index there.
    pub(crate) fn carry_over(&mut self, old: &Self, old_nodes: &[Option<usize>], pose: &Pose) {
        let Some(placement) = old.state.placement else {
            return;
        };
        self.reset();
        state::update(
            &self.layout,
            self.teleport_distance,
            InstructionSet::active(),
            &mut [&mut self.state],
            &mut [&mut pose.clone()],
            &[Frame { placement, dt: 0.0 }],
        );
        self.state
            .copy_bones(&old.state, &self.layout.bones_in(&old.layout, old_nodes));
    }

    /// Appends the place and the speed of every bone to `bytes`, for [`restore`](Self::restore).
    pub fn save(&self, bytes: &mut Vec<u8>) {
        snapshot::write(&FORMAT, self.layout.fingerprint, bytes, |writer| {
            saving::write(writer, &self.state, &self.edits)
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
        let Self {
            layout,
            state,
            edits,
            ..
        } = self;
        snapshot::read(
            &FORMAT,
            layout.fingerprint,
            bytes,
            passes,
            |reader, keeps| saving::read(reader, layout, state, edits, keeps),
        )
    }

    /// Moves `dt` seconds on, and swings the bones of `pose`. Call it after all else that edits the
    /// pose. `placement` leads from model space to the world.
    ///
    /// A `dt` that is negative or not finite counts as 0. Of a longer frame, a quarter of a second
    /// is simulated, and the change in placement is not felt.
    pub fn update(&mut self, pose: &mut Pose, placement: impl Into<Affine3A>, dt: f32) {
        let Self {
            layout,
            teleport_distance,
            state,
            edits,
        } = self;
        layout.skeleton.check_fits(pose.skeleton());
        let edited = || layout.bones.iter().map(|bone| layout.edited_node(bone));
        // The last edit is taken back if the pose still has it, or else it would count as animation.
        for (node, edit) in edited().zip(&*edits).rev() {
            if let Some((node, [before, after])) = node.zip(*edit)
                && pose.local(node) == after
            {
                pose.set_local(node, before);
            }
        }
        for (node, edit) in edited().zip(&mut *edits) {
            *edit = node.map(|node| [pose.local(node); 2]);
        }
        let frame = Frame {
            placement: placement.into().as_daffine3(),
            dt,
        };
        state::update(
            layout,
            *teleport_distance,
            InstructionSet::active(),
            &mut [state],
            &mut [pose],
            &[frame],
        );
        for (node, edit) in edited().zip(edits) {
            *edit = node
                .zip(*edit)
                .map(|(node, [before, _])| [before, pose.local(node)]);
        }
    }

    /// For copies of these springs with freshly evaluated poses, at most as many as `set` has lanes.
    pub(crate) fn update_copies(
        &self,
        set: InstructionSet,
        copies: &mut [&mut Self],
        poses: &mut [&mut Pose],
        frames: &[Frame],
    ) {
        let mut states =
            ArrayVec::<_, MOST_LANES>::from_iter(copies.iter_mut().map(|copy| &mut copy.state));
        state::update(
            &self.layout,
            self.teleport_distance,
            set,
            &mut states,
            poses,
            frames,
        );
    }
}

/// Twice the diagonal of the box around the rest pose's nodes and tips.
fn teleport_distance(layout: &Layout) -> f32 {
    let rest = ModelPose::new(&Pose::new(&layout.skeleton));
    let nodes = layout.skeleton.depth_first().map(|node| (node, Vec3::ZERO));
    let tips = layout.bones.iter().filter_map(|bone| match bone.tail {
        Tail::Tip(tip) => Some((bone.node, tip)),
        Tail::Node(_) => None,
    });
    let place = |(node, point)| rest.transform(node).transform_point3(point);
    let bounds: Bounds = nodes.chain(tips).map(place).collect();
    (2.0 * bounds.size().as_dvec3().length()) as f32
}
