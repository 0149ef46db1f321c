//! Moving a character to another definition.

use super::definition::CharacterDef;
use super::instance::Character;
use super::live_pose::LivePose;
use super::solvers::{Inputs, Solvers};
use crate::error::Error;
use crate::skeleton::{Skeleton, match_nodes};

impl Character {
    /// Goes on with another definition, such as one with a weapon's clips, another outfit or a reloaded graph. Playback
    /// carries over as in [`Animator::switch_graph`](crate::Animator::switch_graph), and expressions, limbs and parts by name.
    /// So do the look, and the feet and springs that both definitions have. New springs start at rest.
    ///
    /// # Errors
    /// If the definition is for another character. Nothing has then changed.
    pub fn redefine(&mut self, definition: &CharacterDef, seconds: f32) -> Result<(), Error> {
        self.animator.switch_graph(definition.graph(), seconds)?;
        let old = std::mem::replace(&mut self.definition, definition.clone());
        self.controls.carry_over(&old.0, &definition.0);
        self.live_pose = LivePose::default();
        let before = self.solvers.take();
        self.solvers = before.map(|before| Box::new(carried_over(*before, self.inputs())));
        Ok(())
    }
}

fn carried_over(old: Solvers, inputs: Inputs<'_>) -> Solvers {
    let mut new = Solvers {
        is_resting: old.is_resting,
        clock: old.clock,
        look: old.look,
        paced: inputs.definition.pacer.adopt(old.paced),
        plainness: old.plainness,
        ..Solvers::new(inputs.definition, 0)
    };
    let unchanged = unchanged_nodes(old.pose.skeleton(), new.pose.skeleton());
    inputs.sample(&mut new.pose);
    for (node, &before) in unchanged.iter().enumerate() {
        if let Some(before) = before {
            new.pose.set_local(node, old.pose.local(before));
        }
    }
    if let Some((feet, before)) = new.feet.as_mut().zip(old.feet.as_ref()) {
        feet.carry_over(before, &unchanged);
    }
    new.springs.carry_over(&old.springs, &unchanged, &new.pose);
    new
}

/// For each node of `new`, its namesake in `old`, if that and all above it rest alike. A name alone may be that of a joint in
/// another hairstyle.
fn unchanged_nodes(old: &Skeleton, new: &Skeleton) -> Vec<Option<usize>> {
    if new.is_same(old) {
        return (0..new.node_count()).map(Some).collect();
    }
    let mut found = match_nodes(new, old);
    for node in new.depth_first() {
        let parent = new.parent(node).map(|parent| found[parent]);
        found[node].take_if(|&mut before| {
            new.rest(node) != old.rest(before) || parent != old.parent(before).map(Some)
        });
    }
    found
}
