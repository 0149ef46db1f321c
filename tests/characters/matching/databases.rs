//! What is found in takes, what is refused, and what is stored.

use super::*;
use crate::tailor::reexported;

fn refusal(built: Result<impl Sized, Error>) -> String {
    built.err().unwrap().to_string()
}

#[test]
fn t_poses_glitches_held_ends_and_jumps_are_cut_out_and_loops_are_kept_whole() {
    let (walk, mut poses) = (&TAKES[0], vec![t_pose(); 90]);
    for frame in 0..480 {
        let mut pose = t_pose();
        walk.sample(3.0 + frame.min(420) as f32 * DT, &mut pose);
        if frame == 240 {
            pose.set_model_position(HUMANOID.node("leftHand").unwrap(), Vec3::ZERO);
        }
        poses.push(pose);
    }
    let [idle, jump] = ["Idle", "Jump"].map(|name| MANNEQUIN.clip(name).unwrap());
    let (raw, still) = (clip_of("raw", &poses), clip_of("T", &[t_pose(), t_pose()]));
    let mut reported = Vec::new();
    let builder = Database::builder(&HUMANOID).takes([&raw, idle, jump, &still]);
    let database = builder
        .progress(|name, done, all| reported.push(format!("{name} {done}/{all}")))
        .build()
        .unwrap();
    assert_eq!(reported, ["raw 0/4", "Idle 1/4", "Jump 2/4", "T 3/4"]);
    let takes = Vec::from_iter(database.takes().map(|take| take.usable));
    let ends = Vec::from_iter(takes[0].iter().flat_map(|own| [own.start, own.end]));
    assert!(
        ends.len() == 4
            && ends
                .iter()
                .zip([2.23, 5.43, 5.57, 8.5])
                .all(|(a, b)| (a - b).abs() < 0.05),
        "{ends:?}"
    );
    assert!(
        takes[1].len() == 1 && takes[1][0] == (0.0..idle.duration()),
        "{takes:?}"
    );
    assert!(takes[2].iter().all(|own| !own.contains(&0.9)), "{takes:?}");
    assert!(
        takes[3].is_empty()
            && database
                .gaps()
                .iter()
                .any(|gap| gap.starts_with("\"T\" is no loop"))
    );
}

#[test]
fn the_floor_is_found_without_the_feets_solver() {
    let mut character = matched(&CAPTURED);
    character.set_foot_weight(0.0);
    drive(&mut character, FLAT, &[(1.0, [0.0; 2], None)], |_| ());
    assert!(
        character
            .feet()
            .all(|foot| foot.heel.y.abs() < 0.1 * HOVER && foot.heel.length() < 0.25)
    );
}

#[test]
fn the_noise_of_a_capture_does_not_shake_the_hips() {
    let (hips, mut rng) = (HUMANOID.node("hips").unwrap(), fastrand::Rng::with_seed(2));
    let poses = Vec::from_iter((0..600).map(|frame| {
        let mut pose = t_pose();
        TAKES[0].sample(0.5 + frame as f32 * DT, &mut pose);
        let noise = Vec3::from_array([(); 3].map(|()| 0.008 * (rng.f32() - 0.5)));
        pose.set_model_position(hips, pose.model_position(hips) + noise);
        pose
    }));
    let mut character = matched(&asset_of(&MANNEQUIN, &[clip_of("noisy", &poses)]));
    let figures = drive(&mut character, FLAT, &[(6.0, [0.0, 1.3], None)], |_| ());
    assert!(figures.hip_jolt < 0.8, "{figures:?}");
}

#[test]
fn it_says_what_the_takes_lack() {
    assert_eq!(
        CAPTURED.database().unwrap().gaps(),
        [
            "nothing keeps moving left",
            "nothing keeps moving backwards, so walks are played in reverse",
            "nothing keeps moving right"
        ]
    );
    let strafe = capture("sidling", &[(4.0, [0.4, 0.0], Some(Vec3::Z))]);
    let gaps = |builder: sinew::locomotion::DatabaseBuilder<'_>| {
        builder.build().unwrap().gaps().join("; ")
    };
    let builder = || Database::builder(&HUMANOID).takes([&strafe, MANNEQUIN.clip("Walk").unwrap()]);
    let [both, one] = [gaps(builder()), gaps(builder().unmirrored())];
    assert!(
        both.contains("nothing moves right faster than 0.4 m/s")
            && both.contains("forwards faster than 1.2"),
        "{both}"
    );
    assert!(
        one.contains("nothing moves left faster than 0.4 m/s")
            && one.contains("nothing keeps moving right"),
        "{one}"
    );
}

#[test]
fn what_cannot_be_matched_is_refused_by_name() {
    let (walk, builder) = (MANNEQUIN.clip("Walk").unwrap(), || {
        Database::builder(&HUMANOID)
    });
    let other = reexported(&MANNEQUIN, false);
    let foreign = clip_of("alien", &[Pose::new(other.skeleton())]);
    let additive = walk.additive(&t_pose()).unwrap();
    let (still, endless) = (
        clip_of("T", &[t_pose()]),
        walk.clone().with_duration(1e9).unwrap(),
    );
    let walking = || builder().takes([walk]);
    for (builder, cause) in [
        (builder(), "no takes"),
        (walking().takes([&foreign]), "\"alien\""),
        (walking().takes([walk]), "another take has its name"),
        (builder().takes([&additive]), "additive"),
        (builder().takes([&still]), "no take is a loop"),
        (builder().takes([&endless]), "6 hours"),
        (
            walking().tagged("crouch", []),
            "the tag \"crouch\": it has no takes",
        ),
        (
            walking().tagged("crouch", [&still]),
            "the tag \"crouch\": none of its takes",
        ),
        (walking().tagged(" ", [&still]), "a tag has no name"),
        (walking().weight("fet", 1.0), "\"feet\""),
        (walking().weight("path", f32::NAN), "from 0 to 1000"),
        (
            walking().weight("leftThumbDistal", 1.0),
            "has no leftThumbDistal",
        ),
    ] {
        let error = refusal(builder.build());
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_rig_on_all_fours_is_refused() {
    let mut nodes = crate::tailor::nodes(MANNEQUIN.skeleton());
    for (bone, turn) in [
        ("hips", 1.5),
        ("leftUpperLeg", -1.5),
        ("rightUpperLeg", -1.5),
    ] {
        nodes[HUMANOID.node(bone).unwrap()].rest.rotation *= Quat::from_rotation_x(turn);
    }
    let rest = Pose::new(&Skeleton::new(nodes).unwrap());
    let joints = MANNEQUIN.skins()[0]
        .joints()
        .iter()
        .map(|&node| (node, rest.model_transform(node).inverse()));
    let skin = Skin::new(rest.skeleton(), joints).unwrap();
    let model = Model::new(rest.skeleton(), vec![skin], MANNEQUIN.parts().to_vec()).unwrap();
    let stooped = Humanoid::detect(&model).unwrap();
    let error = refusal(Database::builder(&stooped).takes(MANNEQUIN.clips()).build());
    assert!(error.contains("stands on two legs"), "{error}");
}

#[test]
fn a_database_that_no_longer_fits_its_clips_is_refused() {
    let with = |clips: Vec<Clip>| {
        let model = MANNEQUIN.clone().without_clips().with_clips(clips).unwrap();
        CharacterDef::builder(CAPTURED.clone().with_model(model).unwrap()).build()
    };
    assert!(refusal(with(vec![TAKES[0].clone()])).contains("no clip \"running\""));
    for edited in [TAKES[1].trimmed(1.0..9.0), TAKES[1].in_place("hips")] {
        assert!(
            refusal(with(vec![TAKES[0].clone(), edited.unwrap()]))
                .contains("\"running\" or the character has changed")
        );
    }
    assert!(with(CAPTURED.model().compressed(0.001).unwrap().clips().to_vec()).is_ok());
}

#[test]
fn weights_and_further_bones_count_in_the_cost() {
    let costs = |weights: &[(&str, f32)]| {
        let builder = Database::builder(&HUMANOID).takes(&*TAKES);
        let builder = weights
            .iter()
            .fold(builder, |own, &(name, weight)| own.weight(name, weight));
        let mut character = matched(&CAPTURED.clone().with_database(builder.build().unwrap()));
        character.update(0.0, cast(FLAT));
        character.steer(Vec3::Z, None);
        character.advance(1e-3);
        character.match_trace().unwrap()
    };
    let [plain, weighted] = [
        costs(&[("feet", 0.0)]),
        costs(&[("path", 3.0), ("leftHand", 0.5), ("head", 1.0)]),
    ];
    let names = Vec::from_iter(weighted.playing.costs.iter().map(|own| own.0.as_str()));
    assert_eq!(
        names,
        [
            "feet",
            "hips",
            "path",
            "facing",
            "style",
            "head",
            "leftHand",
            "rightHand"
        ]
    );
    assert!(plain.runners_up.iter().all(|own| own.costs[0].1 == 0.0));
    assert!(
        weighted
            .runners_up
            .is_sorted_by(|a, b| a.cost() <= b.cost() + 1e-3)
    );
    assert!(weighted.runners_up.iter().all(|own| own.costs[6].1 > 0.0));
}

/// `SINEW_RECORD=1` records it again, which may be done only until it is released.
#[test]
fn a_stored_database_still_walks() {
    let path = "tests/characters/stored/v2-matching.sinew";
    if std::env::var_os("SINEW_RECORD").is_some() {
        let walk = MANNEQUIN
            .compressed(0.001)
            .unwrap()
            .clip("Walk")
            .unwrap()
            .clone();
        let asset = asset_of(&MANNEQUIN, &[walk]).without_meshes();
        std::fs::write(path, cooked::to_bytes(&asset).unwrap()).unwrap();
    }
    let stored = cooked::load(path).unwrap();
    let model = MANNEQUIN
        .clone()
        .without_clips()
        .with_clips(stored.model().clips().to_vec());
    let asset = Asset::new(model.unwrap()).with_database(stored.database().cloned());
    let figures = drive(
        &mut matched(&asset),
        FLAT,
        &[(4.0, [0.0, 1.25], None)],
        |_| (),
    );
    assert!(figures.footfalls >= 7);
    assert_believable("stored", &figures);
}

#[test]
fn a_cooked_one_plays_the_same_and_a_damaged_one_is_refused_or_harmless() {
    let clips = ["Idle", "Walk"].map(|name| MANNEQUIN.clip(name).unwrap().clone());
    let asset = asset_of(&MANNEQUIN, &clips);
    let bytes = cooked::to_bytes(&asset).unwrap();
    let run = |asset: Asset| {
        let mut character =
            Character::new(&CharacterDef::builder(asset).build()?, Transform::IDENTITY);
        for frame in 0..90 {
            character.steer(Vec3::X * f32::from(frame < 50), None);
            character.update(2.0 * DT, cast(FLAT));
        }
        Ok::<_, Error>(saved(&character))
    };
    assert_eq!(
        cooked::Reader::new().read(&bytes).and_then(run),
        run(asset.clone())
    );

    let start = cooked::to_bytes(&asset.with_database(None)).unwrap().len();
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(3), 0);
    for round in 0..120 {
        let mut damaged = bytes.clone();
        let place = rng.usize(
            start..if round % 2 == 0 {
                start + 110
            } else {
                bytes.len() - 4
            },
        );
        let number = [f32::NAN, -1.0, 0.0, 1e5, 1e30, f32::from_bits(3)][rng.usize(..6)];
        damaged[place..place + 4].copy_from_slice(&number.to_le_bytes());
        let hash = crc32fast::hash(&damaged[20..]);
        damaged[16..20].copy_from_slice(&hash.to_le_bytes());
        refused += usize::from(cooked::Reader::new().read(&damaged).and_then(run).is_err());
    }
    assert!(refused > 30, "{refused}");
}
