//! Describing a definition, and checking it.

use std::cell::OnceCell;
use std::sync::{Arc, OnceLock};

use super::definition::{CharacterDef, Definition};
use super::feet::Feet;
use super::look::Neck;
use super::socket::Socket;
use crate::anatomy::Humanoid;
use crate::animator::Graph;
use crate::asset::Asset;
use crate::detail::{Pacer, Tier};
use crate::error::{Error, require};
use crate::math::Transform;
use crate::model::Model;
use crate::pose::Pose;
use crate::rigging::{FootLockOptions, FootOptions, TwoBone};
use crate::skeleton::NodeRef;

/// The description of a [`CharacterDef`]. Wherever it takes a node, a humanoid's bone such as `rightHand` will do too.
#[derive(Debug)]
#[must_use]
pub struct CharacterBuilder {
    asset: Result<Asset, Error>,
    graph: Option<Result<Graph, Error>>,
    legs: Option<Legs>,
    foot_options: (FootOptions, FootLockOptions),
    look_limit: Option<f32>,
    sockets: Vec<(String, NodeRef, Transform)>,
    tiers: Vec<Tier>,
}

#[derive(Debug)]
enum Legs {
    Humanoid,
    EndingAt(Vec<NodeRef>),
}

impl CharacterDef {
    /// Starts to describe the characters of an [`Asset`], an `Import` or a bare [`Model`]. They have its springs,
    /// constraints and face, and a state for each of its clips.
    pub fn builder(asset: impl Into<Asset>) -> CharacterBuilder {
        CharacterBuilder {
            // The file that it came from is only for writing it again.
            asset: asset.into().without_original().facing_forward(),
            graph: None,
            legs: None,
            foot_options: Default::default(),
            look_limit: None,
            sockets: Vec::new(),
            tiers: Vec::new(),
        }
    }
}

impl CharacterBuilder {
    /// Plays the graph that `build` makes for the [definition's model](CharacterDef::model).
    pub fn graph(mut self, build: impl FnOnce(&Model) -> Result<Graph, Error>) -> Self {
        self.graph = self.asset.as_ref().ok().map(|asset| build(asset.model()));
        self
    }

    /// Stands a humanoid's feet on the ground, and holds them still while they are planted.
    pub fn feet(mut self) -> Self {
        self.legs = Some(Legs::Humanoid);
        self
    }

    /// As [`feet`](Self::feet) for any creature, whose legs [end at](TwoBone::ending_at) these joints.
    pub fn feet_at(mut self, ankles: impl IntoIterator<Item = impl Into<NodeRef>>) -> Self {
        self.legs = Some(Legs::EndingAt(ankles.into_iter().map(Into::into).collect()));
        self
    }

    /// How the feet follow the ground, and how they are held.
    pub fn foot_options(mut self, placement: FootOptions, lock: FootLockOptions) -> Self {
        self.foot_options = (placement, lock);
        self
    }

    /// Turns a humanoid's chest, neck and head to [what it looks at](super::Character::look_at), by up to `limit` radians.
    pub fn look_at(mut self, limit: f32) -> Self {
        self.look_limit = Some(limit);
        self
    }

    /// Names a [place to attach to](super::Character::socket). `offset` is along the node's axes, and in metres whatever
    /// the armature's scale.
    pub fn socket(mut self, name: &str, node: impl Into<NodeRef>, offset: Transform) -> Self {
        self.sockets.push((name.to_owned(), node.into(), offset));
        self
    }

    /// The levels of detail that [`Characters`](super::Characters) poses it in, by rising distance.
    pub fn detail(mut self, tiers: impl IntoIterator<Item = Tier>) -> Self {
        self.tiers = tiers.into_iter().collect();
        self
    }

    /// # Errors
    /// If a name is wrong, the graph does not build or is for another skeleton, the model is no humanoid where it must be,
    /// or the set-up cannot work.
    pub fn build(self) -> Result<CharacterDef, Error> {
        let asset = self.asset?;
        let model = asset.model();
        let skeleton = model.skeleton();
        let graph = self.graph.unwrap_or_else(|| Ok(Graph::from_clips(model)))?;
        require!(
            graph.skeleton().fits(skeleton),
            "the graph",
            "it is for another skeleton; build it for the model that `graph` gives"
        );
        let anatomy = Anatomy {
            asset: &asset,
            humanoid: OnceCell::new(),
        };
        let feet = self.legs.map(|legs| {
            let (legs, trunk) = anatomy.legs(legs)?;
            Feet::new(skeleton, legs, &trunk, self.foot_options)
        });
        let neck = self
            .look_limit
            .map(|limit| Neck::new(anatomy.humanoid("look_at")?, limit));
        let mut pacer = Pacer::new(model, self.tiers)?;
        let mut sockets: Vec<Socket> = Vec::new();
        for (name, node, offset) in self.sockets {
            let place = format!("the socket {name:?}");
            require!(
                sockets.iter().all(|other| other.name != name),
                place,
                "another has its name"
            );
            let node = anatomy.node(&node, &place)?;
            pacer = pacer.keeping(node)?;
            sockets.push(Socket::new(name, skeleton, node, offset, &place)?);
        }
        let avatar = asset.avatar();
        Ok(CharacterDef(Arc::new(Definition {
            expressions: avatar.expressions().collect(),
            avatar,
            feet: feet.transpose()?,
            neck: neck.transpose()?,
            rest: Pose::new(skeleton),
            hash: OnceLock::new(),
            graph,
            sockets,
            pacer,
            asset,
        })))
    }
}

/// An asset's nodes and bones. It is taken for a humanoid only if that is needed.
struct Anatomy<'a> {
    asset: &'a Asset,
    humanoid: OnceCell<Result<Humanoid, Error>>,
}

impl Anatomy<'_> {
    fn humanoid(&self, place: &str) -> Result<&Humanoid, Error> {
        let found = self.humanoid.get_or_init(|| self.asset.humanoid());
        found
            .as_ref()
            .map_err(|error| Error::invalid(place, format_args!("the model is {error}")))
    }

    /// A node's own name goes before a bone's.
    fn node(&self, node: &NodeRef, place: &str) -> Result<usize, Error> {
        let found = node.resolve(self.asset.model().skeleton(), place);
        match node
            .name()
            .filter(|&name| found.is_err() && Humanoid::knows(name))
        {
            Some(bone) => (self.humanoid(place)?.node(bone))
                .ok_or_else(|| Error::invalid(place, format_args!("the humanoid has no {bone}"))),
            None => found,
        }
    }

    /// With nodes of the rest of the body, which some rigs hang beside the legs' pelvis.
    fn legs(&self, legs: Legs) -> Result<(Vec<TwoBone>, Vec<usize>), Error> {
        let skeleton = self.asset.model().skeleton();
        let legs: Result<Vec<_>, _> = match legs {
            Legs::Humanoid => {
                let humanoid = self.humanoid("feet")?;
                ["leftFoot", "rightFoot"]
                    .into_iter()
                    .map(|foot| TwoBone::of_humanoid(humanoid, foot))
                    .collect()
            }
            Legs::EndingAt(ankles) => ankles
                .iter()
                .map(|ankle| TwoBone::ending_at(skeleton, self.node(ankle, "feet_at")?))
                .collect(),
        };
        let bones = ["hips", "head", "leftUpperArm", "rightUpperArm"];
        let trunk = self.humanoid("feet").map(|humanoid| {
            Vec::from_iter(bones.into_iter().filter_map(|bone| humanoid.node(bone)))
        });
        Ok((legs?, trunk.unwrap_or_default()))
    }
}
