//! Finding a node by its own name, or by that of a humanoid's bone.

use std::sync::{Arc, OnceLock};

use super::bones;
use super::creature::{Chains, Creature};
use super::humanoid::Humanoid;
use super::kind::Anatomy;
use super::palm::PALMS;
use crate::error::{Error, find_name};
use crate::model::Model;
use crate::pose::Pose;
use crate::skeleton::NodeRef;

/// VRM's names for joints of the trunk that a humanoid knows only as lists.
const TRUNK: [&str; 3] = ["spine", "chest", "neck"];

/// A node's own name goes before a bone's. The model is taken for a humanoid only once that is needed.
#[derive(Clone, Debug)]
pub(crate) struct NodeNames(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    body: Model,
    declared: Declared,
    humanoid: OnceLock<Result<Humanoid, Error>>,
    anatomy: OnceLock<Result<Anatomy, Error>>,
}

/// What a file or a bone map has said of a rig.
#[derive(Debug, Default)]
pub(crate) struct Declared {
    pub bones: Vec<(String, Option<usize>)>,
    pub chains: Chains,
    pub stance: Option<Pose>,
}

impl NodeNames {
    pub fn new(body: Model, declared: Declared) -> Self {
        Self(Arc::new(Inner {
            body,
            declared,
            humanoid: OnceLock::new(),
            anatomy: OnceLock::new(),
        }))
    }

    pub fn of(humanoid: &Humanoid) -> Self {
        let names = Self::new(humanoid.rig.model.clone(), Declared::default());
        names.0.humanoid.get_or_init(|| Ok(humanoid.clone()));
        names
    }

    pub fn body(&self) -> &Model {
        &self.0.body
    }

    /// `place` says in an error what needed it.
    pub fn humanoid(&self, place: &str) -> Result<&Humanoid, Error> {
        in_place(self.found_humanoid(), place)
    }

    pub fn anatomy(&self, place: &str) -> Result<&Anatomy, Error> {
        let Declared { chains, stance, .. } = &self.0.declared;
        let creature = || Creature::declared(self.body(), chains, stance.as_ref());
        let find = || Anatomy::choose(chains, || self.found_humanoid().clone(), creature);
        in_place(self.0.anatomy.get_or_init(find), place)
    }

    fn found_humanoid(&self) -> &Result<Humanoid, Error> {
        let Declared { bones, stance, .. } = &self.0.declared;
        (self.0.humanoid).get_or_init(|| Humanoid::declared(self.body(), bones, stance.as_ref()))
    }

    pub fn node(&self, node: &NodeRef, place: &str) -> Result<usize, Error> {
        let skeleton = self.0.body.skeleton();
        let Some(name) = node.name().filter(|&name| !self.has_node(name)) else {
            return node.resolve(skeleton, place);
        };
        let mut all_bones = bones::names().chain(TRUNK);
        if !all_bones.any(|bone| bone == name) {
            let is_alike = |bone: &&str| bone.len() > 5 && strsim::osa_distance(bone, name) <= 2;
            let alike: Vec<&str> = bones::names()
                .chain(PALMS)
                .filter(|&bone| bone != name)
                .filter(is_alike)
                .collect();
            let nodes = (0..skeleton.node_count()).map(|node| skeleton.name(node));
            return find_name("node", name, nodes.chain(alike.iter().copied()));
        }
        let humanoid = self
            .humanoid(place)
            .map_err(|error| match skeleton.find(name) {
                // Any creature may have a head or a spine, so that is likelier to be a slip.
                Err(unknown) if !name.starts_with("left") && !name.starts_with("right") => unknown,
                _ => error,
            })?;
        let figure = &humanoid.rig.figure;
        let found = match name {
            "spine" => figure.spine.first().copied(),
            "chest" => figure.spine.get(figure.spine.len() / 2).copied(),
            "neck" => figure.neck.first().copied(),
            _ => humanoid.node(name),
        };
        found.ok_or_else(|| Error::invalid(place, format_args!("the humanoid has no {name}")))
    }

    /// A node and all below it. Below a bone is all that it carries in the body, wherever the rig hangs that.
    pub fn subtree(&self, top: &NodeRef, place: &str) -> Result<Vec<usize>, Error> {
        let skeleton = self.0.body.skeleton();
        let node = self.node(top, place)?;
        if top.name().is_none_or(|name| self.has_node(name)) {
            return Ok(skeleton.subtree(node).collect());
        }
        let mut carried = vec![Vec::new(); skeleton.node_count()];
        for (own, carrier) in self
            .humanoid(place)?
            .standing()
            .carriers
            .into_iter()
            .enumerate()
        {
            carrier
                .into_iter()
                .for_each(|carrier| carried[carrier].push(own));
        }
        let (mut all, mut pending) = (Vec::new(), vec![node]);
        while let Some(node) = pending.pop() {
            all.push(node);
            pending.append(&mut carried[node]);
        }
        Ok(all)
    }

    pub fn has_node(&self, name: &str) -> bool {
        let skeleton = self.0.body.skeleton();
        (0..skeleton.node_count()).any(|node| skeleton.name(node) == name)
    }
}

fn in_place<'a, T>(found: &'a Result<T, Error>, place: &str) -> Result<&'a T, Error> {
    (found.as_ref()).map_err(|error| Error::invalid(place, format_args!("the model is {error}")))
}
