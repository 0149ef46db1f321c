use sinew::animator::{Layer, Machine, Motion};
use sinew::glam::{Vec2, Vec3, Vec4};
use sinew::import::Import;
use sinew::mesh::{AlphaMode, Material};
use sinew::*;

use crate::assert_near;
use crate::doll::Doll;
use crate::support::counting::assert_steady;

pub fn showing(import: &Import, weights: &[(&str, f32)]) -> Pose {
    let (avatar, mut pose) = (import.avatar(), Pose::new(import.model().skeleton()));
    for &(name, weight) in weights {
        avatar.set_expression(&mut pose, name, weight).unwrap();
    }
    avatar.apply(&mut pose);
    pose
}

pub fn morphs(pose: &Pose, node: &str) -> Vec<f32> {
    pose.morph_weights(pose.skeleton().find(node).unwrap())
        .to_vec()
}

pub fn material<'a>(model: &'a Model, name: &str) -> &'a Material {
    model
        .parts()
        .iter()
        .map(|part| &*part.mesh.data().material)
        .find(|material| material.name == name)
        .unwrap()
}

#[test]
fn binary_weights_and_overrides_follow_the_specification() {
    let import = Doll::current().load();
    assert_eq!(import.warnings(), []);
    // Asked for, and then the left eye, the right eye and the smile.
    let cases: [(&[_], _); 8] = [
        (&[("blink", 0.5), ("blinkLeft", 0.25)], [0.75, 0.5, 0.0]),
        (&[("happy", 0.5), ("aa", 1.0)], [0.0, 0.0, 0.75]),
        (&[("blinkRight", 0.5)], [0.0; 3]),
        (&[("blinkRight", 0.51)], [0.0, 1.0, 0.0]),
        (&[("blink", 0.5), ("happy", 0.25)], [0.375, 0.375, 0.25]),
        (&[("blinkRight", 1.0), ("happy", 0.125)], [0.0, 0.0, 0.125]),
        (&[("aa", 1.0), ("ouch", 0.01)], [0.0; 3]),
        (
            &[("happy", 7.0), ("blink", f32::NAN), ("aa", -1.0)],
            [0.0, 0.0, 1.0],
        ),
    ];
    for (asked, expected) in cases {
        let pose = showing(&import, asked);
        assert_eq!(
            [
                morphs(&pose, "left eyeball")[0],
                morphs(&pose, "right pupil")[0],
                morphs(&pose, "mouth")[1]
            ],
            expected,
            "{asked:?}"
        );
    }
    assert_eq!(import.avatar().expression("Joy").unwrap().name(), "happy");
    let error = import.avatar().expression("hapy").unwrap_err().to_string();
    assert_eq!(
        error,
        r#"no expression is named "hapy"; the nearest is "happy""#
    );
}

#[test]
fn a_binary_expression_overrides_with_what_it_shows() {
    let mut doll = Doll::current();
    doll.vrm()["expressions"]["preset"]["happy"]["isBinary"] = true.into();
    let import = doll.load();
    let left = |happy: f32| {
        morphs(
            &showing(&import, &[("happy", happy), ("blink", 1.0)]),
            "left pupil",
        )[0]
    };
    assert_eq!([left(0.4), left(0.6)], [1.0, 0.0]);
}

#[test]
fn a_pose_that_is_never_sampled_again_does_not_drift_and_nothing_allocates() {
    let import = Doll::current().load();
    let (mut avatar, mut pose) = (import.avatar(), showing(&import, &[]));
    let (rest, all) = (pose.clone(), Vec::from_iter(avatar.expressions()));
    let (mut rng, dress) = (
        fastrand::Rng::with_seed(1),
        material(import.model(), "dress"),
    );
    assert_steady(20_000, |_| {
        all[rng.usize(..all.len())].set(&mut pose, rng.f32());
        avatar.set_expression(&mut pose, "aa", rng.f32()).unwrap();
        avatar.look_at(&mut pose, Vec3::new(rng.f32() - 0.5, 2.0 * rng.f32(), 1.0));
        avatar.update(&mut pose, Transform::IDENTITY, 0.016);
        std::hint::black_box(dress.appearance(&pose));
    });
    all.iter()
        .for_each(|expression| expression.set(&mut pose, 0.0));
    avatar.set_gaze(&mut pose, [0.0; 2]);
    avatar.apply(&mut pose);
    let eye = rest.skeleton().find("leftEye").unwrap();
    assert!(
        rest.skeleton()
            .depth_first()
            .all(|node| pose.morph_weights(node) == rest.morph_weights(node))
    );
    assert_eq!(pose.local(eye), rest.local(eye));
}

#[test]
fn colours_and_textures_move_by_the_shown_weight() {
    let import = Doll::current().load();
    let (model, pose) = (
        import.model(),
        showing(&import, &[("happy", 0.5), ("ouch", 0.5)]),
    );
    assert_near!(
        material(model, "blush").appearance(&pose).base_color,
        Vec4::new(1.0, 0.2, 0.25, 0.35)
    );
    assert_near!(
        material(model, "skin").appearance(&pose).shade_color,
        Vec3::new(0.525, 0.375, 0.64)
    );
    let dress = material(model, "dress");
    let moved = dress
        .appearance(&pose)
        .transform(dress.base_color_texture.as_ref().unwrap());
    assert_near!(moved.transform_point(Vec2::ONE), Vec2::new(1.55, 1.0));
}

#[test]
fn version_0_gets_the_names_the_weights_and_the_materials_of_version_1() {
    let import = Doll::legacy().load();
    assert_eq!(import.warnings(), []);
    assert_eq!(
        Vec::from_iter(
            import
                .avatar()
                .expressions()
                .map(|own| own.name().to_owned())
        ),
        ["happy", "blinkLeft", "ouch"]
    );
    let (model, pose) = (
        import.model(),
        showing(
            &import,
            &[("happy", 1.0), ("ouch", 1.0), ("blinkLeft", 0.6)],
        ),
    );
    assert_eq!(
        [morphs(&pose, "mouth"), morphs(&pose, "left pupil")],
        [[0.5, 1.0], [1.0, 0.0]]
    );
    let (blush, dress) = (material(model, "blush"), material(model, "dress"));
    assert_eq!(blush.alpha_mode, AlphaMode::Blend);
    assert_near!(
        blush.appearance(&pose).base_color,
        Vec4::new(1.0, 0.2, 0.25, 0.7)
    );
    // Unity's v runs upwards, so the top of the mesh is at 0.25 + 0.5 of the way up, and then at 0.5 + 0.25.
    let texture = dress.base_color_texture.as_ref().unwrap();
    assert_near!(
        texture.transform.transform_point(Vec2::X),
        Vec2::new(1.0, 0.25)
    );
    assert_near!(
        dress
            .appearance(&pose)
            .transform(texture)
            .transform_point(Vec2::ONE),
        Vec2::new(2.1, 0.5)
    );
    // The edge of the shade ran from a cosine of -0.2, a fifth of the way to 1.
    let toon = dress.mtoon.as_ref().unwrap();
    assert_near!(
        Vec2::new(toon.toony - 1.0, 1.0 - toon.toony) - toon.shading_shift,
        Vec2::new(-0.2, 0.04)
    );
    assert_near!(toon.shade_color, Vec3::new(0.45, 0.45, 0.7));
}

#[test]
fn expressions_fade_on_a_layer_of_the_animator_and_are_saved_with_it() {
    let import = Doll::current().load();
    let avatar = import.avatar();
    let model = import
        .model()
        .clone()
        .with_clips(avatar.expressions().map(|expression| expression.clip()))
        .unwrap();
    let moods = Machine::new()
        .state("calm", Motion::none())
        .state("happy", "happy");
    let graph = Graph::builder(&model)
        .layer(Layer::new("body", "blink"))
        .layer(Layer::new("face", moods))
        .build()
        .unwrap();
    let (mut animator, mut other, mut bytes) =
        (Animator::new(&graph), Animator::new(&graph), Vec::new());
    animator
        .layer_mut("face")
        .unwrap()
        .cross_fade("happy", 1.0)
        .unwrap();
    animator.advance(0.5);
    animator.save(&mut bytes);
    other.restore(&bytes).unwrap();
    let mut pose = Pose::new(model.skeleton());
    other.evaluate(&mut pose);
    avatar.apply(&mut pose);
    // Half the blink is left, and `happy` overrides half of that.
    assert_eq!(
        [morphs(&pose, "mouth")[1], morphs(&pose, "left pupil")[0]],
        [0.5, 0.25]
    );
}
