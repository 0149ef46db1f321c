//! Scripts that call the `sinew` program.

mod bench;
mod converting;
mod folder;
mod pictures;
mod reports;
mod shape;

use folder::Folder;

#[test]
fn every_command_has_help() {
    let folder = Folder::new();
    for command in ["", "render", "info", "check", "pose", "bench"] {
        for flag in ["-h", "--help"] {
            assert!(
                !folder
                    .run(&format!("{command} {flag}"), 0)
                    .stdout
                    .is_empty()
            );
        }
    }
    for arguments in ["help", "help pose", "-V", "--version"] {
        assert!(!folder.run(arguments, 0).stdout.is_empty());
    }
}

#[test]
fn bad_input_exits_with_1_and_bad_usage_with_2() {
    let folder = Folder::new();
    for arguments in [
        "absent.glb",
        "info absent.glb",
        "pose invalid.gltf",
        "pose --clip Absent",
        "bench invalid.gltf",
        "render invalid.gltf -o out.png",
    ] {
        let errors = String::from_utf8(folder.run(arguments, 1).stderr).unwrap();
        assert!(
            errors.lines().any(|line| line.starts_with("error: ")),
            "{errors}"
        );
    }
    for arguments in [
        "--no-such-flag",
        "pose --time soon",
        "render --size wide -o out.png",
    ] {
        folder.run(arguments, 2);
    }
}
