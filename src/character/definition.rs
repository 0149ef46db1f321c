//! What all characters of one kind share.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::feet::Feet;
use super::hash;
use super::look::Neck;
use super::socket::Socket;
use crate::animator::Graph;
use crate::asset::Asset;
use crate::avatar::{Avatar, Expression};
use crate::detail::Pacer;
use crate::model::Model;
use crate::pose::Pose;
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
    pub(super) feet: Option<Feet>,
    pub(super) neck: Option<Neck>,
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
            own.pacer.add_to(&mut hash);
            hash.finish()
        })
    }
}

impl Definition {
    /// Of what decides the fields of a saved character. Its animator, feet and springs check their own.
    pub(super) fn shape(&self) -> u64 {
        let mut shape = self.rest.skeleton().fingerprint();
        shape
            .index(self.expressions.len())
            .flag(self.feet.is_some())
            .flag(self.neck.is_some())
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
