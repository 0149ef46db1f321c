/// Why the device cannot take something.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// The data is larger than one of the device's buffers may be.
    #[error("{what} needs a buffer of {bytes} bytes, and the device's limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What did not fit.
        what: String,
        /// Its size.
        bytes: u64,
        /// The most that the device allows.
        limit: u64,
    },
    /// A [`GpuCrowd`](super::GpuCrowd)'s skeleton has more branches within branches than its shader has room for.
    #[error("the skeleton has branches within branches more than {limit} deep")]
    #[non_exhaustive]
    TooManyBranches {
        /// The most that it may have.
        limit: u32,
    },
    /// One of the device's limits is lower than Sinew needs.
    #[error("{what} needs the device's limit `{name}` to be {needed}, and it is {limit}")]
    #[non_exhaustive]
    LimitTooLow {
        /// What needs it.
        what: String,
        /// The field of [`wgpu::Limits`].
        name: &'static str,
        /// The least that serves.
        needed: u64,
        /// What the device was opened with.
        limit: u64,
    },
    /// The device refuses something else, such as a format that it cannot blend or multisample.
    #[error("the device does not support {what}: {reason}")]
    #[non_exhaustive]
    Unsupported {
        /// What was asked of it.
        what: String,
        /// wgpu's own words.
        reason: String,
    },
}
