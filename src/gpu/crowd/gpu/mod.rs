//! Crowds that are posed on the GPU.

mod playback;
mod replica;

use glam::Affine3A;
pub use playback::Playback;
use playback::{Clock, CrowdCharacter, PlaybackRecord};
use replica::Replica;

use super::counts::CrowdCounts;
use super::levels::Levels;
use super::options::CrowdOptions;
use super::per_addition::PerAddition;
use super::posing::{Passes, Source};
use crate::clip::Clip;
use crate::gpu::extent::CrowdExtent;
use crate::gpu::{GpuError, GpuModel, Skinner};
use crate::pose::Pose;
use crate::skin::Skin;

/// Many characters of one model, posed on the GPU.
///
/// The model's clips live on the GPU, where compute passes cull, sample, cross-fade and compose
/// each character, and feed indirect draws. The CPU sends a character only when it is changed, so
/// a steady frame costs it the same for any number. The limits of a [`Crowd`](super::Crowd) apply.
///
/// Methods panic on a character or clip that does not exist.
#[derive(Debug)]
pub struct GpuCrowd {
    members: Vec<CrowdCharacter>,
    now: Clock,
    last_serial: u32,
    options: CrowdOptions,
    passes: Passes,
    replicas: PerAddition<Replica>,
    /// Around wherever characters have been since it was last measured, and how many have moved or gone since.
    extent: CrowdExtent,
    moves: usize,
}

impl GpuCrowd {
    /// An empty crowd. This uploads the model's clips, simplifies its meshes and compiles pipelines.
    ///
    /// # Errors
    /// If the clips are past the device's limits, its compute limits are too low, or the skeleton
    /// branches too deeply.
    ///
    /// # Panics
    /// If `model` was uploaded to another skinner.
    pub fn new(
        skinner: &Skinner,
        model: &GpuModel,
        options: &CrowdOptions,
    ) -> Result<Self, GpuError> {
        Ok(Self {
            members: Vec::new(),
            now: Clock::default(),
            last_serial: 0,
            options: options.clone(),
            passes: passes_for(skinner, model, options)?,
            replicas: PerAddition::new(),
            extent: CrowdExtent::EMPTY,
            moves: 0,
        })
    }

    /// Moves the crowd, as it is, to another upload of the same model: after a lost device.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn upload_again(&mut self, skinner: &Skinner, model: &GpuModel) -> Result<(), GpuError> {
        self.passes = passes_for(skinner, model, &self.options)?;
        self.replicas = PerAddition::new();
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
        let placement = placement.into();
        self.extent.include(placement, self.passes.levels.sphere);
        let member = CrowdCharacter::new(placement, self.record(playback), self.next_serial());
        self.members.push(member);
        self.change(self.len() - 1);
        self.len() - 1
    }

    /// Removes a character. The last one takes its index.
    pub fn swap_remove(&mut self, character: usize) {
        self.members.swap_remove(character);
        self.moves += 1;
        if character < self.len() {
            self.change(character);
        }
    }

    /// Moves a character.
    pub fn set_placement(&mut self, character: usize, placement: impl Into<Affine3A>) {
        let placement = placement.into();
        self.change(character).placement = placement.into();
        self.extent.include(placement, self.passes.levels.sphere);
        self.moves += 1;
    }

    /// Moves a character without a [motion vector](CrowdOptions::motion_vectors).
    pub fn teleport(&mut self, character: usize, placement: impl Into<Affine3A>) {
        self.change(character).serial = self.next_serial();
        self.set_placement(character, placement);
    }

    /// Sets the number that `sinew_user_data` gives for a character. It starts as 0.
    pub fn set_user_data(&mut self, character: usize, number: u32) {
        self.change(character).user_data = number;
    }

    /// Fades a character to other playback over `seconds`; 0 is a cut. A character plays two clips
    /// at most, so interrupting a fade drops the lighter of its two.
    pub fn cross_fade(&mut self, character: usize, playback: Playback, seconds: f32) {
        let record = self.record(playback);
        let now = self.now;
        self.change(character).cross_fade(record, seconds, now);
    }

    /// Plays every character on. A `dt` that is negative or not finite counts as 0.
    pub fn advance(&mut self, dt: f32) {
        if dt > 0.0 && dt.is_finite() {
            self.now.advance(dt);
        }
    }

    /// Overwrites `pose` with the one that the GPU gives a character now: for a hit test or a socket.
    pub fn evaluate(&self, character: usize, pose: &mut Pose) {
        let member = &self.members[character];
        let [(fading, fading_time), (current, time)] =
            [member.fading, member.current].map(|playback| {
                let clip = &self.clips()[playback.clip()];
                (clip, playback.share(self.now) as f32 * clip.duration())
            });
        let weight = member.weight(self.now);
        if weight < 1.0 {
            fading.sample(fading_time, pose);
            current.blend_into(time, weight, pose);
        } else {
            current.sample(time, pose);
        }
    }

    /// Of the last frame that it was added to, which must have been submitted. It waits for the GPU, so
    /// it is for benchmarks and tools. None if the device cannot be waited for, as in a browser.
    pub fn read_counts(&self, skinner: &Skinner) -> Option<CrowdCounts> {
        let replicas = self.replicas.taken().iter();
        replicas
            .map(|replica| replica.chunks.read_counts(skinner.handles(), &self.passes))
            .sum()
    }

    /// The joints of each [`palette`](Self::palette): those of the model that move a vertex.
    pub fn skin(&self) -> &Skin {
        &self.passes.levels.skin
    }

    /// Where the GPU keeps a character's palette, once a frame has had it in view: a
    /// [`Matrix3x4`](crate::Matrix3x4) for each joint of the [`skin`](Self::skin). None for a crowd with
    /// [motion vectors](CrowdOptions::motion_vectors), whose palettes move from frame to frame.
    pub fn palette(&self, character: usize) -> Option<wgpu::BufferSlice<'_>> {
        let limit = self.passes.chunk_limit;
        let bytes = self.passes.levels.palette_bytes();
        let chunk = self.replicas.all.first()?.chunks.0.get(character / limit)?;
        let start = (character % limit) as u64 * bytes;
        (character % limit < chunk.capacity && bytes > 0 && !self.options.motion_vectors)
            .then(|| chunk.palettes.slice(start..start + bytes))
    }

    /// It is measured anew only after as many moves as there are characters, so that a steady frame costs nothing.
    fn extent(&mut self) -> CrowdExtent {
        if self.moves >= self.len() {
            (self.extent, self.moves) = (CrowdExtent::EMPTY, 0);
            for member in &self.members {
                self.extent
                    .include(member.placement.into(), self.passes.levels.sphere);
            }
        }
        self.extent
    }

    fn clips(&self) -> &[Clip] {
        self.passes.levels.model.model().clips()
    }

    fn next_serial(&mut self) -> u32 {
        self.last_serial = self.last_serial.wrapping_add(1);
        self.last_serial
    }

    fn record(&self, playback: Playback) -> PlaybackRecord {
        PlaybackRecord::new(playback, self.clips()[playback.clip].duration(), self.now)
    }

    fn change(&mut self, character: usize) -> &mut CrowdCharacter {
        for replica in &mut self.replicas.all {
            replica.note_change(character, self.members.len());
        }
        &mut self.members[character]
    }
}

fn passes_for(
    skinner: &Skinner,
    model: &GpuModel,
    options: &CrowdOptions,
) -> Result<Passes, GpuError> {
    let source = Source {
        shader: include_str!("../../../../shaders/crowd/playback.wgsl"),
        record_bytes: size_of::<CrowdCharacter>(),
        has_looks: false,
        clips: model.model().clips().iter().collect(),
        skeleton: model.model().skeleton(),
        masks: Vec::new(),
        has_layers: false,
        tasks_in_model_space: 0,
    };
    Passes::new(
        &skinner.device,
        Levels::new(&skinner.device, model, skinner.uploaded(model), options),
        &source,
    )
}

impl Skinner {
    /// Adds a crowd to the frame as it is now, and records the passes that pose it. One that is
    /// changed and added again is drawn again, from a second set of buffers.
    ///
    /// # Panics
    /// If the crowd's model was uploaded to another skinner.
    pub fn add_gpu_crowd(&mut self, crowd: &mut GpuCrowd, encoder: &mut wgpu::CommandEncoder) {
        let extent = crowd.extent().relative_to(self.view().origin);
        let passes = &crowd.passes;
        self.uploaded(&passes.levels.model);
        let replica = crowd.replicas.take(self.frame_id, Replica::default);
        let mut sent = replica.update(self.handles(), passes, &crowd.members);
        sent += replica.chunks.write_frame(
            &self.queue,
            self.view(),
            passes,
            (crowd.now.halves(), crowd.now.fraction as f32),
        );
        replica.chunks.record(encoder, passes);
        self.add_crowd_calls(replica.chunks.calls(), extent, sent as u64);
    }
}
