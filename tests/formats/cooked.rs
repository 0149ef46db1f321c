//! Cooked files: what they keep, and what they refuse.

use fastrand::Rng;
use sinew::cooked::{self, Reader};
use sinew::glam::{Quat, Vec3};
use sinew::import::ErrorKind;
use sinew::rigging::{Collider, SpringChain, SpringOptions, Springs};
use sinew::*;

use crate::support::rigs::{self, sampled};
use crate::written::{assert_plays_alike, face};
use crate::{abuse, assert_near, load};

const VERSION_1: &[u8] = include_bytes!("stored/v1.sinew");

/// What `stored/v1.sinew` was made from: the face, with a compressed clip and a spring.
fn stored_asset() -> Asset {
    let model = face();
    let keys = || (0..=60_u8).map(|key| f32::from(key) / 30.0);
    let turns = Channel::rotations(
        0,
        keys().map(|time| (time, Quat::from_rotation_x((3.0 * time).sin()))),
    );
    let moves = Channel::translations(
        1,
        keys().map(|time| (time, Vec3::new(time * time, time.cos(), 0.0))),
    );
    let nod = Clip::new("nod", model.skeleton(), [turns, moves]).unwrap();
    let small = model
        .clone()
        .without_clips()
        .with_clips([nod])
        .unwrap()
        .compressed(0.001)
        .unwrap();
    let chain = SpringChain::new([1], SpringOptions::default())
        .with_tip(Vec3::Y)
        .with_colliders([Collider::sphere(0, Vec3::ZERO, 0.5)]);
    let springs = Springs::new(model.skeleton(), [chain]).unwrap();
    Asset::new(model.with_clips(small.clips().to_vec()).unwrap())
        .with_springs(springs)
        .unwrap()
}

#[test]
fn a_file_of_version_1_is_read_whole() {
    let read = Reader::new().read(VERSION_1).unwrap();
    assert_plays_alike(stored_asset().model(), read.model(), 3e-3);
    let (wink, texture) = (
        &read.model().clips()[0],
        read.model().parts()[0]
            .mesh
            .data()
            .material
            .occlusion_texture
            .clone(),
    );
    assert_eq!(
        (Vec::from_iter(wink.events()), wink.is_looping()),
        (vec![(0.5, "shut")], Some(false))
    );
    assert_eq!(texture.unwrap().image.rgba(), [1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(Vec::from_iter(read.springs().joints()), [1]);
}

/// With all that version 2 added.
fn asset_of_version_2() -> Asset {
    let mut scene = crate::scene::Scene::new();
    let own = [
        ("U mass", "double", "2.5"),
        ("U solid", "Bool", "1"),
        ("U socket", "KString", "\"right hand\""),
        ("U grip", "Vector", "1,2,3"),
    ];
    scene.node("sword", 0, &own);
    let asset = scene.load().asset().clone();
    let skeleton = asset.model().skeleton();
    let mut blade = mesh::MeshData::default();
    (blade.positions, blade.indices) = (vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![0, 1, 2]);
    blade.skinning = mesh::SkinningMethod::MayaDualQuaternion;
    let swing = Clip::new(
        "swing",
        skeleton,
        [Channel::translations(
            0,
            [(0.0, Vec3::ZERO), (1.0, Vec3::X)],
        )],
    )
    .unwrap();
    let swing = swing
        .with_frame_rate(24.0)
        .unwrap()
        .with_curve("trail", [(0.0, 0.0), (0.5, 1.0)])
        .unwrap();
    let model = Model::new(
        skeleton,
        vec![],
        vec![Part::rigid(0, Mesh::new(blade).unwrap())],
    )
    .unwrap();
    let file = documents::GraphFile::from_json(
        r#"{"sinew_graph": 2, "rig": {"sockets": {"tip": "sword"}}}"#,
    )
    .unwrap();
    asset
        .with_model(model.with_clips([swing]).unwrap())
        .unwrap()
        .with_graph_file(Some(&file))
}

/// `SINEW_RECORD=1` records it again, which may be done only until it is released.
#[test]
fn a_file_of_version_2_is_read_whole() {
    let path = "tests/formats/stored/v2.sinew";
    if std::env::var_os("SINEW_RECORD").is_some() {
        std::fs::write(path, cooked::to_bytes(&asset_of_version_2()).unwrap()).unwrap();
    }
    let read = cooked::load(path).unwrap();
    assert_eq!(
        Vec::from_iter(CharacterDef::load(path).unwrap().sockets()),
        ["tip"]
    );
    assert_eq!(
        Vec::from_iter(
            read.model().clips()[0]
                .curves()
                .map(|(name, curve)| (name, curve.at(0.25)))
        ),
        [("trail", 0.5)]
    );
    let model = read.model();
    assert_eq!(model.clips()[0].frame_rate(), Some(24.0));
    assert_eq!(
        model.parts()[0].mesh.data().skinning,
        mesh::SkinningMethod::MayaDualQuaternion
    );
    assert_eq!(
        Vec::from_iter(read.user_properties().iter().map(|own| own.value.clone())),
        [
            UserValue::Numbers(vec![1.0, 2.0, 3.0]),
            UserValue::Numbers(vec![2.5]),
            UserValue::Text("right hand".into()),
            UserValue::Flag(true),
        ]
    );
}

#[test]
fn compressed_clips_keep_their_size_and_their_motion() {
    let mannequin = import::mannequin().into_model();
    let run = mannequin.clip("Run").unwrap().clone();
    let small = mannequin
        .without_clips()
        .with_clips([run.clone()])
        .unwrap()
        .compressed(0.001)
        .unwrap();
    let read = Reader::new()
        .read(&cooked::to_bytes(&Asset::new(small.clone())).unwrap())
        .unwrap();
    let [own, clip] = [&small, read.model()].map(|model| &model.clips()[0]);
    assert!(clip.memory_size() == own.memory_size() && 2 * clip.memory_size() < run.memory_size());
    assert_eq!(clip.channels().len(), own.channels().len());
    for (node, time) in small
        .skeleton()
        .depth_first()
        .zip([0.0, 0.13, 0.5].into_iter().cycle())
    {
        assert_near!(
            sampled(clip, time).model_transform(node),
            sampled(own, time).model_transform(node),
            1e-6
        );
    }
}

#[test]
fn clips_load_apart_from_their_character() {
    let mannequin = import::mannequin();
    let (model, reader) = (mannequin.model(), Reader::new());
    let library = cooked::to_bytes(&mannequin.asset().clone().without_meshes()).unwrap();
    assert!(reader.read(&library).unwrap().model().parts().is_empty());
    let clips = reader.read_clips(&library, model.skeleton()).unwrap();
    assert_plays_alike(
        model,
        &model.clone().without_clips().with_clips(clips).unwrap(),
        1e-5,
    );
    assert!(
        reader
            .read_clips(&library, &rigs::chain(24))
            .unwrap_err()
            .to_string()
            .contains("another rig")
    );
}

#[test]
fn a_cut_changed_newer_or_large_file_is_refused_by_name() {
    let changed = |place: usize| {
        [
            &VERSION_1[..place],
            &[VERSION_1[place] ^ 3],
            &VERSION_1[place + 1..],
        ]
        .concat()
    };
    for (file, kind, says) in [
        (VERSION_1[..12].to_vec(), ErrorKind::Truncated, "truncated"),
        (VERSION_1[..500].to_vec(), ErrorKind::Truncated, "truncated"),
        (changed(9), ErrorKind::Unsupported, "its version is 769"),
        (changed(700), ErrorKind::Invalid, "hash"),
    ] {
        assert!(
            Reader::new()
                .read(&file)
                .unwrap_err()
                .to_string()
                .contains(says)
        );
        assert_eq!(load(&file).unwrap_err().kind(), kind);
    }
    assert!(
        Reader::new()
            .read(b"glTF")
            .unwrap_err()
            .to_string()
            .contains("no .sinew file")
    );
    assert!(
        Reader::new()
            .with_most_bytes(100)
            .read(VERSION_1)
            .unwrap_err()
            .to_string()
            .contains("past the limit")
    );
}

#[test]
fn a_texture_is_decoded_only_when_it_is_needed() {
    let pixels = VERSION_1
        .windows(4)
        .position(|word| word == b"IDAT")
        .unwrap()
        + 6;
    let mut file = VERSION_1.to_vec();
    file[pixels] ^= 0xff;
    let material = |reader: Reader| {
        reader
            .read(&abuse::sealed(file.clone()))
            .unwrap()
            .model()
            .parts()[0]
            .mesh
            .data()
            .material
            .clone()
    };
    let image = material(Reader::new())
        .occlusion_texture
        .clone()
        .unwrap()
        .image;
    assert!(image.decode().is_err() && image.rgba() == [255; 8]);
    let import = load(abuse::sealed(file.clone())).unwrap();
    assert_eq!(crate::kinds(&import), ["missing-texture"]);
    assert!(
        material(Reader::new().with_textures(false))
            .occlusion_texture
            .is_none()
    );
}

#[test]
fn a_lying_file_with_a_right_hash_never_panics() {
    let rng = &mut Rng::with_seed(1);
    let loaded = (20..VERSION_1.len())
        .flat_map(|place| [place; 2])
        .filter(|&place| {
            let mut file = VERSION_1.to_vec();
            file[place] = [0, 1, 0x7f, 0xff, rng.u8(..)][rng.usize(..5)];
            abuse::convert(&abuse::sealed(file))
        });
    assert!((500..2 * VERSION_1.len() - 500).contains(&loaded.count()));
}

#[test]
fn whatever_is_read_samples_to_finite_rotations() {
    let mut read = 0;
    for (place, byte) in (20..VERSION_1.len()).flat_map(|place| [(place, 0x70), (place, 0xf2)]) {
        let mut file = VERSION_1.to_vec();
        file[place] = byte;
        let Ok(asset) = Reader::new().read(&abuse::sealed(file)) else {
            continue;
        };
        read += 1;
        for clip in asset.model().clips() {
            for share in [0.0, 0.26, 0.51, 0.9] {
                let rotation = sampled(clip, share * clip.duration()).local(0).rotation;
                assert!(rotation.is_finite(), "byte {place} as {byte:#x}");
            }
        }
    }
    assert!(read > 500);
}
