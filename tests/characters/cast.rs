//! Characters with all that can be saved, and what must hold for any bytes or any file. The fuzzer and the seeded tests share it.
#![allow(dead_code, reason = "each fuzz target uses its own share")]

use std::sync::LazyLock;

use sinew::character::PairedAction;
use sinew::documents::{BoneMap, GraphFile};
use sinew::glam::Vec3;
use sinew::retarget::{Creature, Humanoid};
use sinew::rigging::GroundHit;
use sinew::*;

static MANNEQUIN: LazyLock<Model> = LazyLock::new(|| import::mannequin().into_model());
static ANIMAL: LazyLock<Asset> = LazyLock::new(|| read(include_bytes!("stored/v2.animal.sinew")));

/// One with gaits, one that matches motion, an avatar and an animal.
pub static DEFINITIONS: LazyLock<[CharacterDef; 4]> = LazyLock::new(|| {
    let graph = GraphFile::from_json(include_str!("stored/v2.steered.graph.json")).unwrap();
    let takes = read(include_bytes!("stored/v2-matching.sinew"));
    let matched = MANNEQUIN
        .clone()
        .without_clips()
        .with_clips(takes.model().clips().to_vec());
    [
        CharacterDef::builder(MANNEQUIN.clone()).file(&graph),
        CharacterDef::builder(
            Asset::new(matched.unwrap()).with_database(takes.database().cloned()),
        ),
        CharacterDef::builder(read(include_bytes!("stored/v1.avatar.sinew"))).look_at(1.0),
        CharacterDef::builder(ANIMAL.clone()).feet(),
    ]
    .map(|builder| builder.build().unwrap())
});

fn read(bytes: &[u8]) -> Asset {
    cooked::Reader::new()
        .with_textures(false)
        .read(bytes)
        .unwrap()
}

pub fn slope(ray: Ray) -> Option<GroundHit> {
    Some(GroundHit::new(
        ray.origin.with_y(0.1 * ray.origin.z),
        Vec3::new(0.0, 1.0, -0.1),
    ))
}

/// A set that knows the definitions.
pub fn stage() -> Characters {
    let mut set = Characters::new();
    DEFINITIONS
        .iter()
        .for_each(|definition| set.define(definition));
    set
}

/// In the middle of a walk, a warped thrust and a greeting, with a gap where one has left.
pub fn troupe() -> Characters {
    let mut set = stage();
    let places = [
        (0, 0.0),
        (0, 2.0),
        (0, 3.0),
        (0, 4.0),
        (0, 5.0),
        (0, 40.0),
        (1, 6.0),
        (2, 7.0),
        (3, 8.0),
    ];
    let [walker, fencer, host, guest, leaver, far, matched, avatar, _] = places
        .map(|(kind, x)| set.spawn(&DEFINITIONS[kind], Transform::from_translation(Vec3::X * x)));
    set.remove(leaver);
    for id in [walker, far, matched] {
        set[id].steer(Vec3::Z * 1.25, None);
    }
    (0..20).for_each(|_| set.update(0.05, Vec3::ZERO, slope));
    let suit = DEFINITIONS[0].model().find_parts("Suit").unwrap();
    set[walker].set_tint(suit, Vec3::new(0.5, 1.0, 2.0));
    set[walker].reach("right", Vec3::ONE, 0.5).unwrap();
    set[walker].animator_mut().trigger("wave").unwrap();
    set[fencer]
        .set_limb_warp_target(
            "lunge",
            "right",
            Transform::from_translation(Vec3::new(2.0, 1.2, 1.5)),
        )
        .unwrap();
    set[fencer].animator_mut().perform("thrust").unwrap();
    let [first, second] = set.get_both_mut([host, guest]).unwrap();
    first
        .pair(
            second,
            PairedAction::new(["greet"; 2], "touch", ["right"; 2]),
        )
        .unwrap();
    set[avatar].look_at(Vec3::new(8.0, 1.0, 2.0));
    set[avatar].set_expression("happy", 0.5).unwrap();
    (0..3).for_each(|_| set.update(0.05, Vec3::ZERO, slope));
    set
}

/// Gives a right checksum to a record and to each one inside it, as a cheat or a buggy peer would.
pub fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    // An inner record starts later than the one around it, after its length.
    for start in (4..bytes.len()).rev().chain([0]) {
        let length = match start {
            0 => bytes.len(),
            _ => u32::from_le_bytes(bytes[start - 4..start].try_into().unwrap()) as usize,
        };
        let record = bytes[start..]
            .get_mut(..length)
            .filter(|record| record.starts_with(b"SN"));
        if let Some((fields, checksum)) = record.and_then(|record| record.split_last_chunk_mut()) {
            *checksum = crc32fast::hash(fields).to_le_bytes();
        }
    }
    bytes
}

fn saved(character: &Character) -> Vec<u8> {
    let mut bytes = Vec::new();
    character.save(&mut bytes);
    bytes
}

/// Whatever it has come to, it can be saved and restored.
fn play(character: &mut Character) {
    for dt in [0.0, 0.02, 0.3, 0.7] {
        character.update(dt, slope);
        character
            .animator()
            .events()
            .for_each(|event| drop(event.name.to_owned()));
        character.restore(&saved(character)).unwrap();
    }
}

/// Refused bytes change nothing, and accepted ones play on. Says whether they were accepted.
pub fn restore_anything(bytes: &[u8]) -> bool {
    let mut set = stage();
    if set.restore(bytes).is_ok() {
        set.update(0.02, Vec3::ZERO, slope);
        set.iter_mut().for_each(|(_, character)| play(character));
        return true;
    }
    assert!(set.is_empty());
    DEFINITIONS.iter().any(|definition| {
        let mut character = Character::new(definition, Transform::IDENTITY);
        let (before, is_accepted) = (saved(&character), character.restore(bytes).is_ok());
        if is_accepted {
            play(&mut character);
        } else {
            assert_eq!(saved(&character), before);
        }
        is_accepted
    })
}

/// A graph file or a bone map that is read is written back as itself, and plays if it builds. Says whether it built.
pub fn define_anything(text: &[u8]) -> bool {
    if let Ok(map) = BoneMap::from_json(text) {
        assert_eq!(
            BoneMap::from_json(map.to_json()).unwrap().to_json(),
            map.to_json()
        );
        return Humanoid::from_json(&MANNEQUIN, text).is_ok()
            | Creature::from_json(ANIMAL.model(), text).is_ok();
    }
    let Ok(file) = GraphFile::from_json(text) else {
        return false;
    };
    for written in [file.to_json(), file.to_json_over(text).unwrap()] {
        assert_eq!(
            GraphFile::from_json(written).unwrap().to_json(),
            file.to_json()
        );
    }
    let Ok(definition) = CharacterDef::builder(MANNEQUIN.clone()).file(&file).build() else {
        return false;
    };
    let mut character = Character::new(&definition, Transform::IDENTITY);
    character.steer(Vec3::X, None);
    character.look_at(Vec3::ONE);
    definition
        .limbs()
        .for_each(|limb| character.reach(limb, Vec3::ONE, 1.0).unwrap());
    for action in ["thrust", "strike"] {
        _ = character.animator_mut().perform(action);
    }
    play(&mut character);
    true
}
