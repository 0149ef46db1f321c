//! `sinew pose`, `info` and `check`.

use serde_json::json;

use super::folder::Folder;
use super::shape::assert_shape;

#[test]
fn pose_prints_nodes_and_vertices() {
    let folder = Folder::new();
    for flags in [
        "--clip Lift",
        "--clip 0 --skinning cpu --compress 0.001",
        "--clip Lift --skinning vertex --scene 0",
        "--clip 2 --skinning compute --animations triangle.gltf --animations triangle.gltf",
    ] {
        let posed = folder.json(&format!("pose triangle.gltf --time 0.04 {flags}"), 0);
        let shape = json!({
            "nodes": [{"node": "integer", "name": "string", "world": ["number"]}],
            "primitives": [{
                "node": 2,
                "primitive": 0,
                "positions": [[0.0, 0.5, 0.0], [1.0, 0.5, 0.0], [0.0, 1.5, 0.0]],
                "normals": [[0.0, 0.0, 1.0]],
            }],
        });
        assert_shape(&posed, &shape);
        let world = [
            1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.5, 0.0, 1.0,
        ];
        assert_shape(
            &posed["nodes"][1],
            &json!({"node": 1, "name": "tip", "world": world}),
        );
    }
    for flags in ["", "--clip Lift --time -1"] {
        let at_rest = folder.json(&format!("pose triangle.gltf {flags}"), 0);
        assert_shape(
            &at_rest["primitives"][0]["positions"][0],
            &json!([0.0, 0.0, 0.0]),
        );
    }
}

#[test]
fn a_repair_is_a_warning() {
    let errors = String::from_utf8(Folder::new().run("pose repairable.gltf", 0).stderr).unwrap();
    assert!(
        errors.lines().any(|line| line.starts_with("warning: ")),
        "{errors}"
    );
}

#[test]
fn info_lists_what_a_file_holds() {
    let folder = Folder::new();
    let shape = json!({
        "generator": "tests",
        "extensions": ["KHR_materials_unlit"],
        "scenes": 2,
        "nodes": 3,
        "size": [1.0, 1.0, 0.0],
        "vertices": 3,
        "triangles": 1,
        "materials": 1,
        "palette_matrices": "integer",
        "skins": [{"joints": 2}],
        "primitives": [{
            "node": 2, "name": "body", "primitive": 0, "skin": 0, "vertices": 3, "triangles": 1,
            "material": "paint", "morph_targets": ["swell"],
        }],
        "clips": [{"index": 0, "name": "Lift", "duration": 0.08, "channels": 1, "bytes": "integer"}],
    });
    assert_shape(&folder.json("info triangle.gltf --json", 0), &shape);

    let flags = "--scene 1 --animations triangle.gltf --compress 0.001";
    let joints_only = folder.json(&format!("info triangle.gltf --json {flags}"), 0);
    assert_shape(
        &joints_only,
        &json!({"primitives": [], "clips": [{"index": 0}, {"index": 1}]}),
    );
    assert!(
        String::from_utf8(folder.run("info", 0).stdout)
            .unwrap()
            .contains("Walk")
    );
}

#[test]
fn check_reports_problems_and_refusals() {
    let folder = Folder::new();
    let report = folder.json("check repairable.gltf invalid.gltf --json", 1);
    let problem = json!({
        "kind": "string", "severity": "string", "count": "integer", "place": "string",
        "places": ["string"], "message": "string", "remedy": "string",
    });
    let refusal = json!({"place": "skins[0].joints[1]", "message": "string"});
    let shape = json!({"files": [
        {"file": "repairable.gltf", "passed": true, "error": null, "problems": [problem]},
        {"file": "invalid.gltf", "passed": false, "error": refusal, "problems": []},
    ]});
    assert_shape(&report, &shape);
    let problems = report["files"][0]["problems"].as_array().unwrap();
    for (kind, severity) in [
        ("unnormalised-rotation", "violation"),
        ("open-loop", "advice"),
    ] {
        assert!(
            problems
                .iter()
                .any(|found| found["kind"] == kind && found["severity"] == severity)
        );
    }

    folder.run("check repairable.gltf", 0);
    folder.run("check repairable.gltf --strict", 1);
    folder.run("check triangle.gltf --strict", 0);
}
