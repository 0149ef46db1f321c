//! The manual's command lines, as a shell runs them. Without a display, the viewer writes a GIF.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

#[track_caller]
fn run(script: &str, written: &[&str]) {
    let folder = super::files::make();
    for name in written {
        let _ = std::fs::remove_file(folder.path().join(name));
    }
    let program = Path::new(env!("CARGO_BIN_EXE_sinew")).parent().unwrap();
    let path = format!("{}:{}", program.display(), std::env::var("PATH").unwrap());
    let output = Command::new("sh")
        .args(["-exc", script])
        .current_dir(&folder)
        .env("PATH", path)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    for name in written {
        assert!(
            folder
                .path()
                .join(name)
                .metadata()
                .is_ok_and(|file| file.len() > 0),
            "{name}"
        );
    }
}

#[test]
fn avatars() {
    run(
        include_str!("commands/avatars.sh"),
        &["avatar.gif", "face.png"],
    );
}

#[test]
fn checking() {
    run(include_str!("commands/checking.sh"), &[]);
}

#[test]
fn converting() {
    run(
        include_str!("commands/converting.sh"),
        &["hero.glb", "hero.sinew"],
    );
}

#[test]
fn cooked() {
    run(include_str!("commands/cooked.sh"), &["dances.sinew"]);
}

#[test]
fn first_character() {
    run(
        include_str!("commands/first-character.sh"),
        &["hero.gif", "hero.sinew"],
    );
}

#[test]
fn outfits() {
    run(
        include_str!("commands/outfits.sh"),
        &["body.gif", "dressed.sinew"],
    );
}

#[test]
fn pictures() {
    let written = [
        "run.png",
        "wave.gif",
        "run.mp4",
        "slash_000.png",
        "clips.png",
    ];
    run(include_str!("commands/pictures.sh"), &written);
}

#[test]
fn retargeting() {
    run(
        include_str!("commands/retargeting.sh"),
        &["hero.bones.json", "hero.gif"],
    );
}
