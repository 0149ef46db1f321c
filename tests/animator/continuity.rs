use fastrand::Rng;
use proptest::prelude::*;
use sinew::animator::*;
use sinew::glam::{Quat, Vec3};
use sinew::*;

use crate::assert_near;
use crate::rig::*;
use crate::support::seeded;

const NAMES: [&str; 3] = ["0", "1", "2"];

/// Three clips that move and turn node 2 steadily, each its own way, for longer than any test.
fn steady() -> Animator {
    let model = model();
    let clips = [Vec3::X, Vec3::Y, Vec3::NEG_Z]
        .into_iter()
        .zip(NAMES)
        .map(|(axis, name)| {
            let times = (0..=20).map(|second| second as f32);
            let moves =
                Channel::translations(2, times.clone().map(|time| (time, axis * (1.0 + time))));
            let turns = Channel::rotations(
                2,
                times.map(|time| (time, Quat::from_scaled_axis(axis * (0.5 + 0.1 * time)))),
            );
            Clip::new(name, model.skeleton(), [moves, turns]).unwrap()
        });
    Animator::new(&Graph::from_clips(
        &model.clone().without_clips().with_clips(clips).unwrap(),
    ))
}

/// A point that both the translation and the rotation move.
fn tip(animator: &Animator) -> Vec3 {
    pose(animator).local(2).transform_point(Vec3::splat(3.0))
}

fn velocity(animator: &Animator) -> Vec3 {
    let mut later = animator.clone();
    later.advance(5e-4);
    (tip(&later) - tip(animator)) / 5e-4
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn no_interruption_jolts_the_position_or_the_velocity(seed: u64, longest_step in prop::sample::select(vec![0.01, 0.1, 0.4])) {
        let rng = &mut Rng::with_seed(seed);
        let mut animator = steady();
        for _ in 0..30 {
            animator.advance(0.003 + rng.f32() * longest_step);
            let (position, moving) = (tip(&animator), velocity(&animator));
            let change = if rng.u8(..3) == 0 { Animator::inertialize } else { Animator::cross_fade };
            change(&mut animator, NAMES[rng.usize(..3)], 0.5 + rng.f32() * 0.5).unwrap();
            assert_near!(tip(&animator), position, 1e-4);
            assert_near!(velocity(&animator), moving, 0.25 + 0.02 * moving.length());
        }
        // However many fades were interrupted, the last state wins.
        animator.advance(2.0);
        let mut alone = steady();
        alone.play(animator.state()).unwrap();
        alone.seek(animator.time());
        assert_near!(tip(&animator), tip(&alone), 1e-4);
    }

    #[test]
    fn fades_that_end_or_overflow_never_pop(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let mut animator = steady();
        for _ in 0..400 {
            let before = tip(&animator);
            if rng.u8(..8) == 0 {
                animator.cross_fade(NAMES[rng.usize(..3)], 0.1 + rng.f32() * 0.3).unwrap();
            }
            animator.advance(0.001);
            // The clips are at most 6 apart, and the quickest fade covers 1.5% in a step.
            prop_assert!(tip(&animator).distance(before) < 0.15);
        }
    }
}

#[test]
fn an_inertial_blend_plays_only_the_new_state() {
    let mut animator = playing(
        Machine::new()
            .state("A", Motion::clip("A").event(0.25, "old"))
            .state("B", "B"),
    );
    animator.inertialize("B", 0.5).unwrap();
    assert_shows(&animator, 0.0, 10.0);
    assert_eq!(step(&mut animator, 0.5), [">B"]);
    assert_shows(&animator, 0.5, 20.0);
}

#[test]
fn a_step_in_a_clip_is_not_taken_for_speed() {
    let keys = Channel::translations(1, [(0.0, Vec3::ZERO), (1.0, Vec3::Y * 10.0)])
        .with_interpolation(Interpolation::Step);
    let stepped = Clip::new("stepped", model().skeleton(), [keys]).unwrap();
    let machine = Machine::new()
        .state("step", Motion::from(&stepped).once())
        .state("A", "A");
    let mut animator = playing(machine.transition(Transition::new("step", "A").inertialize(0.5)));
    animator.advance(1.125);
    assert!((pose(&animator).local(1).translation.y - 10.0).abs() < 1e-3);
}
