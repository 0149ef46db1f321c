use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3, Vec4};

use super::levels::{LEVELS, Levels};
use super::playback::{PlaybackRecord, TICKS_PER_SECOND};
use super::rig::Rig;
use super::{CrowdOptions, Playback};
use crate::gpu::buffer::{self, STORAGE, UNIFORM, WRITABLE};
use crate::gpu::skinner::draw::{DrawCall, Instances};
use crate::gpu::skinner::records::{CharacterRecord, InstanceRecord, MorphRecord};
use crate::gpu::{GpuError, GpuModel, Skinner};
use crate::math::Matrix3x4;
use crate::pose::Pose;

const WORKGROUP: usize = 64;
/// Changed characters this close together are uploaded in one write.
const UPLOAD_GAP: usize = 16;
const COUNTS_BYTES: u64 = 4 * LEVELS as u64;

/// Many characters of one model, posed on the GPU.
///
/// The model's clips live on the GPU, where a compute pass culls, samples, cross-fades and composes
/// each character, and feeds indirect draws. The CPU sends a character only when it is changed, so
/// a steady frame costs it the same for any number. The limits of a [`Crowd`](super::Crowd) apply.
///
/// Methods panic on a character or clip that does not exist.
#[derive(Debug)]
pub struct GpuCrowd {
    members: Vec<Member>,
    /// The characters to upload, with repeats.
    changed: Vec<usize>,
    /// In ticks.
    now: f64,
    options: CrowdOptions,
    resources: Resources,
}

/// `Member` in `shaders/crowd.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Member {
    placement: Matrix3x4,
    current: PlaybackRecord,
    fading: PlaybackRecord,
    fade_ticks: f32,
    padding: u32,
}

/// `Frame` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FrameUniform {
    planes: [Vec4; 6],
    sphere: Vec4,
    origin: Vec3,
    count: u32,
    previous_origin: Vec3,
    capacity: u32,
    shrink: Vec4,
    errors: Vec4,
    tick: u32,
    tick_fraction: f32,
    places: [u32; 5],
    weight_count: u32,
    palette_length: u32,
    draws_per_level: u32,
    padding: [u32; 2],
}

#[derive(Debug)]
struct Resources {
    levels: Levels,
    rig: wgpu::Buffer,
    places: [u32; 5],
    layout: wgpu::BindGroupLayout,
    /// To pose, and to copy the counts into the draws.
    pipelines: [wgpu::ComputePipeline; 2],
    /// The most characters that the device's limits allow in a chunk.
    chunk_limit: usize,
    chunks: Vec<Chunk>,
}

/// The buffers of a run of characters.
#[derive(Debug)]
struct Chunk {
    capacity: usize,
    uniform: wgpu::Buffer,
    members: wgpu::Buffer,
    palettes: wgpu::Buffer,
    indirect: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    calls: Vec<DrawCall>,
}

impl GpuCrowd {
    /// An empty crowd. This uploads the model's clips, simplifies its meshes and compiles pipelines.
    ///
    /// # Errors
    /// If the clips are past the device's limits, or the skeleton branches too deeply.
    ///
    /// # Panics
    /// If `model` was uploaded to another skinner.
    pub fn new(
        skinner: &Skinner,
        model: &GpuModel,
        options: &CrowdOptions,
    ) -> Result<Self, GpuError> {
        let resources = Resources::new(skinner, model, options)?;
        Ok(Self {
            members: Vec::new(),
            changed: Vec::new(),
            now: 0.0,
            options: options.clone(),
            resources,
        })
    }

    /// Moves the crowd, as it is, to another upload of the same model: after a lost device.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn upload_again(&mut self, skinner: &Skinner, model: &GpuModel) -> Result<(), GpuError> {
        self.resources = Resources::new(skinner, model, &self.options)?;
        Ok(())
    }

    /// The number of characters.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Adds a character, and gives its index.
    pub fn push(&mut self, placement: impl Into<Affine3A>, playback: Playback) -> usize {
        let current = self.record(playback);
        self.members.push(Member {
            placement: placement.into().into(),
            current,
            fading: current,
            fade_ticks: 0.0,
            padding: 0,
        });
        self.change(self.len() - 1);
        self.len() - 1
    }

    /// Removes a character. The last one takes its index.
    pub fn swap_remove(&mut self, character: usize) {
        self.members.swap_remove(character);
        if character < self.len() {
            self.change(character);
        }
    }

    /// Moves a character.
    pub fn set_placement(&mut self, character: usize, placement: impl Into<Affine3A>) {
        self.change(character).placement = placement.into().into();
    }

    /// Fades a character to other playback over `seconds`; 0 is a cut. A character plays two clips
    /// at most, so interrupting a fade drops the lighter of its two.
    pub fn cross_fade(&mut self, character: usize, playback: Playback, seconds: f32) {
        let (record, weight) = (self.record(playback), self.weight(character));
        let member = self.change(character);
        if weight >= 0.5 {
            member.fading = member.current;
        }
        member.current = record;
        member.fade_ticks = if seconds.is_finite() {
            seconds * TICKS_PER_SECOND as f32
        } else {
            0.0
        };
    }

    /// Plays every character on. A `dt` that is negative or not finite counts as 0.
    pub fn advance(&mut self, dt: f32) {
        if dt > 0.0 && dt.is_finite() {
            self.now = (self.now + f64::from(dt) * TICKS_PER_SECOND) % (f64::from(u32::MAX) + 1.0);
        }
    }

    /// Overwrites `pose` with the one that the GPU gives a character now: for a hit test or a socket.
    pub fn evaluate(&self, character: usize, pose: &mut Pose) {
        let (member, weight) = (&self.members[character], self.weight(character));
        let [(fading, fading_time), (current, time)] =
            [member.fading, member.current].map(|playback| {
                let (clip, share) = playback.shown(self.now);
                let clip = &self.resources.levels.model.model().clips()[clip];
                (clip, share as f32 * clip.duration())
            });
        current.sample(time, pose);
        fading.blend_into(fading_time, 1.0 - weight, pose);
    }

    /// Where the GPU keeps a character's palette, once a frame has had it in view.
    #[doc(hidden)]
    pub fn palette(&self, character: usize) -> Option<wgpu::BufferSlice<'_>> {
        let Resources {
            levels,
            chunks,
            chunk_limit,
            ..
        } = &self.resources;
        let (index, bytes) = (character % chunk_limit, levels.palette_bytes());
        let chunk = chunks
            .get(character / chunk_limit)
            .filter(|chunk| index < chunk.capacity && bytes > 0)?;
        Some(
            chunk
                .palettes
                .slice(index as u64 * bytes..(index as u64 + 1) * bytes),
        )
    }

    fn record(&self, playback: Playback) -> PlaybackRecord {
        PlaybackRecord::new(
            playback,
            self.resources.levels.model.model().clips()[playback.clip].duration(),
            self.now,
        )
    }

    /// How far the character's fade has come, eased as an animator's is.
    fn weight(&self, character: usize) -> f32 {
        let member = &self.members[character];
        let faded = (member.current.age(self.now) as f32 / member.fade_ticks.max(0.0)).min(1.0);
        faded * faded * (3.0 - 2.0 * faded)
    }

    fn change(&mut self, character: usize) -> &mut Member {
        // A crowd that is changed but never drawn must not grow without end.
        if self.changed.len() > 2 * self.len() {
            self.changed.sort_unstable();
            self.changed.dedup();
        }
        self.changed.push(character);
        &mut self.members[character]
    }

    /// Makes room for all characters, uploads those that have changed, and gives the bytes sent.
    fn upload(&mut self, skinner: &Skinner) -> usize {
        let Resources {
            chunk_limit: limit, ..
        } = self.resources;
        self.resources
            .chunks
            .truncate(self.members.len().div_ceil(limit));
        for (index, members) in self.members.chunks(limit).enumerate() {
            if self
                .resources
                .chunks
                .get(index)
                .is_none_or(|chunk| chunk.capacity < members.len())
            {
                let chunk = self
                    .resources
                    .new_chunk(skinner, (members.len() + members.len() / 4).min(limit));
                self.resources.chunks.truncate(index);
                self.resources.chunks.push(chunk);
                self.changed.extend((index * limit..).take(members.len()));
            }
        }
        self.changed
            .retain(|&character| character < self.members.len());
        self.changed.sort_unstable();
        let mut sent = 0;
        for run in self
            .changed
            .chunk_by(|a, b| b - a <= UPLOAD_GAP && a / limit == b / limit)
        {
            let (first, members) = (run[0], &self.members[run[0]..=run[run.len() - 1]]);
            let offset = (first % limit * size_of::<Member>()) as u64;
            skinner.queue.write_buffer(
                &self.resources.chunks[first / limit].members,
                offset,
                bytemuck::cast_slice(members),
            );
            sent += size_of_val(members);
        }
        self.changed.clear();
        sent
    }
}

impl Skinner {
    /// Adds a crowd to the frame, and records the pass that poses it; once a frame for each crowd.
    ///
    /// # Panics
    /// If the crowd's model was uploaded to another skinner.
    pub fn add_gpu_crowd(&mut self, crowd: &mut GpuCrowd, encoder: &mut wgpu::CommandEncoder) {
        self.uploaded(&crowd.resources.levels.model);
        let mut sent = crowd.upload(self);
        let (
            view,
            Resources {
                levels,
                places,
                pipelines,
                chunk_limit,
                chunks,
                ..
            },
        ) = (*self.view(), &crowd.resources);
        for (chunk, members) in chunks.iter().zip(crowd.members.chunks(*chunk_limit)) {
            let uniform = FrameUniform {
                planes: view.planes,
                sphere: levels.sphere,
                origin: view.origin,
                count: members.len() as u32,
                previous_origin: view.previous_origin,
                capacity: chunk.capacity as u32,
                shrink: view.shrink,
                errors: levels.errors,
                tick: crowd.now as u32,
                tick_fraction: crowd.now.fract() as f32,
                places: *places,
                weight_count: levels.weights.len() as u32,
                palette_length: levels.palette_length() as u32,
                draws_per_level: (chunk.calls.len() / LEVELS) as u32,
                padding: [0; 2],
            };
            self.queue
                .write_buffer(&chunk.uniform, 0, bytemuck::bytes_of(&uniform));
            sent += size_of_val(&uniform);
            encoder.clear_buffer(&chunk.indirect, 0, Some(COUNTS_BYTES));
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: Some("sinew crowd"),
                timestamp_writes: None,
            });
            pass.set_bind_group(0, &chunk.bind_group, &[]);
            for (pipeline, invocations) in pipelines.iter().zip([members.len(), chunk.calls.len()])
            {
                pass.set_pipeline(pipeline);
                pass.dispatch_workgroups(invocations.div_ceil(WORKGROUP) as u32, 1, 1);
            }
        }
        self.add_crowd_calls(
            chunks.iter().flat_map(|chunk| chunk.calls.iter().cloned()),
            sent as u64,
        );
    }
}

impl Resources {
    fn new(skinner: &Skinner, model: &GpuModel, options: &CrowdOptions) -> Result<Self, GpuError> {
        let (device, levels) = (&skinner.device, Levels::new(skinner, model, options));
        let Rig {
            mut words,
            places,
            stack,
        } = Rig::new(model.model(), &levels.weights)?;
        // A binding may not be empty.
        words.push([0; 4]);
        let limit = buffer::size_limit(device, wgpu::BufferUsages::STORAGE);
        buffer::check_size("the crowd's clips", size_of_val(&*words) as u64, limit)?;
        let largest = Self::bytes_per_character(&levels)
            .into_iter()
            .max()
            .unwrap_or(1);
        buffer::check_size("one character of the crowd", largest, limit)?;

        let types = [UNIFORM, STORAGE, STORAGE].into_iter().chain([WRITABLE; 5]);
        let layout = buffer::layout(device, "sinew crowd", wgpu::ShaderStages::COMPUTE, types);
        let source = format!(
            "const STACK = {stack}u;\nconst LEVELS = {LEVELS}u;\n{}",
            include_str!("../../../shaders/crowd.wgsl")
        );
        Ok(Self {
            rig: buffer::filled(
                device,
                "sinew crowd clips",
                wgpu::BufferUsages::STORAGE,
                &words,
            ),
            places,
            pipelines: buffer::compute_pipelines(
                device,
                source,
                &[Some(&layout)],
                ["pose", "count"],
            ),
            layout,
            chunk_limit: ((limit / largest) as usize)
                .min(device.limits().max_compute_workgroups_per_dimension as usize * WORKGROUP),
            chunks: Vec::new(),
            levels,
        })
    }

    /// Of the members, palettes, characters, instances and morphs.
    fn bytes_per_character(levels: &Levels) -> [u64; 5] {
        let palette = levels.palette_length().max(1) * size_of::<Matrix3x4>();
        let morphs = levels.weights.len().max(1) * size_of::<MorphRecord>();
        [
            size_of::<Member>(),
            palette,
            size_of::<CharacterRecord>(),
            LEVELS * size_of::<InstanceRecord>(),
            morphs,
        ]
        .map(|bytes| bytes as u64)
    }

    fn new_chunk(&self, skinner: &Skinner, capacity: usize) -> Chunk {
        use wgpu::BufferUsages as Usages;

        let device = &skinner.device;
        let usage = Usages::STORAGE | Usages::COPY_DST | Usages::COPY_SRC;
        let [members, palettes, characters, instances, morphs] =
            Self::bytes_per_character(&self.levels)
                .map(|bytes| buffer::empty(device, "sinew crowd", usage, bytes * capacity as u64));
        let mut calls = self.levels.bind(
            skinner,
            [&palettes, &characters, &instances, &morphs],
            capacity,
        );
        // One spare draw keeps the list from being empty.
        let draws = calls
            .iter()
            .map(|call| call.index_count)
            .chain([0])
            .flat_map(|index_count| [index_count, 0, 0, 0, 0]);
        let arguments: Vec<u32> = [0; LEVELS].into_iter().chain(draws).collect();
        let indirect = buffer::filled(
            device,
            "sinew crowd draws",
            usage | Usages::INDIRECT,
            &arguments,
        );
        for (offset, call) in (COUNTS_BYTES..)
            .step_by(size_of::<wgpu::util::DrawIndexedIndirectArgs>())
            .zip(&mut calls)
        {
            call.instances = Instances::Indirect(indirect.clone(), offset);
        }
        let uniform = buffer::empty(
            device,
            "sinew crowd",
            Usages::UNIFORM | Usages::COPY_DST,
            size_of::<FrameUniform>() as u64,
        );
        let bound = [
            &uniform,
            &self.rig,
            &members,
            &palettes,
            &characters,
            &instances,
            &morphs,
            &indirect,
        ];
        let bind_group = buffer::bind(
            device,
            &self.layout,
            bound.map(wgpu::Buffer::as_entire_binding),
        );
        Chunk {
            capacity,
            uniform,
            members,
            palettes,
            indirect,
            bind_group,
            calls,
        }
    }
}
