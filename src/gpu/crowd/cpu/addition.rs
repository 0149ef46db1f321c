//! The steps of adding a list of characters to a frame.

use std::ops::Range;

use glam::Affine3A;

use super::kept::KeptPoses;
use super::schedule::{Schedule, Seen};
use super::tracking::Tracker;
use super::upload::UploadMemory;
use crate::gpu::buffer::FrameBuffer;
use crate::gpu::crowd::levels::{LEVELS, Levels};
use crate::gpu::skinner::call::{DrawCall, Instances};
use crate::gpu::skinner::records::{CharacterRecord, InstanceRecord, Records};
use crate::gpu::view::View;
use crate::gpu::{GpuError, Skinner};
use crate::pose::Pose;
use crate::skin::Batch;

/// A character is recognised within this share of its size from where it was expected.
const RECOGNITION_REACH: f32 = 0.1;

/// The buffers of one list of characters, and what is kept of it between frames.
#[derive(Debug)]
pub(super) struct Addition {
    tracker: Tracker,
    schedule: Schedule,
    kept: KeptPoses,
    seen: Vec<Seen>,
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
    pub fn new(device: &wgpu::Device, levels: &Levels, far_interval: usize) -> Self {
        Self {
            tracker: Tracker::default(),
            schedule: Schedule::new(far_interval),
            kept: KeptPoses::new(levels),
            seen: Vec::new(),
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
        ids: &[u64],
        placements: impl ExactSizeIterator<Item = Affine3A>,
    ) {
        self.seen.clear();
        self.records.clear();
        self.by_level.iter_mut().for_each(Vec::clear);
        self.tracker.begin(placements.len());
        for (index, world) in placements.enumerate() {
            let kept = if !far_distance.is_finite() {
                None
            } else if let Some(&id) = ids.get(index) {
                self.tracker.follow_id(id)
            } else {
                let reach = RECOGNITION_REACH * levels.size * world.x_axis.length();
                self.tracker.follow(world.translation.into(), reach)
            };
            let placement = View::relative(world, view.origin);
            let Some(level) = view.level(placement, levels.sphere, levels.errors) else {
                continue;
            };
            let distance = placement.translation.length();
            let is_far = far_distance.is_finite() && distance > far_distance;
            self.by_level[level].push(self.seen.len() as u32);
            self.seen.push(Seen {
                index,
                is_far,
                kept,
                place: 0,
            });
            self.records.characters.push(CharacterRecord {
                distance,
                ..CharacterRecord::placed(placement, View::relative(world, view.previous_origin))
            });
        }
    }

    /// Finds each of them a place for its palette.
    pub fn place(&mut self, device: &wgpu::Device, levels: &Levels) -> Result<(), GpuError> {
        let palette_bytes = levels.palette_bytes();
        let most_places = self.palette_buffer.limit / palette_bytes.max(1);
        self.schedule.plan(
            &mut self.seen,
            self.tracker.tracks.len(),
            most_places as usize,
        );
        let places = self.schedule.place_count();
        if self
            .palette_buffer
            .reserve(device, places as u64 * palette_bytes)?
        {
            self.schedule.start_afresh(&mut self.seen);
            self.calls.clear();
        }
        self.kept.make_room(places);
        for (character, record) in self.seen.iter().zip(&mut self.records.characters) {
            record.palette = character.place * levels.palette_length() as u32;
            record.previous_palette = record.palette;
            if character.is_far {
                self.tracker.tracks[character.index].kept = Some(character.place);
            }
        }
        Ok(())
    }

    /// Poses those whose turn it is, and gives the bytes sent.
    pub fn pose(
        &mut self,
        queue: &wgpu::Queue,
        levels: &Levels,
        batch: &mut Batch,
        animate: impl Fn(usize, &mut Pose) + Sync,
    ) -> u64 {
        let mut sent = 0;
        for jobs in self.schedule.runs() {
            let offset = u64::from(jobs[0].place) * levels.palette_bytes();
            let size = wgpu::BufferSize::new(jobs.len() as u64 * levels.palette_bytes());
            let memory = size.and_then(|size| {
                queue.write_buffer_with(&self.palette_buffer.buffer, offset, size)
            });
            let Some(mut memory) = memory else { continue };
            sent += memory.len() as u64;
            batch.run_shared(jobs, UploadMemory(memory.slice(..)), |job, pose| {
                animate(job.index, pose);
                self.kept.keep(job.place, pose);
            });
        }
        sent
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
            seen.iter().map(|character| character.place),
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
                    }));
                start..records.instances.len() as u32
            };
            ranges.push(if kept.any_hides(part.node) {
                list(&|character| !kept.hides(seen[character as usize].place, part.node))
            } else {
                shared[level].get_or_insert_with(|| list(&|_| true)).clone()
            });
        }
    }

    /// Uploads the lists, and hands the skinner their draws.
    pub fn submit(
        &mut self,
        skinner: &mut Skinner,
        levels: &Levels,
        palette_bytes: u64,
    ) -> Result<(), GpuError> {
        let replaced = self
            .record_buffer
            .reserve(&skinner.device, self.records.buffer_size())?;
        let (palettes, records) = (&self.palette_buffer.buffer, &self.record_buffer.buffer);
        if replaced || self.calls.is_empty() {
            let call = |draw| levels.call(skinner, draw, palettes, records, 0);
            self.calls = levels.draws().map(call).collect();
        }
        let sent = palette_bytes + self.records.upload(&skinner.queue, records);
        let drawn = self
            .calls
            .iter()
            .zip(&self.ranges)
            .filter(|(_, range)| !range.is_empty());
        let calls = drawn.map(|(call, range)| DrawCall {
            instances: Instances::Counted(range.clone()),
            ..call.clone()
        });
        skinner.add_crowd_calls(calls, sent);
        Ok(())
    }
}
