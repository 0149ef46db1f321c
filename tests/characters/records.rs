//! Saved characters and sets: the samples that every later Sinew must read, and forged ones.

use sinew::glam::Vec3;
use sinew::*;

use crate::cast::*;

/// `SINEW_RECORD=1` records it again, which may be done only until it is released.
fn stored(name: &str, save: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let path = format!("tests/characters/stored/{name}");
    if std::env::var_os("SINEW_RECORD").is_some() {
        let mut bytes = Vec::new();
        save(&mut bytes);
        std::fs::write(&path, bytes).unwrap();
    }
    std::fs::read(path).unwrap()
}

/// The samples stay as they are when the motion is improved, so this leaves room for that. Their bytes are held exactly.
fn assert_alike(own: &Character, right: &Character) {
    assert_eq!(own.animator().action(), right.animator().action());
    assert!(own.position().distance(right.position()) < 0.1);
    for node in 0..own.pose().skeleton().node_count() {
        assert!(
            own.pose()
                .model_position(node)
                .distance(right.pose().model_position(node))
                < 0.1,
            "node {node}"
        );
    }
}

#[test]
fn version_1_of_a_set_is_read_whole_and_plays_on() {
    let (mut right, mut set, mut again) = (troupe(), stage(), Vec::new());
    let bytes = stored("v1.characters", |bytes| right.save(bytes));
    set.restore(&bytes).unwrap();
    set.save(&mut again);
    assert!(again == bytes && set.len() == 8);
    for _ in 0..10 {
        for ((id, own), (right_id, right)) in set.iter().zip(right.iter()) {
            assert_eq!(id, right_id);
            assert_alike(own, right);
        }
        [&mut set, &mut right]
            .into_iter()
            .for_each(|set| set.update(0.05, Vec3::ZERO, slope));
    }
}

#[test]
fn version_1_of_a_character_is_read_whole() {
    let set = troupe();
    let (_, walker) = set.iter().next().unwrap();
    let (mut own, mut again) = (
        Character::new(&DEFINITIONS[0], Transform::IDENTITY),
        Vec::new(),
    );
    let bytes = stored("v1.character", |bytes| walker.save(bytes));
    own.restore(&bytes).unwrap();
    own.save(&mut again);
    assert!(again == bytes && own.tint(1) == Vec3::new(0.5, 1.0, 2.0));
    assert_alike(&own, walker);
}

#[test]
fn forged_characters_are_refused_or_play_on() {
    let (mut set, mut records) = (troupe(), vec![Vec::new(); 9]);
    set.save(&mut records[8]);
    set.iter()
        .zip(&mut records)
        .for_each(|((_, character), bytes)| character.save(bytes));
    let (rng, mut accepted) = (&mut fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let mut bytes = rng.choice(&records).unwrap().clone();
        let place = rng.usize(8..bytes.len() - 8);
        let number = rng
            .choice([0.0, -1.0, 1e-30, 3e38, -1e9, 1e4, f32::NAN])
            .unwrap()
            .to_le_bytes();
        let length = rng.choice([1, 4]).unwrap();
        bytes[place..place + length].copy_from_slice(&number[4 - length..]);
        accepted += usize::from(restore_anything(&sealed(bytes)));
    }
    assert!((300..2900).contains(&accepted), "{accepted}");
}

#[test]
fn the_stored_graph_files_and_bone_maps_are_written_back_as_themselves() {
    for name in ["v2.graph.json", "v2.steered.graph.json"] {
        assert!(
            define_anything(&std::fs::read(format!("tests/characters/stored/{name}")).unwrap()),
            "{name}"
        );
    }
    assert!(define_anything(include_bytes!("stored/v2.bones.json")));
}
