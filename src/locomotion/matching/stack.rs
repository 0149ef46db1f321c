//! The takes that a matched character shows, as plain data.
//!
//! Each new one fades in over all below it. So a jump needs no pose to be kept or measured, and costs a server nothing.

use crate::math::easing::smoothstep;
use crate::snapshot::{Fields, Plain};

pub(crate) const MOST_SEGMENTS: usize = 1 << 14;
const MOST_VOICES: usize = 3;
/// The seconds of a fade, and of one that is gentle.
const FADES: [f32; 2] = [0.3, 0.6];

/// A moment of the database.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cursor {
    pub segment: usize,
    /// In the segment's seconds.
    pub time: f32,
    pub is_mirrored: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Voice {
    pub cursor: Cursor,
    /// Of playback. It is below 0 only while an idle plays back.
    pub rate: f32,
    /// The share of its fade that is still to come.
    pub unfaded: f32,
    pub is_gentle: bool,
    /// Whether it is blended evenly with its mirror image.
    pub is_evened: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stack {
    /// Of the database that the voices are in.
    key: usize,
    count: usize,
    /// The newest first.
    voices: [Voice; MOST_VOICES],
}

impl Stack {
    pub(super) fn new(key: usize, voice: Voice) -> Self {
        Self {
            key,
            count: 1,
            voices: [voice; MOST_VOICES],
        }
    }

    /// Whether it plays the database with this key and so many segments.
    #[inline]
    pub(super) fn is_of(&self, key: usize, segments: usize) -> bool {
        self.key == key
            && self.count > 0
            && (self.voices().iter()).all(|voice| voice.cursor.segment < segments)
    }

    #[inline]
    pub(super) fn voices(&self) -> &[Voice] {
        &self.voices[..self.count]
    }

    pub(super) fn voices_mut(&mut self) -> &mut [Voice] {
        &mut self.voices[..self.count]
    }

    #[inline]
    pub(super) fn newest(&self) -> &Voice {
        &self.voices[0]
    }

    pub(super) fn newest_mut(&mut self) -> &mut Voice {
        &mut self.voices[0]
    }

    pub(super) fn is_full(&self) -> bool {
        self.count == MOST_VOICES
    }

    /// It must not be full.
    pub(super) fn push(&mut self, voice: Voice) {
        self.voices.rotate_right(1);
        self.voices[0] = Voice {
            unfaded: 1.0,
            ..voice
        };
        self.count += 1;
    }

    /// Plays on, and drops what has been covered.
    pub fn pass(&mut self, seconds: f32) {
        for voice in self.voices_mut() {
            voice.cursor.time += voice.rate * seconds;
            voice.unfaded =
                (voice.unfaded - seconds / FADES[usize::from(voice.is_gentle)]).max(0.0);
        }
        let covering = self.voices().iter().position(|voice| voice.unfaded == 0.0);
        self.count = covering.map_or(self.count, |index| index + 1);
    }

    /// Each voice with its weight. Those sum to 1.
    #[inline]
    pub(super) fn weighted(&self) -> impl Iterator<Item = (&Voice, f32)> {
        let mut rest = 1.0;
        self.voices().iter().enumerate().map(move |(index, voice)| {
            let is_last = index + 1 == self.count;
            let share = smoothstep(0.0, 1.0, if is_last { 1.0 } else { 1.0 - voice.unfaded });
            let weight = rest * share;
            rest -= weight;
            (voice, weight)
        })
    }
}

impl Plain for Stack {
    fn list(&mut self, fields: &mut impl Fields) {
        fields.index(&mut self.key, 1 << 16);
        fields.index(&mut self.count, MOST_VOICES + 1);
        for voice in self.voices_mut() {
            fields.index(&mut voice.cursor.segment, MOST_SEGMENTS);
            fields.numbers([&mut voice.cursor.time, &mut voice.rate, &mut voice.unfaded]);
            fields.flag(&mut voice.cursor.is_mirrored);
            fields.flag(&mut voice.is_gentle);
            fields.flag(&mut voice.is_evened);
        }
    }
}
