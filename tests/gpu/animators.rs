//! Sets whose characters are posed on the GPU, from their animators' tasks.

use fastrand::Rng;
use sinew::animator::*;
use sinew::detail::Tier;
use sinew::documents::GraphFile;
use sinew::glam::{Quat, Vec3, Vec4};
use sinew::gpu::Skinner;
use sinew::*;

use crate::crowds::mannequin;
use crate::harness::{Picture, Rig, assert_color, rigid, square, unlit};
use crate::probe::{Frame, POSITION, Probe};
use crate::support::rigs;

const CLIPS: usize = 4;
const ROWS: usize = 24;

fn in_row(row: usize) -> Transform {
    Transform::from_translation(Vec3::X * row as f32)
}

fn all_on_gpu(builder: character::CharacterBuilder) -> CharacterDef {
    builder.detail([Tier::on_gpu(0.0)]).build().unwrap()
}

fn with_its_graph(model: Model) -> character::CharacterBuilder {
    CharacterDef::builder(model)
        .file(&GraphFile::from_json(include_str!("../../assets/mannequin.graph.json")).unwrap())
}

/// Gives how many the GPU has posed.
#[track_caller]
fn assert_matches_the_cpu(probe: &mut Probe, set: &Characters, what: &str) -> usize {
    let frame = probe.frame(|skinner, _| skinner.add_characters(set).unwrap());
    let mut parts = 0;
    for (_, character) in set.iter() {
        let row = character.placement().translation.x as usize;
        for (part, skinned) in character
            .definition()
            .model()
            .skinned_vertices(character.pose())
            .enumerate()
        {
            let drawn = frame.get(&(row, part));
            assert_eq!(
                drawn.is_none(),
                character.is_hidden(part),
                "{what}: row {row}, part {part}"
            );
            parts += usize::from(drawn.is_some());
            for (actual, expected) in drawn
                .iter()
                .flat_map(|drawn| drawn.positions())
                .zip(skinned.positions)
            {
                assert!(
                    actual.distance(expected) < 1e-3,
                    "{what}: row {row} has {actual} for {expected}"
                );
            }
        }
    }
    assert_eq!(frame.len(), parts, "{what}");
    probe.skinner.read_set_counts().unwrap().posed as usize
}

/// With morphs, splines, steps and visibility keys. Each clip has an additive twin, and the odd ones are compressed.
fn random_model(rng: &mut Rng) -> Model {
    let model = rigs::model(rng).without_clips();
    let skeleton = model.skeleton().clone();
    let mut nodes = vec![Node::default(); skeleton.node_count()];
    nodes[0].morph_weights = vec![0.0; 3];
    let mut clips = Vec::new();
    for index in 0..CLIPS {
        let mut channels = rigs::channels(rng, &nodes);
        channels.push(Channel::visibility(
            0,
            [(0.0, true), (1.5 + 0.4 * rng.f32(), index % 2 == 0)],
        ));
        for _ in 0..3 {
            let (start, axis, node) = (
                rigs::rotation(rng),
                rigs::vector(rng).normalize(),
                rng.usize(..nodes.len()),
            );
            let times = (0..=120_u8).map(|key| f32::from(key) / 60.0);
            channels.push(Channel::rotations(
                node,
                times
                    .clone()
                    .map(|time| (time, start * Quat::from_axis_angle(axis, 2.0 * time * time))),
            ));
            channels.push(Channel::translations(
                node,
                times.map(|time| (time, axis * (time * time - time))),
            ));
        }
        let clip = Clip::new(&index.to_string(), &skeleton, channels).unwrap();
        let difference = clip
            .additive(&rigs::sampled(&clip, 0.3))
            .unwrap()
            .with_name(&format!("added {index}"));
        let own = model
            .clone()
            .with_clips([clip, difference])
            .unwrap()
            .compressed([0.0, 0.01][index % 2])
            .unwrap();
        assert_eq!(own.clips()[0].is_compressed(), index % 2 == 1);
        clips.extend_from_slice(own.clips());
    }
    model.with_clips(clips).unwrap()
}

fn random_motion(rng: &mut Rng, prefix: &str) -> Motion {
    let [a, b, c] = [(); 3].map(|()| Motion::clip(&format!("{prefix}{}", rng.usize(..CLIPS))));
    match rng.u8(..5) {
        0 => Motion::blend_1d("x", [(0.0, a), (1.0, b)]),
        1 => Motion::blend_2d(
            ["x", "y"],
            [([0.0, 0.0], a), ([1.0, 0.0], b), ([0.0, 1.0], c)],
        ),
        2 => a.once().speed(1.5),
        _ => a,
    }
}

fn random_graph(rng: &mut Rng, model: &Model, layers: usize) -> Graph {
    let mut graph = Graph::builder(model)
        .float("x", 0.0)
        .float("y", 0.0)
        .trigger("next");
    for index in 0..layers {
        let is_additive = index > 0 && rng.u8(..3) == 0;
        let (is_masked, is_in_model_space) = (index > 0 && rng.u8(..4) > 0, rng.bool());
        let mut machine = Machine::new();
        for [state, next] in [["a", "b"], ["b", "c"], ["c", "a"]] {
            let motion = random_motion(rng, if is_additive { "added " } else { "" });
            let mut transition = Transition::new(state, next)
                .after_seconds(0.5 + rng.f32())
                .cross_fade(0.4);
            if !is_in_model_space && rng.u8(..4) == 0 {
                transition = transition.joint_time(rng.usize(..19), 0.1);
            }
            machine = machine
                .state(
                    state,
                    if rng.u8(..6) == 0 {
                        Motion::none()
                    } else {
                        motion
                    },
                )
                .transition(transition);
        }
        let mut layer =
            Layer::new(&index.to_string(), machine).weight([1.0, 1.0, 0.3, 0.7][rng.usize(..4)]);
        if is_masked {
            let mut mask = Mask::none(model.skeleton());
            (0..19).for_each(|node| mask.set_weight(node, [0.0, 0.4, 1.0][rng.usize(..3)]));
            layer = if is_in_model_space {
                layer.masked(mask).in_model_space()
            } else {
                layer.masked(mask)
            };
        }
        graph = graph.layer(match rng.u8(..3) {
            _ if is_additive => layer.additive(),
            0 => layer.keyed_only(),
            _ => layer,
        });
    }
    graph
        .action("act", Motion::clip("1").on_layer("0"))
        .build()
        .unwrap()
}

#[test]
fn poses_of_random_graphs_are_within_a_millimetre_of_the_cpus() {
    // The small binding limit spreads a set over several chunks.
    let limits = wgpu::Limits {
        max_storage_buffer_binding_size: 1 << 18,
        ..Default::default()
    };
    let mut probe = Probe::new(limits, Skinner::wgsl(0), POSITION, [150, 8 * ROWS as u32]);
    let (mut on_gpu, mut all) = (0, 0);
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let model = random_model(rng);
        let graph = random_graph(rng, &model, 1 + seed as usize % 4);
        let definition = all_on_gpu(CharacterDef::builder(model).graph(|_| Ok(graph)));
        let mut set = Characters::new();
        for row in 0..8 * ROWS {
            let id = set.spawn(&definition, in_row(row));
            set[id].animator_mut().advance(5.0 * rng.f32());
        }
        for frame in 0..3 {
            for (_, character) in set.iter_mut() {
                let animator = character.animator_mut();
                match rng.u8(..20) {
                    0 => animator.perform("act").unwrap(),
                    1 => animator.inertialize("b", 0.3).unwrap(),
                    _ => ["x", "y"]
                        .into_iter()
                        .for_each(|name| animator.set_float(name, rng.f32()).unwrap()),
                }
            }
            set.update(0.17, Vec3::ZERO, |_| None);
            on_gpu +=
                assert_matches_the_cpu(&mut probe, &set, &format!("seed {seed}, frame {frame}"));
            all += set.len();
        }
    }
    assert!(
        4 * on_gpu > 3 * all && on_gpu < all,
        "{on_gpu} of {all} were posed on the GPU"
    );
}

#[test]
fn the_mannequins_graph_runs_on_the_gpu_within_128_bytes_a_character() {
    let model = mannequin().compressed(0.001).unwrap();
    let vertices = model
        .parts()
        .iter()
        .map(|part| part.mesh.data().positions.len() as u32)
        .max()
        .unwrap();
    let definition = all_on_gpu(with_its_graph(model));
    let (mut probe, mut set) = (
        Probe::of_positions([vertices, 2 * ROWS as u32]),
        Characters::new(),
    );
    for row in 0..2 * ROWS {
        let id = set.spawn(&definition, in_row(row));
        set[id].set_tint([0], Vec3::X);
        let animator = set[id].animator_mut();
        animator.set_bool("moving", row % 2 == 0).unwrap();
        animator.set_float("speed", 0.1 * row as f32).unwrap();
        animator.advance(0.7);
        animator.set_int("stance", i32::from(row % 3 == 0)).unwrap();
        animator.set_float("left", 0.6).unwrap();
        match row % 5 {
            0 => animator.trigger("wave").unwrap(),
            1 => animator
                .layer_mut("flinch")
                .unwrap()
                .play_action(
                    &definition.graph().action("flinch").unwrap(),
                    ActionOptions::default(),
                )
                .unwrap(),
            _ => {}
        }
    }
    for frame in 0..3 {
        set.update(0.15, Vec3::ZERO, |_| None);
        set.iter_mut()
            .enumerate()
            .for_each(|(row, (_, character))| character.set_placement(in_row(row)));
        assert_eq!(
            assert_matches_the_cpu(&mut probe, &set, "the mannequin"),
            set.len()
        );
        assert!(frame == 0 || probe.skinner.bytes_uploaded() <= 128 * set.len() as u64);
    }
}

#[test]
fn nothing_jumps_in_the_picture_as_a_character_with_ik_goes_to_the_gpu_and_comes_back() {
    let model = mannequin();
    let vertices = model
        .parts()
        .iter()
        .map(|part| part.mesh.data().positions.len() as u32)
        .max()
        .unwrap();
    let definition = with_its_graph(model)
        .feet()
        .look_at(1.2)
        .detail([Tier::on_gpu(20.0)])
        .build()
        .unwrap();
    let (mut probe, mut set) = (Probe::of_positions([vertices, 1]), Characters::new());
    let id = set.spawn(&definition, Transform::IDENTITY);
    set[id].look_at(Vec3::new(5.0, 1.5, 1.0));
    let slope = |ray: Ray| {
        Some(rigging::GroundHit::new(
            ray.origin.with_y(0.4 * ray.origin.x),
            Vec3::new(-0.4, 1.0, 0.0),
        ))
    };
    (0..30).for_each(|_| set.update(1.0 / 30.0, Vec3::ZERO, slope));
    let (mut last, mut posed) = (Vec::<Vec3>::new(), Vec::new());
    for distance in [10.0, 30.0, 10.0]
        .into_iter()
        .flat_map(|distance| [distance; 16])
        .skip(15)
    {
        set.update(1.0 / 30.0, Vec3::Z * distance, slope);
        let frame = probe.frame(|skinner, _| skinner.add_characters(&set).unwrap());
        let now = Vec::from_iter(frame.values().flat_map(|drawn| drawn.positions()));
        assert!(
            last.is_empty()
                || (now.len() == last.len()
                    && now
                        .iter()
                        .zip(&last)
                        .all(|(now, last)| now.distance(*last) < 0.03))
        );
        posed.push(probe.skinner.read_set_counts().unwrap().posed);
        last = now;
    }
    posed.dedup();
    assert_eq!(posed, [0, 1, 0]);
}

#[test]
fn tints_and_hidden_parts_follow_their_characters_as_others_come_and_go() {
    let definition = all_on_gpu(CharacterDef::builder(rigid([square(
        0.1,
        unlit(Vec4::ONE),
    )])));
    let (mut rig, mut set) = (Rig::new(), Characters::new());
    let at = |x: f32| Transform::from_translation(Vec3::X * x);
    let [red, _, gone, green] = [-0.6, -0.2, 0.2, 0.6].map(|x| set.spawn(&definition, at(x)));
    let mut colors = |set: &mut Characters, expected: [[u8; 4]; 4]| {
        set.update(0.1, Vec3::ZERO, |_| None);
        let picture = rig.draw(|renderer| renderer.add_characters(set).unwrap());
        [-0.6, -0.2, 0.2, 0.6]
            .into_iter()
            .zip(expected)
            .for_each(|(x, expected)| assert_color(picture.at(x, 0.0), expected));
    };
    set[red].set_tint([0], Vec3::X);
    set[green].set_tint([0], Vec3::Y);
    set[gone].set_hidden([0], true);
    colors(
        &mut set,
        [[255, 0, 0, 255], [255; 4], [0; 4], [0, 255, 0, 255]],
    );
    let mut bytes = Vec::new();
    set.save(&mut bytes);
    set.remove(red);
    set[gone].set_hidden([0], None);
    colors(&mut set, [[0; 4], [255; 4], [255; 4], [0, 255, 0, 255]]);
    set.remove(green);
    // A mirror image is the CPU's to draw.
    set.spawn(
        &definition,
        Transform {
            scale: Vec3::new(-1.0, 1.0, 1.0),
            ..at(-0.6)
        },
    );
    (0..9).for_each(|_| _ = set.spawn(&definition, at(0.6)));
    colors(&mut set, [[255; 4]; 4]);
    set.restore(&bytes).unwrap();
    colors(
        &mut set,
        [[255, 0, 0, 255], [255; 4], [0; 4], [0, 255, 0, 255]],
    );
}

#[test]
fn motion_vectors_follow_each_character_in_two_sets_as_others_go_and_show_no_teleport() {
    let model = rigid([square(0.5, |_| {})]);
    let rise = Clip::new(
        "rise",
        model.skeleton(),
        [Channel::translations(
            0,
            [(0.0, Vec3::ZERO), (8.0, Vec3::Y * 8.0)],
        )],
    );
    let definition = all_on_gpu(CharacterDef::builder(
        model.with_clips([rise.unwrap()]).unwrap(),
    ));
    let moved = "bitcast<vec3u>(sinew_vertex(vertex, instance).position - sinew_previous_position(vertex, instance))";
    let mut probe = Probe::new(Default::default(), Skinner::wgsl(0), moved, [4, 4]);
    let at = |row: f32, z: f32| Transform::from_translation(Vec3::new(row, 0.0, z));
    let [mut set, mut other] = [(); 2].map(|()| Characters::new());
    let [leaver, jumper, walker] = [0.0, 1.0, 2.0].map(|row| set.spawn(&definition, at(row, 0.0)));
    let slow = other.spawn(&definition, at(3.0, 0.0));
    other[slow].animator_mut().set_speed(0.5);
    let mut assert_moves = |set: &mut Characters, expected: &[Vec3]| {
        [&mut *set, &mut other]
            .into_iter()
            .for_each(|set| set.update(0.25, Vec3::ZERO, |_| None));
        let frame: Frame = probe.frame(|skinner, _| {
            [&*set, &other]
                .into_iter()
                .for_each(|set| skinner.add_characters(set).unwrap())
        });
        crate::probe::assert_positions(
            &Vec::from_iter(frame.values().map(|drawn| drawn.positions()[0])),
            expected,
            "motion",
        );
    };
    assert_moves(&mut set, &[Vec3::ZERO; 4]);
    set.remove(leaver);
    set[walker].set_placement(at(2.0, 0.5));
    set[jumper].teleport(at(1.0, 0.5));
    assert_moves(
        &mut set,
        &[Vec3::ZERO, Vec3::new(0.0, 0.25, 0.5), Vec3::Y * 0.125],
    );
    assert_moves(&mut set, &[Vec3::Y * 0.25, Vec3::Y * 0.25, Vec3::Y * 0.125]);
}

#[test]
fn a_tier_on_the_gpu_draws_the_same_picture_and_shadows_and_so_does_a_device_without_compute() {
    let pictures = |tiers: &[Tier], limits: wgpu::Limits| {
        let definition = with_its_graph(mannequin())
            .detail(tiers.iter().copied())
            .build()
            .unwrap();
        let (mut rig, mut set) = (
            Rig::with(gpu::PassFormat::new(crate::harness::FORMAT), limits),
            Characters::new(),
        );
        for x in [-0.9, 0.0, 0.9] {
            set.spawn(
                &definition,
                Transform::new(
                    Vec3::X * x,
                    Quat::from_rotation_y(x),
                    Vec3::new(0.8, 0.9, 0.7),
                ),
            );
        }
        set.update(0.5, Vec3::ZERO, |_| None);
        rig.camera = gpu::Camera::looking_at(Vec3::new(0.0, 3.0, 4.0), Vec3::Y * 0.5, 1.0);
        rig.renderer.studio_mut().ground = Some(0.0);
        let pictures = [false, true].map(|shadows| {
            rig.renderer.studio_mut().shadows = shadows;
            rig.draw(|renderer| renderer.add_characters(&set).unwrap())
        });
        (
            pictures,
            rig.renderer.skinner().read_set_counts().unwrap().posed,
        )
    };
    let ([expected, shadowed], _) = pictures(&[], Default::default());
    let opacity = |picture: &Picture| {
        picture
            .0
            .iter()
            .map(|pixel| usize::from(pixel[3]))
            .sum::<usize>()
            / 255
    };
    let shadows = opacity(&shadowed) - opacity(&expected);
    assert!(expected.covered() > 100 && shadows > 30);
    let without_compute = wgpu::Limits {
        max_compute_workgroup_size_x: 0,
        ..Default::default()
    };
    for (limits, on_gpu) in [(Default::default(), 3), (without_compute, 0)] {
        let ([plain, with_shadows], posed) = pictures(&[Tier::on_gpu(0.0)], limits);
        assert!(
            plain.unlike(&expected) < 8 && posed == on_gpu,
            "{}",
            plain.unlike(&expected)
        );
        assert!(
            5 * opacity(&with_shadows).abs_diff(opacity(&shadowed)) < shadows,
            "{} for {}",
            opacity(&with_shadows),
            opacity(&shadowed)
        );
    }
}
