//! Long random runs, held to the same hashes on every processor. `scripts/test-determinism` runs them,
//! and `scripts/test-web` does so in a browser.
//!
//! After a change of results that is meant, `SINEW_RECORD=1` writes the hashes again.

#[path = "../netcode/fight.rs"]
mod fight;
#[allow(dead_code, reason = "it serves other tests too")]
#[path = "../support/rigs.rs"]
mod rigs;

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};

use fastrand::Rng;
use fight::*;
use rigs::below;
use sinew::glam::{Quat, Vec3};
use sinew::ragdoll::Ragdoll;
use sinew::retarget::{Humanoid, Retargeter};
use sinew::rigging::{Chain, FootLock, JointLimit, TwoBone};
use sinew::*;

const FIGHTERS: usize = 19;
const FRAMES: usize = 1800;

#[derive(Default)]
struct Hashes(BTreeMap<&'static str, crc32fast::Hasher>);

impl Hashes {
    fn add(&mut self, name: &'static str, data: &[impl bytemuck::Pod]) {
        self.0
            .entry(name)
            .or_default()
            .update(bytemuck::cast_slice(data));
    }

    /// Also holds batches of several sizes, and on several threads, to the palettes of single characters.
    fn add_palettes(&mut self, name: &'static str, skin: &Skin, poses: &[Pose], rng: &mut Rng) {
        let alone: Vec<_> = poses
            .iter()
            .map(|pose| skin.palette(&ModelPose::new(pose)))
            .collect();
        self.add(name, &alone.concat());
        let mut chosen: Vec<usize> = (0..[1, 2, 5, 16, 17, 150][below(rng, 6)])
            .map(|_| below(rng, poses.len()))
            .collect();
        let expected: Vec<_> = chosen
            .iter()
            .flat_map(|&index| alone[index].clone())
            .collect();
        let mut palettes = vec![Matrix3x4::IDENTITY; expected.len()];
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1 + below(rng, 3));
        let mut run = || {
            Batch::new(skin).run_parallel(&mut chosen, &mut palettes, |index, pose| {
                pose.copy_from(&poses[*index])
            });
        };
        if cfg!(target_family = "wasm") {
            run();
        } else {
            pool.build().unwrap().install(run);
        }
        assert!(
            bytemuck::cast_slice::<_, u32>(&palettes) == bytemuck::cast_slice::<_, u32>(&expected)
        );
    }

    fn text(self) -> String {
        self.0
            .into_iter()
            .map(|(name, hasher)| format!("{:08x} {name}\n", hasher.finalize()))
            .collect()
    }
}

fn fight(hashes: &mut Hashes, rng: &mut Rng) {
    // The graph is built again, since building samples clips too.
    let graph = Graph::from_json(&import::mannequin().into_model(), EVERY_KEY).unwrap();
    let mut fighters = vec![Fighter::new(); FIGHTERS];
    fighters
        .iter_mut()
        .for_each(|fighter| fighter.animator = Animator::new(&graph));
    for frame in 0..FRAMES {
        let mut poses = Vec::new();
        for fighter in &mut fighters {
            let outcome = fighter.frame(rng);
            hashes.add("events", &outcome.events);
            hashes.add("root motion", &outcome.root_motion);
            hashes.add("poses", &outcome.pose);
            hashes.add("IK", &outcome.after_ik);
            hashes.add("springs", &outcome.after_springs);
            if frame % 10 == 0 {
                hashes.add("saved state", &fighter.saved().concat());
                poses.push(fighter.pose.clone());
            }
        }
        if !poses.is_empty() {
            hashes.add_palettes("palettes", MODEL.whole_skin(), &poses, rng);
        }
    }
}

/// Splines, steps, morphs, uneven scales, masks and nodes that rest, on skeletons of many sizes.
fn random_rigs(hashes: &mut Hashes, rng: &mut Rng) {
    for count in (1..150).step_by(4) {
        let nodes = rigs::nodes(rng, count);
        let skeleton = Skeleton::new(nodes.clone()).unwrap();
        let mut mask = Mask::none(&skeleton);
        (0..count / 6).for_each(|_| mask.set_weight(below(rng, count), rng.f32()));
        let mut poses: Vec<Pose> = (0..8)
            .map(|_| {
                let mut channels = rigs::channels(rng, &nodes);
                channels.retain(|_| rng.u8(..4) == 0);
                rigs::sampled(
                    &Clip::new("", &skeleton, channels).unwrap(),
                    2.0 * rng.f32(),
                )
            })
            .collect();
        let [first, second, third, other, ..] = &mut poses[..] else {
            unreachable!()
        };
        first.blend(other, rng.f32());
        for node in 0..count {
            second.set_local(node, Transform::from_translation(-Vec3::X));
        }
        second.blend_masked(other, rng.f32(), &mask);
        third.add(other, rng.f32());
        poses
            .iter()
            .for_each(|pose| hashes.add("poses of random rigs", &bits_of(pose)));
        hashes.add_palettes(
            "palettes of random rigs",
            &rigs::skin(rng, &skeleton, count),
            &poses,
            rng,
        );
    }
}

/// Clips that each machine makes for itself as it loads.
fn prepared_clips(hashes: &mut Hashes) {
    let run = MODEL.clip("RunTravel").unwrap();
    let small = MODEL
        .clone()
        .without_clips()
        .with_clips([run.clone()])
        .unwrap()
        .compressed(0.001)
        .unwrap();
    let skeleton = MODEL.skeleton();
    let giant = (0..skeleton.node_count()).map(|node| {
        let stretch = Transform::from_scale(Vec3::new(1.2, 1.5, 1.0));
        let rest = Transform {
            translation: stretch.transform_point(skeleton.rest(node).translation),
            ..skeleton.rest(node)
        };
        Node::new(
            format!("DEF-{}", skeleton.name(node)),
            skeleton.parent(node),
            rest,
        )
    });
    let giant = Model::new(&Skeleton::new(giant).unwrap(), vec![], vec![]).unwrap();
    let [from, to] = [&*MODEL, &giant].map(|model| Humanoid::detect(model).unwrap());
    let retargeted = Retargeter::between(&from, &to).retarget(run).unwrap();
    for time in [0.0, 0.123, 0.5] {
        hashes.add(
            "compressed clips",
            &bits_of(&rigs::sampled(&small.clips()[0], time)),
        );
        hashes.add(
            "retargeted clips",
            &bits_of(&rigs::sampled(&retargeted, time)),
        );
    }
}

/// A dressed avatar that walks, weaves, reaches, makes faces and goes limp.
fn whole_character(hashes: &mut Hashes, rng: &mut Rng) {
    // Stored, since the tests' own builder takes its sines from the platform.
    let doll = cooked::Reader::new()
        .read(include_bytes!("../characters/stored/v1.avatar.sinew"))
        .unwrap();
    let asset = doll.wearing([&doll]).unwrap();
    let (skeleton, humanoid) = (asset.model().skeleton(), asset.humanoid().unwrap());
    let walk = Retargeter::between(&Humanoid::detect(&MODEL).unwrap(), &humanoid)
        .retarget(MODEL.clip("Walk").unwrap())
        .unwrap();
    let model = asset
        .model()
        .clone()
        .without_clips()
        .with_clips([walk])
        .unwrap();
    let (mut animator, mut pose) = (
        Animator::new(&Graph::from_clips(&model)),
        Pose::new(skeleton),
    );
    let (mut avatar, mut ragdoll) = (
        asset.avatar(),
        Ragdoll::new(&humanoid, Default::default()).unwrap(),
    );
    let mut lock = FootLock::new(
        skeleton,
        "hips",
        ["leftFoot", "rightFoot"].map(|foot| TwoBone::ending_at(skeleton, foot).unwrap()),
    )
    .unwrap();
    let mut arm = Chain::new(skeleton, ["leftUpperArm", "leftLowerArm", "leftHand"])
        .and_then(|chain| chain.with_limit("leftUpperArm", JointLimit::cone(1.0, 0.5)))
        .and_then(|chain| chain.with_limit("leftLowerArm", JointLimit::hinge(Vec3::Y, -2.0..=0.0)))
        .unwrap();
    let (mut placement, mut bytes, dt) = (Transform::IDENTITY, Vec::new(), 1.0 / 60.0);
    animator.play("Walk").unwrap();
    for frame in 0..600 {
        let mut point = || Vec3::new(rng.f32(), rng.f32(), rng.f32());
        let (reach, target, weights) = (point(), point(), point());
        placement.rotation =
            (placement.rotation * Quat::from_rotation_y(0.05 * (weights.x - 0.3))).normalize();
        placement.translation += placement.rotation * Vec3::Z * dt * weights.y;
        animator.advance(dt);
        animator.evaluate(&mut pose);
        lock.solve(&mut pose, placement, dt, Default::default());
        arm.solve(&mut pose, reach, Default::default());
        hashes.add("foot locks and limits", &bits_of(&pose));

        let limp = Vec::from_iter(ragdoll.targets().iter().map(|target| target.transform));
        ragdoll.track(&pose, placement, dt);
        ragdoll.write(&mut pose, placement, |body| (limp[body], weights[body % 3]));
        if frame % 100 == 50 {
            animator.blend_from(&pose, 0.4);
        }
        hashes.add("ragdolls", &bits_of(&pose));

        avatar
            .expressions()
            .for_each(|expression| expression.set(&mut pose, 2.0 * rng.f32() - 1.0));
        avatar.look_at(&mut pose, target);
        avatar.update(&mut pose, placement, dt);
        hashes.add("avatars", &bits_of(&pose));
        lock.save(&mut bytes);
        ragdoll.save(&mut bytes);
    }
    hashes.add("saved feet and ragdolls", &bytes);
    for body in ragdoll.bodies() {
        hashes.add(
            "ragdolls",
            &[body.ends[0], body.ends[1], Vec3::splat(body.radius)],
        );
    }
}

/// With all that a definition can have.
fn set_of_characters(hashes: &mut Hashes, rng: &mut Rng) {
    let doll = cooked::Reader::new().read(include_bytes!("../characters/stored/v1.avatar.sinew"));
    let tiers = [
        detail::Tier::new(4.0, 2),
        detail::Tier::new(8.0, 4).without_ik(),
    ];
    let mut set = Characters::new();
    for asset in [doll.unwrap(), MODEL.clone().into()] {
        let builder = CharacterDef::builder(asset)
            .feet()
            .look_at(1.2)
            .detail(tiers);
        let definition = builder
            .socket("grip", "rightHand", Transform::IDENTITY)
            .build()
            .unwrap();
        hashes.add("sets of characters", &[definition.hash()]);
        for _ in 0..8 {
            set.spawn(
                &definition,
                Transform::from_translation(Vec3::X * 12.0 * rng.f32()),
            );
        }
    }
    let file = documents::GraphFile::from_json(include_str!("../characters/stored/v2.graph.json"))
        .unwrap();
    let designed = CharacterDef::builder(MODEL.clone())
        .file(&file)
        .build()
        .unwrap();
    let actors =
        [1.0, 2.0, 30.0].map(|x| set.spawn(&designed, Transform::from_translation(Vec3::X * x)));
    let slope = |ray: Ray| {
        Some(rigging::GroundHit::new(
            ray.origin.with_y(0.02 * ray.origin.x),
            Vec3::new(-0.02, 1.0, 0.0),
        ))
    };
    let mut bytes = Vec::new();
    for _ in 0..180 {
        for actor in actors {
            let target =
                set[actor]
                    .placement()
                    .transform_point(Vec3::new(-0.3, 1.0 + rng.f32(), 0.3));
            set[actor].reach("hold", target, rng.f32()).unwrap();
            let animator = set[actor].animator_mut();
            animator.set_float("draw", rng.f32()).unwrap();
            animator.set_bool("moving", true).unwrap();
            if rng.u8(..50) == 0 {
                animator
                    .perform(["strike", "pose"][usize::from(rng.bool())])
                    .unwrap();
            }
        }
        for (_, character) in set.iter_mut() {
            character.set_position(character.position() + glam::DVec3::Z * 0.02 * rng.f64());
            character.look_at(Vec3::new(12.0 * rng.f32(), 1.0, 4.0));
        }
        set.update(1.0 / 60.0, Vec3::ZERO, slope);
        bytes.clear();
        set.save(&mut bytes);
        // A CRC is blind to a record that ends in its own.
        bytes.reverse();
        hashes.add("sets of characters", &bytes);
        set.iter().for_each(|(_, character)| {
            hashes.add("sets of characters", &bits_of(character.pose()))
        });
    }
}

/// Over stairs, in all directions.
fn steered_characters(hashes: &mut Hashes, rng: &mut Rng) {
    let gaits = ["Idle", "Walk", "RunTravel", "StrafeLeft", "TurnLeft"];
    let walker = CharacterDef::builder(MODEL.clone()).gaits(gaits);
    steer(hashes, rng, "locomotion", &walker.build().unwrap());
    let humanoid = Humanoid::detect(&MODEL).unwrap();
    let database = locomotion::Database::builder(&humanoid).takes(MODEL.clips());
    let asset = Asset::new(MODEL.clone()).with_database(database.build().unwrap());
    steer(
        hashes,
        rng,
        "matching",
        &CharacterDef::builder(asset).build().unwrap(),
    );
}

/// An animal that is steered, and people who reach, hold and meet.
fn whole_bodies(hashes: &mut Hashes, rng: &mut Rng) {
    let dog = cooked::Reader::new()
        .read(include_bytes!("../characters/stored/v2.animal.sinew"))
        .unwrap();
    steer(
        hashes,
        rng,
        "animals",
        &CharacterDef::builder(dog)
            .gaits(["Idle", "Walk", "Gallop"])
            .build()
            .unwrap(),
    );
    let wave = animator::Motion::clip("Wave").window(0.7..1.6, "touch");
    let builder = CharacterDef::builder(MODEL.clone()).graph(|graph| {
        graph
            .layer(animator::Layer::new("body", "Idle"))
            .action("wave", wave)
            .build()
    });
    let builder = builder
        .feet()
        .full_body()
        .limb("right", "rightPalm")
        .socket(
            "hilt",
            "rightPalm",
            Transform::from_translation(Vec3::Y * -0.1),
        );
    let definition = builder.hold("left", "leftPalm", "hilt").build().unwrap();
    let [mut first, mut second, mut third] = [1.0, 0.7, 1.2].map(|size| {
        Character::new(
            &definition,
            Transform::new(Vec3::X * size, Quat::IDENTITY, Vec3::splat(size)),
        )
    });
    first
        .pair(
            &mut second,
            character::PairedAction::new(["wave"; 2], "touch", ["right"; 2]),
        )
        .unwrap();
    third
        .set_limb_warp_target("touch", "right", Transform::from_translation(Vec3::ONE))
        .unwrap();
    third.animator_mut().perform("wave").unwrap();
    for _ in 0..150 {
        let target = Transform::new(
            Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0,
            Quat::from_rotation_x(rng.f32()),
            Vec3::ONE,
        );
        third.reach("left", target, rng.f32()).unwrap();
        for character in [&mut first, &mut second, &mut third] {
            character.update(1.0 / 60.0, |_| None);
            hashes.add("whole bodies", &bits_of(character.pose()));
        }
    }
}

fn steer(hashes: &mut Hashes, rng: &mut Rng, name: &'static str, definition: &CharacterDef) {
    let stairs = |ray: Ray| {
        Some(rigging::GroundHit::new(
            ray.origin.with_y(0.15 * (3.0 * ray.origin.z).floor()),
            Vec3::Y,
        ))
    };
    let (mut character, mut bytes) = (Character::new(definition, Transform::IDENTITY), Vec::new());
    for _ in 0..30 {
        let [velocity, facing] = [(); 2].map(|()| Vec3::new(rng.f32() - 0.5, 0.0, rng.f32() - 0.5));
        character.steer(
            velocity * 2.0 * f32::from(rng.u8(..3)),
            rng.bool().then_some(facing),
        );
        for _ in 0..80 {
            character.update(1.0 / 60.0, stairs);
            bytes.clear();
            character.save(&mut bytes);
            bytes.reverse();
            hashes.add(name, &bytes);
        }
    }
}

fn all_hashes() -> String {
    let (mut hashes, rng) = (Hashes::default(), &mut Rng::with_seed(2));
    fight(&mut hashes, rng);
    random_rigs(&mut hashes, rng);
    prepared_clips(&mut hashes);
    whole_character(&mut hashes, rng);
    set_of_characters(&mut hashes, rng);
    steered_characters(&mut hashes, rng);
    whole_bodies(&mut hashes, rng);
    hashes.text()
}

/// For a browser: the instruction set's name on a line, and then the hashes.
#[unsafe(no_mangle)]
pub extern "C" fn hashes() -> *mut c_char {
    let text = format!("{}\n{}", InstructionSet::active().name(), all_hashes());
    CString::new(text).unwrap().into_raw()
}

/// One test, because the instruction set is chosen for the whole process.
#[test]
fn every_instruction_set_gives_the_recorded_bits() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/hashes.txt");
    for (index, set) in InstructionSet::available().enumerate() {
        set.activate();
        let text = all_hashes();
        if index == 0 && std::env::var_os("SINEW_RECORD").is_some() {
            std::fs::write(path, &text).unwrap();
        }
        let recorded = std::fs::read_to_string(path).unwrap();
        assert!(
            text.lines().eq(recorded.lines()),
            "{} gives\n{text}",
            set.name()
        );
        println!("{} gives the recorded bits", set.name());
    }
}
