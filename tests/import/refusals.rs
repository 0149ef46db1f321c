use serde_json::{Value, json};
use sinew::import::{ErrorKind, Loader};

use crate::support::Gltf;

#[test]
fn other_files_are_named_for_what_they_are() {
    let cases: [(&[u8], ErrorKind, &str); 10] = [
        (b"", ErrorKind::NotGltf, "empty"),
        (b"BLENDER-v500", ErrorKind::NotGltf, "Blender"),
        (
            b"version https://git-lfs.github.com/spec/v1\n",
            ErrorKind::NotGltf,
            "LFS",
        ),
        (b"\n<!DOCTYPE html>", ErrorKind::NotGltf, "web page"),
        (b"PK\x03\x04", ErrorKind::NotGltf, "ZIP"),
        (
            br#"{"name": "a package"}"#,
            ErrorKind::NotGltf,
            "asset.version",
        ),
        (
            br#"{"asset": {"version": "1.0"}, "nodes": {}}"#,
            ErrorKind::Unsupported,
            "1.0",
        ),
        (b"glTF\x01\0\0\0\x0c\0\0\0", ErrorKind::Unsupported, "1.0"),
        (b"{\n\"asset\" 1}", ErrorKind::Syntax, "line 2"),
        (b"{\"asset\": {", ErrorKind::Truncated, "truncated"),
    ];
    for (bytes, kind, word) in cases {
        let error = Loader::new().load_bytes(bytes).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
        assert!(error.to_string().contains(word), "{error}");
    }
}

#[test]
fn a_broken_value_is_refused_with_its_place_and_cause() {
    const JOINTS: &str = "meshes[0].primitives[0].attributes.JOINTS_0";
    const OUTPUT: &str = "animations[0].samplers[0].output";
    let cases: [(&str, Value, &str, &str); 19] = [
        (
            "/skins/0/joints/1",
            json!(99),
            "skins[0].joints[1]",
            "no node 99",
        ),
        ("/skins/0/joints/1", json!(1.5), "skins[0].joints[1]", "1.5"),
        ("/skins/0/joints", json!([1]), JOINTS, "joint 1"),
        ("/nodes/0/skin", json!(3), "nodes[0].skin", "no skin 3"),
        ("/nodes/0/mesh", json!("body"), "nodes[0].mesh", "\"body\""),
        (
            "/nodes/2",
            json!({"children": [2]}),
            "nodes[2].children[0]",
            "cycle",
        ),
        (
            "/nodes/0",
            json!({"children": [2]}),
            "nodes[1].children[0]",
            "two parents",
        ),
        ("/nodes/0", json!({"children": [0]}), "nodes[0]", "cycle"),
        (
            "/nodes/2",
            json!({"scale": [1, 1]}),
            "nodes[2].scale",
            "3 numbers",
        ),
        (
            "/nodes/2",
            json!({"scale": [1, 1, 1e39]}),
            "nodes[2].scale[2]",
            "finite",
        ),
        ("/nodes", json!({}), "nodes", "a list"),
        (
            "/scenes/0/nodes/0",
            json!(7),
            "scenes[0].nodes[0]",
            "no node 7",
        ),
        (
            "/accessors/0/count",
            json!(4),
            "accessors[0]",
            "bufferViews[0]",
        ),
        (
            "/accessors/0/componentType",
            json!(5),
            "accessors[0].componentType",
            "found 5",
        ),
        (
            "/accessors/1/count",
            json!(2),
            JOINTS,
            "2 elements for 3 vertices",
        ),
        (
            "/bufferViews/0/byteOffset",
            json!(9000),
            "bufferViews[0]",
            "past the end",
        ),
        ("/accessors/4/count", json!(1), OUTPUT, "2 keys"),
        ("/accessors/4/type", json!("VEC2"), OUTPUT, "Vec3"),
        (
            "/animations/0/channels/0/sampler",
            json!(null),
            "animations[0].channels[0].sampler",
            "nothing",
        ),
    ];
    for (pointer, value, place, cause) in cases {
        let mut file = Gltf::rig();
        *file.json.pointer_mut(pointer).unwrap() = value;
        let error = file.refusal();
        assert_eq!(
            (error.kind(), error.place()),
            (ErrorKind::Invalid, Some(place)),
            "{error}"
        );
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn broken_numbers_in_buffers_are_refused() {
    let mut file = Gltf::triangle();
    file.primitive()["indices"] = file.accessor("SCALAR", &[0_u16, 1, 3]).into();
    assert_eq!(
        file.refusal().place(),
        Some("meshes[0].primitives[0].indices")
    );
    let mut file = Gltf::triangle();
    file.animate(0, "scale", &[0.0, f32::NAN], &[1.0; 6]);
    assert_eq!(
        file.refusal().to_string(),
        "accessors[1]: element 1 holds NaN, which is not finite"
    );
}

#[test]
fn an_unknown_required_extension_is_named_with_control_codes_escaped() {
    let mut file = Gltf::rig();
    file.json["extensionsRequired"] = json!(["ACME_rig\u{1b}[2J\u{9b}\u{202e}\n"]);
    let error = file.refusal();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(
        error
            .to_string()
            .contains(r"ACME_rig\u{1b}[2J\u{9b}\u{202e}\n"),
        "{error}"
    );
}

#[test]
fn a_decoder_that_is_off_is_named_by_its_feature() {
    for (extension, feature, is_on) in [
        (
            "KHR_draco_mesh_compression",
            "draco",
            cfg!(feature = "draco"),
        ),
        (
            "EXT_meshopt_compression",
            "meshopt",
            cfg!(feature = "meshopt"),
        ),
        ("KHR_texture_basisu", "ktx2", cfg!(feature = "ktx2")),
    ] {
        let mut file = Gltf::rig();
        file.json["extensionsRequired"] = json!([extension]);
        let kind = Loader::new()
            .load_bytes(&file.glb())
            .err()
            .map(|error| error.kind());
        assert_eq!(kind, (!is_on).then_some(ErrorKind::MissingFeature(feature)));
    }
}

#[test]
fn a_file_cut_off_anywhere_is_refused_as_truncated() {
    let glb = Gltf::rig().glb();
    for length in b"glTF".len()..glb.len() {
        let error = Loader::new().load_bytes(&glb[..length]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Truncated, "at {length}: {error}");
    }
}
