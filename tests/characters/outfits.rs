use sinew::glam::Vec3;
use sinew::retarget::Retargeter;
use sinew::*;

use crate::animation::{acting, played};
use crate::assert_near;
use crate::doll::Doll;
use crate::expressions::morphs;
use crate::support::counting::assert_steady;
use crate::support::rigs::sampled;
use crate::tailor::{MANNEQUIN, nodes, reexported, suit_with_tail};
use crate::window::braid::braid;
use crate::window::hills;

fn body() -> Asset {
    Asset::new(MANNEQUIN.clone())
}

/// The piece has the body's own meshes, so each of its vertices must lie on the body's.
#[track_caller]
fn assert_fits(model: &Model, pose: &Pose, own_parts: usize) {
    let parts = Vec::from_iter(model.skinned_vertices(pose));
    for (own, worn) in parts[..own_parts].iter().zip(&parts[own_parts..]) {
        let worst = own
            .positions
            .iter()
            .zip(&worn.positions)
            .map(|(a, b)| a.distance(*b))
            .fold(0.0, f32::max);
        assert!(worst < 1e-4, "{worst}");
    }
}

#[test]
fn a_piece_follows_every_clip_whatever_its_axes_units_and_rest_pose() {
    let mut waving = nodes(MANNEQUIN.skeleton());
    let wave = sampled(MANNEQUIN.clip("Wave").unwrap(), 1.0);
    waving
        .iter_mut()
        .enumerate()
        .for_each(|(index, node)| node.rest = wave.local(index));
    let waving = MANNEQUIN.worn_by(&Skeleton::new(waving).unwrap()).unwrap();
    for piece in [
        suit_with_tail("hips"),
        Asset::new(reexported(&MANNEQUIN, false)),
        Asset::new(reexported(&MANNEQUIN, true)),
        Asset::new(waving),
    ] {
        let model = body().wearing([&piece]).unwrap().into_model();
        assert_eq!(model.clips().len(), MANNEQUIN.clips().len());
        // `Idle` breathes, with a morph target that the piece has too.
        for clip in model.clips() {
            assert_fits(
                &model,
                &sampled(clip, 0.6 * clip.duration()),
                MANNEQUIN.parts().len(),
            );
        }
    }
}

#[test]
fn a_piece_swings_as_it_does_alone_and_two_with_one_name_stay_apart() {
    let (tail, hair) = (suit_with_tail("hips"), suit_with_tail("head"));
    let dressed = body().wearing([&tail, &hair]).unwrap();
    let run = MANNEQUIN.clip("Run").unwrap();
    for (piece, name) in [(tail, "tail2"), (hair, "tail2.001")] {
        let own_run = Retargeter::by_name(MANNEQUIN.skeleton(), piece.model().skeleton())
            .retarget(run)
            .unwrap();
        let [alone, worn] = [
            (&piece, &own_run, "tail2"),
            (&dressed, dressed.model().clip("Run").unwrap(), name),
        ]
        .map(|(asset, clip, end)| {
            let (mut avatar, mut pose) = (asset.avatar(), Pose::new(clip.skeleton()));
            assert_steady(40, |frame| {
                clip.sample(frame as f32 / 60.0, &mut pose);
                avatar.update(&mut pose, Transform::IDENTITY, 1.0 / 60.0);
            });
            pose.model_position(pose.skeleton().find(end).unwrap())
        });
        assert_near!(worn, alone, 1e-4);
    }
    // A body that has the tail already shares it, and keeps its own spring.
    let twice = suit_with_tail("hips")
        .wearing([&suit_with_tail("hips")])
        .unwrap();
    assert_eq!(twice.springs().joints().len(), 2);
    let unlike = suit_with_tail("hips")
        .wearing([&suit_with_tail("head")])
        .unwrap();
    assert_eq!(unlike.springs().joints().len(), 4);
}

#[test]
fn feet_look_and_the_springs_that_stay_go_on_through_a_change_of_outfit() {
    let (tail, plait) = (suit_with_tail("hips"), braid(MANNEQUIN.skeleton()).unwrap());
    let dressed = |pieces: &[&Asset]| {
        CharacterDef::builder(body().wearing(pieces.iter().copied()).unwrap())
            .gaits(["Idle", "Walk", "Run"])
            .look_at(1.2)
            .build()
            .unwrap()
    };
    let step = |character: &mut Character| {
        character.steer(Vec3::new(1.0, 0.0, 2.0), None);
        character.update(1.0 / 50.0, hills::cast);
    };
    let at = |character: &Character, joint: &str| {
        let pose = character.pose();
        pose.model_position(pose.skeleton().find(joint).unwrap())
    };
    let outfits = [dressed(&[&plait]), dressed(&[&tail, &plait])];
    for [from, to] in [[0, 1], [1, 0]] {
        let mut unchanged = Character::new(&outfits[from], Transform::IDENTITY);
        (0..40).for_each(|_| step(&mut unchanged));
        unchanged.look_at(Vec3::new(-9.0, 1.0, 9.0));
        (0..3).for_each(|_| step(&mut unchanged));

        let mut changed = unchanged.clone();
        changed.redefine(&outfits[to], 0.0).unwrap();
        for _ in 0..30 {
            for joint in ["hips", "foot.L", "foot.R", "head", "braid 0", "braid 9"] {
                assert_near!(at(&changed, joint), at(&unchanged, joint), 1e-4);
            }
            step(&mut changed);
            step(&mut unchanged);
        }
    }

    // Another piece that only has the same names starts at rest.
    let mut hero = Character::new(&dressed(&[&tail]), Transform::IDENTITY);
    (0..40).for_each(|_| step(&mut hero));
    hero.redefine(&dressed(&[&suit_with_tail("head")]), 0.0)
        .unwrap();
    hero.update(0.0, hills::cast);
    let skeleton = hero.pose().skeleton();
    for joint in ["tail0", "tail1"].map(|name| skeleton.find(name).unwrap()) {
        let rotation = hero.pose().local(joint).rotation;
        assert!(rotation.abs_diff_eq(skeleton.rest(joint).rotation, 1e-4));
    }
}

#[test]
fn each_mesh_has_a_node_to_hide_it_by() {
    let model = body()
        .wearing([&suit_with_tail("hips")])
        .unwrap()
        .into_model();
    let bare = model.with_hidden_nodes(["Mannequin.001"]).unwrap();
    let pose = ModelPose::new(&sampled(&bare.clips()[0], 0.0));
    let shown = Vec::from_iter(bare.parts().iter().map(|part| pose.is_visible(part.node)));
    assert_eq!(shown, [true, true, true, false, false, false, true]);
}

#[test]
fn compressed_and_additive_clips_are_carried_over_as_they_are() {
    let idle = MANNEQUIN.clip("Idle").unwrap();
    let additive = idle.additive(&sampled(idle, 0.9)).unwrap();
    let small = MANNEQUIN
        .clone()
        .without_clips()
        .with_clips([idle.clone()])
        .unwrap()
        .compressed(0.001)
        .unwrap()
        .with_clips([additive])
        .unwrap();
    let model = Asset::new(small.clone())
        .wearing([&suit_with_tail("hips")])
        .unwrap()
        .into_model();
    assert!(model.clips()[0].memory_size() < small.clips()[0].memory_size() * 3 / 2);
    let [own, worn] = [&small, &model].map(|model| {
        let mut pose = sampled(&model.clips()[0], 0.3);
        pose.add(&sampled(&model.clips()[1], 1.7), 1.0);
        pose
    });
    assert!(
        small
            .skeleton()
            .depth_first()
            .all(|node| own.local(node) == worn.local(node))
    );
    let tail = model.skeleton().find("tail1").unwrap();
    assert_eq!(worn.local(tail), model.skeleton().rest(tail));
    assert_fits(&model, &worn, 3);
}

#[test]
fn changing_the_outfit_keeps_the_state_the_fade_and_the_inertia() {
    let models = [
        vec![],
        vec![suit_with_tail("hips")],
        vec![suit_with_tail("head"), suit_with_tail("hips")],
    ]
    .map(|pieces| body().wearing(&pieces).unwrap().into_model());
    let graphs = models.each_ref().map(Graph::from_clips);
    let (mut steady, mut changing) = (Animator::new(&graphs[0]), Animator::new(&graphs[0]));
    for frame in 0..90 {
        for animator in [&mut steady, &mut changing] {
            match frame {
                5 => animator.cross_fade("Run", 0.5).unwrap(),
                40 => animator.inertialize("Wave", 0.5).unwrap(),
                _ => _ = animator.advance(1.0 / 60.0),
            }
        }
        let outfit = frame / 7 % 3;
        changing.switch_graph(&graphs[outfit], 0.0).unwrap();
        let [mut expected, mut pose] =
            [0, outfit].map(|outfit| Pose::new(models[outfit].skeleton()));
        steady.evaluate(&mut expected);
        changing.evaluate(&mut pose);
        for node in MANNEQUIN.skeleton().depth_first() {
            assert_near!(
                pose.model_position(node),
                expected.model_position(node),
                1e-4
            );
        }
        assert_fits(&models[outfit], &pose, 3);
    }
    assert_eq!(
        (changing.state(), changing.time()),
        (steady.state(), steady.time())
    );
}

#[test]
fn an_avatar_moves_the_face_of_what_it_wears_even_from_version_0() {
    let body = acting(&Doll::current());
    let dressed = body.wearing([Doll::legacy().load().asset()]).unwrap();
    let cooked = cooked::Reader::new()
        .read(&cooked::to_bytes(&dressed).unwrap())
        .unwrap();
    let written = import::Loader::new()
        .load_bytes(&export::to_vrm(&dressed).unwrap().bytes)
        .unwrap();
    for asset in [&dressed, &cooked, written.asset()] {
        let pose = played(asset, &asset.model().clips()[0], 1.0);
        // The piece's own `ouch` flattens its mouth, and its `happy` counts once.
        assert_eq!(
            [morphs(&pose, "mouth"), morphs(&pose, "mouth.001")],
            [[0.0, 1.0], [0.25, 1.0]]
        );
        for name in ["left palm", "right pupil", "mouth"] {
            let [own, worn] = [name.to_owned(), format!("{name}.001")]
                .map(|name| pose.model_position(pose.skeleton().find(&name).unwrap()));
            assert_near!(worn, own, 1e-5);
        }
    }
}

#[test]
fn a_piece_that_cannot_follow_is_refused() {
    let prop = Model::from_mesh(suit_with_tail("hips").model().parts()[3].mesh.clone()).unwrap();
    let error = body()
        .wearing([&body(), &Asset::new(prop)])
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with("pieces[1]: none of its nodes") && error.contains("carried_by"),
        "{error}"
    );

    let other = reexported(&MANNEQUIN, false);
    let mut larger = nodes(other.skeleton());
    larger.last_mut().unwrap().rest.scale *= Vec3::splat(1.2);
    let error = body()
        .wearing([&Asset::new(
            other.worn_by(&Skeleton::new(larger).unwrap()).unwrap(),
        )])
        .unwrap_err();
    assert!(error.to_string().contains("other axes or units"), "{error}");
}

/// The mannequin's meshes on a skeleton whose nodes have been edited, and which they are bound to as it rests.
fn altered(edit: impl Fn(&mut Node)) -> Asset {
    let mut nodes = nodes(MANNEQUIN.skeleton());
    nodes.iter_mut().for_each(edit);
    let skeleton = Skeleton::new(nodes).unwrap();
    let rest = Pose::new(&skeleton);
    let joints = MANNEQUIN.skins()[0]
        .joints()
        .iter()
        .map(|&node| (node, rest.model_transform(node).inverse()));
    Asset::new(
        Model::new(
            &skeleton,
            vec![Skin::new(&skeleton, joints).unwrap()],
            MANNEQUIN.parts().to_vec(),
        )
        .unwrap(),
    )
}

#[test]
fn a_piece_whose_limbs_have_other_names_or_axes_is_refused() {
    let renamed = altered(|node| node.name = node.name.replace("upper_arm", "LongUpperArm"));
    let error = body().wearing([&renamed]).unwrap_err().to_string();
    assert!(
        error.contains(r#"its leftUpperArm is "LongUpperArm.L", and the body's is "upper_arm.L""#),
        "{error}"
    );
    for name in ["forearm.L", "forearm.R", "shin.L", "shin.R"] {
        let renamed = altered(|node| node.name = node.name.replace(name, &format!("Long{name}")));
        assert!(body().wearing([&renamed]).is_err(), "{name}");
    }
    let bent = altered(|node| {
        if node.name.starts_with("hand") {
            node.rest.translation = Vec3::Z * 0.3
        }
    });
    assert!(
        body()
            .wearing([&bent])
            .unwrap_err()
            .to_string()
            .contains("other axes")
    );
}

#[test]
fn what_is_worn_has_no_say_in_retargeting() {
    let raised = altered(|node| {
        if node.name.starts_with("upper_arm") {
            node.rest.rotation *= glam::Quat::from_rotation_x(0.8)
        }
    });
    let dressed = body().wearing([&raised, &raised]).unwrap();
    let cooked = cooked::Reader::new()
        .read(&cooked::to_bytes(&dressed).unwrap())
        .unwrap();
    let source = acting(&Doll::current());
    let [bare, dressed, cooked] = [&body(), &dressed, &cooked].map(|asset| {
        let retargeter =
            retarget::Retargeter::between(&source.humanoid().unwrap(), &asset.humanoid().unwrap());
        let pose = played(
            asset,
            &retargeter.retarget(&source.model().clips()[0]).unwrap(),
            1.0,
        );
        pose.model_transform(pose.skeleton().find("hand.L").unwrap())
    });
    assert!(bare.abs_diff_eq(dressed, 1e-5) && bare.abs_diff_eq(cooked, 1e-5));
}

#[test]
fn avatars_of_other_names_builds_and_versions_share_their_bones() {
    let mut piece = Doll::legacy();
    let neck = piece.node("neck");
    piece.file.json["nodes"][neck]["translation"][1] = 0.3.into();
    for node in piece.file.json["nodes"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .filter(|node| node["mesh"].is_null())
    {
        node["name"] = format!("J {} bone", node["name"].as_str().unwrap()).into();
    }
    let dressed = acting(&Doll::current())
        .wearing([piece.load().asset()])
        .unwrap();
    let pose = played(&dressed, &dressed.model().clips()[0], 1.0);
    for name in ["left palm", "mouth", "right shoe"] {
        let [own, worn] = [name.to_owned(), format!("{name}.001")]
            .map(|name| pose.model_position(pose.skeleton().find(&name).unwrap()));
        assert_near!(worn, own, 1e-5);
    }
}

#[test]
fn a_worn_avatar_is_credited_and_its_licence_is_named_as_left_out() {
    let mut piece = crate::doll::Doll::current();
    piece.vrm()["meta"]["authors"] = serde_json::json!(["the hat's maker"]);
    let dressed = crate::doll::Doll::current()
        .load()
        .asset()
        .wearing([piece.load().asset()])
        .unwrap();
    let written = export::to_glb(&dressed).unwrap();
    assert!(String::from_utf8_lossy(&written.bytes).contains("the hat's maker"));
    assert!(
        written
            .warnings
            .iter()
            .any(|warning| warning.contains("the VRM licence (in what it wears)")),
        "{:?}",
        written.warnings
    );
}
