use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{Level, Simd};

/// Evaluates an expression with `simd` bound to an instruction set: the active one, unless given.
macro_rules! vectorized {
    ($simd:ident => $kernel:expr) => {
        $crate::simd::vectorized!($crate::simd::InstructionSet::active(), $simd => $kernel)
    };
    ($set:expr, $simd:ident => $kernel:expr) => {
        fearless_simd::dispatch!($set.level(), $simd => $kernel)
    };
}
pub(crate) use vectorized;

/// A set of vector instructions that this processor has.
///
/// Sinew picks the best one at run time. Results differ between sets in their last bits,
/// unless the `deterministic` feature is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstructionSet(usize);

/// Best first.
static AVAILABLE: LazyLock<Vec<(&str, Level)>> = LazyLock::new(detect);
static ACTIVE: AtomicUsize = AtomicUsize::new(0);

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
fn detect() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    let sets = [
        ("avx512", best.as_avx512().map(Level::Avx512)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
        ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
        ("sse2", best.as_sse2().map(Level::Sse2)),
        ("scalar", best.is_fallback().then_some(best)),
    ];
    sets.into_iter()
        .filter_map(|(name, level)| Some((name, level?)))
        .collect()
}

#[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
fn detect() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    let name = match best.is_fallback() {
        true => "scalar",
        false if cfg!(target_arch = "aarch64") => "neon",
        false => "simd128",
    };
    vec![(name, best)]
}

impl InstructionSet {
    /// Every set that this processor has, best first.
    pub fn available() -> impl Iterator<Item = Self> {
        (0..AVAILABLE.len()).map(Self)
    }

    /// The set in use.
    #[inline]
    pub fn active() -> Self {
        Self(ACTIVE.load(Ordering::Relaxed))
    }

    /// Uses this set from now on, in the whole process.
    pub fn activate(self) {
        ACTIVE.store(self.0, Ordering::Relaxed);
    }

    /// `avx512`, `avx2`, `sse4.2`, `sse2`, `neon`, `simd128` or `scalar`.
    pub fn name(self) -> &'static str {
        AVAILABLE[self.0].0
    }

    /// How many numbers a register holds.
    pub(crate) fn lanes(self) -> usize {
        fn of<S: Simd>(_: S) -> usize {
            super::lanes::<S>()
        }
        vectorized!(self, simd => of(simd))
    }

    #[inline]
    pub(crate) fn level(self) -> Level {
        AVAILABLE[self.0].1
    }
}
