use glam::{Affine3A, Mat3, Quat, Vec3};

use super::bones::{self, ARMS, HIPS, LEGS, LIMBS, Nodes, TOES};
use super::{by_names, by_shape};
use crate::error::{Error, find_name, require};
use crate::math::Transform;
use crate::model::Model;
use crate::pose::{ModelPose, Pose};
use crate::skeleton::{NodeRef, Skeleton};

const NOT_HUMANOID: &str = "not a humanoid";

/// Which of a model's nodes are its hips, head, limbs and fingers, and how it stands.
///
/// Bones go by their VRM 1.0 names: `hips`, `head`, and after `left` or `right`, `Shoulder`,
/// `UpperArm`, `LowerArm`, `Hand`, `UpperLeg`, `LowerLeg`, `Foot`, `Toes`, and fingers such as
/// `IndexProximal`. The hips, arms, hands, legs and feet are required. The spine and neck are all
/// the joints that lie between them.
#[derive(Clone, Debug)]
pub struct Humanoid {
    pub(super) skeleton: Skeleton,
    pub(super) nodes: Nodes,
    /// The joint above the hips that carries root motion, if there is one.
    pub(super) root: Option<usize>,
    /// The nodes that move vertices.
    pub(super) deformers: Vec<usize>,
    /// Turns *upright space*, where the character faces +z with its left on +x, into model space.
    pub(super) facing: Quat,
    /// Each node in upright space, as the character stands in its bind pose or, failing that, at rest.
    pub(super) stance: Vec<Transform>,
}

impl Humanoid {
    /// Finds the bones by their names and, failing that, by the shape of the tree.
    /// `Import::humanoid` also uses what a VRM file declares.
    ///
    /// # Errors
    /// If a required bone is not found. The error lists those that are missing.
    pub fn detect(model: &Model) -> Result<Self, Error> {
        Self::from_bones(model, None::<(&str, usize)>)
    }

    /// Takes these pairs of bone name and node as given, and detects the rest.
    ///
    /// # Errors
    /// If a bone or node does not exist, a required bone is not found, or the limbs do not hang
    /// from the hips in order.
    pub fn from_bones<'a>(
        model: &Model,
        given: impl IntoIterator<Item = (&'a str, impl Into<NodeRef>)>,
    ) -> Result<Self, Error> {
        let (skeleton, names) = (model.skeleton(), bones::names());
        let mut nodes: Nodes = [None; bones::COUNT];
        for (bone, node) in given {
            let node = node
                .into()
                .resolve(skeleton, format_args!("bone {bone:?}"))?;
            nodes[find_name("bone", bone, names.iter().map(String::as_str))?] = Some(node);
        }
        let rest = ModelPose::new(&Pose::new(skeleton));
        let rest: Vec<Affine3A> = (0..skeleton.node_count())
            .map(|node| rest.transform(node))
            .collect();
        let (joints, deformers) = (joints(model), model.deformers());
        by_names::find(skeleton, &joints, &mut nodes);
        let missing = |nodes: &Nodes| -> Vec<&str> {
            LIMBS
                .as_flattened()
                .iter()
                .filter(|&&bone| nodes[bone].is_none())
                .map(|&bone| names[bone].as_str())
                .collect()
        };
        if !missing(&nodes).is_empty() {
            let candidates: Vec<usize> = skeleton
                .depth_first()
                .filter(|&node| joints[node] && (deformers.len() < 12 || deformers.contains(&node)))
                .collect();
            let positions: Vec<Vec3> = rest
                .iter()
                .map(|transform| transform.translation.into())
                .collect();
            for (node, found) in nodes.iter_mut().zip(
                by_shape::find(skeleton, &candidates, &positions)
                    .into_iter()
                    .flatten(),
            ) {
                *node = node.or(found);
            }
        }
        require!(
            missing(&nodes).is_empty(),
            NOT_HUMANOID,
            "no joint was found for {}",
            missing(&nodes).join(", ")
        );
        nodes[HIPS] = nodes[HIPS].or_else(|| {
            skeleton.common_ancestor(&LIMBS.map(|limb| nodes[limb[0]].unwrap_or_default()))
        });
        for [upper, lower, end] in LIMBS {
            for [above, below] in [[HIPS, upper], [upper, lower], [lower, end]] {
                let hangs = nodes[above]
                    .zip(nodes[below])
                    .is_some_and(|(a, b)| a != b && skeleton.is_within(b, a));
                require!(
                    hangs,
                    NOT_HUMANOID,
                    "{} is not below {}",
                    names[below],
                    names[above]
                );
            }
        }

        let mut humanoid = Self {
            skeleton: skeleton.clone(),
            nodes,
            root: None,
            deformers,
            facing: Quat::IDENTITY,
            stance: Vec::new(),
        };
        humanoid.root = skeleton
            .parent(humanoid.hips())
            .filter(|&parent| joints[parent] || skeleton.name(parent).eq_ignore_ascii_case("root"));
        humanoid.take_stance(model, &rest);
        require!(
            humanoid.leg_length(&humanoid.stance).is_normal(),
            NOT_HUMANOID,
            "its legs have no length"
        );
        Ok(humanoid)
    }

    /// The node of a bone, if the bone exists and the rig has it.
    pub fn node(&self, bone: &str) -> Option<usize> {
        self.nodes[bones::names().iter().position(|name| name == bone)?]
    }

    /// The direction in model space that the character faces.
    pub fn forward(&self) -> Vec3 {
        self.facing * Vec3::Z
    }

    /// Whether a name is one of the bones.
    #[cfg(feature = "gltf")]
    pub(crate) fn knows(bone: &str) -> bool {
        bones::names().iter().any(|name| name == bone)
    }

    pub(super) fn required(&self, bone: usize) -> usize {
        self.nodes[bone].unwrap_or_default()
    }

    pub(super) fn hips(&self) -> usize {
        self.required(HIPS)
    }

    /// The ankle, and the toes if there are any.
    pub(super) fn foot(&self, side: usize) -> impl Iterator<Item = usize> {
        [LEGS[side][2], bones::sided(side, TOES)]
            .into_iter()
            .filter_map(|bone| self.nodes[bone])
    }

    pub(super) fn leg_length(&self, pose: &[Transform]) -> f32 {
        let [hip, knee, ankle] = LEGS[0].map(|bone| pose[self.required(bone)].translation);
        hip.distance(knee) + knee.distance(ankle)
    }

    /// The point between the two hip joints. Rigs disagree on where the hips node itself goes.
    pub(super) fn pelvis(&self, pose: &[Transform]) -> Vec3 {
        let [left, right] = LEGS.map(|leg| pose[self.required(leg[0])].translation);
        left.midpoint(right)
    }

    /// A file may rest in the middle of a clip, but it was skinned standing straight.
    fn take_stance(&mut self, model: &Model, rest: &[Affine3A]) {
        let upright = |pose: &[Affine3A], up: Option<Vec3>| {
            let facing = self.facing_in(pose, up);
            let turn = Affine3A::from_quat(facing.conjugate());
            (
                facing,
                pose.iter()
                    .map(|&transform| Transform::from_affine(turn * transform))
                    .collect::<Vec<_>>(),
            )
        };
        let (facing, resting) = upright(rest, Some(Vec3::Y));
        let mut stance = self
            .bind_pose(model)
            .map_or_else(|| resting.clone(), |bind| upright(&bind, None).1);
        // The bind pose has a space of its own, so it is stood where the rest pose stands.
        let scale = self.leg_length(&resting) / self.leg_length(&stance);
        let base = |pose: &[Transform]| {
            let lowest = (0..2)
                .flat_map(|side| self.foot(side))
                .map(|node| pose[node].translation.y)
                .fold(f32::INFINITY, f32::min);
            self.pelvis(pose).with_y(lowest)
        };
        let (from, to) = (base(&stance), base(&resting));
        stance
            .iter_mut()
            .for_each(|node| node.translation = (node.translation - from) * scale + to);
        (self.facing, self.stance) = (facing, stance);
    }

    /// From the first skin that has all the limbs. Other nodes rest on their parents.
    fn bind_pose(&self, model: &Model) -> Option<Vec<Affine3A>> {
        let mut needed = LIMBS
            .as_flattened()
            .iter()
            .chain([&HIPS])
            .map(|&bone| self.required(bone));
        let skin = model
            .skins()
            .iter()
            .find(|skin| needed.clone().all(|node| skin.joints().contains(&node)))?;
        let mut bound = vec![None; self.skeleton.node_count()];
        for (joint, &node) in skin.joints().iter().enumerate() {
            bound[node] = Some(skin.offset(joint).inverse()).filter(Affine3A::is_finite);
        }
        let mut pose = vec![Affine3A::IDENTITY; bound.len()];
        for node in self.skeleton.depth_first() {
            let parent = self
                .skeleton
                .parent(node)
                .map_or(Affine3A::IDENTITY, |parent| pose[parent]);
            pose[node] = bound[node].unwrap_or(parent * self.skeleton.rest(node).to_affine());
        }
        // A skin without inverse bind matrices has every joint at one point.
        let hips = pose[self.hips()].translation;
        needed
            .any(|node| pose[node].translation != hips)
            .then_some(pose)
    }

    fn facing_in(&self, pose: &[Affine3A], up: Option<Vec3>) -> Quat {
        let at = |bone: usize| Vec3::from(pose[self.required(bone)].translation);
        let up = up.unwrap_or_else(|| {
            nearest_axis(at(ARMS[0][0]) + at(ARMS[1][0]) - at(LEGS[0][2]) - at(LEGS[1][2]))
        });
        let across = at(LEGS[0][0]) - at(LEGS[1][0]) + at(ARMS[0][0]) - at(ARMS[1][0]);
        let left = across
            .reject_from_normalized(up)
            .normalize_or(up.any_orthonormal_vector());
        // A character that stands a little askew is still meant to face along an axis.
        let left = if left.dot(nearest_axis(left)) > 0.85 {
            nearest_axis(left)
        } else {
            left
        };
        Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up))).normalize()
    }
}

fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum()
}

/// Whether each node may be a bone: the skins' joints and the ends of their chains, or every node
/// without a mesh if there is no skin.
fn joints(model: &Model) -> Vec<bool> {
    let skeleton = model.skeleton();
    let mut joints = vec![model.skins().is_empty(); skeleton.node_count()];
    model
        .skins()
        .iter()
        .flat_map(|skin| skin.joints())
        .for_each(|&node| joints[node] = true);
    for node in skeleton.depth_first() {
        joints[node] |= skeleton.parent(node).is_some_and(|parent| joints[parent]);
    }
    for part in model
        .parts()
        .iter()
        .filter(|part| skeleton.children(part.node).next().is_none())
    {
        joints[part.node] = false;
    }
    joints
}
