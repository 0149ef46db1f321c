/// How a cross-fade gathers pace and loses it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Easing {
    /// It starts and ends gently.
    #[default]
    InOut,
    /// It goes at an even pace.
    Linear,
    /// It starts gently, and ends at full pace.
    In,
    /// It starts at full pace, as a hit does, and ends gently.
    Out,
}

impl Easing {
    /// In the order of their numbers in saved state.
    pub(in crate::animator) const ALL: [Self; 4] = [Self::InOut, Self::Linear, Self::In, Self::Out];

    /// How far a fade has come after this share of its time.
    #[inline]
    pub(in crate::animator) fn at(self, share: f32) -> f32 {
        match self {
            Self::InOut => share * share * (3.0 - 2.0 * share),
            Self::Linear => share,
            Self::In => share * share,
            Self::Out => share * (2.0 - share),
        }
    }
}
