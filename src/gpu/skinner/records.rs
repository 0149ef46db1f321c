//! The frame's data as `shaders/skinning.wgsl` reads it.
//!
//! All but the palettes share one buffer, since a downlevel device binds only four to a stage:
//!
//! ```text
//! | header | instances | characters | morph weights |
//!   1 word   1 each      7 each       2 to a word
//! ```
//!
//! A word is 16 bytes, and places count words from the end of the header.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3};

use crate::math::Matrix3x4;

pub(in crate::gpu) type Word = [u32; 4];

pub(in crate::gpu) fn word(numbers: impl Into<[f32; 4]>) -> Word {
    numbers.into().map(f32::to_bits)
}

/// `sinew_private_Part`, a draw's uniform.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(in crate::gpu) struct PartRecord {
    pub palette: u32,
    pub first_instance: u32,
    pub first_morph: u32,
    pub morph_count: u32,
}

/// The places of the characters and of the morph weights.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::gpu) struct Header {
    pub characters: u32,
    pub morphs: u32,
    padding: [u32; 2],
}

impl Header {
    pub fn new(instances: usize, characters: usize) -> Self {
        let character_words = characters * size_of::<CharacterRecord>() / size_of::<Word>();
        Self {
            characters: instances as u32,
            morphs: (instances + character_words) as u32,
            padding: [0; 2],
        }
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::gpu) struct CharacterRecord {
    /// Each is relative to its own frame's origin.
    pub placement: Matrix3x4,
    pub previous_placement: Matrix3x4,
    pub palette: u32,
    pub previous_palette: u32,
    pub user_data: u32,
    /// From the camera. A crowd's blended parts are sorted by it.
    pub distance: f32,
}

impl CharacterRecord {
    /// Without a palette yet.
    pub fn placed(placement: Affine3A, previous_placement: Affine3A) -> Self {
        Self {
            placement: placement.into(),
            previous_placement: previous_placement.into(),
            ..Self::zeroed()
        }
    }
}

/// One part of one character.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::gpu) struct InstanceRecord {
    pub character: u32,
    pub first_morph: u32,
    pub morph_count: u16,
    /// Last frame's morph weights follow this frame's, unless this is [`Self::SAME_MORPHS`].
    pub previous_morph_count: u16,
    /// As [`tint_bits`] gives it.
    pub tint: u32,
}

impl InstanceRecord {
    pub const SAME_MORPHS: u16 = u16::MAX;
}

/// Each of red, green and blue is the square of its ten bits over 512. The top one of those is flipped, so that 0 is white.
///
/// ```text
/// | two unused | blue | green | red |
/// ```
pub(in crate::gpu) fn tint_bits(tint: Vec3) -> u32 {
    if tint == Vec3::ONE {
        return 0;
    }
    let [red, green, blue] = tint
        .to_array()
        .map(|factor| ((factor.sqrt() * 512.0).round() as u32).min(1023) ^ 512);
    blue << 20 | green << 10 | red
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::gpu) struct MorphRecord {
    pub index: u32,
    pub weight: f32,
}

/// The buffer's content, gathered on the CPU.
#[derive(Debug, Default)]
pub(in crate::gpu) struct Records {
    pub instances: Vec<InstanceRecord>,
    pub characters: Vec<CharacterRecord>,
    pub morphs: Vec<MorphRecord>,
}

impl Records {
    pub fn clear(&mut self) {
        self.instances.clear();
        self.characters.clear();
        self.morphs.clear();
    }

    /// The bytes that the buffer must have. Shaders read whole words, and need one to bind.
    pub fn buffer_size(&self) -> u64 {
        let bytes: usize = self.lists().iter().map(|list| list.len()).sum();
        (size_of::<Header>() + bytes.max(1).next_multiple_of(size_of::<Word>())) as u64
    }

    /// Gives the bytes sent.
    pub fn upload(&self, queue: &wgpu::Queue, buffer: &wgpu::Buffer) -> u64 {
        let header = Header::new(self.instances.len(), self.characters.len());
        let mut offset = 0;
        for list in [bytemuck::bytes_of(&header)]
            .into_iter()
            .chain(self.lists())
        {
            queue.write_buffer(buffer, offset, list);
            offset += list.len() as u64;
        }
        offset
    }

    fn lists(&self) -> [&[u8]; 3] {
        [
            bytemuck::cast_slice(&self.instances),
            bytemuck::cast_slice(&self.characters),
            bytemuck::cast_slice(&self.morphs),
        ]
    }
}
