//! `cargo test` builds the examples; with `--test program` alone, build them first.

use std::path::Path;
use std::process::Command;

use crate::desktop::Desktop;
use crate::run::Folder;

const GRAPH: &str = include_str!("../../examples/game/player.graph.json");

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
        "uneven_ground",
        "matching",
        "reach",
        "spring_chain",
        "town",
    ] {
        let mut desktop = Desktop::open(&mut command(example));
        desktop.change("sleep 0");
        desktop.close();
    }
}

/// Sends each input to an example, and waits until it has printed the text beside it.
fn assert_answers(example: &str, script: &[(&str, &str)]) {
    let folder = Folder::new();
    let log = folder.path("log");
    let mut desktop = Desktop::open(command(example).stdout(std::fs::File::create(&log).unwrap()));
    for (input, logged) in script {
        desktop.input(input);
        desktop.wait_until(logged, |_| {
            std::fs::read_to_string(&log).unwrap().contains(logged)
        });
    }
    desktop.close();
}

#[test]
fn the_game_obeys_its_keys() {
    let script = [
        ("key l", "guard: up"),
        ("key g key j", "slash hits"),
        ("key k", "actions: dodge"),
        ("key l", "guard: down"),
        ("keydown w", "step rightFoot"),
        ("key e", "arms: wave"),
        ("keyup w key space", "body: jump"),
    ];
    assert_answers("game", &script);
}

#[test]
fn the_side_scroller_faces_the_pointer() {
    let script = [
        ("mousemove --window WINDOW 50 200", "facing left"),
        ("mousemove --window WINDOW 700 200", "facing right"),
    ];
    assert_answers("side_scroller", &script);
}

#[test]
fn the_peers_of_the_rollback_agree() {
    let output = command("rollback").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success() && text.ends_with("all agree\n"),
        "{text}"
    );
    assert!(
        text.contains("peer 2:") && !text.contains(" 0 rollbacks"),
        "{text}"
    );
}

#[test]
fn the_game_reloads_its_graph() {
    let folder = Folder::new();
    let (log, graph) = (folder.path("log"), folder.path("graph.json"));
    std::fs::write(&graph, GRAPH).unwrap();
    let mut desktop = Desktop::open(
        command("game")
            .arg(&graph)
            .stdout(std::fs::File::create(&log).unwrap()),
    );
    let has_logged = |text: &str| std::fs::read_to_string(&log).unwrap().contains(text);
    std::fs::write(&graph, GRAPH.replace("\"up\"", "\"high\"")).unwrap();
    desktop.wait_until("it has reloaded", |_| has_logged("reloaded"));
    desktop.input("key l");
    desktop.wait_until("its guard is up", |_| has_logged("guard: high"));
    desktop.close();
}
