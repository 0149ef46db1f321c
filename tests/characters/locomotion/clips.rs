//! What clips are taken for, and those that start, stop and turn.

use super::*;

/// What a steered mannequin does from one moment to another, as a clip that travels.
fn performed(name: &str, stick: &[Stick], frames: std::ops::Range<usize>) -> Clip {
    let (mut poses, skeleton) = (Vec::new(), MANNEQUIN.skeleton());
    drive(&mut spawned(walker(&FORWARD)), FLAT, stick, |own| {
        poses.push((own.placement(), own.pose().clone()))
    });
    let (root, start) = (
        skeleton.find("root").unwrap(),
        poses[frames.start].0.translation,
    );
    let poses = &mut poses[frames];
    for (placement, pose) in poses.iter_mut() {
        pose.set_local(root, Transform::from_translation(-start) * *placement);
    }
    let times = Vec::from_iter((0..poses.len()).map(|key| key as f32 * DT));
    let channels = (0..skeleton.node_count()).flat_map(|node| {
        let locals = || poses.iter().map(|(_, pose)| pose.local(node));
        [
            Channel::new(
                node,
                Property::Translation,
                times.clone(),
                Vec::from_iter(locals().flat_map(|own| own.translation.to_array())),
            ),
            Channel::new(
                node,
                Property::Rotation,
                times.clone(),
                Vec::from_iter(locals().flat_map(|own| own.rotation.to_array())),
            ),
        ]
    });
    Clip::new(name, skeleton, channels).unwrap()
}

#[test]
fn clips_that_start_stop_and_turn_are_played_and_keep_their_feet_still() {
    let stick = [
        (0.3, [0.0, 0.0], None),
        (3.0, [0.0, 1.25], None),
        (2.0, [0.0, 0.0], None),
    ];
    let model = MANNEQUIN
        .clone()
        .with_clips([
            performed("Start", &stick, 0..120),
            performed("Stop", &stick, 140..300),
        ])
        .unwrap();
    let gaits = FORWARD
        .into_iter()
        .chain(["Stop", "TurnLeft", "Start", "TurnRight"]);
    let definition = CharacterDef::builder(model).gaits(gaits).build().unwrap();
    let (mut character, mut shown) = (Character::new(&definition, Transform::IDENTITY), Vec::new());
    let turns = [
        (2.0, [0.0, 0.0], Some(Vec3::X)),
        (2.0, [0.0, 0.0], Some(Vec3::new(-0.3, 0.0, 1.0))),
    ];
    let figures = drive(
        &mut character,
        FLAT,
        &[&stick[..], &turns].concat(),
        |own| {
            let trace = own.animator().trace();
            let clips = &trace.layers[0].states[0].clips;
            shown.extend(
                clips
                    .iter()
                    .filter(|clip| clip.weight > 0.9)
                    .map(|clip| clip.name.clone()),
            );
        },
    );
    shown.dedup();
    shown.retain(|name| name != "Idle");
    assert_eq!(shown, ["Start", "Walk", "Stop", "TurnLeft", "TurnRight"]);
    assert_believable("maneuvers", &figures);
}

#[test]
fn clips_that_cannot_serve_are_refused_by_name() {
    for (gaits, cause) in [
        (&["Walk", "Run"][..], "add an idle"),
        (&["Idle"], "walks or runs"),
        (&["Idle", "Wave", "Walk"], "\"Wave\" both stand still"),
        (&["Idle", "Walk", "WalkTravel"], "same speed"),
        (&["Idle", "Walk", "Dodge"], "\"Dodge\""),
        (&["Idle", "Walk", "Jump"], "\"Jump\""),
        (&["Idle", "Walk", "Slash"], "\"Slash\""),
        (&["Idle", "Wlak"], "\"Walk\""),
    ] {
        let error = walker(gaits).build().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let error = walker(&FORWARD)
        .steering(SteeringOptions::default().with_response(0.0))
        .build()
        .unwrap_err();
    assert!(error.to_string().contains("response"), "{error}");
}

#[test]
fn gaits_are_proposed_by_plain_names_and_else_by_measure() {
    let humanoid = Humanoid::detect(&MANNEQUIN).unwrap();
    let proposed = |names: &[(&str, &str)]| {
        let clips = Vec::from_iter(
            names
                .iter()
                .map(|(own, name)| MANNEQUIN.clip(own).unwrap().clone().with_name(name)),
        );
        Vec::from_iter(
            propose_gaits(&humanoid, &clips)
                .iter()
                .map(|clip| clip.name()),
        )
        .join(" ")
    };
    let styled = [
        ("Wave", "Idle_Talking"),
        ("WalkBack", "Crouch_Walk"),
        ("Idle", "Idle_Loop"),
        ("Walk", "Walking_A"),
        ("WalkTravel", "Walking_B"),
    ];
    assert_eq!(
        proposed(&[&styled[..], &[("Run", "Jog_Fwd"), ("Jump", "Run")]].concat()),
        "Idle_Loop Walking_A Jog_Fwd"
    );
    assert_eq!(
        proposed(&[("Slash", "a"), ("Run", "b"), ("Idle", "c"), ("Walk", "d")]),
        "c b d"
    );
    assert_eq!(proposed(&[("Walk", "Walk")]), "");
}

#[test]
fn a_clip_whose_toes_dip_into_the_floor_is_still_a_walk() {
    let (walk, hips) = (
        MANNEQUIN.clip("Walk").unwrap(),
        MANNEQUIN.skeleton().find("hips").unwrap(),
    );
    let mut channels = walk.channels();
    for channel in channels
        .iter_mut()
        .filter(|own| own.node == hips && own.property == Property::Translation)
    {
        let mut values = channel.values.to_vec();
        [5, 21]
            .into_iter()
            .for_each(|key| values[3 * key + 1] -= 0.09);
        channel.values = values;
    }
    let sloppy = Clip::new("Sloppy", MANNEQUIN.skeleton(), channels).unwrap();
    let definition = CharacterDef::builder(MANNEQUIN.clone().with_clips([sloppy]).unwrap())
        .gaits(["Idle", "Sloppy"]);
    let figures = drive(
        &mut spawned(definition),
        FLAT,
        &[(5.0, [0.0, 1.25], None)],
        |_| (),
    );
    assert!(
        (8..=11).contains(&figures.footfalls) && figures.sunk == 0.0,
        "{figures:?}"
    );
}

#[test]
fn each_clip_is_told_for_what_it_is() {
    let humanoid = Humanoid::detect(&MANNEQUIN).unwrap();
    let role = |name: &str| {
        sinew::locomotion::Role::of(&humanoid, MANNEQUIN.clip(name).unwrap())
            .unwrap()
            .to_string()
    };
    assert_eq!(
        ["Idle", "TurnRight"].map(role),
        ["the idle", "a turn of 90° to the right"]
    );
    assert!(
        role("StrafeLeft").ends_with("m/s, 90° to the left")
            && role("WalkBack").ends_with("backwards")
    );
    let long = performed(
        "Long",
        &[(0.5, [0.0, 0.0], None), (12.0, [0.0, 0.0], Some(Vec3::X))],
        0..700,
    );
    assert!(
        sinew::locomotion::Role::of(&humanoid, &long)
            .unwrap_err()
            .to_string()
            .contains("trim it")
    );
}
