//! The spans, frames and layers of FBX takes.

use sinew::glam::{Quat, Vec3};
use sinew::import::ErrorKind;
use sinew::*;

use crate::scene::*;
use crate::support::rigs::sampled;
use crate::{assert_near, kinds, load};

/// With one node, whose x these keys move.
fn moving(span: Option<[f64; 2]>, interpolation: u32, keys: &[(f64, f64)], more: &str) -> Scene {
    let mut scene = Scene::new();
    let (node, (_, layer)) = (scene.node("box", 0, &[]), scene.take(span));
    scene.key_with(
        layer,
        (node, "Lcl Translation", "X"),
        interpolation,
        keys,
        more,
    );
    scene.key(layer, (node, "Lcl Rotation", "Y"), LINEAR, &[(0.0, 0.0)]);
    scene
}

fn clip(scene: &Scene) -> Clip {
    scene.load().model().clips()[0].clone()
}

fn x(clip: &Clip, time: f32) -> f32 {
    sampled(clip, time).local(0).translation.x
}

#[test]
fn a_curve_has_its_own_value_at_each_of_the_artists_frames_and_no_other_key() {
    for rate in [24.0, 25.0, 29.97, 60.0] {
        let frames = 7.0;
        let mut scene = moving(
            None,
            CUBIC,
            &[(3.0 / rate, 0.0), ((3.0 + frames) / rate, 1.0)],
            "",
        );
        scene.rate = rate;
        let clip = clip(&scene);
        assert_eq!(clip.frame_rate(), Some(rate as f32));
        assert_eq!(clip.channels()[0].times.len(), 8);
        for share in (0..8_u8).map(|frame| f32::from(frame) / 7.0) {
            assert_near!(
                sampled(&clip, share * clip.duration()).local(0).translation,
                Vec3::X * share * share * (3.0 - 2.0 * share),
                1e-4
            );
        }
    }
}

#[test]
fn keys_that_are_baked_at_another_rate_than_the_scenes_give_theirs() {
    let keys = Vec::from_iter((0..=60).map(|key| (f64::from(key) / 60.0, f64::from(key * key))));
    let clip = clip(&moving(None, LINEAR, &keys, ""));
    assert_eq!(
        (clip.frame_rate(), clip.channels()[0].times.len()),
        (Some(60.0), 61)
    );
}

#[test]
fn a_step_stays_a_step_on_a_frame_and_between_two() {
    let clip = clip(&moving(
        Some([0.0, 1.0]),
        STEP,
        &[(0.0, 0.0), (0.25, 1.0), (0.51, 2.0)],
        "",
    ));
    assert_eq!(
        [0.249, 0.25, 0.509, 0.511].map(|time| x(&clip, time)),
        [0.0, 1.0, 1.0, 2.0]
    );
}

#[test]
fn a_propeller_turns_forwards_however_fast() {
    for turns in [10.0, 100.0] {
        let mut scene = Scene::new();
        let (node, (_, layer)) = (scene.node("blade", 0, &[]), scene.take(None));
        scene.key(
            layer,
            (node, "Lcl Rotation", "Z"),
            LINEAR,
            &[(0.0, 0.0), (2.0, 360.0 * turns)],
        );
        let clip = clip(&scene);
        for time in [0.013, 0.77, 1.9] {
            let turn = Quat::from_rotation_z(std::f32::consts::PI * turns as f32 * time);
            assert_near!(
                sampled(&clip, time).local(0).rotation * Vec3::X,
                turn * Vec3::X,
                1e-3
            );
        }
    }
}

#[test]
fn a_take_without_a_span_or_with_one_beside_its_keys_runs_from_key_to_key() {
    for (span, warnings) in [(None, &[][..]), (Some([0.0, 0.5]), &["take-span"])] {
        let scene = moving(span, LINEAR, &[(3.0, 0.0), (5.0, 4.0)], "");
        assert_eq!(kinds(&scene.load()), warnings);
        assert_eq!((clip(&scene).duration(), x(&clip(&scene), 0.5)), (2.0, 1.0));
    }
    let part = clip(&moving(
        Some([3.5, 4.0]),
        LINEAR,
        &[(3.0, 0.0), (5.0, 4.0)],
        "",
    ));
    assert_eq!((part.duration(), x(&part, 0.0)), (0.5, 1.0));
}

#[test]
fn a_curve_that_cycles_goes_on_to_the_end_of_the_take() {
    let cycle = "Post-Extrapolation: {\n Type: R\n Repetition: -1\n}\n";
    let clip = clip(&moving(
        Some([0.0, 3.0]),
        LINEAR,
        &[(0.0, 0.0), (0.5, 1.0), (1.0, 0.0)],
        cycle,
    ));
    assert_eq!(x(&clip, 2.25), 0.5);
}

#[test]
fn muted_layers_and_those_beside_a_solo_one_are_left_out() {
    let on = |name| [(name, "bool", "1")];
    for (second, third, expected) in [
        (&[][..], &[][..], 111.0),
        (&on("Mute"), &[], 101.0),
        (&on("Solo"), &[], 11.0),
    ] {
        let mut scene = Scene::new();
        let (node, (take, base)) = (scene.node("box", 0, &[]), scene.take(Some([0.0, 1.0])));
        let layers = [base, scene.layer(take, second), scene.layer(take, third)];
        for (layer, end) in layers.into_iter().zip([1.0, 10.0, 100.0]) {
            scene.key(
                layer,
                (node, "Lcl Translation", "X"),
                LINEAR,
                &[(0.0, 0.0), (1.0, end)],
            );
        }
        assert_eq!(x(&clip(&scene), 1.0), expected);
    }
}

#[test]
fn a_take_of_years_is_refused_at_once() {
    let scene = moving(None, CUBIC, &[(0.0, 0.0), (1e8, 1.0)], "");
    assert_eq!(load(scene.text()).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn an_animated_user_property_drives_the_morph_of_its_name_here_and_on_another_character() {
    let with = |has_face: bool, has_curve: bool| {
        let mut scene = Scene::new();
        let root = scene.node("root", 0, &[("U jawOpen", "Number", "0")]);
        if has_face {
            let face = scene.node("face", root, &[]);
            let mesh = scene.mesh(face, "");
            scene.morph(mesh, "blink", &[(100.0, 1.0)]);
            scene.morph(mesh, "jawOpen", &[(100.0, 1.0)]);
        }
        if has_curve {
            let (_, layer) = scene.take(None);
            scene.key(
                layer,
                (root, "jawOpen", "jawOpen"),
                LINEAR,
                &[(0.0, 0.0), (1.0, 1.0)],
            );
        }
        scene.load()
    };
    let (clips, character) = (with(false, true), with(true, false));
    let borrowed = clips
        .retargeter_to(&character)
        .unwrap()
        .retarget(&clips.model().clips()[0]);
    for clip in [&borrowed.unwrap(), &with(true, true).model().clips()[0]] {
        assert_eq!(sampled(clip, 0.5).morph_weights(1), [0.0, 0.5]);
    }
}
