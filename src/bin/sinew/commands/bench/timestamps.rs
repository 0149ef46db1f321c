//! The GPU's own times between the passes of a frame.

use anyhow::Result;
use sinew::wgpu;

use crate::stage::device::Gpu;

const PASSES: usize = 3;
const MARKS: u32 = PASSES as u32 + 1;
const BYTES: u64 = 8 * MARKS as u64;

/// It does nothing on a device without timestamp queries.
pub struct Clock(Option<Queries>);

struct Queries {
    set: wgpu::QuerySet,
    results: wgpu::Buffer,
    idle: wgpu::ComputePipeline,
}

impl Clock {
    pub fn new(Gpu { device, .. }: &Gpu) -> Self {
        Self(
            device
                .features()
                .contains(wgpu::Features::TIMESTAMP_QUERY)
                .then(|| Queries::new(device)),
        )
    }

    /// A pass carries the timestamp, which needs no further device feature. It runs one thread, since
    /// Metal gives an empty pass no time.
    pub fn mark(&self, encoder: &mut wgpu::CommandEncoder, index: u32) {
        let Some(queries) = &self.0 else { return };
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: None,
            timestamp_writes: Some(wgpu::ComputePassTimestampWrites {
                query_set: &queries.set,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(index),
            }),
        });
        pass.set_pipeline(&queries.idle);
        pass.dispatch_workgroups(1, 1, 1);
    }

    /// Each pass's milliseconds, in a frame that has finished. None unless the marks came in order.
    pub fn read(&self, gpu: &Gpu) -> Result<Option<[f64; PASSES]>> {
        let Some(Queries { set, results, .. }) = &self.0 else {
            return Ok(None);
        };
        let ticks: Vec<u64> =
            bytemuck::pod_collect_to_vec(&gpu.read_with(BYTES, |encoder, buffer| {
                encoder.resolve_query_set(set, 0..MARKS, results, 0);
                encoder.copy_buffer_to_buffer(results, 0, buffer, 0, None);
            })?);
        let tick_ms = f64::from(gpu.queue.get_timestamp_period()) / 1e6;
        let are_sound = ticks[0] > 0 && ticks.is_sorted();
        Ok(are_sound
            .then(|| [0, 1, 2].map(|pass| (ticks[pass + 1] - ticks[pass]) as f64 * tick_ms)))
    }
}

impl Queries {
    fn new(device: &wgpu::Device) -> Self {
        let source = wgpu::ShaderSource::Wgsl("@compute @workgroup_size(1) fn idle() {}".into());
        Self {
            set: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: MARKS,
            }),
            results: device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: BYTES,
                usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
                mapped_at_creation: false,
            }),
            idle: device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &device.create_shader_module(wgpu::ShaderModuleDescriptor {
                    label: None,
                    source,
                }),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            }),
        }
    }
}
