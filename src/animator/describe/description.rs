use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::layer::Layer;
use super::motion::Motion;
use super::root_source::RootMotionSource;
use crate::anatomy::NodeNames;
use crate::animator::graph::parameter::Parameter;
use crate::clip::Clip;
use crate::error::Error;
use crate::locomotion::Database;
use crate::model::Model;
use crate::retarget::Mirror;
use crate::skeleton::Skeleton;

/// All that a graph is built from.
#[derive(Clone, Debug)]
pub(in crate::animator) struct Description {
    /// What names refer to.
    pub model: Model,
    pub names: NodeNames,
    pub database: Option<Database>,
    /// Made when a motion first needs it.
    pub mirror: Arc<OnceLock<Result<Mirror, Error>>>,
    /// By the name of the clip that each stands in for.
    pub replacements: HashMap<String, Clip>,
    pub parameters: Vec<Parameter>,
    pub layers: Vec<Layer>,
    pub actions: Vec<(String, Motion)>,
    pub root_motion: Option<RootMotionSource>,
    /// A name that is used twice then means its first state, as a model's clip names do.
    pub states_may_share_names: bool,
}

impl Description {
    pub fn new(model: &Model, names: NodeNames) -> Self {
        Self {
            model: model.clone(),
            names,
            database: None,
            mirror: Arc::default(),
            replacements: HashMap::new(),
            parameters: Vec::new(),
            layers: Vec::new(),
            actions: Vec::new(),
            root_motion: None,
            states_may_share_names: false,
        }
    }

    pub fn skeleton(&self) -> &Skeleton {
        self.model.skeleton()
    }

    pub fn mirror(&self) -> Result<&Mirror, Error> {
        let mirror = self.mirror.get_or_init(|| match self.names.humanoid("") {
            Ok(humanoid) => Mirror::of_humanoid(humanoid),
            Err(_) => Mirror::new(self.names.body()),
        });
        mirror.as_ref().map_err(Error::clone)
    }

    /// The clip that plays in place of one that was written; usually itself.
    pub fn replacement<'a>(&'a self, written: &'a Clip) -> &'a Clip {
        self.replacements.get(written.name()).unwrap_or(written)
    }
}
