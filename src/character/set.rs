//! Many characters, of any definitions.

use std::ops::{Index, IndexMut};

use super::definition::CharacterDef;
use super::edit_point::EditPoint;
use super::frame::{Edit, Game};
use super::instance::Character;
use super::palettes::Palettes;
use super::roster::Roster;
use super::slot::{CharacterId, Slot, prefetch};
use crate::detail::Viewer;
use crate::error::Error;
use crate::math::{Matrix3x4, Ray, Transform};
use crate::pose::Pose;
use crate::rigging::GroundHit;
use crate::rigging::feet::{BatchCaster, Caster};
use crate::snapshot::{self, Reader, RecordFormat};

const FORMAT: RecordFormat = RecordFormat {
    tag: *b"SNw",
    version: 1,
    name: "the saved characters",
    mismatch: "it is damaged",
};
/// The fewest and the most slots that a thread takes at once.
#[cfg(feature = "parallel")]
const SHARES: [usize; 2] = [16, 256];
/// A character is posed while a sphere this many times as wide as it is in view. So its springs have settled when it comes in,
/// and a shadow that it casts from outside is right.
const CULLING_MARGIN: f32 = 2.0;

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

    /// Two characters at once, as [`Character::pair`] needs them, unless they are the same or one has been removed.
    pub fn get_both_mut(&mut self, ids: [CharacterId; 2]) -> Option<[&mut Character; 2]> {
        ids.iter().try_for_each(|&id| self.get(id).map(drop))?;
        let [first, second] = self
            .slots
            .get_disjoint_mut(ids.map(|id| id.slot as usize))
            .ok()?;
        Some([first.character.as_mut()?, second.character.as_mut()?])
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
        self.run(Some(dt), &viewer.into(), || &ground, None);
    }

    /// As [`update`](Self::update), for a game that is dear to call, such as one in another language. `ground` answers a list of rays
    /// in a list of hits, which start as [misses](GroundHit::MISS). Later rays depend on those answers, so it is called many times.
    pub fn update_in_batches(
        &mut self,
        dt: f32,
        viewer: impl Into<Viewer>,
        ground: impl Fn(&[Ray], &mut [GroundHit]) + Sync,
    ) {
        self.run(Some(dt), &viewer.into(), || BatchCaster(&ground), None);
    }

    /// [Advances](Character::advance) each character, wherever it is. With the feature `parallel`, this and the calls below
    /// run on the threads of the current rayon pool, with the same results.
    pub fn advance(&mut self, dt: f32) {
        self.share_out(false, &|_, slots| {
            each(slots, Character::prefetch_animator, |_, character| {
                _ = character.advance(dt)
            });
        });
    }

    /// [Stands](Character::stand) each character that is steered on the ground.
    pub fn stand(&mut self, ground: impl Fn(Ray) -> Option<GroundHit> + Sync) {
        self.stand_on(|| &ground);
    }

    /// As [`stand`](Self::stand), with rays [in batches](Self::update_in_batches).
    pub fn stand_in_batches(&mut self, ground: impl Fn(&[Ray], &mut [GroundHit]) + Sync) {
        self.stand_on(|| BatchCaster(&ground));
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
        self.run(None, &viewer.into(), || &ground, None);
    }

    /// As [`evaluate`](Self::evaluate), with rays [in batches](Self::update_in_batches).
    pub fn evaluate_in_batches(
        &mut self,
        viewer: impl Into<Viewer>,
        ground: impl Fn(&[Ray], &mut [GroundHit]) + Sync,
    ) {
        self.run(None, &viewer.into(), || BatchCaster(&ground), None);
    }

    /// As [`evaluate`](Self::evaluate), and calls `edit` at each [`EditPoint`] of each character that is in view.
    pub fn evaluate_with(
        &mut self,
        viewer: impl Into<Viewer>,
        ground: impl Fn(Ray) -> Option<GroundHit> + Sync,
        edit: impl Fn(CharacterId, EditPoint, &mut Pose) + Sync,
    ) {
        self.run(None, &viewer.into(), || &ground, Some(&edit));
    }

    /// The palettes of each character of a definition, one after another in the order of [`iter`](Self::iter): for a renderer that does not
    /// use Sinew's skinner. Each has the joints of the definition's [`skin`](CharacterDef::skin). They are worked out anew in each call.
    pub fn palettes(&mut self, definition: &CharacterDef) -> &[Matrix3x4] {
        let index = self
            .palettes
            .iter()
            .position(|own| own.definition == *definition)
            .unwrap_or_else(|| {
                self.palettes.push(Palettes::new(definition));
                self.palettes.len() - 1
            });
        self.palettes[index].write(&self.slots)
    }

    /// Each thread makes its own caster.
    fn stand_on<C: Caster>(&mut self, caster: impl Fn() -> C + Sync) {
        self.share_out(false, &|_, slots| {
            let ground = &mut caster();
            each(slots, |_, _| (), |_, character| character.stand_on(ground))
        });
    }

    /// Evaluates each character, after it has advanced by `dt` and stood, if there is one.
    fn run<C: Caster>(
        &mut self,
        dt: Option<f32>,
        viewer: &Viewer,
        caster: impl Fn() -> C + Sync,
        edit: Option<&SharedEdit<'_>>,
    ) {
        let is_slow = edit.is_some()
            || self
                .definitions
                .iter()
                .any(|definition| definition.0.has_state);
        self.share_out(is_slow, &|first, slots| {
            let mut edit = edit
                .map(|edit| move |id: u64, point, pose: &mut Pose| edit(id.into(), point, pose));
            let game = Game {
                ground: &mut caster(),
                edit: edit.as_mut().map(|edit| edit as &mut Edit<'_>),
            };
            run_share(first, slots, dt, viewer, game);
        });
    }

    /// Gives `work` runs of slots, each after the index of its first. Work that `is_slow` is worth a thread for fewer.
    #[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
    fn share_out(&mut self, is_slow: bool, work: &(dyn Fn(usize, &mut [Slot]) + Sync)) {
        #[cfg(feature = "parallel")]
        if self.len > SHARES[usize::from(!is_slow)]
            && let threads @ 2.. = rayon::current_num_threads()
        {
            let share = (self.slots.len() / (8 * threads))
                .next_multiple_of(SHARES[0])
                .clamp(SHARES[0], SHARES[1]);
            let shares = self.slots.chunks_mut(share).enumerate();
            return crate::threads::share(&mut vec![(); threads], shares, |(), (index, slots)| {
                work(index * share, slots)
            });
        }
        work(0, &mut self.slots);
    }

    /// As [`iter`](Self::iter), for a caller that reads each one's placement.
    #[cfg(feature = "gpu")]
    pub(crate) fn iter_fetching(&self) -> impl Iterator<Item = (CharacterId, &Character)> {
        self.iter()
            .inspect(|(id, _)| prefetch(&self.slots[id.slot as usize..], |_, _| ()))
    }

    /// For a caller that reads the characters' poses in the order of their slots.
    #[cfg(feature = "gpu")]
    #[inline(always)]
    pub(crate) fn fetching_poses(&self, id: CharacterId) -> &Character {
        prefetch(&self.slots[id.slot as usize..], Character::prefetch_pose);
        &self[id]
    }

    /// For a caller that reads their animators in any order. `later` gives the one that comes so many after this.
    #[cfg(feature = "gpu")]
    #[inline(always)]
    pub(crate) fn prefetch_animators(&self, later: impl Fn(usize) -> Option<CharacterId>) {
        later(16)
            .iter()
            .for_each(|id| self.slots[id.slot as usize].prefetch());
        later(10)
            .iter()
            .for_each(|&id| self[id].prefetch_animator(0));
        later(5)
            .iter()
            .for_each(|&id| self[id].prefetch_animator(1));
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

type SharedEdit<'a> = dyn Fn(CharacterId, EditPoint, &mut Pose) + Sync + 'a;

/// Visits each character with its id, were these the first slots. `fetch` asks for memory that will be needed.
#[inline(always)]
fn each<'a>(
    mut slots: &'a mut [Slot],
    fetch: impl Fn(&Character, usize),
    mut visit: impl FnMut(CharacterId, &'a mut Character),
) {
    let mut index = 0;
    while let Some(slot) = slots.split_off_first_mut() {
        prefetch(slots, &fetch);
        let id = slot.id(index);
        if let Some(character) = &mut slot.character {
            visit(id, character);
        }
        index += 1;
    }
}

fn run_share(first: usize, slots: &mut [Slot], dt: Option<f32>, viewer: &Viewer, game: Game<'_>) {
    let mut roster = Roster::new(game);
    each(slots, Character::prefetch_all, |mut id, character| {
        id.slot += first as u32;
        if let Some(dt) = dt {
            character.advance(dt);
            character.stand_on(roster.game.ground);
        }
        match distance_to_pose_at(character, viewer, roster.game.edit.is_some()) {
            Some(distance) => roster.add(character.plan(id.into(), distance)),
            None => character.rest(),
        }
    });
    roster.finish();
}

/// Its distance from the viewer, unless it need not be posed. This also notes whether it is far enough for the GPU.
#[inline(always)]
fn distance_to_pose_at(character: &mut Character, viewer: &Viewer, is_edited: bool) -> Option<f32> {
    let definition = &*character.definition.0;
    let keeps_pose = definition.has_state || is_edited;
    if !keeps_pose && !definition.pacer.uses_gpu() {
        return None;
    }
    let from_viewer = (character.position() - viewer.position.as_dvec3()).as_vec3();
    let distance = from_viewer.length();
    character.controls.is_far = definition
        .pacer
        .is_for_gpu(distance, character.controls.is_far);
    if !keeps_pose || character.is_ready_for_gpu() {
        return None;
    }
    let is_in_view = viewer.frustum.as_ref().is_none_or(|frustum| {
        let placement = Transform {
            translation: from_viewer,
            ..character.placement()
        };
        let margin = CULLING_MARGIN * placement.scale.abs().max_element();
        character.spheres().any(|sphere| {
            frustum.sees(
                placement.transform_point(sphere.truncate()),
                margin * sphere.w,
            )
        })
    });
    is_in_view.then_some(distance)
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
