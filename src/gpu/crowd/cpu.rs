use std::sync::atomic::{AtomicU32, Ordering};

use glam::Affine3A;

use super::CrowdOptions;
use super::levels::{LEVELS, Levels};
use super::upload::UploadMemory;
use crate::gpu::buffer::FrameBuffer;
use crate::gpu::skinner::draw::{DrawCall, Instances};
use crate::gpu::skinner::records::{CharacterRecord, InstanceRecord, MorphRecord};
use crate::gpu::view::View;
use crate::gpu::{GpuError, GpuModel, Skinner};
use crate::pose::Pose;
use crate::skin::Batch;

/// Many characters of one model, posed on the CPU by any code at all.
///
/// Only those in view are posed, on all threads with the `parallel` feature, and their palettes go
/// straight into upload memory. A crowd's blended parts are not sorted, its characters cannot be
/// mirrored, and it gives no motion vectors beyond the camera's.
#[derive(Debug)]
pub struct Crowd {
    levels: Levels,
    far_distance: f32,
    interval: usize,
    batch: Batch,
    /// The palettes, characters, instances and morphs. The palettes are first a zone for each turn
    /// of the far characters, which keeps them between turns, and then this frame's near ones.
    buffers: [FrameBuffer; 4],
    calls: Vec<DrawCall>,
    capacity: usize,
    /// The far characters whose turn it is are those with this remainder.
    turn: usize,
    /// For each character, its kept palette's place among the zones.
    kept: Vec<Option<usize>>,
    /// The bits of each character's morph weights, which the posing threads write.
    weights: Vec<AtomicU32>,
    lists: Lists,
}

/// Rebuilt every frame.
#[derive(Debug, Default)]
struct Lists {
    /// The characters in view, and those of them to pose: the far ones, and the near ones.
    visible: Vec<usize>,
    to_pose: [Vec<usize>; 2],
    characters: Vec<CharacterRecord>,
    instances: [Vec<InstanceRecord>; LEVELS],
    morphs: Vec<MorphRecord>,
}

impl Crowd {
    /// Prepares to draw crowds of a model, which simplifies its meshes.
    ///
    /// # Panics
    /// If `model` was uploaded to another skinner.
    pub fn new(skinner: &Skinner, model: &GpuModel, options: &CrowdOptions) -> Self {
        let labels = [
            "the crowd's palettes",
            "the crowd's characters",
            "the crowd's instances",
            "the crowd's morph weights",
        ];
        Self {
            levels: Levels::new(skinner, model, options),
            far_distance: options.far_distance,
            interval: options.far_interval.max(1).into(),
            batch: Batch::new(model.model().whole_skin()),
            buffers: labels.map(|label| FrameBuffer::new(&skinner.device, label)),
            calls: Vec::new(),
            capacity: 0,
            turn: 0,
            kept: Vec::new(),
            weights: Vec::new(),
            lists: Lists::default(),
        }
    }

    /// Sorts the characters into the lists, and gives the size of a far zone in palettes.
    fn sort(
        &mut self,
        view: &View,
        placements: impl Iterator<Item = Affine3A>,
        reuse: bool,
    ) -> usize {
        let zone = if self.far_distance.is_finite() {
            self.capacity.div_ceil(self.interval)
        } else {
            0
        };
        let Lists {
            visible,
            to_pose: [far, near],
            characters,
            instances,
            ..
        } = &mut self.lists;
        [&mut *visible, far, near].into_iter().for_each(Vec::clear);
        instances.iter_mut().for_each(Vec::clear);
        characters.clear();
        for (index, (world, kept)) in placements.zip(&mut self.kept).enumerate() {
            let placement = View::relative(world, view.origin);
            let Some(level) = view.level(placement, self.levels.sphere, self.levels.errors) else {
                *kept = None;
                continue;
            };
            let is_far = zone > 0 && placement.translation.length() > self.far_distance;
            if is_far && index % self.interval == self.turn {
                *kept = Some(self.turn * zone + far.len());
                far.push(index);
            } else if !is_far || !reuse {
                *kept = None;
            }
            // One that has only just come into view, or gone far, is near until its turn.
            let palette = kept.unwrap_or_else(|| {
                near.push(index);
                self.interval * zone + near.len() - 1
            });
            let morphs = [(visible.len() * self.levels.weights.len()) as u32, 0];
            instances[level].push(InstanceRecord {
                character: visible.len() as u32,
                morphs: [morphs; 2],
            });
            let placements = [placement, View::relative(world, view.previous_origin)];
            characters.push(CharacterRecord::new(
                placements,
                [palette * self.levels.palette_length(); 2],
                0,
            ));
            visible.push(index);
        }
        zone
    }

    /// Makes the buffers large enough, and says whether the palettes' buffer was replaced.
    fn make_room(
        &mut self,
        skinner: &Skinner,
        palettes: usize,
        rebind: bool,
    ) -> Result<bool, GpuError> {
        let sizes = [
            palettes as u64 * self.levels.palette_bytes(),
            (self.capacity * size_of::<CharacterRecord>()) as u64,
            (LEVELS * self.capacity * size_of::<InstanceRecord>()) as u64,
            (self.capacity * self.levels.weights.len() * size_of::<MorphRecord>()) as u64,
        ];
        let calls = std::mem::take(&mut self.calls);
        let mut replaced = [false; 4];
        for ((buffer, bytes), replaced) in self.buffers.iter_mut().zip(sizes).zip(&mut replaced) {
            buffer.reserve(&skinner.device, bytes, replaced)?;
        }
        self.calls = match rebind || replaced.contains(&true) || calls.is_empty() {
            true => self.levels.bind(
                skinner,
                self.buffers.each_ref().map(|frame| &frame.buffer),
                self.capacity,
            ),
            false => calls,
        };
        Ok(replaced[0])
    }
}

impl Skinner {
    /// Adds `characters` to the frame as a crowd; once a frame for each crowd. `animate` overwrites
    /// a pose as for a [`Batch`], and is called only for those that need one, so advance them all
    /// beforehand.
    ///
    /// A far character is known by its index until its next turn, so when the number of characters
    /// changes, all are posed anew.
    ///
    /// # Errors
    /// If the palettes of the characters in view are past the device's limits.
    ///
    /// # Panics
    /// If the crowd's model was uploaded to another skinner.
    pub fn add_crowd<C: Sync>(
        &mut self,
        crowd: &mut Crowd,
        characters: &[C],
        placement: impl Fn(&C) -> Affine3A,
        animate: impl Fn(&C, &mut Pose) + Sync,
    ) -> Result<(), GpuError> {
        self.uploaded(&crowd.levels.model);
        let (count, width) = (characters.len(), crowd.levels.weights.len());
        let (grew, reuse) = (count > crowd.capacity, count == crowd.kept.len());
        if grew {
            crowd.capacity = count + if crowd.capacity == 0 { 0 } else { count / 8 };
        }
        crowd.kept.resize(count, None);
        crowd.weights.resize_with(count * width, AtomicU32::default);
        crowd.turn = (crowd.turn + 1) % crowd.interval;
        let mut zone = crowd.sort(self.view(), characters.iter().map(&placement), reuse);
        // A new buffer has lost the kept palettes, and posing those again may need a larger one still.
        while crowd
            .make_room(
                self,
                crowd.interval * zone + crowd.lists.to_pose[1].len(),
                grew,
            )
            .inspect_err(|_| crowd.kept.clear())?
        {
            zone = crowd.sort(self.view(), characters.iter().map(&placement), false);
        }

        let Crowd {
            levels,
            batch,
            buffers,
            weights,
            lists,
            ..
        } = crowd;
        let mut uploaded = 0;
        for (indices, first) in lists
            .to_pose
            .iter_mut()
            .zip([crowd.turn * zone, crowd.interval * zone])
        {
            let size = wgpu::BufferSize::new(indices.len() as u64 * levels.palette_bytes());
            let offset = first as u64 * levels.palette_bytes();
            let Some(mut memory) = size.and_then(|size| {
                self.queue
                    .write_buffer_with(&buffers[0].buffer, offset, size)
            }) else {
                continue;
            };
            uploaded += memory.len();
            batch.run_shared(
                indices,
                UploadMemory(memory.slice(..)),
                |&mut index, pose| {
                    animate(&characters[index], pose);
                    for (kept, &(place, _)) in weights[index * width..].iter().zip(&levels.weights)
                    {
                        kept.store(pose.locals.weights[place].to_bits(), Ordering::Relaxed);
                    }
                },
            );
        }
        lists.morphs.clear();
        for &index in &lists.visible {
            let record = |(kept, &(_, index)): (&AtomicU32, &(usize, u32))| MorphRecord {
                index,
                weight: f32::from_bits(kept.load(Ordering::Relaxed)),
            };
            lists.morphs.extend(
                weights[index * width..]
                    .iter()
                    .zip(&levels.weights)
                    .map(record),
            );
        }

        let mut write = |buffer: usize, offset: usize, bytes: &[u8]| {
            self.queue
                .write_buffer(&buffers[buffer].buffer, offset as u64, bytes);
            uploaded += bytes.len();
        };
        write(1, 0, bytemuck::cast_slice(&lists.characters));
        for (level, instances) in lists.instances.iter().enumerate() {
            write(
                2,
                level * crowd.capacity * size_of::<InstanceRecord>(),
                bytemuck::cast_slice(instances),
            );
        }
        write(3, 0, bytemuck::cast_slice(&lists.morphs));

        let levels = crowd
            .calls
            .chunks((crowd.calls.len() / LEVELS).max(1))
            .zip(&lists.instances);
        let calls = levels
            .filter(|(_, instances)| !instances.is_empty())
            .flat_map(|(calls, instances)| {
                calls.iter().map(|call| DrawCall {
                    instances: Instances::Counted(0..instances.len() as u32),
                    ..call.clone()
                })
            });
        self.add_crowd_calls(calls, uploaded as u64);
        Ok(())
    }
}
