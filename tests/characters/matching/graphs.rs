//! Matching as one motion among others.

use sinew::animator::Transition;
use sinew::detail::Tier;

use super::*;

/// The mannequin's clips, with the strafes set apart, and an event and a curve on its walk.
fn tagged() -> Asset {
    let named = |name: &str| MANNEQUIN.clip(name).unwrap().clone();
    let walk = named("Walk").with_event(0.1, "dust.L").unwrap();
    let walk = walk.with_curve("effort", [(0.0, 0.5)]).unwrap();
    let clips = [
        named("Idle"),
        walk,
        named("Run"),
        named("Slash"),
        named("Wave"),
    ];
    let model = MANNEQUIN
        .clone()
        .without_clips()
        .with_clips(clips.clone())
        .unwrap();
    let database = Database::builder(&HUMANOID)
        .takes(&clips[..2])
        .tagged("fast", &clips[2..3]);
    Asset::new(model).with_database(database.build().unwrap())
}

#[test]
fn states_change_between_tags_and_gaits_in_mid_stride() {
    let machine = Machine::new()
        .state("plain", Motion::matching(None))
        .state("fast", Motion::matching("fast"))
        .state("gaits", Motion::gaits(["Idle", "Walk", "Run"]))
        .transition(Transition::from_any("plain").on("plain"))
        .transition(Transition::from_any("fast").on("fast"))
        .transition(Transition::from_any("gaits").on("gaits"));
    let mut character = spawned(CharacterDef::builder(tagged()).graph(|graph| {
        let graph = graph.trigger("plain").trigger("fast").trigger("gaits");
        graph.layer(Layer::new("body", machine)).build()
    }));
    let mut watcher = Watcher::new(&MANNEQUIN, FLAT);
    character.steer(Vec3::Z * 1.8, None);
    for (state, take) in [
        ("plain", "Walk"),
        ("fast", "Run"),
        ("gaits", ""),
        ("plain", "Walk"),
        ("gaits", ""),
        ("fast", "Run"),
    ] {
        character.animator_mut().trigger(state).unwrap();
        for _ in 0..100 {
            character.update(DT, cast(FLAT));
            watcher.see(character.pose(), character.placement());
        }
        assert_eq!(
            character.match_trace().map_or("", |_| playing(&character)),
            take
        );
    }
    let figures = watcher.figures();
    assert!(
        figures.hip_jolt < 1.5 && figures.knee_jolt < 10.0 && figures.drag < 8.0,
        "{figures:?}"
    );
}

#[test]
fn it_sends_footfalls_events_and_curves_and_plays_under_layers_and_actions() {
    let mut character = spawned(CharacterDef::builder(tagged()).graph(|graph| {
        let arm = Mask::none(graph.model().skeleton())
            .with_subtree(HUMANOID.node("rightUpperArm").unwrap(), 1.0)?;
        let graph = graph
            .layer(Layer::new("body", Motion::matching(None)))
            .action("slash", "Slash");
        graph.layer(Layer::new("arm", "Wave").masked(arm)).build()
    }));
    let (mut events, mut highest) = (Vec::new(), 0.0_f32);
    let figures = drive(&mut character, FLAT, &[(7.0, [0.0, 1.25], None)], |own| {
        let custom = own
            .animator()
            .events()
            .filter(|event| event.kind == EventKind::Custom);
        events.extend(custom.map(|event| event.name.to_owned()));
        highest = highest.max(
            own.pose()
                .model_position(HUMANOID.node("rightHand").unwrap())
                .y,
        );
    });
    let count = |prefix: &str| {
        events
            .iter()
            .filter(|name| name.starts_with(prefix))
            .count()
    };
    assert!(
        count("leftFoot") + count("rightFoot") == figures.footfalls && highest > 1.5,
        "{events:?}"
    );
    let side = if character.match_trace().unwrap().playing.is_mirrored {
        "dust.R"
    } else {
        "dust.L"
    };
    assert!(
        (6..=7).contains(&count(side)) && count("dust") == count(side),
        "{events:?}"
    );
    assert_eq!(character.animator().curve("effort").unwrap(), 0.5);

    character.animator_mut().perform("slash").unwrap();
    let figures = drive(&mut character, FLAT, &[(3.0, [0.0, 1.25], None)], |_| ());
    assert!(
        figures.knee_jolt < 7.0 && playing(&character) == "Walk",
        "{figures:?}"
    );
}

#[test]
fn a_graph_file_names_a_tag_and_a_wrong_one_is_refused() {
    let build = |asset: Asset, motion: &str| {
        let text =
            format!(r#"{{"sinew_graph": 2, "layers": [{{"name": "body", "motion": {motion}}}]}}"#);
        CharacterDef::builder(asset)
            .file(&documents::GraphFile::from_json(&text)?)
            .build()
    };
    let mut character = Character::new(
        &build(tagged(), r#"{"matching": {"tag": "fast"}}"#).unwrap(),
        Transform::IDENTITY,
    );
    drive(&mut character, FLAT, &[(1.0, [0.0, 3.0], None)], |_| ());
    assert_eq!(playing(&character), "Run");
    for (asset, motion, cause) in [
        (
            tagged(),
            r#"{"matching": {"tag": "fats"}}"#,
            "layers[0].motion: no tag is named \"fats\"; the nearest is \"fast\"",
        ),
        (
            tagged(),
            r#"{"matching": {}, "speed": 2}"#,
            "`speed` does not apply to matching",
        ),
        (
            tagged().with_database(None),
            r#"{"matching": {}}"#,
            "`sinew convert --match`",
        ),
    ] {
        let error = build(asset, motion).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn it_goes_on_with_another_database_and_in_far_tiers_and_an_animator_alone_stands() {
    let (mut character, mut watcher) = (matched(&CAPTURED), Watcher::new(&MANNEQUIN, FLAT));
    character.steer(Vec3::Z * 1.3, None);
    for frame in 0..300 {
        if frame == 150 {
            character.redefine(matched(&OWN).definition(), 0.3).unwrap();
        }
        character.update(DT, cast(FLAT));
        watcher.see(character.pose(), character.placement());
    }
    assert!(
        watcher.figures().hip_jolt < 1.5 && watcher.figures().knee_jolt < 10.0,
        "{:?}",
        watcher.figures()
    );

    let tiers = [Tier::new(1.0, 4).without_ik(), Tier::on_gpu(5.0)];
    let (definition, mut set) = (
        CharacterDef::builder(CAPTURED.clone())
            .detail(tiers)
            .build()
            .unwrap(),
        Characters::new(),
    );
    let (id, hips) = (
        set.spawn(&definition, Transform::IDENTITY),
        HUMANOID.node("hips").unwrap(),
    );
    set[id].steer(Vec3::Z * 2.0, None);
    for _ in 0..300 {
        set.update(DT, Vec3::ZERO, cast(FLAT));
        assert!(set[id].pose().model_position(hips).distance(Vec3::Y * 0.9) < 0.25);
    }
    assert!(set[id].is_on_gpu());

    let mut pose = t_pose();
    Animator::new(definition.graph()).evaluate(&mut pose);
    assert!(pose.model_position(hips).distance(Vec3::Y * 0.95) < 0.06);
}
