use fastrand::Rng;
use proptest::prelude::*;
use sinew::animator::*;

use crate::rig::*;
use crate::support::seeded;

fn marked() -> Motion {
    Motion::clip("A")
        .event(1.0, "end")
        .event(0.25, "mid")
        .event(0.0, "start")
}

#[test]
fn the_start_fires_once_even_with_no_time_passing() {
    let mut animator = playing(marked());
    assert_eq!(step(&mut animator, 0.0), ["start"]);
    assert!(step(&mut animator, 0.0).is_empty());
    assert_eq!(step(&mut animator, 0.25), ["mid"]);
    assert!(step(&mut animator, 0.0).is_empty());
    assert_eq!(step(&mut animator, 0.75), ["end", "start"]);
    assert!(step(&mut animator, 0.125).is_empty());
}

#[test]
fn a_long_step_fires_every_crossing_in_order_and_on_time() {
    let mut animator = playing(marked());
    assert_eq!(
        step(&mut animator, 2.5).join(" "),
        "start mid end start mid end start mid"
    );
    assert_eq!(
        animator
            .events()
            .map(|event| event.time)
            .collect::<Vec<_>>(),
        [0.0, 0.25, 1.0, 1.0, 1.25, 2.0, 2.0, 2.25]
    );
    let fired = |motion: Motion| step(&mut playing(motion), 2.5).join(" ");
    assert_eq!(
        fired(marked().speed(-1.0)),
        "end mid start end mid start end"
    );
    assert_eq!(fired(marked().once()), "start mid end base.");
    assert_eq!(fired(marked().once().speed(-1.0)), "end mid start base.");
    assert_eq!(
        fired(marked().repeat(Repeat::PingPong)),
        "start mid end mid start mid"
    );
    assert_eq!(fired(Motion::clip("Still").event(0.0, "only")), "only");
    assert_eq!(
        fired(Motion::clip("Still").event(0.0, "only").once()),
        "only base."
    );
}

#[test]
fn a_seek_fires_nothing() {
    let mut animator = playing(marked());
    animator.seek(0.5);
    assert!(step(&mut animator, 0.25).is_empty());
    animator.seek(0.25);
    assert!(step(&mut animator, 0.25).is_empty());
}

#[test]
fn events_carry_their_sources_weight_and_stop_with_it() {
    let space = Motion::blend_1d(
        "x",
        [
            (0.0, Motion::clip("A").event(0.5, "a")),
            (1.0, Motion::clip("B").event(1.0, "b")),
            (2.0, Motion::clip("C").event(0.25, "c")),
        ],
    );
    let mut animator = playing(space);
    animator.set_float("x", 0.25).unwrap();
    animator.layer_mut("base").unwrap().set_weight(0.5);
    animator.advance(1.0);
    assert_eq!(
        animator
            .events()
            .map(|event| (event.name, event.weight))
            .collect::<Vec<_>>(),
        [("a", 0.375), ("b", 0.125)]
    );

    let mut animator = playing(Machine::new().state("A", marked()).state("B", "B"));
    animator.cross_fade("B", 0.5).unwrap();
    assert_eq!(step(&mut animator, 3.0), [">B", "start", "mid"]);
    assert_eq!(animator.events().last().unwrap().weight, 0.5);
}

/// A walk and a run in step, whose marks of a footstep are not at quite the same phase.
fn gaits() -> [Motion; 2] {
    [
        Motion::clip("A").event(0.2, "L").event(0.7, "R"),
        Motion::clip("B")
            .event(0.6, "L")
            .event(1.2, "R")
            .event(1.0, "pant"),
    ]
}

#[test]
fn an_event_that_blended_clips_share_fires_once_with_their_whole_weight() {
    let [walk, run] = gaits();
    let mut animator = playing(Motion::blend_1d("x", [(0.0, walk), (1.0, run)]));
    animator.set_float("x", 0.25).unwrap();
    animator.advance(1.2);
    assert_eq!(
        Vec::from_iter(animator.events().map(|event| (event.name, event.weight))),
        [("L", 1.0), ("pant", 0.25), ("R", 1.0)]
    );
}

#[test]
fn no_step_is_lost_or_doubled_as_the_heavier_clip_changes_or_the_state_is_restored() {
    let [walk, run] = gaits();
    let start = playing(Motion::blend_1d("x", [(0.0, walk), (1.0, run)]));
    let (mut animator, rng) = (start.clone(), &mut Rng::with_seed(1));
    let mut fired = String::new();
    for _ in 0..3000 {
        animator
            .set_float("x", [0.0, 0.1, 0.9, 1.0][rng.usize(..4)])
            .unwrap();
        fired += &step(&mut animator, 0.04 * rng.f32())
            .concat()
            .replace("pant", "");
        let mut bytes = Vec::new();
        animator.save(&mut bytes);
        animator = start.clone();
        animator.restore(&bytes).unwrap();
    }
    assert!(
        fired.len() > 60 && "LR".repeat(100).starts_with(&fired),
        "{fired}"
    );
}

#[test]
fn a_cross_fade_in_step_fires_each_step_once() {
    let gait = |name, left, right| {
        let marked = Motion::clip(name)
            .sync_marker(left, "L")
            .sync_marker(right, "R");
        marked.event(left, "L").event(right, "R")
    };
    let states = Machine::new()
        .state("walk", gait("A", 0.1, 0.6))
        .state("run", gait("B", 1.9, 0.7))
        .transition(
            Transition::new("walk", "run")
                .on("go")
                .cross_fade(3.0)
                .in_step(),
        );
    let mut animator = playing(states);
    let mut fired = String::new();
    for frame in 0..120 {
        if frame == 15 {
            animator.trigger("go").unwrap();
        }
        fired += &step(&mut animator, 0.05).concat().replace(">run", "");
    }
    assert!(
        fired.len() > 6 && "LR".repeat(20).starts_with(&fired),
        "{fired}"
    );
}

/// Walks tick by tick, and notes each mark that it lands on.
fn expected(repeat: Repeat, marks: &[i32], legs: &[(i32, u32)]) -> Vec<String> {
    let mut at = if legs[0].0 < 0 { 64 } else { 0 };
    let mut visited = vec![at];
    for direction in legs
        .iter()
        .flat_map(|&(direction, ticks)| std::iter::repeat_n(direction, ticks as usize))
    {
        at += direction;
        match repeat {
            Repeat::Once if !(0..=64).contains(&at) => at -= direction,
            Repeat::Once => visited.push(at),
            Repeat::Loop if at % 64 == 0 => {
                visited.extend(if direction > 0 { [64, 0] } else { [0, 64] })
            }
            Repeat::Loop => visited.push(at.rem_euclid(64)),
            _ => visited.push(64 - (64 - at.rem_euclid(128)).abs()),
        }
    }
    visited
        .iter()
        .filter(|tick| marks.contains(tick))
        .map(i32::to_string)
        .collect()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn each_crossing_fires_once_whatever_the_steps_and_reversals(
        seed: u64,
        repeat in prop::sample::select(vec![Repeat::Loop, Repeat::Once, Repeat::PingPong]),
        marks in prop::sample::subsequence(vec![0, 1, 16, 33, 63, 64], 1..6),
        legs in prop::collection::vec((prop::sample::select(vec![-1, 1]), prop_oneof![1..200u32, Just(64), Just(16)]), 1..5),
    ) {
        let rng = &mut Rng::with_seed(seed);
        let motion = marks.iter().fold(Motion::clip("A").repeat(repeat), |motion, mark| motion.event(*mark as f32 / 64.0, &mark.to_string()));
        let mut animator = playing(motion);
        let mut fired = Vec::new();
        for &(direction, ticks) in &legs {
            animator.set_speed(direction as f32);
            fired.extend(random_steps(rng, ticks).into_iter().flat_map(|dt| step(&mut animator, dt)));
        }
        fired.retain(|name| name != "base.");
        prop_assert_eq!(fired, expected(repeat, &marks, &legs));
    }

    #[test]
    fn synced_gaits_alternate_their_steps_as_the_blend_changes(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let gait = |name, left, right| Motion::clip(name).sync_marker(left, "L").sync_marker(right, "R").event(left, "L").event(right, "R");
        let mut animator = playing(Motion::blend_1d("x", [(0.0, gait("A", 0.1, 0.4)), (1.0, gait("B", 1.9, 0.7))]));
        let mut fired = String::new();
        for _ in 0..60 {
            animator.set_float("x", 0.01 + 0.98 * rng.f32()).unwrap();
            fired += &step(&mut animator, rng.f32().powi(3) * 3.0).concat();
        }
        prop_assert!(fired.len() > 10 && "LR".repeat(200).starts_with(&fired), "{}", fired);
    }
}
