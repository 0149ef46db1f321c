//! What shows of an FBX scene, and where.

use serde_json::json;
use sinew::glam::{Quat, Vec3, Vec4};
use sinew::import::{ErrorKind, Import};
use sinew::*;

use crate::scene::*;
use crate::support::rigs::sampled;
use crate::{assert_near, kinds, load};

const HIDDEN: (&str, &str, &str) = ("Visibility", "Visibility", "0");

fn pose(import: &Import, time: f32) -> Pose {
    let model = import.model();
    model
        .clips()
        .first()
        .map_or(Pose::new(model.skeleton()), |clip| sampled(clip, time))
}

fn shown(import: &Import, time: f32) -> Vec<&str> {
    let (model, pose) = (import.model(), ModelPose::new(&pose(import, time)));
    let parts = model
        .parts()
        .iter()
        .filter(|part| pose.is_visible(part.node));
    parts.map(|part| model.skeleton().name(part.node)).collect()
}

/// Of each part.
fn first_vertices(import: &Import, time: f32) -> Vec<Vec3> {
    let pose = pose(import, time);
    import
        .model()
        .skinned_vertices(&pose)
        .map(|part| part.positions[0])
        .collect()
}

#[test]
fn a_hidden_node_hides_what_inherits_from_it() {
    let mut scene = Scene::new();
    let group = scene.node("group", 0, &[HIDDEN]);
    let heir = scene.node("heir", group, &[]);
    let free = scene.node(
        "free",
        group,
        &[("Visibility Inheritance", "Visibility Inheritance", "0")],
    );
    for node in [group, heir, free] {
        scene.mesh(node, "");
    }
    assert_eq!(shown(&scene.load(), 0.0), ["free"]);
    let (_, layer) = scene.take(Some([0.0, 1.0]));
    scene.key(
        layer,
        (group, "Visibility", "Visibility"),
        STEP,
        &[(0.0, 0.0), (0.5, 1.0)],
    );
    let import = scene.load();
    assert_eq!(shown(&import, 0.49), ["free"]);
    assert_eq!(shown(&import, 0.5), ["group_mesh", "heir", "free"]);
}

#[test]
fn a_lod_group_shows_its_first_level_even_if_the_camera_had_hidden_it() {
    let mut scene = Scene::new();
    let group = scene.node("group", 0, &[]);
    scene.add(("NodeAttribute", "", "LodGroup"), "", (group, ""));
    for (name, own) in [("near", &[HIDDEN][..]), ("far", &[])] {
        let node = scene.node(name, group, own);
        scene.mesh(node, "");
    }
    let import = scene.load();
    assert_eq!(
        (shown(&import, 0.0), kinds(&import)),
        (vec!["near"], vec!["ignored-object"])
    );
}

#[test]
fn in_betweens_may_lie_below_zero() {
    let mut scene = Scene::new();
    let node = scene.node("face", 0, &[]);
    let mesh = scene.mesh(node, "");
    let channel = scene.morph(mesh, "smile", &[(-50.0, 3.0), (50.0, 1.0), (100.0, 5.0)]);
    assert_eq!(first_vertices(&scene.load(), 0.0), [Vec3::X]);
    let (_, layer) = scene.take(None);
    scene.key(
        layer,
        (channel, "DeformPercent", "DeformPercent"),
        LINEAR,
        &[(0.0, -100.0), (0.1, 150.0)],
    );
    let import = scene.load();
    for (percent, z) in [
        (-100.0, 6.0),
        (-25.0, 1.5),
        (0.0, 0.0),
        (25.0, 0.5),
        (75.0, 3.0),
        (150.0, 9.0),
    ] {
        assert_near!(
            first_vertices(&import, (percent + 100.0) / 2500.0)[0],
            Vec3::new(1.0, 0.0, z),
            1e-3
        );
    }
}

#[test]
fn a_skinned_mesh_follows_its_own_node_in_mayas_files_and_an_instance_in_all() {
    for (application, own_shift) in [("Maya", 2.0), ("3ds Max", 0.0)] {
        let mut scene = Scene::new();
        scene.application = application;
        let joint = scene.node("joint", 0, &[]);
        let body = scene.node("body", 0, &[]);
        let twin = scene.node(
            "twin",
            0,
            &[("Lcl Translation", "Lcl Translation", "0,0,7")],
        );
        let mesh = scene.mesh(body, "");
        scene.connect(mesh, (twin, ""));
        scene.skin(mesh, "Linear", &[(joint, 1.0, [0.0; 3])]);
        let (_, layer) = scene.take(None);
        scene.key(
            layer,
            (joint, "Lcl Rotation", "Z"),
            LINEAR,
            &[(0.0, 0.0), (1.0, 90.0)],
        );
        scene.key(
            layer,
            (body, "Lcl Translation", "X"),
            LINEAR,
            &[(0.0, 0.0), (1.0, 2.0)],
        );
        let vertices = first_vertices(&scene.load(), 1.0);
        assert_near!(vertices[0], Vec3::new(own_shift, 1.0, 0.0));
        assert_near!(vertices[1], Vec3::new(0.0, 1.0, 7.0));
    }
}

#[test]
fn dual_quaternions_stretch_about_the_meshs_origin_as_mayas_do() {
    let mut scene = Scene::new();
    let still = scene.node("still", 0, &[]);
    let own = [
        ("Lcl Rotation", "Lcl Rotation", "0,0,90"),
        ("Lcl Scaling", "Lcl Scaling", "3,3,3"),
    ];
    let (turned, body) = (scene.node("turned", 0, &own), scene.node("body", 0, &[]));
    let mesh = scene.mesh(body, "");
    scene.skin(
        mesh,
        "DualQuaternion",
        &[(still, 0.4995, [0.0; 3]), (turned, 0.4995, [0.0; 3])],
    );
    let import = scene.load();
    assert_eq!(kinds(&import), [""; 0]);
    let cooked = load(cooked::to_bytes(import.asset()).unwrap()).unwrap();
    for import in [import, cooked] {
        assert_near!(
            first_vertices(&import, 0.0)[0],
            Quat::from_rotation_z(45_f32.to_radians()) * Vec3::X * 2.0
        );
    }
}

#[test]
fn a_face_may_lack_uvs_and_colours_but_not_vertices() {
    let layer = |element: &str, values: String, indices: &str| {
        let mapping = "MappingInformationType: \"ByPolygonVertex\"\nReferenceInformationType: \"IndexToDirect\"";
        format!(
            "{element}: 0 {{\n{mapping}\n{values}{}}}\n",
            array(indices, [0, -1, -1])
        )
    };
    let layers = layer("LayerElementUV", array("UV", [0.5, 0.5]), "UVIndex")
        + &layer(
            "LayerElementColor",
            array("Colors", [1, 0, 0, 1]),
            "ColorIndex",
        );
    let mut scene = Scene::new();
    let node = scene.node("body", 0, &[]);
    scene.mesh(node, &layers);
    let import = scene.load();
    assert_eq!(
        import.model().parts()[0].mesh.data().colors,
        [Vec4::new(1.0, 0.0, 0.0, 1.0), Vec4::ONE, Vec4::ONE]
    );
    let error = load(scene.text().replace("0,1,-3", "0,9,-3")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Invalid);
}

#[test]
fn an_old_text_may_end_in_settings_and_what_ufbx_mends_is_reported() {
    let mut scene = Scene::new();
    let node = scene.node("body", 0, &[]);
    scene.mesh(node, "");
    let old = "; FBX 5.8.0 project file\nFBXHeaderExtension: {\n FBXVersion: 5800\n}\nModel: \"Model::box\" {\n Type: \"Null\"\n}\n\
               Model: \"Model::Scene\" {\n Children: \"Model::box\"\n}\nSettings: {\n FrameRate: \"30\"\n}\n";
    assert!(load(old).unwrap().model().skeleton().find("box").is_ok());
    assert_eq!(
        load(&old[..old.find("Children").unwrap()])
            .unwrap_err()
            .kind(),
        ErrorKind::Truncated
    );
    let doubled = scene.text().replace(
        "Objects: {\n",
        "Objects: {\nModel: 1, \"Model::twin\", \"Null\" {\n}\n",
    );
    assert!(kinds(&load(doubled).unwrap()).contains(&"damaged-data"));
}

#[test]
fn user_properties_become_extras_also_by_way_of_a_cooked_file() {
    let mut scene = Scene::new();
    let own = [
        ("U socket", "KString", "\"right hand\""),
        ("U damage", "int", "12"),
        ("U solid", "Bool", "1"),
        ("U grip", "Vector", "0,0.5,1"),
        ("U lockInfluenceWeights", "Bool", "0"),
    ];
    scene.node("sword", 0, &own);
    let cooked = load(cooked::to_bytes(scene.load().asset()).unwrap()).unwrap();
    let glb = export::to_glb(cooked.asset()).unwrap().bytes;
    let json: serde_json::Value =
        serde_json::from_slice(&gltf::Glb::from_slice(&glb).unwrap().json).unwrap();
    assert_eq!(
        json["nodes"][0]["extras"],
        json!({"socket": "right hand", "damage": 12, "solid": true, "grip": [0, 0.5, 1]})
    );
}
