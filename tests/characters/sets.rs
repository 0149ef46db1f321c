//! Many characters, and the town of the example.

use sinew::character::CharacterId;
use sinew::detail::Tier;
use sinew::glam::Vec3;
use sinew::*;

use crate::frames::playing;
use crate::support::counting::assert_steady;
use crate::town;
use crate::window::hills;

const DT: f32 = 1.0 / 60.0;

fn saved(set: &mut Characters) -> Vec<u8> {
    let mut bytes = Vec::new();
    set.save(&mut bytes);
    bytes
}

/// All that is drawn.
fn bits(set: &Characters) -> Vec<u32> {
    let matrices = set.iter().flat_map(|(_, character)| {
        let pose = ModelPose::new(character.pose());
        let nodes = 0..character.pose().skeleton().node_count();
        nodes.map(move |node| character.placement() * pose.transform(node))
    });
    matrices
        .flat_map(|matrix| matrix.to_cols_array().map(f32::to_bits))
        .collect()
}

/// The viewer flies across the town, so that everyone changes tier or leaves the view, and people come, go and jump.
fn play(town: &mut Characters, frame: u8) -> Vec<u32> {
    let (id, character) = town.iter().nth(frame.into()).unwrap();
    let (definition, placement) = (character.definition().clone(), character.placement());
    match frame % 7 {
        0 => _ = town.remove(id),
        3 => _ = town.spawn(&definition, placement),
        5 => town[id].teleport(Transform::from_translation(Vec3::X * f32::from(frame))),
        _ => {}
    }
    let eye = Vec3::new(f32::from(frame) - 30.0, 2.0, 3.0);
    town::frame(town, DT, &gpu::Camera::looking_at(eye, Vec3::ZERO, 2.0));
    bits(town)
}

#[test]
fn the_town_rolls_back_bit_for_bit_in_its_own_set_and_in_a_late_joiners() {
    let mut town = town::town().unwrap();
    let mut history = Vec::new();
    for frame in 0..48 {
        let before = saved(&mut town);
        history.push((before, play(&mut town, frame)));
    }
    for (mut town, start) in [(town.clone(), 0), (town, 21), (town::town().unwrap(), 30)] {
        town.restore(&history[start].0).unwrap();
        assert!(start == 0 || bits(&town) == history[start - 1].1);
        for (frame, (before, drawn)) in (0..).zip(&history).skip(start) {
            assert!(
                saved(&mut town) == *before,
                "from {start}, before frame {frame}"
            );
            assert!(
                play(&mut town, frame) == *drawn,
                "from {start}, in frame {frame}"
            );
        }
    }
}

#[test]
fn the_towns_near_feet_stand_on_the_hills() {
    let mut town = town::town().unwrap();
    let above = gpu::Camera::looking_at(Vec3::new(0.0, 6.0, 5.0), Vec3::ZERO, 2.0);
    (0..60).for_each(|_| town::frame(&mut town, DT, &above));
    for (_, character) in town.iter().take(12) {
        let pose = character.pose();
        let height = |foot: &str| {
            let ankle = character
                .placement()
                .transform_point(pose.model_position(pose.skeleton().find(foot).unwrap()));
            ankle.y - hills::ground(ankle).y
        };
        let lower = height("foot.L").min(height("foot.R"));
        assert!((0.04..0.3).contains(&lower), "{lower}");
    }
}

#[test]
fn an_id_names_one_character_and_survives_a_rollback() {
    let definition = playing("Idle").build().unwrap();
    let mut set = Characters::new();
    let at = |x: f32| Transform::from_translation(Vec3::X * x);
    let [first, second] = [1.0, 2.0].map(|x| set.spawn(&definition, at(x)));
    let bytes = saved(&mut set);
    assert!(set.remove(first).is_some() && set.remove(first).is_none());
    let third = set.spawn(&definition, at(3.0));
    assert!(set.get(first).is_none() && third != first && set.len() == 2);
    assert_eq!(CharacterId::from(u64::from(third)), third);

    set[second]
        .redefine(&playing("Walk").feet().build().unwrap(), 0.1)
        .unwrap();
    let later = saved(&mut set);
    set.restore(&bytes).unwrap();
    assert!(set.get(third).is_none() && *set[second].definition() == definition);
    assert_eq!(set[first].placement(), at(1.0));

    let mut stranger = Characters::new();
    stranger.spawn(&definition, at(9.0));
    let own = saved(&mut stranger);
    assert!(
        stranger
            .restore(&later)
            .unwrap_err()
            .to_string()
            .contains("define")
    );
    assert_eq!(saved(&mut stranger), own);
}

#[test]
fn a_far_characters_socket_moves_in_every_frame_and_nothing_allocates() {
    let far = [Tier::new(10.0, 8).without_ik().without_joints_under(2.0)];
    let definition = playing("Run")
        .socket("grip", "rightHand", Transform::IDENTITY)
        .detail(far);
    let mut set = Characters::new();
    let id = set.spawn(&definition.build().unwrap(), Transform::IDENTITY);
    let viewer = Vec3::X * 50.0;
    (0..16).for_each(|_| set.update(DT, viewer, hills::cast));
    let mut bytes = Vec::with_capacity(1 << 16);
    assert_steady(60, |_| {
        let before = set[id].socket("grip").unwrap();
        set.update(DT, viewer, hills::cast);
        assert!(
            set[id]
                .socket("grip")
                .unwrap()
                .translation
                .distance(before.translation)
                > 1e-4
        );
        bytes.clear();
        set.save(&mut bytes);
        set.restore(&bytes).unwrap();
    });
}

#[test]
fn one_that_is_out_of_view_casts_no_ray_and_its_socket_still_moves() {
    let definition = playing("Run")
        .feet()
        .socket("grip", "rightHand", Transform::IDENTITY)
        .build()
        .unwrap();
    let mut set = Characters::new();
    let [_, behind] =
        [-9.0, 9.0].map(|z| set.spawn(&definition, Transform::from_translation(Vec3::Z * z)));
    let camera = gpu::Camera::looking_at(Vec3::Y, Vec3::new(0.0, 1.0, -1.0), 1.0);
    let rays = std::sync::atomic::AtomicUsize::new(0);
    let mut frame = |_| {
        let before = set[behind].socket("grip").unwrap().translation;
        set.update(DT, &camera, |ray| {
            assert!(ray.origin.z < 0.0);
            rays.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
            None
        });
        assert!(
            set[behind]
                .socket("grip")
                .unwrap()
                .translation
                .distance(before)
                > 1e-4
        );
    };
    frame(0);
    assert_steady(20, frame);
    assert!(rays.into_inner() >= 40);
}

#[test]
fn a_sets_palettes_are_those_of_its_characters_poses_with_or_without_solvers() {
    let plain = CharacterDef::builder(crate::tailor::MANNEQUIN.clone());
    let definitions = [plain, playing("Run").feet()].map(|builder| builder.build().unwrap());
    let mut set = Characters::new();
    for number in 0..40_u8 {
        let id = set.spawn(&definitions[usize::from(number % 2)], Transform::IDENTITY);
        set[id].animator_mut().seek(0.1 * f32::from(number));
    }
    set.update(DT, Vec3::ZERO, hills::cast);
    for definition in &definitions {
        let palettes = set.palettes(definition).to_vec();
        let own = set.iter().filter(|(_, own)| own.definition() == definition);
        let expected = Vec::from_iter(
            own.flat_map(|(_, own)| definition.skin().palette(&ModelPose::new(own.pose()))),
        );
        assert_eq!(palettes.len(), expected.len());
        for (&actual, expected) in palettes.iter().zip(expected) {
            crate::assert_near!(
                glam::Affine3A::from(actual),
                glam::Affine3A::from(expected),
                1e-4
            );
        }
    }
}

#[test]
fn a_sets_palette_skins_each_part_as_the_whole_one_does() {
    let model = crate::support::rigs::model(&mut fastrand::Rng::with_seed(3));
    let definition = CharacterDef::builder(model.clone()).build().unwrap();
    let mut set = Characters::new();
    let id = set.spawn(&definition, Transform::IDENTITY);
    set.update(0.3, Vec3::ZERO, |_| None);
    let whole = model.whole_skin().palette(&ModelPose::new(set[id].pose()));
    let palette = set.palettes(&definition);
    for (index, part) in model.parts().iter().enumerate() {
        let four = part.mesh.data().influences.iter().flatten();
        let weighted = four
            .flat_map(|four| four.joints.into_iter().zip(four.weights))
            .filter(|&(_, weight)| weight > 0.0);
        for joint in weighted
            .map(|(joint, _)| joint as usize)
            .chain(part.skin.is_none().then_some(0))
        {
            let place = definition.palette_places(index)[joint].unwrap() as usize;
            crate::assert_near!(
                glam::Affine3A::from(palette[place]),
                glam::Affine3A::from(whole[model.palette_range(index)][joint]),
                1e-4
            );
        }
    }
}

/// Each has other neighbours in its register than it would alone, and some lanes have nothing to do.
#[test]
fn each_of_a_set_gets_the_bits_that_it_would_alone() {
    let town = town::town().unwrap();
    let mut definitions = Vec::from_iter(
        town.iter()
            .take(6)
            .map(|(_, character)| character.definition().clone()),
    );
    definitions.push(
        CharacterDef::builder(crate::tailor::MANNEQUIN.clone())
            .gaits(["Idle", "WalkTravel", "RunTravel"])
            .look_at(1.0)
            .build()
            .unwrap(),
    );
    let rng = &mut fastrand::Rng::with_seed(5);
    let mut set = Characters::new();
    for number in 0..45 {
        let place = hills::ground(Vec3::new(rng.f32(), 0.0, rng.f32()) * 4.0);
        let id = set.spawn(
            &definitions[(number % 9).min(6)],
            Transform::new(
                place,
                glam::Quat::from_rotation_y(6.0 * rng.f32()),
                Vec3::ONE,
            ),
        );
        set[id].animator_mut().seek(rng.f32());
        set[id].look_at(rng.bool().then(|| Vec3::new(3.0, 2.0, 5.0)));
        set[id].set_foot_weight([1.0, 1.0, 0.5, 0.0][number % 4]);
        if set[id].definition().is_steered() {
            set[id].steer(Vec3::new(rng.f32(), 0.0, 2.0 * rng.f32()), None);
        }
    }
    let mut alone = Vec::from_iter(set.iter().map(|(_, character)| character.clone()));
    for frame in 0..40 {
        set.update(DT, Vec3::ZERO, hills::cast);
        for ((id, character), alone) in set.iter().zip(&mut alone) {
            alone.update(DT, hills::cast);
            let mut nodes = 0..alone.pose().skeleton().node_count();
            let distance = character.placement().translation.length();
            assert!(
                distance < 9.0
                    && nodes.all(|node| character.pose().local(node) == alone.pose().local(node)),
                "{id:?} in frame {frame}"
            );
        }
    }
}

#[test]
fn ik_fades_out_before_the_gpu_takes_a_character_and_fades_in_when_it_is_back() {
    let definition = playing("Idle")
        .feet()
        .look_at(1.2)
        .detail([Tier::on_gpu(20.0)])
        .build()
        .unwrap();
    let mut set = Characters::new();
    let id = set.spawn(&definition, Transform::IDENTITY);
    set[id].look_at(Vec3::new(5.0, 1.5, 1.0));
    let slope = |ray: Ray| {
        Some(rigging::GroundHit::new(
            ray.origin.with_y(0.4 * ray.origin.x),
            Vec3::new(-0.4, 1.0, 0.0),
        ))
    };
    let vertices = |pose: &Pose| {
        Vec::from_iter(
            definition
                .model()
                .skinned_vertices(pose)
                .flat_map(|skinned| skinned.positions),
        )
    };
    let furthest = |a: &[Vec3], b: &[Vec3]| {
        a.iter()
            .zip(b)
            .map(|(a, b)| a.distance(*b))
            .fold(0.0, f32::max)
    };
    (0..60).for_each(|_| set.update(DT, Vec3::ZERO, slope));
    let (mut last, mut plain) = (
        vertices(set[id].pose()),
        Pose::new(definition.model().skeleton()),
    );
    set[id].animator().evaluate(&mut plain);
    let pop = furthest(&last, &vertices(&plain));
    // It wavers at the line for a while, as a camera does.
    for (distance, frames, ends_on_gpu) in [
        (21.0, 10, false),
        (18.0, 3, false),
        (21.0, 40, true),
        (19.5, 5, true),
        (18.0, 60, false),
    ] {
        for _ in 0..frames {
            set.update(DT, Vec3::Z * distance, slope);
            let now = vertices(set[id].pose());
            assert!(
                furthest(&now, &last) < 0.1 * pop,
                "{} m in a frame at {distance} m",
                furthest(&now, &last)
            );
            last = now;
        }
        set[id].animator().evaluate(&mut plain);
        assert_eq!(set[id].is_on_gpu(), ends_on_gpu);
        assert_eq!(furthest(&last, &vertices(&plain)) < 0.05, ends_on_gpu);
    }
    assert!(
        playing("Idle")
            .detail([Tier::on_gpu(5.0), Tier::new(9.0, 2)])
            .build()
            .unwrap_err()
            .to_string()
            .contains("last")
    );
}

#[test]
fn ik_comes_back_from_the_gpu_in_a_paused_game_at_once_after_a_cut_and_smoothly_in_another_definition()
 {
    let reaching = || playing("Idle").limb("left", "leftHand");
    let target = Vec3::new(0.5, 1.6, 0.3);
    let mut set = Characters::new();
    let id = set.spawn(
        &reaching().detail([Tier::on_gpu(20.0)]).build().unwrap(),
        Transform::IDENTITY,
    );
    set[id].reach("left", target, 1.0).unwrap();
    let hand = set[id].pose().skeleton().find("hand.L").unwrap();
    let gap_after = |set: &mut Characters, frames: usize, dt: f32, distance: f32| {
        (0..frames).for_each(|_| set.update(dt, Vec3::Z * distance, |_| None));
        set[id].pose().model_position(hand).distance(target)
    };
    for (frames, dt, distance) in [(30, 0.0, 15.0), (1, DT, 3.0)] {
        assert!(gap_after(&mut set, 40, DT, 50.0) > 0.5 && set[id].is_on_gpu());
        assert!(gap_after(&mut set, frames, dt, distance) < 1e-3);
    }
    let mut gap = gap_after(&mut set, 40, DT, 50.0);
    set[id].redefine(&reaching().build().unwrap(), 0.3).unwrap();
    for _ in 0..30 {
        let before = std::mem::replace(&mut gap, gap_after(&mut set, 1, DT, 50.0));
        assert!((gap - before).abs() < 0.1, "{before} to {gap}");
    }
    assert!(gap < 1e-3 && !set[id].is_on_gpu());
    assert!(
        reaching()
            .detail([Tier::on_gpu(5.0).without_ik()])
            .build()
            .is_err()
    );
}

#[test]
fn rays_in_batches_give_the_same_frames_and_a_set_keeps_root_motion() {
    let builder = || CharacterDef::builder(crate::tailor::MANNEQUIN.clone());
    let definitions = [builder().gaits(["Idle", "Walk"]), playing("Walk").feet()]
        .map(|builder| builder.build().unwrap());
    let mut one_by_one = Characters::new();
    for number in 0..12 {
        let place = hills::ground(Vec3::X * number as f32);
        let id = one_by_one.spawn(&definitions[number % 2], Transform::from_translation(place));
        one_by_one[id].steer(Vec3::Z, None);
    }
    let patchy = |ray: Ray| hills::cast(ray).filter(|_| ray.origin.x < 9.0);
    let mut batched = one_by_one.clone();
    let most = std::sync::atomic::AtomicUsize::new(0);
    let ground = |rays: &[Ray], hits: &mut [rigging::GroundHit]| {
        assert_eq!(rays.len(), hits.len());
        most.fetch_max(rays.len(), std::sync::atomic::Ordering::Relaxed);
        hits.iter_mut()
            .zip(rays)
            .for_each(|(hit, &ray)| *hit = patchy(ray).unwrap_or(*hit));
    };
    for frame in 0..60 {
        let mut alone = batched.iter().next().unwrap().1.clone();
        one_by_one.update(DT, Vec3::ZERO, patchy);
        if frame % 2 == 0 {
            batched.update_in_batches(DT, Vec3::ZERO, ground);
        } else {
            batched.advance(DT);
            batched.stand_in_batches(ground);
            batched.evaluate_in_batches(Vec3::ZERO, ground);
        }
        assert_eq!(
            batched.iter().next().unwrap().1.root_motion(),
            alone.advance(DT)
        );
    }
    assert!(batched.iter().next().unwrap().1.root_motion().translation.z > 0.5 * DT);
    let [mut own, mut right] = [Vec::new(), Vec::new()];
    batched.save(&mut own);
    one_by_one.save(&mut right);
    assert!(own == right && most.into_inner() >= 6);
}
