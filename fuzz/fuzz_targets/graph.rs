//! Builds, plays and reloads whatever it is given as a graph file or a bone map. `docs/netcode.md` says how to run it.
#![no_main]

#[path = "../../tests/netcode/abuse.rs"]
mod abuse;
#[path = "../../tests/characters/cast.rs"]
mod cast;
#[path = "../../tests/netcode/fight.rs"]
mod fight;

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

static FIGHTER: LazyLock<fight::Fighter> = LazyLock::new(|| abuse::veteran(1));

fuzz_target!(|file: &[u8]| {
    abuse::play_anything(&FIGHTER, file);
    cast::define_anything(file);
});

// Changed bytes seldom leave JSON well formed, so most mutations swap whole words.
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let changed = abuse::swap_word(&data[..size], &mut random);
    if random.u8(..4) == 0 || changed.len() > max_size {
        return fuzzer_mutate(data, size, max_size);
    }
    data[..changed.len()].copy_from_slice(&changed);
    changed.len()
});
