//! `sinew bench`. Each run takes a second or more, so flags share runs where they can.

use serde_json::json;
use sinew::InstructionSet;

use super::folder::Folder;
use super::shape::assert_shape;

#[test]
fn posing_reports_its_settings_and_times() {
    let simd = InstructionSet::available().last().unwrap().name();
    let arguments = format!(
        "bench triangle.gltf --json --characters 3 --threads 2 --seek --simd {simd} \
         --scene 0 --animations triangle.gltf --clip Lift --clip 1 --compress 0.001"
    );
    let shape = json!({
        "characters": 3, "threads": 2, "simd": simd, "palette_matrices": "integer",
        "ns_per_character": {"min": "number", "median": "number"},
    });
    assert_shape(&Folder::new().json(&arguments, 0), &shape);
}

#[test]
fn graphs_sampling_and_skinning_are_timed() {
    let folder = Folder::new();
    let shape = json!({
        "characters": "integer", "threads": 1, "simd": "string", "palette_matrices": "integer",
        "ns_per_character": {"min": "number", "median": "number"},
    });
    for flag in ["--graph", "--sample", "--skin"] {
        assert_shape(
            &folder.json(&format!("bench triangle.gltf --json {flag}"), 0),
            &shape,
        );
    }
}

#[test]
fn every_gpu_path_is_timed() {
    let report = Folder::new().json("bench triangle.gltf --json --gpu --characters 2", 0);
    let shape = json!({
        "adapter": "string", "software": "bool", "characters": 2, "size": ["integer", "integer"],
        "paths": [{
            "path": "string", "characters": "integer", "cpu_ms": "number",
            "bytes_uploaded": "integer", "draw_calls": "integer",
        }],
    });
    assert_shape(&report, &shape);
    let paths = report["paths"].as_array().unwrap();
    for name in ["vertex", "compute", "crowd", "gpu-crowd"] {
        let path = paths.iter().find(|path| path["path"] == name).expect(name);
        // It is null where the adapter has no timestamp queries.
        let times = path.get("gpu_ms").expect("gpu_ms");
        if !times.is_null() {
            assert_shape(
                times,
                &json!({"pose": "number", "skin": "number", "draw": "number"}),
            );
        }
    }
}
