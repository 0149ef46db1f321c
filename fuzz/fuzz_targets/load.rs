//! Loads, diagnoses, samples and skins whatever it is given. `docs/gltf.md` says how to run it.
#![no_main]

#[path = "../../tests/import/support/abuse.rs"]
mod abuse;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

fuzz_target!(init: allow_caught_panics(), |file: &[u8]| abuse::exercise(file));

/// Sinew catches the panics of other crates' decoders, but libFuzzer's hook aborts before it can.
/// Without the hook, a panic that escapes still counts as a crash.
fn allow_caught_panics() {
    if std::env::var_os("FUZZ_DECODERS").is_none() {
        drop(std::panic::take_hook());
    }
}

// Changed bytes seldom leave JSON well formed, so half of the mutations swap whole values.
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    if random.bool() {
        let changed = abuse::swap_value(&data[..size], &mut random);
        if changed.len() <= max_size {
            data[..changed.len()].copy_from_slice(&changed);
            return changed.len();
        }
    }
    fuzzer_mutate(data, size, max_size)
});
