//! FBX materials, and finding their textures.

use std::path::Path;

use sinew::import::{Import, Loader};
use sinew::mesh::{AlphaMode, Material, Texture};

use crate::kinds;
use crate::scene::*;

const IMAGES: [(&str, [u8; 4]); 4] = [
    ("red.png", [255, 0, 0, 255]),
    ("dark.png", [64, 64, 64, 255]),
    ("light.png", [200, 200, 200, 255]),
    ("flat.png", [128, 128, 255, 255]),
];

fn paint(folder: &Path) {
    std::fs::create_dir_all(folder).unwrap();
    for (name, color) in IMAGES {
        image::RgbaImage::from_pixel(2, 2, color.into())
            .save(folder.join(name))
            .unwrap();
    }
}

/// `wired` has properties and their images.
fn scene(shading: &str, own: &[(&str, &str, &str)], wired: &[(&str, &str)]) -> Scene {
    let mut scene = Scene::new();
    let node = scene.node("body", 0, &[]);
    scene.mesh(node, "");
    let body = format!("ShadingModel: \"{shading}\"\n{}", properties(own));
    let material = scene.add(("Material", "cloth", ""), &body, (node, ""));
    for &(property, file) in wired {
        let body = format!("FileName: \"D:/art/{file}\"\nRelativeFilename: \"../../art/{file}\"\n");
        scene.add(("Texture", file, ""), &body, (material, property));
    }
    scene
}

fn painted(scene: &Scene) -> Import {
    let folder = tempfile::tempdir().unwrap();
    paint(folder.path());
    std::fs::write(folder.path().join("hero.fbx"), scene.text()).unwrap();
    sinew::import::load(folder.path().join("hero.fbx")).unwrap()
}

fn material(import: &Import) -> &Material {
    &import.model().parts()[0].mesh.data().material
}

fn pixel(texture: &Option<Texture>) -> &[u8] {
    &texture.as_ref().unwrap().image.rgba()[..4]
}

#[test]
fn transparency_is_read_as_maya_and_max_write_it() {
    let factor = |value| ("TransparencyFactor", "Number", value);
    let tint = |value| ("TransparentColor", "Color", value);
    for (own, alpha) in [
        (&[factor("1"), tint("0,0,0")][..], 1.0),
        (&[factor("1")], 1.0),
        (&[factor("0"), tint("1,1,1")], 1.0),
        (&[factor("1"), tint("0.7,0.7,0.7")], 0.3),
        (&[factor("0.6"), tint("1,1,1")], 0.4),
        (&[factor("0.6")], 0.4),
        (&[factor("1"), ("Opacity", "double", "0.25")], 0.25),
    ] {
        for shading in ["lambert", "phong"] {
            let import = scene(shading, own, &[]).load();
            assert!(
                (material(&import).base_color.w - alpha).abs() < 1e-5,
                "{own:?}"
            );
            assert_eq!(
                material(&import).alpha_mode == AlphaMode::Blend,
                alpha < 1.0
            );
        }
    }
}

#[test]
fn separate_images_go_into_the_channels_that_gltf_has_for_them() {
    let wired = [
        ("DiffuseColor", "red.png"),
        ("TransparentColor", "dark.png"),
        ("ShininessExponent", "light.png"),
        ("Bump", "flat.png"),
    ];
    let import = painted(&scene("phong", &[], &wired));
    let own = material(&import);
    assert_eq!(
        (pixel(&own.base_color_texture), own.alpha_mode),
        (&[255, 0, 0, 64][..], AlphaMode::Blend)
    );
    assert_eq!(
        (
            pixel(&own.metallic_roughness_texture)[1],
            own.roughness,
            own.metallic
        ),
        (55, 1.0, 0.0)
    );
    assert!(own.normal_texture.is_some() && kinds(&import).is_empty());
}

#[test]
fn an_unknown_shaders_textures_go_by_their_names_unless_they_are_switched_off() {
    let wired = [
        ("Maya|DiffuseTexture", "red.png"),
        ("Maya|RoughnessTexture", "dark.png"),
        ("Maya|MetallicTexture", "light.png"),
        ("Maya|NormalTexture", "flat.png"),
    ];
    let import = painted(&scene(
        "unknown",
        &[("Maya|UseNormalTexture", "bool", "0")],
        &wired,
    ));
    let own = material(&import);
    assert_eq!(pixel(&own.base_color_texture), [255, 0, 0, 255]);
    assert_eq!(
        (&pixel(&own.metallic_roughness_texture)[1..3], own.metallic),
        (&[64, 200][..], 1.0)
    );
    assert!(own.normal_texture.is_none() && kinds(&import).is_empty());
}

#[test]
fn a_texture_that_is_not_read_is_named() {
    for (property, says) in [
        ("Bump", "bump map of heights"),
        ("SpecularColor", "SpecularColor"),
    ] {
        let import = painted(&scene("phong", &[], &[(property, "dark.png")]));
        assert!(
            import.warnings()[0].message().contains(says),
            "{:?}",
            import.warnings()
        );
    }
}

#[test]
fn textures_are_found_in_a_folder_beside_the_files_and_in_one_that_is_given() {
    let folder = tempfile::tempdir().unwrap();
    let (hero, elsewhere) = (
        folder.path().join("Models/hero.fbx"),
        folder.path().join("library"),
    );
    std::fs::create_dir(folder.path().join("Models")).unwrap();
    std::fs::write(
        &hero,
        scene("lambert", &[], &[("DiffuseColor", "RED.PNG")]).text(),
    )
    .unwrap();
    let finds = |loader: Loader| {
        material(&loader.load(&hero).unwrap())
            .base_color_texture
            .is_some()
    };
    paint(&elsewhere);
    assert!(!finds(Loader::new()) && finds(Loader::new().with_texture_folder(&elsewhere)));
    let confined = || Loader::new().confined_to(folder.path().join("Models"));
    assert!(
        confined()
            .with_texture_folder(&elsewhere)
            .load(&hero)
            .is_err()
    );
    paint(&folder.path().join("TEXTURES"));
    assert!(finds(Loader::new()) && !finds(confined()));
}

#[test]
fn a_materials_user_property_is_named_as_unread() {
    let import = scene("phong", &[("U surface", "KString", "\"glass\"")], &[]).load();
    assert!(
        import
            .asset()
            .unread()
            .iter()
            .any(|what| what.contains("user properties"))
    );
}
