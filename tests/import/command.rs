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

fn open_loop() -> Vec<u8> {
    let mut file = Gltf::rig();
    file.json["animations"][0]["name"] = json!("Walk");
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
    let (status, text) = check(&[&open_loop()], &["--strict"]);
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

/// The exit status, standard output and standard error of `sinew pose`.
fn pose(file: &Gltf, skinning: &str) -> (Option<i32>, String, String) {
    let saved = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&saved, file.glb()).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_sinew"));
    let output = command
        .args(["pose", "--skinning", skinning])
        .arg(saved.path())
        .output()
        .unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    (output.status.code(), stdout, stderr)
}

#[test]
fn pose_lists_hidden_primitives_and_says_that_they_are() {
    let mut file = Gltf::triangle();
    file.json["nodes"][0]["extensions"] = json!({"KHR_node_visibility": {"visible": false}});
    for skinning in ["cpu", "vertex", "compute"] {
        let posed: Value = serde_json::from_str(&pose(&file, skinning).1).unwrap();
        assert_eq!(posed["primitives"][0]["visible"], false);
        assert_eq!(
            posed["primitives"][0]["positions"][1],
            json!([1.0, 0.0, 0.0])
        );
    }
}

#[test]
fn pose_refuses_numbers_that_json_cannot_hold() {
    let mut vertices = Gltf::triangle();
    vertices.attribute("POSITION", "VEC3", &[1e30_f32; 9]);
    vertices.json["nodes"][0]["scale"] = json!([1e30, 1, 1]);
    let mut nodes = Gltf::empty();
    nodes.json["nodes"] =
        json!([{"scale": [1e30, 1, 1], "children": [1]}, {"scale": [1e30, 1, 1]}]);
    for (file, cause) in [(vertices, "primitive 0 of node 0"), (nodes, "node 1")] {
        let (status, stdout, stderr) = pose(&file, "cpu");
        assert!(
            status == Some(1) && stdout.is_empty() && stderr.contains(cause),
            "{stderr}"
        );
    }
}

#[test]
fn deny_and_allow_gate_on_kinds() {
    let open = open_loop();
    for (flags, status) in [
        ("--deny open-loop", 1),
        ("--deny spike,Open-Loop", 1),
        ("--deny spike", 0),
        ("--deny all", 1),
        ("--deny all --allow open-loop", 0),
        ("--deny open-lop", 2),
    ] {
        assert_eq!(
            check(&[&open], &Vec::from_iter(flags.split(' '))).0,
            Some(status),
            "{flags}"
        );
    }
    let flags = ["--strict", "--allow", "unweighted-vertices"];
    assert_eq!(check(&[&unweighted()], &flags).0, Some(0));
}

#[test]
fn added_clips_are_checked_and_all_findings_are_listed() {
    let flags = ["--all", "--animations", "0.glb"];
    let (_, text) = check(&[&open_loop()], &flags);
    assert_eq!(text.matches("does not meet the start").count(), 2, "{text}");
    let (_, text) = check(&[&open_loop()], &["--json"]);
    let report: Value = serde_json::from_str(&text).unwrap();
    let finding = &report["files"][0]["problems"][0]["findings"][0];
    assert_eq!(
        [&finding["clip"], &finding["node"], &finding["time"]],
        [&json!(0), &json!(2), &json!(1.0)]
    );
}
