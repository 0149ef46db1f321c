//! Where the nodes of one piece of an outfit go on a body.

use std::collections::HashSet;

use glam::{Affine3A, Vec3};

use super::Asset;
use crate::anatomy::Humanoid;
use crate::error::{Error, require};
use crate::math::{Bounds, Transform};
use crate::pose::{ModelPose, Pose};
use crate::skeleton::{Node, Skeleton, match_nodes};

/// Two joints rest at one place if they are within this share of the body's size.
const SAME_PLACE: f32 = 0.002;
/// The cosine of the angle within which two bones count as pointing alike on their parents.
const SAME_WAY: f32 = 0.8;
/// The share of the body's size from which one bone that points another way shows.
const LONG_BONE: f32 = 0.08;

/// How a piece's joints are laid on the body's.
#[derive(Clone, Copy)]
enum Fit {
    /// They rest at the same places, so their axes may differ at will.
    InPlace,
    /// Both stand in VRM's T pose, so each is only moved to the body's.
    Moved,
    /// The piece is of another build or pose, and both use their axes alike.
    ByAxes,
}

impl Fit {
    /// From the space of a piece's joint to that of the body's, given both at rest.
    fn correction(self, own: Affine3A, body: Affine3A) -> Affine3A {
        let correction = match self {
            Self::InPlace => body.inverse() * own,
            Self::Moved => {
                body.inverse()
                    * Affine3A {
                        translation: body.translation,
                        ..own
                    }
            }
            Self::ByAxes => Affine3A::IDENTITY,
        };
        if correction.is_finite() {
            correction
        } else {
            Affine3A::IDENTITY
        }
    }
}

/// A node of the dressed skeleton, and the transform into its space from that of the piece's node.
#[derive(Clone, Copy)]
pub(super) struct JointMapping {
    pub node: usize,
    pub correction: Affine3A,
}

/// Each list is by the piece's nodes.
pub(super) struct Fitting {
    /// None for a node that is left behind.
    pub seats: Vec<Option<JointMapping>>,
    /// The new node for its meshes, if it has any.
    pub holders: Vec<Option<usize>>,
}

/// The nodes of a body and of the pieces so far.
pub(super) struct MergedSkeleton<'a> {
    body: &'a Asset,
    humanoid: Option<Humanoid>,
    rest: ModelPose,
    size: f32,
    pub nodes: Vec<Node>,
    names: HashSet<String>,
}

impl<'a> MergedSkeleton<'a> {
    pub fn new(body: &'a Asset) -> Self {
        let skeleton = body.model.skeleton();
        let rest = ModelPose::new(&Pose::new(skeleton));
        let nodes = skeleton.nodes();
        let bounds: Bounds = skeleton
            .depth_first()
            .map(|node| Vec3::from(rest.transform(node).translation))
            .collect();
        Self {
            body,
            humanoid: body.humanoid().ok(),
            rest,
            size: bounds.size().length(),
            names: nodes.iter().map(|node| node.name.clone()).collect(),
            nodes,
        }
    }

    /// Adds the nodes that the piece does not share with the body.
    pub fn fit(&mut self, piece: &Asset, place: &str) -> Result<Fitting, Error> {
        let own = piece.model.skeleton();
        let rest = ModelPose::new(&Pose::new(own));
        let has_meshes = flags(own, piece.model.parts().iter().map(|part| part.node));
        let is_joint = flags(
            own,
            piece
                .model
                .skins()
                .iter()
                .flat_map(|skin| skin.joints())
                .copied(),
        );
        let swings = flags(
            own,
            piece
                .springs
                .chains()
                .iter()
                .flat_map(|chain| &chain.joints)
                .copied(),
        );
        let mut shared = match_nodes(own, self.body.model.skeleton());
        for node in own.depth_first() {
            let is_only_mesh = has_meshes[node]
                && !is_joint[node]
                && !swings[node]
                && own.children(node).next().is_none();
            if is_only_mesh || own.is_control(node) {
                shared[node] = None;
            }
        }
        self.share_declared_bones(piece, &mut shared);
        self.keep_own_springs(piece, &rest, &mut shared);
        self.check_attached(own, &shared, place)?;
        self.check_limbs(piece, &shared, place)?;
        let fit = self.choose_fit(piece, &rest, &shared, &is_joint, place)?;

        let is_needed = needed(piece, &shared);
        let mut fitting = Fitting {
            seats: vec![None; own.node_count()],
            holders: vec![None; own.node_count()],
        };
        let mut given = own.nodes();
        for node in own
            .depth_first()
            .filter(|&node| is_needed[node] || shared[node].is_some())
        {
            let given = std::mem::take(&mut given[node]);
            let seat = match shared[node] {
                Some(namesake) => {
                    let seat = JointMapping {
                        node: namesake,
                        correction: fit
                            .correction(rest.transform(node), self.rest.transform(namesake)),
                    };
                    if has_meshes[node] {
                        fitting.holders[node] = Some(self.add(
                            Node {
                                rest: Transform::IDENTITY,
                                ..given
                            },
                            Some(seat),
                        ));
                    }
                    seat
                }
                None => {
                    let added = self.add(
                        given,
                        own.parent(node).and_then(|parent| fitting.seats[parent]),
                    );
                    fitting.holders[node] = has_meshes[node].then_some(added);
                    JointMapping {
                        node: added,
                        correction: Affine3A::IDENTITY,
                    }
                }
            };
            fitting.seats[node] = Some(seat);
        }
        Ok(fitting)
    }

    fn add(&mut self, mut node: Node, parent: Option<JointMapping>) -> usize {
        node.parent = parent.map(|seat| seat.node);
        if let Some(seat) = parent.filter(|seat| seat.correction != Affine3A::IDENTITY) {
            node.rest = Transform::from_affine(seat.correction * node.rest.to_affine());
        }
        if !node.name.is_empty() && !self.names.insert(node.name.clone()) {
            // Counting on from the node's index takes one try, however many have the name.
            let numbers = (1..=9).chain(self.nodes.len()..);
            let mut numbered = numbers.map(|number| format!("{}.{number:03}", node.name));
            node.name = numbered
                .find(|name| self.names.insert(name.clone()))
                .unwrap_or_default();
        }
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// What two VRM files call one bone is one joint, whatever the nodes' names.
    fn share_declared_bones(&self, piece: &Asset, shared: &mut [Option<usize>]) {
        let Some((own, body)) = piece.vrm.as_ref().zip(self.body.vrm.as_ref()) else {
            return;
        };
        let pairs = own
            .bones
            .iter()
            .filter_map(|(bone, node)| Some((*node, body.bone(bone)?)));
        let taken = flags(
            self.body.model.skeleton(),
            pairs.clone().map(|(_, namesake)| namesake),
        );
        for namesake in shared.iter_mut() {
            namesake.take_if(|namesake| taken[*namesake]);
        }
        pairs.for_each(|(node, namesake)| shared[node] = Some(namesake));
    }

    /// A piece with limbs of its own under other names would hold them out stiffly.
    fn check_limbs(
        &self,
        piece: &Asset,
        shared: &[Option<usize>],
        place: &str,
    ) -> Result<(), Error> {
        let Some(body) = &self.humanoid else {
            return Ok(());
        };
        let limbs = [
            "leftUpperArm",
            "leftLowerArm",
            "leftUpperLeg",
            "leftLowerLeg",
            "rightUpperArm",
            "rightLowerArm",
            "rightUpperLeg",
            "rightLowerLeg",
        ];
        let unshared = Vec::from_iter(
            limbs
                .into_iter()
                .filter(|bone| !shared.contains(&body.node(bone))),
        );
        let Some(own) = unshared.first().and_then(|_| piece.humanoid().ok()) else {
            return Ok(());
        };
        for (bone, [node, namesake]) in unshared
            .into_iter()
            .filter_map(|bone| Some((bone, [own.node(bone)?, body.node(bone)?])))
        {
            require!(
                shared[node].is_some(),
                place,
                "it is for another rig: its {bone} is {:?}, and the body's is {:?}; export both from one armature",
                own.skeleton().name(node),
                body.skeleton().name(namesake)
            );
        }
        Ok(())
    }

    /// Two hairstyles may both have a `Hair1`. A swinging joint is the body's only if it rests there too.
    fn keep_own_springs(&self, piece: &Asset, rest: &ModelPose, shared: &mut [Option<usize>]) {
        let own = piece.model.skeleton();
        let mut is_own = vec![false; own.node_count()];
        for chain in piece.springs.chains() {
            is_own[chain.joints[0]] |= !chain.joints.iter().all(|&joint| {
                shared[joint].is_some_and(|namesake| self.meets(rest, joint, namesake))
            });
        }
        for node in own.depth_first() {
            is_own[node] |= own.parent(node).is_some_and(|parent| is_own[parent]);
            if is_own[node] {
                shared[node] = None;
            }
        }
    }

    fn meets(&self, rest: &ModelPose, node: usize, namesake: usize) -> bool {
        rest.transform(node)
            .translation
            .distance(self.rest.transform(namesake).translation)
            <= SAME_PLACE * self.size
    }

    /// A piece that shared no more than an armature's name would stay behind as the body moves.
    fn check_attached(
        &self,
        own: &Skeleton,
        shared: &[Option<usize>],
        place: &str,
    ) -> Result<(), Error> {
        let model = &self.body.model;
        let is_joint = flags(
            model.skeleton(),
            model.skins().iter().flat_map(|skin| skin.joints()).copied(),
        );
        require!(
            shared
                .iter()
                .flatten()
                .any(|&node| is_joint[node] || model.skins().is_empty()),
            place,
            "none of its nodes, such as {:?}, is named as a joint of the body; attach a prop with `Model::carried_by`",
            Vec::from_iter(own.depth_first().take(4).map(|node| own.name(node)))
        );
        Ok(())
    }

    fn choose_fit(
        &self,
        piece: &Asset,
        rest: &ModelPose,
        shared: &[Option<usize>],
        is_joint: &[bool],
        place: &str,
    ) -> Result<Fit, Error> {
        let own = piece.model.skeleton();
        let body = self.body.model.skeleton();
        let is_rigid = !is_joint.contains(&true);
        let counts = |node: usize| is_joint[node] || is_rigid;
        let pairs = Vec::from_iter(
            own.depth_first()
                .filter_map(|node| Some((node, shared[node]?)))
                .filter(|&(node, _)| counts(node)),
        );
        if pairs
            .iter()
            .all(|&(node, namesake)| self.meets(rest, node, namesake))
        {
            return Ok(Fit::InPlace);
        }
        if piece.vrm.is_some() && self.body.vrm.is_some() {
            return Ok(Fit::Moved);
        }
        let bones = pairs.iter().filter(|&&(node, namesake)| {
            own.parent(node)
                .is_some_and(|parent| shared[parent] == body.parent(namesake))
                && own.rest(node).translation.length() > 0.0
        });
        let differs = |&&(node, namesake): &&(usize, usize)| {
            let [from, to] = [own.rest(node), body.rest(namesake)].map(|rest| rest.translation);
            from.dot(to) < SAME_WAY * from.length() * to.length()
                || !(0.2..5.0).contains(&(to.length() / from.length()))
        };
        let unlike = Vec::from_iter(bones.clone().filter(differs));
        let is_long = |&&(_, namesake): &&(usize, usize)| {
            let place = |node: usize| self.rest.transform(node).translation;
            body.parent(namesake).is_some_and(|parent| {
                place(parent).distance(place(namesake)) > LONG_BONE * self.size
            })
        };
        require!(
            2 * unlike.len() <= bones.count() && !unlike.iter().any(is_long),
            place,
            "its joints, such as {:?}, rest elsewhere than the body's and have other axes or units; export both from one armature",
            own.name(unlike[0].0)
        );
        Ok(Fit::ByAxes)
    }
}

fn flags(skeleton: &Skeleton, nodes: impl Iterator<Item = usize>) -> Vec<bool> {
    let mut flags = vec![false; skeleton.node_count()];
    nodes.for_each(|node| flags[node] = true);
    flags
}

/// What the piece uses, what hangs from the body, such as a socket, and what carries either.
fn needed(piece: &Asset, shared: &[Option<usize>]) -> Vec<bool> {
    let model = &piece.model;
    let own = piece.model.skeleton();
    let joints = model.skins().iter().flat_map(|skin| skin.joints()).copied();
    let swinging = piece.springs.chains().iter().flat_map(|chain| {
        let carriers = chain.colliders.iter().map(|collider| collider.node);
        chain
            .joints
            .iter()
            .copied()
            .chain(chain.center)
            .chain(carriers)
    });
    let constrained = piece
        .constraints
        .all()
        .iter()
        .flat_map(|bound| [bound.node, bound.source]);
    let mut is_needed = flags(
        own,
        model
            .parts()
            .iter()
            .map(|part| part.node)
            .chain(joints)
            .chain(swinging)
            .chain(constrained),
    );
    let mut hangs = vec![false; own.node_count()];
    for node in own.depth_first() {
        hangs[node] = own
            .parent(node)
            .is_some_and(|parent| hangs[parent] || shared[parent].is_some());
    }
    for node in own.depth_first().rev() {
        is_needed[node] = (is_needed[node] || hangs[node]) && shared[node].is_none();
        if let Some(parent) = own.parent(node) {
            is_needed[parent] |= is_needed[node];
        }
    }
    is_needed
}
