//! Finding out whether a device can do something, where wgpu alone would panic.

use std::error::Error;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use super::error::GpuError;

/// The invocations in a workgroup of each of Sinew's compute shaders.
pub(super) const WORKGROUP: u32 = 64;

/// Fails with the first of the device's limits that is lower than in `needs`.
pub(super) fn check_limits(
    device: &wgpu::Device,
    what: &str,
    needs: &wgpu::Limits,
) -> Result<(), GpuError> {
    let mut outcome = Ok(());
    needs.check_limits_with_fail_fn(&device.limits(), true, |name, needed, limit| {
        outcome = Err(GpuError::LimitTooLow {
            what: what.to_owned(),
            name,
            needed,
            limit,
        });
    });
    outcome
}

/// As [`check_limits`], for what any of Sinew's compute passes needs.
pub(super) fn check_compute_limits(device: &wgpu::Device, what: &str) -> Result<(), GpuError> {
    let needs = wgpu::Limits {
        max_storage_buffers_per_shader_stage: 4,
        max_uniform_buffers_per_shader_stage: 2,
        max_dynamic_uniform_buffers_per_pipeline_layout: 1,
        max_bind_groups: 2,
        max_compute_workgroup_size_x: WORKGROUP,
        max_compute_workgroup_size_y: 1,
        max_compute_workgroup_size_z: 1,
        max_compute_invocations_per_workgroup: WORKGROUP,
        max_compute_workgroups_per_dimension: 1,
        ..device.limits()
    };
    check_limits(device, what, &needs)
}

/// Runs `create`, and says whether the device took all of it. Only the device knows which formats
/// its adapter can blend or multisample. What is made despite an error must not be used.
pub(super) fn attempt<T>(
    device: &wgpu::Device,
    what: &str,
    create: impl FnOnce() -> T,
) -> (T, Result<(), GpuError>) {
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let created = create();
    // Native back ends answer at once.
    let answer = pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()));
    let Poll::Ready(Some(error)) = answer else {
        return (created, Ok(()));
    };
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    let unsupported = GpuError::Unsupported {
        what: what.to_owned(),
        reason: causes.last().unwrap_or(&error).to_string(),
    };
    (created, Err(unsupported))
}
