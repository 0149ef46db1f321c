//! Many characters, of any definitions.

use std::ops::{Index, IndexMut};

use super::definition::CharacterDef;
use super::instance::Character;
use crate::detail::Viewer;
use crate::error::Error;
use crate::math::{Matrix3x4, Ray, Transform};
use crate::pose::Pose;
use crate::rigging::GroundHit;
use crate::skin::Batch;
use crate::snapshot::{self, Reader, RecordFormat};
use crate::tasks::EditPoint;

const FORMAT: RecordFormat = RecordFormat {
    tag: *b"SNw",
    version: 1,
    name: "the saved characters",
    mismatch: "it is damaged",
};
/// The fewest characters that a thread takes at once, to evaluate or to advance.
const EVALUATED_SHARE: usize = 16;
const ADVANCED_SHARE: usize = 256;
/// While one character is sampled, that so many slots further on is fetched.
const FETCHED_AHEAD: usize = 8;
/// A character is posed while a sphere this many times as wide as it is in view. So its springs have settled when it comes in,
/// and a shadow that it casts from outside is right.
const CULLING_MARGIN: f32 = 2.0;

/// Names one character of a [`Characters`] for as long as it lives, and no other after that. A restored set has the
/// ids that it had when it was saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CharacterId {
    slot: u32,
    generation: u32,
}

impl From<CharacterId> for u64 {
    fn from(id: CharacterId) -> Self {
        Self::from(id.generation) << 32 | Self::from(id.slot)
    }
}

impl From<u64> for CharacterId {
    fn from(bits: u64) -> Self {
        Self {
            slot: bits as u32,
            generation: (bits >> 32) as u32,
        }
    }
}

/// Any number of [`Character`]s, which are updated, drawn, saved and restored together.
///
/// Indexing it panics if the character has been removed.
#[derive(Clone, Debug, Default)]
pub struct Characters {
    /// Saved state names one by its place here, so none is ever taken out.
    definitions: Vec<CharacterDef>,
    slots: Vec<Slot>,
    /// No slot before this is empty.
    first_empty: usize,
    len: usize,
    /// Made when they are first asked for, in no order.
    palettes: Vec<Palettes>,
}

/// Of all the characters of one definition.
#[derive(Debug)]
struct Palettes {
    definition: CharacterDef,
    batch: Batch,
    slots: Vec<u32>,
    matrices: Vec<Matrix3x4>,
}

impl Palettes {
    fn new(definition: &CharacterDef) -> Self {
        Self {
            definition: definition.clone(),
            batch: Batch::new(definition.model().whole_skin()),
            slots: Vec::new(),
            matrices: Vec::new(),
        }
    }
}

impl Clone for Palettes {
    fn clone(&self) -> Self {
        Self::new(&self.definition)
    }
}

#[derive(Clone, Debug, Default)]
struct Slot {
    /// How many characters it has had before.
    generation: u32,
    character: Option<Character>,
}

impl Slot {
    fn id(&self, slot: usize) -> CharacterId {
        CharacterId {
            slot: slot as u32,
            generation: self.generation,
        }
    }
}

impl Characters {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a definition known, as [`spawn`](Self::spawn) does too. Saved state names each by the order in which the set
    /// came to know it, so a set that [restores](Self::restore) another's must be given them in the same order.
    pub fn define(&mut self, definition: &CharacterDef) {
        index_of(&mut self.definitions, definition);
    }

    /// Adds a new character. The same calls give the same ids on every machine, and its id is its first
    /// [seed](crate::Animator::set_seed).
    pub fn spawn(&mut self, definition: &CharacterDef, placement: Transform) -> CharacterId {
        self.define(definition);
        let taken = self.slots[self.first_empty..]
            .iter()
            .take_while(|slot| slot.character.is_some());
        let index = self.first_empty + taken.count();
        if index == self.slots.len() {
            self.slots.push(Slot::default());
        }
        let (id, mut character) = (
            self.slots[index].id(index),
            Character::new(definition, placement),
        );
        character.animator_mut().set_seed(id.into());
        self.slots[index].character = Some(character);
        self.first_empty = index + 1;
        self.len += 1;
        id
    }

    /// Takes a character out, if it is still there.
    pub fn remove(&mut self, id: CharacterId) -> Option<Character> {
        self.get(id)?;
        let slot = &mut self.slots[id.slot as usize];
        slot.generation = slot.generation.wrapping_add(1);
        self.first_empty = self.first_empty.min(id.slot as usize);
        self.len -= 1;
        slot.character.take()
    }

    /// How many characters there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// A character, unless it has been removed.
    pub fn get(&self, id: CharacterId) -> Option<&Character> {
        let slot = self.slots.get(id.slot as usize)?;
        slot.character
            .as_ref()
            .filter(|_| slot.generation == id.generation)
    }

    /// As [`get`](Self::get), to change it.
    pub fn get_mut(&mut self, id: CharacterId) -> Option<&mut Character> {
        let slot = self.slots.get_mut(id.slot as usize)?;
        slot.character
            .as_mut()
            .filter(|_| slot.generation == id.generation)
    }

    /// Every character, in an order that depends only on the calls made.
    pub fn iter(&self) -> impl Iterator<Item = (CharacterId, &Character)> {
        let slots = self.slots.iter().enumerate();
        slots.filter_map(|(index, slot)| Some((slot.id(index), slot.character.as_ref()?)))
    }

    /// As [`iter`](Self::iter), to change them.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (CharacterId, &mut Character)> {
        let slots = self.slots.iter_mut().enumerate();
        slots.filter_map(|(index, slot)| Some((slot.id(index), slot.character.as_mut()?)))
    }

    /// A whole frame: [`advance`](Self::advance), [`stand`](Self::stand), and then [`evaluate`](Self::evaluate).
    pub fn update(
        &mut self,
        dt: f32,
        viewer: impl Into<Viewer>,
        ground: impl Fn(Ray) -> Option<GroundHit> + Sync,
    ) {
        let viewer = viewer.into();
        self.for_each(self.evaluated_share(), |id, character| {
            character.advance(dt);
            character.stand(&ground);
            evaluate(
                id,
                character,
                &viewer,
                &ground,
                None::<fn(EditPoint, &mut Pose)>,
            );
        });
    }

    /// [Advances](Character::advance) each character, wherever it is. With the feature `parallel`, this and the calls below
    /// run on the threads of the current rayon pool, with the same results.
    pub fn advance(&mut self, dt: f32) {
        self.for_each(ADVANCED_SHARE, |_, character| _ = character.advance(dt));
    }

    /// [Stands](Character::stand) each character that has gaits on the ground.
    pub fn stand(&mut self, ground: impl Fn(Ray) -> Option<GroundHit> + Sync) {
        self.for_each(ADVANCED_SHARE, |_, character| character.stand(&ground));
    }

    /// [Evaluates](Character::evaluate) each character, in the [detail](super::CharacterBuilder::detail) that its distance from
    /// `viewer` calls for.
    ///
    /// One that is well out of view is left out, and so is one without IK, springs or tiers, which has nothing to keep. Their
    /// [poses](Character::pose) are sampled when they are drawn or asked for.
    pub fn evaluate(
        &mut self,
        viewer: impl Into<Viewer>,
        ground: impl Fn(Ray) -> Option<GroundHit> + Sync,
    ) {
        let viewer = viewer.into();
        self.for_each(self.evaluated_share(), |id, character| {
            evaluate(
                id,
                character,
                &viewer,
                &ground,
                None::<fn(EditPoint, &mut Pose)>,
            );
        });
    }

    /// As [`evaluate`](Self::evaluate), and calls `edit` at each [`EditPoint`] of each character that is in view.
    pub fn evaluate_with(
        &mut self,
        viewer: impl Into<Viewer>,
        ground: impl Fn(Ray) -> Option<GroundHit> + Sync,
        edit: impl Fn(CharacterId, EditPoint, &mut Pose) + Sync,
    ) {
        let viewer = viewer.into();
        self.for_each(EVALUATED_SHARE, |id, character| {
            evaluate(
                id,
                character,
                &viewer,
                &ground,
                Some(|point, pose: &mut Pose| edit(id, point, pose)),
            );
        });
    }

    /// A character without state takes next to no time to evaluate.
    fn evaluated_share(&self) -> usize {
        if self
            .definitions
            .iter()
            .any(|definition| definition.0.has_state)
        {
            EVALUATED_SHARE
        } else {
            ADVANCED_SHARE
        }
    }

    /// The palettes of the [whole skin](crate::Model::whole_skin) of each character of a definition, one after another in the order of
    /// [`iter`](Self::iter): for a renderer that does not use Sinew's skinner. They are worked out anew in each call.
    pub fn palettes(&mut self, definition: &CharacterDef) -> &[Matrix3x4] {
        let index = self
            .palettes
            .iter()
            .position(|own| own.definition == *definition)
            .unwrap_or_else(|| {
                self.palettes.push(Palettes::new(definition));
                self.palettes.len() - 1
            });
        let Palettes {
            batch,
            slots,
            matrices,
            ..
        } = &mut self.palettes[index];
        let character_in = |slot: u32| self.slots[slot as usize].character.as_ref();
        slots.clear();
        slots.extend(
            (0..self.slots.len() as u32).filter(|&slot| {
                character_in(slot).is_some_and(|own| own.definition() == definition)
            }),
        );
        matrices.resize(
            slots.len() * definition.model().whole_skin().joints().len(),
            Matrix3x4::IDENTITY,
        );
        batch.run_shared(slots, &mut matrices[..], |&mut slot, lent| {
            // The last palettes have pushed the characters out of the cache.
            if let Some(Slot {
                character: Some(next),
                ..
            }) = self.slots.get(slot as usize + FETCHED_AHEAD)
            {
                next.prefetch();
            }
            character_in(slot)?.pose_or_sample(lent)
        });
        matrices
    }

    /// A thread takes at least `share` of them.
    #[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
    fn for_each(&mut self, share: usize, work: impl Fn(CharacterId, &mut Character) + Sync) {
        let visit = |(index, slot): (usize, &mut Slot)| {
            let id = slot.id(index);
            slot.character
                .iter_mut()
                .for_each(|character| work(id, character));
        };
        #[cfg(feature = "parallel")]
        if self.len > share && rayon::current_num_threads() > 1 {
            use rayon::prelude::*;

            return self
                .slots
                .par_iter_mut()
                .enumerate()
                .with_min_len(share)
                .for_each(visit);
        }
        self.slots.iter_mut().enumerate().for_each(visit);
    }

    /// Appends every character and its id to `bytes`, for [`restore`](Self::restore). It first [defines](Self::define)
    /// whatever a character has been [redefined](Character::redefine) to.
    pub fn save(&mut self, bytes: &mut Vec<u8>) {
        snapshot::write(&FORMAT, 0, bytes, |writer| {
            writer.word(self.slots.len() as u32);
            for slot in &self.slots {
                writer.word(slot.generation);
                writer.optional(slot.character.as_ref(), |writer, character| {
                    writer.word(index_of(&mut self.definitions, character.definition()) as u32);
                    writer.record(|bytes| character.save(bytes));
                });
            }
        });
    }

    /// Returns exactly to what was [saved](Self::save): characters that have come since then go, and those that have gone
    /// come back. Given the same calls, the same frames then follow, bit for bit.
    ///
    /// # Errors
    /// If a definition is not [known](Self::define), or as for [`Character::restore`]. Nothing has then changed.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        snapshot::read(&FORMAT, 0, bytes, snapshot::BOTH_PASSES, |reader, keeps| {
            let count = reader.word()? as usize;
            if keeps {
                self.slots.resize_with(count, Slot::default);
            }
            (0..count).try_for_each(|index| self.read_slot(reader, index, keeps))
        })?;
        self.first_empty = 0;
        self.len = self.iter().count();
        Ok(())
    }

    fn read_slot(
        &mut self,
        reader: &mut Reader<'_>,
        index: usize,
        keeps: bool,
    ) -> Result<(), Error> {
        let generation = reader.word()?;
        let saved = reader.optional(|reader| {
            let definition = self.definitions.get(reader.word()? as usize);
            let definition = definition.ok_or_else(|| {
                reader
                    .fault("one has a definition that the set does not know; give each to `define`")
            })?;
            Ok((definition, reader.record()?))
        })?;
        let present = self
            .slots
            .get_mut(index)
            .and_then(|slot| slot.character.as_mut());
        let replacement = match (saved, present) {
            (Some((definition, bytes)), Some(own)) if own.definition() == definition => {
                own.read(bytes, &[keeps])?;
                None
            }
            (Some((definition, bytes)), _) => {
                let mut character = Character::new(definition, Transform::IDENTITY);
                character.read(bytes, &[keeps])?;
                Some(Some(character))
            }
            (None, _) => Some(None),
        };
        if keeps {
            let slot = &mut self.slots[index];
            slot.generation = generation;
            if let Some(character) = replacement {
                slot.character = character;
            }
        }
        Ok(())
    }
}

#[inline]
fn evaluate(
    id: CharacterId,
    character: &mut Character,
    viewer: &Viewer,
    ground: impl FnMut(Ray) -> Option<GroundHit>,
    mut edit: Option<impl FnMut(EditPoint, &mut Pose)>,
) {
    if edit.is_none() && !character.definition().0.has_state {
        return character.rest();
    }
    let from_viewer = (character.position() - viewer.position.as_dvec3()).as_vec3();
    let placement = Transform {
        translation: from_viewer,
        ..character.placement()
    };
    let margin = CULLING_MARGIN * placement.scale.abs().max_element();
    let is_in_view = viewer.frustum.is_none_or(|frustum| {
        character.spheres().any(|sphere| {
            frustum.sees(
                placement.transform_point(sphere.truncate()),
                margin * sphere.w,
            )
        })
    });
    if is_in_view {
        let edit = |point, pose: &mut Pose| edit.iter_mut().for_each(|edit| edit(point, pose));
        character.solve(id.slot as usize, from_viewer.length(), ground, edit);
    } else {
        character.rest();
    }
}

/// It is added if it is new.
fn index_of(definitions: &mut Vec<CharacterDef>, definition: &CharacterDef) -> usize {
    definitions
        .iter()
        .position(|known| known == definition)
        .unwrap_or_else(|| {
            definitions.push(definition.clone());
            definitions.len() - 1
        })
}

impl Index<CharacterId> for Characters {
    type Output = Character;

    fn index(&self, id: CharacterId) -> &Character {
        self.get(id).expect("the character has been removed")
    }
}

impl IndexMut<CharacterId> for Characters {
    fn index_mut(&mut self, id: CharacterId) -> &mut Character {
        self.get_mut(id).expect("the character has been removed")
    }
}
