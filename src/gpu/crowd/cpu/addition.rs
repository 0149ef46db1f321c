//! The steps of adding a list of characters to a frame.

use std::ops::Range;

use glam::Affine3A;

use super::kept::KeptPoses;
use super::schedule::{Place, Schedule, Seen};
use super::tracking::{Shown, Tracker};
use crate::gpu::buffer::FrameBuffer;
use crate::gpu::crowd::counts::CrowdCounts;
use crate::gpu::crowd::levels::Levels;
use crate::gpu::crowd::upload::UploadMemory;
use crate::gpu::extent::CrowdExtent;
use crate::gpu::levels::{LEVELS, SHADOW_LEVELS};
use crate::gpu::skinner::call::{DrawCall, Instances};
use crate::gpu::skinner::records::{CharacterRecord, InstanceRecord, Records};
use crate::gpu::view::View;
use crate::gpu::{GpuError, Skinner};
use crate::pose::Pose;
use crate::skin::Batch;

/// What the game has said of each character of a list. Either may be empty.
#[derive(Debug, Default)]
pub(super) struct Labels {
    pub ids: Vec<u64>,
    pub user_data: Vec<u32>,
}

/// The buffers of one list of characters, and what is kept of it between frames.
#[derive(Debug)]
pub(super) struct Addition {
    tracker: Tracker,
    /// The [number](View::number) of the last frame that it was in.
    last_view: u64,
    schedule: Schedule,
    /// The places before the second bank, or 0 if there is only one.
    bank_size: usize,
    pub counts: CrowdCounts,
    kept: KeptPoses,
    seen: Vec<Seen>,
    /// Of those that cast shadows, relative to the view's origin.
    extent: CrowdExtent,
    /// For each level, indices into `seen`.
    by_level: [Vec<u32>; LEVELS],
    records: Records,
    palette_buffer: FrameBuffer,
    record_buffer: FrameBuffer,
    /// One for each of [`Levels::draws`]; empty when a buffer has been replaced.
    calls: Vec<DrawCall>,
    /// The instances of each call.
    ranges: Vec<Range<u32>>,
}

impl Addition {
    pub fn new(device: &wgpu::Device, levels: &Levels) -> Self {
        Self {
            tracker: Tracker::default(),
            last_view: 0,
            schedule: Schedule::new(levels.far_interval as usize),
            bank_size: 0,
            counts: CrowdCounts::default(),
            kept: KeptPoses::new(levels),
            seen: Vec::new(),
            extent: CrowdExtent::EMPTY,
            by_level: Default::default(),
            records: Records::default(),
            palette_buffer: FrameBuffer::new(device, "the crowd's list of palettes"),
            record_buffer: FrameBuffer::new(
                device,
                "the crowd's list of placements and morph weights",
            ),
            calls: Vec::new(),
            ranges: Vec::new(),
        }
    }

    /// Finds the characters in view.
    pub fn cull(
        &mut self,
        view: &View,
        levels: &Levels,
        far_distance: f32,
        labels: &Labels,
        placements: impl Iterator<Item = Affine3A>,
    ) {
        self.seen.clear();
        self.extent = CrowdExtent::EMPTY;
        self.records.clear();
        self.by_level.iter_mut().for_each(Vec::clear);
        // Motion is measured from the frame before, so nothing earlier may be remembered.
        if std::mem::replace(&mut self.last_view, view.number) + 1 != view.number
            && levels.has_motion_vectors
        {
            self.tracker.tracks.clear();
        }
        self.tracker.begin();
        let has_turns = far_distance.is_finite() || levels.thresholds.far < f32::MAX;
        for (index, world) in placements.enumerate() {
            let id = labels
                .ids
                .get(index)
                .filter(|_| has_turns || levels.has_motion_vectors);
            let shown = id.and_then(|&id| self.tracker.follow(id));
            let placement = View::relative(world, view.origin);
            let Some(span) = view.span_at(placement, levels.sphere) else {
                continue;
            };
            let distance = placement.translation.length();
            let level = levels.thresholds.level(span);
            if level < SHADOW_LEVELS {
                self.extent.include(placement, levels.sphere);
            }
            self.by_level[level].push(self.seen.len() as u32);
            self.seen.push(Seen {
                index,
                is_far: id.is_some() && (distance > far_distance || span >= levels.thresholds.far),
                previous: shown.map(|shown| shown.place),
                may_keep: shown.is_some_and(|shown| shown.was_far),
                place: Place::default(),
            });
            let mut record =
                CharacterRecord::placed(placement, View::relative(world, view.previous_origin));
            if let Some(shown) = shown.filter(|_| levels.has_motion_vectors) {
                record.previous_placement = shown.placement;
            }
            record.distance = distance;
            record.user_data = labels.user_data.get(index).copied().unwrap_or(0);
            self.records.characters.push(record);
        }
    }

    /// Finds each of them a place for its palette.
    pub fn place(&mut self, device: &wgpu::Device, levels: &Levels) -> Result<(), GpuError> {
        let palette_bytes = levels.palette_bytes();
        let banks = 1 + u64::from(levels.has_motion_vectors);
        let most_places = self.palette_buffer.limit / palette_bytes.max(1) / banks;
        self.schedule.plan(
            &mut self.seen,
            self.tracker.tracks.len(),
            most_places as usize,
        );
        let places = self.schedule.place_count();
        let outgrows_bank = levels.has_motion_vectors && places > self.bank_size;
        if outgrows_bank {
            self.bank_size = (places + places / 4).min(most_places as usize).max(places);
        }
        let bytes = (self.bank_size + self.bank_size.max(places)) as u64 * palette_bytes;
        if self.palette_buffer.reserve(device, bytes)? || outgrows_bank {
            self.schedule.start_afresh(&mut self.seen);
            self.calls.clear();
        }
        self.kept.make_room(places);
        let palette_at =
            |place: Place| in_buffer(place, self.bank_size) * levels.palette_length() as u32;
        for (character, record) in self.seen.iter().zip(&mut self.records.characters) {
            let previous = character.previous.filter(|_| levels.has_motion_vectors);
            record.palette = palette_at(character.place);
            record.previous_palette = previous.map_or(record.palette, palette_at);
            if let Some(track) = self.tracker.tracks.get_mut(character.index) {
                track.shown = Some(Shown {
                    place: character.place,
                    was_far: character.is_far,
                    placement: record.placement,
                });
            }
        }
        Ok(())
    }

    /// Poses those whose turn it is.
    pub fn pose(
        &mut self,
        queue: &wgpu::Queue,
        levels: &Levels,
        batch: &mut Batch,
        animate: impl Fn(usize, &mut Pose) + Sync,
    ) {
        self.counts = CrowdCounts {
            in_view: self.seen.len() as u64,
            ..CrowdCounts::default()
        };
        for jobs in self.schedule.runs() {
            let offset =
                u64::from(in_buffer(jobs[0].place, self.bank_size)) * levels.palette_bytes();
            let size = wgpu::BufferSize::new(jobs.len() as u64 * levels.palette_bytes());
            let memory = size.and_then(|size| {
                queue.write_buffer_with(&self.palette_buffer.buffer, offset, size)
            });
            let Some(mut memory) = memory else { continue };
            self.counts.posed += jobs.len() as u64;
            self.counts.palette_bytes += memory.len() as u64;
            batch.run_shared(jobs, UploadMemory(memory.slice(..)), |jobs, poses, _| {
                for (job, pose) in jobs.iter().zip(poses) {
                    animate(job.index, pose);
                    self.kept.keep(job.place.index, pose);
                }
            });
        }
    }

    /// Lists each draw's instances. Parts that nobody hides share their lists.
    pub fn list(&mut self, levels: &Levels) {
        let Self {
            seen,
            by_level,
            kept,
            records,
            ranges,
            ..
        } = self;
        kept.gather(
            seen.iter().map(|character| character.place.index),
            &mut records.morphs,
        );
        ranges.clear();
        let mut shared: [Option<Range<u32>>; LEVELS] = Default::default();
        let mut is_sorted = false;
        for (level, part) in levels.draws() {
            let part = &levels.parts[part];
            if part.blended && !is_sorted {
                let distance = |character: u32| records.characters[character as usize].distance;
                for order in &mut *by_level {
                    order.sort_unstable_by(|&a, &b| {
                        distance(b).total_cmp(&distance(a)).then(a.cmp(&b))
                    });
                }
                shared = Default::default();
                is_sorted = true;
            }
            let mut list = |shows: &dyn Fn(u32) -> bool| {
                let start = records.instances.len() as u32;
                let shown = by_level[level]
                    .iter()
                    .copied()
                    .filter(|&character| shows(character));
                records
                    .instances
                    .extend(shown.map(|character| InstanceRecord {
                        character,
                        first_morph: character * levels.weights.len() as u32,
                        morph_count: 0,
                        previous_morph_count: InstanceRecord::SAME_MORPHS,
                        tint: 0,
                    }));
                start..records.instances.len() as u32
            };
            ranges.push(if kept.any_hides(part.node) {
                list(&|character| !kept.hides(seen[character as usize].place.index, part.node))
            } else {
                shared[level].get_or_insert_with(|| list(&|_| true)).clone()
            });
        }
    }

    /// Uploads the lists, and hands the skinner their draws.
    pub fn submit(&mut self, skinner: &mut Skinner, levels: &Levels) -> Result<(), GpuError> {
        let replaced = self
            .record_buffer
            .reserve(&skinner.device, self.records.buffer_size())?;
        let palettes = &self.palette_buffer.buffer;
        let records = &self.record_buffer.buffer;
        if replaced || self.calls.is_empty() {
            let call = |draw| levels.call(skinner.handles(), draw, palettes, records, 0);
            self.calls = levels.draws().map(call).collect();
        }
        let sent = self.counts.palette_bytes + self.records.upload(&skinner.queue, records);
        let drawn = self
            .calls
            .iter()
            .zip(&self.ranges)
            .filter(|(_, range)| !range.is_empty());
        let indices = drawn
            .clone()
            .map(|(call, range)| u64::from(call.index_count) * range.len() as u64);
        self.counts.triangles = indices.sum::<u64>() / 3;
        let calls = drawn.map(|(call, range)| DrawCall {
            instances: Instances::Counted(range.clone()),
            ..call.clone()
        });
        skinner.add_crowd_calls(calls, self.extent, sent);
        Ok(())
    }
}

/// Counts palettes from the start of the buffer.
fn in_buffer(place: Place, bank_size: usize) -> u32 {
    place.index + u32::from(place.in_second_bank) * bank_size as u32
}
