//! What a definition refuses, and what its hash covers.

use sinew::animator::Layer;
use sinew::character::CharacterBuilder;
use sinew::detail::Tier;
use sinew::glam::Vec3;
use sinew::rigging::{FootOptions, SpringChain, SpringOptions, Springs};
use sinew::*;

use crate::support::rigs::chain;
use crate::tailor::MANNEQUIN;

fn mannequin() -> CharacterBuilder {
    CharacterDef::builder(MANNEQUIN.clone())
}

#[test]
fn a_wrong_name_or_an_impossible_set_up_is_refused() {
    let snake = Model::new(&chain(5), Vec::new(), Vec::new()).unwrap();
    let of_snake = || CharacterDef::builder(snake.clone());
    let here = Transform::IDENTITY;
    for (builder, says) in [
        (mannequin().socket("grip", "hand.r", here), "hand.R"),
        (
            mannequin().socket("ring", "leftRingProximal", here),
            "has no leftRingProximal",
        ),
        (
            mannequin()
                .socket("a", "head", here)
                .socket("a", "hips", here),
            "another has its name",
        ),
        (
            mannequin().socket("a", "head", Transform::from_translation(Vec3::NAN)),
            "not finite",
        ),
        (
            mannequin().graph(|graph| graph.layer(Layer::new("body", "Wlak")).build()),
            "Walk",
        ),
        (
            mannequin().graph(|_| Ok(Graph::from_clips(&snake))),
            "another skeleton",
        ),
        (mannequin().look_at(70.0), "radians"),
        (mannequin().feet_at([""; 0]), "no foot"),
        (
            mannequin().detail([Tier::new(9.0, 2), Tier::new(3.0, 4)]),
            "rise",
        ),
        (of_snake().feet(), "humanoid"),
        (of_snake().look_at(1.0), "humanoid"),
        (of_snake().socket("grip", "rightHand", here), "humanoid"),
    ] {
        let error = builder.build().unwrap_err().to_string();
        assert!(error.contains(says), "{error}");
    }
    assert!(of_snake().build().is_ok());
}

#[test]
fn the_hash_is_the_same_for_the_same_files_and_differs_with_one_key_or_setting() {
    let hash = |builder: CharacterBuilder| builder.build().unwrap().hash();
    assert_eq!(
        hash(mannequin().feet()),
        hash(CharacterDef::builder(import::mannequin()).feet())
    );

    let mut clips = MANNEQUIN.clips().to_vec();
    let mut channels = clips[3].channels();
    channels[2].values[5] += 1e-4;
    clips[3] = clips[3].rebuilt(channels).unwrap();
    let one_key_off = MANNEQUIN.clone().without_clips().with_clips(clips).unwrap();
    let springy = |stiffness: f32| {
        let chain = SpringChain::new(
            ["neck", "head"],
            SpringOptions::default().with_stiffness(stiffness),
        );
        let springs = Springs::new(MANNEQUIN.skeleton(), [chain]).unwrap();
        CharacterDef::builder(Asset::new(MANNEQUIN.clone()).with_springs(springs).unwrap())
    };
    let all = [
        mannequin(),
        CharacterDef::builder(one_key_off),
        springy(1.0),
        springy(2.0),
        mannequin().feet(),
        mannequin()
            .feet()
            .foot_options(FootOptions::default().with_weight(0.5), Default::default()),
        mannequin().look_at(1.0),
        mannequin().look_at(1.1),
        mannequin().socket("grip", "hand.L", Transform::IDENTITY),
        mannequin().socket("grip", "hand.R", Transform::IDENTITY),
        mannequin().detail([Tier::new(9.0, 2)]),
        mannequin().graph(|graph| graph.layer(Layer::new("body", "Walk")).build()),
    ];
    let count = all.len();
    assert_eq!(std::collections::HashSet::from(all.map(hash)).len(), count);
}
