//! What a crowd keeps on the device whatever its size: its clips, and its compute pipelines.

use super::groups::Groups;
use super::skeleton::GpuSkeleton;
use super::source::Source;
use crate::gpu::buffer::{self, DYNAMIC_UNIFORM, STORAGE, UNIFORM, UNIFORM_STRIDE, WRITABLE};
use crate::gpu::crowd::levels::Levels;
use crate::gpu::skinner::records::{CharacterRecord, InstanceRecord, MorphRecord, Word};
use crate::gpu::{GpuError, support};

const FRAME: &str = include_str!("../../../../shaders/crowd/frame.wgsl");
const KEYS: &str = include_str!("../../../../shaders/crowd/keys.wgsl");
const TASKS: &str = include_str!("../../../../shaders/crowd/tasks.wgsl");
const CULL: &str = include_str!("../../../../shaders/crowd/cull.wgsl");
const POSE: &str = include_str!("../../../../shaders/crowd/pose.wgsl");
const COUNT: &str = include_str!("../../../../shaders/crowd/count.wgsl");
const SORT: &str = include_str!("../../../../shaders/crowd/sort.wgsl");

/// The records' header, and a word that the morph weights may only half fill.
pub(super) const RECORDS_OVERHEAD: u64 = 2 * size_of::<Word>() as u64;

#[derive(Debug)]
pub(in crate::gpu::crowd) struct Passes {
    pub levels: Levels,
    pub groups: Groups,
    pub rig: wgpu::Buffer,
    pub cull: Pass,
    pub pose: Pass,
    pub count: Pass,
    /// Only for a model with blended parts.
    pub sort: Option<Sort>,
    /// The most characters that the device's limits allow in a chunk.
    pub chunk_limit: usize,
    /// What each takes of the buffer that the source reads.
    pub member_bytes: usize,
}

#[derive(Debug)]
pub(in crate::gpu::crowd) struct Pass {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
}

#[derive(Debug)]
pub(in crate::gpu::crowd) struct Sort {
    pub pass: Pass,
    /// The uniform of each of [`sort_steps`], for the longest list.
    pub steps: wgpu::Buffer,
}

impl Passes {
    pub fn new(
        device: &wgpu::Device,
        levels: Levels,
        source: &Source<'_>,
    ) -> Result<Self, GpuError> {
        support::check_compute_limits(device, "a GPU crowd")?;
        let groups = Groups::new(&levels, source);
        let rig = GpuSkeleton::new(&levels, &groups, source)?;
        let member_bytes = source.record_bytes
            + usize::from(source.has_looks) * size_of::<u32>() * groups.all.len();
        let limit = buffer::size_limit(device, wgpu::BufferUsages::STORAGE);
        buffer::check_size(
            "the crowd's set of clips",
            size_of_val(&*rig.words) as u64,
            limit,
        )?;
        let largest = record_bytes(&levels, &groups)
            .max(bank_count(&levels) * levels.palette_bytes())
            .max(member_bytes as u64);
        buffer::check_size(
            "one character of the crowd",
            largest + RECORDS_OVERHEAD,
            limit,
        )?;
        let most_invocations = u64::from(device.limits().max_compute_workgroups_per_dimension)
            * u64::from(support::WORKGROUP);
        let chunk_limit = ((limit - RECORDS_OVERHEAD) / largest).min(most_invocations) as usize;

        let sampling = [UNIFORM, STORAGE, STORAGE, WRITABLE, WRITABLE];
        let splines = ("SPLINES", f64::from(rig.has_splines));
        let switches = ("SWITCHES", f64::from(!groups.switches.is_empty()));
        let morphs = ("MORPHS", f64::from(!levels.weights.is_empty()));
        let (packed, layers) = (
            ("PACKED_KEYS", f64::from(rig.has_packed_keys)),
            ("LAYERS", f64::from(source.has_layers)),
        );
        let model_space = ("MODEL_SPACE", f64::from(source.tasks_in_model_space > 0));
        let sizes = format!(
            "const STACK = {}u;\nconst TURNS = {}u;\n",
            rig.stack,
            source.tasks_in_model_space.max(1)
        );
        Ok(Self {
            rig: buffer::filled(
                device,
                "sinew crowd clips",
                wgpu::BufferUsages::STORAGE,
                &rig.words,
            ),
            // Visibility keys are steps.
            cull: Pass::new(
                device,
                "sinew crowd cull",
                &[&sizes, KEYS, TASKS, source.shader, CULL],
                &sampling,
                &[
                    ("SPLINES", 0.0),
                    ("PACKED_KEYS", 0.0),
                    ("MODEL_SPACE", 0.0),
                    layers,
                    switches,
                    ("MOTION_VECTORS", f64::from(levels.has_motion_vectors)),
                ],
            ),
            pose: Pass::new(
                device,
                "sinew crowd pose",
                &[&sizes, KEYS, TASKS, source.shader, POSE],
                &sampling,
                &[splines, packed, layers, model_space, morphs],
            ),
            count: Pass::new(
                device,
                "sinew crowd count",
                &[COUNT],
                &[UNIFORM, WRITABLE],
                &[],
            ),
            sort: (groups.blended_count() > 0).then(|| Sort::new(device, chunk_limit)),
            chunk_limit,
            member_bytes,
            levels,
            groups,
        })
    }
}

/// What each character takes of the records.
pub(super) fn record_bytes(levels: &Levels, groups: &Groups) -> u64 {
    let instances = groups.list_count() * size_of::<InstanceRecord>();
    let morphs = levels.weights.len() * size_of::<MorphRecord>();
    // One word is what culling remembers of it.
    (instances + size_of::<Word>() + size_of::<CharacterRecord>() + morphs) as u64
}

/// For motion vectors, a character has two palettes, which it writes in turn.
pub(super) fn bank_count(levels: &Levels) -> u64 {
    1 + u64::from(levels.has_motion_vectors)
}

impl Pass {
    fn new(
        device: &wgpu::Device,
        label: &str,
        sources: &[&str],
        bindings: &[wgpu::BindingType],
        constants: &[(&str, f64)],
    ) -> Self {
        let module = buffer::shader(device, label, FRAME.to_owned() + &sources.concat());
        let layout = buffer::layout(
            device,
            label,
            wgpu::ShaderStages::COMPUTE,
            bindings.iter().copied(),
        );
        Self {
            pipeline: buffer::compute_pipeline(device, label, &module, &[&layout], constants),
            layout,
        }
    }
}

impl Sort {
    fn new(device: &wgpu::Device, longest: usize) -> Self {
        let mut uniforms = Vec::new();
        for partner_bits in sort_steps(longest.max(2)) {
            uniforms.push(partner_bits);
            uniforms.resize(
                uniforms.len().next_multiple_of(UNIFORM_STRIDE as usize / 4),
                0,
            );
        }
        let bindings = [UNIFORM, WRITABLE, STORAGE, DYNAMIC_UNIFORM];
        Self {
            pass: Pass::new(device, "sinew crowd sort", &[SORT], &bindings, &[]),
            steps: buffer::filled(
                device,
                "sinew crowd sort",
                wgpu::BufferUsages::UNIFORM,
                &uniforms,
            ),
        }
    }
}

/// For each step of Batcher's bitonic sort, the bits in which the places that it compares differ.
/// Each round merges sorted runs into runs twice as long: it folds them onto one another, and then
/// halves the distance. The steps for a shorter list are the first of those for a longer one.
pub(super) fn sort_steps(length: usize) -> impl Iterator<Item = u32> {
    (0..length.next_power_of_two().ilog2()).flat_map(|round| {
        let fold = (2 << round) - 1;
        std::iter::once(fold).chain((0..round).rev().map(|bit| 1 << bit))
    })
}
