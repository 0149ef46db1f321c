//! Sets of characters in the renderer.

use std::sync::Arc;

use sinew::glam::{Vec3, Vec4};
use sinew::gpu::Skinner;
use sinew::*;

use crate::crowds::mannequin;
use crate::harness::{Rig, assert_color, rigid, square, unlit};
use crate::probe::{Probe, assert_shows};

#[test]
fn a_set_is_drawn_as_its_characters_are_and_its_models_go_with_it() {
    let sign = square(0.3, unlit(Vec4::ONE));
    let material = Arc::downgrade(&sign.material);
    let definitions =
        [mannequin(), rigid([sign])].map(|model| CharacterDef::builder(model).build().unwrap());
    let mut set = Characters::new();
    for (kind, x) in [(0, -0.7), (1, 0.0), (0, 0.7)] {
        set.spawn(
            &definitions[kind],
            Transform::from_translation(Vec3::new(x, -0.7, 0.0)),
        );
    }
    set.update(0.5, Vec3::ZERO, |_| None);

    let mut rig = Rig::new();
    let together = rig.draw(|renderer| renderer.add_characters(&set).unwrap());
    let one_by_one = Rig::new().draw(|renderer| {
        for (_, character) in set.iter() {
            let model = renderer.upload(character.definition().model()).unwrap();
            renderer.add(&model, character);
        }
    });
    assert!(together.covered() > 100);
    assert_eq!(together.unlike(&one_by_one), 0);

    drop((set, definitions));
    (0..2).for_each(|_| _ = rig.draw(|_| ()));
    assert_eq!(material.strong_count(), 0);
}

#[test]
fn each_character_has_its_own_tint_and_hidden_parts_which_a_restore_brings_back() {
    let definition = CharacterDef::builder(rigid([square(0.2, unlit(Vec4::ONE))]))
        .build()
        .unwrap();
    let mut set = Characters::new();
    let [_, red, gone] =
        [-0.6, 0.0, 0.6].map(|x| set.spawn(&definition, Transform::from_translation(Vec3::X * x)));
    set[red].set_tint([0], Vec3::X);
    set[gone].set_hidden([0], true);
    let mut bytes = Vec::new();
    set.save(&mut bytes);
    set[red].set_tint([0], Vec3::ONE);
    set[gone].set_hidden([0], None);
    set.restore(&bytes).unwrap();

    let picture = Rig::new().draw(|renderer| renderer.add_characters(&set).unwrap());
    assert_color(picture.at(-0.6, 0.0), [255; 4]);
    assert_color(picture.at(0.0, 0.0), [255, 0, 0, 255]);
    assert_eq!(picture.at(0.6, 0.0)[3], 0);
}

#[test]
fn a_games_own_shader_gets_every_vertex_of_characters_with_and_without_solvers() {
    let model = mannequin();
    let plain = || CharacterDef::builder(model.clone());
    let definitions = [plain(), plain().feet()].map(|builder| builder.build().unwrap());
    let mut set = Characters::new();
    for row in 0..20_u8 {
        let id = set.spawn(
            &definitions[usize::from(row % 2)],
            Transform::from_translation(Vec3::X * f32::from(row)),
        );
        set[id]
            .animator_mut()
            .play(model.clips()[usize::from(row % 5)].name())
            .unwrap();
    }
    set.update(0.3, Vec3::ZERO, |_| None);
    let vertices = model
        .parts()
        .iter()
        .map(|part| part.mesh.data().positions.len() as u32)
        .max()
        .unwrap();
    let frame = Probe::of_positions([vertices, 20])
        .frame(|skinner, _| skinner.add_characters(&set).unwrap());
    assert_shows(
        &frame,
        &model,
        set.iter()
            .map(|(_, character)| character.pose())
            .enumerate(),
        "a set",
    );
}

#[test]
fn motion_vectors_follow_each_character_as_others_go_and_show_no_teleport() {
    let model = rigid([square(0.5, |_| {})]);
    let rise = Clip::new(
        "rise",
        model.skeleton(),
        [Channel::translations(
            0,
            [(0.0, Vec3::ZERO), (8.0, Vec3::Y * 8.0)],
        )],
    );
    let definition = CharacterDef::builder(model.with_clips([rise.unwrap()]).unwrap())
        .build()
        .unwrap();
    let moved = "bitcast<vec3u>(sinew_vertex(vertex, instance).position - sinew_previous_position(vertex, instance))";
    let mut probe = Probe::new(Default::default(), Skinner::wgsl(0), moved, [4, 4]);
    let at = |row: f32, z: f32| Transform::from_translation(Vec3::new(row, 0.0, z));
    let mut set = Characters::new();
    let [leaver, walker, jumper] = [0.0, 1.0, 2.0].map(|row| set.spawn(&definition, at(row, 0.0)));
    let mut frame = |set: &mut Characters| {
        set.update(0.25, Vec3::ZERO, |_| None);
        let drawn = probe.frame(|skinner, _| skinner.add_characters(set).unwrap());
        Vec::from_iter(drawn.values().map(|drawn| drawn.positions()[0]))
    };
    assert_eq!(frame(&mut set), [Vec3::ZERO; 3]);
    set.remove(leaver);
    set.spawn(&definition, at(3.0, 0.0));
    set[walker].set_placement(at(1.0, 0.5));
    set[jumper].teleport(at(2.0, 0.5));
    assert_eq!(
        frame(&mut set),
        [Vec3::new(0.0, 0.25, 0.5), Vec3::ZERO, Vec3::ZERO]
    );
    assert_eq!(frame(&mut set), [Vec3::Y * 0.25; 3]);
}

#[test]
fn a_far_character_is_drawn_with_few_of_its_vertices() {
    let definition = CharacterDef::builder(mannequin()).build().unwrap();
    let mut set = Characters::new();
    set.spawn(&definition, Transform::IDENTITY);
    let vertices = definition
        .model()
        .parts()
        .iter()
        .map(|part| part.mesh.data().positions.len());
    let mut probe = Probe::new(
        Default::default(),
        Skinner::wgsl(0),
        "vec3u(1u)",
        [vertices.max().unwrap() as u32, 1],
    );
    let [near, far] = [3.0, 60.0].map(|distance| {
        let frame = probe.frame(|skinner, _| {
            skinner.begin(&gpu::Camera::looking_at(
                Vec3::new(0.0, 1.0, distance),
                Vec3::Y,
                1.0,
            ));
            skinner.add_characters(&set).unwrap();
        });
        frame
            .values()
            .flat_map(|drawn| &drawn.values)
            .filter(|value| value[0] == 1)
            .count()
    });
    assert!(4 * far < near, "{far} of {near}");
}
