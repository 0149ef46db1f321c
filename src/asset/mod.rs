//! A model with all that is stored beside it.

mod added_nodes;
mod garment_fit;
pub(crate) mod original;
mod outfit;
mod properties;

use std::collections::HashSet;
use std::sync::Arc;

use original::Original;
pub use properties::{UserProperty, UserValue};

use crate::anatomy::creature::Chains;
use crate::anatomy::{Anatomy, Creature, Declared, Humanoid, NodeNames};
use crate::avatar::Avatar;
use crate::avatar::description::Vrm;
#[cfg(feature = "json")]
use crate::documents::GraphFile;
use crate::error::{Error, require};
use crate::locomotion::Database;
use crate::model::{Model, Part};
use crate::pose::Pose;
use crate::rigging::{Constraints, Springs};

/// A model, with its springs, its constraints and what is declared about it as a humanoid or a VRM
/// avatar: what a file holds.
///
/// It comes from [`cooked::load`](crate::cooked::load) or `Import::asset`, and goes to
/// [`cooked::to_bytes`](crate::cooked::to_bytes) or `export::to_glb`. With the feature `export`, one from a glTF file
/// also keeps that file, unless it was loaded without textures.
#[derive(Clone, Debug)]
pub struct Asset {
    pub(crate) model: Model,
    pub(crate) springs: Springs,
    pub(crate) constraints: Constraints,
    pub(crate) vrm: Option<Arc<Vrm>>,
    /// Each declared bone's name, and its node unless the rig is said to have none.
    pub(crate) bones: Vec<(String, Option<usize>)>,
    pub(crate) chains: Chains,
    pub(crate) stance: Option<Pose>,
    /// If it wears an outfit.
    pub(crate) body: Option<BodyShare>,
    /// In rising order.
    pub(crate) scene_nodes: Vec<usize>,
    pub(crate) copyright: String,
    pub(crate) properties: Vec<UserProperty>,
    /// The text of a graph file that stands alone.
    pub(crate) graph: Option<Arc<str>>,
    pub(crate) database: Option<Database>,
    pub(crate) original: Option<Arc<Original>>,
    /// What its files have and Sinew does not read, apart from what `original` holds.
    pub(crate) unread: Vec<String>,
}

/// How many of a dressed model's skins and parts are the body's. They come first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyShare {
    pub skins: usize,
    pub parts: usize,
}

impl From<Model> for Asset {
    fn from(model: Model) -> Self {
        Self::new(model)
    }
}

impl Asset {
    /// A model without springs, whose bones are left to be detected.
    pub fn new(model: Model) -> Self {
        Self {
            springs: Springs::new(model.skeleton(), []).expect("no chain can be wrong"),
            constraints: Constraints::new(model.skeleton(), [])
                .expect("no constraint can be wrong"),
            vrm: None,
            bones: Vec::new(),
            chains: Chains::default(),
            stance: None,
            body: None,
            scene_nodes: (0..model.skeleton().node_count()).collect(),
            copyright: String::new(),
            properties: Vec::new(),
            graph: None,
            database: None,
            original: None,
            unread: Vec::new(),
            model,
        }
    }

    /// The same asset with another model of its skeleton, such as one with more or smaller clips.
    ///
    /// # Errors
    /// If the model's skeleton has another shape, or lacks the avatar's expressions.
    pub fn with_model(self, model: Model) -> Result<Self, Error> {
        require!(
            model.skeleton().fits(self.model.skeleton()),
            "the model",
            "it has another skeleton"
        );
        if let Some(vrm) = &self.vrm {
            vrm.check(model.skeleton())?;
        }
        // Which parts are the body's is known only while they keep their places.
        let place = |part: &Part| (part.node, part.skin);
        let has_same_parts = model.parts().iter().map(place).eq(self
            .model
            .parts()
            .iter()
            .map(place));
        Ok(Self {
            body: self.body.filter(|_| has_same_parts),
            model,
            ..self
        })
    }

    /// The same asset with these springs' chains in place of its own.
    ///
    /// # Errors
    /// If they are for another skeleton.
    pub fn with_springs(self, springs: Springs) -> Result<Self, Error> {
        require!(
            springs.skeleton().fits(self.model.skeleton()),
            "the springs",
            "they are for another skeleton"
        );
        Ok(Self { springs, ..self })
    }

    /// The same asset with these constraints in place of its own.
    ///
    /// # Errors
    /// If they are for another skeleton.
    pub fn with_constraints(self, constraints: Constraints) -> Result<Self, Error> {
        require!(
            constraints.skeleton().fits(self.model.skeleton()),
            "the constraints",
            "they are for another skeleton"
        );
        Ok(Self {
            constraints,
            ..self
        })
    }

    /// The same asset with the bones and the stance that were given to a humanoid.
    ///
    /// # Errors
    /// If it is of another skeleton.
    pub fn with_humanoid(self, humanoid: &Humanoid) -> Result<Self, Error> {
        require!(
            humanoid.skeleton().fits(self.model.skeleton()),
            "the humanoid",
            "it has another skeleton"
        );
        let (bones, stance) = humanoid.declaration();
        Ok(Self {
            bones,
            stance,
            ..self
        })
    }

    /// The same asset with the chains and the stance that were given to a creature.
    ///
    /// # Errors
    /// If it is of another skeleton.
    pub fn with_creature(self, creature: &Creature) -> Result<Self, Error> {
        require!(
            creature.skeleton().fits(self.model.skeleton()),
            "the creature",
            "it has another skeleton"
        );
        Ok(Self {
            chains: creature.given.clone(),
            stance: creature.given_stance.clone(),
            ..self
        })
    }

    /// The same asset with a graph file, or with none. A [cooked](crate::cooked) file holds it, and a
    /// [character](crate::CharacterDef::builder) takes its graph and its rig set-up from it. Nothing is checked until then.
    #[cfg(feature = "json")]
    #[must_use]
    pub fn with_graph_file(self, file: Option<&GraphFile>) -> Self {
        Self {
            graph: file.map(|file| file.to_compact_json().into()),
            ..self
        }
    }

    /// The [graph file](Self::with_graph_file) that it holds, or why that cannot be read.
    #[cfg(feature = "json")]
    pub fn graph_file(&self) -> Option<Result<GraphFile, Error>> {
        self.graph.as_deref().map(GraphFile::from_json)
    }

    /// The same asset with a database for [motion matching](crate::animator::Motion::matching) among its clips, or with none. A
    /// [cooked](crate::cooked) file holds it. That it fits the clips is checked when a character is defined.
    #[must_use]
    pub fn with_database(self, database: impl Into<Option<Database>>) -> Self {
        Self {
            database: database.into(),
            ..self
        }
    }

    /// The [database](Self::with_database) that it holds.
    pub fn database(&self) -> Option<&Database> {
        self.database.as_ref()
    }

    /// The same asset with nothing to draw: a library of clips, which keeps its rig and skins so
    /// that it can still be retargeted.
    #[must_use]
    pub fn without_meshes(self) -> Self {
        Self {
            model: self.model.without_parts(),
            ..self
        }
    }

    /// The same asset without the glTF file that it was read from. `export::to_glb` then builds a plain
    /// file of what Sinew read: repaired, uncompressed, and without what is [unread](Self::unread).
    #[must_use]
    pub fn without_original(self) -> Self {
        Self {
            unread: self.unread(),
            original: None,
            ..self
        }
    }

    /// What its files have and Sinew does not read, such as `cameras` or an extension's name.
    pub fn unread(&self) -> Vec<String> {
        let kept = self.original.iter().flat_map(|original| &original.unread);
        let mut seen = HashSet::new();
        kept.chain(&self.unread)
            .filter(|kind| seen.insert(*kind))
            .cloned()
            .collect()
    }

    /// The user properties that an FBX file gave its nodes.
    pub fn user_properties(&self) -> &[UserProperty] {
        &self.properties
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The model alone.
    pub fn into_model(self) -> Model {
        self.model
    }

    /// New springs for one character, which may be empty.
    pub fn springs(&self) -> Springs {
        self.springs.clone()
    }

    /// A new avatar for one character, with the face, the constraints and the springs that it has.
    pub fn avatar(&self) -> Avatar {
        Avatar::new(self.vrm.clone(), self.constraints.clone(), self.springs())
    }

    /// The names of an avatar's expressions that change no morph and no material, as exporters leave them.
    pub fn empty_expressions(&self) -> impl Iterator<Item = &str> {
        let rules = self.vrm.iter().flat_map(|vrm| &vrm.expressions);
        let has_material = |name: &str| {
            let mut binds = self
                .model
                .parts()
                .iter()
                .flat_map(|part| &part.mesh.data().material.binds);
            binds.any(|bind| *bind.expression == *name)
        };
        (rules.zip(self.model.skeleton().expression_names()))
            .filter(move |(rules, name)| rules.morphs.is_empty() && !has_material(name))
            .map(|(_, name)| name)
    }

    /// The model as a humanoid: the bones that are declared, and the rest as detected. What it
    /// [wears](Self::wearing) has no say in that.
    ///
    /// # Errors
    /// As for [`Humanoid::from_bones`].
    pub fn humanoid(&self) -> Result<Humanoid, Error> {
        Humanoid::declared(&self.undressed()?, &self.bones, self.stance.as_ref())
    }

    /// The model as a humanoid if it stands upright and no creature's chain is declared, and otherwise as a creature.
    ///
    /// # Errors
    /// If it is neither. The error says which parts to name in a bone map.
    pub fn anatomy(&self) -> Result<Anatomy, Error> {
        Anatomy::choose(&self.chains, || self.humanoid(), || self.creature())
    }

    pub(crate) fn creature(&self) -> Result<Creature, Error> {
        Creature::declared(&self.undressed()?, &self.chains, self.stance.as_ref())
    }

    pub(crate) fn node_names(&self) -> Result<NodeNames, Error> {
        let declared = Declared {
            bones: self.bones.clone(),
            chains: self.chains.clone(),
            stance: self.stance.clone(),
        };
        Ok(NodeNames::new(self.undressed()?, declared))
    }

    /// The model with the body's meshes and skins alone.
    pub(crate) fn undressed(&self) -> Result<Model, Error> {
        let (model, Some(body)) = (&self.model, self.body) else {
            return Ok(self.model.clone());
        };
        let skins = model.skins().iter().take(body.skins).cloned();
        let parts = model.parts().iter().take(body.parts);
        let parts = parts.filter(|part| part.skin.is_none_or(|skin| skin < body.skins));
        Model::new(model.skeleton(), skins.collect(), parts.cloned().collect())?
            .with_clips(model.clips().to_vec())
    }
}
