//! Palettes and records written straight into wgpu's upload memory.

use crate::math::Matrix3x4;
use crate::skin::PaletteSink;

pub(super) struct UploadMemory<'a>(pub wgpu::WriteOnly<'a, [u8]>);

// SAFETY: `WriteOnly<[u8]>` is an exclusive borrow of plain bytes, like `&mut [u8]`. wgpu marks it
// `Send` only for sized contents, which leaves slices out.
#[allow(unsafe_code)]
unsafe impl Send for UploadMemory<'_> {}

impl UploadMemory<'_> {
    pub fn take_bytes(&mut self, bytes: usize) -> Self {
        let (front, rest) = std::mem::take(&mut self.0).split_at(bytes);
        self.0 = rest;
        Self(front)
    }
}

impl PaletteSink for UploadMemory<'_> {
    fn take(&mut self, matrices: usize) -> Self {
        self.take_bytes(matrices * size_of::<Matrix3x4>())
    }

    /// Upload memory is often write-combined, which is fast only when it is written in order.
    fn fill(mut self, spare: &mut [Matrix3x4], write: impl FnOnce(&mut [Matrix3x4])) {
        let matrices = &mut spare[..self.0.len() / size_of::<Matrix3x4>()];
        write(matrices);
        self.0.copy_from_slice(bytemuck::cast_slice(matrices));
    }
}
