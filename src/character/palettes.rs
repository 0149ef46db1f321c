//! The palettes of all of a set's characters of one definition.

use super::definition::CharacterDef;
use super::instance::Character;
use super::slot::{Slot, prefetch};
use crate::math::Matrix3x4;
use crate::skin::Batch;

#[derive(Debug)]
pub(super) struct Palettes {
    pub definition: CharacterDef,
    batch: Batch,
    slots: Vec<u32>,
    matrices: Vec<Matrix3x4>,
}

impl Palettes {
    pub fn new(definition: &CharacterDef) -> Self {
        Self {
            definition: definition.clone(),
            batch: Batch::new(definition.skin()),
            slots: Vec::new(),
            matrices: Vec::new(),
        }
    }

    pub fn write(&mut self, slots: &[Slot]) -> &[Matrix3x4] {
        let character_in = |slot: u32| slots[slot as usize].character.as_ref();
        self.slots.clear();
        self.slots.extend((0..slots.len() as u32).filter(|&slot| {
            character_in(slot).is_some_and(|own| *own.definition() == self.definition)
        }));
        self.matrices.resize(
            self.slots.len() * self.definition.skin().joints().len(),
            Matrix3x4::IDENTITY,
        );
        self.batch.run_shared(
            &mut self.slots,
            &mut self.matrices[..],
            |group, lent, kept| {
                let characters = group.iter().filter_map(|&slot| {
                    prefetch(&slots[slot as usize..], Character::prefetch_pose);
                    character_in(slot)
                });
                Character::pose_or_sample(characters, lent, kept);
            },
        );
        &self.matrices
    }
}

impl Clone for Palettes {
    fn clone(&self) -> Self {
        Self::new(&self.definition)
    }
}
