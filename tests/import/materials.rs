use std::sync::Arc;

use serde_json::{Value, json};
use sinew::glam::{Vec2, Vec3, Vec4};
use sinew::import::Loader;
use sinew::mesh::{AlphaMode, Filter, Material, Texture, Wrap};

use crate::support::{Gltf, assert_near, first_mesh, kinds, png};

fn with_material(material: Value) -> Gltf {
    let mut file = Gltf::textured(&png([200, 100, 50, 255]));
    file.json["materials"][0] = material;
    file
}

fn material_of(file: &Gltf) -> Arc<Material> {
    first_mesh(&file.load()).material.clone()
}

fn first_pixel(texture: &Option<Texture>) -> &[u8] {
    &texture.as_ref().unwrap().image.rgba()[..4]
}

#[test]
fn factors_are_read_and_a_bad_one_takes_its_default() {
    let file = with_material(json!({
        "name": "cloth", "alphaMode": "MASK", "doubleSided": true, "emissiveFactor": [1, 0.5, 0],
        "pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 1, 0.25], "metallicFactor": 0, "roughnessFactor": "matt"},
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    }));
    let material = material_of(&file);
    assert_eq!(
        (material.name.as_str(), material.double_sided),
        ("cloth", true)
    );
    assert_eq!(material.alpha_mode, AlphaMode::Mask(0.5));
    assert_eq!(material.base_color, Vec4::new(0.5, 1.0, 1.0, 0.25));
    assert_eq!((material.metallic, material.roughness), (0.0, 1.0));
    assert_eq!(material.emissive, Vec3::new(4.0, 2.0, 0.0));
    assert_eq!(kinds(file.load().warnings()), ["bad-value"]);
    assert_eq!(material_of(&Gltf::triangle()).metallic, 1.0);
}

#[test]
fn a_texture_has_its_sampler_transform_and_coordinates() {
    let transform = json!({"offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 2], "texCoord": 3});
    let info = json!({"index": 0, "extensions": {"KHR_texture_transform": transform}});
    let mut file =
        with_material(json!({"occlusionTexture": info, "emissiveTexture": {"index": 0}}));
    file.attribute("TEXCOORD_3", "VEC2", &[3.0_f32; 6]);
    file.json["textures"][0]["sampler"] = file
        .push("samplers", json!({"wrapT": 33071, "minFilter": 9728}))
        .into();
    let import = file.load();
    let mesh = first_mesh(&import);
    let texture = mesh.material.occlusion_texture.as_ref().unwrap();
    assert_eq!(texture.wrap, [Wrap::Repeat, Wrap::Clamp]);
    assert_eq!(
        (texture.min_filter, texture.mipmap_filter),
        (Filter::Nearest, None)
    );
    assert_eq!(mesh.uvs[texture.uv_set], [Vec2::splat(3.0); 3]);
    // A quarter turn anticlockwise takes the u axis up the image, towards falling v.
    assert!(
        texture
            .transform
            .transform_point(Vec2::X)
            .abs_diff_eq(Vec2::new(0.0, 0.5), 1e-6)
    );
    let emissive = mesh.material.emissive_texture.as_ref().unwrap();
    assert!(Arc::ptr_eq(&texture.image, &emissive.image));
}

#[test]
fn a_lost_texture_leaves_a_neutral_look_and_one_warning() {
    let lost = json!({"index": 0});
    let mut file = with_material(json!({
        "pbrMetallicRoughness": {"baseColorTexture": lost, "metallicRoughnessTexture": lost},
        "emissiveTexture": lost, "emissiveFactor": [1, 1, 1],
    }));
    for image in [
        json!({"uri": "gone.png"}),
        json!({"bufferView": 0}),
        json!({"bufferView": 99}),
    ] {
        file.json["images"][0] = image;
        let material = material_of(&file);
        assert!(material.base_color_texture.is_none());
        assert_eq!((material.metallic, material.emissive), (0.0, Vec3::ZERO));
        assert_eq!(kinds(file.load().warnings()), ["missing-texture"]);
    }
}

#[test]
fn images_that_nothing_shows_are_not_read() {
    let mut file = Gltf::textured(b"broken");
    let import = Loader::new()
        .with_textures(false)
        .load_bytes(&file.glb())
        .unwrap();
    assert_eq!(import.warnings(), []);
    file.json["materials"][0] = json!({
        "normalTexture": {"index": 0},
        "extensions": {"KHR_materials_unlit": {}, "KHR_materials_sheen": {"sheenColorTexture": {"index": 0}}},
    });
    assert!(material_of(&file).unlit);
    assert_eq!(file.load().warnings(), []);
}

fn specular(extension: Value) -> Gltf {
    with_material(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": extension}}))
}

#[test]
fn specular_glossiness_factors_become_a_metal_or_an_insulator() {
    let gold = material_of(&specular(
        json!({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.8, 0.3]}),
    ));
    assert!(gold.metallic > 0.999);
    assert_near(gold.base_color.truncate(), [1.0, 0.8, 0.3]);
    let cloth = material_of(&specular(json!({
        "diffuseTexture": {"index": 0}, "specularFactor": [0.04, 0.04, 0.04], "glossinessFactor": 0.25,
    })));
    assert_eq!((cloth.metallic, cloth.roughness), (0.0, 0.75));
    assert_near(cloth.base_color.truncate(), Vec3::ONE);
    assert_eq!(first_pixel(&cloth.base_color_texture), [200, 100, 50, 255]);
}

#[test]
fn specular_glossiness_textures_are_converted_pixel_by_pixel() {
    let mut file = specular(
        json!({"diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}}),
    );
    // 56 in sRGB is the 4% that an insulator reflects.
    file.texture(&png([56, 56, 56, 55]));
    let material = material_of(&file);
    assert_eq!(
        first_pixel(&material.base_color_texture),
        [200, 100, 50, 255]
    );
    assert_eq!(
        first_pixel(&material.metallic_roughness_texture)[1..3],
        [200, 0]
    );
    assert_eq!(
        (material.base_color, material.metallic, material.roughness),
        (Vec4::ONE, 1.0, 1.0)
    );
}

#[test]
fn tangents_are_made_only_for_a_normal_texture_and_follow_mirrored_coordinates() {
    assert_eq!(first_mesh(&with_material(json!({})).load()).tangents, []);
    let mut file = with_material(json!({"normalTexture": {"index": 0}}));
    // The image is upright, so the bitangent, normal x tangent times w, is +y both times.
    assert_eq!(
        first_mesh(&file.load()).tangents,
        [Vec4::new(1.0, 0.0, 0.0, 1.0); 3]
    );
    file.attribute("TEXCOORD_0", "VEC2", &[1.0_f32, 1.0, 0.0, 1.0, 1.0, 0.0]);
    assert_eq!(
        first_mesh(&file.load()).tangents,
        [Vec4::new(-1.0, 0.0, 0.0, -1.0); 3]
    );
    file.attribute("TANGENT", "VEC4", &[0.0_f32, 1.0, 0.0, 1.0].repeat(3));
    assert_eq!(
        first_mesh(&file.load()).tangents,
        [Vec4::new(0.0, 1.0, 0.0, 1.0); 3]
    );
}

#[test]
fn a_huge_fan_gets_its_tangents_without_quadratic_work() {
    const SPOKES: usize = 50_000;
    let rim = (0..SPOKES).map(|at| Vec2::from_angle(at as f32 * 6.0 / SPOKES as f32));
    let points: Vec<Vec2> = [Vec2::ZERO].into_iter().chain(rim).collect();
    let mut file = with_material(json!({"normalTexture": {"index": 0}}));
    file.primitive()["mode"] = 6.into();
    file.attribute(
        "POSITION",
        "VEC3",
        &points
            .iter()
            .flat_map(|p| [p.x, p.y, 0.0])
            .collect::<Vec<_>>(),
    );
    file.attribute(
        "TEXCOORD_0",
        "VEC2",
        &points.iter().flat_map(|p| [p.x, -p.y]).collect::<Vec<_>>(),
    );
    file.attribute("NORMAL", "VEC3", &[0.0_f32, 0.0, 1.0].repeat(points.len()));
    let is_right = |tangent: &Vec4| tangent.abs_diff_eq(Vec4::new(1.0, 0.0, 0.0, 1.0), 1e-3);
    assert_eq!(
        first_mesh(&file.load())
            .tangents
            .iter()
            .filter(|t| is_right(t))
            .count(),
        points.len()
    );
}
