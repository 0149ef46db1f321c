//! Sets of characters in the renderer.

use std::sync::Arc;

use sinew::glam::{Vec3, Vec4};
use sinew::*;

use crate::crowds::mannequin;
use crate::harness::{Rig, rigid, square, unlit};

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
