//! Describing a definition, and checking it.

use std::sync::{Arc, OnceLock};

use super::definition::{CharacterDef, Definition};
use super::feet::Feet;
use super::limbs::Limbs;
use super::look::Neck;
use super::set_up::{Entry, Legs, LimbSetUp, SetUp};
use super::socket::Socket;
use crate::anatomy::NodeNames;
use crate::animator::{CurveId, Graph, GraphBuilder, Layer, Motion};
use crate::asset::Asset;
use crate::detail::{Pacer, Tier};
#[cfg(feature = "json")]
use crate::documents::GraphFile;
use crate::error::{Error, find_name, require};
use crate::locomotion::SteeringOptions;
use crate::math::Transform;
use crate::pose::Pose;
use crate::rigging::springs::CheckedChain;
use crate::rigging::{FootLockOptions, FootOptions, JointLimit, SpringChain, Springs};
use crate::skeleton::NodeRef;

/// What [`weight_from`](CharacterBuilder::weight_from) calls the solvers that are no limb.
const FEET: &str = "feet";
const LOOK_AT: &str = "look_at";

/// The description of a [`CharacterDef`]. Wherever it takes a node, a humanoid's bone such as `rightHand` will do too.
/// What it is told goes over what a graph file says.
#[derive(Debug)]
#[must_use]
pub struct CharacterBuilder {
    body: Result<(Asset, NodeNames), Error>,
    /// In place of the asset's own.
    #[cfg(feature = "json")]
    file: Option<GraphFile>,
    graph: Option<Result<Graph, Error>>,
    set_up: SetUp,
}

impl CharacterDef {
    /// Starts to describe the characters of an [`Asset`], an `Import` or a bare [`Model`](crate::Model). They have its springs,
    /// constraints and face, and the graph file that it holds. Without one they [match](Motion::matching) among the takes of
    /// its database, and without that they have a state for each of its clips.
    pub fn builder(asset: impl Into<Asset>) -> CharacterBuilder {
        CharacterBuilder::new(asset.into().facing_forward())
    }

    /// As [`builder`](Self::builder), for an engine that draws the file's own nodes. The model is the asset's, so a VRM 0.x
    /// avatar faces -z.
    pub fn builder_as_stored(asset: impl Into<Asset>) -> CharacterBuilder {
        CharacterBuilder::new(Ok(asset.into()))
    }

    /// The characters of a [cooked](crate::cooked) file, with the graph and the rig set-up that it holds.
    ///
    /// # Errors
    /// As for [`cooked::load`](crate::cooked::load) and [`CharacterBuilder::build`].
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        Self::builder(crate::cooked::load(path)?).build()
    }
}

impl CharacterBuilder {
    fn new(asset: Result<Asset, Error>) -> Self {
        // The file that it came from is only for writing it again.
        let asset = asset.map(Asset::without_original);
        Self {
            body: asset.and_then(|asset| asset.node_names().map(|names| (asset, names))),
            #[cfg(feature = "json")]
            file: None,
            graph: None,
            set_up: SetUp::default(),
        }
    }

    /// Takes the graph and the rig set-up from a graph file, in place of any that the asset holds.
    #[cfg(feature = "json")]
    pub fn file(self, file: &GraphFile) -> Self {
        Self {
            file: Some(file.clone()),
            ..self
        }
    }

    /// Plays the graph that `build` gives. It is handed an empty builder for the [definition's model](CharacterDef::model).
    pub fn graph(mut self, build: impl FnOnce(GraphBuilder) -> Result<Graph, Error>) -> Self {
        let body = self.body.as_ref().ok();
        self.graph = body.map(|(asset, names)| {
            build(GraphBuilder::new(
                asset.model(),
                names.clone(),
                asset.database(),
            ))
        });
        self
    }

    /// Plays only these [gaits](Motion::gaits), for the character to be [steered](super::Character::steer). A graph that has gaits
    /// brings [`feet`](Self::feet) with it.
    pub fn gaits(self, clips: impl IntoIterator<Item = impl Into<Motion>>) -> Self {
        self.graph(|graph| {
            graph
                .layer(Layer::new("gaits", Motion::gaits(clips)))
                .build()
        })
    }

    /// How it follows what it is steered to do.
    pub fn steering(mut self, options: SteeringOptions) -> Self {
        self.set_up.steering = Some(options.into());
        self
    }

    /// Stands the feet of a humanoid or a [creature](crate::retarget::Creature) on the ground, and holds them still while they are planted.
    pub fn feet(mut self) -> Self {
        self.set_up.legs = Some(Legs::Found.into());
        self
    }

    /// As [`feet`](Self::feet) for the legs that [end at](crate::rigging::TwoBone::ending_at) these joints.
    pub fn feet_at(mut self, ankles: impl IntoIterator<Item = impl Into<NodeRef>>) -> Self {
        self.set_up.legs =
            Some(Legs::EndingAt(ankles.into_iter().map(Into::into).collect()).into());
        self
    }

    /// How the feet follow the ground, and how they are held.
    pub fn foot_options(mut self, placement: FootOptions, lock: FootLockOptions) -> Self {
        self.set_up.foot_options = Some((placement, lock));
        self
    }

    /// Turns a humanoid's chest, neck and head, or a creature's neck and head, to [what it looks at](super::Character::look_at), by up to `limit` radians.
    pub fn look_at(mut self, limit: f32) -> Self {
        self.set_up.look_limit = Some(limit.into());
        self
    }

    /// Names an arm or a leg, for it to [reach](super::Character::reach) with. Its `end` is a hand or a foot, a palm, or a
    /// [socket](Self::socket) that one of those carries. With [`full_body`](Self::full_body), it may be on the head or the trunk too.
    pub fn limb(mut self, name: &str, end: impl Into<NodeRef>) -> Self {
        let limb = LimbSetUp {
            end: end.into(),
            holds: None,
        };
        self.set_up.limbs.push((name.to_owned(), limb.into()));
        self
    }

    /// Names a [limb](Self::limb) whose end stays on a socket and turns with it, as a second hand does on a hilt. Where it cannot
    /// reach, the hand that carries the socket comes nearer. It lets go as far as it reaches elsewhere, or its [weight](Self::weight_from) falls.
    pub fn hold(mut self, name: &str, end: impl Into<NodeRef>, socket: &str) -> Self {
        let limb = LimbSetUp {
            end: end.into(),
            holds: Some(socket.to_owned()),
        };
        self.set_up.limbs.push((name.to_owned(), limb.into()));
        self
    }

    /// Has the spine and the pelvis help its limbs to reach, within the joints' limits, as a [`FullBody`](crate::rigging::FullBody) does.
    pub fn full_body(mut self) -> Self {
        self.set_up.full_body();
        self
    }

    /// As [`full_body`](Self::full_body), where a joint of the trunk is [so many times](crate::rigging::FullBody::with_stiffness) as hard to turn.
    pub fn joint_stiffness(mut self, joint: impl Into<NodeRef>, stiffness: f32) -> Self {
        (self.set_up.full_body().stiffnesses).push((joint.into(), stiffness).into());
        self
    }

    /// As [`full_body`](Self::full_body), where a joint has [this limit](crate::rigging::FullBody::with_limit).
    pub fn joint_limit(mut self, joint: impl Into<NodeRef>, limit: JointLimit) -> Self {
        (self.set_up.full_body().limits).push((joint.into(), limit).into());
        self
    }

    /// Scales a solver by a [curve](crate::Animator::curve) or a parameter, held between 0 and 1. The solver is `feet`,
    /// `look_at` or a limb's name.
    pub fn weight_from(mut self, solver: &str, curve: &str) -> Self {
        self.set_up.weights.retain(|(own, _)| own != solver);
        self.set_up
            .weights
            .push((solver.to_owned(), curve.to_owned().into()));
        self
    }

    /// Names a [place to attach to](super::Character::socket). `offset` is along the node's axes, and in metres whatever
    /// the armature's scale. `leftPalm` and `rightPalm` have the same axes on any humanoid: +z along the fingers, and +y towards the thumb.
    pub fn socket(mut self, name: &str, node: impl Into<NodeRef>, offset: Transform) -> Self {
        self.set_up
            .sockets
            .push((name.to_owned(), (node.into(), offset).into()));
        self
    }

    /// The levels of detail that [`Characters`](super::Characters) poses it in, by rising distance.
    pub fn detail(mut self, tiers: impl IntoIterator<Item = Tier>) -> Self {
        self.set_up.tiers = Some(Vec::from_iter(tiers).into());
        self
    }

    /// # Errors
    /// If a name is wrong, the graph does not build or is for another skeleton, the model is no humanoid where it must be,
    /// or the set-up cannot work.
    pub fn build(self) -> Result<CharacterDef, Error> {
        let (asset, names) = self.body?;
        let builder = GraphBuilder::new(asset.model(), names.clone(), asset.database());
        #[cfg(feature = "json")]
        if let Some(file) = self
            .file
            .map(Ok)
            .or_else(|| asset.graph_file())
            .transpose()?
        {
            let graph = self
                .graph
                .unwrap_or_else(|| super::rig_file::read_graph(&file, builder)?.build())?;
            let set_up = self
                .set_up
                .over(super::rig_file::read_set_up(&file, &names)?);
            return define(asset, &names, graph, set_up);
        }
        require!(
            asset.graph.is_none(),
            "the asset",
            "it holds a graph file, which needs Sinew's feature `json`"
        );
        let graph = self.graph.unwrap_or_else(|| match asset.database() {
            Some(_) => builder
                .layer(Layer::new("matching", Motion::matching(None)))
                .build(),
            None => builder.state_for_each_clip().build(),
        })?;
        define(asset, &names, graph, self.set_up)
    }
}

fn define(
    mut asset: Asset,
    names: &NodeNames,
    graph: Graph,
    set_up: SetUp,
) -> Result<CharacterDef, Error> {
    asset.springs = with_chains(&asset.springs, set_up.springs)?;
    for entry in set_up.ties {
        asset.springs = entry.check(|joints| {
            let joints = joints.iter().map(|joint| names.node(joint, "the tie"));
            asset
                .springs
                .clone()
                .with_ties(joints.collect::<Result<Vec<_>, _>>()?)
        })?;
    }
    let skeleton = asset.model().skeleton();
    require!(
        graph.skeleton().fits(skeleton),
        "the graph",
        "it is for another skeleton; use the builder that `graph` gives"
    );
    let options = set_up.foot_options.unwrap_or_default();
    let feet = set_up
        .legs
        .or(graph.locomotion().map(|_| Legs::Found.into()))
        .map(|legs| legs.check(|legs| Feet::new(names, legs, options)))
        .transpose()?
        .flatten();
    let neck = set_up
        .look_limit
        .map(|limit| limit.check(|limit| Neck::new(names.anatomy(LOOK_AT)?, limit)))
        .transpose()?;
    let steering = set_up
        .steering
        .map(|entry| entry.check(SteeringOptions::check))
        .transpose()?;
    let tiers = set_up.tiers.unwrap_or_else(|| Vec::new().into());
    let mut pacer = tiers.check(|tiers| Pacer::new(asset.model(), tiers))?;

    let mut sockets: Vec<Socket> = Vec::new();
    for (name, entry) in set_up.sockets {
        let place = format!("the socket {name:?}");
        require!(
            sockets.iter().all(|other| other.name != name),
            place,
            "another has its name"
        );
        let socket =
            entry.check(|(node, offset)| Socket::new(name, names, &node, offset, &place))?;
        pacer = pacer.keeping(socket.node)?;
        sockets.push(socket);
    }
    let full_body = (set_up.full_body).and_then(|Entry { value, origin }| {
        Some(Entry {
            value: value?,
            origin,
        })
    });
    let mut limbs = Limbs::new(names, &sockets, set_up.limbs, full_body, &[FEET, LOOK_AT])?;
    for limb in &limbs.all {
        pacer = pacer.keeping(limb.end.node)?;
    }
    let (mut foot_weight, mut look_weight) = (None, None);
    let mut weights = Vec::from_iter(
        (limbs.all.iter_mut()).map(|limb| (limb.end.name.as_str(), &mut limb.weight)),
    );
    weights.extend(feet.is_some().then_some((FEET, &mut foot_weight)));
    weights.extend(neck.is_some().then_some((LOOK_AT, &mut look_weight)));
    follow_curves(&graph, set_up.weights, weights)?;

    let avatar = asset.avatar();
    let has_face = skeleton.controls().is_some() || !avatar.constraints().all().is_empty();
    Ok(CharacterDef(Arc::new(Definition {
        expressions: avatar.expressions().collect(),
        has_state: feet.is_some()
            || neck.is_some()
            || !limbs.all.is_empty()
            || !avatar.springs().is_empty()
            || pacer.has_tiers()
            || (pacer.uses_gpu() && has_face),
        rest: Pose::new(skeleton),
        extent: OnceLock::new(),
        used_joints: OnceLock::new(),
        hash: OnceLock::new(),
        has_face,
        avatar,
        feet,
        foot_weight,
        neck,
        look_weight,
        limbs,
        steering: steering.unwrap_or_default(),
        graph,
        sockets,
        pacer,
        asset,
    })))
}

fn follow_curves(
    graph: &Graph,
    given: Vec<(String, Entry<String>)>,
    mut weights: Vec<(&str, &mut Option<CurveId>)>,
) -> Result<(), Error> {
    for (solver, curve) in given {
        let index = find_name("solver", &solver, weights.iter().map(|(name, _)| *name))?;
        *weights[index].1 = Some(curve.check(|curve| graph.curve_id(&curve))?);
    }
    Ok(())
}

fn with_chains(springs: &Springs, chains: Vec<Entry<SpringChain>>) -> Result<Springs, Error> {
    if chains.is_empty() {
        return Ok(springs.clone());
    }
    let mut taken = vec![false; springs.skeleton().node_count()];
    springs.joints().for_each(|joint| taken[joint] = true);
    let mut all = springs.chains().to_vec();
    for chain in chains {
        all.push(chain.check(|chain| chain.claim(springs.skeleton(), &mut taken))?);
    }
    let joined = Springs::new(springs.skeleton(), all.iter().map(CheckedChain::chain))?
        .tied(springs.ties().to_vec())?;
    Ok(if springs.is_empty() {
        joined
    } else {
        joined.with_teleport_distance(springs.teleport_distance())
    })
}
