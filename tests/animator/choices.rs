//! Clips that are drawn by chance or chosen by a parameter, and time from a parameter.

use sinew::animator::*;

use crate::rig::*;
use crate::support::counting::assert_steady;

fn fidgeting(seed: u64) -> Animator {
    let mut animator = playing(Motion::random([(3.0, "A"), (1.0, "C")]));
    animator.set_seed(seed);
    animator
}

#[test]
fn draws_follow_their_chances_and_their_seed() {
    let firsts = || (0..2000).map(|seed| label(&fidgeting(seed)));
    let common = firsts().filter(|&label| label == 10.0).count();
    assert!((1420..1580).contains(&common), "{common}");
    assert!(firsts().eq(firsts()));
}

#[test]
fn a_loop_draws_again_alike_at_any_frame_rate_and_after_a_restore_and_allocates_nothing() {
    let (mut coarse, mut fine) = (fidgeting(5), fidgeting(5));
    let mut seen = Vec::new();
    for _ in 0..60 {
        coarse = restored(&coarse);
        assert!(
            step(&mut coarse, 0.375)
                .iter()
                .all(|event| !event.starts_with('>'))
        );
        assert_steady(11, |_| _ = fine.advance(0.375 / 12.0));
        assert!((label(&coarse) - label(&fine)).abs() < 1e-2);
        seen.push(label(&coarse));
    }
    assert!(seen.contains(&10.0) && seen.contains(&30.0));
}

#[test]
fn a_loop_follows_its_parameter_and_an_action_keeps_what_it_started_with() {
    let choice = || Motion::select("weapon", ["A", "B", "C"]);
    let graph = builder()
        .int("weapon", 1)
        .layer(Layer::new("body", choice()))
        .action("act", choice());
    let mut animator = Animator::new(&graph.build().unwrap());
    animator.advance(1.0);
    assert_shows(&animator, 1.0, 20.0);
    animator.set_int("weapon", -4).unwrap();
    animator.advance(0.25);
    assert_shows(&animator, 0.75, 10.0);

    animator.set_int("weapon", 1).unwrap();
    animator.perform("act").unwrap();
    animator.set_int("weapon", 9).unwrap();
    animator.advance(0.5);
    assert_shows(&restored(&animator), 0.5, 20.0);
    animator.advance(2.0);
    assert_eq!(label(&animator), 30.0);
}

#[test]
fn a_parameter_scrubs_a_state_and_its_events_fire_as_it_passes_them() {
    let mut animator = playing(Motion::clip("B").event(1.0, "creak").time_from("x"));
    assert!(
        step(&mut animator, 5.0)
            .iter()
            .all(|event| event != "creak")
    );
    assert_shows(&animator, 0.0, 20.0);
    animator.set_float("x", 0.75).unwrap();
    assert_eq!(step(&mut animator, 0.1), ["creak"]);
    assert_shows(&restored(&animator), 1.5, 20.0);
    assert!(step(&mut animator, 3.0).is_empty());
    animator.set_float("x", 7.0).unwrap();
    animator.advance(0.1);
    assert_shows(&animator, 2.0, 20.0);
}

#[test]
fn an_action_has_its_own_layer_and_blends() {
    let act = Motion::clip("B")
        .on_layer("over")
        .action_options(ActionOptions::default().with_blends(1.0, 0.0));
    let graph = builder()
        .layer(Layer::new("body", "A"))
        .layer(Layer::new("over", Motion::none()));
    let mut animator = Animator::new(&graph.clone().action("act", act).build().unwrap());
    animator.perform("act").unwrap();
    animator.advance(0.5);
    assert_eq!(
        (animator.action(), animator.layer("over").unwrap().action()),
        (None, Some("act"))
    );
    assert_shows(&animator, 0.5, 15.0);
    let error = graph
        .action("act", Motion::clip("B").on_layer("ovre"))
        .build()
        .unwrap_err();
    assert!(error.to_string().contains("\"over\""), "{error}");
}
