//! The characters of one definition that sets have left to the GPU.

mod record;
mod roll;
mod writer;

use record::{Encoder, Record, look_bits};
use roll::Roll;
use writer::Writer;

use super::counts::CrowdCounts;
use super::levels::Levels;
use super::options::CrowdOptions;
use super::posing::{Chunks, Passes, Source};
use super::upload::UploadMemory;
use crate::character::{CharacterDef, CharacterId, Characters};
use crate::gpu::extent::SetExtent;
use crate::gpu::skinner::call::{DrawCall, Handles};
use crate::gpu::skinner::model::{GpuModel, Uploaded};
use crate::gpu::view::View;

#[derive(Debug)]
pub(in crate::gpu) struct Animators {
    passes: Passes,
    encoder: Encoder,
    /// By a set's number in the frame.
    troupes: Vec<Troupe>,
}

/// Those of one set.
#[derive(Debug, Default)]
struct Troupe {
    roll: Roll,
    chunks: Chunks,
    /// For each place, the stamp of the looks that the GPU has there.
    stamps: Vec<u64>,
    looks: Vec<u32>,
}

/// What a set's characters on the GPU add to a frame.
pub(in crate::gpu) struct Written {
    pub extent: SetExtent,
    pub bytes: usize,
}

impl Animators {
    /// Uploads the graph's clips, and compiles pipelines. None if the device cannot run them, or has no room.
    pub fn new(
        device: &wgpu::Device,
        definition: &CharacterDef,
        model: &GpuModel,
        uploaded: &Uploaded,
    ) -> Option<Self> {
        let graph = definition.graph();
        let (encoder, clips) = Encoder::new(graph)?;
        let source = Source {
            shader: include_str!("../../../../shaders/crowd/animator.wgsl"),
            record_bytes: size_of::<Record>(),
            has_looks: true,
            clips,
            skeleton: graph.skeleton(),
            masks: graph.masks().collect(),
            has_layers: true,
            tasks_in_model_space: encoder.tasks_in_model_space,
        };
        let options = CrowdOptions {
            bounds: Some(definition.extent().bounds),
            motion_vectors: true,
            ..CrowdOptions::default()
        };
        let passes = Passes::new(
            device,
            Levels::new(device, model, uploaded, &options),
            &source,
        )
        .ok()?;
        Some(Self {
            passes,
            encoder,
            troupes: Vec::new(),
        })
    }

    /// Starts to list a set's characters.
    pub fn begin(&mut self, set: usize) {
        self.troupes
            .resize_with(self.troupes.len().max(set + 1), Troupe::default);
        self.troupes[set].roll.begin();
    }

    #[inline]
    pub fn list(&mut self, set: usize, id: CharacterId) {
        self.troupes[set].roll.answer(id);
    }

    /// Uploads those that are listed. Any that only the CPU can pose in this frame go to `hand_back`.
    pub fn write(
        &mut self,
        handles: Handles<'_>,
        view: &View,
        set: usize,
        characters: &Characters,
        hand_back: impl FnMut(CharacterId),
    ) -> Written {
        let (passes, troupe) = (&self.passes, &mut self.troupes[set]);
        troupe.roll.finish();
        let new = troupe
            .chunks
            .resize(handles, passes, troupe.roll.members.len());
        let room = troupe.chunks.0.iter().map(|chunk| chunk.capacity);
        troupe.stamps.truncate(if new.is_empty() {
            usize::MAX
        } else {
            new.start
        });
        troupe.stamps.resize(room.sum(), 0);

        let mut written = Written {
            extent: SetExtent::EMPTY,
            bytes: troupe
                .chunks
                .write_frame(handles.queue, view, passes, Default::default()),
        };
        for (index, (chunk, members)) in troupe
            .chunks
            .0
            .iter()
            .zip(troupe.roll.members.chunks_mut(passes.chunk_limit))
            .enumerate()
        {
            let size = wgpu::BufferSize::new((members.len() * size_of::<Record>()) as u64);
            let Some(mut memory) =
                size.and_then(|size| handles.queue.write_buffer_with(&chunk.members, 0, size))
            else {
                continue;
            };
            let first = index * passes.chunk_limit;
            let stamps = &troupe.stamps[first..][..chunk.capacity];
            let writer = Writer {
                characters,
                encoder: &self.encoder,
                sphere: passes.levels.sphere,
                thresholds: passes.levels.thresholds,
                view,
                first,
                stamps,
            };
            written.bytes += memory.len();
            written.extent = written
                .extent
                .union(writer.write(members, UploadMemory(memory.slice(..))));
        }
        written.bytes += troupe.write_looks(handles.queue, passes, characters);
        troupe
            .roll
            .members
            .iter()
            .filter(|member| member.needs_cpu)
            .map(|member| member.id)
            .for_each(hand_back);
        written
    }

    pub fn calls(&self, set: usize) -> impl Iterator<Item = DrawCall> {
        self.troupes[set].chunks.calls()
    }

    /// For the frame's sets of these numbers.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, sets: std::ops::Range<usize>) {
        self.troupes
            .iter()
            .take(sets.end)
            .skip(sets.start)
            .for_each(|troupe| troupe.chunks.record(encoder, &self.passes));
    }

    pub fn read_counts(&self, handles: Handles<'_>, sets: usize) -> Option<CrowdCounts> {
        self.troupes
            .iter()
            .take(sets)
            .map(|troupe| troupe.chunks.read_counts(handles, &self.passes))
            .sum()
    }
}

impl Troupe {
    /// Of those that have changed, in one write for each run of them. Gives the bytes sent.
    fn write_looks(
        &mut self,
        queue: &wgpu::Queue,
        passes: &Passes,
        characters: &Characters,
    ) -> usize {
        let (groups, mut sent) = (&passes.groups.all, 0);
        let chunks = self
            .chunks
            .0
            .iter()
            .zip(self.roll.members.chunks(passes.chunk_limit))
            .zip(self.stamps.chunks_mut(passes.chunk_limit));
        for ((chunk, members), stamps) in chunks {
            let mut place = 0;
            for run in members.chunk_by(|a, b| a.needs_looks == b.needs_looks) {
                if run[0].needs_looks {
                    self.looks.clear();
                    for (member, stamp) in run.iter().zip(&mut stamps[place..]) {
                        let character = &characters[member.id];
                        *stamp = character.looks_stamp();
                        self.looks.extend(groups.iter().map(|group| {
                            group
                                .part
                                .and_then(|part| character.part_looks().get(part))
                                .map_or(0, look_bits)
                        }));
                    }
                    let offset = chunk.capacity * size_of::<Record>()
                        + place * groups.len() * size_of::<u32>();
                    queue.write_buffer(
                        &chunk.members,
                        offset as u64,
                        bytemuck::cast_slice(&self.looks),
                    );
                    sent += size_of_val(&*self.looks);
                }
                place += run.len();
            }
        }
        sent
    }
}
