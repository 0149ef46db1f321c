//! The graph file, read again whenever it is saved, and what the player looks up in it.

use std::path::PathBuf;
use std::time::SystemTime;

use sinew::Model;
use sinew::animator::{Action, EventId, Graph, LayerId, ParameterId};

use crate::window::Result;

const DEFAULT_FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/mannequin.graph.json");
const FEET: [&str; 2] = ["foot.L", "foot.R"];
/// Values of the "stance" parameter.
pub const ROAMING: i32 = 0;
pub const LOCKED_ON: i32 = 1;

pub struct GraphFile {
    path: PathBuf,
    modified: Option<SystemTime>,
}

impl GraphFile {
    /// The one that the command line names, or else the mannequin's.
    pub fn new() -> Self {
        let path = std::env::args_os().nth(1).unwrap_or(DEFAULT_FILE.into());
        Self {
            path: path.into(),
            modified: None,
        }
    }

    pub fn has_changed(&self) -> bool {
        self.modified != self.modified_now()
    }

    pub fn read(&mut self, model: &Model) -> Result<Moves> {
        self.modified = self.modified_now();
        let graph = Graph::load(model, &self.path)?;
        graph
            .warnings()
            .iter()
            .for_each(|warning| eprintln!("warning: {warning}"));
        Moves::new(model, graph)
    }

    fn modified_now(&self) -> Option<SystemTime> {
        self.path.metadata().and_then(|file| file.modified()).ok()
    }
}

pub struct Attack {
    pub action: Action,
    /// How far from its target its lunge should end, in metres.
    pub range: f32,
}

/// What every frame uses, looked up once for each reading of the file.
pub struct Moves {
    /// As in the file, and with a high guard and slashes in place of all thrusts.
    pub graphs: [Graph; 2],
    pub speed: ParameterId<f32>,
    pub forward: ParameterId<f32>,
    pub left: ParameterId<f32>,
    pub haste: ParameterId<f32>,
    pub moving: ParameterId<bool>,
    pub stance: ParameterId<i32>,
    pub actions: LayerId,
    /// In the order of a combo.
    pub attacks: [Attack; 2],
    pub dodge: Action,
    pub lunge: EventId,
    pub hit: EventId,
    pub combo: EventId,
    /// The event of each foot's steps, and its node.
    pub feet: Vec<(EventId, usize)>,
}

impl Moves {
    fn new(model: &Model, graph: Graph) -> Result<Self> {
        let foot = |&name: &&str| Ok((graph.event_id(name)?, model.skeleton().find(name)?));
        let attacks = [
            (graph.action("slash")?, 1.08),
            (graph.action("thrust")?, 1.14),
        ];
        let high_guard = graph.with_replaced_clips([("Thrust", model.clip("Slash")?)])?;
        Ok(Self {
            speed: graph.parameter_id("speed")?,
            forward: graph.parameter_id("forward")?,
            left: graph.parameter_id("left")?,
            haste: graph.parameter_id("haste")?,
            moving: graph.parameter_id("moving")?,
            stance: graph.parameter_id("stance")?,
            actions: graph.layer_id("actions")?,
            attacks: attacks.map(|(action, range)| Attack { action, range }),
            dodge: graph.action("dodge")?,
            lunge: graph.event_id("lunge")?,
            hit: graph.event_id("hit")?,
            combo: graph.event_id("combo")?,
            feet: FEET.iter().map(foot).collect::<Result<_>>()?,
            graphs: [graph, high_guard],
        })
    }
}
