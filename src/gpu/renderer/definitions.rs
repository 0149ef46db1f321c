//! The models that the renderer has uploaded for characters' definitions.

use std::sync::{Arc, Weak};

use crate::character::{CharacterDef, Definition};
use crate::gpu::GpuModel;

#[derive(Debug, Default)]
pub(super) struct Definitions(Vec<(Weak<Definition>, GpuModel)>);

impl Definitions {
    pub fn get(&self, definition: &CharacterDef) -> Option<&GpuModel> {
        let found = self
            .0
            .iter()
            .find(|(own, _)| own.as_ptr() == Arc::as_ptr(&definition.0));
        found.map(|(_, model)| model)
    }

    pub fn insert(&mut self, definition: &CharacterDef, model: GpuModel) {
        self.0.push((Arc::downgrade(&definition.0), model));
    }

    pub fn drop_unused(&mut self) {
        self.0
            .retain(|(definition, _)| definition.strong_count() > 0);
    }
}
