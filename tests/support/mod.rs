//! Rigs built from a seed, and the plain reference that the fast paths are held to.
#![allow(dead_code, reason = "each test binary uses its own share")]

pub mod counting;
pub mod reference;
pub mod rigs;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Asserts that two glam values differ by at most a tolerance in every component.
#[macro_export]
macro_rules! assert_near {
    ($actual:expr, $expected:expr) => {
        $crate::assert_near!($actual, $expected, 1e-5)
    };
    ($actual:expr, $expected:expr, $tolerance:expr) => {{
        let (actual, expected) = ($actual, $expected);
        assert!(
            actual.abs_diff_eq(expected, $tolerance),
            "{actual:?} is not {expected:?}"
        );
    }};
}
