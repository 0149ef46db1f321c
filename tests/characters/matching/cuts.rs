//! Cutting a game's loops from a long take.

use sinew::locomotion::{Loop, Pace, propose_cuts, propose_gaits, straightened};

use super::*;
use crate::support::rigs::sampled;

fn hips(clip: &Clip, time: f32) -> Vec3 {
    sampled(clip, time)
        .model_position(HUMANOID.node("hips").unwrap())
        .with_y(0.0)
}

fn cut(take: &Clip, found: &Loop) -> Clip {
    let straight = straightened(&*HUMANOID, &take.trimmed(found.seconds.clone()).unwrap()).unwrap();
    let ahead = HUMANOID.facing_forward(&straight).unwrap();
    ahead
        .closed_loop(0.2, Some(HUMANOID.traveller(&ahead).into()))
        .unwrap()
        .with_name(&format!("{:?}", found.pace))
}

#[test]
fn a_take_is_split_by_pace_and_its_best_loops_are_an_idle_and_gaits() {
    let still = [0.0, 0.0];
    let take = capture(
        "take",
        &[
            (3.0, still, None),
            (5.0, [0.0, 1.3], None),
            (4.0, [0.0, 3.3], None),
            (3.0, still, None),
        ],
    );
    let cuts = propose_cuts(&*HUMANOID, &take).unwrap();
    let pace_at = |time: f32| {
        cuts.stretches
            .iter()
            .find(|own| own.seconds.contains(&time))
            .unwrap()
            .pace
    };
    assert_eq!(
        [1.5, 5.5, 10.0, 14.0].map(pace_at),
        [Pace::Idle, Pace::Walk, Pace::Run, Pace::Idle]
    );
    assert!(
        cuts.stretches
            .windows(2)
            .all(|pair| pair[0].seconds.end == pair[1].seconds.start)
    );

    let best = Vec::from_iter(
        cuts.loops
            .chunk_by(|a, b| a.pace == b.pace)
            .map(|own| &own[0]),
    );
    for (found, speed) in best.iter().zip([0.0, 1.3, 3.3]) {
        assert!(
            found.seam.to_degrees() < 8.0
                && (found.speed - speed).abs() < 0.15
                && found.seconds.start > 0.0,
            "{found:?}"
        );
    }
    let clips = Vec::from_iter(best.iter().map(|found| cut(&take, found)));
    let model = MANNEQUIN.clone().without_clips().with_clips(clips).unwrap();
    CharacterDef::builder(model.clone())
        .gaits(["Idle", "Walk", "Run"])
        .build()
        .unwrap();
    assert_eq!(propose_gaits(&*HUMANOID, model.clips()).len(), 3);
}

#[test]
fn turning_on_the_spot_is_never_proposed_as_an_idle() {
    let ways = [
        Vec3::X,
        Vec3::NEG_Z,
        Vec3::NEG_X,
        Vec3::Z,
        Vec3::X,
        Vec3::NEG_Z,
    ];
    let take = capture("take", &ways.map(|way| (0.8, [0.0, 0.0], Some(way))));
    let cuts = propose_cuts(&*HUMANOID, &take).unwrap();
    assert!(cuts.stretches.iter().any(|own| own.pace == Pace::Idle));
    assert!(
        cuts.loops.iter().all(|own| own.pace != Pace::Idle),
        "{cuts:?}"
    );
}

#[test]
fn a_run_on_a_curve_is_straightened_and_keeps_its_start_and_its_length() {
    let stick = (0..240).map(|frame| {
        let (sine, cosine) = (frame as f32 * DT * 0.6).sin_cos();
        (DT, [3.3 * sine, 3.3 * cosine], None)
    });
    let curved = capture("take", &Vec::from_iter(stick))
        .trimmed(1.8..4.0)
        .unwrap();
    let straight = straightened(&*HUMANOID, &curved).unwrap();
    let bulge = |clip: &Clip| {
        let [start, middle, end] = [0.0, 1.1, 2.2].map(|time| hips(clip, time));
        (middle - start).reject_from(end - start).length()
    };
    assert!(
        bulge(&curved) > 1.0 && bulge(&straight) < 0.1,
        "{}",
        bulge(&straight)
    );
    assert!(hips(&straight, 0.0).distance(hips(&curved, 0.0)) < 0.25);
    assert!((hips(&straight, 2.2).distance(hips(&straight, 0.0)) - 2.2 * 3.3).abs() < 0.3);
}

#[test]
fn a_pose_has_no_loops_and_another_skeletons_take_is_refused() {
    assert_eq!(
        propose_cuts(&*HUMANOID, &clip_of("pose", &[t_pose()]))
            .unwrap()
            .loops,
        []
    );
    let other = Skeleton::new([Node::new("alone", None, Transform::IDENTITY)]).unwrap();
    let error = propose_cuts(&*HUMANOID, &Clip::new("take", &other, []).unwrap()).unwrap_err();
    assert!(error.to_string().contains("another skeleton"));
}
