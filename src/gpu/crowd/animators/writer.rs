//! Writing characters' records, on all threads.

use bytemuck::Zeroable;
use glam::Vec4;

use super::record::{Encoder, NEW, Record};
use super::roll::Member;
use crate::character::Characters;
use crate::gpu::crowd::upload::UploadMemory;
use crate::gpu::extent::SetExtent;
use crate::gpu::levels::{SHADOW_LEVELS, Thresholds};
use crate::gpu::view::View;

/// How many a thread takes at once.
#[cfg(feature = "parallel")]
const SHARE: usize = 512;

pub(super) struct Writer<'a> {
    pub characters: &'a Characters,
    pub encoder: &'a Encoder,
    /// Around a character in model space.
    pub sphere: Vec4,
    pub thresholds: Thresholds,
    pub view: &'a View,
    /// The index of the chunk's first member.
    pub first: usize,
    /// For each of the chunk's places, the stamp of the looks that it has.
    pub stamps: &'a [u64],
}

impl Writer<'_> {
    /// For the members of one chunk.
    pub fn write(&self, members: &mut [Member], memory: UploadMemory<'_>) -> SetExtent {
        #[cfg(feature = "parallel")]
        if members.len() > SHARE
            && let threads @ 2.. = rayon::current_num_threads()
        {
            let (mut memory, mut extents) = (memory, vec![SetExtent::EMPTY; threads]);
            let shares = (0..).step_by(SHARE).zip(members.chunks_mut(SHARE));
            let shares = shares.map(|(start, share)| {
                (
                    start,
                    memory.take_bytes(share.len() * size_of::<Record>()),
                    share,
                )
            });
            crate::threads::share(&mut extents, shares, |extent, (start, memory, share)| {
                *extent = extent.union(self.write_run(start, share, memory))
            });
            return extents.into_iter().fold(SetExtent::EMPTY, SetExtent::union);
        }
        self.write_run(0, members, memory)
    }

    fn write_run(
        &self,
        start: usize,
        members: &mut [Member],
        mut memory: UploadMemory<'_>,
    ) -> SetExtent {
        let (mut extent, mut record) = (SetExtent::EMPTY, Record::zeroed());
        for index in 0..members.len() {
            self.characters
                .prefetch_animators(|ahead| Some(members.get(index + ahead)?.id));
            let (member, place) = (&mut members[index], start + index);
            let character = &self.characters[member.id];
            let previous = (member.previous as usize)
                .checked_sub(self.first)
                .filter(|&place| place < self.stamps.len());
            member.previous = (self.first + place) as u32;
            member.needs_cpu = !self.encoder.encode(
                character,
                previous.map_or(NEW, |place| place as u32),
                &mut record,
            );
            member.needs_looks = character.looks_stamp() != self.stamps[place];
            memory
                .take_bytes(size_of::<Record>())
                .0
                .copy_from_slice(bytemuck::bytes_of(&record));

            let placement = character.placement();
            let scale = placement.scale.abs().max_element();
            let middle = placement.translation - self.view.origin
                + placement.rotation * (placement.scale * self.sphere.truncate());
            self.include(&mut extent, middle.extend(scale * self.sphere.w), scale);
        }
        extent
    }

    #[inline]
    fn include(&self, SetExtent { small, shadowing }: &mut SetExtent, sphere: Vec4, scale: f32) {
        small.include_sphere(sphere);
        let span = self.view.shrink.dot(sphere.with_w(1.0)) / scale;
        if self.thresholds.level(span) < SHADOW_LEVELS
            && self.view.sees(sphere.truncate(), sphere.w)
        {
            shadowing.include_sphere(sphere);
        }
    }
}
