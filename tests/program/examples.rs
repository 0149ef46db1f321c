//! `cargo test` builds the examples; with `--test program` alone, build them first.

use std::path::Path;
use std::process::Command;

use crate::desktop::Desktop;
use crate::run::Folder;

fn command(example: &str) -> Command {
    Command::new(
        Path::new(env!("CARGO_BIN_EXE_sinew"))
            .with_file_name("examples")
            .join(example),
    )
}

#[test]
fn the_examples_draw_a_moving_character() {
    for example in [
        "minimal",
        "custom_shader",
        "compute_skinning",
        "crowd",
        "cross_fade",
        "layers",
    ] {
        let mut desktop = Desktop::open(&mut command(example));
        desktop.change("sleep 0");
        desktop.close();
    }
}

#[test]
fn the_game_obeys_its_keys() {
    let folder = Folder::new();
    let log = folder.path("log");
    let mut desktop = Desktop::open(command("game").stdout(std::fs::File::create(&log).unwrap()));
    for (input, logged) in [
        ("keydown w", "step foot.R"),
        ("key e", "arms: wave"),
        ("keyup w key space", "body: jump"),
        ("sleep 0", "body: move"),
    ] {
        desktop.input(input);
        desktop.wait_until(logged, |_| {
            std::fs::read_to_string(&log).unwrap().contains(logged)
        });
    }
    desktop.close();
}
