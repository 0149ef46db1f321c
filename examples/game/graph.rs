//! The graph file, read again whenever it is saved, and what the player looks up in it.

use std::path::PathBuf;
use std::time::SystemTime;

use sinew::animator::{EventId, LayerId, ParameterId};
use sinew::documents::GraphFile;
use sinew::{CharacterDef, Model};

use crate::window::Result;

const DEFAULT_FILE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/examples/game/player.graph.json"
);

pub struct WatchedFile {
    path: PathBuf,
    modified: Option<SystemTime>,
}

impl WatchedFile {
    /// The one that the command line names, or else the example's own.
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
        Moves::new(model, &GraphFile::load(&self.path)?)
    }

    fn modified_now(&self) -> Option<SystemTime> {
        self.path.metadata().and_then(|file| file.modified()).ok()
    }
}

/// What every frame uses, looked up once for each reading of the file.
pub struct Moves {
    /// As in the file, and with a high guard and slashes in place of all thrusts.
    pub definitions: [CharacterDef; 2],
    pub is_locked_on: ParameterId<bool>,
    pub haste: ParameterId<f32>,
    pub actions: LayerId,
    pub hit: EventId,
    pub combo: EventId,
    /// Of the left foot, and of the right.
    pub footfalls: [EventId; 2],
}

impl Moves {
    fn new(model: &Model, file: &GraphFile) -> Result<Self> {
        let builder = || CharacterDef::builder(model.clone()).file(file);
        let low_guard = builder().build()?;
        let graph = low_guard.graph();
        let high_guard =
            builder().graph(|_| graph.with_replaced_clips([("Thrust", model.clip("Slash")?)]));
        graph
            .warnings()
            .iter()
            .for_each(|warning| eprintln!("warning: {warning}"));
        Ok(Self {
            is_locked_on: graph.parameter_id("locked on")?,
            haste: graph.parameter_id("haste")?,
            actions: graph.layer_id("actions")?,
            hit: graph.event_id("hit")?,
            combo: graph.event_id("combo")?,
            footfalls: [graph.event_id("leftFoot")?, graph.event_id("rightFoot")?],
            definitions: [low_guard.clone(), high_guard.build()?],
        })
    }
}
