//! Reads the spring bones of VRM 0.x (`secondaryAnimation`) and 1.0 (`VRMC_springBone`).

use glam::Vec3;

use super::values::{amount, legacy_vector, number};
use crate::import::error::{ImportError, Result};
use crate::import::gltf::document::Document;
use crate::import::gltf::extensions::{EXTENDED_COLLIDER, LEGACY_VRM, SPRING_BONE};
use crate::import::gltf::json::Json;
use crate::pose::{ModelPose, Pose};
use crate::rigging::springs::MOST_COLLIDER_USES;
use crate::rigging::{Collider, SpringChain, SpringOptions, Springs};
use crate::skeleton::Skeleton;

/// The length of the bone that VRM 0.x adds to each leaf.
const TIP_LENGTH: f32 = 0.07;

pub(in crate::import) fn read_springs(document: &Document, skeleton: &Skeleton) -> Result<Springs> {
    let mut reader = Reader {
        document,
        skeleton,
        groups: Vec::new(),
        chains: Vec::new(),
        taken: vec![false; skeleton.node_count()],
        collider_uses: 0,
    };
    let version_0 = document
        .root
        .extension(LEGACY_VRM)
        .get("secondaryAnimation");
    if let Some(version_1) = document.root.extension(SPRING_BONE).present() {
        document.tolerate(reader.read_version_1(version_1));
    } else if version_0.exists() {
        document.tolerate(reader.read_version_0(version_0));
    }
    Ok(Springs::new(skeleton, reader.chains)?)
}

struct Reader<'a, 'f> {
    document: &'a Document<'a, 'f>,
    skeleton: &'a Skeleton,
    groups: Vec<Vec<Collider>>,
    chains: Vec<SpringChain>,
    /// By node, whether a chain turns it.
    taken: Vec<bool>,
    collider_uses: usize,
}

impl Reader<'_, '_> {
    fn read_version_1(&mut self, extension: Json) -> Result<()> {
        let document = self.document;
        let read = |collider| document.tolerate(self.collider_1(collider));
        let colliders: Vec<_> = extension.get("colliders").items()?.map(read).collect();
        for group in extension.get("colliderGroups").items()? {
            let members = group.get("colliders").items()?;
            let members =
                members.filter_map(|index| document.tolerate(pick(&colliders, index))?.clone());
            self.groups.push(members.collect());
        }
        for spring in extension.get("springs").items()? {
            document.tolerate(self.spring_1(spring));
        }
        Ok(())
    }

    fn collider_1(&self, collider: Json) -> Result<Collider> {
        let node = self.document.nodes.index(collider.get("node"))?;
        // The plain shape is then only a stand-in, for readers without the extension.
        let extended = collider.extension(EXTENDED_COLLIDER).get("shape").present();
        let shapes = extended.unwrap_or(collider.get("shape"));
        let [sphere, capsule, plane] =
            ["sphere", "capsule", "plane"].map(|key| shapes.get(key).present());
        let shape = sphere
            .or(capsule)
            .or(plane)
            .ok_or_else(|| shapes.expected("a sphere, a capsule or a plane"))?;
        let point = |key| shape.get(key).floats_or([0.0; 3]).map(Vec3::from);
        let offset = point("offset")?;
        let radius = amount(shape.get("radius"), 0.0)?;
        let mut collider = if sphere.is_some() {
            Collider::sphere(node, offset, radius)
        } else if capsule.is_some() {
            Collider::capsule(node, [offset, point("tail")?], radius)
        } else {
            Collider::plane(
                node,
                offset,
                shape.get("normal").floats_or([0.0, 0.0, 1.0])?.into(),
            )
        };
        if plane.is_none() && shape.get("inside").flag_or(false)? {
            collider = collider.inside_out();
        }
        collider
            .check(self.skeleton, "")
            .map_err(|error| shape.invalid(ImportError::from(error).message()))?;
        Ok(collider)
    }

    fn spring_1(&mut self, spring: Json) -> Result<()> {
        let joint = |joint: Json| {
            let gravity = joint.get("gravityDir").floats_or([0.0, -1.0, 0.0])?;
            let options = read_options(joint, "stiffness", gravity.into())?;
            Ok((self.document.nodes.index(joint.get("node"))?, options))
        };
        let joints: Vec<_> = spring
            .get("joints")
            .items()?
            .map(joint)
            .collect::<Result<_>>()?;
        // A lone joint is legal, and has no tail to swing.
        match joints.len() {
            0 | 1 => Ok(()),
            _ => self.add(SpringChain::varying(joints), spring),
        }
    }

    fn read_version_0(&mut self, animation: Json) -> Result<()> {
        let document = self.document;
        for group in animation.get("colliderGroups").items()? {
            let sphere = |collider: Json| {
                let center = legacy_vector(collider.get("offset"), Vec3::ZERO)?;
                let node = document.nodes.index(group.get("node"))?;
                Ok(Collider::sphere(
                    node,
                    center,
                    amount(collider.get("radius"), 0.0)?,
                ))
            };
            let spheres = group.get("colliders").items()?;
            self.groups.push(
                spheres
                    .filter_map(|json| document.tolerate(sphere(json)))
                    .collect(),
            );
        }
        let rest = ModelPose::new(&Pose::new(self.skeleton));
        for group in animation.get("boneGroups").items()? {
            for root in group.get("bones").items()?.filter_map(Json::set) {
                document.tolerate(self.tree_0(group, root, &rest));
            }
        }
        Ok(())
    }

    /// All below a root swings: each node follows its first child, and other children start chains.
    fn tree_0(&mut self, group: Json, root: Json, rest: &ModelPose) -> Result<()> {
        let nodes = &self.document.nodes;
        let gravity = legacy_vector(group.get("gravityDir"), Vec3::NEG_Y)?;
        // The format's own spelling.
        let options = read_options(group, "stiffiness", gravity)?;
        let mut starts = vec![nodes.index(root)?];
        while let Some(start) = starts.pop() {
            let mut joints = vec![start];
            let mut last = start;
            // Groups may overlap, and the first to reach a node keeps it.
            while !self.taken[last] {
                let children = nodes.at(last).get("children").items()?;
                let mut children = children.filter_map(|child| nodes.index(child).ok());
                let Some(first) = children.next() else { break };
                starts.extend(children);
                joints.push(first);
                last = first;
            }
            let mut chain = SpringChain::new(joints.iter().copied(), options);
            if !self.taken[last] {
                chain = chain.with_tip(self.tip_0(last, rest));
            }
            let heads = &joints[..chain.head_count()];
            if !heads.is_empty() {
                self.document.tolerate(self.add(chain, group));
            }
            // Even if the chain is refused, so that no node is walked twice.
            heads.iter().for_each(|&head| self.taken[head] = true);
        }
        Ok(())
    }

    /// A point of a leaf's space that continues the bone above it.
    fn tip_0(&self, leaf: usize, rest: &ModelPose) -> Vec3 {
        let frame = rest.transform(leaf);
        let parent = self.skeleton.parent(leaf).unwrap_or(leaf);
        let onward = (frame.translation - rest.transform(parent).translation).normalize_or_zero();
        let tip = Vec3::from(frame.matrix3.inverse() * onward * TIP_LENGTH);
        if tip.is_finite() { tip } else { Vec3::ZERO }
    }

    /// Adds a chain, with the centre and the colliders that `owner` names.
    fn add(&mut self, mut chain: SpringChain, owner: Json) -> Result<()> {
        if let Some(center) = owner.get("center").set() {
            chain = chain.with_center(self.document.nodes.index(center)?);
        }
        for index in owner.get("colliderGroups").items()? {
            let group = self.document.tolerate(pick(&self.groups, index));
            let group = group.map_or(&[][..], Vec::as_slice);
            let uses = group.len().max(1).saturating_mul(chain.head_count());
            self.collider_uses = self.collider_uses.saturating_add(uses);
            if self.collider_uses > MOST_COLLIDER_USES {
                let message =
                    format_args!("the springs use colliders over {MOST_COLLIDER_USES} times");
                return Err(index.invalid(message));
            }
            chain = chain.with_colliders(group.iter().cloned());
        }
        let claimed = chain.claim(self.skeleton, &mut self.taken);
        claimed.map_err(|error| owner.invalid(ImportError::from(error).message()))?;
        self.chains.push(chain);
        Ok(())
    }
}

fn pick<'a, T>(list: &'a [T], index: Json) -> Result<&'a T> {
    let missing = || index.expected(&format!("an index below {}", list.len()));
    list.get(index.integer()?).ok_or_else(missing)
}

/// VRM gives forces as the speed gained in a frame, and drag as the share of it lost.
fn read_options(json: Json, stiffness: &'static str, gravity: Vec3) -> Result<SpringOptions> {
    let rate = Springs::STEPS_PER_SECOND;
    let kept = (1.0 - amount(json.get("dragForce"), 0.5)?).max(f32::EPSILON);
    Ok(SpringOptions {
        stiffness: amount(json.get(stiffness), 1.0)? * rate,
        damping: libm::logf(kept.recip()) * rate,
        gravity: gravity * number(json.get("gravityPower"), 0.0)? * rate,
        radius: amount(json.get("hitRadius"), 0.0)?,
    })
}
