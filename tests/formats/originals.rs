//! glTF to glTF changes only what was asked.

use serde_json::{Value, json};
use sinew::glam::{Quat, Vec3};
use sinew::import::Loader;
use sinew::*;

use crate::builder::Gltf;
use crate::support::rigs::sampled;
use crate::written::assert_plays_alike;
use crate::{assert_near, load};

/// A rig with all that Sinew does not read, and a clip that also dims its light.
fn furnished() -> Gltf {
    let mut file = Gltf::rig();
    file.attribute("COLOR_1", "VEC3", &[0.5_f32; 9]);
    file.attribute("TEXCOORD_2", "VEC2", &[0.25_f32; 6]);
    file.attribute("_HEAT", "SCALAR", &[1.0_f32, 2.0, 3.0])["name"] = json!("heat");
    let gloss = json!({"KHR_materials_clearcoat": {"clearcoatFactor": 0.7}});
    file.primitive()["material"] = file.push("materials", json!({"extensions": gloss})).into();
    let dimming = [[0.0_f32, 1.0], [8.0, 0.0]].map(|keys| file.accessor("SCALAR", &keys));
    file.channel(0, "pointer", dimming[0], dimming[1]);
    let pointer = json!({"pointer": "/extensions/KHR_lights_punctual/lights/0/intensity"});
    let secret = file.view(b"only its maker reads this");

    let json = &mut file.json;
    json["animations"][0]["channels"][1]["target"] =
        json!({"path": "pointer", "extensions": {"KHR_animation_pointer": pointer}});
    json["animations"][0]["name"] = json!("lift");
    json["animations"][0]["extras"] = json!({"take": 3});
    json["asset"] =
        json!({"version": "2.0", "generator": "a test", "extras": {"license": "CC-BY-4.0"}});
    json["nodes"][2]["extras"] = json!({"socket": true, "ratio": 0.1});
    json["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 0.8, "znear": 0.1}}]);
    json["extensions"] = json!({
        "KHR_lights_punctual": {"lights": [{"type": "point"}]},
        "ACME_secret": {"bufferView": secret},
    });
    json["extensionsUsed"] = json!([
        "ACME_secret",
        "KHR_animation_pointer",
        "KHR_lights_punctual",
        "KHR_materials_clearcoat"
    ]);
    let lamp = json!({"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}});
    let lamp = file.push("nodes", lamp);
    file.push("scenes", json!({"name": "studio", "nodes": [lamp]}));
    file
}

fn parsed(bytes: &[u8]) -> Gltf {
    let glb = gltf::Glb::from_slice(bytes).unwrap();
    Gltf {
        json: serde_json::from_slice(&glb.json).unwrap(),
        binary: glb.bin.unwrap_or_default().into_owned(),
    }
}

impl Gltf {
    fn asset(&self) -> Asset {
        load(self.glb()).unwrap().asset().clone()
    }

    /// Written again with other clips, which must play as they did before.
    #[track_caller]
    fn with_clips(&self, clips: impl FnOnce(&Model) -> Vec<Clip>) -> Self {
        let asset = self.asset();
        let model = asset.model().clone().without_clips();
        let model = model.with_clips(clips(asset.model())).unwrap();
        let written = export::to_glb(&asset.with_model(model.clone()).unwrap()).unwrap();
        assert_plays_alike(&model, load(&written.bytes).unwrap().model(), 1e-5);
        parsed(&written.bytes)
    }

    fn bytes_of(&self, view: &Value) -> &[u8] {
        let view = &self.json["bufferViews"][view.as_u64().unwrap() as usize];
        let [start, length] =
            ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap_or(0));
        &self.binary[start as usize..][..length as usize]
    }

    fn floats(&self, accessor: &Value) -> Vec<f32> {
        let accessor = &self.json["accessors"][accessor.as_u64().unwrap() as usize];
        let start = accessor["byteOffset"].as_u64().unwrap_or(0) as usize;
        let length = 4 * accessor["count"].as_u64().unwrap() as usize;
        bytemuck::pod_collect_to_vec(&self.bytes_of(&accessor["bufferView"])[start..][..length])
    }

    /// The times and the values of the first clip's channel that Sinew does not play.
    fn dimming(&self) -> [Vec<f32>; 2] {
        let clip = &self.json["animations"][0];
        let mut channels = clip["channels"].as_array().unwrap().iter();
        let channel = channels.find(|own| own["target"]["path"] == "pointer");
        let sampler = &clip["samplers"][channel.unwrap()["sampler"].as_u64().unwrap() as usize];
        ["input", "output"].map(|key| self.floats(&sampler[key]))
    }
}

fn nod(model: &Model, node: usize) -> Clip {
    let keys = (0..100_u8).map(|key| f32::from(key) / 30.0);
    let turns = Channel::rotations(node, keys.map(|time| (time, Quat::from_rotation_x(time))));
    Clip::new("nod", model.skeleton(), [turns]).unwrap()
}

#[test]
fn an_added_clip_is_all_that_changes() {
    let file = furnished();
    let mut written = file.with_clips(|model| vec![model.clips()[0].clone(), nod(model, 1)]);
    assert!(written.binary.starts_with(&file.binary));
    assert_eq!(written.binary.len() - file.binary.len(), 100 * (4 + 16));
    for list in ["accessors", "bufferViews", "animations"] {
        let length = file.json[list].as_array().unwrap().len();
        written.json[list].as_array_mut().unwrap().truncate(length);
    }
    written.json["buffers"] = file.json["buffers"].clone();
    assert_eq!(written.json, file.json);
}

#[test]
fn a_new_name_and_new_cues_leave_the_keys_and_the_other_extras() {
    let file = furnished();
    let written = file.with_clips(|model| {
        let renamed = model.clips()[0].clone().with_name("raise");
        vec![renamed.with_event(0.5, "half").unwrap()]
    });
    let mut expected = file.json.clone();
    expected["animations"][0]["name"] = json!("raise");
    expected["animations"][0]["extras"]["sinew"] =
        json!({"version": 1, "events": [{"name": "half", "time": 0.5}]});
    assert_eq!((written.json, written.binary), (expected, file.binary));
}

#[test]
fn what_sinew_does_not_play_is_trimmed_and_sped_up_with_its_clip() {
    let written = furnished().with_clips(|model| {
        let part = model.clips()[0].trimmed(0.25..0.75).unwrap();
        vec![part.at_speed(2.0).unwrap()]
    });
    assert_eq!(written.dimming(), [[0.0, 0.25], [6.0, 2.0]]);
    let secret = &written.json["extensions"]["ACME_secret"]["bufferView"];
    assert_eq!(written.bytes_of(secret), b"only its maker reads this");
}

#[test]
fn a_dropped_clip_takes_its_keys_and_editing_again_and_again_does_not_grow_the_file() {
    let plain = Gltf::rig();
    let mut file = plain.with_clips(|model| vec![nod(model, 1), model.clips()[0].clone()]);
    let size = file.binary.len();
    for _ in 0..3 {
        file = file.with_clips(|model| {
            let slower = |clip: &Clip| clip.at_speed(0.5).unwrap();
            model.clips().iter().map(slower).collect()
        });
        assert_eq!(file.binary.len(), size);
    }
    let without = file.with_clips(|model| vec![model.clips()[1].clone()]);
    assert_eq!(without.binary.len(), plain.binary.len());
    let none = without.with_clips(|_| Vec::new());
    assert!(none.json.get("animations").is_none() && none.binary.len() < plain.binary.len());
}

#[test]
fn keys_that_share_a_view_with_a_mesh_go_and_the_mesh_stays() {
    let mut file = Gltf::rig();
    file.attribute("_HEAT", "SCALAR", &[1.0_f32, 2.0, 3.0]);
    let views = file.json["bufferViews"].take();
    for accessor in file.json["accessors"].as_array_mut().unwrap() {
        let view = accessor["bufferView"].as_u64().unwrap() as usize;
        accessor["byteOffset"] = views[view]["byteOffset"].clone();
        accessor["bufferView"] = json!(0);
    }
    file.json["bufferViews"] = json!([{"buffer": 0, "byteLength": file.binary.len()}]);
    let mut written = file.with_clips(|_| Vec::new());
    assert_eq!(file.binary.len() - written.binary.len(), 4 * (2 + 6));
    let heat = written.primitive()["attributes"]["_HEAT"].clone();
    assert_eq!(written.floats(&heat), [1.0, 2.0, 3.0]);
}

#[test]
fn a_matrix_stays_until_a_clip_animates_its_node() {
    let mut file = Gltf::rig();
    let raised = glam::Mat4::from_translation(Vec3::Y).to_cols_array();
    file.json["nodes"][1]["matrix"] = json!(raised);
    let node = |animated| {
        let written = file.with_clips(|model| vec![nod(model, animated)]);
        written.json["nodes"][1].clone()
    };
    assert_eq!(node(2), file.json["nodes"][1]);
    assert_eq!(
        node(1),
        json!({"name": "hip", "children": [2], "translation": [0.0, 1.0, 0.0]})
    );
}

#[test]
fn the_files_of_a_gltf_go_into_the_glb_as_they_are() {
    let folder = tempfile::tempdir().unwrap();
    let mut file = Gltf::rig();
    // No material uses it, so it is never decoded.
    let image = b"\xABKTX 20\xBB and so on";
    file.json["images"] = json!([{"uri": "skin%201.ktx2"}, {"uri": "notes.txt"}]);
    for (name, bytes) in [
        ("rig.gltf", file.text("rig.bin").as_bytes()),
        ("rig.bin", &file.binary),
        ("skin 1.ktx2", image),
        ("notes.txt", b"private"),
    ] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let import = Loader::new().load(folder.path().join("rig.gltf")).unwrap();
    let glb = export::to_glb(import.asset()).unwrap();
    let written = parsed(&glb.bytes);
    let images = &written.json["images"];
    assert_eq!(written.bytes_of(&images[0]["bufferView"]), image);
    assert_eq!(images[0]["mimeType"], "image/ktx2");
    assert_eq!(images[1], json!({"uri": "notes.txt"}));
    assert!(glb.warnings[0].contains("notes.txt"), "{:?}", glb.warnings);
    assert_plays_alike(import.model(), written.asset().model(), 0.0);
}

#[test]
fn a_worn_piece_is_added_after_all_that_the_file_has() {
    let file = furnished();
    let dressed = file.asset().wearing([&Gltf::rig().asset()]).unwrap();
    let written = parsed(&export::to_glb(&dressed).unwrap().bytes);
    assert_eq!(written.json["meshes"][0], file.json["meshes"][0]);
    assert_eq!(written.json["scenes"][1], file.json["scenes"][1]);
    assert_eq!(written.dimming(), file.dimming());
    assert_eq!(written.asset().model().parts().len(), 2);
    assert_plays_alike(dressed.model(), written.asset().model(), 1e-6);
}

#[test]
fn a_rebuilt_file_is_plain_and_names_what_it_leaves_out() {
    let asset = furnished().asset();
    let glb = export::to_glb(&asset.clone().without_original()).unwrap();
    for lost in [
        "cameras",
        "KHR_materials_clearcoat",
        "ACME_secret",
        "custom properties",
    ] {
        assert!(glb.warnings[0].contains(lost), "{lost}: {:?}", glb.warnings);
    }
    let read = gltf::Gltf::from_slice(&glb.bytes).unwrap();
    assert_eq!(read.extensions_used().count(), 0);
    assert_plays_alike(asset.model(), load(&glb.bytes).unwrap().model(), 1e-6);
}

#[test]
fn a_library_of_clips_keeps_its_licence() {
    let file = furnished();
    let written = parsed(
        &export::to_glb(&file.asset().without_meshes())
            .unwrap()
            .bytes,
    );
    assert!(written.json.get("meshes").is_none());
    for place in ["/asset/extras", "/nodes/2/extras", "/animations/0/extras"] {
        assert_eq!(written.json.pointer(place), file.json.pointer(place));
    }
}

#[test]
fn an_edited_mesh_is_written_as_it_now_is() {
    let asset = furnished().asset();
    let raise = |_: &Part, mesh: &mut mesh::MeshData| mesh.positions[0] = Vec3::splat(5.0);
    let model = asset.model().with_edited_meshes(raise).unwrap();
    let glb = export::to_glb(&asset.with_model(model).unwrap()).unwrap();
    let read = load(&glb.bytes).unwrap().into_model();
    let first = read
        .skinned_vertices(&sampled(&read.clips()[0], 0.0))
        .next();
    assert_near!(first.unwrap().positions[0], Vec3::splat(5.0));
    assert!(glb.warnings[0].contains("cameras"), "{:?}", glb.warnings);
}

#[test]
fn a_retimed_clip_keeps_its_channels_extras_and_gains_no_channel() {
    let faster = |model: &Model| vec![model.clips()[0].at_speed(2.0).unwrap()];
    let mut file = furnished();
    for list in ["channels", "samplers"] {
        for item in 0..2 {
            file.json["animations"][0][list][item]["extras"] = json!("noted");
        }
    }
    let written = file.with_clips(faster).json["animations"].to_string();
    assert_eq!(written.matches("noted").count(), 4);

    file.json["animations"][0]["channels"]
        .as_array_mut()
        .unwrap()
        .remove(0);
    let written = file.with_clips(faster);
    assert_eq!(
        written.json["animations"][0]["channels"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}
