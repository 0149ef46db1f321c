//! The `gltf` crate, which Bevy loads with, takes what Sinew builds.

use fastrand::Rng;
use serde_json::json;
use sinew::glam::Vec3;
use sinew::mesh::{Influences, MeshData, MorphDelta, MorphTarget};
use sinew::*;

use crate::builder::Gltf;
use crate::support::rigs;
use crate::written::face;
use crate::{files, load};

#[track_caller]
fn accepted(model: Model) -> gltf::Gltf {
    let written = export::to_glb(&Asset::new(model)).unwrap();
    gltf::Gltf::from_slice(&written.bytes).unwrap()
}

fn triangle() -> MeshData {
    MeshData::new(Vec3::AXES.into(), vec![0, 1, 2])
}

#[test]
fn random_rigs_and_every_other_format_are_valid() {
    let rng = &mut Rng::with_seed(1);
    let imported = [files::strip_fbx(2), files::person_bvh(1.0, 3)];
    let imported = imported.map(|file| load(file).unwrap().into_model());
    for model in (0..40).map(|_| rigs::model(rng)).chain(imported) {
        let clips = model.clips().len();
        assert_eq!(accepted(model).animations().count(), clips);
    }
}

#[test]
fn a_morph_may_leave_a_primitive_unmoved_and_visibility_may_never_change() {
    let mut node = Node::new("face", None, Transform::IDENTITY);
    node.morph_weights = vec![0.0];
    let skeleton = Skeleton::new([node]).unwrap();
    let parts = [vec![MorphDelta::new(1, Vec3::ONE)], Vec::new()].map(|deltas| {
        let mut mesh = triangle();
        mesh.morph_targets = vec![MorphTarget::new("smile", deltas)];
        Part::rigid(0, Mesh::new(mesh).unwrap())
    });
    let shown = Channel::visibility(0, [(0.0, true), (1.0, true)]);
    let clip = Clip::new("shown", &skeleton, [shown]).unwrap();
    let model = Model::new(&skeleton, Vec::new(), parts.into()).unwrap();
    let file = accepted(model.with_clips([clip]).unwrap());
    let mesh = file.meshes().next().unwrap();
    let moves = mesh.primitives().map(|primitive| {
        let reader = primitive.reader(|_| file.blob.as_deref());
        let (positions, ..) = reader.read_morph_targets().next().unwrap();
        Vec::from_iter(positions.unwrap().map(|[x, ..]| x))
    });
    assert_eq!(Vec::from_iter(moves), [[0.0, 1.0, 0.0], [0.0; 3]]);
    assert_eq!(file.extensions_used().count(), 0);
}

#[test]
fn the_heaviest_weights_come_first() {
    let skeleton = rigs::chain(5);
    let skin = Skin::new(&skeleton, (0..5).map(|node| (node, Default::default()))).unwrap();
    let mut mesh = triangle();
    let sets = [
        ([0, 1, 2, 3], [0.0625, 0.125, 0.25, 0.1875]),
        ([4, 0, 0, 0], [0.375, 0.0, 0.0, 0.0]),
    ];
    mesh.influences =
        Vec::from(sets.map(|(joints, weights)| vec![Influences { joints, weights }; 3]));
    let part = Part::skinned(0, Mesh::new(mesh).unwrap(), 0);
    let file = accepted(Model::new(&skeleton, vec![skin], vec![part]).unwrap());
    let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| file.blob.as_deref());
    let first = |set| reader.read_joints(set).unwrap().into_u16().next().unwrap();
    assert_eq!((first(0), first(1)[0]), ([4, 2, 3, 1], 0));
}

#[test]
fn a_file_that_needs_more_than_the_crate_has_says_so() {
    let mut quantized = Gltf::triangle();
    for list in ["extensionsUsed", "extensionsRequired"] {
        quantized.json[list] = json!(["KHR_mesh_quantization"]);
    }
    let quantized = load(quantized.glb()).unwrap().asset().clone();
    for (asset, needed) in [
        (Asset::new(face()), "KHR_animation_pointer"),
        (quantized, "KHR_mesh_quantization"),
    ] {
        let written = export::to_glb(&asset).unwrap();
        assert!(gltf::Gltf::from_slice(&written.bytes).is_err());
        let warnings = written.warnings.join("\n");
        assert!(
            warnings.contains("Bevy") && warnings.contains(needed),
            "{warnings}"
        );
    }
}
