//! What all characters of one kind share.

use std::collections::HashSet;
use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::Affine3A;

use super::feet::Feet;
use super::hash;
use super::limbs::Limbs;
use super::look::Neck;
use super::socket::Socket;
use crate::animator::{CurveId, Graph};
use crate::asset::Asset;
use crate::avatar::{Avatar, Expression};
use crate::detail::{Extent, Pacer};
use crate::error::{Error, find_name};
use crate::locomotion::{Database, SteeringOptions};
use crate::model::{Model, UsedJoints};
use crate::pose::Pose;
use crate::skin::Skin;
use crate::snapshot::Fingerprint;

/// A model, a graph and a rig set-up, checked once and shared by any number of [characters](super::Character).
/// Clones share their data.
#[derive(Clone)]
pub struct CharacterDef(pub(crate) Arc<Definition>);

/// The solvers here are as a new character has them.
pub(crate) struct Definition {
    pub(super) asset: Asset,
    pub(super) graph: Graph,
    pub(super) avatar: Avatar,
    pub(super) expressions: Vec<Expression>,
    /// Or any constraints.
    pub(super) has_face: bool,
    pub(super) feet: Option<Feet>,
    /// What the solver's weight follows.
    pub(super) foot_weight: Option<CurveId>,
    pub(super) neck: Option<Neck>,
    pub(super) look_weight: Option<CurveId>,
    pub(super) limbs: Limbs,
    pub(super) steering: SteeringOptions,
    /// Whether a pose depends on more than the animator and the face, so that a character must keep it.
    pub(super) has_state: bool,
    /// Found when it is first culled.
    pub(super) extent: OnceLock<Extent>,
    /// Found when it is first asked for.
    pub(super) used_joints: OnceLock<UsedJoints>,
    pub(super) sockets: Vec<Socket>,
    pub(super) pacer: Pacer,
    pub(super) rest: Pose,
    pub(super) hash: OnceLock<u64>,
}

impl CharacterDef {
    /// The model that its characters pose. It faces +z, so a VRM 0.x avatar's has one more node than its file.
    pub fn model(&self) -> &Model {
        self.0.asset.model()
    }

    /// The graph that its characters play, which has the handles and the actions for them.
    pub fn graph(&self) -> &Graph {
        &self.0.graph
    }

    /// Whether its graph has [gaits](crate::animator::Motion::gaits) or [matching](crate::animator::Motion::matching), so that
    /// its characters can be [steered](super::Character::steer).
    pub fn is_steered(&self) -> bool {
        self.0.graph.locomotion().is_some()
    }

    /// A new face, constraints and springs like those of its characters, for a pose that something else plays.
    pub fn avatar(&self) -> Avatar {
        self.0.avatar.clone()
    }

    /// Its asset's.
    pub fn database(&self) -> Option<&Database> {
        self.0.asset.database()
    }

    /// The names of its [sockets](super::Character::socket).
    pub fn sockets(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.sockets.iter().map(|socket| socket.name.as_str())
    }

    /// The names of its [limbs](super::Character::reach).
    pub fn limbs(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.limbs.names()
    }

    /// Where a socket is in model space, in any pose of its model.
    ///
    /// # Errors
    /// If it has none of this name.
    pub fn socket(&self, name: &str, pose: &Pose) -> Result<Affine3A, Error> {
        Ok(self.0.sockets[find_name("socket", name, self.sockets())?].in_model_space(pose))
    }

    /// The joints of a set's [palettes](super::Characters::palettes): those of its model that move a vertex.
    pub fn skin(&self) -> &Skin {
        &self.used_joints().skin
    }

    /// For each joint index that a part's vertices have, the index in [`skin`](Self::skin), if any vertex has weight on it. A
    /// rigid part has one.
    ///
    /// # Panics
    /// If there is no such part.
    pub fn palette_places(&self, part: usize) -> &[Option<u32>] {
        self.used_joints().places(self.model(), part)
    }

    fn used_joints(&self) -> &UsedJoints {
        self.0
            .used_joints
            .get_or_init(|| UsedJoints::new(self.model()))
    }

    #[cfg(feature = "gpu")]
    pub(crate) fn uses_gpu(&self) -> bool {
        self.0.pacer.uses_gpu()
    }

    pub(crate) fn extent(&self) -> &Extent {
        self.0.extent.get_or_init(|| {
            let mut seen = HashSet::new();
            let clips = self
                .graph()
                .clips()
                .filter(|clip| seen.insert(clip.keys_address()));
            Extent::of(self.model(), clips)
        })
    }

    /// A hash of all that affects how its characters move: the rig, the graph, the keys of the graph's clips, the
    /// springs, the constraints, the face and the set-up. Peers that have the same version of Sinew compare it to
    /// tell that their files differ. The first call reads every key.
    pub fn hash(&self) -> u64 {
        *self.0.hash.get_or_init(|| {
            let own = &*self.0;
            let mut hash = Fingerprint::new();
            hash::add_asset(&mut hash, &own.asset);
            hash::add_graph(&mut hash, &own.graph);
            hash.whole(own.shape());
            own.feet.iter().for_each(|feet| feet.add_to(&mut hash));
            own.neck.iter().for_each(|neck| neck.add_to(&mut hash));
            own.sockets
                .iter()
                .for_each(|socket| socket.add_to(&mut hash));
            own.limbs.add_to(&mut hash);
            for weight in [own.foot_weight, own.look_weight] {
                hash.whole(weight.map_or(0, |curve| curve.0));
            }
            let SteeringOptions {
                response,
                turn_response,
                lean,
                leash,
            } = own.steering;
            hash.numbers(&[response, turn_response, lean, leash]);
            own.pacer.add_to(&mut hash);
            hash.finish()
        })
    }
}

impl Definition {
    /// Of what decides the fields of a saved character. Its animator and its springs check their own.
    pub(super) fn shape(&self) -> u64 {
        let feet = (self.feet.as_ref()).map_or(0, |feet| feet.solver.fingerprint());
        let solvers = self.rest.skeleton().fingerprint().whole(feet).finish();
        Fingerprint::new()
            .whole(solvers)
            .index(self.expressions.len())
            .index(self.limbs.all.len())
            .finish()
    }
}

/// A definition equals its clones.
impl PartialEq for CharacterDef {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for CharacterDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CharacterDef")
            .field("model", self.model())
            .finish_non_exhaustive()
    }
}
