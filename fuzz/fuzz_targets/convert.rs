//! Loads a file of any format, plays it, and writes it in both. `docs/converting.md` says how to run it.
#![no_main]

#[path = "../../tests/formats/abuse.rs"]
mod abuse;

use libfuzzer_sys::fuzz_target;

// Sinew catches the panics of other crates' decoders, but libFuzzer's hook aborts before it can.
fuzz_target!(init: drop(std::panic::take_hook()), |file: &[u8]| {
    abuse::convert(&abuse::sealed(file.to_vec()));
});
