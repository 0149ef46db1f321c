//! One file, saved in the ways that people and exporters save files.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use serde_json::json;
use sinew::import::Loader;

use crate::support::{Gltf, kinds, positions_at};

#[track_caller]
fn assert_loads_as_the_rig(bytes: impl AsRef<[u8]>, warnings: &[&str]) {
    let import = Loader::new().load_bytes(bytes.as_ref()).unwrap();
    assert_eq!(
        positions_at(&import, 0.5),
        positions_at(&Gltf::rig().load(), 0.5)
    );
    assert_eq!(kinds(import.warnings()), warnings);
}

fn embedded() -> String {
    let rig = Gltf::rig();
    rig.text(&format!(
        "data:application/octet-stream;base64,{}",
        STANDARD.encode(&rig.binary)
    ))
}

#[test]
fn text_in_any_encoding() {
    let text = embedded();
    assert_loads_as_the_rig(&text, &[]);
    assert_loads_as_the_rig(text.replace('\n', "\r\n") + "\r\n\0", &[]);
    assert_loads_as_the_rig(format!("\u{feff}{text}"), &["text-encoding"]);
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide: Vec<u8> = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(unit)
            .collect();
        assert_loads_as_the_rig(wide, &["text-encoding"]);
    }
    let latin: Vec<u8> = text
        .replace("knee", "h\u{e9}ros")
        .chars()
        .map(|c| c as u8)
        .collect();
    assert_loads_as_the_rig(latin, &["text-encoding"]);
}

#[test]
fn data_uris_of_any_spelling() {
    let rig = Gltf::rig();
    let standard = STANDARD.encode(&rig.binary);
    let escaped: String = rig
        .binary
        .iter()
        .map(|byte| format!("%{byte:02x}"))
        .collect();
    for uri in [
        format!("DATA:application/gltf-buffer;BASE64,{standard}"),
        format!("data:;base64,{}", URL_SAFE_NO_PAD.encode(&rig.binary)),
        format!("data:;base64,{}\r\n{}", &standard[..76], &standard[76..]),
        format!("data:,{escaped}"),
    ] {
        assert_loads_as_the_rig(rig.text(&uri), &[]);
    }
}

#[test]
fn integers_as_decimals_and_repeated_keys() {
    let text = embedded();
    assert_loads_as_the_rig(
        text.replace("5126", "5126.0")
            .replace("\"count\": 3", "\"count\": 3e0"),
        &[],
    );
    assert_loads_as_the_rig(text.replace("\"skin\": 0", "\"skin\": 9, \"skin\": 0"), &[]);
}

#[test]
fn what_is_unused_or_unset_does_no_harm() {
    let mut rig = Gltf::rig();
    rig.json["cameras"] = json!("nonsense");
    rig.json["extensionsUsed"] = json!(["ACME_glow"]);
    rig.json["asset"]["generator"] = json!("a test");
    rig.json["nodes"][1]["scale"] = json!(null);
    rig.push("accessors", json!({"count": -5}));
    rig.push("scenes", json!({}));
    rig.primitive()["material"] = json!(-1);
    rig.primitive()["attributes"]["TANGENT"] = json!(-1);
    assert_loads_as_the_rig(rig.glb(), &[]);
    let import = rig.load();
    assert_eq!(import.generator(), Some("a test"));
    assert_eq!(import.extensions(), ["ACME_glow"]);
    assert_eq!(import.scene_count(), 2);
}

#[test]
fn binary_files_with_more_than_their_two_chunks() {
    let glb = Gltf::rig().glb();
    assert_loads_as_the_rig([&glb[..], b"\r\nleft over"].concat(), &["container-length"]);
    let binary_chunk = glb.windows(4).position(|tag| tag == b"BIN\0").unwrap() - 4;
    for at in [binary_chunk, glb.len()] {
        let mut longer = [&glb[..at], b"\x04\0\0\0ACMEdata", &glb[at..]].concat();
        longer[8..12].copy_from_slice(&(glb.len() as u32 + 12).to_le_bytes());
        assert_loads_as_the_rig(longer, &[]);
    }
}

#[test]
fn a_required_extension_that_only_shades_gives_a_warning() {
    let mut rig = Gltf::rig();
    rig.json["extensionsRequired"] = json!(["KHR_materials_sheen", "KHR_mesh_quantization"]);
    assert_loads_as_the_rig(rig.glb(), &["ignored-extension"]);
}

#[test]
fn files_without_meshes_clips_or_anything() {
    assert_eq!(Gltf::empty().load().model().skeleton().node_count(), 0);
    assert!(Gltf::empty().load().diagnose().is_empty());
    assert!(Gltf::triangle().load().model().clips().is_empty());
    let mut motion = Gltf::rig();
    motion.json["nodes"][0] = json!({});
    let import = motion.load();
    assert_eq!(
        (import.model().parts().len(), import.model().clips().len()),
        (0, 1)
    );
}
