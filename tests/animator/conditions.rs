//! When a transition is taken, and how its blend is shaped.

use sinew::animator::*;

use crate::rig::*;

fn with(transition: Transition) -> Animator {
    playing(
        Machine::new()
            .state("A", "A")
            .state("B", "B")
            .state("C", "C")
            .transition(transition),
    )
}

#[test]
fn a_transition_leaves_each_of_its_states_on_either_set_of_conditions() {
    let either = Transition::from_each(["A", "B"], "C")
        .when_above("x", 0.5)
        .when("on", true)
        .or()
        .on("go");
    for start in ["A", "B"] {
        for (x, on, go, goes) in [
            (1.0, true, false, true),
            (1.0, false, false, false),
            (0.0, true, false, false),
            (0.0, false, true, true),
        ] {
            let mut animator = with(either.clone());
            animator.play(start).unwrap();
            animator.set_float("x", x).unwrap();
            animator.set_bool("on", on).unwrap();
            if go {
                animator.trigger("go").unwrap();
            }
            animator.advance(0.1);
            assert_eq!(animator.state(), if goes { "C" } else { start });
        }
    }
}

#[test]
fn an_exit_time_in_seconds_is_exact_through_loops_a_restore_and_a_reload() {
    let waiting = || Transition::new("A", "B").after_seconds(2.5).cross_fade(0.0);
    let mut animator = with(waiting());
    animator.advance(1.25);
    let mut animator = restored(&animator);
    let more = Machine::new()
        .state("B", "B")
        .state("A", "A")
        .transition(waiting());
    animator.switch_graph(playing(more).graph(), 0.0).unwrap();
    animator.advance(1.0);
    assert_eq!(animator.state(), "A");
    animator.advance(0.75);
    assert_shows(&animator, 0.5, 20.0);
    animator.play("A").unwrap();
    animator.advance(2.25);
    assert_eq!(animator.state(), "A");
}

#[test]
fn each_easing_has_its_curve_and_is_saved() {
    for (easing, share) in [
        (Easing::InOut, 0.15625),
        (Easing::Linear, 0.25),
        (Easing::In, 0.0625),
        (Easing::Out, 0.4375),
    ] {
        let mut animator = with(
            Transition::new("A", "B")
                .on("go")
                .cross_fade(1.0)
                .easing(easing),
        );
        animator.trigger("go").unwrap();
        animator.advance(0.25);
        assert_shows(&restored(&animator), 0.25, 10.0 + 10.0 * share);
    }
}

#[test]
fn a_joint_with_a_shorter_time_arrives_while_the_rest_still_blend() {
    let go = || Transition::new("A", "B").on("go");
    for blend in [go().cross_fade(1.0), go().inertialize(1.0)] {
        let (mut plain, mut quick) = (with(blend.clone()), with(blend.joint_time("tip", 0.25)));
        for animator in [&mut plain, &mut quick] {
            animator.advance(0.1);
            animator.trigger("go").unwrap();
            animator.advance(0.3);
        }
        let (plain, quick) = (pose(&plain), pose(&restored(&quick)));
        assert!((11.0..19.0).contains(&plain.local(2).translation.y));
        assert_eq!(quick.local(2).translation.y, 20.0);
        crate::assert_near!(quick.local(1).translation, plain.local(1).translation);
    }
}
