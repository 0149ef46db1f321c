//! What is written as glTF or cooked plays as it did.

use std::sync::Arc;

use fastrand::Rng;
use proptest::prelude::*;
use sinew::animator::EventKind;
use sinew::glam::{Quat, Vec2, Vec3, Vec4};
use sinew::mesh::{
    AlphaMode, Filter, Image, Material, MeshData, MorphDelta, MorphTarget, Texture, Wrap,
};
use sinew::rigging::{Collider, SpringChain, SpringOptions, Springs};
use sinew::*;

use crate::support::rigs::{self, sampled};
use crate::{assert_near, kinds, load, support};

fn through_both(asset: &Asset) -> [import::Import; 2] {
    [
        export::to_glb(asset).unwrap().bytes,
        cooked::to_bytes(asset).unwrap(),
    ]
    .map(|file| load(file).unwrap())
}

#[track_caller]
pub fn assert_plays_alike(own: &Model, read: &Model, tolerance: f32) {
    assert_eq!(read.clips().len(), own.clips().len());
    for (own_clip, clip) in own.clips().iter().zip(read.clips()) {
        assert_eq!(
            (clip.name(), clip.duration()),
            (own_clip.name(), own_clip.duration())
        );
        for share in [0.0, 0.31, 0.77, 1.0] {
            let [before, after] =
                [own_clip, clip].map(|clip| sampled(clip, share * clip.duration()));
            for node in own.skeleton().depth_first() {
                assert_near!(
                    after.local(node).to_affine(),
                    before.local(node).to_affine(),
                    tolerance
                );
                assert_eq!(after.is_hidden(node), before.is_hidden(node));
            }
            let vertices = |model: &Model, pose: &Pose| {
                Vec::from_iter(model.skinned_vertices(pose).flat_map(|part| part.positions))
            };
            let (before, after) = (vertices(own, &before), vertices(read, &after));
            assert_eq!(after.len(), before.len());
            for (before, after) in before.into_iter().zip(after) {
                assert_near!(after, before, tolerance * (1.0 + before.length()) * 10.0);
            }
        }
    }
}

proptest! {
    #![proptest_config(support::seeded(40))]

    #[test]
    fn a_random_rig_plays_alike(seed: u64) {
        let model = rigs::model(&mut Rng::with_seed(seed));
        let cooked = cooked::Reader::new().read(&cooked::to_bytes(&Asset::new(model.clone())).unwrap()).unwrap();
        assert_plays_alike(&model, cooked.model(), 1e-5);

        // glTF lists parts by node, and has no morph weights without a mesh.
        let glb = load(export::to_glb(&Asset::new(model.clone())).unwrap().bytes).unwrap();
        prop_assert_eq!(kinds(&glb), Vec::<&str>::new());
        for (own, read) in model.clips().iter().zip(glb.model().clips()) {
            let (before, after) = (sampled(own, 0.41), sampled(read, 0.41));
            for node in model.skeleton().depth_first() {
                assert_near!(after.local(node).to_affine(), before.local(node).to_affine(), 1e-4);
            }
        }
    }
}

/// A face with every kind of texture setting, two morphs on different curves, and a blink of visibility.
pub fn face() -> Model {
    let mut node = Node::new(
        "face",
        None,
        Transform::from_rotation(Quat::from_rotation_y(0.3)),
    );
    node.morph_weights = vec![0.0, 0.25, 0.5];
    let skeleton = Skeleton::new([
        node,
        Node::new("hair", Some(0), Transform::from_translation(Vec3::Y)),
    ])
    .unwrap();
    let mut texture = Texture::new(Arc::new(
        Image::new([2, 1], vec![1, 2, 3, 4, 5, 6, 7, 8]).unwrap(),
    ));
    (texture.uv_set, texture.wrap, texture.mipmap_filter) =
        (1, [Wrap::Clamp, Wrap::Mirror], Some(Filter::Nearest));
    texture.transform = Transform2D::new(Vec2::new(0.1, 0.2), 0.7, Vec2::new(2.0, -3.0));
    let mut material = Material::default();
    (material.name, material.base_color, material.emissive) = (
        "skin".into(),
        Vec4::new(0.1, 0.2, 0.3, 0.4),
        Vec3::new(4.0, 2.0, 0.0),
    );
    (
        material.alpha_mode,
        material.occlusion_texture,
        material.occlusion_strength,
    ) = (AlphaMode::Mask(0.3), Some(texture), 0.6);
    let mut data = MeshData::new(Vec3::AXES.into(), vec![0, 1, 2]);
    (data.uvs[1], data.material) = (vec![Vec2::ONE; 3], Arc::new(material));
    let target = |(vertex, name)| MorphTarget::new(name, [MorphDelta::new(vertex, Vec3::ONE)]);
    data.morph_targets = (0..).zip(["smile", "blink", "frown"]).map(target).collect();
    let channels = [
        Channel::new(0, Property::MorphWeight(0), [0.0, 1.0], vec![0.0, 1.0]),
        Channel::new(0, Property::MorphWeight(1), [0.2, 0.5], vec![1.0, 0.0])
            .with_interpolation(Interpolation::Step),
        Channel::translations(
            1,
            [
                (-1.0, Vec3::X),
                (0.5, Vec3::Y),
                (0.5, Vec3::Z),
                (1.0, Vec3::ONE),
            ],
        ),
        Channel::visibility(1, [(0.0, true), (0.6, false)]),
    ];
    let clip = Clip::new("wink", &skeleton, channels)
        .unwrap()
        .with_duration(1.5)
        .unwrap();
    let clip = clip
        .with_event(0.5, "shut")
        .unwrap()
        .with_window(0.2..0.9, "blind")
        .unwrap()
        .with_looping(false);
    let still = Clip::new("still", &skeleton, [])
        .unwrap()
        .with_duration(2.0)
        .unwrap();
    Model::new(
        &skeleton,
        Vec::new(),
        vec![Part::rigid(0, Mesh::new(data).unwrap())],
    )
    .unwrap()
    .with_clips([clip, still])
    .unwrap()
}

#[test]
fn morphs_steps_visibility_and_materials_come_back() {
    let own = face();
    for import in through_both(&Asset::new(own.clone())) {
        assert_eq!(kinds(&import), Vec::<&str>::new());
        assert_plays_alike(&own, import.model(), 1e-5);
        let [before, after] = [&own, import.model()].map(|model| model.parts()[0].mesh.data());
        assert_eq!(after.morph_targets, before.morph_targets);
        let [mut before, mut after] = [before, after].map(|data| Material::clone(&data.material));
        let [own, read] =
            [&mut before, &mut after].map(|material| material.occlusion_texture.take().unwrap());
        assert_eq!(format!("{after:?}"), format!("{before:?}"));
        assert_eq!(
            (&read.image, read.uv_set, read.wrap, read.mipmap_filter),
            (&own.image, 1, own.wrap, own.mipmap_filter)
        );
        assert_near!(
            glam::Affine2::from(read.transform),
            glam::Affine2::from(own.transform)
        );
    }
}

#[test]
fn events_windows_and_one_shots_are_read_back_and_played() {
    for import in through_both(&Asset::new(face())) {
        let mut animator = Animator::new(&Graph::from_clips(import.model()));
        animator.play("wink").unwrap();
        let mut fired = Vec::new();
        for _ in 0..40 {
            animator.advance(0.1);
            let named = animator
                .events()
                .filter(|event| ["shut", "blind"].contains(&event.name));
            fired.extend(
                named.map(|event| (event.name.to_owned(), event.kind == EventKind::WindowClosed)),
            );
        }
        assert_eq!(
            fired,
            [
                ("blind".to_owned(), false),
                ("shut".to_owned(), false),
                ("blind".to_owned(), true)
            ]
        );
        assert!(animator.is_finished());
    }
}

#[test]
fn an_image_is_written_as_it_came() {
    let first = through_both(&Asset::new(face()))[0].clone();
    let file = |import: &import::Import| {
        let texture = import.model().parts()[0]
            .mesh
            .data()
            .material
            .occlusion_texture
            .clone();
        texture.unwrap().image.encoded().unwrap().to_vec()
    };
    assert!(
        through_both(first.asset())
            .iter()
            .all(|again| file(again) == file(&first))
    );
}

#[test]
fn springs_and_bones_are_cooked_and_named_as_lost_in_gltf() {
    let model = import::mannequin().into_model();
    let chain = SpringChain::new(["upper_arm.L", "forearm.L"], SpringOptions::default())
        .with_tip(Vec3::X * 0.2);
    let chain = chain
        .with_colliders([Collider::sphere("chest", Vec3::ZERO, 0.3)])
        .with_center("root");
    let springs = Springs::new(model.skeleton(), [chain]).unwrap();
    let humanoid = retarget::Humanoid::from_bones(&model, [("head", "neck")]).unwrap();
    let asset = Asset::new(model.clone())
        .with_springs(springs)
        .unwrap()
        .with_humanoid(&humanoid)
        .unwrap();
    let read = cooked::Reader::new()
        .read(&cooked::to_bytes(&asset).unwrap())
        .unwrap();
    assert_eq!(
        read.humanoid().unwrap().node("head"),
        model.skeleton().find("neck").ok()
    );
    let [own, swung] = [&asset, &read].map(|asset| {
        let (mut springs, mut pose) = (asset.springs(), Pose::new(model.skeleton()));
        for _ in 0..30 {
            pose.reset();
            springs.update(&mut pose, Transform::IDENTITY, 0.03);
        }
        pose.model_position(model.skeleton().find("hand.L").unwrap())
    });
    assert!(
        own == swung
            && own
                != Pose::new(model.skeleton())
                    .model_position(model.skeleton().find("hand.L").unwrap())
    );
    let warnings = export::to_glb(&asset).unwrap().warnings.join("\n");
    assert!(warnings.contains("spring bones") && warnings.contains("declared bones"));
}

#[test]
fn morph_animation_without_its_mesh_is_named_as_lost_in_gltf() {
    let warnings = export::to_glb(&Asset::new(face()).without_meshes())
        .unwrap()
        .warnings;
    assert!(
        warnings
            .iter()
            .any(|warning| warning.contains("without its mesh")),
        "{warnings:?}"
    );
}

#[test]
fn a_clip_keeps_the_rest_weights_of_the_skeleton_that_it_was_built_with() {
    let [own, other] = [0.25, 0.75].map(|weight| {
        let mut node = Node::default();
        node.morph_weights = vec![weight];
        Skeleton::new([node]).unwrap()
    });
    let model = Model::new(&own, vec![], vec![])
        .unwrap()
        .with_clips([Clip::new("", &other, []).unwrap()])
        .unwrap();
    let read = cooked::Reader::new()
        .read(&cooked::to_bytes(&Asset::new(model)).unwrap())
        .unwrap();
    assert_eq!(
        sampled(&read.model().clips()[0], 0.0).morph_weights(0),
        [0.75]
    );
}

#[test]
fn what_could_not_be_loaded_is_not_cooked() {
    let model = face()
        .with_edited_meshes(|_, mesh| Arc::make_mut(&mut mesh.material).roughness = f32::NAN)
        .unwrap();
    assert!(
        cooked::to_bytes(&Asset::new(model))
            .unwrap_err()
            .to_string()
            .contains("not finite")
    );
}

#[test]
fn a_weight_that_rounds_to_nothing_leaves_no_joint_behind() {
    let influences = sinew::mesh::Influences {
        joints: [0, 9, 0, 0],
        weights: [1e30, 1e-30, 0.0, 0.0],
    };
    let mut data = MeshData::default();
    data.positions = vec![Vec3::X; 3];
    data.indices = vec![0, 1, 2];
    data.influences = vec![vec![influences; 3]];
    let mesh = Mesh::new(data).unwrap();
    assert_eq!(mesh.data().influences[0][0].joints, [0; 4]);
}

#[test]
fn a_renamed_morph_is_written_under_its_new_name() {
    let rename = |_: &Part, mesh: &mut MeshData| mesh.morph_targets[0].name = "grin".into();
    let read = through_both(&Asset::new(face()))[0].asset().clone();
    for asset in [Asset::new(face()), read] {
        let model = asset.model().with_edited_meshes(rename).unwrap();
        for import in through_both(&asset.with_model(model).unwrap()) {
            let targets = &import.model().parts()[0].mesh.data().morph_targets;
            assert_eq!(targets[0].name, "grin");
        }
    }
}
