//! The files that the manual's examples and commands name. Sinew tells formats by their bytes, so glTF stands in for FBX.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use sinew::{Asset, Clip, cooked, export, import};
use tempfile::TempDir;

use crate::doll::Doll;
use crate::generated::person_bvh;

pub fn make() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_all(folder.path());
    folder
}

/// Makes a folder of them the current one, for good.
pub fn enter() {
    static FOLDER: LazyLock<()> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("manual");
        write_all(&folder);
        std::env::set_current_dir(folder).unwrap();
    });
    *FOLDER
}

fn write_all(folder: &Path) {
    let write = |name: &str, bytes: &[u8]| {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), bytes).unwrap();
    };
    let mannequin = import::mannequin().asset().clone();
    let with_clips = |clips: &[(&str, &str)]| {
        let model = mannequin.model();
        let renamed = |&(old, new): &(&str, &str)| model.clip(old).unwrap().clone().with_name(new);
        let model = model
            .clone()
            .without_clips()
            .with_clips(clips.iter().map(renamed));
        mannequin.clone().with_model(model.unwrap()).unwrap()
    };
    let glb = |asset: &Asset| export::to_glb(asset).unwrap().bytes;
    for name in ["assets/mannequin.glb", "knight.glb"] {
        write(name, &glb(&mannequin));
    }
    for name in ["hero.glb", "body.glb", "mocap.glb"] {
        write(name, &glb(&with_clips(&[("Run", "Dance")])));
    }
    for name in ["hero.fbx", "coat.glb", "hair.vrm"] {
        write(name, &glb(&with_clips(&[])));
    }
    let hero = with_clips(&[("Idle", "idle"), ("WalkTravel", "walk")]);
    write("hero.sinew", &cooked::to_bytes(&hero).unwrap());
    let dances = with_clips(&[("Wave", "Dance")]).without_meshes();
    write("dances.sinew", &cooked::to_bytes(&dances).unwrap());
    write("hero.graph.json", include_bytes!("hero.graph.json"));
    write(
        "mocap.bones.json",
        br#"{"sinew_bones": 1, "bones": {"hips": "hips"}}"#,
    );
    for name in ["idle.bvh", "walk.bvh", "mocap/run.bvh", "mocap/jog.bvh"] {
        write(name, person_bvh(85.0, 77).as_bytes());
    }

    let mut doll = Doll::current();
    doll.vrm()["expressions"]["preset"]["sad"] = serde_json::json!({});
    doll.file
        .animate(0, "translation", &[0.0], &[0.0, 0.62, 0.0]);
    doll.file.json["animations"][0]["name"] = "Idle".into();
    write("avatar.vrm", &doll.file.glb());
    write("dance.vrma", &Doll::animation().glb());
    write(
        "uploads/guest/avatar.gltf",
        doll.file.text("avatar.bin").as_bytes(),
    );
    write("uploads/guest/avatar.bin", &doll.file.binary);
}
