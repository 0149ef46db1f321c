//! Drawing sets of characters: sorting them by definition, between the CPU and the GPU.

use std::sync::{Arc, Weak};

use super::call::{DrawCall, Handles};
use super::cast::Cast;
use super::frame::Frame;
use super::model::{GpuModel, Uploaded};
use crate::character::{CharacterDef, Characters, Definition};
use crate::gpu::crowd::CrowdCounts;
use crate::gpu::crowd::animators::{Animators, Written};
use crate::gpu::extent::SetExtent;

/// What a skinner keeps for the definitions that it has drawn.
#[derive(Debug, Default)]
pub(super) struct Sets {
    /// By their models' slots.
    casts: Vec<Option<Cast>>,
    roles: Vec<Role>,
    /// How many sets this frame has, and how many of them have had their passes recorded.
    count: usize,
    recorded: usize,
    /// Those of the characters on the GPU.
    pub calls: Vec<DrawCall>,
}

#[derive(Debug)]
struct Role {
    definition: Weak<Definition>,
    /// Of its cast.
    slot: usize,
    /// If it has a tier on the GPU, and the device can serve that.
    animators: Option<Animators>,
}

impl Role {
    #[inline]
    fn is_for(&self, definition: &CharacterDef) -> bool {
        self.definition.as_ptr() == Arc::as_ptr(&definition.0)
    }
}

impl Sets {
    pub fn begin(&mut self) {
        (self.count, self.recorded) = (0, 0);
        self.calls.clear();
        let before = self.roles.len();
        self.roles.retain(|role| role.definition.strong_count() > 0);
        if self.roles.len() < before {
            for (slot, cast) in self.casts.iter_mut().enumerate() {
                cast.take_if(|_| self.roles.iter().all(|role| role.slot != slot));
            }
        }
    }

    /// The upload for a definition, or for another with the same body.
    pub fn model_of(&self, definition: &CharacterDef) -> Option<&GpuModel> {
        self.casts
            .iter()
            .flatten()
            .map(|cast| &cast.model)
            .find(|model| model.model().shares_body_with(definition.model()))
    }

    /// Makes a definition known, if it is not yet. `model` is the upload of its body.
    pub fn insert(
        &mut self,
        device: &wgpu::Device,
        definition: &CharacterDef,
        model: &GpuModel,
        uploaded: &mut Uploaded,
    ) {
        let slot = model.slot();
        self.casts
            .resize_with(self.casts.len().max(slot + 1), || None);
        self.casts[slot]
            .get_or_insert_with(|| Cast::new(device, definition, model.clone(), uploaded));
        if !self.roles.iter().any(|role| role.is_for(definition)) {
            let animators = definition
                .uses_gpu()
                .then(|| Animators::new(device, definition, model, uploaded))
                .flatten();
            self.roles.push(Role {
                definition: Arc::downgrade(&definition.0),
                slot,
                animators,
            });
        }
    }

    /// Adds a set to the frame, or else gives its definitions that must first be inserted.
    pub fn add<'a>(
        &mut self,
        handles: Handles<'_>,
        characters: &'a Characters,
        frame: &mut Frame,
        models: &mut [Option<Uploaded>],
    ) -> Result<Written, Vec<&'a CharacterDef>> {
        let (set, view) = (self.count, frame.view);
        let mut all = Written {
            extent: SetExtent::EMPTY,
            bytes: 0,
        };
        self.casts.iter_mut().flatten().for_each(Cast::begin);
        self.roles
            .iter_mut()
            .flat_map(|role| &mut role.animators)
            .for_each(|animators| animators.begin(set));
        let (mut unknown, mut last) = (Vec::new(), 0);
        for (id, character) in characters.iter_fetching() {
            let definition = character.definition();
            if !self
                .roles
                .get(last)
                .is_some_and(|role| role.is_for(definition))
            {
                last = self
                    .roles
                    .iter()
                    .position(|role| role.is_for(definition))
                    .unwrap_or(usize::MAX);
            }
            match self.roles.get_mut(last) {
                None if unknown.contains(&definition) => {}
                None => unknown.push(definition),
                Some(Role {
                    animators: Some(animators),
                    ..
                }) if character.is_on_gpu() => animators.list(set, id),
                Some(role) => self.casts[role.slot]
                    .iter_mut()
                    .for_each(|cast| cast.list(id, character, &view, &mut all.extent)),
            }
        }
        if !unknown.is_empty() {
            return Err(unknown);
        }
        self.count += 1;
        for role in &mut self.roles {
            let Some((animators, cast)) =
                role.animators.as_mut().zip(self.casts[role.slot].as_mut())
            else {
                continue;
            };
            let written = animators.write(handles, &view, set, characters, |id| {
                cast.list(id, &characters[id], &view, &mut all.extent)
            });
            all = Written {
                extent: all.extent.union(written.extent),
                bytes: all.bytes + written.bytes,
            };
            self.calls.extend(animators.calls(set));
        }
        for (cast, uploaded) in self.casts.iter_mut().zip(models) {
            if let Some((cast, uploaded)) = cast.as_mut().zip(uploaded.as_mut()) {
                cast.add(characters, self.count as u32, frame, uploaded);
            }
        }
        Ok(all)
    }

    /// Whether any character on the GPU has yet to be posed.
    pub fn has_passes(&self) -> bool {
        self.recorded < self.count && !self.calls.is_empty()
    }

    pub fn record_passes(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let sets = std::mem::replace(&mut self.recorded, self.count)..self.count;
        self.animators()
            .for_each(|animators| animators.record(encoder, sets.clone()));
    }

    pub fn read_counts(&self, handles: Handles<'_>) -> Option<CrowdCounts> {
        self.animators()
            .map(|animators| animators.read_counts(handles, self.count))
            .sum()
    }

    fn animators(&self) -> impl Iterator<Item = &Animators> {
        self.roles.iter().flat_map(|role| &role.animators)
    }
}
