/// What a crowd cost in the last frame that it was added to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CrowdCounts {
    /// The characters that were not culled.
    pub in_view: u64,
    /// Those of them whose palettes were written.
    pub posed: u64,
    /// The bytes of those palettes.
    pub palette_bytes: u64,
    /// Of one pass over the draws. A point or a line counts as a third or two thirds of one.
    pub triangles: u64,
}

impl std::iter::Sum for CrowdCounts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |sum, own| Self {
            in_view: sum.in_view + own.in_view,
            posed: sum.posed + own.posed,
            palette_bytes: sum.palette_bytes + own.palette_bytes,
            triangles: sum.triangles + own.triangles,
        })
    }
}
