//! Checking an action, with its layer and its options.

use std::sync::Arc;

use super::blend_tree::Role;
use super::choice::compile_variants;
use crate::animator::describe::Motion;
use crate::animator::describe::description::Description;
use crate::animator::graph::state::State;
use crate::animator::state::slot::{CompiledAction, Provenance};
use crate::error::{Error, find_name};

pub(in crate::animator) fn compile_action(
    description: &Description,
    name: &str,
    motion: &Motion,
    provenance: Provenance,
) -> Result<Arc<CompiledAction>, Error> {
    let layers = description.layers.iter().map(|layer| layer.name.as_str());
    let layer = motion
        .layer
        .as_ref()
        .map(|name| find_name("layer", name, layers));
    let layer = layer.transpose().map_err(motion.origin.at("layer"))?;
    let role = Role::Action(layer.map(|layer| description.layers[layer].content()));
    let options = motion.options.unwrap_or_default();
    options
        .check(name)
        .map_err(|error| motion.origin.locate(error))?;
    let bare = Motion {
        layer: None,
        options: None,
        ..motion.clone()
    };
    let mut states = compile_variants(description, name, &bare, role)?;
    let action = |state: State, later_variants: Vec<Arc<CompiledAction>>| {
        Arc::new(CompiledAction {
            state,
            provenance: provenance.clone(),
            layer,
            options,
            later_variants,
        })
    };
    let later = states
        .drain(1..)
        .map(|state| action(state, Vec::new()))
        .collect();
    Ok(action(states.remove(0), later))
}
