//! Sets of characters: who is in them, and their frame.

use std::mem::MaybeUninit;
use std::sync::{Mutex, MutexGuard, PoisonError};

use sinew::character::CharacterId;
use sinew::detail::Viewer;
use sinew::glam::Mat4;
use sinew::{Character, CharacterDef, Characters};

use crate::arguments::{check_finite, copy_out, duration, required};
use crate::definition::SinewDefinition;
use crate::events::SinewEvent;
use crate::ground::{SinewGround, caster};
use crate::handles::Table;
use crate::math::{SinewTransform, SinewVec3};
use crate::names::Names;
use crate::status::{Failure, Result, SinewStatus, guard};

static SETS: Table<Set> = Table::new("set");

#[derive(Default)]
pub(crate) struct Set {
    pub characters: Characters,
    pub rosters: Vec<Roster>,
    pub events: Vec<SinewEvent>,
    pub names: Mutex<Names>,
}

/// A definition that a set has met.
pub(crate) struct Roster {
    pub definition: CharacterDef,
    pub handle: SinewDefinition,
    /// Its characters when palettes were last asked for, and whether they still are.
    pub members: Vec<SinewCharacter>,
    pub is_current: bool,
}

/// Names any number of characters, of any definitions, which are updated, saved and restored together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct SinewSet {
    index: u32,
    generation: u32,
}

/// Names a character until it is removed. A restored set has the handles that it had when it was saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct SinewCharacter {
    /// The set that it is in.
    pub set: SinewSet,
    /// The same calls give the same numbers on every machine, so peers may send this one. Its low 32 bits are a small index,
    /// which no two of a set's living characters share.
    pub id: u64,
}

/// Where a set is seen from, which decides each character's level of detail.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewViewer {
    /// In the world.
    pub position: SinewVec3,
    /// Null to see all round. Or 16 numbers by columns: the projection times the view, without the view's translation. Characters
    /// that are well out of that view are not posed until they are asked for, and then have no IK and no springs.
    pub clip_from_relative: *const f32,
}

impl Set {
    pub fn roster(&mut self, handle: SinewDefinition, definition: &CharacterDef) -> &mut Roster {
        let index = self
            .rosters
            .iter()
            .position(|roster| roster.handle == handle)
            .unwrap_or_else(|| {
                self.rosters.push(Roster {
                    definition: definition.clone(),
                    handle,
                    members: Vec::new(),
                    is_current: false,
                });
                self.rosters.len() - 1
            });
        &mut self.rosters[index]
    }

    /// After characters have come, gone or changed their definitions.
    pub fn outdate_rosters(&mut self) {
        self.rosters
            .iter_mut()
            .for_each(|roster| roster.is_current = false);
    }

    pub fn names(&self) -> MutexGuard<'_, Names> {
        self.names.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl SinewSet {
    #[inline]
    pub(crate) fn read<T>(self, read: impl FnOnce(&Set) -> Result<T>) -> Result<T> {
        read(&*SETS.read((self.index, self.generation))?)
    }

    #[inline]
    pub(crate) fn change<T>(self, change: impl FnOnce(&mut Set) -> Result<T>) -> Result<T> {
        change(&mut *SETS.write((self.index, self.generation))?)
    }

    pub(crate) fn character(self, id: CharacterId) -> SinewCharacter {
        SinewCharacter {
            set: self,
            id: id.into(),
        }
    }
}

impl SinewCharacter {
    #[inline]
    pub(crate) fn within(self, set: &Set) -> Result<&Character> {
        set.characters.get(self.id.into()).ok_or_else(removed)
    }

    #[inline]
    pub(crate) fn read<T>(self, read: impl FnOnce(&Character) -> Result<T>) -> Result<T> {
        self.set.read(|set| read(self.within(set)?))
    }

    /// Reads a value into the caller's `out`, which is called `name`.
    #[inline]
    pub(crate) fn get<T>(
        self,
        out: Option<&mut MaybeUninit<T>>,
        name: &str,
        read: impl FnOnce(&Character) -> Result<T>,
    ) -> Result {
        required(out, name)?.write(self.read(read)?);
        Ok(())
    }

    #[inline]
    pub(crate) fn change<T>(self, change: impl FnOnce(&mut Character) -> T) -> Result<T> {
        self.set.change(|set| {
            set.characters
                .get_mut(self.id.into())
                .map(change)
                .ok_or_else(removed)
        })
    }

    #[inline]
    pub(crate) fn try_change(
        self,
        change: impl FnOnce(&mut Character) -> std::result::Result<(), sinew::Error>,
    ) -> Result {
        Ok(self.change(change)??)
    }
}

#[cold]
fn removed() -> Failure {
    Failure::new(
        SinewStatus::SinewErrorHandle,
        "the character has been removed, or was never made",
    )
}

impl SinewViewer {
    unsafe fn checked(&self) -> Result<Viewer> {
        let position = self.position.checked("viewer.position")?;
        let Some(numbers) = (unsafe { self.clip_from_relative.cast::<[f32; 16]>().as_ref() })
        else {
            return Ok(position.into());
        };
        let matrix = Mat4::from_cols_array(numbers);
        check_finite(matrix.is_finite(), "viewer.clip_from_relative")?;
        Ok(Viewer::new(position, matrix))
    }
}

/// Makes an empty set.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_set_create(set: Option<&mut MaybeUninit<SinewSet>>) -> SinewStatus {
    guard(|| {
        let set = required(set, "set")?;
        let (index, generation) = SETS.insert(Set::default());
        set.write(SinewSet { index, generation });
        Ok(())
    })
}

/// Ends a set, its characters, and all that it has pointed to. A zeroed handle is let pass.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_set_free(set: SinewSet) -> SinewStatus {
    guard(|| SETS.remove((set.index, set.generation)))
}

/// Adds a character at the start of its graph. `placement` leads from its model space to the world.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_set_spawn(
    set: SinewSet,
    definition: SinewDefinition,
    placement: SinewTransform,
    character: Option<&mut MaybeUninit<SinewCharacter>>,
) -> SinewStatus {
    guard(|| {
        let character = required(character, "character")?.write(SinewCharacter::default());
        let (own, placement) = (definition.get()?, placement.checked("placement")?);
        *character = set.character(set.change(|set| {
            set.roster(definition, &own).is_current = false;
            Ok(set.characters.spawn(&own, placement))
        })?);
        Ok(())
    })
}

/// Takes a character out of its set, and ends it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_remove(character: SinewCharacter) -> SinewStatus {
    guard(|| {
        character.set.change(|set| {
            set.outdate_rosters();
            set.characters
                .remove(character.id.into())
                .map(drop)
                .ok_or_else(removed)
        })
    })
}

/// Has a character go on with another definition of its skeleton, such as one with a weapon's clips or a reloaded graph. Playback
/// carries over by name, and the pose blends over `seconds`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_redefine(
    character: SinewCharacter,
    definition: SinewDefinition,
    seconds: f32,
) -> SinewStatus {
    guard(|| {
        let (own, seconds) = (definition.get()?, duration(seconds, "seconds")?);
        character.set.change(|set| {
            set.characters
                .get_mut(character.id.into())
                .ok_or_else(removed)?
                .redefine(&own, seconds)?;
            set.roster(definition, &own);
            set.outdate_rosters();
            Ok(())
        })
    })
}

/// Gives the handle of a character's definition, which is stale if that has been freed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_get_definition(
    character: SinewCharacter,
    definition: Option<&mut MaybeUninit<SinewDefinition>>,
) -> SinewStatus {
    guard(|| {
        let definition = required(definition, "definition")?.write(SinewDefinition::default());
        character.set.read(|set| {
            let own = character.within(set)?.definition();
            let roster = set.rosters.iter().find(|roster| roster.definition == *own);
            *definition = roster.expect("each way into a set has a handle").handle;
            Ok(())
        })
    })
}

/// Lists a set's characters in a counted buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_set_get_characters(
    set: SinewSet,
    characters: *mut SinewCharacter,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SinewStatus {
    guard(|| {
        let count = required(count, "count")?;
        count.write(0);
        let all = set.read(|own| {
            Ok(Vec::from_iter(
                own.characters.iter().map(|(id, _)| set.character(id)),
            ))
        })?;
        unsafe { copy_out(&all, characters, capacity, count, "characters") }
    })
}

/// A whole frame of `dt` seconds. It does what the next three do in turn, and is a little quicker. `ground` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_set_update(
    set: SinewSet,
    dt: f32,
    viewer: SinewViewer,
    ground: Option<&SinewGround>,
) -> SinewStatus {
    guard(|| {
        let (dt, viewer, ground) = (
            duration(dt, "dt")?,
            unsafe { viewer.checked() }?,
            caster(ground)?,
        );
        set.change(|set| {
            set.characters.update_in_batches(dt, viewer, ground);
            Ok(())
        })
    })
}

/// Plays on for `dt` seconds: takes transitions, sends events, and moves each character by its root motion and its steering.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_set_advance(set: SinewSet, dt: f32) -> SinewStatus {
    guard(|| {
        let dt = duration(dt, "dt")?;
        set.change(|set| {
            set.characters.advance(dt);
            Ok(())
        })
    })
}

/// Keeps each steered character on the ground, if that is within 0.7 leg lengths above or below it.
/// A server stops after this. `ground` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_set_stand(
    set: SinewSet,
    ground: Option<&SinewGround>,
) -> SinewStatus {
    guard(|| {
        let ground = caster(ground)?;
        set.change(|set| {
            set.characters.stand_in_batches(ground);
            Ok(())
        })
    })
}

/// Poses each character: its clips, and then feet, look-at, limbs, face, constraints and springs. `ground` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_set_evaluate(
    set: SinewSet,
    viewer: SinewViewer,
    ground: Option<&SinewGround>,
) -> SinewStatus {
    guard(|| {
        let (viewer, ground) = (unsafe { viewer.checked() }?, caster(ground)?);
        set.change(|set| {
            set.characters.evaluate_in_batches(viewer, ground);
            Ok(())
        })
    })
}
