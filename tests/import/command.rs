//! `sinew check`.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::Gltf;

/// The exit status and standard output of checking these files.
fn check(files: &[&[u8]], flags: &[&str]) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_sinew"));
    command.current_dir(&folder).arg("check").args(flags);
    for (index, bytes) in files.iter().enumerate() {
        let name = format!("{index}.glb");
        std::fs::write(folder.path().join(&name), bytes).unwrap();
        command.arg(name);
    }
    let output = command.output().unwrap();
    (
        output.status.code(),
        String::from_utf8(output.stdout).unwrap(),
    )
}

fn unweighted() -> Vec<u8> {
    let mut file = Gltf::rig();
    file.attribute("WEIGHTS_0", "VEC4", &[0.0_f32; 12]);
    file.glb()
}

#[test]
fn only_strict_fails_for_a_violation_and_nothing_fails_for_advice() {
    let (status, text) = check(&[&unweighted()], &[]);
    assert_eq!(status, Some(0));
    assert!(
        text.contains("violation [unweighted-vertices] meshes[0].primitives[0]: vertex 0"),
        "{text}"
    );
    assert!(text.contains("Paint weights"), "{text}");
    assert_eq!(check(&[&unweighted()], &["--strict"]).0, Some(1));
    let (status, text) = check(&[&Gltf::rig().glb()], &["--strict"]);
    assert_eq!(status, Some(0));
    assert!(text.contains("advice [open-loop]"), "{text}");
}

#[test]
fn json_covers_every_file_even_after_one_is_refused() {
    let (status, text) = check(&[b"", &unweighted()], &["--json"]);
    assert_eq!(status, Some(1));
    let files = &serde_json::from_str::<Value>(&text).unwrap()["files"];
    assert_eq!(
        files[0]["error"],
        json!({"place": null, "message": "the file is empty"})
    );
    assert_eq!(files[1]["passed"], true);
    assert_eq!(files[1]["problems"][0]["kind"], "unweighted-vertices");
    assert_eq!(files[1]["problems"][0]["count"], 3);
}
