//! A set whose characters each run a graph, and are posed on the GPU.

use anyhow::Result;
use sinew::detail::Tier;
use sinew::documents::GraphFile;
use sinew::{CharacterDef, Characters, Transform};

use super::work::{Population, phase, seek};
use crate::stage::crowd::Formation;

const MANNEQUINS_GRAPH: &str = include_str!("../../../../../assets/mannequin.graph.json");

pub struct Townsfolk {
    definition: CharacterDef,
    is_mannequin: bool,
}

impl Townsfolk {
    /// The mannequin plays its own graph, and any other rig that of `--graph`.
    pub fn new(cast: &Population<'_>, is_mannequin: bool) -> Result<Self> {
        let builder = if is_mannequin {
            CharacterDef::builder(cast.model.clone()).file(&GraphFile::from_json(MANNEQUINS_GRAPH)?)
        } else {
            cast.with_graph()?
        };
        Ok(Self {
            definition: builder.detail([Tier::on_gpu(0.0)]).build()?,
            is_mannequin,
        })
    }

    /// Of the mannequins, a third stand, a third walk or run, and a third strafe with their guard up.
    pub fn spawn(&self, formation: &Formation) -> Result<Characters> {
        let mut set = Characters::new();
        for (index, (placement, _)) in (0..).zip(formation.members()) {
            let (scale, rotation, translation) = placement.to_scale_rotation_translation();
            let id = set.spawn(
                &self.definition,
                Transform::new(translation, rotation, scale),
            );
            let animator = set[id].animator_mut();
            if self.is_mannequin {
                animator.set_bool("moving", index % 3 == 1)?;
                animator.set_int("stance", i32::from(index % 3 == 2))?;
                animator.set_float("speed", 1.0 + 2.0 * phase(index))?;
                animator.set_float("left", 1.0)?;
                // Until the transitions are over, and the parameters have settled.
                (0..8).for_each(|_| _ = animator.advance(1.0));
            }
            seek(animator, phase(index));
        }
        Ok(set)
    }
}
