//! Reading FBX.

use std::fs;

use fastrand::Rng;
use sinew::glam::{Vec2, Vec3};
use sinew::import::{ErrorKind, Format, Limits, Loader};

use crate::files::strip_fbx;
use crate::support::rigs::sampled;
use crate::{abuse, kinds, load};

#[test]
fn a_take_starts_at_0_in_metres_with_y_up_and_moves_skin_and_shapes() {
    let import = load(strip_fbx(1)).unwrap();
    let model = import.model();
    let [clip] = model.clips() else {
        panic!("the empty take is left out")
    };
    assert_eq!(
        (import.format(), clip.name(), clip.duration()),
        (Format::Fbx, "mixamo.com", 1.0)
    );
    let names = model.parts()[0]
        .mesh
        .data()
        .morph_targets
        .iter()
        .map(|target| target.name.as_str());
    assert_eq!(Vec::from_iter(names), ["smirk", "smile"]);
    assert_eq!(model.skeleton().name(model.parts()[0].node), "arm_mesh");
    // The near end has no weights, and stays with its node.
    assert!(kinds(&import).contains(&"unweighted-vertices"));

    let quarter = std::f32::consts::FRAC_PI_2;
    for (time, corner) in [
        (0.25, Vec3::Y * 0.1),
        (0.5, Vec3::Y * 0.2),
        (0.75, Vec3::new(-0.05, 0.1, 0.0)),
        (1.0, Vec3::X * -0.1),
    ] {
        let vertices = model
            .skinned_vertices(&sampled(clip, time))
            .next()
            .unwrap()
            .positions;
        let far = Vec3::new(
            0.5 + 0.5 * (quarter * time).cos(),
            1.0,
            -0.5 * (quarter * time).sin(),
        );
        for wanted in [corner, Vec3::Y, far] {
            assert!(
                vertices.iter().any(|vertex| vertex.distance(wanted) < 1e-3),
                "{wanted} at {time}: {vertices:?}"
            );
        }
    }
    let data = model.parts()[0].mesh.data();
    assert_eq!(
        data.uvs[0][data
            .positions
            .iter()
            .position(|&position| position == Vec3::ZERO)
            .unwrap()],
        Vec2::Y
    );
}

#[test]
fn a_texture_is_found_beside_the_file_and_never_outside_a_confinement() {
    let png = include_bytes!("../../docs/images/graph.png");
    for (place, is_found) in [
        ("a/b/weave.PNG", true),
        ("a/b/maps/Weave.png", true),
        ("a/b/Textures/Weave.png", true),
        ("maps/Weave.png", false),
    ] {
        let top = tempfile::tempdir().unwrap();
        let [folder, image] = ["a/b", place].map(|path| top.path().join(path));
        [&folder, image.parent().unwrap()]
            .map(fs::create_dir_all)
            .into_iter()
            .for_each(Result::unwrap);
        fs::write(&image, png).unwrap();
        fs::write(folder.join("strip.fbx"), strip_fbx(1)).unwrap();
        let import = Loader::new()
            .confined_to(&folder)
            .load(folder.join("strip.fbx"))
            .unwrap();
        let texture = &import.model().parts()[0]
            .mesh
            .data()
            .material
            .base_color_texture;
        assert_eq!(
            texture.as_ref().and_then(|texture| texture.image.encoded()),
            is_found.then_some(&png[..]),
            "{place}"
        );
        assert_eq!(kinds(&import).contains(&"missing-texture"), !is_found);
        assert_eq!(import.files().len(), 1 + usize::from(is_found));
    }
}

#[test]
fn limits_and_damage_are_named() {
    let file = strip_fbx(500);
    let edits: [fn(&mut Limits); 4] = [
        |own| own.vertices = 100,
        |own| own.nodes = 1,
        |own| own.decoded_bytes = 10_000,
        |own| own.channels = 1,
    ];
    for edit in edits {
        let mut limits = Limits::default();
        edit(&mut limits);
        assert_eq!(
            Loader::new()
                .with_limits(limits)
                .load_bytes(file.as_bytes())
                .unwrap_err()
                .kind(),
            ErrorKind::Limit
        );
    }
    for broken in [
        &file[..file.len() / 2],
        "Kaydara FBX Binary  \0",
        &format!("Kaydara FBX Binary  \0\x1a{}", "\0".repeat(65)),
        &file.replace("a: 0,2,3,-2", "a: 0,2,3000,-2"),
    ] {
        assert!(load(broken).unwrap_err().message().contains("FBX file is"));
    }
}

#[test]
fn changed_text_never_panics() {
    let (plain, rng) = (strip_fbx(2).into_bytes(), &mut Rng::with_seed(1));
    let digits = Vec::from_iter((0..plain.len()).filter(|&place| plain[place].is_ascii_digit()));
    let loaded = (0..400).filter(|_| {
        let mut file = plain.clone();
        for _ in 0..3 {
            file[digits[rng.usize(..digits.len())]] = b"0123456789-e"[rng.usize(..12)];
        }
        abuse::convert(&file)
    });
    assert!(loaded.count() > 50);
}

#[test]
fn a_text_that_is_cut_anywhere_is_refused() {
    let file = strip_fbx(1).replace("a test", "a { test; of") + "; a comment with { and \"\n";
    load(&file).unwrap();
    for end in 0..file.rfind('}').unwrap() {
        assert!(load(&file[..end]).is_err(), "{}", &file[..end]);
    }
}

#[test]
fn blenders_scale_of_100_leaves_the_nodes() {
    let scale = r#"P: "Lcl Scaling", "Lcl Scaling", "", "A",100,100,100"#;
    let file = strip_fbx(1)
        .replace(
            "\"Model::arm\", \"Mesh\" {",
            &format!("\"Model::arm\", \"Mesh\" {{ Properties70: {{\n{scale}\n}}"),
        )
        .replace(
            "P: \"RotationPivot\", \"Vector3D\", \"Vector\", \"\",50,0,0",
            scale,
        );
    let import = load(file).unwrap();
    let model = import.model();
    let pose = sampled(&model.clips()[0], 1.0);
    for node in 0..2 {
        assert!(pose.local(node).scale.abs_diff_eq(Vec3::ONE, 1e-5));
    }
    let vertices = model.skinned_vertices(&pose).next().unwrap().positions;
    let far = Vec3::new(0.0, 100.0, -100.0);
    assert!(
        vertices.iter().any(|vertex| vertex.distance(far) < 0.01),
        "{vertices:?}"
    );
}

#[test]
fn a_material_whose_texture_is_missing_is_not_black_and_shows_both_sides() {
    let black =
        "\"lambert\"\n Properties70: {\n P: \"DiffuseColor\", \"Color\", \"\", \"A\",0,0,0\n }";
    let import = load(strip_fbx(1).replace("\"lambert\"", black)).unwrap();
    let material = &import.model().parts()[0].mesh.data().material;
    assert_eq!(
        (material.base_color.truncate(), material.double_sided),
        (Vec3::ONE, true)
    );
}

#[test]
fn the_places_of_a_texture_are_listed_for_fetching() {
    let paths = Loader::new().other_files(strip_fbx(1).as_bytes()).unwrap();
    assert!(
        ["Weave.png", "textures/Weave.png"]
            .iter()
            .all(|path| paths.contains(&path.to_string())),
        "{paths:?}"
    );
}

#[test]
fn a_texture_takes_the_uv_set_that_it_names() {
    let file = strip_fbx(1);
    let start = file.find("LayerElementUV: 0").unwrap();
    let length = file[start..].find("}\n  }").unwrap() + 5;
    let set = |index: usize| {
        file[start..start + length]
            .replace("UV: 0 {", &format!("UV: {index} {{\n Name: \"map{index}\""))
    };
    let file = [
        &file[..start],
        &set(0),
        &set(1),
        &set(2),
        &file[start + length..],
    ]
    .join("\n");
    let texture = file.find(" Texture: ").unwrap();
    let (before, after) = file.split_at(texture + file[texture..].find('{').unwrap() + 1);
    for (name, wanted) in [("default", Some(0)), ("map1", Some(1)), ("map2", None)] {
        let file = format!(
            "{before}\n Properties70: {{\n P: \"UVSet\", \"KString\", \"\", \"\", \"{name}\"\n }}{after}"
        );
        let png = include_bytes!("../../docs/images/graph.png");
        let import = Loader::new()
            .load_with(file.as_bytes(), |_| Ok(png.to_vec()))
            .unwrap();
        let texture = &import.model().parts()[0]
            .mesh
            .data()
            .material
            .base_color_texture;
        assert_eq!(texture.as_ref().map(|texture| texture.uv_set), wanted);
        assert_eq!(
            kinds(&import).contains(&"unsupported-texture"),
            wanted.is_none()
        );
    }
}
