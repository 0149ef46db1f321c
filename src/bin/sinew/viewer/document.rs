//! An open file, and what is worked out about it once.

use std::time::SystemTime;

use anyhow::Result;
use sinew::import::{Problem, printable};

use crate::character::Character;
use crate::input::Input;
use crate::overlay::sketch;

pub struct Document {
    pub input: Input,
    pub character: Character,
    /// When reading began.
    pub read_at: SystemTime,
    pub problems: Vec<Problem>,
    /// The nodes that are drawn as the skeleton.
    pub joints: Vec<usize>,
    /// Every node with its depth, parents first.
    pub tree: Vec<(usize, usize)>,
    /// Empty unless the character is a humanoid.
    pub feet: Vec<usize>,
}

impl Document {
    pub fn read(input: Input) -> Result<Self> {
        let read_at = SystemTime::now();
        let character = input.read()?;
        Ok(Self::new(input, character, read_at))
    }

    pub fn new(input: Input, character: Character, read_at: SystemTime) -> Self {
        let skeleton = character.model.skeleton();
        let mut depths = vec![0; skeleton.node_count()];
        let with_depth = |node: usize| {
            depths[node] = skeleton.parent(node).map_or(0, |parent| depths[parent] + 1);
            (node, depths[node])
        };
        let humanoid = character.import.humanoid().ok();
        Self {
            problems: character.diagnose(),
            joints: sketch::joints(&character.model),
            tree: skeleton.depth_first().map(with_depth).collect(),
            feet: ["leftFoot", "rightFoot"]
                .iter()
                .filter_map(|bone| humanoid.as_ref()?.node(bone))
                .collect(),
            input,
            character,
            read_at,
        }
    }

    /// A node's name as it is safe to show, or its index if it has none.
    pub fn node_label(&self, node: usize) -> String {
        match self.character.model.skeleton().name(node) {
            "" => format!("node {node}"),
            name => printable(name),
        }
    }
}
