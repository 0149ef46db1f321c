//! Restores characters, an animator, springs and feet from whatever it is given, and plays on. `docs/netcode.md`
//! says how to run it.
#![no_main]

#[path = "../../tests/netcode/abuse.rs"]
mod abuse;
#[path = "../../tests/characters/cast.rs"]
mod cast;
#[path = "../../tests/netcode/fight.rs"]
mod fight;

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;

static FIGHTER: LazyLock<fight::Fighter> = LazyLock::new(|| abuse::veteran(1));

// Without a right checksum, nothing would get past the envelope.
fuzz_target!(|bytes: &[u8]| {
    let bytes = cast::sealed(bytes.to_vec());
    if bytes.starts_with(b"SNc") || bytes.starts_with(b"SNw") {
        cast::restore_anything(&bytes);
    } else {
        abuse::restore_anything(&FIGHTER, &bytes);
    }
});
