//! `cargo test` builds the examples; with `--test program` alone, build them first.

use std::path::Path;
use std::process::Command;

use crate::desktop::Desktop;

fn open(example: &str) -> Desktop {
    Desktop::open(&mut Command::new(
        Path::new(env!("CARGO_BIN_EXE_sinew"))
            .with_file_name("examples")
            .join(example),
    ))
}

#[test]
fn the_examples_draw_a_moving_character() {
    for example in ["minimal"] {
        let mut desktop = open(example);
        desktop.change("sleep 0");
        desktop.close();
    }
}
