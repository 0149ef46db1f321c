//! A character's place in a set.

use super::instance::Character;

/// While one character is worked on, the memory of those so many slots further on is fetched. Each stage finds the next one's addresses.
const FETCHED_AHEAD: [usize; 3] = [12, 8, 4];

/// Names one character of a [set](super::Characters) for as long as it lives, and no other after that. A restored set has the
/// ids that it had when it was saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CharacterId {
    pub(crate) slot: u32,
    pub(super) generation: u32,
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

#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Slot {
    /// How many characters it has had before.
    pub generation: u32,
    pub character: Option<Character>,
}

impl Slot {
    /// Asks for what each frame reads of it.
    #[inline(always)]
    pub fn prefetch(&self) {
        let start = std::ptr::from_ref(self).cast::<u8>();
        [0, 64, 128, 192]
            .into_iter()
            .for_each(|offset| crate::simd::prefetch(start.wrapping_add(offset)));
    }

    #[inline]
    pub fn id(&self, slot: usize) -> CharacterId {
        CharacterId {
            slot: slot as u32,
            generation: self.generation,
        }
    }
}

/// Asks for the memory of characters that come soon after the slot before `later`.
#[inline(always)]
pub(super) fn prefetch(later: &[Slot], fetch: impl Fn(&Character, usize)) {
    let Some(later) = later.first_chunk::<{ FETCHED_AHEAD[0] + 8 }>() else {
        return;
    };
    later[later.len() - 1].prefetch();
    later[FETCHED_AHEAD[0]].character.iter().for_each(
        #[inline(always)]
        |character| fetch(character, 0),
    );
    later[FETCHED_AHEAD[1]].character.iter().for_each(
        #[inline(always)]
        |character| fetch(character, 1),
    );
    later[FETCHED_AHEAD[2]].character.iter().for_each(
        #[inline(always)]
        |character| fetch(character, 2),
    );
}
