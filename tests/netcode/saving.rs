//! Saving and restoring.

use fastrand::Rng;
use proptest::prelude::*;
use sinew::animator::*;
use sinew::rigging::{SpringChain, Springs};
use sinew::*;

use crate::abuse::*;
use crate::fight::*;
use crate::support::counting::allocations;
use crate::support::{rigs, seeded};

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_fighter_that_has_diverged_is_rewound_exactly(seed: u64) {
        let (mut leader, mut follower) = (Fighter::new(), Fighter::new());
        let rng = &mut Rng::with_seed(seed);
        for _ in 0..30 {
            for _ in 0..rng.usize(..20) {
                follower.frame(rng);
            }
            if rng.u8(..5) == 0 {
                follower = Fighter::new();
            }
            for (part, bytes) in leader.saved().iter().enumerate() {
                follower.restore(part, bytes).unwrap();
            }
            follower.placement = leader.placement;
            let [mut own, mut same] = [leader.pose.clone(), leader.pose.clone()];
            leader.animator.evaluate(&mut own);
            follower.animator.evaluate(&mut same);
            prop_assert_eq!(bits_of(&own), bits_of(&same));
            for _ in 0..rng.usize(1..25) {
                prop_assert_eq!(follower.saved(), leader.saved());
                prop_assert_eq!(follower.frame(&mut rng.clone()), leader.frame(rng));
            }
        }
    }

    /// Without root motion, a step is cut differently while an action plays.
    #[test]
    fn any_rig_is_restored_exactly_whatever_room_each_animator_has(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let nodes = rigs::nodes(rng, 20);
        let skeleton = Skeleton::new(nodes.clone()).unwrap();
        let clips = ["a", "b", "c"].map(|name| {
            let mut channels = rigs::channels(rng, &nodes);
            let mut blink = Channel::new(rng.usize(..20), Property::Visibility, [0.0, 0.2], vec![0.0, 1.0]);
            blink.interpolation = Interpolation::Step;
            channels.push(blink);
            Clip::new(name, &skeleton, channels).unwrap()
        });
        let graph = Graph::from_clips(&Model::new(&skeleton, vec![], vec![]).unwrap().with_clips(clips).unwrap());
        let mut leader = Animator::new(&graph);
        leader.reserve_actions();
        for _ in 0..30 {
            let (state, seconds) = (["a", "b", "c"][rng.usize(..3)], rng.f32());
            if rng.bool() { leader.inertialize(state, seconds) } else { leader.cross_fade(state, seconds) }.unwrap();
            let mut follower = Animator::new(&graph);
            follower.restore(&saved(&leader)).unwrap();
            for dt in [0.0, rng.f32(), 0.1] {
                let [own, same] = [&mut leader, &mut follower].map(|animator| {
                    let mut pose = Pose::new(&skeleton);
                    animator.advance(dt);
                    animator.evaluate(&mut pose);
                    (bits_of(&pose), saved(animator))
                });
                prop_assert_eq!(own, same);
            }
        }
    }

    #[test]
    fn damaged_bytes_are_refused_and_forged_ones_do_no_harm(seed: u64) {
        let (fighter, rng) = (veteran(seed), &mut Rng::with_seed(seed));
        for bytes in veteran(!seed).saved() {
            for _ in 0..20 {
                let mut damaged = bytes.clone();
                damaged[rng.usize(..bytes.len().min(200))] ^= 1 << rng.u8(..8);
                prop_assert!(!restore_anything(&fighter, &damaged));
                prop_assert!(!restore_anything(&fighter, &bytes[..rng.usize(..bytes.len())]));
                prop_assert!(!restore_anything(&fighter, &sealed(bytes[..rng.usize(..bytes.len())].to_vec())));
                restore_anything(&fighter, &sealed(damaged));
            }
        }
    }
}

#[test]
fn a_character_that_only_walks_takes_under_64_bytes() {
    let mut simple = Animator::new(&Graph::from_clips(&MODEL));
    simple.play("Walk").unwrap();
    simple.advance(100.3);
    let game = Graph::from_json(&MODEL, include_str!("../../assets/mannequin.graph.json")).unwrap();
    let mut player = Animator::new(&game);
    player.set_bool("moving", true).unwrap();
    player.set_float("speed", 1.7).unwrap();
    player.advance(0.7);
    assert_eq!((simple.state(), player.state()), ("Walk", "move"));
    let sizes = [saved(&simple).len(), saved(&player).len()];
    println!("{sizes:?} bytes");
    assert!(sizes.iter().all(|&size| size < 64), "{sizes:?}");
}

#[test]
fn each_refusal_names_its_cause() {
    let mut animator = Animator::new(&GRAPH);
    let good = saved(&animator);
    let mut newer = good.clone();
    newer[3] = 3;
    let retuned = Graph::from_json(&MODEL, EVERY_KEY.replace("0.433, 0.6", "0.433, 0.61")).unwrap();
    let rearmed = GRAPH
        .with_replaced_clips([("Dodge", MODEL.clip("Jump").unwrap())])
        .unwrap();
    let mut spinning = animator.clone();
    spinning
        .play_action(&SPIN, ActionOptions::default())
        .unwrap();
    let cases = [
        (vec![], "no bytes"),
        (Fighter::new().saved()[1].clone(), "something else"),
        (newer, "the version is 3"),
        (good[..5].to_vec(), "cut short"),
        ([&good[..], &[0]].concat(), "checksum"),
        (sealed([&good[..], &[0]].concat()), "more after the end"),
        (saved(&Animator::new(&retuned)), "another graph"),
        (saved(&Animator::new(&rearmed)), "another graph"),
        (saved(&spinning), "does not declare"),
    ];
    for (bytes, cause) in cases {
        let error = animator.restore(&bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let chain = SpringChain::new(["neck", "head"], Default::default());
    let error = Springs::new(MODEL.skeleton(), [chain])
        .unwrap()
        .restore(&Fighter::new().saved()[1]);
    assert!(error.unwrap_err().to_string().contains("other chains"));
}

#[test]
fn with_room_reserved_neither_saving_nor_restoring_allocates() {
    let (mut leader, mut follower) = (veteran(1), veteran(2));
    follower.animator.reserve_inertia();
    let (rng, mut bytes) = (&mut Rng::with_seed(3), Vec::with_capacity(1 << 16));
    for _ in 0..300 {
        leader.frame(rng);
        let (parts, before) = (leader.saved(), allocations());
        for (part, saved) in parts.iter().enumerate() {
            follower.restore(part, saved).unwrap();
        }
        bytes.clear();
        follower.animator.save(&mut bytes);
        follower.springs.save(&mut bytes);
        follower.feet.save(&mut bytes);
        assert_eq!(allocations(), before);
        assert_eq!(bytes, parts.concat());
    }
}

/// Never record these again: every later Sinew must read them.
#[test]
fn version_1_is_read_whole() {
    let stored: [&[u8]; 3] = [
        include_bytes!("stored/v1.animator"),
        include_bytes!("stored/v1.springs"),
        include_bytes!("stored/v1.feet"),
    ];
    let mut fighter = Fighter::new();
    for (part, bytes) in stored.iter().enumerate() {
        fighter.restore(part, bytes).unwrap();
    }
    let saved = fighter.saved();
    for (part, name) in [(0, "animator"), (1, "springs"), (2, "feet")] {
        let version_2 = format!("tests/netcode/stored/v2.{name}");
        // Only until it is released.
        if std::env::var_os("SINEW_RECORD").is_some() {
            std::fs::write(&version_2, &saved[part]).unwrap();
        }
        assert_eq!(saved[part], std::fs::read(version_2).unwrap());
    }
    let expected = include_str!("stored/v1.animator.txt");
    assert_eq!(
        fighter
            .animator
            .trace()
            .to_string()
            .lines()
            .collect::<Vec<_>>(),
        expected.lines().collect::<Vec<_>>()
    );
}

/// An animator that is left alone skips its state machines, and one that has just been restored cannot.
#[test]
fn one_that_is_left_alone_plays_bit_for_bit_as_one_that_is_restored_before_every_step() {
    let mannequins =
        Graph::from_json(&MODEL, include_str!("../../assets/mannequin.graph.json")).unwrap();
    for (seed, graph) in (0..24).zip([&*GRAPH, &mannequins].into_iter().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let [mut alone, mut restored] = [(); 2].map(|()| Animator::new(graph));
        let [mut own, mut other] = [(); 2].map(|()| Pose::new(MODEL.skeleton()));
        let bytes_of = |animator: &Animator| {
            let mut bytes = Vec::new();
            animator.save(&mut bytes);
            bytes
        };
        for step in 0..900 {
            if step % 150 == 0 {
                let _ = alone.set_bool("moving", rng.bool());
                let _ = alone.set_int("stance", rng.i32(0..2));
                (0..3).for_each(|_| random_call(&mut alone, graph, &SPIN, rng));
            }
            restored
                .restore_with_actions(&bytes_of(&alone), std::slice::from_ref(&SPIN))
                .unwrap();
            let dt = 0.01 + 0.05 * rng.f32();
            assert_eq!(
                alone.advance(dt),
                restored.advance(dt),
                "seed {seed}, step {step}"
            );
            let [events, others] = [&alone, &restored]
                .map(|animator| format!("{:?}", Vec::from_iter(animator.events())));
            assert_eq!(events, others, "seed {seed}, step {step}");
            assert!(
                bytes_of(&alone) == bytes_of(&restored),
                "seed {seed}, step {step}"
            );
            alone.evaluate(&mut own);
            restored.evaluate(&mut other);
            assert!(
                (0..MODEL.skeleton().node_count()).all(|node| own.local(node) == other.local(node)),
                "seed {seed}, step {step}"
            );
        }
    }
}
