//! No slip on the command line loses a file.

use std::fs;

use crate::builder::Gltf;
use crate::converting::{clips, files};
use crate::run::{Folder, MANNEQUIN};

/// With a hero who is not the mannequin, and a walk.
fn workshop() -> Folder {
    let folder = Folder::new();
    folder.succeed("convert --keep Wave -o hero.glb");
    fs::write(folder.path("walk.bvh"), files::person_bvh(80.0, 26)).unwrap();
    folder
}

#[test]
fn nothing_but_the_character_takes_its_place() {
    let folder = workshop();
    fs::copy(MANNEQUIN, folder.path("other.glb")).unwrap();
    let hero = fs::read(folder.path("hero.glb")).unwrap();
    for (arguments, says) in [
        (
            "--animations walk.bvh hero.glb --replace-input",
            "no character is named",
        ),
        ("", "no character is named"),
        ("--replace-input", "no character is named"),
        ("--animations walk.bvh", "no character is named"),
        ("walk.bvh", "its meshes would be lost"),
        ("other.glb --clips-only", "its meshes would be lost"),
        (
            "walk.bvh --animations hero.glb --replace-input",
            "not the character",
        ),
        (
            "other.glb --animations hero.glb --replace-input",
            "not the character",
        ),
        (
            "other.glb --wear hero.glb --replace-input",
            "not the character",
        ),
    ] {
        let error = folder.fail(&format!("convert {arguments} -o hero.glb"));
        assert!(error.contains(says), "{arguments}: {error}");
        assert!(fs::read(folder.path("hero.glb")).unwrap() == hero);
    }
    folder.succeed("convert --keep Wave -o hero.glb");
    folder.succeed("convert hero.glb --animations walk.bvh --replace-input -o hero.glb");
    assert_eq!(clips(&folder, "hero.glb").len(), 2);
}

#[test]
fn a_read_only_file_stays() {
    let folder = Folder::new();
    fs::copy(MANNEQUIN, folder.path("hero.glb")).unwrap();
    for (command, output, name) in [
        ("convert", "out.glb", "out.glb"),
        ("render --size 8x8", "out.png", "out.png"),
        ("render --size 8x8", "out.gif", "out.gif"),
        ("render --size 8x8", "out.mp4", "out.mp4"),
        ("render --size 8x8 --sequence", "out.png", "out-0002.png"),
    ] {
        let path = folder.path(name);
        fs::write(&path, "approved").unwrap();
        let writable = path.metadata().unwrap().permissions();
        let mut permissions = writable.clone();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        let error = folder.fail(&format!("{command} hero.glb -o {output}"));
        assert!(error.contains("read-only"), "{error}");
        assert_eq!(fs::read(&path).unwrap(), b"approved");
        // Windows removes no read-only file.
        fs::set_permissions(&path, writable).unwrap();
        fs::remove_file(path).unwrap();
    }
    assert_eq!(folder.names(), ["hero.glb"]);
}

#[test]
fn a_picture_does_not_replace_the_texture_of_a_file_of_clips() {
    let folder = Folder::new();
    let mut file = Gltf::rig();
    fs::write(folder.path("hero.glb"), file.glb()).unwrap();
    file.json["images"] = serde_json::json!([{"uri": "skin.png"}]);
    fs::write(folder.path("moves.glb"), file.glb()).unwrap();
    fs::write(folder.path("skin.png"), "painted").unwrap();
    let error = folder.fail("render hero.glb --animations moves.glb --size 8x8 -o skin.png");
    assert!(error.contains("one of the input files"), "{error}");
    assert_eq!(fs::read(folder.path("skin.png")).unwrap(), b"painted");
}

#[test]
fn a_shorter_sequence_leaves_no_frames_of_the_longer_one() {
    let folder = Folder::new();
    fs::write(folder.path("w-0100.png"), "another picture").unwrap();
    for range in ["0..0.2", "0..0.05"] {
        folder.succeed(&format!(
            "render --size 8x8 --sequence --range {range} -o w.png"
        ));
    }
    assert_eq!(
        folder.names(),
        ["w-0000.png", "w-0001.png", "w-0002.png", "w-0100.png"]
    );
}

#[test]
fn a_range_that_completes_or_patches_a_sequence_removes_nothing() {
    let folder = Folder::new();
    for range in ["0.1..0.2", "0..0.1", "0.07..0.13"] {
        folder.succeed(&format!(
            "render --size 8x8 --sequence --range {range} -o w.png"
        ));
    }
    assert_eq!(folder.names().len(), 7);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_file_that_does_not_exist_yet_stays_a_link() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("real.glb", folder.path("link.glb")).unwrap();
    folder.succeed("convert -o link.glb");
    assert!(folder.path("link.glb").is_symlink() && folder.path("real.glb").is_file());
}

/// The system ends a program whose file passes its limit, in the middle of the write.
#[cfg(target_os = "linux")]
#[test]
fn a_write_that_is_cut_off_leaves_the_old_file_and_no_other() {
    let folder = workshop();
    fs::write(folder.path("out.glb"), "older").unwrap();
    let status = std::process::Command::new("sh")
        .args([
            "-c",
            "ulimit -c 0; ulimit -f 8; exec \"$0\" convert hero.glb -o out.glb",
        ])
        .arg(env!("CARGO_BIN_EXE_sinew"))
        .current_dir(folder.path(""))
        .status();
    assert_eq!(status.unwrap().code(), None);
    assert_eq!(folder.names(), ["hero.glb", "out.glb", "walk.bvh"]);
    assert_eq!(fs::read(folder.path("out.glb")).unwrap(), b"older");
}

#[test]
fn a_compressed_file_stays_compressed_when_it_is_edited() {
    let folder = Folder::new();
    folder.succeed("convert --keep Walk --keep Run --compress -o small.sinew");
    let mut command = folder.command("convert small.sinew --trim Walk=0.1..0.9 -o edited.sinew");
    let said = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(said.contains("(1 clip) is compressed too"), "{said}");
    let [before, after] = ["small.sinew", "edited.sinew"].map(|name| clips(&folder, name));
    assert!(after.iter().all(sinew::Clip::is_compressed));
    assert_eq!(after[1].channels(), before[1].channels());
}
